#include "formula/curve.h"

#include <float.h>
#include <math.h>

// clang-format off
#define FAMILY(ROW, name, shape) ROW("in_" name, shape, IN) ROW("out_" name, shape, OUT) ROW("in_out_" name, shape, IN_OUT)
#define EASES(ROW) \
    ROW("linear", LINEAR, IN) ROW("step", STEP, IN) ROW("smooth", SMOOTH, IN) \
    FAMILY(ROW, "quad", QUAD) FAMILY(ROW, "cubic", CUBIC) FAMILY(ROW, "sine", SINE) FAMILY(ROW, "expo", EXPO) \
    FAMILY(ROW, "back", BACK) FAMILY(ROW, "elastic", ELASTIC) FAMILY(ROW, "bounce", BOUNCE)
#define NAME(name, shape, ends) name,
#define MEANING(name, shape, ends) {AG_EASE_##shape, AG_EASE_##ends, {0}},
// clang-format on

const char *const ag_ease_names[] = {EASES(NAME) NULL};
const ag_ease ag_eases[] = {EASES(MEANING)};

/* Rises from 0 to 1, doubling every tenth. */
static ag_term doubling(ag_graph *graph, ag_term t) {
    return ag_times(graph, ag_plus(graph, ag_op1(graph, AG_OP_EXP2, ag_times(graph, t, 10)), -1), 1.0f / 1023);
}

/* Four arcs of one gravity, each half as long as the next; the last is cut at its top. */
static ag_term bounces(ag_graph *graph, ag_term t) {
    static const float tops[] = {0.5f / 11, 2.0f / 11, 5.0f / 11, 1};
    static const float heights[] = {1.0f / 64, 1.0f / 16, 0.25f, 1};
    ag_term highest = AG_ZERO;
    for (int i = 0; i < AG_COUNT_OF(tops); i++) {
        ag_term from_top = ag_plus(graph, t, -tops[i]);
        ag_term fall = ag_times(graph, ag_mul(graph, from_top, from_top), -121.0f / 16);
        highest = ag_op2(graph, AG_OP_MAX, highest, ag_plus(graph, fall, heights[i]));
    }
    return highest;
}

static ag_term ease_in(ag_graph *graph, ag_ease_shape shape, ag_term t) {
    ag_term square = ag_mul(graph, t, t);
    switch (shape) {
    case AG_EASE_LINEAR:
    case AG_EASE_SLOPES: /* those differ from key to key, and are applied later */
        return t;
    case AG_EASE_STEP:
        return AG_ZERO;
    case AG_EASE_SMOOTH:
        return ag_smooth(graph, t);
    case AG_EASE_QUAD:
        return square;
    case AG_EASE_CUBIC:
        return ag_mul(graph, square, t);
    case AG_EASE_SINE:
        return ag_sub(graph, AG_ONE, ag_op1(graph, AG_OP_COS, ag_times(graph, t, 0.25f)));
    case AG_EASE_EXPO:
        return doubling(graph, t);
    case AG_EASE_BACK: /* dips by a tenth */
        return ag_mul(graph, square, ag_plus(graph, ag_times(graph, ag_plus(graph, t, -1), 2.70158f), 1));
    case AG_EASE_ELASTIC: {
        ag_term swing = ag_op1(graph, AG_OP_COS, ag_times(graph, ag_plus(graph, t, -1), 1 / 0.3f));
        return ag_mul(graph, doubling(graph, t), swing);
    }
    default:
        return bounces(graph, t);
    }
}

static ag_term eased(ag_graph *graph, ag_ease ease, ag_term t) {
    if (ease.ends == AG_EASE_IN)
        return ease_in(graph, ease.shape, t);
    ag_term left = ag_sub(graph, AG_ONE, t);
    if (ease.ends == AG_EASE_OUT)
        return ag_sub(graph, AG_ONE, ease_in(graph, ease.shape, left));
    ag_term half =
        ag_times(graph, ease_in(graph, ease.shape, ag_times(graph, ag_op2(graph, AG_OP_MIN, t, left), 2)), 0.5f);
    ag_term in_first_half = ag_less(graph, t, left);
    return ag_select(graph, in_first_half, half, ag_sub(graph, AG_ONE, half));
}

ag_term ag_ease_by_slopes(ag_graph *graph, ag_term share, ag_term first, ag_term last) {
    ag_term left = ag_sub(graph, AG_ONE, share);
    ag_term bend =
        ag_sub(graph, ag_mul(graph, left, ag_plus(graph, first, -1)), ag_mul(graph, share, ag_plus(graph, last, -1)));
    return ag_add(graph, ag_mul(graph, ag_mul(graph, share, left), bend), share);
}

static bool all_alike(const ag_word *words, int size) {
    for (int i = 1; i < size; i++)
        if (words[i].bits != words[0].bits)
            return false;
    return true;
}

ag_term ag_lookup(ag_graph *graph, int table, int size, ag_term index) {
    const ag_word *words = graph->tables.data + table;
    return all_alike(words, size) ? ag_bits(graph, words[0].bits)
                                  : ag_table_op(graph, AG_OP_LOOKUP, table, size, index, AG_ZERO, AG_ZERO);
}

static float reciprocal(float span) {
    return span > FLT_MIN ? 1 / span : 0;
}

/* Which key `at` has reached, and how far it is towards the next. */
static ag_term find_key(ag_graph *graph, const ag_curve *curve, ag_term at, ag_term *share) {
    const ag_key *keys = curve->keys;
    int count = curve->key_count, starts, spans;
    ag_word *words = ag_table_add(graph, count, &starts);
    /* A key counts as reached within rounding, so that a step at 0.3 falls on frame 3 of 10. */
    for (int i = 0; words && i < count; i++)
        words[i].real = keys[i].at - fabsf(keys[i].at) * 2 * FLT_EPSILON;
    starts = words ? ag_table_share(graph, starts, count) : 0;
    words = ag_table_add(graph, count, &spans);
    if (!words)
        return *share = AG_ZERO;
    for (int i = 0; i < count; i++) {
        words[i].real = keys[i].at;
        words[ag_table_stride(count) + i].real = i + 1 < count ? reciprocal(keys[i + 1].at - keys[i].at) : 0;
    }
    ag_term key = ag_table_op(graph, AG_OP_SEARCH, starts, count, at, AG_ZERO, AG_ZERO);
    *share = ag_table_op(graph, AG_OP_BETWEEN, ag_table_share(graph, spans, count), count, key, at, AG_ZERO);
    return key;
}

/* Adds a table of one component's value at each of `count` keys, and its rise to the next. NULL if memory runs out. */
static const ag_word *add_ramp(ag_graph *graph, const ag_curve *curve, int component, int count, int *table) {
    const ag_key *keys = curve->keys;
    ag_word *words = ag_table_add(graph, count, table);
    for (int i = 0; words && i < count; i++) {
        words[i].real = keys[i].value[component] + 0.0f;
        words[ag_table_stride(count) + i].real =
            keys[AG_MIN(i + 1, curve->key_count - 1)].value[component] - words[i].real;
    }
    return words;
}

static ag_term blend_keys(ag_graph *graph, const ag_curve *curve, int component, ag_term key, ag_term share) {
    int count = curve->key_count, table;
    const ag_word *words = add_ramp(graph, curve, component, count, &table);
    if (!words)
        return AG_ZERO;
    bool is_flat = share == AG_ZERO || all_alike(words, count);
    table = ag_table_share(graph, table, count);
    if (is_flat)
        return ag_lookup(graph, table, count, key);
    return ag_table_op(graph, AG_OP_RAMP, table, count, key, share, AG_ZERO);
}

/* Where a curve is: past which key, and how far towards the next after easing. */
typedef struct place {
    ag_term key, share;
    bool one_slope; /* there are two keys, so no table is needed and `key` is AG_ZERO */
} place;

bool ag_stays_between_keys(const ag_curve *curve) {
    for (const ag_key *key = curve->keys; key < curve->keys + curve->key_count - 1; key++)
        if (key->ease.shape != AG_EASE_LINEAR && key->ease.shape != AG_EASE_STEP && key->ease.shape != AG_EASE_SMOOTH)
            return false;
    return true;
}

/* The last key leads nowhere, so it counts as the one before. */
static ag_ease ease_of(const ag_curve *curve, int key) {
    return curve->keys[AG_MAX(AG_MIN(key, curve->key_count - 2), 0)].ease;
}

static bool has_ease(const ag_curve *curve, int key, ag_ease ease) {
    ag_ease own = ease_of(curve, key);
    return (own.shape == AG_EASE_SLOPES ? AG_EASE_LINEAR : own.shape) == ease.shape && own.ends == ease.ends;
}

/* 1, which changes nothing, for a key with a named ease. */
static ag_term slope_by_key(ag_graph *graph, const ag_curve *curve, ag_term key, int end) {
    bool has_any = false;
    for (int i = 0; i < curve->key_count; i++)
        has_any |= ease_of(curve, i).shape == AG_EASE_SLOPES;
    int table;
    ag_word *words = has_any ? ag_table_add(graph, curve->key_count, &table) : NULL;
    for (int i = 0; words && i < curve->key_count; i++)
        words[i].real = ease_of(curve, i).shape == AG_EASE_SLOPES ? ease_of(curve, i).slopes[end] : 1;
    return words ? ag_lookup(graph, table, curve->key_count, key) : AG_ONE;
}

/* Each ease that the curve uses is worked out, and the key chooses among them. */
static ag_term ease_by_key(ag_graph *graph, const ag_curve *curve, place found) {
    ag_term share = eased(graph, curve->keys->ease, found.share);
    for (const ag_ease *ease = ag_eases; ease < ag_eases + AG_COUNT_OF(ag_eases); ease++) {
        int count = curve->key_count, first = 0, table;
        while (first < count && !has_ease(curve, first, *ease))
            first++;
        ag_word *words = first > 0 && first < count ? ag_table_add(graph, count, &table) : NULL;
        if (!words)
            continue;
        for (int key = first; key < count; key++)
            words[key].real = has_ease(curve, key, *ease);
        share = ag_select(graph, ag_lookup(graph, table, count, found.key), eased(graph, *ease, found.share), share);
    }
    ag_term first = slope_by_key(graph, curve, found.key, 0), last = slope_by_key(graph, curve, found.key, 1);
    return first == AG_ONE && last == AG_ONE ? share : ag_ease_by_slopes(graph, share, first, last);
}

static place find_place(ag_graph *graph, const ag_curve *curve, ag_term at) {
    const ag_key *keys = curve->keys;
    AG_ASSERT(curve->key_count > 0 && curve->width >= 1 && curve->width <= 4);
    bool stepped = keys->ease.shape == AG_EASE_STEP;
    place found = {.one_slope = curve->key_count == 2 && !stepped && reciprocal(keys[1].at - keys[0].at) > 0};
    if (found.one_slope)
        found.share =
            ag_saturate(graph, ag_times(graph, ag_plus(graph, at, -keys[0].at), reciprocal(keys[1].at - keys[0].at)));
    else
        found.key = find_key(graph, curve, at, &found.share);
    found.share = ease_by_key(graph, curve, found);
    return found;
}

ag_vec ag_curve_at(ag_graph *graph, const ag_curve *curve, ag_term at) {
    const ag_key *keys = curve->keys;
    place found = find_place(graph, curve, at);
    ag_vec result = {{AG_ZERO}};
    for (int i = 0; i < curve->width; i++) {
        if (found.one_slope)
            result.at[i] =
                ag_plus(graph, ag_times(graph, found.share, keys[1].value[i] - keys[0].value[i]), keys[0].value[i]);
        else
            result.at[i] = blend_keys(graph, curve, i, found.key, found.share);
    }
    return result;
}

ag_term ag_curve_bytes(ag_graph *graph, const ag_curve *curve, ag_term at, ag_term opacity) {
    AG_ASSERT(curve->width == 4 && ag_stays_between_keys(curve));
    place found = find_place(graph, curve, at);
    int count = found.one_slope ? 1 : curve->key_count, tables[4];
    for (int i = 0; i < 4; i++)
        if (!add_ramp(graph, curve, i, count, &tables[i]))
            return AG_ZERO;
    return ag_table_op(graph, AG_OP_TINT, tables[0], count, found.key, found.share, opacity);
}
