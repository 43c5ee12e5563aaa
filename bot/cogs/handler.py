"""What every cog does with an interaction: name the caller, run a use case, show its result."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import discord
from discord import Interaction

from bot.cogs import remedies
from bot.cogs.channel_view import is_private_here, lacks_bot
from bot.cogs.direct import direct_caller
from bot.cogs.lateness import Lateness
from bot.cogs.respond import Fate, add_aside, ask, respond
from bot.core.errors import Refusal
from bot.core.options import tidy
from bot.core.text import clean
from bot.dawn import audience
from bot.dawn.courier import Courier, jump_link
from bot.dawn.places import not_a_member
from bot.service import dispatch, offload
from bot.service.access.caller import Caller
from bot.service.calls import posting
from bot.service.manage.characters import Player
from bot.service.play import odds
from bot.service.posts import delivery, table
from bot.service.requests import Act, Request
from bot.service.results import Asked, CallMade, Outcome, Placed, Posted, Report
from bot.service.whispers.reminding import Listeners
from bot.store.engine import Database
from bot.ui.failures import SEND_ERRORS, explain, named
from bot.ui.outcomes import outcome_reply
from bot.ui.reply import Reply, note, with_chart
from bot.ui.whispers import whisper_card

log = logging.getLogger(__name__)
T = TypeVar("T")
UseCase = Callable[..., Awaitable[T]]
Shown = Outcome | odds.Reckoned | Reply
_DOWNLOAD_SECONDS = 60
_DRAWING = "Drawing the chart"


def caller_of(interaction: Interaction, campaign_id: int | None = None) -> Caller:
    user, channel = interaction.user, interaction.channel
    if interaction.guild_id is None or not isinstance(user, discord.Member):
        raise Refusal("Campaigns live in servers. Use this command in one.")
    home = channel.parent if isinstance(channel, discord.Thread) else channel
    places = (
        interaction.channel_id,
        getattr(channel, "parent_id", None),
        getattr(home, "category_id", None),
    )
    return Caller(
        interaction.guild_id,
        tuple(filter(None, places)),
        user.id,
        clean(user.display_name),
        discord.utils.utcnow(),
        frozenset(role.id for role in user.roles),
        interaction.permissions.manage_guild or interaction.permissions.administrator,
        interaction.id,
        campaign_id,
        systems=offered_systems(interaction),
        enclosed=is_private_here(interaction),
        backup_days=interaction.client.settings.backup_days,  # type: ignore[attr-defined]
    )


def offered_systems(interaction: Interaction) -> tuple[str, ...]:
    """The host's SYSTEMS. With none named, all of them."""
    return tuple(interaction.client.settings.systems)  # type: ignore[attr-defined]


def player_of(member: discord.Member | discord.User | None) -> Player | None:
    if member and member.bot:
        raise Refusal("A bot cannot play. Choose a person.")
    return Player(member.id, clean(member.display_name)) if member else None


def text(typed: str | None) -> str | None:
    return clean(typed or "") or None


async def download(file: discord.Attachment) -> bytes:
    try:
        async with asyncio.timeout(_DOWNLOAD_SECONDS):
            return await file.read()
    except SEND_ERRORS as error:
        log.warning("A file was not downloaded: %s", named(error))
        raise Refusal(
            "I could not download that file from Discord. Nothing changed: attach it again."
        ) from None


class Handler:
    def __init__(self, database: Database, courier: Courier) -> None:
        self.database, self._courier = database, courier
        self._running: set[asyncio.Task[Any]] = set()
        self._closing = False
        self._lateness = Lateness()
        self.listeners = Listeners(database)

    async def show(
        self,
        interaction: Interaction,
        render: Callable[[T], Reply],
        use_case: UseCase[T | Reply],
        *arguments: Any,
        campaign_id: int | None = None,
        fate: Fate = Fate.KEPT,
        in_thread: bool = False,
    ) -> None:
        """Run `use_case(database, caller, *arguments)`, have `render` word its result, and send it.

        A result that is a `Reply` already is sent as it is. `in_thread` is for slow wording.
        """
        result: T | Reply | None = None
        caller: Caller | None = None
        fate = Fate.SPENT if remedies.tap_of(interaction) else fate

        async def work() -> Reply:
            nonlocal result, caller
            try:
                if self._closing:
                    raise Refusal("I am restarting. Nothing changed: try again in a minute.")
                caller = await self._caller(interaction, campaign_id)
                result = await use_case(self.database, caller, *arguments)
            except Refusal as refusal:
                if offered := await self._remedy(interaction, caller, refusal):
                    return offered
                raise
            if isinstance(result, Reply):
                return result
            reply = await asyncio.to_thread(render, result) if in_thread else render(result)
            if reply.chart:
                drawn = await offload.run(caller, reply.chart, doing=_DRAWING, brief=True)
                return with_chart(reply, *drawn)
            return reply

        task = asyncio.current_task()
        assert task
        self._running.add(task)
        try:
            if not await self._lateness.still_awaited(interaction):
                return
            message_id = await respond(interaction, work(), fate)
            if lacks_bot(interaction):
                await add_aside(interaction, note(f"⚠ {not_a_member(interaction.client)}"))
            await self.bring_whispers(interaction)
            try:
                if caller:
                    await self._after_reply(interaction, caller, result, message_id)
            except SEND_ERRORS as error:
                log.warning("A campaign's table was not found: %s", named(error))
            except Exception:
                log.exception("The posts of a command are left to the scheduler")
        finally:
            self._running.discard(task)

    async def open_form(
        self,
        interaction: Interaction,
        make: Callable[[Caller], Awaitable[discord.ui.Modal | Reply | None]],
        otherwise: Callable[[Interaction, int | None], Awaitable[None]] | None = None,
        campaign_id: int | None = None,
    ) -> None:
        """Answer with a form, or with why not. If none is needed, do `otherwise`.

        A form cannot follow a defer, so this has none.
        """
        caller = None
        try:
            caller = await self._caller(interaction, campaign_id)
            found = await make(caller)
        except Refusal as refusal:
            found = await self._remedy(interaction, caller, refusal) or explain(refusal)
        if isinstance(found, Reply):
            await interaction.response.send_message(**found.arguments(), ephemeral=True)
            await self.bring_whispers(interaction)
        elif found:
            await ask(interaction, found)
            # A form can be closed unsent.
            await remedies.put_back(self.database, interaction)
        elif otherwise:
            await otherwise(interaction, campaign_id)

    async def do(
        self, interaction: Interaction, use_case: UseCase[Shown], *arguments: Any, **how: Any
    ) -> None:
        await self.show(interaction, outcome_reply, use_case, *arguments, **how)

    async def say(self, interaction: Interaction, words: str, **how: Any) -> None:
        async def use_case(database: Database, caller: Caller) -> Reply:
            return note(words)

        await self.do(interaction, use_case, **how)

    async def request(self, interaction: Interaction, request: Request, **how: Any) -> None:
        await self.do(interaction, dispatch.perform, request, **how)

    async def act(
        self,
        interaction: Interaction,
        action: str,
        given: dict[str, Any],
        system: str | None = None,
    ) -> None:
        """Play an action from a command's options, the shared ones among them."""
        options = tidy(given)
        only_odds = options.pop("odds", False)
        shared = {
            name: options.pop(name)
            for name in ("character", "modifier", "twice", "dice", "secret", "call")
            if name in options
        }
        request = Act(action=action, system=system, options=options, **shared)
        if only_odds:
            await self.do(interaction, odds.show_odds, request)
        else:
            await self.request(interaction, request)

    async def _remedy(
        self, interaction: Interaction, caller: Caller | None, refusal: Refusal
    ) -> Reply | None:
        if caller and (reply := await remedies.offer(self.database, interaction, caller, refusal)):
            return reply
        await remedies.put_back(self.database, interaction)
        return None

    async def _caller(self, interaction: Interaction, campaign_id: int | None) -> Caller:
        if tap := remedies.tap_of(interaction):
            campaign_id = campaign_id or tap.line.campaign_id
        if campaign_id and interaction.guild_id is None:
            return await direct_caller(self.database, interaction, campaign_id)
        return caller_of(interaction, campaign_id)

    async def bring_whispers(self, interaction: Interaction) -> None:
        """Follow a reply with the whispers that wait for whoever asked for it."""
        guild_id, now = interaction.guild_id or 0, int(discord.utils.utcnow().timestamp())
        try:
            await self.listeners.bring(
                guild_id,
                interaction.user.id,
                now,
                lambda whisper: add_aside(interaction, whisper_card(whisper)),
            )
        except Exception:
            log.exception("Whispers are left for their player's next command")

    async def _after_reply(
        self, interaction: Interaction, caller: Caller, result: object, message_id: int | None
    ) -> None:
        """Send any posts that the result left. If this fails, the result is still saved."""
        now, here = discord.utils.utcnow(), interaction.channel_id or 0
        if isinstance(result, Placed):
            await self._find_table(interaction, result.campaign_id)
        elif isinstance(result, Posted):
            await self._courier.deliver(now, result.campaign_id)
        elif isinstance(result, Asked) and result.has_posts:
            await self._courier.deliver(now, result.prompt.campaign_id)
        elif isinstance(result, CallMade):
            if result.replied:
                await posting.note_reply(self.database, result.standing, here, message_id)
            await self._courier.deliver(now, result.standing.campaign.id)
        elif isinstance(result, Report):
            campaign = result.entry.campaign
            if table.may_have_moved(result, caller):
                await self._find_table(interaction, campaign.id, None if result.viewer.gm else here)
            if result.has_posts:
                link = jump_link(campaign.guild_id, here, message_id) if message_id else None
                await delivery.link_feed(self.database, result.entry, link, now)
                await self._courier.deliver(now, campaign.id)

    async def _find_table(
        self, interaction: Interaction, campaign_id: int, played_in: int | None = None
    ) -> None:
        if lacks_bot(interaction):
            return
        prospects = await table.prospects(self.database, campaign_id)
        found = await audience.find_table(interaction.client, prospects, played_in)
        at = int(discord.utils.utcnow().timestamp())
        if found and await table.settle(self.database, campaign_id, found, at) and not played_in:
            await add_aside(interaction, note(f"Its dawns are now told in <#{found}>."))

    async def finish(self) -> None:
        """Take no more work, and wait for the commands that are running."""
        self._closing = True
        if self._running:
            await asyncio.wait(self._running, timeout=20)
