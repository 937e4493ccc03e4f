"""This icmstat beside an earlier one, which is installed in an environment of its own.

Each side runs this file in a process of its own, so it uses nothing newer than version 0.1.0.
"""

import json
import subprocess
import sys
import tempfile
import tracemalloc
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from common import gamma_field, ladder

import icmstat
from benchmarks.decisions import PRIZES, STACKS
from benchmarks.timing import best_time, report, require_close

TWO_RANGES = ["22+,A2s+,KTs+,ATo+,KQo", "55+,A8s+,KJs+,AJo+"]
SIX_SEATS = [1200, 3000, 600, 1800, 2400, 900]
DEALS = 2_000_000
_spot = partial(icmstat.push_fold, small_blind=50, big_blind=100, ante=10)


def _equity(players: int, paid: int, tables: int = 0) -> Callable[[], Any]:
    shape = (tables, players) if tables else players
    return partial(icmstat.equity, np.random.default_rng(0).gamma(2.5, 4000, shape), ladder(paid))


def _deals(*seats: str) -> Callable[[], Any]:
    return lambda: icmstat.holdem.equity(seats, method="sample", trials=DEALS, rng=1).equity


def _in_field() -> Any:
    return _spot(STACKS, ladder(750), others=gamma_field(5000) / 7).equity


# Each has its job, how many units that does, the target, and how far the two answers may differ.
CASES: dict[str, tuple[Callable[[], Any], int, float, float]] = {
    "30 players, 9 paid, in a batch": (_equity(30, 9, 300), 300, 3, 1e-10),
    "100 players, 15 paid": (_equity(100, 15), 1, 4, 1e-10),
    "1,000 players, 150 paid": (_equity(1000, 150), 1, 3, 1e-10),
    "1,000,000 players, 150,000 paid": (_equity(1_000_000, 150_000), 1, 2.5, 1e-10),
    "9 players, all paid, in a batch": (_equity(9, 9, 10_000), 10_000, 2.5, 1e-10),
    "push_fold, 9 seats and 5,000 others": (_in_field, 1, 20, 1e-4),
    "push_fold, 6 seats at depth 2": (
        lambda: _spot(SIX_SEATS, PRIZES, depth=2).equity,
        1,
        15,
        0.002,
    ),
    "push_fold, 9 seats at depth 1": (lambda: _spot(STACKS, PRIZES, depth=1).equity, 1, 15, 0.002),
    "a deal: heads-up": (_deals("AhKh", "QsQd"), DEALS, 1.6, 0.01),
    "a deal: two ranges": (_deals(*TWO_RANGES), DEALS, 1.6, 0.01),
    "a deal: six ways": (_deals("AhKh", *["random"] * 5), DEALS, 1.6, 0.02),
}


def release(options: Namespace) -> None:
    if not options.release_python:
        print("(pass --release-python to time an earlier release)")
        return
    for case, (_, units, target, tolerance) in CASES.items():
        ours, theirs = (_ask(python, case) for python in (sys.executable, options.release_python))
        require_close(ours["answer"], theirs["answer"], tolerance * np.abs(theirs["answer"]))
        report(case, ours["seconds"] / units, theirs["seconds"] / units, target)
        if ours["bytes"]:
            print(f"  at the peak: {ours['bytes'] / 1e6:.0f} MB and {theirs['bytes'] / 1e6:.0f} MB")


def _ask(python: str, case: str) -> Any:
    scripts = str(Path(__file__).parents[1])
    program = f"import sys; sys.path.append({scripts!r}); from benchmarks.release import measure"
    with tempfile.TemporaryDirectory() as elsewhere:
        command = [str(Path(python).absolute()), "-c", f"{program}; measure({case!r})"]
        return json.loads(subprocess.check_output(command, cwd=elsewhere))


def measure(case: str) -> None:
    job, answers, peak = CASES[case][0], [], 0
    seconds = best_time(lambda: answers.append(np.ravel(job())[:100].tolist()), 9)
    if case.startswith("1,000,000"):
        tracemalloc.start()
        job()
        peak = tracemalloc.get_traced_memory()[1]
    print(json.dumps({"seconds": seconds, "answer": answers[0], "bytes": peak}))
