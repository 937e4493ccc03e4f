"""Build the evaluator's tables from the rules of poker, and look hands up in them."""

import numpy as np

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t

from icmstat._native cimport count_bits

cdef enum:
    HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH


cdef int best_ranks(int ranks, int count) noexcept:
    while count_bits(ranks) > count:
        ranks &= ranks - 1
    return ranks


cdef int straight_height(int ranks) noexcept:
    """Return 1 for a wheel up to 10 for ace-high, or 0."""
    cdef int with_low_ace = ranks << 1 | ranks >> 12, height
    for height in range(10, 0, -1):
        if with_low_ace >> (height - 1) & 31 == 31:
            return height
    return 0


cdef int64_t score(int64_t category, int64_t main, int64_t kickers) noexcept:
    return category << 26 | main << 13 | kickers


cdef int64_t score_flush(int ranks) noexcept:
    if straight_height(ranks):
        return score(STRAIGHT_FLUSH, straight_height(ranks), 0)
    return score(FLUSH, best_ranks(ranks, 5), 0)


cdef int64_t score_ranks(int64_t counts) noexcept:
    """`counts` holds one base-5 digit a rank."""
    cdef int[5] held = [0, 0, 0, 0, 0]  # [n]: the ranks held n times or more
    cdef int rank, times
    for rank in range(13):
        for times in range(1, counts % 5 + 1):
            held[times] |= 1 << rank
        counts //= 5
    cdef int trips = best_ranks(held[3], 1), pairs = best_ranks(held[2], 2)
    if held[4]:
        return score(QUADS, held[4], best_ranks(held[1] ^ held[4], 1))
    if trips and held[2] != trips:
        return score(FULL_HOUSE, trips, best_ranks(held[2] ^ trips, 1))
    if straight_height(held[1]):
        return score(STRAIGHT, straight_height(held[1]), 0)
    if trips:
        return score(TRIPS, trips, best_ranks(held[1] ^ trips, 2))
    if count_bits(pairs) == 2:
        return score(TWO_PAIR, pairs, best_ranks(held[1] ^ pairs, 1))
    if pairs:
        return score(PAIR, pairs, best_ranks(held[1] ^ pairs, 3))
    return score(HIGH_CARD, best_ranks(held[1], 5), 0)


cdef int cards_in(int counts) noexcept:
    cdef int cards = 0
    while counts:
        cards += counts % 5
        counts //= 5
    return cards


cdef class Tables:
    """Read-only once built, so threads can share them."""

    def __cinit__(self):
        cdef Lookup *lookup = &self.lookup
        cdef int card, rank, other, low, high, cards, offset = 0, i
        for card in range(52):
            rank = card // 4
            lookup.pieces[COMBOS + card].mask = <uint64_t>1 << (16 * (card % 4) + rank)
            lookup.pieces[COMBOS + card].key = <uint64_t>1 << (32 + 4 * (card % 4)) | (
                <uint64_t>(5.0 ** (rank % 7)) << (17 * (rank // 7))
            )
            for other in range(card):
                lookup.pieces[card * (card - 1) // 2 + other] = joined(
                    lookup.pieces[COMBOS + card], lookup.pieces[COMBOS + other]
                )

        # With low patterns ordered by size, those that fit beside a high pattern are a prefix.
        sizes = np.array([cards_in(low) for low in range(LOW_KEYS)], np.uint8)
        cdef int64_t[::1] lows = np.argsort(sizes, kind="stable")
        cdef int64_t[::1] at_most = np.cumsum(np.bincount(sizes))
        cdef int64_t[::1] scores = np.zeros(RANK_PATTERNS + 8192, np.int64)
        for i in range(at_most[7]):
            lookup.low_index[lows[i]] = i
        for high in range(HIGH_KEYS):
            cards = cards_in(high)
            if cards <= 7:
                lookup.high_offset[high] = offset
                for i in range(at_most[7 - cards]):
                    if cards + cards_in(lows[i]) >= 5:
                        scores[offset + i] = score_ranks(<int64_t>high * LOW_KEYS + lows[i])
                offset += at_most[7 - cards]
        for i in range(8192):
            if count_bits(i) >= 5:
                scores[RANK_PATTERNS + i] = score_flush(i)

        cdef int64_t[::1] strengths = np.unique(scores, return_inverse=True)[1]
        for i in range(RANK_PATTERNS):
            lookup.by_ranks[i] = strengths[i]
        for i in range(8192):
            lookup.by_flush[i] = strengths[RANK_PATTERNS + i]


def fill_strengths(Tables tables, const uint8_t[:, ::1] hands, uint16_t[::1] strengths):
    """Evaluate each row. Return the first row that repeats a card, or -1."""
    cdef Py_ssize_t row, column, repeats = -1
    cdef uint64_t twice
    cdef Hand hand, card
    with nogil:
        for row in range(hands.shape[0]):
            hand.key = hand.mask = twice = 0
            for column in range(hands.shape[1]):
                card = tables.lookup.pieces[COMBOS + hands[row, column]]
                twice |= hand.mask & card.mask
                hand = joined(hand, card)
            if twice:
                repeats = row
                break
            strengths[row] = strength(&tables.lookup, hand)
    return repeats
