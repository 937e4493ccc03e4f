"""Push/fold and future game simulation."""

from argparse import Namespace
from functools import partial

import numpy as np

import icmstat
from benchmarks.timing import best_time, best_times, report, require_close

STACKS = np.array([1500.0, 800, 2200, 1000, 600, 1900, 1200, 900, 3000])
PRIZES = np.array([50.0, 30, 20])


def push_fold(options: Namespace) -> None:
    from benchmarks import numpy_push_fold

    solve = partial(icmstat.push_fold, prizes=PRIZES, small_blind=50, big_blind=100, ante=10)
    payoffs = numpy_push_fold.payoffs(STACKS[:6], np.array([10.0, 10, 10, 10, 60, 110]), PRIZES)
    # The solver aims well inside its tolerance, so the baseline gets what it really reached.
    ours = partial(solve, STACKS[:6])
    spot = ours()
    baseline = partial(numpy_push_fold.solve, payoffs, spot.exploitability * PRIZES.sum())
    require_close(spot.equity, baseline(), 0.002 + 10 * spot.exploitability * PRIZES.sum())
    case = f"6 seats, exploitability {spot.exploitability:.0e}; NumPy"
    report(case, best_time(ours), best_time(baseline), 20)

    # Bounties make another game, which may be easier or harder, so many spots are averaged.
    heads = icmstat.Bounties(np.arange(2, 8))
    times = np.array(
        [
            best_times(partial(solve, stacks, bounties=heads), partial(solve, stacks), rounds=3)
            for stacks in np.random.default_rng(0).integers(400, 3000, (40, 6))
        ]
    )
    with_heads, without = times.mean(axis=0)
    report("6 seats with bounties; without", with_heads, without, 1 / 1.2)
    print("  quartiles of the ratio by spot:", np.percentile(np.divide(*times.T), [25, 50, 75]))

    cases = [(seats, depth) for seats in range(3, 10) for depth in range(3)] + [(4, 4), (4, 6)]
    for seats, depth in cases:
        results = []
        seconds = best_time(lambda: results.append(solve(STACKS[:seats], depth=depth)), 2)  # noqa: B023
        report(f"{seats} seats, depth {depth}, {results[0].pruned:.2%} pruned", seconds)


def endgame(options: Namespace) -> None:
    for players in 3, 4:
        games = []
        solve = partial(icmstat.endgame, players, 13_500, PRIZES, small_blind=300, big_blind=600)
        seconds = best_time(lambda: games.append(solve()), 1)  # noqa: B023
        report(f"{players} players, exploitability {games[0].exploitability:.3%}", seconds)


def three_way(options: Namespace) -> None:
    """Not a timing: the error of the three-way table, against exact enumeration."""
    from benchmarks.numpy_push_fold import BASIS, CORE, PRIOR, RANKINGS

    shares = np.array([(places[0] == 0) / places.count(0) for places in RANKINGS[3]])
    for ranges in ("QQ+,AK", "KK+"), ("77+,AT+", "TT+,AQ+"), ("22+,A2s+,A8o+,KTs+,KQo", "88+,AJ+"):
        errors = []
        for hand in "AA", "QQ", "99", "44", "AKs", "AQo", "A5s", "KJs", "T9s", "72o":
            seats = [hand, *ranges]
            a, b, c = (PRIOR * icmstat.holdem.Range(each).grid().ravel() @ BASIS for each in seats)
            chances = CORE @ c @ b @ a
            exact = icmstat.holdem.equity(seats, method="exact", workers=-1).equity[0]
            errors.append(100 * abs(shares @ chances / chances.sum() - exact))
        print(
            f"{' and '.join(ranges)}: {np.mean(errors):.2f} points off, at most {max(errors):.2f}"
        )
