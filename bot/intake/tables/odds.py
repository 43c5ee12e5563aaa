"""Turning a table's ranges or weights into the faces of its die."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from math import gcd, lcm

from bot.core.errors import Refusal
from bot.core.tables import Row
from bot.core.tables.dice import MOST_DICE, MOST_SIDES, Die
from bot.core.tables.faces import read_faces, show_faces
from bot.core.tables.limits import MAX_DIE
from bot.core.tables.places import Place
from bot.core.text import fold, quote

# Rows, each with where it was written, as in "line 3".
Placed = list[tuple[Place, Row]]
_USUAL = {(2, 12): "2d6", (3, 18): "3d6", (11, 66): "d66", (111, 666): "d666"}
_SEVERAL = re.compile(r"(?<![a-z\d])(?:((?:[2-9]|[1-9]\d+) ?d\d+)|1?(d666?))(?![a-z\d])")
_SINGLE = re.compile(r"\b1?d(\d{1,5}\b|%)")
_DIE = r"(?<![a-z\d])\d*d\d+"
# Dice with more done to them, or added to others. One die and a bonus still gives even odds.
_FORMULA = re.compile(
    rf"{_DIE}(?:k[hl]?\d*|d[hl]\d*|[xr]\d*|(?:min|max)\d+)(?![a-z])|{_DIE}!|{_DIE}[-+*]{_DIE}"
    r"|(?<![a-z\d])(?:[2-9]|[1-9]\d+)d\d+[-+*]\d"
)
_WEIGHT = re.compile(
    r"x?(\d{1,9}/[1-9]\d{0,5}|(?:\d{1,9}(?:\.\d{1,20})?|\.\d{1,20})(?:e[-+]?0?\d)?) ?[%x]?"
)


def implied_dice(low: int, top: int) -> str:
    """The usual dice whose results run from `low` to `top`, or "" if there are none."""
    return _USUAL.get((low, top), "")


def named_die(heading: str) -> int | None:
    """The size of the die in a heading such as `d20` or `Mutations (d%)`."""
    found = _SINGLE.search(fold(heading[:200]))
    if not found:
        return None
    return 100 if found[1] in ("%", "00") else int(found[1])


def named_dice(heading: str) -> Die | None:
    """The several dice in a heading such as `2d6` or `Omens (d66)`."""
    found = _SEVERAL.search(_simplified(heading))
    try:
        return Die.several((found[1] or found[2]).replace(" ", "")) if found else None
    except ValueError:
        raise Refusal(
            f"The heading {quote(heading)} names dice that I cannot roll a table on. "
            f"Use up to {MOST_DICE} dice, of up to {MOST_SIDES} sides."
        ) from None


def refuse_formula(heading: str, low: int) -> None:
    """Refuse a heading such as `2d20kh1`, since rolling plainer dice would change the odds."""
    text = _simplified(heading)
    if _FORMULA.search(text) or (low != 1 and re.search(rf"{_DIE}[-+*]\d", text)):
        raise Refusal(
            f"The numbers are headed {quote(heading)}, and I cannot roll a table on that. Use one "
            "die, several alike such as `2d6`, `d66` or `d666`, or give each row a `weight`."
        )


def _simplified(heading: str) -> str:
    """Tabletops spell a d66 as `(1d6 * 10) + 1d6`, and some people 2d6 as `d6 + d6`."""
    text = re.sub(r"\)? ?([-+*]) ?\(?", r"\1", fold(heading[:200]))
    text = re.sub(r"\b1?d6\*100\+1?d6\*10\+1?d6\b", "d666", text)
    text = re.sub(r"\b(?:1?d6\*10|10\*1?d6)\+1?d6\b", "d66", text)
    return re.sub(r"\b1?(d\d+)\+1?\1\b", r"2\1", text)


def as_range(cell: str, first: bool) -> str:
    """Respell `1, 2`, `1 or 2`, `<5`, `nat 20` and `20*`, and `6-` if it is the first row's."""
    if cell.isdecimal() or not cell:
        return cell
    text = re.sub(r"^nat(?:ural)? ?|[*†]+$", "", fold(cell[:40]))
    if first and (found := re.fullmatch(r"(\d+) ?-|[~〜] ?(\d+)", text)):
        return f"1-{found[1] or found[2]}"
    if found := re.fullmatch(r"(\d+) ?[~〜]", text):
        return f"{found[1]}+"
    if found := re.fullmatch(r"([<>]) ?(\d+)", text):
        return f"1-{int(found[2]) - 1}" if found[1] == "<" else f"{int(found[2]) + 1}+"
    if re.fullmatch(r"\d+(?:(?:[,、・] ?|,? (?:or|and|&|oder|und|ou|et|o|y|или|и) )\d+)+", text):
        faces = list(map(int, re.findall(r"\d+", text)))
        if all(low + 1 == high for low, high in pairwise(faces)):
            return f"{faces[0]}-{faces[-1]}"
    return text if read_faces(text) and not read_faces(cell) else cell


def read_weight(cell: str) -> Fraction | None:
    """A weight written as `3`, `0.5`, `1/6`, `1 in 6` or `25%`."""
    found = _WEIGHT.fullmatch(re.sub(r",(?!\d{3}\b)", ".", fold(cell[:40]).replace(" in ", "/")))
    return Fraction(found[1]).limit_denominator(10**6) if found else None


def by_weight(rows: Sequence[Row], weights: Sequence[Fraction | int]) -> tuple[Row, ...]:
    """Number the rows from 1, each with as many faces as its share."""
    scale = lcm(*{weight.denominator for weight in weights})
    widths = [int(weight * scale) for weight in weights]
    common = gcd(*widths) if scale > 1 or sum(widths) > MAX_DIE else 1
    if sum(widths) // common > MAX_DIE:
        raise Refusal(
            f"Those weights need a die of more than {MAX_DIE:,} faces. "
            f"Round them to whole numbers that add up to {MAX_DIE:,} or less."
        )
    numbered, top = [], 0
    for row, width in zip(rows, widths, strict=True):
        numbered.append(replace(row, low=top + 1, high=(top := top + width // common), dice=""))
    return tuple(numbered)


def on_dice(placed: Placed, die: Die, notes: list[str]) -> Placed:
    """Trim each range to what the dice can show."""
    results = list(die.ways)
    trimmed: Placed = []
    for place, row in placed:
        if row.low > row.high:
            # The checks say that it runs backwards.
            trimmed.append((place, replace(row, dice=str(die))))
            continue
        within = results[bisect_left(results, row.low) : bisect_right(results, row.high)]
        written = show_faces(row.low, row.high)
        if not within:
            raise place.refusal(
                f"is for {written}, which {die} cannot roll. Number the rows "
                f"from {die.lowest} to {die.highest}, or name the dice that you mean."
            )
        if (within[0], within[-1]) != (row.low, row.high):
            taken = show_faces(within[0], within[-1])
            notes.append(place.sentence(f"has {written}, of which {die} rolls only {taken}."))
        trimmed.append((place, replace(row, low=within[0], high=within[-1], dice=str(die))))
    return trimmed


def end_to_end(placed: Placed, notes: list[str]) -> Placed:
    """A list may number each of its groups from 1, such as each severity."""
    joined: Placed = []
    before = top = 0
    for place, row in placed:
        if row.low == 1 and top and placed[0][1].low == 1:
            before = top
            notes.append(place.sentence(f"starts again at 1, so it follows on from {top}."))
        joined.append((place, replace(row, low=row.low + before, high=row.high + before)))
        top = max(top, row.high + before)
    return joined
