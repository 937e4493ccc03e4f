"""The commands ``risk``, ``deal`` and ``pushfold``."""

import warnings
from dataclasses import dataclass
from typing import Any

import click
import numpy as np

import icmstat
from icmstat._checks import Floats, InputError, InputWarning, quote
from icmstat._results import names_of
from icmstat.cli._inputs import Inputs
from icmstat.cli._options import (
    AMOUNT,
    Table,
    gather,
    input_options,
    model_options,
    output_options,
    prizes_option,
    stacks_option,
    table_options,
    work_options,
)
from icmstat.cli._output import Output
from icmstat.decisions._blinds import positions
from icmstat.io._inline import split_inline
from icmstat.io._numbers import parse_amounts
from icmstat.models._model import Model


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
class _Field:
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
    _Field,
    others=click.option("--others", help="Stacks at other tables: a list or a file."),
    players=click.option("--players", type=AMOUNT, help="All players left, to estimate the rest."),
    average=click.option("--average", type=AMOUNT, help="Their average stack."),
)


@click.command()
@stacks_option
@prizes_option
@field_options
@input_options
@model_options
@click.option("--hero", help="Who faces the all-in: a name, SB, BB, BTN, or a row counted from 1.")
@click.option("--villain", help="Who is all-in.")
@click.option("--hand", help="Hero's hand, as in AhKh or QQ.")
@click.option("--against", help="Villain's range, as in 22+,AT+ or 30%.")
@blind_options
@click.option("--bets", help="Each seat's bet so far, its blind included.")
@click.option("--dead-money", type=AMOUNT, default=0.0, help="In the pot, from none of the stacks.")
@output_options(plot=True)
def risk(
    stacks: str,
    prizes: str,
    field: _Field,
    inputs: Inputs,
    model: Model,
    hero: str | None,
    villain: str | None,
    blinds: dict[str, Any],
    bets: str | None,
    output: Output,
    **call: Any,
) -> None:
    """Give bubble factors, or price one call.

    With --hero and --villain it prices that call, and with --hand and --against it decides it.
    --plot saves the heat map of bubble factors.

    \b
    Examples:
      icmstat risk --stacks 5000,3000,1500,500 --prizes 50,30,20
      icmstat risk --stacks 500,1500,5000,3000 --prizes 50,30,20 --blinds 100/200 \\
        --hero 4 --villain 3 --hand AKo --against 50%
    """
    chips, others, ladder = field.read(inputs, stacks, prizes)

    def factors() -> icmstat.BubbleFactors:
        return icmstat.bubble_factors(chips, ladder, model=model, others=others)

    result: icmstat.AllIn | icmstat.BubbleFactors
    if hero is not None and villain is not None:
        seats = {
            "hero": _seat(hero, "--hero", chips),
            "villain": _seat(villain, "--villain", chips),
        }
        if not (blinds["big_blind"] or bets):
            warnings.warn("no --blinds given: the pot starts empty", InputWarning, stacklevel=1)
        call |= seats | {"bets": inputs.amounts(bets, "--bets") if bets else None}
        result = icmstat.all_in(chips, ladder, others=others, model=model, **blinds, **call)
    elif any([hero, villain, bets, *blinds.values(), *call.values()]):
        raise InputError("pricing a call needs both --hero and --villain")
    else:
        result = factors()
    output.write(result, lambda: icmstat.plot.bubble_factors(factors()))


def _seat(text: str, flag: str, stacks: Any) -> int:
    """A name comes before a seat number, since a player may be called 007."""
    names = [name.casefold() for name in names_of(stacks) or ()]
    if names.count(text.casefold()) == 1:
        return names.index(text.casefold())
    for seats in [str(seat + 1) for seat in range(len(stacks))], positions(len(stacks)):
        if text.upper() in seats:
            return seats.index(text.upper())
    raise InputError(
        f"{flag} {quote(text)} is not one name, a position or a row from 1 to {len(stacks)}"
    )


@click.command()
@table_options
@model_options
@click.option("--leave", type=AMOUNT, default=0.0, help="Kept from first prize, to play for.")
@click.option("--unit", type=AMOUNT, default=0.01, show_default=True, help="Round shares to this.")
@output_options(plot=False)
def deal(table: Table, output: Output, **options: Any) -> None:
    """Split the prizes by ICM, by chip chop and equally.

    \b
    Example:
      icmstat deal --stacks 25k,20k,10k,5k --prizes 2000,1400,900,700 --leave 200 --unit 5
    """
    output.write(icmstat.deal(table.stacks, table.prizes, **options))


@click.command()
@stacks_option
@click.option("--prizes", help="Prizes from first place down. Without them, chips are the value.")
@field_options
@input_options
@model_options
@blind_options
@click.option("--depth", default=0, show_default=True, help="Further hands to play, up to 4.")
@click.option(
    "--next-blinds",
    multiple=True,
    help="SB/BB, SB/BB/ante or SB/BB/ante/BB-ante for the next hand; repeat for later ones.",
)
@click.option("--prune", default=1e-5, show_default=True, help="Follow no line less likely.")
@click.option("--tolerance", default=1e-4, show_default=True, help="As a share of the pool.")
@click.option("--max-iterations", default=2000, show_default=True, help="For the hand shown.")
@work_options
@output_options(plot=True)
def pushfold(
    stacks: str,
    prizes: str | None,
    field: _Field,
    inputs: Inputs,
    blinds: dict[str, Any],
    next_blinds: tuple[str, ...],
    work: dict[str, Any],
    output: Output,
    **options: Any,
) -> None:
    """Solve one hand of push or fold.

    Stacks run from first to act to the big blind, counted before posting. --plot saves the range
    charts, and --format json lists the overcalls too.

    \b
    Example:
      icmstat pushfold --stacks 1500,800,2200,1000 --prizes 50,30,20 --blinds 50/100 --depth 1
    """
    if not blinds["big_blind"]:
        raise InputError("give the blinds, as in --blinds 50/100")
    if next_blinds and not options["depth"]:
        raise InputError("--next-blinds needs a --depth of 1 or more")
    chips, others, ladder = field.read(inputs, stacks, prizes)
    later = [inputs.amounts(level, "--next-blinds") for level in next_blinds]
    spot = icmstat.push_fold(
        chips, ladder, others=others, next_blinds=later, **blinds, **options, **work
    )
    output.write(spot, lambda: icmstat.plot.strategies(spot))


COMMANDS = (risk, deal, pushfold)
