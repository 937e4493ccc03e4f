"""Sum a series of products of Chebyshev polynomials."""

import numpy as np

cimport cython
from libc.stdint cimport uint8_t

cdef extern from "_native.h":
    pass

cdef enum:
    MOST_AXES = 5
    MOST_DEGREE = 31
    TERMS_AT_ONCE = 4


@cython.callspec("ICM_VECTOR")
cdef void add_terms(
    const double *basis, const double *coefficients, Py_ssize_t terms, Py_ssize_t width,
    double *sums,
) noexcept nogil:
    """Add `basis[term] * coefficients[term, :]` to `sums`, a few terms for each pass over it."""
    cdef Py_ssize_t _group, term, column
    cdef double total
    for _group in range(terms // TERMS_AT_ONCE):
        for column in range(width):
            total = 0
            for term in range(TERMS_AT_ONCE):
                total += basis[term] * coefficients[term * width + column]
            sums[column] += total
        basis += TERMS_AT_ONCE
        coefficients += TERMS_AT_ONCE * width


def sum_series(
    const double[:, ::1] points,
    const uint8_t[:, ::1] degrees,
    const double[:, ::1] coefficients,
    double[:, ::1] sums,
):
    """Add the series at `points[table, axis]`, from -1 to 1, to `sums[table, column]`.

    A term is `coefficients[term, column]` times a polynomial of `degrees[term, axis]` in each axis.
    The number of terms is a multiple of four.
    """
    cdef double[MOST_AXES][MOST_DEGREE + 1] chebyshev
    cdef Py_ssize_t axes = points.shape[1], terms = degrees.shape[0], table, axis, degree, term
    cdef double[::1] basis = np.empty(terms)
    cdef double x, product
    with nogil:
        for table in range(points.shape[0]):
            for axis in range(axes):
                x = points[table, axis]
                chebyshev[axis][0], chebyshev[axis][1] = 1, x
                for degree in range(2, MOST_DEGREE + 1):
                    chebyshev[axis][degree] = (
                        2 * x * chebyshev[axis][degree - 1] - chebyshev[axis][degree - 2]
                    )
            for term in range(terms):
                product = 1
                for axis in range(axes):
                    product *= chebyshev[axis][degrees[term, axis]]
                basis[term] = product
            add_terms(&basis[0], &coefficients[0, 0], terms, sums.shape[1], &sums[table, 0])
