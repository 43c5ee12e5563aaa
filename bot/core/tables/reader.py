"""Reading a table, bundled or uploaded."""

import re
from dataclasses import replace

from bot.core.errors import Refusal
from bot.core.tables import Row, Table, TableSpec
from bot.core.tables.cells import looks_like_date
from bot.core.tables.checks import DATE_CURE, check_texts, check_whole, parse_cells
from bot.core.tables.columns import cell_at, rises
from bot.core.tables.faces import read_faces, show_faces, unfinished_die
from bot.core.tables.layout import Layout, lay_out
from bot.core.tables.limits import MAX_BYTES, MAX_NAME, MAX_ROWS, TOO_LARGE, TOO_MANY_ROWS
from bot.core.tables.records import split_table
from bot.core.text import NAME_LIMIT, quote

__all__ = ["MAX_BYTES", "MAX_ROWS", "parse_table", "read_table"]

_SAVE = "Save it as **CSV UTF-8** and import that, or paste the rows."
# Zip (.xlsx, .ods, .docx), old Office, PDF, RTF, markup and JSON.
_DOCUMENT = re.compile(
    rb'PK\x03\x04|\xd0\xcf\x11\xe0|%PDF-|\{\\rtf|(?i:<\?xml|<!doctype|<html)|(?:\[\s*)?\{\s*"'
)
# Dice, as in "1d4 eyes", are not a row's number.
_LEADING_NUMBER = re.compile(r"\W{0,2}(\d{1,6})(?!d?\d)")
_END_OF_NAME = re.compile(r"(?<=[!?]) |[.:;] | [-–—] |—")


def read_table(spec: TableSpec, data: bytes) -> Table:
    if len(data) > MAX_BYTES:
        raise Refusal(TOO_LARGE)
    if _DOCUMENT.match(data):
        raise Refusal(f"From line 1, this is a workbook or document, not rows of text. {_SAVE}")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise _not_utf8(error.object[: error.start]) from None
    return parse_table(spec, text)


def parse_table(spec: TableSpec, text: str) -> Table:
    if len(text) > MAX_BYTES or len(text.encode(errors="replace")) > MAX_BYTES:
        raise Refusal(TOO_LARGE)
    if "\0" in text:
        raise _not_utf8(text.partition("\0")[0].encode(errors="replace"))
    layout = lay_out(spec, split_table(spec, text))
    if len(layout.records) > MAX_ROWS:
        raise Refusal(TOO_MANY_ROWS)
    numbered = bool(spec.die) and _has_numbers(layout)
    placed = _read_rows(spec, layout, numbered)
    if not placed:
        example = ",".join(["name", *(column.name for column in spec.columns if column.required)])
        raise Refusal(
            "That table is empty: it has no rows from line 1 to the end. Put one on each line, "
            + ("such as `1-50,Gills`." if spec.die else f"under a header such as `{example}`.")
        )
    if spec.die and not numbered:
        _refuse_unread_numbers(placed)
    places, rows = zip(*sorted(placed, key=lambda pair: pair[1].low), strict=True)
    table = Table(spec.name, rows)
    check_whole(spec, table, places)
    if numbered and not spec.fixed and (die := unfinished_die(spec, rows, layout.die)):
        raise Refusal(
            f"There is a gap at {show_faces(table.size + 1, die)}: {places[-1]} ends at "
            f"{table.size}, short of a d{die}. Add a row for it, or head the numbers "
            f"`d{table.size}` if that is the die you mean."
        )
    return table


def _not_utf8(before: bytes) -> Refusal:
    line = len((before + b".").splitlines())
    return Refusal(f"Line {line} is not UTF-8 text, so its encoding cannot be read. {_SAVE}")


def _has_numbers(layout: Layout) -> bool:
    places = [layout.roles[role] for role in ("roll", "low") if role in layout.roles]
    return any(cell_at(record, place) for record in layout.records for place in places)


def _refuse_unread_numbers(placed: list[tuple[str, Row]]) -> None:
    """Names that count up from 1 were numbered in some way that was not understood."""
    led = [(at, row, found) for at, row in placed if (found := _LEADING_NUMBER.match(row.name))]
    faces = [(int(found[1]), int(found[1])) for _, _, found in led]
    if len(led) > 1 and len(led) * 2 > len(placed) and faces[0][0] == 1 and rises(faces):
        place, row, _ = led[0]
        raise Refusal(
            f"{place.capitalize()}, {quote(row.name)}, seems to have its number in its name. "
            "Give every row its number in a column of its own, as in `1,Gills`."
        )


def _read_rows(spec: TableSpec, layout: Layout, numbered: bool) -> list[tuple[str, Row]]:
    placed: list[tuple[str, Row]] = []
    for record in layout.records:
        cells = {role: cell_at(record, place) for role, place in layout.roles.items()}
        if not any(cells.values()):
            continue
        where = f"Line {record.line}"
        if numbered and len(record.cells) == 1 and not read_faces(record.cells[0]):
            raise _no_number(where, record.cells[0])
        low, high = _faces(cells, where) if numbered else (len(placed) + 1,) * 2
        name, description = cells["name"], cells.get("description", "")
        if len(name) > MAX_NAME and not description:
            name, description = _split_name(name)
        row = Row(name, description, cells.get("effect", ""), low, high)
        check_texts(row, where)
        placed.append((where.lower(), replace(row, cells=parse_cells(spec, cells, where))))
    # A d10 shows 0 for 10, and a spreadsheet shortens 00 to 0.
    top = max((row.high for _, row in placed), default=0) + 1
    if top in (10, 100, 1000):
        return [(at, row if row.high else replace(row, low=top, high=top)) for at, row in placed]
    return placed


def _faces(cells: dict[str, str], where: str) -> tuple[int, int]:
    cell = cells.get("roll") or "-".join(filter(None, (cells.get("low"), cells.get("high"))))
    if not cell:
        raise _no_number(where, cells["name"])
    if faces := read_faces(cell):
        return faces
    cure = DATE_CURE if looks_like_date(cell) else "Write it like `7` or `41-60`."
    raise Refusal(f"{where} has {quote(cell)} where a number or a range should be. {cure}")


def _no_number(where: str, text: str) -> Refusal:
    return Refusal(
        f"{where}, {quote(text)}, has no number or range set apart from its text, as the other "
        "rows do. Write it like them, or delete the line."
    )


def _split_name(text: str) -> tuple[str, str]:
    """Name a long result by its first phrase or, failing that, its first words."""
    if found := _END_OF_NAME.search(text, 3, MAX_NAME):
        return text[: found.start()].strip(), text[found.end() :].strip()
    return text[: NAME_LIMIT - 1].rsplit(" ", 1)[0].rstrip(",") + "…", text
