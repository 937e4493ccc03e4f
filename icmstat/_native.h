/* The few things that kernels need from the C compiler and Cython cannot say. */
#ifndef ICMSTAT_NATIVE_H
#define ICMSTAT_NATIVE_H

#include <stdint.h>
#include <string.h>

/* Compile a function twice and pick AVX2 at load time, so that one wheel is fast everywhere. */
#if !defined(__x86_64__) || !defined(__GLIBC__)
#define ICM_VECTOR
#elif __clang_major__ >= 14
#define ICM_VECTOR __attribute__((target_clones("avx2", "default")))
#elif __GNUC__ >= 12 && defined(ICM_AVX512)
#define ICM_VECTOR __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#elif __GNUC__ >= 12
#define ICM_VECTOR __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define ICM_VECTOR
#endif

/* GCC inlines a helper into an ICM_VECTOR function only when forced to. */
#define ICM_INLINE __attribute__((always_inline))

static inline ICM_INLINE uint64_t icm_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline ICM_INLINE double icm_from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A floating-point sum vectorises only with the pragma's leave to reorder it. */
static inline ICM_INLINE double icm_total(const double *values, int64_t count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < count; i++) sum += values[i];
    return sum;
}

static inline ICM_INLINE float icm_dot_floats(const float *left, const float *right, int64_t count) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < count; i++) sum += left[i] * right[i];
    return sum;
}

static inline ICM_INLINE void icm_add_scaled_floats(float *total, float scale, const float *values,
                                                    int64_t count) {
#pragma omp simd
    for (int64_t i = 0; i < count; i++) total[i] += scale * values[i];
}

static inline ICM_INLINE double icm_dot(const double *left, const double *right, int64_t count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < count; i++) sum += left[i] * right[i];
    return sum;
}

/* Here the pragma vouches that an entry of the target depends on no other entry of it. */
static inline ICM_INLINE void icm_mix(double *target, const double *a, const double *x,
                                      const double *b, const double *y, int64_t count) {
#pragma omp simd
    for (int64_t i = 0; i < count; i++) target[i] = a[i] * x[i] + b[i] * y[i];
}

static inline ICM_INLINE void icm_add_product(double *target, const double *a, const double *x,
                                              int64_t count) {
#pragma omp simd
    for (int64_t i = 0; i < count; i++) target[i] += a[i] * x[i];
}

#endif
