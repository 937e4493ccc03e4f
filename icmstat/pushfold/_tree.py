"""The shape of one push/fold hand. It depends only on the number of seats.

A node is one seat's turn, named by the seats already all-in and then its own. Every node is also
a possible showdown: that seat goes all-in, and the rest fold.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from icmstat._checks import Integers
from icmstat.decisions._blinds import Stakes, exceeds

MAX_ALL_IN = 3
FREE, MUST, CANNOT = range(3)


def rankings(players: int) -> list[tuple[int, ...]]:
    """List the ways that hands can rank, ties included: 1, 3 and 13 for one to three hands."""
    every = product(range(players), repeat=players)
    return [places for places in every if len(set(places)) == max(places) + 1]


@dataclass(frozen=True, eq=False)
class Tree:
    nodes: dict[tuple[int, ...], int]
    places: Integers  # [outcome, seat]: the rank at showdown, or -1 for a fold
    node_at: Integers  # [first, second, third], short names padded by repeating their last seat
    first_outcome: Integers  # [node]
    opened_by: Integers  # [outcome]: the first seat all-in
    seat: Integers  # [node]
    before: NDArray[np.bool_]  # [node, seat]: already all-in
    behind: NDArray[np.bool_]  # [node, seat]: still to act

    def modes(self, stakes: Stakes) -> Integers:
        """Say where a seat has no choice."""
        committed = stakes.posted == stakes.playable
        largest_bet = ((self.before | self.behind) * stakes.playable).max(axis=1)
        nothing_to_call = ~exceeds(largest_bet, stakes.posted[self.seat])
        # Seats that posted their last chip keep their place among the three.
        full = (self.before | self.behind & committed).sum(axis=1) >= MAX_ALL_IN
        modes = np.where(full, CANNOT, np.where(nothing_to_call, MUST, FREE))
        return np.where(committed[self.seat], MUST, modes).astype(np.int8)


@cache
def tree_for(seats: int) -> Tree:
    names = [name for size in range(MAX_ALL_IN) for name in combinations(range(seats), size + 1)]
    node_at = np.zeros((seats,) * MAX_ALL_IN, np.int32)
    before = np.zeros((len(names), seats), bool)
    places: list[list[int]] = []
    first_outcome = []
    for node, name in enumerate(names):
        node_at[name + name[-1:] * (MAX_ALL_IN - len(name))] = node
        before[node, name[:-1]] = True
        first_outcome.append(len(places))
        for ranking in rankings(len(name)):
            places.append(
                [ranking[name.index(seat)] if seat in name else -1 for seat in range(seats)]
            )
    seat = np.array([name[-1] for name in names])
    return Tree(
        nodes={name: node for node, name in enumerate(names)},
        places=np.array(places, np.int8),
        node_at=node_at,
        first_outcome=np.array(first_outcome, np.int32),
        opened_by=(np.array(places) >= 0).argmax(axis=1).astype(np.int32),
        seat=seat,
        before=before,
        behind=seat[:, None] < np.arange(seats),
    )
