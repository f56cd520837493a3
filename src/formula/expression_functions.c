#include "formula/expression_functions.h"

#include "base/suggest.h"
#include "formula/clocks.h"
#include "formula/curve.h"

#include <math.h>
#include <string.h>

#define LN_2 0.693147180559945f
#define LOG2_E 1.44269504088896f

/* ---- Pieces ---- */

static ag_term same(ag_graph *g, ag_term a, ag_term b) {
    return ag_op2(g, AG_OP_EQUAL, a, b);
}

static ag_term is_zero(ag_graph *g, ag_term a) {
    return same(g, a, AG_ZERO);
}

static ag_term negated(ag_graph *g, ag_term a) {
    return ag_sub(g, AG_ZERO, a);
}

static ag_term floored(ag_graph *g, ag_term a) {
    return ag_op1(g, AG_OP_FLOOR, a);
}

static ag_term absolute(ag_graph *g, ag_term a) {
    return ag_op1(g, AG_OP_ABS, a);
}

static ag_term root(ag_graph *g, ag_term a) {
    return ag_op1(g, AG_OP_FINITE, ag_op1(g, AG_OP_SQRT, a));
}

static ag_term with_sign_of(ag_graph *g, ag_term size, ag_term sign) {
    ag_term negative = ag_less(g, sign, AG_ZERO);
    return ag_select(g, negative, negated(g, size), size);
}

static ag_term wave(ag_graph *g, ag_op op, ag_term radians) {
    return ag_op1(g, op, ag_repeating(g, ag_times(g, radians, 0.5f / AG_PI), AG_ONE));
}

static ag_term angle_of(ag_graph *g, ag_term y, ag_term x) {
    return ag_times(g, ag_op2(g, AG_OP_ATAN2, y, x), 2 * AG_PI);
}

static ag_term other_side(ag_graph *g, ag_term side) {
    return root(g, ag_sub(g, AG_ONE, ag_mul(g, side, side)));
}

static ag_term within_one(ag_graph *g, ag_term a, ag_term result) {
    return ag_select(g, ag_less(g, AG_ONE, absolute(g, a)), AG_ZERO, result);
}

static ag_term e_to(ag_graph *g, ag_term a, float factor) {
    return ag_op1(g, AG_OP_EXP2, ag_times(g, a, factor * LOG2_E));
}

/* (e^a `op` e^-a) / 2 */
static ag_term hyperbolic(ag_graph *g, ag_op op, ag_term a) {
    ag_term rising = e_to(g, a, 1);
    return ag_times(g, ag_op2(g, op, rising, e_to(g, a, -1)), 0.5f);
}

/* How far `a` is from `from` to `to`. */
static ag_term share(ag_graph *g, ag_term a, ag_term from, ag_term to) {
    ag_term part = ag_sub(g, a, from);
    return ag_div(g, part, ag_sub(g, to, from));
}

/* Exact at both ends, which ag_lerp is not. */
static ag_term blend(ag_graph *g, ag_term from, ag_term to, ag_term part) {
    ag_term rest = ag_mul(g, from, ag_sub(g, AG_ONE, part));
    return ag_add(g, ag_mul(g, to, part), rest);
}

/* ---- Functions of one component ---- */

#define EACH(name, result)                                                                                             \
    static ag_term each_##name(ag_graph *g, const ag_term *x) {                                                        \
        return result;                                                                                                 \
    }

EACH(add, ag_add(g, x[0], x[1]))
EACH(subtract, ag_sub(g, x[0], x[1]))
EACH(multiply, ag_mul(g, x[0], x[1]))
EACH(divide, ag_div(g, x[0], x[1]))
EACH(less, ag_less(g, x[0], x[1]))
EACH(greater, ag_less(g, x[1], x[0]))
EACH(at_most, is_zero(g, ag_less(g, x[1], x[0])))
EACH(at_least, is_zero(g, ag_less(g, x[0], x[1])))
EACH(equal, same(g, x[0], x[1]))
EACH(unequal, is_zero(g, same(g, x[0], x[1])))
EACH(negation, is_zero(g, x[0]))
EACH(truth, is_zero(g, is_zero(g, x[0])))
EACH(both, ag_select(g, x[0], each_truth(g, x + 1), AG_ZERO))
EACH(either, ag_select(g, x[0], AG_ONE, each_truth(g, x + 1)))
EACH(choose, ag_select(g, x[0], x[1], x[2]))
EACH(radians, ag_times(g, x[0], AG_PI / 180))
EACH(degrees, ag_times(g, x[0], 180 / AG_PI))
EACH(sin, wave(g, AG_OP_SIN, x[0]))
EACH(cos, wave(g, AG_OP_COS, x[0]))
EACH(asin, within_one(g, x[0], angle_of(g, x[0], other_side(g, x[0]))))
EACH(acos, within_one(g, x[0], angle_of(g, other_side(g, x[0]), x[0])))
EACH(atan, angle_of(g, x[0], x[1]))
EACH(sinh, hyperbolic(g, AG_OP_SUB, x[0]))
EACH(cosh, hyperbolic(g, AG_OP_ADD, x[0]))
EACH(exp, e_to(g, x[0], 1))
EACH(exp2, ag_op1(g, AG_OP_EXP2, x[0]))
EACH(log2, ag_op1(g, AG_OP_LOG2, x[0]))
EACH(log, ag_times(g, each_log2(g, x), LN_2))
EACH(sqrt, root(g, x[0]))
EACH(inversesqrt, ag_div(g, AG_ONE, root(g, x[0])))
EACH(abs, absolute(g, x[0]))
EACH(sign, with_sign_of(g, each_truth(g, x), x[0]))
EACH(floor, floored(g, x[0]))
EACH(ceil, negated(g, floored(g, negated(g, x[0]))))
EACH(trunc, with_sign_of(g, floored(g, absolute(g, x[0])), x[0]))
EACH(round, with_sign_of(g, floored(g, ag_plus(g, absolute(g, x[0]), 0.49999997f)), x[0]))
EACH(fract, ag_wrap(g, x[0], AG_ONE))
EACH(mod, ag_select(g, x[1], ag_wrap(g, x[0], x[1]), AG_ZERO))
EACH(min, ag_op2(g, AG_OP_MIN, x[0], x[1]))
EACH(max, ag_op2(g, AG_OP_MAX, x[0], x[1]))
EACH(clamp, ag_op3(g, AG_OP_CLAMP, x[0], x[1], x[2]))
EACH(saturate, ag_saturate(g, x[0]))
EACH(smoothstep, ag_smooth(g, ag_saturate(g, share(g, x[2], x[0], x[1]))))
EACH(ease, ag_ease_by_slopes(g, ag_saturate(g, x[0]), x[1], x[2]))
EACH(itself, ((void)g, x[0]))
EACH(mix, blend(g, x[0], x[1], x[2]))
EACH(remap, blend(g, x[3], x[4], share(g, x[0], x[1], x[2])))

static ag_term each_one_of(ag_graph *g, const ag_term *x) {
    ag_term first = is_zero(g, x[0]);
    return is_zero(g, same(g, first, is_zero(g, x[1])));
}

static ag_term each_tan(ag_graph *g, const ag_term *x) {
    ag_term sine = each_sin(g, x);
    return ag_div(g, sine, each_cos(g, x));
}

static ag_term each_tanh(ag_graph *g, const ag_term *x) {
    ag_term size = absolute(g, x[0]);
    ag_term small = e_to(g, ag_op2(g, AG_OP_MIN, size, ag_number(g, 20)), -2);
    ag_term top = ag_sub(g, AG_ONE, small);
    return with_sign_of(g, ag_div(g, top, ag_add(g, AG_ONE, small)), x[0]);
}

/* GLSL leaves a negative base open. As in C, a whole exponent works; any other gives 0. */
static ag_term each_pow(ag_graph *g, const ag_term *x) {
    float known;
    if (ag_is_constant(g, x[1], &known) && known >= 0 && known <= 8 && known == floorf(known)) {
        ag_term product = AG_ONE;
        for (int i = 0; i < (int)known; i++)
            product = ag_mul(g, product, x[0]);
        return product;
    }
    ag_term size = ag_op1(g, AG_OP_EXP2, ag_mul(g, x[1], ag_op1(g, AG_OP_LOG2, absolute(g, x[0]))));
    ag_term odd = ag_wrap(g, ag_times(g, x[1], 0.5f), AG_ONE);
    ag_term if_whole = ag_select(g, odd, negated(g, size), size);
    ag_term if_negative = ag_select(g, ag_wrap(g, x[1], AG_ONE), AG_ZERO, if_whole);
    ag_term unless_zero = ag_select(g, ag_less(g, x[0], AG_ZERO), if_negative, size);
    return ag_select(g, x[0], unless_zero, is_zero(g, x[1]));
}

/* ---- Functions of whole vectors ---- */

#define WHOLE(type, name, result)                                                                                      \
    static type whole_##name(ag_graph *g, const ag_vec *x, int width) {                                                \
        (void)width;                                                                                                   \
        return result;                                                                                                 \
    }

static ag_term length_of(ag_graph *g, ag_vec a, int width) {
    return width == 1 ? absolute(g, a.at[0]) : root(g, ag_dot(g, a, a));
}

static ag_term all_same(ag_graph *g, ag_vec a, ag_vec b) {
    ag_term all = AG_ONE;
    for (int i = 0; i < 4; i++)
        all = ag_mul(g, all, same(g, a.at[i], b.at[i]));
    return all;
}

WHOLE(ag_term, dot, ag_dot(g, x[0], x[1]))
WHOLE(ag_term, length, length_of(g, x[0], width))
WHOLE(ag_term, distance, length_of(g, ag_vec_along(g, x[0], x[1], ag_number(g, -1)), width))
WHOLE(ag_term, equal, all_same(g, x[0], x[1]))
WHOLE(ag_term, unequal, is_zero(g, all_same(g, x[0], x[1])))
WHOLE(ag_term, any, is_zero(g, all_same(g, x[0], ag_splat(AG_ZERO))))
WHOLE(ag_term, noise, ag_noise(g, x->at[0], x->at[1], x->at[2]))
WHOLE(ag_vec, normalize, ag_vec_op(g, AG_OP_DIV, x[0], ag_splat(length_of(g, x[0], width))))
WHOLE(ag_vec, cross, ag_cross(g, x[0], x[1]))
WHOLE(ag_vec, rotate, ag_rotate_in_turn(g, x[0], x[1]))
WHOLE(ag_vec, reflect, ag_vec_along(g, x[0], x[1], ag_times(g, ag_dot(g, x[0], x[1]), -2)))

static ag_vec whole_refract(ag_graph *g, const ag_vec *x, int width) {
    (void)width;
    ag_term ratio = x[2].at[0], facing = ag_dot(g, x[0], x[1]);
    ag_term side = ag_sub(g, AG_ONE, ag_mul(g, facing, facing));
    ag_term square = ag_sub(g, AG_ONE, ag_mul(g, ratio, ag_mul(g, ratio, side)));
    ag_term through = root(g, square);
    ag_term bend = negated(g, ag_add(g, ag_mul(g, ratio, facing), through));
    ag_vec ray = ag_vec_along(g, ag_vec_scale(g, x[0], ratio), x[1], bend);
    return ag_vec_scale(g, ray, is_zero(g, ag_less(g, square, AG_ZERO)));
}

static ag_vec whole_faceforward(ag_graph *g, const ag_vec *x, int width) {
    (void)width;
    ag_term against = ag_less(g, ag_dot(g, x[1], x[2]), AG_ZERO);
    return ag_vec_scale(g, x[0], ag_select(g, against, AG_ONE, ag_number(g, -1)));
}

static ag_term whole_all(ag_graph *g, const ag_vec *x, int width) {
    ag_term all = AG_ONE;
    for (int i = 0; i < width; i++)
        all = ag_select(g, x->at[i], all, AG_ZERO);
    return all;
}

/* ---- The table ---- */

// clang-format off
#define ON_EACH(name, count, function) {name, count, count, AG_FIT_EACH, .each = each_##function}
#define ON_NUMBERS(name, count, function) {name, count, count, AG_FIT_NUMBERS, .each = each_##function}
#define TO_VECTOR(name, count, function) {name, count, count, AG_FIT_EACH, .to_vector = whole_##function}
#define TO_NUMBER(name, count, function) {name, count, count, AG_FIT_EACH, .to_number = whole_##function}
#define GLSL(name, count) {#name, count, count, AG_FIT_EACH, .each = each_##name}

static const ag_function functions[] = {
    ON_EACH("+", 2, add), ON_EACH("-", 2, subtract), ON_EACH("*", 2, multiply), ON_EACH("/", 2, divide),
    ON_EACH("%", 2, mod), ON_EACH("?", 3, choose), TO_NUMBER("==", 2, equal), TO_NUMBER("!=", 2, unequal),
    ON_NUMBERS("<", 2, less), ON_NUMBERS(">", 2, greater), ON_NUMBERS("<=", 2, at_most), ON_NUMBERS(">=", 2, at_least),
    ON_NUMBERS("!", 1, negation), ON_NUMBERS("&&", 2, both), ON_NUMBERS("||", 2, either), ON_NUMBERS("^^", 2, one_of),

    GLSL(radians, 1), GLSL(degrees, 1), GLSL(sin, 1), GLSL(cos, 1), GLSL(tan, 1), GLSL(asin, 1), GLSL(acos, 1),
    {"atan", 1, 2, AG_FIT_EACH, .each = each_atan}, GLSL(sinh, 1), GLSL(cosh, 1), GLSL(tanh, 1),
    GLSL(pow, 2), GLSL(exp, 1), GLSL(log, 1), GLSL(exp2, 1), GLSL(log2, 1), GLSL(sqrt, 1), GLSL(inversesqrt, 1),
    GLSL(abs, 1), GLSL(sign, 1), GLSL(floor, 1), GLSL(ceil, 1), GLSL(trunc, 1), GLSL(round, 1), GLSL(fract, 1),
    GLSL(mod, 2), GLSL(min, 2), GLSL(max, 2), GLSL(clamp, 3), GLSL(saturate, 1), GLSL(mix, 3),
    ON_EACH("step", 2, at_most), GLSL(smoothstep, 3), GLSL(remap, 5), GLSL(ease, 3),

    TO_NUMBER("length", 1, length), TO_NUMBER("distance", 2, distance), TO_NUMBER("dot", 2, dot),
    {"cross", 2, 2, AG_FIT_VEC3, .to_vector = whole_cross}, TO_VECTOR("normalize", 1, normalize),
    {"rotate", 2, 2, AG_FIT_VEC3, .to_vector = whole_rotate},
    TO_VECTOR("reflect", 2, reflect), TO_VECTOR("refract", 3, refract), TO_VECTOR("faceforward", 3, faceforward),

    ON_EACH("lessThan", 2, less), ON_EACH("greaterThan", 2, greater), ON_EACH("lessThanEqual", 2, at_most),
    ON_EACH("greaterThanEqual", 2, at_least), ON_EACH("equal", 2, equal), ON_EACH("notEqual", 2, unequal),
    ON_EACH("not", 1, negation), TO_NUMBER("any", 1, any), TO_NUMBER("all", 1, all),

    {"float", 1, 1, AG_FIT_JOINED, .each = each_itself}, {"int", 1, 1, AG_FIT_JOINED, .each = each_trunc},
    {"bool", 1, 1, AG_FIT_JOINED, .each = each_truth}, {"vec2", 2, 2, AG_FIT_JOINED, .each = each_itself},
    {"vec3", 3, 3, AG_FIT_JOINED, .each = each_itself}, {"vec4", 4, 4, AG_FIT_JOINED, .each = each_itself},
    {"noise", 1, 3, AG_FIT_JOINED, .to_number = whole_noise},
};

/* What other languages call them. */
static const char *const foreign_names[][2] = {
    {"lerp", "mix"}, {"frac", "fract"}, {"fmod", "mod"}, {"atan2", "atan"}, {"rsqrt", "inversesqrt"},
    {"rand", "random"}, {"map", "remap"}, {"float2", "vec2"}, {"float3", "vec3"}, {"float4", "vec4"},
};
// clang-format on

const ag_function *ag_function_named(const char *name) {
    for (int i = 0; i < AG_COUNT_OF(functions); i++)
        if (strcmp(functions[i].name, name) == 0)
            return &functions[i];
    return NULL;
}

const char *ag_function_name(int index) {
    for (int i = 0; i < AG_COUNT_OF(functions); i++)
        if (functions[i].name[0] >= 'a' && functions[i].name[0] <= 'z' && index-- == 0)
            return functions[i].name;
    return index == 0 ? "integral" : NULL;
}

const char *ag_nearest_function(const char *word) {
    for (int i = 0; i < AG_COUNT_OF(foreign_names); i++)
        if (strcmp(foreign_names[i][0], word) == 0)
            return foreign_names[i][1];
    const char *best = ag_nearer(word, "random", ag_nearer(word, "integral", NULL));
    for (int i = 0; i < AG_COUNT_OF(functions); i++)
        best = ag_nearer(word, functions[i].name, best);
    return best;
}
