"""Each seat's share of the pot in an all-in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from icmstat._checks import Floats, InputError, Integers, as_number, check_choice
from icmstat._results import Result, duration
from icmstat.holdem._cards import card_text
from icmstat.holdem._exact import Enumeration, plan_enumeration
from icmstat.holdem._outcomes import pot_shares, wins_and_ties
from icmstat.holdem._range import Range
from icmstat.holdem._sampled import hand_sampler
from icmstat.holdem._spot import as_spot, check_can_be_dealt
from icmstat.sampling._engine import Seed, as_stopping_rule, sample
from icmstat.sampling._estimate import Estimate
from icmstat.sampling._workers import Workers, run_all

MAX_EXACT_SECONDS = 3600
_CHEAP_SECONDS = 2


@dataclass(frozen=True, eq=False)
class HandEquity(Result):
    """The result of ``equity``, as fractions, one a seat.

    ``win`` is the chance of taking the whole pot, ``tie`` that of splitting it, and ``equity`` the
    expected share. ``combos`` counts the hands that known cards leave each seat. When ``method``
    is "exact", ``trials`` and ``standard_error`` are 0.
    """

    ranges: tuple[str, ...]
    board: str
    combos: Integers
    method: str
    trials: int
    equity: Floats
    win: Floats
    tie: Floats
    standard_error: Floats
    _estimate: Estimate | None = field(repr=False)

    _formats = {
        "combos": ",d",
        "standard_error": ".3%",
        **dict.fromkeys(("equity", "win", "tie"), ".2%"),
    }

    def confidence_interval(self, confidence_level: float = 0.95) -> tuple[Floats, Floats]:
        """Return each seat's lower and upper limit on its equity."""
        if self._estimate is None:
            return self.equity.copy(), self.equity.copy()
        return self._estimate.interval(confidence_level)

    def to_dict(self) -> dict[str, Any]:
        names = "combos", "equity", "win", "tie", "standard_error"
        seats = list(range(1, len(self.ranges) + 1))
        return {"seat": seats, "range": list(self.ranges)} | {
            name: getattr(self, name) for name in names
        }

    def summary(self) -> str:
        how = "Exact" if self.method == "exact" else f"Sampled over {self.trials:,} deals"
        return f"{how}, {f'on {self.board}' if self.board else 'before the flop'}."

    def _facts(self) -> dict[str, Any]:
        return {"board": self.board, "method": self.method, "trials": self.trials}


def equity(
    ranges: Sequence[str | Range],
    *,
    board: str = "",
    dead: str = "",
    method: str = "auto",
    trials: int | None = None,
    target_se: float | None = None,
    rng: Seed = None,
    workers: Workers = 1,
    progress: bool = False,
) -> HandEquity:
    """Return the all-in equity of 2 to 10 seats, each a hand or a range.

    ``method`` is "exact", "sample", or "auto" to enumerate if that takes about two seconds or
    less. Sampling stops as in ``icmstat.simulate``, by default at a million deals.

    >>> hands = equity(["A♠K♠", "22+,flushdraw,oesd"], board="Q♠J♠3♦")
    >>> hands.method, hands.equity.round(4)
    ('exact', array([0.6737, 0.3263]))
    """
    check_choice(method, "method", ("auto", "exact", "sample"))
    trials, target_se = as_stopping_rule(trials, target_se)
    spot = as_spot(ranges, board, dead)
    check_can_be_dealt(spot)
    facts = spot.labels, card_text(spot.board), spot.sizes
    if method != "sample":
        plan = plan_enumeration(spot)
        if method == "exact" or plan.seconds <= _CHEAP_SECONDS:
            share, win, tie = _enumerate(plan, workers, progress)
            return HandEquity(*facts, "exact", 0, share, win, tie, np.zeros(spot.seats), None)
    estimate, totals = sample(
        hand_sampler(spot),
        trials=trials,
        target_se=target_se,
        rng=rng,
        workers=workers,
        progress=progress,
    )
    win, tie = totals / estimate.trials
    error = estimate.standard_error
    return HandEquity(*facts, "sample", estimate.trials, estimate.mean, win, tie, error, estimate)


def pot_odds(pot: float, call: float) -> float:
    """Return the equity at which a call breaks even. ``pot`` includes the bet to be called.

    >>> pot_odds(1500, 500)
    0.25
    """
    call = as_number(call, "call")
    return call / (as_number(pot, "pot", positive=True) + call)


def _enumerate(plan: Enumeration, workers: Workers, progress: bool) -> Floats:
    """Return the rows equity, win and tie."""
    if plan.seconds > MAX_EXACT_SECONDS:
        raise InputError(
            f"enumerating these ranges would take about {duration(plan.seconds)}, past the limit "
            f"of {duration(MAX_EXACT_SECONDS)}; use method 'sample'"
        )
    outcomes = np.sum(run_all(plan.tasks(), workers, "enumerating", progress), axis=0)
    if not outcomes.any():
        raise InputError("the seats cannot all be dealt: their ranges need the same cards")
    outcomes /= outcomes.sum()
    shares = pot_shares(plan.order)
    return np.vstack([(outcomes * shares).sum(axis=1), wins_and_ties(shares, outcomes)])
