"""A `roll` step's dice. The odds tell two throws apart only if some formula does."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from bot.core.formula.arithmetic import reduce, unknown
from bot.core.formula.rolling import DiceFormula, FormulaRolled, Total
from bot.core.formula.spread import Kept, Outcome, Spread, Watch, spread
from bot.core.formula.tree import LOOKS, Node, PastLimit, Term
from bot.core.rolls import Faces, NextFace, Rank, Roll
from bot.core.rolls.twice import Keep, Twice
from bot.rules.house.events import ChanceTaken, TestRolled

# What the ledger can hold.
TOTAL_LIMIT = 10**15
_SPLITS_KEPT = 256


def within_limit(total: int) -> int:
    if abs(total) > TOTAL_LIMIT:
        raise PastLimit("A roll or its target has passed 15 digits, which is the limit.")
    return total


@dataclass(frozen=True)
class NamedRoll(DiceFormula[Outcome]):
    """Read as its total and its kept dice."""

    at_most: bool = False
    # To show beside it, if it is known before the throw.
    target: int | None = None
    watch: Watch = Watch(faces=True)  # noqa: RUF009 (a tuple)

    def read(self, faces: Faces) -> Outcome:
        thrown = self.again(faces)
        return within_limit(thrown.total + self.bonus), Kept(faces=tuple(sorted(thrown.kept)))

    def readings(self) -> Spread:
        outcomes = spread(self.dice, self.watch).items()
        return {(total + self.bonus, kept): chance for (total, kept), chance in outcomes}

    def record(self, faces: Faces, typed: int) -> FormulaRolled:
        record = super().record(faces, typed)
        if self.target is None:
            return record
        passed = record.total <= self.target if self.at_most else record.total >= self.target
        return TestRolled(
            self.name, faces, typed, record.working, record.total, self.target, self.at_most, passed
        )

    def total_of(self, faces: Faces) -> int:
        return self.read(faces)[0]

    def rank(self, faces: Faces) -> Rank:
        return self._rank(self.total_of(faces))

    def ranked(self) -> Iterable[tuple[Rank, Outcome, Fraction]]:
        return [(self._rank(one[0]), one, chance) for one, chance in self.readings().items()]

    def _rank(self, total: int) -> Rank:
        return (-total if self.at_most else total,)


class Chance(Total):
    """A test that throws dice of its own, as in `if: d6 = 1`."""

    def record(self, faces: Faces, typed: int) -> FormulaRolled:
        return ChanceTaken(**vars(super().record(faces, typed)))


def reads_roll(term: Term) -> bool:
    """In a formula that has been reduced, any name that is left is a roll's."""
    return term.op == "name" or term.op in LOOKS


class Possibilities:
    """The results that a roll may have had, given the tests of it so far. In play, just one."""

    def __init__(self, ways: Spread, watch: Watch) -> None:
        self._ways, self._watch = ways, watch
        self._splits: dict[tuple[str, Node], Mapping[tuple[Node, Possibilities], Fraction]] = {}

    @classmethod
    def exactly(cls, outcome: Outcome) -> "Possibilities":
        return cls({outcome: Fraction(1)}, Watch(faces=True))

    def read(self, term: Term, parts: tuple[Node, ...]) -> Node:
        """The total, or a term such as `natural(r)`. Unknown while several results remain."""
        if len(self._ways) > 1:
            return unknown(term, parts)
        return self._look(next(iter(self._ways)), term, parts)

    def split(self, name: str, formula: Node) -> Mapping[tuple[Node, "Possibilities"], Fraction]:
        """Group the results by what they make of a formula: for `roll > 10`, into 0 and 1."""
        if (found := self._splits.get((name, formula))) is None:
            groups: dict[Node, dict[Outcome, Fraction]] = defaultdict(dict)
            for outcome, chance in self._ways.items():
                groups[self._given(outcome, name, formula)][outcome] = chance
            whole = sum(self._ways.values(), Fraction())
            found = {
                (left, Possibilities(ways, self._watch)): sum(ways.values(), Fraction()) / whole
                for left, ways in groups.items()
            }
            if len(self._splits) >= _SPLITS_KEPT:
                self._splits.clear()
            self._splits[name, formula] = found
        return found

    def _given(self, outcome: Outcome, name: str, formula: Node) -> Node:
        def leaf(term: Term, parts: tuple[Node, ...]) -> Node:
            mine = term.name == name and reads_roll(term)
            return self._look(outcome, term, parts) if mine else unknown(term, parts)

        return reduce(formula, leaf)

    def _look(self, outcome: Outcome, term: Term, parts: tuple[Node, ...]) -> Node:
        total, kept = outcome
        faces = kept.faces
        match term.op, parts[:1], parts[-1:]:
            case "name", _, _:
                return total
            case "natural", _, _:
                return kept.natural or sum(faces)
            case "highest", _, _:
                return kept.highest or max(faces, default=0)
            case "match", _, _:
                return kept.match or max(Counter(faces).values(), default=0)
            case "count", (int(low),), (int(high),):
                if kept.counts:
                    return kept.counts[self._watch.counts.index((low, high))]
                return sum(low <= face <= high for face in faces)
        return unknown(term, parts)


NOT_ROLLED = Possibilities.exactly((0, Kept()))


def unthrown(roll: NamedRoll, keep: Keep | None) -> Possibilities:
    """Every way that a roll can fall. Rolls that are alike share what has been worked out."""
    watch = roll.watch._replace(total=True) if keep else roll.watch
    bonus = (("", roll.bonus),) if watch.total else ()
    return _unthrown(replace(roll, name="", bonuses=bonus, target=None, watch=watch), keep)


@lru_cache(maxsize=128)
def _unthrown(roll: NamedRoll, keep: Keep | None) -> Possibilities:
    return Possibilities((Twice("", roll, keep) if keep else roll).readings(), roll.watch)


@dataclass(frozen=True, eq=False)
class RollExamined(Roll[tuple[Node, Possibilities]]):
    """For the odds: a formula reads an earlier roll, so its possibilities split."""

    name: str
    split: Mapping[tuple[Node, Possibilities], Fraction]

    def throw(self, face: NextFace) -> Faces:
        return ()

    def readings(self) -> Mapping[tuple[Node, Possibilities], Fraction]:
        return self.split


@dataclass(frozen=True)
class FailedTest(Roll[None]):
    """For the odds: names a test that has failed. It throws nothing."""

    name: str

    def throw(self, face: NextFace) -> Faces:
        return ()

    def readings(self) -> Mapping[None, Fraction]:
        return _CERTAIN

    def steps(self, reading: None) -> Sequence[str]:
        return [self.name]


_CERTAIN = {None: Fraction(1)}
