"""Showdowns are tallied by their set of winners, one bit a seat. This turns those into shares."""

from collections.abc import Sequence

import numpy as np

from icmstat._checks import Floats


def pot_shares(order: Sequence[int]) -> Floats:
    """Return ``[seat, outcome]``, where bit ``i`` of an outcome stands for seat ``order[i]``."""
    wins = np.arange(1 << len(order)) >> np.argsort(order)[:, None] & 1
    return wins / np.maximum(wins.sum(axis=0), 1)


def wins_and_ties(shares: Floats, outcomes: Floats) -> Floats:
    return np.array([(outcomes * kind).sum(axis=1) for kind in (shares == 1, shares % 1 > 0)])
