"""A card shows each test that led to a change, and no other."""

import pytest

from bot.rules.house.interpreter import run
from bot.rules.house.sheet import SpellCount
from tests.rules.house.files import caster

HEAD = """\
score: Strain
pool: Heat
stats: {will: 4, warded: 0}
counters: [casts]
unlisted: [casts]
dials: {limit: will - 1, odd_from: 2, tired: casts + 1, frail: will < 5}
"""


def whys(card):
    plain = card.replace("\\", "").split("\n")
    return [line.removeprefix("Why: ") for line in plain if line.startswith("Why: ")]


def branching(test):
    step = f"{{if: '{test}', then: [gain: 1], else: [gain: 2]}}"
    return caster(f"{HEAD}cast:\n  - roll: 2d6\n    as: magic\n  - {step}", score=1, pool=2)


@pytest.mark.parametrize(
    ("test", "why"),
    [
        ("pool + score >= limit", "Heat 2 + Strain 1 = 3 has reached the limit of 3"),
        ("pool > limit", "Heat 2 is at most the limit of 3"),
        ("match(magic) >= odd_from", "2 dice alike is at least 2 (odd)"),
        ("natural(magic) = 10", "the natural magic is 10"),
        ("count(magic, 4, 6) > 2", "2 dice showing 4 to 6 is at most 2"),
        ("will > 9 or level = 3", "level is 3"),
        ("will > 3 and not warded", "will 4 is above 3; warded is 0"),
        ("will > 3 and warded", "warded is 0"),
        ("1 <= level <= 2", "level 3 is above 2"),
        ("remainder(magic, 5) = 0", "magic 10 is a multiple of 5"),
        ("remainder(magic, limit) = 0", "magic 10 is not a multiple of the limit of 3"),
        ("remainder(magic, 4) = 2", "remainder(magic 10, 4) is 2"),
        ("warded", "warded is 0"),
        ("magic + (2 if warded else 0) > 9", "magic 10 is above 9"),
        ("frail", "will 4 is below 5"),
        ("not has(cursed)", "they are not cursed"),
        ("magic > (12 if warded else will)", "magic 10 is above will 4"),
        ("casts = 0 and will > 3", "will 4 is above 3"),
        ("casts < 2", None),
        ("will > tired", None),
        ("level > 0", None),
    ],
)
def test_a_test_is_worded_with_its_values(test, why):
    assert whys(branching(test).do("cast", "5 5", level=3)) == ([why] if why else [])


def test_a_test_with_dice_of_its_own_names_the_rest():
    card = branching("d6 <= pool").do("cast", "5 5 4", level=3)
    assert whys(card) == ["d6 is above Heat 2"]
    assert "Chance: d6 (4, typed) ≤ 2? No" in card


@pytest.mark.parametrize(
    ("stats", "more", "why"),
    [
        ("", "", "will 4 is above 1"),
        ("warded 1", "", "will 4 is above 1; warded is 1"),
        ("", "dawn: [set: {warded: 0}]", "will 4 is above 1; warded is 0"),
    ],
)
def test_a_switch_that_is_off_adds_nothing_to_another_reason(stats, more, why):
    inner = "{if: warded, then: [gain: 1], else: [gain: 2]}"
    one = caster(f"{HEAD}cast: [{{if: will > 1, then: [{inner}]}}]\n{more}", stats)
    assert whys(one.do("cast")) == [why]


@pytest.mark.parametrize(
    ("preset", "stats", "options", "dice", "why"),
    [
        (
            "spellburn",
            "caster_level 1, bonus 0, luck 9",
            {"inputs": "burn 2"},
            "3",
            ["check 6 is below the dc of 12"],
        ),
        ("lost-spells", "bonus 0", {}, "3", []),
        ("wild-magic", "caster_level 1", {}, "20 7", ["the natural chaos is 20 (surge)"]),
    ],
)
def test_a_preset_gives_no_idle_reason(preset, stats, options, dice, why):
    assert whys(caster(preset, stats).do("cast", dice, spell="Sleep", level=1, **options)) == why


def test_a_failed_exposure_is_put_down_to_the_skill():
    stats = "language 55, endurance 45, cool 50, toughness_bonus 3, willpower_bonus 3"
    (why,) = whys(caster("winds", stats).do("do", "90", action="exposure"))
    assert why.startswith("test 90 is above the skill of 45")


def test_values_are_those_from_before_the_change_and_a_chain_is_one_line():
    one = caster(
        "cast:\n  - if: score > 5\n    then: [gain: 1]\n"
        "    else: [{if: score >= 2, then: [lose: 2]}]",
        score=2,
    )
    assert whys(one.do("cast")) == ["Corruption 2 is at most 5 and has reached 2"]


@pytest.mark.parametrize("step", ["say: Hm", "roll: d1", "lose: 1", "set: {casts: 5}"])
def test_a_test_that_changes_nothing_on_the_card_is_left_out(step):
    assert not whys(caster(f"{HEAD}cast: [{{if: will > 1, then: [{step}]}}]").do("cast"))


def test_an_amount_a_threshold_and_the_end_say_why():
    one = caster(
        "end: score >= 4\ncast:\n  - roll: d20\n    as: save\n"
        "  - gain: 3 if natural(save) = 1 else 1\n"
        "thresholds: [{every: 2, do: [set: {pool: pool + 1}]}]"
    )
    assert not whys(one.do("cast", "7"))
    assert whys(one.do("cast", "1")) == [
        "the natural save is 1; Corruption has reached 2",
        "Corruption has reached 4, a multiple of 2",
        "Corruption 4 has reached 4",
    ]


def test_a_working_has_the_pools_name_and_no_unlisted_counters():
    one = caster(f"{HEAD}cast: [roll: d20 + pool + casts]", pool=2, counters=(("casts", 3),))
    assert "+ 2 Heat + 3 =" in one.do("cast", "7")


def test_a_count_from_a_secret_cast_is_not_given_away():
    text = "spell_counters: [uses]\ncast: [{if: uses > 1, then: [gain: 1]}]"
    counts = SpellCount("uses", "Sleep", 2, secret=True), SpellCount("uses", "Web", 3)
    one = caster(text, spell_counts=counts)
    assert not whys(one.do("cast", spell="Sleep"))
    assert whys(one.do("cast", spell="Web")) == ["uses 3 is above 1"]


def test_an_action_explains_only_so_many_tests():
    one = caster(
        "cast: [{run: twice, times: 20}]\nroutines:\n  twice: [{run: once, times: 4}]\n"
        "  once: [{if: score < 999, then: [gain: 1]}]"
    )
    assert (len(whys(one.do("cast"))), one.score) == (run.REASONS_LIMIT, 80)


def test_the_odds_word_nothing(monkeypatch):
    monkeypatch.setattr(run, "Reasons", None)
    assert len(caster("shadow", "resolute 10", pool=2).odds("cast").scores) == 2


def test_shadow_names_its_threshold_and_the_room_that_is_left():
    card = caster("shadow", "resolute 10", pool=3).do("cast", "2")
    assert whys(card) == ["Shadow 5 + Corruption 0 = 5 has reached the threshold of 5"]
    assert all(words in card for words in ("+ 3 Shadow", "Room before the end 7 → "))
