#include "kinds/motion.h"

#include <string.h>

#include <float.h>

ag_scope ag_scope_before(const ag_builder *builder, ag_term back) {
    ag_graph *graph = builder->graph;
    ag_scope scope = builder->live;
    ag_term age = ag_sub(graph, builder->age, back);
    scope.variables.time = ag_sub(graph, scope.variables.time, ag_in_seconds(graph, back));
    scope.variables.age = ag_in_seconds(graph, ag_op2(graph, AG_OP_MAX, age, AG_ZERO));
    scope.variables.life = ag_op2(graph, AG_OP_SHARE, age, ag_column_leaf(builder, ag_life_column(builder->element)));
    return scope;
}

static void build_whole_update(ag_builder *builder) {
    ag_variables *then = &builder->mid_step.variables, midway = ag_instance_before(builder, 0.5f).variables;
    const ag_variables *element = &builder->instance.variables;
    builder->step_seconds = ag_in_seconds(builder->graph, AG_INSTANCE_LEAF(builder, step));
    then->time = midway.time;
    then->age = then->age == element->age ? midway.age : then->age;
    then->life = then->life == element->life ? midway.life : then->life;
}

static bool rates_follow_clock(const ag_builder *builder) {
    const ag_param_id rates[] = {AG_GRAVITY, AG_ACCELERATION, AG_DRAG, AG_SPIN,       AG_DRIFT,
                                 AG_TUMBLE,  AG_UV_SCROLL,    AG_FPS,  AG_SPEED_SCALE};
    ag_scope scope = builder->live;
    scope.uses_clock = false;
    for (int i = 0; i < AG_COUNT_OF(rates); i++)
        ag_get(builder, &scope, rates[i]);
    if (builder->params[AG_ACCELERATION].written)
        ag_get(builder, &scope, AG_TURN);
    return scope.uses_clock;
}

void ag_build_steps(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    AG_ASSERT(builder->compiled->remade || builder->kept[AG_COLUMN_LIFETIME]);
    builder->mid_step = builder->step_end = builder->live;
    if (builder->compiled->remade) {
        build_whole_update(builder);
        return;
    }
    ag_term is_newborn = ag_global_leaf(builder, AG_GLOBAL_NEWBORN), dt = AG_INSTANCE_LEAF(builder, step);
    ag_term most = ag_select(graph, is_newborn, ag_number(graph, FLT_MAX), dt);
    ag_term ticks = ag_op3(graph, AG_OP_CLAMP, builder->age, AG_ZERO, most), back = AG_ZERO;
    builder->compiled->stepped |= rates_follow_clock(builder);
    if (builder->compiled->stepped) {
        ag_ticks longest_whole = AG_ONE_STEP(builder->live.effect->frame);
        ag_term is_long = ag_less(graph, ag_number(graph, (float)longest_whole), dt);
        ag_term is_cut = ag_add(graph, is_long, is_newborn), longest = ag_global_leaf(builder, AG_GLOBAL_LONGEST);
        back = ag_global_leaf(builder, AG_GLOBAL_BACK);
        ag_term part = ag_op3(graph, AG_OP_CLAMP, ag_sub(graph, ticks, back), AG_ZERO, longest);
        ticks = ag_select(graph, is_cut, part, ag_select(graph, back, AG_ZERO, ticks));
    }
    /* Where it matters where a particle dies, it stops there. */
    if (builder->element->wanted_triggers || builder->compiled->collides) {
        ag_term age = ag_sub(graph, builder->age, back);
        ag_term over = ag_sub(graph, age, ag_column_leaf(builder, AG_COLUMN_LIFETIME));
        over = ag_op3(graph, AG_OP_CLAMP, over, AG_ZERO, ticks);
        ticks = ag_sub(graph, ticks, over);
        back = ag_add(graph, back, over);
    }
    builder->step_seconds = ag_in_seconds(graph, ticks);
    if (builder->compiled->stepped) {
        builder->mid_step = ag_scope_before(builder, ag_add(graph, ag_times(graph, ticks, 0.5f), back));
        builder->step_end = ag_scope_before(builder, back);
    }
}

void ag_move(ag_builder *builder, int column, ag_term value) {
    ag_compiled_element *compiled = builder->compiled;
    AG_ASSERT(builder->kept[column] && column >= AG_COLUMN_VELOCITY && column < AG_COLUMN_SIZE);
    builder->motion[AG_MOVED(column)] = value;
    if (!memchr(compiled->moved, column, (size_t)compiled->moved_count))

        compiled->moved[compiled->moved_count++] = (uint8_t)column;
}

/* Whether it stays the same all through an item's life. */
static bool is_steady(const ag_param *param) {
    if (param->ends && !(is_steady(&param->ends[0]) && is_steady(&param->ends[1])))
        return false;
    bool follows_clock = param->base == AG_BASE_CURVE && param->over != AG_OVER_REGISTER;
    return !follows_clock && (param->latch || (!param->bind && param->base != AG_BASE_CURVE));
}

ag_term ag_drop_periods(ag_graph *graph, ag_term sum, float period) {
    if (period == 0)
        return sum;
    sum = ag_repeating(graph, sum, ag_number(graph, period));
    ag_term laps = ag_op1(graph, AG_OP_FLOOR, ag_plus(graph, ag_times(graph, sum, 1 / period), 0.5f));
    return ag_add(graph, ag_times(graph, laps, -period), sum);
}

/* `spin` is tuned by eye, and a reload must not turn every item. So a steady one is kept with the item, or summed. */
static bool keeps_spin(const ag_builder *builder, const ag_param *rate) {
    return is_steady(rate) && !rate->latch && builder->dies_young && !builder->simulation->skips_short_cuts;
}

static bool needs_sum(const ag_builder *builder, const ag_param *rate, int column) {
    return column == AG_COLUMN_SPUN ? !keeps_spin(builder, rate) : !is_steady(rate);
}

/* `kept` is the spin that items have after a reload, which is 0 if it is summed. */
static void adopt_spin(ag_builder *builder, ag_term kept) {
    ag_graph *graph = builder->graph;
    ag_term lost = ag_sub(graph, ag_column_leaf(builder, AG_COLUMN_SPIN), kept);
    ag_term spun = ag_add(graph, ag_mul(graph, lost, builder->played), ag_column_leaf(builder, AG_COLUMN_SPUN));
    ag_adopt(builder, AG_COLUMN_SPIN, kept, AG_WITH_ANY_CHANGE);
    ag_adopt(builder, AG_COLUMN_SPUN, spun, AG_WITH_ANY_CHANGE);
}

/* Items that a reload gives a `spin` of 0 stay turned as they are. Only a version that came by a reload pays for that.
 */
static bool stays_turned(const ag_builder *builder, const ag_param *rate, int column) {
    const ag_pool *pool = &builder->element->pool;
    return column == AG_COLUMN_SPUN && rate->written &&
           (pool->columns ? ag_pool_find(pool, column) >= 0 : (builder->abilities & AG_CAN_ADOPT) != 0);
}

static ag_term turn_by_age(ag_builder *builder, const ag_param *rate) {
    ag_term spin = ag_resolve(&builder->birth, rate).at[0];
    if (spin == AG_ZERO && !stays_turned(builder, rate, AG_COLUMN_SPUN))
        return AG_ZERO;
    ag_keep(builder, AG_COLUMN_SPIN, (ag_vec){{spin, AG_ZERO}}, 2);
    adopt_spin(builder, ag_resolve(&builder->live, rate).at[0]);
    ag_vec kept = ag_column_leaves(builder, AG_COLUMN_SPIN, 2);
    return ag_add(builder->graph, ag_mul(builder->graph, kept.at[0], builder->played), kept.at[1]);
}

ag_vec ag_summed(ag_builder *builder, const ag_param *rate, int column, float period) {
    ag_graph *graph = builder->graph;

    AG_ASSERT(builder->mid_step.graph /* ag_build_steps comes first */);
    if (!needs_sum(builder, rate, column))
        return column == AG_COLUMN_SPUN ? (ag_vec){{turn_by_age(builder, rate)}}
                                        : ag_vec_scale(graph, ag_resolve(&builder->live, rate), builder->played);
    if (column == AG_COLUMN_SPUN && !builder->compiled->remade)
        adopt_spin(builder, AG_ZERO);
    ag_vec sums = {{AG_ZERO}}, now = ag_resolve(&builder->mid_step, rate), at_first = ag_resolve(&builder->birth, rate);
    /* One that is made anew, and inherits no sum, starts as if it had shown all along. */
    ag_term before = builder->compiled->remade ? ag_sub(graph, builder->played, builder->step_seconds) : AG_ZERO;
    for (int i = 0; i < 3; i++) {
        if ((now.at[i] == AG_ZERO && !stays_turned(builder, rate, column)) || i >= ag_type_width(rate->info->type))
            continue;
        sums.at[i] = ag_column_leaf(builder, column + i);
        ag_keep(builder, column + i, (ag_vec){{ag_drop_periods(graph, ag_mul(graph, before, at_first.at[i]), period)}},
                1);
        ag_term sum = ag_add(graph, ag_mul(graph, now.at[i], builder->step_seconds), sums.at[i]);
        ag_move(builder, column + i, ag_drop_periods(graph, sum, period));
    }
    return sums;
}

ag_vec ag_summed_before(ag_builder *builder, const ag_param *rate, int column, float period, ag_term back) {
    ag_graph *graph = builder->graph;
    ag_scope midway = ag_scope_before(builder, ag_times(graph, back, 0.5f));
    if (needs_sum(builder, rate, column)) { /* a parent's steps cover only its life */
        ag_term lived = ag_op3(graph, AG_OP_CLAMP, builder->age, AG_ZERO, ag_column_leaf(builder, AG_COLUMN_LIFETIME));
        back = ag_sub(graph, back, ag_sub(graph, builder->age, lived));
    }
    ag_vec since = ag_vec_scale(graph, ag_resolve(&midway, rate), ag_in_seconds(graph, back));
    return ag_vec_sub(graph, ag_summed(builder, rate, column, period), since);
}
