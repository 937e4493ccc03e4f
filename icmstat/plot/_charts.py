"""The 13 by 13 chart of starting hands."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from icmstat._checks import Floats
from icmstat.holdem._cards import CLASS_NAMES
from icmstat.holdem._range import Range, as_range
from icmstat.plot._style import finish, new_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.image import AxesImage


def range_chart(hands: Range | str, *, title: str = "", ax: Axes | None = None) -> Axes:
    """Shade each starting hand by the share of its combos that the range holds.

    Parameters
    ----------
    hands : Range or str
        The range.
    title : str, optional
        What to call it. Its share of all hands is added.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    Examples
    --------
    >>> range_chart("22+,ATs+", title="Open").get_title()
    'Open: 7.1% of hands'
    """
    chosen = as_range(hands)
    ax = new_axes(ax, (6.4, 5.8))
    image = draw_grid(ax, chosen.grid(), font_size=7.5)
    ax.figure.colorbar(image, ax=ax, shrink=0.7, label="share of the hand's combos")
    title = f"{title or 'Range'}: {chosen.share:.1%} of hands"
    return finish(ax, title, "offsuit below the diagonal", "suited above the diagonal")


def draw_grid(ax: Axes, grid: Floats, font_size: float) -> AxesImage:
    image = ax.imshow(grid, cmap="Blues", vmin=0, vmax=1)
    for (row, column), weight in np.ndenumerate(grid):
        colour = "white" if weight > 0.55 else "0.25"
        name = CLASS_NAMES[13 * row + column]
        ax.text(column, row, name, ha="center", va="center", fontsize=font_size, color=colour)
    ax.set(xticks=[], yticks=[])
    lines = np.arange(12) + 0.5
    ax.hlines(lines, -0.5, 12.5, color="0.8", linewidth=0.5)
    ax.vlines(lines, -0.5, 12.5, color="0.8", linewidth=0.5)
    return image
