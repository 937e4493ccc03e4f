"""The chip chop."""

from dataclasses import dataclass

from icmstat._checks import Floats, InputError, NoExactSolver
from icmstat.models._ladders import every_place
from icmstat.models._model import BuiltInModel
from icmstat.models._orders import Tournament
from icmstat.sampling._engine import Sampler

_NO_PLACES = "a chip chop splits money and has no finishing order; use equity"


@dataclass(frozen=True)
class ChipChop(BuiltInModel):
    """Everyone gets the lowest prize, and the rest goes by chip share.

    >>> import icmstat
    >>> icmstat.equity([48000, 4000, 4000, 4000], [2000, 1400, 900, 700], model=ChipChop()).round()
    array([2460.,  847.,  847.,  847.])
    """

    @property
    def name(self) -> str:
        return "Chip chop"

    def _solve_tables(self, tables: Floats, prizes: Floats) -> Floats:
        payouts = every_place(prizes, tables.shape[1])
        shares = tables / tables.sum(axis=1, keepdims=True)
        return payouts.min() + (payouts - payouts.min()).sum() * shares

    def _solve_places(self, stacks: Floats, places: int) -> Floats:
        raise NoExactSolver(_NO_PLACES)

    def _sampler(self, tournament: Tournament, method: str) -> Sampler:
        raise InputError(_NO_PLACES)
