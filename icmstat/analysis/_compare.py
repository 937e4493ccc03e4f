"""Is the gap between a simulation and an exact result noise, or bias?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from icmstat._checks import Floats, InputError, as_probability, quote
from icmstat._results import Result, amount, player_column, printable
from icmstat.analysis._reference import Reference, allowance_line
from icmstat.models._model import SOLVER_TOLERANCE
from icmstat.models._registry import ModelLike
from icmstat.models._simulate import Simulation
from icmstat.sampling._estimate import Estimate


@dataclass(frozen=True, eq=False)
class Comparison(Result):
    """The result of ``compare``. Each array has one entry a player.

    Attributes
    ----------
    simulation : Simulation
        The simulation that was tested.
    reference : str
        What it was tested against, in words.
    exact : ndarray
        The reference's equities.
    difference : ndarray
        Simulated less exact, in the prizes' unit.
    z : ndarray
        The difference in standard errors.
    pvalue : float
        For the whole table: the smallest of the players', times their number (Bonferroni).
    alpha : float
        The p-value below which the result is not ``consistent``.
    reference_bound : float
        How far an approximate reference may itself be off, in the prizes' unit. That much of each
        gap does not count towards ``pvalue``.
    """

    simulation: Simulation
    reference: str
    exact: Floats
    difference: Floats
    z: Floats
    pvalue: float
    alpha: float
    reference_bound: float = 0.0

    _formats = {"z": "+.2f"}

    @property
    def consistent(self) -> bool:
        """Whether sampling noise can explain the whole table."""
        return self.pvalue >= self.alpha

    def to_dict(self) -> dict[str, Any]:
        simulation = self.simulation
        return {
            "player": player_column(simulation.names, len(self.exact)),
            "stack": simulation.stacks,
            "exact": self.exact,
            "simulated": simulation.equity,
            "standard_error": simulation.standard_error,
            "difference": self.difference,
            "z": self.z,
        }

    def summary(self) -> str:
        pvalue = f"p = {self.pvalue:.2g}" if self.pvalue > 1e-15 else "p < 1e-15"
        worst = int(np.abs(self.z).argmax())
        player = printable(str(player_column(self.simulation.names, len(self.exact))[worst]))
        gap = (
            f"player {player} is {amount(abs(self.difference[worst]))} "
            f"{'above' if self.difference[worst] > 0 else 'below'} {amount(self.exact[worst])}, "
            f"or {abs(self.z[worst]):.1f} standard errors"
        )
        if self.consistent:
            verdict = f"Agrees with {self.reference} ({pvalue}): noise explains the gaps."
        else:
            verdict = f"Differs from {self.reference} ({pvalue}): more than noise explains."
        allowance = allowance_line(self.reference, self.reference_bound)
        return f"{self.simulation.summary()}\n{verdict}\nThe clearest gap: {gap}.{allowance}"

    def _facts(self) -> dict[str, Any]:
        return self.simulation._facts() | {
            "reference": self.reference,
            "pvalue": self.pvalue,
            "alpha": self.alpha,
            "consistent": self.consistent,
            "reference_bound": self.reference_bound,
        }


def compare(
    sim: Simulation, *, reference: ModelLike | ArrayLike = "harville", alpha: float = 0.01
) -> Comparison:
    """Test a simulation against a model's exact equities, or against equities that you give.

    Parameters
    ----------
    sim : Simulation
        The result of ``simulate``.
    reference : str, Model or array_like, default "harville"
        A model to solve, or one equity a player. A gap within the model's own `error_bound` does
        not count.
    alpha : float, default 0.01
        A correct simulation is called inconsistent at most this share of the time.

    Returns
    -------
    Comparison
        Each player's gap, and in ``consistent`` whether noise explains them all.

    Raises
    ------
    NoExactSolver
        If the reference model cannot solve this table exactly.

    Examples
    --------
    >>> import icmstat
    >>> table = [5000, 3000, 1500, 500]
    >>> compare(icmstat.simulate(table, table, rng=1)).consistent
    True
    >>> duel = icmstat.simulate(table, table, model="ruin", rng=1)
    >>> compare(duel).consistent, compare(duel, reference="ruin").consistent
    (False, True)
    """
    if not isinstance(sim, Simulation):
        raise InputError(f"compare takes the result of simulate, not {quote(sim)}")
    alpha = as_probability(alpha, "alpha")
    name, exact, bound = truth = Reference.solve(reference, sim.stacks, sim.prizes)
    difference = sim.equity - exact
    scale = np.hypot(sim.standard_error, SOLVER_TOLERANCE * np.maximum(exact, sim.equity))
    z = np.divide(difference, scale, out=np.zeros(len(exact)), where=scale > 0)
    return Comparison(
        sim, name, exact, difference, z, table_pvalue(sim._estimate, truth), alpha, bound
    )


def table_pvalue(estimate: Estimate, reference: Reference) -> float:
    exact = reference.equity
    difference = estimate.mean - exact
    tolerance = SOLVER_TOLERANCE * np.maximum(exact, estimate.mean) + reference.bound
    pvalues = estimate.pvalues(exact + np.clip(difference, -tolerance, tolerance))
    pvalues[np.abs(difference) <= tolerance] = 1
    uncertain = int((estimate.highest > estimate.lowest).sum())
    return min(1.0, float(pvalues.min()) * max(uncertain, 1))
