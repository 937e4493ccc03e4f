# Three-way pots. Their table is a Tucker decomposition: a range becomes a short vector in the
# basis, the core turns two such vectors into a third for each ranking, and the basis turns that
# back into a value for every hand.

cimport cython
from libc.string cimport memcpy, memset

from icmstat.pushfold._game cimport (
    COMPONENTS, FREE, HANDS, RANKINGS, SEATS, Game, Pot, Side,
    add_scaled, best_gain, chance_under, dot, keep_alive, node_of, payoffs_at,
)

cdef enum:
    SLICE = RANKINGS * COMPONENTS * COMPONENTS


cdef struct Prospect:
    # One player's view of a three-way pot.
    float by_ranking[RANKINGS][COMPONENTS]
    float met[HANDS]  # the weight of the other two being in, without a clash
    float payoff[HANDS]


@cython.callspec("ICM_INLINE")
cdef inline void project(Game *game, const float *holding, float *components) noexcept nogil:
    cdef float[HANDS] weights
    cdef Py_ssize_t i
    for i in range(HANDS):
        weights[i] = game.prior[i] * holding[i]
    for i in range(COMPONENTS):
        components[i] = dot(game.basis + i * HANDS, weights, HANDS)


@cython.callspec("ICM_INLINE")
cdef inline void contract(
    const float *core, const float *first, const float *second,
    float *with_first, float *with_second,
) noexcept nogil:
    """Put each of two ranges in the core's first seat, in one pass over its 3 MB."""
    cdef float[COMPONENTS] one, other
    cdef Py_ssize_t line, i, j
    for line in range(RANKINGS * COMPONENTS):
        for j in range(COMPONENTS):
            one[j] = other[j] = 0
        for i in range(COMPONENTS):
            for j in range(COMPONENTS):
                one[j] += first[i] * core[j]
                other[j] += second[i] * core[j]
            core += COMPONENTS
        for j in range(COMPONENTS):
            with_first[line * COMPONENTS + j], with_second[line * COMPONENTS + j] = one[j], other[j]


@cython.callspec("ICM_INLINE")
cdef inline void expand(
    Game *game, Prospect *prospect, const double *payoffs, Py_ssize_t seat
) noexcept nogil:
    """Fill a prospect's values by hand from its components."""
    cdef float[COMPONENTS] met, paid
    cdef float lowest = payoffs[seat], highest = payoffs[seat], payoff
    cdef Py_ssize_t i
    memset(met, 0, sizeof(met))
    memset(paid, 0, sizeof(paid))
    for i in range(RANKINGS):
        payoff = payoffs[i * game.seats + seat]
        lowest, highest = min(lowest, payoff), max(highest, payoff)
        add_scaled(met, 1, prospect.by_ranking[i], COMPONENTS)
        add_scaled(paid, payoff, prospect.by_ranking[i], COMPONENTS)
    memset(prospect.met, 0, sizeof(prospect.met))
    memset(prospect.payoff, 0, sizeof(prospect.payoff))
    for i in range(COMPONENTS):
        add_scaled(prospect.met, met[i], game.basis + i * HANDS, HANDS)
        add_scaled(prospect.payoff, paid[i], game.basis + i * HANDS, HANDS)
    # Where three hands can hardly be dealt together, the approximation may stray past its bounds.
    for i in range(HANDS):
        prospect.met[i] = max(prospect.met[i], <float>1e-32)
        prospect.payoff[i] = min(max(prospect.payoff[i] / prospect.met[i], lowest), highest)


@cython.callspec("ICM_INLINE")
cdef inline void add_overcall(
    Side *side, Prospect *prospect, int mode, double called
) noexcept nogil:
    """Allow for one more seat that may make the pot three-way, in what `side`'s hands earn.

    Seats are added from the last to act. With this seat's `chance` of calling the hand earns the
    three-way payoff, and otherwise what the seats behind it bring.
    """
    # Of all pairs and then triples of combos, these shares do not clash.
    cdef float no_clash = (1225.0 / 1326) * (1128.0 / 1326), chance
    cdef Py_ssize_t hand
    for hand in range(HANDS):
        chance = min(prospect.met[hand] / (no_clash * side.met[hand] + <float>1e-30), <float>1)
        chance = chance if mode == FREE else <float>called
        side.alone[hand] *= 1 - chance
        side.crowded[hand] += chance * (prospect.payoff[hand] - side.crowded[hand])


@cython.callspec("ICM_INLINE")
cdef inline void clear_overcalls(Pot *pot) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(HANDS):
        pot.opener.alone[i] = pot.caller.alone[i] = 1
        pot.opener.crowded[i] = pot.caller.crowded[i] = 0
    pot.alone = 1
    memset(pot.crowded, 0, sizeof(pot.crowded))


@cython.callspec("ICM_INLINE")
cdef inline void weigh_overcalls(Game *game, Py_ssize_t caller, float step) noexcept nogil:
    """Move each overcaller by `step` towards the best reply, and sum up their effect on the pot."""
    cdef Pot *pot = &game.pots[caller]
    cdef float[COMPONENTS] first, second, third
    cdef float[SLICE] with_first, with_second
    cdef float[HANDS] weights, advantage, holding
    cdef double[SEATS] called, gains
    cdef Prospect last, prospect
    cdef Py_ssize_t seat, node, other, ranking, i
    cdef const double *payoffs
    cdef const double *heads_up = payoffs_at(game, node_of(game, caller, caller))
    cdef double *chances
    cdef float *strategy
    cdef double total, value
    clear_overcalls(pot)
    if caller + 1 == game.seats:
        return

    project(game, pot.opener.holding, first)
    project(game, pot.caller.holding, second)
    contract(game.core, first, second, with_first, with_second)
    memset(last.by_ranking, 0, sizeof(last.by_ranking))
    for ranking in range(RANKINGS):
        for i in range(COMPONENTS):
            add_scaled(last.by_ranking[ranking], second[i], row(with_first, ranking, i), COMPONENTS)

    for seat in range(game.seats - 1, caller, -1):
        node = node_of(game, caller, seat)
        payoffs, strategy = payoffs_at(game, node), game.strategies + node * HANDS
        value = pot.crowded[seat]
        for i in range(3):
            value += pot.alone * pot.endings[i] * heads_up[i * game.seats + seat]
        expand(game, &last, payoffs, seat)
        for i in range(HANDS):
            weights[i], advantage[i] = game.prior[i] * last.met[i], last.payoff[i] - <float>value
        total, gains[seat] = dot(game.prior, last.met, HANDS), 0
        if game.modes[node] == FREE:
            for i in range(HANDS):
                strategy[i] += step * ((<float>1 if advantage[i] > 0 else <float>0) - strategy[i])
            gains[seat] = best_gain(weights, strategy, advantage) / total
        called[seat] = chance_under(game.modes[node], dot(weights, strategy, HANDS), total)

        memcpy(holding, strategy, sizeof(holding))
        keep_alive(game, holding)
        project(game, holding, third)
        chances, total = game.chances + game.first_outcome[node], 0
        for ranking in range(RANKINGS):
            chances[ranking] = max(<double>dot(last.by_ranking[ranking], third, COMPONENTS), 1e-60)
            total += chances[ranking]
        for ranking in range(RANKINGS):
            chances[ranking] /= total
        pot.alone *= 1 - called[seat]
        for other in range(game.seats):
            value = 0
            for ranking in range(RANKINGS):
                value += chances[ranking] * payoffs[ranking * game.seats + other]
            pot.crowded[other] += called[seat] * (value - pot.crowded[other])

        for ranking in range(RANKINGS):
            for i in range(COMPONENTS):
                prospect.by_ranking[ranking][i] = dot(
                    row(with_first, ranking, i), third, COMPONENTS
                )
        expand(game, &prospect, payoffs, caller)
        add_overcall(&pot.caller, &prospect, game.modes[node], called[seat])
        for ranking in range(RANKINGS):
            for i in range(COMPONENTS):
                prospect.by_ranking[game.swapped[ranking]][i] = dot(
                    row(with_second, ranking, i), third, COMPONENTS
                )
        expand(game, &prospect, payoffs, game.opener)
        add_overcall(&pot.opener, &prospect, game.modes[node], called[seat])

    value = pot.reach
    for seat in range(caller + 1, game.seats):
        game.gains[seat] += value * gains[seat]
        chances = game.chances + game.first_outcome[node_of(game, caller, seat)]
        for ranking in range(RANKINGS):
            chances[ranking] *= value * called[seat]
        value *= 1 - called[seat]


@cython.callspec("ICM_INLINE")
cdef inline const float *row(const float *slice, Py_ssize_t ranking, Py_ssize_t i) noexcept nogil:
    return slice + (ranking * COMPONENTS + i) * COMPONENTS
