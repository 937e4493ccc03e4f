"""The command ``backtest``."""

from typing import Any

import click

import icmstat
from icmstat.analysis._backtest import DEFAULT_MODELS
from icmstat.cli._options import AMOUNT, MODEL_NAMES, output_options, run_options
from icmstat.cli._output import Output


@click.command()
@click.argument("paths", nargs=-1, required=True)
@click.option(
    "--model",
    "models",
    type=MODEL_NAMES,
    multiple=True,
    default=DEFAULT_MODELS,
    help="Repeat for several; the first is the baseline. [default: all but ruin-approx]",
)
@click.option("--fit-exponent", is_flag=True, help="Cross-validate Harville's exponent too.")
@click.option("--folds", default=10, show_default=True, help="Of the cross-validation.")
@click.option("--trials", type=AMOUNT, default=1000, help="For each snapshot that is simulated.")
@run_options
@output_options(plot=True)
def backtest(paths: tuple[str, ...], run: dict[str, Any], output: Output, **options: Any) -> None:
    """Score the models on real results.

    PATHS are JSON files, or folders of them, such as pokernews.json and wsop.com.json from
    https://github.com/uoftcprg/icmpp.

    \b
    Example:
      icmstat backtest pokernews.json wsop.com.json --model harville --model chop --fit-exponent
    """
    result = icmstat.backtest(paths, **options, **run)
    output.write(result, lambda: icmstat.plot.backtest(result))


COMMANDS = (backtest,)
