import numpy as np
import pytest
from oracles import FOUR, FOUR_HARVILLE, gamma_field, harville_places, ladder

import icmstat


@pytest.mark.parametrize(
    ("stacks", "prizes", "expected"),
    [
        (FOUR, FOUR, FOUR_HARVILLE),
        ([5000, 3000, 0], [50, 30, 20], [42.5, 37.5, 20]),
        ([5000, 3000, 0, 0], [50, 30, 20], [42.5, 37.5, 10, 10]),
        ([6000, 4000], [50, 30, 20], [42, 38]),
        ([1e15, 1, 1], [50, 30, 20], [50, 25, 25]),
        (
            [1e6, 1, 2, 3, 4],
            [50, 30, 20],
            [49.9998000013, 5.6904961904, 10.8254368252, 15.1667266663, 18.3175403169],
        ),
        ([7], [50, 30], [50]),
        ([0, 7, 0], [50, 30], [15, 50, 15]),
        ([3, 1], [0, 8], [2, 6]),
        ([3, 1], [0], [0, 0]),
    ],
)
def test_reference_equities(stacks, prizes, expected):
    assert icmstat.equity(stacks, prizes) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("stacks", [FOUR, [1e15, 1, 1, 2], [5, 5, 1, 9, 0.25, 40]])
def test_places_match_fractions(stacks):
    expected = harville_places(stacks)
    for places in range(1, len(stacks) + 1):
        table = icmstat.finish_probabilities(stacks, places=places)
        np.testing.assert_allclose(table, expected[:, :places], rtol=1e-13)


def test_players_without_chips_share_the_last_places():
    assert icmstat.finish_probabilities([0, 3, 1, 0]).tolist() == [
        [0, 0, 0.5, 0.5],
        [0.75, 0.25, 0, 0],
        [0.25, 0.75, 0, 0],
        [0, 0, 0.5, 0.5],
    ]
    assert icmstat.finish_probabilities([0, 3], places=1).tolist() == [[0], [1]]


def test_two_paid_places_in_a_large_field_match_the_closed_form():
    share = gamma_field(300) / gamma_field(300).sum()
    odds = share / (1 - share)
    second = share * (odds.sum() - odds)
    np.testing.assert_allclose(icmstat.equity(share, [7, 3]), 7 * share + 3 * second, rtol=1e-11)


@pytest.mark.parametrize("count", [0, 1, 3, 8, 21])
def test_a_batch_equals_its_tables_one_by_one(count):
    tables = gamma_field(7 * count).reshape(count, 7)
    tables[::3, 2] = tables[::4, 5] = 0
    expected = np.reshape([icmstat.equity(table, ladder(6)) for table in tables], (count, 7))
    np.testing.assert_allclose(icmstat.equity(tables, ladder(6)), expected, rtol=1e-13)
