"""A check that is rolled twice."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from bot.core.errors import Refusal
from bot.core.events import pack, unpack, words
from bot.core.paths import branches
from bot.core.rolls import Chance, Rolled, Save
from bot.core.rolls.dice import LiveDice, RollWanted
from bot.intake.dice.reader import read_dice
from bot.rules import SYSTEMS
from tests.bench import Bench

BENCH = Bench(SYSTEMS["vornheim"], level=1)
WILL = Save("Will", 13, (("Will", 5),), naturals=True)


def play(check, keep, typed=None, kept=(), unasked=None):
    scene = BENCH.stage(LiveDice(read_dice(typed), kept, unasked), twice=keep)
    reading = scene.check(check)
    return reading, scene


def faces(scene):
    return [record.faces for record in scene.dice.thrown]


def assert_exact(check, keep, sides):
    """The odds are those of playing every pair of throws of dice with these sides."""
    throws = [check.record(faces, 0) for faces in product(*(range(1, n + 1) for n in sides))]
    played = Counter(play(check, keep, kept=pair)[0] for pair in product(throws, repeat=2))
    odds = branches(lambda dice: BENCH.stage(dice, twice=keep).check(check))
    assert {reading: dice.chance for dice, reading in odds} == {
        reading: Fraction(ways, played.total()) for reading, ways in played.items()
    }


@pytest.mark.parametrize("keep", ["best", "worst"])
@pytest.mark.parametrize("check", [WILL, Save("Death", 30), Chance("Check", 20, 3, "It fails")])
def test_the_odds_are_exact(check, keep):
    assert_exact(check, keep, [20])


def test_both_throws_are_shown_and_stored_with_the_one_that_counts():
    saved, scene = play(WILL, "best", "1 19")
    assert saved
    assert [words(unpack(pack(told)).event).replace("*", "") for told in scene.told] == [
        "Will: d20 (1, typed) + 5 Will = 6 vs 13+, failed",
        "Will: d20 (19, typed) + 5 Will = 24 vs 13+, saved",
        "Best of two: the second counts",
    ]
    assert not play(WILL, "worst", "1 19")[0]


def test_the_best_of_a_chance_is_to_escape_it():
    assert not play(Chance("Check", 20, 3, "It fails"), "best", "2 4")[0]


@pytest.mark.parametrize(
    "typed",
    ["4 14 7", "4 or 14 7", "total 9, total 19, 7", "2d20kh1 (~~4~~, 14) = 14 7", "2d20 (4, 14) 7"],
)
def test_typed_dice_give_both_throws(typed):
    _, scene = play(WILL, "best", typed)
    assert (faces(scene), scene.dice.typed.spare()) == ([(4,), (14,)], ("7",))


def test_too_many_faces_for_the_first_throw_are_refused():
    with pytest.raises(Refusal, match="rolled twice"):
        play(WILL, "best", "4 5 or 14")


def test_the_table_is_asked_for_each_throw():
    scene = BENCH.stage(LiveDice(read_dice("4"), unasked=0), twice="best")
    with pytest.raises(RollWanted):
        scene.check(WILL)
    assert faces(play(WILL, "best", "14", scene.dice.thrown, 0)[1]) == [(4,), (14,)]


def test_an_amended_check_keeps_both_throws():
    saved, first = play(WILL, "worst", "9 19")
    kept = [told.event for told in first.told if isinstance(told.event, Rolled)]
    harder, amended = play(Save("Will", 15, WILL.bonuses), "worst", kept=kept, unasked=0)
    assert (saved, harder, faces(amended)) == (True, False, [(9,), (19,)])
