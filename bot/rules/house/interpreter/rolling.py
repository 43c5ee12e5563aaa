"""Working formulas out in a scene, with their dice and within the limits."""

from dataclasses import replace
from functools import cached_property
from typing import cast

from bot.core.formula.rolling import Total, split_sum
from bot.core.formula.tree import DICE, Node, PastLimit, Term, check_dice, rolls_dice, walk
from bot.core.rolls import Bonuses, Rolled
from bot.core.rolls.dice import LiveDice
from bot.core.scene import Scene
from bot.rules.house import events
from bot.rules.house.file.fields import Written
from bot.rules.house.file.steps.step import NamedDice
from bot.rules.house.file.steps.words import title
from bot.rules.house.interpreter.dice import (
    Chance,
    FailedTest,
    NamedRoll,
    Possibilities,
    RollExamined,
    reads_roll,
    unthrown,
    within_limit,
)
from bot.rules.house.interpreter.needs import Needs, NeedsByWorld
from bot.rules.house.interpreter.values import Values
from bot.rules.house.sheet import HouseSheet

# For one character: steps, formulas' terms and dice, all counted together. A dawn's is less, since
# a whole party's are played at once.
ACTION_WORK = 10_000
DAWN_WORK = 1_000
# What a throw counts for besides its dice, and how many characters of text count as 1.
_THROW = 5
_TEXT = 50


def _check_sizes(dice: Node) -> None:
    """Refuse too many dice before a player is asked for them, unless they may never be rolled."""
    if isinstance(dice, Term) and dice.op not in ("if", "and", "or", "compare"):
        if dice.op in DICE and all(isinstance(size, int) and size > 0 for size in dice.args[:2]):
            check_dice(*cast("tuple[int, int]", dice.args[:2]))
        for part in dice.args:
            _check_sizes(part)


class Roller:
    """Works formulas out in play. For the odds, it leaves out whatever can change no chance."""

    def __init__(self, scene: Scene[HouseSheet], values: Values, needs: NeedsByWorld) -> None:
        self.scene, self.values, self._needs_in = scene, values, needs
        if values.rules.file.inputs:
            values.roll_input = self._roll_input
        self.live = isinstance(scene.dice, LiveDice)
        # Whether the next `roll` takes the bonuses and `twice`.
        self.takes_bonuses = False
        # The file's line that is being worked on.
        self.line = 0
        self._work, self._by_chance = 0, False
        self._limit = DAWN_WORK if scene.at_dawn else ACTION_WORK

    @cached_property
    def _needs(self) -> Needs:
        return self._needs_in(self.scene.world)

    def needed(self, written: Written) -> bool:
        """False if only the odds are wanted, and this formula cannot change them."""
        return self.live or written in self._needs.formulas

    def spend(self, work: int, *texts: str) -> None:
        """Count work against the limit of one action or dawn."""
        self._work += work + (sum(map(len, texts)) // _TEXT if texts else 0)
        if self._work > self._limit:
            raise PastLimit(f"That takes over {self._limit:,} steps, terms and dice, the limit.")

    def number(self, written: Written, name: str = "", kind: type[Total] = Total) -> int:
        """What a formula comes to. Any dice that it reaches are one roll, of that name."""
        self._begin(written)
        left = self._known(written.formula.tree)
        if isinstance(left, int):
            return left
        _check_sizes(left)
        return self._throw(name, written.formula.tree, kind)

    def _throw(self, name: str, formula: Node, kind: type[Total] = Total) -> int:
        number = within_limit(self.scene.roll(kind(name, *self._split(formula))))
        self._threw()
        return number

    def _split(self, formula: Node) -> tuple[Node, Bonuses]:
        """Its dice, and what is added to them under the names that the file shows."""
        dice, bonuses = split_sum(formula, self._known)
        if self.live:
            shown = self.values.rules.bonus_names
            bonuses = tuple((shown.get(name, name), number) for name, number in bonuses)
        return dice, bonuses

    def _roll_input(self, name: str, dice: Node) -> int:
        return self._throw(title(name), dice)

    def holds(self, written: Written, name: str = "") -> bool:
        """Whether it is not 0. For the odds that makes two cases, where `number` may make many."""
        if self.live:
            return self.number(written, name, Chance) != 0
        self._begin(written)
        return not self._total(Term("not", (written.formula.tree,)), name)

    def roll(self, named: NamedDice) -> bool:
        """Make a `roll` step's roll, and say if it passed. One with no target does."""
        scene, rules, target = self.scene, self.values.rules, named.target
        name, at_most = rules.roll_titles[named.formula], named.at_most
        self._begin(named.formula)
        dice, bonuses = self._split(named.formula.formula.tree)
        _check_sizes(dice)
        first, self.takes_bonuses = self.takes_bonuses, False
        if first:
            bonuses += tuple((why, -n if at_most else n) for why, n in scene.take_bonuses())
        early = target and not any(
            rolls_dice(term) or term.name == named.name or self.values.is_unrolled(term.name)
            for term in rules.terms(target)
        )
        goal = within_limit(self.number(target)) if target and early else None
        certain, roll = not self._by_chance, NamedRoll(name, dice, bonuses, at_most, goal)
        self.values.rolls[named.name] = self._possibilities(named, roll, first)
        if not target:
            return True
        if goal is None and self.live:
            goal = within_limit(self.number(target, f"{name} target"))
        elif goal is None:
            self._begin(target)
        sides = Term("name", (), named.name), target.formula.tree if goal is None else goal
        passed = bool(self._total(Term("compare", sides, "<=" if at_most else ">="), name))
        if self.live and not early:
            scene.tell(events.Tested(name, goal or 0, at_most, passed))
        if not (self.live or passed):
            # A target that earlier dice may have moved would split one test into several.
            shown = f" ({events.needing(goal, at_most)})" if goal is not None and certain else ""
            scene.roll(FailedTest(f"{name} fails{shown}"))
        return passed

    def _possibilities(self, named: NamedDice, roll: NamedRoll, first: bool) -> Possibilities:
        scene = self.scene
        if self.live:
            outcome = scene.check(roll) if first else scene.roll(roll)
            self._threw()
            return Possibilities.exactly(outcome)
        watch, keep = self._needs.watches[named.name], scene.twice if first else None
        if first:
            scene.twice = None
        return unthrown(
            replace(roll, watch=watch._replace(total=True) if named.target else watch), keep
        )

    def _begin(self, written: Written) -> None:
        self.line = written.line
        self.spend(self.values.rules.size(written))

    def _threw(self) -> None:
        self._by_chance = True
        records = (told.event for told in self.scene.told[:-4:-1] if self.live)
        self.spend(_THROW + next((len(one.faces) for one in records if isinstance(one, Rolled)), 0))

    def _total(self, formula: Node, name: str) -> int:
        left = self._known(formula)
        if isinstance(left, int):
            return left
        self._by_chance = True
        return self.scene.roll(Total(name, left))

    def _known(self, formula: Node) -> Node:
        """A number, or what is left to new dice. For the odds, it reads the rolls that it needs."""
        left, rolls = self.values.reduced(formula), self.values.rolls
        while not isinstance(left, int) and (read := [t for t in walk(left) if reads_roll(t)]):
            # Innermost first: `count(a, b)` needs the roll `b` before it can look at `a`.
            name = read[-1].name
            split = rolls[name].split(name, left)
            if len(split) > 1:
                self._by_chance = True
                left, rolls[name] = self.scene.roll(RollExamined(name, split))
            else:
                left, _ = next(iter(split))
        return left
