"""Reading the ledger. Each query returns entries that hold only the changes that matched."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, func, literal_column, or_, select, true
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import characters as character_store
from bot.store.campaigns import MEMBER_COLUMNS
from bot.store.records import Campaign, Change, Character, Entry, Member
from bot.store.schema import changes, characters, entries, members

_CHANGE = (
    "events",
    "before",
    "after",
    "request",
    "public",
    "notice",
    "reversal",
    "id",
    "undone_by",
)
_BY_ACTOR = members.c.id == entries.c.actor_id
_JOINED = (
    select(
        *entries.c["id", "campaign_id", "code", "kind", "at", "day", "secret", "roller_id"],
        *MEMBER_COLUMNS,
        changes.c.character_id,
        *changes.c[_CHANGE],
    )
    .join_from(changes, entries, entries.c.id == changes.c.entry_id)
    .outerjoin(members, _BY_ACTOR)
)
_IN_FORCE = and_(changes.c.undone_by.is_(None), ~changes.c.reversal)


async def _read(
    connection: AsyncConnection,
    query: Select[*tuple[Any, ...]],
    campaigns: Mapping[int, Campaign],
    loaded: Sequence[Character] = (),
) -> list[Entry]:
    """Changes refer to the `loaded` characters where they can, so that edits meet one record."""
    rows = (await connection.execute(query)).all()
    known = {character.id: character for character in loaded}
    known |= await character_store.by_ids(connection, {r[13] for r in rows} - {None, *known})
    found: dict[int, Entry] = {}
    for row in rows:
        entry_id, campaign_id, code, kind, at, day, secret, roller_id = row[:8]
        if entry_id not in found:
            actor = Member(*row[8:13]) if row[8] else None
            found[entry_id] = Entry(
                campaigns[campaign_id],
                kind,
                at,
                day,
                actor,
                secret=secret,
                roller_id=roller_id,
                code=code,
                id=entry_id,
            )
        found[entry_id].changes.append(Change(known.get(row[13]), *row[14:]))
    for entry in found.values():
        entry.changes.sort(key=lambda change: change.id)
    return list(found.values())


def _seen_by(member_id: int | None) -> ColumnElement[bool]:
    """What a player may see: public changes and their own secret rolls, of unhidden characters."""
    hidden = select(characters.c.hidden).where(characters.c.id == changes.c.character_id)
    own = entries.c.roller_id == (member_id or 0)
    return and_(or_(changes.c.public, own), ~func.coalesce(hidden.scalar_subquery(), False))


async def by_codes(
    connection: AsyncConnection, campaigns: Mapping[int, Campaign], codes: Collection[str]
) -> list[Entry]:
    """Whole entries of several campaigns, oldest first."""
    query = _JOINED.where(entries.c.campaign_id.in_(campaigns), entries.c.code.in_(codes))
    return await _read(connection, query.order_by(changes.c.id), campaigns)


class History:
    """One campaign's ledger."""

    def __init__(
        self, connection: AsyncConnection, campaign: Campaign, loaded: Sequence[Character] = ()
    ) -> None:
        self._connection, self._campaign, self._loaded = connection, campaign, loaded

    async def _find(self, query: Select[*tuple[Any, ...]]) -> list[Entry]:
        return await _read(
            self._connection, query, {self._campaign.id: self._campaign}, self._loaded
        )

    def _of(self) -> Select[*tuple[Any, ...]]:
        return _JOINED.where(changes.c.campaign_id == self._campaign.id)

    def _newest(self, character: Character | None, limit: int) -> Select[*tuple[Any, ...]]:
        column = changes.c.character_id if character else changes.c.campaign_id
        wanted = (character or self._campaign).id
        # Given `=`, PostgreSQL may walk back by id alone, through all that others did since.
        query = _JOINED.where(column.between(wanted, wanted))
        return query.order_by(column.desc(), changes.c.id.desc()).limit(limit)

    async def entry(self, code: str) -> Entry | None:
        query = _JOINED.where(entries.c.campaign_id == self._campaign.id, entries.c.code == code)
        return next(iter(await self._find(query)), None)

    async def page(
        self, character: Character | None, *, gm: bool, member_id: int | None, start: int, size: int
    ) -> list[Entry]:
        """The changes with something to tell this reader, newest first."""
        query = self._newest(character, size).where(
            changes.c.events.is_not(None), true() if gm else _seen_by(member_id)
        )
        return await self._find(query.offset(start))

    async def in_force(
        self, character: Character | None, limit: int, kinds: Collection[str] | None = None
    ) -> list[Entry]:
        """The newest changes not undone: of the kinds given, or all but scheduled dawns."""
        kind = entries.c.kind != "dawn" if kinds is None else entries.c.kind.in_(kinds)
        return await self._find(self._newest(character, limit).where(_IN_FORCE, kind))

    async def since(self, entry: Entry) -> list[Entry]:
        """Later changes that are not undone, oldest first, less dawns that changed nothing."""
        query = self._of().where(
            changes.c.id > entry.changes[-1].id,
            changes.c.undone_by.is_(None),
            or_(entries.c.kind != "dawn", changes.c.after.is_not(None)),
        )
        return await self._find(query.order_by(changes.c.id))

    async def undone_by(self, entry: Entry) -> list[Entry]:
        query = _JOINED.where(changes.c.undone_by == entry.id)
        return await self._find(query.order_by(changes.c.id))

    async def undoers(self, entry_ids: Collection[int]) -> dict[int, str]:
        """Who made each of these entries."""
        if not entry_ids:
            return {}
        query = select(entries.c.id, members.c.name).join_from(entries, members, _BY_ACTOR)
        rows = await self._connection.execute(query.where(entries.c.id.in_(entry_ids)))
        return {row.id: row.name for row in rows}

    async def notices(self, limit: int) -> list[Entry]:
        """What waits in the GM's inbox, newest first."""
        query = self._newest(None, limit).where(literal_column("notice"))
        return await self._find(query.where(changes.c.undone_by.is_(None)))

    async def altered(self, character: Character, limit: int) -> list[Entry]:
        """A character's newest changes in force that altered the sheet."""
        query = self._newest(character, limit).where(_IN_FORCE, changes.c.after.is_not(None))
        return await self._find(query)

    async def everything(self) -> list[Entry]:
        """Oldest first. A dawn at which nothing was rolled has no changes, and is left out."""
        return await self._find(self._of().order_by(changes.c.id))

    async def about(self, member_id: int) -> list[Entry]:
        """What a member did, or what befell their characters, as far as a player may see it."""
        owned = select(characters.c.id).where(characters.c.owner == member_id)
        theirs = or_(
            entries.c.actor_id == member_id,
            entries.c.roller_id == member_id,
            changes.c.character_id.in_(owned),
        )
        return await self._find(
            self._of().where(theirs, _seen_by(member_id)).order_by(changes.c.id)
        )
