"""One quiet server's `/cast`, on the real process, while other servers do their worst."""

import asyncio
import gzip
import json
import re
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from sqlalchemy import update

from benchmarks.noise import KINDS, Noise, Server, Work
from benchmarks.scratch import scratch, url_of
from benchmarks.seeding import seed
from benchmarks.template import FOUNDED, GM, LEDGER, Template, place
from benchmarks.timing import Figures, median_ms, require, timed
from bot.service.access.caller import Caller
from bot.service.transfer import exporting
from bot.store.engine import Database
from bot.store.erasing import scrubbing
from bot.store.schema import campaigns
from standin.service import stand_in

# Seconds between one cast's answer and the next cast, and between looks at memory.
_PAUSE, _LOOK = 0.02, 0.1


async def measure(
    postgres: str | None,
    played: Template,
    entries: int,
    ballast: int,
    kinds: Collection[str] = tuple(KINDS),
) -> Figures:
    """The long campaigns have `entries` each, and the database starts with `ballast` more."""
    decade = await _exported(played, entries)
    first = json.loads(decade)["ledger"][0]["code"]
    users = place(1, 0).user, place(1, GM).user
    figures: Figures = {}
    async with scratch(postgres) as database:
        await _weigh_down(database, played, ballast)
        with TemporaryDirectory(prefix="benchmark-") as folder:
            async with stand_in(Path(folder)) as discord:
                # With all kinds at once, the last job waits for every other.
                discord.patience *= len(KINDS)
                process = await discord.run(DATABASE_URL=url_of(database))
                quiet = await Server.playing(discord, "pathfinder")
                noise, pid = Noise(discord, decade, first, users), process.child.pid
                figures["idle"] = await _beside(quiet, pid, [lambda: asyncio.sleep(2)])
                for kind in kinds:
                    figures[kind] = await _beside(quiet, pid, [await KINDS[kind](noise)])
                together = [await KINDS[kind](noise) for kind in kinds]
                figures["together"] = await _beside(quiet, pid, together)
                require(" ERROR " not in process.output, process.output[-3000:])
        upkeep = await _vacuum(database)
    return upkeep | {
        "neighbours_slowest_cast_ms": max(one["slowest_cast_ms"] for one in figures.values()),
        "neighbours_peak_mb": max(one["peak_mb"] for one in figures.values()),
        "neighbours": figures,
    }


async def _exported(played: Template, entries: int) -> bytes:
    at = place(1, GM)
    async with scratch(None) as database:
        await seed(database, [played], 1, ledgers=entries // LEDGER)
        gm = Caller(at.guild, (at.channel,), at.user, "gm", FOUNDED)
        file = await exporting.write_file(database, gm)
    text = gzip.decompress(file.data) if file.filename.endswith(".gz") else file.data
    return msgspec.json.format(text, indent=-1)


async def _weigh_down(database: Database, played: Template, entries: int) -> None:
    """Campaigns whose servers have just removed the bot, so that they only take up room."""
    await seed(database, [played], entries // LEDGER, ledgers=1)
    async with database.write() as connection:
        await connection.execute(
            update(campaigns).values(next_dawn_at=None, left_at=int(time.time()))
        )


async def _beside(quiet: Server, pid: int, works: Sequence[Work]) -> Figures:
    busy = asyncio.ensure_future(timed(asyncio.gather(*(work() for work in works))))
    watching = asyncio.create_task(_peak_bytes(pid, busy))
    times: list[float] = []
    while not (times and busy.done()):
        cast = await quiet.type(quiet.ana, "/cast", "saved", spell="Sleep", level=1, dice="20")
        times.append(cast.seconds)
        await asyncio.sleep(_PAUSE)
    return {
        "slowest_cast_ms": 1000 * max(times),
        "median_cast_ms": median_ms(times),
        "casts": len(times),
        "work_s": await busy,
        "peak_mb": await watching / 10**6,
    }


async def _peak_bytes(pid: int, busy: "asyncio.Future[float]") -> int:
    peak = _resident_bytes(pid)
    while not (await asyncio.wait([busy], timeout=_LOOK))[0]:
        peak = max(peak, _resident_bytes(pid))
    return peak


def _resident_bytes(pid: int) -> int:
    """Of a process and its workers. A page that they share is counted once."""
    total = 0
    with suppress(FileNotFoundError, ProcessLookupError):
        status = Path(f"/proc/{pid}/smaps_rollup").read_text()
        total = 1024 * sum(map(int, re.findall(r"\bPss:\s*(\d+)", status)))
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(_resident_bytes(int(child)) for child in children.read_text().split())
    return total


async def _vacuum(database: Database) -> Figures:
    """The one pause that every server shares: the rewriting of the file after a day's erasures."""
    if not database.is_sqlite:
        return {}
    size = await asyncio.to_thread(Path(database.url.database or "").stat)
    tomorrow = datetime.now(UTC) + timedelta(hours=scrubbing.PROMISED_HOURS)
    return {
        "neighbours_database_mb": size.st_size / 10**6,
        "daily_vacuum_s": await timed(scrubbing.scrub(database, tomorrow)),
    }
