"""What the commands for one hand share: blinds, other tables, and seats by name."""

import warnings
from dataclasses import dataclass
from typing import Any

import click
import numpy as np

import icmstat
from icmstat._checks import Floats, InputError, InputWarning, quote
from icmstat._results import names_of
from icmstat.cli._inputs import Inputs
from icmstat.cli._options import AMOUNT, gather
from icmstat.decisions._blinds import seat_called
from icmstat.io._inline import split_inline
from icmstat.io._numbers import parse_amounts


def _blinds(blinds: str | None, ante: float, big_blind_ante: float) -> dict[str, float]:
    amounts = parse_amounts(split_inline(blinds, "--blinds")) if blinds else [0.0, 0.0]
    if len(amounts) != 2:
        raise InputError(f"--blinds takes the small and the big, as in 50/100; not {quote(blinds)}")
    names = "small_blind", "big_blind", "ante", "big_blind_ante"
    return dict(zip(names, [*amounts, ante, big_blind_ante], strict=True))


blind_options = gather(
    "blinds",
    _blinds,
    blinds=click.option("--blinds", help="As in 50/100. The last two stacks post them."),
    ante=click.option("--ante", type=AMOUNT, default=0.0, help="Paid by every seat."),
    big_blind_ante=click.option(
        "--big-blind-ante", type=AMOUNT, default=0.0, help="Paid by the big blind alone."
    ),
)


@dataclass(frozen=True)
class Field:
    """The players at other tables: listed, or estimated from the lobby."""

    others: str | None
    players: Any
    average: float | None

    def read(self, inputs: Inputs, stacks: str, prizes: str | None) -> tuple[Floats, Floats, Any]:
        """Return the table, the other stacks and the prizes."""
        table, others = inputs.stacks(stacks), inputs.more_stacks(self.others, "--others")
        if (self.players is None) != (self.average is None):
            raise InputError("--players and --average go together")
        if self.average is not None:
            known = np.append(table[table > 0], others)
            field = icmstat.fields.estimate(self.players, self.players * self.average, known=known)
            others = field[len(known) - len(others) :]
        if prizes is None:
            return table, others, None
        ladder = inputs.prizes(prizes)
        if len(ladder) > len(table) + len(others):
            warnings.warn(
                f"{len(ladder):,} places are paid, but only {len(table) + len(others):,} players "
                "are counted; if more are left, give --players and --average",
                InputWarning,
                stacklevel=1,
            )
        return table, others, ladder


field_options = gather(
    "field",
    Field,
    others=click.option("--others", help="Stacks at other tables: a list or a file."),
    players=click.option("--players", type=AMOUNT, help="All players left, to estimate the rest."),
    average=click.option("--average", type=AMOUNT, help="Their average stack."),
)


def find_seat(text: str, flag: str, stacks: Any, has_small_blind: bool = True) -> int:
    """A name comes before a seat number, since a player may be called 007."""
    names = [name.casefold() for name in names_of(stacks) or ()]
    if names.count(text.casefold()) == 1:
        return names.index(text.casefold())
    rows = {str(seat + 1): seat for seat in range(len(stacks))}
    if (seat := rows.get(text, seat_called(text, len(stacks), has_small_blind))) is None:
        raise InputError(
            f"{flag} {quote(text)} is not one name, a position or a row from 1 to {len(stacks)}"
        )
    return seat
