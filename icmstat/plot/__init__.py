"""Results to matplotlib axes.

Every function takes ``ax=`` and returns it. Without one it draws on a new figure that pyplot
does not know of, so no display is needed: save it with ``ax.figure.savefig(path)``.
"""

from icmstat.plot._simulation import comparison, estimates

__all__ = ["comparison", "estimates"]
