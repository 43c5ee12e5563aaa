"""Parting a line of plain text into its number and what follows it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.core.tables.faces import DASHES, RANGE_SIGNS, RANGE_WORDS, read_faces
from bot.core.tables.limits import MAX_TEXT
from bot.core.tables.places import on_line
from bot.core.text import fold
from bot.core.text.keyboards import DIE_LETTER

BULLET = re.compile(rf"\s*(?:[{DASHES}*+]\s+|[•◦▪‣·・]\s*)")
DASH = f"[{DASHES}]"
_NUMBERED = re.compile(
    rf"(?:> )?[(\[#*（【]{{0,3}}(\d{{1,6}}"
    rf"(?:(?:{DASH}+| {DASH} | ?[{RANGE_SIGNS}] ?|から|\.\.| to )\d{{1,6}}"
    # With no mark after it, `2 bis 3 Tage` may be row 2.
    rf"| ?(?:{RANGE_WORDS}) ?\d{{1,6}}(?= ?[:：)]|\.\s| {DASH} )"
    r"|\+|以[上下])?)\**"
    rf"(\\?\.(?!\d)(?:\)|{DASH}(?!\d))?|\s?[):\]=）：】、，．。]|\s+{DASH}+(?=\s|[^\W\d])"
    rf"|{DASH}+(?=\d+(?i:{DIE_LETTER})\d|(?!\d))|(?=\s|$))(?:\*\*(?=\s))?\s*(.*)"
)
_SINGLE = re.compile(rf"(\d{{1,6}})(\s*{DASH}+)\s*(\d.*)")


class Numbered(NamedTuple):
    number: str
    # What parts the number from the text, such as "." or " -". Empty for a mere space.
    mark: str
    text: str

    @property
    def faces(self) -> tuple[int, int]:
        return read_faces(self.number) or (0, 0)


def unbullet(text: str) -> str:
    found = BULLET.match(text)
    return text[found.end() :] if found else text


def numbered(text: str) -> Numbered | None:
    found = _NUMBERED.fullmatch(unbullet(text).strip())
    return Numbered(found[1], _plain(found[2]), found[3]) if found else None


def number_lines(lines: Sequence[tuple[int, str]]) -> list[Numbered | None]:
    """Read each line in the way that the others are written."""
    rows = {at: row for at, (_, text) in enumerate(lines) if (row := numbered(text))}
    marks = Counter(row.mark for row in rows.values() if row.mark or row.number.isdecimal())
    usual = max(marks, key=marks.__getitem__, default="")
    rows |= _singles(lines, rows, usual)
    # "3-eyed" is one word, unless the rows are numbered so.
    words = {at for at, row in rows.items() if _is_compound(lines[at][1], row)}
    dashed = [at for at, row in rows.items() if row.mark == usual == "-"]
    few = len(dashed) < min(2, len(lines))
    if few or all(at in words and rows[at].faces[0] != 1 for at in dashed):
        rows = {at: row for at, row in rows.items() if at not in words}
    return [rows.get(at) for at in range(len(lines))]


def _singles(
    lines: Sequence[tuple[int, str]], rows: Mapping[int, Numbered], usual: str
) -> dict[int, Numbered]:
    """Rows that only seem to be ranges, as "4 - 6 fingers" does among rows like "3 - Tail"."""
    capitals = any(row.text[:1].isupper() for row in rows.values())
    singles: dict[int, Numbered] = {}
    for at, row in rows.items():
        found = _SINGLE.fullmatch(unbullet(lines[at][1]).strip())
        unmarked = not row.mark or (capitals and _is_compound(lines[at][1], row))
        if found and _plain(found[2]) == usual and unmarked:
            singles[at] = Numbered(found[1], usual, found[3])
    # They are ranges after all if row 7 comes next. The last row has no such witness.
    for (at, row), (_, after) in pairwise(rows.items()):
        if at in singles and row.faces[0] < row.faces[1] == after.faces[0] - 1:
            return {}
    if (last := max(rows, default=0)) in singles:
        (line, text), (low, high) = lines[last], rows[last].faces
        if low < high and rows[last].text[:1].isupper():
            where = on_line(line).quoting(text)
            raise where.refusal(
                f"could be row {low} or a range. Start it with `{low}:` or with `{low}-{high}:`."
            )
    return singles


def _is_compound(text: str, row: Numbered) -> bool:
    return row.mark == "-" and row.text[:1].islower() and f"-{row.text}" in text


def _plain(mark: str) -> str:
    """One spelling for every dash, since word processors change some and not others."""
    return (" " if mark[:1].isspace() else "") + fold(mark)[:1]


def part_at(row: Numbered, low: int, alike: bool = True) -> tuple[Numbered, Numbered] | None:
    """Part "1. Gills 4. Tail" where a row starts at `low`, written like it if `alike`."""
    for found in re.finditer(rf"[,;]?\s(?=\(?0*(?:{low}|00)(?!\d))", row.text[: 2 * MAX_TEXT]):
        right, single = numbered(rest := row.text[found.end() :]), _SINGLE.fullmatch(rest)
        if right and single and _plain(single[2]) == row.mark and right.text[:1].islower():
            right = Numbered(single[1], row.mark, single[3])
        if right and right.faces[0] == low and (right.mark == row.mark or not alike):
            # With no mark, only a capital or a range tells "4 Tail" from "4 teeth".
            plain = right.text[:1].isupper() and right.mark == row.mark
            if right.mark or plain or (right.faces[1] > low and not alike):
                return row._replace(text=row.text[: found.start()]), right
    return None
