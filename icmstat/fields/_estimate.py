"""Build a whole field from what a lobby shows."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from icmstat._checks import (
    MAX_PLAYERS,
    Floats,
    InputError,
    as_amounts,
    as_count,
    as_number,
    check_choice,
)
from icmstat._results import amount
from icmstat.fields._families import FAMILIES

# The gamma's shape is the median fitted to real fields. The others have the same relative spread.
_SHAPES = {"gamma": 2.5, "lognormal": 0.58, "weibull": 1.62}
ESTIMATE_FAMILIES = (*_SHAPES, "exponential", "profile", "equal")
_ROUNDING = 1e-12
# A steep profile would otherwise underflow to stacks of nothing.
_LEAST_OF_AVERAGE = 1e-9


def estimate(
    players: int,
    total_chips: float,
    *,
    leader: float | None = None,
    known: ArrayLike = (),
    family: str = "gamma",
) -> Floats:
    """Estimate every stack of a field from what a lobby shows.

    Parameters
    ----------
    players : int
        The players still in.
    total_chips : float
        The chips in play: ``players`` times the average stack.
    leader : float, optional
        The largest stack. A known stack equal to it is the leader.
    known : array_like, optional
        Stacks that you know, such as your own.
    family : str, default "gamma"
        The shape of the other stacks: "gamma", "lognormal", "weibull", "equal", or "profile"
        for ``leader * exp(-c * rank)``. Here "exponential" also means that profile.

    Returns
    -------
    ndarray, shape (players,)
        The known stacks first, then the rest from the leader down. They are positive and sum to
        ``total_chips``, and none is above ``leader``.

    Raises
    ------
    InputError
        If no field can have these figures, as with a leader below the average.

    Examples
    --------
    >>> field = estimate(800, 800 * 60_000, leader=310_000, known=[45_000])
    >>> field[:2].tolist(), round(field.mean())
    ([45000.0, 310000.0], 60000)
    """
    players = as_count(players, "players", most=MAX_PLAYERS)
    total = as_number(total_chips, "total_chips", positive=True)
    check_choice(family, "family", ESTIMATE_FAMILIES)
    given = as_amounts(known, "known")
    if not given.all():
        raise InputError(f"known[{given.argmin()}] is 0; count only the players still in")
    if leader is not None:
        leader = as_number(leader, "leader", positive=True)
        given = _with_leader(given, leader, total / players)

    unknown, chips = players - len(given), total - math.fsum(given)
    _check_possible(players, total, unknown, chips, leader)
    if unknown == 0:
        return given.copy()
    ceiling = chips if leader is None else leader
    if family == "equal" or chips >= unknown * ceiling * (1 - _ROUNDING):
        weights = np.ones(unknown)
    elif family in _SHAPES:
        weights = _narrowed(FAMILIES[family].field(unknown, _SHAPES[family]), ceiling / chips)
    else:
        weights = _profile(unknown, chips, leader)
    return np.concatenate([given, np.minimum(weights * (chips / weights.sum()), ceiling)])


def _with_leader(known: Floats, leader: float, average: float) -> Floats:
    if leader < average * (1 - _ROUNDING):
        raise InputError(f"the leader's {amount(leader)} is below the average, {amount(average)}")
    if known.max(initial=0) > leader:
        raise InputError(
            f"a known stack of {amount(known.max())} is above the leader's {amount(leader)}"
        )
    return known if leader in known else np.append(known, leader)


def _check_possible(
    players: int, total: float, unknown: int, chips: float, leader: float | None
) -> None:
    given = "the known stacks" if leader is None else "the leader and the known stacks"
    if unknown < 0:
        raise InputError(
            f"{given} are {players - unknown:,} players, but only {players:,} are left"
        )
    held = f"{given} hold {amount(total - chips)} of {amount(total)} chips"
    if unknown == 0:
        if abs(chips) > _ROUNDING * total:
            raise InputError(f"{held}, and there are no other players")
    elif chips <= 0:
        raise InputError(f"{held}, which leaves none for the other {unknown:,}")
    elif leader is not None and chips - unknown * leader > _ROUNDING * total:
        raise InputError(
            f"{held}, so the other {unknown:,} would average {amount(chips / unknown)}, "
            "more than the leader"
        )


def _profile(players: int, chips: float, leader: float | None) -> Floats:
    """Return the stacks below the leader, each the same fraction of the one above."""
    from scipy.optimize import brentq

    if leader is None:
        # With no leader to anchor it, the profile gets the relative spread of the default.
        return np.exp(FAMILIES["profile"].field(players, 2.27))
    ranks = np.arange(1, players + 1)
    decay = brentq(
        lambda c: leader * np.exp(-c * ranks).sum() - chips, 0, 700, xtol=1e-18, maxiter=500
    )
    return np.maximum(leader * np.exp(-decay * ranks), _LEAST_OF_AVERAGE * chips / players)


def _narrowed(logs: Floats, most: float) -> Floats:
    """Shrink the spread of falling logs until the first holds at most that share of the chips."""
    from scipy.optimize import brentq

    def excess(power: float) -> float:
        return 1 / np.exp(power * (logs - logs[0])).sum() - most

    return np.exp((brentq(excess, 0, 1, xtol=1e-15) if excess(1) > 0 else 1) * logs)
