"""The push/fold equilibrium of one hand, in money or in chips."""

from __future__ import annotations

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
from icmstat._results import Result, names_of
from icmstat.decisions._blinds import Blinds, positions
from icmstat.decisions._table import Table
from icmstat.decisions._valuation import Valuation
from icmstat.holdem._cards import CLASS_OF
from icmstat.holdem._range import Range
from icmstat.holdem._spot import MAX_SEATS
from icmstat.models._bounds import bound_facts, caveat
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
    """The result of `push_fold`.

    Attributes
    ----------
    stacks : ndarray of shape (seats,)
        The chip counts.
    names : tuple of str or None
        The players' names, if the stacks had any.
    model : str
        The model's name, or "chips".
    depth : int
        How many further hands were played.
    equity : ndarray of shape (seats,)
        Each seat's value before the deal.
    static_equity : ndarray of shape (seats,)
        The model's value for the same stacks, with no hand to play.
    exploitability : float
        The most that any seat could gain by playing this hand otherwise, as a share of the pool.
    converged : bool
        Whether that is within the tolerance.
    pruned : float
        The chance that look-ahead stopped short of `depth`.
    unsolved : float
        The chance that it met a hand which missed the tolerance.
    players : int
        How many are left, other tables included.
    error_bound : float
        The most that the model's equities at this table may be off, as a share of the prize pool.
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
    error_bound: float = 0.0

    _formats = {"push": ".1%", "share": ".1%"}

    @property
    def positions(self) -> tuple[str, ...]:
        """The seats' names, such as "BTN", "SB" and "BB"."""
        return positions(len(self.stacks))

    def strategy(self, seat: int, against: Iterable[int] = ()) -> Range:
        """Return the hands that a seat goes all-in with.

        Parameters
        ----------
        seat : int
            Whose turn it is, as an index into the stacks.
        against : iterable of int, optional
            The seats that are all-in already. By default everyone before has folded.

        Returns
        -------
        holdem.Range
            Each hand with the share of the time that it goes all-in.
        """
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
        """List the turns that come up and leave a choice, in the order of play.

        Returns
        -------
        list of (int, tuple of int)
            The ``(seat, against)`` of each, as `strategy` takes them.
        """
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
        return text + caveat(self.error_bound)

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

    def _tables(self) -> dict[str, dict[str, Any]]:
        """The overcalls are many, and are left to JSON output and ``strategy``."""
        tables = {"": self.to_dict()}
        if calls := [reply for reply in self._replies() if " and " not in reply["against"]]:
            tables["Calls"] = {name: [call[name] for call in calls] for name in calls[0]}
        return tables

    def _facts(self) -> dict[str, Any]:
        names = "model", "depth", "exploitability", "converged", "pruned", "unsolved"
        facts = {name: getattr(self, name) for name in names} | bound_facts(self.error_bound)
        return facts | {"calls": self._replies()}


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

    Parameters
    ----------
    stacks : array_like of shape (seats,)
        Chips before posting, from first to act to the big blind.
    prizes : array_like of shape (places,), optional
        From first place down. Without them, chips are the value.
    small_blind, big_blind : float
        Posted by the last two seats.
    ante : float, default 0
        Paid by every seat.
    big_blind_ante : float, default 0
        Paid by the big blind alone.
    depth : int, default 0
        How many further hands to play before `model` applies.
    next_blinds : list of tuple, optional
        Their ``(small_blind, big_blind, ante, big_blind_ante)``, the antes optional. The last entry
        stays.
    prune : float, default 1e-5
        Later tables less likely than this are valued by `model` at once.
    others : array_like, optional
        The stacks at other tables.
    model : str or Model, default "harville"
        "harville", "weitzman", "ruin", "ruin-approx", "chop", or an instance of `Model`.
    tolerance : float, default 1e-4
        The most that a seat may be left to gain, as a share of what the table is worth. If more is
        left, the result says so and a warning is given.
    max_iterations : int, default 2000
        Of the solver, for the hand that is shown.
    workers : int or concurrent.futures.Executor, default 1
        A thread count, -1 for all cores, or an executor. The result has the same bits for any.
    progress : bool, default False
        Show a bar on standard error.

    Returns
    -------
    PushFold
        The ranges and the equities.

    Examples
    --------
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
    table = Table.first(chips)
    hand = Hand(table, blinds[0])
    if not hand.is_playable:
        raise InputError(f"the blinds and antes put more than {MAX_ALL_IN} seats all-in")

    if chips.max() < big_blind:
        warnings.warn(
            "every stack is below the big blind; are both in the same unit?",
            InputWarning,
            stacklevel=2,
        )

    static = valuation.now(table)
    # In a large field this table holds a sliver of the pool, so its own worth sets the aim.
    target = tolerance * static.sum()
    lookahead = Lookahead(valuation, blinds, target, prune)
    lookahead.check_affordable(hand)
    payoffs, shortfalls = lookahead.payoffs(hand, as_workers(workers), progress)
    solution = _tidied(
        hand, payoffs, hand.solve(payoffs, target, max_iterations, _SHOWN_MARGIN), target
    )

    exploitability = float(solution.gains.max() / (valuation.pool(table) or 1))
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
        players=valuation.players(table),
        _hand=hand,
        _solution=solution,
        error_bound=valuation.error_bound(table),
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
