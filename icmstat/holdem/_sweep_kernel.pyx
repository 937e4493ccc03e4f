"""Exact equity of two ranges, one board at a time, with no loop over pairs of hands.

Each live combo is ranked once. Going up in strength, a hand beats all the opponent's weight passed
so far, less the part that shares one of its cards, which running sums by card supply.
"""

import numpy as np

from libc.stdint cimport int16_t, int64_t, uint64_t
from libc.string cimport memset

from icmstat._native cimport count_bits, lowest_bit
from icmstat.holdem._evaluator_kernel cimport (
    COMBOS, STRENGTHS, Hand, Lookup, Tables, hand_of, joined, strength,
)

cdef enum:
    WORDS = STRENGTHS // 64 + 1


cdef struct Entry:
    Hand hand
    double ours, theirs
    int first, second  # the cards' bits


cdef struct Boards:
    const int64_t *twins
    uint64_t *masks
    double *weights
    Py_ssize_t count


cdef inline double boards_like(uint64_t board, const int64_t *twins) noexcept nogil:
    """Count the boards that swapping suits makes of this one, or 0 if it is not their first."""
    cdef int[4] place, run
    cdef int suit, arrangements = 1, repeats = 1
    cdef uint64_t ranks, twin_ranks
    for suit in range(4):
        place[suit] = run[suit] = 1
        if twins[suit] >= 0:
            ranks, twin_ranks = board >> 16 * suit & 0x1FFF, board >> 16 * twins[suit] & 0x1FFF
            if ranks > twin_ranks:
                return 0
            place[suit] += place[twins[suit]]
            run[suit] += run[twins[suit]] * (ranks == twin_ranks)
        arrangements *= place[suit]
        repeats *= run[suit]
    return arrangements // repeats


cdef void extend(Boards *boards, uint64_t board, uint64_t deck, int cards) noexcept nogil:
    cdef double weight
    if cards == 0:
        weight = boards_like(board, boards.twins)
        if weight:
            boards.masks[boards.count], boards.weights[boards.count] = board, weight
            boards.count += 1
        return
    while deck:
        extend(boards, board | (deck & -deck), deck & (deck - 1), cards - 1)
        deck &= deck - 1


def list_boards(uint64_t board, uint64_t deck, const int64_t[::1] twins, Py_ssize_t room):
    """Return one full board from each family that differs only in interchangeable suits, and the
    families' sizes. `twins[suit]` is the nearest earlier suit that it can swap with, or -1.
    """
    masks, weights = np.empty(room, np.uint64), np.empty(room)
    cdef uint64_t[::1] mask_view = masks
    cdef double[::1] weight_view = weights
    cdef Boards boards = Boards(&twins[0], &mask_view[0], &weight_view[0], 0)
    with nogil:
        extend(&boards, board, deck, 5 - count_bits(board))
    return masks[: boards.count], weights[: boards.count]


cdef void sweep(
    const Lookup *lookup, const Entry *entries, Py_ssize_t count, Hand board, double weight,
    int16_t *latest, double *outcomes,
) noexcept nogil:
    """`latest[strength]` heads a chain of entries. It is -1 throughout, before and after."""
    cdef int16_t[COMBOS] earlier, live
    cdef uint64_t[WORDS] present
    cdef double[64] holding
    cdef double passed = 0, beaten = 0, matched = 0, everything = 0
    cdef Py_ssize_t i, word, value, lives = 0
    cdef const Entry *entry
    memset(present, 0, sizeof(present))
    memset(holding, 0, sizeof(holding))
    for i in range(count):
        live[lives] = i
        lives += not entries[i].hand.mask & board.mask
    for word in range(lives):
        i = live[word]
        value = strength(lookup, joined(board, entries[i].hand))
        earlier[i], latest[value] = latest[value], i
        present[value >> 6] |= <uint64_t>1 << (value & 63)

    for word in range(WORDS):
        while present[word]:
            value = 64 * word + lowest_bit(present[word])
            present[word] &= present[word] - 1
            i = latest[value]
            while i >= 0:
                entry, i = entries + i, earlier[i]
                beaten += entry.ours * (passed - holding[entry.first] - holding[entry.second])
            i = latest[value]
            while i >= 0:
                entry, i = entries + i, earlier[i]
                passed += entry.theirs
                holding[entry.first] += entry.theirs
                holding[entry.second] += entry.theirs
            i, latest[value] = latest[value], -1
            while i >= 0:
                entry, i = entries + i, earlier[i]
                matched += entry.ours * open_weight(entry, passed, holding)
    for word in range(lives):
        entry = entries + live[word]
        everything += entry.ours * open_weight(entry, passed, holding)
    outcomes[1] += weight * beaten
    outcomes[2] += weight * (everything - matched)
    outcomes[3] += weight * (matched - beaten)


cdef inline double open_weight(
    const Entry *entry, double passed, const double *holding
) noexcept nogil:
    # The opponent's copy of this very combo has been taken away twice.
    return passed - holding[entry.first] - holding[entry.second] + entry.theirs


def add_sweeps(
    Tables tables,
    const double[:, ::1] weights,
    const uint64_t[::1] boards,
    const double[::1] board_weights,
    double[::1] totals,
):
    """Add to `totals[winning seats as bits]` for two seats' `weights[seat, combo]`."""
    cdef const Lookup *lookup = &tables.lookup
    cdef Entry[COMBOS] entries
    cdef int16_t[STRENGTHS] latest
    cdef Py_ssize_t count = 0, i
    cdef Hand hand
    with nogil:
        memset(latest, 0xFF, sizeof(latest))
        for i in range(COMBOS):
            if weights[0, i] or weights[1, i]:
                hand = lookup.pieces[i]
                entries[count].hand = hand
                entries[count].ours, entries[count].theirs = weights[0, i], weights[1, i]
                entries[count].first = lowest_bit(hand.mask)
                entries[count].second = lowest_bit(hand.mask & (hand.mask - 1))
                count += 1
        for i in range(boards.shape[0]):
            hand = hand_of(lookup, boards[i])
            sweep(lookup, entries, count, hand, board_weights[i], latest, &totals[0])
