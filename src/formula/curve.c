#include "formula/curve.h"

#include <float.h>
#include <math.h>

enum {
    QUAD,
    CUBIC,
    SINE,
    EXPO,
    BACK,
    ELASTIC,
    BOUNCE
};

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

static ag_term ease_in(ag_graph *graph, int family, ag_term t) {
    ag_term square = ag_mul(graph, t, t);
    switch (family) {
    case QUAD:
        return square;
    case CUBIC:
        return ag_mul(graph, square, t);
    case SINE:
        return ag_sub(graph, AG_ONE, ag_op1(graph, AG_OP_COS, ag_times(graph, t, 0.25f)));
    case EXPO:
        return doubling(graph, t);
    case BACK: /* dips by a tenth */
        return ag_mul(graph, square, ag_plus(graph, ag_times(graph, ag_plus(graph, t, -1), 2.70158f), 1));
    case ELASTIC: {
        ag_term swing = ag_op1(graph, AG_OP_COS, ag_times(graph, ag_plus(graph, t, -1), 1 / 0.3f));
        return ag_mul(graph, doubling(graph, t), swing);
    }
    default:
        return bounces(graph, t);
    }
}

static ag_term ease(ag_graph *graph, int kind, ag_term t) {
    if (kind == AG_EASE_LINEAR)
        return t;
    if (kind == AG_EASE_SMOOTH) {
        ag_term square = ag_mul(graph, t, t);
        return ag_mul(graph, square, ag_plus(graph, ag_times(graph, t, -2), 3));
    }
    int family = (kind - AG_EASE_FAMILIES) / 3, form = (kind - AG_EASE_FAMILIES) % 3;
    if (form == 0)
        return ease_in(graph, family, t);
    ag_term left = ag_sub(graph, AG_ONE, t);
    if (form == 1)
        return ag_sub(graph, AG_ONE, ease_in(graph, family, left));
    ag_term half = ag_times(graph, ease_in(graph, family, ag_times(graph, ag_op2(graph, AG_OP_MIN, t, left), 2)), 0.5f);
    ag_term in_first_half = ag_less(graph, t, left);
    return ag_select(graph, in_first_half, half, ag_sub(graph, AG_ONE, half));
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
static ag_term find_key(ag_graph *graph, const ag_param *param, ag_term at, ag_term *share) {
    const ag_key *keys = param->keys;
    int count = param->key_count, starts, spans;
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

/* Adds a table of one component: its value at each of `count` keys, and its rise to the next. NULL if memory runs out.
 */
static const ag_word *add_ramp(ag_graph *graph, const ag_param *param, int component, int count, int *table) {
    const ag_key *keys = param->keys;
    ag_word *words = ag_table_add(graph, count, table);
    for (int i = 0; words && i < count; i++) {
        words[i].real = keys[i].value[component] + 0.0f;
        words[ag_table_stride(count) + i].real =
            keys[AG_MIN(i + 1, param->key_count - 1)].value[component] - words[i].real;
    }
    return words;
}

static ag_term blend_keys(ag_graph *graph, const ag_param *param, int component, ag_term key, ag_term share) {
    int count = param->key_count, table;
    const ag_word *words = add_ramp(graph, param, component, count, &table);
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
    bool one_slope;
} place;

static place find_place(ag_graph *graph, const ag_param *param, ag_term at) {
    const ag_key *keys = param->keys;
    bool stepped = param->ease == AG_EASE_STEP;
    place found = {.one_slope = param->key_count == 2 && !stepped && reciprocal(keys[1].at - keys[0].at) > 0};
    if (found.one_slope)
        found.share =
            ag_saturate(graph, ag_times(graph, ag_plus(graph, at, -keys[0].at), reciprocal(keys[1].at - keys[0].at)));
    else
        found.key = find_key(graph, param, at, &found.share);
    found.share = stepped ? AG_ZERO : ease(graph, param->ease, found.share);
    return found;
}

ag_vec ag_curve(ag_graph *graph, const ag_param *param, ag_term at) {
    const ag_key *keys = param->keys;
    place found = find_place(graph, param, at);
    ag_vec result = {{AG_ZERO}};
    for (int i = 0; i < ag_type_width(param->info->type); i++) {
        if (found.one_slope)
            result.at[i] =
                ag_plus(graph, ag_times(graph, found.share, keys[1].value[i] - keys[0].value[i]), keys[0].value[i]);
        else
            result.at[i] = blend_keys(graph, param, i, found.key, found.share);
    }
    return result;
}

ag_term ag_curve_bytes(ag_graph *graph, const ag_param *param, ag_term at, ag_term opacity) {
    place found = find_place(graph, param, at);
    int count = found.one_slope ? 1 : param->key_count, tables[4];
    for (int i = 0; i < 4; i++)
        if (!add_ramp(graph, param, i, count, &tables[i]))
            return AG_ZERO;
    return ag_table_op(graph, AG_OP_TINT, tables[0], count, found.key, found.share, opacity);
}
