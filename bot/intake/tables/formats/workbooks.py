"""Excel and OpenDocument workbooks, measured before they are opened."""

import io
import re
import zlib
from datetime import date
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from bot.core.errors import Refusal
from bot.core.tables import TableSpec
from bot.core.tables.limits import MAX_CELLS, MAX_UNPACKED
from bot.core.text import fold, listing
from bot.intake.tables.columns import used
from bot.intake.tables.formats.source import Source, as_written, others_left_out
from bot.intake.tables.lines import Record, split_lines
from bot.intake.tables.records import Grid, limited

_ALONE = "Copy the table alone into a new workbook, and import that."
_TOO_LARGE = f"A workbook may unpack to at most {MAX_UNPACKED // 10**6} MB. {_ALONE}"
_DAMAGED = "This workbook is damaged or locked. Save it again as `.xlsx`, `.ods` or **CSV UTF-8**."
_MOST_PARTS = 1000
_ADDRESS = re.compile(r"([A-Z]{1,7})([0-9]{1,10})")
_UNREADABLE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, LookupError, OSError)


def parts_of(data: bytes) -> list[str]:
    """The names in a zip file, which tell what it is."""
    try:
        return ZipFile(io.BytesIO(data)).namelist()
    except _UNREADABLE:
        raise Refusal(_DAMAGED) from None


def read_workbook(spec: TableSpec, data: bytes) -> Source:
    """The sheet that has the table's name, or else the longest that is not hidden."""
    try:
        blank = _measure(ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        heights = {name: book.get_sheet_by_name(name).height for name in book.sheet_names}
        hidden = {s.name for s in book.sheets_metadata if s.visible != SheetVisibleEnum.Visible}
        names = sorted(filter(heights.get, heights), key=lambda n: (n in hidden, -heights[n]))
        if not names:
            return Source(Grid([]), [])
        name = next((name for name in names if fold(name) == fold(spec.name)), names[0])
        rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    except (CalamineError, expat.ExpatError, *_UNREADABLE):
        raise Refusal(_DAMAGED) from None
    records = limited(Record(at, list(map(_text, row))) for at, row in enumerate(rows, 1))
    written = as_written(records)
    if len(used(records)) == 1:
        records = split_lines(spec, [Record(line, [text]) for line, text in written])
    notes = others_left_out("sheet", name, [other for other in names if other != name])
    if blank:
        cells = listing([*blank[:10], "more"] if len(blank) > 10 else blank, "and")
        notes.append(f"Read as empty, for an error or a formula with no saved result: {cells}.")
    return Source(Grid(records, unit="row"), written, notes)


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return value.isoformat()[:10] if isinstance(value, date) else str(value)


def _measure(archive: ZipFile) -> list[str]:
    """Refuse what is too large, and return the cells whose values were not saved."""
    parts = archive.infolist()
    if len(parts) > _MOST_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED:
        raise Refusal(_TOO_LARGE)
    survey = _Survey()
    for part in parts:
        # Reading it proves that it is no larger than it claims.
        with archive.open(part) as stream:
            content = stream.read(part.file_size + 1)
        if re.search(rb"<(?:[\w.-]+:)?(?:sheetData|si|table-row)\b", content):
            survey.read(content)
    if survey.text() > MAX_UNPACKED:
        raise Refusal(_TOO_LARGE)
    return survey.blank


class _Survey:
    """How much a workbook holds once its repeats and shared strings are written out.

    The library keeps every cell between a sheet's corners, so one far-off cell takes gigabytes.
    """

    def __init__(self) -> None:
        self.blank: list[str] = []
        self._address = self._type = ""
        self._shared: list[int] = []
        self._uses: list[str] = []
        self._characters = self._earlier_cells = 0
        self._row = self._column = self._height = self._width = 0
        self._rows = self._columns = 1
        self._within = ""

    def read(self, content: bytes) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._characters_in
        parser.StartDoctypeDeclHandler = self._doctype
        self._within = ""
        parser.Parse(content, True)

    def text(self) -> int:
        return self._characters + sum(self._shared[int(use)] for use in self._uses if use.strip())

    def _doctype(self, *_: object) -> None:
        raise Refusal(_DAMAGED)

    def _start(self, tag: str, written: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        given = {name.rpartition(":")[2]: value for name, value in written.items()}
        if tag in ("sheetData", "table"):
            self._earlier_cells += self._height * self._width
            self._row = self._height = self._width = 0
            self._rows = 1
        elif tag in ("row", "table-row"):
            self._rows, self._column = max(1, int(given.get("number-rows-repeated", 1))), 0
            self._row = int(given.get("r", self._row + self._rows))
        elif tag in ("c", "table-cell", "covered-table-cell"):
            self._cell(given)
        elif tag == "si":
            self._shared.append(0)
            self._within = "string"
        elif tag == "f" and self._address and self._type not in ("str", "s", "e"):
            self.blank.append(self._address)
            self._within = "formula"
        elif tag in ("v", "is") or (tag == "p" and self._within == "cell"):
            self._within = "result" if self._within == "formula" else self._within
            self._fill(0)
        elif tag == "s":
            self._fill(max(1, int(given.get("c", 1))))

    def _cell(self, given: dict[str, str]) -> None:
        self._columns = max(1, int(given.get("number-columns-repeated", 1)))
        self._column += self._columns
        if "r" in given:
            if not (found := _ADDRESS.fullmatch(given["r"].upper())):
                raise Refusal(_DAMAGED)
            self._column = sum((ord(c) - 64) * 26**n for n, c in enumerate(reversed(found[1])))
            self._row = int(found[2])
        self._address, self._type = given.get("r", ""), given.get("t", "")
        if self._type == "e" and self._address:
            self.blank.append(self._address)
        self._within = "use" if given.get("t") == "s" else "cell"
        if self._within == "use":
            self._uses.append("")
        if values := [text for name, text in given.items() if "value" in name or name == "formula"]:
            self._fill(sum(map(len, values)))

    def _characters_in(self, text: str) -> None:
        if self._within == "result":
            self.blank.pop()
            self._within = "cell"
        if self._within == "string":
            self._shared[-1] += len(text)
        elif self._within == "use":
            self._uses[-1] += text
        elif self._within:
            self._characters += len(text) * self._rows * self._columns

    def _fill(self, characters: int) -> None:
        self._characters += characters * self._rows * self._columns
        self._height, self._width = max(self._height, self._row), max(self._width, self._column)
        if self._earlier_cells + self._height * self._width > MAX_CELLS:
            raise Refusal(
                f"A workbook may span at most {MAX_CELLS:,} cells, and this one has something in "
                f"row {self._row:,}, column {self._column:,}. {_ALONE}"
            )
