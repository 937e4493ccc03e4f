"""Exact Harville at a final table, and the simulation loops."""

import random
from argparse import Namespace
from functools import partial

import numpy as np
from common import HUNDRED_PLAYERS, gamma_field, ladder
from numpy.typing import NDArray

import icmstat
from benchmarks.timing import best_time, report, require_close


def exact(options: Namespace) -> None:
    from pokerkit import calculate_icm

    stacks, prizes = gamma_field(9).tolist(), ladder(9).tolist()
    require_close(icmstat.equity(stacks, prizes), calculate_icm(prizes, stacks), 1e-9)
    peer = best_time(partial(calculate_icm, prizes, stacks))
    one = best_time(partial(icmstat.equity, stacks, prizes))
    report("9 players, one call; pokerkit", one, peer, 20_000)
    tables = gamma_field(90_000).reshape(-1, 9)
    batch = best_time(partial(icmstat.equity, tables, prizes)) / len(tables)
    report("9 players, a table of 10,000; pokerkit", batch, peer, 100_000)

    wrapped = best_time(partial(icmstat.equity, tables, prizes, model=_Wrapper())) / len(tables)
    report("the same through a user's batched model; built in", wrapped, batch, 0.5)
    for players, paid in (9, 9), (100, 15), (10_000, 1500):
        field = gamma_field(players), ladder(paid)
        slopes, solve = (
            best_time(partial(job, *field)) for job in (icmstat.chip_value, icmstat.equity)
        )
        report(f"chip_value, {players:,} players; equity", slopes, solve)


class _Wrapper(icmstat.Model):
    def equities(self, tables: NDArray, prizes: NDArray) -> NDArray:
        return icmstat.equity(tables, prizes)


def sampling(options: Namespace) -> None:
    for players, paid in (9, 9), (100, 15):
        stacks, prizes, trials = gamma_field(players), ladder(paid), 500_000
        ours = partial(icmstat.simulate, stacks, prizes, method="plain", trials=trials, rng=1)
        baseline = partial(_numpy_harville, stacks, prizes, trials)
        require_close(ours().equity, baseline(), 7 * ours().standard_error)
        case = f"Harville, {players} players, {paid} paid, a trial; NumPy"
        report(case, best_time(ours) / trials, best_time(baseline) / trials, 4)

    prizes = ladder(15)
    duel = partial(icmstat.simulate, prizes=prizes, model="ruin", rng=1)
    small = np.round(HUNDRED_PLAYERS / 100)
    flip = best_time(partial(duel, small, method="chips", trials=500)) / (500 * _flips(small))
    python_flips = _python_duel(small)
    python_flip = best_time(partial(_python_duel, small)) / python_flips
    report("literal duel, a flip; plain Python", flip, python_flip, 150)

    diffusion = partial(duel, HUNDRED_PLAYERS, method="diffusion", trials=500)
    literal = flip * _flips(HUNDRED_PLAYERS)
    report("diffusion, 100 players; literal duel", best_time(diffusion) / 500, literal, 5000)

    harville = partial(icmstat.simulate, gamma_field(100), prizes, method="plain", trials=10**7)
    for name, job in ("Harville", harville), ("diffusion", partial(diffusion, trials=3000)):
        report(f"{name}, two workers; one", best_time(partial(job, workers=2)), best_time(job), 1.7)


def variance(options: Namespace) -> None:
    """Time each estimator to the true error that Sobol' points reach in a million trials.

    The other two are run as long and extrapolated: their squared error goes as 1 / trials.
    """
    for players, paid, targets in (100, 15, (50, 500)), (9, 9, (None, None)):
        stacks, prizes = gamma_field(players), ladder(paid)
        exact, trials = icmstat.equity(stacks, prizes), 2**20
        seconds, squared_error = {}, {}
        for method in "plain", "conditional", "sobol":
            run = partial(icmstat.simulate, stacks, prizes, method=method, trials=trials)
            squared_error[method] = np.mean(
                [(run(rng=seed).equity - exact) ** 2 for seed in range(20)]
            )
            seconds[method] = best_time(run)
        needed = {
            method: seconds[method] * float(squared_error[method] / squared_error["sobol"])
            for method in seconds
        }
        for method, target in zip(("conditional", "sobol"), targets, strict=True):
            case = f"{method}, {players} players, {paid} paid; plain"
            report(case, needed[method], needed["plain"], target)


def _numpy_harville(stacks: NDArray, prizes: NDArray, trials: int) -> NDArray:
    """In blocks that fit the cache, which is NumPy's best case."""
    rng, block = np.random.default_rng(2), 2000
    won, weights = np.zeros(len(stacks)), np.tile(prizes, block)
    for _ in range(trials // block):
        orders = np.argsort(rng.standard_exponential((block, len(stacks))) / stacks, axis=1)
        won += np.bincount(orders[:, : len(prizes)].ravel(), weights, len(stacks))
    return won / trials


def _flips(stacks: NDArray) -> float:
    """The expected length of one tournament."""
    return float(stacks.sum() ** 2 - stacks @ stacks) / 2


def _python_duel(stacks: NDArray) -> int:
    """Play one tournament, and return its number of flips."""
    rng, chips, flips = random.Random(1), [int(stack) for stack in stacks], 0
    while len(chips) > 1:
        winner, loser = rng.randrange(len(chips)), rng.randrange(len(chips) - 1)
        loser += loser >= winner
        chips[winner] += 1
        chips[loser] -= 1
        if not chips[loser]:
            del chips[loser]
        flips += 1
    return flips
