"""What a table's stacks are worth, now and after a hand."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from icmstat._checks import MAX_PLAYERS, Floats, InputError, as_amounts, as_prizes
from icmstat.decisions._blinds import exceeds
from icmstat.decisions._table import Settlement, Table
from icmstat.models._in_field import Field
from icmstat.models._ladders import every_place
from icmstat.models._registry import ModelLike, as_model

# Differences in equity below this share of it are the solvers' rounding.
ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Valuation:
    """With no ``field``, there are no prizes and chips are worth their number."""

    field: Field | None
    elsewhere: int  # the players at other tables

    @classmethod
    def checked(
        cls, seats: int, prizes: ArrayLike | None, others: ArrayLike, model: ModelLike
    ) -> Self:
        stacks, solver = as_amounts(others, "others"), as_model(model)
        elsewhere = int(np.count_nonzero(stacks))
        if seats + elsewhere > MAX_PLAYERS:
            raise InputError(f"the table and others are past the limit of {MAX_PLAYERS:,} players")
        if prizes is None:
            return cls(None, elsewhere)
        ladder = as_prizes(prizes, seats + elsewhere).copy()
        return cls(Field.around(seats, stacks, ladder, solver), elsewhere)

    @property
    def name(self) -> str:
        return self.field.model.name if self.field else "chips"

    def players(self, table: Table) -> int:
        return int(np.count_nonzero(table.stacks)) + self.elsewhere

    def pool(self, table: Table) -> float:
        return float((self.field.prizes if self.field else table.stacks).sum())

    def error_bound(self, table: Table) -> float:
        return self.field.error_bound(table.stacks, table.players) if self.field else 0.0

    def seconds_per_outcome(self) -> float:
        return self.field.seconds_per_table() if self.field else 0.0

    def now(self, table: Table) -> Floats:
        return self._of_stacks(table, table.stacks[None])[0]

    def after(self, hand: Settlement) -> Floats:
        """Return ``[outcome, seat]``."""
        return self._of_stacks(hand.before, hand.stacks)

    def _of_stacks(self, before: Table, outcomes: Floats) -> Floats:
        if self.field is None:
            return outcomes.copy()
        values = self.field.equities(outcomes, before.players)
        out = outcomes == 0
        if len(shared := np.flatnonzero(out.sum(axis=1) > 1)):
            last_prizes = every_place(self.field.prizes[self.elsewhere :], len(before))
            prizes = _prizes_on_leaving(before.stacks, out[shared], last_prizes)
            values[shared] = np.where(out[shared], prizes, values[shared])
        return values


def _prizes_on_leaving(before: Floats, out: NDArray[np.bool_], prizes: Floats) -> Floats:
    """Of players out on one hand, who began it with more finishes higher. Equals share."""
    paid_above = np.append(0, np.cumsum(prizes))
    left = len(before) - out.sum(axis=1, keepdims=True)
    above = exceeds(before[:, None], before)
    best = left + out @ above.astype(int)
    equals = out @ (~above & ~above.T).astype(int)
    return (paid_above[best + equals] - paid_above[best]) / np.maximum(equals, 1)
