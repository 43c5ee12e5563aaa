"""How a forecast plays house rules, and what it may forget of a sheet."""

from functools import partial
from operator import attrgetter

from bot.core.errors import Refusal
from bot.core.events import new_mark
from bot.core.forecast.dates import undated
from bot.core.formula.tree import PastLimit
from bot.core.sheet import Mark
from bot.core.system import FIRST_CHOICES, Descent
from bot.core.text import listing
from bot.core.world import World
from bot.rules.house import consequences, play
from bot.rules.house.acting_rows import RECOVER
from bot.rules.house.interpreter.needs import Needs, NeedsByWorld, held, needs_by_world
from bot.rules.house.interpreter.values import missing_stats
from bot.rules.house.library import typical_stats
from bot.rules.house.play import Caster, DoOptions
from bot.rules.house.rules import Rules
from bot.rules.house.sheet import LOST, MARK_NOUN, HouseSheet, stats_in, stats_text

_ANY_MARK = Mark("")
_BY_COUNTER = attrgetter("counter")


def descent(rules: Rules) -> Descent[HouseSheet]:
    file = rules.file
    needs = needs_by_world(rules, [file.cast, file.dawn, file.actions.get(RECOVER, ())])
    level = " at level 1" if RECOVER in rules.levelled else ""
    casting = ["Inputs are at their defaults."] if file.inputs else []
    if "" in rules.spelled:
        casting.append("A named spell is cast each time, and otherwise each is a different one.")
    abstaining = [f"Tries to recover{level} each day."] if RECOVER in file.actions else []
    each_day = (*file.dawn, *file.actions.get(RECOVER, ()))
    cast_asks, rest_asks = (
        any(step.may.ask for step in rules.with_thresholds(steps))
        for steps in ((*file.cast, *file.dawn), each_day)
    )
    for notes, asks in ((casting, cast_asks), (abstaining, rest_asks)):
        if asks:
            notes.append(FIRST_CHOICES)
    # Any condition but `lost` may end at a dawn.
    may_lapse = set(rules.conditions) - {LOST}
    return Descent[HouseSheet](
        end=consequences.END if file.end else "",
        reached=lambda sheet, world: sheet.has(LOST),
        cast=play.CAST.cast_plainly,
        essence=partial(_essence, rules, needs),
        watched=(new_mark(MARK_NOUN), *rules.given_conditions, LOST),
        recover=_recover,
        casting=" ".join(casting),
        abstaining=" ".join(abstaining),
        takes_first=cast_asks,
        paced=bool(file.dawn or may_lapse) or "day" in rules.names(rules.formulas()),
        effort=3,
        rungs=partial(consequences.rungs, rules),
        idle=lambda world: _idle(rules, needs(world)),
        assume=partial(assume, rules),
    )


def _idle(rules: Rules, needs: Needs) -> tuple[str, ...]:
    """The tracks that nothing else depends on, such as the score when `end` counts only marks."""
    fires = any(threshold.do for threshold in rules.file.thresholds)
    return tuple(
        track
        for track in (["pool"] if fires else ["score", "pool"])
        if track != "pool" or rules.pool_name
        if not needs.is_read(track)
    )


def _recover(scene: Caster) -> None:
    """Take the action `recover`. If the file refuses it on some day, the forecast goes on."""
    if RECOVER not in play.require_stats(scene).file.actions:
        return
    fields = dict(vars(scene.sheet))
    try:
        play.do(scene, DoOptions(action=RECOVER, level=1))
    except PastLimit:
        raise
    except Refusal:
        vars(scene.sheet).update(fields)
        scene.told.clear()


def _essence(rules: Rules, needs: NeedsByWorld, sheet: HouseSheet, world: World) -> HouseSheet:
    kept = needs(world).kept
    marks = (_ANY_MARK,) * len(sheet.marks) if "marks" in kept else ()
    if marks and rules.acting.may_run_out:
        marks = sheet.marks
    if any(mark.bonus for mark in sheet.marks) and not rules.acting.marks_add_up(world):
        # `unmark` takes the newest, so their order matters.
        marks = sheet.marks
    conditions = (c for c in sheet.conditions if c.name == LOST or held(c.name) in kept)
    essence = sheet.model_copy(
        update={
            "marks": marks,
            "conditions": tuple(sorted(conditions, key=lambda condition: condition.name)),
            "counters": tuple(pair for pair in sheet.counters if pair[0] in kept),
            "spell_counts": tuple(
                sorted((one for one in sheet.spell_counts if one.counter in kept), key=_BY_COUNTER)
            ),
            "decisions": (),
        }
    )
    return essence if "day" in kept else undated(essence, world)


def stand_ins(rules: Rules, stats: list[str]) -> dict[str, int]:
    """10 for one that sets a target or a limit, as an ability score does, and 3 for any other.

    A preset may know better.
    """
    targets = (step.may.roll.target for step in rules.file.steps() if step.may.roll)
    limits = rules.names([*filter(None, targets), *(w for _, w in rules.file.standing())])
    typical = typical_stats(rules.file)
    return {name: typical.get(name, 10 if name in limits else 3) for name in stats}


def assume(rules: Rules, sheet: HouseSheet) -> tuple[HouseSheet, str]:
    if not (assumed := stand_ins(rules, missing_stats(rules, sheet))):
        return sheet, ""
    filled = sheet.model_copy(update={"stats": stats_text({**stats_in(sheet.stats), **assumed})})
    return filled, listing((f"{name} {value}" for name, value in assumed.items()), "and")
