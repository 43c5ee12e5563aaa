"""Throwing a formula's dice, and showing the arithmetic."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, TypeVar

from bot.core.formula.arithmetic import value
from bot.core.formula.spread import Watch, spread
from bot.core.formula.tree import DICE, Node, PastLimit, Term, check_dice, walk, written
from bot.core.rolls import Bonuses, Faces, NextFace, Roll, Rolled
from bot.core.text import minus, signed

R = TypeVar("R")


class Throw(NamedTuple):
    total: int
    # In the order thrown. A die of one side is not thrown, though it may be kept.
    faces: Faces
    kept: Faces
    # The faces of each handful, by the `id` of its term.
    handfuls: dict[int, Faces]


def throw(dice: Node, face: NextFace) -> Throw:
    """Throw a formula that has nothing left in it but dice and numbers."""
    thrown: list[int] = []
    kept: list[int] = []
    handfuls = {}

    def handful(term: Term, parts: tuple[Node, ...]) -> int:
        count, sides, *keep = (part for part in parts if isinstance(part, int))
        if count < 1 or sides < 1:
            return 0
        check_dice(count, sides)
        faces = [face(sides) if sides > 1 else 1 for _ in range(count)]
        if sides > 1:
            thrown.extend(faces)
            handfuls[id(term)] = tuple(faces)
        if keep:
            faces = sorted(faces, reverse=term.op == "kh")[: max(keep[0], 0)]
        kept.extend(faces)
        return sum(faces)

    return Throw(value(dice, handful), tuple(thrown), tuple(kept), handfuls)


def split_sum(formula: Node, known: Callable[[Node], Node]) -> tuple[Node, Bonuses]:
    """A formula as its dice, and the numbers added to them under their names.

    `known` works out a part as far as it can be before any die is thrown.
    """
    dice: Node = 0
    bonuses = []
    for sign, part in _summands(formula, 1):
        left = known(part)
        if isinstance(left, int):
            name = part.name if isinstance(part, Term) and part.op == "name" else ""
            bonuses.append((name.replace("_", " "), sign * left))
        elif dice == 0:
            dice = left if sign > 0 else Term("neg", (left,))
        else:
            dice = Term("+" if sign > 0 else "-", (dice, left))
    return dice, tuple(bonuses)


def _summands(node: Node, sign: int) -> Iterator[tuple[int, Node]]:
    if isinstance(node, Term) and node.op in ("+", "-"):
        yield from _summands(node.args[0], sign)
        yield from _summands(node.args[1], sign if node.op == "+" else -sign)
    else:
        yield sign, node


class FormulaRolled(Rolled):
    # The dice with their faces, and what was added.
    working: str
    total: int

    def line(self) -> str:
        return f"{self.name}: {self.working} = **{minus(self.total)}**"


@dataclass(frozen=True)
class DiceFormula(Roll[R]):
    """The dice of a formula, thrown as one roll. A subclass says how it is read."""

    name: str
    dice: Node
    bonuses: Bonuses = ()
    # The latest throw, which is recorded and then read.
    _latest: list[Throw] = field(default_factory=list, init=False, repr=False, compare=False)

    @property
    def bonus(self) -> int:
        return sum(bonus for _, bonus in self.bonuses)

    def notation(self) -> str:
        handfuls = [term for term in walk(self.dice) if term.op in DICE]
        real = [t for t in handfuls if all(map(_above, t.args[:2], (0, 1)))]
        # Dice that take no face may settle it alone, as in `d1 or d6`.
        if real != handfuls and not _takes_a_face(self.dice):
            return ""
        return " + ".join(written(Term("d", term.args[:2])) for term in real)

    def throw(self, face: NextFace) -> Faces:
        self._latest[:] = [thrown := throw(self.dice, face)]
        return thrown.faces

    def again(self, faces: Faces) -> Throw:
        """The throw that gave these faces."""
        for thrown in self._latest:
            if thrown.faces is faces:
                return thrown
        given = iter(faces)
        return throw(self.dice, lambda sides: next(given))

    def record(self, faces: Faces, typed: int) -> FormulaRolled:
        thrown = self.again(faces)
        notes = {term: f" ({', '.join(map(str, f))})" for term, f in thrown.handfuls.items()}
        if notes:
            last = next(reversed(notes))
            notes[last] = f"{notes[last][:-1]}{Rolled(self.name, faces, typed).source()})"
        added = "".join(
            f" {signed(bonus)[0]} {abs(bonus)} {why}".rstrip()
            for why, bonus in self.bonuses
            if bonus
        )
        working = written(self.dice, notes, 6 if added else 0) + added
        if self.dice == 0 and added.startswith(" +"):
            working = added[3:]
        return FormulaRolled(self.name, faces, typed, working, thrown.total + self.bonus)


def _takes_a_face(dice: Node) -> bool:
    try:
        return bool(throw(dice, lambda sides: 1).faces)
    except PastLimit:
        return True


def _above(size: Node, least: int) -> bool:
    return isinstance(size, Term) or size > least


@dataclass(frozen=True)
class Total(DiceFormula[int]):
    """A formula's dice, read as the number that it comes to."""

    def read(self, faces: Faces) -> int:
        return self.again(faces).total + self.bonus

    def readings(self) -> Mapping[int, Fraction]:
        return {total + self.bonus: p for (total, _), p in spread(self.dice, Watch()).items()}
