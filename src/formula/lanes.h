/* A few floats at once. Define AG_USE_AVX512, AG_USE_AVX2 or AG_USE_FOUR first; otherwise there is one lane.
 * Every function gives the same bits on every path, which is why there is no fused multiply-add and no estimate.
 * Comparisons give all ones or all zeros, and the `whole` functions treat the lanes as 32-bit integers. */
#pragma once

#include "formula/ops.h"

// clang-format off
#define LANES_1(name, result) static inline lanes lanes_##name(lanes a) { return result; }
#define LANES_2(name, result) static inline lanes lanes_##name(lanes a, lanes b) { return result; }

#if defined(AG_USE_AVX512) || defined(AG_USE_AVX2) || (defined(AG_USE_FOUR) && defined(AG_X86))
/* Many files use four lanes, and the header of the wider sets takes longer to compile than they do. */
#if defined(AG_USE_AVX512) || defined(AG_USE_AVX2)
#include <immintrin.h>
#else
#include <emmintrin.h>
#endif

#if defined(AG_USE_AVX512)
#define LANES 16
#define LANES_NAME "avx512"
#define X86(name) _mm512_##name
#define WHOLE(a) _mm512_castps_si512(a)
#define REAL(a) _mm512_castsi512_ps(a)
#define SIGNS(a) _mm512_movepi32_mask(WHOLE(a))
#define QUARTER(a, n) ((n) == 0 ? _mm512_castps512_ps128(a) : (n) == 1 ? _mm512_extractf32x4_ps(a, 1) :                \
                       (n) == 2 ? _mm512_extractf32x4_ps(a, 2) : _mm512_extractf32x4_ps(a, 3))
typedef __m512 lanes;
LANES_2(less, REAL(_mm512_movm_epi32(_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ))))
LANES_2(equal, REAL(_mm512_movm_epi32(_mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ))))
LANES_2(whole_mul, REAL(_mm512_mullo_epi32(WHOLE(a), WHOLE(b))))
#elif defined(AG_USE_AVX2)
#define LANES 8
#define LANES_NAME "avx2"
#define X86(name) _mm256_##name
#define WHOLE(a) _mm256_castps_si256(a)
#define REAL(a) _mm256_castsi256_ps(a)
#define SIGNS(a) _mm256_movemask_ps(a)
#define QUARTER(a, n) ((n) == 0 ? _mm256_castps256_ps128(a) : _mm256_extractf128_ps(a, 1))
typedef __m256 lanes;
LANES_2(less, _mm256_cmp_ps(a, b, _CMP_LT_OQ))
LANES_2(equal, _mm256_cmp_ps(a, b, _CMP_EQ_OQ))
LANES_2(whole_mul, REAL(_mm256_mullo_epi32(WHOLE(a), WHOLE(b))))
#else
#define LANES 4
#define LANES_NAME "sse2"
#define X86(name) _mm_##name
#define WHOLE(a) _mm_castps_si128(a)
#define REAL(a) _mm_castsi128_ps(a)
#define SIGNS(a) _mm_movemask_ps(a)
#define QUARTER(a, n) (a)
typedef __m128 lanes;
static inline lanes lanes_of(float a, float b, float c, float d) { return _mm_setr_ps(a, b, c, d); }
LANES_2(less, _mm_cmplt_ps(a, b))
LANES_2(equal, _mm_cmpeq_ps(a, b))
static inline lanes lanes_whole_mul(lanes a, lanes b) {
    lanes even = REAL(_mm_mul_epu32(WHOLE(a), WHOLE(b)));
    lanes odd = REAL(_mm_mul_epu32(_mm_srli_epi64(WHOLE(a), 32), _mm_srli_epi64(WHOLE(b), 32)));
    return _mm_movelh_ps(_mm_unpacklo_ps(even, odd), _mm_unpackhi_ps(even, odd));
}
#endif

static inline lanes lanes_load(const ag_word *from) { return X86(loadu_ps)(&from->real); }
static inline void lanes_store(ag_word *to, lanes a) { X86(storeu_ps)(&to->real, a); }
static inline lanes lanes_bits(uint32_t bits) { return REAL(X86(set1_epi32)((int)bits)); }
#define LANES_CAN_STREAM
static inline uint32_t lanes_signs(lanes a) { return (uint32_t)SIGNS(a); }
static inline lanes lanes_left(lanes a, int by) { return REAL(X86(slli_epi32)(WHOLE(a), (uint8_t)by)); }
static inline lanes lanes_right(lanes a, int by) { return REAL(X86(srli_epi32)(WHOLE(a), (uint8_t)by)); }
LANES_2(add, X86(add_ps)(a, b))
LANES_2(sub, X86(sub_ps)(a, b))
LANES_2(mul, X86(mul_ps)(a, b))
LANES_2(div, X86(div_ps)(a, b))
LANES_2(min, X86(min_ps)(a, b))
LANES_2(max, X86(max_ps)(a, b))
LANES_1(sqrt, X86(sqrt_ps)(a))
LANES_2(and, X86(and_ps)(a, b))
LANES_2(or, X86(or_ps)(a, b))
LANES_2(xor, X86(xor_ps)(a, b))
LANES_2(unless, X86(andnot_ps)(a, b))
LANES_2(whole_add, REAL(X86(add_epi32)(WHOLE(a), WHOLE(b))))
LANES_2(whole_sub, REAL(X86(sub_epi32)(WHOLE(a), WHOLE(b))))
LANES_1(to_whole, REAL(X86(cvttps_epi32)(a)))
LANES_1(to_real, X86(cvtepi32_ps)(WHOLE(a)))

/* Turns four columns into quads of four words. Quad i holds row i, and with more lanes also rows i + 4 and so on. */
static inline void lanes_transpose(lanes quads[4], lanes a, lanes b, lanes c, lanes d) {
    lanes ab_low = X86(unpacklo_ps)(a, b), ab_high = X86(unpackhi_ps)(a, b);
    lanes cd_low = X86(unpacklo_ps)(c, d), cd_high = X86(unpackhi_ps)(c, d);
    quads[0] = X86(shuffle_ps)(ab_low, cd_low, 0x44);
    quads[1] = X86(shuffle_ps)(ab_low, cd_low, 0xee);
    quads[2] = X86(shuffle_ps)(ab_high, cd_high, 0x44);
    quads[3] = X86(shuffle_ps)(ab_high, cd_high, 0xee);
}

static inline void lanes_store_row(ag_word *to, const lanes quads[4], int row) {
    _mm_storeu_ps(&to->real, QUARTER(quads[row % 4], row / 4));
}

#elif defined(AG_USE_FOUR) && defined(AG_ARM64)
#include <arm_neon.h>

#define LANES 4
#define LANES_NAME "neon"
#define WHOLE(a) vreinterpretq_u32_f32(a)
#define REAL(a) vreinterpretq_f32_u32(a)
typedef float32x4_t lanes;
static inline lanes lanes_of(float a, float b, float c, float d) {
    const float each[4] = {a, b, c, d};
    return vld1q_f32(each);
}

static inline lanes lanes_load(const ag_word *from) { return vld1q_f32(&from->real); }
static inline void lanes_store(ag_word *to, lanes a) { vst1q_f32(&to->real, a); }
static inline lanes lanes_bits(uint32_t bits) { return REAL(vdupq_n_u32(bits)); }
static inline lanes lanes_left(lanes a, int by) { return REAL(vshlq_u32(WHOLE(a), vdupq_n_s32(by))); }
static inline lanes lanes_right(lanes a, int by) { return lanes_left(a, -by); }
static inline uint32_t lanes_signs(lanes a) {
    const int32_t places[4] = {0, 1, 2, 3};
    return vaddvq_u32(vshlq_u32(vshrq_n_u32(WHOLE(a), 31), vld1q_s32(places)));
}
LANES_2(add, vaddq_f32(a, b))
LANES_2(sub, vsubq_f32(a, b))
LANES_2(mul, vmulq_f32(a, b))
LANES_2(div, vdivq_f32(a, b))
/* NEON's own minimum and maximum differ from x86's on NaN and on zeros. */
LANES_2(min, vbslq_f32(vcltq_f32(a, b), a, b))
LANES_2(max, vbslq_f32(vcgtq_f32(a, b), a, b))
LANES_1(sqrt, vsqrtq_f32(a))
LANES_2(less, REAL(vcltq_f32(a, b)))
LANES_2(equal, REAL(vceqq_f32(a, b)))
LANES_2(and, REAL(vandq_u32(WHOLE(a), WHOLE(b))))
LANES_2(or, REAL(vorrq_u32(WHOLE(a), WHOLE(b))))
LANES_2(xor, REAL(veorq_u32(WHOLE(a), WHOLE(b))))
LANES_2(unless, REAL(vbicq_u32(WHOLE(b), WHOLE(a))))
LANES_2(whole_add, REAL(vaddq_u32(WHOLE(a), WHOLE(b))))
LANES_2(whole_sub, REAL(vsubq_u32(WHOLE(a), WHOLE(b))))
LANES_2(whole_mul, REAL(vmulq_u32(WHOLE(a), WHOLE(b))))
LANES_1(to_whole, vreinterpretq_f32_s32(vcvtq_s32_f32(a)))
LANES_1(to_real, vcvtq_f32_s32(vreinterpretq_s32_f32(a)))

static inline void lanes_transpose(lanes quads[4], lanes a, lanes b, lanes c, lanes d) {
    float32x4x2_t ac = vzipq_f32(a, c), bd = vzipq_f32(b, d);
    float32x4x2_t low = vzipq_f32(ac.val[0], bd.val[0]), high = vzipq_f32(ac.val[1], bd.val[1]);
    quads[0] = low.val[0];
    quads[1] = low.val[1];
    quads[2] = high.val[0];
    quads[3] = high.val[1];
}
static inline void lanes_store_row(ag_word *to, const lanes quads[4], int row) { lanes_store(to, quads[row]); }

#elif defined(AG_USE_FOUR) && defined(__wasm_simd128__)
#include <wasm_simd128.h>

#define LANES 4
#define LANES_NAME "simd128"
#define WHOLE(a) (a)
#define REAL(a) (a)
typedef v128_t lanes;
static inline lanes lanes_of(float a, float b, float c, float d) { return wasm_f32x4_make(a, b, c, d); }
static inline lanes lanes_load(const ag_word *from) { return wasm_v128_load(from); }
static inline void lanes_store(ag_word *to, lanes a) { wasm_v128_store(to, a); }
static inline lanes lanes_bits(uint32_t bits) { return wasm_u32x4_splat(bits); }
static inline lanes lanes_left(lanes a, int by) { return wasm_i32x4_shl(a, (uint32_t)by); }
static inline lanes lanes_right(lanes a, int by) { return wasm_u32x4_shr(a, (uint32_t)by); }
static inline uint32_t lanes_signs(lanes a) { return wasm_i32x4_bitmask(a); }
LANES_2(add, wasm_f32x4_add(a, b))
LANES_2(sub, wasm_f32x4_sub(a, b))
LANES_2(mul, wasm_f32x4_mul(a, b))
LANES_2(div, wasm_f32x4_div(a, b))
/* With their arguments swapped, these are x86's minimum and maximum, also on NaN and on zeros. */
LANES_2(min, wasm_f32x4_pmin(b, a))
LANES_2(max, wasm_f32x4_pmax(b, a))
LANES_1(sqrt, wasm_f32x4_sqrt(a))
LANES_2(less, wasm_f32x4_lt(a, b))
LANES_2(equal, wasm_f32x4_eq(a, b))
LANES_2(and, wasm_v128_and(a, b))
LANES_2(or, wasm_v128_or(a, b))
LANES_2(xor, wasm_v128_xor(a, b))
LANES_2(unless, wasm_v128_andnot(b, a))
LANES_2(whole_add, wasm_i32x4_add(a, b))
LANES_2(whole_sub, wasm_i32x4_sub(a, b))
LANES_2(whole_mul, wasm_i32x4_mul(a, b))
LANES_1(to_whole, wasm_i32x4_trunc_sat_f32x4(a))
LANES_1(to_real, wasm_f32x4_convert_i32x4(a))

static inline void lanes_transpose(lanes quads[4], lanes a, lanes b, lanes c, lanes d) {
    lanes ab_low = wasm_i32x4_shuffle(a, b, 0, 4, 1, 5), ab_high = wasm_i32x4_shuffle(a, b, 2, 6, 3, 7);
    lanes cd_low = wasm_i32x4_shuffle(c, d, 0, 4, 1, 5), cd_high = wasm_i32x4_shuffle(c, d, 2, 6, 3, 7);
    quads[0] = wasm_i64x2_shuffle(ab_low, cd_low, 0, 2);
    quads[1] = wasm_i64x2_shuffle(ab_low, cd_low, 1, 3);
    quads[2] = wasm_i64x2_shuffle(ab_high, cd_high, 0, 2);
    quads[3] = wasm_i64x2_shuffle(ab_high, cd_high, 1, 3);
}
static inline void lanes_store_row(ag_word *to, const lanes quads[4], int row) { lanes_store(to, quads[row]); }

#else
#include <math.h>

#define LANES 1
#define LANES_NAME "plain"
#define WHOLE(value) ((lanes){.bits = (value)})
#define REAL(value) ((lanes){.real = (value)})
typedef ag_word lanes;

static inline lanes lanes_load(const ag_word *from) { return *from; }
static inline void lanes_store(ag_word *to, lanes a) { *to = a; }
static inline lanes lanes_bits(uint32_t bits) { return WHOLE(bits); }
static inline uint32_t lanes_signs(lanes a) { return a.bits >> 31; }
static inline lanes lanes_left(lanes a, int by) { return WHOLE(a.bits << by); }
static inline lanes lanes_right(lanes a, int by) { return WHOLE(a.bits >> by); }
LANES_2(add, REAL(a.real + b.real))
LANES_2(sub, REAL(a.real - b.real))
LANES_2(mul, REAL(a.real * b.real))
LANES_2(div, REAL(a.real / b.real))
LANES_2(min, a.real < b.real ? a : b)
LANES_2(max, a.real > b.real ? a : b)
LANES_1(sqrt, REAL(sqrtf(a.real)))
LANES_2(less, WHOLE(a.real < b.real ? ~0u : 0))
LANES_2(equal, WHOLE(a.real == b.real ? ~0u : 0))
LANES_2(and, WHOLE(a.bits & b.bits))
LANES_2(or, WHOLE(a.bits | b.bits))
LANES_2(xor, WHOLE(a.bits ^ b.bits))
LANES_2(unless, WHOLE(~a.bits & b.bits))
LANES_2(whole_add, WHOLE(a.bits + b.bits))
LANES_2(whole_sub, WHOLE(a.bits - b.bits))
LANES_2(whole_mul, WHOLE(a.bits * b.bits))
LANES_1(to_whole, WHOLE(fabsf(a.real) < 0x1p31f ? (uint32_t)(int32_t)a.real : 0))
LANES_1(to_real, REAL((float)a.whole))

static inline void lanes_transpose(lanes quads[4], lanes a, lanes b, lanes c, lanes d) {
    quads[0] = a;
    quads[1] = b;
    quads[2] = c;
    quads[3] = d;
}
static inline void lanes_store_row(ag_word *to, const lanes quads[4], int row) {
    for (int i = 0; i < 4; i++)
        to[i] = quads[i + row];
}
#endif
// clang-format on

static inline lanes lanes_real(float value) {
    return lanes_bits((ag_word){.real = value}.bits);
}

/* For words that were just stored one by one. On x86, a wide load would wait until those stores reach the cache. */
static inline lanes lanes_load_fresh(const ag_word *from) {
#if LANES == 4 && defined(AG_X86)
    const volatile float *each = &from->real;
    return lanes_of(each[0], each[1], each[2], each[3]);
#else
    return lanes_load(from);
#endif
}

#define ALL_LANES (UINT32_MAX >> (32 - LANES))
#define LANES_CAN_COMPRESS (LANES == 16)

/* The chosen words come first. Unless LANES_CAN_COMPRESS, all must be chosen. */
static AG_ALWAYS_INLINE lanes lanes_load_some(const ag_word *from, uint32_t chosen) {
#if LANES_CAN_COMPRESS
    if (chosen != ALL_LANES)
        return _mm512_mask_compress_ps(lanes_load(from), (__mmask16)chosen, lanes_load(from));
#endif
    (void)chosen;
    return lanes_load(from);
}

/* All the rows of `width` transposed columns, as one record after another. */
static AG_ALWAYS_INLINE void lanes_store_rows(ag_word *to, const lanes *quads, int width) {
#ifdef AG_USE_AVX512
    /* Whole cache lines take a quarter of the stores, for one more transposition, of quarters. */
    int per_row = width / 4;
    AG_UNROLL
    for (int line = 0; line < per_row; line++, to += LANES) {
        lanes four[4];
        AG_UNROLL
        for (int i = 0; i < 4; i++)
            four[i] = quads[(4 * line + i) % per_row * 4 + (4 * line + i) / per_row];
        lanes low[2] = {_mm512_shuffle_f32x4(four[0], four[1], 0x44), _mm512_shuffle_f32x4(four[2], four[3], 0x44)};
        lanes high[2] = {_mm512_shuffle_f32x4(four[0], four[1], 0xee), _mm512_shuffle_f32x4(four[2], four[3], 0xee)};
        lanes_store(to, _mm512_shuffle_f32x4(low[0], low[1], 0x88));
        lanes_store(to + (size_t)width * 4, _mm512_shuffle_f32x4(low[0], low[1], 0xdd));
        lanes_store(to + (size_t)width * 8, _mm512_shuffle_f32x4(high[0], high[1], 0x88));
        lanes_store(to + (size_t)width * 12, _mm512_shuffle_f32x4(high[0], high[1], 0xdd));
    }
#else
    AG_UNROLL
    for (int row = 0; row < LANES; row++, to += width) {
        AG_UNROLL
        for (int i = 0; i < width; i += 4)
            lanes_store_row(to + i, quads + i, row);
    }
#endif
}

/* `table` is readable for eight words past any index. */
static inline lanes lanes_lookup(const ag_word *table, int size, lanes index) {
#if defined(AG_USE_AVX512)
    if (size <= 8)
        return _mm512_permutexvar_ps(WHOLE(index), _mm512_castps256_ps512(_mm256_loadu_ps(&table->real)));
    if (size <= 16)
        return _mm512_permutexvar_ps(WHOLE(index), lanes_load(table));
    __m256i low = _mm512_castsi512_si256(WHOLE(index)), high = _mm512_extracti32x8_epi32(WHOLE(index), 1);
    /* In halves, since unoptimised gcc warns about its own macro for the whole. */
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_i32gather_ps(&table->real, low, 4)),
                              _mm256_i32gather_ps(&table->real, high, 4), 1);
#elif defined(AG_USE_AVX2)
    if (size <= 8)
        return _mm256_permutevar8x32_ps(lanes_load(table), WHOLE(index));
    if (size <= 16)
        return _mm256_blendv_ps(_mm256_permutevar8x32_ps(lanes_load(table), WHOLE(index)),
                                _mm256_permutevar8x32_ps(lanes_load(table + 8), WHOLE(index)), lanes_left(index, 28));
    return _mm256_i32gather_ps(&table->real, WHOLE(index), 4);
#elif LANES == 4 && defined(AG_X86)
    (void)size;
    uint64_t low = (uint64_t)_mm_cvtsi128_si64(WHOLE(index));
    uint64_t high = (uint64_t)_mm_cvtsi128_si64(WHOLE(_mm_movehl_ps(index, index)));
    return lanes_of(table[(uint32_t)low].real, table[low >> 32].real, table[(uint32_t)high].real,
                    table[high >> 32].real);
#elif LANES == 4 && defined(__wasm_simd128__)
    (void)size;
    return lanes_of(table[wasm_u32x4_extract_lane(index, 0)].real, table[wasm_u32x4_extract_lane(index, 1)].real,
                    table[wasm_u32x4_extract_lane(index, 2)].real, table[wasm_u32x4_extract_lane(index, 3)].real);
#elif LANES == 4
    if (size <= 8) {
        uint8x16x2_t bytes = {{vld1q_u8((const uint8_t *)table), vld1q_u8((const uint8_t *)(table + 4))}};
        uint32x4_t places = vmlaq_n_u32(vdupq_n_u32(0x03020100u), WHOLE(index), 0x04040404u);
        return vreinterpretq_f32_u8(vqtbl2q_u8(bytes, vreinterpretq_u8_u32(places)));
    }
    lanes found = vld1q_dup_f32(&table[vgetq_lane_u32(WHOLE(index), 0)].real);
    found = vld1q_lane_f32(&table[vgetq_lane_u32(WHOLE(index), 1)].real, found, 1);
    found = vld1q_lane_f32(&table[vgetq_lane_u32(WHOLE(index), 2)].real, found, 2);
    return vld1q_lane_f32(&table[vgetq_lane_u32(WHOLE(index), 3)].real, found, 3);
#else
    (void)size;
    return table[index.bits];
#endif
}
