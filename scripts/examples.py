"""The tables that the scripts share."""

import numpy as np
from numpy.typing import NDArray

FOUR_PLAYERS = [5000, 3000, 1500, 500]

# The exponential profile for 100 players, 100,000 chips and a leader of 3,000.
HUNDRED_PLAYERS = np.round(3000 * np.exp(-0.0287086884 * np.arange(100)))


def ladder(paid: int) -> NDArray[np.float64]:
    return np.arange(1, paid + 1, dtype=np.float64) ** -0.8


def gamma_field(players: int) -> NDArray[np.float64]:
    return np.random.default_rng(players).gamma(2.5, 4000, players)
