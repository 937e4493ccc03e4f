import numpy as np
from numpy.typing import NDArray

from icmstat._checks import Floats, Integers
from icmstat.pushfold._showdowns import Showdowns

def solve(
    showdowns: Showdowns,
    node_at: Integers,
    first_outcome: Integers,
    opened_by: Integers,
    modes: Integers,
    payoffs: Floats,
    strategies: NDArray[np.float32],
    aim: float,
    target: float,
    most_iterations: int,
    chances: Floats,
    gains: Floats,
) -> None: ...
