"""Undo restores the fields that an entry changed. No rule is ever run backwards."""

from bot.core.errors import Refusal
from bot.core.events import Told
from bot.core.text import count, escape, quote
from bot.service.caller import Request
from bot.service.characters import require_room
from bot.service.differences import differences
from bot.service.draft import Draft, patched
from bot.service.events import FigureChanged, Undid
from bot.service.seat import Seat
from bot.service.staging import Commit, confirm
from bot.service.telling import DAWN_KINDS, gist, summary
from bot.store.records import Change, Character, Entry, Fields

Part = tuple[Entry, Change]
_LISTED = 10


async def find_entry(seat: Seat, typed: str) -> Entry:
    """By its code, which may be followed by the words that autocomplete shows."""
    code = typed.replace("`", " ").replace("#", " ").upper().split()
    entry = await seat.history.entry(code[0]) if code else None
    if entry is None:
        raise no_entry(typed)
    return entry


def no_entry(typed: str) -> Refusal:
    return Refusal(f"There is no entry {quote(typed)}. `/history` shows each entry's code.")


async def undo(seat: Seat, request: Request) -> Commit:
    seat.require_gm()
    whose = seat.keyed(request.key) if request.key else None
    whose = seat.named(request.character) if request.character else whose
    if typed := request.options.get("entry"):
        entry = await find_entry(seat, typed)
    else:
        latest = await seat.history.in_force(whose, 1)
        if not latest:
            raise Refusal("There is nothing to undo. A scheduled dawn is undone with `entry:`.")
        entry, whose = await find_entry(seat, latest[0].code), None
    # Only a dawn falls into parts that can be undone for one character.
    whose = whose if entry.kind in DAWN_KINDS else None
    pinned = request.but(options={"entry": entry.code}, character=None, key=whose and whose.key)
    draft = Draft(seat, "undo")
    await take_back(draft, entry, pinned, whose)
    return draft.commit


async def take_back(
    draft: Draft, entry: Entry, request: Request, whose: Character | None = None
) -> None:
    """Draft the reversal of an entry, and of what was built on it, once that is confirmed."""
    seat = draft.seat
    own = [c for c in entry.changes if not c.undone_by and whose in (None, c.character)]
    if not own or (entry.kind == "amend" and all(change.reversal for change in own)):
        raise Refusal(f"`{entry.code}` has nothing left to undo.")
    if entry.kind == "redo":
        raise Refusal(f"`{entry.code}` brought another entry back. Undo that entry instead.")
    since = await seat.history.since(entry)
    later = _built_on(entry, own, since)
    if later and entry.kind == "undo":
        raise Refusal("That undo cannot be taken back, because more has happened since.")
    if later:
        _ask(request, entry, later)
    parts = [(entry, change) for change in own] + later
    draft.undoes = [change.id for _, change in parts]
    if any(change.reversal for change in own):
        earlier = await seat.history.undone_by(entry)
        draft.reinstates = [change.id for old in earlier for change in old.changes]
        draft.entry.kind = "redo" if draft.entry.kind == "undo" else draft.entry.kind
    _restore(draft, parts)
    if entry.kind == "advance":
        _keep_own_days(draft, since)


def _built_on(entry: Entry, own: list[Change], since: list[Entry]) -> list[Part]:
    """Later changes to the same characters, or to the same setting or table, oldest first."""
    touched = {change.character.id for change in own if change.character}
    keys = {key for change in own if not touched for key in change.after or ()}
    rewinds = entry.kind == "advance" and any(change.character is None for change in own)
    parts: list[Part] = []
    for later in since:
        # An undo cancels out with what it undid, unless it is another undo that is taken back.
        cancels = entry.kind != "undo" or later.kind == "redo"
        standing = [change for change in later.changes if not (change.reversal and cancels)]
        sheets = [change for change in standing if change.character]
        taken = [c for c in sheets if c.character and c.character.id in touched]
        whole = rewinds if later.kind == "advance" else bool(taken) and taken == sheets
        shared = [
            change
            for change in standing
            if not change.character and (whole or not keys.isdisjoint(change.after or ()))
        ]
        # Days that passed a character by are no reason to ask.
        taken = [change for change in taken if change.after or later.kind != "advance" or whole]
        parts += [(later, change) for change in taken + shared]
    return parts


def _ask(request: Request, entry: Entry, later: list[Part]) -> None:
    listed = list({part.code: part for part, _ in later}.values())
    lines = [f"- `{part.code}` {escape(summary(part))}" for part in listed[:_LISTED]]
    if len(listed) > _LISTED:
        lines.append(f"- and {len(listed) - _LISTED} more")
    confirm(
        request,
        f"Undoing `{entry.code}` ({escape(summary(entry))}) also undoes "
        f"{count(len(listed), 'later entry', 'later entries')}, for the same characters only:",
        *lines,
    )


def _restore(draft: Draft, parts: list[Part]) -> None:
    seat = draft.seat
    # Each query makes its own record of a deleted character, so they are matched by id.
    groups: dict[int, list[Part]] = {}
    for part in sorted(parts, key=lambda part: -part[1].id):
        groups.setdefault(part[1].character.id if part[1].character else 0, []).append(part)
    for _, group in sorted(groups.items()):
        character = group[0][1].character
        told = [
            Told(Undid(entry.code, gist(entry, change)), not change.public)
            for entry, change in group[::-1][:_LISTED]
            if change.events and (character is None or entry.kind != "advance")
        ]
        if character is None:
            _restore_world(draft, [change for _, change in group], told)
            continue
        fields = character.fields
        for _, change in group:
            fields = patched(fields, change.before or {})
        if "deleted" not in fields:
            require_room(seat, character, fields)
        # A character who steps back into hiding does so quietly.
        secret = not any(change.public for _, change in group)
        changed = differences(seat.system, character.fields, fields)
        told += [Told(event, secret or hidden) for event, hidden in changed]
        draft.record(character, fields, told).reversal = True


def _restore_world(draft: Draft, changes: list[Change], told: list[Told]) -> None:
    state = draft.state
    for change in changes:
        before, after = change.before or {}, change.after or {}
        state = patched(state, {k: _earlier(k, state, before[k], after[k]) for k in after})
    if state["day"] != draft.state["day"]:
        told.append(Told(FigureChanged("Day", str(draft.state["day"]), str(state["day"]))))
    draft.record_world(state, told).reversal = True


def _earlier(key: str, state: Fields, before: object, after: object) -> object:
    if key == "day" or key.startswith("tally:"):
        # Others have added to it since, and their share stays.
        assert isinstance(before, int | None)
        assert isinstance(after, int | None)
        left = state.get(key, 0) - ((after or 0) - (before or 0))
        return left if left or key == "day" else None
    return before if state.get(key) == after else state.get(key)


def _keep_own_days(draft: Draft, since: list[Entry]) -> None:
    """Someone who joined after the rewound days keeps their own count of days."""
    rewound = draft.seat.campaign.day - draft.state["day"]
    acted = {c.character.id for entry in since for c in entry.changes if c.character}
    for character in draft.seat.characters:
        if rewound and character.id in acted and character not in draft.altered:
            lag = character.fields.get("lag", 0) - rewound
            shifted = patched(character.fields, {"lag": lag or None})
            draft.record(character, shifted, []).reversal = True
