"""Deal random hands and boards, and count who wins.

Seats with ranges are dealt jointly: one clash, and all are drawn again. Drawing only the clashing
seat would favour hands that block the others. Random hands and the board leave every other deal
equally likely, so they can follow one at a time.

A clash is a card dealt twice. Deals are made in blocks, one step for the whole block at a time,
which keeps the loops short and free of branches. _evaluator_kernel.pxd describes masks and pieces.
"""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t

from icmstat.holdem._evaluator_kernel cimport (
    COMBOS, MAX_SEATS, Hand, Lookup, Tables, hand_of, joined, strength,
)
from icmstat.sampling._alias cimport build_alias, pick_alias, slots_for
from icmstat.sampling._random cimport Stream, next_bits, open_stream

cdef enum:
    BLOCK = 256


cdef struct Group:
    # Seats drawn together, from a list of the ways to deal them.
    Py_ssize_t seats
    uint64_t last_slot  # of the alias table
    const uint64_t *alias  # draws a way in proportion to its weight
    const uint64_t *masks  # [way]: all the cards that it deals
    const uint16_t *combos  # [way, seat]: each seat's two cards


cdef struct Block:
    Py_ssize_t size  # the deals in it
    uint64_t used[BLOCK]  # [deal]: the mask of the cards dealt so far
    # [slot][deal]: an index into Lookup.pieces. The slots are the seats' hands, then the cards to
    # come on the board, two at a time and perhaps one alone.
    uint16_t pieces[MAX_SEATS + 3][BLOCK]


def alias_table(weights):
    """Return Walker's alias table, which draws an index in proportion to `weights[index]`."""
    cdef Py_ssize_t slots = slots_for(len(weights))
    cdef double[::1] padded = np.pad(np.asarray(weights, float), (0, slots - len(weights)))
    cdef int32_t[::1] queue = np.empty(slots, np.int32)
    table = np.empty(slots, np.uint64)
    cdef uint64_t[::1] entries = table
    build_alias(&padded[0], slots, &entries[0], &queue[0])
    return table


cdef Py_ssize_t open_groups(groups, Group *opened) except -1:
    """Point `opened` at the arrays of each (alias, masks, combos), and return how many there are.

    The pointers stay valid while the caller holds `groups`.
    """
    cdef const uint64_t[::1] alias, masks
    cdef const uint16_t[:, ::1] combos
    for index, (alias, masks, combos) in enumerate(groups):
        opened[index] = Group(
            combos.shape[1], alias.shape[0] - 1, &alias[0], &masks[0], &combos[0, 0]
        )
    return len(groups)


@cython.callspec("ICM_INLINE")
cdef inline Py_ssize_t deal_groups(
    Block *block, const Group *groups, Py_ssize_t count, Stream *stream
) noexcept nogil:
    """Try a block of deals, and keep those without a clash. Return how many seats they fill."""
    cdef uint32_t ways[MAX_SEATS][BLOCK]  # [group][try]: the way drawn
    cdef uint16_t[BLOCK] kept  # the tries that have not clashed yet
    cdef Py_ssize_t size = BLOCK, survivors, i, deal, index, seat, slot = 0
    cdef uint64_t way, used
    cdef Group group
    for i in range(BLOCK):
        kept[i], block.used[i] = i, 0
    for index in range(count):
        group, survivors = groups[index], 0
        for i in range(size):
            deal, used = kept[i], block.used[i]
            way = pick_alias(group.alias, group.last_slot, next_bits(stream))
            ways[index][deal] = way
            kept[survivors], block.used[survivors] = deal, used | group.masks[way]
            survivors += not used & group.masks[way]
        size = survivors
    for index in range(count):
        group = groups[index]
        for seat in range(group.seats):
            for i in range(size):
                block.pieces[slot][i] = group.combos[ways[index][kept[i]] * group.seats + seat]
            slot += 1
    block.size = size
    return slot


@cython.callspec("ICM_INLINE")
cdef inline void deal_freely(
    Block *block, Py_ssize_t slot, const Lookup *lookup,
    const uint16_t *choices, uint64_t count, Stream *stream,
) noexcept nogil:
    """Fill `slot` of each deal with one of the `count` pieces in `choices`, all equally likely.

    Deals where it clashes are listed in `pending`, and drawn again in the next pass.
    """
    cdef uint16_t[BLOCK] pending
    cdef Py_ssize_t waiting = block.size, clashes, i, deal
    cdef uint64_t mask, clash
    cdef uint16_t piece
    for i in range(waiting):
        pending[i] = i
    while waiting:
        clashes = 0
        for i in range(waiting):
            deal = pending[i]
            piece = choices[(next_bits(stream) >> 12) * count >> 52]
            mask = lookup.pieces[piece].mask
            clash = block.used[deal] & mask != 0
            block.pieces[slot][deal] = piece
            block.used[deal] |= mask & (clash - 1)  # nothing, if it clashed
            pending[clashes] = deal
            clashes += clash
        waiting = clashes


@cython.callspec("ICM_INLINE")
cdef inline void show_down(
    Block *block, const Lookup *lookup, Hand board, Py_ssize_t seats, Py_ssize_t slots,
    int64_t *counts,
) noexcept nogil:
    """Complete `board` for each deal, and add 1 to `counts[its winning seats, as bits]`."""
    cdef Hand[BLOCK] boards
    cdef uint16_t[BLOCK] best, winners, strengths
    cdef Py_ssize_t deal, slot
    cdef uint16_t bit
    for deal in range(block.size):
        boards[deal] = board
        best[deal] = winners[deal] = 0
    for slot in range(seats, slots):
        for deal in range(block.size):
            boards[deal] = joined(boards[deal], lookup.pieces[block.pieces[slot][deal]])
    for slot in range(seats):
        bit = <uint32_t>1 << slot
        for deal in range(block.size):
            strengths[deal] = strength(
                lookup, joined(boards[deal], lookup.pieces[block.pieces[slot][deal]])
            )
        for deal in range(block.size):
            winners[deal] = (winners[deal] if strengths[deal] <= best[deal] else 0) | (
                bit if strengths[deal] >= best[deal] else 0
            )
            best[deal] = max(best[deal], strengths[deal])
    for deal in range(block.size):
        counts[winners[deal]] += 1


def count_winners(
    Tables tables,
    groups,
    Py_ssize_t seats,
    uint64_t board,
    const uint16_t[::1] free_combos,
    const uint16_t[::1] free_cards,
    int64_t trials,
    const uint64_t[::1] seed,
    int64_t[::1] counts,
):
    """Play `trials` deals, and add 1 to `counts[winning seats, as bits]` for each.

    groups       (alias, masks, combos) for each Group. Their seats take the lowest bits, in order,
                 and the rest of the `seats` get random hands.
    board        the mask of the cards already on the board
    free_combos  the combos that no known card blocks
    free_cards   the cards that are not known
    seed         the state of the random stream
    counts       [2 ** seats]
    """
    cdef Group[MAX_SEATS] opened
    cdef Py_ssize_t count = open_groups(groups, opened)
    cdef Py_ssize_t to_come = 5 - int(board).bit_count(), dealt, slot, card
    cdef Py_ssize_t pairs = seats + to_come // 2
    cdef const Lookup *lookup = &tables.lookup
    cdef Hand shared = hand_of(lookup, board)
    cdef Stream stream = open_stream(&seed[0])
    cdef uint16_t[52] singles
    cdef Block block
    with nogil:
        for card in range(free_cards.shape[0]):
            singles[card] = COMBOS + free_cards[card]
        while trials > 0:
            dealt = deal_groups(&block, opened, count, &stream)
            block.size = min(trials, block.size)
            trials -= block.size
            for slot in range(dealt, pairs):
                deal_freely(&block, slot, lookup, &free_combos[0], free_combos.shape[0], &stream)
            if to_come % 2:
                deal_freely(&block, pairs, lookup, singles, free_cards.shape[0], &stream)
            show_down(&block, lookup, shared, seats, pairs + to_come % 2, &counts[0])


def deal_rate(groups, int64_t most_tries, const uint64_t[::1] seed):
    """Return the share of tries in which the groups do not clash, from about 100 successes."""
    cdef Group[MAX_SEATS] opened
    cdef Py_ssize_t count = open_groups(groups, opened)
    cdef Block block
    cdef int64_t tries = 0, dealt = 0
    cdef Stream stream = open_stream(&seed[0])
    with nogil:
        while tries < most_tries and dealt < 100:
            deal_groups(&block, opened, count, &stream)
            tries += BLOCK
            dealt += block.size
    return <double>dealt / tries
