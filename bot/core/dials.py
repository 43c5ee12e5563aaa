"""Dials: the numbers of a rule, as settings that a GM turns by typing a formula."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, TypeVar

from bot.core.errors import Refusal
from bot.core.formula import Formula, read_formula
from bot.core.formula.tree import PastLimit
from bot.core.rulebook import Topic, house_rule
from bot.core.scene import Scene
from bot.core.sheet import SCORE_LIMIT
from bot.core.text import fold, minus
from bot.core.text.keyboards import with_lone_d
from bot.core.world import Setting, World

T = TypeVar("T")
DEFAULT = "default"
DIAL_LIMIT = 1_000_000


@dataclass(frozen=True)
class Dial(Setting):
    """A setting whose value is a formula. Its one listed value is the default."""

    # What the formula may read.
    names: tuple[str, ...] = ()
    # A plain number outside these is refused, and a formula's result is held within them.
    low: int = 0
    high: int = DIAL_LIMIT
    dice: bool = False
    # The key of the rulebook's topic that it changes.
    topic: str = ""

    @property
    def default(self) -> str:
        return self.values[0]

    @property
    def span(self) -> str:
        """Its limits, in words."""
        low = minus(self.low) if self.low > -DIAL_LIMIT else f"−{DIAL_LIMIT:,}"
        return f"from {low} to {self.high:,}"

    def parse(self, typed: str) -> str:
        """The text to store, which is the default's own if it means the same."""
        if fold(typed) == DEFAULT:
            return self.default
        formula = read_formula(with_lone_d(typed, self.names))
        self.check(formula)
        return self.default if formula.tree == read_formula(self.default).tree else formula.text

    def check(self, formula: Formula) -> None:
        """Refuse a formula that this dial cannot take."""
        if formula.names and not self.names:
            raise Refusal(f"`{self.name}` takes a plain number, such as `{self.default}`.")
        formula.check(self.names, dice=self.dice)
        number = formula.number
        if number is not None and not self.low <= number <= self.high:
            raise Refusal(f"`{self.name}` must be {self.span}, not {minus(number)}.")
        if not formula.has_dice:
            try:
                formula.value(dict.fromkeys(self.names, SCORE_LIMIT))
            except PastLimit:
                raise Refusal("That formula can grow past 18 digits, which is the limit.") from None

    def formula(self, world: World) -> Formula:
        return read_formula(world.setting(self.name))

    def turned(self, world: World) -> bool:
        return world.setting(self.name) != self.default

    def value(self, world: World, values: Mapping[str, int] | None = None) -> int:
        """It never fails, since dawns need it. A formula that overflows uses the default."""
        text = world.setting(self.name)
        return self._held(_comes_to(text, self.default, tuple(values.items()) if values else ()))

    def by_score(self, world: World, score: int) -> int | None:
        """Its value, if the formula reads nothing but the score."""
        found = _by_score(world.setting(self.name), score)
        return None if found is None else self._held(found)

    def usual(self, values: Mapping[str, int]) -> int:
        """Its value in a campaign that has not turned it."""
        return self._held(_comes_to(self.default, self.default, tuple(values.items())))

    def roll(self, scene: Scene[Any], name: str, values: Mapping[str, int]) -> int:
        """The value of a dial that may have dice. Too many of them refuse the action."""
        try:
            return self._held(self.formula(scene.world).roll(name, values, scene.roll))
        except PastLimit as limit:
            raise PastLimit(
                f"The dial `{self.name}` cannot be rolled. {limit} A GM can put it back with "
                f"`/campaign set setting:{self.name} value:{DEFAULT}`."
            ) from None

    def _held(self, number: int) -> int:
        return min(max(number, self.low), self.high)


@lru_cache(maxsize=4096)
def _comes_to(text: str, default: str, values: tuple[tuple[str, int], ...]) -> int:
    """Cached, since a dawn works out the same few formulas for every character."""
    try:
        return read_formula(text).value(dict(values))
    except PastLimit:
        return read_formula(default).value(dict(values))


@lru_cache(maxsize=4096)
def _by_score(text: str, score: int) -> int | None:
    formula = read_formula(text)
    try:
        return formula.value({"score": score}) if formula.names <= {"score"} else None
    except PastLimit:
        return None


def any_reads(dials: Iterable[Dial], world: World, name: str) -> bool:
    """Whether any of these dials reads that name. If so, a forecast must keep track of it."""
    return any(name in dial.formula(world).names for dial in dials)


def with_house_rules(
    rulebook: Callable[[World], Sequence[Topic]], dials: Sequence[Dial]
) -> Callable[[World], Sequence[Topic]]:
    """A rulebook in which each turned dial is set beside the article's number."""

    def noted(topic: Topic, world: World) -> Topic:
        turned = [dial for dial in dials if dial.topic == topic.key and dial.turned(world)]
        if not turned:
            return topic
        changes = [f"`{dial.name}` is `{world.setting(dial.name)}`" for dial in turned]
        passages = (
            house_rule(
                f"{dial.summary}: {change}, in place of the usual `{dial.default}`."
                + (f" It is kept {dial.span}." if dial.formula(world).number is None else "")
            )
            for dial, change in zip(turned, changes, strict=True)
        )
        gist = f"{topic.gist} **House rule:** {'; '.join(changes)}."
        return replace(topic, gist=gist, passages=(*passages, *topic.passages))

    return lambda world: [noted(topic, world) for topic in rulebook(world)]


def once_per_turning(dials: Sequence[Dial], build: Callable[[World], T]) -> Callable[[World], T]:
    """For `System.vary`. `build` is given a world that holds these dials and nothing else."""

    @lru_cache(maxsize=256)
    def built(*formulas: str) -> T:
        return build(World({}, {d.name: f for d, f in zip(dials, formulas, strict=True)}, {}))

    return lambda world: built(*(world.setting(dial.name) for dial in dials))
