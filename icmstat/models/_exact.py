"""Exact equity and place probabilities, with the conventions that hold for every model."""

import numpy as np
from numpy.typing import ArrayLike

from icmstat._checks import (
    MAX_PLAYERS,
    Floats,
    as_count,
    as_prizes,
    as_stacks,
    as_tables,
    check_cells,
)
from icmstat.models._ladders import paid_places
from icmstat.models._model import Model
from icmstat.models._registry import ModelLike, as_model


def equity(stacks: ArrayLike, prizes: ArrayLike, *, model: ModelLike = "harville") -> Floats:
    """Return each player's expected prize, exactly.

    ``stacks`` is one table, or ``(tables, players)`` for many. ``prizes`` run from first place
    down: missing places pay 0, and places beyond the number of players are ignored. Players
    without chips share the last places. Raises ``NoExactSolver`` at once if the model cannot
    solve a table of this size.

    >>> equity([5000, 3000, 1500, 500], [5000, 3000, 1500, 500]).round(2)
    array([3717.74, 3033.17, 2150.19, 1098.89])
    >>> equity([[6000, 4000], [10000, 0]], [50, 30, 20])
    array([[42., 38.],
           [50., 30.]])
    """
    tables, any_busted = as_tables(stacks)
    ladder = as_prizes(prizes, tables.shape[-1])
    solve = _solve_with_busted if any_busted else _solve
    if tables.ndim == 1:
        return solve(as_model(model), tables[None], ladder)[0]
    return solve(as_model(model), tables, ladder)


def finish_probabilities(
    stacks: ArrayLike, *, places: int | None = None, model: ModelLike = "harville"
) -> Floats:
    """Return the exact chance ``[player, place]`` for the first ``places`` places, or for all.

    >>> finish_probabilities([5000, 3000, 1500, 500], places=2).round(4)
    array([[0.5   , 0.3288],
           [0.3   , 0.3687],
           [0.15  , 0.2222],
           [0.05  , 0.0803]])
    """
    chips, solver = as_stacks(stacks), as_model(model)
    columns = len(chips) if places is None else as_places(places, len(chips), least=1)
    check_cells(len(chips), columns)
    live = chips[chips > 0]
    table = (
        solver._solve_places(live, min(columns, len(live))) if len(live) > 1 else np.ones((1, 1))
    )
    return seat_busted(table, chips > 0, columns)


def as_places(places: int, players: int, *, least: int) -> int:
    return min(as_count(places, "places", least=least, most=MAX_PLAYERS), players)


def seat_busted(live_table: Floats, live: np.ndarray, places: int) -> Floats:
    """Widen the live players' place table to everyone: the rest share the last places."""
    if live.all():
        return live_table
    table = np.zeros((len(live), places))
    table[live, : live_table.shape[1]] = live_table
    table[~live, len(live_table) :] = 1 / (len(live) - len(live_table))
    return table


def _solve(model: Model, tables: Floats, prizes: Floats) -> Floats:
    if tables.shape[1] == 1 or not len(tables):
        return np.full(tables.shape, prizes[0])
    return model._solve_tables(tables, paid_places(prizes))


def _solve_with_busted(model: Model, tables: Floats, prizes: Floats) -> Floats:
    """Solve the tables in groups that have the same number of players left."""
    result = np.empty(tables.shape)
    live = tables > 0
    left = live.sum(axis=1)
    # The largest first, so that a refusal comes before any work.
    for count in np.unique(left)[::-1].tolist():
        rows = left == count
        if count < tables.shape[1]:
            result[rows] = prizes[count:].sum() / (tables.shape[1] - count)
        seats = live & rows[:, None]
        result[seats] = _solve(model, tables[seats].reshape(-1, count), prizes[:count]).ravel()
    return result
