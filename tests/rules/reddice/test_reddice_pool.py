"""The pool, its degrees and the ritual (rules 3 to 7)."""

import random

import pytest

from bot.core.errors import Refusal
from bot.core.events import words
from bot.core.rolls.dice import LiveDice
from bot.core.tables import Row, Table
from bot.intake.dice.reader import read_dice
from bot.intake.tables.bundled import bundled_tables
from bot.rules.reddice import REDDICE
from bot.rules.reddice.dice import RedDice
from tests.bench import Bench

DEGREES = bundled_tables(REDDICE)["degrees"]


def caster(level=3, **fields):
    return Bench(REDDICE, level=level, **fields)


def suffers(odo, degrees):
    odo.edit(pool=20)
    return odo.do("cast", level=1, dice=f"{degrees} signs 1")


def test_a_cast_adds_its_level_and_rolls_the_whole_pool_with_the_signs_picked_out():
    odo = caster(pool=2)
    said = odo.do("cast", level=2, dice="6 5 1 6 1")
    assert "4d6 (6★ 5 1 6★, typed) = 2 Elder Signs" in said
    assert (odo.sheet.pool, odo.score) == (4, 2)


def test_with_no_sign_there_is_no_save():
    assert "Save" not in caster().do("cast", level=2, dice="5 5")


@pytest.mark.parametrize(
    ("level", "target"), [(5, 15), (6, 12), (10, 12), (11, 8), (15, 8), (16, 3), (40, 3)]
)
def test_the_save_follows_the_level_and_halves_rounding_down(level, target):
    for face, degrees in ((target, 1), (target - 1, 3)):
        odo = caster(level)
        odo.do("cast", level=3, dice=f"6 6 6 {face}")
        assert (odo.score, len(odo.sheet.marks)) == (degrees, 1)


def test_a_save_cancels_a_lone_sign_and_takes_the_modifier():
    odo = caster(save=10)
    odo.do("cast", level=1, modifier=2, dice="6 8")
    assert (odo.score, odo.sheet.marks) == (0, ())


@pytest.mark.parametrize(
    ("dice", "degrees"),
    [("2 signs 14", 2), ("1 Sign, 3", 1), ("3 elder signs 1", 3), ("no signs", 0), ("0signs", 0)],
)
def test_the_pool_can_be_typed_as_a_count(dice, degrees):
    odo = caster()
    odo.do("cast", level=3, dice=dice)
    assert odo.score == degrees


@pytest.mark.parametrize("dice", ["4 signs", "-1 signs", "many signs", "7", "1 elder", "signs"])
def test_an_impossible_pool_is_refused(dice):
    with pytest.raises(Refusal, match=r"from [01] to [36]"):
        caster().do("cast", level=3, dice=dice)


@pytest.mark.parametrize("pool", [60, 61, 400, 1000])
def test_any_pool_fits_one_line(pool):
    for typed in (None, "6 " * pool, "9 signs"):
        _, rolled = LiveDice(read_dice(typed), generator=random.Random(1)).roll(RedDice(pool))
        assert len(words(rolled)) < 1500
        assert "6★" in words(rolled)


@pytest.mark.parametrize("typed", ["6 6 3 4", "2 signs"])
def test_an_amended_pool_keeps_its_dice_and_rolls_only_new_ones(typed):
    _, old = LiveDice(read_dice(typed)).roll(RedDice(4))
    assert RedDice(3).keep(old, lambda sides: 6).faces == old.faces[:3]
    grown = RedDice(5).keep(old, lambda sides: 6)
    assert (grown.faces, grown.typed) == ((*old.faces, 6), 4)


@pytest.mark.parametrize("degrees", range(1, 8))
def test_one_roll_gives_one_mark_of_its_severity_and_6_is_mortal(degrees):
    odo = caster()
    suffers(odo, degrees)
    (mark,) = odo.sheet.marks
    assert DEGREES.find(mark.name).cells["degree"] == str(min(degrees, 6))
    assert bool(odo.sheet.decisions) == (degrees >= 6)
    assert odo.sheet.in_play


def test_degrees_add_to_the_score_but_not_to_the_severity_and_marks_do_not_repeat():
    odo = caster()
    for _ in range(6):
        assert "A token" in suffers(odo, 1)
    assert (odo.score, odo.sheet.decisions) == (6, ())
    assert len({mark.name for mark in odo.sheet.marks}) == 6


def test_each_of_six_levels_has_a_meaning_and_six_marks():
    levels = DEGREES.grouped("degree")
    assert {level: len(rows) for level, rows in levels.items()} == dict.fromkeys("123456", 6)
    assert all(rows[0].cells["meaning"] for rows in levels.values())


@pytest.mark.parametrize(
    ("grades", "degrees", "row", "mortal"),
    [
        ([""] * 6, 4, 3, False),
        ([""] * 2, 5, 1, False),
        ([""] * 2, 6, 1, True),
        ([""] * 7, 6, 6, True),
        (["2", "4"], 1, 0, False),
        (["2", "4"], 3, 0, False),
        (["1", "", "10"], 10, 2, True),
        (["1", "9", "10"], 9, 1, False),
    ],
)
def test_a_gms_table_may_have_any_levels_or_none(grades, degrees, row, mortal):
    odo = caster()
    rows = (Row(f"Row {n}", cells={"degree": g} if g else {}) for n, g in enumerate(grades))
    odo.world.tables["degrees"] = Table("degrees", tuple(rows))
    suffers(odo, degrees)
    assert (odo.sheet.marks[0].name, bool(odo.sheet.decisions)) == (f"Row {row}", mortal)


def test_the_ritual_rolls_the_pool_once_more_and_empties_it():
    odo = caster(pool=3, score=4)
    assert "3 hours and 300 gp" in odo.do("ritual", dice="6 6 1 14")
    assert (odo.sheet.pool, odo.score, len(odo.sheet.marks)) == (0, 6, 1)
    with pytest.raises(Refusal, match="pool is empty"):
        odo.do("ritual")


@pytest.mark.parametrize(("choice", "lives"), [("Spare", True), ("Confirm", False)])
def test_the_ritual_can_kill_if_the_gm_agrees(choice, lives):
    odo = caster(pool=12)
    # The bot picks the mark, and one of them would roll a die more.
    plain = tuple(row for row in DEGREES.rows if "[[" not in row.effect)
    odo.world.tables["degrees"] = Table("degrees", plain)
    odo.do("ritual", dice="12 signs 20")
    odo.decide(choice)
    assert (odo.sheet.in_play, odo.sheet.pool) == (lives, 0)


def test_a_pool_holds_at_most_1000_dice():
    odo = caster(pool=998)
    odo.do("cast", level=2, dice="no signs")
    with pytest.raises(Refusal, match="at most 1,000 dice"):
        odo.do("cast", level=1)
    with pytest.raises(Refusal, match="at most 1,000 dice"):
        odo.edit(pool=1001)


def test_the_gms_points_count_as_one_roll():
    odo = caster()
    assert "A wound" in odo.adjust(3)
    odo.adjust(-5)
    assert (odo.score, len(odo.sheet.marks)) == (0, 1)
