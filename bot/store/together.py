"""An entry's rows in one PostgreSQL statement, since round trips are most of a command's time."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import Table, bindparam, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.prepared import Prepared, Values
from bot.store.schema import changes, entries


async def write_together(
    connection: AsyncConnection,
    entry: Values,
    its_changes: Sequence[Values],
    saved: Sequence[tuple[Table, Values]],
) -> int:
    """Add an entry and its changes, update the `saved` rows by their `id`, and give its own id."""
    rows = [(entries, entry), *((changes, row) for row in its_changes), *saved]
    statement = _statement(tuple((table, *row) for table, row in rows))
    values = {f"{name}_{n}": row[name] for n, (_, row) in enumerate(rows) for name in row}
    [(entry_id,)] = await statement.rows(connection, values)
    return int(entry_id)


@cache
def _statement(shape: tuple[tuple[Any, ...], ...]) -> Prepared:
    """`shape` has each row's table and column names."""
    rows: list[tuple[Table, Values]] = [
        (table, {name: bindparam(f"{name}_{n}", type_=table.c[name].type) for name in names})
        for n, (table, *names) in enumerate(shape)
    ]
    added = select(insert(entries).values(rows[0][1]).returning(entries.c.id).cte())
    # One insert for all the changes, so that their ids keep their order.
    linked = [
        row | {"entry_id": added.scalar_subquery()} for table, row in rows if table is changes
    ]
    updates = (
        update(table).where(table.c.id == row.pop("id")).values(row).cte()
        for table, row in rows[1 + len(linked) :]
    )
    return Prepared(added.add_cte(insert(changes).values(linked).cte(), *updates))
