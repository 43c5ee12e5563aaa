"""Posting what waits in the outbox. A post goes at least once, and is never dropped unsent."""

import asyncio
import logging
from datetime import datetime

import discord

from bot.core.text import listing
from bot.service import posts
from bot.service.posts import Parcel
from bot.store.campaigns import Shards
from bot.store.engine import Database
from bot.ui.digest import parcel_reply
from bot.ui.respond import SEND_ERRORS

log = logging.getLogger(__name__)
# All that the bot needs. Replies to commands need nothing; these are for digests and the feed.
NEEDED = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
}
PERMISSIONS = discord.Permissions(**dict.fromkeys(NEEDED, True))
# Batches to a round, so that a backlog of posts does not hold up the next dawns.
BATCHES = 30
Place = discord.abc.GuildChannel | discord.Thread


def missing_permissions(channel: Place) -> tuple[str, ...]:
    granted = channel.permissions_for(channel.guild.me)
    in_thread = isinstance(channel, discord.Thread)
    unneeded = "send_messages" if in_thread else "send_messages_in_threads"
    return tuple(n for key, n in NEEDED.items() if key != unneeded and not getattr(granted, key))


def open_to_all(channel: Place) -> bool:
    if isinstance(channel, discord.Thread):
        return not channel.is_private() and (not channel.parent or open_to_all(channel.parent))
    return channel.permissions_for(channel.guild.default_role).view_channel


class Courier:
    def __init__(self, client: discord.Client, database: Database, shards: Shards) -> None:
        self._client, self._database, self._shards = client, database, shards

    async def deliver(self, now: datetime, campaign_id: int | None = None) -> None:
        for _ in range(BATCHES):
            parcels = await posts.collect(self._database, now, self._shards, campaign_id)
            if not parcels:
                return
            by_campaign: dict[int, list[Parcel]] = {}
            for parcel in parcels:
                by_campaign.setdefault(parcel.campaign.id, []).append(parcel)
            await asyncio.gather(*map(self._send_in_order, by_campaign.values()))
            await posts.settle(self._database, parcels)
            now = max(now, discord.utils.utcnow())

    async def _send_in_order(self, parcels: list[Parcel]) -> None:
        # Discord bans an address that is refused too often, so a channel is asked once a round.
        refused: dict[int, str] = {}
        link = None
        for parcel in parcels:
            if parcel.kind == "feed" and any(entry.kind == "dawn" for entry in parcel.entries):
                parcel.link = link
            try:
                if parcel.channel_id not in refused:
                    link = await self._send(parcel)
                parcel.trouble = refused.get(parcel.channel_id, "")
            except (discord.Forbidden, discord.NotFound) as refusal:
                parcel.trouble = refused[parcel.channel_id] = self._trouble(parcel, refusal)
                log.warning(
                    "Campaign %s cannot be posted to (%s)", parcel.campaign.id, refusal.code
                )
            except SEND_ERRORS as error:
                log.warning(
                    "A post of campaign %s will be tried again: %r", parcel.campaign.id, error
                )
                return
            except Exception:
                log.exception("A post of campaign %s failed", parcel.campaign.id)

    async def _send(self, parcel: Parcel) -> str | None:
        campaign = parcel.campaign
        if not parcel.channel_id or campaign.deleted_at:
            return None
        secrets = parcel.kind == "feed" and not open_to_all(await self._place(parcel))
        reply = parcel_reply(parcel, secrets=secrets)
        if reply is None:
            return None
        # An archived thread is in no cache, and still takes posts.
        channel = self._client.get_partial_messageable(
            parcel.channel_id, guild_id=campaign.guild_id
        )
        sent = await channel.send(**reply.arguments(), nonce=parcel.nonce)
        return jump_link(campaign.guild_id, parcel.channel_id, sent.id)

    async def _place(self, parcel: Parcel) -> Place:
        found = self._client.get_channel(parcel.channel_id)
        found = found or await self._client.fetch_channel(parcel.channel_id)
        assert isinstance(found, Place)
        return found

    def _trouble(self, parcel: Parcel, refusal: discord.HTTPException) -> str:
        setting = "report_channel" if parcel.kind == "digest" else "gm_channel"
        other = f"`/campaign set setting:{setting} value:here`"
        if isinstance(refusal, discord.NotFound):
            return f"My `{setting}` has been deleted. Choose another with {other}."
        channel = self._client.get_channel(parcel.channel_id)
        missing = missing_permissions(channel) if isinstance(channel, Place) else ()
        needed = listing((f"**{name}**" for name in missing or NEEDED.values()), "and")
        return f"I cannot post in <#{parcel.channel_id}>. Give me {needed} there, or use {other}."


def jump_link(guild_id: int, channel_id: int, message_id: int) -> str:
    return f"https://discord.com/channels/{guild_id}/{channel_id}/{message_id}"
