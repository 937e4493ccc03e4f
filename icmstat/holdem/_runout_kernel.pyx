"""Exact equity, one set of hole cards at a time.

Without a flush only the board's ranks matter: 6,175 patterns in place of 1.7 million boards. So
every board is first counted by its ranks. Then the boards that give someone a flush are visited
suit by suit, and moved to their true winners. No board has three cards of two suits.

An outcome is the set of winning seats, as bits. _evaluator_kernel.pxd describes keys and masks.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memset

from icmstat._native cimport count_bits, lowest_bit
from icmstat.holdem._evaluator_kernel cimport (
    COMBOS, MAX_SEATS, Hand, Lookup, Tables, hand_of, joined, pattern_of, winners,
)

cdef enum:
    LEAVES_BETWEEN_CHECKPOINTS = 1 << 21


cdef struct Runout:
    const Lookup *lookup
    Py_ssize_t seats, to_come  # to_come: the board's cards not yet dealt
    Hand board
    Hand hands[MAX_SEATS]  # each seat's hole cards, joined with the board so far
    uint32_t flushes[MAX_SEATS]  # each seat's flush strength in the suit being visited, or 0
    bint any_flush
    int supply[13]  # cards of each rank that may come
    double *outcomes  # [outcome]: the boards that give it, for these hole cards
    int64_t leaves  # the work done since the last checkpoint


cdef void add_ranks(
    Runout *runout, int first_rank, Py_ssize_t cards, uint64_t key, double boards
) noexcept nogil:
    """Complete the board with every pattern of `cards` ranks from `first_rank` up.

    `key` holds the ranks chosen so far, and `boards` counts the ways to choose their cards: the
    product over ranks of C(supply, times chosen). Each pattern adds that to its outcome. With a
    flush about, these boards were counted once already by ranks alone, and that is taken back.
    """
    cdef const Lookup *lookup = runout.lookup
    cdef uint32_t[MAX_SEATS] strengths
    cdef Py_ssize_t seat, times
    cdef int rank
    cdef double ways
    if cards == 0:
        runout.leaves += 1
        for seat in range(runout.seats):
            strengths[seat] = lookup.by_ranks[pattern_of(lookup, runout.hands[seat].key + key)]
        if runout.any_flush:
            runout.outcomes[winners(strengths, runout.seats)] -= boards
            for seat in range(runout.seats):
                strengths[seat] = max(strengths[seat], runout.flushes[seat])
        runout.outcomes[winners(strengths, runout.seats)] += boards
        return
    for rank in range(first_rank, 13):
        ways = boards
        for times in range(1, min(runout.supply[rank], cards) + 1):
            ways *= runout.supply[rank] - times + 1
            if times > 1:
                ways /= times
            add_ranks(
                runout, rank + 1, cards - times,
                key + times * lookup.pieces[COMBOS + 4 * rank].key, ways,
            )


cdef void add_suited(
    Runout *runout, int suit, uint32_t unseen, uint32_t drawn, uint64_t key, Py_ssize_t cards
) noexcept nogil:
    """Visit every set of cards of `suit` that may come, and recount the boards with a flush.

    `drawn` holds the ranks of that suit chosen so far, as bits, and `key` their key. `unseen` holds
    those that may still be chosen. The board lacks `cards` more, which are of other suits unless a
    deeper call chooses them.
    """
    cdef Py_ssize_t seat
    cdef int rank
    runout.any_flush = False
    for seat in range(runout.seats):
        runout.flushes[seat] = runout.lookup.by_flush[
            (runout.hands[seat].mask >> (16 * suit) | drawn) & 0x1FFF
        ]
        runout.any_flush |= runout.flushes[seat] > 0
    if runout.any_flush:
        add_ranks(runout, 0, cards, key, 1)
    while unseen and cards:
        rank = lowest_bit(unseen)
        unseen &= unseen - 1
        add_suited(
            runout, suit, unseen, drawn | 1 << rank,
            key + runout.lookup.pieces[COMBOS + 4 * rank].key, cards - 1,
        )


cdef void count_boards(Runout *runout, uint64_t used) noexcept nogil:
    """Count the boards that give each outcome, for one set of hole cards and the `used` mask.

    The counts are whole numbers, so moving boards between outcomes is exact.
    """
    cdef int rank, suit, longest
    cdef uint32_t unseen
    cdef Py_ssize_t seat
    memset(runout.outcomes, 0, sizeof(double) << runout.seats)
    for rank in range(13):
        runout.supply[rank] = count_bits(~used & 0x0001000100010001ULL << rank)
    runout.any_flush = False
    add_ranks(runout, 0, runout.to_come, 0, 1)
    for suit in range(4):
        longest = 0
        for seat in range(runout.seats):
            longest = max(longest, <int>(runout.hands[seat].key >> (32 + 4 * suit) & 15))
        if longest + runout.to_come >= 5:
            unseen = ~used >> (16 * suit) & 0x1FFF
            for rank in range(13):
                runout.supply[rank] -= unseen >> rank & 1
            add_suited(runout, suit, unseen, 0, 0, runout.to_come)
            for rank in range(13):
                runout.supply[rank] += unseen >> rank & 1


cdef int deal_seat(
    Runout *runout, Py_ssize_t seat, uint64_t used, double weight,
    const int64_t *starts, const int64_t *combos, const double *weights, double *totals,
    object checkpoint,
) except -1 nogil:
    """Give `seat` each combo that `used` leaves it, and go on to the next seat.

    `weight` is the product of the weights of the earlier seats' combos.
    """
    cdef Py_ssize_t i
    cdef Hand hole
    if seat == runout.seats:
        count_boards(runout, used)
        for i in range(1 << runout.seats):
            totals[i] += weight * runout.outcomes[i]
        return 0
    runout.leaves += starts[seat + 1] - starts[seat]
    for i in range(starts[seat], starts[seat + 1]):
        hole = runout.lookup.pieces[combos[i]]
        if not used & hole.mask:
            runout.hands[seat] = joined(runout.board, hole)
            deal_seat(
                runout, seat + 1, used | hole.mask, weight * weights[i],
                starts, combos, weights, totals, checkpoint,
            )
        if runout.leaves > LEAVES_BETWEEN_CHECKPOINTS:
            runout.leaves = 0
            with gil:
                checkpoint()
    return 0


def add_runouts(
    Tables tables,
    const int64_t[::1] starts,
    const int64_t[::1] combos,
    const double[::1] weights,
    uint64_t board,
    uint64_t dead,
    double[::1] totals,
    checkpoint,
):
    """Add to `totals[outcome]` the sum, over all deals of hole cards, of weight times boards.

    A deal's weight is the product of its combos', and its boards are those that give the outcome.

    starts           [seats + 1]: a seat's entries run from starts[seat] up to starts[seat + 1]
    combos, weights  [entry]: a combo that the seat may hold, and its weight
    board, dead      masks of the cards on the board, and of those out of play
    totals           [2 ** seats]
    checkpoint       called now and then; it raises to stop the run
    """
    cdef double[1 << MAX_SEATS] outcomes
    cdef Runout runout
    runout.lookup, runout.outcomes, runout.leaves = &tables.lookup, outcomes, 0
    runout.seats, runout.to_come = starts.shape[0] - 1, 5 - count_bits(board)
    runout.board = hand_of(runout.lookup, board)
    with nogil:
        deal_seat(
            &runout, 0, board | dead, 1, &starts[0], &combos[0], &weights[0], &totals[0], checkpoint
        )
