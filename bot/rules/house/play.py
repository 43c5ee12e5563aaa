"""The commands' ways into the interpreter: casts, actions, dawns, and a GM's changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast as as_type

from bot.core.errors import Refusal, StatsMissing
from bot.core.events import Event
from bot.core.formula.tree import NUMBER_LIMIT, Node, written
from bot.core.options import Options, name_option, option
from bot.core.paths import PathDice
from bot.core.rolls.dice import LiveDice
from bot.core.scene import Scene
from bot.core.sheet import SCORE_LIMIT
from bot.core.spells import known_as, suggest_spells
from bot.core.system import Action, System, without
from bot.core.text import listing, match, quote, suggest
from bot.core.world import World
from bot.rules.house import events
from bot.rules.house.acting_rows import leads_in
from bot.rules.house.file.faults import NAMES_LIMIT, Fault
from bot.rules.house.file.steps.step import Step
from bot.rules.house.file.steps.words import title
from bot.rules.house.interpreter.merging import MergingRun
from bot.rules.house.interpreter.needs import NeedsByWorld, needs_by_world
from bot.rules.house.interpreter.run import PastLimitOnLine, Run
from bot.rules.house.interpreter.values import Values, missing_stats
from bot.rules.house.library import file_in
from bot.rules.house.order import check_refusals_in
from bot.rules.house.rules import Rules
from bot.rules.house.sheet import HouseSheet, stats_in, stats_text
from bot.rules.house.spell_lists import find_spell
from bot.rules.house.typed_numbers import read_inputs, read_numbers

Caster = Scene[HouseSheet]
LEVEL_LIMIT = 100


@dataclass(frozen=True, eq=False, kw_only=True)
class Playable(System[HouseSheet]):
    """A system that plays a file."""

    rules: Rules

    @cached_property
    def needs(self) -> NeedsByWorld:
        file = self.rules.file
        return needs_by_world(self.rules, [file.cast, file.dawn, *file.actions.values()])


def _suggest_actions(typed: str, world: World, sheet: object) -> list[str]:
    return suggest(typed, file_in(world).actions)


def _suggest_inputs(typed: str, world: World, sheet: object) -> list[str]:
    defaults = (f"{name}={given.formula.text}" for name, given in file_in(world).inputs.items())
    return [offer for offer in defaults if offer.startswith(typed.strip().lower())]


def _inputs() -> str:
    about = "The rules' inputs: blood=2, or Wards +1, Cost 1d6"
    return option(about, "", length=500, suggest=_suggest_inputs, shown_as="with")  # type: ignore[no-any-return]


class CastOptions(Options):
    spell: str | None = name_option("The spell's name", None, suggest_spells)
    level: int | None = option("Its level, if the spell is new", None, low=0, high=LEVEL_LIMIT)
    inputs: str = _inputs()


class DoOptions(Options):
    action: str = name_option("One of the rules' actions", suggest=_suggest_actions)
    level: int | None = option("Its level, if it has one", None, low=0, high=LEVEL_LIMIT)
    inputs: str = _inputs()
    spell: str | None = name_option("The spell that it is for, if any", None, suggest_spells)


def _system(scene: Caster) -> Playable:
    return as_type(Playable, scene.system)


def _run(
    scene: Caster, level: int = 0, inputs: Mapping[str, Node] = {}, spell: str | None = None
) -> Run:
    system = _system(scene)
    values = Values(system.rules, scene.sheet, scene.today, level, dict(inputs), spell)
    merges = isinstance(scene.dice, PathDice) and system.rules.repeats
    return (MergingRun if merges else Run)(scene, values, system.needs)


def _needing(stats: Sequence[str]) -> str:
    example = ", ".join(f"{name}=3" for name in stats)
    return f"{listing((f'`{name}`' for name in stats), 'and')}, as in `stats:{example}`"


def require_stats(scene: Caster) -> Rules:
    rules = _system(scene).rules.with_leads(leads_in(scene.world.tables))
    if missing := missing_stats(rules, scene.sheet):
        raise StatsMissing(
            f"The rules need more of this sheet. Use `/house edit` to give {_needing(missing)}."
        )
    return rules


def _play(run: Run, steps: Sequence[Step]) -> None:
    run.takes_bonuses = True
    run.play(steps)


def _given(rules: Rules, steps: Sequence[Step], typed: str) -> tuple[dict[str, Node], str]:
    """The inputs that were typed, and those in words."""
    inputs = read_inputs(typed, rules.file.inputs)
    for name in (name for name, given in inputs.items() if not isinstance(given, int)):
        try:
            check_refusals_in(rules, steps, [name])
        except Fault:
            raise Refusal(
                f"The rules may still refuse after they read `{name}`, so it cannot be dice. "
                "Roll it first, and give the number."
            ) from None
    return inputs, ", ".join(f"{title(name).lower()} {written(n)}" for name, n in inputs.items())


def _level_name(rules: Rules) -> str:
    return rules.file.level.lower() or "level"


def cast(scene: Caster, options: CastOptions) -> None:
    rules, name, level = require_stats(scene), options.spell or "", options.level
    # Odds and forecasts may do without, and then take a spell whose counters are 0.
    if not name and "" in rules.spelled and isinstance(scene.dice, LiveDice):
        raise Refusal("These rules keep count for each spell. Add `spell`, with its name.")
    inputs, shown = _given(rules, rules.file.cast, options.inputs)
    if "" in rules.levelled or level is not None:
        spell = find_spell(scene, rules.file.spells, options.spell, level)
        name, level = spell.name, spell.level
    scene.tell(events.Cast(name, level, shown, _level_name(rules), rules.file.score))
    _play(_run(scene, level or 0, inputs, name), rules.file.cast)
    if not name and scene.sheet.spell_counts:
        scene.sheet.spell_counts = tuple(one for one in scene.sheet.spell_counts if one.name)


def do(scene: Caster, options: DoOptions) -> None:
    rules = require_stats(scene)
    if not rules.file.actions:
        raise Refusal("These rules have no actions, only `/cast`. See `/rules`.")
    name = match(options.action, rules.file.actions, "action")
    spell, level, steps = options.spell, options.level, rules.file.actions[name]
    if not spell and name in rules.spelled:
        raise Refusal(f"{quote(name)} is for one spell. Add `spell`, with its name.")
    if spell and (known := known_as(spell, _system(scene).spellbook, scene.world, scene.sheet)):
        spell = known.name
    if level is None and name in rules.levelled:
        if not spell:
            raise Refusal(f"{quote(name)} needs a `level`, such as `level:1`.")
        level = find_spell(scene, rules.file.spells, spell, None).level
    inputs, shown = _given(rules, steps, options.inputs)
    scene.tell(events.Did(name, level, shown, _level_name(rules), spell or ""))
    told = len(scene.told)
    _play(_run(scene, level or 0, inputs, spell), steps)
    if all(secret and not scene.secret for _, secret in scene.told[told:]):
        scene.tell(events.NothingChanged())


def dawn_waits(rules: Rules, sheet: HouseSheet) -> Event | None:
    missing = missing_stats(rules, sheet)
    return events.DawnWaits(tuple(missing)) if missing else None


def dawn(scene: Caster) -> None:
    """If the steps pass a limit, they are taken back for this character, and the dawn goes on."""
    fields, told = dict(vars(scene.sheet)), len(scene.told)
    try:
        _run(scene).play(_system(scene).rules.file.dawn)
    except PastLimitOnLine as limit:
        if not isinstance(scene.dice, LiveDice):
            raise
        vars(scene.sheet).update(fields)
        del scene.told[told:]
        scene.tell(events.DawnStopped(limit.line, limit.why))


def adjust(scene: Caster, points: int) -> None:
    require_stats(scene)
    _run(scene).play((), points)


def play_routine(scene: Caster, name: str) -> None:
    steps = require_stats(scene).file.routines[name]
    _run(scene).play(steps)


def settle(scene: Caster, before: HouseSheet | None) -> None:
    rules, sheet = _system(scene).rules, scene.sheet
    if before is None or sheet.stats != before.stats:
        _take_typed(scene, before)
    missing, values = missing_stats(rules, sheet), Values(rules, sheet, scene.today)
    if before is None and missing:
        raise Refusal(f"These rules need {_needing(missing)}.")
    if before and sheet.score == before.score:
        return
    cap = max(0, SCORE_LIMIT if (worked := values.plain(rules.file.cap)) is None else worked)
    if before is None and "score" not in sheet.model_fields_set:
        sheet.score = min(max(values.plain(rules.file.start) or 0, 0), cap, NUMBER_LIMIT)
        return
    if before is None and not scene.by_gm and values.plain(rules.file.start):
        raise Refusal("Only a GM can give a starting `score`. Leave it out.")
    if sheet.score > max(cap, before.score if before else 0):
        raise Refusal(f"That is above this character's cap of {cap:,}. Give a lower `score`.")
    if before and not missing:
        _run(scene).play(())


def read_stats(rules: Rules, typed: str) -> dict[str, int]:
    """What was typed as `stats`. A GM may name counters there too."""
    counters = [*rules.file.counters, *rules.file.spell_counters]
    return read_numbers(typed, rules.file.stats, "stat", "stats", counters)


def _take_typed(scene: Caster, before: HouseSheet | None) -> None:
    """Put what was typed as `stats` on the sheet."""
    rules, sheet = _system(scene).rules, scene.sheet
    file, typed = rules.file, read_stats(rules, sheet.stats)
    had = stats_in(before.stats) if before else {}
    # Up to 25 stats from earlier files stay, for an undo.
    stale = [name for name in had if name not in file.stats]
    kept = {name: value for name, value in had.items() if name not in stale[NAMES_LIMIT:]}
    sheet.stats = stats_text(kept | {name: n for name, n in typed.items() if name in file.stats})
    for name in (name for name in (*file.counters, *file.spell_counters) if name in typed):
        if not scene.by_gm:
            raise Refusal(f"`{name}` is counted by the rules, so only a GM can set it.")
        if name in file.counters:
            # The edit itself reports whatever `/sheet` shows.
            _run(scene).count(name, typed[name], tell=name in file.unlisted)
        elif typed[name]:
            raise Refusal(f"`{name}` is kept for each spell. Only 0 can be given, for them all.")
        else:
            _run(scene).clear(name)


CAST = Action(
    "cast",
    "Cast a spell, with the rules' inputs",
    CastOptions,
    cast,
    level_option="level",
    again=without("inputs"),
)
DO = Action("do", "Take one of the rules' other actions", DoOptions, do)
