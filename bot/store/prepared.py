"""Statements that every command runs, compiled once and handed straight to the driver.

SQLAlchemy makes three or four trips to aiosqlite's thread for a statement that needs one, and
its own work on a short statement costs more than either database's.
"""

import sqlite3
from collections import namedtuple
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Boolean, Delete, Dialect, Insert, Select, Update
from sqlalchemy.exc import DBAPIError, IntegrityError, OperationalError
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlalchemy.sql.compiler import SQLCompiler

Values = dict[str, Any]
Statement = Select[*tuple[Any, ...]] | Insert | Update | Delete
# PostgreSQL's classes of error that are no fault of the statement: connection, disk, shutdown.
_SERVER_TROUBLE = ("08", "53", "57", "58")
# In place of SQL, it says that each row is a statement with its own rows.
_SEVERAL = "several"


class _Compiled:
    def __init__(self, statement: Statement, dialect: Dialect, names: Sequence[str]) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=list(names))
        assert isinstance(compiled, SQLCompiler)
        self.sql = compiled.string
        self._constants = {k: v for k, v in compiled.params.items() if v is not None}
        self._names = list(compiled.positiontup or ())
        kinds = (compiled.binds[name].type for name in self._names)
        # Both drivers take a bool, and a None, as it is.
        self._writers = [
            (place, write)
            for place, kind in enumerate(kinds)
            if not isinstance(kind, Boolean)
            if (write := kind.dialect_impl(dialect).bind_processor(dialect))
        ]
        self._readers = [
            column.type.dialect_impl(dialect).result_processor(dialect, None)
            for column in statement.exported_columns
        ]
        columns = [str(name) for name in statement.exported_columns.keys()]  # noqa: SIM118
        self._row: Any = namedtuple("_row", columns, rename=True)  # type: ignore[misc]

    def bind(self, values: Values) -> list[Any]:
        given = self._constants | values
        bound = [given[name] for name in self._names]
        for place, write in self._writers:
            if bound[place] is not None:
                bound[place] = write(bound[place])
        return bound

    def read(self, row: Sequence[Any]) -> Any:
        values = zip(self._readers, row, strict=True)
        return self._row._make([read(value) if read else value for read, value in values])


class Prepared:
    """Gives the same rows and errors as `connection.execute`. It cannot take an `IN` list."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self._compiled: dict[tuple[str, ...], _Compiled] = {}

    async def rows(self, connection: AsyncConnection, values: Values) -> Sequence[Any]:
        driver = _in_transaction(connection)
        if driver is None:
            return (await connection.execute(self.statement, values)).all()
        compiled = self.compiled_for(connection.dialect, values)
        fetch = (
            driver.execute_fetchall(compiled.sql, compiled.bind(values))
            if connection.dialect.name == "sqlite"
            else driver.fetch(compiled.sql, *compiled.bind(values))
        )
        return [compiled.read(row) for row in await _run(connection, driver, compiled.sql, fetch)]

    async def each(self, connection: AsyncConnection, rows: Sequence[Values]) -> None:
        """Run once for each of the rows, which all have the same keys."""
        await write(connection, Write(self, rows))

    def compiled_for(self, dialect: Dialect, values: Values) -> _Compiled:
        key = dialect.name, *values
        if key not in self._compiled:
            self._compiled[key] = _Compiled(self.statement, dialect, list(values))
        return self._compiled[key]


class Write(NamedTuple):
    """A statement that is to be run once for each of the rows, which all have the same keys."""

    prepared: Prepared
    rows: Sequence[Values]


class SqliteConnection(sqlite3.Connection):
    """aiosqlite has no call that takes several statements, so `executemany` is made to."""

    def executemany(self, sql: str, rows: Iterable[Any], /) -> sqlite3.Cursor:
        cursor = self.cursor()
        for statement, its_rows in rows if sql == _SEVERAL else [(sql, rows)]:
            cursor.executemany(statement, its_rows)
        return cursor


async def write(connection: AsyncConnection, *writes: Write) -> None:
    """Make them in order, until one fails. On SQLite that takes one trip to the driver's thread."""
    driver, bound = _in_transaction(connection), []
    for prepared, rows in (one for one in writes if one.rows):
        if driver is None:
            await connection.execute(prepared.statement, rows)
        else:
            compiled = prepared.compiled_for(connection.dialect, rows[0])
            bound.append((compiled.sql, [compiled.bind(row) for row in rows]))
    if bound and connection.dialect.name == "sqlite":
        script = "; ".join(sql for sql, _ in bound)
        await _run(connection, driver, script, driver.executemany(_SEVERAL, bound))
        return
    for sql, values in bound:
        await _run(connection, driver, sql, driver.executemany(sql, values))


def _in_transaction(connection: AsyncConnection) -> Any:
    """The driver's connection, or None if SQLAlchemy is yet to send its BEGIN."""
    assert connection.sync_connection
    driver: Any = connection.sync_connection.connection.driver_connection
    is_sqlite = connection.dialect.name == "sqlite"
    return driver if (driver.in_transaction if is_sqlite else driver.is_in_transaction()) else None


async def _run(connection: AsyncConnection, driver: Any, sql: str, work: Any) -> Any:
    try:
        return await work
    except Exception as error:
        state = getattr(error, "sqlstate", None) or ""
        lost = connection.dialect.name != "sqlite" and driver.is_closed()
        if lost:
            await connection.invalidate()
        if isinstance(error, sqlite3.IntegrityError) or state.startswith("23"):
            raise IntegrityError(sql, None, error) from error
        if lost or isinstance(error, sqlite3.OperationalError) or state.startswith(_SERVER_TROUBLE):
            raise OperationalError(sql, None, error, connection_invalidated=lost) from error
        raise DBAPIError(sql, None, error) from error
