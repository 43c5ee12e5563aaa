"""Telling a file's format by its content, and naming those that are not read."""

import re

from bot.core.errors import Refusal
from bot.core.tables import TableSpec
from bot.core.tables.limits import FILE_TOO_LARGE, MAX_ROWS, MAX_UPLOAD, TOO_MANY_ROWS
from bot.intake.tables.columns import is_number
from bot.intake.tables.formats.markdown import longest_table
from bot.intake.tables.formats.pages import page_of
from bot.intake.tables.formats.source import Source
from bot.intake.tables.formats.tabletops import is_json, read_json, read_roll20
from bot.intake.tables.formats.workbooks import parts_of, read_workbook
from bot.intake.tables.headers import find_header
from bot.intake.tables.lines import Record
from bot.intake.tables.records import Grid, limited, split_table

_SAVE = "Save it as **CSV UTF-8** and import that, or paste the rows."
_UNREAD_FILES = {
    rb"\xd0\xcf\x11\xe0": "an old Office file (`.xls` or `.doc`), or a workbook with a password",
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP": "a picture",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a": "a compressed archive",
    rb"SQLite format 3": "a database",
}
_UNREAD_ZIPS = {
    "word/": "a Word document",
    "ppt/": "a PowerPoint file",
    "xl/workbook.bin": "a binary Excel workbook (`.xlsb`)",
    "Index/": "a Numbers or Pages file",
    "content.xml": "an OpenDocument file that is no spreadsheet",
}
_UNREAD_TEXTS = {
    r"(?i)\A\s*<(?:!doctype html|html)|^(?:<\w[^<>\n]*> *)*<(?:table|tr|ol|ul)\b": "HTML",
    r"\A\s*<\?xml": "XML",
    r"\A\{\\rtf": "a Rich Text document",
    r"\A(?:---\n)?(?:[a-z_][\w-]*:.*\n){0,50}[a-z_][\w-]*:\n- [a-z_]\w*:": "YAML",
    r'^\[\[?[\w.]+\]\]?\n\w+ = ["\d]': "TOML",
    r"(?i)^(?:\[table\])?\[tr\]": "a forum's BBCode",
    r"^\\begin\{(?:tabular|longtable)": "LaTeX",
    r"^\{\|": "a wiki's markup",
}
# Text copied from a terminal, or from one of Discord's `ansi` blocks.
_COLOURS = re.compile(r"\x1b\[[\d;]*m")


def open_source(spec: TableSpec, content: bytes | str) -> Source:
    if len(content) > MAX_UPLOAD:
        raise Refusal(FILE_TOO_LARGE)
    if isinstance(content, str):
        return _open_text(spec, content)
    if content.startswith(b"PK\x03\x04"):
        return _open_zip(spec, content)
    for start, what in _UNREAD_FILES.items():
        if re.match(start, content, re.DOTALL):
            raise _unread(what)
    try:
        return _open_text(spec, content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise _not_utf8(error.object[: error.start]) from None


def _open_zip(spec: TableSpec, data: bytes) -> Source:
    parts = parts_of(data)
    if "xl/workbook.xml" in parts or (
        b"opendocument.spreadsheet" in data and "content.xml" in parts
    ):
        return read_workbook(spec, data)
    kinds = (what for at, what in _UNREAD_ZIPS.items() if any(p.startswith(at) for p in parts))
    raise _unread(next(kinds, "a zip archive"))


def _open_text(spec: TableSpec, text: str) -> Source:
    if len(text.encode(errors="replace")) > MAX_UPLOAD:
        raise Refusal(FILE_TOO_LARGE)
    if "\0" in text:
        raise _not_utf8(text.partition("\0")[0].encode(errors="replace"))
    text = _COLOURS.sub("", text)
    lines = re.split(r"\r\n?|\n", text.lstrip("\ufeff"))
    filled = "\n".join(filter(None, map(str.strip, lines)))
    if (json := is_json(lines)) or re.search(r"^!import-table", filled, re.MULTILINE):
        return read_json(spec, lines) if json else read_roll20(spec, lines)
    # Room for a full table whose cells hold line breaks.
    if filled.count("\n") > 10 * MAX_ROWS:
        raise Refusal(TOO_MANY_ROWS)
    for sign, what in _UNREAD_TEXTS.items():
        if re.search(sign, filled, re.MULTILINE):
            raise _unread(what)
    written = [(number, line) for number, line in enumerate(lines, 1) if line]
    if table := _markdown(spec, lines):
        return Source(table, written)
    whole = split_table(spec, text)
    columns = (whole.delimiter and not whole.spaced) or find_header(spec, whole.records)[1] > 1
    if columns or spec.first_format or not (page := page_of(lines)):
        return Source(whole, written)
    lists = {label: split_table(spec, part) for label, part in page.lists.items()}
    if page.doubtful:
        return Source(whole, written, rivals={"Every line": whole, **lists})
    return Source(next(iter(lists.values())), written, rivals=lists)


def _markdown(spec: TableSpec, lines: list[str]) -> Grid | None:
    found = longest_table(lines, not spec.first_format)
    if not (table := limited(Record(*row) for row in found.items())):
        return None
    # Markdown needs a header, so people leave it blank or put the first row there.
    line, cells = table[0]
    first = next(filter(None, cells), "")
    numbered = is_number(first) and sum(map(bool, cells)) > 1
    return Grid(table, headed=line == min(found) and not numbered)


def _unread(what: str) -> Refusal:
    return Refusal(
        f"This is {what}, which I do not read. Copy its table into a spreadsheet and import that "
        "as `.xlsx`, `.ods` or **CSV UTF-8**, or paste the rows."
    )


def _not_utf8(before: bytes) -> Refusal:
    line = len((before + b".").splitlines())
    return Refusal(f"Line {line} is not UTF-8 text, so its encoding cannot be read. {_SAVE}")
