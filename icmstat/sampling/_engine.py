"""Cut a sampling job into seeded chunks, and merge them until it is time to stop.

Chunk sizes come from a fixed estimate of cost, never from a clock or the number of workers, and
chunks are merged in order. That is why one seed gives the same bits everywhere it runs.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from icmstat._checks import Floats, InputError, as_count, as_number
from icmstat._results import duration
from icmstat.sampling._estimate import Estimate, Tally
from icmstat.sampling._progress import progress_bar
from icmstat.sampling._seeds import Seed, as_generator, random_words
from icmstat.sampling._workers import Workers, as_workers, in_order

# Runs a number of trials.
Draw: TypeAlias = Callable[[int, np.random.Generator], Tally]

MAX_TRIALS = 10**12
MAX_SECONDS = 30 * 86_400
CHUNK_SECONDS = 0.02
REPLICATES = 16
_DEFAULT_SECONDS = 10.0
_MOST_DEFAULT_SECONDS = 60.0
_FEWEST_TO_STOP = 100
_SECONDS_PER_CELL = 5e-8


@dataclass(frozen=True)
class Sampler:
    """A sampling job. It is pickled when an Executor runs it in another process."""

    method: str
    draw: Draw
    seconds_per_trial: float
    lowest: Floats  # the least and the most that one trial can give
    highest: Floats
    cells: int = 0  # the size of a tally's totals
    replicated: bool = False  # each draw is one observation, not one a trial
    default_trials: int = 100_000
    max_seconds: float = MAX_SECONDS
    advice: str = "ask for fewer trials"


def as_stopping_rule(trials: Any, target_se: Any) -> tuple[int | None, float | None]:
    return (
        None if trials is None else as_count(trials, "trials", least=2, most=MAX_TRIALS),
        None if target_se is None else as_number(target_se, "target_se", positive=True),
    )


def sample(
    sampler: Sampler,
    *,
    trials: int | None,
    target_se: float | None,
    rng: Seed,
    workers: Workers,
    progress: bool,
    unit: float = 1.0,
) -> tuple[Estimate, Floats]:
    """Run until ``trials`` or ``target_se``, whichever comes first; return means and totals.

    ``unit`` is what a sampled value of 1 is worth in the terms of ``target_se``.
    """
    workers = as_workers(workers)
    trials, target_se = as_stopping_rule(trials, target_se)
    if target_se is not None:
        target_se /= unit
    elif trials is None:
        affordable = int(_DEFAULT_SECONDS / sampler.seconds_per_trial)
        trials = max(_FEWEST_TO_STOP, min(sampler.default_trials, affordable))
        check_affordable(sampler, trials)
        if (seconds := trials * sampler.seconds_per_trial) > _MOST_DEFAULT_SECONDS:
            raise InputError(
                f"even {trials} trials by method '{sampler.method}' would take about "
                f"{duration(seconds)}; to go ahead, say how many trials you want"
            )
    check_affordable(sampler, trials if trials and target_se is None else _FEWEST_TO_STOP)

    entropy = random_words(as_generator(rng), 4).tolist()
    tasks = (
        partial(_draw_chunk, sampler.draw, size, entropy, index)
        for index, size in enumerate(_chunk_sizes(sampler, trials, target_se is not None))
    )
    result_bytes = 8 * (sampler.cells + 2 * len(sampler.lowest))
    tally = None
    with (
        progress_bar(f"sampling ({sampler.method})", progress) as show,
        closing(in_order(tasks, workers, result_bytes)) as chunks,
    ):
        for chunk in chunks:
            tally = chunk if tally is None else tally + chunk
            goal = float(trials or math.inf)
            if target_se is not None and _can_judge(sampler, tally):
                goal = min(goal, _trials_to_reach(target_se, sampler, tally))
                if goal <= tally.trials:
                    break
                check_affordable(sampler, goal)
            show(tally.trials / goal)
    assert tally is not None
    return Estimate.from_tally(tally, sampler.lowest, sampler.highest), tally.totals


def check_affordable(sampler: Sampler, trials: float) -> None:
    if trials > MAX_TRIALS:
        raise InputError(
            f"that would take about {trials:.0e} trials, past the limit of {MAX_TRIALS:.0e}; "
            "ask for fewer, or for a larger error"
        )
    if (seconds := trials * sampler.seconds_per_trial) > sampler.max_seconds:
        raise InputError(
            f"{trials:,.0f} trials by method '{sampler.method}' would take about "
            f"{duration(seconds)} on one core, past the limit of "
            f"{duration(sampler.max_seconds)}; {sampler.advice}"
        )


def _can_judge(sampler: Sampler, tally: Tally) -> bool:
    return tally.observations >= (REPLICATES if sampler.replicated else _FEWEST_TO_STOP)


def _trials_to_reach(target_se: float, sampler: Sampler, tally: Tally) -> float:
    estimate = Estimate.from_tally(tally, sampler.lowest, sampler.highest)
    target_se = max(target_se, 1e-100)
    usual = float(estimate.spread.max()) / math.sqrt(tally.observations) / target_se
    # The allowance for unseen outcomes falls as 1 / trials, the usual error as its square root.
    return tally.trials * max(usual**2, float(estimate.standard_error.max()) / target_se)


def _chunk_sizes(sampler: Sampler, trials: int | None, may_stop: bool) -> Iterator[int]:
    # A chunk with a large tally must run long enough to be worth merging.
    seconds = max(CHUNK_SECONDS, _SECONDS_PER_CELL * (sampler.cells + len(sampler.lowest)))
    full = max(1, int(seconds / sampler.seconds_per_trial))
    left = trials or math.inf
    if sampler.replicated:
        # Quasi-random points come in powers of two, and gain the more the longer a replicate is.
        longest = min(left / REPLICATES, full if may_stop else 16 * full)
        size = full = 2 ** int(math.log2(max(longest, 1)))
    else:
        size = min(full, 1024) if may_stop else full
    while left > 0:
        yield size if sampler.replicated else int(min(size, left))
        left -= size
        size = min(full, size + size // 2)


def _draw_chunk(draw: Draw, trials: int, entropy: list[int], index: int) -> Tally:
    seed = np.random.SeedSequence(entropy, spawn_key=(index,))
    return draw(trials, np.random.Generator(np.random.SFC64(seed)))
