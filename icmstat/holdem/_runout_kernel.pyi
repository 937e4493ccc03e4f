from collections.abc import Callable

from icmstat._checks import Floats, Integers
from icmstat.holdem._evaluator_kernel import Tables

def add_runouts(
    tables: Tables,
    starts: Integers,
    combos: Integers,
    weights: Floats,
    board: int,
    dead: int,
    totals: Floats,
    checkpoint: Callable[[], None],
) -> None: ...
