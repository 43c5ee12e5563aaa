"""Odds and forecasts count `bonus` and `then`, though they follow only one row of each kind."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

import icepool
import pytest

from bot.core.forecast import forecast
from bot.core.forecast.chain import Budget, Chain
from bot.core.forecast.exact import exact_days
from bot.core.paths import branches
from bot.core.sheet import Condition, Mark
from bot.core.tables import Row
from bot.core.tables.draws import BY_NUMBER, RowPick
from tests.rules.house.files import caster
from tests.rules.rows import TWICE, bench_of, give_table

ROWS = (
    "Gills",
    Row("Thin Soul", "For [[d100]] years.", bonus=-4),
    Row("Fangs", high=1),
    Row("Terrors", then=("phobias",), bonus=1),
    "Horns",
    TWICE,
)
PHOBIAS = ("Heights", Row("Moths", bonus=-3), "Doors")


def with_rows(bench, table, rows=ROWS):
    return give_table(give_table(bench, table, *rows), "phobias", *PHOBIAS)


def house(cast, more="", rows=ROWS):
    text = f"name: T\ncast:\n{cast}\n{more}\ntables:\n  woes: [a, b]\n"
    return with_rows(caster(text), "woes", rows)


SAVE = "  - roll: d20\n    at_least: 11\n    failed:\n      - gain: 1\n      - mark: woes"


def bonus_of_a_draw():
    """The same tables, in icepool."""
    once = [0, -4, 0, 0, 1 + icepool.Die([0, -3, 0]), 0]
    return icepool.Die([*once, 2 @ icepool.Die(once)])


def failures(casts):
    def cast(score, bonus):
        failed = bonus_of_a_draw().map(lambda more: (score + 1, bonus + more))
        return (icepool.d20 + bonus >= 11).if_else((score, bonus), failed)

    return icepool.Die([(0, 0)]).map(cast, star=True, repeat=casts).marginals[0]


def test_the_odds_of_a_save_after_a_draw_are_icepools():
    bench = house("  - mark: woes\n  - roll: d20\n    at_least: 11\n    failed:\n      - gain: 1")
    assert bench.odds("cast").scores[1] == (icepool.d20 + bonus_of_a_draw() < 11).probability(True)


def test_a_forecast_is_icepools():
    bench = house(SAVE, "thresholds:\n  - at: 4\n    effect: ill")
    found = forecast(bench.system, bench.sheet, bench.world, days=5, casts=1, spell=None, level=1)
    assert found.trials is None
    assert list(found.reaching.values()) == pytest.approx([failures(5).probability(">=", 4)])


def ways(bench, rule):
    return len(list(branches(lambda dice: rule(bench.stage(dice)))))


def test_rows_are_told_apart_only_by_what_they_do():
    plain = [Row(f"Row {n}", "[[d100]]") for n in range(100)]
    for rows, expected in ((plain, 1), ([*plain, Row("Thin", bonus=-1)], 2)):
        bench = with_rows(house("  - mark: woes"), "woes", rows)
        assert ways(bench, bench.rule("cast", {})) == expected


def test_twenty_further_rows_are_counted_with_the_limit():
    many = Row("Many", then=("again",) * 25)
    test = "  - roll: d20\n    at_least: 21\n    passed:\n      - gain: 1"
    bench = house(f"  - mark: woes\n    row: 1\n  - gain: marks\n{test}")
    give_table(bench, "woes", many, "Gills", Row("Up", bonus=1), Row("Down", bonus=-1))
    passes = (icepool.d20 + 20 @ icepool.Die([0, 1, -1]) >= 21).probability(True)
    assert bench.odds("cast").scores == {20: 1 - passes, 21: passes}


def test_the_odds_name_the_tables_that_a_shown_row_leads_to():
    once = Fraction(1, 7) + Fraction(1, 7) * (1 - Fraction(5, 6) ** 2)
    assert house("  - show: woes").odds("cast").outcomes["A result from Phobias"] == once


def futures(bench, system, days, level):
    chain, found = Chain(system, bench.sheet, bench.world, 1, None, level), Counter()
    *_, (ends, _) = exact_days(chain, days, Budget(10**6, 10**8))
    for end, chance in ends.items():
        found[end.score, end.seen] += chance
    return dict(found)


def burdened(bench):
    bench.sheet.marks = (Mark("Scar", bonus=-2), Mark("Mole"))
    bench.sheet.conditions = (Condition("blessed", until=1, bonus=3),)
    return bench


def no_doorway(**settings):
    return bench_of("pathfinder", {"doorway": "off", **settings})


FEW = (Row("Thin Soul", bonus=-6), "Gills", "Horns", Row("Roll again", then=("again",)))
BY_DEGREE = [
    replace(row, high=n % 2) for n, row in enumerate((TWICE, Row("a", bonus=-6), Row("b")))
]
UNMARKING = "dawn:\n  - if: d2 = 1\n    then:\n      - unmark: 1"
CASES = {
    "pathfinder": (lambda: with_rows(no_doorway(mark_every="1"), "marks", FEW), 4, 0),
    "acks": (lambda: with_rows(bench_of("acks", score=9), "corruptions", FEW), 3, 1),
    "acks, paired": (
        lambda: with_rows(
            with_rows(bench_of("acks", score=13), "corruptions", FEW[::-1]), "lost", FEW
        ),
        2,
        1,
    ),
    "acks, moods": (
        lambda: with_rows(bench_of("acks", score=6), "moods", (*FEW, "e", TWICE)),
        3,
        1,
    ),
    "genesys": (lambda: with_rows(bench_of("genesys"), "afflictions", FEW), 2, 4),
    "vornheim": (
        lambda: with_rows(bench_of("vornheim", {"loss_die": "1"}), "mutations", FEW),
        2,
        5,
    ),
    "reddice": (lambda: with_rows(bench_of("reddice"), "degrees", BY_DEGREE), 3, 1),
    "reddice, mixed levels": (
        lambda: with_rows(bench_of("reddice"), "degrees", (*FEW[:3], *"abcdefgh", FEW[3])),
        3,
        1,
    ),
    "house": (lambda: house(SAVE), 2, 1),
    "house, counted": (lambda: house(SAVE, "end: marks >= 2", FEW), 3, 1),
    "house, reroll": (lambda: house(SAVE + "\n        repeat: reroll", rows=FEW), 3, 1),
    "house, next": (lambda: house(SAVE + "\n        repeat: next", rows=FEW), 3, 1),
    "house, by row": (
        lambda: house("  - set: {n: n + 1}\n" + SAVE + "\n        row: n", "counters: [n]"),
        4,
        1,
    ),
    "house, unmark": (lambda: house(SAVE, UNMARKING, FEW), 3, 1),
    "house, held, unmark": (
        lambda: burdened(house(SAVE, UNMARKING, "ab")),
        4,
        1,
    ),
    **{
        f"{key}, held": (lambda key=key: burdened(bench_of(key)), 3, 3)
        for key in ("acks", "reddice")
    },
    "pathfinder, held": (lambda: burdened(no_doorway()), 3, 1),
    "vornheim, held": (lambda: burdened(bench_of("vornheim", {"loss_die": "1"})), 3, 5),
}


@pytest.mark.parametrize("case", CASES)
def test_a_forecast_agrees_with_one_that_follows_every_row_and_forgets_nothing(case, monkeypatch):
    make, days, level = CASES[case]
    bench = make()
    quick = futures(bench, bench.system, days, level)
    thorough = replace(
        bench.system,
        descent=replace(bench.system.descent, essence=lambda sheet, world: sheet),
        marks_add_up=lambda world: False,
        row_kind=lambda sheet, world, table: BY_NUMBER,
    )
    monkeypatch.setattr("bot.core.forecast.chain.Memory.restored", lambda _, essence, sheet: sheet)
    if "held" not in case:
        monkeypatch.setattr(
            "bot.core.tables.draws.kind_when_held", lambda rows: lambda row: row.low
        )
        monkeypatch.setattr("bot.rules.acks.milestones.row_kind", thorough.row_kind)
    assert quick == pytest.approx(futures(bench, thorough, days, level))


def test_rows_that_share_a_name_or_differ_in_weight_are_picked_apart():
    rows = give_table(house(SAVE), "woes", "a", "b", "c", "c", Row("d", high=1), *FEW[:1])
    rows = rows.world.tables["woes"].rows
    pick = RowPick("Mark", tuple(row.weight for row in rows), rows=rows)
    assert {index: 7 * chance for index, chance in pick.readings().items()} == {
        0: 2,
        2: 2,
        4: 2,
        5: 1,
    }


def test_a_red_dice_forecast_remembers_only_the_total_bonus_where_no_level_is_mixed():
    bench = with_rows(bench_of("reddice"), "degrees", ("a", Row("Thin", bonus=-1), *"bcde"))
    *_, (ends, _) = exact_days(
        Chain(bench.system, bench.sheet, bench.world, 1, None, 1), 3, Budget(10**6, 10**8)
    )
    held = {end.state.sheet.marks for end in ends}
    assert held == {(Mark("", bonus=total),) for total in (0, -1, -2)}


def test_a_plain_rows_weight_counts_when_a_later_pick_passes_over_it():
    bench = give_table(house(SAVE), "woes", "a", Row("b", high=2), Row("Thin", bonus=-1))
    rows = bench.world.tables["woes"].rows

    def second_bonus(dice):
        scene = bench.stage(dice)
        scene.add_mark(Mark(scene.fresh_row("Mark", rows[:2]).name))
        return scene.fresh_row("Mark", rows).bonus

    thin = sum(dice.chance for dice, bonus in branches(second_bonus) if bonus)
    assert thin == Fraction(1, 4) * Fraction(1, 4) + Fraction(3, 4) * Fraction(1, 2)
