"""Changing a file's text in places, so that its comments and layout stay."""

import re
from collections.abc import Collection, Iterable, Mapping

import yaml

from bot.core.tables import Table
from bot.core.tables.acting import written
from bot.core.tables.writer import write_table
from bot.core.text import fold
from bot.rules.house.file import fields
from bot.rules.house.file.faults import SIZE_LIMIT
from bot.rules.house.file.outline import Keys, Part, Place, Text, is_blank, outline
from bot.rules.house.file.rows import ANY_SIZE
from bot.rules.house.file.slips import indent, quoted


def _root(text: str) -> Keys:
    root = outline(text)
    assert isinstance(root, Keys)
    return root


def _offset(lines: list[str], place: Place) -> int:
    return sum(len(line) + 1 for line in lines[: place[0]]) + place[1]


def _entries(root: Keys, key: str) -> list[tuple[Text, Part]]:
    found = root.find(key)
    return list(fields.pairs(found[1], "")) if found else []


def with_dials(text: str, turned: Mapping[str, str]) -> str:
    lines = text.split("\n")
    for key, value in reversed(_entries(_root(text), "dials") if turned else []):
        if (formula := turned.get(fold(key.value))) is not None:
            start, end = _offset(lines, value.start), _offset(lines, value.end)
            # A block takes its last line break with it.
            after = "\n" if text[start:end].endswith("\n") else ""
            plain = formula[0].isalnum() and not {*",:#"} & {*formula}
            text = text[:start] + (formula if plain else quoted(formula)) + after + text[end:]
    return text


def with_dice(text: str, formulas: Iterable[fields.Written], dice: Collection[str]) -> str:
    """Spell these folded words, such as `w6`, with a `d` in these formulas. Nothing moves."""

    def respelt(word: re.Match[str]) -> str:
        return f"d{word[0][1:]}" if fold(word[0]) in dice else word[0]

    lines = text.split("\n")
    for span in filter(None, (one.span for one in formulas if one.formula.names & {*dice})):
        start, end = (_offset(lines, place) for place in span)
        text = text[:start] + re.sub(r"\w+", respelt, text[start:end]) + text[end:]
    return text


def _tables_span(root: Keys, lines: list[str]) -> tuple[int, int]:
    """The lines that `tables` takes, from 0. With no such key, the place for it."""
    found = root.find("tables")
    last = min(root.end[0], len(lines) - 1)
    if found is None:
        return last, last
    start = found[0].start[0]
    return start, next((key.start[0] for key, _ in root.pairs if key.start[0] > start), last)


def without_tables(text: str) -> str | None:
    """None if the file is all between braces, so that it does not fall into lines."""
    root, lines = _root(text), text.split("\n")
    start, end = _tables_span(root, lines)
    return None if root.flow else "\n".join(lines[:start] + lines[end:]).strip("\n")


def take_out_rows(text: str, names: Collection[str]) -> tuple[str, dict[str, Part]]:
    """The text with one dummy row in each of these tables, and the rows that were written there.

    Every other line keeps its number.
    """
    root, lines, taken = outline(text), text.split("\n"), {}
    in_lines = isinstance(root, Keys) and not root.flow
    for key, rows in reversed(_entries(_root(text), "tables") if in_lines else []):
        if fold(key.value) in names and not is_blank(rows):
            taken[fold(key.value)] = rows
            start, end = _offset(lines, key.end), _offset(lines, rows.end)
            breaks = "\n" * (rows.end[0] - key.end[0])
            text = f"{text[:start]}: [x]{breaks}{' ' * rows.end[1]}{text[end:]}"
    return text, taken


def with_tables(text: str, earlier: str, joined: Mapping[str, Table | None]) -> str:
    """The text, with the tables of an earlier file. No line above them moves.

    `joined` has the tables that `take_out_rows` emptied. None puts the earlier one back.
    """
    root, lines = outline(text), text.split("\n")
    if not isinstance(root, Keys) or root.flow:
        return text
    own = _table_lines(root, lines)
    kept = _table_lines(_root(earlier), earlier.split("\n"))
    own |= {
        name: kept[name] if table is None else _written(table) for name, table in joined.items()
    }
    if kept.keys() <= own.keys() and not joined:
        return text
    margin = " " * root.start[1]
    start, end = _tables_span(root, lines)
    found = root.find("tables")
    if found and isinstance(found[1], Keys) and not (found[1].flow or joined):
        head, tables = lines[:end], [kept[name] for name in kept if name not in own]
        margin = " " * found[1].start[1]
    else:
        head, tables = [*lines[:start], f"{margin}tables:"], list((kept | own).values())
        margin += "  "
    added = [margin + line if line else "" for table in tables for line in table]
    return "\n".join([*head, *added, *lines[end:]])


def _written(table: Table) -> list[str]:
    """As a list of rows or, where a list could not hold it all, as a block of CSV."""
    key = _dumped({table.name: 0}).removesuffix(" 0")
    if any(row.effect or row.dice for row in table.rows):
        csv = write_table(ANY_SIZE, table).decode("utf-8-sig")
        return [f"{key} |", *(f"  {line}" for line in csv.splitlines())]
    numbered = table.weighted or not all(row.name[0].isalpha() for row in table.rows)
    lines = [key]
    for row in table.rows:
        faces = f"{row.low}-{row.high}" if row.low < row.high else str(row.low)
        name = f"{faces}. {row.name}" if numbered else row.name
        keys = written(row)
        entry = {name: row.description, **keys} if row.description or keys or ": " in name else name
        lines += [f"  {line}" for line in _dumped([entry]).split("\n")]
    return lines


def _dumped(value: object) -> str:
    return yaml.safe_dump(value, allow_unicode=True, sort_keys=False, width=SIZE_LIMIT).rstrip()


def _table_lines(root: Keys, lines: list[str]) -> dict[str, list[str]]:
    """Each table as it was written, moved to the margin."""
    text, tables = "\n".join(lines), {}
    for key, rows in _entries(root, "tables"):
        if not is_blank(rows):
            source = text[_offset(lines, key.start) : _offset(lines, rows.end)]
            first, *rest = source.rstrip().split("\n")
            column = key.start[1]
            moved = [line[min(column, indent(line)) :] for line in rest]
            tables[fold(key.value)] = [
                first,
                *(f" {line}" if rows.flow else line for line in moved),
            ]
    return tables
