"""Future game simulation: value a hand's outcomes by playing the hands that follow.

A first pass goes forward a hand at a time, solving with static values, to learn which tables are
likely enough to follow. A second goes backward, solving each again with the values found behind
it. Lines that end in the same stacks are solved once.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from icmstat._checks import Floats, InputError
from icmstat._results import duration
from icmstat.decisions._blinds import Blinds
from icmstat.decisions._table import Table
from icmstat.decisions._valuation import Valuation
from icmstat.pushfold._hand import Hand, Solution
from icmstat.sampling._workers import Workers, run_each

MAX_SECONDS = 3600
_MOST_ITERATIONS = 1000
_TABLES_PER_TASK = 16


class Worth(NamedTuple):
    equity: Floats
    shortfalls: Floats  # the chances of reaching a pruned table, and one that missed the target


class Step(NamedTuple):
    """One table's hand, under static values."""

    worth: Worth | None  # None if the hand cannot be played
    likely: list[tuple[Table, float]]  # next tables and their chances


@dataclass(frozen=True, eq=False)
class Lookahead:
    valuation: Valuation
    blinds: Sequence[Blinds]  # for this hand and each that follows
    target: float
    prune: float

    def payoffs(self, hand: Hand, workers: Workers, progress: bool) -> tuple[Floats, Floats]:
        """Return the value ``[outcome, seat]`` of the first hand, and the shortfalls of each."""
        depth = len(self.blinds) - 1
        if depth == 0:
            return self._payoffs(hand, None)
        for_each = partial(run_each, per_task=_TABLES_PER_TASK, workers=workers, progress=progress)
        # The first hand's every outcome is followed: the unlikely ones decide what to fold.
        reach = dict(self._step(0, hand.table, 0.0).likely)
        levels: list[dict[Table, Step]] = []
        for level in range(1, depth + 1):
            jobs = [
                (table, self.prune / max(chance, 1e-300) / 10 if level < depth else math.inf)
                for table, chance in reach.items()
            ]
            label = f"hand {level + 1}, forward: {len(jobs):,} tables"
            steps = for_each(partial(self._step, level), jobs, label)
            levels.append(dict(zip(reach, steps, strict=True)))
            reach = self._next_reach(reach.values(), steps)

        worths = {table: step.worth for table, step in levels[-1].items() if step.worth}
        for level in range(depth - 1, 0, -1):
            playable = {table: step for table, step in levels[level - 1].items() if step.worth}
            jobs_back = [
                (table, {each: worths[each] for each, _ in step.likely if each in worths})
                for table, step in playable.items()
            ]
            label = f"hand {level + 1}, back: {len(jobs_back):,} tables"
            found = for_each(partial(self._worth, level), jobs_back, label)
            worths = dict(zip(playable, found, strict=True))
        return self._payoffs(hand, worths)

    def check_affordable(self, hand: Hand) -> None:
        """Estimate the size from the branching and the pruning."""
        distinct = np.unique(hand.outcomes.stacks, axis=0)
        valuing = len(distinct) * self.valuation.seconds_per_outcome()
        most = 0.15 / self.prune if self.prune else math.inf
        tables = 1 + sum(
            len(distinct) if level == 1 else min(len(distinct) ** level, most)
            for level in range(1, len(self.blinds))
        )
        seconds = (
            tables * (valuing + 2e-5 * len(hand.tree.places) + 5e-4) * (1.5 if tables > 1 else 1)
        )
        if seconds > MAX_SECONDS:
            raise InputError(
                f"that means solving about {tables:,.0f} hands in about {duration(seconds)}, past "
                f"the limit of {duration(MAX_SECONDS)}; lower depth, raise prune, "
                "or give fewer others"
            )

    def _next_reach(self, reach: Iterable[float], steps: Sequence[Step]) -> dict[Table, float]:
        onward: defaultdict[Table, float] = defaultdict(float)
        for chance, step in zip(reach, steps, strict=True):
            for table, share in step.likely:
                onward[table] += chance * share
        return {table: chance for table, chance in onward.items() if chance >= self.prune}

    def _step(self, level: int, table: Table, least_chance: float) -> Step:
        hand = Hand(table, self.blinds[level])
        if not hand.is_playable:
            return Step(None, [])
        payoffs, shortfalls = self._payoffs(hand, None)
        solution = self._solve(hand, payoffs)
        chances = solution.chances
        if least_chance < 1:
            # Look-ahead will shift the ranges, so lines that looser ones reach are followed too.
            chances = hand.measure(payoffs, hand.loosened(solution.strategies)).chances
        likely: defaultdict[Table, float] = defaultdict(float)
        for outcome in np.flatnonzero(chances >= least_chance).tolist():
            if len(onward := hand.outcomes.next_table(outcome)[0]) > 1:
                likely[onward] += chances[outcome]
        return Step(self._worth_of(solution, shortfalls), list(likely.items()))

    def _worth(self, level: int, table: Table, worths: Mapping[Table, Worth]) -> Worth:
        hand = Hand(table, self.blinds[level])
        payoffs, shortfalls = self._payoffs(hand, worths)
        return self._worth_of(self._solve(hand, payoffs), shortfalls)

    def _worth_of(self, solution: Solution, shortfalls: Floats) -> Worth:
        pruned, unsolved = solution.mean(shortfalls)
        missed = solution.gains.max() > self.target
        return Worth(solution.equity, np.array([pruned, 1.0 if missed else unsolved]))

    def _solve(self, hand: Hand, payoffs: Floats) -> Solution:
        return hand.solve(payoffs, self.target, _MOST_ITERATIONS)

    def _payoffs(self, hand: Hand, worths: Mapping[Table, Worth] | None) -> tuple[Floats, Floats]:
        """Use ``worths`` where known, and static values elsewhere. The last hand has None."""
        payoffs = self.valuation.after(hand.outcomes)
        shortfalls = np.zeros((len(payoffs), 2))
        if worths is not None:
            for outcome in range(len(payoffs)):
                table, seats = hand.outcomes.next_table(outcome)
                if table in worths:
                    payoffs[outcome, seats], shortfalls[outcome] = worths[table]
                elif len(table) > 1:
                    shortfalls[outcome, 0] = 1
        return payoffs, shortfalls
