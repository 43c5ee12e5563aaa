"""The ledger, a page or one entry at a time."""

from functools import partial

import discord

from bot.core.text import escape
from bot.service.access.viewer import EVERYONE
from bot.service.ledger.history import HISTORY_PAGE, HistoryPage
from bot.service.ledger.summaries import plain
from bot.store.records import DAWN_KINDS, Change, Entry, Kind
from bot.ui.buttons import button, menus, option, turn_row
from bot.ui.charts import history_chart
from bot.ui.play.entries import event_lines
from bot.ui.play.mending import amend_row, mending_row
from bot.ui.reply import BODY_LIMIT, Item, Reply, card, pages

_ROOM = BODY_LIMIT // HISTORY_PAGE - 10
# More than can ever fit in that space.
_EVENTS = 100


def history_reply(found: HistoryPage) -> Reply:
    lines: list[str] = []
    options = []
    for entry in found.entries:
        heading = [_heading(entry)]
        for change in entry.changes:
            told = _change(found, entry, change)
            block = [*heading, *told] if told else []
            if told and not found.in_full:
                block, *rest = pages(block, _ROOM - 50)
                block += [f"… `/history entry:{entry.code}` has it all."] if rest else []
            if told and heading:
                options.append(_option(found, entry, change))
            lines += block
            heading = [] if told else heading
    whose = found.character.name if found.character else found.campaign.name
    key = found.character.key if found.character else ""
    rows = [
        *menus("Choose an entry", options, "chosen", found.campaign.id),
        turn_row(found.campaign.id, "history", key, found.page, more=found.more),
    ]
    reply = card(
        lines or ["Nothing has happened yet."],
        title=f"History of {escape(whose)}",
        footer=None if found.in_full else f"Newest first · page {found.page + 1}",
        rows=[_mending(found)] if found.in_full else rows,
    )
    if trail := found.trail:
        plotted = trail.name, trail.score_name, trail.points, trail.marks, trail.thresholds
        reply.chart = partial(history_chart, *plotted)
    return reply


def chosen_reply(found: HistoryPage) -> Reply:
    """The start of the entry that was chosen from the menu, and what can be done with it."""
    [entry] = found.entries
    told = (line for change in entry.changes for line in _change(found, entry, change))
    lines, *rest = pages([_heading(entry), *told], _ROOM)
    in_full = button("In full", "entry", entry.campaign.id, entry.code)
    return card([*lines, "…"] if rest else lines, rows=[[in_full, *_mending(found)]])


def _mending(found: HistoryPage) -> list[Item]:
    [entry], viewer = found.entries, found.viewer
    if viewer.gm:
        return [*mending_row(entry, viewer, for_gm=True), *amend_row(entry)]
    own = entry.actor and entry.actor.id == viewer.member_id
    return mending_row(entry, viewer, for_gm=False) if own else []


def _option(found: HistoryPage, entry: Entry, change: Change) -> discord.SelectOption:
    events = found.viewer.events(entry, change)[:_EVENTS]
    words, *rest = plain("\n".join(event_lines(change.character, events, unlisted=True))).split(
        "\n"
    )
    # A dawn or an undo has the name on a line of its own.
    if rest and change.character and words == plain(escape(change.character.name)):
        words = f"{words}: {rest[0]}"
    about = plain(_heading(entry)).strip() + (" · undone" if change.undone_by else "")
    return option(words.strip() or entry.code, entry.code, about)


def _heading(entry: Entry) -> str:
    when = f"dawn of day {entry.day + 1}" if entry.kind == Kind.DAWN else f"day {entry.day}"
    if entry.kind in DAWN_KINDS and not entry.actor:
        return f"\n`{entry.code}` · {when}"
    return f"\n`{entry.code}` · {when} · {_person(entry.actor.name if entry.actor else '')}"


def _person(name: str) -> str:
    return escape(name) or "a former member"


def _change(found: HistoryPage, entry: Entry, change: Change) -> list[str]:
    events = found.viewer.events(entry, change)
    shown = events if found.in_full else events[:_EVENTS]
    lines = event_lines(change.character, shown, unlisted=True)
    tags = []
    if not change.public or (found.viewer.gm and EVERYONE.misses(entry, change)):
        tags.append("secret" if not change.public else "partly secret")
    if change.undone_by:
        tags.append(f"undone by {_person(found.undoers.get(change.undone_by, ''))}")
    return [f"**[{', '.join(tags)}]**", *lines] if lines and tags else lines
