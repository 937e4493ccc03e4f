"""Play a solved hand with a real deck."""

import numpy as np

from icmstat import holdem


def deal_real_cards(spot, value, trials, changed=None, return_folds=False):
    """Play the strategies with a real deck, and return the mean values and their errors."""
    rng, seats, rows = np.random.default_rng(1), len(spot.stacks), np.arange(trials)
    deck, dealt = np.tile(np.arange(52, dtype=np.uint8), (trials, 1)), np.zeros(trials, int)

    def draw(count):
        for top in dealt + np.arange(count)[:, None]:
            chosen = rng.integers(top, 52)
            deck[rows, top], deck[rows, chosen] = deck[rows, chosen], deck[rows, top]
        return deck[rows[:, None], dealt[:, None] + np.arange(count)]

    committed = spot._hand.committed[0]
    all_in, holes = np.zeros(trials, int), []
    for seat in range(seats):
        holes.append(draw(2))
        high, low = np.sort(12 - holes[-1] // 4).T.astype(int)
        cell = np.where(np.equal(*(holes[-1] % 4).T), 13 * high + low, 13 * low + high)
        charts = np.zeros((2**seat, 169))
        for earlier in range(2**seat):
            against = [other for other in range(seat) if earlier >> other & 1]
            if committed[seat] or len(against) - committed[against].sum() < 3:
                hands = (changed or {}).get((seat, *against)) or spot.strategy(seat, against)
                charts[earlier] = hands.grid().ravel()
        goes = rng.random(trials) < charts[all_in, cell]
        all_in |= goes << seat
        dealt += 2 * (goes | (not return_folds))

    board, strengths = draw(5), np.zeros((trials, seats), int)
    for seat, hole in enumerate(holes):
        goes = all_in >> seat & 1 == 1
        strengths[goes, seat] = holdem.evaluate(np.hstack([hole, board])[goes])
    ranks = (strengths[:, :, None] > strengths[:, None]).sum(axis=2) + (strengths > 0)
    _, first, counts = np.unique(
        ranks @ 16 ** np.arange(seats), return_index=True, return_counts=True
    )
    values = np.array(
        [value({s: rank for s, rank in enumerate(row) if rank}) for row in ranks[first]]
    )
    mean = counts @ values / trials
    return mean, np.sqrt(counts @ (values - mean) ** 2) / trials
