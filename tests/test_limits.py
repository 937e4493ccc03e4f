"""Past each limit, the refusal comes before the memory that the job would need."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
from pathlib import Path
import numpy as np
from icmstat import *

def file(content):
    Path("big").write_bytes(content)
    return "big"

blinds = dict(small_blind=1, big_blind=2)
for request in sys.argv[1:]:
    try:
        eval(request)
        print("accepted")
    except InputError as error:
        print(error)
"""

REQUESTS = {
    "equity(np.ones(2_000_001), [1])": "2,000,000",
    "equity(np.broadcast_to(1, (10**9, 9)), [1])": "25,000,000",
    "finish_probabilities(np.ones(10**6))": "25,000,000 cells",
    "simulate(np.ones(10**6), [1], places=1000)": "10,000,000 cells",
    "simulate([1, 2], [1], trials=1e13)": "1,000,000,000,000",
    "simulate(np.ones(10**6), [1], model='weitzman', trials=1e11)": "30 days",
    "simulate(np.ones(20_001), [1], model='ruin')": "20,000",
    "simulate([1e6] * 3, [1], model='ruin', method='chips')": "60 minutes",
    "equity(np.ones(26), [1], model='weitzman')": "25 players",
    "equity([1e6] * 5, [1], model='ruin')": "50 whole chips",
    "convergence([1, 2], [1], replicates=1e9)": "100,000",
    "fields.estimate(1e10, 1e12)": "2,000,000",
    "read_stacks(file(b'1' * 64_000_001))": "64 MB",
    "read_stacks(file(b'1\\n' * 30_000_000))": "2,000,000",
    "read_stacks(file(b'1,' * 30_000_000))": "2,000,000",
    "read_stacks(file(b'a' * 10_001))": "10,000 characters",
    "read_prizes(file(b'1-900000000: 5'))": "2,000,000",
    "holdem.Range('AA,' * 10**6)": "100,000",
    "holdem.equity(['random'] * 10, method='exact')": "60 minutes",
    "bubble_factors(np.ones(10**5), [1])": "2 to 100",
    "push_fold([9] * 11, **blinds)": "2 to 10",
    "push_fold([9] * 4, depth=7, **blinds)": "limit is 6",
    "push_fold(range(9, 19), depth=4, prune=1e-9, **blinds)": "60 minutes",
}


@pytest.mark.skipif(
    sys.platform != "linux" or "asan" in os.environ.get("LD_PRELOAD", ""),
    reason="needs a working cap on address space",
)
def test_refusals_fit_in_two_gigabytes(tmp_path):
    command = [sys.executable, "-c", PROGRAM, *REQUESTS]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.stderr == ""
    for (request, limit), message in zip(REQUESTS.items(), done.stdout.splitlines(), strict=True):
        assert limit in message, request
