"""The prices on players' heads."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import Any

from numpy.typing import ArrayLike

from icmstat._checks import Floats, InputError, as_amounts, as_number, quote


@dataclass(frozen=True, eq=False, init=False)
class Bounties:
    """The bounties of a knockout tournament, valued by the proportional model.

    Beside the prizes, each player is worth their share of the chips times all the bounty money that
    is not yet paid out. That is an approximation.

    Parameters
    ----------
    heads : array_like of shape (players,)
        The whole bounty on each stack, in the prizes' unit. For mystery bounties, give the average.
    cash_share : float, default 0.5
        How much of a head is paid at once; the rest joins the winner's own. It is 1 for a regular
        or a mystery knockout.
    elsewhere : float, default 0
        The total of the heads at other tables.

    Examples
    --------
    >>> import icmstat
    >>> knockouts = Bounties([150, 195, 75])
    >>> icmstat.equity([280_000, 394_200, 125_000], [370, 370, 280], bounties=knockouts).round(3)
    array([495.215, 563.725, 381.06 ])
    """

    heads: Floats
    _: KW_ONLY
    cash_share: float
    elsewhere: float

    def __init__(self, heads: ArrayLike, *, cash_share: float = 0.5, elsewhere: float = 0) -> None:
        if as_number(cash_share, "cash_share") > 1:
            raise InputError(f"cash_share is {cash_share:g}; it must be from 0 to 1")
        amounts = as_amounts(heads, "heads").copy()
        amounts.flags.writeable = False
        object.__setattr__(self, "heads", amounts)
        object.__setattr__(self, "cash_share", float(cash_share))
        object.__setattr__(self, "elsewhere", as_number(elsewhere, "elsewhere"))

    @property
    def total(self) -> float:
        """All the bounty money that is not yet paid out."""
        return float(self.heads.sum()) + self.elsewhere


def as_bounties(bounties: Any, stacks: Floats) -> Bounties | None:
    """Check that there is a head for each of the stacks, of one table or of a batch."""
    if bounties is None:
        return None
    if not isinstance(bounties, Bounties):
        raise InputError(f"bounties must be an icmstat.Bounties(heads), not {quote(bounties)}")
    if len(bounties.heads) != stacks.shape[-1]:
        raise InputError(
            f"bounties has {len(bounties.heads):,} heads for {stacks.shape[-1]:,} stacks"
        )
    return bounties
