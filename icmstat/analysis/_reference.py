"""The truth that a simulation is held against."""

from typing import NamedTuple, Self

from numpy.typing import ArrayLike

from icmstat._checks import Floats, InputError, as_amounts
from icmstat._results import amount
from icmstat.models._bounds import EXACT_BOUND, money_bound
from icmstat.models._conventions import solve_tables
from icmstat.models._model import SOLVER_TOLERANCE, Model
from icmstat.models._registry import ModelLike, as_model


class Reference(NamedTuple):
    name: str
    equity: Floats
    bound: float  # the most that an equity may be off, in the prizes' unit

    @classmethod
    def solve(cls, reference: ModelLike | ArrayLike, stacks: Floats, prizes: Floats) -> Self:
        if not (isinstance(reference, str | Model) or callable(reference)):
            given = as_amounts(reference, "reference").copy()
            if len(given) != len(stacks):
                raise InputError(
                    f"reference has {len(given):,} equities for {len(stacks):,} players"
                )
            return cls("the given equities", given, 0.0)
        model = as_model(reference)
        equity, bound = solve_tables(model, stacks, prizes), money_bound(model, stacks, prizes)
        name = model.name if bound > EXACT_BOUND * prizes.sum() else f"exact {model.name}"
        # Rounding is allowed for player by player, which is stricter for a tiny stack.
        return cls(name, equity, bound if bound > SOLVER_TOLERANCE * prizes.sum() else 0.0)


def allowance_line(reference: str, bound: float) -> str:
    """Return a line to end a summary with, or nothing if the reference is exact."""
    if not bound or reference.startswith("exact"):
        return ""
    return f"\nThe reference is approximate, so gaps of up to {amount(bound)} do not count."
