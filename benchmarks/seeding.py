"""Filling a database with copies of template campaigns."""

import json
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager

from sqlalchemy import Table

from benchmarks.driver import Driver, Row, driver_of
from benchmarks.template import PARTY, Template, place
from bot.store.engine import Database
from bot.store.records import new_code
from bot.store.schema import bindings, campaigns, changes, characters, entries, members, mutations

_SEATS = PARTY + 1


async def seed(
    database: Database,
    templates: Sequence[Template],
    size: int,
    *,
    ledgers: int = 0,
    waves: int = 1,
) -> None:
    """Make `size` campaigns from the templates in turn.

    Each holds `ledgers` copies of the first template's ledger, end to end. Their dawns come in
    `waves`, a minute apart.
    """
    async with driver_of(database) as driver:
        async with driver.transaction(), _in_bulk(driver):
            for table in (campaigns, bindings, members, characters, mutations):
                await driver.load(table, _copies(table, templates, size, waves))
            await driver.load(entries, _entries(templates[0], size, ledgers))
            await driver.load(changes, _changes(templates[0], size, ledgers))
        if database.is_sqlite:
            await driver.run("PRAGMA wal_checkpoint(TRUNCATE)")
            return
        for table in (campaigns, members, characters, entries, changes):
            await driver.run(f"SELECT setval('{table.name}_id_seq', max(id)) FROM {table.name}")
        # As autovacuum would have done long before a real database grew so large.
        await driver.run("VACUUM ANALYZE")


@asynccontextmanager
async def _in_bulk(driver: Driver) -> AsyncIterator[None]:
    """Make a million rows quick to load, and leave all as it was."""
    if driver.is_sqlite:
        [(usual,)] = await driver.run("PRAGMA cache_size")
        await driver.run("PRAGMA cache_size = -200000")
        yield
        await driver.run(f"PRAGMA cache_size = {usual}")
        return
    keys = await driver.run(
        "SELECT conrelid::regclass::text, conname, pg_get_constraintdef(oid)"
        " FROM pg_constraint WHERE contype = 'f'"
    )
    for table, name, _ in keys:
        await driver.run(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
    yield
    for table, name, definition in keys:
        await driver.run(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")


def _member(campaign: int, member: int | None) -> int | None:
    return member and (campaign - 1) * _SEATS + member


def _character(campaign: int, character: int | None) -> int | None:
    return character and (campaign - 1) * PARTY + character


def _copies(table: Table, templates: Sequence[Template], size: int, waves: int) -> Iterator[Row]:
    for n in range(1, size + 1):
        template, at = templates[(n - 1) % len(templates)], place(n, 0)
        for row in template.rows[table]:
            if table is campaigns:
                wave = (n - 1) * waves // size
                own = {"set:dawn": f"06:{wave:02}", "set:report_channel": str(at.channel)}
                state = json.dumps(json.loads(row["state"]) | own, separators=(",", ":"))
                due = row["next_dawn_at"] + 60 * wave
                yield row | {"id": n, "guild_id": at.guild, "state": state, "next_dawn_at": due}
            elif table is bindings:
                yield row | {"channel_id": at.channel, "campaign_id": n}
            elif table is members:
                user = at.user + row["user_id"] % 10
                yield row | {"id": _member(n, row["id"]), "campaign_id": n, "user_id": user}
            elif table is characters:
                owner = _member(n, row["owner"])
                yield row | {"id": _character(n, row["id"]), "campaign_id": n, "owner": owner}
            else:
                yield row | {"character_id": _character(n, row["character_id"])}


def _interleaved(rows: list[Row], size: int, ledgers: int) -> Iterator[tuple[int, Row, int]]:
    """Campaigns take turns, so that each one's rows lie as far apart as they would in life."""
    return ((copy, row, n) for copy in range(ledgers) for row in rows for n in range(1, size + 1))


def _distinct_codes() -> Iterator[str]:
    """Among a million codes, two are usually the same."""
    seen = set()
    while True:
        if (code := new_code()) not in seen:
            seen.add(code)
            yield code


def _entries(template: Template, size: int, ledgers: int) -> Iterator[Row]:
    codes = _distinct_codes()
    for number, (copy, row, n) in enumerate(_interleaved(template.rows[entries], size, ledgers), 1):
        yield row | {
            "id": number,
            "campaign_id": n,
            "code": next(codes),
            "actor_id": _member(n, row["actor_id"]),
            "roller_id": _member(n, row["roller_id"]),
            "interaction_id": row["actor_id"] and 10**17 + number,
            "dawn_date": row["dawn_date"] and f"{row['dawn_date']}/{copy}",
        }


def _changes(template: Template, size: int, ledgers: int) -> Iterator[Row]:
    length = len(template.rows[entries])
    for number, (copy, row, n) in enumerate(_interleaved(template.rows[changes], size, ledgers), 1):
        yield row | {
            "id": number,
            "entry_id": (copy * length + row["entry_id"] - 1) * size + n,
            "campaign_id": n,
            "character_id": _character(n, row["character_id"]),
        }
