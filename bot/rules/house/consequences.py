"""What a sheet shows under house rules. A formula that cannot be worked out shows nothing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from bot.core.cures import Cure
from bot.core.effects import Effect
from bot.core.formula.tree import NUMBER_LIMIT, PastLimit
from bot.core.scene import Scene
from bot.core.sheet import SCORE_LIMIT
from bot.core.system import Threshold
from bot.core.text import clip, listing, minus, naming
from bot.core.world import World
from bot.rules.house.events import FigureMoved
from bot.rules.house.file.steps.words import title
from bot.rules.house.interpreter.values import NoValueError, Values, missing_stats
from bot.rules.house.rules import SEE_RULES, Rules
from bot.rules.house.sheet import HouseSheet, SpellCount
from bot.rules.house.spell_counts import listed

END = "the point of no return"
# How many multiples of an `every` are listed below a sheet's score.
_MULTIPLES_LISTED = 40


def end_score(values: Values) -> int | None:
    """The score that brings the end, if that is written as plainly as `score >= limit`."""
    for formula, beyond in values.rules.end_limits:
        with suppress(NoValueError, PastLimit):
            limit = values.reduced(formula)
            if isinstance(limit, int) and 0 < limit + beyond <= NUMBER_LIMIT:
                return limit + beyond
    return None


def track(rules: Rules, sheet: HouseSheet) -> tuple[int, str]:
    """Where the drawn track ends, and what to call that. It is 0 if that depends on the day."""
    if rules.track_moves_with_day:
        return 0, ""
    values = Values(rules, sheet, 0)
    cap, end = values.plain(rules.file.cap), end_score(values)
    if end and (cap is None or end <= cap):
        return end, "ends at"
    return min(max(cap or 0, 0), NUMBER_LIMIT), "cap"


def figures(rules: Rules, sheet: HouseSheet, world: World) -> dict[str, str]:
    values, file = Values(rules, sheet, world.day_for(sheet)), rules.file
    own = _own_figures(values)
    counters = (name for name in file.counters if name not in file.unlisted)
    numbers = own | {title(name): values.stat(name) for name in file.stats}
    numbers |= {title(name): n for name in counters if (n := values.counter(name))} | own
    shown = {label: "not given" if n is None else minus(n) for label, n in numbers.items()}
    return shown | _spells(rules, [one for one in sheet.spell_counts if not one.secret])


def secret_figures(rules: Rules, sheet: HouseSheet) -> dict[str, str]:
    """The lists of spells that a secret cast has changed."""
    public = _spells(rules, [one for one in sheet.spell_counts if not one.secret])
    whole = dict.fromkeys(public, "none") | _spells(rules, sheet.spell_counts)
    return {label: spells for label, spells in whole.items() if spells != public.get(label)}


def _spells(rules: Rules, records: Sequence[SpellCount]) -> dict[str, str]:
    counters = (name for name in rules.file.spell_counters if name not in rules.file.unlisted)
    return {title(name): spells for name in counters if (spells := listed(records, name))}


def _own_figures(values: Values) -> dict[str, int]:
    worked = ((label, values.plain(one)) for label, one in values.rules.file.figures.items())
    return {label: number for label, number in worked if number is not None}


def tell_figures(rules: Rules, scene: Scene[HouseSheet], before: HouseSheet) -> None:
    """Tell each of the file's figures that has changed, unless a step has said just that."""
    if not rules.file.figures:
        return
    old, new = (_own_figures(Values(rules, sheet, scene.today)) for sheet in (before, scene.sheet))
    for label, after in new.items():
        if old.get(label, after) != after:
            moved = FigureMoved(label, old[label], after)
            if vars(moved) not in (vars(event) for event, _ in scene.told if not event.unlisted):
                scene.tell(moved)


def effects(rules: Rules, sheet: HouseSheet, world: World) -> list[str]:
    shown: dict[str, None] = {}
    for threshold in (threshold for threshold in rules.file.thresholds if threshold.effect):
        at = Values(rules, sheet, world.day_for(sheet)).plain(threshold.score)
        if at is not None and sheet.score >= at and (threshold.at or at > 0):
            shown[threshold.effect] = None
    return [Effect(words, words) for words in shown]


def due(rules: Rules, sheet: HouseSheet, world: World) -> list[str]:
    if not (missing := missing_stats(rules, sheet)):
        return []
    return [naming("waits for ", "/house edit", f" to give {listing(missing, 'and')}")]


def thresholds(rules: Rules, sheet: HouseSheet, world: World) -> list[Threshold]:
    values, labels = Values(rules, sheet, world.day_for(sheet)), defaultdict[int, list[str]](list)
    for score, label in _rungs(values, sheet.score, _MULTIPLES_LISTED):
        labels[score].append(label)
    return [
        Threshold(
            score, clip(", ".join(dict.fromkeys(filter(None, labels[score]))) or SEE_RULES, 100)
        )
        for score in sorted(labels)
    ]


def rungs(rules: Rules, sheet: HouseSheet, world: World, top: int) -> list[int]:
    if "score" in rules.names(written for key, written in rules.file.standing() if key != "end"):
        return list(range(top + 1))
    return sorted(
        {score for score, _ in _rungs(Values(rules, sheet, world.day_for(sheet)), top, top)}
    )


def _rungs(values: Values, score: int, most: int) -> Iterator[tuple[int, str]]:
    """Each score that matters, with its label. An `every` goes as far as the next above `score`."""
    rules, cap = values.rules, values.plain(values.rules.file.cap)
    top = max(score, SCORE_LIMIT if cap is None else min(cap, NUMBER_LIMIT))
    if (end := end_score(values)) and end <= top:
        yield end, END
    for threshold in rules.file.thresholds:
        if not 0 < (size := values.plain(threshold.score) or 0) <= top:
            continue
        if threshold.effect:
            yield size, threshold.effect
        if threshold.do:
            scores = range(size, min(score + size, top) + 1, size) if threshold.every else [size]
            label = rules.in_brief(threshold.do)
            yield from ((at, label) for at in (scores[0], *scores[1:][-most:]))
    if cap is not None and 0 < cap <= top and cap != end:
        yield cap, "the cap"


def cures(rules: Rules, sheet: HouseSheet, world: World) -> list[Cure]:
    """Those of the rules, for a sheet with something to lose."""
    named = rules.file.cures
    held = sheet.score or sheet.pool or sheet.marks or sheet.conditions
    counted = (named and sheet.counters) or any(not one.secret for one in sheet.spell_counts)
    return list(rules.cures) if (held or counted) and not missing_stats(rules, sheet) else []
