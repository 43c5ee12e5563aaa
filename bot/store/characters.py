"""Characters, whose flat fields are spread over columns, mutation rows and one JSON value."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

from sqlalchemy import Select, bindparam, case, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.sheet import Mark
from bot.store.prepared import Prepared, Write, write
from bot.store.records import Character, Fields
from bot.store.schema import Json, characters, members, mutations

SHEET_VERSION = 1
# The fields that have columns, with their defaults.
_COLUMNS: Fields = {
    "name": "",
    "owner": None,
    "npc": False,
    "hidden": False,
    "deleted": False,
    "score": 0,
    "pool": 0,
}
_MARK: Fields = asdict(Mark(name=""))
_SAVE = Prepared(update(characters).where(characters.c.id == bindparam("character")))
_CLEAR_MARKS = Prepared(
    delete(mutations).where(
        mutations.c.character_id == bindparam("character"),
        mutations.c.position >= bindparam("start"),
    )
)
_ADD_MARKS = Prepared(insert(mutations))


@cache
def _query(dialect: str, by: str) -> Select[*tuple[Any, ...]]:
    """Marks come along as JSON, which spares each command a second statement."""
    gather, array = (
        (func.json_group_array, func.json_array)
        if dialect == "sqlite"
        else (func.json_agg, func.json_build_array)
    )
    marks = select(gather(array(mutations.c.position, *mutations.c[tuple(_MARK)]), type_=Json))
    own = marks.where(mutations.c.character_id == characters.c.id).scalar_subquery()
    bulk: list[Any] = [characters.c.sheet, own]
    if by == "listing":
        meant = (characters.c.key == bindparam("key")) | (characters.c.name == bindparam("name"))
        bulk = [case((meant, part)) for part in bulk]
    query = select(
        *characters.c["campaign_id", "id", "key"],
        bulk[0].label("sheet"),
        bulk[1].label("marks"),
        members.c.user_id,
        members.c.name.label("player_name"),
        *characters.c[tuple(_COLUMNS)],
    ).outerjoin_from(characters, members, members.c.id == characters.c.owner)
    in_play = (characters.c.campaign_id == bindparam("ids")) & ~characters.c.deleted
    wanted = {
        "campaign": in_play,
        "listing": in_play,
        "one": characters.c.id == bindparam("ids"),
        "campaigns": characters.c.campaign_id.in_(bindparam("ids")) & ~characters.c.deleted,
        "archive": characters.c.campaign_id == bindparam("ids"),
        "ids": characters.c.id.in_(bindparam("ids")),
    }
    return query.where(wanted[by]).order_by(characters.c.id)


@cache
def _prepared(dialect: str, by: str) -> Prepared:
    return Prepared(_query(dialect, by))


async def _rows(
    connection: AsyncConnection, by: str, ids: int | Sequence[int], **more: str
) -> Sequence[Any]:
    dialect = connection.dialect.name
    if isinstance(ids, int):
        return await _prepared(dialect, by).rows(connection, {"ids": ids, **more})
    return (await connection.execute(_query(dialect, by), {"ids": ids})).all()


def _character(row: Any) -> Character:
    # By place, which for a dawn's thousands of rows is far quicker than by name.
    _campaign, character_id, key, sheet, marks, user_id, player_name, *columns = row
    fields = sheet | {name: value for name, value in zip(_COLUMNS, columns, strict=True) if value}
    if marks:
        fields["marks"] = [
            {name: value for name, value in zip(_MARK, mark, strict=True) if value}
            for _position, *mark in sorted(marks)
        ]
    return Character(character_id, key, fields, user_id, player_name)


def row_of(character: Character) -> Fields:
    fields = character.fields
    sheet = {k: v for k, v in fields.items() if k not in _COLUMNS and k != "marks"}
    return {name: fields.get(name, default) for name, default in _COLUMNS.items()} | {
        "sheet": sheet
    }


async def in_campaign(
    connection: AsyncConnection, campaign_id: int, *, deleted: bool = False
) -> list[Character]:
    """In order of creation."""
    rows = await _rows(connection, "archive" if deleted else "campaign", campaign_id)
    return [_character(row) for row in rows]


async def listed(
    connection: AsyncConnection, campaign_id: int, key: str, name: str
) -> list[Character]:
    """As `in_campaign`, but only those with that key or that very name are loaded."""
    rows = await _rows(connection, "listing", campaign_id, key=key, name=name)
    return [_only_listed(row) if row.sheet is None else _character(row) for row in rows]


def _only_listed(row: Any) -> Character:
    listing = {"name": row.name, "hidden": True} if row.hidden else {"name": row.name}
    character = Character(row.id, row.key, {}, row.user_id, row.player_name, listing)
    del character.fields
    return character


async def load(connection: AsyncConnection, some: Iterable[Character]) -> None:
    """Give their fields to those who are only listed."""
    lacking = {character.id: character for character in some if character.listing}
    for character_id, whole in (await by_ids(connection, lacking)).items():
        lacking[character_id].fields, lacking[character_id].listing = whole.fields, None


async def in_campaigns(
    connection: AsyncConnection, campaign_ids: Sequence[int]
) -> dict[int, list[Character]]:
    found = defaultdict(list)
    for row in await _rows(connection, "campaigns", campaign_ids):
        found[row.campaign_id].append(_character(row))
    return found


async def by_ids(connection: AsyncConnection, ids: Collection[int]) -> dict[int, Character]:
    if len(ids) == 1:
        rows = await _rows(connection, "one", next(iter(ids)))
    else:
        rows = await _rows(connection, "ids", list(ids)) if ids else ()
    return {row.id: _character(row) for row in rows}


async def add(connection: AsyncConnection, campaign_id: int, character: Character) -> None:
    values = {"campaign_id": campaign_id, "key": character.key, "sheet_version": SHEET_VERSION}
    result = await connection.execute(
        insert(characters).returning(characters.c.id), values | row_of(character)
    )
    character.id = result.scalar_one()
    await write(connection, adding_marks({character: 0}))


def saving(changed: Collection[Character]) -> Write:
    """All but their marks."""
    return Write(_SAVE, [row_of(c) | {"character": c.id} for c in changed])


def clearing_marks(starts: Mapping[int, int]) -> Write:
    """For each character's id, the marks from that place on."""
    return Write(_CLEAR_MARKS, [{"character": n, "start": at} for n, at in starts.items()])


def adding_marks(marked: Mapping[Character, int]) -> Write:
    rows = [
        _MARK | mark | {"character_id": character.id, "position": position}
        for character, start in marked.items()
        for position, mark in enumerate(character.fields.get("marks", ())[start:], start)
    ]
    return Write(_ADD_MARKS, rows)
