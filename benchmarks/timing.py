"""What every measurement needs: a clock, a median, and a way to fail."""

import statistics
from collections.abc import Awaitable, Iterable
from time import perf_counter
from typing import Any

Figures = dict[str, Any]


def require(done: object, what: str) -> None:
    """A figure for work that was not done is worse than none."""
    if not done:
        raise RuntimeError(f"The benchmark is void: {what}")


async def timed(work: Awaitable[object]) -> float:
    start = perf_counter()
    await work
    return perf_counter() - start


def median_ms(seconds: Iterable[float]) -> float:
    return 1000 * statistics.median(seconds)
