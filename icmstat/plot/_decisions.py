"""Bubble factors, and the ranges of a push/fold solution."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from icmstat._results import player_column
from icmstat.decisions._bubble import BubbleFactors
from icmstat.plot._charts import draw_grid
from icmstat.plot._style import finish, name_ticks, new_axes
from icmstat.pushfold._push_fold import PushFold

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LABELLED_SEATS = 12


def bubble_factors(factors: BubbleFactors, *, ax: Axes | None = None) -> Axes:
    """Draw a heat map of risk premiums, each cell labelled with its bubble factor.

    Parameters
    ----------
    factors : BubbleFactors
        The result of ``icmstat.bubble_factors``. Past 12 players the cells are only shaded.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.
    """
    ax, seats = new_axes(ax, (7.0, 5.5)), len(factors)
    premium = np.ma.array(100 * factors.risk_premium, mask=np.eye(seats, dtype=bool))
    image = ax.imshow(
        premium, cmap="Oranges", vmin=min(premium.min(), 0), vmax=max(premium.max(), 1)
    )
    ax.figure.colorbar(image, ax=ax, label="shade: risk premium (percentage points)")
    if seats <= _MOST_LABELLED_SEATS:
        for hero, villain in np.argwhere(~premium.mask):
            colour = "white" if premium[hero, villain] > 0.6 * image.get_clim()[1] else "black"
            label = f"{factors[hero, villain]:#.3g}".replace("inf", "∞")
            ax.text(villain, hero, label, ha="center", va="center", color=colour, fontsize=9)
        players = zip(player_column(factors.names, seats), factors.stacks, strict=True)
        labels = [f"{player} ({stack:,.10g})" for player, stack in players]
        name_ticks(ax.xaxis, labels)
        name_ticks(ax.yaxis, labels)
    return finish(ax, f"Bubble factors under {factors.model}", "villain (chips)", "hero (chips)")


def strategies(spot: PushFold, *, ax: Axes | None = None) -> Axes:
    """Chart every push and call: a row for each seat that pushes first, a column for each seat.

    Parameters
    ----------
    spot : PushFold
        The result of ``icmstat.push_fold``.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.
    """
    seats, names = len(spot.stacks), spot.positions
    ax = new_axes(ax, (3.1 * seats, 3.35 * (seats - 1) + 0.5))
    for opener in range(seats - 1):
        for seat in range(opener, seats):
            hands = spot.strategy(seat, [opener] if seat > opener else [])
            action = f"calls {names[opener]}" if seat > opener else "pushes"
            cell = (
                (seat + 0.02) / seats,
                1 - (opener + 1) / (seats - 1),
                0.96 / seats,
                0.9 / (seats - 1),
            )
            chart = ax.inset_axes(cell)
            if seat > opener and not spot.strategy(opener):
                chart.set_axis_off()
                continue
            draw_grid(chart, hands.grid(), font_size=5)
            chart.set_title(f"{names[seat]} {action}: {hands.share:.1%}", fontsize=10)
    ax.set_axis_off()
    ax.set_title(f"Push/fold at depth {spot.depth}: the darker, the more often")
    return ax
