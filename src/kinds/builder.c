#include "kinds/builder.h"

#include "kinds/lengths.h"

ag_scope ag_instance_at(const ag_builder *builder, ag_term time) {
    ag_scope scope = builder->instance;
    scope.variables.key = AG_EMITTER_LEAF(builder, key);
    scope.variables.time = scope.variables.age = time;
    scope.variables.life =
        ag_saturate(builder->graph, ag_mul(builder->graph, time, AG_EMITTER_LEAF(builder, life_per_second)));
    scope.variables.lifetime = ag_div(builder->graph, AG_ONE, AG_EMITTER_LEAF(builder, life_per_second));
    scope.uses_clock = scope.uses_random = false;
    return scope;
}

ag_scope ag_instance_before(const ag_builder *builder, float share) {
    ag_graph *graph = builder->graph;
    ag_term time = builder->instance.variables.time;
    ag_term back = ag_in_seconds(graph, ag_times(graph, AG_INSTANCE_LEAF(builder, step), share));
    return ag_instance_at(builder, ag_sub(graph, time, ag_op2(graph, AG_OP_MIN, back, time)));
}

ag_vec ag_get_integral(ag_builder *builder, const ag_scope *scope, ag_param_id id) {
    ag_scope midway = ag_instance_before(builder, 0.5f);
    ag_vec sums = ag_get(builder, &midway, id);
    for (int i = 0; i < 4; i++)
        sums.at[i] = ag_integral(builder->graph, &builder->paces, sums.at[i], scope->variables.time);
    return sums;
}

ag_term ag_is_enabled(const ag_builder *builder, ag_scope *scope) {
    const ag_roster *roster = builder->element->roster;
    ag_term own = ag_get_number(builder, scope, AG_ENABLED);
    roster = ag_holds_twins(roster) ? roster->above : roster;
    return roster->parent && ag_is_node(roster->parent) ? ag_mul(builder->graph, own, AG_SEAT_LEAF(builder, enabled))
                                                        : own;
}

void ag_pass_to_children(ag_builder *builder, int column, ag_vec values, int count) {
    uint32_t asked = builder->element->passes;
    asked |= asked & AG_PASSES_TURN ? AG_PASSES_SCALE : 0u; /* for its signs */
    for (int i = 0; i < count && asked & AG_PASSES(column, 1); i++)
        builder->stance[AG_STANCE_SLOT(column + i)] = values.at[i];
}

void ag_number_items(ag_builder *builder) {
    ag_variables *live = &builder->live.variables, *birth = &builder->birth.variables;
    builder->compiled->numbers_births = true;
    ag_keep_as_born(builder, AG_COLUMN_INDEX, 2);
    live->index = birth->index = ag_column_leaf(builder, AG_COLUMN_INDEX);
    live->count = birth->count = ag_column_leaf(builder, AG_COLUMN_BURST_SIZE);
}

ag_vec ag_flatten(const ag_builder *builder, ag_vec vector) {
    return builder->is_3d ? vector : ag_vec3(vector.at[0], vector.at[1], AG_ZERO);
}

void ag_pass_to_emit(ag_builder *builder, int slot, ag_term value) {
    if (!AG_RESERVE(builder->graph->memory, builder->emission, slot + 1)) {
        builder->graph->failed = true;
        return;
    }
    AG_ASSERT(builder->emission.data[slot] == AG_ZERO);
    builder->emission.data[slot] = value;
    builder->emission.count = AG_MAX(builder->emission.count, slot + 1);
}

void ag_pass_param(ag_builder *builder, int slot, const ag_param *param) {
    ag_pass_to_emit(builder, slot, ag_resolve(&builder->instance, param).at[0]);
}

void ag_pass_range(ag_builder *builder, int low_slot, int high_slot, const ag_param *param) {
    ag_scope low = builder->instance, high = builder->instance;
    low.pick = AG_PICK_MIN;
    high.pick = AG_PICK_MAX;
    ag_pass_to_emit(builder, low_slot, ag_resolve(&low, param).at[0]);
    ag_pass_to_emit(builder, high_slot, ag_resolve(&high, param).at[0]);
}

static ag_term longest_lifetime(ag_builder *builder, const ag_element *element) {
    ag_param lifetime = ag_param_of(element->effect, element->def, AG_LIFETIME);
    if (lifetime.base == AG_BASE_CURVE && ag_stays_between_keys(&lifetime.curve)) {
        lifetime.base = AG_BASE_RANGE;
        lifetime.value[0] = lifetime.max[0] = lifetime.curve.keys[0].value[0];
        for (int i = 1; i < lifetime.curve.key_count; i++) {
            lifetime.value[0] = AG_MIN(lifetime.value[0], lifetime.curve.keys[i].value[0]);
            lifetime.max[0] = AG_MAX(lifetime.max[0], lifetime.curve.keys[i].value[0]);
        }
    }
    ag_scope scope = ag_instance_at(builder, builder->instance.variables.time);
    ag_term longest = AG_ZERO;
    for (int end = 0; end < 2; end++) {
        scope.pick = end ? AG_PICK_MAX : AG_PICK_MIN;
        longest = ag_op2(builder->graph, AG_OP_MAX, longest, ag_resolve(&scope, &lifetime).at[0]);
    }
    if (scope.uses_clock || scope.uses_random)
        return ag_number(builder->graph, AG_FOREVER);
    /* The game must hear of collisions even of particles that are gone by the end of the update. */
    return ag_plus(builder->graph, longest, ag_choice(element, AG_COLLISION_EVENTS) ? AG_COLLISION_SECONDS : 0);
}

ag_term ag_children_horizon(ag_builder *builder, const ag_element *element) {
    ag_graph *graph = builder->graph;
    ag_term after = AG_ZERO;
    for (const ag_element *child = element->first_child; child; child = child->next_sibling)
        after = ag_op2(graph, AG_OP_MAX, after, ag_horizon(builder, child));
    for (const ag_roster *roster = element->first_roster; roster; roster = roster->next_sibling)
        after = ag_op2(graph, AG_OP_MAX, after, ag_number(graph, roster->lingers));
    return after;
}

/* Apart, so that the recursion over children takes little stack. */
static AG_NEVER_INLINE ag_term add_own_horizon(ag_builder *builder, const ag_element *element, ag_term after) {
    ag_graph *graph = builder->graph;
    ag_term delay = AG_ZERO;
    ag_scope scope = builder->instance;
    scope.pick = AG_PICK_MAX;
    for (int i = 0; element->parent && i < ag_entry_count(element, AG_BURSTS); i++)
        delay = ag_op2(graph, AG_OP_MAX, delay, ag_resolve(&scope, ag_entries(element->def, AG_BURST_TIME) + i).at[0]);
    return ag_add(graph, longest_lifetime(builder, element), ag_add(graph, after, delay));
}

ag_term ag_horizon(ag_builder *builder, const ag_element *element) {
    return add_own_horizon(builder, element, ag_children_horizon(builder, element));
}

void ag_keep(ag_builder *builder, int column, ag_vec values, int count) {
    AG_ASSERT(count <= 4 && column + count <= AG_COLUMN_COUNT);
    for (int i = 0; i < count; i++) {
        builder->kept[column + i] = true;
        builder->born[column + i] = values.at[i];
    }
}

void ag_keep_as_born(ag_builder *builder, int column, int count) {
    for (int i = column; i < column + count; i++)
        ag_keep(builder, i, ag_column_leaves(builder, i, 1), 1);
}

ag_term ag_build_mortal(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    /* A birth sees the pose where it was at that moment, so that a stream is even at any frame rate. */
    if (!builder->element->parent)
        ag_place_scope(&builder->birth, ag_column_leaves(builder, AG_COLUMN_POSITION, 3));
    AG_ASSERT(builder->params[AG_LIFETIME].info && !builder->compiled->remade);
    ag_term seconds = ag_get_number(builder, &builder->birth, AG_LIFETIME);
    /* A random time is never a whole frame, so it need not be looked at. */
    ag_term ticks =
        builder->params[AG_LIFETIME].base == AG_BASE_RANGE && builder->params[AG_LIFETIME].mode != AG_MODE_REPLACE
            ? ag_times(graph, seconds, (float)AG_SECOND)
            : ag_op2(graph, AG_OP_TICKS, seconds, ag_bits(graph, (uint32_t)builder->live.effect->frame));
    ag_keep_as_born(builder, AG_COLUMN_BORN_HIGH, 2);
    ag_keep(builder, AG_COLUMN_LIFETIME, (ag_vec){{ticks}}, 1);
    if (ag_choice(builder->element, AG_ENDS_WITH_PARENT)) {
        ag_keep(builder, AG_COLUMN_FULL_LIFETIME, (ag_vec){{ticks}}, 1);
        /* The update that cuts one short also ends it, so the two are alike in all that a reload finds alive. */
        ag_adopt(builder, AG_COLUMN_FULL_LIFETIME, ag_column_leaf(builder, AG_COLUMN_LIFETIME), AG_WITH_ANY_CHANGE);
    }

    ag_vec born = ag_column_leaves(builder, AG_COLUMN_BORN_HIGH, 2);
    ag_vec now = ag_vec_leaves(graph, AG_OP_GLOBAL, AG_GLOBAL_NOW_HIGH, 2);
    ag_term lifetime = ag_column_leaf(builder, ag_life_column(builder->element));
    builder->age = ag_op4(graph, AG_OP_AGE, born.at[0], born.at[1], now.at[0], now.at[1]);
    builder->played = builder->live.variables.age = ag_in_seconds(graph, builder->age);
    builder->live.variables.life = ag_op2(graph, AG_OP_SHARE, builder->age, lifetime);
    builder->birth.variables.lifetime = seconds;
    builder->live.variables.lifetime = ag_in_seconds(graph, lifetime);
    float longest;
    builder->dies_young =
        ag_is_constant(graph, longest_lifetime(builder, builder->element), &longest) && longest <= ag_seconds(AG_EPOCH);
    return ticks;
}

void ag_build_remade(ag_builder *builder) {
    const ag_variables *element = &builder->instance.variables;
    AG_ASSERT(!builder->kept[AG_COLUMN_LIFETIME]);
    builder->compiled->remade = true;
    builder->played = builder->live.variables.age = builder->birth.variables.age = element->age;
    builder->live.variables.life = builder->birth.variables.life = element->life;
    builder->live.variables.lifetime = builder->birth.variables.lifetime = element->lifetime;
}

void ag_read_from_column(ag_builder *builder, int column) {
    AG_ASSERT(column == AG_COLUMN_AGE || column == AG_COLUMN_LIFE);
    ag_variables *live = &builder->live.variables, *birth = &builder->birth.variables;
    ag_keep_as_born(builder, column, 1);
    if (column == AG_COLUMN_AGE)
        live->age = birth->age = ag_column_leaf(builder, column);
    else
        live->life = birth->life = ag_column_leaf(builder, column);
}
