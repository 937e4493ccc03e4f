"""Simulated equity, with errors."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from icmstat._checks import Floats, Integers, as_prizes, as_stacks, check_cells
from icmstat._results import Result, names_of, player_column
from icmstat.models._conventions import as_places, for_live_players, seat_busted
from icmstat.models._ladders import every_place, paid_places
from icmstat.models._model import Model
from icmstat.models._orders import OrderSource, Tournament, order_sampler
from icmstat.models._registry import ModelLike, as_model
from icmstat.sampling._engine import Sampler, sample
from icmstat.sampling._estimate import Estimate
from icmstat.sampling._seeds import Seed
from icmstat.sampling._workers import Workers

# Every chunk carries a place table, so the limits are lower than for an exact one.
MAX_SIMULATED_CELLS = 10_000_000
DEFAULT_SIMULATED_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class Simulation(Result):
    """The result of `simulate`.

    Attributes
    ----------
    stacks, prizes : ndarray
        What was simulated.
    names : tuple of str or None
        The players' names, if the stacks had any.
    model : Model
        The model that was simulated.
    method : str
        The estimator that ran, with "auto" resolved.
    trials : int
        How many tournaments were played.
    equity, standard_error : ndarray of shape (players,)
        Each player's estimate and its error, in the prizes' unit.
    finish_probabilities : ndarray of shape (players, places) or None
        How often each player took each place; None if the table was left out.
    """

    stacks: Floats
    prizes: Floats
    names: tuple[str, ...] | None
    model: Model
    method: str
    trials: int
    equity: Floats
    standard_error: Floats
    finish_probabilities: Floats | None = field(repr=False)
    _estimate: Estimate = field(repr=False)

    def confidence_interval(self, confidence_level: float = 0.95) -> tuple[Floats, Floats]:
        """Return limits on each player's equity. They hold for rare cashes too.

        Parameters
        ----------
        confidence_level : float, default 0.95
            How often each player's interval should hold the truth.

        Returns
        -------
        low, high : ndarray of shape (players,)
            The limits.
        """
        return self._estimate.interval(confidence_level)

    def to_dict(self) -> dict[str, Any]:
        low, high = self.confidence_interval()
        return {
            "player": player_column(self.names, len(self.stacks)),
            "stack": self.stacks,
            "equity": self.equity,
            "standard_error": self.standard_error,
            "low_95": low,
            "high_95": high,
        }

    def summary(self) -> str:
        return f"{self.model.name}, {self.trials:,} trials by method '{self.method}'."

    def _facts(self) -> dict[str, Any]:
        return {"model": self.model.name, "method": self.method, "trials": self.trials}


def simulate(
    stacks: ArrayLike,
    prizes: ArrayLike,
    *,
    model: ModelLike = "harville",
    method: str = "auto",
    places: int | None = None,
    trials: int | None = None,
    target_se: float | None = None,
    rng: Seed = None,
    workers: Workers = 1,
    progress: bool = False,
) -> Simulation:
    """Estimate each player's equity by playing the tournament out many times.

    The run stops at `trials` or at `target_se`, whichever comes first. With neither, it runs
    100,000 trials, or fewer if those would take more than about ten seconds.

    Parameters
    ----------
    stacks : array_like of shape (players,)
        The chip counts.
    prizes : array_like of shape (places,)
        From first place down. Missing places pay 0, and places beyond the number of players are
        ignored.
    model : str or Model, default "harville"
        "harville", "weitzman", "ruin", or a `Model` that defines ``draw_orders``.
    method : str, default "auto"
        The estimator. Harville has "plain", "conditional" and "sobol", in rising order of accuracy
        for the time spent. Ruin has "chips", the literal game, and "diffusion", its limit for many
        chips. Other models have "plain". "auto" is "plain", or for ruin the more fitting one.
    places : int, optional
        The width of the place table; 0 leaves it out. By default it covers the paid places, and is
        left out past a million cells.
    trials : int, optional
        Stop after this many tournaments.
    target_se : float, optional
        Stop when every player's standard error is at most this, in the prizes' unit.
    rng : int, numpy.random.Generator or None, optional
        A seed, or any NumPy generator. None takes a fresh seed.
    workers : int or concurrent.futures.Executor, default 1
        A thread count, -1 for all cores, or an executor. The result has the same bits for any.
    progress : bool, default False
        Show a bar on standard error.

    Returns
    -------
    Simulation
        The estimates, with their errors.

    Examples
    --------
    >>> sim = simulate([5000, 3000, 1500, 500], [50, 30, 20], target_se=0.05, rng=1)
    >>> sim.equity.round(), bool(sim.standard_error.max() <= 0.05)
    (array([38., 31., 23.,  8.]), True)
    """
    chips = as_stacks(stacks).copy()
    ladder = as_prizes(prizes, len(chips)).copy()
    solver = as_model(model)
    columns = _table_width(places, len(chips), len(paid_places(ladder)))
    live = chips > 0
    sampler, floor, unit = plan(solver, chips, ladder, columns, method)
    estimate, counts = sample(
        sampler,
        trials=trials,
        target_se=target_se,
        rng=rng,
        workers=workers,
        progress=progress,
        unit=unit,
    )

    def in_money(values: Floats, offset: float, busted: float) -> Floats:
        everyone = np.full(len(chips), busted)
        everyone[live] = offset + unit * values
        return everyone

    consolation = float(ladder[live.sum() :].sum() / max((~live).sum(), 1))
    estimate = replace(
        estimate,
        mean=in_money(estimate.mean, floor, consolation),
        spread=in_money(estimate.spread, 0.0, 0.0),
        lowest=in_money(estimate.lowest, floor, consolation),
        highest=in_money(estimate.highest, floor, consolation),
    )
    return Simulation(
        stacks=chips,
        prizes=ladder,
        names=names_of(stacks),
        model=solver,
        method=sampler.method,
        trials=estimate.trials,
        equity=estimate.mean,
        standard_error=estimate.standard_error,
        finish_probabilities=seat_busted(counts / estimate.trials, live, columns)
        if columns
        else None,
        _estimate=estimate,
    )


def plan(
    model: Model, stacks: Floats, prizes: Floats, places: int, method: str
) -> tuple[Sampler, float, float]:
    """Return the sampler for the live players, the prize they are sure of, and what it counts in.

    Only what lies above the sure prize is sampled, which keeps the sums of squares accurate.
    """
    model, stacks = for_live_players(model, stacks)
    payouts = every_place(prizes, len(stacks))
    floor, unit = float(payouts.min()), float(np.ptp(payouts)) or 1.0
    tournament = Tournament(stacks, paid_places((payouts - floor) / unit), min(places, len(stacks)))
    if len(stacks) == 1:
        return order_sampler(tournament, OrderSource("plain", _lone_winner, 1e-9)), floor, unit
    return model._sampler(tournament, method), floor, unit


def _lone_winner(orders: Integers, rng: np.random.Generator) -> None:
    orders[:] = 0


def _table_width(places: int | None, players: int, paid: int) -> int:
    if places is None:
        return paid if players * paid <= DEFAULT_SIMULATED_CELLS else 0
    columns = as_places(places, players, least=0)
    check_cells(players, columns, MAX_SIMULATED_CELLS)
    return columns
