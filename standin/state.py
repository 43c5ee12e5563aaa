"""What the stand-in knows, and ways to wait until that changes."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Callable

from discord import ChannelType

from standin.guilds import Channel, DirectChannel, Guild, Json, Person
from standin.limits import Limits
from standin.messages import Exchange, Message, Upload
from standin.process import PATIENCE, Process

TOKEN = "made-up.token.for-tests"


class State:
    def __init__(self) -> None:
        self.address, self.token = "", TOKEN
        self.bot = Person("bot", bot=True)
        # Seconds allowed for a first response. Discord's 3 would make a busy machine fail tests.
        self.deadline = math.inf
        # Seconds that `until` waits.
        self.patience = PATIENCE
        # Seconds from a post's arrival until its answer.
        self.latency = 0.0
        # For every process that it starts.
        self.settings: dict[str, str] = {}
        self.commands: list[Json] = []
        self.guilds: dict[int, Guild] = {}
        self.channels: dict[int, Channel] = {}
        self._direct: dict[int, DirectChannel] = {}
        self.exchanges: dict[str, Exchange] = {}
        self.uploads: dict[str, Upload] = {}
        # Messages that answer no interaction.
        self.posted: dict[Channel, list[Message]] = defaultdict(list)
        self.processes: list[Process] = []
        self.limits = Limits()
        self._news = asyncio.Event()

    def direct(self, user_id: int) -> DirectChannel:
        """Discord opens this even for someone who takes no direct messages."""
        if user_id not in self._direct:
            guild, person = next(
                (g, one) for g in self.guilds.values() for one in g.people if one.id == user_id
            )
            channel = DirectChannel(guild, person.name, ChannelType.private, person=person)
            self._direct[user_id] = self.channels[channel.id] = channel
        return self._direct[user_id]

    def changed(self) -> None:
        self._news.set()
        self._news.clear()

    async def until(self, holds: Callable[[], object], what: object = "") -> None:
        """Wait for something that a request of the bot's will bring about."""
        try:
            async with asyncio.timeout(self.patience):
                while not holds():
                    await self._news.wait()
        except TimeoutError:
            logs = "".join(process.output[-3000:] for process in self.processes)
            raise TimeoutError(f"Waited in vain: {what}\n{logs}") from None

    async def says(self, exchange: Exchange, words: str) -> Exchange:
        await self.until(lambda: words in exchange.text, (words, exchange))
        return exchange

    async def posts(self, channel: Channel, words: str) -> Message:
        posted = self.posted[channel]
        await self.until(lambda: any(words in m.text for m in posted), (words, posted))
        return next(message for message in posted if words in message.text)
