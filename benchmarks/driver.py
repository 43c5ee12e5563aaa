"""One of the bot's own connections, used with no SQLAlchemy in between."""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any

from pydantic_core import to_json
from sqlalchemy import JSON, Table

from bot.store.engine import Database

Row = dict[str, Any]


class Driver:
    """aiosqlite or asyncpg. Parameters are written `$1`."""

    def __init__(self, connection: Any, is_sqlite: bool) -> None:
        self._connection, self.is_sqlite = connection, is_sqlite

    async def run(self, sql: str, *values: object) -> Sequence[Any]:
        if self.is_sqlite:
            return list(await self._connection.execute_fetchall(sql.replace("$", "?"), values))
        return list(await self._connection.fetch(sql, *values))

    async def many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        await self._connection.executemany(sql.replace("$", "?") if self.is_sqlite else sql, rows)

    async def load(self, table: Table, rows: Iterable[Row]) -> None:
        """Insert whole rows, made by `flat`, by the quickest way that the driver has."""
        values = (tuple(row.values()) for row in rows)
        if self.is_sqlite:
            await self.many(insertion(table), values)
        else:
            await self._connection.copy_records_to_table(table.name, records=values)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[None]:
        await self.run("BEGIN IMMEDIATE" if self.is_sqlite else "BEGIN")
        yield
        await self.run("COMMIT")


@asynccontextmanager
async def driver_of(database: Database) -> AsyncIterator[Driver]:
    """A reader's connection has the same durability as the writer's, and leaves that one free."""
    async with database.read() as connection:
        raw = await connection.get_raw_connection()
        yield Driver(raw.driver_connection, database.is_sqlite)


def insertion(table: Table) -> str:
    names = ", ".join(f'"{column.name}"' for column in table.c)
    places = ", ".join(f"${n}" for n in range(1, len(table.c) + 1))
    return f"INSERT INTO {table.name} ({names}) VALUES ({places})"


def flat(table: Table, row: Mapping[Any, Any]) -> Row:
    """A row as the driver takes it, with its JSON as text."""
    return {
        name: to_json(value).decode()
        if value is not None and isinstance(table.c[name].type, JSON)
        else value
        for name, value in row.items()
    }
