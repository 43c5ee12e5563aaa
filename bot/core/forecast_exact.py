"""Following every future at once, with equal ones merged."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from bot.core.forecast_chain import Budget, Chain, Move, OverBudget, Standing, State

# A `Standing` as a plain tuple, which is several times quicker to build.
Key = tuple[State, int, int, int]


def exact_days(chain: Chain, days: int, budget: Budget) -> Iterator[dict[Standing, float]]:
    """The chance of every standing after each dawn. Raises OverBudget if there are too many.

    A standing is listed if it is possible, even where its chance is too small for a float.
    """
    weights: Mapping[Key, float] = {chain.start: 1.0}
    for left in reversed(range(days)):
        before = budget.steps
        for move in chain.day:
            weights = _step(chain, weights, move, budget)
        yield {Standing(*key): weight for key, weight in weights.items()}
        # Days seldom get cheaper, so give up as soon as the rest look too dear.
        if (before - budget.steps) * left > budget.steps:
            raise OverBudget


def _step(
    chain: Chain, weights: Mapping[Key, float], move: Move, budget: Budget
) -> Mapping[Key, float]:
    after: dict[Key, float] = defaultdict(float)
    for (state, score, peak, seen), weight in weights.items():
        edges = chain.edges(state, move, budget)
        budget.spend(steps=len(edges) + 1)
        for (target, gain, sights), chance in edges:
            now = score + gain
            after[target, now, now if now > peak else peak, seen | sights] += weight * chance
    return after
