"""Right answers, worked out apart from the package."""

from fractions import Fraction
from itertools import combinations, permutations

import numpy as np

FOUR = [5000, 3000, 1500, 500]
FOUR_HARVILLE = [3717.7400772602, 3033.1748488869, 2150.1927896665, 1098.8922841864]
# Gambler's ruin with the prizes of FOUR, by a sparse solve.
RUIN_AT_20_CHIPS = [3777.4034576, 3067.3453651, 2125.9043046, 1029.3468726]
RUIN_AT_40_CHIPS = [3777.468923, 3067.547770, 2126.552087, 1028.431221]
HUNDRED = np.round(3000 * np.exp(-0.0287086884 * np.arange(100)))


def ladder(paid):
    return np.arange(1, paid + 1) ** -0.8


def gamma_field(players, seed=0):
    return np.random.default_rng(seed).gamma(2.5, 4000, players)


def harville_places(stacks):
    """Every finishing order, in fractions."""
    stacks = [Fraction(stack) for stack in stacks]
    table = np.zeros((len(stacks), len(stacks)), object)
    for order in permutations(range(len(stacks))):
        chance = Fraction(1)
        for place, player in enumerate(order):
            chance *= stacks[player] / sum(stacks[other] for other in order[place:])
        table[order, range(len(stacks))] += chance
    return table.astype(float)


def within_noise(estimate, truth, standard_error, deviations=4.5):
    """At 4.5 standard errors, a correct sampler fails one check in 150,000."""
    gap = np.abs(np.asarray(estimate) - truth)
    return bool((gap <= deviations * np.asarray(standard_error) + 1e-12).all())


def frequencies_match(observed, truth, trials):
    """One extra count is allowed for, as rare cells are far from normal."""
    truth = np.asarray(truth)
    return within_noise(observed, truth, np.sqrt(np.abs(truth * (1 - truth)) / trials) + 1 / trials)


def weitzman_places(stacks):
    """Every order of elimination, in fractions, moving the chips as the rule says."""
    table = np.zeros((len(stacks), len(stacks)), object)

    def eliminate(chips, chance):
        for player, stack in chips.items():
            out = chance / stack / sum(1 / other for other in chips.values())
            table[player, len(chips) - 1] += out
            rest = [other for other in chips if other != player]
            eliminate({other: chips[other] + stack / len(rest) for other in rest}, out)

    eliminate(dict(enumerate(map(Fraction, stacks))), Fraction(1))
    return table.astype(float)


def two_size_places(sizes, counts, places):
    """Harville ``[size, place]`` for two stack sizes, by recursion on the counts placed."""
    (first, second), (firsts, seconds) = sizes, counts
    table, reach = np.zeros((2, places)), np.zeros(firsts + 1)
    reach[0] = 1
    placed = np.arange(firsts + 1)
    for place in range(places):
        chips = np.array(
            [first * (firsts - placed), second * np.maximum(seconds - place + placed, 0)]
        )
        flow = reach * chips / np.where(chips.any(axis=0), chips.sum(axis=0), 1)
        table[:, place] = flow.sum(axis=1) / counts
        reach = flow[1] + np.roll(flow[0], 1)
    return table


def synthetic_tournaments(count, exponent=1.0, seed=1):
    """Six-player tournaments that end by Harville's rule on stacks to a known power."""
    rng = np.random.default_rng(seed)
    stacks = rng.gamma(2.5, 1000, (count, 6))
    clocks = rng.standard_exponential(stacks.shape) / stacks**exponent
    return {
        "chip_counts": stacks.tolist(),
        "places": clocks.argsort().argsort().tolist(),
        "payouts": [[50 + index, 30, 20] for index in range(count)],
    }


DECK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]


def poker_rank(cards):
    """The best five of some card names, as a tuple that sorts by the rules of poker."""

    def five(hand):
        ranks = [DECK.index(card) // 4 for card in hand]
        ordered = sorted(ranks, key=lambda rank: (ranks.count(rank), rank), reverse=True)
        shape = sorted(map(ranks.count, set(ranks)), reverse=True)
        ordered = [3, 2, 1, 0, -1] if ordered == [12, 3, 2, 1, 0] else ordered
        straight = len(shape) == 5 and ordered[0] - ordered[4] == 4
        flush = len({card[1] for card in hand}) == 1
        if straight or flush:
            shape = [5] if straight and flush else [3, 1, 3] if flush else [3, 1, 2]
        return shape, ordered

    return max(map(five, combinations(cards, 5)))


def play_out(stacks, posted, dead, hands):
    """Settle whole chips one at a time. ``hands`` maps the seats all-in to their strengths."""
    after = [Fraction(stack - extra) for stack, extra in zip(stacks, dead, strict=True)]
    staked = [after[seat] if seat in hands else posted[seat] for seat in range(len(stacks))]
    for chip in range(1, int(max(staked)) + 1):
        payers = [seat for seat, amount in enumerate(staked) if amount >= chip]
        if contenders := [seat for seat in payers if seat in hands]:
            winners = [
                seat for seat in contenders if hands[seat] == max(map(hands.get, contenders))
            ]
            for seat in payers:
                after[seat] -= 1
            for seat in winners:
                after[seat] += Fraction(len(payers) + sum(dead) * (chip == 1), len(winners))
    return after


def value_after(before, after, prizes):
    """Harville for the survivors. Those who are out line up by the chips they began with."""
    prizes = np.append(prizes, np.zeros(len(before)))
    alive = [seat for seat, stack in enumerate(after) if stack]
    values = np.zeros(len(before))
    values[alive] = harville_places([after[seat] for seat in alive]) @ prizes[: len(alive)]
    out = sorted(
        (seat for seat in range(len(before)) if seat not in alive), key=lambda s: -before[s]
    )
    for seat in out:
        peers = [len(alive) + i for i, other in enumerate(out) if before[other] == before[seat]]
        values[seat] = prizes[peers].mean()
    return values
