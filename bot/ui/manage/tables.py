"""Tables: the list of them, their rows, and a roll on one."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.core.events import words
from bot.core.tables import Row, TableSpec
from bot.core.tables.acting import in_words
from bot.core.tables.faces import show_faces
from bot.core.text import clip, count, escape
from bot.service.manage.table_rolls import RolledRow, TableRoll
from bot.service.manage.tables import Alternatives, Changed, TableView
from bot.ui.buttons import button, turn_row
from bot.ui.play.entries import report_reply
from bot.ui.play.roll import dice_row
from bot.ui.reply import PAGE_LIMIT, PAGE_LINES, ButtonRow, Reply, card, fit

_LABEL_LIMIT = 80
# Room for a row's numbers and emphasis.
_MARKUP = 24
_PREVIEW_LIMIT = 120


def _origin(view: TableView) -> str:
    die = f"{view.table.die}, " if view.spec.die or view.table.weighted else ""
    bundled = "a stand-in, written for this bot" if view.stand_in else "from its rules"
    origin = "this campaign's own" if view.own else bundled
    return f"{die}{count(view.table.length, 'row')} · {origin}"


def tables_reply(views: Sequence[TableView]) -> Reply:
    lines = [f"**{escape(v.name)}**: {v.spec.summary} ({_origin(v)})" for v in views]
    uses = "\nFor any of them: `/table show`, `/table edit`, `/table export` or `/table import`."
    return card([*lines, uses], title="Tables")


def _row(spec: TableSpec, row: Row) -> list[str]:
    cells = (f"{c.name} {row.cells[c.name]}" for c in spec.columns if row.cells.get(c.name))
    # Spell levels are stored tightly, as "cleric:3;wizard:4". Any other text stays as it is.
    details = re.sub(r"(?<=[a-z]):(?=\d)", " ", re.sub(r"(?<=\d);(?=\w)", ", ", ", ".join(cells)))
    text = [details and f"({escape(details)})", escape(row.description)]
    text.append(row.effect and f"*{escape(row.effect)}*")
    return [f"**{escape(row.name)}**", *filter(None, text)]


def _line(spec: TableSpec, row: Row, numbered: bool) -> str:
    number = f"`{show_faces(row.low, row.high)}`" if numbered else "-"
    return " ".join([number, *_row(spec, row), *(f"· {escape(does)}" for does in in_words(row))])


def table_reply(view: TableView, page: int = 0) -> Reply:
    numbered = bool(view.spec.die) or view.table.weighted
    runs = _pages(view.table.rows)
    page = min(page, len(runs) - 1)
    counted = f" · Page {page + 1} of {len(runs)}" if len(runs) > 1 else ""
    return card(
        [_line(view.spec, row, numbered) for row in runs[page]],
        title=escape(view.name.capitalize()),
        footer=_origin(view) + counted,
        rows=[turn_row(view.campaign_id, "table", view.tag, page, more=page + 1 < len(runs))],
    )


def _pages(rows: Sequence[Row]) -> list[list[Row]]:
    """Divide rows into pages by their raw length. To word 10,000 of them would take too long."""
    runs: list[list[Row]] = []
    room = 0
    for row in rows:
        length = _MARKUP + len(row.name) + len(row.description) + len(row.effect)
        length += sum(len(name) + len(cell) + 3 for name, cell in row.cells.items())
        length += sum(len(does) + 3 for does in in_words(row))
        if length > room or len(runs[-1]) >= PAGE_LINES:
            runs.append([])
            room = PAGE_LIMIT
        runs[-1].append(row)
        room -= length
    return runs


def table_roll_reply(rolled: TableRoll) -> Reply:
    lines: list[str] = []
    for part in rolled.parts:
        lines += _row(*part) if isinstance(part, RolledRow) else filter(None, [words(part)])
    return card(lines, private=rolled.private, rows=[dice_row(rolled.parts)])


def _buttons(alternatives: Alternatives) -> ButtonRow:
    where = alternatives.campaign_id, alternatives.tag, alternatives.code
    return [
        button(fit(label, _LABEL_LIMIT), "retable", *where, place)
        for place, label in enumerate(alternatives.labels)
    ]


def _in_brief(row: Row) -> Row:
    cells = {name: clip(cell, _PREVIEW_LIMIT) for name, cell in row.cells.items()}
    description, effect = (clip(text, _PREVIEW_LIMIT) for text in (row.description, row.effect))
    return replace(row, description=description, effect=effect, cells=cells)


def change_reply(change: Changed | Alternatives) -> Reply:
    """An import or an edit, with its rows as they were read, or the question that it raised."""
    if isinstance(change, Alternatives):
        return card(
            change.question.split("\n"), footer="Nothing has changed yet.", rows=[_buttons(change)]
        )
    spec, shown = change.spec, [Row(**row) for row in change.shown]
    numbered = bool(spec.die) or any(row.weight > 1 or row.dice for row in shown)
    lines = [_line(spec, _in_brief(row), numbered) for row in shown]
    reply = report_reply(replace(change, notes=[*lines, *change.notes]))
    reply.rows = [*reply.rows, _buttons(change.alternatives)]
    return reply
