"""Poker tournament equity: exact where possible, simulated with honest errors where not."""

from icmstat import fields, holdem, plot
from icmstat._checks import InputError, InputWarning, NoExactSolver
from icmstat.analysis._backtest import Backtest, backtest
from icmstat.analysis._compare import Comparison, compare
from icmstat.analysis._convergence import Convergence, convergence
from icmstat.analysis._snapshots import Snapshot, read_tournaments
from icmstat.models._chip_chop import ChipChop
from icmstat.models._exact import equity, finish_probabilities
from icmstat.models._harville import Harville
from icmstat.models._model import Model
from icmstat.models._ruin import Ruin
from icmstat.models._simulate import Simulation, simulate
from icmstat.models._weitzman import Weitzman

__version__ = "0.1.0"

__all__ = [
    "Backtest",
    "ChipChop",
    "Comparison",
    "Convergence",
    "Harville",
    "InputError",
    "InputWarning",
    "Model",
    "NoExactSolver",
    "Ruin",
    "Simulation",
    "Snapshot",
    "Weitzman",
    "backtest",
    "compare",
    "convergence",
    "equity",
    "fields",
    "finish_probabilities",
    "holdem",
    "plot",
    "read_tournaments",
    "simulate",
]
