"""Measure, check and print."""

import time
import timeit
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray


def best_time(job: Callable[[], object], repeats: int = 5) -> float:
    """Return the least seconds for one call. A job of several seconds runs only once."""
    start = time.perf_counter()
    job()
    first = time.perf_counter() - start
    if first > 3:
        return first
    calls = max(1, int(0.05 / first))
    return min(timeit.repeat(job, number=calls, repeat=repeats)) / calls


def best_times(*jobs: Callable[[], object], rounds: int = 5) -> NDArray:
    """Time the jobs by turns, so that a slow spell of the machine cannot tilt a close ratio."""
    return np.min([[best_time(job, 1) for job in jobs] for _ in range(rounds)], axis=0)


def require_close(ours: ArrayLike, theirs: ArrayLike, tolerance: ArrayLike) -> None:
    """A ratio means nothing unless both sides gave the same answer."""
    if not (np.abs(np.subtract(ours, theirs)) <= tolerance).all():
        raise SystemExit(f"the answers differ: {ours!r} and {theirs!r}")


def report(case: str, ours: float, other: float | None = None, target: float | None = None) -> None:
    line = f"{case:<50}{_seconds(ours):>11}"
    if other is not None:
        ratio = other / ours
        line += f"{_seconds(other):>11}{ratio:>12,.{2 if ratio < 100 else 0}f}"
        if target is not None:
            line += f"{target:>9,g}{'' if ratio >= target else '  MISSED'}"
    print(line, flush=True)


def _seconds(seconds: float) -> str:
    for unit, size in ("s", 1), ("ms", 1e-3), ("µs", 1e-6):
        if seconds >= size:
            return f"{seconds / size:.4g} {unit}"
    return f"{seconds / 1e-9:.4g} ns"
