"""Harville for any field size, as an integral over time.

Each player has an exponential clock whose rate is their chip share, and the order of ringing is
the finishing order. A player who rings at time t takes the place after all who rang before. That
count has a characteristic function with one factor a player, so leaving one out is a division.
docs/models.md gives the method and the reasons for its constants.
"""

import numpy as np

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport M_PI, asin, ceil, cos, exp, floor, llround, sin, sqrt

from icmstat._native cimport dot
from icmstat._vector_math cimport decay, vector_atan2, vector_log1p

cdef enum:
    NODES = 16

# A clock past this many mean lives has rung, to within 3e-20.
cdef double SURELY_RUNG = 45
# A frequency whose magnitude is below exp(-this) is lost in rounding.
cdef double NEGLIGIBLE = 36

cdef double[::1] ABSCISSAS, GAUSS_WEIGHTS
ABSCISSAS, GAUSS_WEIGHTS = np.polynomial.legendre.leggauss(NODES)


cdef struct Field:
    Py_ssize_t players
    Py_ssize_t points  # the first `singles` are players; the rest stand in for crowded bands
    Py_ssize_t singles
    const double *rates
    const double *weights
    const double *slowest  # the lowest rate in the point's band
    bint slopes  # give d equity / d log(own rate) in place of the equity


cdef struct Moment:
    double time, mean, variance
    double pace  # d mean / d log time
    Py_ssize_t low, high  # the window that holds the count of others
    Py_ssize_t frequencies
    double *waiting  # [point]: q, the chance of not having rung
    double *rung  # [point]: p
    double *density  # [point]: the chance of ringing now, per unit of log time


cdef struct Spectrum:
    Py_ssize_t length
    double *cosines  # [frequency, offset]
    double *sines
    double *versine  # [frequency]: 1 - cos, without cancellation
    double *sine
    double *real  # [frequency]: the characteristic function of the count above `low`
    double *imaginary
    double *scratch  # two rows of one value a point


@cython.callspec("ICM_VECTOR")
cdef void look_at(Moment *now, Field field, double time) noexcept nogil:
    cdef double *waiting = now.waiting
    cdef double *rung = now.rung
    cdef double *density = now.density
    cdef double sure = 0, reach, q, p
    cdef Py_ssize_t i
    for i in range(field.points):
        decay(field.rates[i] * time, &q, &p)
        waiting[i], rung[i] = q, p
    for i in range(field.points):
        density[i] = field.weights[i] * waiting[i]
    now.time, now.mean = time, dot(field.weights, rung, field.points)
    now.variance = max(dot(density, rung, field.points), 0)
    for i in range(field.points):
        density[i] = min(field.rates[i] * time, 200.0) * waiting[i]
    now.pace = dot(field.weights, density, field.points)
    for i in range(field.points):
        if field.slowest[i] * time > SURELY_RUNG:
            sure += field.weights[i]
    # Prizes that are surely gone stay out of the window. Their rounding noise would otherwise
    # pile up along a tiny stack's long wait.
    reach = 8 * sqrt(now.variance) + 12
    now.low = max(<Py_ssize_t>floor(now.mean - 1 - reach), llround(sure))
    now.high = min(<Py_ssize_t>ceil(now.mean + reach), field.players - 1)


cdef Py_ssize_t count_frequencies(double variance, Py_ssize_t length) noexcept nogil:
    """Count those with (variance - 1/4)(1 - cos) below NEGLIGIBLE, zero included."""
    if variance - 0.25 <= NEGLIGIBLE / 2:
        return length // 2 + 1
    cdef double half_angle = asin(sqrt(NEGLIGIBLE / 2 / (variance - 0.25)))
    return min(<Py_ssize_t>(half_angle * length / M_PI) + 2, length // 2 + 1)


cdef void tabulate(Spectrum spectrum, Py_ssize_t frequencies) noexcept nogil:
    cdef Py_ssize_t length = spectrum.length, frequency, offset, turn
    for offset in range(length):
        spectrum.cosines[offset], spectrum.sines[offset] = 1, 0
        spectrum.cosines[length + offset] = cos(2 * M_PI * offset / length)
        spectrum.sines[length + offset] = sin(2 * M_PI * offset / length)
    for frequency in range(frequencies):
        spectrum.versine[frequency] = 2 * sin(M_PI * frequency / length) ** 2
        spectrum.sine[frequency] = spectrum.sines[length + frequency]
    for frequency in range(2, frequencies):
        turn = 0
        for offset in range(length):
            spectrum.cosines[frequency * length + offset] = spectrum.cosines[length + turn]
            spectrum.sines[frequency * length + offset] = spectrum.sines[length + turn]
            turn += frequency - (length if turn + frequency >= length else 0)


@cython.callspec("ICM_VECTOR")
cdef void transform(Spectrum spectrum, Field field, Moment now) noexcept nogil:
    """Fill the characteristic function, scaled so that its real part sums to a probability."""
    cdef Py_ssize_t i, f, turn, crowd = field.points - field.singles
    cdef double *real = spectrum.real
    cdef double *imaginary = spectrum.imaginary
    cdef double *logs = spectrum.scratch
    cdef double *angles = spectrum.scratch + field.points
    cdef const double *weights = field.weights + field.singles
    cdef const double *slowest = field.slowest + field.singles
    cdef double p, q, x, y, versine, sine, lesser, angle, size, mostly_rung = 0
    cdef bint late

    # A band that has mostly rung is counted down from its size. That keeps the angles small:
    # a million turns would leave a double too few digits for the fraction that matters.
    for i in range(crowd):
        mostly_rung += weights[i] if slowest[i] * now.time > 0.5 else 0
    turn = (llround(mostly_rung) - now.low) % spectrum.length + spectrum.length
    for f in range(now.frequencies):
        versine, sine = spectrum.versine[f], spectrum.sine[f]
        for i in range(crowd):
            p, q = now.rung[field.singles + i], now.waiting[field.singles + i]
            late = slowest[i] * now.time > 0.5
            lesser = q if late else p
            logs[i] = vector_log1p(-2 * p * q * versine)
            angles[i] = vector_atan2(lesser * sine, 1 - lesser * versine) * (-1.0 if late else 1.0)
        size = exp(dot(weights, logs, crowd) / 2) * (2.0 if f else 1.0) / spectrum.length
        angle = dot(weights, angles, crowd)
        angle += 2 * M_PI * (f * turn % spectrum.length) / spectrum.length
        real[f], imaginary[f] = size * cos(angle), size * sin(angle)

    for i in range(field.singles):
        p = now.rung[i]
        for f in range(now.frequencies):
            x, y = 1 - p * spectrum.versine[f], p * spectrum.sine[f]
            real[f], imaginary[f] = real[f] * x - imaginary[f] * y, real[f] * y + imaginary[f] * x


@cython.callspec("ICM_VECTOR")
cdef void add_equity(
    Spectrum spectrum, Field field, Moment now, double step,
    const double *prizes, Py_ssize_t paid, double *equity,
) noexcept nogil:
    """`prizes` starts at the window, and `paid` of them lie inside it."""
    cdef double *expected = spectrum.scratch
    cdef double even, odd, real, imaginary, versine, slope, p, q
    cdef Py_ssize_t i, f
    for i in range(field.points):
        expected[i] = 0
    for f in range(now.frequencies):
        even = dot(prizes, spectrum.cosines + f * spectrum.length, paid)
        odd = dot(prizes, spectrum.sines + f * spectrum.length, paid)
        real = spectrum.real[f] * even + spectrum.imaginary[f] * odd
        imaginary = spectrum.imaginary[f] * even - spectrum.real[f] * odd
        versine = spectrum.versine[f]
        slope = imaginary * spectrum.sine[f] - real * versine
        for i in range(field.points):
            p, q = now.rung[i], now.waiting[i]
            expected[i] += (real + p * slope) / (1 - 2 * versine * p * q)
    for i in range(field.points):
        expected[i] *= 1 - field.slopes * min(field.rates[i] * now.time, 200.0)
        equity[i] += step * now.density[i] * expected[i]


@cython.callspec("ICM_VECTOR")
cdef void add_places(
    Spectrum spectrum, Moment now, Py_ssize_t point, double step, Py_ssize_t count, double *chances
) noexcept nogil:
    """`chances` is one point's row from the start of the window, and gets `count` places."""
    cdef double p = now.rung[point], x, y, scale, real, imaginary
    cdef const double *cosines
    cdef const double *sines
    cdef Py_ssize_t f, offset
    for f in range(now.frequencies):
        x, y = 1 - p * spectrum.versine[f], p * spectrum.sine[f]
        scale = step * now.density[point] / (x * x + y * y)
        real = scale * (spectrum.real[f] * x + spectrum.imaginary[f] * y)
        imaginary = scale * (spectrum.imaginary[f] * x - spectrum.real[f] * y)
        cosines = spectrum.cosines + f * spectrum.length
        sines = spectrum.sines + f * spectrum.length
        for offset in range(count):
            chances[offset] += real * cosines[offset] + imaginary * sines[offset]


cdef int add_panel(
    Field field, Moment *nodes, const double *steps, Py_ssize_t places,
    const double *prizes, double *result,
) except -1:
    """Add sixteen nodes, which share one table of sines and cosines."""
    cdef Py_ssize_t length = 3, most = 2, node, point, count
    cdef Moment now
    for node in range(NODES):
        # An odd length never meets the frequency pi, where a factor can be zero.
        length = max(length, (nodes[node].high - nodes[node].low + 1) | 1)
    for node in range(NODES):
        nodes[node].frequencies = count_frequencies(nodes[node].variance, length)
        most = max(most, nodes[node].frequencies)

    cdef double[::1] memory = np.empty(2 * most * length + 4 * most + 2 * field.points)
    cdef Spectrum spectrum
    spectrum.length, spectrum.cosines = length, &memory[0]
    spectrum.sines = spectrum.cosines + most * length
    spectrum.versine = spectrum.sines + most * length
    spectrum.sine = spectrum.versine + most
    spectrum.real = spectrum.sine + most
    spectrum.imaginary = spectrum.real + most
    spectrum.scratch = spectrum.imaginary + most
    with nogil:
        tabulate(spectrum, most)
        for node in range(NODES):
            now = nodes[node]
            count = min(now.high + 1, places) - now.low
            if count <= 0:
                continue
            transform(spectrum, field, now)
            if prizes:
                add_equity(spectrum, field, now, steps[node], prizes + now.low, count, result)
                continue
            for point in range(field.points):
                if now.density[point] > 1e-30 or now.rung[point] < 0.5:
                    add_places(
                        spectrum, now, point, steps[node], count, result + point * places + now.low
                    )
    return PyErr_CheckSignals()


def integrate(
    const double[::1] rates,
    const double[::1] weights,
    const double[::1] slowest,
    Py_ssize_t singles,
    Py_ssize_t players,
    const double[::1] prizes,
    bint slopes,
    double[:, ::1] result,
):
    """Add each point's equity to `result[point, 0]`; or with no prizes, its chance of each place.

    The rates, times their weights, sum to 1.
    """
    cdef Field field = Field(
        players, rates.shape[0], singles, &rates[0], &weights[0], &slowest[0], slopes
    )
    cdef const double *ladder = NULL
    if prizes is not None:
        ladder = &prizes[0]
    cdef Py_ssize_t places = result.shape[1] if prizes is None else prizes.shape[0], node
    cdef double[:, :, ::1] clocks = np.empty((NODES, 3, field.points))
    cdef Moment[NODES] nodes
    cdef double[NODES] steps
    cdef double start = 2, width

    # The first panel is linear in time, from 0 to 2. The rest are linear in log time.
    for node in range(NODES):
        nodes[node].waiting = &clocks[node, 0, 0]
        nodes[node].rung = &clocks[node, 1, 0]
        nodes[node].density = &clocks[node, 2, 0]
        look_at(&nodes[node], field, 1 + ABSCISSAS[node])
        steps[node] = GAUSS_WEIGHTS[node] / nodes[node].time
    while True:
        add_panel(field, nodes, steps, places, ladder, &result[0, 0])
        look_at(&nodes[0], field, start)
        if nodes[0].low >= places:
            return
        # A panel spans at most five deviations of the count, so a bubble is never stepped over.
        width = min(0.7, 5 * sqrt(nodes[0].variance + 1) / max(nodes[0].pace, 1.0))
        for node in range(NODES):
            look_at(&nodes[node], field, start * exp(width * (1 + ABSCISSAS[node]) / 2))
            steps[node] = GAUSS_WEIGHTS[node] * width / 2
        start *= exp(width)
