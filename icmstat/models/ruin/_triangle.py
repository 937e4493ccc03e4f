"""Three-player ruin in the limit of many chips: Brownian motion in an equilateral triangle.

A player is out first if the motion leaves by their side. The derivative of Weierstrass's function
for the hexagonal lattice maps the triangle to a half-plane, where that chance is an angle.
"""

import numpy as np

from icmstat._checks import Floats

_CORNER = np.exp(1j * np.pi / 6) / np.sqrt(3)
# Each row of the lattice adds 230 times less than the one before.
_ROWS = np.arange(-8, 9) * np.exp(1j * np.pi / 3)


def triangle_places(stacks: Floats) -> Floats:
    """Return ``[player, place]`` for three positive stacks."""
    shares = stacks / stacks.sum()
    # The leader's corner goes to the pole, where two tiny stacks keep their digits.
    leader, middle, short = np.argsort(-shares)
    point = _to_half_plane(shares[middle] * _CORNER + shares[short] * _CORNER.conjugate())
    corner = _to_half_plane(_CORNER).imag
    depth, height = abs(point.real), point.imag * np.sign(corner)
    last = np.empty(3)
    last[short] = np.arctan2(depth, abs(corner) - height) / np.pi
    last[middle] = np.arctan2(depth, abs(corner) + height) / np.pi
    last[leader] = max(1 - last[short] - last[middle], 0)
    return np.column_stack([shares, np.maximum(1 - shares - last, 0), last])


def _to_half_plane(point: complex) -> complex:
    angles = np.pi * (point + _ROWS)
    return complex((np.cos(angles) * (1 / np.sin(angles)) ** 3).sum())
