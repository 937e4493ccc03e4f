"""Ruin without simulation, beside the diffusion and beside Harville."""

from argparse import Namespace
from functools import partial

import numpy as np
from common import gamma_field, ladder

import icmstat
from benchmarks.decisions import PRIZES, STACKS
from benchmarks.timing import best_time, report

MODEL = icmstat.Ruin(approximate=True)


def ruin(options: Namespace) -> None:
    for players in 4, 6, 9:
        tables = np.random.default_rng(0).gamma(2.5, 4000, (1000, players))
        batch = best_time(partial(icmstat.equity, tables, ladder(players), model=MODEL))
        report(f"{players} players, in a batch", batch / len(tables))
    _beside_the_diffusion(gamma_field(9))
    for players in 100, 300, 1000, 10_000, 1_000_000:
        solve = partial(icmstat.equity, gamma_field(players), ladder(players * 15 // 100))
        ours = best_time(partial(solve, model=MODEL))
        report(f"{players:,} players, 15% paid; Harville", ours, best_time(solve), 0.1)
    spot = partial(icmstat.push_fold, STACKS[:6], PRIZES, small_blind=50, big_blind=100, ante=10)
    report(
        "push_fold, 6 seats; Harville", best_time(partial(spot, model=MODEL)), best_time(spot), 0.2
    )


def _beside_the_diffusion(stacks: np.ndarray) -> None:
    """Match the root mean square error of the places, measuring ours against a long run."""
    ours = partial(icmstat.finish_probabilities, stacks, model=MODEL)
    run = partial(icmstat.simulate, stacks, [1], model="ruin", places=len(stacks), rng=1)
    truth = np.asarray(run(trials=4_000_000, workers=-1).finish_probabilities)
    # The long run's own noise counts against us.
    trials = round(np.mean(truth * (1 - truth)) / np.mean((ours() - truth) ** 2))
    theirs = best_time(partial(run, trials=trials), 2)
    report(f"9 players; the diffusion's {trials:,} trials", best_time(ours), theirs, 1000)
