"""Texas hold'em: cards, ranges, the hand evaluator and all-in equity."""

from icmstat.holdem._equity import HandEquity, equity, pot_odds
from icmstat.holdem._evaluator import category, evaluate
from icmstat.holdem._range import Range

__all__ = ["HandEquity", "Range", "category", "equity", "evaluate", "pot_odds"]
