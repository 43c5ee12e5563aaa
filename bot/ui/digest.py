"""The digest of one or more dawns, and the GMs' feed."""

from collections.abc import Sequence

from bot.core.events import Dawned, Event, ScoreChanged, words
from bot.core.rolls import Rolled
from bot.core.text import count, escape
from bot.service.posts import Parcel
from bot.service.results import Report
from bot.service.settings import OPEN_CHANNEL
from bot.service.telling import DAWN_KINDS, events_of, public_events
from bot.store.records import Character, Entry
from bot.ui.entries import aside_for, decision_parts, decisions_after, entry_lines, event_lines
from bot.ui.reply import PAGE_LIMIT, Reply, as_text, card, pages, size

# A longer digest shows only what came of the rolls, and has the rest attached.
FULL_LINES = 30
Stories = dict[int, tuple[Character, list[Event]]]


def advance_reply(report: Report) -> Reply:
    entry = report.entry
    reply = digest([entry], entry.day + 1, entry.campaign.day)
    reply.aside = aside_for(report)
    return reply


def parcel_reply(parcel: Parcel, *, secrets: bool) -> Reply | None:
    """None when all that it reported has been erased. A digest never holds secrets."""
    entries = parcel.entries
    if parcel.kind == "feed":
        return _feed(parcel, secrets) if entries else None
    if not (entries or parcel.skipped_days):
        return None
    # Days with secret rolls alone must not show in the title.
    days = [e.day + 1 for e in entries if any(map(public_events, e.changes))]
    days = days or [parcel.campaign.day]
    reply = digest(entries, min(days), max(days), parcel.campaign.name)
    if parcel.skipped_days and reply.embed:
        reply.embed.description = (
            f"I was away, and have caught up 7 days. {count(parcel.skipped_days, 'more day')} "
            f"skipped: a GM can play them with `/gm advance`.\n{reply.embed.description}"
        )
    return reply


def digest(
    entries: Sequence[Entry], first: int, last: int, campaign: str = "", *, secrets: bool = False
) -> Reply:
    stories = _stories(entries, secrets=secrets, headed=first != last)
    full = [line for character, events in stories.values() for line in _told(character, events)]
    brief = len(full) > FULL_LINES or size("\n".join(full)) > PAGE_LIMIT
    lines = [line for story in stories.values() for line in _outcome(*story)] if brief else full
    shown, *cut = pages(lines or ["Nothing stirs."], PAGE_LIMIT - 600)
    campaign_id = entries[0].campaign.id if entries else 0
    asks, rows = decision_parts(campaign_id, decisions_after(entries, private=secrets))
    span = f"Dawn of day {last}" if first == last else f"Days {first} to {last}"
    codes = [e.code for e in entries if e.kind == "advance" or any(map(public_events, e.changes))]
    reply = card(
        [*shown, *["… and more, in the attached file."] * bool(cut), *asks],
        title=f"{span} · {escape(campaign or entries[0].campaign.name)}",
        footer=f"Entry {codes[0]}" if len(codes) == 1 else "Each dawn is in /history",
        private=False,
        rows=rows,
    )
    if full and (brief or first != last):
        reply.files.append(as_text("every-roll.txt", full))
    if not secrets:
        attacked = (c for c, events in stories.values() if any(event.pings for event in events))
        reply.pings = list(dict.fromkeys(c.player_id for c in attacked if c.player_id))[:80]
        reply.text = " ".join(f"<@{user}>" for user in reply.pings) or None
    return reply


def _stories(entries: Sequence[Entry], *, secrets: bool, headed: bool) -> Stories:
    """Each character's events, in order of creation."""
    stories: Stories = {}
    for entry in entries:
        for change in entry.changes:
            events = events_of(change, secrets=True) if secrets else public_events(change)
            if change.character and events and not change.undone_by:
                heading = [Dawned(entry.day + 1)] if headed and entry.kind == "dawn" else []
                story = stories.setdefault(change.character.id, (change.character, []))
                story[1].extend([*heading, *events])
    return dict(sorted(stories.items()))


def _told(character: Character, events: list[Event]) -> list[str]:
    days: list[list[Event]] = [[]]
    for event in events:
        if isinstance(event, Dawned):
            days.append([])
        days[-1].append(event)
    lines = [f"**{escape(character.name)}**"]
    return lines + [line for day in days for line in event_lines(None, day)]


def _outcome(character: Character, events: list[Event]) -> list[str]:
    scores = [event for event in events if isinstance(event, ScoreChanged)]
    rolls = count(sum(isinstance(event, Rolled) for event in events), "roll")
    head = f"**{escape(character.name)}** · {rolls}"
    if scores:
        head += f" · {scores[0].label} {scores[0].before} → **{scores[-1].after}**"
    day = ""
    notable: dict[str, list[str]] = {}
    for event in events:
        if isinstance(event, Dawned):
            day = f"Day {event.day}: "
        elif not (event.quiet or event.news or isinstance(event, ScoreChanged)):
            line = words(event).split("\n")[0]
            notable.setdefault(line, []).append(day)
    lines = [
        f"- {days[0]}{line}" if len(days) == 1 else f"- {line} ({len(days)} times)"
        for line, days in notable.items()
    ]
    return [head, *lines] if len(lines) <= 8 else [head, *lines[:3], "- …", *lines[-4:]]


def _feed(parcel: Parcel, secrets: bool) -> Reply | None:
    entry = parcel.entries[0]
    if entry.kind in DAWN_KINDS:
        days = [e.day + 1 for e in parcel.entries]
        for change in entry.changes:
            days += [change.after["day"]] if change.after and not change.character else []
        told = any(secrets or public_events(c) for e in parcel.entries for c in e.changes)
        reply = digest(parcel.entries, min(days), max(days), secrets=secrets) if told else None
    else:
        lines = entry_lines(entry, private=secrets, gm=True)
        by = f" · by {entry.actor.name}" if entry.actor and entry.actor.name else ""
        footer = f"Day {entry.day} · entry {entry.code}{by}"
        reply = card(lines, footer=footer, private=False) if lines else None
    if reply:
        link = f"[Go to the roll]({parcel.link})" if parcel.link else ""
        reply.text = f"{link}\n{'' if secrets else OPEN_CHANNEL}".strip() or None
        reply.pings = ()
    return reply
