"""Splitting a table's text into rows of cells, whatever separates them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bot.core.errors import Refusal
from bot.core.tables import TableSpec
from bot.core.tables.limits import MAX_COLUMNS, MAX_ROWS, MAX_TEXT, TOO_MANY_ROWS
from bot.core.tables.places import Place, on_line
from bot.core.text.keyboards import COMMAS
from bot.intake.tables.columns import SAMPLE, is_number
from bot.intake.tables.formats.markdown import RULE, piped_cells, plain
from bot.intake.tables.headers import PREAMBLE, find_header
from bot.intake.tables.lines import Record, split_lines
from bot.intake.tables.numbering import numbered, unbullet

_DELIMITERS = "\t;,|"
# Prose has no space after these either, so only a header or a needed column makes one a delimiter.
_OTHER_DELIMITERS = [mark for mark in f"{COMMAS}｜" if not mark.isascii()]
# The reader refuses text that holds this, so it splits nothing.
_NO_DELIMITER = "\0"
_LONGEST_LINE = 100_000
_SEP = re.compile(r'"?sep=([\t;,|:])"?[\t;, ]*', re.IGNORECASE)
_LIST_MARKER = re.compile(r"^\s*\d{1,4}[.)] +")


class Grid(NamedTuple):
    records: list[Record]
    # What would rejoin cells that were split at unquoted punctuation; empty if nothing could be.
    delimiter: str = ""
    # Whether a space follows the delimiter as a rule, and so is no sign of prose.
    spaced: bool = False
    # Whether the format says that the first record is a header.
    headed: bool = False
    # What a reply calls a record: text has lines, a workbook has rows, and JSON has results.
    unit: str = "line"

    def place(self, line: int) -> Place:
        return on_line(line, self.unit)


def split_table(spec: TableSpec, text: str) -> Grid:
    """The rows that are not blank. Cells keep their spaces."""
    lines = re.split(r"\r\n?|\n", text.lstrip("\ufeff"))
    if long := [number for number, line in enumerate(lines, 1) if len(line) > _LONGEST_LINE]:
        raise on_line(long[0]).refusal(
            f"is too long. Put each row on a line of its own, "
            f"with at most {MAX_TEXT:,} characters in a cell."
        )
    filled = [at for at, line in enumerate(lines) if line.strip(" \t,;")]
    if not filled:
        return Grid([])
    # Lines are blanked rather than removed, to keep their numbers.
    for at in (filled[0], filled[-1]):
        if re.fullmatch(r"```\w*", lines[at].strip()):
            lines[at] = ""
    if declared := _SEP.fullmatch(lines[filled[0]]):
        lines[filled[0]] = ""
    if any(column.required for column in spec.columns):
        lines = _without_markers(lines, filled)
    sample = [lines[at][: 5 * MAX_TEXT] for at in filled[:SAMPLE] if lines[at]]
    delimiter = declared[1] if declared else _choose_delimiter(spec, sample)
    dice = not spec.first_format
    if delimiter is None:
        rows = split_lines(spec, _one_column(lines))
        return Grid(limited(Record(at, [plain(c, dice) for c in cells]) for at, cells in rows))
    if delimiter == "|":
        piped = (at for at in filled if not RULE.fullmatch(lines[at]))
        return Grid(limited(Record(at + 1, piped_cells(lines[at], dice)) for at in piped))
    after = [line.partition(delimiter)[2] for line in sample if delimiter in line]
    # A full-width mark has its space built in.
    spaced = sum(rest.startswith(" ") for rest in after) * 2 > len(after) or not delimiter.isascii()
    records = limited(_delimited(lines, delimiter, spaced))
    return Grid(records, delimiter.strip(), spaced)


def _without_markers(lines: list[str], filled: Sequence[int]) -> list[str]:
    """Leave "Fireball, 3" of "- Fireball, 3", when the whole list is written so."""
    bare, first = [_LIST_MARKER.sub("", unbullet(line)) for line in lines], filled[0]
    # A first line with columns and no marker is a header, and what follows it is cells.
    headed = bare[first] == lines[first] and any(mark in bare[first] for mark in _DELIMITERS)
    marked = sum(bare[at] != lines[at] for at in filled) * 2 > len(filled)
    return bare if marked and not headed else lines


def _choose_delimiter(spec: TableSpec, sample: Sequence[str]) -> str | None:
    """Go by a header, then by what follows the numbers, then by the punctuation."""
    others = [m for m in _OTHER_DELIMITERS if not spec.first_format and m in "".join(sample)]
    splits = {mark: _trial(sample, mark) for mark in (*_DELIMITERS, *others)}
    headers = {m: find_header(spec, [Record(0, cells) for cells in splits[m]]) for m in splits}
    widths = {mark: sum(len(cells) - 1 for cells in rows) for mark, rows in splits.items()}
    # A full header on the first line, as in an export, outweighs anything below it.
    best = max(headers, key=lambda mark: (headers[mark] == (0, 3), headers[mark][1], widths[mark]))
    if headers[best][1] > 1:
        return best
    if sum(line.lstrip().startswith("|") for line in sample) * 2 > len(sample):
        return "|"
    led = {mark: sum(map(_led_by_number, splits[mark])) for mark in _DELIMITERS}
    best = max(led, key=led.__getitem__)
    listed = sum(1 for line in sample if numbered(line) or unbullet(line) != line)
    if led[best] and led[best] * 2 >= listed and led[best] * 4 >= len(splits[best]):
        return best
    needs_columns = any(column.required for column in spec.columns)
    if listed * 2 > len(sample) and not needs_columns:
        return None
    votes = {mark: _votes(rows, mark, needs_columns) for mark, rows in splits.items()}
    sizes = {mark: {len(cells) for cells in rows} - {0, 1} for mark, rows in splits.items()}
    shapes = {mark: (len(found) == 1, max(found, default=0)) for mark, found in sizes.items()}
    best = max(votes, key=lambda mark: (votes[mark], mark in _DELIMITERS, shapes[mark]))
    return best if votes[best] > 0 else None


def _trial(sample: Sequence[str], mark: str) -> list[list[str]]:
    if mark == "|":
        return [piped_cells(line) for line in sample]
    try:
        return [cells[:MAX_COLUMNS] for cells in csv.reader(sample, delimiter=mark)]
    except csv.Error:
        return []


def _led_by_number(cells: Sequence[str]) -> bool:
    return is_number(next(filter(None, map(str.strip, cells[:-1])), ""))


def _votes(rows: Sequence[Sequence[str]], mark: str, needs_columns: bool) -> int:
    """Spreadsheets put no space after a delimiter, and prose does."""
    split = [cells for cells in rows if len(cells) > 1]
    if mark == "\t":
        return 2 * sum(1 for cells in split if any(cells[:-1]))
    if mark == "|":
        return len(split) if len(split) * 2 > len(rows) else 0
    if needs_columns:
        return len(split)
    if mark in _OTHER_DELIMITERS:
        return 0
    tight = sum(1 for cells in split if any(not re.match(r" |\d{3}\b", c) for c in cells[1:]))
    return tight if tight * 2 >= len(split) else 0


def limited(records: Iterable[Record]) -> list[Record]:
    """Drop blank rows and empty trailing cells, and stop early on far too many of either."""
    kept: list[Record] = []
    for record in records:
        if not "".join(record.cells).strip():
            continue
        if "".join(record.cells[MAX_COLUMNS:]).strip():
            raise on_line(record.line).refusal(
                f"has more than {MAX_COLUMNS} columns. "
                "Put each row on a line of its own, and delete the columns that are not needed."
            )
        kept.append(Record(record.line, record.cells[:MAX_COLUMNS]))
        # A row of plain text may take a second line for its description.
        if len(kept) > 2 * MAX_ROWS + PREAMBLE:
            raise Refusal(TOO_MANY_ROWS)
    return kept


def _delimited(lines: Sequence[str], delimiter: str, spaced: bool) -> Iterator[Record]:
    done = 0
    source = (f"{line}\n" for line in lines)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    while done < len(lines):
        try:
            cells = next(reader)
        except csv.Error:
            if reader.line_num > done + 1 or lines[done].count('"') % 2:
                raise on_line(done + 1).refusal(
                    'opens a quotation mark (") that is not closed where its cell '
                    "ends. Close it or remove it."
                ) from None
            cells = _with_inner_quotes(lines[done], delimiter, spaced)
        if cells:
            yield Record(done + 1, cells)
        done = reader.line_num


def _with_inner_quotes(line: str, delimiter: str, spaced: bool) -> list[str]:
    """Read a line with a cell such as `"Mother" is all you can say`."""
    lenient = next(csv.reader([line], delimiter=delimiter, skipinitialspace=spaced))
    literal = next(csv.reader([line], delimiter=delimiter, quoting=csv.QUOTE_NONE))
    if len(lenient) != len(literal):
        return lenient
    pairs = zip(lenient, literal, strict=True)
    return [cell if raw.rstrip().endswith('"') else raw for cell, raw in pairs]


def _one_column(lines: Sequence[str]) -> list[Record]:
    try:
        return limited(_delimited(lines, _NO_DELIMITER, spaced=False))
    except Refusal:
        # In plain text, quotation marks need not pair up.
        return limited(Record(number, [line]) for number, line in enumerate(lines, 1) if line)
