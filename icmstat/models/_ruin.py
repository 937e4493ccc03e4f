"""Gambler's ruin, the chip duel."""

from dataclasses import dataclass

from icmstat.models._model import BuiltInModel
from icmstat.models._orders import Tournament
from icmstat.models._ruin_sampling import ruin_sampler
from icmstat.sampling._engine import Sampler


@dataclass(frozen=True)
class Ruin(BuiltInModel):
    """Two random players flip a fair coin for one chip, until one player has them all."""

    def _sampler(self, tournament: Tournament, method: str) -> Sampler:
        return ruin_sampler(tournament, method)
