"""What ``--stacks`` and ``--prizes`` may hold."""

import warnings
from dataclasses import dataclass

import numpy as np

from icmstat._checks import Floats, InputWarning, as_prizes, as_stacks
from icmstat.io._inline import split_inline
from icmstat.io._numbers import parse_amounts


@dataclass(frozen=True)
class Inputs:
    """Reads stacks and prizes, with the flags that settle what is ambiguous."""

    decimal: str | None

    def amounts(self, text: str, flag: str) -> list[float]:
        return parse_amounts(split_inline(text, flag), self.decimal)

    def stacks(self, text: str, flag: str = "--stacks") -> Floats:
        return as_stacks(self.amounts(text, flag))

    def more_stacks(self, text: str | None, flag: str) -> Floats:
        return np.zeros(0) if text is None else np.asarray(self.stacks(text, flag))

    def prizes(self, text: str, players: int) -> Floats:
        ladder = as_prizes(self.amounts(text, "--prizes"), players)
        if len(rises := np.flatnonzero(np.diff(ladder) > 0)):
            warnings.warn(
                f"place {rises[0] + 2} pays more than place {rises[0] + 1}; "
                "prizes run from first place down",
                InputWarning,
                stacklevel=1,
            )
        return ladder
