# One push/fold hand as the solver sees it, and the vector steps that its two halves share.
#
# Folded cards are taken to return to the deck. So once a seat has pushed first, what follows
# depends on no earlier seat's range, and each such subgame is solved alone.

cimport cython
from libc.stdint cimport int8_t, int32_t

cdef extern from "_native.h" nogil:
    float dot "icm_dot_floats"(const float *left, const float *right, Py_ssize_t count)

cdef enum:
    HANDS = 176  # 169 classes, padded
    SEATS = 10
    RANKINGS = 13  # of three hands
    COMPONENTS = 40  # of the three-way basis

cdef enum:
    FREE, MUST, CANNOT

cdef enum:
    TIE, OPENER_WINS, CALLER_WINS


cdef struct Side:
    # One of the first two players in a pot. All but `holding` are by this player's hand.
    float holding[HANDS]  # the weight with which each hand gets here
    float met[HANDS]  # the chance that the other player is in
    float beaten[HANDS]  # ... and loses
    float tied[HANDS]
    float alone[HANDS]  # the chance of no overcall
    float crowded[HANDS]  # the payoff from overcalled pots, times their chance


cdef struct Pot:
    # The opener and one caller.
    Side opener, caller
    double reach  # the chance of this call, from the opener's turn on
    double called  # the same, given that the caller's turn came
    double endings[3]
    double alone
    double crowded[SEATS]


cdef struct Game:
    Py_ssize_t seats, opener
    const float *prior
    const float *versus
    const float *basis
    const float *core
    const int32_t *swapped
    const int32_t *node_at
    const int32_t *first_outcome
    const int8_t *modes
    const double *payoffs  # [outcome, seat]
    float *strategies  # [node, hand]
    double *chances  # [outcome], from the opener's turn on
    double gains[SEATS]  # what each seat could gain in this subgame
    double if_folded[SEATS]  # the payoffs if the opener folds
    double if_pushed[SEATS]
    Pot pots[SEATS]  # by caller


@cython.callspec("ICM_INLINE")
cdef inline Py_ssize_t node_of(Game *game, Py_ssize_t second, Py_ssize_t third) noexcept nogil:
    return game.node_at[(game.opener * game.seats + second) * game.seats + third]


@cython.callspec("ICM_INLINE")
cdef inline const double *payoffs_at(Game *game, Py_ssize_t node) noexcept nogil:
    return game.payoffs + game.first_outcome[node] * game.seats


@cython.callspec("ICM_INLINE")
cdef inline double chance_under(int8_t mode, double part, double whole) noexcept nogil:
    """Divide, but let no rounding make a forced move less than certain."""
    if mode != FREE:
        return mode == MUST
    return min(max(part / whole, 0), 1) if whole > 0 else 0


@cython.callspec("ICM_INLINE")
cdef inline void keep_alive(Game *game, float *holding) noexcept nogil:
    """Give an empty range a trace of every hand, so that the reply to it is still defined."""
    cdef Py_ssize_t hand
    if dot(game.prior, holding, HANDS) < 1e-9:
        for hand in range(169):
            holding[hand] = 1e-9


@cython.callspec("ICM_INLINE")
cdef inline double best_gain(
    const float *weights, const float *strategy, const float *advantage
) noexcept nogil:
    """Return what always taking the better action would add."""
    cdef float[HANDS] missed
    cdef Py_ssize_t hand
    for hand in range(HANDS):
        missed[hand] = max(advantage[hand], <float>0) - strategy[hand] * advantage[hand]
    return dot(weights, missed, HANDS)


@cython.callspec("ICM_INLINE")
cdef inline void add_scaled(
    float *total, float scale, const float *values, Py_ssize_t count
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        total[i] += scale * values[i]
