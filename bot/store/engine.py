"""Connections and transactions, for SQLite and PostgreSQL."""

import asyncio
import os
import sqlite3
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from pydantic_core import from_json, to_json
from sqlalchemy import URL, event, make_url
from sqlalchemy.exc import DisconnectionError, OperationalError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine
from sqlalchemy.util import await_

from bot.store.open_files import guard_files
from bot.store.prepared import SqliteConnection

_DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
}
_PRAGMAS = (
    "busy_timeout = 10000",
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    # Erased text must not linger in free pages.
    "secure_delete = ON",
    # Or a statement that changes many rows would first copy their pages to a temporary file.
    "temp_store = MEMORY",
)


def async_url(typed: str) -> URL:
    """A database URL with the async driver that the bot uses."""
    url = make_url(typed)
    url = url.set(drivername=_DRIVERS.get(url.drivername, url.drivername))
    if mode := url.query.get("sslmode"):
        url = url.difference_update_query(["sslmode"]).update_query_dict({"ssl": str(mode)})
    return url


def sqlite_uri(path: PurePath, mode: str) -> str:
    """`Path.as_uri` would make a network share's server the URI's host, which SQLite refuses."""
    return f"file:{quote(os.fsencode(path), safe='')}?mode={mode}"


class Database:
    def __init__(self, url: str, *, visiting: bool = False) -> None:
        """A worker is only `visiting`: it may neither write to SQLite's file nor tidy its log."""
        self.visiting = visiting
        self.url = async_url(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        # As another process would name it.
        self.address = self.url.render_as_string(hide_password=False)
        self._turn: AbstractAsyncContextManager[Any] = nullcontext()
        self._next_piece = asyncio.Lock()
        if self.is_sqlite:
            file = Path(self.url.database or "").absolute()
            file.parent.mkdir(parents=True, exist_ok=True)
            self.address = self.url.set(database=str(file)).render_as_string()
            # SQLite has one writer. This lock serves in order of arrival, which its busy handler
            # does not.
            self._turn = asyncio.Lock()
            self._writer = self._sqlite("BEGIN IMMEDIATE", connections=1)
            self._reader = self._sqlite("BEGIN", connections=4)
        else:
            self._writer = self._postgres(connections=8)
            self._reader = self._postgres(connections=4, isolation_level="REPEATABLE READ")

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        """A transaction that commits unless it raises. Lock a campaign's row before changing it."""
        async with self._turn, self._writer.begin() as connection:
            yield connection

    @asynccontextmanager
    async def piece(self) -> AsyncIterator[AsyncConnection]:
        """As `write`, for one short part of long work. A command waits behind at most one part."""
        async with self._next_piece, self.write() as connection:
            yield connection

    @asynccontextmanager
    async def bare_writer(self) -> AsyncIterator[Any]:
        """The driver's own connection, for what cannot be done in a transaction."""
        async with self._next_piece, self._turn, self._writer.connect() as connection:
            yield (await connection.get_raw_connection()).driver_connection

    def read(self) -> AsyncConnection:
        """One snapshot, on a connection that never waits for a writer. Use with `async with`."""
        return self._reader.connect()

    async def close(self) -> None:
        await self._reader.dispose()
        await self._writer.dispose()

    def _engine(self, connections: int, **options: Any) -> AsyncEngine:
        return create_async_engine(
            self.url,
            pool_size=connections,
            max_overflow=0,
            pool_timeout=120,
            # The connection used last has its statements prepared and its pages cached.
            pool_use_lifo=True,
            json_serializer=lambda value: to_json(value).decode(),
            json_deserializer=from_json,
            # Parameters may be secrets or personal data, and errors are logged.
            hide_parameters=True,
            **options,
        )

    def _postgres(self, connections: int, **options: Any) -> AsyncEngine:
        engine = self._engine(connections, **options)

        @event.listens_for(engine.sync_engine, "checkout")
        def replace_if_closed(connection: Any, *_: Any) -> None:
            # The driver has seen a restarted server hang up, so this needs no ping.
            if connection.driver_connection.is_closed():
                raise DisconnectionError

        return engine

    def _sqlite(self, begin: str, connections: int) -> AsyncEngine:
        engine = self._engine(connections, pool_reset_on_return=None)

        @event.listens_for(engine.sync_engine, "do_connect")
        def choose_mode(_: Any, __: Any, arguments: list[str], options: dict[str, Any]) -> None:
            options["factory"] = SqliteConnection
            if self.visiting:
                arguments[0] = sqlite_uri(Path(self.url.database or "").resolve(), "ro")
                options["uri"] = True

        @event.listens_for(engine.sync_engine, "connect")
        def prepare(connection: Any, _: Any) -> None:
            # Left to itself, the driver begins too late, and concurrent updates are lost.
            connection.isolation_level = None
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")

        @event.listens_for(engine.sync_engine, "begin")
        def start(connection: Any) -> None:
            # SQLAlchemy would make three trips to the driver's thread.
            try:
                await_(connection.connection.driver_connection.execute_fetchall(begin))
            except sqlite3.Error as error:
                raise OperationalError(begin, None, error) from error

        @event.listens_for(engine.sync_engine, "reset")
        def roll_back_if_open(connection: Any, *_: Any) -> None:
            if connection.driver_connection.in_transaction:
                connection.rollback()

        guard_files(engine.sync_engine, Path(self.url.database or ""))
        return engine
