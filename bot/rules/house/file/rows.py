"""A file's tables: lists of rows, or blocks of text that `/table import` could read."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from bot.core.errors import Refusal
from bot.core.tables import Row, Table, TableSpec
from bot.core.tables.acting import COLUMNS
from bot.core.tables.checks import check_texts, check_whole
from bot.core.tables.circles import refuse_circle
from bot.core.tables.dice import Die
from bot.core.tables.faces import BEFORE_OTHER_SIGN, RANGE_SIGNS, read_faces
from bot.core.tables.limits import MAX_NAME, MAX_TEXT
from bot.core.tables.places import Place, RowRefusal, on_line
from bot.core.text import clean, fold, listing, quote
from bot.intake.tables.acting import acting, fill_then, leads_of, rolls_dice, unrollable_notes
from bot.intake.tables.odds import Placed, implied_dice, on_dice
from bot.intake.tables.reader import read_upload
from bot.rules.house.file import fields
from bot.rules.house.file.faults import Fault
from bot.rules.house.file.fields import NOTES
from bot.rules.house.file.outline import Items, Keys, Part, Text, is_blank

FIRST_FORMAT, LATEST_FORMAT = 1, 2
# A die of 1 leaves its size to the rows.
ANY_SIZE = TableSpec("", "", die=1)
# `7: Gills` in quotation marks, `7. Gills` or `90-92 Gills`. `3 eyes` is a name.
_NUMBERED = re.compile(r"(\d+ ?[-–—] ?\d+(?=[:.)]? )|\d+\+?(?=[:.)] ))[:.)]? +(.+)")
# The same from a Japanese or Chinese keyboard: `7、Gills` or `1〜3：Gills`. `1、2 eyes` is a name.
_EASTERN = re.compile(
    rf"(\d+(?: ?[{RANGE_SIGNS}] ?\d+|以[上下])(?=[ :：、．]|$)|\d+(?:-\d+)?(?=[：、．]\D))"
    r"[ :：、．]*(.*)"
)
_BARE = re.compile(r"\d+ ")
# A key that can only be meant as faces, whether or not it can be read.
_ONLY_FACES = re.compile(
    r"(?=.*\d)(?:[-\d ,+<>=≤≥]|to|or|and|up|less|lower|under|below|more|higher|over|above)+"
)
# In format 1, a cell such as `1〜3` or `1 bis 3` is text. A character put here keeps it so.
_WEDGE = "\uf8fe"
_ROW = "a row, such as `- Gills` or `- 1-3: Gills`"


class _Entry(NamedTuple):
    line: int
    # Its faces as they are written, or "".
    number: str
    name: str
    description: str
    # Its `then` and `bonus`, each with its line.
    keys: Mapping[str, tuple[int, str]] = {}

    def renumbered(self) -> "_Entry":
        """With a number that another keyboard left in its name taken out."""
        if self.number or not (found := _EASTERN.fullmatch(clean(self.name))):
            return self
        name, description = (
            (found[2], self.description) if found[2] else _described(self.description)
        )
        return self._replace(number=found[1], name=name, description=description)

    def row(self, name: str, faces: tuple[int, int]) -> Row:
        row = Row(clean(name), clean(self.description), "", *faces)
        for key, (line, cell) in self.keys.items():
            row = acting(row, {key: cell}, on_line(line))
        check_texts(row, on_line(self.line))
        return row


class _Read(NamedTuple):
    rows: tuple[Row, ...]
    leads: Mapping[str, Place]


def read_tables(part: Part, file_format: int) -> dict[str, Table]:
    parts = fields.named(part, "omens: [Gills, Antlers]", lambda rows: rows, fields.table_name)
    spec = replace(ANY_SIZE, first_format=file_format == FIRST_FORMAT)
    read = {name: _read(spec, name, rows) for name, rows in parts.items()}
    tables = {name: Table(name, found.rows) for name, found in read.items()}
    with _as_faults(part):
        for name, found in read.items():
            refuse_circle(name, found.leads, tables)
    return tables


@contextmanager
def _as_faults(part: Part) -> Iterator[None]:
    try:
        yield
    except Fault:
        raise
    except Refusal as refusal:
        line = refusal.line if isinstance(refusal, RowRefusal) else part.line
        raise Fault(line, str(refusal)) from None


def _read(spec: TableSpec, name: str, part: Part) -> _Read:
    if is_blank(part):
        raise Fault(part.line, f"The table {quote(name)} is empty. Add {_ROW}, indented under it.")
    with _as_faults(part):
        read = _block(spec, part) if isinstance(part, Text) else _listed(spec, part)
    if spec.acts:
        return read
    rows = (replace(row, verbatim=True) if rolls_dice(row) else row for row in read.rows)
    return read._replace(rows=tuple(rows))


def loose_rows(part: Part, notes: list[str]) -> list[Row]:
    """Rows that need not make a whole table. One that was given no number has the faces 0."""
    if isinstance(part, Text):
        table = Table("", _read(ANY_SIZE, "", part).rows)
        return [row if table.weighted else replace(row, low=0, high=0) for row in table.rows]
    entries = [entry.renumbered() for entry in _entries(part)]
    placed = [
        (on_line(e.line), e.row(e.name, _faces(e.line, e.number) if e.number else (0, 0)))
        for e in entries
    ]
    return [row for _, row in fill_then(placed, ["then" in e.keys for e in entries], notes)]


def _faces(line: int, number: str) -> tuple[int, int]:
    if (faces := read_faces(number)) is None:
        raise Fault(line, f"{quote(number)} is no face or range. Write it like `7` or `41-60`.")
    return faces


def _block(spec: TableSpec, text: Text) -> _Read:
    if text.style != "|":
        raise Fault(
            text.line, "Start each row with `- `, or put `|` after the table's name and its colon."
        )
    # Blank lines in front make the reader's line numbers the file's.
    block = "\n" * text.line + text.value
    if spec.first_format:
        block = BEFORE_OTHER_SIGN.sub(rf"\g<0>{_WEDGE}", block)
    reading = read_upload(spec, block)
    NOTES.get([]).extend(reading.notes)
    if reading.choices:
        ways = listing(map(quote, reading.choices))
        NOTES.get([]).append(
            f"The table on line {text.line} can be read as {ways}, and I took the first. To leave "
            "no doubt, give it a header such as `name,description`, and only its rows."
        )
    rows = reading.table.rows
    return _Read(rows if spec.acts else tuple(map(_unwedged, rows)), reading.leads)


def _unwedged(row: Row) -> Row:
    texts = (text.replace(_WEDGE, "") for text in (row.name, row.description, row.effect))
    name, description, effect = texts
    return replace(row, name=name, description=description, effect=effect)


def _listed(spec: TableSpec, part: Part) -> _Read:
    placed: Placed = []
    entries = [entry.renumbered() if spec.acts else entry for entry in _entries(part)]
    all_numbered = entries[1:] and all(e.number or _BARE.match(e.name) for e in entries)
    for entry in entries:
        following, number, name = placed[-1][1].high + 1 if placed else 1, entry.number, entry.name
        if all_numbered and not number and name.startswith(f"{following} "):
            number, name = name.split(" ", 1)
        faces = _faces(entry.line, number) if number else (following, following)
        if faces == (0, 0) and following in (10, 100):
            faces = following, following
        placed.append((on_line(entry.line), entry.row(name, faces)))
    if spec.acts:
        placed = fill_then(placed, ["then" in entry.keys for entry in entries], NOTES.get([]))
    NOTES.get([]).extend(unrollable_notes(placed))
    placed.sort(key=lambda pair: pair[1].low)
    if dice := implied_dice(placed[0][1].low, placed[-1][1].high):
        placed = on_dice(placed, Die.several(dice), NOTES.get([]))
        NOTES.get([]).append(f"The table on line {part.line} is rolled on {dice}.")
    elif (first := placed[0][1]).low > 1:
        raise placed[0][0].refusal(
            f"starts the table at {first.low}. Write `1-{first.high}`, "
            "and give the dice in the step's `row`. Only dice such as 2d6 are known by range."
        )
    places, rows = zip(*placed, strict=True)
    check_whole(ANY_SIZE, Table("", rows), places)
    return _Read(rows, leads_of(placed))


def _entries(part: Part) -> Iterator[_Entry]:
    for item in part.items if isinstance(part, Items) else [part]:
        if not (isinstance(item, Keys) and item.pairs):
            number, text = _unnumbered(_text(item))
            yield _Entry(item.line, number, *_described(text))
        elif item is part:
            yield from (_Entry(key.line, *_entry(key, value)) for key, value in item.pairs)
        else:
            (key, value), *more = item.pairs
            yield _Entry(key.line, *_entry(key, value), dict(_column(*pair) for pair in more))


def _column(key: Text, value: Part) -> tuple[str, tuple[int, str]]:
    if (column := fold(key.value)) not in COLUMNS:
        raise Fault(
            key.line,
            f"Start {quote(key.value)} with `- `, as a row of its own. "
            "Only `then` and `bonus` go under a row.",
        )
    wanted = "a table's name, or `again`" if column == "then" else "a whole number"
    parts = value.items if isinstance(value, Items) else [value]
    return column, (key.line, ", ".join(fields.scalar(one, wanted).value for one in parts))


def _entry(key: Text, value: Part) -> tuple[str, str, str]:
    if _ONLY_FACES.fullmatch(fold(key.value)):
        if isinstance(value, Keys) and len(value.pairs) == 1 and not value.flow:
            return key.value, value.pairs[0][0].value, _text(value.pairs[0][1])
        return key.value, *_described(_text(value))
    if isinstance(value, Keys) and (under := value.find("then") or value.find("bonus")):
        raise Fault(
            under[0].line, f"Line `{fold(under[0].value)}` up under the row's first letter."
        )
    return *_unnumbered(key.value), "" if is_blank(value) else _text(value)


def _text(part: Part) -> str:
    return fields.whole_text(fields.scalar(part, _ROW), MAX_NAME + MAX_TEXT)


def _unnumbered(text: str) -> tuple[str, str]:
    found = _NUMBERED.fullmatch(clean(text))
    return (found[1], found[2]) if found else ("", text)


def _described(text: str) -> tuple[str, str]:
    name, _, description = text.partition(": ")
    return name, description
