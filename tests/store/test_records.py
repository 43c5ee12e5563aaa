from dataclasses import asdict
from datetime import timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select
from sqlalchemy.exc import IntegrityError

from bot.core.sheet import Mark
from bot.service.clock import dawns
from bot.store import campaigns, characters, ledger, schema
from bot.store.history import History
from bot.store.prepared import write
from bot.store.records import Campaign, Character, Entry
from tests.game import GM, Game

LARGEST_ID = 2**63 - 1


async def counts(database):
    async with database.read() as connection:
        return {
            name: await connection.scalar(select(func.count()).select_from(table))
            for name, table in schema.metadata.tables.items()
        }


async def played(database, guild_id, channel_id=None, name="Ashes"):
    game = Game(database, guild_id, channel_id)
    await game.found(clock="daily", name=name)
    await game.create()
    await game.act("gm adjust", by=GM, character="Mira", points=8)
    await dawns.run_due(database, game.now + timedelta(days=1))
    return game


async def test_the_migrations_make_the_schema_that_the_code_uses(database):
    async with database.read() as connection:
        differences = await connection.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), schema.metadata)
        )
    assert differences == []


async def test_the_largest_discord_ids_come_back_whole(database):
    campaign = Campaign(0, LARGEST_ID, "acks", {"name": "Ashes", "day": 0}, [LARGEST_ID])
    async with database.write() as connection:
        await campaigns.add(connection, campaign)
        await campaigns.bind(connection, LARGEST_ID - 1, campaign.id)
        member = await campaigns.enrol(connection, campaign.id, LARGEST_ID - 2, "ana")
        await ledger.append(connection, [Entry(campaign, "cast", 2**33, 0, member, LARGEST_ID)])
    async with database.read() as connection:
        who = LARGEST_ID, LARGEST_ID - 2, [LARGEST_ID - 1], None
        assert await campaigns.find(connection, *who, lock=False) == (campaign, member)
        assert await ledger.has_interaction(connection, LARGEST_ID)
        assert not await ledger.has_interaction(connection, LARGEST_ID - 1)
        assert await campaigns.guilds(connection, (4, [3])) == {LARGEST_ID: False}
        assert await campaigns.guilds(connection, (4, [0, 1, 2])) == {}


async def test_a_sheet_comes_back_as_it_was_saved_with_its_marks_in_order(game):
    await game.found()
    marks = [{"name": f"Mark {n}", "number": 12 - n} for n in range(12)]
    fields = {"name": "Zoë 🔥", "hidden": True, "score": 7, "level": 5, "marks": marks}
    character = Character(0, "KEY", fields)
    async with game.database.write() as connection:
        await characters.add(connection, 1, character)
        assert [found.fields for found in await characters.in_campaign(connection, 1)] == [fields]
        character.fields = fields = {"name": "Zoë", "pool": 2, "marks": marks[:0:-1]}
        marks = (
            characters.clearing_marks({character.id: 0}),
            characters.adding_marks({character: 0}),
        )
        await write(connection, characters.saving([character]), *marks)
        assert (await characters.by_ids(connection, [character.id]))[character.id].fields == fields


async def test_every_field_of_a_mark_is_stored(game):
    await game.found()
    mark = {name: type(blank)(7) for name, blank in asdict(Mark("")).items()}
    async with game.database.write() as connection:
        await characters.add(connection, 1, Character(0, "KEY", {"name": "Zoë", "marks": [mark]}))
        [found] = await characters.in_campaign(connection, 1)
    assert found.fields["marks"] == [mark]


async def test_no_campaign_is_found_from_another_guild(database):
    home = await played(database, 1)
    seat = await home.seat()
    async with database.read() as connection:
        for channels, chosen in (([home.channel_id], None), ([], seat.campaign.id), ([], None)):
            assert await campaigns.find(connection, 1, GM, channels, chosen, lock=False)
            assert not await campaigns.find(connection, 2, GM, channels, chosen, lock=False)


async def test_no_entry_is_found_from_another_campaign(database):
    home, other = await played(database, 1), await played(database, 1, 7, "Embers")
    report = await home.act("/cast", spell="Fireball")
    for game, expected in ((home, True), (other, False)):
        campaign = (await game.seat()).campaign
        async with database.read() as connection:
            assert bool(await History(connection, campaign).entry(report.entry.code)) is expected


@pytest.mark.parametrize("same", [{"interaction_id": 5}, {"dawn_date": "2026-01-02"}])
async def test_an_interaction_or_a_dawn_is_entered_only_once(game, same):
    campaign = (await game.found()).campaign
    async with game.database.write() as connection:
        await ledger.append(connection, [Entry(campaign, "dawn", 0, 0, **same)])
    with pytest.raises(IntegrityError):
        async with game.database.write() as connection:
            await ledger.append(connection, [Entry(campaign, "dawn", 0, 0, **same)])


async def test_erasing_a_campaign_takes_all_its_rows_and_no_others(database):
    await played(database, 1)
    before = await counts(database)
    assert all(before[name] for name in ("mutations", "changes", "outbox", "bindings"))
    doomed = await played(database, 2)
    await doomed.request(op="delete campaign")
    campaign = (await doomed.seat()).campaign
    async with database.write() as connection:
        await campaigns.erase(connection, campaign.id)
    assert await counts(database) == before
    assert (await doomed.found()).campaign.id > campaign.id


@pytest.mark.parametrize("system", ["pathfinder", "acks", "genesys", "vornheim", "reddice"])
async def test_a_quiet_dawn_stores_one_entry_and_no_sheet(game, system):
    await game.found(system, clock="daily")
    await game.create()
    before, sheet = await counts(game.database), await game.sheet()
    await dawns.run_due(game.database, game.now + timedelta(days=1))
    assert await counts(game.database) == before | {"entries": before["entries"] + 1}
    assert await game.sheet() == sheet


async def test_a_dawn_that_only_rolls_stores_the_roll_and_no_sheet(game, monkeypatch):
    await game.found(clock="daily")
    await game.set("abstinence", "declared")
    await game.create(by=GM, score=1)
    monkeypatch.setattr("bot.core.rolls.dice.LiveDice._fresh", lambda _, sides: sides)
    await dawns.run_due(game.database, game.now + timedelta(days=1))
    campaign = (await game.seat()).campaign
    async with game.database.read() as connection:
        [dawn] = await History(connection, campaign).in_force(None, 1, ["dawn"])
    [change] = dawn.changes
    assert change.events
    assert (change.before, change.after) == (None, None)
