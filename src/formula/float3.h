/* Three floats in vector lanes, for geometry that is worked out one point at a time. A fourth rides along: sums and
 * products apply to it too, and lengths leave it out. */
#pragma once

#define AG_USE_FOUR
#include "formula/kernels.h"
#include "formula/lanes_math.h"

#include <math.h>

typedef struct ag_float3 {
    lanes parts[4 / LANES];
} ag_float3;

#define AG_EACH_PART(i) for (int(i) = 0; (i) < 4 / LANES; (i)++)

static inline ag_float3 ag_make3(float x, float y, float z) {
#if LANES == 4
    return (ag_float3){{lanes_of(x, y, z, 0)}};
#else
    return (ag_float3){{{.real = x}, {.real = y}, {.real = z}}};
#endif
}

/* These two move four words. */
static inline ag_float3 ag_load4(const void *words) {
    ag_float3 v;
    AG_EACH_PART(i) {
        v.parts[i] = lanes_load((const ag_word *)words + i);
    }
    return v;
}

static inline void ag_store4(void *words, ag_float3 v) {
    AG_EACH_PART(i) {
        lanes_store((ag_word *)words + i, v.parts[i]);
    }
}

static inline float ag_at3(ag_float3 v, int axis) {
    ag_word words[4];
    ag_store4(words, v);
    return words[axis].real;
}

static inline void ag_store3(float to[3], ag_float3 v) {
    for (int axis = 0; axis < 3; axis++)
        to[axis] = ag_at3(v, axis);
}

static inline ag_float3 ag_along3(ag_float3 from, ag_float3 direction, float distance) {
    AG_EACH_PART(i) {
        from.parts[i] = lanes_add(from.parts[i], lanes_mul(direction.parts[i], lanes_real(distance)));
    }
    return from;
}

static inline ag_float3 ag_scaled3(ag_float3 direction, float distance) {
    return ag_along3(ag_make3(0, 0, 0), direction, distance);
}

#define AG_PAIRWISE(name, operation)                                                                                   \
    static inline ag_float3 name(ag_float3 a, ag_float3 b) {                                                           \
        AG_EACH_PART(i) {                                                                                              \
            a.parts[i] = operation(a.parts[i], b.parts[i]);                                                            \
        }                                                                                                              \
        return a;                                                                                                      \
    }
AG_PAIRWISE(ag_add3, lanes_add)
AG_PAIRWISE(ag_sub3, lanes_sub)
AG_PAIRWISE(ag_mul3, lanes_mul)
AG_PAIRWISE(ag_min3, lanes_min)
AG_PAIRWISE(ag_max3, lanes_max)

static inline ag_float3 ag_mix3(ag_float3 from, ag_float3 to, float share) {
    return ag_along3(from, ag_sub3(to, from), share);
}

/* Every other byte, each with room to overflow into; the result is in the bytes between. */
static inline lanes ag_mix_even_bytes(lanes from, lanes to, lanes weight) {
    lanes even = lanes_bits(0x00ff00ffu), start = lanes_and(from, even);
    lanes change = lanes_whole_mul(lanes_whole_sub(lanes_and(to, even), start), weight);
    return lanes_unless(even, lanes_whole_add(lanes_whole_add(lanes_left(start, 8), change), lanes_bits(0x00800080u)));
}

/* Treats the four words as sixteen bytes. `share` is from 0 to 1. */
static inline ag_float3 ag_mix_bytes(ag_float3 from, ag_float3 to, float share) {
    lanes weight = lanes_bits((uint32_t)(int)(share * 256 + 0.5f));
    AG_EACH_PART(i) {
        lanes odd = ag_mix_even_bytes(lanes_right(from.parts[i], 8), lanes_right(to.parts[i], 8), weight);
        from.parts[i] = lanes_or(lanes_right(ag_mix_even_bytes(from.parts[i], to.parts[i], weight), 8), odd);
    }
    return from;
}

static AG_ALWAYS_INLINE ag_float3 ag_read3(const ag_operand *three, int row) {
    return ag_make3(ag_at(three[0], row).real, ag_at(three[1], row).real, ag_at(three[2], row).real);
}

static inline float ag_dot3(ag_float3 a, ag_float3 b) {
    ag_float3 products = ag_mul3(a, b);
    return ag_at3(products, 0) + ag_at3(products, 1) + ag_at3(products, 2);
}

/* Zero stays zero. */
static inline ag_float3 ag_unit3(ag_float3 a) {
    float square = ag_dot3(a, a);
    return ag_scaled3(a, square > 1e-30f ? 1 / sqrtf(square) : 0);
}
