"""Splitting text that has no columns: numbered lines, bullets, or one result a line."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.core.tables import TableSpec
from bot.core.tables.faces import DASHES, RANGE_SIGNS
from bot.core.tables.limits import MAX_ROWS
from bot.intake.tables.numbering import BULLET, DASH, Numbered, number_lines, part_at, unbullet

_BOLD_NAME = re.compile(rf"\*\*([^*]+?)[.:]?\*\*(?:[.:]|\s*{DASH}\s)?\s*(\S.*)")
_GAP = re.compile(r"(?:\t|  )\d")
_EASTERN = re.compile(rf"\W*\d+(?:{DASH}\d+)? ?[{RANGE_SIGNS}以）：】、，．。]")
_HEADING = re.compile(rf"#+ .*|[{DASHES}=*_]{{3,}}")


class Record(NamedTuple):
    """A row as it was written, with the line that it starts on."""

    line: int
    cells: list[str]


def split_lines(spec: TableSpec, lines: Sequence[Record]) -> list[Record]:
    """Turn one-cell records into a number, where they have one, and text."""
    lines = [Record(line, [cells[0].replace("\n", " ")]) for line, cells in lines]
    # Where only headings are numbered, they are the rows.
    marked = [text for _, (text,) in lines if BULLET.match(text) or re.match(r"[# ]*\d", text)]
    if marked[1:] and all(text.startswith("#") for text in marked):
        lines = [Record(at, [re.sub(r"^#+ (?=\d)", "", text)]) for at, (text,) in lines]
    headings = [record for record in lines[:1] if _HEADING.fullmatch(record.cells[0].strip())]
    lines = [record for record in lines if not _HEADING.fullmatch(record.cells[0].strip())]
    rows = number_lines([(line, text) for line, (text,) in lines])
    if spec.first_format:
        # Only a Western keyboard's signs set a number apart there.
        western = (not _EASTERN.match(text) for _, (text,) in lines)
        rows = [row if kept else None for row, kept in zip(rows, western, strict=True)]
    if len(rows) > 1 and _is_count(rows[0], rows[1]):
        rows[0] = None
    if _are_numbered([row for row in rows if row], len(lines)):
        _unfold(lines, rows)
        starts = [[row.number, *_name_first(row.text)] if row else None for row in rows]
        first = next(at for at, row in enumerate(rows) if row)
        return [*headings, *lines[:first], *_gather(lines[first:], starts[first:])]
    bullets = [text for _, (text,) in lines if BULLET.match(text)]
    if spec.first_format:
        bullets = [text for text in bullets if not text.lstrip().startswith("・")]
    if len(bullets) * 2 < len(lines):
        return [Record(line, _name_first(text)) for line, (text,) in lines]
    # A list within a list describes the row above it.
    flush = {text for text in bullets if not text.startswith(("  ", "\t"))}
    outer = flush if len(flush) > 1 else set(bullets)
    starts = [_name_first(unbullet(text)) if text in outer else None for _, (text,) in lines]
    first = next((at for at, start in enumerate(starts) if start), 0)
    return _gather(lines[first:], starts[first:])


def _unfold(lines: list[Record], rows: list[Numbered | None]) -> None:
    """Stack "1. Gills 3. Tail", as copied from a page of two columns or into a one-line box."""
    column = {at: row for at, row in enumerate(rows) if row}
    # One match could be chance, unless a gap sets it apart or it is the last of several parts.
    alike = len(column) > 1
    least = 2 if alike and not any(_GAP.search(row.text) for row in column.values()) else 1
    while len(rows) <= MAX_ROWS:
        top = max(row.faces[1] for row in column.values())
        parted: dict[int, tuple[Numbered, Numbered]] = {}
        for at, row in column.items():
            if not (pair := part_at(row, top + 1, alike=alike)):
                break
            parted[at], top = pair, pair[1].faces[1]
        if len(parted) < least or len(parted) * 2 < len(column):
            break
        column, least = {}, 1
        for at, (left, right) in parted.items():
            rows[at], column[len(rows)] = left, right
            rows.append(right)
            lines.append(lines[at])


def _is_count(first: Numbered | None, second: Numbered | None) -> bool:
    """Whether the first line is a title such as "100 Mutations", above row 1."""
    if not first or not second or first.mark or not first.text[:1].isalpha():
        return False
    return re.fullmatch(r"[1-9]\d+", first.number) is not None and second.faces[0] == 1


def _are_numbered(rows: Sequence[Numbered], lines: int) -> bool:
    """Tell numbered rows from a list in which a few results begin like "3 eyes"."""
    if len(rows) * 2 > lines:
        return True
    # Titles and wrapped lines may outnumber the rows, which must then count up from 1.
    run = top = 0
    for row in rows:
        low, high = row.faces
        if low == top + 1:
            run, top = run + 1, high
    set_apart = run > 0 and (rows[0].mark not in ("", "-") or not rows[0].text)
    return set_apart or run > 2 or run * 2 >= lines > 0


def _name_first(text: str) -> list[str]:
    found = _BOLD_NAME.fullmatch(text.strip())
    return list(found.groups()) if found else re.split(r"\t+", text.strip())


def _gather(lines: Sequence[Record], starts: Sequence[list[str] | None]) -> list[Record]:
    """Join wrapped lines, and descriptions written under their rows, to the rows above."""
    rows = sum(1 for start in starts if start)
    followed = sum(1 for at in range(1, len(starts)) if starts[at - 1] and not starts[at])
    described = followed > 1 and followed * 2 >= rows
    records: list[Record] = []
    width = 0
    for (line, (text,)), start in zip(lines, starts, strict=True):
        if start or re.match(r"\s*\d+[a-z][.):]", text):
            records.append(Record(line, start or [text]))
            width = len(records[-1].cells)
        elif text.lstrip()[:1].islower() or not records[-1].cells[-1]:
            records[-1].cells[-1] += f" {text}"
        elif described or text[0].isspace():
            cells = records[-1].cells
            cells[width:] = [" ".join([*cells[width:], unbullet(text)])]
        else:
            records.append(Record(line, [text]))
            width = 1
    return records
