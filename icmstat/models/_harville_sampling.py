"""Estimators for the Harville model."""

import math
from functools import partial

import numpy as np

from icmstat._checks import Floats, Integers, check_choice
from icmstat.models import _harville_kernel
from icmstat.models._orders import FillOrders, Tournament, order_sampler, seeded
from icmstat.sampling._engine import Sampler

_MOST_PLAYERS_BY_SUBSET = 10
_MOST_DRAWS_PER_PLACE = 8


def harville_sampler(tournament: Tournament, method: str) -> Sampler:
    check_choice(method, "the method for Harville", ("auto", "plain"))
    return order_sampler(tournament, "plain", *_fastest_draw(tournament))


def _fastest_draw(tournament: Tournament) -> tuple[FillOrders, float]:
    """Pick among three exact ways to draw an order, and estimate the seconds it takes."""
    stacks, depth = tournament.stacks, tournament.depth
    if tournament.players <= _MOST_PLAYERS_BY_SUBSET:
        return seeded(partial(_harville_kernel.draw_by_subset, stacks)), 4e-9 * depth
    # Rejection is slowest when the largest stacks are the ones already placed.
    least_left = np.cumsum(np.sort(stacks))[::-1][:depth]
    draws = float((least_left[0] / least_left).sum())
    if draws <= _MOST_DRAWS_PER_PLACE * depth:
        return seeded(partial(_harville_kernel.draw_by_rejection, stacks)), 5e-9 * draws
    return partial(_inverted, stacks), _inversion_seconds(tournament)


def _inversion_seconds(tournament: Tournament) -> float:
    return 1e-8 * tournament.depth * math.log2(tournament.players)


def _inverted(stacks: Floats, orders: Integers, rng: np.random.Generator) -> None:
    _harville_kernel.draw_by_inversion(stacks, rng.random(orders.shape), orders)
