"""Malmuth-Harville, the Independent Chip Model."""

from dataclasses import dataclass

from icmstat._checks import Floats, NoExactSolver
from icmstat.models import _subsets
from icmstat.models._harville_sampling import harville_sampler
from icmstat.models._model import BuiltInModel
from icmstat.models._orders import Tournament
from icmstat.sampling._engine import Sampler


@dataclass(frozen=True)
class Harville(BuiltInModel):
    """Draw first place by chip share, remove the winner, and repeat."""

    def _solve_places(self, stacks: Floats, places: int) -> Floats:
        self._check_size(len(stacks), places)
        return _subsets.chances(stacks, places, from_last=False)

    def _solve_tables(self, tables: Floats, prizes: Floats) -> Floats:
        self._check_size(tables.shape[1], len(prizes))
        return _subsets.equity(tables, prizes, from_last=False)

    def _sampler(self, tournament: Tournament, method: str) -> Sampler:
        return harville_sampler(tournament, method)

    def _check_size(self, players: int, places: int) -> None:
        if _subsets.steps(players, places) > _subsets.MAX_STEPS:
            raise NoExactSolver(f"{players:,} players are too many for subsets; use simulate")
