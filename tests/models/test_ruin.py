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


@pytest.mark.parametrize("stacks", [[*FOUR, 100], [1.5, 2, 3, 4, 5], np.ones(11)])
def test_a_refusal_points_to_the_approximation_and_to_simulate(stacks):
    with pytest.raises(icmstat.NoExactSolver, match=r"'ruin-approx'.*use simulate"):
        icmstat.equity(stacks, FOUR, model="ruin")


def test_four_players_at_real_stacks():
    expected = [
        [0.5, 0.359350, 0.129115, 0.011535],
        [0.3, 0.377767, 0.273191, 0.049042],
        [0.15, 0.197743, 0.457378, 0.194880],
        [0.05, 0.065141, 0.140316, 0.744543],
    ]
    table = icmstat.finish_probabilities(FOUR, model="ruin")
    np.testing.assert_allclose(table, expected, rtol=0, atol=1e-6)
    assert icmstat.Ruin().error_bound(FOUR) <= 1e-6


@pytest.mark.parametrize(
    "stacks", [(1, 2, 2, 96), (1, 1, 2, 97), (4, 11, 11, 75), (13, 27, 30, 31)]
)
def test_the_bound_covers_the_literal_game(stacks):
    table = icmstat.finish_probabilities(stacks, model="ruin")
    gap = np.abs(table - lattice_places(np.array(stacks))).max()
    assert 0.01 * icmstat.Ruin().error_bound(stacks) < gap <= icmstat.Ruin().error_bound(stacks)
