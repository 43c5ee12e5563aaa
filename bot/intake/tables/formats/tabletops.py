"""What virtual tabletops export: Foundry's and 5etools' JSON, and Roll20's `!import-table`."""

import json
import re
from collections.abc import Iterator
from typing import Any

from bot.core.errors import Refusal
from bot.core.tables import TableSpec
from bot.core.tables.places import RowRefusal
from bot.core.text import fold, listing, quote
from bot.intake.tables.acting import some
from bot.intake.tables.formats.foundry import Fields, foundry_records
from bot.intake.tables.formats.markup import lead_to, linked_tables, marked, unmarked
from bot.intake.tables.formats.source import Source, as_written, others_left_out
from bot.intake.tables.lines import Record
from bot.intake.tables.records import Grid, limited

_OTHER_JSON = (
    "This is JSON, but neither a Foundry RollTable nor a 5etools table. "
    "Export one of those, or save the rows as **CSV UTF-8**."
)
_JSON = re.compile(r'\s*(?:(?:\[\s*)?\{\s*["}]|\[\s*(?:\[\s*["\d]+\s*[^\]]*,|"[^"]*"\s*[,\]]))')
_TABLE_KEY = re.compile(r'^[ \t]*"(?:results|rows|colLabels)": ?\[', re.MULTILINE)
_ASIDE = re.compile(r"\s*(?://|```\w*\s*$)")
_5ETOOLS_TAG = re.compile(r"\{@(\w+) ?([^{}]*)\}")
# Which part of such a tag, counting from 0, replaces the first when it is given. Usually the third.
_SHOWN_PART = {"dice": 1, "damage": 1, "chance": 1, "dc": 1, "hit": 1, "d20": 1, "deity": 3}
_SHOWN_PART |= {"card": 3, "quickref": 4, "classFeature": 5, "subclassFeature": 7}
_SHOWN_PART |= dict.fromkeys(("area", "footnote", "help", "style", "font", "highlight"), 0)
_SHOWN_PART |= dict.fromkeys(("filter", "link", "book", "adventure", "color", "5etools"), 0)
_WORDING = {"dc": "DC {}", "chance": "{} percent", "hit": "+{}", "d20": "+{}"}
_WORDING |= {"recharge": "(Recharge {}–6)"}
_ROLL20_ITEM = re.compile(r"!import-table-item\s+--(.*?)\s+--(.*?)(?: -- ?([\d.]*)(?: ?--.*)?)?")
_ROLL20_ESCAPE = re.compile(r"<%%(\d{1,4})%%>")


def is_json(lines: list[str]) -> bool:
    text = _bare(lines)
    return bool(_JSON.match(text) or _TABLE_KEY.search(text))


def _bare(lines: list[str]) -> str:
    return "\n".join("" if _ASIDE.match(line) else line for line in lines)


def read_json(spec: TableSpec, lines: list[str]) -> Source:
    """The table that has this one's name, or else the first."""
    try:
        tables = list(_tables_in(json.loads(_bare(lines), parse_float=_number)))
        if not tables:
            raise Refusal(_OTHER_JSON)
        names = [str(t.get("name") or t.get("caption") or "unnamed") for t in tables]
        at = next((at for at, name in enumerate(names) if fold(name) == fold(spec.name)), 0)
        table = tables[at]
        notes = others_left_out("table", names[at], names[:at] + names[at + 1 :])
        if "results" in table:
            by_id = {t["_id"]: name for t, name in zip(tables, names, strict=True) if t.get("_id")}
            records = limited(foundry_records(spec, table, by_id, notes))
            notes += _links_told(records, "result")
        else:
            records = limited(Record(*row) for row in enumerate(_5etools(spec, table)))
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            raise Refusal(
                "This is several JSON documents, as in a Foundry compendium. Export one table."
            ) from None
        raise RowRefusal(
            f"This is JSON, broken at line {error.lineno}, column {error.colno}. Export it again.",
            error.lineno,
        ) from None
    except (RecursionError, TypeError, ValueError, AttributeError, LookupError):
        raise Refusal(_OTHER_JSON) from None
    if about := [key for key in ("description", "intro", "outro", "footnotes") if table.get(key)]:
        notes.append(f"Left out: the table's own {listing(about, 'and')}.")
    notes += [f"Left out: {quote(line)}." for line in lines if line.lstrip().startswith("//")]
    if table.get("replacement") is False:
        notes.append("Foundry draws each of its results once, but here a result may come again.")
    headed = bool(records) and records[0].line == 0
    return Source(Grid(records, headed=headed, unit="result"), as_written(records[headed:]), notes)


def _links_told(records: list[Record], unit: str) -> list[str]:
    """For rows whose last cell is their `then`."""
    told = [f"{quote(cells[-1])} for {unit} {at}" for at, cells in records if at and cells[-1]]
    return [f"Filled in `then` from linked tables: {some(told)}."] if told else []


def _number(written: str) -> float:
    return int(number) if (number := float(written)).is_integer() else number


def _tables_in(value: Any) -> Iterator[Fields]:
    if isinstance(value, dict) and isinstance(value.get("results", value.get("rows")), list):
        yield value
    elif isinstance(value, dict) and "diceExpression" in value and "table" in value:
        # 5etools keeps its encounters and names in a form of their own.
        rows = [[f"{row.pop('min')}-{row.pop('max')}", row] for row in value["table"]]
        yield value | {"colLabels": [value["diceExpression"], "name"], "rows": rows}
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _tables_in(part)


def _5etools(spec: TableSpec, table: Fields) -> Iterator[list[str]]:
    labels = (_entry(spec, label) for label in table.get("colLabels") or ())
    yield [re.sub(r"\[\[|\]\]", "", label) for label in labels]
    for row in table["rows"]:
        cells = row["row"] if isinstance(row, dict) else row
        if not isinstance(cells, list):
            raise Refusal(_OTHER_JSON)
        yield [_entry(spec, cell) for cell in cells]


def _entry(spec: TableSpec, entry: Any) -> str:
    if isinstance(entry, list):
        return " ".join(_entry(spec, part) for part in entry)
    if not isinstance(entry, dict):
        text = "" if entry is None else str(entry)
        # Tags nest, as in {@b {@spell light}}.
        for _ in range(5):
            text = _5ETOOLS_TAG.sub(lambda tag: _tag_text(spec, tag), text)
        return text
    if roll := entry.get("roll"):
        return str(roll["exact"]) if "exact" in roll else f"{roll['min']}-{roll['max']}"
    settings = ("type", "style", "width", "id", "source", "page", "colStyles")
    return _entry(spec, [part for key, part in entry.items() if key not in settings])


def _tag_text(spec: TableSpec, tag: re.Match[str]) -> str:
    parts = tag[2].split("|")
    if tag[1] == "dice" and not spec.first_format and (dice := marked(*parts[:2])):
        return dice
    at = _SHOWN_PART.get(tag[1], 2)
    if shown := "".join(parts[at : at + 1]):
        return shown
    return _WORDING.get(tag[1], "{}").format(parts[0]) if parts[0].isdecimal() else parts[0]


def read_roll20(spec: TableSpec, lines: list[str]) -> Source:
    """The table that has this one's name, or else the first."""
    tables: dict[str, list[Record]] = {}
    stray: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        line = " ".join(line.split())
        if item := _ROLL20_ITEM.fullmatch(line):
            text = _ROLL20_ESCAPE.sub(lambda code: chr(int(code[1])), item[2])
            then = ", ".join(lead_to(linked, item[1]) for linked in linked_tables(text))
            cells = [unmarked(spec, text), item[3] or "1", then]
            tables.setdefault(item[1], []).append(Record(number, cells))
        elif not line.startswith("!import-table --"):
            stray.append((number, line))
    name = next((name for name in tables if fold(name) == fold(spec.name)), next(iter(tables), ""))
    records = limited(tables.pop(name, []))
    links = _links_told(records, "line")
    header = Record(0, ["name", "weight", "then"] if links else ["name", "weight"])
    grid = Grid([header, *records], headed=True)
    notes = [*others_left_out("table", name, list(tables)), *links]
    return Source(grid, sorted(stray + as_written(records)), notes)
