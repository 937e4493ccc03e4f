import numpy as np
import pytest
from oracles import FOUR, RUIN_AT_20_CHIPS, RUIN_AT_40_CHIPS

import icmstat
from icmstat.models.ruin._lattice import lattice_places


@pytest.mark.parametrize(
    ("stacks", "prizes", "expected", "tolerance"),
    [
        ([25, 87, 88], [50, 30, 20], [25.3340800712, 37.2680443353, 37.3978755935], 1e-9),
        ([169, 301, 817], [10, 6, 4], [5.270, 6.293, 8.437], 5e-4),
        ([10, 6, 3, 1], FOUR, RUIN_AT_20_CHIPS, 1e-6),
        ([20, 12, 6, 2], FOUR, RUIN_AT_40_CHIPS, 1e-6),
        ([15, 15, 15, 15], FOUR, [2500] * 4, 1e-8),
        ([0.6, 0, 0.4], [50, 30, 20], [42, 20, 38], 1e-12),
        ([1e15, 0.5, 0.5], [50, 30, 20], [50, 25, 25], 1e-9),
    ],
)
def test_reference_equities(stacks, prizes, expected, tolerance):
    assert icmstat.equity(stacks, prizes, model="ruin") == pytest.approx(expected, abs=tolerance)


def test_the_published_place_table():
    table = icmstat.finish_probabilities([1, 2, 3], model="ruin") * 9456
    np.testing.assert_allclose(table, [[1576, 2072, 5808], [3152, 3856, 2448], [4728, 3528, 1200]])


@pytest.mark.parametrize(
    "stacks",
    [
        (1, 1, 499),
        (1, 498, 2),
        (488, 5, 8),
        (20, 40, 441),
        (1, 60, 440),
        (1, 250, 250),
        (99, 167, 235),
    ],
)
def test_the_limit_joins_the_lattice(stacks):
    table = icmstat.finish_probabilities(stacks, model="ruin")
    np.testing.assert_allclose(table, lattice_places(np.array(stacks)), rtol=0, atol=1e-8)


@pytest.mark.parametrize("stacks", [[10, 6, 3, 1], [1, 2, 3, 4, 5, 6]])
def test_the_duel_agrees_with_its_own_truth_only(stacks):
    sim = icmstat.simulate(stacks, FOUR, model="ruin", method="chips", trials=200_000, rng=1)
    assert icmstat.compare(sim, reference="ruin").consistent
    assert not icmstat.compare(sim, reference="harville").consistent


@pytest.mark.parametrize("stacks", [FOUR, [1.5, 2, 3, 4], np.ones(11)])
def test_no_exact_solver_points_to_simulate(stacks):
    with pytest.raises(icmstat.NoExactSolver, match="use simulate"):
        icmstat.equity(stacks, FOUR, model="ruin")
