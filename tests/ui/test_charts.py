"""The charts: real PNGs with alt text, whatever users have typed."""

import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from bot.core.forecast import forecast
from bot.core.system import Threshold
from bot.rules.acks import ACKS
from bot.ui.charts import ALT_LIMIT, forecast_chart, history_chart
from tests.bench import Bench

pytestmark = pytest.mark.filterwarnings("error")
THRESHOLDS = [Threshold(5, "a mark"), Threshold(14, "the cap")]
POINTS = [(0, 0), (0, 3), (0, 6), (4, 5)]


def ahead(days=30, casts=1):
    thoth = Bench(ACKS, level=1)
    return forecast(ACKS, thoth.sheet, thoth.world, days=days, casts=casts, spell=None, level=1)


def check(chart):
    assert chart.png.startswith(b"\x89PNG")
    assert len(chart.png) < 500_000
    assert 0 < len(chart.alt) <= ALT_LIMIT
    return chart.alt


def test_the_forecast_alt_text_gives_the_figures():
    alt = check(forecast_chart("Thoth", ahead()))
    for figure in ("Thoth", "from 0 to 17", "13 to 20", "86.4% to reach 14"):
        assert figure in alt


@pytest.mark.parametrize(("days", "casts"), [(1, 0), (1, 20), (365, 1)])
def test_any_pace_can_be_drawn(days, casts):
    assert "100 trials" in check(forecast_chart("Thoth", replace(ahead(days, casts), trials=100)))


def test_the_history_alt_text_gives_the_course_and_the_marks():
    alt = check(history_chart("Mira", "Corruption", POINTS, [(2, "Cold Breath")], THRESHOLDS))
    assert "from 0 on day 0 to 5 on day 4, and 6 at its highest" in alt
    assert "Cold Breath on day 0" in alt


@pytest.mark.parametrize("points", [[], [(3, 0)], [(0, 1_000_000)], [(5, 2), (9, 4), (5, 2)]])
def test_a_bare_or_rewound_history_can_be_drawn(points):
    check(history_chart("Mira", "Corruption", points, [], THRESHOLDS))


def test_thousands_of_points_and_marks_fit():
    points = [(n // 4, n // 3 + n % 7) for n in range(5000)]
    marks = [(n, f"Mark {n}") for n in range(0, 5000, 10)]
    thresholds = [Threshold(score, "a mark") for score in range(5, 2000, 5)]
    assert "500 marks" in check(history_chart("Mira", "Corruption", points, marks, thresholds))


@pytest.mark.parametrize(
    "name",
    [
        r"$\frac{$ $x^$",
        "影の魔女",
        "🔥",
        "Mira 🧙‍♀️",
        "مِيرا",
        "Z\u0351\u036b\u0343a",
        "a\nb\x00",
        "W" * 80,
    ],
)
def test_any_name_is_drawn_without_a_warning(name, caplog):
    # The font cache is announced when it is first built.
    history_chart("", "", [], [], [])
    caplog.clear()
    with caplog.at_level(logging.WARNING):
        check(history_chart(name, "Corruption", POINTS, [(1, name)], [Threshold(5, name)]))
        check(forecast_chart(name, ahead(days=2)))
    assert not caplog.records


def test_threads_draw_the_same_chart():
    result = ahead()
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: forecast_chart("Thoth", result), range(4)))) == 1


def test_matplotlib_waits_for_its_first_use_and_pyplot_never_comes():
    code = (
        "import sys; from bot.ui.charts import warm_up; assert 'matplotlib' not in sys.modules;"
        "warm_up(); assert 'matplotlib' in sys.modules and 'matplotlib.pyplot' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
