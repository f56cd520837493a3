#include "formula/expression_functions.h"

#include "base/error.h"
#include "base/suggest.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define LN_2 0.693147180559945f
#define LOG2_E 1.44269504088896f

/* ---- Pieces ---- */

static ag_term finite_or_zero(ag_graph *g, ag_term a) {
    return ag_op1(g, AG_OP_FINITE, a);
}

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
    return finite_or_zero(g, ag_op1(g, AG_OP_SQRT, a));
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

static ag_term each_sinh(ag_graph *g, const ag_term *x) {
    ag_term rising = e_to(g, x[0], 1);
    return ag_times(g, ag_sub(g, rising, e_to(g, x[0], -1)), 0.5f);
}

static ag_term each_cosh(ag_graph *g, const ag_term *x) {
    ag_term rising = e_to(g, x[0], 1);
    return ag_times(g, ag_add(g, rising, e_to(g, x[0], -1)), 0.5f);
}

static ag_term each_tanh(ag_graph *g, const ag_term *x) {
    ag_term size = absolute(g, x[0]);
    ag_term small = e_to(g, ag_op2(g, AG_OP_MIN, size, ag_number(g, 20)), -2);
    ag_term top = ag_sub(g, AG_ONE, small);
    return with_sign_of(g, ag_div(g, top, ag_add(g, AG_ONE, small)), x[0]);
}

static ag_term each_smoothstep(ag_graph *g, const ag_term *x) {
    ag_term t = ag_saturate(g, share(g, x[2], x[0], x[1]));
    ag_term square = ag_mul(g, t, t);
    return ag_mul(g, square, ag_plus(g, ag_times(g, t, -2), 3));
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

static ag_quantity number(ag_term term) {
    return (ag_quantity){{term}, 1};
}

static ag_term dot(ag_graph *g, const ag_quantity *a, const ag_quantity *b) {
    ag_term sum = ag_mul(g, a->terms[0], b->terms[0]);
    for (int i = 1; i < a->width; i++)
        sum = ag_add(g, ag_mul(g, a->terms[i], b->terms[i]), sum);
    return sum;
}

/* a + b * factor */
static ag_quantity shifted(ag_graph *g, ag_quantity a, const ag_quantity *b, ag_term factor) {
    for (int i = 0; i < a.width; i++)
        a.terms[i] = ag_add(g, ag_mul(g, b->terms[i], factor), a.terms[i]);
    return a;
}

static ag_quantity scaled(ag_graph *g, ag_quantity a, ag_term factor) {
    for (int i = 0; i < a.width; i++)
        a.terms[i] = ag_mul(g, a.terms[i], factor);
    return a;
}

static ag_quantity whole_itself(ag_graph *g, const ag_quantity *x) {
    (void)g;
    return x[0];
}

static ag_quantity whole_dot(ag_graph *g, const ag_quantity *x) {
    return number(dot(g, x, x + 1));
}

static ag_quantity whole_length(ag_graph *g, const ag_quantity *x) {
    return number(x->width == 1 ? absolute(g, x->terms[0]) : root(g, dot(g, x, x)));
}

static ag_quantity whole_distance(ag_graph *g, const ag_quantity *x) {
    ag_quantity gap = shifted(g, x[0], x + 1, ag_number(g, -1));
    return whole_length(g, &gap);
}

static ag_quantity whole_normalize(ag_graph *g, const ag_quantity *x) {
    ag_term length = whole_length(g, x).terms[0];
    ag_quantity unit = x[0];
    for (int i = 0; i < unit.width; i++)
        unit.terms[i] = ag_div(g, unit.terms[i], length);
    return unit;
}

static ag_quantity whole_cross(ag_graph *g, const ag_quantity *x) {
    ag_quantity across = {.width = 3};
    for (int i = 0; i < 3; i++) {
        ag_term first = ag_mul(g, x[0].terms[(i + 1) % 3], x[1].terms[(i + 2) % 3]);
        across.terms[i] = ag_sub(g, first, ag_mul(g, x[0].terms[(i + 2) % 3], x[1].terms[(i + 1) % 3]));
    }
    return across;
}

static ag_quantity whole_reflect(ag_graph *g, const ag_quantity *x) {
    return shifted(g, x[0], x + 1, ag_times(g, dot(g, x, x + 1), -2));
}

static ag_quantity whole_refract(ag_graph *g, const ag_quantity *x) {
    ag_term ratio = x[2].terms[0], facing = dot(g, x, x + 1);
    ag_term side = ag_sub(g, AG_ONE, ag_mul(g, facing, facing));
    ag_term square = ag_sub(g, AG_ONE, ag_mul(g, ratio, ag_mul(g, ratio, side)));
    ag_term through = root(g, square);
    ag_term bend = negated(g, ag_add(g, ag_mul(g, ratio, facing), through));
    ag_quantity ray = shifted(g, scaled(g, x[0], ratio), x + 1, bend);
    return scaled(g, ray, is_zero(g, ag_less(g, square, AG_ZERO)));
}

static ag_quantity whole_faceforward(ag_graph *g, const ag_quantity *x) {
    ag_term against = ag_less(g, dot(g, x + 1, x + 2), AG_ZERO);
    return scaled(g, x[0], ag_select(g, against, AG_ONE, ag_number(g, -1)));
}

static ag_quantity whole_equal(ag_graph *g, const ag_quantity *x) {
    ag_term all = AG_ONE;
    for (int i = 0; i < x->width; i++)
        all = ag_mul(g, all, same(g, x[0].terms[i], x[1].terms[i]));
    return number(all);
}

static ag_quantity whole_unequal(ag_graph *g, const ag_quantity *x) {
    return number(is_zero(g, whole_equal(g, x).terms[0]));
}

static ag_quantity whole_any(ag_graph *g, const ag_quantity *x) {
    const ag_quantity with_zero[] = {x[0], {.width = x->width}};
    return whole_unequal(g, with_zero);
}

static ag_quantity whole_all(ag_graph *g, const ag_quantity *x) {
    ag_term all = AG_ONE;
    for (int i = 0; i < x->width; i++)
        all = ag_select(g, x->terms[i], all, AG_ZERO);
    return number(all);
}

static ag_quantity whole_noise(ag_graph *g, const ag_quantity *x) {
    return number(ag_noise(g, x->terms[0], x->terms[1], x->terms[2]));
}

/* ---- The table ---- */

// clang-format off
#define ON_EACH(name, count, function) {name, count, count, AG_FIT_EACH, each_##function, NULL}
#define ON_NUMBERS(name, count, function) {name, count, count, AG_FIT_NUMBERS, each_##function, NULL}
#define ON_WHOLE(name, count, function) {name, count, count, AG_FIT_EACH, NULL, whole_##function}
#define GLSL(name, count) {#name, count, count, AG_FIT_EACH, each_##name, NULL}

static const ag_function functions[] = {
    ON_EACH("+", 2, add), ON_EACH("-", 2, subtract), ON_EACH("*", 2, multiply), ON_EACH("/", 2, divide),
    ON_EACH("%", 2, mod), ON_EACH("?", 3, choose), ON_WHOLE("==", 2, equal), ON_WHOLE("!=", 2, unequal),
    ON_NUMBERS("<", 2, less), ON_NUMBERS(">", 2, greater), ON_NUMBERS("<=", 2, at_most), ON_NUMBERS(">=", 2, at_least),
    ON_NUMBERS("!", 1, negation), ON_NUMBERS("&&", 2, both), ON_NUMBERS("||", 2, either), ON_NUMBERS("^^", 2, one_of),

    GLSL(radians, 1), GLSL(degrees, 1), GLSL(sin, 1), GLSL(cos, 1), GLSL(tan, 1), GLSL(asin, 1), GLSL(acos, 1),
    {"atan", 1, 2, AG_FIT_EACH, each_atan, NULL}, GLSL(sinh, 1), GLSL(cosh, 1), GLSL(tanh, 1),
    GLSL(pow, 2), GLSL(exp, 1), GLSL(log, 1), GLSL(exp2, 1), GLSL(log2, 1), GLSL(sqrt, 1), GLSL(inversesqrt, 1),
    GLSL(abs, 1), GLSL(sign, 1), GLSL(floor, 1), GLSL(ceil, 1), GLSL(trunc, 1), GLSL(round, 1), GLSL(fract, 1),
    GLSL(mod, 2), GLSL(min, 2), GLSL(max, 2), GLSL(clamp, 3), GLSL(saturate, 1), GLSL(mix, 3),
    ON_EACH("step", 2, at_most), GLSL(smoothstep, 3), GLSL(remap, 5),

    ON_WHOLE("length", 1, length), ON_WHOLE("distance", 2, distance), ON_WHOLE("dot", 2, dot),
    {"cross", 2, 2, AG_FIT_VEC3, NULL, whole_cross}, ON_WHOLE("normalize", 1, normalize),
    ON_WHOLE("reflect", 2, reflect), ON_WHOLE("refract", 3, refract), ON_WHOLE("faceforward", 3, faceforward),

    ON_EACH("lessThan", 2, less), ON_EACH("greaterThan", 2, greater), ON_EACH("lessThanEqual", 2, at_most),
    ON_EACH("greaterThanEqual", 2, at_least), ON_EACH("equal", 2, equal), ON_EACH("notEqual", 2, unequal),
    ON_EACH("not", 1, negation), ON_WHOLE("any", 1, any), ON_WHOLE("all", 1, all),

    {"float", 1, 1, AG_FIT_JOINED, NULL, whole_itself}, {"int", 1, 1, AG_FIT_JOINED, each_trunc, NULL},
    {"bool", 1, 1, AG_FIT_JOINED, each_truth, NULL}, {"vec2", 2, 2, AG_FIT_JOINED, NULL, whole_itself},
    {"vec3", 3, 3, AG_FIT_JOINED, NULL, whole_itself}, {"vec4", 4, 4, AG_FIT_JOINED, NULL, whole_itself},
    {"noise", 1, 3, AG_FIT_JOINED, NULL, whole_noise},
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

const char *ag_nearest_function(const char *word) {
    for (int i = 0; i < AG_COUNT_OF(foreign_names); i++)
        if (strcmp(foreign_names[i][0], word) == 0)
            return foreign_names[i][1];
    const char *best = ag_nearer(word, "random", ag_nearer(word, "integral", NULL));
    for (int i = 0; i < AG_COUNT_OF(functions); i++)
        best = ag_nearer(word, functions[i].name, best);
    return best;
}

const char *ag_width_name(int width) {
    static const char *const names[] = {"nothing", "a number", "a vec2", "a vec3", "a vec4"};
    return names[width];
}

/* ---- Applying one ---- */

/* The most that a term's size can be, looking `depth` steps back. It is not finite where the term might not be. */
static float size_bound(const ag_graph *graph, const ag_variables *variables, ag_term term, int depth) {
    float value;
    if (ag_is_constant(graph, term, &value))
        return fabsf(value);
    if (term == variables->life || term == variables->age || term == variables->time)
        return term == variables->age || term == variables->time ? 1e11f : 1;
    const ag_operation *made = &graph->terms.data[term];
    if (made->op == AG_OP_RANDOM || made->op == AG_OP_LESS || made->op == AG_OP_EQUAL)
        return 1;
    if (made->op == AG_OP_SIN || made->op == AG_OP_COS || made->op == AG_OP_NOISE)
        return 2;
    if (made->op == AG_OP_FINITE || made->op == AG_OP_INSTANCE)
        return FLT_MAX;
    float in[3];
    for (int i = 0; i < 3; i++) {
        in[i] = depth > 0 ? size_bound(graph, variables, made->inputs[i], depth - 1) : INFINITY;
        if (!isfinite(in[i]))
            return INFINITY;
    }
    switch (made->op) {
    case AG_OP_ADD:
    case AG_OP_SUB:
        return in[0] + in[1];
    case AG_OP_MUL:
    case AG_OP_MUL_ADD:
        return in[0] * in[1] + in[2];
    case AG_OP_MIN:
    case AG_OP_MAX:
    case AG_OP_ABS:
    case AG_OP_FLOOR:
        return ceilf(AG_MAX(in[0], in[1]));
    case AG_OP_CLAMP:
    case AG_OP_SELECT:
        return AG_MAX(in[1], in[2]);
    default:
        return INFINITY;
    }
}

static bool fit_joined(const ag_function *function, const ag_quantity *arguments, int count, ag_quantity *joined,
                       ag_error *error) {
    *joined = (ag_quantity){.width = 0};
    for (int i = 0; i < count; i++) {
        if (joined->width == function->most)
            return ag_fail(error, AG_ERROR_CONTENT, NULL, "%s is given too many components", function->name);
        for (int j = 0; j < arguments[i].width && joined->width < function->most; j++)
            joined->terms[joined->width++] = arguments[i].terms[j];
    }
    if (joined->width == 1)
        while (joined->width < function->least)
            joined->terms[joined->width++] = joined->terms[0];
    return joined->width >= function->least || ag_fail(error, AG_ERROR_CONTENT, NULL, "%s needs %d components, not %d",
                                                       function->name, function->least, joined->width);
}

static bool check_count(const ag_function *function, int count, ag_error *error) {
    if (count >= function->least && count <= function->most)
        return true;
    if (function->least < function->most)
        return ag_fail(error, AG_ERROR_CONTENT, NULL, "%s takes %d or %d arguments, not %d", function->name,
                       function->least, function->most, count);
    return ag_fail(error, AG_ERROR_CONTENT, NULL, "%s takes %d argument%s, not %d", function->name, function->least,
                   function->least == 1 ? "" : "s", count);
}

/* Brings every argument to one width. One that is left out, as in atan(y), is 1. */
static bool fit_alike(const ag_function *function, const ag_quantity *arguments, int count, ag_quantity *fitted,
                      ag_error *error) {
    if (!check_count(function, count, error))
        return false;
    int width = 1, only = function->fit == AG_FIT_VEC3 ? 3 : 1;
    for (int i = 0; i < count; i++) {
        int given = arguments[i].width;
        if (function->fit != AG_FIT_EACH && given != only)
            return ag_fail(error, AG_ERROR_CONTENT, NULL, "'%s' takes %s, not %s", function->name, ag_width_name(only),
                           ag_width_name(given));
        if (given != 1 && width != 1 && given != width)
            return ag_fail(error, AG_ERROR_CONTENT, NULL, "'%s' cannot combine %s with %s", function->name,
                           ag_width_name(width), ag_width_name(given));
        width = AG_MAX(width, given);
    }
    for (int i = 0; i < function->most; i++) {
        ag_quantity given = i < count ? arguments[i] : number(AG_ONE);
        fitted[i].width = width;
        for (int j = 0; j < width; j++)
            fitted[i].terms[j] = given.terms[given.width == 1 ? 0 : j];
    }
    return true;
}

static ag_quantity apply_to_each(ag_graph *graph, const ag_function *function, const ag_quantity *fitted) {
    ag_quantity result = {.width = fitted->width};
    for (int j = 0; j < result.width; j++) {
        ag_term components[AG_MAX_ARGUMENTS];
        for (int i = 0; i < AG_MAX_ARGUMENTS; i++)
            components[i] = fitted[i].terms[j];
        result.terms[j] = function->each(graph, components);
    }
    return result;
}

bool ag_function_apply(ag_graph *graph, const ag_variables *variables, const ag_function *function,
                       const ag_quantity *arguments, int count, ag_quantity *result, ag_error *error) {
    ag_quantity fitted[AG_MAX_ARGUMENTS] = {{.width = 0}};
    if (!(function->fit == AG_FIT_JOINED ? fit_joined : fit_alike)(function, arguments, count, fitted, error))
        return false;
    *result = function->whole ? function->whole(graph, fitted) : apply_to_each(graph, function, fitted);
    for (int j = 0; j < result->width; j++)
        if (!isfinite(size_bound(graph, variables, result->terms[j], 4)))
            result->terms[j] = finite_or_zero(graph, result->terms[j]);
    return true;
}
