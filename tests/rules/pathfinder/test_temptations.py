"""Rules 7 to 13."""

import pytest

from bot.core.errors import Refusal
from bot.core.scene import CONFIRM, Question
from tests.rules.pathfinder.casters import mira


def tempted(settings=None, **fields):
    settings = {"seduction": "on", "sacrifice": "on", "doorway": "off"} | (settings or {})
    return mira(settings, **({"level": 4, "will": 4, "con": 10} | fields))


@pytest.mark.parametrize(
    ("setting", "options"), [("seduction", {"seduction": "still"}), ("sacrifice", {"blood_hp": 10})]
)
def test_a_temptation_is_refused_until_it_is_turned_on(setting, options):
    with pytest.raises(Refusal, match=f"setting:{setting} value:on"):
        mira().do("cast", level=1, **options)


@pytest.mark.parametrize(
    ("reading", "level", "score", "limit"),
    [("half", 4, 3, 5), ("full", 4, 3, 7), ("half", 5, 0, 2), ("half", 1, 0, 1)],
)
def test_the_seduction_lends_up_to_its_limit_and_no_more(reading, level, score, limit):
    caster = tempted({"seduction_limit": reading}, level=level, score=score)
    assert "full round" in caster.do("cast", "20", level=1, seduction=f"+{limit}")
    with pytest.raises(Refusal, match=rf"at most \*\*{limit}\*\*: caster level {level}"):
        caster.do("cast", level=1, seduction=f"+{limit + 1}")


def test_a_seduced_spell_may_pass_ninth_level():
    assert "DC 32" in tempted().do("cast", "20", level=9, seduction="empower")


@pytest.mark.parametrize(("face", "score"), [("14", 3), ("13", 7)])
def test_the_seduction_doubles_the_adjusted_level_with_owned_feats_in_it(face, score):
    caster = tempted(score=3)
    assert "DC 18" in caster.do("cast", face, level=1, metamagic="silent", seduction="empower")
    assert caster.score == score


def test_owned_feats_use_none_of_the_seductions_limit():
    assert "lends 2 of 2" in tempted().do(
        "cast", "20", level=1, metamagic="quicken", seduction="empower"
    )


def test_a_temptation_corrupts_a_caster_whose_own_magic_does_not():
    cleric = tempted({"corrupting": "arcane"}, caster_class="cleric")
    cleric.do("cast", "1", level=1, seduction="still")
    assert cleric.score == 2


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"blood_hp": 10, "blood_con": 2}, "never both"),
        ({"blood_hp": 9}, "in tens"),
        ({"victims": "3"}, "what the victims pay"),
        ({"blood_con": 11}, r"At most \*\*10"),
        ({"blood_con": 2, "victims": "1"}, r"at least \*\*2"),
        ({"blood_con": 2, "victims": "2", "metamagic": "still"}, r"at least \*\*3"),
        ({"blood_hp": 10, "source": "wand"}, "true spell"),
    ],
)
def test_an_illegal_sacrifice_is_refused_with_its_limit(options, reason):
    with pytest.raises(Refusal, match=reason):
        tempted().do("cast", level=2, **options)


@pytest.mark.parametrize(("face", "score"), [("8", 0), ("7", 4)])
def test_each_ten_hit_points_add_one_to_the_spells_dc_and_to_a_failure(face, score):
    caster = tempted(level=8)
    reply = caster.do("cast", face, level=2, blood_hp=20)
    assert "+2 spell DC. Adds material and somatic components" in reply
    assert "vs DC 12" in reply
    assert caster.score == score


@pytest.mark.parametrize(
    ("reading", "level", "limit"),
    [("scaled", 1, 10), ("scaled", 7, 10), ("scaled", 8, 20), ("literal", 20, 10)],
)
def test_hit_points_are_limited_by_caster_level(reading, level, limit):
    caster = tempted({"blood_limit": reading}, level=level)
    assert f"{limit} hp" in caster.do("cast", "20", level=1, blood_hp=limit)
    with pytest.raises(Refusal, match=rf"at most \*\*{limit}\*\*"):
        caster.do("cast", level=1, blood_hp=limit + 10)


@pytest.mark.parametrize(("face", "score"), [("10", 0), ("9", 7)])
def test_constitution_helps_by_the_pair_and_corrupts_by_the_point(face, score):
    caster = tempted()
    reply = caster.do("cast", face, level=2, blood_con=5)
    assert "+2 caster level, +4 spell DC" in reply
    assert "vs DC 14" in reply
    assert (caster.score, caster.figures()["Con"]) == (score, "5 of 10")


def test_a_sheet_without_constitution_still_pays_and_tracks_the_damage():
    caster = tempted(con=None)
    assert "vs DC 12" in caster.do("cast", "1", level=1, blood_con=2)
    assert (caster.score, caster.figures()["Con"]) == (3, "−2")
    caster.edit(con=10)
    assert caster.figures()["Con"] == "8 of 10"


def test_one_point_of_constitution_heals_each_dawn():
    caster = tempted()
    caster.do("cast", "20", level=1, blood_con=2)
    caster.dawn()
    assert caster.figures()["Con"] == "9 of 10"
    caster.dawn(days=3)
    assert caster.figures()["Con"] == "10"


def test_only_the_last_point_of_constitution_asks_first_and_kills():
    caster = tempted()
    caster.do("cast", "20", level=1, blood_con=9)
    with pytest.raises(Question):
        caster.do("cast", "20", level=1, blood_con=1)
    assert not caster.sheet.has("dead")
    caster.do("cast", "20", answers=[CONFIRM], level=1, blood_con=1)
    assert caster.sheet.has("dead")


def test_a_miracle_brings_back_the_sacrificed_caster_whole():
    caster = tempted()
    caster.do("cast", "20", answers=[CONFIRM], level=1, blood_con=10)
    caster.do("restore")
    assert caster.sheet.in_play
    assert caster.figures()["Con"] == "10"


def test_a_fatal_sacrifice_leaves_no_possession_to_resist():
    caster = tempted({"doorway_save": "player"})
    caster.do("possess", hd=2, cha=10)
    caster.do("cast", "20", answers=[CONFIRM], level=1, blood_con=10)
    assert caster.sheet.decisions == ()


@pytest.mark.parametrize(
    ("victims", "payers"), [("1 1", "each of 2 victims (1 + 1 HD)"), ("5", "a victim (5 HD)")]
)
def test_victims_pay_instead_and_bring_three_times_the_level_with_no_save(victims, payers):
    caster = tempted()
    reply = caster.do("cast", level=2, blood_con=12, victims=victims)
    assert f"12 Con from {payers} for +6 caster level" in reply
    assert (caster.score, caster.figures()["Con"]) == (6, "10")


@pytest.mark.parametrize(("blood", "score"), [({"blood_hp": 10}, 4), ({"blood_con": 4}, 7)])
def test_the_seduction_with_blood_is_one_save_at_the_highest_dc(blood, score):
    caster = tempted()
    assert "vs DC 16" in caster.do("cast", "11", level=1, seduction="empower", **blood)
    assert caster.score == score


def test_the_seduction_with_victims_allows_no_save():
    caster = tempted()
    caster.do("cast", level=1, seduction="empower", blood_hp=10, victims="3")
    assert caster.score == 9
