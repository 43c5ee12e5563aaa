"""A GM's whispers and offers."""

import asyncio
import json
from unittest.mock import Mock

import pytest

from bot.rules import SYSTEMS
from bot.service.whispers import sending
from bot.service.whispers.reminding import Listeners
from tests.commands.test_screen import news, private
from tests.game import ANA
from tests.server import Person, Seen
from tests.service.examples import SHEETS

SAID = '/gm whisper character:Mira text:"Let me hold the door." from:"A cold voice"'
OFFER = f"{SAID} points:2 bonus:4 days:3"
MOVE = "/character transfer character:Mira player:bo"


def direct(person):
    """Someone's direct messages."""
    return Seen(person.user.dm_channel.history())


def at_home(person):
    """Someone who is clicking in their direct messages."""
    return Person(person.server, person.user)


def keeps_quiet(text):
    return "door" not in text and "cold voice" not in text


async def own_data(person):
    return (await (await person("/privacy export")).file()).decode()


async def test_an_offer_outlives_a_restart_and_is_accepted_as_one_entry(ashes):
    assert (await ashes.gm(OFFER)).private
    assert direct(ashes.ana).buttons == ["Accept", "Refuse"]
    await ashes.restart()
    assert keeps_quiet(await ashes.bo("/party"))
    party = await ashes.ana("/party")
    assert "A cold voice whispers to Mira" in party
    assert "+2 Corruption and +4 to saves and checks for 3 dawns" in party
    assert keeps_quiet(party.public)
    accepted = await ashes.ana.click("Accept", party)
    assert accepted.private
    assert await ashes.score() == 2
    assert "+ 4 Bargain = 13" in await ashes.ana("/cast spell:Fireball dice:4")
    assert "already been answered" in await at_home(ashes.ana).click("Accept", direct(ashes.ana))
    inbox = await ashes.gm("/gm inbox")
    assert "Mira accepts an offer from A cold voice" in inbox
    assert "Corruption 0 → 2" in await ashes.gm.click("Result", inbox)
    assert "Nothing waits" in await ashes.gm.click("Dismiss", inbox)
    await ashes.gm("/gm advance days:3 except:nobody dice:'20 20 20'")
    assert "standing_bonuses" not in (await ashes.sheet())["sheet"]


async def test_one_undo_takes_back_the_price_and_the_bonus(ashes):
    before = await ashes.sheet()
    await ashes.gm(OFFER)
    await at_home(ashes.ana).click("Accept", direct(ashes.ana))
    assert (await ashes.gm("/gm undo")).private
    assert await ashes.sheet() == before


async def test_a_bare_undo_after_a_whisper_asks_first(ashes):
    await ashes.ana("/cast spell:Fireball dice:1")
    await ashes.gm(SAID)
    assert "You last sent a whisper" in await ashes.gm("/gm undo")


@pytest.mark.parametrize("system", SYSTEMS)
async def test_an_offer_costs_what_an_adjustment_does(server, system):
    await server.gm(f"/campaign create name:Ashes system:{system} clock:gm")
    fields = SYSTEMS[system].sheet.model_fields
    sheet = {fields[key].title or key: value for key, value in SHEETS[system].items()}
    await server.ana(f"/{system} create name:Mira", **sheet)
    await server.bo(f"/{system} create name:Bran", **sheet)
    await server.gm("/gm adjust character:Bran points:6")
    await server.gm(f"{SAID} points:6 bonus:1")
    await at_home(server.ana).click("Accept", direct(server.ana))
    mira, bran = await server.sheet(), await server.sheet("Bran")
    assert mira["score"] == bran["score"] > 0
    # Only Vornheim leaves the number of marks to the dice.
    assert len(mira["mutations"]) == len(bran["mutations"]) or system == "vornheim"
    assert mira["sheet"]["standing_bonuses"] == [{"name": "Bargain", "value": 1}]


async def test_the_cap_holds_and_bargains_add_up(ashes):
    for _ in range(2):
        await ashes.gm(f"{SAID} points:10 bonus:2")
        await ashes.ana.click("Accept", await ashes.ana("/party"))
    sheet = await ashes.sheet()
    assert sheet["score"] == 14
    assert [one["name"] for one in sheet["sheet"]["standing_bonuses"]] == ["Bargain", "Bargain 2"]


async def test_a_bargain_cannot_be_taken_back_by_its_player(ashes):
    await ashes.gm("/campaign set setting:take_backs value:players")
    await ashes.gm(OFFER)
    await ashes.ana.click("Accept", await ashes.ana("/party"))
    assert "no action to take back" in await ashes.ana("/character undo")


async def test_real_dice_are_asked_for_in_the_direct_message(server):
    await server.gm("/campaign create name:Ashes system:vornheim clock:gm")
    await server.ana("/vornheim create name:Mira level:5 hp:30")
    await server.gm("/campaign set setting:dice value:ask")
    await server.gm(f"{SAID} points:4")
    ana, copy = at_home(server.ana), await server.ana("/party")
    before = len(server.table.history(viewer=server.bo.actor))
    asked = await ana.click("Accept", direct(server.ana))
    asked = await ana.fill(await ana.click("Enter roll", asked), dice="1")
    assert "Dice have been rolled" in await server.ana.click("Refuse", copy)
    assert "accepts an offer" in await ana.click("Roll the rest", asked)
    assert await server.score() == 4
    assert len(server.table.history(viewer=server.bo.actor)) == before


async def test_a_refusal_changes_nothing_and_drops_a_roll_that_waits(server):
    await server.gm("/campaign create name:Ashes system:acks clock:gm")
    await server.ana("/acks create name:Mira level:5")
    await server.gm("/campaign set setting:dice value:ask")
    before = (await server.export())["ledger"]
    await server.gm(f"{SAID} points:20")
    asked = await server.ana.click("Accept", await server.ana("/party"))
    assert "You refuse" in await at_home(server.ana).click("Refuse", direct(server.ana))
    assert not direct(server.ana).buttons
    assert "already been answered" in await server.ana.click("Roll the rest", asked)
    assert (await server.export())["ledger"] == before
    assert "Mira refuses an offer" in await server.gm("/gm inbox")


async def test_a_reply_reaches_the_inbox_and_the_feed_as_text(ashes):
    screen = await private(ashes, "screen")
    await ashes.gm("/campaign set setting:gm_channel value:screen")
    loud = f"@everyone <@{ashes.bo.id}> **now**"
    await ashes.gm("/gm whisper character:Mira", screen, text=loud, **{"from": "@here"})
    ana, whisper = at_home(ashes.ana), direct(ashes.ana)
    assert whisper.buttons == ["Reply", "Dismiss"]
    form = await ana.click("Reply", whisper)
    feed = await news(screen, ana.fill(form, text=f"Who\nare you? {loud}"))
    for told in (feed, await ashes.gm("/gm inbox")):
        assert "Reply: Who are you?" in told
    for told in (whisper, feed):
        assert r"\*\*now" in told.markdown
        assert not any(ping in told for ping in ("@everyone", "@here", "<@"))
    assert "whispers" not in await ashes.ana("/party")


@pytest.mark.parametrize("label", ["Accept", "Refuse"])
async def test_a_feed_that_players_read_is_told_nothing(ashes, label):
    await ashes.gm("/campaign set setting:gm_channel value:annex")
    await ashes.gm(OFFER)
    assert not await news(ashes.annex, at_home(ashes.ana).click(label, direct(ashes.ana)))


async def test_the_feed_hears_at_once_of_an_acceptance(ashes):
    screen = await private(ashes, "screen")
    await ashes.gm("/campaign set setting:gm_channel value:screen")
    await ashes.gm(OFFER, screen)
    feed = await news(screen, at_home(ashes.ana).click("Accept", direct(ashes.ana)))
    assert "accepts an offer from A cold voice" in feed
    assert "Corruption 0 → 2" in feed


@pytest.mark.parametrize(
    "line",
    [
        "/cast spell:Fireball dice:20",
        "/roll expression:1d6",
        "/help",
        "/campaign list",
        "/forecast days:1",
        "/privacy delete",
        "/gm inbox",
        "/table import table:marks",
    ],
)
async def test_it_comes_with_any_command_if_direct_messages_are_closed(ashes, line):
    ashes.env.inject_error("POST", "/channels/*/messages", status=403, code=50007)
    assert "took no direct message" in await ashes.gm(SAID)
    assert not direct(ashes.ana)
    told = await ashes.ana(line)
    assert "hold the door" in told
    assert keeps_quiet(told.public)


async def test_someone_elses_whisper_costs_a_cast_no_transaction(ashes, monkeypatch):
    await ashes.bo("/pathfinder create name:Bran level:5 will:5 ability:18")
    await ashes.gm(SAID)
    database = ashes.bot.database
    spies = [Mock(wraps=database.read), Mock(wraps=database.write)]
    monkeypatch.setattr(database, "read", spies[0])
    monkeypatch.setattr(database, "write", spies[1])
    await ashes.bo("/cast spell:Fireball dice:20")
    assert [spy.call_count for spy in spies] == [0, 1]


async def test_it_comes_again_each_hour_until_it_is_answered(ashes):
    await ashes.gm(SAID)
    assert "door" in await ashes.ana("/party")
    await ashes.restart()
    assert keeps_quiet(await ashes.ana("/party"))
    await ashes.wait(1)
    await ashes.ana.click("Dismiss", await ashes.ana("/party"))
    await ashes.wait(1)
    assert keeps_quiet(await ashes.ana("/party"))
    assert "has read and dismissed" in await ashes.gm("/gm inbox")


@pytest.mark.parametrize("line", [MOVE, "/character delete character:Mira", "/gm undo entry:"])
async def test_it_is_withdrawn_when_its_character_leaves_its_player(ashes, line):
    code = (await ashes.export())["ledger"][-1]["code"]
    await ashes.gm(OFFER)
    done = await ashes.gm(line + code if line.endswith(":") else line)
    if "Confirm" in done.buttons:
        await ashes.gm.click("Confirm", done)
    for person in (ashes.ana, ashes.bo, ashes.gm):
        assert keeps_quiet(await person("/gm inbox"))
    assert "withdrawn" in await at_home(ashes.ana).click("Accept", direct(ashes.ana))


async def test_the_gm_withdraws_a_mistake(ashes):
    await ashes.gm(OFFER)
    assert "Withdrawn" in await ashes.gm.click("Withdraw", await ashes.gm("/gm inbox"))
    assert keeps_quiet(await ashes.ana("/party"))
    assert "withdrawn" in await at_home(ashes.ana).click("Accept", direct(ashes.ana))


async def test_it_is_held_back_while_its_character_is_hidden(ashes):
    await ashes.gm(OFFER)
    await ashes.gm("/gm hide character:Mira")
    await ashes.gm("/character rename character:Mira name:Vex")
    assert keeps_quiet(await ashes.ana("/party"))
    assert "Vex" not in await own_data(ashes.ana)
    assert "no longer" in await at_home(ashes.ana).click("Accept", direct(ashes.ana))
    await ashes.gm("/gm reveal character:Vex")
    assert "door" in await ashes.ana("/party")


async def test_the_next_player_learns_nothing_even_of_a_revealed_entry(ashes):
    await ashes.gm(OFFER)
    accepted = await at_home(ashes.ana).click("Accept", direct(ashes.ana))
    assert keeps_quiet(await ashes.gm(f"/gm reveal entry:{accepted.code}"))
    await ashes.gm(MOVE)
    for line in ("/sheet", "/history", "/chronicle", "/odds level:1", "/privacy export"):
        told = await ashes.bo(line)
        files = [(await file.read()).decode(errors="replace") for file in told.files]
        assert all(map(keeps_quiet, [told, *files])), line
    assert "hold the door" in await own_data(ashes.ana)


async def test_its_player_gets_it_in_their_data_and_erases_it(ashes):
    await ashes.gm(SAID)
    ana = at_home(ashes.ana)
    await ana.fill(await ana.click("Reply", direct(ashes.ana)), text="Never.")
    [whisper] = json.loads(await own_data(ashes.ana))["campaigns"][0]["whispers"]
    assert (whisper["voice"], whisper["reply"]) == ("A cold voice", "Never.")
    await ashes.gm(MOVE)
    await ashes.ana.click("Confirm", await ashes.ana("/privacy delete"))
    assert "whispers" not in await ashes.export()
    assert await ashes.sheet()


async def test_someone_who_has_left_the_server_cannot_answer(ashes):
    await ashes.gm(OFFER)
    ashes.guild.remove_member(ashes.ana.actor)
    assert "no longer both" in await at_home(ashes.ana).click("Accept", direct(ashes.ana))
    assert await ashes.score() == 0


async def test_an_import_keeps_answers_and_what_waits_for_a_player_who_is_there(ashes):
    await ashes.gm(SAID.replace("door", "gate") + " points:1")
    await at_home(ashes.ana).click("Accept", direct(ashes.ana))
    await ashes.gm(OFFER)
    exported = await ashes.export()
    file = ("ashes.json", json.dumps(exported).encode())
    with_ana, without = await ashes.another(), await ashes.another()
    ana = with_ana.join("ana", user=ashes.ana.user)
    for server in (with_ana, without):
        await server.gm("/campaign import", file=file)
    assert (await without.export())["whispers"] == exported["whispers"][:1]
    assert (await with_ana.export())["whispers"] == exported["whispers"]
    await ana.click("Accept", await ana("/party"))
    assert (await with_ana.score(), await ashes.score()) == (3, 1)


@pytest.mark.parametrize("damage", [{"character": "NOBODY"}, {"player": 0}, {"points": 1001}])
async def test_a_damaged_whisper_is_not_imported(ashes, damage):
    await ashes.gm(OFFER)
    exported = await ashes.export()
    exported["whispers"][0] |= damage
    told = await ashes.gm("/campaign import", file=("ashes.json", json.dumps(exported).encode()))
    assert "damaged" in told
    assert "whispers" in told


async def test_a_possession_in_the_inbox_whispers_as_its_creature(ashes):
    await ashes.gm("/gm condition character:Mira name:possessed detail:'by the Lamplighter'")
    inbox = await ashes.gm("/gm inbox")
    form = await ashes.gm.click("Whisper", inbox)
    assert (await ashes.gm.fill(form, text="Open the window.")).private
    assert "the Lamplighter whispers to Mira:\n> Open the window." in direct(ashes.ana)
    await ashes.gm("/pathfinder release character:Mira")
    assert "no longer possessed" in await ashes.gm.click("Whisper", inbox)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"text": "x" * 1001}, "text takes at most 1,000"),
        ({"text": "\u200b "}, "text is needed"),
        ({"from": "x" * 81}, "from takes at most 80"),
        ({"points": 0}, "leave it out"),
        ({"points": 1001}, "from -1,000 to 1,000"),
        ({"bonus": 101}, "from -100 to 100"),
        ({"points": 1, "days": 2}, "Give a bonus"),
        ({"character": "Imp"}, "has no player"),
        ({"character": "Vex"}, "hidden from their own player"),
    ],
)
async def test_a_bad_whisper_is_refused_with_its_cause(ashes, options, cause):
    sheet = "level:1 will:1 ability:10"
    await ashes.gm(f"/pathfinder create name:Imp {sheet} npc:true")
    await ashes.gm(f"/pathfinder create name:Vex {sheet} hidden:true player:ana")
    assert cause in await ashes.gm("/gm whisper", **{"character": "Mira", "text": "Hi"} | options)
    assert not direct(ashes.ana)


async def test_an_offer_that_the_rules_would_refuse_is_not_sent(ashes):
    for number in range(10):
        await ashes.ana(f"/character bonus name:Luck{number} value:1")
    assert "at most 10 bonuses" in await ashes.gm(OFFER)
    assert not direct(ashes.ana)


async def test_only_a_gm_whispers(ashes):
    assert "Only a GM" in await ashes.bo(SAID)


async def test_the_longest_whisper_and_reply_are_shown_whole(ashes):
    await ashes.gm("/gm whisper character:Mira", text="*" * 999 + "A")
    ana = at_home(ashes.ana)
    await ana.fill(await ana.click("Reply", direct(ashes.ana)), text="y" * 999 + "Z")
    whole = await ashes.gm.click("In full", await ashes.gm("/gm inbox"))
    assert r"\*" * 999 + "A" in whole.markdown
    assert "y" * 999 + "Z" in whole


async def test_five_wait_for_a_character_and_a_campaign_drops_only_what_was_read(
    ashes, monkeypatch
):
    for _ in range(5):
        await ashes.gm(SAID)
    assert "5 whispers already wait" in await ashes.gm(SAID)
    party = await ashes.ana("/party")
    assert party.buttons.count("Dismiss") == 5
    await ashes.ana.click("Dismiss", party)
    monkeypatch.setattr(sending, "WHISPER_LIMIT", 5)
    assert "at most 5 whispers" in await ashes.gm(SAID)
    await ashes.gm.click("Dismiss (1)", await ashes.gm("/gm inbox"))
    assert "Whispered" in await ashes.gm(SAID)
    assert [one.get("answer") for one in (await ashes.export())["whispers"]] == [None] * 5


async def test_the_inbox_says_when_an_accepted_offer_has_been_undone(ashes):
    await ashes.gm(OFFER)
    await at_home(ashes.ana).click("Accept", direct(ashes.ana))
    undone = await ashes.gm("/gm undo")
    assert "accepted an offer from A cold voice, but that was undone" in await ashes.gm("/gm inbox")
    await ashes.gm.click("Redo", undone)
    assert "Mira accepts an offer from A cold voice:" in await ashes.gm("/gm inbox")


@pytest.mark.parametrize(("first_arrives", "tries"), [(True, [1]), (False, [1, 2])])
async def test_of_two_commands_at_once_the_second_brings_what_the_first_could_not(
    game, first_arrives, tries
):
    await game.found()
    await game.create()
    await game.use(sending.whisper, "Mira", {"text": "Soon."})
    listeners, tried = Listeners(game.database), []
    await listeners.load()

    def command(number, arrives):
        async def show(whisper):
            tried.append(number)
            return arrives

        return listeners.bring(game.guild_id, ANA, int(game.now.timestamp()), show)

    await asyncio.gather(command(1, first_arrives), command(2, True))
    assert tried == tries
