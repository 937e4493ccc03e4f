"""Value the many ways that one table's chips may lie, while the rest of the field stands still."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from icmstat._checks import Floats, Integers, NoExactSolver
from icmstat.models._bounds import share_bound
from icmstat.models._conventions import for_players, solve_tables
from icmstat.models._ladders import paid_places
from icmstat.models._model import Model
from icmstat.sampling._workers import checkpoint

_CELLS_AT_ONCE = 100_000
# Pots split two or three ways, so six evenly spaced roundings hand out the odd chips fairly.
_ROUNDINGS = (np.arange(6) + 0.5) / 6


@dataclass(frozen=True, eq=False)
class Field:
    """A tournament in which ``seats`` players share one table. The ``others`` follow them."""

    model: Model
    prizes: Floats
    seats: int
    others: Floats

    @classmethod
    def around(cls, seats: int, others: Floats, prizes: Floats, model: Model) -> Self:
        """Leave out those of ``others`` who have no chips."""
        model = model._for_field(seats, len(others))
        if not others.all():
            model = for_players(model, np.flatnonzero(np.append(np.ones(seats), others)))
        return cls(model, prizes, seats, others[others > 0])

    def equities(self, tables: Floats, players: Integers) -> Floats:
        """Value ``tables[outcome, seat]``. ``players[seat]`` says who sits there."""
        model = self._model_for(players)
        if not len(self.others):
            return _sharing_odd_chips(model, tables, self.prizes)
        distinct, index = np.unique(tables, axis=0, return_inverse=True)
        step, values = max(1, _CELLS_AT_ONCE // len(self.others)), np.empty(distinct.shape)
        for first in range(0, len(distinct), step):
            checkpoint()
            some = distinct[first : first + step]
            whole = np.hstack([some, np.tile(self.others, (len(some), 1))])
            solved = _sharing_odd_chips(model, whole, self.prizes)
            values[first : first + step] = solved[:, : len(players)]
        return values[index.ravel()]

    def error_bound(self, stacks: Floats, players: Integers) -> float:
        return share_bound(self._model_for(players), np.append(stacks, self.others))

    def seconds_per_table(self) -> float:
        return self.model._seconds(self.seats + len(self.others), len(paid_places(self.prizes)))

    def _model_for(self, players: Integers) -> Model:
        if not self.model._tells_players_apart():
            return self.model
        return for_players(self.model, np.append(players, self.seats + np.arange(len(self.others))))


def _sharing_odd_chips(model: Model, tables: Floats, prizes: Floats) -> Floats:
    """A split pot leaves fractions of a chip, which a model may refuse."""
    try:
        return solve_tables(model, tables, prizes)
    except NoExactSolver:
        sixths = 6 * tables
        from_split_pots = np.allclose(sixths, sixths.round(), rtol=1e-12, atol=0)
        if not (
            from_split_pots and (tables % 1).any() and (tables.sum(axis=1).round(9) % 1 == 0).all()
        ):
            raise
    edges = np.floor(np.cumsum(tables, axis=1) + _ROUNDINGS[:, None, None])
    return np.mean(
        [solve_tables(model, each, prizes) for each in np.diff(edges, prepend=0)], axis=0
    )
