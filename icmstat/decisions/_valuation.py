"""What a table's stacks are worth, now and after a hand."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from icmstat._checks import MAX_PLAYERS, Floats, InputError, as_amounts, as_prizes
from icmstat.decisions._pot_kernel import pay_the_busted
from icmstat.decisions._table import Settlement, Tables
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

    def players(self, table: Tables) -> int:
        return int(np.count_nonzero(table.stacks[0])) + self.elsewhere

    def pool(self, table: Tables) -> float:
        return float((self.field.prizes if self.field else table.stacks[0]).sum())

    def error_bound(self, table: Tables) -> float:
        return self.field.error_bound(table.stacks[0], table.players[0]) if self.field else 0.0

    def seconds_per_outcome(self) -> float:
        return self.field.seconds_per_table() if self.field else 0.0

    def now(self, tables: Tables) -> Floats:
        """Return ``[table, seat]``."""
        return self._of_stacks(self.field, tables, tables.stacks[:, None])[:, 0]

    def after(self, hand: Settlement) -> Floats:
        """Return ``[table, outcome, seat]``."""
        return self._of_stacks(self.field and self.field.after_a_hand, hand.before, hand.stacks)

    def _of_stacks(self, field: Field | None, before: Tables, outcomes: Floats) -> Floats:
        if field is None:
            return outcomes.copy()
        values = field.equities_by_seating(outcomes, before.players)
        last_prizes = every_place(field.prizes[self.elsewhere :], before.seats)
        pay_the_busted(before.stacks, outcomes, last_prizes, values)
        return values
