"""What the rows of an import will do when they are drawn, and telling the GM so."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from bot.core.tables import AGAIN, Row
from bot.core.tables.acting import implied_then, read_bonus, read_then
from bot.core.tables.marked_dice import normalise, replace_marked, unrollable
from bot.core.tables.places import Place
from bot.core.text import count, listing, quote
from bot.intake.tables.odds import Placed

T = TypeVar("T")
_NAMED = 5


def acting(row: Row, cells: Mapping[str, str], where: Place) -> Row:
    """The row with the `then` and `bonus` that are among these cells, and its dice marked alike."""
    name, description, effect = map(normalise, _texts(row))
    return replace(
        row,
        name=name,
        description=description,
        effect=effect,
        then=_cell("then", read_then, cells, where) if "then" in cells else row.then,
        bonus=_cell("bonus", read_bonus, cells, where) if "bonus" in cells else row.bonus,
        verbatim=False,
    )


def _cell(column: str, read: Callable[[str], T], cells: Mapping[str, str], where: Place) -> T:
    try:
        return read(cells[column])
    except ValueError as error:
        raise where.refusal(
            f"has {quote(cells[column])} for `{column}`, which should be {error}. "
            "Words for the players belong in its description or effect."
        ) from None


def fill_then(placed: Placed, given: Sequence[bool], notes: list[str]) -> Placed:
    """Give `again` to each row that only says to roll again, unless its `then` was `given`."""
    filled: Placed = []
    told: list[str] = []
    for (where, row), has_own in zip(placed, given, strict=True):
        then = () if has_own else implied_then(row)
        filled.append((where, replace(row, then=then) if then else row))
        if then:
            told.append(f"`{', '.join(then)}` for {where} ({quote(row.name)})")
    if told:
        notes.append(f"Filled in `then`: {some(told)}. A row with `{AGAIN}` is not itself kept.")
    return filled


def rolls_dice(row: Row) -> bool:
    return any(map(_has_marked, _texts(row)))


def dice_notes(placed: Placed) -> Iterator[str]:
    if rolled := sum(rolls_dice(row) for _, row in placed):
        yield f"Marked dice in {count(rolled, 'row')} will be rolled when the row is drawn."
    yield from unrollable_notes(placed)


def unrollable_notes(placed: Placed) -> Iterator[str]:
    texts = ((where, text) for where, row in placed for text in _texts(row))
    if kept := [f"{quote(dice)} ({where})" for where, text in texts for dice in unrollable(text)]:
        yield f"Kept as text, since I cannot roll these marked dice: {some(kept)}."


def has_dice(text: str) -> bool:
    """Whether it has marked dice, be they rollable or not."""
    return _has_marked(text) or bool(unrollable(text))


def leads_of(placed: Placed) -> dict[str, Place]:
    """The tables that these rows lead to, each with the first row that does."""
    leads: dict[str, Place] = {}
    for where, row in placed:
        for name in row.then:
            leads.setdefault(name, where)
    return {name: where for name, where in leads.items() if name != AGAIN}


def some(items: Sequence[str]) -> str:
    more = [f"{len(items) - _NAMED:,} more"] if items[_NAMED:] else []
    return listing([*items[:_NAMED], *more], "and")


def _texts(row: Row) -> tuple[str, str, str]:
    return row.name, row.description, row.effect


def _has_marked(text: str) -> bool:
    return replace_marked(text, lambda dice: "") != text
