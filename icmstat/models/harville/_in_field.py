"""Harville for one table in a field that stands still."""

import numpy as np

from icmstat._checks import MAX_STACK_RATIO, Floats, InputError, Integers
from icmstat.models.clocks import _fixed_field
from icmstat.models.clocks._race import EXPONENTIAL


class HarvilleInField:
    def __init__(
        self, exponent: float, skill: Floats | None, others: Floats, prizes: Floats
    ) -> None:
        """``skill`` covers the table's players and then the others."""
        self.exponent, self.unit = exponent, others.max()
        self.skill = None if skill is None else skill / skill.max()
        strengths = self._strengths(others, slice(-len(others), None))
        self.extremes = strengths.min(), strengths.max()
        self.field = _fixed_field.FixedField(strengths, prizes)

    def equities(self, tables: Floats, players: Integers) -> Floats:
        strengths = self._strengths(tables, players)
        check_strengths(np.append(strengths[tables > 0], self.extremes), "this Harville model")
        return self.field.equities(strengths, EXPONENTIAL)

    def seconds(self, seats: int) -> float:
        return _fixed_field.seconds(seats, len(self.field.prizes))

    def _strengths(self, stacks: Floats, players: Integers | slice) -> Floats:
        with np.errstate(over="ignore"):  # The check of their range names that.
            strengths = np.where(stacks > 0, (stacks / self.unit) ** self.exponent, 0)
        return strengths if self.skill is None else strengths * self.skill[players]


def check_strengths(strengths: Floats, model: str) -> None:
    if strengths.min() < strengths.max() / MAX_STACK_RATIO or not strengths.min():
        raise InputError(
            f"under {model}, the players' strengths differ by more than the limit, a "
            f"ratio of {MAX_STACK_RATIO:g}"
        )
