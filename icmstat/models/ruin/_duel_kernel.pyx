"""The literal chip duel: two random players, a fair coin, one chip, until one is left."""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from icmstat.sampling._random cimport Stream, next_bits, open_stream

cdef enum:
    WORDS_BETWEEN_CHECKPOINTS = 1 << 22


cdef inline Py_ssize_t flip(
    int64_t *chips, uint64_t alive, uint32_t unfair, uint32_t bits
) noexcept nogil:
    """Move one chip, and return the seat that this empties, or -1.

    A random pair and a fair coin are one random ordered pair. Both seats come from one word by
    Lemire's method. Its few unfair words are skipped: over billions of flips they would add up.
    """
    cdef uint64_t first = bits * alive
    cdef uint64_t second = <uint32_t>first * (alive - 1)
    cdef uint64_t loser = first >> 32, winner = second >> 32
    if <uint32_t>second < unfair:
        return -1
    chips[winner + (winner >= loser)] += 1
    chips[loser] -= 1
    return -1 if chips[loser] else <Py_ssize_t>loser


cdef inline Py_ssize_t play_until_bust(
    int64_t *chips, uint64_t alive, Stream *shared, int64_t *budget
) noexcept nogil:
    """Return the seat that busts next, or -1 if the budget of random words ends first."""
    cdef uint32_t pairs = alive * (alive - 1)
    cdef uint32_t unfair = -pairs % pairs
    cdef Stream stream = shared[0]
    cdef int64_t words = budget[0]
    cdef Py_ssize_t busted = -1
    cdef uint64_t bits
    while busted < 0 and words > 0:
        words -= 1
        bits = next_bits(&stream)
        busted = flip(chips, alive, unfair, <uint32_t>bits)
        if busted < 0:
            busted = flip(chips, alive, unfair, bits >> 32)
    shared[0], budget[0] = stream, words
    return busted


def play_duels(
    const int64_t[::1] stacks, const uint64_t[::1] seed, int32_t[:, ::1] orders, checkpoint
):
    """Fill `orders[trial, place]`, calling `checkpoint` every few million flips."""
    cdef Py_ssize_t players = stacks.shape[0], trial, alive, seat
    cdef int64_t[::1] chips = np.empty(players, np.int64)
    cdef int32_t[::1] seated = np.empty(players, np.int32)
    cdef int64_t budget = WORDS_BETWEEN_CHECKPOINTS
    cdef Stream stream = open_stream(&seed[0])
    with nogil:
        for trial in range(orders.shape[0]):
            for seat in range(players):
                chips[seat], seated[seat] = stacks[seat], seat
            alive = players
            while alive > 1:
                seat = play_until_bust(&chips[0], alive, &stream, &budget)
                if seat < 0:
                    budget = WORDS_BETWEEN_CHECKPOINTS
                    with gil:
                        checkpoint()
                    continue
                alive -= 1
                if alive < orders.shape[1]:
                    orders[trial, alive] = seated[seat]
                chips[seat], seated[seat] = chips[alive], seated[alive]
            orders[trial, 0] = seated[0]
