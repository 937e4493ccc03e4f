"""Compress a field to a few hundred weighted points, integrate, and interpolate back.

Both a player's effect on the others and their own result are smooth in log(stack). So in a crowded
band of stack sizes, a few Chebyshev points can stand in for any number of players.
"""

from collections.abc import Iterator

import numpy as np
from numpy.polynomial import chebyshev

from icmstat._checks import Floats, Integers
from icmstat.models.clocks._quadrature_kernel import integrate

_BAND_WIDTH = 0.75
_CROWDED = 200
_POINTS = 20
_BLOCK = 8192

_NODES = chebyshev.chebpts1(_POINTS)
_TO_COEFFICIENTS = chebyshev.chebvander(_NODES, _POINTS - 1).T * (2 / _POINTS)
_TO_COEFFICIENTS[0] /= 2


def seconds(players: int) -> float:
    return 1e-4 * players**0.5 + 3e-7 * players


def equity(stacks: Floats, prizes: Floats) -> Floats:
    return _never_negative(_solve(stacks, prizes, 1)[:, 0])


def slopes(stacks: Floats, prizes: Floats) -> Floats:
    """Return the derivative of each equity by the log of the player's own stack."""
    return _solve(stacks, prizes, 1, slopes=True)[:, 0]


def chances(stacks: Floats, places: int) -> Floats:
    return _never_negative(_solve(stacks, None, places))


def _never_negative(result: Floats) -> Floats:
    """Rounding leaves about 1e-17 either side of a true zero."""
    return np.maximum(result, 0, out=result)


class _Band:
    """Players of nearly one stack size, and the points that stand in for them."""

    def __init__(self, members: Integers, rates: Floats) -> None:
        self.members = members
        self.slowest = rates.min()
        logs = np.log(rates / self.slowest)
        half_width = logs.max() / 2
        self.positions = logs / (half_width or 1) - 1
        self.rates = self.slowest * np.exp(half_width * (1 + _NODES))
        moments = np.sum([basis.sum(axis=0) for _, basis in self._blocks()], axis=0)
        self.weights = moments @ _TO_COEFFICIENTS

    def interpolate(self, at_points: Floats, result: Floats) -> None:
        coefficients = _TO_COEFFICIENTS @ at_points
        for members, basis in self._blocks():
            # A matrix product may round equal rows differently; this gives tied stacks equal bits.
            result[members] = np.einsum("ij,jk->ik", basis, coefficients)

    def _blocks(self) -> Iterator[tuple[Integers, Floats]]:
        for first in range(0, len(self.members), _BLOCK):
            rows = slice(first, first + _BLOCK)
            yield self.members[rows], chebyshev.chebvander(self.positions[rows], _POINTS - 1)


def _solve(stacks: Floats, prizes: Floats | None, columns: int, slopes: bool = False) -> Floats:
    rates = stacks / stacks.sum()
    singles, bands = _compress(rates)
    alone = rates[singles]
    points = np.concatenate([alone, *(band.rates for band in bands)])
    weights = np.concatenate([np.ones(len(alone)), *(band.weights for band in bands)])
    slowest = np.concatenate([alone, *(np.full(_POINTS, band.slowest) for band in bands)])
    at_points = np.zeros((len(points), columns))
    integrate(points, weights, slowest, len(alone), len(stacks), prizes, slopes, at_points)

    result = np.empty((len(stacks), columns))
    result[singles] = at_points[: len(alone)]
    for band, values in zip(
        bands, at_points[len(alone) :].reshape(-1, _POINTS, columns), strict=True
    ):
        band.interpolate(values, result)
    return result


def _compress(rates: Floats) -> tuple[Integers, list[_Band]]:
    if len(rates) <= _CROWDED:
        return np.arange(len(rates)), []
    band_of = (np.log(rates / rates.min()) / _BAND_WIDTH).astype(np.int16)
    sizes = np.bincount(band_of)
    groups = np.split(np.argsort(band_of, kind="stable"), np.cumsum(sizes)[:-1])
    bands = [_Band(members, rates[members]) for members in groups if len(members) > _CROWDED]
    return np.flatnonzero(sizes[band_of] <= _CROWDED), bands
