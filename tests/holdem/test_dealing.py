"""The sampler's deals, against every deal of a short deck."""

from itertools import combinations

import numpy as np
import pytest
from oracles import DECK, frequencies_match, within_noise

from icmstat.holdem import equity, evaluate

# Both ends of the deck, neighbours and gaps, so that a card stepped over wrongly shows.
LIVE = [*map(DECK.index, ["2c", "2d", "3c", "4c", "5h", "7c", "7s", "Tc", "Kc", "Ah", "As"])]
DEAD = [name for card, name in enumerate(DECK) if card not in LIVE]


def every_deal(board):
    """Return the hole cards and the winners of each deal to three seats."""
    deck = set(LIVE) - set(board)
    deals = np.array(
        [
            [*first, *second, *third, *board, *rest]
            for first in combinations(sorted(deck), 2)
            for second in combinations(deck - {*first}, 2)
            for third in combinations(deck - {*first, *second}, 2)
            for rest in combinations(deck - {*first, *second, *third}, 5 - len(board))
        ]
    )
    holes = deals[:, :6].reshape(-1, 3, 2)
    strengths = np.array([evaluate(np.hstack([holes[:, seat], deals[:, 6:]])) for seat in range(3)])
    return holes, strengths == strengths.max(axis=0)


@pytest.mark.parametrize("board", [[], LIVE[2:5], LIVE[2:6], LIVE[2:7]])
def test_cards_after_a_range_are_uniform(board):
    holes, best = every_deal(board)
    hands = {"2cAs": 1, "2c2d": 0.5, "KcAh": 0.25, "TcKc": 1}
    weights = sum(
        weight * (holes[:, 0] == [DECK.index(hand[:2]), DECK.index(hand[2:])]).all(axis=1)
        for hand, weight in hands.items()
    )
    sampled = equity(
        [",".join(f"{hand}:{weight}" for hand, weight in hands.items()), "random", "random"],
        board=[DECK[card] for card in board],
        dead=DEAD,
        method="sample",
        trials=2_000_000,
        rng=1,
    )

    def matches(weights):
        outcomes = [best & (best.sum(axis=0) == 1), best & (best.sum(axis=0) > 1)]
        truth = np.average(outcomes, axis=2, weights=weights)
        return frequencies_match([sampled.win, sampled.tie], truth, sampled.trials)

    assert matches(weights)
    # A dealer who gives one seat two clubs a tenth too often is caught.
    assert not matches(weights * np.where((holes[:, 1] % 4 == 0).all(axis=1), 1.1, 1))


@pytest.mark.parametrize("suit", "cdhs")
def test_flushes_are_found_in_each_suit(suit):
    seats = [f"7{suit}2{suit}", "AA"]
    sampled = equity(seats, method="sample", trials=500_000, rng=1)
    assert within_noise(sampled.equity, equity(seats).equity, sampled.standard_error)


def test_deals_in_a_block_are_independent():
    seats, runs = ["AhKh", "QsQd"], 200
    truth = equity(seats).equity[0]
    sampled = [equity(seats, method="sample", trials=1000, rng=seed) for seed in range(runs)]
    squares = np.mean([((run.equity[0] - truth) / run.standard_error[0]) ** 2 for run in sampled])
    assert within_noise(squares, 1, (2 / runs) ** 0.5)
    # Deals that came in equal pairs would double the variance.
    assert not within_noise(2 * squares, 1, (2 / runs) ** 0.5)
