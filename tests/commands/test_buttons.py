"""Playing by taps: mending on a card, the history's menu, remedies, and the way to a first cast."""

import pytest

from bot.rules import SYSTEMS
from bot.service.access.seat import create_example
from tests.commands.test_welcome import choose, join
from tests.server import Seen

CAST = "/cast spell:Fireball dice:1"


def rows_of_buttons(seen):
    return [
        sum(row.children[0].type.name == "button" for row in m.components) for m in seen.messages
    ]


@pytest.fixture
async def lenient(ashes):
    await ashes.gm("/campaign set setting:take_backs value:players")
    return ashes


async def test_a_gms_undo_acts_on_its_own_entry_after_a_restart_and_only_for_a_gm(ashes):
    await ashes.bo("/pathfinder create name:Bran level:5 will:5 ability:18")
    changed = await ashes.gm("/gm adjust character:Mira points:1")
    await ashes.gm("/gm adjust character:Bran points:2")
    await ashes.restart()
    assert "Only a GM" in await ashes.ana.click("Undo", changed)
    undone = await ashes.gm.click("Undo", changed)
    assert (await ashes.score(), await ashes.score("Bran")) == (0, 2)
    assert "nothing left to undo" in await ashes.gm.click("Undo", changed)
    await ashes.gm.click("Redo", undone)
    assert await ashes.score() == 1


@pytest.mark.parametrize(
    "line",
    [
        "/gm advance days:2",
        "/campaign set setting:pollution value:on",
        "/gm condition character:Mira name:damp",
        "/pathfinder edit character:Mira will:9",
    ],
)
async def test_each_kind_of_change_by_a_gm_has_undo(ashes, line):
    changed = await ashes.gm(line)
    assert changed.code in (await ashes.gm.click("Undo", changed)).public


async def test_a_players_cast_has_no_take_backs_unless_the_campaign_allows_them(ashes):
    assert not {"Reroll", "Undo"} & set((await ashes.ana(CAST)).buttons)


async def test_a_take_back_is_for_the_casts_player_and_never_reaches_another_cast(lenient):
    first = await lenient.ana(CAST)
    assert first.buttons[:3] == ["Cast again", "Reroll", "Undo"]
    assert rows_of_buttons(first) == [1]
    second = await lenient.ana("/cast spell:Haste dice:20")
    for label in ("Reroll", "Undo"):
        assert "Only Mira's player" in await lenient.bo.click(label, second)
        assert "no action to take back" in await lenient.ana.click(label, first)
    rerolled = await lenient.ana.click("Reroll", second)
    assert f"rerolls {second.code}" in rerolled.public
    assert f"takes back {rerolled.code}" in (await lenient.ana.click("Undo", rerolled)).public
    assert await lenient.score() == 3
    await lenient.gm.click("Undo", first)
    assert await lenient.score() == 0


async def test_a_posted_take_back_stops_working_when_the_setting_is_turned_off(lenient):
    cast = await lenient.ana(CAST)
    await lenient.gm("/campaign set setting:take_backs value:gm")
    for label in ("Reroll", "Undo"):
        assert "only a GM rerolls" in await lenient.ana.click(label, cast)


async def test_answering_a_decision_leaves_the_rest_of_the_row(ashes):
    await ashes.gm("/campaign set setting:doorway_save value:player")
    await ashes.gm("/gm set character:Mira score:10")
    dawn = await ashes.gm("/gm advance days:1 dice:'1 2'")
    assert (dawn.buttons, rows_of_buttons(dawn)) == (["Resist", "Undo"], [1])
    await ashes.ana.click("Resist", dawn)
    [now] = (m for m in ashes.table.history() if m.id == dawn.messages[0].id)
    assert Seen([now]).buttons == ["Undo"]


async def test_the_history_amends_a_cast_that_is_chosen_from_its_menu(ashes):
    cast = await ashes.ana(CAST)
    history = await ashes.gm("/history")
    chosen = await ashes.gm.pick(history.menu[0], history)
    assert chosen.private
    assert chosen.buttons == ["In full", "Undo", "Amend"]
    assert cast.code in await ashes.gm.click("In full", chosen)
    refused = await ashes.gm.fill(await ashes.gm.click("Amend", chosen), level="two")
    assert "level must be a whole number" in refused
    await ashes.gm.fill(await ashes.gm.click("Amend", chosen), level="２", modifier="−1")
    assert await ashes.score() == 2


async def test_a_players_history_offers_no_secret_and_no_gms_button(ashes):
    await ashes.ana(CAST)
    await ashes.gm("/cast character:Mira spell:Haste secret:True dice:20")
    history = await ashes.ana("/history")
    assert "Haste" not in str(history.menu)
    assert (await ashes.ana.pick(history.menu[0], history)).buttons == ["In full"]


@pytest.mark.parametrize(
    ("given", "label"),
    [
        ("name:dead", "Bring back"),
        ("name:fallen", "End fallen"),
        ("name:odd secret:True", "End odd"),
    ],
)
async def test_the_inbox_ends_a_condition(ashes, given, label):
    asked = await ashes.gm(f"/gm condition character:Mira {given}")
    if "Confirm" in asked.buttons:
        await ashes.gm.click("Confirm", asked)
    ended = await ashes.gm.click(label, await ashes.gm("/gm inbox"))
    assert bool(ended.public) == ("secret" not in given)
    assert not (await ashes.sheet())["conditions"]
    assert label not in (await ashes.gm("/gm inbox")).buttons


@pytest.mark.parametrize(
    ("system", "score", "label", "filled", "says"),
    [
        ("pathfinder", 40, "Atone", {}, "aton"),
        ("pathfinder", 40, "Adjust", {"points": "-2"}, "takes −2"),
        ("acks", 60, "Forgive", {}, "Which step"),
        ("acks", 60, "Apotheosis", {"form": "Lich"}, "Lich"),
        ("genesys", 5, "Adjust", {"points": "-1"}, "takes −1"),
        ("vornheim", 1, "Remove a mark", {"name": "Horns"}, "Horns"),
        ("reddice", 1, "Remove a mark", {"name": "Horns"}, "Horns"),
    ],
)
async def test_the_point_of_no_return_has_its_remedy(server, system, score, label, filled, says):
    await server.gm(f"/campaign create name:Ashes system:{system} clock:gm")
    await server.ana(create_example(SYSTEMS[system]).replace("Wren", "Mira"))
    await server.gm("/gm mutation add character:Mira name:Horns")
    await server.gm(f"/gm set character:Mira score:{score}")
    done = await server.gm.click(label, await server.gm("/gm inbox"))
    assert says in (await server.gm.fill(done, **filled) if filled else done)


async def test_the_inbox_makes_a_genesys_recovery_check_once_it_is_due(server):
    await server.gm("/campaign create name:Ashes system:genesys clock:gm")
    await server.ana(create_example(SYSTEMS["genesys"]).replace("Wren", "Mira"))
    await server.gm("/gm set character:Mira score:5")
    inbox = await server.gm("/gm inbox")
    assert "The check is due in" in await server.gm.click("Recover", inbox)
    await server.gm("/gm advance days:365")
    assert "Resilience" in (await server.gm.click("Recover", inbox)).public


async def test_an_item_leaves_the_inbox_once_its_form_has_settled_it(ashes):
    await ashes.gm("/gm condition character:Mira name:possessed detail:'by the Baron'")
    form = await ashes.gm.click("Give hd and cha", await ashes.gm("/gm inbox"))
    await ashes.gm.fill(form, hd="1", cha="1")
    shown = Seen(ashes.table.history(viewer=ashes.gm.actor))
    assert "Give hd and cha" not in shown.buttons
    await ashes.gm.fill(await ashes.gm.click("Exorcise"), caster_level="20")
    assert not (await ashes.sheet())["conditions"]
    assert "Release" not in Seen(ashes.table.history(viewer=ashes.gm.actor)).buttons


@pytest.mark.parametrize(
    ("line", "label", "says"),
    [
        ("/cast spell:Web character:Mira call:True", "Roll the rest", "Mira casts Web"),
        ("/cast spell:Web character:Mira call:True", "Cancel call", "ancelled"),
        ("/gm whisper character:Mira text:Soon", "Withdraw", "Withdrawn"),
        ("/character delete character:Mira", "Confirm", "Mira is deleted"),
        ("/character delete character:Mira", "Cancel", "Cancelled"),
        ("/cast spell:Web character:Mira secret:True", "Reveal roll", "Web"),
        ("/cast spell:Web character:Mira secret:True", "Dismiss", "Nothing waits"),
        ("/gm condition character:Mira name:possessed", "Release", "eleased"),
        ("/gm adjust character:Mira points:99", "Undo", "Undone"),
    ],
)
async def test_an_item_leaves_the_inbox_once_its_button_has_settled_it(ashes, line, label, says):
    await ashes.gm(line)
    inbox = await ashes.gm("/gm inbox")
    await ashes.restart()
    assert says in await ashes.gm.click(
        next(b for b in inbox.buttons if b.startswith(label)), inbox
    )
    [now] = (m for m in ashes.table.history(viewer=ashes.gm.actor) if m.id == inbox.messages[0].id)
    assert "Inbox of Ashes" in Seen([now])
    assert not any(one.startswith(label) for one in Seen([now]).buttons)


async def test_a_struggle_ends_with_its_possession_and_an_undo_brings_both_back(ashes):
    for setting in ("struggle value:on", "doorway_save value:player"):
        await ashes.gm(f"/campaign set setting:{setting}")
    await ashes.gm("/gm condition character:Mira name:possessed detail:'by Button Imp'")
    dawn = await ashes.gm("/gm advance days:1")
    ended = await ashes.gm("/gm condition character:Mira name:possessed on:False")
    assert "Resist" not in (await ashes.ana("/sheet")).buttons
    assert "already been settled" in await ashes.ana.click("Resist", dawn)
    await ashes.gm.click("Undo", ended)
    assert "Resist" in (await ashes.ana("/sheet")).buttons


async def test_the_historys_menu_says_what_each_entry_was(ashes):
    await ashes.gm("/table import table:marks", file=("marks.csv", b"name\nHorns\nTail"))
    await ashes.gm("/table edit table:marks row:Tail remove:True")
    added = await ashes.gm("/gm mutation add character:Mira")
    await ashes.gm.click("Undo", added)
    assert (await ashes.gm("/history")).menu[0] == (
        f"Mira: Undone, {added.code}: is changed by the GM (New mark: Horns)"
    )


async def test_cast_it_makes_the_cast_of_the_odds_once(ashes):
    odds = await ashes.ana("/odds level:3 modifier:2", spell="A very long name " * 4)
    await ashes.ana("/pathfinder create name:Odo level:5 will:5 ability:18")
    await ashes.restart()
    cast = (await ashes.ana.click("Cast it", odds)).public
    assert "Mira casts A very long name" in cast
    assert "+ 2" in cast
    assert "Cast it" not in Seen(ashes.table.history(viewer=ashes.ana.actor)).buttons


async def test_a_refused_cast_keeps_its_button(ashes):
    odds = await ashes.ana("/odds spell:Haste")
    await ashes.ana("/character retire")
    assert "is retired" in await ashes.ana.click("Cast it", odds)
    await ashes.ana("/character retire on:False")
    assert "vs DC 13" in (await ashes.ana.click("Cast it", odds)).public


async def test_a_forecast_offers_other_paces_for_the_same_spell(ashes):
    faster = await ashes.ana.click("3 a day", await ashes.ana("/forecast spell:Haste days:2"))
    assert "3 casts a day for 2 days" in faster
    assert "3 a day" not in faster.buttons
    longer = await ashes.ana.click("7 days", faster)
    assert "Haste" in longer
    assert "3 casts a day for 7 days" in longer


async def test_a_topic_is_read_in_private_from_the_rules_menu(ashes):
    rules = await ashes.ana("/rules")
    topic = await ashes.bo.pick(rules.menu[1], rules)
    assert f"Pathfinder: {rules.menu[1]}" in topic
    assert f"Pathfinder: {rules.menu[1]}" not in topic.public


async def test_the_list_of_characters_chooses_who_acts(ashes):
    await ashes.ana("/pathfinder create name:Odo level:5 will:5 ability:18")
    listed = await ashes.ana("/character list")
    assert listed.menu == ["Mira", "Odo"]
    await ashes.ana.pick("Mira", listed)
    assert "Mira casts" in await ashes.ana(CAST)


async def test_a_gms_bare_sheet_offers_the_party(ashes):
    party = await ashes.gm("/sheet")
    assert (party.private, party.menu) == (True, ["Mira"])
    assert "played by ana" in await ashes.gm.pick("Mira", party)


async def _founded_by_taps(server, system):
    await join(server)
    shown = await choose(server.gm, await server.gm.click("Start"), system)
    while not shown.public:
        [menu] = shown.messages[0].components[0].children
        shown = await choose(server.gm, shown, menu.options[0].value)
    return shown


@pytest.mark.parametrize("system", SYSTEMS)
async def test_only_names_and_numbers_are_typed_from_the_welcome_to_an_undo(server, system):
    gm, ana = server.gm, server.ana
    founded = await _founded_by_taps(server, system)
    asking = await ana.click("Make a character", founded)
    boxes = [row["component"] for row in asking.result.modal["components"]][1:]
    numbers = {b["custom_id"]: b.get("value", "").replace(": ", ": 3") or "3" for b in boxes}
    made = await ana.fill(asking, name="Mira", **numbers)
    before = await server.sheet()
    assert "Only Mira's player" in await server.bo.click("Cast a spell", made)
    cast = await ana.fill(await ana.click("Cast a spell", made), spell="Zap", level="1")
    while not cast.public:
        cast = await ana.click(cast.buttons[0], cast)
    assert "Zap" in cast
    history = await gm.click("History", founded)
    undone = await gm.click("Undo", await gm.pick(history.menu[0], history))
    assert cast.code in undone.public
    assert await server.sheet() == before
