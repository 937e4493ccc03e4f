"""Predicted prizes against those won."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from icmstat.analysis._backtest import Backtest
from icmstat.analysis._scores import clustered_mean
from icmstat.plot._style import (
    GUIDE,
    finish,
    legend_label,
    name_ticks,
    new_axes,
    percent_ticks,
    series,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_EDGES = (0.25, 0.5, 0.75, 1, 1.5, 2)
_BINS = ("< ¼", "¼–½", "½–¾", "¾–1", "1–1½", "1½–2", "≥ 2")


def backtest(result: Backtest, *, ax: Axes | None = None) -> Axes:
    """Plot what players won against each prediction, by stack size, with 95% intervals.

    Parameters
    ----------
    result : Backtest
        The result of ``icmstat.backtest``.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.
    """
    ax = new_axes(ax)
    bin_of = np.digitize(result.relative_stack, _EDGES)
    used = np.unique(bin_of)
    gaps, margins = np.empty((2, len(result.models), len(used)))
    for column, number in enumerate(used):
        rows = bin_of == number
        predicted = result.predicted[:, rows]
        surplus = clustered_mean(result.won[rows] - predicted, result.tournament[rows])
        gaps[:, column], margins[:, column] = surplus / np.maximum(predicted.mean(axis=1), 1e-300)
    ax.axhline(0, label="won as predicted", **GUIDE)
    for index, model in enumerate(result.models):
        positions = np.arange(len(used)) + 0.09 * (index - (len(result.models) - 1) / 2)
        style = series(index, linewidth=1, label=legend_label(model))
        ax.errorbar(positions, gaps[index], margins[index], **style)
    name_ticks(ax.xaxis, [_BINS[number] for number in used])
    ax.margins(y=0.2)  # room for the legend
    percent_ticks(ax.yaxis)
    title = f"Won against predicted: {result.players:,} players, 95% intervals"
    return finish(ax, title, "stack (multiples of the average)", "won above the prediction (%)")
