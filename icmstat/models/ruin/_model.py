"""Gambler's ruin, the chip duel."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from icmstat._checks import Floats, Integers, NoExactSolver
from icmstat.models._conventions import takes_raw_stacks, takes_raw_tables
from icmstat.models._model import Model
from icmstat.models._orders import Tournament, draw_from
from icmstat.models.ruin._lattice import MAX_CHIPS, lattice_places
from icmstat.models.ruin._sampling import ruin_orders, ruin_sampler
from icmstat.models.ruin._triangle import triangle_places
from icmstat.sampling._engine import Sampler

# The limit misses the literal game only where two stacks together hold about this many chips or
# fewer. The miss hardly depends on the leader's stack, so a smaller game can supply it.
_CORNER_CHIPS = 60
_CORNER_LEADER = 180


@dataclass(frozen=True)
class Ruin(Model):
    """Two random players flip a fair coin for one chip, until one player has them all.

    Exact for up to three players with any stacks, and for more with few chips: 100 among four.

    Examples
    --------
    >>> import icmstat
    >>> icmstat.equity([25, 87, 88], [50, 30, 20], model=Ruin()).round(4)
    array([25.3341, 37.268 , 37.3979])
    """

    @takes_raw_stacks
    def finish_probabilities(self, stacks: Floats, places: int) -> Floats:
        return _all_places(stacks)[:, :places]

    def equity(self, stacks: ArrayLike, prizes: ArrayLike) -> Floats:
        return Ruin.equities(self, stacks, prizes)

    @takes_raw_tables
    def equities(self, tables: Floats, prizes: Floats) -> Floats:
        return np.array([_all_places(stacks)[:, : len(prizes)] @ prizes for stacks in tables])

    def draw_orders(
        self, stacks: ArrayLike, places: int, trials: int, rng: np.random.Generator
    ) -> Integers:
        return draw_from(ruin_orders, stacks, places, trials, rng)

    def error_bound(self, stacks: ArrayLike) -> float:
        return 1e-6

    def _sampler(self, tournament: Tournament, method: str) -> Sampler:
        return ruin_sampler(tournament, method)


def _all_places(stacks: Floats) -> Floats:
    players, total = len(stacks), stacks.sum()
    whole = not (stacks % 1).any()
    if players == 2:
        return np.array([stacks, stacks[::-1]]) / total
    if whole and total <= MAX_CHIPS.get(players, 0):
        return lattice_places(stacks)
    if players == 3:
        return np.maximum(triangle_places(stacks) + (_corner_correction(stacks) if whole else 0), 0)
    if players not in MAX_CHIPS:
        raise NoExactSolver(f"ruin has no exact solver for {players:,} players; use simulate")
    found = f"{total:,.0f}" if whole else "fractions of a chip"
    raise NoExactSolver(
        f"ruin is exact for {players} players with up to {MAX_CHIPS[players]} whole chips "
        f"in all, not {found}; use simulate"
    )


def _corner_correction(stacks: Floats) -> Floats:
    short_chips = np.sort(stacks)[:2].sum()
    if short_chips > _CORNER_CHIPS:
        return np.zeros((3, 3))
    smaller = stacks.copy()
    smaller[stacks.argmax()] = _CORNER_LEADER + _CORNER_CHIPS - short_chips
    return lattice_places(smaller) - triangle_places(smaller)
