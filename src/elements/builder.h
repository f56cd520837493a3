/* Turns an element's parameters into its programs. Each kind's `build` describes it with these calls. */
#ifndef AG_ELEMENTS_BUILDER_H
#define AG_ELEMENTS_BUILDER_H

#include "elements/sim.h"

struct ag_builder {
    ag_sim *sim;
    ag_graph *graph;
    const ag_element *element;
    const ag_param *params;
    bool is_3d;
    ag_recipe *recipe;

    ag_scope instance, birth, live;
    ag_latches latches;
    ag_paces paces;
    ag_param fps;   /* with the flipbook's own pace filled in; here, since a latch may point at it */
    ag_node age;    /* ticks, of items that are not made anew in each update */
    ag_node played; /* seconds for which an item's spin and the like have run */

    /* One step of motion. */
    ag_node step_seconds;
    ag_scope mid_step, step_end;

    /* The programs' outputs. */
    AG_ARRAY(ag_node) plan;
    ag_node pace;
    bool kept[AG_COLUMN_LATCH];
    ag_node born[AG_COLUMN_LATCH];
    ag_node motion[AG_MOTION_COUNT];
    ag_node located[AG_LOCATE_COUNT];
    ag_node look[AG_LOOK_COUNT];
};

/* Leaves the element untouched, so that it can be built again while it plays. `pool` may be NULL; otherwise it
 * gets its columns, which depend on the effect file alone. False if memory runs out. */
bool ag_build_recipe(ag_sim *sim, const ag_effect_def *effect, const ag_element *element, ag_arena *arena,
                     ag_recipe *recipe, ag_pool *pool, ag_arena *pool_arena);

/* Builds the graph and compiles nothing, for resolving a parameter outside an update. */
void ag_builder_begin(ag_builder *builder, ag_sim *sim, const ag_effect_def *effect, const ag_element *element,
                      ag_recipe *recipe);
void ag_builder_end(ag_builder *builder);

static inline ag_vec ag_get(const ag_builder *builder, ag_scope *scope, ag_param_id id) {
    return ag_resolve(scope, &builder->params[id]);
}

static inline ag_node ag_get_number(const ag_builder *builder, ag_scope *scope, ag_param_id id) {
    return ag_get(builder, scope, id).at[0];
}

static inline ag_node ag_in_seconds(ag_graph *graph, ag_node ticks) {
    return ag_times(graph, ticks, 1 / (float)AG_SECOND);
}

/* With z left out in a 2D effect. */
ag_vec ag_flatten(const ag_builder *builder, ag_vec vector);

static inline ag_node ag_column_leaf(const ag_builder *builder, int column) {
    return ag_leaf(builder->graph, AG_OP_COLUMN, (uint32_t)column);
}

static inline ag_vec ag_column_leaves(const ag_builder *builder, int column, int count) {
    return ag_vec_leaves(builder->graph, AG_OP_COLUMN, (uint32_t)column, count);
}

static inline ag_node ag_global_leaf(const ag_builder *builder, ag_global global) {
    return ag_leaf(builder->graph, AG_OP_GLOBAL, global);
}

#define AG_INSTANCE_LEAF(builder, field) ag_leaf((builder)->graph, AG_OP_INSTANCE, AG_WORD_OF(ag_instance_state, field))
#define AG_EMITTER_LEAF(builder, field) ag_leaf((builder)->graph, AG_OP_EMITTER, AG_WORD_OF(ag_emitter, field))

/* The scope of a whole instance, at some time on the element's clock. */
ag_scope ag_instance_at(const ag_builder *builder, ag_node time);

/* The same a share of the update before its end. A sample in the middle sums a slope exactly. */
ag_scope ag_instance_before(const ag_builder *builder, float share);

/* A parameter that is a pace, summed over the element's clock up to the scope's time. */
ag_node ag_get_integral(ag_builder *builder, const ag_scope *scope, ag_param_id id);

/* Adds the next output of the plan. */
void ag_plan(ag_builder *builder, ag_node value);
void ag_plan_param(ag_builder *builder, const ag_param *param);

/* Adds two: what the ends of the parameter's range give, for `emit` to draw between for each item. */
void ag_plan_range(ag_builder *builder, const ag_param *param);

/* Seconds after which nothing is left of an item or of what it spawned. */
ag_node ag_horizon(ag_builder *builder, const ag_element *element);

/* Items keep these columns: with the given values at birth, or as `emit` set them. */
void ag_keep(ag_builder *builder, int column, ag_vec values, int count);
void ag_keep_as_born(ag_builder *builder, int column, int count);

/* Items are born, age, and die after `lifetime`. Returns that, in ticks. */
ag_node ag_build_mortal(ag_builder *builder);

/* Items are made anew in each update. Their age and life are the element's. */
void ag_build_remade(ag_builder *builder);

/* `life`, or with AG_COLUMN_AGE `age`, is what `emit` gives each item. */
void ag_read_from_column(ag_builder *builder, int column);

#endif
