"""Hand out the pot, side pots and split pots included."""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int8_t


def settle(
    const double[::1] playable,
    const double[::1] posted,
    double dead,
    const int8_t[:, ::1] places,
):
    """Return the stacks `[outcome, seat]` after the hand.

    `places[outcome, seat]` ranks the hands at showdown from 0, and is -1 for a seat that folded.
    Seats in the showdown stake all that is `playable`, the rest what they `posted`. `dead` chips
    join the main pot. Whatever nobody in the showdown can match goes back to its owner.
    """
    cdef Py_ssize_t seats = playable.shape[0], outcome, seat, winners
    result = np.empty((places.shape[0], seats))
    cdef double[:, ::1] after = result
    cdef double[::1] staked = np.empty(seats)
    cdef double pot, level
    cdef int best
    for outcome in range(places.shape[0]):
        for seat in range(seats):
            staked[seat] = playable[seat] if places[outcome, seat] >= 0 else posted[seat]
            after[outcome, seat] = playable[seat] - staked[seat]
        pot = dead
        while True:
            level, best, winners = INFINITY, 127, 0
            for seat in range(seats):
                if places[outcome, seat] >= 0 and staked[seat] > 0:
                    level, best = min(level, staked[seat]), min(best, places[outcome, seat])
            if level == INFINITY:
                break
            for seat in range(seats):
                pot += min(staked[seat], level)
                winners += places[outcome, seat] == best and staked[seat] > 0
            for seat in range(seats):
                if places[outcome, seat] == best and staked[seat] > 0:
                    after[outcome, seat] += pot / winners
                staked[seat] -= min(staked[seat], level)
            pot = 0
        for seat in range(seats):
            after[outcome, seat] += staked[seat]
            # 4.4 - 1 is not quite 3.4, and the dust must not keep a player in the tournament.
            if after[outcome, seat] < 1e-12 * playable[seat]:
                after[outcome, seat] = 0
    return result
