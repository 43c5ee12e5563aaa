"""Exact odds, against icepool, closed forms and live dice."""

import random
from collections import Counter
from fractions import Fraction

import icepool
import pytest

from bot.core import odds as module
from bot.core.errors import Refusal
from bot.core.odds import percent
from bot.core.paths import branches
from bot.core.rolls import Chance, Save, Sum
from bot.core.rolls.dice import LiveDice
from bot.core.tables.dice import WeightedPick
from bot.rules.acks import ACKS
from bot.rules.pathfinder import PATHFINDER
from bot.rules.reddice import REDDICE
from bot.rules.vornheim import VORNHEIM
from tests.bench import Bench


def chances(run):
    found = Counter()
    for dice, result in branches(run):
        found[result] += dice.chance
    return dict(found)


def exactly(die):
    return {outcome: Fraction(n, die.denominator()) for outcome, n in die.items() if n}


@pytest.mark.parametrize(
    ("chance", "shown"),
    [
        (Fraction(0), "0%"),
        (Fraction(1), "100%"),
        (Fraction(7, 20), "35%"),
        (Fraction(1, 16), "6.3%"),
        (Fraction(1, 2000), "0.1%"),
        (Fraction(1, 2001), "<0.1%"),
        (Fraction(1999, 2000), ">99.9%"),
        (5e-324, "<0.1%"),
        (1 - 2**-53, ">99.9%"),
    ],
)
def test_a_percentage_has_one_decimal_and_claims_no_false_certainty(chance, shown):
    assert percent(chance) == shown


def test_a_rule_with_no_roll_has_one_branch():
    assert chances(lambda dice: "done") == {"done": 1}


def test_rolls_that_depend_on_earlier_ones_agree_with_icepool():
    def run(dice):
        number, _ = dice.roll(Sum("How many", 3))
        damage, _ = dice.roll(Sum("Damage", 6, number))
        saved, _ = dice.roll(Save("Save", 5 + damage, naturals=True))
        return damage // 2 if saved else damage

    def halved(damage, face):
        return damage // 2 if face == 20 or face >= 5 + damage else damage

    assert chances(run) == exactly(icepool.map(halved, icepool.d3 @ icepool.d6, icepool.d20))


def test_flavour_and_certainty_cost_no_branches():
    def run(dice):
        for roll in (
            WeightedPick("Mark", (1,) * 30),
            Sum("Mutation", 100, flavour=True),
            Chance("x", 6, 6, "x"),
        ):
            dice.roll(roll)

    assert len(list(branches(run))) == 1


def test_too_many_branches_are_refused(monkeypatch):
    monkeypatch.setattr("bot.core.paths.BRANCH_LIMIT", 10)
    assert len(chances(lambda dice: dice.roll(Sum("Die", 10))[0])) == 10
    with pytest.raises(Refusal, match="too many"):
        chances(lambda dice: dice.roll(Sum("Die", 11))[0])


def test_odds_give_the_expected_gain_and_the_next_threshold_and_change_nothing():
    mira = Bench(PATHFINDER, level=5, will=5, ability=18, score=3)
    before = mira.sheet.model_copy(), dict(mira.world.state)
    odds = mira.odds("cast", level=3)
    assert odds.scores == {3: Fraction(13, 20), 6: Fraction(7, 20)}
    assert odds.expected_gain == Fraction(21, 20)
    assert (odds.threshold.score, odds.crossing) == (5, Fraction(7, 20))
    assert (mira.sheet, mira.world.state) == before


def test_an_acks_cast_fails_55_and_shakes_33_times_in_100():
    odds = Bench(ACKS, level=1).odds("cast", spell="Magic Missile")
    assert (odds.expected_gain, odds.outcomes["Shaken"]) == (Fraction(55, 100), Fraction(33, 100))


@pytest.mark.parametrize(("overcast", "faces"), [(0, 1), (1, 4), (2, 9)])
def test_vornheim_fails_1_4_and_9_times_in_20(overcast, faces):
    odds = Bench(VORNHEIM, level=1).odds("cast", level=1, overcast=overcast)
    assert next(iter(odds.steps.values())) == Fraction(faces, 20)


def test_six_red_dice_agree_with_icepool():
    odds = Bench(REDDICE, level=1, pool=5).odds("cast", level=1)
    signs = 6 @ icepool.d6.map(lambda face: int(face == 6))
    degrees = icepool.map(lambda n, save: n // 2 if save >= 15 else n, signs, icepool.d20)
    assert percent(odds.steps["Any Elder Sign"]) == "66.5%"
    assert odds.scores == exactly(degrees)


def test_seeded_live_rolls_agree_with_the_odds():
    odo, generator, seen = Bench(REDDICE, level=1, pool=5), random.Random(1), Counter()
    cast = odo.rule("cast", {"level": 1})
    for _ in range(2000):
        cast(scene := odo.stage(LiveDice(generator=generator)))
        seen[scene.sheet.score] += 1
    for score, chance in odo.odds("cast", level=1).scores.items():
        assert seen[score] / 2000 == pytest.approx(chance, abs=0.04)


@pytest.mark.parametrize(("by_gm", "shown"), [(True, ["Haunted"]), (False, [])])
def test_a_secret_outcome_is_in_a_gms_odds_alone(by_gm, shown):
    caster = Bench(VORNHEIM, level=1)
    odds = module.odds_of(
        lambda dice: caster.stage(dice, by_gm=by_gm),
        lambda scene: scene.afflict("haunted", secret=True),
    )
    assert list(odds.outcomes) == shown


def test_steps_are_listed_in_the_order_in_which_they_are_rolled():
    odds = Bench(PATHFINDER, level=20, will=5, ability=18).odds("craft", levels="1 5 9")
    assert [step.split(" fails")[0][:7] for step in odds.steps] == ["Spell 1", "Spell 2", "Spell 3"]
