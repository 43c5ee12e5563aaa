"""Where so many casts a day lead: exactly where the states are few enough, else by sampling."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

from bot.core.errors import Refusal
from bot.core.events import Event
from bot.core.forecast.chain import Budget, Chain, OverBudget, Standing
from bot.core.forecast.exact import exact_days
from bot.core.forecast.sample import Sampler
from bot.core.forecast.wait import Goal, days_to_clean, expected_casts
from bot.core.paths import PathDice
from bot.core.scene import Question, Scene
from bot.core.sheet import Sheet
from bot.core.system import System, Threshold
from bot.core.world import World

DAY_LIMIT = 365
CAST_LIMIT = 20
# The work allowed for each of three jobs: the exact attempt, the sampling and the wait. It grows
# with the days, and is doubled for a year. A system's `effort` multiplies all but the sampling's.
RUN_BUDGET = 5_000
STEP_BUDGET = 800_000
# Sorting this many rows into kinds makes a run count as one more.
ROWS_A_RUN = 60


class Band(NamedTuple):
    """The 10th, 50th and 90th percentiles."""

    low: int
    median: int
    high: int


@dataclass(frozen=True)
class Wait:
    """The mean number of casts until something happens, at the forecast's pace but without end."""

    # Plain text, such as "the cap".
    goal: str
    # Infinite if it may never happen; None if that was too much to work out.
    casts: float | None
    # If it was sampled, the most by which it is off, 19 times in 20.
    error: float = 0.0


@dataclass(frozen=True)
class Recovery:
    """How long it takes to get clean. It is exact, even in a sampled forecast."""

    # The score that counts as clean.
    score: int
    # The chance of having got there by each day from 0, for a year or as far as the budget went.
    by_day: tuple[float, ...]
    # Whether it is certain that no amount of waiting helps.
    never: bool = False

    def day(self, chance: float) -> int | None:
        """The first day by which getting clean is at least that likely."""
        return next((day for day, got in enumerate(self.by_day) if got >= chance - 1e-12), None)


@dataclass(frozen=True)
class Forecast:
    """Its chances are 0 or 1 only for what is certain."""

    score_name: str
    pool_name: str | None
    days: int
    casts: int
    # The cast, as its own reply would open.
    headline: Event | None
    # What the system takes for granted, in a plain sentence or none.
    assumes: str
    # The score now, then after each dawn.
    bands: tuple[Band, ...]
    # The pool now, and after the last dawn.
    pool: tuple[int, Band]
    # Every threshold, rising, to at least the first beyond the band.
    thresholds: tuple[Threshold, ...]
    # The chance of ever reaching each of those that lie ahead, and of each watched happening.
    reaching: Mapping[Threshold, float]
    watched: Mapping[str, float]
    # The point of no return, if the character is there already. `wait` is then for the next
    # threshold, if there is one.
    passed: str | None
    wait: Wait | None
    # Only with no casts.
    recovery: Recovery | None
    # How many futures were sampled; None if the forecast is exact.
    trials: int | None
    # Whether the rules have no point of no return.
    endless: bool = False
    # For each condition that comes and goes: the share of the dawns after which it is held.
    spent_in: Mapping[str, float] = field(default_factory=dict)

    @property
    def score(self) -> int:
        return self.bands[0].median

    @property
    def error(self) -> float:
        """The most by which a chance is off, 19 times in 20."""
        return 0.98 / math.sqrt(self.trials) if self.trials else 0.0


class Futures(NamedTuple):
    bands: list[Band]
    # The weight of each standing after the last dawn.
    ends: Mapping[Standing, float]
    trials: int | None
    # Whether every possible standing is among them, so that a chance can be called certain.
    complete: bool
    spent_in: Mapping[str, float]

    def chance(self, happened: Callable[[Standing], object]) -> float:
        yes = [weight for end, weight in self.ends.items() if happened(end)]
        if self.complete and len(yes) in (0, len(self.ends)):
            return float(bool(yes))
        return _uncertain(sum(yes) / sum(self.ends.values()))


def forecast(
    system: System[Any],
    sheet: Sheet,
    world: World,
    *,
    days: int,
    casts: int,
    spell: str | None,
    level: int | None,
) -> Forecast:
    """Play `casts` casts and a dawn, `days` times over. It changes none of its arguments.

    Secret conditions are left out, so that no figure gives one away.
    """
    if not 1 <= days <= DAY_LIMIT:
        raise Refusal(f"`days` must be from 1 to {DAY_LIMIT}, not {days:,}.")
    if not 0 <= casts <= CAST_LIMIT:
        raise Refusal(f"`casts` must be from 0 to {CAST_LIMIT} a day, not {casts:,}.")
    sheet = _as_known(sheet)
    headline = _first_cast(system, sheet, world, spell, level) if casts else None
    if system.descent.recover and not casts:
        # Like the first cast, the first try at recovery may be refused.
        system.descent.recover(Scene(system, sheet.model_copy(), world.copy(), PathDice((), [])))
    chain = Chain(system, sheet, world, casts, spell, level)
    try:
        futures = _followed(chain, days)
    except OverBudget:
        futures = _sampled(chain, days)
    thresholds = _thresholds(system, sheet, world, {band.high for band in futures.bands})
    ahead = [threshold for threshold in thresholds if threshold.score > sheet.score]
    passed, idle = system.descent.reached(sheet, world), system.descent.idle(world)
    onward = (
        Chain(system, sheet, world, casts, spell, level, idle) if idle and not passed else chain
    )
    return Forecast(
        score_name=system.score_name,
        pool_name=system.pool_name,
        days=days,
        casts=casts,
        headline=headline,
        assumes=system.descent.casting if casts else system.descent.abstaining,
        bands=tuple(futures.bands),
        pool=(sheet.pool, _band((end.state.sheet.pool, w) for end, w in futures.ends.items())),
        thresholds=thresholds,
        reaching=_reaching(futures, ahead),
        watched={
            name: _seen(futures, bit)
            for bit, name in enumerate(system.descent.watched)
            if not sheet.has(name)
        },
        passed=system.descent.end if passed else None,
        wait=_wait(onward, ahead, passed=passed) if casts and system.descent.end else None,
        recovery=None if casts else _recovery(chain),
        trials=futures.trials,
        endless=not system.descent.end,
        spent_in=futures.spent_in,
    )


def casts_to_end(
    system: System[Any],
    sheet: Sheet,
    world: World,
    *,
    casts: int,
    spell: str | None,
    level: int | None,
    until: float | None = None,
) -> Wait | None:
    """Only a forecast's wait for the point of no return: 0 casts if it is reached already.

    At the time `until`, it gives up.
    """
    descent, sheet = system.descent, _as_known(sheet)
    if not descent.end:
        return None
    _first_cast(system, sheet, world, spell, level)
    if descent.reached(sheet, world):
        return Wait(descent.end, 0.0)
    chain = Chain(system, sheet, world, casts, spell, level, descent.idle(world))
    return _wait_for(chain, descent.end, descent.reached, until)


def _as_known(sheet: Sheet) -> Sheet:
    known = tuple(condition for condition in sheet.conditions if not condition.secret)
    return sheet.model_copy(update={"conditions": known})


def _first_cast(
    system: System[Any], sheet: Sheet, world: World, spell: str | None, level: int | None
) -> Event | None:
    """Try the cast on the real sheet, so that its refusal reaches the user."""
    scene = Scene(system, sheet.model_copy(), world.copy(), PathDice((), []))
    try:
        system.descent.cast(scene, spell, level)
    except Question:
        raise Refusal("That cast needs an answer first. `/cast` it once, then forecast.") from None
    return next((told.event for told in scene.told if told.event.leads), None)


def _budget(chain: Chain, effort: int, days: int = 0, until: float | None = None) -> Budget:
    scale = effort + days / DAY_LIMIT
    cost = 1 + effort * chain.memory.rows_sorted / ROWS_A_RUN
    return Budget(int(RUN_BUDGET * scale / cost), int(STEP_BUDGET * scale), until)


def _followed(chain: Chain, days: int) -> Futures:
    bands = [_band([(chain.start.score, 1)])]
    spent_in = dict.fromkeys(chain.descent.spent_in(chain.start.state.world), 0.0)
    for ends, complete in exact_days(chain, days, _budget(chain, chain.descent.effort, days)):
        bands.append(_band((end.score, weight) for end, weight in ends.items()))
        for name in spent_in:
            spent_in[name] += sum(w for end, w in ends.items() if end.state.sheet.has(name)) / days
        futures = Futures(bands, ends, None, complete, spent_in)
    return futures


def _sampled(chain: Chain, days: int) -> Futures:
    scores: list[Counter[int]] = [Counter() for _ in range(days)]
    ends: Counter[Standing] = Counter()
    days_in = dict.fromkeys(chain.descent.spent_in(chain.start.state.world), 0)
    for trial in Sampler(chain, _budget(chain, 1, days)).trials(days):
        for counted, standing in zip(scores, trial, strict=True):
            counted[standing.score] += 1
        for name in days_in:
            days_in[name] += sum(standing.state.sheet.has(name) for standing in trial)
        ends[trial[-1]] += 1
    spent_in = {name: held / days / ends.total() for name, held in days_in.items()}
    bands = [_band([(chain.start.score, 1)]), *(_band(counted.items()) for counted in scores)]
    return Futures(bands, ends, ends.total(), complete=False, spent_in=spent_in)


def _band(weighted: Iterable[tuple[int, float]]) -> Band:
    """Each percentile is the lowest value with at least that share at or below it."""
    weights: dict[int, float] = defaultdict(float)
    for value, weight in weighted:
        weights[value] += weight
    values = sorted(weights)
    totals = list(accumulate(weights[value] for value in values))
    return Band(
        *(
            next(v for v, total in zip(values, totals, strict=True) if total >= share * totals[-1])
            # Just under, so that rounding cannot decide a tie.
            for share in (0.1 - 1e-12, 0.5 - 1e-12, 0.9 - 1e-12)
        )
    )


def _thresholds(
    system: System[Any], sheet: Sheet, world: World, scores: set[int]
) -> tuple[Threshold, ...]:
    """Every threshold that the forecast meets, up to the first beyond its highest score.

    A system lists only the thresholds near a score, and may add one, such as "the next mark",
    that moves with it.
    """

    def near(score: int) -> Sequence[Threshold]:
        return system.thresholds(sheet.model_copy(update={"score": score}), world)

    beyond = [t.score for t in near(max(scores)) if t.score > max(scores)][:1]
    passed = {t.score: t for score in (*scores, *beyond) for t in near(score) if t.score <= score}
    return tuple(sorted((passed | {t.score: t for t in near(sheet.score)}).values()))


def _reaching(futures: Futures, ahead: Iterable[Threshold]) -> dict[Threshold, float]:
    by_peak: dict[Standing, float] = defaultdict(float)
    anywhere = next(iter(futures.ends)).state
    for end, weight in futures.ends.items():
        by_peak[Standing(anywhere, 0, end.peak, 0)] += weight
    peaks = futures._replace(ends=by_peak)
    return {threshold: _peaked(peaks, threshold.score) for threshold in ahead}


def _peaked(futures: Futures, score: int) -> float:
    return futures.chance(lambda end: end.peak >= score)


def _seen(futures: Futures, bit: int) -> float:
    return futures.chance(lambda end: end.seen >> bit & 1)


def _uncertain(chance: float) -> float:
    return min(max(chance, math.ulp(0)), math.nextafter(1, 0))


def _wait(chain: Chain, ahead: list[Threshold], *, passed: bool) -> Wait | None:
    if not passed:
        return _wait_for(chain, chain.descent.end, chain.descent.reached)
    if not ahead:
        return None
    score, label = ahead[0]
    return _wait_for(chain, f"{score:,} ({label})", lambda sheet, world: sheet.score >= score)


def _wait_for(chain: Chain, name: str, goal: Goal, until: float | None = None) -> Wait:
    return Wait(
        name, *expected_casts(chain, goal, _budget(chain, chain.descent.effort, until=until))
    )


def _recovery(chain: Chain) -> Recovery:
    clean = chain.descent.clean
    if chain.start.score <= clean:
        return Recovery(clean, (1.0,))
    curve = days_to_clean(chain, DAY_LIMIT, _budget(chain, chain.descent.effort, DAY_LIMIT))
    if curve is None:
        return Recovery(clean, (0.0,), never=True)
    chances = (_uncertain(yes) if yes and no else float(bool(yes)) for yes, no in curve)
    return Recovery(clean, (0.0, *chances))
