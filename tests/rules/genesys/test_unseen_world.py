"""Rules 10 to 15: Assensing, footprints, Wards and Investiture."""

import pytest

from bot.core.errors import Refusal


@pytest.mark.parametrize(
    ("symbols", "found"),
    [
        ("2 advantage", "inconclusive"),
        ("1 success", "within Short range."),
        ("2 success, 1 advantage", "within Medium range, and 1 further source or detail."),
        ("3 success, 2 advantage", "within Long range, and 2 further sources or details."),
        ("4 success", "within Long range."),
    ],
)
def test_assensing_reaches_a_band_a_success_as_far_as_long(sorcerer, symbols, found):
    tycho = sorcerer(perception=1)
    assert found in tycho.do("assense", symbols)
    assert tycho.told[1].event.dice == "yggpp"


def test_threat_on_assensing_costs_own_strain_and_never_a_rank(sorcerer):
    tycho = sorcerer(pool=5)
    tycho.do("assense", "1 advantage, 4 threat, despair", difficulty=3, upgrades=1)
    assert (tycho.sheet.strain, tycho.sheet.pool, tycho.score) == (3, 5, 0)


@pytest.mark.parametrize(
    ("sorcery", "reach"),
    list(enumerate(["Engaged", "Short", "Medium", "Long", "Extreme", "Extreme"])),
)
def test_the_footprint_grows_with_sorcery(sorcerer, sorcery, reach):
    assert f"within {reach} range may notice" in sorcerer(sorcery=sorcery).do("drum")


@pytest.mark.parametrize(
    ("action", "options", "loud"),
    [
        ("cast", {"dice": "blank", "difficulty": 2, "upgrades": 3}, False),
        ("cast", {"dice": "blank", "difficulty": 3}, True),
        ("disguise", {"dice": "blank"}, True),
        ("assense", {"dice": "blank", "difficulty": 0}, True),
        ("drum", {}, True),
        ("ward", {}, False),
    ],
)
def test_the_gm_is_told_of_loud_magic(sorcerer, action, options, loud):
    tycho = sorcerer(score=3)
    tycho.do(action, **options)
    assert any(told.event.tells_gm for told in tycho.told) == loud


def test_a_ward_does_not_stop_drumming(tycho):
    tycho.do("ward")
    assert "Medium range" in tycho.do("drum")


@pytest.mark.parametrize("action", ["cast", "assense", "disguise"])
def test_a_ward_stops_spells_and_assensing(sorcerer, action):
    tycho = sorcerer(score=1)
    tycho.do("ward")
    with pytest.raises(Refusal, match="ward on:false"):
        tycho.do(action)


def test_a_ward_lasts_until_it_is_dropped_or_dawn(tycho):
    for end in (lambda: tycho.do("ward", on=False), tycho.dawn):
        tycho.do("ward")
        assert tycho.sheet.has("warded")
        end()
        assert not tycho.sheet.has("warded")
    with pytest.raises(Refusal, match="not Warded"):
        tycho.do("ward", on=False)


@pytest.mark.parametrize(
    ("symbols", "result", "warded"),
    [
        ("1 success, 1 threat", "a sorcerer is near.", True),
        ("1 success, 2 advantage", "2 Advantage narrows", True),
        ("1 success, 3 advantage", "pinpoints", True),
        ("1 success, 4 advantage", "pinpoints", True),
        ("3 advantage", "stays hidden.", True),
        ("2 threat", "2 misdirections", True),
        ("triumph", "pinpoints", False),
        ("triumph, 2 failure", "pinpoints", False),
    ],
)
def test_a_seeker_rolls_against_willpower_and_discipline(sorcerer, symbols, result, warded):
    tycho = sorcerer(willpower=3, discipline=1)
    tycho.do("ward")
    assert result in tycho.do("seek", symbols, cunning=3, perception=2)
    assert tycho.told[1].event.dice == "yygrpp"
    assert tycho.sheet.has("warded") == warded


def test_only_a_warded_sorcerer_is_sought(tycho):
    with pytest.raises(Refusal, match="not Warded"):
        tycho.do("seek")


def test_investiture_risks_a_rank_and_costs_no_strain(tycho):
    tycho.do("invest", "3 threat", willpower=4, sorcery=2)
    assert tycho.told[1].event.dice == "yygpppp"
    assert (tycho.score, tycho.sheet.strain) == (1, 0)
    assert (tycho.sheet.pool, tycho.sheet.threshold) == (0, 12)


@pytest.mark.parametrize(("sorcery", "threshold"), [(1, 13), (2, 13), (3, 14), (5, 16)])
def test_a_greater_victim_raises_the_strain_threshold_more(tycho, sorcery, threshold):
    tycho.do("invest", "1 success", willpower=2, sorcery=sorcery)
    assert tycho.sheet.threshold == threshold


@pytest.mark.parametrize(("held", "pool", "lost"), [(0, 13, False), (2, 15, False), (3, 15, True)])
def test_the_pool_holds_five_times_willpower(sorcerer, held, pool, lost):
    tycho = sorcerer(willpower=3, pool=held)
    said = tycho.do("invest", "1 success", willpower=3, sorcery=1)
    assert (tycho.sheet.pool, "is lost" in said) == (pool, lost)


def test_the_pool_shrinks_with_willpower(sorcerer):
    tycho = sorcerer(pool=10)
    tycho.edit(willpower=1)
    assert tycho.sheet.pool == 5


@pytest.mark.parametrize(("symbols", "pool"), [("1 success", 7), ("blank", 0)])
def test_a_victim_with_a_sheet_is_tried_once(tycho, sorcerer, symbols, pool):
    others = {"rival": sorcerer(willpower=4, strain_threshold=7).sheet}
    assert "difficulty 4" in tycho.do("invest", symbols, victim="rival", others=others)
    assert tycho.sheet.pool == pool
    with pytest.raises(Refusal, match="once a victim"):
        tycho.do("invest", victim="rival", others=others)


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"willpower": 3}, "Name the `victim`"),
        ({"victim": "rival", "sorcery": 0}, "not both"),
        ({"victim": "self"}, "their own"),
    ],
)
def test_an_unclear_victim_is_refused(tycho, options, problem):
    with pytest.raises(Refusal, match=problem):
        tycho.run(tycho.rule("invest", options), key="self")
