"""Value the many ways that one table's chips may lie, while the rest of the field stands still."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from icmstat._checks import Floats, Integers, NoExactSolver, as_stacks
from icmstat.models._batches import check_affordable
from icmstat.models._bounds import share_bound
from icmstat.models._conventions import for_players, solve_tables
from icmstat.models._ladders import every_place, paid_places
from icmstat.models._model import Model, TableSolver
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
        if not len(self.others):
            return _sharing_odd_chips(self._model_for(players), tables, self.prizes)
        distinct, index = np.unique(tables, axis=0, return_inverse=True)
        what = f"{len(distinct):,} outcomes beside {len(self.others):,} others"
        check_affordable(
            f"{what} under {self.model.name}", len(distinct) * self.seconds_per_table()
        )
        solve = self._in_whole_fields if self.solver is None else self._beside_the_others
        return solve(distinct, players)[index.ravel()]

    def error_bound(self, stacks: Floats, players: Integers) -> float:
        return share_bound(self._model_for(players), np.append(stacks, self.others))

    def seconds_per_table(self) -> float:
        if self.solver is not None:
            return self.solver.seconds(self.seats)
        return self.model._seconds(self.seats + len(self.others), len(paid_places(self.prizes)))

    @cached_property
    def solver(self) -> TableSolver | None:
        return self.model._beside(self.others, paid_places(self.prizes))

    @cached_property
    def _extreme_others(self) -> Floats:
        return np.array([self.others.min(), self.others.max()])

    def _beside_the_others(self, tables: Floats, players: Integers) -> Floats:
        assert self.solver is not None
        as_stacks(np.append([tables[tables > 0].min(), tables.max()], self._extreme_others))
        # Those without chips share the last places.
        last_prizes = every_place(self.prizes[len(self.others) :], len(players))[::-1]
        consolation = np.append(0, np.cumsum(last_prizes) / np.arange(1, len(players) + 1))
        busted = consolation[(tables == 0).sum(axis=1, keepdims=True)]
        return np.where(tables == 0, busted, self.solver.equities(tables, players))

    def _in_whole_fields(self, tables: Floats, players: Integers) -> Floats:
        model, values = self._model_for(players), np.empty(tables.shape)
        step = max(1, _CELLS_AT_ONCE // len(self.others))
        for first in range(0, len(tables), step):
            checkpoint()
            some = tables[first : first + step]
            whole = np.hstack([some, np.tile(self.others, (len(some), 1))])
            solved = _sharing_odd_chips(model, whole, self.prizes)
            values[first : first + step] = solved[:, : len(players)]
        return values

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
