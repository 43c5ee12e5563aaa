"""Runs migrations on the bot's own connection or, for the alembic command, on DATABASE_URL."""

import asyncio

from alembic import context
from sqlalchemy import Connection

from bot.settings import Settings
from bot.store.engine import Database
from bot.store.schema import metadata


def run(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, render_as_batch=True)
    with context.begin_transaction():
        context.run_migrations()


async def connect_and_run() -> None:
    database = Database(Settings().database_url)
    try:
        async with database.write() as connection:
            await connection.run_sync(run)
    finally:
        await database.close()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    asyncio.run(connect_and_run())
