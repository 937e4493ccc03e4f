"""Value one of thousands of tables: exactly where that is quick, and by simulation elsewhere."""

from contextlib import suppress

import numpy as np

from icmstat._checks import Floats, NoExactSolver
from icmstat.models._bounds import share_bound
from icmstat.models._conventions import solve_tables
from icmstat.models._model import Model
from icmstat.models._simulate import simulate
from icmstat.sampling._seeds import Seed

_MOST_SECONDS_PER_PLAYER = 2e-4


def solve_or_simulate(
    model: Model, stacks: Floats, prizes: Floats, trials: int, seed: Seed
) -> tuple[Floats, Floats, Floats]:
    """Return the equities, their sampling variance, and the solver's bound on their error."""
    zeros = np.zeros(len(stacks))
    if model._seconds(len(stacks), len(prizes)) <= _MOST_SECONDS_PER_PLAYER * len(stacks):
        with suppress(NoExactSolver):
            return solve_tables(model, stacks, prizes), zeros, zeros + share_bound(model, stacks)
    sim = simulate(stacks, prizes, model=model, places=0, trials=trials, rng=seed)
    return sim.equity, sim._estimate.spread**2 / sim.trials, zeros
