"""The stages and their nightly rolls (rule 6)."""

from fractions import Fraction

import pytest

from bot.core.errors import Refusal
from bot.rules.acks import ACKS
from tests.bench import Bench


def at(score, *, addict=False, **fields):
    b = Bench(ACKS, level=1, score=score, **fields)
    if addict:
        b.do("addiction")
    return b


def mood(b, dice):
    b.dawn(dice)
    return b.sheet.mood and b.sheet.mood.number


@pytest.mark.parametrize(
    ("stage", "scores"),
    [
        ("Untouched", [0]),
        ("Troubled", [1, 3]),
        ("Disturbed", [4, 6]),
        ("Detached", [7, 9]),
        ("Corrupt", [10, 13]),
        ("Lost", [14, 500]),
    ],
)
def test_each_stage_has_its_span(stage, scores):
    assert {at(score).figures()["Stage"] for score in scores} == {stage}


def test_reactions_worsen_at_7_and_again_at_10():
    assert at(6).effects() == ["Disturbed"]
    assert "animals react at −2 and will not be ridden" in at(7).effects()
    told = at(9).adjust(1, "1")
    assert "animals react at −4" in told
    assert "−2 reactions with intelligent non-Chaotic" in told


@pytest.mark.parametrize(
    ("tampering", "face", "sleepless"),
    [(False, 1, True), (False, 2, False), (True, 2, True), (True, 3, False)],
)
def test_the_troubled_may_be_sleepless(tampering, face, sleepless):
    b = at(1, tampering=tampering)
    b.dawn(str(face))
    assert b.sheet.has("sleepless") == sleepless
    b.dawn("6")
    assert not b.sheet.has("sleepless")


def test_a_sedative_helps_for_one_night_and_leaves_a_groggy_morning():
    b = at(3)
    b.do("sedate")
    with pytest.raises(Refusal, match="already"):
        b.do("sedate")
    assert "groggy for 4 hours" in b.dawn("1 4")
    assert [c.name for c in b.sheet.conditions] == ["groggy"]
    b.dawn("1")
    assert [c.name for c in b.sheet.conditions] == ["sleepless"]


@pytest.mark.parametrize("score", [0, 4])
def test_a_sedative_is_only_for_the_troubled(score):
    with pytest.raises(Refusal, match="1 to 3"):
        at(score).do("sedate")


def test_the_disturbed_take_a_mood_on_2_or_less_until_the_next_night():
    b = at(4)
    assert mood(b, "2 3") == 3
    assert "Short Fuse" in b.figures()["Mood"]
    assert mood(b, "3") is None


def test_a_disturbed_addict_adds_1_to_both_dice():
    b = at(6, addict=True)
    assert mood(b, "2") is None
    assert mood(b, "1 3") == 4


@pytest.mark.parametrize(
    ("score", "face", "row"), [(7, 1, 2), (13, 5, 6), (13, 6, 6), (14, 2, 2), (14, 6, 6)]
)
def test_addiction_adds_1_up_to_6_until_lost(score, face, row):
    assert mood(at(score, addict=True), str(face)) == row


def test_once_lost_a_1_is_rerolled_at_any_score():
    assert mood(at(13), "1") == 1
    b = at(14)
    assert mood(b, "1 1 5") == 5
    assert sorted(b.odds("rest").outcomes.values())[:5] == [Fraction(1, 5)] * 5
    b.adjust(-10)
    assert mood(b, "1 1 2") == 2


@pytest.mark.parametrize(("score", "rolls"), [(6, "saves"), (7, "all rolls"), (14, "all rolls")])
def test_hours_without_shows_the_penalty_and_changes_nothing(score, rolls):
    b = at(score, addict=True)
    before = b.sheet
    assert f"−3 to {rolls}" in b.do("addiction", hours_without=3)
    assert b.sheet == before


def test_a_habit_can_be_broken_once():
    b = at(5, addict=True)
    b.do("addiction", on=False)
    for options in ({"on": False}, {"hours_without": 2}):
        with pytest.raises(Refusal, match="not addicted"):
            b.do("addiction", **options)


def test_a_rest_ends_passing_conditions_and_makes_the_nightly_roll():
    b = at(0)
    b.do("cast", "1 1 1", spell="Fireball")
    b.do("rest", "1")
    assert [c.name for c in b.sheet.conditions] == ["sleepless"]
    assert b.world.day == 0


@pytest.mark.parametrize(("score", "dice"), [(0, None), (2, "6"), (5, "6")])
def test_a_quiet_dawn_changes_nothing(score, dice):
    b = at(score)
    before = b.sheet
    b.dawn(dice)
    assert b.sheet == before
    assert all(told.event.quiet for told in b.told)
