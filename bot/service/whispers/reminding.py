"""Which whispers come with a player's command."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from weakref import WeakValueDictionary

from bot.store.engine import Database
from bot.store.waiting import whispers
from bot.store.waiting.whispers import Addressed

# A private reply is lost when Discord is closed, so one that is not answered comes again.
AGAIN_SECONDS = 3600
# Each is a message of its own.
_AT_ONCE = 5
Show = Callable[[Addressed], Awaitable[bool]]


class Listeners:
    """Who has a whisper waiting, kept in memory so that nobody else's command costs a query.

    It may list too many, since the database is asked before anything is shown.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._due: dict[tuple[int, int], int] = {}
        self._turns: WeakValueDictionary[tuple[int, int], asyncio.Lock] = WeakValueDictionary()

    async def load(self, guild_id: int | None = None) -> None:
        async with self._database.read() as connection:
            found = await whispers.due_times(connection, guild_id)
        for player, due_at in found.items():
            self.note(*player, due_at)

    def note(self, guild_id: int, user_id: int, due_at: int = 0) -> None:
        player = guild_id, user_id
        self._due[player] = min(due_at, self._due.get(player, due_at))

    async def bring(self, guild_id: int, user_id: int, now: int, show: Show) -> None:
        """Show a player what is due. If `show` says that it failed, that whisper stays due."""
        player = guild_id, user_id
        # Of two commands at once, the second brings only what the first could not.
        async with self._turns.setdefault(player, asyncio.Lock()):
            if self._due.get(player, math.inf) <= now:
                await self._bring(guild_id, user_id, now, show)

    async def _bring(self, guild_id: int, user_id: int, now: int, show: Show) -> None:
        del self._due[guild_id, user_id]
        try:
            async with self._database.read() as connection:
                due = await whispers.due(connection, guild_id, user_id, now)
            for one in [one for one in due if not one.hidden][:_AT_ONCE]:
                if await show(one):
                    async with self._database.write() as connection:
                        await whispers.change(connection, one.whisper, due_at=now + AGAIN_SECONDS)
            await self.load(guild_id)
        except BaseException:
            self.note(guild_id, user_id)
            raise
