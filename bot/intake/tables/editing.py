"""Changing a table one row at a time, and everything else that a GM's own copy needs."""

import re
from dataclasses import replace

from rapidfuzz import fuzz, process

from bot.core.errors import Refusal
from bot.core.tables import Row, Table, TableSpec
from bot.core.tables.checks import check_again, check_texts, check_whole, parse_cells
from bot.core.tables.faces import read_faces, show_faces
from bot.core.tables.limits import MAX_ROWS, TOO_MANY_ROWS
from bot.core.tables.places import Place, numbered_rows
from bot.core.text import clean, escape, fold, listing, match, quote, spell_key, unaccented
from bot.core.text.keyboards import COMMAS, narrowed
from bot.intake.tables.acting import acting
from bot.intake.tables.odds import by_weight

# Discord sends no empty option, so this stands for one.
_CLEAR = "-"
# How alike two names must be, in 100, for one to pass for a slip.
_CLOSE = 80


def edit_table(
    spec: TableSpec,
    table: Table,
    *,
    row: str,
    name: str | None = None,
    description: str | None = None,
    effect: str | None = None,
    details: str | None = None,
    then: str | None = None,
    bonus: int | None = None,
    remove: bool = False,
) -> tuple[Table, Row]:
    """The table with one row changed, added or removed, and that row.

    `row` is a number rolled or a name. What is None stays as it is, and "" or "-" clears it.
    """
    acts = {
        key: str(value) for key, value in (("then", then), ("bonus", bonus)) if value is not None
    }
    changed = acts or any(value is not None for value in (name, description, effect, details))
    if acts and not spec.acts:
        raise Refusal(
            f"**{escape(table.name)}** is never drawn from. Leave out `then` and `bonus`."
        )
    if remove and changed:
        raise Refusal("A row cannot be both changed and removed. Leave out one or the other.")
    old = _find(spec, table, clean(row), may_add=not remove)
    if remove:
        return _without(spec, table, old), old
    adding = old.low > table.size
    if adding and len(table.rows) >= MAX_ROWS:
        raise Refusal(TOO_MANY_ROWS)
    if not changed and not adding:
        raise Refusal(
            f"Say what to change in {quote(old.name)}: its `name`, `description`, `effect`"
            f"{', `details`' if spec.columns else ''}{', `then`, `bonus`' if spec.acts else ''} "
            "or `remove`."
        )
    new = replace(
        old,
        name=_text(name, old.name),
        description=_text(description, old.description),
        effect=_text(effect, old.effect),
    )
    where = Place("the new row" if adding else "the row")
    new = acting(new, acts, where) if spec.acts else new
    check_texts(new, where)
    cells = {**old.cells, **(_read_details(spec, details) if details is not None else {})}
    if missing := [c.name for c in spec.columns if c.required and not cells.get(c.name)]:
        example = ", ".join(f"{column}=…" for column in missing)
        raise Refusal(f"{quote(new.name)} needs `details`, written as `{example}`.")
    new = replace(new, cells=parse_cells(spec, cells, where))
    if not spec.die and spell_key(new.name) != spell_key(old.name) and table.find(new.name):
        raise Refusal(f"{quote(new.name)} is already listed. Edit that row, or use another name.")
    rows = (*table.rows, new) if adding else tuple(new if r is old else r for r in table.rows)
    edited = Table(table.name, rows)
    check_whole(spec, edited, numbered_rows(len(rows)))
    return edited, new


def rows_like(spec: TableSpec, table: Table, typed: str) -> list[Row]:
    """The rows that a name which is new to a list may have meant: beginnings, then near misses."""
    wanted = unaccented(typed)
    if spec.die or table.rows[0].dice or not wanted or read_faces(typed) or table.find(typed):
        return []
    names = [unaccented(row.name) for row in table.rows]
    begun = [at for at, name in enumerate(names) if name.startswith(wanted)]
    near = [at for *_, at in process.extract(wanted, names, scorer=fuzz.ratio, score_cutoff=_CLOSE)]
    return [table.rows[at] for at in dict.fromkeys(begun + near)]


def merge_table(spec: TableSpec, table: Table, more: Table) -> tuple[Table, int]:
    """A list with rows added or put in place of those of the same name, and how many were added."""
    arriving: dict[str, list[Row]] = {}
    for row in more.rows:
        arriving.setdefault(spell_key(row.name), []).append(row)
    names = set(arriving)
    weighed: list[tuple[Row, int]] = []
    for old in table.rows:
        key = spell_key(old.name)
        # Rows that come with no odds of their own keep those that they had.
        for row in arriving.pop(key, []) if key in names else [old]:
            weighed.append((row, row.weight if more.weighted and row is not old else old.weight))
    added = [(row, row.weight) for rows in arriving.values() for row in rows]
    rows, weights = zip(*weighed, *added, strict=True)
    if len(rows) > MAX_ROWS:
        raise Refusal(TOO_MANY_ROWS)
    merged = Table(table.name, by_weight(rows, weights))
    check_whole(spec, merged, numbered_rows(len(rows)))
    return merged, len(added)


def _text(typed: str | None, old: str) -> str:
    text = old if typed is None else clean(typed)
    return "" if typed is not None and text == _CLEAR else text


def _find(spec: TableSpec, table: Table, typed: str, may_add: bool) -> Row:
    """The row meant, or a new one numbered past the end."""
    if not typed:
        raise Refusal("Say which `row`, by its number or its name.")
    after = table.size + 1
    may_add = may_add and not spec.fixed and not table.rows[0].dice
    faces = read_faces(typed)
    if faces and faces[0] in table.die.ways:
        found = table.at(faces[0])
        if not faces[0] <= faces[1] <= found.high:
            raise Refusal(f"{quote(typed)} is not one row. Give a single number.")
        return found
    if named := table.find(typed):
        return _only(table, named)
    if faces == (after, after) and may_add:
        return Row("", low=after, high=after)
    if faces or re.fullmatch(r"[-−]?\d+", typed):
        hint = f", or {after} to add a row" if may_add else ""
        raise Refusal(
            f"**{escape(table.name)}** has no row {quote(typed)}. "
            f"Give a number from {table.rows[0].low} to {table.size}{hint}."
        )
    if may_add and not spec.die:
        return Row(typed, low=after, high=after)
    name = match(typed, (row.name for row in table.rows), "row")
    return _only(table, next(row for row in table.rows if row.name == name))


def _only(table: Table, row: Row) -> Row:
    twins = [other for other in table.rows if fold(other.name) == fold(row.name)]
    if len(twins) > 1:
        numbers = listing(show_faces(twin.low, twin.high) for twin in twins[:10])
        raise Refusal(f"Several rows are called {quote(row.name)}. Give its number: {numbers}.")
    return row


def _without(spec: TableSpec, table: Table, gone: Row) -> Table:
    """Later rows move down, so the die shrinks and every other row keeps its faces' count."""
    if spec.fixed or gone.dice:
        raise Refusal(
            f"**{escape(table.name)}** has a row for every result of its {table.die}, so none can "
            "be removed. Reword it instead."
        )
    if len(table.rows) == 1:
        raise Refusal("A table needs at least one row. Reword this one, or reset the table.")
    width = gone.high - gone.low + 1
    rows = tuple(
        row if row.low < gone.low else replace(row, low=row.low - width, high=row.high - width)
        for row in table.rows
        if row is not gone
    )
    check_again(rows, numbered_rows(len(rows)))
    return Table(table.name, rows)


def _read_details(spec: TableSpec, details: str) -> dict[str, str]:
    """Read "cr=3, hd=4", "CR 3 HD 4", or a bare value for the one column that needs one."""
    if not spec.columns:
        raise Refusal(f"**{escape(spec.name)}** has no other columns. Leave out `details`.")
    text = narrowed(_text(details, ""))
    if not text:
        return {column.name: "" for column in spec.columns if not column.required}
    columns = {fold(word): c.name for c in spec.columns for word in (c.name, *c.aliases)}
    words = "|".join(map(re.escape, sorted(columns, key=len, reverse=True)))
    # Once "=" is used, a column's name without one is only a word in some value.
    sign = " ?=" if re.match(rf"(?i)(?:{words}) ?=", text) else "(?: ?[=:]| (?=\\S))"
    before, *pairs = re.split(rf"(?ai)(?:^|[{COMMAS} ])({words}){sign}", text)
    main = [column for column in spec.columns if column.required] or spec.columns
    if before and len(main) == 1 and not pairs:
        return {main[0].name: text}
    cells = {
        columns[fold(word)]: _text(value.strip(f"{COMMAS} "), "")
        for word, value in zip(pairs[::2], pairs[1::2], strict=True)
    }
    stray = len(spec.columns) > 1 and any(
        re.search(rf"[{COMMAS}] ?\w+ ?=", v) for v in cells.values()
    )
    if before or stray:
        example = ", ".join(f"{column.name}=…" for column in spec.columns)
        raise Refusal(f"Write `details` as any of `{example}`, not {quote(details)}.")
    return cells
