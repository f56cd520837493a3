/* A vector in each lane, for the same geometry at neighbouring points. `w` is loaded and stored, and nothing else. */
#pragma once

#define AG_USE_FOUR
#include "formula/lanes_math.h"

typedef struct lanes3 {
    lanes x, y, z, w;
} lanes3;

/* Four floats from each of LANES structs of that size. */
static inline lanes3 lanes3_load(const void *first, size_t size) {
    const ag_word *words = first;
    size_t step = LANES == 1 ? 1 : size / sizeof *words;
    lanes quads[4];
    lanes_transpose(quads, lanes_load(words), lanes_load(words + step), lanes_load(words + 2 * step),
                    lanes_load(words + 3 * step));
    return (lanes3){quads[0], quads[1], quads[2], quads[3]};
}

static inline void lanes3_store(void *first, size_t size, lanes3 a) {
    lanes quads[4];
    lanes_transpose(quads, a.x, a.y, a.z, a.w);
    AG_UNROLL
    for (int row = 0; row < LANES; row++)
        lanes_store_row((ag_word *)first + (size_t)row * size / sizeof(ag_word), quads, row);
}

static inline lanes3 lanes3_add(lanes3 a, lanes3 b) {
    return (lanes3){lanes_add(a.x, b.x), lanes_add(a.y, b.y), lanes_add(a.z, b.z), a.w};
}

static inline lanes3 lanes3_sub(lanes3 a, lanes3 b) {
    return (lanes3){lanes_sub(a.x, b.x), lanes_sub(a.y, b.y), lanes_sub(a.z, b.z), a.w};
}

static inline lanes3 lanes3_scaled(lanes3 a, lanes factor) {
    return (lanes3){lanes_mul(a.x, factor), lanes_mul(a.y, factor), lanes_mul(a.z, factor), a.w};
}

static inline lanes3 lanes3_select(lanes mask, lanes3 yes, lanes3 no) {
    return (lanes3){lanes_select(mask, yes.x, no.x), lanes_select(mask, yes.y, no.y), lanes_select(mask, yes.z, no.z),
                    no.w};
}

static inline lanes lanes3_dot(lanes3 a, lanes3 b) {
    return lanes_add(lanes_add(lanes_mul(a.x, b.x), lanes_mul(a.y, b.y)), lanes_mul(a.z, b.z));
}

/* Zero stays zero. */
static inline lanes3 lanes3_unit(lanes3 a) {
    lanes square = lanes3_dot(a, a);
    return lanes3_scaled(
        a, lanes_and(lanes_less(lanes_real(1e-30f), square), lanes_div(lanes_real(1), lanes_sqrt(square))));
}

/* What each lane's neighbour below holds. The first lane's is the last of `earlier`. */
static inline lanes lanes_before(lanes earlier, lanes a) {
#if LANES == 1
    (void)a;
    return earlier;
#elif defined(AG_X86)
    return _mm_shuffle_ps(_mm_shuffle_ps(earlier, a, 0x0f), a, 0x98);
#elif defined(__wasm_simd128__)
    return wasm_i32x4_shuffle(earlier, a, 3, 4, 5, 6);
#else
    return vextq_f32(earlier, a, 3);
#endif
}
