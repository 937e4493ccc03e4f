import numpy as np
import pytest
from oracles import FOUR, HUNDRED, frequencies_match, gamma_field, ladder, weitzman_places

import icmstat


def test_reference_equities():
    assert icmstat.equity(FOUR, FOUR, model="weitzman") == pytest.approx(
        [3620.3508278629, 2991.6101607801, 2191.5761192962, 1196.4628920608], abs=1e-9
    )
    equity = icmstat.equity([25000, 20000, 10000, 5000], [2000, 1400, 900, 700], model="weitzman")
    assert equity == pytest.approx([1487.1797, 1401.6741, 1152.0850, 959.0611], abs=1e-4)


@pytest.mark.parametrize("stacks", [[1e15, 1, 2], [5, 5, 1, 9, 0.25, 40]])
def test_places_and_batches_match_fractions(stacks):
    expected = weitzman_places(stacks)
    table = icmstat.finish_probabilities(stacks, places=2, model="weitzman")
    np.testing.assert_allclose(table, expected[:, :2], rtol=1e-13)
    batch = icmstat.equity([stacks, stacks[::-1]] * 5, ladder(2), model="weitzman")
    np.testing.assert_allclose(batch[-1, ::-1], expected[:, :2] @ ladder(2), rtol=1e-13)


def test_sampling_matches_the_exact_places_and_not_harville():
    stacks = gamma_field(12)
    sim = icmstat.simulate(stacks, ladder(12), model="weitzman", trials=200_000, rng=1)
    for model, matches in ("weitzman", True), ("harville", False):
        truth = icmstat.finish_probabilities(stacks, model=model)
        assert frequencies_match(sim.finish_probabilities, truth, sim.trials) is matches


def test_a_large_field_is_sampled_with_first_place_by_chip_share():
    with pytest.raises(icmstat.NoExactSolver, match="25 players, not 100; use simulate"):
        icmstat.equity(HUNDRED, [1], model="weitzman")
    sim = icmstat.simulate(HUNDRED, [1], model="weitzman", rng=1)
    assert frequencies_match(sim.equity, HUNDRED / HUNDRED.sum(), sim.trials)
