"""Draw Weitzman finishing orders, last place first.

A survivor's stack is their own chips plus one amount that all survivors share, so every weight
changes at every place. Within a band of stacks that differ by less than a factor of two, the
shortest stack's weight bounds the rest: draw a band by that bound, then accept at least half.
"""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint64_t

from icmstat.sampling._random cimport Stream, next_uniform, open_stream


def draw_eliminations(
    const double[::1] stacks,
    const int32_t[::1] ascending,
    const int64_t[::1] band_starts,
    const uint64_t[::1] seed,
    int32_t[:, ::1] orders,
):
    """Fill `orders[trial, place]`. Band b is `ascending[band_starts[b] : band_starts[b + 1]]`."""
    cdef Py_ssize_t bands = band_starts.shape[0] - 1, trial, left, band, slot, player
    cdef int32_t[::1] pool = np.array(ascending)
    cdef int64_t[::1] alive = np.empty(bands, np.int64)
    cdef double[::1] cumulative = np.empty(bands)
    cdef double[::1] shortest = np.take(stacks, np.take(ascending, band_starts[:bands]))
    cdef double released, bonus, total, mark
    cdef Stream stream = open_stream(&seed[0])
    with nogil:
        for trial in range(orders.shape[0]):
            for band in range(bands):
                alive[band] = band_starts[band + 1] - band_starts[band]
            released = 0
            for left in range(stacks.shape[0], 0, -1):
                bonus, total = released / left, 0
                for band in range(bands):
                    total += alive[band] / (shortest[band] + bonus)
                    cumulative[band] = total
                while True:
                    mark, band = next_uniform(&stream) * total, 0
                    for slot in range(bands - 1):
                        band += cumulative[slot] <= mark
                    slot = band_starts[band] + <Py_ssize_t>(next_uniform(&stream) * alive[band])
                    player = pool[slot]
                    if next_uniform(&stream) * (stacks[player] + bonus) < shortest[band] + bonus:
                        break
                alive[band] -= 1
                pool[slot] = pool[band_starts[band] + alive[band]]
                pool[band_starts[band] + alive[band]] = player
                released += stacks[player]
                if left <= orders.shape[1]:
                    orders[trial, left - 1] = player
