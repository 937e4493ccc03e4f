import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from icmstat.decisions._blinds import Blinds
from icmstat.decisions._table import Table
from icmstat.pushfold._hand import Hand


def settle(stacks, places, blinds=(0, 0)):
    table = Table.first(np.array(stacks, float))
    return table.settle(Blinds(*blinds).post(table.stacks), np.array([places], np.int8))


@pytest.mark.parametrize(
    ("stacks", "places", "expected"),
    [
        # From PokerStars' rules: the 200 takes the 100, and the 1,000 takes the 400 in a side pot.
        ([100, 200, 400, 1000], [3, 0, 2, 1], {(0, 1, 1), (2, 3, 1)}),
        ([100, 200, 400], [1, 0, 0], {(0, 1, 0.5), (0, 2, 0.5)}),
        ([100, 200, 400], [0, 1, 0], {(1, 2, 1)}),
        ([100, 100, 400], [2, 1, 0], {(0, 2, 1), (1, 2, 1)}),
        ([100, 200, 0], [0, 1, -1], set()),
    ],
)
def test_who_knocked_out_whom(stacks, places, expected):
    assert set(zip(*settle(stacks, places).knockouts[1:], strict=True)) == expected


@given(st.lists(st.integers(1, 14), min_size=2, max_size=5), st.integers(0, 2), st.integers(0, 4))
def test_every_bust_is_credited_once_to_survivors(stacks, ante, big_blind_ante):
    settled = Hand(
        Table.first(np.array(stacks, float)), Blinds(2, 4, ante, big_blind_ante)
    ).outcomes
    outcome, loser, winner, share = settled.knockouts
    credited = np.zeros(settled.stacks.shape)
    np.add.at(credited, (outcome, loser), share)
    assert credited == pytest.approx(1.0 * (settled.stacks == 0))
    assert settled.stacks[outcome, winner].all()


def test_players_keep_their_identity_into_the_next_hand():
    table, seats = settle([5, 3, 9, 4], [-1, 1, 0, -1], (1, 2)).next_table(0)
    assert (table.stacks.tolist(), table.players.tolist()) == ([14, 2, 5], [2, 3, 0])
    assert seats.tolist() == [2, 3, 0]
