"""One push/fold hand: its outcomes, and its equilibrium for given payoffs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from icmstat._checks import Floats
from icmstat.decisions._blinds import Blinds
from icmstat.decisions._table import Table
from icmstat.pushfold import _solver_kernel
from icmstat.pushfold._showdowns import CLASSES, PADDED, showdowns
from icmstat.pushfold._tree import CANNOT, FREE, MAX_ALL_IN, MUST, tree_for

_LOOSENESS = np.float32(0.1)
_OPENING_GUESS = np.zeros(3, np.float32)
_OPENING_GUESS[[FREE, MUST, CANNOT]] = 0.2, 1, 0


@dataclass(frozen=True, eq=False)
class Solution:
    strategies: NDArray[np.float32]  # [node, class]
    chances: Floats  # [outcome]
    equity: Floats  # [seat]
    gains: Floats  # [seat]: from the best change of strategy, in the payoffs' unit

    def mean(self, by_outcome: Floats) -> Floats:
        return np.einsum("o,os->s", self.chances, by_outcome)


class Hand:
    def __init__(self, table: Table, blinds: Blinds) -> None:
        stakes = blinds.post(table.stacks)
        self.table, self.tree = table, tree_for(len(table))
        self.modes = self.tree.modes(stakes)
        self.outcomes = table.settle(stakes, self.tree.places)
        self.is_playable = (stakes.posted == stakes.playable).sum() <= MAX_ALL_IN

    def solve(
        self, payoffs: Floats, target: float, most_iterations: int, margin: float = 1
    ) -> Solution:
        """Seek strategies from which no seat gains more than ``target`` by leaving.

        If it comes easily, go on to ``target / margin``.
        """
        guess = np.repeat(_OPENING_GUESS[self.modes, None], CLASSES, axis=1)
        return self._run(payoffs, guess, (target / margin, target), most_iterations)

    def measure(self, payoffs: Floats, strategies: NDArray[np.float32]) -> Solution:
        return self._run(payoffs, strategies, (0.0, 0.0), 0)

    def loosened(self, strategies: NDArray[np.float32]) -> NDArray[np.float32]:
        """Blend in a little indifferent play, wherever a seat has a choice."""
        return strategies + _LOOSENESS * (_OPENING_GUESS[self.modes, None] - strategies)

    def _run(
        self,
        payoffs: Floats,
        start: NDArray[np.float32],
        goals: tuple[float, float],
        most_iterations: int,
    ) -> Solution:
        tree, seats = self.tree, len(self.table)
        # The kernel works in single precision, so it gets only what is at stake.
        at_stake = payoffs - payoffs[seats - 1]
        scale = np.abs(at_stake).max() or 1.0
        # A seat can gain in the subgame of every opener.
        aim, target = (goal / scale / (seats - 1) for goal in goals)
        strategies = np.zeros((len(start), PADDED), np.float32)
        strategies[:, :CLASSES] = start
        chances, gains = np.zeros(len(payoffs)), np.zeros(seats)
        _solver_kernel.solve(
            showdowns(),
            tree.node_at,
            tree.first_outcome,
            tree.opened_by,
            self.modes,
            at_stake / scale,
            strategies,
            aim,
            target,
            most_iterations,
            chances,
            gains,
        )
        chances /= chances.sum()
        equity = np.einsum("o,os->s", chances, payoffs)
        return Solution(strategies[:, :CLASSES], chances, equity, scale * np.maximum(gains, 0))
