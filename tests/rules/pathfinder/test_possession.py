"""Rules 29 to 31. Widow Hoarfrost has 7 HD and Cha 16: Will DC 16, and an exorcism at DC 20."""

from fractions import Fraction

import pytest

from bot.core.errors import Refusal
from bot.core.forecast import forecast
from bot.core.paths import branches
from bot.core.sheet import Cause
from bot.rules.shared.corrections import ConditionOptions, set_condition
from tests.rules.pathfinder.casters import mira


def host(settings=None, secret=False, **fields):
    """At 6 points, 12 + 5 − 1 makes the struggle."""
    usual = {"abstinence": "declared", "struggle": "on"}
    caster = mira(usual | (settings or {}), **({"score": 6} | fields))
    rule = caster.rule("possess", {"creature": "Widow Hoarfrost"})
    caster.run(rule, "1", secret=secret, modifier=-1)
    return caster


def declared(detail, settings=None):
    caster = mira({"abstinence": "declared", "struggle": "on"} | (settings or {}), score=6)
    options = ConditionOptions(name="possessed", detail=detail)
    caster.run(lambda scene: set_condition(scene, options))
    return caster


def test_the_sheet_keeps_the_possessor():
    shown = host().figures()
    assert [shown[key] for key in ("Name", "HD", "Charisma", "Will save", "Came on")] == [
        "Widow Hoarfrost", "7", "16", "DC 16", "day 0",
    ]  # fmt: skip
    assert "snows" in shown["Wants"]


def test_a_secret_possessor_is_on_no_players_sheet():
    caster = host(secret=True)
    assert "Widow" not in str(caster.sheet.redacted(raw=True).stored())
    assert "Name" not in caster.system.figures(caster.sheet.redacted(), caster.world)


@pytest.mark.parametrize(("face", "held"), [("11", True), ("12", False)])
def test_the_host_struggles_in_place_of_the_doorway(face, held):
    caster = host()
    told = caster.dawn(face)
    assert "DC 16" in told
    assert "Doorway" not in told
    assert caster.sheet.has("possessed") is held
    assert ("Widow Hoarfrost is put out, after 1 day" in told) is not held


def test_without_the_setting_a_host_rolls_nothing():
    assert host({"struggle": "off"}).dawn() == ""


def test_the_struggle_needs_neither_a_score_nor_the_doorway():
    assert "Struggle" in host({"doorway": "off"}, score=0).dawn("2")


def test_there_is_no_struggle_at_the_dawn_on_which_the_creature_came():
    caster = mira({"abstinence": "declared", "struggle": "on"}, score=6)
    assert "Struggle" not in caster.dawn("1 1")
    assert caster.figures()["Came on"] == "day 1"
    assert "Struggle" in caster.dawn("1")


def test_nor_when_the_bot_rolls_an_attack_that_waited():
    caster = mira({"abstinence": "declared", "struggle": "on", "doorway_save": "player"}, score=6)
    caster.do("possess", creature="Grue", hd=4, cha=20)
    assert "Struggle" not in caster.dawn("1")
    assert caster.sheet.condition("possessed").cause == Cause("Grue", "", (4, 20), 1)
    assert caster.sheet.decisions == caster.sheet.attackers == ()


def test_a_player_may_roll_the_struggle_and_the_bot_rolls_it_if_they_do_not():
    caster = host({"doorway_save": "player"})
    assert caster.dawn() == "Widow Hoarfrost stirs within."
    assert "failed" in caster.dawn("11")
    assert len(caster.sheet.decisions) == 1
    assert "is put out" in caster.decide("Resist", "12")
    assert caster.sheet.decisions == ()


def test_a_release_closes_the_struggle_that_waited():
    caster = host({"doorway_save": "player"})
    caster.dawn()
    caster.do("release")
    assert caster.sheet.decisions == ()


def test_a_secret_struggle_follows_the_doorway_with_no_button_and_no_typed_face():
    caster = host({"doorway_save": "player"}, secret=True)
    assert "Struggle" in caster.dawn("77")
    assert [told.event.name for told in caster.told if not told.secret] == ["Doorway"]
    assert caster.sheet.decisions == ()


def test_where_every_possession_is_secret_the_gm_may_type_the_struggle():
    caster = host({"possession": "secret"})
    assert "is put out" in caster.dawn("12")
    assert all(told.secret for told in caster.told)


@pytest.mark.parametrize(
    ("level", "face", "held"), [(9, "10", True), (9, "11", False), (19, "1", False)]
)
def test_an_exorcism_is_a_caster_level_check(level, face, held):
    caster = host()
    assert "DC 20" in caster.do("exorcise", face, caster_level=level)
    assert caster.sheet.has("possessed") is held


def test_a_twenty_does_not_exorcise_by_itself():
    caster = host()
    caster.do("exorcise", "20", caster_level=1, modifier=-2)
    assert caster.sheet.has("possessed")


def test_the_hosts_bonuses_are_no_help_to_the_exorcist():
    caster = host(standing_bonuses=[{"name": "Heroism", "value": 4}])
    assert "Heroism" not in caster.do("exorcise", "10", caster_level=9)
    assert Fraction(1, 2) in caster.odds("exorcise", caster_level=9).outcomes.values()


@pytest.mark.parametrize(
    "detail", ["by Widow Hoarfrost", "widow hoarfrost", "By the Widow Hoarfrost"]
)
def test_a_gms_own_words_may_name_a_listed_creature(detail):
    assert "DC 16" in declared(detail).dawn("2")


def test_an_unlisted_possessor_holds_at_once_and_the_struggle_waits_for_its_numbers():
    caster = declared("by the Baron")
    assert caster.dawn() == ""
    with pytest.raises(Refusal, match="`hd` and `cha`"):
        caster.do("exorcise", caster_level=9)
    assert "Will DC 17" in caster.do("possess", hd=4, cha=20)
    assert "DC 17" in caster.dawn("2")
    assert caster.figures()["Came on"] == "day 0"


def test_renewing_the_condition_keeps_its_possessor():
    caster = mira(score=6)
    caster.do("possess", "1", creature="Grue", hd=4, cha=20)
    caster.run(lambda scene: set_condition(scene, ConditionOptions(name="possessed", days=3)))
    assert caster.figures()["Name"] == "Grue"


def attackers_of(caster, company):
    """Every creature that could be drawn."""

    def attacker(dice):
        scene = caster.stage(dice, company=company)
        caster.rule("possess", {})(scene)
        return next(told.event.creature for told in scene.told if told.event.pings)

    return {name for _, name in branches(attacker)}


def test_a_creature_with_a_host_is_not_drawn_while_another_is_free():
    caster = mira(score=6)
    of_cr_4 = attackers_of(caster, ())
    hosts = [declared(f"by {name}").sheet for name in sorted(of_cr_4)]
    assert len(of_cr_4) == 4
    assert attackers_of(caster, hosts[:3]) == {max(of_cr_4)}
    assert attackers_of(caster, hosts).isdisjoint(of_cr_4)


def test_a_secret_host_changes_no_public_draw():
    caster = mira(score=6, level=7)
    assert "Widow Hoarfrost" in attackers_of(caster, [host(secret=True).sheet])
    assert "Widow Hoarfrost" not in attackers_of(caster, [host().sheet])


def spent_in(caster, days):
    how = {"days": days, "casts": 0, "spell": None, "level": None}
    return forecast(caster.system, caster.sheet, caster.world, **how).spent_in


def test_a_forecast_gives_the_share_of_days_spent_possessed():
    # At no score the struggle needs an 11, and nothing else can come in.
    assert spent_in(host(score=0), 3) == {"possessed": pytest.approx((1 / 2 + 1 / 4 + 1 / 8) / 3)}
    assert spent_in(host({"struggle": "off"}), 3) == {}


def test_a_struggle_that_waited_is_not_rolled_against_a_later_possessor():
    caster = host({"doorway_save": "player"})
    caster.dawn()
    options = ConditionOptions(name="possessed", detail="by Auntie Undertow")
    caster.run(lambda scene: set_condition(scene, options))
    assert "Widow Hoarfrost has gone already" in caster.decide("Resist")
    assert caster.sheet.has("possessed")
