"""How far the answers of ruin may be from the truth.

From five players on these bounds are measured and not proven: scripts/ruin_errors.py finds the
worst errors on tables that no fit has seen, and docs/ruin.md sets them beside these.
"""

import math
from typing import NamedTuple

import numpy as np

from icmstat._checks import Floats
from icmstat.models._model import SOLVER_TOLERANCE
from icmstat.models.ruin._small_tables import are_whole, fit_the_lattice


class Errors(NamedTuple):
    place: float  # in the chance of any one place
    top: float  # in the chance of finishing in the top k, for any k


# By the fewest players that each holds for.
_IN_THE_LIMIT = {
    2: Errors(SOLVER_TOLERANCE, SOLVER_TOLERANCE),
    3: Errors(1e-6, 1e-6),
    4: Errors(7e-7, 7e-7),
    5: Errors(1e-4, 1e-4),
    6: Errors(1e-3, 1e-3),
    7: Errors(0.003, 0.003),
    11: Errors(0.005, 0.005),
    30: Errors(0.004, 0.006),
    100: Errors(0.003, 0.008),
}


def errors_at(stacks: Floats) -> Errors:
    """Bound the errors for two or more positive stacks."""
    if fit_the_lattice(stacks[None])[0]:
        return Errors(SOLVER_TOLERANCE, SOLVER_TOLERANCE)
    errors = _IN_THE_LIMIT[max(size for size in _IN_THE_LIMIT if size <= len(stacks))]
    if len(stacks) <= 3 or not are_whole(stacks[None])[0]:
        return errors
    # The literal game differs from its limit where the first to bust hold a handful of chips. In a
    # larger field they must bust sooner, further out in the tail of their random walk.
    gap = 0.2 * (math.log(len(stacks) - 2) / float(np.partition(stacks, 1)[:2].sum())) ** 2
    return Errors(*(min(each + gap, 1.0) for each in errors))
