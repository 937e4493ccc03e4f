"""The shipped showdown tables, which scripts/make_preflop_tables.py regenerates."""

from functools import cache
from importlib.resources import files
from itertools import permutations
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmstat.holdem._cards import CLASS_SIZES, COMBOS
from icmstat.pushfold._tree import rankings

CLASSES = len(CLASS_SIZES)
# Rows are padded with zeros to a whole number of vectors.
PADDED = 176


class Showdowns(NamedTuple):
    prior: NDArray[np.float32]  # [class]
    versus: NDArray[np.float32]  # [their class, (met, beaten, tied), our class], given ours
    basis: NDArray[np.float32]  # [component, class]
    core: NDArray[np.float32]  # [ranking, second's component, first's, third's]
    swapped: NDArray[np.int32]  # [ranking]: the same with the first two hands exchanged


@cache
def showdowns() -> Showdowns:
    with (files(__package__) / "preflop.npz").open("rb") as file, np.load(file) as stored:
        pairs, wins = stored["pairs"].astype(float), stored["wins"] / comb(48, 5)
        basis = stored["basis"]
        cores = {
            tuple(pattern[list(seats)]): core.transpose(seats)
            for pattern, core in zip(stored["patterns"], stored["core"], strict=True)
            for seats in permutations(range(3))
        }
    versus = np.stack([pairs, wins.T, pairs - wins - wins.T], axis=1) / pairs.sum(axis=0)
    orders = rankings(3)
    return Showdowns(
        prior=_padded(CLASS_SIZES / COMBOS),
        versus=_padded(versus),
        basis=_padded(basis.T),
        core=np.array([cores[order].swapaxes(0, 1) for order in orders], order="C"),
        swapped=np.array([orders.index((b, a, c)) for a, b, c in orders], np.int32),
    )


def _padded(array: np.ndarray) -> NDArray[np.float32]:
    padded = np.zeros((*array.shape[:-1], PADDED), np.float32)
    padded[..., :CLASSES] = array
    return padded
