"""Malmuth-Harville, the Independent Chip Model."""

import math
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np

from icmstat._checks import (
    MAX_STACK_RATIO,
    Floats,
    InputError,
    NoExactSolver,
    as_number,
    check_choice,
)
from icmstat.models import _subsets
from icmstat.models._model import BuiltInModel
from icmstat.models._orders import Tournament
from icmstat.models.clocks import _quadrature
from icmstat.models.harville._sampling import harville_sampler
from icmstat.sampling._engine import Sampler

# What the quadrature costs for each player of a small field, in steps of the subset solver.
_QUADRATURE_STEPS = 2000
_BATCH_SAVING = 4


@dataclass(frozen=True)
class Harville(BuiltInModel):
    """Draw first place by chip share, remove the winner, and repeat.

    ``exponent`` raises the stacks to a power first; above 1 favours the leaders. ``solver`` is
    "auto", or "subsets" or "quadrature" to check one against the other.

    >>> import icmstat
    >>> icmstat.equity([3000, 1000], [100], model=Harville(exponent=2))
    array([90., 10.])
    """

    exponent: float = 1.0
    _: KW_ONLY
    solver: str = "auto"

    def __post_init__(self) -> None:
        object.__setattr__(self, "exponent", as_number(self.exponent, "exponent"))
        check_choice(self.solver, "solver", ("auto", "subsets", "quadrature"))

    @property
    def name(self) -> str:
        return "Harville" if self.exponent == 1 else f"Harville(exponent={self.exponent:g})"

    def _solve_places(self, stacks: Floats, places: int) -> Floats:
        if self._uses_subsets(1, len(stacks), places):
            return _subsets.chances(self._strengths(stacks), places, from_last=False)
        return _quadrature.chances(self._strengths(stacks), places)

    def _solve_tables(self, tables: Floats, prizes: Floats) -> Floats:
        if self._uses_subsets(len(tables), tables.shape[1], len(prizes)):
            return _subsets.equity(self._strengths(tables), prizes, from_last=False)
        return np.array([_quadrature.equity(row, prizes) for row in self._strengths(tables)])

    def _sampler(self, tournament: Tournament, method: str) -> Sampler:
        strengths = self._strengths(tournament.stacks)
        return harville_sampler(replace(tournament, stacks=strengths), method)

    def _uses_subsets(self, tables: int, players: int, places: int) -> bool:
        steps = _subsets.steps(players, places)
        if self.solver == "auto":
            return steps <= _QUADRATURE_STEPS * players * (_BATCH_SAVING if tables > 2 else 1)
        if self.solver == "subsets" and steps > _subsets.MAX_STEPS:
            raise NoExactSolver(
                f"{places:,} places among {players:,} players are too many for solver='subsets'; "
                "leave solver at 'auto'"
            )
        return self.solver == "subsets"

    def _strengths(self, stacks: Floats) -> Floats:
        if self.exponent == 1:
            return stacks
        shares = stacks / stacks.max(axis=-1, keepdims=True)
        if -math.log(shares.min()) * self.exponent > math.log(MAX_STACK_RATIO):
            raise InputError(
                f"raised to the power {self.exponent:g}, the stacks differ by more than the "
                f"limit, a ratio of {MAX_STACK_RATIO:g}"
            )
        return shares**self.exponent
