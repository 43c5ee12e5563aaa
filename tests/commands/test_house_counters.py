"""Spell counters, figures, unlisted counters and rows' routines, through the commands."""

import re

import pytest

from tests.commands.test_house import file
from tests.rules.house.files import LOST_SPELLS, SCARS

FLAGGED = """
stats: {pow: 60}
counters: [flag, casts]
unlisted: [flag]
inputs: {cost: 1d6}
figures: {Sanity: pow - score}
cast: [gain: cost, set: {flag: flag + 1, casts: casts + 1}]
dawn: [set: {flag: 0}]
"""


async def playing(server, text):
    await server.gm("/campaign create name:Moor system:house clock:gm")
    await server.gm("/house import", file=file(text))
    await server.ana("/house create name:Una")
    return server


@pytest.fixture
async def moor(server):
    return await playing(server, LOST_SPELLS)


@pytest.fixture
async def arkham(server):
    return await playing(server, FLAGGED)


async def test_a_lost_spell_outlives_a_restart_and_follows_an_amend_an_undo_and_an_action(moor):
    await moor.ana("/cast spell:Sleep dice:3")
    await moor.restart()
    assert "Sleep is gone until dawn" in await moor.ana("/cast spell:Sleep")
    await moor.gm("/gm amend spell:Web")
    assert "Gone Web" in await moor.bo("/sheet character:Una")
    await moor.ana("/house do action:penance spell:web")
    assert "Gone" not in await moor.bo("/sheet character:Una")
    await moor.gm("/gm undo")
    assert "Gone Web" in await moor.ana("/sheet")
    await moor.gm("/house edit character:Una stats:'gone 0'")
    assert "Gone" not in await moor.bo("/sheet character:Una")


async def test_a_spell_lost_in_secret_is_listed_only_for_its_caster_and_the_gms(moor):
    await moor.ana("/cast spell:Sleep dice:3 secret:True")
    await moor.gm("/cast character:Una spell:Hex dice:3 secret:True")
    own, gms = await moor.ana("/sheet"), await moor.gm("/sheet character:Una")
    assert ("Gone Sleep" in own, "Hex" in own, own.private) == (True, False, True)
    assert ("Gone Sleep, Hex" in gms, gms.private) == (True, True)
    assert "Gone" not in await moor.bo("/sheet character:Una")
    export = await (await moor.ana("/privacy export")).file()
    assert (b"Una" in export, b"Hex" in export) == (True, False)
    assert "Gone" not in await moor.gm("/gm advance days:1")


async def test_a_new_player_is_not_shown_the_last_ones_secret_spell(moor):
    await moor.ana("/cast spell:Sleep dice:3 secret:True")
    await moor.gm("/character transfer character:Una player:bo")
    assert "Sleep" not in await moor.bo("/sheet character:Una")


async def test_an_unlisted_counter_is_only_in_the_history(arkham):
    card = await arkham.ana("/cast dice:4")
    assert ("Sanity 60 → 56" in card, "Casts 0 → 1" in card, "Flag" in card) == (True, True, False)
    assert "Flag" not in await arkham.ana("/sheet")
    assert "Flag" not in await arkham.gm("/gm advance days:1")
    history = await arkham.ana("/history")
    assert ("Flag 0 → 1" in history, "Flag 1 → 0" in history) == (True, True)


async def test_a_figure_is_told_once_after_a_correction_or_an_edit(arkham):
    assert "Sanity 60 → 55" in await arkham.gm("/gm set character:Una score:5")
    assert (await arkham.ana("/house edit stats:70")).text.count("55 → 65") == 1


async def test_only_a_gm_edits_a_counter(arkham):
    assert "only a GM" in await arkham.ana("/house edit stats:'casts 3'")
    assert "Casts" in await arkham.gm("/house edit character:Una stats:'casts 3, flag 2, pow 50'")
    card = await arkham.ana("/cast dice:1")
    assert ("Casts 3 → 4" in card, "Sanity 50 → 49" in card) == (True, True)
    assert "Flag 0 → 2" in await arkham.ana("/history")


async def test_a_rows_routine_is_played_for_a_gms_mark_and_only_named_by_a_table_roll(server):
    moor = await playing(server, SCARS)
    await moor.gm("/gm mutation add character:Una name:'Open Vein' dice:3")
    assert await moor.score("Una") == 3
    assert "the routine drain would follow" in await moor.gm("/table roll table:scars dice:2")


async def test_a_campaigns_table_may_name_a_routine_but_closes_no_circle_through_one(server):
    moor = await playing(server, SCARS)
    circle = await moor.gm("/table edit table:scars row:1 then:relapse")
    assert "“relapse” → “scars” → “relapse”" in circle
    assert "routine called" in await moor.gm("/table import table:drain", file=("t.csv", b"A\nB"))
    assert "no table called" not in await moor.gm("/table edit table:scars row:1 then:drain")
    await moor.ana("/cast dice:'1 1 4'")
    assert await moor.score("Una") == 4
    closing = SCARS.replace("- gain: d4", "- show: scars").replace("then: drain", "bonus: 1")
    before = SCARS.replace("then: drain", "bonus: 1")
    await moor.gm("/house import", file=file(before))
    await moor.gm("/table edit table:scars row:1 then:drain")
    assert "circle" in await moor.gm("/house import", file=file(closing))


async def test_a_public_action_does_not_show_what_a_secret_cast_counted(moor):
    await moor.gm("/cast character:Una spell:Hex dice:3 secret:True")
    assert "Gone" not in (await moor.ana("/house do action:penance spell:Hex")).public
    assert "Gone" not in await moor.bo("/history character:Una")
    assert "Hex" not in await moor.gm("/sheet character:Una")
    await moor.ana("/cast spell:Web dice:3")
    assert "Gone (Web) 1 → 0" in (await moor.ana("/house do action:penance spell:Web")).public


async def test_a_counted_spell_is_suggested_though_it_has_no_level(moor):
    await moor.ana("/cast spell:Sleep dice:3")
    await moor.gm("/cast character:Una spell:Slow dice:3 secret:True")
    assert list(await moor.ana.labels("/house do action:penance", "spell", "sl")) == ["Sleep"]


async def test_a_refusal_that_names_an_action_has_its_command_to_tap(server):
    rules = """
cast: [refuse: "Take a Long Rest, or x*y. No {spell}, and no prayers."]
actions: {long rest: [lose: 1], pray: [lose: 1], spell: [lose: 1], "x*y": [lose: 1], web: [lose: 1]}
"""
    refusal = await (await playing(server, rules)).ana("/cast spell:Web")
    assert refusal.private
    _, offered = refusal.markdown.split("\n")
    assert re.fullmatch(r"</house do:\d+> `action:long rest character:Una`", offered)
