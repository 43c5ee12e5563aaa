"""Tables that are rolled on and lists that are looked up in."""

import re
from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial

from bot.core.tables.dice import Die
from bot.core.text import offered, spell_key

# In a row's `then`: its own table, less the rows that say this.
AGAIN = "again"


@dataclass(frozen=True)
class Column:
    """A column that a system needs beside the name, the description and the effect.

    `parse` returns a cell's standard spelling, or raises ValueError saying what it should hold.
    """

    name: str
    parse: Callable[[str], str] = str
    required: bool = True
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class TableSpec:
    """What a table must look like, whether it is bundled or uploaded.

    A rolled table has a `die`: that of the bundled one. A GM's own may be of another size unless
    it is `fixed`. A list has no die, though ranges or weights may make some rows likelier.
    """

    name: str
    summary: str
    die: int | None = None
    fixed: bool = False
    columns: tuple[Column, ...] = ()
    # False for lists, such as spells, whose rows are not things that a character can gain.
    marks: bool = True
    # False for a list that the rules only look names up in, so that it has no odds.
    drawn: bool = True
    # True in a house file of `format: 1`, whose text must give the rows that it always gave.
    first_format: bool = False

    @property
    def acts(self) -> bool:
        """Whether its text is read for `then`, `bonus` and marked dice."""
        return self.drawn and not self.first_format


@dataclass(frozen=True)
class Row:
    name: str
    description: str = ""
    effect: str = ""
    # The faces that give this row. In a list with even odds, both are its position from 1.
    low: int = 0
    high: int = 0
    cells: Mapping[str, str] = field(default_factory=dict)
    # What those faces are rolled on, such as "2d6" or "d66". Empty for a single die.
    dice: str = ""
    # The tables to draw from next, by name, or `AGAIN`. A stored cell of this name does nothing.
    then: tuple[str, ...] = ()
    # What its mark adds to saves and checks while it is held.
    bonus: int = 0
    # True if the marked dice in its text are not rolled, as in a house file of `format: 1`.
    verbatim: bool = False

    def __post_init__(self) -> None:
        # JSON gives a list.
        if not isinstance(self.then, tuple):
            object.__setattr__(self, "then", tuple(self.then))

    @property
    def does(self) -> tuple[int, tuple[str, ...]]:
        return self.bonus, self.then

    @property
    def weight(self) -> int:
        """How many of the die's equally likely throws give this row."""
        if not self.dice:
            return self.high - self.low + 1
        ways = Die.several(self.dice).ways
        return sum(ways.get(face, 0) for face in range(self.low, self.high + 1))


@dataclass(frozen=True, eq=False)
class Table:
    """Rows in order, covering each result of `die` once. `size` is the highest."""

    name: str
    rows: tuple[Row, ...]

    @cached_property
    def length(self) -> int:
        return len(self.rows)

    @cached_property
    def size(self) -> int:
        return self.rows[-1].high

    @cached_property
    def die(self) -> Die:
        dice = self.rows[0].dice
        return Die.several(dice) if dice else Die(self.size)

    @cached_property
    def acts(self) -> bool:
        """Whether it matters to the odds which row comes up."""
        return any(row.bonus or row.then for row in self.rows)

    @cached_property
    def leads_to(self) -> tuple[str, ...]:
        """Every name in its rows' `then`, but for `AGAIN`."""
        return tuple(dict.fromkeys(n for row in self.rows for n in row.then if n != AGAIN))

    @property
    def weighted(self) -> bool:
        """Whether its numbers say more than the order of its rows."""
        return self.size != self.length

    def at(self, face: int) -> Row:
        """The row for a number. One past either end counts as that end."""
        return self.rows[bisect_left(self.rows, min(face, self.size), key=lambda row: row.high)]

    def find(self, name: str) -> Row | None:
        return self._by_name.get(spell_key(name))

    def grouped(self, column: str) -> Mapping[str, tuple[Row, ...]]:
        """The rows by their value in one of the system's columns."""
        if column not in self._groups:
            groups: dict[str, list[Row]] = {}
            for row in self.rows:
                groups.setdefault(row.cells.get(column, ""), []).append(row)
            self._groups[column] = {value: tuple(rows) for value, rows in groups.items()}
        return self._groups[column]

    @cached_property
    def _by_name(self) -> dict[str, Row]:
        """A whole name comes before the beginning that autocomplete sends for a long one."""
        rows = self.rows[::-1]
        cut_short = {spell_key(offered(row.name)): row for row in rows}
        return cut_short | {spell_key(row.name): row for row in rows}

    @cached_property
    def _groups(self) -> dict[str, Mapping[str, tuple[Row, ...]]]:
        return {}


def whole_number(low: int, high: int) -> Callable[[str], str]:
    """A column parser for whole numbers in a range, which spreadsheets may write as `3.0`."""
    # Not a closure, so that a spec can be sent to another process.
    return partial(_whole_number, low, high)


def _whole_number(low: int, high: int, cell: str) -> str:
    # Not 1,000 or 1.000, which may be a thousand.
    written = re.fullmatch(r"\+?\d+(?:[.,]00?|(?:\.\d+)?[eE]\+?\d\d?)?", cell)
    number = float(cell.replace(",", ".")) if written else None
    if number is None or not (number.is_integer() and low <= number <= high):
        raise ValueError(f"a whole number from {low} to {high}")
    return str(int(number))
