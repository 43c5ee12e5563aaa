"""Making, finding, changing and letting go of characters."""

import pytest

CREATE = "/pathfinder create level:5 will:5 ability:18"


@pytest.mark.parametrize("typed", ["Zoë D'Arc", "zoe\u0308 d’arc", "  ZOË   D`ARC ", "zo"])
async def test_a_name_matches_as_people_type_it(ashes, typed):
    await ashes.bo(CREATE, name="Zoë D'Arc")
    assert "Zoë D'Arc" in (await ashes.ana("/sheet", character=typed)).public


async def test_an_exact_name_beats_a_prefix_and_an_ambiguous_one_lists_candidates(ashes):
    await ashes.ana(f"{CREATE} name:Daniel")
    await ashes.ana(f"{CREATE} name:Dan")
    await ashes.gm("/gm set character:dan score:1")
    assert (await ashes.score("Dan"), await ashes.score("Daniel")) == (1, 0)
    refused = await ashes.gm("/gm set character:Da score:2")
    assert refused.private
    assert "Daniel or Dan" in refused


async def test_commands_act_for_the_character_last_made_or_chosen(ashes):
    await ashes.ana(f"{CREATE} name:Dan")
    assert "Dan casts" in await ashes.ana("/cast level:1")
    await ashes.ana("/character use character:mira")
    assert "Mira casts" in await ashes.ana("/cast level:1")
    await ashes.ana("/character retire")
    assert "Dan casts" in await ashes.ana("/cast level:1")


@pytest.mark.parametrize(
    "line",
    [
        "/cast level:3 character:Mira dice:1",
        "/pathfinder edit character:Mira level:9",
        "/character rename character:Mira name:Bo",
        "/character transfer character:Mira player:bo",
        "/character retire character:Mira",
        "/character delete character:Mira",
        "/character use character:Mira",
        "/gm set character:Mira score:3",
        "/gm adjust character:Mira points:3",
        "/gm mutation add character:Mira",
        "/gm condition character:Mira name:cursed",
        "/gm hide character:Mira",
        "/gm undo",
        "/gm advance days:1",
        "/gm pause",
        "/pathfinder possess character:Mira",
        "/pathfinder area name:Waste intensity:3",
        "/campaign set setting:doorway value:off",
        "/campaign delete",
        "/campaign unbind",
        "/campaign gm member:bo",
        f"{CREATE} name:Bran score:2",
        f"{CREATE} name:Bran hidden:true",
        f"{CREATE} name:Bran player:ana",
    ],
)
async def test_a_player_changes_nothing_that_is_not_theirs(ashes, line):
    before = await ashes.export()
    refused = await ashes.bo(line)
    assert refused.private
    assert "GM" in refused
    assert not refused.buttons
    assert await ashes.export() == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"name": "mira"}, "already a character"),
        ({"name": " \u200b "}, "name is needed"),
        ({"name": "x" * 81}, "at most 80 characters"),
        ({"name": "Bran", "con": 100}, "con must be from 1 to 99, not 100"),
    ],
)
async def test_a_bad_character_is_refused_with_the_cause(ashes, options, cause):
    refused = await ashes.bo(CREATE, **options)
    assert refused.private
    assert cause in refused


async def test_another_systems_command_points_to_this_ones(ashes):
    for line in ("/acks create name:Thoth level:1", "/acks rest", "/acks edit level:2"):
        assert "Use the /pathfinder commands" in await ashes.ana(line)


async def test_a_gm_makes_a_character_for_a_player(ashes):
    await ashes.gm(f"{CREATE} name:Bran player:bo score:4")
    assert "Bran casts" in await ashes.bo("/cast level:1 dice:1")
    assert await ashes.score("Bran") == 5


async def test_an_edit_shows_what_changed_with_it_and_is_in_the_history(ashes):
    edited = (await ashes.ana("/pathfinder edit level:6")).public
    assert "Level: 5 → 6" in edited
    assert "Cap: 14 → 16" in edited
    assert "Cap: 14 → 16" in await ashes.bo("/history")
    assert "changes nothing" in await ashes.ana("/pathfinder edit level:6")


async def test_an_optional_field_can_go_back_to_its_default(ashes):
    await ashes.ana("/pathfinder edit caster_level:3")
    assert "Caster level: 3 → 5" in await ashes.ana("/pathfinder edit reset:caster_level")


async def test_a_departed_players_character_takes_dawns_and_can_be_handed_on(ashes):
    await ashes.gm("/gm set character:Mira score:3")
    ashes.guild.remove_member(ashes.ana.actor)
    assert "Doorway" in await ashes.gm("/gm advance days:1")
    await ashes.gm("/character transfer character:Mira player:bo")
    assert "Mira casts" in await ashes.bo("/cast level:1")


async def test_the_retired_take_no_dawns_and_cast_nothing(ashes):
    await ashes.gm("/gm set character:Mira score:3")
    await ashes.ana("/character retire")
    assert "Mira" not in await ashes.gm("/gm advance days:1")
    assert "is retired" in await ashes.ana("/cast level:1")
    await ashes.ana("/character retire on:false")
    assert (await ashes.ana("/cast level:1")).public


async def test_deleting_asks_first_frees_the_name_and_can_be_undone(ashes):
    await ashes.ana("/cast level:3 dice:1")
    await ashes.ana("/character delete")
    assert await ashes.score() == 3
    await ashes.ana.click("Confirm")
    assert (await ashes.export())["characters"] == []
    await ashes.gm("/gm undo")
    assert await ashes.score() == 3


async def test_a_mark_can_be_given_reworded_and_removed(ashes):
    await ashes.gm('/gm mutation add character:Mira name:"cold breath"')
    assert (await ashes.sheet())["mutations"][0]["description"]
    assert await ashes.ana.offers("/character describe", "mark") == ["Cold Breath"]
    await ashes.ana('/character describe mark:cold description:"Frost on every word"')
    assert "Cold Breath: Frost on every word" in await ashes.ana("/sheet")
    await ashes.gm("/gm mutation remove character:Mira name:cold")
    assert (await ashes.sheet())["mutations"] == []


async def test_a_renamed_mark_remembers_what_its_table_calls_it(ashes):
    await ashes.gm('/gm mutation add character:Mira name:"cold breath"')
    await ashes.ana("/character describe mark:cold name:Rime")
    await ashes.ana("/character describe mark:rime name:Hoarfrost")
    [mark] = (await ashes.sheet())["mutations"]
    assert (mark["name"], mark["first_name"]) == ("Hoarfrost", "Cold Breath")


async def test_setting_a_score_rolls_nothing_and_adjusting_it_plays_the_rules(ashes):
    await ashes.gm("/gm set character:Mira score:7")
    assert (await ashes.sheet())["mutations"] == []
    adjusted = await ashes.gm("/gm adjust character:Mira points:20 reason:altar")
    assert "13 lost to the cap" in adjusted
    assert len((await ashes.sheet())["mutations"]) == 1
    assert "has no pool" in await ashes.gm("/gm set character:Mira pool:2")


async def test_a_death_waits_for_confirm(ashes):
    await ashes.gm("/gm condition character:Mira name:Dead")
    assert (await ashes.sheet())["conditions"] == []
    await ashes.gm.click("Confirm")
    assert "is dead" in await ashes.ana("/cast level:1")


async def test_a_timed_condition_ends_at_its_dawn(ashes):
    await ashes.gm("/gm condition character:Mira name:blinded days:2")
    await ashes.gm("/gm advance days:1")
    assert "blinded (1 dawn left)" in await ashes.ana("/sheet")
    assert "No longer blinded" in await ashes.gm("/gm advance days:1")
