"""The exact odds of one action, added up over every way that it can go."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from bot.core.events import Event
from bot.core.paths import PathDice, endings
from bot.core.rolls.dice import Dice
from bot.core.scene import Scene
from bot.core.system import SCORES_LISTED, Threshold


@dataclass(frozen=True)
class Odds:
    # What the action is, as its own reply would open.
    headline: Event | None
    steps: dict[str, Fraction]
    outcomes: dict[str, Fraction]
    score_name: str
    score: int
    # The chance of each score afterwards.
    scores: dict[int, Fraction]
    threshold: Threshold | None
    # More scores than this are given as a range.
    listed: int = SCORES_LISTED
    # As `scores`, for the highest on the way. A threshold may take the score back down.
    crests: dict[int, Fraction] | None = None

    @property
    def expected_gain(self) -> Fraction:
        return sum((chance * score for score, chance in self.scores.items()), -Fraction(self.score))

    @property
    def crossing(self) -> Fraction:
        """The chance of reaching the next threshold."""
        reached = (
            chance
            for score, chance in (self.crests or self.scores).items()
            if self.threshold and score >= self.threshold.score
        )
        return sum(reached, Fraction(0))


def next_threshold(scene: Scene[Any]) -> Threshold | None:
    ahead = scene.system.thresholds(scene.sheet, scene.world)
    return next((threshold for threshold in ahead if threshold.score > scene.sheet.score), None)


def odds_of(stage: Callable[[Dice], Scene[Any]], rule: Callable[[Scene[Any]], None]) -> Odds:
    """The odds of a rule, where `stage` sets a fresh scene with the dice given."""

    # Paths are not met in the order of play, so each line is placed by its earliest moment.
    earliest: dict[tuple[bool, str], int] = {}

    def happened(dice: PathDice, scene: Scene[Any]) -> Iterator[Hashable]:
        known = (told.event for told in scene.told if scene.by_gm or not told.secret)
        for is_step, moments in (True, dice.steps()), (False, [[e.outcome()] for e in known]):
            for moment, names in enumerate(moments):
                for line in ((is_step, name) for name in names if name):
                    earliest[line] = min(moment, earliest.get(line, moment))
                    yield line

    lines: dict[Hashable, Fraction] = defaultdict(Fraction)
    scores: dict[int, Fraction] = defaultdict(Fraction)
    crests: dict[int, Fraction] = defaultdict(Fraction)
    headline = None
    for scene, chance, seen in endings(stage, rule, happened):
        headline = headline or next((t.event for t in scene.told if t.event.leads), None)
        scores[scene.sheet.score] += chance
        crests[scene.crest] += chance
        for line, part in seen.items():
            lines[line] += part
    in_order = sorted(earliest, key=earliest.__getitem__)
    start = stage(PathDice((), []))
    return Odds(
        headline,
        {name: lines[is_step, name] for is_step, name in in_order if is_step},
        {name: lines[is_step, name] for is_step, name in in_order if not is_step},
        start.system.score_name,
        start.sheet.score,
        dict(sorted(scores.items())),
        next_threshold(start),
        start.system.scores_listed,
        dict(crests),
    )


def percent(chance: Fraction | float) -> str:
    """To one decimal, halves up, and never 0% or 100% for what is not certain."""
    tenths = int(Fraction(chance) * 1000 + Fraction(1, 2))
    if tenths == 0 and chance > 0:
        return "<0.1%"
    if tenths == 1000 and chance < 1:
        return ">99.9%"
    return f"{tenths / 10:g}%"
