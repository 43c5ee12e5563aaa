"""Each figure of docs/performance.md, measured beside its floor: `python -m benchmarks`."""
