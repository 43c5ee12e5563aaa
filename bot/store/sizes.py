"""How much a campaign holds, counted by the database so that nothing is loaded."""

from collections.abc import Collection
from functools import cache, reduce
from operator import add

from sqlalchemy import LargeBinary, bindparam, cast, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.prepared import Prepared
from bot.store.records import Fields
from bot.store.schema import characters, mutations

_TEXTS = ("name", "description", "effect", "source", "first_name")
# What a mark takes in a file besides its text, so that very many short ones count too.
MARK_OVERHEAD = 100


def of_marks(marks: Collection[Fields]) -> int:
    """In bytes of UTF-8."""
    parts = [mark.get(text, "") for mark in marks for text in _TEXTS]
    return MARK_OVERHEAD * len(marks) + len("".join(parts).encode())


@cache
def _all_marks(dialect: str) -> Prepared:
    """Every cast that adds to a long list of marks runs it."""
    text = reduce(add, mutations.c[_TEXTS])
    size = func.length(cast(text, LargeBinary)) if dialect == "sqlite" else func.octet_length(text)
    query = select(func.sum(size + MARK_OVERHEAD).label("size")).join_from(mutations, characters)
    campaign = characters.c.campaign_id == bindparam("campaign")
    return Prepared(query.where(campaign, ~characters.c.deleted))


async def of_all_marks(connection: AsyncConnection, campaign_id: int) -> int:
    """As `of_marks`, for every character who is not deleted."""
    rows = await _all_marks(connection.dialect.name).rows(connection, {"campaign": campaign_id})
    return int(rows[0].size or 0)


async def characters_ever(connection: AsyncConnection, campaign_id: int) -> int:
    """Deleted ones too."""
    query = select(func.count()).where(characters.c.campaign_id == campaign_id)
    return await connection.scalar(query) or 0
