"""The one write path: `append` saves a sheet only together with the entry that changed it.

An import, which copies a finished ledger and changes nothing, uses two of its steps alone.
"""

from collections.abc import Collection, Sequence

from sqlalchemy import Text, bindparam, cast, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import campaigns, characters
from bot.store.patches import first_place
from bot.store.prepared import Prepared, Values, Write, write
from bot.store.records import Change, Character, Entry
from bot.store.schema import calls, changes, entries, prompts, whispers

_ADD_ENTRIES = insert(entries).returning(entries.c.campaign_id, entries.c.code, entries.c.id)
_ADD_ENTRY = Prepared(_ADD_ENTRIES)
_ADD_CHANGES = Prepared(insert(changes).inline())
_LIGHT_ROWS, _LIGHT_BYTES = 300, 200_000
_SIZE = func.length(cast(changes.c.events, Text)).label("size")
_later = (
    select(_SIZE)
    .where(changes.c.campaign_id == bindparam("campaign"), changes.c.id > bindparam("change"))
    .limit(_LIGHT_ROWS)
    .subquery()
)
_WEIGH_LATER = Prepared(select(func.count().label("rows"), func.sum(_later.c.size).label("size")))


async def append(connection: AsyncConnection, written: Sequence[Entry]) -> None:
    """Add entries, of any campaigns, and save all that they changed, in a handful of statements."""
    changed: dict[int, Character] = {}
    remarked: dict[int, int] = {}
    # Those who did more than gain marks at the end of their list.
    shuffled: set[int] = set()
    moved_on = {entry.campaign.id: entry.campaign for entry in written if entry.dawn_date}
    for entry in written:
        for change in entry.changes:
            if change.after and change.character:
                changed[change.character.id] = change.character
                if "marks" in change.after:
                    start = first_place(change, "marks")
                    remarked[change.character.id] = min(
                        start, remarked.get(change.character.id, start)
                    )
                    held = len(change.character.fields.get("marks", ()))
                    lost = change.before and change.before["marks"]
                    if lost or start + len(change.after["marks"] or ()) != held:
                        shuffled.add(change.character.id)
            elif change.after:
                moved_on[entry.campaign.id] = entry.campaign
    await add_entries(connection, written)
    rows = [_change_row(e.campaign.id, e.id, change) for e in written for change in e.changes]
    await write(
        connection,
        Write(_ADD_CHANGES, rows),
        characters.saving(changed.values()),
        characters.clearing_marks({n: remarked[n] for n in shuffled}),
        characters.adding_marks({changed[n]: start for n, start in remarked.items()}),
    )
    await campaigns.save(connection, list(moved_on.values()))


async def add_entries(connection: AsyncConnection, written: Sequence[Entry]) -> None:
    if not written:
        return
    rows = [_entry_row(entry) for entry in written]
    if len(rows) == 1:
        added = await _ADD_ENTRY.rows(connection, rows[0])
    else:
        added = (await connection.execute(_ADD_ENTRIES, rows)).all()
    ids = {(row.campaign_id, row.code): row.id for row in added}
    for entry in written:
        entry.id = ids[entry.campaign.id, entry.code]


async def add_changes(
    connection: AsyncConnection, campaign_id: int, placed: Sequence[tuple[int, Change]]
) -> None:
    """Each with the id of its entry."""
    await _ADD_CHANGES.each(connection, [_change_row(campaign_id, *one) for one in placed])


def _entry_row(entry: Entry) -> Values:
    return {
        "campaign_id": entry.campaign.id,
        "code": entry.code,
        "kind": str(entry.kind),
        "actor_id": entry.actor and entry.actor.id,
        "interaction_id": entry.interaction_id,
        "dawn_date": entry.dawn_date,
        "day": entry.day,
        "at": entry.at,
        "secret": entry.secret,
        "roller_id": entry.roller_id,
    }


def _change_row(campaign_id: int, entry_id: int, change: Change) -> Values:
    return {
        "entry_id": entry_id,
        "campaign_id": campaign_id,
        "character_id": change.character and change.character.id,
        "public": change.public,
        "notice": change.notice,
        "reversal": change.reversal,
        "undone_by": change.undone_by,
        "request": change.request,
        "events": change.events,
        "before": change.before,
        "after": change.after,
    }


async def dismiss_notices(
    connection: AsyncConnection, entry: Entry, *, older: bool = False
) -> None:
    which = changes.c.entry_id <= entry.id if older else changes.c.entry_id == entry.id
    query = update(changes).where(changes.c.campaign_id == entry.campaign.id, changes.c.notice)
    await connection.execute(query.where(which).values(notice=False))


async def has_interaction(connection: AsyncConnection, interaction_id: int) -> bool:
    """Whether an interaction has already made an entry, a prompt, a call or a whisper."""
    seen = select(entries.c.code).where(entries.c.interaction_id == interaction_id)
    asked = select(prompts.c.code).where(prompts.c.interaction_id == interaction_id)
    called = select(calls.c.code).where(calls.c.interaction_id == interaction_id)
    whispered = select(whispers.c.code).where(whispers.c.interaction_id == interaction_id)
    return await connection.scalar(seen.union_all(asked, called, whispered)) is not None


async def latest_change(connection: AsyncConnection, campaign_id: int) -> int | None:
    """Its id, which differs once anything has happened in the campaign."""
    query = select(changes.c.id).where(changes.c.campaign_id.between(campaign_id, campaign_id))
    newest = query.order_by(changes.c.campaign_id.desc(), changes.c.id.desc()).limit(1)
    found: int | None = await connection.scalar(newest)
    return found


async def is_long_since(connection: AsyncConnection, entry: Entry) -> bool:
    """Whether reading all that came after an entry would be heavy work."""
    after = {"campaign": entry.campaign.id, "change": entry.changes[-1].id}
    [(rows, size)] = await _WEIGH_LATER.rows(connection, after)
    return bool(rows >= _LIGHT_ROWS or (size or 0) >= _LIGHT_BYTES)


async def oldest(
    connection: AsyncConnection, campaign_id: int, among: Collection[str]
) -> str | None:
    query = select(entries.c.code).where(
        entries.c.campaign_id == campaign_id, entries.c.code.in_(among)
    )
    code: str | None = await connection.scalar(query.order_by(entries.c.id).limit(1))
    return code


async def codes(connection: AsyncConnection, campaign_id: int) -> dict[int, str]:
    """Of all a campaign's entries, by id, oldest first."""
    query = select(entries.c.id, entries.c.code).where(entries.c.campaign_id == campaign_id)
    return dict(sorted((row.id, row.code) for row in await connection.execute(query)))


async def history_is_heavy(connection: AsyncConnection, character_id: int, latest: int) -> bool:
    """Whether reading so many of a character's latest changes would be heavy work."""
    sizes = (
        select(_SIZE)
        .where(
            changes.c.character_id.between(character_id, character_id), changes.c.after.is_not(None)
        )
        .order_by(changes.c.character_id.desc(), changes.c.id.desc())
        .limit(latest)
        .subquery()
    )
    return (await connection.scalar(select(func.sum(sizes.c.size))) or 0) >= 2 * _LIGHT_BYTES
