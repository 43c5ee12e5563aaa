"""A Foundry RollTable's results, as rows of cells."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from bot.core.errors import Refusal
from bot.core.tables import TableSpec
from bot.core.tables.acting import MOST_LEADS
from bot.core.tables.faces import show_faces
from bot.core.text import listing
from bot.intake.tables.acting import some
from bot.intake.tables.formats.markup import lead_to, linked_tables, unmarked
from bot.intake.tables.lines import Record

Fields = dict[str, Any]
_SECRET = re.compile(r"""(?s)<section\b[^<>]*class=["']secret["'][^<>]*>(.*?)(?:</section>|$)""")


class _Result(NamedTuple):
    line: int
    texts: list[str]
    secrets: str
    then: list[str]
    # Whether it is a link to a table, whose only text is that table's name.
    is_link: bool


def foundry_records(
    spec: TableSpec, table: Fields, names: Mapping[str, str], notes: list[str]
) -> list[Record]:
    """`names` has the name of each table in the file, by its id.

    Foundry rolls its formula against the ranges. Weights only serve to work those out.
    """
    given = table["results"]
    own = str(table.get("name") or "")
    results = [_result(spec, line, result, own, names) for line, result in enumerate(given, 1)]
    formula = table.get("formula") or ""
    if not any(result.get("range") for result in given):
        weights = (str(result.get("weight", 1)) for result in given)
        heading, rows = "weight", [(w, [r]) for w, r in zip(weights, results, strict=True)]
    else:
        ranges = [_faces(result.get("range") or [], formula) for result in given]
        heading, rows = f"roll ({formula})", list(_by_number(ranges, results))
    if shared := [(odds, [str(r.line) for r in several]) for odds, several in rows if several[1:]]:
        told = [f"{odds} (results {listing(lines, 'and')})" for odds, lines in shared]
        notes.append(f"Results that share a number are one row: {some(told)}.")
    links = ["then"] if any(result.then for result in results) else []
    header = Record(0, [heading, "name", "description", "secret", *links])
    return [header, *(_record(odds, several) for odds, several in rows)]


def _result(
    spec: TableSpec, line: int, result: Fields, own: str, names: Mapping[str, str]
) -> _Result:
    written = [result.get(key) or "" for key in ("name", "text", "description")]
    shown = list(dict.fromkeys(_SECRET.sub(" ", text) for text in written))
    texts = list(filter(None, dict.fromkeys(unmarked(spec, text, names) for text in shown)))
    secrets = " ".join(secret for text in written for secret in _SECRET.findall(text))
    linked = [name for text in shown for name in linked_tables(text, names)]
    if (target := _table_linked(result, names)) is not None:
        texts = texts or [names.get(target, "")]
        linked.insert(0, names.get(target, texts[0]))
    then = [lead_to(name, own) for name in linked if name]
    return _Result(line, texts, unmarked(spec, secrets), then, target is not None)


def _table_linked(result: Fields, names: Mapping[str, str]) -> str | None:
    """The id of the table that a result stands for. Each version of Foundry has its own keys."""
    if result.get("type") in (0, "text"):
        return None
    kind, _, target = str(result.get("documentUuid") or "").rpartition(".")
    kind = kind or str(result.get("documentCollection") or result.get("collection") or "")
    target = target or str(result.get("documentId") or result.get("resultId") or "")
    # An older link into a compendium has only the pack's name to say what is in it.
    return target if target in names or re.search(r"(?i)tables?$", kind) else None


def _faces(faces: list[Any], formula: str) -> list[Any]:
    """A first or last range often runs past what the die can roll."""
    die = re.fullmatch(r"1?d(\d{1,5})", formula.strip().lower())
    if die and _is_range(faces) and faces[0] <= int(die[1]) and faces[1] >= 1:
        return [max(1, faces[0]), min(int(die[1]), faces[1])]
    return faces


def _is_range(faces: list[Any]) -> bool:
    return [type(face) for face in faces] == [int, int] and faces[0] <= faces[1]


def _by_number(
    ranges: list[list[Any]], results: list[_Result]
) -> Iterator[tuple[str, list[_Result]]]:
    """Foundry draws every result on a number, so each stretch of numbers has all that cover it."""
    starting: dict[int, list[tuple[int, _Result]]] = defaultdict(list)
    edges: set[int] = set()
    for faces, result in zip(ranges, results, strict=True):
        if _is_range(faces):
            starting[faces[0]].append((faces[1], result))
            edges |= {faces[0], faces[1] + 1}
        else:
            yield "-".join(map(str, faces)), [result]
    covering: list[tuple[int, _Result]] = []
    for low, beyond in pairwise(sorted(edges)):
        covering = [(high, result) for high, result in covering if high >= low] + starting[low]
        if len(covering) > MOST_LEADS:
            raise Refusal(
                f"More than {MOST_LEADS} results share the number {low}. In Foundry, use "
                "**Normalize** to give each its own, and export the table again."
            )
        if covering:
            yield show_faces(low, beyond - 1), sorted(result for _, result in covering)


def _record(odds: str, results: list[_Result]) -> Record:
    worded = [result for result in results if not result.is_link] or results
    name, *rest = dict.fromkeys(text for result in worded for text in result.texts) or [""]
    secrets = " ".join(result.secrets for result in results)
    then = ", ".join(lead for result in results for lead in result.then)
    return Record(worded[0].line, [odds, name, " ".join(rest), secrets, then])
