#include "effect/binding.h"

#include "base/hash.h"

ag_term ag_random(ag_scope *scope, const char *purpose, int index) {
    ag_term salt = ag_bits(scope->graph, ag_hash_pair(ag_hash_text(purpose), (uint32_t)index));
    return ag_op2(scope->graph, AG_OP_RANDOM, scope->variables.key, salt);
}

void ag_place_scope(ag_scope *scope, ag_vec position) {
    scope->position = position;
    scope->variables.position = ag_vec_op(scope->graph, AG_OP_MUL, position, scope->to_game);
}

static ag_vec literal(ag_graph *graph, const float values[4]) {
    ag_vec result;
    for (int i = 0; i < 4; i++)
        result.at[i] = ag_number(graph, values[i]);
    return result;
}

/* A place, moved from the lens's centre by a factor. A factor of 1 leaves all its bits. */
static ag_term magnify(const ag_scope *scope, int axis, ag_term place, ag_term factor) {
    ag_graph *graph = scope->graph;
    return ag_add(graph, place,
                  ag_mul(graph, ag_sub(graph, place, scope->centre.at[axis]), ag_plus(graph, factor, -1)));
}

/* The file sees the pose's speed through the lens too. */
static ag_variables variables_of_file(const ag_scope *scope) {
    ag_variables seen = scope->variables;
    ag_term inverse = ag_op2(scope->graph, AG_OP_DIV, AG_ONE, scope->lens);
    seen.velocity = ag_vec_scale(scope->graph, seen.velocity, inverse);
    seen.speed = ag_mul(scope->graph, seen.speed, inverse);
    return seen;
}

static ag_expression build_expression(const ag_scope *scope, const ag_variables *variables, const ag_param *param) {
    ag_expression bound;
    /* The text passed at load. If memory runs out, only the graph fails. */
    bool parsed = ag_expression_build(scope->graph, variables, param->bind, &bound, NULL);
    AG_ASSERT(parsed);
    return bound;
}

/* Nonzero if a set of register components has any of these. */
static ag_term has_any(ag_graph *graph, ag_vec set, uint64_t components) {
    ag_term any = AG_ZERO;
    for (int half = 0; half < 2; half++) {
        uint32_t bits = (uint32_t)(components >> half * 32);
        if (bits && set.at[half] != AG_ZERO)
            any = ag_op2(graph, AG_OP_OR, any, ag_op2(graph, AG_OP_AND, set.at[half], ag_bits(graph, bits)));
    }
    return ag_op1(graph, AG_OP_TO_REAL, any);
}

static ag_term is_set(const ag_scope *scope, uint64_t components) {
    return has_any(scope->graph, scope->set_by_game, components);
}

/* The registers, with the defaults of vectors converted to the game's coordinates. */
static void find_game_registers(const ag_scope *scope, ag_term registers[AG_COMPONENT_COUNT]) {
    ag_graph *graph = scope->graph;
    const ag_effect_def *effect = scope->effect;
    for (int i = 0; i < AG_COMPONENT_COUNT; i++)
        registers[i] = ag_leaf(graph, AG_OP_REGISTER, (uint32_t)i);
    for (const ag_constant_info *name = effect->constants; name < effect->constants + effect->constant_count; name++) {
        for (int axis = 0; name->count > 1 && axis < AG_MIN(name->count, 3); axis++) {
            ag_term own = ag_leaf(graph, AG_OP_REGISTER, (uint32_t)(name->first + axis));
            ag_term converted = ag_mul(graph, own, scope->to_game.at[axis]);
            registers[name->first + axis] =
                ag_select(graph, is_set(scope, (uint64_t)1 << (name->first + axis)), own, converted);
        }
    }
}

static bool is_shifted(const ag_scope *scope) {
    return scope->origin.pieces[0].at[0] != AG_ZERO;
}

/* A bound point as its file sees it, from the origin. `unshifted` is that at an origin of zero. */
static ag_vec build_original(const ag_scope *scope, const ag_param *param, ag_vec unshifted) {
    ag_variables of_file = scope->variables;
    for (int axis = 0; axis < 3; axis++)
        of_file.position.at[axis] = ag_to_original(scope->graph, &scope->origin, axis, scope->position.at[axis]);
    int clocks = of_file.paces ? of_file.paces->count : 0;
    ag_vec value = build_expression(scope, &of_file, param).value;
    if (!of_file.paces || of_file.paces->count == clocks)
        return value;
    /* An `integral` of the position would need one more clock than the emitters have. */
    of_file.paces->count = clocks;
    return unshifted;
}

/* The same in the present world if it is the pose's position plus something; else -1. */
static ag_term follow_pose(const ag_scope *scope, ag_term original, int axis) {
    ag_term now = scope->position.at[axis];
    return ag_move_anchor(scope->graph, original, ag_to_original(scope->graph, &scope->origin, axis, now), now);
}

/* One axis of a bound point that reads nothing which the game has set, wherever the origin is. */
static ag_term follow_origin(const ag_scope *scope, const ag_param *param, const ag_expression *in_file, int axis) {
    int from = in_file->width == 1 ? 0 : axis;
    if (!is_shifted(scope))
        return in_file->value.at[from];
    ag_term value = build_original(scope, param, in_file->value).at[from], by_pose = follow_pose(scope, value, axis);
    if (scope->hands_down || ag_binds_place(param))
        value = by_pose >= 0        ? by_pose
                : scope->hands_down ? value
                                    : ag_to_present(scope->graph, &scope->origin, axis, value);
    return ag_select(scope->graph, has_any(scope->graph, scope->placed, in_file->reads[from] & in_file->places),
                     in_file->value.at[from], value);
}

ag_term ag_hands_down_present(const ag_scope *scope, const ag_param *param, int component) {
    if (!is_shifted(scope) || !param->bind || param->mode == AG_MODE_MULTIPLY)
        return AG_ZERO;
    ag_variables unpaced = scope->variables; /* only what it reads matters, which must not add a clock */
    unpaced.paces = NULL;
    ag_expression bound = build_expression(scope, &unpaced, param);
    int from = bound.width == 1 ? 0 : component;
    if (param->info->type == AG_TYPE_POINT &&
        follow_pose(scope, build_original(scope, param, bound.value).at[from], component) >= 0)
        return AG_ONE;
    ag_vec present = ag_vec_op(scope->graph, AG_OP_OR, scope->set_by_game, scope->placed);
    return has_any(scope->graph, present, bound.reads[from] & bound.places);
}

/* A point is in the game's coordinates once the game has set a place that it reads, and until then in the file's. */
static ag_expression build_point(const ag_scope *scope, const ag_param *param) {
    ag_graph *graph = scope->graph;
    ag_term registers[AG_COMPONENT_COUNT];
    ag_variables of_game = scope->variables;
    find_game_registers(scope, registers);
    of_game.registers = registers;
    ag_term inverse = ag_op2(graph, AG_OP_DIV, AG_ONE, scope->lens);
    ag_scope of_file = *scope;
    of_file.variables = variables_of_file(scope);
    for (int axis = 0; axis < 3; axis++)
        of_file.position.at[axis] = magnify(scope, axis, scope->position.at[axis], inverse);
    of_file.variables.position = of_file.position;
    ag_expression in_file = build_expression(scope, &of_file.variables, param), point = in_file;
    ag_expression in_game = build_expression(scope, &of_game, param);
    point.width = in_file.width == 2 ? 2 : 3;
    for (int axis = 0; axis < point.width; axis++) {
        int from = in_file.width == 1 ? 0 : axis;
        ag_term converted = ag_op2(graph, AG_OP_DIV, in_game.value.at[from], scope->to_game.at[axis]);
        ag_term own = follow_origin(&of_file, param, &in_file, axis);
        /* The lens leaves the game's places alone. A nested effect puts it on all that it is handed. */
        ag_term *lensed = scope->hands_down ? &converted : &own, factor = scope->hands_down ? inverse : scope->lens;
        *lensed = ag_binds_place(param) ? magnify(scope, axis, *lensed, factor) : ag_mul(graph, *lensed, factor);
        point.value.at[axis] = ag_select(graph, is_set(scope, in_file.reads[from] & in_file.places), converted, own);
    }
    return point;
}

static ag_expression build_binding(const ag_scope *scope, const ag_param *param) {
    bool is_place = param->info->type == AG_TYPE_POINT && param->mode != AG_MODE_MULTIPLY;
    ag_variables of_file = variables_of_file(scope);
    return is_place ? build_point(scope, param) : build_expression(scope, &of_file, param);
}

ag_term ag_latch_value(ag_scope *scope, ag_latch latch) {
    if (latch.component == AG_LATCH_OVER)
        return ag_leaf(scope->graph, AG_OP_REGISTER, (uint32_t)latch.param->over_component);
    return build_binding(scope, latch.param).value.at[latch.component];
}

/* `value`, or the column that holds what it was at the item's birth. */
static ag_term latched(ag_scope *scope, const ag_param *param, int component, ag_term value) {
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
    uint32_t identity = ag_hash_pair(ag_hash_text(param->info->name), (uint32_t)(8 * param->entry + component));
    identity = ag_hash_pair(identity, component == AG_LATCH_OVER ? 0 : ag_hash_text(param->bind));
    latches->list.data[index] = (ag_latch){param, component, identity};
    latches->list.count = AG_MAX(latches->list.count, index + 1);
    return ag_leaf(scope->graph, AG_OP_COLUMN, latches->first_column + (uint32_t)index);
}

static ag_term curve_input(ag_scope *scope, const ag_param *param) {
    ag_graph *graph = scope->graph;
    ag_term at = param->over == AG_OVER_TIME  ? scope->variables.time
                 : param->over == AG_OVER_AGE ? scope->variables.age
                                              : scope->variables.life;
    if (param->over == AG_OVER_REGISTER) {
        at = latched(scope, param, AG_LATCH_OVER, ag_leaf(graph, AG_OP_REGISTER, (uint32_t)param->over_component));
        scope->reads |= (uint64_t)1 << param->over_component;
    } else {
        scope->uses_clock = true;
    }
    float period = param->curve.keys[param->curve.key_count - 1].at;
    if (!param->loop || period <= 0)
        return at;
    /* The clock itself repeats in ticks, so that a loop is as sharp after a month as at first. */
    if (at == ag_clock(graph, 0))
        return ag_leaf(graph, AG_OP_CYCLE, (ag_word){.real = period}.bits);
    return ag_wrap(graph, at, ag_number(graph, period));
}

/* A value or a curve. */
static ag_vec plain_base(ag_scope *scope, const ag_param *param) {
    return param->base == AG_BASE_CURVE ? ag_curve_at(scope->graph, &param->curve, curve_input(scope, param))
                                        : literal(scope->graph, param->value);
}

static ag_vec end_of_range(ag_scope *scope, const ag_param *param, int end) {
    if (!param->ends)
        return literal(scope->graph, end ? param->max : param->value);
    ag_vec value = plain_base(scope, &param->ends[end]);
    if (param->info->type == AG_TYPE_COUNT)
        value.at[0] = ag_op1(scope->graph, AG_OP_FLOOR, ag_plus(scope->graph, value.at[0], 0.5f));
    return value;
}

/* A vector's components are drawn apart. A size keeps its shape, and a colour stays between the two. Each
 * whole number of a count is equally likely. */
static ag_vec draw_from_range(ag_scope *scope, const ag_param *param) {
    ag_graph *graph = scope->graph;
    ag_vec low = end_of_range(scope, param, 0), high = end_of_range(scope, param, 1);
    if (scope->pick != AG_PICK_RANDOM)
        return scope->pick == AG_PICK_MIN ? low : high;
    bool together = param->info->type == AG_TYPE_SIZE || param->info->type == AG_TYPE_COLOR;
    bool is_whole = param->info->type == AG_TYPE_COUNT ||
                    (param->info->type == AG_TYPE_SWITCH && param->value[0] == 0 && param->max[0] == 1);
    if (is_whole && param->ends) { /* curves may cross */
        ag_term least = ag_op2(graph, AG_OP_MIN, low.at[0], high.at[0]);
        high.at[0] = ag_op2(graph, AG_OP_MAX, low.at[0], high.at[0]);
        low.at[0] = least;
    }
    for (int i = 0; i < ag_type_width(param->info->type); i++) {
        ag_term share = ag_random(scope, param->info->name, 4 * param->entry + (together ? 0 : i));
        low.at[i] = ag_lerp(graph, low.at[i], ag_plus(graph, high.at[i], is_whole), share);
    }
    if (is_whole)
        low.at[0] = ag_op2(graph, AG_OP_MIN, ag_op1(graph, AG_OP_FLOOR, low.at[0]), high.at[0]);
    return low;
}

/* A point that a file writes belongs to the world. Its binding brings the axes before `first` to the present. */
static ag_vec place_base(const ag_scope *scope, const ag_param *param, ag_vec base, int first) {
    bool is_written = param->info->type == AG_TYPE_POINT && param->base != AG_BASE_DEFAULT && !scope->hands_down;
    for (int axis = 0; is_written && axis < 3; axis++)
        base.at[axis] =
            axis < first
                ? ag_mul(scope->graph, base.at[axis], scope->lens)
                : magnify(scope, axis, ag_to_present(scope->graph, &scope->origin, axis, base.at[axis]), scope->lens);
    return base;
}

static ag_vec apply_binding(ag_scope *scope, const ag_param *param, ag_vec base) {
    ag_graph *graph = scope->graph;
    ag_expression bound = build_binding(scope, param);
    scope->reads |= ag_all_reads(&bound);
    scope->uses_clock |= bound.uses_clock;
    scope->uses_random |= bound.uses_random;
    base = place_base(scope, param, base, ag_binds_place(param) ? bound.width : 0);
    for (int i = 0; i < ag_type_width(param->info->type) && (i < bound.width || bound.width == 1); i++) {
        int component = bound.width == 1 ? 0 : i;
        ag_term value = latched(scope, param, component, bound.value.at[component]);
        if (param->mode == AG_MODE_MULTIPLY && param->info->type == AG_TYPE_POINT && !scope->hands_down)
            value = ag_scale_from_origin(graph, &scope->origin, i, base.at[i], value);
        else if (param->mode != AG_MODE_REPLACE)
            value = ag_op2(graph, param->mode == AG_MODE_ADD ? AG_OP_ADD : AG_OP_MUL, base.at[i], value);
        base.at[i] = value;
    }
    return base;
}

/* Literals were checked at load, so only a binding, an ease that overshoots or ends that cross can pass a limit. */
static bool can_stray(const ag_param *param) {
    return param->bind || param->ends || (param->base == AG_BASE_CURVE && !ag_stays_between_keys(&param->curve));
}

ag_vec ag_resolve_or(ag_scope *scope, const ag_param *param, ag_vec fallback) {
    ag_graph *graph = scope->graph;
    const ag_param_info *info = param->info;
    AG_ASSERT(info && ag_type_width(info->type) > 0);
    ag_vec result = param->base == AG_BASE_DEFAULT ? fallback
                    : param->base == AG_BASE_RANGE ? draw_from_range(scope, param)
                                                   : plain_base(scope, param);
    result = param->bind ? apply_binding(scope, param, result) : place_base(scope, param, result, 0);
    ag_term min = ag_number(graph, info->min), max = ag_number(graph, info->max);
    for (int i = 0; can_stray(param) && i < ag_type_width(info->type); i++)
        result.at[i] = ag_op3(graph, AG_OP_CLAMP, result.at[i], min, max);
    if (info->type == AG_TYPE_COUNT)
        result.at[0] = ag_op1(graph, AG_OP_FLOOR, ag_plus(graph, result.at[0], 0.5f));
    for (int i = 0; info->length_power && i < ag_type_width(info->type); i++)
        result.at[i] = ag_op2(graph, info->length_power > 0 ? AG_OP_MUL : AG_OP_DIV, result.at[i], scope->lens);
    return result;
}

ag_vec ag_resolve(ag_scope *scope, const ag_param *param) {
    /* Shared code may ask for a parameter that this kind lacks. Its value is zero. */
    if (!param->info)
        return (ag_vec){{AG_ZERO}};
    return ag_resolve_or(scope, param, literal(scope->graph, param->info->initial));
}

ag_term ag_resolve_bytes(ag_scope *scope, const ag_param *color, ag_term opacity) {
    if (color->base == AG_BASE_CURVE && !can_stray(color))
        return ag_curve_bytes(scope->graph, &color->curve, curve_input(scope, color), opacity);
    ag_vec value = ag_resolve(scope, color);
    return ag_op4(scope->graph, AG_OP_BYTES, value.at[0], value.at[1], value.at[2],
                  ag_mul(scope->graph, value.at[3], opacity));
}
