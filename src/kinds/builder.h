/* Turns an element's parameters into its programs. Each kind's `build` describes it with these calls. */
#pragma once

#include "effect/binding.h"
#include "sim/effect_state.h"

/* What a kind's `build` works with. It holds a scope for each moment at which parameters can be read, and gathers the
 * terms that become the programs' outputs. A slot that nobody fills is AG_ZERO. */
struct ag_builder {
    ag_graph *graph;
    const ag_simulation *simulation;
    const ag_element *element;
    ag_param *params; /* by id, with the defaults filled in */
    bool is_3d;
    unsigned abilities;
    ag_compiled_element *compiled;

    ag_scope instance, birth, live;
    ag_latches latches;
    ag_paces paces;
    ag_param fps;    /* with the flipbook's own pace filled in; here, since a latch may point at it */
    ag_term age;     /* ticks, of items that are not made anew in each update */
    bool dies_young; /* so an item's age is always exact enough to turn it by */
    ag_term played;  /* seconds for which an item's spin and the like have run */

    /* One step of motion. */
    ag_term step_seconds;
    ag_scope mid_step, step_end;

    /* The programs' outputs. */
    AG_ARRAY(ag_term) emission;
    ag_term sample;
    bool kept[AG_COLUMN_COUNT];
    uint8_t adoptions[AG_COLUMN_COUNT];
    ag_term born[AG_COLUMN_COUNT], adopted[AG_COLUMN_COUNT];
    ag_term motion[AG_MOTION_COUNT];
    ag_term stance[AG_STANCE_COUNT];
    ag_term drawn[AG_DRAW_COUNT];
};

static inline ag_vec ag_get(const ag_builder *builder, ag_scope *scope, ag_param_id id) {
    return ag_resolve(scope, &builder->params[id]);
}

static inline ag_term ag_get_number(const ag_builder *builder, ag_scope *scope, ag_param_id id) {
    return ag_get(builder, scope, id).at[0];
}

static inline ag_term ag_in_seconds(ag_graph *graph, ag_term ticks) {
    return ag_times(graph, ticks, 1 / (float)AG_SECOND);
}

/* With z left out in a 2D effect. */
ag_vec ag_flatten(const ag_builder *builder, ag_vec vector);

static inline ag_term ag_column_leaf(const ag_builder *builder, int column) {
    return ag_leaf(builder->graph, AG_OP_COLUMN, (uint32_t)column);
}

static inline ag_vec ag_column_leaves(const ag_builder *builder, int column, int count) {
    return ag_vec_leaves(builder->graph, AG_OP_COLUMN, (uint32_t)column, count);
}

/* The columns of a moment that a parent is asked about. */
static inline ag_vec ag_moment_leaves(const ag_builder *builder, int column, int count) {
    return ag_column_leaves(builder, AG_MOMENT_COLUMN(column), count);
}

/* The element's clock at that moment. */
static inline ag_term ag_moment_time(const ag_builder *builder) {
    ag_term when = ag_column_leaf(builder, AG_MOMENT_COLUMN(AG_COLUMN_WHEN));
    return ag_add(builder->graph, when, ag_leaf(builder->graph, AG_OP_EPOCH, 0));
}

static inline ag_term ag_global_leaf(const ag_builder *builder, ag_global global) {
    return ag_leaf(builder->graph, AG_OP_GLOBAL, global);
}

#define AG_INSTANCE_LEAF(builder, field) ag_leaf((builder)->graph, AG_OP_INSTANCE, AG_WORD_OF(ag_instance_state, field))
#define AG_SEAT_LEAF(builder, field) ag_leaf((builder)->graph, AG_OP_SEAT, AG_WORD_OF(ag_seat, field))
#define AG_ROOT_LEAF(builder, field)                                                                                   \
    ag_leaf((builder)->graph, (builder)->element->roster->above ? AG_OP_ROOT : AG_OP_INSTANCE,                         \
            AG_WORD_OF(ag_instance_state, field))
#define AG_OWN_LEAF(builder, type, field)                                                                              \
    ag_leaf((builder)->graph, AG_OP_EMITTER, AG_WORD_OF(ag_emitter, own) + AG_WORD_OF(type, field))
#define AG_EMITTER_LEAF(builder, field) ag_leaf((builder)->graph, AG_OP_EMITTER, AG_WORD_OF(ag_emitter, field))

/* The scope of a whole instance, at some time on the element's clock. */
ag_scope ag_instance_at(const ag_builder *builder, ag_term time);

/* The same a share of the update before its end. A sample in the middle sums a slope exactly. */
ag_scope ag_instance_before(const ag_builder *builder, float share);

/* A parameter that is a pace, summed over the element's clock up to the scope's time. */
ag_vec ag_get_integral(ag_builder *builder, const ag_scope *scope, ag_param_id id);

/* Its own `enabled`, and that of the nodes above it. */
ag_term ag_is_enabled(const ag_builder *builder, ag_scope *scope);

/* Gives the `stance` program's outputs for some columns, if a child asks for them. */
void ag_pass_to_children(ag_builder *builder, int column, ag_vec values, int count);

/* `index` and `count` are what each item is given at its birth. */
void ag_number_items(ag_builder *builder);

/* Gives `emit` a value for each instance, which it reads with ag_emit_value. A kind's slots start at AG_EMIT_OWN. */
void ag_pass_to_emit(ag_builder *builder, int slot, ag_term value);
void ag_pass_param(ag_builder *builder, int slot, const ag_param *param);

/* What the ends of the parameter's range give, for `emit` to draw between for each item. */
void ag_pass_range(ag_builder *builder, int low_slot, int high_slot, const ag_param *param);

/* Seconds after which nothing is left of an item or of what it spawned. */
ag_term ag_horizon(ag_builder *builder, const ag_element *element);

/* The same for what it spawned, from its death on. */
ag_term ag_children_horizon(ag_builder *builder, const ag_element *element);

/* Items keep these columns: with the given values at birth, or as `emit` set them. */
void ag_keep(ag_builder *builder, int column, ag_vec values, int count);
void ag_keep_as_born(ag_builder *builder, int column, int count);

/* What a reload makes of a column, if items keep it. */
static inline void ag_adopt(ag_builder *builder, int column, ag_term value, ag_adoption when) {
    builder->adopted[column] = value;
    builder->adoptions[column] = (uint8_t)when;
}

/* Items are born, age, and die after `lifetime`. Returns that, in ticks. */
ag_term ag_build_mortal(ag_builder *builder);

/* Items are made anew in each update. Their age and life are the element's. */
void ag_build_remade(ag_builder *builder);

/* `life`, or with AG_COLUMN_AGE `age`, is what `emit` gives each item. */
void ag_read_from_column(ag_builder *builder, int column);

/* Records are in the game's coordinates. */
static inline ag_term ag_in_game(const ag_builder *builder, ag_measure measure, int axis, ag_term value) {
    return ag_times(builder->graph, value, ag_to_game(builder->simulation->game, measure, axis, 1));
}
