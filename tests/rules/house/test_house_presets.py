"""Each preset against its rule, with odds that icepool works out by itself."""

import pytest
from icepool import Die, d, d4, d6, d20

from bot.core.errors import Refusal
from bot.core.forecast import forecast
from bot.rules.house.descent import stand_ins
from bot.rules.house.library import PRESETS
from bot.rules.house.sheet import stats_text
from bot.rules.house.system import system_of
from tests.rules.house.files import caster, chances, marks, read

# Their games have no point of no return.
ENDLESS = ("wild-magic", "spellburn", "lost-spells")
LEVELS = pytest.mark.parametrize("level", [1, 3, 4, 6, 7, 9])


def failing(passes, cost=1):
    return passes.if_else(0, cost)


@pytest.mark.parametrize("key", PRESETS)
@pytest.mark.parametrize("casts", [0, 1, 4])
def test_a_preset_is_whole_and_its_forecast_exact(key, casts):
    accepted = read(key)
    rules = system_of(accepted.text, ()).rules
    assert (accepted.notes, len(rules.dials) >= 3) == ([], True)
    assert all([rules.file.credit, rules.file.actions])
    assert bool(rules.file.end) == (key not in ENDLESS)
    assert all(len(t.rows) >= 12 for name, t in rules.file.tables.items() if name != "dooms")
    one = caster(key, stats_text(stand_ins(rules, rules.asked)))
    found = forecast(one.system, one.sheet, one.world, days=30, casts=casts, spell=None, level=3)
    assert found.trials is None
    if casts and key not in ENDLESS:
        assert (found.wait.casts > 0, found.wait.error) == (True, 0)


@LEVELS
def test_save(level):
    odds = caster("save", "bonus 3", score=2).odds("cast", level=level)
    assert odds.scores == chances(2 + failing(d20 + 3 >= 10 + level))
    assert odds.outcomes["New mark"] == odds.scores[3]


def test_save_has_free_cantrips_dials_and_a_cure():
    una = caster("save", "bonus 3", {"points": "level", "recovery": "1"}, score=1)
    una.do("cast", level=0)
    una.do("cast", "8 1", level=2)
    una.dawn()
    assert (una.score, marks(una)) == (3, ["Ink Veins"])
    una.do("do", "10", action="cleanse")
    una.dawn()
    assert (una.score, marks(una)) == (1, [])


@LEVELS
def test_spiral(level):
    odds = caster("spiral", "caster level 5, limit 10", score=9).odds("cast", level=level)
    assert odds.scores == chances(9 + failing(d20 + 5 >= 5 + level + 9))
    assert {odds.outcomes[name] for name in ("New mark from Ruins", "Lost")} == {odds.scores[10]}


@pytest.mark.parametrize(("score", "pool"), [(0, 0), (0, 3), (2, 2), (5, 3)])
def test_shadow(score, pool):
    odds = caster("shadow", "resolute 11", score=score, pool=pool).odds("cast")
    total = d4 + pool + score
    assert odds.scores == chances(score + (total >= 6).if_else(1, 0))
    assert odds.outcomes.get("Lost", 0) == chances(total + 1 >= 11).get(True, 0)


def test_surge():
    one = caster("surge")
    for number in (20, 19, 18):
        assert one.odds("cast").scores == chances((d20 >= number).if_else(1, 0))
        one.do("cast", str(number - 1))
    assert "Sudden Orchard" in one.do("cast", "17 1")
    assert one.odds("cast").scores == chances(1 + (d20 >= 20).if_else(1, 0))


@pytest.mark.parametrize("dice", range(1, 7))
def test_magic_dice(dice):
    odds = caster("magic-dice", "6").odds("cast", level=dice)
    alike = d6.pool(dice).largest_count()
    assert odds.scores == chances((alike >= 3).if_else(1, 0))
    assert odds.outcomes.get("A result from Mishaps", 0) == chances(alike).get(2, 0)


def test_magic_dice_are_spent_until_dawn_and_dooms_come_in_order():
    odo = caster("magic-dice", "4")
    assert "Hiccups" in odo.do("cast", "5 5 2", level=2)
    with pytest.raises(Refusal, match="only 2"):
        odo.do("cast", level=3)
    odo.dawn()
    for _ in range(3):
        odo.do("cast", "2 2 2", level=3)
    assert marks(odo) == ["The Knock", "The Door Ajar", "The House Taken"]
    assert odo.sheet.has("lost")


@LEVELS
def test_margin(level):
    odds = caster("margin", "save 14").odds("cast", level=level)
    points = (14 - (d20 - level)).map(lambda miss: (miss > 0) + (miss > 5) + (miss > 10))
    assert odds.scores == chances(points)
    tables = [odds.outcomes[f"New mark from {name}"] for name in ("Minor", "Major", "Severe")]
    assert tables == [chances(points)[n] for n in (1, 2, 3)]


@LEVELS
def test_sanity(level):
    odds = caster("sanity", "save 12, wis 10", score=46).odds("cast", level=level)
    after = 46 + failing(d20 - level >= 12, Die(d(4 + 2 * ((level - 1) // 3))))
    assert odds.scores == chances(after)
    assert odds.outcomes["Lost"] == chances(after >= 50)[True]


# The dials that 1.1.0 let a GM turn to dice.
ROLLED_DIALS = {
    "save": "dc points recovery",
    "spiral": "dc points relief",
    "shadow": "price points",
    "surge": "surge_on step",
    "magic-dice": "mishap_at doom_at",
    "margin": "penalty minor_to major_to",
    "sanity": "penalty cost relief",
}


@pytest.mark.parametrize("key", ROLLED_DIALS)
def test_a_released_presets_dials_still_take_dice(key):
    dials = ROLLED_DIALS[key].split()
    settings = {dial.name: dial for dial in system_of(read(key).text, ()).settings}
    assert [settings[name].parse("d4 + 1") for name in dials] == ["d4 + 1"] * len(dials)
