"""Forced bets. Seats run from first to act to the big blind."""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmstat._checks import Floats, InputError, as_number


def positions(seats: int) -> tuple[str, ...]:
    early = ("UTG", *(f"UTG+{seat}" for seat in range(1, seats)))[: max(seats - 5, 0)]
    return (*early, "HJ", "CO", "BTN", "SB", "BB")[-seats:]


def exceeds(chips: Floats, others: Floats | float) -> NDArray[np.bool_]:
    """Compare amounts that may differ only by rounding, as stacks counted in big blinds do."""
    return chips > others * (1 + 1e-12)


class Stakes(NamedTuple):
    """A table once the forced bets are in."""

    playable: Floats  # all that a seat can stake, what it posted included
    posted: Floats
    dead: float  # in the pot, and part of nobody's bet


@dataclass(frozen=True)
class Blinds:
    small_blind: float
    big_blind: float
    ante: float = 0.0
    big_blind_ante: float = 0.0

    def __post_init__(self) -> None:
        for field in fields(self):
            object.__setattr__(self, field.name, as_number(getattr(self, field.name), field.name))
        if self.small_blind > self.big_blind:
            raise InputError(
                f"the small blind, {self.small_blind:g}, is above the big blind, {self.big_blind:g}"
            )

    def post(self, stacks: Floats) -> Stakes:
        """A short stack pays an ordinary ante before its blind, and a big-blind ante after it."""
        owed = np.full(len(stacks), self.ante)
        owed[-2:] += self.small_blind, self.big_blind
        posted, playable = np.minimum(stacks, owed), stacks.copy()
        playable[-1] = max(stacks[-1] - self.big_blind_ante, posted[-1])
        posted = np.where(exceeds(playable, posted), posted, playable)
        return Stakes(playable, posted, float(stacks[-1] - playable[-1]))
