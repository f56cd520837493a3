#include "effect/binding.h"

#include "base/hash.h"
#include "effect/curve.h"

ag_node ag_random(ag_scope *scope, const char *purpose, int index) {
    ag_node salt = ag_bits(scope->graph, ag_hash_pair(ag_hash_text(purpose), (uint32_t)index));
    return ag_op2(scope->graph, AG_OP_RANDOM, scope->variables.key, salt);
}

static ag_vec literal(ag_graph *graph, const float values[4]) {
    ag_vec result;
    for (int i = 0; i < 4; i++)
        result.at[i] = ag_number(graph, values[i]);
    return result;
}

static ag_expression build_binding(ag_scope *scope, const ag_param *param) {
    ag_expression bound = {.width = 1};
    /* It passed at load, so only memory can fail here. */
    if (!ag_expression_build(scope->graph, scope->effect, &scope->variables, param->bind, &bound, NULL))
        scope->graph->failed = true;
    return bound;
}

ag_node ag_latch_value(ag_scope *scope, ag_latch latch) {
    if (latch.component == AG_LATCH_OVER)
        return ag_register_leaf(scope->graph, latch.param->over_component);
    return build_binding(scope, latch.param).nodes[latch.component];
}

/* `value`, or the column that holds what it was at the item's birth. */
static ag_node latched(ag_scope *scope, const ag_param *param, int component, ag_node value) {
    ag_latches *latches = scope->latches;
    if (!param->latch || !latches)
        return value;
    int index = 0;
    while (index < latches->list.count &&
           (latches->list.data[index].param != param || latches->list.data[index].component != component))
        index++;
    if (!AG_RESERVE(scope->graph->memory, latches->list, index + 1)) {
        scope->graph->failed = true;
        return AG_ZERO;
    }
    latches->list.data[index] = (ag_latch){param, component};
    latches->list.count = AG_MAX(latches->list.count, index + 1);
    return ag_leaf(scope->graph, AG_OP_COLUMN, latches->first_column + (uint32_t)index);
}

static ag_node curve_input(ag_scope *scope, const ag_param *param) {
    ag_graph *graph = scope->graph;
    ag_node at = param->over == AG_OVER_TIME ? scope->variables.time : scope->variables.life;
    if (param->over == AG_OVER_REGISTER) {
        at = latched(scope, param, AG_LATCH_OVER, ag_latch_value(scope, (ag_latch){param, AG_LATCH_OVER}));
        scope->reads |= (uint64_t)1 << param->over_component;
    } else {
        scope->uses_clock = true;
    }
    float period = param->keys[param->key_count - 1].at;
    if (!param->loop || period <= 0)
        return at;
    /* The clock itself repeats in ticks, so that a loop is as sharp after a month as at first. */
    if (at == ag_leaf(graph, AG_OP_CLOCK, 0))
        return ag_leaf(graph, AG_OP_CLOCK, (ag_word){.real = period}.bits);
    return ag_times(graph, ag_fract(graph, ag_div(graph, at, ag_number(graph, period))), period);
}

/* A vector's components are drawn apart. A size keeps its shape, and a colour stays between the two. */
static ag_vec draw_from_range(ag_scope *scope, const ag_param *param) {
    ag_vec low = literal(scope->graph, param->value), high = literal(scope->graph, param->max);
    if (scope->pick != AG_PICK_RANDOM)
        return scope->pick == AG_PICK_MIN ? low : high;
    bool together = param->info->type == AG_TYPE_SIZE || param->info->type == AG_TYPE_COLOR;
    for (int i = 0; i < ag_type_width(param->info->type); i++)
        low.at[i] = ag_lerp(scope->graph, low.at[i], high.at[i], ag_random(scope, param->info->name, together ? 0 : i));
    return low;
}

static ag_vec apply_binding(ag_scope *scope, const ag_param *param, ag_vec base) {
    ag_graph *graph = scope->graph;
    ag_expression bound = build_binding(scope, param);
    scope->reads |= bound.reads;
    scope->uses_clock |= bound.uses_clock;
    scope->uses_random |= bound.uses_random;
    for (int i = 0; i < ag_type_width(param->info->type) && (i < bound.width || bound.width == 1); i++) {
        int component = bound.width == 1 ? 0 : i;
        ag_node value = latched(scope, param, component, bound.nodes[component]);
        if (param->info->type == AG_TYPE_POINT && param->mode != AG_MODE_MULTIPLY)
            value = ag_op2(graph, AG_OP_DIV, value, ag_number(graph, scope->to_game[i]));
        if (param->mode != AG_MODE_REPLACE)
            value = ag_op2(graph, param->mode == AG_MODE_ADD ? AG_OP_ADD : AG_OP_MUL, base.at[i], value);
        base.at[i] = value;
    }
    return base;
}

/* Literals were checked at load, so only a binding or an ease that overshoots can pass a limit. */
static bool can_stray(const ag_param *param) {
    return param->bind || (param->base == AG_BASE_CURVE && param->ease >= AG_EASE_FAMILIES);
}

ag_vec ag_resolve_or(ag_scope *scope, const ag_param *param, ag_vec fallback) {
    ag_graph *graph = scope->graph;
    const ag_param_info *info = param->info;
    ag_vec result = param->base == AG_BASE_VALUE   ? literal(graph, param->value)
                    : param->base == AG_BASE_RANGE ? draw_from_range(scope, param)
                    : param->base == AG_BASE_CURVE ? ag_curve(graph, param, curve_input(scope, param))
                                                   : fallback;
    if (param->bind)
        result = apply_binding(scope, param, result);
    ag_node min = ag_number(graph, info->min), max = ag_number(graph, info->max);
    for (int i = 0; can_stray(param) && i < ag_type_width(info->type); i++)
        result.at[i] = ag_op3(graph, AG_OP_CLAMP, result.at[i], min, max);
    if (info->type == AG_TYPE_COUNT)
        result.at[0] = ag_op1(graph, AG_OP_FLOOR, ag_plus(graph, result.at[0], 0.5f));
    return result;
}

ag_vec ag_resolve(ag_scope *scope, const ag_param *param) {
    /* Shared code may ask for a parameter that this kind lacks. Its value is zero. */
    if (!param->info)
        return (ag_vec){{AG_ZERO}};
    return ag_resolve_or(scope, param, literal(scope->graph, param->info->initial));
}

ag_node ag_resolve_bytes(ag_scope *scope, const ag_param *color, ag_node opacity) {
    if (color->base == AG_BASE_CURVE && !can_stray(color))
        return ag_curve_bytes(scope->graph, color, curve_input(scope, color), opacity);
    ag_vec value = ag_resolve(scope, color);
    return ag_op4(scope->graph, AG_OP_BYTES, value.at[0], value.at[1], value.at[2],
                  ag_mul(scope->graph, value.at[3], opacity));
}
