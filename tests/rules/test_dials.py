"""Every dial of the five systems: in play, on the sheet, in the odds and in the rulebook."""

import random
from collections import Counter
from fractions import Fraction

import pytest

from bot.core.dials import Dial
from bot.core.errors import Refusal
from bot.core.events import pack, unpack, words
from bot.core.forecast import forecast
from bot.core.paths import branches
from bot.core.resolve import take_dawn
from bot.core.rolls.dice import LiveDice
from bot.rules import SYSTEMS
from tests.bench import Bench
from tests.service.examples import SHEETS

FIVE = ("pathfinder", "acks", "genesys", "vornheim", "reddice")
DIALS = {
    f"{key}-{dial.name}": (key, dial)
    for key in FIVE
    for dial in SYSTEMS[key].settings
    if isinstance(dial, Dial)
}


def caster(key, settings=None, **fields):
    return Bench(SYSTEMS[key], settings, **SHEETS[key] | fields)


def test_pathfinders_dc_points_cap_and_marks():
    mira = caster(
        "pathfinder", {"dc": "8 + level", "points": "1", "cap": "6", "mark_every": "3"}, will=5
    )
    mira.edit(score=3)
    assert mira.odds("cast", level=3).steps == {"Will fails (DC 11)": Fraction(1, 4)}
    seen = []
    for _ in range(4):
        said = mira.do("cast", "1", level=3)
        seen.append((mira.score, len(mira.sheet.marks)))
    assert seen == [(4, 0), (5, 0), (6, 1), (6, 1)]
    assert "1 lost to the cap" in said
    assert (mira.figures()["Cap"], mira.system.track(mira.sheet)) == ("6", 6)
    assert mira.system.thresholds(mira.sheet, mira.world) == [
        (3, "a mark"),
        (5, "−1 to resist"),
        (6, "a mark, counts as evil, the cap"),
    ]


def test_pathfinders_level_is_doubled_only_for_the_dc_and_points_may_be_rolled():
    mira = caster("pathfinder", {"dc": "8 + level", "points": "1d4 + level", "seduction": "on"})
    assert "DC 14" in mira.do("cast", "1 1", level=2, seduction="still")
    assert mira.score == 4
    assert set(caster("pathfinder", {"points": "1d4"}).odds("cast", level=1).scores) == {*range(5)}
    assert "DC 11" in mira.do("craft", "20", levels="3")


def test_pathfinders_evil_doorway_and_cures():
    dials = {"evil_at": "3", "doorway_chance": "score * 5", "cure_dc": "5 + score"}
    pal = caster("pathfinder", dials, level=8, caster_class="paladin")
    assert "until an atonement below 3 points" in pal.adjust(4)
    assert "counts as evil" in pal.effects()
    assert pal.due()[0] == "20% chance of a possession attempt at dawn"
    assert "DC 9" in pal.do("atone", "20")
    assert (pal.score, pal.sheet.has("fallen")) == (2, False)
    assert "over 10: it stays shut" in pal.dawn("11 1")
    assert caster("pathfinder", {"doorway_chance": "50"}).dawn() == ""


def test_a_formula_below_a_dials_floor_counts_as_the_floor():
    mira = caster("pathfinder", {"mark_every": "score - 5"})
    mira.adjust(2)
    assert len(mira.sheet.marks) == 2
    with pytest.raises(Refusal, match="from 1 to"):
        DIALS["pathfinder-mark_every"][1].parse("0")


def test_acks_dials():
    dials = {"points": "level", "cast_penalty": "2", "learn_penalty": "1", "grey_bonus": "4"}
    thoth = caster("acks", dials | {"grey": "on", "cleanse_days": "2"}, level=1)
    assert "− 2 house rule = 11" in thoth.do("cast", "13 20", spell="Fireball")
    assert thoth.score == 3
    assert "− 1 house rule = 12" in thoth.do("learn", "13", spell="Lightning Bolt")
    assert "+ 4 grey = 12" in thoth.do("cast", "8", spell="Sleep")
    assert "in 2 days" in thoth.do("cleanse", spells=0)
    thoth.dawn("6 6 20", days=2)
    assert thoth.score == 2
    dcc = caster("acks", {"method": "dcc", "dcc_black": "level + 2"})
    assert dcc.odds("cast", spell="Fireball").steps["The spell corrupts"] == Fraction(5, 20)


def test_genesys_dials():
    dials = {"threat_at": "2", "strain_cost": "level", "loud_at": "5", "pool_cap": "3"}
    tycho = caster("genesys", dials | {"recovery_days": "2", "recovery_difficulty": "1"})
    said = tycho.do("cast", "1 success, 2 threat", difficulty=4)
    assert (tycho.score, tycho.sheet.strain) == (1, 4)
    assert "2 or more Threat" in said
    assert "Footprint" not in said
    assert tycho.figures()["Most invested strain"] == "3"
    tycho.dawn(days=3)
    assert tycho.due() == ["recovery check now (difficulty 1)"]
    tycho.do("recover", "1 success")
    assert tycho.score == 0


def test_vornheim_dials():
    dials = {"risk_divisor": "10", "save_penalty": "5", "loss_die": "8", "mutation_on": "7"}
    zak = caster("vornheim", dials | {"overcast_level": "level + overcast"}, hp=20)
    said = zak.do("cast", "1 1 6 7", level=2, overcast=1)
    assert "counts as 3" in said
    assert "3² ÷ 10 → 18 in 20" in said
    assert "− 5 house rule" in said
    assert (zak.sheet.left("max hp"), zak.sheet.marks) == (13, ())
    assert "L2 40%" in zak.figures()["Risk by spell level"]


def test_red_dice_dials():
    dials = {"red_dice": "level + 1", "sign_on": "5", "save_penalty": "signs", "mortal_at": "2"}
    odo = caster("reddice", dials | {"ritual_gold": "7 * pool", "ritual_hours": "1"}, slots=None)
    assert odo.odds("cast", level=1).steps["Any Elder Sign"] == Fraction(5, 9)
    said = odo.do("cast", "5 6 1", level=1)
    assert "− 2 house rule" in said
    assert "Mortal danger" in said
    assert (odo.score, odo.figures()["Ritual"]) == (2, "1 hour and 14 gp")


@pytest.mark.parametrize(("key", "dial"), DIALS.values(), ids=DIALS)
def test_the_rulebook_sets_a_turned_dial_beside_the_articles_number(key, dial):
    def house_rules(settings):
        bench = caster(key, settings)
        topics = bench.system.rulebook(bench.world)
        return [p.text for t in topics for p in t.passages if p.origin == "House rule"]

    assert dial.parse(dial.default.replace(" ", "")) == dial.parse("default") == dial.default
    assert house_rules({}) == []
    [passage] = house_rules({dial.name: "4"})
    assert "`4`" in passage
    assert f"`{dial.default}`" in passage


def turned_at_random(key, chance):
    """Each dial gets a formula of the names that it may read, the score above all."""
    settings = {}
    for dial in (dial for owner, dial in DIALS.values() if owner == key):
        names = [name for name in dial.names if name == "score" or chance.random() < 0.3]
        settings[dial.name] = dial.parse(" + ".join([str(chance.randint(2, 4)), *names]))
    return settings


def after_two_days(bench):
    """The chance of each score, by playing every branch with nothing forgotten."""

    def run(dice):
        scene = bench.stage(dice)
        for _ in range(2):
            bench.system.descent.cast(scene, None, 2)
            take_dawn(scene)
            scene.world.state["day"] = scene.world.day + 1
        return scene.sheet.score

    scores = Counter()
    for dice, score in branches(run):
        scores[score] += dice.chance
    return scores


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("key", FIVE)
def test_a_forecast_forgets_nothing_that_a_dial_reads(key, seed):
    settings = turned_at_random(key, random.Random(seed))
    if key == "pathfinder":
        settings |= {"cap": "20", "dc": "12 + score", "abstinence": "declared"}
    if key == "reddice":
        settings |= {"red_dice": "1 + score"}
    bench = caster(key, settings)
    ahead = forecast(bench.system, bench.sheet, bench.world, days=2, casts=1, spell=None, level=2)
    scores = after_two_days(bench)
    assert ahead.trials is None
    for threshold, chance in ahead.reaching.items():
        assert chance == pytest.approx(sum(p for n, p in scores.items() if n >= threshold.score))
    assert ahead.bands[-1].high == min(
        n for n in scores if sum(p for m, p in scores.items() if m <= n) >= Fraction(9, 10)
    )


@pytest.mark.parametrize("key", FIVE)
def test_an_entry_keeps_the_numbers_by_which_it_was_rolled(key):
    chance = random.Random(key)
    for _ in range(30):
        bench = caster(key, turned_at_random(key, chance))
        scene = bench.stage(LiveDice(generator=chance))
        for _ in range(3):
            bench.system.descent.cast(scene, None, chance.randint(1, 4))
        stored = [unpack(pack(told)).event for told in scene.told]
        assert list(map(words, stored)) == [words(told.event) for told in scene.told]
