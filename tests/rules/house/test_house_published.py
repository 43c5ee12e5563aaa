"""The presets of published games, with scripted dice and with odds that icepool works out."""

import pytest
from icepool import d, d4, d6, d20, d100
from icepool import map as combine

from bot.core.errors import Refusal
from bot.core.events import words
from tests.rules.house.files import answering, caster, chances, marks

WIZARD = "caster level 2, bonus 1, luck 10"
CLERIC = f"{WIZARD}, cleric 1"
ADA = "pow 60, int 70"
MAGISTER = "language 55, endurance 45, cool 30, toughness bonus 1, willpower bonus 2"


def chance(happens):
    return chances(happens).get(True, 0)


def test_wild_magic_surges_on_a_20_after_a_spell_that_is_no_cantrip():
    una = caster("wild-magic", "5")
    assert "Too small" in una.do("cast", spell="Fire Bolt")
    assert "The magic holds" in una.do("cast", "19", spell="Fireball")
    assert "Goose" in una.do("cast", "20 12", spell="Fireball")
    assert (una.score, marks(una)) == (1, [])


def test_wild_magic_has_a_dial_for_the_2014_rules():
    una = caster("wild-magic", "5", {"surge_on": "1"})
    una.do("cast", "20", level=1)
    assert "Goose" in una.do("cast", "1 11", level=1)
    assert una.score == 1


def test_the_tides_come_back_at_dawn_or_with_a_surge_that_needs_no_roll():
    una = caster("wild-magic", "5")
    una.do("do", action="tides")
    una.do("cast", spell="Light")
    with pytest.raises(Refusal, match="are spent"):
        una.do("do", action="tides")
    assert una.odds("cast", level=1).scores == {1: 1}
    assert "Goose" in una.do("cast", "11", spell="Shield")
    una.do("do", action="tides")
    assert una.figures()["Tides of Chaos left"] == "0"
    una.dawn()
    assert una.figures()["Tides of Chaos left"] == "1"


def test_from_level_14_a_sorcerer_chooses_between_two_surges():
    assert "Goose" in caster("wild-magic", "13").do("cast", "20 11", level=1)
    una = caster("wild-magic", "14")
    assert answering(una, "20 11 27", "Noon", level=1) == [["Goose", "Noon"]]
    assert una.score == 1


def test_the_surges_fill_a_d100_and_the_last_is_two_more():
    una = caster("wild-magic", "5")
    table = una.world.tables["surges"]
    assert (table.size, table.length) == (100, 50)
    said = una.do("cast", "20 100 11 25 1 2 3", level=1)
    assert "Goose" in said
    assert "6 (3d6) gold" in said


@pytest.mark.parametrize("face", [1, 20])
@pytest.mark.parametrize("caster_level", ["5", "14"])
def test_wild_magic_odds(face, caster_level):
    una = caster("wild-magic", caster_level, {"surge_on": str(face)})
    assert una.odds("cast", spell="Fireball").scores == chances(d20.map(lambda n: int(n == face)))
    assert una.odds("cast", spell="Fire Bolt").scores == {0: 1}


def test_a_wizard_who_fails_loses_that_spell_until_dawn():
    odo = caster("spellburn", WIZARD)
    odo.do("cast", "11", spell="Web", level=2)
    odo.do("cast", "10", spell="Web")
    with pytest.raises(Refusal, match="Web is lost until dawn"):
        odo.do("cast", spell="Web")
    odo.do("cast", "9", spell="Sleep", level=1)
    odo.dawn()
    assert "for 25" in odo.do("cast", "20", spell="Web")


def test_spellburn_adds_to_the_check_and_heals_on_days_with_no_burning():
    odo = caster("spellburn", WIZARD)
    odo.do("cast", "4", spell="Sleep", level=1, inputs="burn 5")
    with pytest.raises(Refusal, match="from 0 to 25"):
        odo.do("cast", spell="Sleep", inputs="burn 26")
    odo.dawn()
    assert odo.sheet.pool == 5
    odo.dawn(days=2)
    assert odo.sheet.pool == 3


@pytest.mark.parametrize(
    ("level", "mark"), [(2, "Candle Fingers"), (3, "Barnacled"), (5, "Head Adrift")]
)
def test_a_corruption_is_worse_for_a_higher_spell(level, mark):
    odo = caster("spellburn", WIZARD)
    row = 2 if level == 3 else 1
    answering(odo, f"1 3 {row}", "Bear it", spell="Zap", level=level)
    assert (odo.score, marks(odo)) == (1, [mark])


def test_luck_averts_a_corruption_and_never_a_misfire():
    odo = caster("spellburn", "caster level 9, bonus 9, luck 6")
    answering(odo, "1 1 2 1", "Burn 1 Luck", spell="Sleep", level=1)
    assert any("Inside Out" in words(told.event) for told in odo.told)
    assert (odo.score, marks(odo), odo.figures()["Luck"]) == (0, [], "5")
    with pytest.raises(Refusal, match="lost until dawn"):
        odo.do("cast", spell="Sleep")
    assert "Inside Out" in odo.do("cast", "1 6 2", spell="Web", level=2)


def test_a_patrons_taint_may_count_in_later_checks():
    odo = caster("spellburn", WIZARD)
    odo.do("do", "4", action="taint")
    assert odo.odds("cast", spell="Sleep", level=1).steps["Check fails (12+)"] == chance(
        d20 + 2 < 12
    )


def test_a_clerics_failures_widen_disapproval_until_dawn():
    ida = caster("spellburn", CLERIC)
    with pytest.raises(Refusal, match="cannot spellburn"):
        ida.do("cast", spell="Bless", level=1, inputs="burn 1")
    ida.do("cast", "2", spell="Bless", level=1)
    assert ida.figures()["Disapproval range"] == "2"
    assert "Barefoot" in ida.do("cast", "2 4 4 1", spell="Bless", modifier=20)
    assert ida.figures()["Disapproval range"] == "3"
    ida.dawn()
    assert (ida.figures()["Disapproval range"], ida.score) == ("1", 0)


@pytest.mark.parametrize(
    ("luck", "modifier"), [(3, -3), (5, -2), (8, -1), (12, 0), (15, 1), (17, 2), (18, 3)]
)
def test_spellburn_odds(luck, modifier):
    odo = caster("spellburn", f"caster level 2, bonus 1, luck {luck}")
    odds = odo.odds("cast", spell="Web", level=2, inputs="burn 2")
    fumble = d6 + modifier
    corrupts = combine(lambda check, n: int(check == 1 and n <= 3), d20, fumble)
    misfires = combine(lambda check, n: check == 1 and not 1 <= n <= 3, d20, fumble)
    assert odds.scores == chances(corrupts)
    assert odds.outcomes["A result from Misfires"] == chance(misfires)
    assert odds.steps["Check fails (14+)"] == chance(d20 + 5 < 14)


def test_a_clerics_odds_of_disapproval():
    ida = caster("spellburn", CLERIC)
    for top in (1, 2, 3):
        odds = ida.odds("cast", spell="Bless", level=1)
        assert odds.outcomes["A result from Disapproval"] == chance(d20 <= top)
        slighted = d20.map(lambda n, top=top: n @ d4 if n <= top else 0).map(lambda n: n in (6, 7))
        assert odds.outcomes.get("Slighted", 0) == chance(slighted)
        ida.do("cast", "8", spell="Bless", level=1)


def test_a_failed_check_loses_the_spell_until_dawn():
    mo = caster("lost-spells", "bonus 2")
    mo.do("cast", "10", spell="Web", level=2)
    mo.do("cast", "9", spell="Web")
    with pytest.raises(Refusal, match="Web is lost until dawn"):
        mo.do("cast", spell="Web")
    mo.dawn()
    assert "double" in mo.do("cast", "20", spell="Web", modifier=-15)
    mo.do("cast", "10", spell="Web")
    assert mo.score == 0


@pytest.mark.parametrize(
    ("tier", "row", "mishap"), [(2, 2, "Dinner Bell"), (3, 4, "Turncoat"), (5, 2, "The Author")]
)
def test_a_wizards_natural_1_is_a_mishap_by_tier(tier, row, mishap):
    mo = caster("lost-spells", "bonus 20")
    assert mishap in mo.do("cast", f"1 {row}", spell="Zap", level=tier)
    with pytest.raises(Refusal, match="lost until dawn"):
        mo.do("cast", spell="Zap")


def test_a_priests_natural_1_needs_penance_and_then_a_rest():
    ida = caster("lost-spells", "bonus 2, priest 1")
    ida.do("cast", "1", spell="Light", level=1)
    ida.dawn()
    with pytest.raises(Refusal, match=r"until you do penance for it.\n`/house do action:penance`$"):
        ida.do("cast", spell="Light")
    with pytest.raises(Refusal, match=r"needs no penance.$"):
        ida.do("do", action="penance", spell="Bless")
    ida.do("do", action="penance", spell="Light")
    with pytest.raises(Refusal, match="lost until dawn"):
        ida.do("cast", spell="Light")
    ida.dawn()
    ida.do("cast", "9", spell="Light")


@pytest.mark.parametrize("tier", range(1, 6))
def test_lost_spells_odds(tier):
    odds = caster("lost-spells", "bonus 2").odds("cast", spell="Zap", level=tier)
    assert odds.scores == chances(d20.map(lambda n: int(n == 1)))
    assert odds.steps[f"Check fails ({10 + tier}+)"] == chance(d20 + 2 < 10 + tier)
    row = {1: 7, 2: 7, 3: 6, 4: 6, 5: 7}[tier]
    twice = combine(lambda first, second: row in (first, second), d(11), d(11))
    rattles = d(12).map(lambda n: twice if n == 12 else n == row)
    assert odds.outcomes["Rattled"] == chance(d20.map(lambda n: rattles if n == 1 else False))


def test_a_sanity_roll_costs_what_was_made_or_missed():
    ada = caster("mythos", ADA)
    ada.do("do", "60", action="sanity", inputs="made 1, missed 1d6")
    ada.do("do", "60 4", action="sanity", inputs="made 1, missed 1d6")
    assert (ada.score, ada.figures()["Sanity"]) == (5, "55")


@pytest.mark.parametrize(("pow_", "face", "loss"), [(50, "99 2", 2), (50, "100", 4), (49, "96", 4)])
def test_a_fumbled_sanity_roll_costs_the_worst(pow_, face, loss):
    ada = caster("mythos", f"pow {pow_}, int 70")
    ada.do("do", face, action="sanity", inputs="missed 1d4, worst 4")
    assert ada.score == loss


def test_losing_5_at_once_brings_a_bout_to_those_who_understand():
    ada = caster("mythos", ADA)
    assert "spared" in ada.do("cast", "71", inputs="cost 5")
    assert "Tidying Up" in ada.do("cast", "70 1 3", inputs="cost 5")
    assert ada.sheet.has("temporarily insane")
    ada.dawn()
    assert not ada.sheet.conditions


def test_losing_a_fifth_in_a_day_is_indefinite_insanity():
    ada = caster("mythos", ADA)
    for cost in (4, 4, 3):
        ada.do("cast", inputs=f"cost {cost}")
    assert ada.figures()["Loss that breaks you today"] == "1"
    ada.do("cast", "11 2 1", inputs="cost 1")
    assert (ada.sheet.has("indefinitely insane"), marks(ada)) == (True, ["Corners"])
    ada.dawn()
    assert "Masks" in ada.do("cast", "5 2", inputs="cost 1")
    ada.do("do", action="recuperate")
    ada.do("do", "3", action="therapy")
    assert (ada.score, ada.sheet.conditions) == (10, ())


def test_at_no_sanity_an_investigator_is_lost():
    ada = caster("mythos", ADA, score=58)
    ada.do("cast", inputs="cost 9")
    assert (ada.figures()["Sanity"], ada.sheet.has("lost")) == ("0", True)


@pytest.mark.parametrize("score", [0, 25])
def test_mythos_odds(score):
    sanity, ada = 60 - score, caster("mythos", ADA, score=score)
    odds = ada.odds("do", action="sanity", inputs="made 1d4, missed 2d6")
    loss = (d100 <= sanity).if_else(d4, 2 @ d6)
    shaken = combine(lambda n, roll: 5 <= n < sanity // 5 and roll <= 70, loss, d100)
    assert odds.scores == chances(score + loss)
    assert odds.outcomes["Indefinitely insane"] == chance(loss >= sanity // 5)
    assert odds.outcomes["Temporarily insane"] == chance(shaken)
    assert ada.odds("cast").scores == chances(score + d4)


@pytest.mark.parametrize(
    ("dice", "line"),
    [
        ("39", "is cast, with 2 SL"),
        ("40", "fails, with only 1 SL"),
        ("56", "fails"),
        ("55 8", "A critical"),
        ("66 8", "A double is a miscast"),
        ("100 8", "Hot Iron"),
        ("11 12 5", "Barren Mile"),
    ],
)
def test_a_casting_test_needs_success_levels_and_doubles_miscast(dice, line):
    assert line in caster("winds", MAGISTER).do("cast", dice, level=2)


def test_an_ingredient_takes_a_miscast():
    assert "ingredient takes" in caster("winds", MAGISTER).do(
        "cast", "66", level=2, inputs="ingredient 1"
    )


def test_corruption_over_the_limit_mutates_those_who_fail_and_too_many_are_the_end():
    kurt = caster("winds", MAGISTER)
    kurt.do("do", "46", action="exposure", inputs="degree 3")
    kurt.do("do", "31 45", action="exposure", inputs="spiritual 1")
    assert (kurt.score, marks(kurt)) == (4, [])
    kurt.do("cast", "66 7 46 51 1", level=0)
    assert (kurt.score, marks(kurt)) == (3, ["The Ledger"])
    kurt.do("do", "46 50 1", action="dark deal")
    assert not kurt.sheet.has("lost")
    kurt.do("do", "99 46 50 3", action="exposure", inputs="degree 2")
    assert (marks(kurt)[1:], kurt.sheet.has("lost")) == (["Thumb Eye", "Gizzard"], True)


@pytest.mark.parametrize("degree", [1, 2, 3])
@pytest.mark.parametrize("modifier", [0, 20, 60, -45])
def test_the_odds_of_an_exposure(degree, modifier):
    skill = 45 + modifier

    def points(roll):
        if roll > 95 or roll > max(skill, 5):
            return degree
        levels = skill // 10 - roll // 10
        return {1: 0, 2: int(levels < 2), 3: (levels < 2) + (levels < 4)}[degree]

    kurt = caster("winds", MAGISTER)
    odds = kurt.odds("do", modifier, action="exposure", inputs=f"degree {degree}")
    assert odds.scores == chances(d100.map(points))


def test_the_odds_of_a_cast_in_the_winds():
    odds = caster("winds", MAGISTER, score=3).odds("cast", level=2)
    doubles = d100.map(lambda n: n % 11 == 0 or n == 100)
    tainted = doubles.if_else(d(12).map(lambda n: n in (7, 11)), False)
    assert odds.outcomes["A result from Miscasts"] == chance(doubles)
    assert odds.scores == chances(tainted.if_else((d100 <= 45).if_else(4, 2), 3))
