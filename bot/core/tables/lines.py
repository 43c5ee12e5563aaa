"""Splitting text that has no columns: numbered lines, bullets, or one result a line."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.core.tables.faces import DASHES, read_faces

BULLET = re.compile(rf"\s*(?:[{DASHES}*+]\s+|[•◦▪‣·]\s*)")
_DASH = f"[{DASHES}]"
_NUMBERED = re.compile(
    rf"[(*]{{0,2}}(\d{{1,6}}(?:(?:{_DASH}+| {_DASH} |\.\.| to )\d{{1,6}}|\+)?)\**"
    rf"(?:\.(?!\d)|\s?[):]|\s{_DASH}+\s|{_DASH}(?=\s)|[–—](?!\d)|(?=\s|$))(?:\*\*(?=\s))?\s*(.*)"
)
_RUN_ON = re.compile(rf"(?<!\S)(?:(\d{{1,6}}{_DASH}\d{{1,6}})[.):]?|(\d{{1,6}})[.):]) ")
_BOLD_NAME = re.compile(rf"\*\*([^*]+?)[.:]?\*\*(?:[.:]|\s*{_DASH}\s)?\s*(\S.*)")
_HEADING = re.compile(rf"#+ .*|[{DASHES}=*_]{{3,}}")


class Record(NamedTuple):
    """A row as it was written, with the line that it starts on."""

    line: int
    cells: list[str]


def numbered(text: str) -> re.Match[str] | None:
    """A line's number or range, and what follows it."""
    return _NUMBERED.fullmatch(unbullet(text).strip())


def unbullet(text: str) -> str:
    found = BULLET.match(text)
    return text[found.end() :] if found else text


def split_lines(lines: Sequence[Record]) -> list[Record]:
    """Turn one-cell records into a number, where they have one, and text."""
    lines = [Record(line, [cells[0].replace("\n", " ")]) for line, cells in lines]
    if len(lines) == 1:
        lines = [Record(lines[0].line, [text]) for text in _unrun(lines[0].cells[0])]
    headings = [record for record in lines[:1] if _HEADING.fullmatch(record.cells[0].strip())]
    lines = [record for record in lines if not _HEADING.fullmatch(record.cells[0].strip())]
    texts = [record.cells[0] for record in lines]
    matches = [numbered(text) for text in texts]
    if len(matches) > 1 and _is_count(matches[0], matches[1]):
        matches[0] = None
    if _are_numbered([found for found in matches if found], len(texts)):
        starts = [[found[1], *_name_first(found[2])] if found else None for found in matches]
        first = next(at for at, found in enumerate(matches) if found)
        return [*headings, *lines[:first], *_gather(lines[first:], starts[first:])]
    bulleted = [bool(BULLET.match(text)) for text in texts]
    if any(bulleted) and sum(bulleted) * 2 >= len(texts):
        first = bulleted.index(True)
        starts = [_name_first(unbullet(text)) if BULLET.match(text) else None for text in texts]
        return _gather(lines[first:], starts[first:])
    return [Record(line, _name_first(cells[0])) for line, cells in lines]


def _unrun(text: str) -> list[str]:
    """Part "1. Gills 2. Horns", which is what a one-line box makes of a pasted list."""
    starts: list[int] = []
    top = 0
    for found in _RUN_ON.finditer(text):
        faces = read_faces(found[1] or found[2])
        if faces and faces[0] == top + 1:
            starts.append(found.start())
            top = faces[1]
    if starts[:1] != [0]:
        return [text]
    return [text[start:end] for start, end in pairwise([*starts, len(text)])]


def _is_count(first: re.Match[str] | None, second: re.Match[str] | None) -> bool:
    """Whether the first line is a title such as "100 Mutations", above row 1."""
    if not first or not second or not re.match(r"[1-9]\d+ [^\W\d]", first[0]):
        return False
    return re.match(r"0*1\b", second[1]) is not None


def _are_numbered(found: Sequence[re.Match[str]], lines: int) -> bool:
    """Tell numbered rows from a list in which a few results begin like "3 eyes"."""
    if len(found) * 2 > lines:
        return True
    # Titles and wrapped lines may outnumber the rows, which must then count up from 1.
    run = top = 0
    for match in found:
        low, high = read_faces(match[1]) or (0, 0)
        if low == top + 1:
            run, top = run + 1, high
    if not run:
        return False
    punctuated = not found[0][0].startswith(f"{found[0][1]} ")
    return punctuated or run > 2 or run * 2 >= lines


def _name_first(text: str) -> list[str]:
    found = _BOLD_NAME.fullmatch(text.strip())
    return list(found.groups()) if found else [text]


def _gather(lines: Sequence[Record], starts: Sequence[list[str] | None]) -> list[Record]:
    """Join wrapped lines, and descriptions written under their rows, to the rows above."""
    rows = sum(1 for start in starts if start)
    followed = sum(1 for at in range(1, len(starts)) if starts[at - 1] and not starts[at])
    described = followed > 1 and followed * 2 >= rows
    records: list[Record] = []
    width = 0
    for (line, (text,)), start in zip(lines, starts, strict=True):
        if start:
            records.append(Record(line, start))
            width = len(start)
        elif text.lstrip()[:1].islower() or not records[-1].cells[-1]:
            records[-1].cells[-1] += f" {text}"
        elif described or text[0].isspace():
            cells = records[-1].cells
            cells[width:] = [" ".join([*cells[width:], unbullet(text)])]
        else:
            records.append(Record(line, [text]))
            width = 1
    return records
