"""The push/fold equilibrium of one hand, in money or in chips."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from icmstat._checks import (
    Floats,
    InputError,
    InputWarning,
    as_amounts,
    as_count,
    as_number,
    as_probability,
    as_stacks,
    quote,
)
from icmstat._results import Result, names_of, text_table
from icmstat.decisions._blinds import Blinds, positions
from icmstat.decisions._valuation import Valuation
from icmstat.holdem._cards import CLASS_OF
from icmstat.holdem._range import Range
from icmstat.holdem._spot import MAX_SEATS
from icmstat.models._registry import ModelLike
from icmstat.pushfold._hand import Hand, Solution
from icmstat.pushfold._lookahead import Lookahead
from icmstat.pushfold._tree import FREE, MAX_ALL_IN
from icmstat.sampling._workers import Workers, as_workers

MAX_DEPTH = 4
MAX_ITERATIONS = 100_000
# Ranges settle more slowly than equities, so the hand that is shown aims well inside the tolerance.
_SHOWN_MARGIN = 1000


@dataclass(frozen=True, eq=False)
class PushFold(Result):
    """The result of ``push_fold``.

    ``equity`` is each seat's value before the deal, and ``static_equity`` the model's for the same
    stacks with no hand to play. ``exploitability`` is the most that any seat could gain by playing
    otherwise in this hand, as a share of the prize pool, and ``converged`` says whether that is
    within the tolerance. ``pruned`` is the chance that look-ahead stopped short of ``depth``,
    and ``unsolved`` that it met a hand which missed the tolerance.
    """

    stacks: Floats
    names: tuple[str, ...] | None
    model: str
    depth: int
    equity: Floats
    static_equity: Floats
    exploitability: float
    converged: bool
    pruned: float
    unsolved: float
    players: int
    _hand: Hand = field(repr=False)
    _solution: Solution = field(repr=False)

    _formats = {"push": ".1%", "share": ".1%"}

    @property
    def positions(self) -> tuple[str, ...]:
        return positions(len(self.stacks))

    def strategy(self, seat: int, against: Iterable[int] = ()) -> Range:
        """Return the hands that ``seat`` goes all-in with, once the seats ``against`` are."""
        seats = len(self.stacks)
        if not isinstance(against, Iterable):
            raise InputError(f"against must list seats, as in against=[0]; not {quote(against)}")
        seat, *earlier = (
            as_count(each, "a seat", least=-seats, most=seats - 1) % seats
            for each in (seat, *against)
        )
        node = self._hand.tree.nodes.get((*sorted(earlier), seat))
        if node is None:
            raise InputError(
                f"against must be up to {MAX_ALL_IN - 1} seats that act before seat {seat}"
            )
        return Range._from_weights(self._solution.strategies[node].astype(float).round(6)[CLASS_OF])

    def decisions(self) -> list[tuple[int, tuple[int, ...]]]:
        """List the ``(seat, against)`` that come up and leave a choice, in the order of play."""
        nodes = self._hand.tree.nodes
        plays = {name: self._solution.strategies[node].any() for name, node in nodes.items()}
        return [
            (name[-1], name[:-1])
            for name in sorted(nodes)
            if self._hand.modes[nodes[name]] == FREE
            and all(plays[name[:size]] for size in range(1, len(name)))
        ]

    def to_dict(self) -> dict[str, Any]:
        opening = [self.strategy(seat) for seat in range(len(self.stacks) - 1)]
        return {
            "seat": list(self.positions),
            **({"player": list(self.names)} if self.names else {}),
            "stack": self.stacks,
            "static_equity": self.static_equity,
            "equity": self.equity,
            "push": [*(hands.share for hands in opening), None],
            "range": [*map(str, opening), ""],
        }

    def summary(self) -> str:
        valued = (
            "in chips"
            if self.model == "chips"
            else f"by {self.model} with {self.players:,} players left"
        )
        text = (
            f"Valued {valued}, depth {self.depth}.\n"
            f"No seat can gain more than {100 * self.exploitability:.2g}% of the pool."
        )
        if not self.converged:
            text += "\nThat misses the tolerance: these ranges are not an equilibrium."
        if self.depth:
            text += f"\nPruning cut the look-ahead short with a chance of {self.pruned:.2%}."
        if self.unsolved:
            text += f"\nA later hand missed the tolerance with a chance of {self.unsolved:.2%}."
        return text

    def _replies(self) -> list[dict[str, Any]]:
        return [
            {
                "seat": self.positions[seat],
                "against": " and ".join(self.positions[each] for each in against),
                "share": (hands := self.strategy(seat, against)).share,
                "range": str(hands),
            }
            for seat, against in self.decisions()
            if against
        ]

    def _text(self, most_rows: int | None) -> str:
        """The overcalls are many, and are left to JSON output and ``strategy``."""
        parts = [text_table(self.to_dict(), self._formats)]
        if calls := [reply for reply in self._replies() if " and " not in reply["against"]]:
            columns = {name: [call[name] for call in calls] for name in calls[0]}
            parts.append("Calls:\n" + text_table(columns, self._formats))
        return "\n\n".join([*parts, self.summary()])

    def _facts(self) -> dict[str, Any]:
        names = "model", "depth", "exploitability", "converged", "pruned", "unsolved"
        return {name: getattr(self, name) for name in names} | {"calls": self._replies()}


def push_fold(
    stacks: ArrayLike,
    prizes: ArrayLike | None = None,
    *,
    small_blind: float,
    big_blind: float,
    ante: float = 0,
    big_blind_ante: float = 0,
    depth: int = 0,
    next_blinds: Sequence[Sequence[float]] = (),
    prune: float = 1e-5,
    others: ArrayLike = (),
    model: ModelLike = "harville",
    tolerance: float = 1e-4,
    max_iterations: int = 2000,
    workers: Workers = 1,
    progress: bool = False,
) -> PushFold:
    """Solve one hand in which every seat goes all-in or folds, up to three of them all-in.

    Seats run from first to act to the big blind, with stacks counted before posting. No
    ``prizes`` means chips. ``others`` holds the stacks at other tables.

    ``depth`` further hands are played before ``model`` applies. ``next_blinds`` gives their
    ``(small_blind, big_blind, ante, big_blind_ante)``, the antes optional, and its last entry
    stays. Lines less likely than ``prune`` are valued statically. If exploitability stays above
    ``tolerance``, a share of the pool, the result says so and a warning is given.

    >>> spot = push_fold([10, 10], None, small_blind=0.5, big_blind=1)
    >>> round(spot.strategy(0).share, 2), round(spot.strategy(1, against=[0]).share, 2)
    (0.58, 0.37)
    """
    chips = as_stacks(stacks).copy()
    if not 2 <= len(chips) <= MAX_SEATS:
        raise InputError(
            f"push/fold takes 2 to {MAX_SEATS} seats, not {len(chips):,}; "
            "give the stacks at other tables as others"
        )
    if not chips.all():
        raise InputError(f"stacks[{chips.argmin()}] is 0; leave out the seats with no chips")
    depth = as_count(depth, "depth", least=0, most=MAX_DEPTH)
    tolerance = as_probability(tolerance, "tolerance")
    max_iterations = as_count(max_iterations, "max_iterations", most=MAX_ITERATIONS)
    prune = as_probability(prune, "prune") if as_number(prune, "prune") else 0.0
    as_number(big_blind, "big_blind", positive=True)
    blinds = _schedule(Blinds(small_blind, big_blind, ante, big_blind_ante), next_blinds, depth)
    valuation = Valuation.checked(len(chips), prizes, others, model)
    hand = Hand(chips, blinds[0])
    if not hand.is_playable:
        raise InputError(f"the blinds and antes put more than {MAX_ALL_IN} seats all-in")

    if chips.max() < big_blind:
        warnings.warn(
            "every stack is below the big blind; are both in the same unit?",
            InputWarning,
            stacklevel=2,
        )

    static = valuation.now(chips)
    # In a large field this table holds a sliver of the pool, so its own worth sets the aim.
    target = tolerance * static.sum()
    lookahead = Lookahead(valuation, blinds, target, prune)
    lookahead.check_affordable(hand)
    payoffs, shortfalls = lookahead.payoffs(hand, as_workers(workers), progress)
    solution = _tidied(
        hand, payoffs, hand.solve(payoffs, target, max_iterations, _SHOWN_MARGIN), target
    )

    pool = chips.sum() if valuation.prizes is None else valuation.prizes.sum()
    exploitability = float(solution.gains.max() / (pool or 1))
    pruned, unsolved = solution.mean(shortfalls).tolist()
    if not (converged := bool(solution.gains.max() <= target)):
        warnings.warn(
            f"no equilibrium within {max_iterations:,} iterations: a seat can still gain "
            f"{100 * exploitability:.2g}% of the pool",
            InputWarning,
            stacklevel=2,
        )
    return PushFold(
        stacks=chips,
        names=names_of(stacks),
        model=valuation.name,
        depth=depth,
        equity=solution.equity,
        static_equity=static,
        exploitability=exploitability,
        converged=converged,
        pruned=pruned,
        unsolved=unsolved,
        players=valuation.players(chips),
        _hand=hand,
        _solution=solution,
    )


def _schedule(first: Blinds, following: Any, depth: int) -> list[Blinds]:
    levels = [first]
    for level in following if isinstance(following, Iterable) else [following]:
        amounts = as_amounts(level, "each of next_blinds")
        if not 2 <= len(amounts) <= 4 or not amounts[1]:
            raise InputError(
                "each of next_blinds must be a small blind, a big blind above 0, and optionally "
                f"an ante and a big-blind ante; not {amounts.tolist()}"
            )
        levels.append(Blinds(*amounts))
    return (levels + levels[-1:] * depth)[: depth + 1]


def _tidied(hand: Hand, payoffs: Floats, solution: Solution, target: float) -> Solution:
    """Round away the dust that averaging leaves, as far as the measured gains allow."""
    for grain in 0.1, 0.01, 1e-6:
        rounded = hand.measure(payoffs, np.round(solution.strategies / grain) * np.float32(grain))
        if rounded.gains.max() <= max(target / 100, solution.gains.max()):
            break
    return rounded
