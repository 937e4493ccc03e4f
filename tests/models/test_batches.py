"""Workers, limits and Ctrl-C for exact calls."""

import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from oracles import harville_places, ladder

import icmstat


@pytest.mark.parametrize("players", [2, 3, 7])
@pytest.mark.parametrize("count", [1, 11])
def test_a_final_table_matches_fractions(players, count):
    tables = np.random.default_rng(0).integers(1, 10**6, (count, players)) ** 2.0
    tables[0, 0] = 1e30
    for paid in 2, players:
        equity = icmstat.equity(tables, ladder(paid))[[0, -1]]
        expected = [harville_places(each)[:, :paid] @ ladder(paid) for each in tables[[0, -1]]]
        np.testing.assert_allclose(equity, expected, rtol=1e-13)


@pytest.mark.parametrize("function", [icmstat.equity, icmstat.chip_value])
@pytest.mark.parametrize(
    ("model", "shape"),
    [
        ("harville", (5003, 9)),
        ("harville", (301, 40)),
        ("weitzman", (403, 8)),
        ("ruin-approx", (61, 8)),
    ],
)
def test_workers_give_the_same_bits(function, model, shape):
    tables = np.random.default_rng(0).gamma(2.5, 4000, shape)
    tables[::7, 1] = 0
    alone = function(tables, ladder(6), model=model)
    np.testing.assert_array_equal(function(tables, ladder(6), model=model, workers=2), alone)
    np.testing.assert_allclose(function(tables[-1], ladder(6), model=model), alone[-1], rtol=1e-9)


def test_other_processes_can_be_the_workers():
    tables = np.random.default_rng(0).gamma(2.5, 4000, (300, 40))
    with ProcessPoolExecutor(1) as pool:
        shared = icmstat.equity(tables, ladder(6), workers=pool)
    np.testing.assert_array_equal(shared, icmstat.equity(tables, ladder(6)))


@pytest.mark.parametrize("function", [icmstat.equity, icmstat.chip_value])
def test_a_batch_of_days_is_refused_with_its_size(function):
    with pytest.raises(icmstat.InputError, match=r"100,000 tables of 25 under Weitzman .* days"):
        function(np.ones((100_000, 25)), [1], model="weitzman")


@pytest.mark.parametrize(
    "call", ["np.arange(1, 26), [1], model='weitzman'", "[1, 2, 3, 4, 40], [1], model='ruin'"]
)
def test_ctrl_c_ends_an_exact_call_before_it_finishes(call):
    program = (
        "import icmstat, numpy as np, scipy.sparse.linalg, signal, threading, traceback\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()\n"
        f"try: icmstat.equity({call})\n"
        "except KeyboardInterrupt: print(traceback.format_exc())"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout
    # Had the kernel run to its end, the interrupt would have come after it and not from inside.
    assert any(place in printed for place in ("in checkpoint", "in interruptibly", "in _solve\n"))
