"""Rules 24 to 26."""

import pytest

from bot.core.errors import Refusal
from bot.core.events import words
from bot.core.scene import CONFIRM, Question
from tests.rules.pathfinder.casters import mira


def penitent(score, **settings):
    return mira({"doorway": "off", "tranquilization": "on"} | settings, score=score)


def days_to_a_save(caster, face):
    """Pass dawns until one wants a face. The bench fails any that rolls unscripted."""
    for days in range(1, 20):
        if caster.due()[0].startswith("abstinence save at dawn"):
            caster.dawn(face)
            return days
        caster.dawn()
    raise AssertionError("no save came")


@pytest.mark.parametrize(
    ("score", "face", "after"), [(13, "18", 6), (13, "17", 13), (3, "8", 1), (2, "7", 1)]
)
def test_atonement_halves_the_score_on_a_save_with_no_penalty(score, face, after):
    caster = penitent(score)
    caster.do("atone", face)
    assert caster.score == after


def test_atonement_cannot_take_the_last_point():
    with pytest.raises(Refusal, match="never takes corruption below 1"):
        penitent(1).do("atone")


@pytest.mark.parametrize("face", ["1", "20"])
def test_atonement_uses_the_day_whether_or_not_it_helps(face):
    caster = penitent(8)
    caster.do("atone", face)
    with pytest.raises(Refusal, match="once a day"):
        caster.do("atone", "20")
    caster.dawn("1")
    assert "saved" in caster.do("atone", "20")


@pytest.mark.parametrize(("face", "score"), [("15", 9), ("14", 10)])
def test_abstinence_takes_a_point_on_a_save_with_no_penalty(face, score):
    caster = penitent(10)
    caster.dawn(face)
    assert caster.score == score


def test_each_success_doubles_the_wait():
    caster = penitent(4)
    assert [days_to_a_save(caster, "20") for _ in range(4)] == [1, 2, 4, 8]
    assert (caster.score, caster.due(), caster.dawn(days=20)) == (0, [], "")


def test_a_failure_starts_the_same_wait_again():
    caster = penitent(4)
    assert [days_to_a_save(caster, face) for face in ("20", "1", "1", "20")] == [1, 2, 2, 2]


@pytest.mark.parametrize(("act", "options"), [("cast", {"level": 1}), ("craft", {"levels": "1"})])
def test_even_a_resisted_act_restarts_the_count_and_keeps_the_doubled_wait(act, options):
    caster = penitent(4)
    caster.dawn("20", days=2)
    caster.do(act, "20", **options)
    assert days_to_a_save(caster, "20") == 3


def test_days_that_end_at_no_score_do_not_count():
    caster = penitent(1)
    caster.dawn("20", days=6)
    caster.adjust(2)
    assert days_to_a_save(caster, "20") == 2


def test_a_gms_changes_spoil_no_day():
    caster = penitent(4)
    caster.dawn("20", days=2)
    caster.adjust(1)
    caster.edit(score=8)
    assert days_to_a_save(caster, "20") == 1


def test_a_cast_at_no_score_still_spoils_its_day():
    caster = penitent(0)
    caster.do("cast", "20", level=1)
    caster.adjust(2)
    assert days_to_a_save(caster, "20") == 2


def test_the_doorway_takes_its_faces_before_abstinence():
    caster = mira(score=10)
    caster.dawn("10 1 15")
    assert (caster.sheet.has("possessed"), caster.score) == (True, 9)


def test_declared_abstinence_runs_from_the_vow_to_the_next_cast():
    caster = penitent(4, abstinence="declared")
    assert caster.dawn(days=3) == ""
    caster.do("abstain")
    assert days_to_a_save(caster, "20") == 1
    caster.do("cast", "20", level=1)
    assert caster.dawn(days=5) == ""


def test_a_vow_does_not_redeem_a_day_already_spoiled():
    caster = penitent(4, abstinence="declared")
    caster.do("cast", "20", level=1)
    caster.do("abstain")
    assert days_to_a_save(caster, "20") == 2


def test_a_vow_can_be_given_up_but_not_taken_twice():
    caster = penitent(4, abstinence="declared")
    caster.do("abstain")
    with pytest.raises(Refusal, match="already abstaining"):
        caster.do("abstain")
    caster.do("abstain", on=False)
    assert caster.dawn() == ""


def test_automatic_abstinence_needs_no_vow():
    with pytest.raises(Refusal, match="automatic"):
        penitent(4).do("abstain")


def test_tranquilization_is_refused_until_it_is_turned_on():
    with pytest.raises(Refusal, match="setting:tranquilization"):
        mira().do("tranquilize")


def test_the_ritual_shows_its_cost_and_asks_first():
    caster = mira({"tranquilization": "on"}, caster_level=3, score=8)
    with pytest.raises(Question) as asked:
        caster.do("tranquilize")
    assert "11 casters, 5,000 gp and 3 hours" in words(asked.value.about[0])


@pytest.mark.parametrize(("face", "tranquil", "score"), [("13", False, 8), ("12", True, 0)])
def test_the_ritual_works_when_the_subject_fails_a_save_with_no_penalty(face, tranquil, score):
    caster = penitent(8)
    caster.do("tranquilize", face, answers=[CONFIRM])
    assert (caster.sheet.has("tranquil"), caster.score) == (tranquil, score)


def test_a_wasted_ritual_cannot_be_tried_again_until_dawn():
    caster = penitent(8)
    caster.do("tranquilize", "20", answers=[CONFIRM])
    with pytest.raises(Refusal, match="once today"):
        caster.do("tranquilize", answers=[CONFIRM])
    caster.dawn("1")
    assert "Now tranquil" in caster.do("tranquilize", "1", answers=[CONFIRM])


def test_the_tranquil_keep_only_spell_trigger_items_until_restored():
    caster = penitent(8)
    caster.do("tranquilize", "1", answers=[CONFIRM])
    assert caster.figures()["Int"] == "1"
    assert "No check" in caster.do("cast", level=1, source="staff")
    for action, options in (
        ("cast", {"level": 0}),
        ("cast", {"level": 1, "source": "scroll"}),
        ("craft", {"levels": "1"}),
    ):
        with pytest.raises(Refusal, match="The tranquil"):
            caster.do(action, **options)
    caster.do("restore")
    assert caster.figures()["Int"] == "18"
    assert "DC 11" in caster.do("cast", "20", level=1)


def test_there_must_be_something_to_restore():
    with pytest.raises(Refusal, match="neither tranquil nor dead"):
        mira().do("restore")
