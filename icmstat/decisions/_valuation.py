"""What one table's stacks are worth, within the rest of the field."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from icmstat._checks import MAX_PLAYERS, Floats, InputError, NoExactSolver, as_amounts, as_prizes
from icmstat.decisions._blinds import exceeds
from icmstat.models._exact import equity
from icmstat.models._ladders import every_place
from icmstat.models._model import Model
from icmstat.models._registry import ModelLike, as_model
from icmstat.sampling._workers import checkpoint

# Differences in equity below this share of it are the solvers' rounding.
ROUNDING = 1e-12
_CELLS_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class Valuation:
    """With no ``prizes``, chips are worth their number."""

    prizes: Floats | None
    others: Floats
    model: Model

    @classmethod
    def checked(
        cls, seats: int, prizes: ArrayLike | None, others: ArrayLike, model: ModelLike
    ) -> Self:
        field = as_amounts(others, "others")
        field = field[field > 0]
        if seats + len(field) > MAX_PLAYERS:
            raise InputError(f"the table and others are past the limit of {MAX_PLAYERS:,} players")
        ladder = None if prizes is None else as_prizes(prizes, seats + len(field)).copy()
        return cls(ladder, field, as_model(model))

    @property
    def name(self) -> str:
        return "chips" if self.prizes is None else self.model.name

    def players(self, stacks: Floats) -> int:
        return int((stacks > 0).sum()) + len(self.others)

    def now(self, stacks: Floats) -> Floats:
        return self.after(stacks, stacks[None])[0]

    def after(self, before: Floats, outcomes: Floats) -> Floats:
        """Value ``[outcome, seat]``, the ways that a hand begun with ``before`` may end."""
        if self.prizes is None:
            return outcomes.copy()
        if len(self.others):
            distinct, index = np.unique(outcomes, axis=0, return_inverse=True)
            values = self._in_field(distinct, self.prizes)[index.ravel()]
        else:
            values = self._alone(before, outcomes, self.prizes)
        out = outcomes == 0
        if len(shared := np.flatnonzero(out.sum(axis=1) > 1)):
            prizes = self._prizes_on_leaving(before, out[shared], self.prizes)
            values[shared] = np.where(out[shared], prizes, values[shared])
        return values

    def _alone(self, before: Floats, outcomes: Floats, prizes: Floats) -> Floats:
        try:
            return equity(outcomes, prizes, model=self.model)
        except NoExactSolver:
            if (before % 1).any() or not (outcomes % 1).any():
                raise
        # A model may need whole chips. Pots split two or three ways, so six evenly spaced
        # roundings hand out the odd chips fairly.
        edges = np.floor(np.cumsum(outcomes, axis=1) + (np.arange(6)[:, None, None] + 0.5) / 6)
        return np.mean(
            [equity(each, prizes, model=self.model) for each in np.diff(edges, prepend=0)], axis=0
        )

    def _in_field(self, tables: Floats, prizes: Floats) -> Floats:
        step, values = max(1, _CELLS_AT_ONCE // len(self.others)), np.empty(tables.shape)
        for first in range(0, len(tables), step):
            checkpoint()
            some = tables[first : first + step]
            fields = np.hstack([some, np.tile(self.others, (len(some), 1))])
            values[first : first + step] = equity(fields, prizes, model=self.model)[
                :, : tables.shape[1]
            ]
        return values

    def _prizes_on_leaving(self, before: Floats, out: np.ndarray, prizes: Floats) -> Floats:
        """Of players out on one hand, who began it with more finishes higher. Equals share."""
        seats = len(before)
        paid_above = np.append(0, np.cumsum(every_place(prizes[len(self.others) :], seats)))
        left = seats - out.sum(axis=1, keepdims=True)
        above = exceeds(before[:, None], before)
        best = left + out @ above.astype(int)
        equals = out @ (~above & ~above.T).astype(int)
        return (paid_above[best + equals] - paid_above[best]) / np.maximum(equals, 1)
