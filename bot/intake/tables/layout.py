"""Working out which rows are the table's and what each column holds."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from unicodedata import east_asian_width

from bot.core.errors import Refusal
from bot.core.tables import Column, TableSpec
from bot.core.tables.faces import read_faces
from bot.core.tables.limits import MAX_COLUMNS
from bot.core.tables.places import Place
from bot.core.text import listing
from bot.core.text.keyboards import UNSPACED
from bot.intake.tables import headers
from bot.intake.tables.columns import (
    SAMPLE,
    cell_at,
    counts_up,
    holds_codes,
    holds_numbers,
    mostly,
    names_after_tags,
    used,
)
from bot.intake.tables.halves import unfold_bare, unfold_headed
from bot.intake.tables.languages import in_english
from bot.intake.tables.lines import Record
from bot.intake.tables.records import Grid

_NOT_TEXT = ("roll", "low", "high", "weight", "then", "bonus")
_SENTENCE = re.compile(r"\w \S+ \w")
# Or as much, in a script that has no spaces.
_ANY_SENTENCE = re.compile(rf"{_SENTENCE.pattern}|\w[。！？，]|[{UNSPACED}]{{5}}")
_WORD = re.compile(r"[^\W\d]{2}")
_TEXTUAL = re.compile(r"(?:desc\w*|effect|text|benefit|drawback)$")


class Layout(NamedTuple):
    records: list[Record]
    # The place of "name", and any of _NOT_TEXT, "description", "effect" and the system's columns.
    roles: dict[str, int]
    header: Record
    # Another column that may hold the names, since the one that was taken repeats itself.
    rival: int | None


def lay_out(
    spec: TableSpec, grid: Grid, start: int | None = None, names: int | None = None
) -> Layout:
    """With `start`, the rows begin at that record and have no header. `names` is their column."""
    at, known = headers.find_header(spec, grid.records, grid.spaced)
    # Markdown's header may be only a title. One with no line of its own is the format's.
    if grid.headed and (known < 2 or not grid.records[0].line):
        at, known = 0, len(headers.read_header(spec, grid.records[0].cells))
    known = known if start is None else 0
    if known:
        start = at + 1
        records, roles, rival = _under_header(spec, grid, at, names)
    else:
        records = [_rejoin(record, grid, 0) for record in grid.records]
        if start is None:
            start = int(grid.headed) or _count_titles(spec, records, grid.spaced)
        records = unfold_bare(spec, records[start:])
        roles, rival = _guess_roles(spec, grid, records, names) if records else ({}, None)
    missing = [f"`{c.name}`" for c in spec.columns if c.required and c.name not in roles]
    if records and missing:
        header = ",".join(["name", *(column.name for column in spec.columns if column.required)])
        raise grid.place(grid.records[at].line if known else records[0].line).refusal(
            f"has no column for {listing(missing)}. "
            f"Start with a header such as `{header}`, and fill in each column."
        )
    head = grid.records[at] if known or (grid.headed and start) else Record(0, [])
    return Layout(records, roles, head, rival)


def _under_header(
    spec: TableSpec, grid: Grid, at: int, names: int | None
) -> tuple[list[Record], dict[str, int], int | None]:
    line, written = grid.records[at]
    records = grid.records[at + 1 :]
    header = headers.correct_header(spec, written, records)
    roles = headers.read_header(spec, header)
    if "roll" in roles or any(column.required for column in spec.columns):
        # Text copied from a book repeats its header on each page.
        records = [record for record in records if record.cells != written]
    records = [_fit(record, grid, len(header), roles) for record in records]
    keys = defaultdict(str, enumerate(headers.heading_key(spec, cell) for cell in header))
    if (roll := roles.get("roll")) is not None:
        records = unfold_headed(spec, records, header, roll)
        # One heading may span a from and a to.
        if keys[roll + 1] in ("", keys[roll]) and holds_numbers(records, roll + 1):
            roles |= {"low": roles.pop("roll"), "high": roll + 1}
    spare = [place for place in used(records) if place not in roles.values()]
    for role, place in roles.items():
        if keys[place] and keys[place] in (keys[at] for at in spare):
            raise grid.place(line).refusal(f"has two columns for `{role}`. Rename or delete one.")
    rival = None
    if "name" not in roles and records:
        # A column under an unknown heading holds the names only if it comes where they would.
        known = min((p for role, p in roles.items() if role not in _NOT_TEXT), default=MAX_COLUMNS)
        first = [place for place in spare if place < known and not counts_up(records, place)]
        texts = sorted(roles.keys() & {"description", "effect"}, key=roles.__getitem__)
        if not first and not texts:
            raise _no_names(grid.place(line))
        names, rival = _names_in(spec, records, [*first, *map(roles.__getitem__, texts)], names)
        roles = {role: place for role, place in roles.items() if place != names} | {"name": names}
        spare = [place for place in spare if place != names]
    free = [role for role in ("description", "effect") if role not in roles]
    prose = _prose(spec, records, keys, roles, spare) if spec.marks else []
    return records, roles | dict(zip(free, prose, strict=False)), rival


def _prose(
    spec: TableSpec,
    records: Sequence[Record],
    keys: Mapping[int, str],
    roles: dict[str, int],
    spare: Sequence[int],
) -> list[int]:
    """Sentences are a row's text under any heading that does not say they are for the GM."""
    spare = [place for place in spare if not headers.is_aside(spec, keys[place])]
    sentence = _SENTENCE if spec.first_format else _ANY_SENTENCE
    found = [p for p in spare if _TEXTUAL.search(keys[p]) or mostly(records, p, sentence.search)]
    foreign = not spec.first_format and any(in_english(keys[p]) != keys[p] for p in roles.values())
    if found or not foreign or roles.keys() & {"description", "effect"}:
        return found
    # Another language has more words for a row's text than are listed, so brief cells count too.
    return [p for p in spare if p > roles["name"] and mostly(records, p, _WORD.search)]


def _names_in(
    spec: TableSpec, records: Sequence[Record], places: Sequence[int], chosen: int | None
) -> tuple[int, int | None]:
    """Which of these columns holds the names, and the layout's `rival`."""
    rival = None if spec.first_format else names_after_tags(records, places)
    if chosen is None:
        chosen = rival if rival and holds_codes(records, places[0]) else places[0]
    return chosen, None if rival == chosen else rival


def _no_names(where: Place) -> Refusal:
    return where.refusal("has no column of names. Add one, headed `name`.")


def _fit(record: Record, grid: Grid, width: int, roles: dict[str, int]) -> Record:
    """Mend a row that has more cells than the header, because its commas were not quoted."""
    if not grid.delimiter or not "".join(record.cells[width:]).strip():
        return record
    if grid.spaced and width - 1 in roles.values():
        gap = "" if east_asian_width(grid.delimiter) in ("F", "W", "H") else " "
        last = (grid.delimiter + gap).join(filter(None, record.cells[width - 1 :]))
        return Record(record.line, [*record.cells[: width - 1], last])
    record = _rejoin(record, grid, width)
    if "".join(record.cells[width:]).strip():
        raise grid.place(record.line).refusal(
            f"has {len(record.cells)} cells, but the header has {width}. Put "
            f'quotation marks (") around any cell that holds `{grid.delimiter}`, or add a heading.'
        )
    return record


def _rejoin(record: Record, grid: Grid, width: int) -> Record:
    """Undo splits in the middle of prose, until the row is no wider than `width`."""
    if not grid.delimiter or grid.spaced:
        return record
    cells, excess = record.cells[:1], len(record.cells) - width
    for cell in record.cells[1:]:
        prose = cell.startswith(" ") and cell.strip() and cells[-1] and not read_faces(cells[-1])
        if prose and excess > 0:
            cells[-1] += grid.delimiter + cell
            excess -= 1
        else:
            cells.append(cell)
    return Record(record.line, cells)


def _count_titles(spec: TableSpec, records: Sequence[Record], spaced: bool) -> int:
    """How many of the first rows, with no known header among them, are not results."""
    led = [len(filled := _filled(r)) > 1 and bool(read_faces(filled[0])) for r in records[:SAMPLE]]
    if True in led[: headers.PREAMBLE] and sum(led) * 2 > len(led) - led.index(True):
        return led.index(True)
    titles = 0
    for at, record in enumerate(records[: min(3, len(records) - 1)]):
        cells = _filled(record)
        # Where every comma has a space after it, a title's own comma has split it.
        whole = (
            spaced and headers.is_title(spec, ", ".join(cells)) and headers.is_title(spec, cells[0])
        )
        if len(cells) > 1 and not whole:
            break
        if headers.is_title(spec, cells[0]) or _stands_apart(records[at:]):
            titles = at + 1
        elif at or not headers.read_header(spec, _filled(records[1])[:1]):
            break
    return titles


def _stands_apart(records: Sequence[Record]) -> bool:
    """Whether the first row alone has a blank line under it."""
    rest = records[1:]
    unbroken = len(rest) > 1 and rest[-1].line - rest[0].line == len(rest) - 1
    return unbroken and rest[0].line > records[0].line + 1


def _guess_roles(
    spec: TableSpec, grid: Grid, records: Sequence[Record], names: int | None
) -> tuple[dict[str, int], int | None]:
    """With no header: the numbers, the name, and the system's columns wherever they fit.

    With them comes the layout's `rival`.
    """
    spare = used(records)
    numbers: list[int] = []
    while len(spare) > 1 and len(numbers) < 2 and holds_numbers(records, spare[0]):
        numbers.append(spare.pop(0))
    if spec.die and not numbers and len(spare) > 1:
        numbers = [place for place in spare if counts_up(records, place)][:1]
        spare = [place for place in spare if place not in numbers]
    if all(read_faces(cell_at(record, spare[0])) for record in records):
        raise _no_names(grid.place(records[0].line))
    names, rival = _names_in(spec, records, spare, names)
    roles = {"name": names}
    free = [column for column in spec.columns if _parses(column, "Any words at all")]
    # Numbers before the name that never repeat only count the rows.
    repeating = [p for p in numbers if len({cell_at(r, p) for r in records}) < len(records)]
    for column in (column for column in spec.columns if column not in free):
        leading = [] if spec.die else numbers if column.required else repeating
        for place in (*spare, *leading):
            if place not in roles.values() and mostly(records, place, partial(_parses, column)):
                roles.setdefault(column.name, place)
    numbers = [place for place in numbers if place not in roles.values()]
    roles |= dict(zip(("low", "high") if len(numbers) == 2 else ("roll",), numbers, strict=False))
    own = [column.name for column in free]
    rest = ["description", "effect", *own] if spec.marks else [*own, "description"]
    spare = [place for place in spare if place > names and place not in roles.values()]
    return roles | dict(zip(rest, spare, strict=False)), rival


def _parses(column: Column, cell: str) -> bool:
    with suppress(ValueError):
        column.parse(cell[:1000])
        return True
    return False


def _filled(record: Record) -> list[str]:
    return [cell for cell in record.cells if cell.strip()]
