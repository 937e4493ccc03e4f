"""Solve one push/fold hand by discounted regret matching (Brown and Sandholm, 2019).

The opener and the callers learn in turn. Overcalls are dear to evaluate and mostly rare, so they
are brought up to date only when the others have settled. Where they prove common, as with a big
blind that is nearly all-in, they are weighed at every step.
"""

cimport cython
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int8_t, int32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from icmstat.pushfold._game cimport (
    CALLER_WINS, COMPONENTS, FREE, HANDS, OPENER_WINS, SEATS, TIE, Game, Pot, Side,
    add_scaled, best_gain, chance_under, dot, keep_alive, node_of, payoffs_at,
)
from icmstat.pushfold._overcalls cimport clear_overcalls, weigh_overcalls

# Past this many iterations, the target will do in place of the aim.
cdef Py_ssize_t PATIENCE = 200
# A chance of three-way pots at which stale values would mislead the learners.
cdef double COMMON = 0.05


cdef struct Learner:
    # The opener, or a seat that may be first to call.
    float current[HANDS]
    float regret_in[HANDS]
    float regret_out[HANDS]
    float advantage[HANDS]  # of going all-in, times the chance of being asked
    const float *playing  # the current strategy, or the average
    float *average
    int8_t mode


@cython.callspec("ICM_INLINE")
cdef inline void face(Game *game, Side *side, const float *holding) noexcept nogil:
    cdef float[3 * HANDS] sums
    cdef Py_ssize_t hand
    memset(sums, 0, sizeof(sums))
    for hand in range(169):
        if holding[hand] > 0:
            add_scaled(sums, holding[hand], game.versus + hand * 3 * HANDS, 3 * HANDS)
    memcpy(side.met, sums, sizeof(side.met))
    memcpy(side.beaten, &sums[HANDS], sizeof(side.met))
    memcpy(side.tied, &sums[2 * HANDS], sizeof(side.met))


@cython.callspec("ICM_INLINE")
cdef inline void face_callers(Game *game, Learner *learners) noexcept nogil:
    cdef Py_ssize_t seat
    cdef Pot *pot
    for seat in range(game.opener + 1, game.seats):
        pot = &game.pots[seat]
        memcpy(pot.caller.holding, learners[seat].playing, sizeof(pot.caller.holding))
        keep_alive(game, pot.caller.holding)
        face(game, &pot.opener, pot.caller.holding)


@cython.callspec("ICM_INLINE")
cdef inline double face_opener(Game *game, Learner *learners) noexcept nogil:
    """Follow the opener's range round the table, and return the chance that nobody calls."""
    cdef Learner *opener = &learners[game.opener]
    cdef double reach = chance_under(opener.mode, dot(game.prior, opener.playing, HANDS), 1), met
    cdef float[HANDS] holding, weights
    cdef Py_ssize_t seat, hand
    cdef Pot *pot
    memcpy(holding, opener.playing, sizeof(holding))
    for seat in range(game.opener + 1, game.seats):
        pot = &game.pots[seat]
        keep_alive(game, holding)
        memcpy(pot.opener.holding, holding, sizeof(holding))
        face(game, &pot.caller, holding)
        for hand in range(HANDS):
            weights[hand] = game.prior[hand] * pot.caller.holding[hand]
            holding[hand] *= max(1 - pot.opener.met[hand], <float>0)
        met = dot(weights, pot.caller.met, HANDS)
        pot.endings[TIE] = dot(weights, pot.caller.tied, HANDS) / met
        pot.endings[CALLER_WINS] = dot(weights, pot.caller.beaten, HANDS) / met
        pot.endings[OPENER_WINS] = 1 - pot.endings[TIE] - pot.endings[CALLER_WINS]
        pot.called = chance_under(
            learners[seat].mode, met, dot(game.prior, pot.opener.holding, HANDS)
        )
        pot.reach = reach * pot.called
        reach -= pot.reach
    return reach


@cython.callspec("ICM_INLINE")
cdef inline float pot_payoff(
    Side *side, Py_ssize_t hand, float win, float tie, float lose
) noexcept nogil:
    """Return a hand's payoff from one pot, times the chance of meeting the other player there."""
    return side.met[hand] * side.crowded[hand] + side.alone[hand] * (
        side.met[hand] * lose + side.beaten[hand] * (win - lose) + side.tied[hand] * (tie - lose)
    )


@cython.callspec("ICM_INLINE")
cdef inline void advise_callers(Game *game, Learner *learners) noexcept nogil:
    """Work back from the big blind. A fold is worth what the rest of the hand then brings."""
    cdef Py_ssize_t seats = game.seats, seat, other, i
    cdef const double *payoffs = payoffs_at(game, node_of(game, game.opener, game.opener))
    cdef float win, tie, lose
    cdef double value
    cdef Pot *pot
    memcpy(game.if_pushed, payoffs, seats * sizeof(double))
    for seat in range(seats - 1, game.opener, -1):
        pot, payoffs = &game.pots[seat], payoffs_at(game, node_of(game, seat, seat))
        win, tie = payoffs[CALLER_WINS * seats + seat], payoffs[TIE * seats + seat]
        lose = payoffs[OPENER_WINS * seats + seat]
        for i in range(HANDS):
            learners[seat].advantage[i] = pot_payoff(&pot.caller, i, win, tie, lose)
        add_scaled(learners[seat].advantage, -game.if_pushed[seat], pot.caller.met, HANDS)
        for other in range(seats):
            value = pot.crowded[other]
            for i in range(3):
                value += pot.alone * pot.endings[i] * payoffs[i * seats + other]
            game.if_pushed[other] += pot.called * (value - game.if_pushed[other])


@cython.callspec("ICM_INLINE")
cdef inline void advise_opener(Game *game, Learner *opener) noexcept nogil:
    cdef Py_ssize_t seats = game.seats, me = game.opener, seat, i
    cdef const double *payoffs = payoffs_at(game, node_of(game, me, me))
    cdef float win, tie, lose
    cdef float[HANDS] value
    cdef Side *side
    for i in range(HANDS):
        value[i] = payoffs[me]
    for seat in range(seats - 1, me, -1):
        side, payoffs = &game.pots[seat].opener, payoffs_at(game, node_of(game, seat, seat))
        win, tie = payoffs[OPENER_WINS * seats + me], payoffs[TIE * seats + me]
        lose = payoffs[CALLER_WINS * seats + me]
        for i in range(HANDS):
            value[i] = pot_payoff(side, i, win, tie, lose) + (1 - side.met[i]) * value[i]
    for i in range(HANDS):
        opener.advantage[i] = value[i] - <float>game.if_folded[me]


@cython.callspec("ICM_INLINE")
cdef inline void learn(Learner *learner, double iteration) noexcept nogil:
    cdef float kept = iteration * sqrt(iteration) / (iteration * sqrt(iteration) + 1)
    cdef float step = 4 / (iteration + 3), into, out, total
    cdef Py_ssize_t hand
    learner.playing = learner.current
    if learner.mode != FREE:
        return
    for hand in range(HANDS):
        into = learner.regret_in[hand] + (1 - learner.current[hand]) * learner.advantage[hand]
        out = learner.regret_out[hand] - learner.current[hand] * learner.advantage[hand]
        into, out = max(into, <float>0), max(out, <float>0)
        learner.regret_in[hand], learner.regret_out[hand] = kept * into, kept * out
        total = into + out
        learner.current[hand] = into / total if total > 0 else learner.current[hand]
    for hand in range(HANDS):
        learner.average[hand] += step * (learner.current[hand] - learner.average[hand])


@cython.callspec("ICM_VECTOR")
cdef void refresh(Game *game, float step) noexcept nogil:
    cdef Py_ssize_t seat
    for seat in range(game.opener + 1, game.seats):
        weigh_overcalls(game, seat, step)


cdef double three_way_chance(Game *game) noexcept nogil:
    cdef double chance = 0
    cdef Py_ssize_t seat
    for seat in range(game.opener + 1, game.seats):
        chance += game.pots[seat].reach * (1 - game.pots[seat].alone)
    return chance


@cython.callspec("ICM_VECTOR")
cdef void iterate(Game *game, Learner *learners, Py_ssize_t iteration, bint eager) noexcept nogil:
    cdef Py_ssize_t seat
    if eager:
        face_opener(game, learners)
        refresh(game, 0)
    advise_opener(game, &learners[game.opener])
    learn(&learners[game.opener], iteration)
    face_opener(game, learners)
    if eager:
        refresh(game, 0)
    advise_callers(game, learners)
    for seat in range(game.opener + 1, game.seats):
        learn(&learners[seat], iteration)
    face_callers(game, learners)


@cython.callspec("ICM_VECTOR")
cdef double measure(Game *game, Learner *learners, bint in_full, float step) noexcept nogil:
    """Play the average strategies, and return the largest gain that a seat leaves untaken.

    Only `in_full` are the overcalls weighed afresh, and the chances and gains complete.
    """
    cdef Py_ssize_t me = game.opener, seat, i
    cdef double largest = 0
    for seat in range(me, game.seats):
        learners[seat].playing = learners[seat].average
    memset(game.gains, 0, sizeof(game.gains))
    face_callers(game, learners)
    game.chances[game.first_outcome[node_of(game, me, me)]] = face_opener(game, learners)
    if in_full:
        refresh(game, step)
    for seat in range(me + 1, game.seats):
        for i in range(3):
            game.chances[game.first_outcome[node_of(game, seat, seat)] + i] = (
                game.pots[seat].reach * game.pots[seat].alone * game.pots[seat].endings[i]
            )
    advise_callers(game, learners)
    advise_opener(game, &learners[me])
    for seat in range(me, game.seats):
        if learners[seat].mode == FREE:
            game.gains[seat] += best_gain(
                game.prior, learners[seat].average, learners[seat].advantage
            )
        largest = max(largest, game.gains[seat])
    return largest


@cython.callspec("ICM_VECTOR")
cdef void solve_subgame(
    Game *game, double aim, double target, Py_ssize_t most_iterations
) noexcept nogil:
    cdef Learner[SEATS] learners
    cdef Py_ssize_t seat, node, iteration = 0, measured = 0, due = 0
    cdef double gain = INFINITY, earlier_gain
    cdef bint eager = False
    memset(learners, 0, sizeof(learners))
    for seat in range(game.opener, game.seats):
        node = node_of(game, seat, seat)
        learners[seat].mode = game.modes[node]
        learners[seat].average = game.strategies + node * HANDS
        memcpy(learners[seat].current, learners[seat].average, HANDS * sizeof(float))
        clear_overcalls(&game.pots[seat])
    while True:
        for seat in range(game.opener, game.seats):
            learners[seat].playing = learners[seat].current
        face_callers(game, learners)
        for _ in range(min(4 if eager else 4 + iteration // 4, most_iterations - iteration)):
            iteration += 1
            iterate(game, learners, iteration, eager)
        if iteration < due and measure(game, learners, False, 0) > max(aim, gain / 8):
            continue
        measured += 1
        earlier_gain = gain
        gain = measure(game, learners, True, min(3.0 / measured, 1) if iteration else 0)
        if gain <= (aim if iteration < PATIENCE else target) or iteration >= most_iterations:
            return
        if measured > 1 and gain > target:
            eager |= gain > earlier_gain or three_way_chance(game) > COMMON
        due = 0 if eager else min(4 * iteration, most_iterations)


def solve(
    showdowns,
    const int32_t[:, :, ::1] node_at,
    const int32_t[::1] first_outcome,
    const int32_t[::1] opened_by,
    const int8_t[::1] modes,
    const double[:, ::1] payoffs,
    float[:, ::1] strategies,
    double aim,
    double target,
    Py_ssize_t most_iterations,
    double[::1] chances,
    double[::1] gains,
):
    """Improve `strategies` until no seat can gain `aim` in any subgame, or at least `target`.

    Fills `chances[outcome]`, and `gains[seat]` with what each could gain over the whole hand. Both
    start as zeros. With no iterations, it only measures.
    """
    cdef const float[::1] prior = showdowns.prior
    cdef const float[:, :, ::1] versus = showdowns.versus
    cdef const float[:, ::1] basis = showdowns.basis
    cdef const float[:, :, :, ::1] core = showdowns.core
    cdef const int32_t[::1] swapped = showdowns.swapped
    cdef Py_ssize_t opener, seat, node, outcome
    cdef double pushed
    if basis.shape[0] != COMPONENTS:
        raise ValueError(f"the solver is compiled for a basis of {COMPONENTS}")
    cdef Game *game = <Game *>calloc(1, sizeof(Game))
    if not game:
        raise MemoryError
    game.prior, game.versus, game.basis = &prior[0], &versus[0, 0, 0], &basis[0, 0]
    game.core, game.swapped = &core[0, 0, 0, 0], &swapped[0]
    game.node_at, game.first_outcome = &node_at[0, 0, 0], &first_outcome[0]
    game.seats, game.modes, game.payoffs = payoffs.shape[1], &modes[0], &payoffs[0, 0]
    game.strategies, game.chances = &strategies[0, 0], &chances[0]
    with nogil:
        for opener in range(game.seats - 1, -1, -1):
            game.opener = opener
            solve_subgame(game, aim, target, most_iterations)
            node = node_of(game, opener, opener)
            pushed = chance_under(modes[node], dot(game.prior, &strategies[node, 0], HANDS), 1)
            for seat in range(game.seats):
                gains[seat] = game.gains[seat] + (1 - pushed) * gains[seat]
                game.if_folded[seat] += pushed * (game.if_pushed[seat] - game.if_folded[seat])
            for outcome in range(chances.shape[0]):
                chances[outcome] *= 1 - pushed if opened_by[outcome] > opener else 1
        free(game)
