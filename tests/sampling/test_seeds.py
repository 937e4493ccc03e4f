import numpy as np
import pytest
from oracles import FOUR, frequencies_match

import icmstat

GENERATORS = {
    "MT19937": lambda: np.random.Generator(np.random.MT19937(1)),
    "Philox": lambda: np.random.Generator(np.random.Philox(1)),
    "a bare bit generator": lambda: np.random.MT19937(1),
    "RandomState": lambda: np.random.RandomState(1),
}
each_generator = pytest.mark.parametrize("make", GENERATORS.values(), ids=GENERATORS)


@each_generator
@pytest.mark.parametrize(
    "model", [icmstat.Harville(), icmstat.Weitzman(), icmstat.Ruin()], ids=repr
)
def test_the_first_draw_from_a_fresh_seed_is_fair(model, make):
    rng, calls = make(), 400
    winners = [model.draw_orders([5, 3, 2], 1, 1, rng)[0, 0] for _ in range(calls)]
    shares = np.bincount(winners) / calls
    assert frequencies_match(shares, [0.5, 0.3, 0.2], calls)
    # What a seed with half its bits zero gives.
    assert not frequencies_match(shares, [0.25, 0.5, 0.25], calls)


@each_generator
def test_every_generator_drives_a_simulation(make):
    sim = icmstat.simulate(FOUR, FOUR, trials=20_000, rng=make())
    assert icmstat.compare(sim).consistent
    assert (
        sim.equity.tolist()
        == icmstat.simulate(FOUR, FOUR, trials=20_000, rng=make()).equity.tolist()
    )
