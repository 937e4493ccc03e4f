"""How much more an all-in risks than it gains."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from icmstat._checks import Floats, InputError, as_stacks
from icmstat._results import Result, names_of, player_column
from icmstat.decisions._valuation import ROUNDING, Valuation
from icmstat.models._registry import ModelLike

MAX_RISK_SEATS = 100


@dataclass(frozen=True, eq=False)
class BubbleFactors(Result):
    """The result of ``bubble_factors``. It indexes and converts like its ``factor`` array.

    Each array is ``[hero, villain]``. A hero with something to lose and nothing to gain has an
    infinite factor and needs an equity of 1. With nothing at stake, as on the diagonal, the factor
    is 1.
    """

    stacks: Floats
    names: tuple[str, ...] | None
    model: str
    players: int
    factor: Floats

    _formats = {"bubble_factor": ".4f", "break_even": ".2%", "risk_premium": "+.2%"}

    @property
    def break_even(self) -> Floats:
        """The chance of winning at which the all-in is worth as much as avoiding it."""
        return 1 - 1 / (1 + self.factor)

    @property
    def risk_premium(self) -> Floats:
        """The excess of ``break_even`` over the half that chips would need."""
        return self.break_even - 0.5

    @property
    def shape(self) -> tuple[int, ...]:
        return self.factor.shape

    def __getitem__(self, index: Any) -> Any:
        return self.factor[index]

    def __len__(self) -> int:
        return len(self.factor)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.factor, dtype)

    def to_dict(self) -> dict[str, Any]:
        pairs = np.nonzero(~np.eye(len(self), dtype=bool))
        players = player_column(self.names, len(self))
        return {
            "hero": [players[seat] for seat in pairs[0]],
            "villain": [players[seat] for seat in pairs[1]],
            "at_stake": np.minimum.outer(self.stacks, self.stacks)[pairs],
            "bubble_factor": self.factor[pairs],
            "break_even": self.break_even[pairs],
            "risk_premium": self.risk_premium[pairs],
        }

    def summary(self) -> str:
        return (
            f"{self.model}, with {self.players:,} players left. A bubble factor is what hero loses "
            "by losing, over what winning gains."
        )

    def _facts(self) -> dict[str, Any]:
        return {"model": self.model}


def bubble_factors(
    stacks: ArrayLike, prizes: ArrayLike, *, model: ModelLike = "harville", others: ArrayLike = ()
) -> BubbleFactors:
    """Return, for each pair, the equity lost over the equity gained in an all-in between them.

    ``others`` holds the stacks at other tables.

    >>> risk = bubble_factors([5000, 3000, 1500, 500], [5000, 3000, 1500, 500])
    >>> print(risk[1, 0].round(4), risk.break_even[1, 0].round(4))
    2.5753 0.7203
    """
    chips = as_stacks(stacks).copy()
    if not 2 <= len(chips) <= MAX_RISK_SEATS:
        raise InputError(
            f"bubble factors take 2 to {MAX_RISK_SEATS} stacks, not {len(chips):,}; "
            "give those at other tables as others"
        )
    valuation = Valuation.checked(len(chips), prizes, others, model)
    seats = np.eye(len(chips))
    moves = np.minimum.outer(chips, chips)[:, :, None] * (seats[:, None] - seats)
    now = valuation.now(chips)
    # [winner, loser, seat]
    change = (
        valuation.after(chips, chips + moves.reshape(-1, len(chips))).reshape(moves.shape) - now
    )
    gain, loss = np.einsum("hvh->hv", change), -np.einsum("vhh->hv", change)

    gains, loses = (each > ROUNDING * now[:, None] for each in (gain, loss))
    factor = np.where(loses, np.inf, 1.0)
    factor[gains] = np.maximum(loss[gains], 0) / gain[gains]
    return BubbleFactors(chips, names_of(stacks), valuation.name, valuation.players(chips), factor)
