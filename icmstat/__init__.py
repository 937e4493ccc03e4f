"""Poker tournament equity: exact where possible, simulated with honest errors where not."""

from icmstat import plot
from icmstat._checks import InputError, InputWarning, NoExactSolver
from icmstat.analysis._compare import Comparison, compare
from icmstat.models._exact import equity, finish_probabilities
from icmstat.models._harville import Harville
from icmstat.models._model import Model
from icmstat.models._ruin import Ruin
from icmstat.models._simulate import Simulation, simulate
from icmstat.models._weitzman import Weitzman

__version__ = "0.1.0"

__all__ = [
    "Comparison",
    "Harville",
    "InputError",
    "InputWarning",
    "Model",
    "NoExactSolver",
    "Ruin",
    "Simulation",
    "Weitzman",
    "compare",
    "equity",
    "finish_probabilities",
    "plot",
    "simulate",
]
