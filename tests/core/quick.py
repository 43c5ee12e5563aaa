"""Hypothesis settings that give the same few examples on every run."""

from hypothesis import HealthCheck, settings

quick = settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
