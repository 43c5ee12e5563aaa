"""Giving people their data, erasing it, and letting go of servers that have left."""

import asyncio
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.events import words
from bot.core.text import count
from bot.rules import SYSTEMS
from bot.service.caller import Caller
from bot.service.campaigns import KEPT_DAYS
from bot.service.clock import wind
from bot.service.exporting import as_download, character_summary
from bot.service.results import Download, Notice
from bot.service.seat import without_secrets
from bot.service.telling import events_of, plain
from bot.store import campaigns, characters, erasure, prompts
from bot.store.campaigns import Shards
from bot.store.engine import Database
from bot.store.history import History
from bot.store.records import Campaign, Member


async def export(database: Database, caller: Caller) -> Download:
    async with database.read() as connection:
        held = await erasure.memberships(connection, caller.user_id)
        parts = [
            await _held_in(connection, campaign, held[campaign.id])
            for campaign in await campaigns.by_ids(connection, list(held))
        ]
    text = f"All that I hold about you, in {count(len(parts), 'campaign')}, less any GM's secrets."
    document = {"user_id": str(caller.user_id), "campaigns": parts}
    return await asyncio.to_thread(as_download, text, "my-data", document)


async def _held_in(
    connection: AsyncConnection, campaign: Campaign, member: Member
) -> dict[str, Any]:
    system = SYSTEMS[campaign.system]
    everyone = await characters.in_campaign(connection, campaign.id, deleted=True)
    theirs = [c for c in everyone if c.fields.get("owner") == member.id and not c.hidden]
    history = (
        {
            "entry": entry.code,
            "at": datetime.fromtimestamp(entry.at, UTC).isoformat(),
            "day": entry.day,
            "character": change.character and change.character.name,
            "undone": change.undone_by is not None,
            "events": [plain(line) for e in events_of(change, secrets=False) if (line := words(e))],
        }
        for entry in await History(connection, campaign, everyone).about(member.id)
        for change in entry.changes
    )
    # A GM's prompts may be about secrets.
    waiting = [] if member.gm else await prompts.waiting(connection, campaign.id)
    known = {character.id for character in theirs}
    return {
        "server_id": str(campaign.guild_id),
        "campaign": campaign.name,
        "your_name": member.name,
        "gm": member.gm,
        "characters": [
            {"name": c.name, "deleted": c.deleted}
            | character_summary(without_secrets(system.sheet.model_validate(c.fields)).stored())
            for c in theirs
        ],
        "history": [told for told in history if told["events"]],
        "prompts": [
            [plain(line) for line in prompt.about]
            for prompt in waiting
            if prompt.member_id == member.id and prompt.character_id in known
        ],
    }


async def erase(database: Database, caller: Caller) -> Notice:
    async with database.write() as connection:
        held = await erasure.memberships(connection, caller.user_id)
        await campaigns.by_ids(connection, list(held), lock=True)
        for campaign_id, member in held.items():
            await erasure.erase_member(connection, campaign_id, member.id)
    await database.scrub()
    return Notice(f"Erased: your name, id and characters, in {count(len(held), 'campaign')}.")


async def note_presence(database: Database, guild_id: int, now: datetime, *, here: bool) -> None:
    """The bot has joined a server or been removed from it. An outage is neither."""
    async with database.write() as connection:
        found = await campaigns.in_guild(connection, guild_id, lock=True)
        changed = [campaign for campaign in found if here == bool(campaign.left_at)]
        for campaign in changed:
            campaign.left_at = None if here else int(now.timestamp())
            wind(campaign, now)
        await campaigns.save(connection, changed)


async def reconcile(
    database: Database, joined: Collection[int], now: datetime, shards: Shards
) -> None:
    """Catch up with joins and removals while the bot was down. Unavailable servers are joined."""
    async with database.read() as connection:
        known = await campaigns.guilds(connection, shards)
    for guild_id, left in known.items():
        if left == (guild_id in joined):
            await note_presence(database, guild_id, now, here=left)


async def purge(database: Database, joined: Collection[int], now: datetime, shards: Shards) -> None:
    """Erase campaigns that were deleted, or whose server removed the bot, long enough ago."""
    moment = int((now - timedelta(days=KEPT_DAYS)).timestamp())
    async with database.read() as connection:
        gone = await campaigns.gone_since(connection, moment, shards)
    for old in gone:
        async with database.write() as connection:
            for campaign in await campaigns.by_ids(connection, [old.id], lock=True):
                left_at = None if campaign.guild_id in joined else campaign.left_at
                if any(at and at <= moment for at in (campaign.deleted_at, left_at)):
                    await campaigns.erase(connection, campaign.id)
    if gone:
        await database.scrub()
