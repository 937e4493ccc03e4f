"""Simulated equity, with errors."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from icmstat._checks import Floats, Integers, as_prizes, as_stacks, check_cells
from icmstat._results import Result, names_of, player_column
from icmstat.models._exact import as_places, seat_busted
from icmstat.models._ladders import every_place, paid_places
from icmstat.models._model import Model
from icmstat.models._orders import Tournament, order_sampler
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
    """The result of ``simulate``. ``finish_probabilities`` is None if it was left out."""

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
        """Return each player's lower and upper limit. They hold for rare cashes too."""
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

    The run stops at ``trials``, or when every player's standard error is at most ``target_se``
    (in the prizes' unit), whichever comes first. With neither, it runs 100,000 trials, or fewer
    if those would take more than about ten seconds.

    The place table covers the paid places, and is left out past a million cells. ``places`` sets
    its width, and 0 leaves it out. ``workers`` is a thread count, -1 for all cores, or an
    ``Executor``; one ``rng`` seed gives the same bits whichever it is.

    >>> sim = simulate([5000, 3000, 1500, 500], [50, 30, 20], target_se=0.05, rng=1)
    >>> sim.equity.round(), bool(sim.standard_error.max() <= 0.05)
    (array([38., 31., 23.,  8.]), True)
    """
    chips = as_stacks(stacks).copy()
    ladder = as_prizes(prizes, len(chips)).copy()
    solver = as_model(model)
    columns = _table_width(places, len(chips), len(paid_places(ladder)))
    live = chips > 0
    sampler, floor, unit = plan(solver, chips[live], ladder, columns, method)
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
    """Return the sampler for live players, the prize they are sure of, and what it counts in.

    Only what lies above the sure prize is sampled, which keeps the sums of squares accurate.
    """
    payouts = every_place(prizes, len(stacks))
    floor, unit = float(payouts.min()), float(np.ptp(payouts)) or 1.0
    tournament = Tournament(stacks, paid_places((payouts - floor) / unit), min(places, len(stacks)))
    if len(stacks) == 1:
        return order_sampler(tournament, "plain", _lone_winner, 1e-9), floor, unit
    return model._sampler(tournament, method), floor, unit


def _lone_winner(orders: Integers, rng: np.random.Generator) -> None:
    orders[:] = 0


def _table_width(places: int | None, players: int, paid: int) -> int:
    if places is None:
        return paid if players * paid <= DEFAULT_SIMULATED_CELLS else 0
    columns = as_places(places, players, least=0)
    check_cells(players, columns, MAX_SIMULATED_CELLS)
    return columns
