"""A GM's private messages and offers. Their words are kept here, and never in the ledger."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, fields
from enum import StrEnum

from sqlalchemy import ColumnElement, delete, exists, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.records import new_code
from bot.store.schema import campaigns, changes, characters, entries, members, whispers


class Answer(StrEnum):
    """The values are stored and exported."""

    ACCEPTED = "accepted"
    REFUSED = "refused"
    REPLIED = "replied"
    DISMISSED = "dismissed"


@dataclass
class Whisper:
    campaign_id: int
    character_id: int
    # The player who was whispered to. It stays theirs, whoever plays the character later.
    member_id: int
    at: int
    text: str
    voice: str = ""
    points: int = 0
    # What the campaign's rules call those points.
    score_name: str = ""
    bonus: int = 0
    days: int = 0
    answer: str | None = None
    reply: str = ""
    # The code of the entry that accepted it.
    entry: str | None = None
    # Whether it is in the GMs' inbox.
    notice: bool = True
    # From when it comes with its player's next command.
    due_at: int = 0
    sender_id: int | None = None
    interaction_id: int | None = None
    code: str = field(default_factory=new_code)

    @property
    def is_offer(self) -> bool:
        return bool(self.points or self.bonus)


@dataclass(frozen=True)
class Addressed:
    """A whisper with the names that it is shown under."""

    whisper: Whisper
    campaign: str
    character: str
    key: str
    hidden: bool
    user_id: int
    # Whether a GM has undone the entry that accepted it.
    undone: bool


_OWN = whispers.c[tuple(one.name for one in fields(Whisper))]
_JOINED = (
    whispers.join(campaigns, campaigns.c.id == whispers.c.campaign_id)
    .join(characters, characters.c.id == whispers.c.character_id)
    .join(members, members.c.id == whispers.c.member_id)
)
_UNDONE = exists().where(
    entries.c.campaign_id == whispers.c.campaign_id,
    entries.c.code == whispers.c.entry,
    changes.c.entry_id == entries.c.id,
    changes.c.undone_by.is_not(None),
)
_WAITS = whispers.c.answer.is_(None)


async def _find(connection: AsyncConnection, *wanted: ColumnElement[bool]) -> list[Addressed]:
    """The oldest first."""
    names = campaigns.c.name, *characters.c["name", "key", "hidden"], members.c.user_id, _UNDONE
    query = select(*_OWN, *names).select_from(_JOINED).where(*wanted).order_by(whispers.c.id)
    rows = await connection.execute(query)
    return [Addressed(Whisper(*row[: len(_OWN)]), *row[len(_OWN) :]) for row in rows]


def _this(campaign_id: int, code: str) -> ColumnElement[bool]:
    return (whispers.c.campaign_id == campaign_id) & (whispers.c.code == code)


async def get(connection: AsyncConnection, campaign_id: int, code: str) -> Addressed | None:
    return next(iter(await _find(connection, _this(campaign_id, code))), None)


async def in_campaign(connection: AsyncConnection, campaign_id: int) -> list[Addressed]:
    return await _find(connection, whispers.c.campaign_id == campaign_id)


async def in_inbox(connection: AsyncConnection, campaign_id: int) -> list[Addressed]:
    return await _find(connection, whispers.c.campaign_id == campaign_id, whispers.c.notice)


async def to_member(connection: AsyncConnection, member_id: int) -> list[Addressed]:
    return await _find(connection, whispers.c.member_id == member_id)


async def due(
    connection: AsyncConnection, guild_id: int, user_id: int, now: int
) -> list[Addressed]:
    theirs = (campaigns.c.guild_id == guild_id) & (members.c.user_id == user_id)
    live = campaigns.c.deleted_at.is_(None)
    return await _find(connection, theirs, live, _WAITS, whispers.c.due_at <= now)


async def due_times(
    connection: AsyncConnection, guild_id: int | None = None
) -> dict[tuple[int, int], int]:
    """When each player's next whisper is due, by the ids of their server and themselves."""
    who = campaigns.c.guild_id, members.c.user_id
    query = select(*who, func.min(whispers.c.due_at)).select_from(_JOINED).where(_WAITS)
    if guild_id:
        query = query.where(campaigns.c.guild_id == guild_id)
    rows = await connection.execute(query.group_by(*who))
    return {(guild, user): due_at for guild, user, due_at in rows}


async def add(connection: AsyncConnection, new: Sequence[Whisper]) -> None:
    await connection.execute(insert(whispers), [asdict(whisper) for whisper in new])


async def change(connection: AsyncConnection, whisper: Whisper, **values: object) -> None:
    query = update(whispers).where(_this(whisper.campaign_id, whisper.code))
    await connection.execute(query.values(values))


async def remove(connection: AsyncConnection, whisper: Whisper) -> None:
    await connection.execute(delete(whispers).where(_this(whisper.campaign_id, whisper.code)))


async def withdraw(connection: AsyncConnection, character_ids: Collection[int]) -> None:
    """Remove those that wait for these characters."""
    if character_ids:
        theirs = whispers.c.character_id.in_(character_ids)
        await connection.execute(delete(whispers).where(theirs, _WAITS))


async def erase_member(connection: AsyncConnection, member_id: int) -> None:
    """Remove what was whispered to them, and every trace of them from what they whispered."""
    await connection.execute(delete(whispers).where(whispers.c.member_id == member_id))
    sent = update(whispers).where(whispers.c.sender_id == member_id)
    await connection.execute(sent.values(sender_id=None, interaction_id=None))
