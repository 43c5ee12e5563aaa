"""Odds and forecasts skip and forget much, so they are held to slower ways that do neither."""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import icepool
import pytest
import yaml

from bot.core.forecast import casts_to_end, forecast
from bot.core.forecast.chain import Budget, Chain
from bot.core.forecast.exact import exact_days
from bot.core.forecast.outlook import one_cast
from bot.core.forecast.sample import Sampler
from bot.core.odds import odds_of
from bot.core.paths import PathDice, branches
from bot.core.rolls.dice import LiveDice
from bot.core.scene import Scene
from bot.ui.play.odds import odds_lines
from tests.rules.house.files import THIN_ICE, caster, chances


class Faces:
    """A generator that gives these faces and then the first, noting the ways not taken."""

    def __init__(self, faces, pending):
        self.faces, self.pending, self.used, self.chance = list(faces), pending, 0, Fraction(1)

    def randrange(self, sides):
        if self.used == len(self.faces):
            self.pending += [(*self.faces, face) for face in range(1, sides)]
            self.faces.append(0)
        self.used += 1
        self.chance /= sides
        return self.faces[self.used - 1]


def every_throw(one, sheet, rule, **how):
    """Each scene that live play can end in, with its chance."""
    pending = [()]
    while pending:
        faces = Faces(pending.pop(), pending)
        scene = Scene(one.system, sheet.model_copy(), one.world, LiveDice(generator=faces), **how)
        rule(scene)
        yield scene, faces.chance


# Files from these seeds also have routines, rows that run one, a spell counter and a rolled input.
RICHER = range(100, 125)


def random_file(seed):
    pick = random.Random(seed).choice
    looks = ("r", "natural(r)", "highest(r)", "match(r)", "count(r, 2, 3)", "count(r, level)", "s")
    names = (*looks, "count(r, s)", *"aabb", "score", "pool", "marks", "day", "has(x)", "1", "2")
    if seed in RICHER:
        names = (*names, "c", "c", "i", "remainder(a, 2)")

    def formula():
        shape = pick(("{}", "{} + {}", "{} > {}", "1 if {} = {} else 2", "{} - {}", "{} / 2"))
        return shape.format(pick(names), pick(names))

    def roll(name):
        return {"roll": pick(("d3", "2d3", "2d2kh1 + a", "d2 + d3", "(score > 0)d2")), "as": name}

    def step(deep):
        plain = [
            {"gain": formula()},
            {"gain": pick((1, "d2"))},
            {"lose": formula()},
            {"set": {pick(("a", "b", "pool")): formula(), pick(("a", "score")): formula()}},
            {"set": {pick("ab"): pick((0, "a + 1", "b + 1"))}},
            {"mark": "t"},
            {"unmark": 1},
            {"condition": "x", "days": pick((1, 2))},
            {"say": "{r} {b}"},
        ]
        if not deep:
            return pick(plain)
        test = {pick(("at_least", "at_most")): pick((2, "d2", formula()))}
        forks = [
            {"if": formula(), "then": [step(0)], "else": [step(0)]},
            roll("s") | test | {"failed": [step(0)]},
        ]
        return pick(pick((plain, forks)))

    file = {
        "name": "Random",
        "counters": ["a", "b"],
        "cap": 6,
        "end": pick(("score >= 3", "score + b > 3", "marks > 1")),
        "cast": [roll("r"), step(1), step(1), step(0)],
        "dawn": [step(0)],
        "actions": {"other": [roll("s")]},
        "thresholds": [{pick(("at", "every")): 3, "do": [step(0)]}],
        "tables": {"t": ["Only"]},
    }
    if seed in RICHER:
        inner = {"if": formula(), "then": [{"gain": 1}], "else": [{"set": {"b": formula()}}]}
        shaken = {"condition": "x", "days": 1, "bonus": pick((-1, "a"))}
        file |= {
            "spell_counters": ["c"],
            "inputs": {"i": "d2"},
            "routines": {"outer": [step(0), {"run": "inner"}], "inner": [inner]},
            "cast": [
                roll("r"),
                {"run": "outer", "times": pick((1, 2, "a > 0"))},
                pick(({"set": {"c": "c + 1"}}, shaken, {"mark": "t"})),
            ],
            "dawn": [pick(({"clear": "c"}, {"run": "inner"}, step(0)))],
            "tables": {"t": ["Plain", {"Deep": "Cut", "then": "inner"}]},
        }
    return yaml.safe_dump(file, sort_keys=False)


@pytest.mark.parametrize("seed", [*range(60), *RICHER])
def test_the_odds_of_any_file_are_those_of_every_face(seed):
    one = caster(random_file(seed))
    how = {"modifier": seed % 2, "twice": (None, "best", "worst")[seed % 3]}
    rule, scores, outcomes = one.rule("cast", {"spell": "Web", "level": 2}), Counter(), Counter()
    for scene, chance in every_throw(one, one.sheet, rule, **how):
        scores[scene.sheet.score] += chance
        outcomes.update(dict.fromkeys({told.event.outcome() for told in scene.told}, chance))
    odds = odds_of(lambda dice: one.stage(dice, **how), rule)
    del outcomes[None]
    assert (odds.scores, odds.outcomes) == (scores, outcomes)


TWICE = "{run: maybe, times: 2}"


@pytest.mark.parametrize(
    ("maybe", "cast"),
    [
        ("gain: 1", f"{TWICE}, {TWICE}"),
        ("gain: 2, lose: 2", TWICE),
        ("set: {pool: pool + 1}", f"{TWICE}, gain: pool"),
        ("set: {stat: stat + 1}", f"{TWICE}, gain: stat"),
        ("set: {casts: casts + 1}", f"{TWICE}, gain: casts"),
        ("set: {uses: uses + 1}", f"{TWICE}, gain: uses"),
        ("set: {pool: cost}", f"{TWICE}, gain: cost, gain: pool"),
        ("{if: cost = 1, then: [condition: x]}", f"{TWICE}, {{if: cost = 2, then: [gain: 1]}}"),
        ("{roll: d2, at_least: 2, failed: [condition: x]}", f"{TWICE}, gain: roll"),
        ("condition: x", f"{TWICE}, gain: has(x)"),
        ("condition: x", f"{TWICE}, relieve: x"),
        ("{condition: x, bonus: 1}", f"{TWICE}, {{roll: d2, at_least: 2}}"),
        ("mark: plain", f"{TWICE}, gain: marks"),
        ("mark: plain", f"{TWICE}, unmark: 1"),
        ("{mark: plain, choose: any}", TWICE),
        ("gain: 1", f"{{if: d2 = 1, then: [{TWICE}, gain: 1], else: [{TWICE}, gain: 5]}}"),
        ("gain: 1", "{run: outer, times: d3}"),
        ("gain: 1", "show: leading"),
    ],
)
def test_merging_between_repeats_forgets_nothing_that_a_later_step_reads(maybe, cast, monkeypatch):
    one = caster(f"""
        stats: {{stat: 0}}
        counters: [casts]
        spell_counters: [uses]
        inputs: {{cost: d2}}
        cast: [{cast}]
        routines:
          maybe: [{{if: d2 = 1, then: [{maybe}]}}]
          outer: [{TWICE}, lose: 1]
          more: [gain: 3]
        tables:
          plain: [One, Two, Three]
          leading: [{{Short: Ends, then: outer}}, {{Long: Goes on, then: "outer, more"}}]
    """)
    merged = one.odds("cast", spell="Web")
    monkeypatch.setattr(PathDice, "meet", lambda *args: None)
    assert merged == one.odds("cast", spell="Web")


WARP = """
    cast:
      - {roll: (level)d10 + 4, as: power, at_least: 14}
      - {run: phenomenon, times: "count(power, 9)"}
    routines:
      phenomenon: [show: phenomena]
      sear: [gain: d5]
      blast: [gain: d10, condition: stunned]
      gibber: [set: {pool: pool + d3}]
    tables:
      phenomena: [1-74: Frost, {75-100: Peril, then: perils}]
      perils:
        - 1-50: Whispers
        - {51-70: Sear, then: sear}
        - {71-90: Gibber, then: gibber}
        - {91-100: Blast, then: blast}
"""


def test_a_routine_that_is_repeated_six_times_has_exact_odds():
    d, nothing = icepool.d, icepool.Die([0])
    peril = icepool.Die([nothing, d(5), d(10)], times=[7, 2, 1])
    each_die = icepool.Die([nothing, peril], times=[974, 26])
    one = caster(WARP)
    odds = one.odds("cast", level=6)
    assert odds.scores == chances(6 @ each_die)
    assert odds.outcomes["Stunned"] == 1 - (1 - Fraction(26, 10_000)) ** 6
    assert odds.steps == {"Power fails (14+)": (6 @ d(10) < 10).probability(True)}
    corrupts, gain = one_cast(one.system, one.sheet, one.world, 6)
    assert (corrupts, gain) == (1 - odds.scores[0], odds.expected_gain)


def futures(system, one):
    """The chance of each score, pool, set of happenings and of thresholds passed, by day 3."""
    rungs = [threshold.score for threshold in system.thresholds(one.sheet, one.world)]
    chain, found = Chain(system, one.sheet, one.world, 1, "Web", 2), Counter()
    *_, (ends, _) = exact_days(chain, 3, Budget(10**6, 10**8))
    for (state, score, peak, seen), chance in ends.items():
        found[score, state.sheet.pool, seen, sum(peak >= rung for rung in rungs)] += chance
    return dict(found)


@pytest.mark.parametrize("seed", [*range(80), *RICHER])
def test_a_forecast_of_any_file_forgets_nothing_that_matters(seed):
    one = caster(random_file(seed))
    descent = replace(one.system.descent, essence=lambda sheet, world: sheet, rungs=None)
    thorough = replace(one.system, descent=descent)
    thorough.needs(one.world).formulas.update(thorough.rules.formulas())
    assert futures(one.system, one) == pytest.approx(futures(thorough, one))


def ways(one, **options):
    rule = one.rule("cast", options)
    return len(list(branches(lambda dice: rule(one.stage(dice)))))


def test_a_roll_is_read_only_as_finely_as_the_file_looks_at_it():
    assert ways(caster("cast: [roll: d20, gain: natural(roll) == 20]")) == 2
    assert ways(caster('cast: [roll: 9d100, say: "{roll}"]')) == 1
    assert ways(caster(THIN_ICE, "will 3"), level=2) == 3


def test_the_odds_list_each_test_each_table_and_each_condition():
    odds = caster("""
        cast:
          - {roll: d4, at_least: 2, failed: [mark: small]}
          - {roll: d2, at_most: 1, failed: [mark: big, condition: sick]}
        tables: {small: [A], big: [B]}
    """).odds("cast")
    assert odds.steps == {"Roll fails (2+)": Fraction(1, 4), "Roll 2 fails": Fraction(1, 2)}
    assert odds.outcomes == {
        "New mark": Fraction(5, 8),
        "New mark from Small": Fraction(1, 4),
        "New mark from Big": Fraction(1, 2),
        "Sick": Fraction(1, 2),
    }


LONG_TRACK = """
    counters: [ever, casts]
    end: score >= 200
    cast:
      - {roll: d20, at_least: 10 + casts, failed: [gain: 2d6]}
      - set: {ever: ever + d6, casts: casts + 1}
    dawn: [lose: 1, set: {casts: 0}]
    thresholds: [{every: 25, do: [mark: t]}]
    tables: {t: [A, B]}
"""


def test_a_track_of_200_points_stays_exact():
    one = caster(LONG_TRACK)
    found = forecast(one.system, one.sheet, one.world, days=30, casts=2, spell=None, level=1)
    assert (found.trials, found.wait.error) == (None, 0)
    # Each day gains 7 × (0.45 + 0.5) and loses 1.
    assert found.wait.casts == pytest.approx(2 * 200 / 5.65, rel=0.03)


def test_a_forecast_with_no_casts_tries_recover_daily_though_it_is_refused_at_first():
    one = caster(
        "cast: [gain: 1]\nactions: {recover: [{if: day < 2, then: [refuse: Not yet]}, lose: 1]}",
        score=2,
    )
    found = forecast(one.system, one.sheet, one.world, days=5, casts=0, spell=None, level=None)
    assert found.recovery.day(1) == 4
    assert found.endless


def test_a_wait_that_runs_out_of_time_is_left_uncounted():
    one = caster("save")
    plan = {"casts": 1, "spell": None, "level": 1}
    assert casts_to_end(one.system, one.sheet, one.world, **plan).casts == pytest.approx(20)
    assert casts_to_end(one.system, one.sheet, one.world, **plan, until=1).casts is None


def test_a_forecast_remembers_a_condition_that_is_read_for_as_long_as_it_lasts():
    one = caster("cast: [{if: has(x), then: [gain: 1], else: [{condition: x, days: 3}]}]")
    found = forecast(one.system, one.sheet, one.world, days=5, casts=1, spell=None, level=1)
    assert [band.median for band in found.bands] == [0, 0, 1, 2, 2, 3]


@pytest.mark.parametrize(
    ("more", "idle", "casts"),
    [
        ("", ("score", "pool"), 20),
        ("thresholds: [{at: 1, do: [mark: t]}]", ("pool",), 16),
        ("dawn: [{if: pool >= 2, then: [{unmark: 0}]}]", ("score",), 20),
        ("dawn: [{if: score > 0 and not marks > 1, then: [mark: t]}]", ("pool",), 16),
    ],
)
def test_a_wait_forgets_a_track_that_only_feeds_itself(more, idle, casts):
    strike = "{if: d4 = 1, then: [gain: d2, mark: t]}"
    one = caster(
        f"end: marks >= 5\ncast: [{strike}, set: {{pool: 'min(pool + 1, 2)'}}]\n"
        f"tables: {{t: [Gills]}}\n{more}"
    )
    assert one.system.descent.idle(one.world) == idle
    how = {"casts": 1, "spell": None, "level": 1}
    wait = casts_to_end(one.system, one.sheet, one.world, **how)
    assert (wait.casts, wait.error) == (pytest.approx(casts), 0)
    assert forecast(one.system, one.sheet, one.world, days=2, **how).wait == wait


def test_the_casts_to_a_count_of_marks_are_exact_however_far_the_score_runs():
    one = caster("""
        end: marks >= 10
        cast:
          - gain: 3d6
          - set: {pool: pool + d4}
          - {if: d20 = 1, then: [mark: t]}
        tables: {t: [Gills]}
    """)
    wait = casts_to_end(one.system, one.sheet, one.world, casts=1, spell=None, level=1)
    assert (wait.casts, wait.error) == (pytest.approx(200), 0)


STRESS = """
    score: Stress
    end: marks >= 1
    cast: [gain: d2]
    thresholds: [{at: 2, do: [mark: t, set: {score: 0}]}]
    tables: {t: [Cold]}
"""


def test_a_threshold_that_empties_the_track_still_counts_as_reached():
    one = caster(STRESS)
    assert one.odds("cast").crossing == Fraction(1, 2)
    found = forecast(one.system, one.sheet, one.world, days=1, casts=1, spell=None, level=1)
    assert list(found.reaching.values()) == [0.5]
    assert "Stress reaches 2, and falls back to 0" in one.do("cast", "2")
    # Once lost, the wait is for the next threshold: one cast, or half of the time two.
    found = forecast(one.system, one.sheet, one.world, days=2, casts=1, spell=None, level=1)
    assert (list(found.reaching.values()), found.wait.casts) == ([1], pytest.approx(1.5))
    one.do("cast", "1")
    assert one.odds("cast").crossing == 1


def test_the_odds_say_so_though_the_score_ends_where_it_began():
    lines = odds_lines(caster(STRESS.replace("d2", "2")).odds("cast"))
    assert lines[-2] == "Stress stays at **0**"
    assert lines[-1].endswith("**100%**")


def test_a_sampled_forecast_counts_such_a_threshold_too():
    one = caster(STRESS)
    sampler = Sampler(Chain(one.system, one.sheet, one.world, 1, None, 1), Budget(10**3, 10**5))
    assert {trial[-1].peak >= 2 for trial in sampler.trials(2)} == {True}
    sampler.budget = Budget(10**3, 10**5)
    assert set(sampler.waits(lambda state, score: score >= 2)) == {1, 2}


def test_the_tests_of_thresholds_are_not_added_to_the_casts_or_to_each_other():
    odds = caster("""
        cast: [{roll: d2, at_least: d2, failed: [gain: 1]}]
        thresholds:
          - {at: 1, do: [{roll: d2, at_least: 2}]}
          - {at: 1, do: [{roll: d4, at_least: 2}]}
    """).odds("cast")
    assert odds.steps == {
        "Roll fails": Fraction(1, 4),
        "Threshold roll fails": Fraction(1, 8),
        "Threshold roll 2 fails": Fraction(1, 16),
    }


def test_a_threshold_that_only_speaks_is_labelled_by_its_effect_if_it_has_one():
    one = caster("""
        cast: [gain: 1]
        thresholds: [{at: 1, effect: Cold, do: [say: Brr]}, {at: 2, do: [say: Brr]}]
    """)
    assert one.system.thresholds(one.sheet, one.world) == [(1, "Cold"), (2, "see /rules")]
