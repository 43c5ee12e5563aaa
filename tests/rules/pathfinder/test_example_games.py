"""Whole games, with the faces and the results of the example scripts."""

from bot.core.scene import CONFIRM
from tests.rules.pathfinder.casters import give_table, mira


def standing(caster):
    return caster.score, len(caster.sheet.marks)


def test_a_first_game_gains_a_mark_and_then_a_penalty():
    caster, seen = mira(), []
    for face in "8778":
        caster.do("/cast", face, spell="Fireball")
        seen.append(standing(caster))
    assert seen == [(0, 0), (3, 0), (6, 1), (9, 1)]


def test_four_dawns_bring_a_possession_and_a_point_of_abstinence():
    caster, seen = mira(), []
    caster.edit(score=10)
    for faces in ("11 2", "10 20 2", "10 1 2", "15"):
        caster.dawn(faces)
        seen.append((caster.score, caster.sheet.has("possessed")))
    assert seen == [(10, False), (10, False), (10, True), (9, True)]


def test_a_caster_atones_abstains_relapses_and_is_tranquilized():
    caster = mira({"doorway": "off", "tranquilization": "on"})
    caster.adjust(13)
    assert standing(caster) == (13, 2)
    caster.do("atone", "18")
    assert standing(caster) == (6, 1)
    caster.dawn("20", days=2)
    assert standing(caster) == (5, 1)
    caster.do("cast", level=3, source="wand")
    caster.dawn("20 20", days=5)
    assert standing(caster) == (3, 0)
    caster.do("craft", "7 7", levels="3 2")
    assert standing(caster) == (8, 1)
    caster.do("tranquilize", "12", answers=[CONFIRM])
    assert standing(caster) == (0, 0)


def test_a_caster_gives_in_to_every_temptation_and_dies():
    settings = {"seduction": "on", "sacrifice": "on", "seduction_limit": "full"}
    caster = mira(settings, level=4, will=4, con=10, score=3)
    assert "DC 26" in caster.do("cast", "20", level=1, seduction="quicken, maximize")
    caster.do("cast", "13", level=1, metamagic="silent", seduction="empower")
    assert caster.score == 7
    caster.edit(score=0)
    caster.do("cast", "7", level=2, blood_hp=10)
    assert caster.score == 3
    caster.do("cast", "9", level=2, blood_con=4)
    assert caster.score == 9
    caster.do("cast", level=2, blood_con=2, victims="1 1")
    assert caster.score == 12
    caster.do("cast", "20", answers=[CONFIRM], level=1, blood_con=6)
    assert caster.sheet.has("dead")


def test_a_weak_will_fails_on_a_13_and_is_possessed_in_secret():
    dan = mira({"possession": "secret"}, will=-2, score=1)
    dan.do("/cast", "13", level=2)
    assert dan.score == 3
    dan.dawn("1 1")
    assert dan.sheet.condition("possessed").secret


def test_a_gms_own_list_sends_a_lemure_after_a_cleric():
    bran = mira(level=2, will=0, ability=14, caster_class="cleric")
    give_table(bran, "possessors", {"Lemure": {"cr": "1", "hd": "2", "cha": "5"}})
    assert "DC 12" in bran.do("/cast", "1", spell="Hold Person")
    assert "DC 8" in bran.dawn("2 7")
    assert bran.sheet.condition("possessed").detail == "by Lemure"
