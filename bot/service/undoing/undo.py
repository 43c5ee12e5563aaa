"""Undo restores the fields that an entry changed. No rule is ever run backwards."""

from dataclasses import replace
from functools import partial

from bot.core.errors import Refusal
from bot.core.text import called, count, escape, fold
from bot.service.access.seat import Seat
from bot.service.ledger import unrecorded
from bot.service.ledger.differences import losses
from bot.service.ledger.draft import Draft
from bot.service.ledger.events import Reinstated, restates
from bot.service.ledger.summaries import summary
from bot.service.ledger.versions import find_entry
from bot.service.play.waiting_rolls import require_dice_to_stand
from bot.service.prompts.waiting import Commit, confirm
from bot.service.requests import Request, Undo, WhichEntry
from bot.service.results import Report
from bot.service.undoing.built_on import built_on
from bot.service.undoing.restoring import (
    LISTED,
    Naming,
    Part,
    by_character,
    earlier_fields,
    keep_own_days,
    restore,
    undid,
    whose_id,
)
from bot.store import characters, ledger, undoing
from bot.store.records import DAWN_KINDS, Change, Character, Entry, Kind


async def weigh(seat: Seat, request: Undo) -> str | None:
    seat.require_gm()
    entry, _ = await _meant(seat, request)
    oldest = await _brought_back(seat, entry) if entry.kind == Kind.REDO else entry
    return await weigh_since(seat, oldest)


async def weigh_since(seat: Seat, entry: Entry) -> str | None:
    """To take an entry back means reading every later one."""
    long = await ledger.is_long_since(seat.connection, entry)
    return "Reading all that has happened since" if long else None


async def undo(seat: Seat, request: Undo) -> Commit:
    seat.require_gm()
    entry, whose = await _meant(seat, request)
    own = _left_to_undo(entry, whose)
    pinned = request.but(
        options=WhichEntry(entry=entry.code), character=None, key=whose and whose.key
    )
    if not (request.options.entry or request.character):
        pinned = pinned.but(instead_of=await unrecorded.since(seat, entry))
    if entry.kind == Kind.REDO:
        return await _undo_redo(seat, entry, own, pinned)
    draft = Draft(seat, _reversing(own))
    await take_back(draft, entry, own, pinned)
    return draft.commit


def _reversing(own: list[Change]) -> Kind:
    return Kind.REDO if any(change.reversal for change in own) else Kind.UNDO


async def _undo_redo(seat: Seat, redo: Entry, own: list[Change], request: Undo) -> Commit:
    """Undo a redo by undoing the entry that it brought back, so a long chain costs no more."""
    held = await seat.history.undone_by(redo)
    back = await _brought_back(seat, redo)
    if replacement := next((entry for entry in held if _replaces(entry)), None):
        return await _put_back(seat, redo, own, replacement, back)
    # A player's take-back leaves the reversal in a reroll standing, and so does this.
    whole = all(entry.kind != Kind.UNDO for entry in held)
    reached = {whose_id(change) for change in own}
    going = [
        change
        for change in back.changes
        if not change.undone_by and (whole or not change.reversal)
        if back.kind not in DAWN_KINDS
        or (whose_id(change) in reached if change.character else _moves_day(own))
    ]
    if all(change.reversal for change in going):
        raise _nothing_left(redo)
    draft = Draft(seat, _reversing(going))
    await take_back(draft, back, going, request)
    draft.undoes += [change.id for change in own]
    return draft.commit


def _moves_day(changes: list[Change]) -> bool:
    return any("day" in (change.after or ()) for change in changes if not change.character)


def _replaces(entry: Entry) -> bool:
    """Whether it is an amendment or a reroll: a reversal, with a new result after it."""
    return entry.kind not in (Kind.UNDO, Kind.REDO) and any(c.reversal for c in entry.changes)


async def _brought_back(seat: Seat, redo: Entry) -> Entry:
    """The oldest entry that a redo names. The others that it brought back were built on that."""
    named = (
        next((event.code for event, _ in change.told if isinstance(event, Reinstated)), None)
        for change in redo.changes
    )
    code = await ledger.oldest(seat.connection, seat.campaign.id, set(filter(None, named)))
    if code is None:
        raise _nothing_left(redo)
    return await find_entry(seat, code)


async def _put_back(
    seat: Seat, redo: Entry, own: list[Change], replacement: Entry, first: Entry
) -> Commit:
    """Bring back an amendment or a reroll, which once more replaces the first result."""
    since = await seat.history.since(first)
    after = [entry for entry in since if entry.id > redo.id]
    await _require_nothing_since(seat, redo, own, after)
    result = [change for change in first.changes if not (change.reversal or change.undone_by)]
    between = [entry for entry in since if entry.id < replacement.id]
    replaced = [(first, change) for change in result]
    replaced += built_on(first, result, between)
    draft = Draft(seat, Kind.REDO)
    await _reverse(draft, redo, [(redo, change) for change in own], after)
    return partial(_commit_replacing, draft, [change.id for _, change in replaced], replacement.id)


async def _commit_replacing(draft: Draft, change_ids: list[int], by_entry: int) -> Report:
    await undoing.mark(draft.seat.connection, draft.seat.campaign, change_ids, by_entry)
    return await draft.commit()


async def _meant(seat: Seat, request: Undo) -> tuple[Entry, Character | None]:
    """The entry, and the character if only their part of it is meant."""
    whose = seat.mentioned(await _character(seat, request.character)) if request.character else None
    if not request.options.entry:
        latest = await seat.history.in_force(whose, 1)
        if not latest:
            raise Refusal("There is nothing to undo. A scheduled dawn is undone with `entry:`.")
        return await find_entry(seat, latest[0].code), None
    entry = await find_entry(seat, request.options.entry)
    seat.mentions.append(entry)
    if request.key:
        # Look among the entry's own characters first, since they may have been deleted.
        party = (change.character for change in entry.changes)
        whose = next((c for c in party if c and c.key == request.key), None) or seat.keyed(
            request.key
        )
    if whose and all(whose_id(change) != whose.id for change in entry.changes):
        raise Refusal(f"`{entry.code}` is not about **{escape(whose.name)}**. See `/history`.")
    # Only a dawn falls into parts that can be undone for one character.
    return entry, whose if entry.kind in DAWN_KINDS else None


def _left_to_undo(entry: Entry, whose: Character | None) -> list[Change]:
    own = [c for c in entry.changes if not c.undone_by and (not whose or whose_id(c) == whose.id)]
    if not own or (_replaces(entry) and all(change.reversal for change in own)):
        raise _nothing_left(entry)
    return own


def _nothing_left(entry: Entry) -> Refusal:
    return Refusal(f"`{entry.code}` has nothing left to undo.")


async def _character(seat: Seat, typed: str) -> Character:
    """An exact name wins, even a deleted character's: "Al" finds the deleted Al, and not Alma."""
    present = [character.name for character in seat.characters]
    if fold(typed) not in map(fold, present):
        everyone = await characters.in_campaign(seat.connection, seat.campaign.id, deleted=True)
        gone = {c.name: c for c in everyone if c.name not in present}
        found = called(typed, [*present, *reversed(gone)])
        if len(found) == 1 and found[0] in gone:
            return gone[found[0]]
    return seat.named(typed)


async def take_back(
    draft: Draft, entry: Entry, own: list[Change], request: Request, naming: Naming = undid
) -> None:
    """Draft the reversal of an entry's changes, and of what was built on them, once confirmed."""
    since = await draft.seat.history.since(entry)
    if entry.kind == Kind.UNDO:
        await _require_nothing_since(draft.seat, entry, own, since)
    later = built_on(entry, own, since)
    parts = [(entry, change) for change in own] + later
    shared = (change for _, change in parts if not change.character)
    await require_dice_to_stand(draft.seat, {key for one in shared for key in one.after or ()})
    # An amendment that only restates the entry is a part of it.
    others = [(one, change) for one, change in later if restates(one.changes[0]) != entry.code]
    questions = [*_not_meant(entry, request), *_removals(entry, own), *_also_undone(entry, others)]
    if others:
        # An amended cast is played again, so its own result is not lost.
        questions += _lost(draft.seat, later if draft.entry.kind == Kind.AMEND else parts)
    if questions:
        going = [(one.code, whose_id(change)) for one, change in parts]
        confirm(request, *questions, facts=going)
    await _reverse(draft, entry, parts, since, naming)


async def _reverse(
    draft: Draft, entry: Entry, parts: list[Part], since: list[Entry], naming: Naming = undid
) -> None:
    reverses = any(change.reversal for _, change in parts)
    earlier = await draft.seat.history.undone_by(entry) if reverses else []
    returning = [(old, change) for old in earlier for change in old.changes]
    draft.undoes = [change.id for _, change in parts]
    draft.reinstates = [change.id for _, change in returning]
    restore(draft, parts, returning, naming, since)
    keep_own_days(draft, since)


async def _require_nothing_since(
    seat: Seat, entry: Entry, own: list[Change], since: list[Entry]
) -> None:
    """Refuse a redo if the sheets have changed since the undo."""
    touched = {whose_id(change) for change in own}
    differing = list(since)
    for later in since:
        if any(change.reversal and whose_id(change) in touched for change in later.changes):
            # A reversal cancels out with what it undid, unless that is older than this undo.
            for old in await seat.history.undone_by(later):
                if old.id < entry.id:
                    changes = [replace(change, reversal=False) for change in old.changes]
                    differing.append(replace(old, changes=changes))
    if built_on(entry, own, differing):
        raise Refusal("That undo cannot be taken back, because more has happened since.")


def _not_meant(entry: Entry, request: Request) -> list[str]:
    if not (isinstance(request, Undo) and request.instead_of):
        return []
    return [
        f"Undo `{entry.code}` ({escape(summary(entry))})?",
        f"You last {request.instead_of}. That is not an entry, so `/gm undo` cannot take it back.",
    ]


def _removals(entry: Entry, own: list[Change]) -> list[str]:
    """One `/gm undo` too many must not cost a player their character."""
    return [
        f"`{entry.code}` is where **{escape(change.character.name)}** joins the campaign. "
        "Undoing it removes the character."
        for change in own
        if entry.kind == Kind.CREATE and change.character
    ]


def _also_undone(entry: Entry, later: list[Part]) -> list[str]:
    if not later:
        return []
    listed = list({part.code: part for part, _ in later}.values())
    only = ", for the same characters only" if any(change.character for _, change in later) else ""
    lines = [f"- `{part.code}` {escape(summary(part))}" for part in listed[:LISTED]]
    if len(listed) > LISTED:
        lines.append(f"- and {len(listed) - LISTED:,} more")
    return [
        f"Undoing `{entry.code}` ({escape(summary(entry))}) also undoes "
        f"{count(len(listed), 'later entry', 'later entries')}{only}:",
        *lines,
    ]


def _lost(seat: Seat, parts: list[Part]) -> list[str]:
    lines = [
        line
        for group in by_character(parts).values()
        if (character := group[-1][1].character)
        for line in losses(seat.system, character.fields, earlier_fields(character, group))
    ]
    if more := len(lines[LISTED:]):
        return [*lines[:LISTED], f"And {count(more, 'more change')}."]
    return lines
