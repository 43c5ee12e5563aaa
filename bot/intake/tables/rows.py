"""Making a table of cells whose columns are known."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from bot.core.errors import Refusal
from bot.core.tables import Row, Table, TableSpec
from bot.core.tables.cells import looks_like_date
from bot.core.tables.checks import DATE_CURE, check_texts, check_whole, parse_cells
from bot.core.tables.dice import Die
from bot.core.tables.faces import read_faces, show_faces, spelled, unfinished_die
from bot.core.tables.limits import MAX_NAME, MAX_ROWS, TOO_MANY_ROWS
from bot.core.tables.marked_dice import replace_marked
from bot.core.tables.places import Place, RowRefusal
from bot.core.text import NAME_LIMIT, fold, quote
from bot.core.text.keyboards import DIE_LETTER
from bot.intake.tables import odds
from bot.intake.tables.acting import acting, dice_notes, fill_then, leads_of
from bot.intake.tables.columns import SAMPLE, cell_at, faces_in, is_number, mostly, rises, used
from bot.intake.tables.formats.source import Source
from bot.intake.tables.headers import COUNTERS, PREAMBLE, heading_key, meaning, respelt
from bot.intake.tables.layout import Layout
from bot.intake.tables.lines import Record
from bot.intake.tables.records import Grid

_NUMBERS = ("roll", "low", "high")
# Dice, as in "1d4 eyes", are not a row's number.
_LEADING_NUMBER = re.compile(rf"\W{{0,2}}(\d{{1,6}})(?!(?i:{DIE_LETTER})?\d)")
_UNMARKED = r"(?![^\[\]]{0,40}\]\])"
_END_OF_NAME = re.compile(rf"(?:(?<=[!?]) |(?<!`dice)[.:;] | [-–—] |—){_UNMARKED}")
_ANY_END_OF_NAME = re.compile(rf"{_END_OF_NAME.pattern}|(?:(?<=[！？])|[。：；]){_UNMARKED}")
_TOTAL = re.compile(r"(?i)(?:grand |sub[- ]?)?totals?(?::| ?\(.*\)|:? \d.*)?")
_DIGITS = re.compile(r"([1-6])[-,./ ]([1-6])")


@dataclass
class Built:
    table: Table
    # The records that became rows, and the columns that were read from them.
    kept: list[Record]
    roles: dict[str, int]
    numbered: bool
    notes: list[str]
    leads: dict[str, Place]


def build(spec: TableSpec, source: Source, layout: Layout) -> Built:
    kept = [r for r in layout.records if any(cell_at(r, at) for at in layout.roles.values())]
    kept = [record for record in kept if not _is_total(spec, record)]
    if len(kept) > MAX_ROWS:
        raise Refusal(TOO_MANY_ROWS)
    layout = layout._replace(roles=_odds_settled(spec, layout, kept))
    roles = dict(layout.roles)
    written = _numbers_of(kept, roles, source)
    # In a list, a column headed Range may hold "30 feet".
    filled = list(filter(None, written))[:SAMPLE]
    readable = sum(map(is_number, filled)) * 2 >= len(filled)
    numbered = bool(filled) and (readable or (bool(spec.die) and "roll" in roles))
    named, die = _dice_named(spec, source, layout, written if numbered else [])
    ranged = numbered and (bool(spec.die) or (spec.drawn and _sets_odds(written, die)))
    if not (ranged or _counts(written)):
        roles = {role: at for role, at in roles.items() if role not in _NUMBERS}
    if "weight" in roles and (
        # If the rows already fill a named die, "weight" more likely means pounds than odds.
        (numbered and named == len(kept))
        or not _weighs(spec, kept, roles["weight"], written if ranged else [])
    ):
        del roles["weight"]
    grid = source.grid
    weights = [_weight(grid, r, roles["weight"]) for r in kept] if "weight" in roles else []
    if weights:
        kept = [record for record, weight in zip(kept, weights, strict=True) if weight]
    placed = [_row(spec, grid, record, layout.roles, numbered) for record in kept]
    if not placed:
        raise _empty(spec)
    notes: list[str] = []
    if spec.acts:
        given = ["then" in roles and bool(cell_at(record, roles["then"])) for record in kept]
        placed = fill_then(placed, given, notes)
        notes += dice_notes(placed)
    if weights:
        placed = _renumbered(placed, [weight for weight in weights if weight])
        if "%" in cell_at(kept[0], roles["weight"]) and (total := sum(weights)) != 100:
            notes.append(f"Its chances add up to {float(total):g}%, so each is a share of that.")
    elif ranged:
        placed = _with_faces(placed, written, die.highest if die else named)
        placed = placed if spec.die or die else odds.end_to_end(placed, notes)
        placed = odds.on_dice(placed, die, notes) if die else placed
    else:
        placed = _in_order(spec, placed, die if spec.drawn and not numbered else None)
    places, rows = zip(*sorted(placed, key=lambda pair: pair[1].low), strict=True)
    table = Table(spec.name, rows)
    check_whole(spec, table, places)
    if ranged and not weights and not rows[0].dice:
        notes += _check_end(spec, table, places[-1], named)
    return Built(table, kept, roles, numbered or bool(weights), notes, leads_of(placed))


def _is_total(spec: TableSpec, record: Record) -> bool:
    """A spreadsheet's summary, with nothing but figures after its word."""
    first, *rest = [cell.strip() for cell in record.cells if cell.strip()] or [""]
    # Among results, "Average" may well be one.
    summary = first.casefold() in ("sum", "average") and not spec.marks
    figures = all(re.match(r"[-+$€£]?[.\d]", cell) for cell in rest)
    return bool((summary or _TOTAL.fullmatch(first)) and figures and (rest or first[-1].isdigit()))


def _odds_settled(spec: TableSpec, layout: Layout, kept: list[Record]) -> dict[str, int]:
    """The columns' roles, where the cells say more about the odds than the headings do."""
    roles, (line, header) = dict(layout.roles), layout.header
    if "roll" in roles and "low" in roles:
        # Beside numbers that only count the rows, a min and a max are the odds if they follow on.
        lows, highs = faces_in(kept, roles["low"]), faces_in(kept, roles["high"])
        follow = sum(high[0] + 1 == low[0] for high, low in zip(highs, lows[1:], strict=False))
        heading = meaning(spec, header[roles["roll"]])
        spans = heading in COUNTERS and follow * 2 >= len(lows) > 0
        for role in ("roll",) if spans else ("low", "high"):
            del roles[role]
    held = {at: role for role, at in roles.items()}
    for at in used(kept) if spec.drawn and "weight" not in roles else ():
        marks = fold("".join([*header[at : at + 1], cell_at(kept[0], at)]))
        free = held.get(at, "roll") == "roll" or (held[at] == "description" and not line)
        if free and re.search("%|percent", marks):
            shares = [odds.read_weight(cell_at(record, at)) for record in kept]
            if None not in shares and 99 <= sum(filter(None, shares)) <= 101:
                return {role: p for role, p in roles.items() if p != at} | {"weight": at}
    return roles


def _numbers_of(kept: list[Record], roles: dict[str, int], source: Source) -> list[str]:
    """Each row's number or range, as text."""
    places = [roles[role] for role in _NUMBERS if role in roles]
    written = ["-".join(filter(None, (cell_at(record, at) for at in places))) for record in kept]
    if len(written) == 36 and all(map(_DIGITS.fullmatch, written)):
        # A d66, written die by die.
        return [_DIGITS.sub(r"\1\2", cell) for cell in written]
    if len(written) > 2 and sum(text.startswith("1. ") for _, text in source.written) == len(kept):
        # Markdown numbers such a list itself.
        return [str(number) for number in range(1, len(kept) + 1)]
    return [odds.as_range(cell, not at) for at, cell in enumerate(written)]


def _dice_named(
    spec: TableSpec, source: Source, layout: Layout, written: list[str]
) -> tuple[int | None, Die | None]:
    """The single die that a heading or title names, and the several dice that the table is on."""
    faces = list(filter(None, map(read_faces, written)))
    low, top = min(faces, default=(0, 0))[0], max((high for _, high in faces), default=0)
    at = layout.roles.get("roll", len(layout.header.cells))
    heading = "".join(layout.header.cells[at : at + 1])
    first = layout.records[0].line if layout.records else 0
    above = [text for line, text in reversed(source.written) if line < first and text.strip()]
    del above[PREAMBLE:]
    earlier = [record.cells for record in reversed(source.grid.records) if record.line < first]
    cells = [cell for line in earlier for cell in line]
    # A header of unknown words is known only by the dice above its numbers.
    over = "".join(earlier[0][at : at + 1]) if earlier and earlier[0][1:] else ""
    if not (heading or spec.first_format) and heading_key(spec, over) == "d":
        heading = over
    heading = respelt(spec, heading)
    above, cells = ([respelt(spec, text) for text in texts] for texts in (above, cells))
    named = next(filter(None, map(odds.named_die, [heading, *cells, *above])), None)
    if faces:
        odds.refuse_formula(heading, low)
    die = odds.named_dice(heading)
    if not die and not odds.named_die(heading):
        # A title's "2d6" may be damage, so the numbers must bear it out.
        titled = next(filter(None, map(odds.named_dice, above)), None)
        die = titled if titled and (low != 1 or top == titled.highest) else None
        if not die and (implied := odds.implied_dice(low, top)) and named in (None, 6, 66, 666):
            die = Die.several(implied)
    # Numbered from 1, a d66 is one die of 66 faces.
    return named, None if die and die.digits and 0 < low < 10 else die


def _sets_odds(written: list[str], die: Die | None) -> bool:
    """Whether a list's numbers do more than count its rows."""
    faces = filter(None, map(read_faces, written))
    return bool(die) or any(map(looks_like_date, written)) or any(a != b for a, b in faces)


def _weighs(spec: TableSpec, kept: list[Record], place: int, written: list[str]) -> bool:
    """Whether to use the weights. Ranges come first, unless they only count the rows: 1, 2, 3."""
    readable = mostly(kept, place, lambda cell: odds.read_weight(cell) is not None)
    return spec.drawn and _counts(written) and readable


def _counts(written: list[str]) -> bool:
    return all(read_faces(cell) == (number, number) for number, cell in enumerate(written, 1))


def _weight(grid: Grid, record: Record, place: int) -> Fraction:
    cell = cell_at(record, place)
    if (weight := odds.read_weight(cell)) is None:
        raise grid.place(record.line).refusal(
            f"has {quote(cell) if cell else 'nothing'} for its weight. "
            "Give a number, such as `3` or `25%`."
        )
    return weight


def _row(
    spec: TableSpec, grid: Grid, record: Record, roles: dict[str, int], numbered: bool
) -> tuple[Place, Row]:
    cells = {role: cell_at(record, place) for role, place in roles.items()}
    where = grid.place(record.line)
    if numbered and len(record.cells) == 1 and not read_faces(record.cells[0]):
        raise _no_number(where, record.cells[0])
    name, description = cells["name"], cells.get("description", "")
    if len(name) > MAX_NAME and not description:
        name, description = _split_name(spec, name)
    row = Row(name, description, cells.get("effect", ""))
    row = acting(row, cells, where) if spec.acts else row
    check_texts(row, where)
    return where, replace(row, cells=parse_cells(spec, cells, where))


def _renumbered(placed: odds.Placed, weights: list[Fraction]) -> odds.Placed:
    places, rows = zip(*placed, strict=True)
    return list(zip(places, odds.by_weight(rows, weights), strict=True))


def _in_order(spec: TableSpec, placed: odds.Placed, die: Die | None) -> odds.Placed:
    """With no numbers, each row takes one result: of the dice named, if there are as many."""
    if spec.die:
        _refuse_unread_numbers(placed)
    die = die if die and len(die.ways) == len(placed) else Die(len(placed))
    dice = str(die) if die.count > 1 else ""
    faces = zip(placed, die.ways, strict=True)
    return [(at, replace(row, low=face, high=face, dice=dice)) for (at, row), face in faces]


def _with_faces(placed: odds.Placed, written: list[str], highest: int | None) -> odds.Placed:
    faces = [_faces(cell, at, row) for (at, row), cell in zip(placed, written, strict=True)]
    # A d10 shows 0 for 10, and a spreadsheet shortens 00 to 0.
    top = max(high for _, high in faces) + 1
    numbered: odds.Placed = []
    for (place, row), cell, (low, high) in zip(placed, written, faces, strict=True):
        if not high and top in (10, 100, 1000, 10_000):
            low = high = top
        if highest and "+" in spelled(cell):
            high = max(low, highest)
        numbered.append((place, replace(row, low=low, high=high)))
    return numbered


def _faces(cell: str, where: Place, row: Row) -> tuple[int, int]:
    if not cell:
        raise _no_number(where, row.name)
    if faces := read_faces(cell):
        return faces
    cure = DATE_CURE if looks_like_date(cell) else "Write it like `7` or `41-60`."
    raise where.refusal(f"has {quote(cell)} where a number or a range should be. {cure}")


def _check_end(spec: TableSpec, table: Table, last: Place, named: int | None) -> list[str]:
    if not spec.fixed and (die := unfinished_die(spec, table.rows, named)):
        raise RowRefusal(
            f"There is a gap at {show_faces(table.size + 1, die)}: {last} ends at "
            f"{table.size}, short of a d{die}. Add a row for it, or head the numbers "
            f"`d{table.size}` if that is the die you mean.",
            last.line,
        )
    if named and named != table.size:
        return [f"It names a d{named}, but its rows end at {table.size}."]
    return [f"It starts at 1, so its d{named} is a single die."] if named in (66, 666) else []


def _empty(spec: TableSpec) -> Refusal:
    example = ",".join(["name", *(column.name for column in spec.columns if column.required)])
    return Refusal(
        "That table is empty: it has no rows. Put one on each line, "
        + ("such as `1-50,Gills`." if spec.die else f"under a header such as `{example}`.")
    )


def _refuse_unread_numbers(placed: odds.Placed) -> None:
    """Names that count up from 1 were numbered in some way that was not understood."""
    led = [(at, row, found) for at, row in placed if (found := _LEADING_NUMBER.match(row.name))]
    faces = [(int(found[1]), int(found[1])) for _, _, found in led]
    if len(led) > 1 and len(led) * 2 > len(placed) and faces[0][0] == 1 and rises(faces):
        place, row, _ = led[0]
        raise place.quoting(row.name).refusal(
            "seems to have its number in its name. "
            "Give every row its number in a column of its own, as in `1,Gills`."
        )


def _no_number(where: Place, text: str) -> Refusal:
    return where.quoting(text).refusal(
        "has no number or range set apart from its text, as the other "
        "rows do. Write it like them, or delete the line."
    )


def _split_name(spec: TableSpec, text: str) -> tuple[str, str]:
    """Name a long result by its first phrase or, failing that, its first words."""
    end = _END_OF_NAME if spec.first_format else _ANY_END_OF_NAME
    if found := end.search(text, 3, MAX_NAME):
        return text[: found.start()].strip(), text[found.end() :].strip()
    # The description repeats these words, and their dice are to be rolled only there.
    words = replace_marked(text, lambda dice: dice.text)
    return words[: NAME_LIMIT - 1].rsplit(" ", 1)[0].rstrip(",") + "…", text
