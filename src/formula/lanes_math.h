/* Functions over lanes, from arithmetic alone: libm's results differ between platforms. */
#pragma once

#include "base/hash.h"
#include "base/memory.h"
#include "formula/lanes.h"

#include <float.h>

static inline lanes lanes_select(lanes mask, lanes yes, lanes no) {
    return lanes_or(lanes_and(mask, yes), lanes_unless(mask, no));
}

static inline lanes lanes_abs(lanes a) {
    return lanes_and(a, lanes_bits(0x7fffffffu));
}

static inline lanes lanes_mul_add(lanes a, lanes b, lanes c) {
    return lanes_add(lanes_mul(a, b), c);
}

/* NaN becomes `low`. */
static inline lanes lanes_clamp(lanes a, lanes low, lanes high) {
    return lanes_min(lanes_max(a, low), high);
}

static inline lanes lanes_saturate(lanes a) {
    return lanes_clamp(a, lanes_real(0), lanes_real(1));
}

static inline lanes lanes_truth(lanes mask) {
    return lanes_and(mask, lanes_real(1));
}

static inline lanes lanes_finite(lanes a) {
    return lanes_and(lanes_less(lanes_abs(a), lanes_bits(0x7f800000u)), a);
}

static inline lanes lanes_floor(lanes a) {
    lanes cut = lanes_to_real(lanes_to_whole(a));
    lanes below = lanes_sub(cut, lanes_truth(lanes_less(a, cut)));
    return lanes_select(lanes_less(lanes_abs(a), lanes_real(0x1p23f)), below, a);
}

/* Coefficients run from the highest power down. */
static inline lanes lanes_polynomial(lanes x, const float *coefficients, int count) {
    lanes sum = lanes_real(coefficients[0]);
    AG_UNROLL
    for (int i = 1; i < count; i++)
        sum = lanes_mul_add(sum, x, lanes_real(coefficients[i]));
    return sum;
}

/* The sine of `turns` plus some quarter turns. Exact at every quarter. */
static inline lanes lanes_sine(lanes turns, uint32_t quarters) {
    static const float sine[] = {1.0f / 362880, -1.0f / 5040, 1.0f / 120, -1.0f / 6, 1};
    static const float cosine[] = {1.0f / 40320, -1.0f / 720, 1.0f / 24, -0.5f, 1};
    lanes fourths = lanes_finite(lanes_mul(turns, lanes_real(4)));
    fourths = lanes_and(lanes_less(lanes_abs(fourths), lanes_real(0x1p23f)), fourths);
    lanes nearest = lanes_floor(lanes_add(fourths, lanes_real(0.5f)));
    lanes angle = lanes_mul(lanes_sub(fourths, nearest), lanes_real(1.57079633f));
    lanes square = lanes_mul(angle, angle);
    lanes quadrant = lanes_whole_add(lanes_to_whole(nearest), lanes_bits(quarters));
    lanes odd = lanes_whole_sub(lanes_bits(0), lanes_and(quadrant, lanes_bits(1)));
    lanes value = lanes_select(odd, lanes_polynomial(square, cosine, AG_COUNT_OF(cosine)),
                               lanes_mul(angle, lanes_polynomial(square, sine, AG_COUNT_OF(sine))));
    return lanes_xor(value, lanes_left(lanes_right(quadrant, 1), 31));
}

static inline lanes lanes_atan2(lanes y, lanes x) {
    static const float series[] = {1.0f / 13, -1.0f / 11, 1.0f / 9, -1.0f / 7, 1.0f / 5, -1.0f / 3, 1};
    lanes across = lanes_abs(x), up = lanes_abs(y), one = lanes_real(1);
    lanes ratio = lanes_saturate(lanes_div(lanes_min(across, up), lanes_max(across, up)));
    /* Past a sixteenth of a turn, measure from the diagonal, so that the series is short. */
    lanes steep = lanes_less(lanes_real(0.41421356f), ratio);
    ratio = lanes_select(steep, lanes_div(lanes_sub(ratio, one), lanes_add(ratio, one)), ratio);
    lanes radians = lanes_mul(ratio, lanes_polynomial(lanes_mul(ratio, ratio), series, AG_COUNT_OF(series)));
    lanes turns = lanes_mul_add(radians, lanes_real(0.159154943f), lanes_and(steep, lanes_real(0.125f)));
    turns = lanes_select(lanes_less(across, up), lanes_sub(lanes_real(0.25f), turns), turns);
    turns = lanes_select(lanes_less(x, lanes_real(0)), lanes_sub(lanes_real(0.5f), turns), turns);
    return lanes_select(lanes_less(y, lanes_real(0)), lanes_sub(lanes_real(0), turns), turns);
}

static inline lanes lanes_exp2(lanes a) {
    static const float series[] = {1.0f / 5040, 1.0f / 720, 1.0f / 120, 1.0f / 24, 1.0f / 6, 0.5f, 1, 1};
    a = lanes_clamp(a, lanes_real(-127), lanes_real(128));
    lanes whole = lanes_floor(lanes_add(a, lanes_real(0.5f)));
    lanes power = lanes_left(lanes_whole_add(lanes_to_whole(whole), lanes_bits(127)), 23);
    lanes rest = lanes_mul(lanes_sub(a, whole), lanes_real(0.693147181f));
    return lanes_mul(power, lanes_polynomial(rest, series, AG_COUNT_OF(series)));
}

static inline lanes lanes_log2(lanes a) {
    static const float series[] = {1.0f / 9, 1.0f / 7, 1.0f / 5, 1.0f / 3, 1};
    /* Splits into a power of two and a factor between the square roots of a half and of two. */
    lanes shifted = lanes_whole_add(a, lanes_bits(0x3f800000u - 0x3f3504f3u));
    lanes power = lanes_to_real(lanes_whole_sub(lanes_right(shifted, 23), lanes_bits(127)));
    lanes factor = lanes_whole_add(lanes_and(shifted, lanes_bits(0x007fffffu)), lanes_bits(0x3f3504f3u));
    lanes ratio = lanes_div(lanes_sub(factor, lanes_real(1)), lanes_add(factor, lanes_real(1)));
    lanes half_log = lanes_mul(ratio, lanes_polynomial(lanes_mul(ratio, ratio), series, AG_COUNT_OF(series)));
    return lanes_and(lanes_less(lanes_real(0), a), lanes_mul_add(half_log, lanes_real(2.88539008f), power));
}

static inline lanes lanes_stir(lanes bits, int shift, uint32_t factor) {
    return lanes_whole_mul(lanes_xor(bits, lanes_right(bits, shift)), lanes_bits(factor));
}

/* The top bits of ag_mix, from 0 up to 1. */
static inline lanes lanes_unit_hash(lanes bits) {
    bits = lanes_stir(lanes_stir(bits, 16, AG_MIX_FIRST), 13, AG_MIX_SECOND);
    return lanes_mul(lanes_to_real(lanes_right(bits, 8)), lanes_real(0x1p-24f));
}

static inline lanes lanes_random(lanes key, lanes purpose) {
    return lanes_unit_hash(lanes_xor(key, lanes_stir(purpose, 15, AG_GOLDEN)));
}

/* Random values at the corners of a lattice, blended smoothly. */
static inline lanes lanes_noise(lanes x, lanes y, lanes z) {
    static const uint32_t strides[3] = {AG_GOLDEN, 0x7feb352du, 0x846ca68bu};
    lanes point[3] = {x, y, z}, weights[3], sides[3][2], corners[8];
    AG_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        lanes held = lanes_clamp(point[axis], lanes_real(-0x1p30f), lanes_real(0x1p30f));
        lanes whole = lanes_floor(held), part = lanes_sub(held, whole);
        weights[axis] = lanes_mul(lanes_mul(part, part), lanes_mul_add(part, lanes_real(-2), lanes_real(3)));
        lanes last = lanes_bits(AG_NOISE_PERIOD - 1), stride = lanes_bits(strides[axis]);
        lanes cell = lanes_and(lanes_to_whole(whole), last);
        sides[axis][0] = lanes_whole_mul(cell, stride);
        sides[axis][1] = lanes_unless(lanes_equal(lanes_to_real(cell), lanes_real(AG_NOISE_PERIOD - 1)),
                                      lanes_whole_add(sides[axis][0], stride));
    }
    AG_UNROLL
    for (uint32_t i = 0; i < 8; i++) {
        lanes row = lanes_whole_add(lanes_whole_add(sides[2][i >> 2], lanes_bits(0x2545f491u)), sides[1][i >> 1 & 1]);
        corners[i] = lanes_to_real(lanes_stir(lanes_whole_add(row, sides[0][i & 1]), 15, AG_MIX_FIRST));
    }
    AG_UNROLL
    for (size_t axis = 0; axis < 3; axis++) {
        size_t pairs = 4u >> axis;
        AG_UNROLL
        for (size_t i = 0; i < pairs; i++)
            corners[i] = lanes_mul_add(lanes_sub(corners[2 * i + 1], corners[2 * i]), weights[axis], corners[2 * i]);
    }
    return lanes_mul(corners[0], lanes_real(0x1p-31f));
}
