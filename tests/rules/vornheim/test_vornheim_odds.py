"""Odds, forecasts and properties that hold for any dice."""

import random
from fractions import Fraction
from math import floor

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.drawing import DiceOffered
from bot.core.events import pack, unpack, words
from bot.core.forecast import forecast
from bot.core.paths import branches
from bot.core.rolls.dice import LiveDice
from bot.rules.vornheim import VORNHEIM
from bot.rules.vornheim.risk import risk_for
from tests.bench import Bench

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)


def test_the_odds_of_each_step_and_outcome_match_icepool():
    odds = Bench(VORNHEIM, level=1, hp=2, wis=3).odds("cast", level=3)
    fails = (icepool.d20 <= 9).probability(True)
    feeds = fails * (icepool.d20 - 3 < 15).probability(True)
    kills = (icepool.d(3) >= 2).probability(True) / 3 + (icepool.d(3) >= 3).probability(True) / 12
    assert odds.steps == {"The check fails (9 in 20)": fails, "Save vs magic fails (15+)": feeds}
    assert odds.outcomes == {
        "Loses ability points": feeds / 2,
        "Loses maximum hp": feeds / 3,
        "New mutation": feeds / 6,
        "May die": feeds * kills,
    }
    assert odds.expected_gain == odds.crossing == feeds


def test_the_worst_overcast_has_only_a_few_ways_to_go():
    zak = Bench(VORNHEIM, level=1, hp=500, strength=9, intelligence=9, wis=9, dex=9, con=9, cha=9)
    rule = zak.rule("cast", {"level": 9, "overcast": 99})
    assert len(list(branches(lambda dice: rule(zak.stage(dice))))) < 20


def test_a_month_of_overcasting_is_forecast_exactly():
    zak = Bench(VORNHEIM, level=1, hp=1, con=2)
    month = forecast(VORNHEIM, zak.sheet, zak.world, days=30, casts=2, spell="Sleep", level=1)
    first, second = 1 / 20 * 15 / 20, 4 / 20 * 16 / 20
    safe_day = (1 - first) * (1 - second)
    assert month.trials is None
    assert month.reaching[month.thresholds[0]] == pytest.approx(1 - safe_day**30)
    assert month.wait.casts == pytest.approx((2 - first) / (1 - safe_day))
    unmutated = ((1 - first / 6) * (1 - second / 6)) ** 30
    assert month.watched["new mutation"] == pytest.approx(1 - unmutated)


def test_a_forecast_forgets_past_harm_and_yesterdays_casts():
    zak, essence = Bench(VORNHEIM, level=1, hp=1), VORNHEIM.descent.essence
    zak.do("memorize", spell="Web", level=2)
    fresh = essence(zak.sheet, zak.world)
    zak.do("cast", spell="Web", level=2, dice="1 1 4 2")
    assert essence(zak.sheet, zak.world) != fresh
    zak.sheet.lag -= 1  # A forecast moves on only the character's own day.
    assert essence(zak.sheet, zak.world) == fresh


def test_the_risk_is_the_formula_in_exact_arithmetic():
    for spell in range(1, 31):
        for level in range(1, 41):
            nearest = floor(20 * Fraction(spell**2, 10 * (level + 1)) + Fraction(1, 2))
            zak = Bench(VORNHEIM, level=level)
            assert risk_for(zak.sheet, zak.world, spell) == min(max(nearest, 1), 19)


@quick
@given(st.integers(1, 40), st.integers(0, 9), st.integers(0, 99), st.integers(-30, 30))
def test_the_odds_always_sum_to_1(level, spell, overcast, modifier):
    zak = Bench(VORNHEIM, level=level, hp=5, dex=3)
    assert sum(zak.odds("cast", modifier, level=spell, overcast=overcast).scores.values()) == 1


@quick
@given(st.integers(0, 10**6), st.lists(st.integers(0, 9), min_size=1, max_size=8))
def test_any_casts_can_be_stored_and_read_back(seed, levels):
    zak = Bench(VORNHEIM, level=2, hp=6)
    scene = zak.stage(LiveDice(generator=random.Random(seed)))
    for level in levels:
        zak.rule("cast", {"spell": f"*Hex* {level}", "level": level})(scene)
    assert VORNHEIM.sheet.model_validate(scene.sheet.stored()) == scene.sheet
    assert all(unpack(pack(told)) == told for told in scene.told)
    assert all(words(event) for event, _ in scene.told if not isinstance(event, DiceOffered))
    assert len(scene.sheet.marks) <= scene.sheet.score <= len(levels)


def test_the_rulebook_tells_its_four_origins_apart_and_the_demo_party_is_valid():
    for fields in VORNHEIM.demo_party.values():
        topics = VORNHEIM.rulebook(Bench(VORNHEIM, **fields).world)
    origins = {passage.origin for topic in topics for passage in topic.passages}
    assert origins == {"Article", "Base game", "Ruling", "Stand-in"}
