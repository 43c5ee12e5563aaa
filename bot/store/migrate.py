"""Bringing a database up to this release's schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, text

from bot.store.engine import Database

# A wheel carries the migrations inside the package, and a checkout at its top level.
_PACKAGED = Path(__file__).parent / "migrations"
SCRIPTS = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "migrations"


def alembic_config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    return config


async def migrate(database: Database) -> None:
    async with database.write() as connection:
        if not database.is_sqlite:
            # Shards that start together take turns.
            await connection.execute(text("SELECT pg_advisory_xact_lock(hashtext('migrate'))"))
        await connection.run_sync(lambda sync: command.upgrade(alembic_config(sync), "head"))
