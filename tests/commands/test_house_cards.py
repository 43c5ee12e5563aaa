"""What a player reads under house rules: a card, `/rules`, and the odds before and after."""

import pytest

from bot.service.play import comparison
from tests.commands.test_house import file
from tests.rules.house.files import SECOND_THOUGHTS


@pytest.fixture
async def moor(server, monkeypatch):
    monkeypatch.setattr(comparison, "SECONDS", 60)
    await server.gm("/campaign create name:Moor system:house clock:gm")
    return server


async def test_a_pair_is_named_with_the_dice_that_are_left(moor):
    await moor.gm("/house use preset:magic-dice")
    await moor.ana("/house create name:Una stats:'magic dice 4'")
    card = await moor.ana("/cast level:2 dice:'2 2 3'")
    assert "Why: 2 dice alike is below 3 (doom) and is at least 2 (mishap)" in card
    assert "A pair brings a mishap. You have 4 of 4 dice left" in card
    assert "No new" not in card
    quiet = await moor.ana("/cast level:2 dice:'1 2'")
    assert "No new Dooms" in quiet
    assert "You have 4 of 4 dice left" in quiet


async def test_a_cast_that_costs_nothing_names_the_files_own_score_after_a_reroll_too(moor):
    await moor.gm("/campaign set setting:take_backs value:players")
    await moor.ana("/house create name:Una stats:'bonus 0'")
    assert "No new corruption" in await moor.ana("/cast level:1 dice:20")
    await moor.gm("/house use preset:surge")
    assert "No new Surges" in await moor.ana("/cast dice:3")
    assert "No new Surges" in await moor.ana("/character reroll dice:4")


async def test_an_action_that_does_nothing_says_so(moor):
    await moor.gm("/house use preset:margin")
    await moor.ana("/house create name:Una stats:'save 12'")
    assert "Nothing changes." in await moor.ana("/house do action:uncurse")
    await moor.ana("/cast level:1 dice:12")
    assert "Nothing changes." not in await moor.ana("/house do action:uncurse")


async def test_a_dial_that_a_card_shows_can_be_turned_to_dice(moor):
    await moor.gm("/house use preset:surge")
    await moor.ana("/house create name:Una")
    await moor.gm("/campaign set setting:surge_on value:'d4 + 16'")
    card = await moor.ana("/cast dice:'19 2 5'")
    assert "Next time it takes d4 + 16 or more." in card


async def test_the_track_is_drawn_where_the_score_is_one_of_several_ends(moor):
    rules = "name: Two Ends\nend: marks >= 3 or score >= 8\ncast: [gain: 1]"
    await moor.gm("/house import", file=file(rules))
    await moor.ana("/house create name:Una")
    assert "ends at 8".replace(" ", "\N{NO-BREAK SPACE}") in await moor.ana("/cast")


async def test_the_rules_keep_each_actions_steps_with_its_name(moor):
    nested = "{if: pool, then: [{if: score, then: [lose: 1]}]}"
    actions = f"{{pray: [lose: 1, lose: 'max(pool, 2)'], rest: [{nested}]}}"
    await moor.gm("/house import", file=file(f"name: Rites\ncast: [gain: 1]\nactions: {actions}"))
    told = await moor.ana("/rules")
    assert "- pray: Take 1 off Corruption. Take max(Pool, 2) off Corruption.\n" in told


async def test_the_summary_of_the_rules_leaves_bookkeeping_to_its_topic(moor):
    assert "cast today to" not in await moor.ana("/rules")
    assert "Set cast today to 0" in await moor.ana("/rules topic:dawn")


async def test_the_comparison_gives_a_heavier_day_only_where_the_pace_matters(moor):
    await moor.ana("/house create name:Una stats:'bonus 0'")
    assert "casts a day" not in await moor.gm("/campaign set setting:dc value:'8 + level'")
    changed = await moor.gm("/house use preset:shadow")
    assert "25.0 → ∞ casts to the point of no return, or 25.0 → 5." in changed
    assert "at 3 casts a day" in changed
    assert "first choice" not in changed


async def test_the_comparison_says_when_it_takes_first_choices(moor):
    assert "takes its first choice" in await moor.gm("/house import", file=file(SECOND_THOUGHTS))


async def test_the_comparison_works_out_no_heavier_day_for_rules_with_no_pace(moor, monkeypatch):
    async def here(caller, job, *arguments, **how):
        return job(*arguments)

    asked = []

    def counted(system, sheet, world, *, casts, **rest):
        asked.append((system.rules.file.name, casts))
        return comparison.Wait("the end", 10.0)

    monkeypatch.setattr(comparison.offload, "run", here)
    monkeypatch.setattr(comparison, "casts_to_end", counted)
    await moor.gm("/house use preset:winds")
    assert [casts for name, casts in asked if name == "The Winds of Magic"] == [1]
    assert [casts for name, casts in asked if name != "The Winds of Magic"] == [1, 3]
