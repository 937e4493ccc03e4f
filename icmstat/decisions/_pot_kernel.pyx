"""Hand out the pot, side pots and split pots included."""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int64_t

# A remainder below this share of a stack is rounding: 4.4 - 1 is not quite 3.4.
cdef double DUST = 1e-12


cdef struct Pots:
    # One showdown's pots. The main pot is number 0, and the side pots follow.
    Py_ssize_t seats
    const int8_t *places  # [seat]: the rank of its hand from 0 for the best, or -1 if it folded
    double *staked  # [seat]: its chips that are in no pot yet
    int64_t *last_pot  # [seat]: the last pot that it paid into, or -1
    int64_t *best  # [pot]: the rank that wins it
    int64_t *winners  # [pot]: how many seats share it


cdef inline bint wins(Pots pots, Py_ssize_t seat, Py_ssize_t pot) noexcept nogil:
    return pots.places[seat] == pots.best[pot] and pots.last_pot[seat] >= pot


cdef void pay_pots(Pots pots, double dead, double *after) noexcept nogil:
    """Cut the stakes into pots at each all-in's level, and add each pot to its winners' stacks."""
    cdef Py_ssize_t pot = 0, seat
    cdef double chips = dead, level
    while True:
        level, pots.best[pot], pots.winners[pot] = INFINITY, 127, 0
        for seat in range(pots.seats):
            if pots.places[seat] >= 0 and pots.staked[seat] > 0:
                level = min(level, pots.staked[seat])
                pots.best[pot] = min(pots.best[pot], pots.places[seat])
        if level == INFINITY:
            return
        for seat in range(pots.seats):
            if pots.staked[seat] > 0:
                pots.last_pot[seat] = pot
            chips += min(pots.staked[seat], level)
            pots.staked[seat] -= min(pots.staked[seat], level)
            pots.winners[pot] += wins(pots, seat, pot)
        for seat in range(pots.seats):
            if wins(pots, seat, pot):
                after[seat] += chips / pots.winners[pot]
        pot, chips = pot + 1, 0


def settle(
    const double[::1] playable,
    const double[::1] posted,
    double dead,
    const double[::1] stacks,
    const int8_t[:, ::1] places,
):
    """Return the stacks `[outcome, seat]` after the hand, then the four columns of its knockouts.

    `places[outcome, seat]` ranks the hands at showdown from 0, and is -1 for a seat that folded.
    Seats in the showdown stake all that is `playable`, the rest what they `posted`. `dead` chips
    join the main pot. Whatever nobody in the showdown can match goes back to its owner.
    """
    cdef Py_ssize_t seats = playable.shape[0], outcome, seat, winner, pot, count = 0
    cdef Py_ssize_t shown = np.count_nonzero(np.asarray(places) >= 0, axis=1).max(initial=0)
    cdef Py_ssize_t committed = 0
    for seat in range(seats):
        committed += stacks[seat] > 0 and playable[seat] - posted[seat] <= DUST * playable[seat]
    result = np.empty((places.shape[0], seats))
    # The losers are among those who show down or posted all, and the winners among the first.
    who = np.empty((3, places.shape[0] * shown * (shown + committed)), np.int64)
    shares = np.empty(who.shape[1])
    cdef double[:, ::1] after = result
    cdef double[::1] staked = np.empty(seats), share = shares
    cdef int64_t[:, ::1] scratch = np.empty((3, seats + 1), np.int64), knockouts = who
    cdef Pots pots = Pots(seats, NULL, &staked[0], &scratch[0, 0], &scratch[1, 0], &scratch[2, 0])
    with nogil:
        for outcome in range(places.shape[0]):
            pots.places = &places[outcome, 0]
            for seat in range(seats):
                staked[seat] = playable[seat] if pots.places[seat] >= 0 else posted[seat]
                after[outcome, seat], pots.last_pot[seat] = playable[seat] - staked[seat], -1
            pay_pots(pots, dead, &after[outcome, 0])
            for seat in range(seats):
                after[outcome, seat] += staked[seat]
                if after[outcome, seat] > DUST * playable[seat] or stacks[seat] == 0:
                    continue
                after[outcome, seat], pot = 0, max(pots.last_pot[seat], 0)
                for winner in range(seats):
                    if wins(pots, winner, pot):
                        knockouts[0, count], knockouts[1, count] = outcome, seat
                        knockouts[2, count], share[count] = winner, 1.0 / pots.winners[pot]
                        count += 1
    return result, *who[:, :count], shares[:count]
