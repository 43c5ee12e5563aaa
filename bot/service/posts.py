"""The outbox: digests and feed posts that are committed and not yet sent."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from bot.service.worlds import setting_of
from bot.store import campaigns, history, outbox
from bot.store.campaigns import Shards
from bot.store.engine import Database
from bot.store.records import Campaign, Entry

BATCH = 50
# If its sender dies or Discord fails, a post falls due again this much later.
RETRY_SECONDS = 120


@dataclass
class Parcel:
    """One message: a feed post, or all of a campaign's digests that are waiting."""

    campaign: Campaign
    kind: str
    post_ids: list[int] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    skipped_days: int = 0
    link: str | None = None
    # The same on every try, so that Discord can drop a repeat.
    nonce: str = ""
    # Set once it has been tried: what keeps the channel from taking it, or "" if it went.
    trouble: str | None = None

    @property
    def channel_id(self) -> int:
        setting = "report_channel" if self.kind == "digest" else "gm_channel"
        return int(setting_of(self.campaign, setting) or 0)


async def collect(
    database: Database, now: datetime, shards: Shards, campaign_id: int | None = None
) -> list[Parcel]:
    at = int(now.timestamp())
    async with database.write() as connection:
        posts = await outbox.claim(connection, at, at + RETRY_SECONDS, BATCH, shards, campaign_id)
    if not posts:
        return []
    async with database.read() as connection:
        ids = [post.campaign_id for post in posts]
        by_id = {campaign.id: campaign for campaign in await campaigns.by_ids(connection, ids)}
        found = await history.by_codes(connection, by_id, [c for p in posts for c in p.codes])
    entries = {(entry.campaign.id, entry.code): entry for entry in found}
    parcels: dict[tuple[int, int], Parcel] = {}
    for post in posts:
        if campaign := by_id.get(post.campaign_id):
            key = campaign.id, 0 if post.kind == "digest" else post.id
            parcel = parcels.setdefault(key, Parcel(campaign, post.kind, link=post.link))
            parcel.post_ids.append(post.id)
            parcel.entries += filter(None, (entries.get((campaign.id, c)) for c in post.codes))
            parcel.skipped_days += post.skipped_days
            parcel.nonce = f"{post.kind}{post.codes[-1]}{len(parcel.post_ids)}"
    return list(parcels.values())


async def settle(database: Database, parcels: Sequence[Parcel]) -> None:
    """Drop what was sent, and park what was refused until something changes."""
    sent = [post for parcel in parcels if parcel.trouble == "" for post in parcel.post_ids]
    refused = [post for parcel in parcels if parcel.trouble for post in parcel.post_ids]
    async with database.write() as connection:
        troubled = [p for p in parcels if p.trouble or (p.trouble == "" and p.campaign.trouble)]
        await campaigns.by_ids(connection, [parcel.campaign.id for parcel in troubled], lock=True)
        await outbox.remove(connection, sent)
        await outbox.put_off(connection, refused, None)
        for parcel in troubled:
            waiting = await outbox.of_campaign(connection, parcel.campaign.id)
            if parcel.trouble or all(post.due_at is not None for post in waiting):
                await campaigns.set_trouble(connection, parcel.campaign.id, parcel.trouble or None)


async def link_feed(database: Database, entry: Entry, link: str | None, now: datetime) -> None:
    """An entry's reply has been sent, so its feed post need not wait any longer."""
    async with database.write() as connection:
        for post in await outbox.of_campaign(connection, entry.campaign.id):
            if post.kind == "feed" and post.codes == [entry.code]:
                await outbox.release(connection, post.id, link, int(now.timestamp()))


async def retry_in_guild(database: Database, guild_id: int, now: datetime) -> None:
    """A channel or a role has changed, which may have mended a permission."""
    async with database.read() as connection:
        troubled = [c.id for c in await campaigns.in_guild(connection, guild_id) if c.trouble]
    if troubled:
        async with database.write() as connection:
            await outbox.retry_refused(connection, troubled, int(now.timestamp()))
