"""Running the bot for real: from the first look at the database to the signal that stops it."""

import asyncio
import gc
import logging
import signal
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack
from typing import Any

from bot.client import CorruptionBot
from bot.core.spells import loose_index
from bot.hosting.health import serving_health
from bot.hosting.startup_errors import NO_TOKEN, database_advice, discord_advice
from bot.intake.tables.bundled import bundled_tables
from bot.rules import SYSTEMS
from bot.rules.house.spell_lists import LISTS, spell_list
from bot.service import offload
from bot.settings import Settings
from bot.store.admin.problem import Problem
from bot.ui import charts

log = logging.getLogger(__name__)
# Logins that a crash loop must leave for the mended bot.
_SPARE_LOGINS = 50


async def run_bot(settings: Settings) -> None:
    if settings.discord_token is None:
        raise Problem(NO_TOKEN)
    with database_advice(settings.database_url):
        bot = CorruptionBot(settings)
    async with bot:
        await until_signal(_play(bot, settings.discord_token.get_secret_value()), bot.close)


async def _play(bot: CorruptionBot, token: str) -> None:
    # All that can fail on this machine does so before a login is spent.
    with database_advice(bot.settings.database_url):
        await bot.open_database()
    async with AsyncExitStack() as stack:
        if bot.settings.health_port:
            await stack.enter_async_context(serving_health(bot))
        # Not side by side, or each worker's thread would read its own copy of the tables.
        await asyncio.to_thread(warm_up)
        await offload.POOL.start(charts.warm_up, spare=True)
        with discord_advice():
            await bot.login(token)
            await _pace_logins(bot)
            await bot.connect()


def warm_up() -> None:
    tables = sum(len(bundled_tables(system)) for system in SYSTEMS.values())
    log.debug("Loaded %d tables", tables)
    for system in SYSTEMS.values():
        if spells := bundled_tables(system).get("spells"):
            loose_index(spells)
    for name in LISTS:
        loose_index(spell_list(name))
    # All this stays for good, and walking it would stall every full collection by 100 ms.
    gc.freeze()
    # More than a dawn's batch makes, so that it is freed without being walked.
    gc.set_threshold(30_000, 3)


async def _pace_logins(bot: CorruptionBot) -> None:
    _, _, limit = await bot.http.get_bot_gateway()
    shards = len(bot.settings.shard_ids or range(bot.settings.shard_count))
    if seconds := login_delay(limit["total"], limit["remaining"], limit["reset_after"], shards):
        log.warning(
            "Only %d of today's %d logins are left, so the bot waits %d seconds to connect. "
            "If it keeps restarting, look further up the log for the cause.",
            *(limit["remaining"], limit["total"], seconds),
        )
        await asyncio.sleep(seconds)


def login_delay(total: int, remaining: int, reset_after_ms: int, shards: int) -> float:
    """Discord resets a token that runs out of logins, so the second half must last the day."""
    if remaining - shards >= total / 2:
        return 0
    return reset_after_ms / 1000 / max((remaining - _SPARE_LOGINS) // shards, 1)


async def until_signal(
    work: Coroutine[Any, Any, None], finish: Callable[[], Awaitable[None]] | None = None
) -> None:
    """Run `work` to its end or, on SIGINT or SIGTERM, await `finish()` and then cancel it."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    # Windows has no loop.add_signal_handler.
    before = {
        number: signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    working, stopping = asyncio.create_task(work), asyncio.create_task(stop.wait())
    try:
        await asyncio.wait((working, stopping), return_when=asyncio.FIRST_COMPLETED)
        if working.done():
            return working.result()
        log.info("Stopping")
        if finish:
            await finish()
    finally:
        working.cancel()
        stopping.cancel()
        await asyncio.gather(working, stopping, return_exceptions=True)
        for number, handler in before.items():
            signal.signal(number, handler)
