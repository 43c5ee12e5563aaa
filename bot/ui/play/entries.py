"""An entry's events in words, and the reply to whatever made it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, takewhile

from bot.core.drawing import RowShown
from bot.core.events import Dawned, Event, MarkGained, PoolChanged, ScoreChanged, words
from bot.core.rolls import Rolled
from bot.core.sheet import Decision
from bot.core.text import escape
from bot.rules import SYSTEMS
from bot.rules.shared.suggested_commands import for_character
from bot.service.access.viewer import EVERYONE, Viewer
from bot.service.ledger.versions import is_of_several
from bot.service.results import OpenDecision, Report, open_decisions
from bot.service.undoing.take_backs import Rerolled
from bot.store.patches import gained
from bot.store.records import CAST_KINDS, Character, Entry, Kind
from bot.ui.buttons import ROW_LIMIT, button, decision_row, told_apart
from bot.ui.pings import with_pings
from bot.ui.play.first_steps import spell_button
from bot.ui.play.mending import mending_row
from bot.ui.play.next_steps import cure_lines, cure_row, marks_button
from bot.ui.play.roll import dice_row
from bot.ui.reply import ButtonRow, Item, Reply, card, note

DECISIONS_SHOWN = 3
POSTED = "Your command would give a secret away, so the table gets this as an ordinary post."
_Told = list[tuple[Character | None, list[Event]]]


def event_lines(
    character: Character | None, events: Sequence[Event], *, unlisted: bool = False
) -> list[str]:
    """In order: who did what, what it cost, each roll and result, and what is new."""
    events = [event for event in events if unlisted or not event.unlisted]
    lead = events[0] if events and events[0].leads else None
    lead = lead or next((event for event in events[:3] if event.leads), None)
    name = f"**{escape(character.name)}**" if character else ""
    headline, *details = (f"{name} {words(lead)}".strip() if lead else name).split("\n")
    cost, rest = _cost_apart(events) if lead else ([], events)
    lines = [headline, *map(words, cost), *details]
    lines += [
        f"{name} {words(event)}".strip() if event.leads else words(event)
        for event in rest
        if event is not lead and not event.news
    ]
    if news := [words(event) for event in events if event.news]:
        lines.append(f"New: {' · '.join(news)}")
    whose = character.name if character else ""
    return [for_character(line, whose) for line in lines if line] if events else []


def _cost_apart(events: Sequence[Event]) -> tuple[Sequence[Event], Sequence[Event]]:
    """Split one action's events into its net change to the score and pool, and the others."""
    if _actions_in(events) > 1:
        return [], events
    scores = [event for event in events if isinstance(event, ScoreChanged)]
    pools = [event for event in events if isinstance(event, PoolChanged)]
    rest = [event for event in events if not isinstance(event, ScoreChanged | PoolChanged)]
    if scores:
        lost = sum(score.lost_to_cap for score in scores)
        scores = [replace(scores[-1], before=scores[0].before, lost_to_cap=lost)]
    return [*scores, *pools], rest


def _actions_in(events: Sequence[Event]) -> int:
    headings = (event for event in events if event.leads or isinstance(event, Dawned))
    return sum(not isinstance(event, Rerolled) for event in headings)


def entry_lines(entry: Entry, viewer: Viewer) -> list[str]:
    return [line for part in _as_told(entry, viewer) for line in event_lines(*part)]


def _as_told(entry: Entry, viewer: Viewer) -> _Told:
    """Each change's events. A reroll's two changes read as one action."""
    told = [(c.character, events) for c in entry.changes if (events := viewer.events(entry, c))]
    match told:
        case [(character, [Rerolled() as reroll, *undone]), (_, again)]:
            return [(character, _merge_reroll(reroll, undone, again))]
    return told


def _merge_reroll(reroll: Rerolled, undone: Sequence[Event], again: Sequence[Event]) -> list[Event]:
    """The action is named once, and the pool goes straight from the old result to the new."""
    before_dice = takewhile(lambda event: not isinstance(event, Rolled), again)
    lead = next((event for event in before_dice if event.leads), None)
    # The reroll's line names the action, but leaves out any details below its first line.
    named = [lead] if lead and "\n" not in words(lead) else []
    events = [reroll, *undone, *(event for event in again if event not in named)]
    if any(isinstance(event, PoolChanged) for event in undone):
        back, *since = (event for event in events if isinstance(event, PoolChanged))
        net = replace(back, after=(since or [back])[-1].after)
        events = [event for event in events if not isinstance(event, PoolChanged)]
        if net.before != net.after:
            events.append(net)
    return events


def decisions_after(entries: Sequence[Entry], viewer: Viewer) -> list[OpenDecision]:
    """The decisions that these entries opened, and that are still open."""
    found: dict[tuple[int, str], OpenDecision] = {}
    for entry in entries:
        for change in entry.changes:
            character, opened = change.character, gained(change, "decisions")
            if (
                opened
                and character
                and not character.deleted
                and (viewer.gm or viewer.events(entry, change))
            ):
                new = [Decision(**fields) for fields in opened]
                still = open_decisions(SYSTEMS[entry.campaign.system], character)
                found |= {(character.id, one.tag): one for one in still if one.decision in new}
    return list(found.values())[::-1]


def decision_parts(
    campaign_id: int,
    decisions: Sequence[OpenDecision],
    *,
    secret: bool = False,
    room: int = ROW_LIMIT,
) -> tuple[list[str], list[Item]]:
    """The lines that ask, and the buttons of those that fit in `room`. The first always does."""
    widths = accumulate(len(one.kind.choices) for one in decisions[:DECISIONS_SHOWN])
    shown = decisions[: max(1, sum(width <= room for width in widths))]
    names = [f"{n}" for n in range(1, len(shown) + 1)]
    lines = []
    for name, one in zip(names, shown, strict=True):
        number = f"({name}) " if len(shown) > 1 else ""
        lines.append(f"▸ {number}{'GM: ' if one.kind.gm else ''}{one.question}")
    if len(decisions) > len(shown):
        lines.append(f"▸ {len(decisions) - len(shown)} more wait on `/sheet` and in `/gm inbox`.")
    rows = [decision_row(campaign_id, one, secret=secret) for one in shown]
    return lines, [item for row in told_apart(rows, names) for item in row]


def card_row(first: ButtonRow, own: ButtonRow, last: ButtonRow = ()) -> list[Item]:
    """A card's one row. Its `own` buttons always have a place, and the others take what is left."""
    return [*first[: ROW_LIMIT - len(own)], *own, *last][:ROW_LIMIT]


def report_reply(report: Report, *, by_gm: bool = False) -> Reply:
    """The reply is public unless all of its entry is secret. `by_gm` is for a post."""
    entry, viewer = report.entry, report.viewer if report.private else EVERYONE
    campaign_id, notes = entry.campaign.id, list(report.notes)
    cures = [offer for offer in report.cures if viewer.knows(offer.character)]
    if len({offer.character for offer in cures}) > 1:
        notes.append("Each one's `/sheet` offers the cures.")
        cures = []
    elif cures:
        notes += ["__Cures__", *cure_lines(cures)]
    told = _as_told(entry, viewer)
    steps = dice_row(event for _, events in told for event in events)
    if report.unmarked:
        notes.append("That score comes with marks, which have not been rolled yet.")
        steps.insert(0, marks_button(campaign_id, report.unmarked))
    own = [*_casting_row(entry), *mending_row(entry, viewer, for_gm=by_gm or report.viewer.gm)]
    decisions = decisions_after([entry], viewer)
    asks, row = decision_parts(
        campaign_id, decisions, secret=entry.secret, room=ROW_LIMIT - len(own)
    )
    private = viewer != EVERYONE
    reply = card(
        [*(_lines_noting_no_cost(entry, viewer, told) or ["Done."]), *notes, *asks],
        footer=f"{'Secret · ' if private else ''}Day {entry.campaign.day} · entry {entry.code}",
        private=private or report.posted,
        rows=[card_row([*row, *steps], own, cure_row(campaign_id, cures))],
    )
    reply.aside = aside_for(report)
    return with_pings(reply, [entry], viewer)


def _casting_row(entry: Entry) -> list[Item]:
    if entry.kind in CAST_KINDS and not is_of_several(entry):
        return [button("Cast again", "again", entry.campaign.id, entry.code)]
    newcomer = entry.changes[0].character if entry.kind == Kind.CREATE else None
    return [spell_button(entry.campaign.id, newcomer)] if newcomer else []


def _lines_noting_no_cost(entry: Entry, viewer: Viewer, told: _Told) -> list[str]:
    """The entry's lines. A cast whose dice cost nothing says so where the cost would be."""
    lines = [line for part in told for line in event_lines(*part)]
    events = [event for _, part in told for event in part]
    rolled = any(isinstance(event, Rolled) for event in events)
    cost = any(isinstance(e, ScoreChanged | PoolChanged | MarkGained | RowShown) for e in events)
    if entry.kind in CAST_KINDS and rolled and not cost and _actions_in(events) <= 1:
        # A reroll's own headline has replaced the cast's, which is in its last change.
        cast = viewer.events(entry, entry.changes[-1]) if entry.changes[1:] else events
        stake = next((event for event in cast if event.leads), events[0]).stake()
        lines.insert(1, f"**No new {escape(stake)}**")
    return lines


def aside_for(report: Report) -> Reply | None:
    """What only the caller is told after a reply that everyone may see."""
    entry, lines, rows = report.entry, list(report.asides), []
    if report.posted:
        lines.append(POSTED)
    if report.viewer.gm and not report.private and EVERYONE.misses(entry):
        lines.append("Some results are secret, and were left out.")
        rows.append([button("Show me", "entry", entry.campaign.id, entry.code)])
    if report.viewer.gm and entry.campaign.trouble and entry.kind != Kind.SETTING:
        lines.append(f"⚠ {entry.campaign.trouble} See `/gm inbox`.")
    return note("\n".join(lines), rows=rows) if lines else None
