/* What all of a world's elements share, and what one of them is given while it updates. */
#pragma once

#include "assets/figure.h"
#include "base/sort.h"
#include "sim/captures.h"
#include "sim/workspace.h"

#define AG_MAX_EVENTS 262144

/* A sub-emitter's birth, while it waits to be put in order with the others. */
typedef struct ag_expected_birth {
    ag_ticks ago;
    int trigger;
    uint32_t key, index, count;
} ag_expected_birth;

/* When a row of the queue of births is to be placed. Under a particle, also by which, and what tells of its way. */
typedef struct ag_moment {
    ag_ticks ago;
    int item, trigger; /* the trigger is -1 for where the particle is now */
} ag_moment;

/* Births wait here, in the cache, until there are enough to run the birth program on. */
typedef struct ag_birth_queue {
    AG_ARRAY(ag_word) words;             /* a chunk of each ag_column */
    ag_operand columns[AG_COLUMN_COUNT]; /* those, for programs */
    AG_ARRAY(ag_moment) moments;         /* beside those, where there are parents */
    AG_ARRAY(ag_word) gathered;          /* the columns of the moments' particles */
    int count;
    bool any_just_ended; /* of the emitters of a remade element */
    bool has_moments;    /* their parents have yet to place these births */
    int appended;        /* to the pool, in this element's update */
    ag_ticks oldest;     /* the greatest age among those */
    AG_ARRAY(ag_expected_birth) expected;
    ag_sort_list order, spare;
    AG_ARRAY(struct ag_stream) streams; /* of the emitter in hand */
    AG_ARRAY(float) areas;              /* of the pieces of a character that particles are born on */
} ag_birth_queue;

/* An event, with what it takes to order it and to know it again after a rollback. */
typedef struct ag_happening {
    ag_event event;
    uint32_t which; /* of the element's events in this instance: a cue's round, or a particle's key and its hit */
    uint32_t seed;  /* the instance's */
    bool chose_seed;
    float origin[3]; /* where the instance was, in the game's coordinates */
    ag_effect effect;
} ag_happening;

/* A figure that the game has lent for one update. It points into the game's memory, so it is no part of the state. */
typedef struct ag_loan {
    ag_instance borrower;
    ag_figure figure;
    ag_figure_fault fault; /* why it is refused */
    ag_asset capture;      /* once a copy is made */
    bool is_checked;
    ag_box box;
} ag_loan;

/* Most instances ask for the same few times in every update, and converting one is slow. */
#define AG_CONVERSION_BITS 8
typedef struct ag_conversion {
    float seconds;
    ag_ticks frame, ticks;
} ag_conversion;

/* The part of a world that knows nothing of handles, files or drawing: the clock, the budget, and this update's births
 * and events. */
typedef struct ag_simulation {
    ag_memory *memory;
    ag_store *store;
    const ag_world_desc *desc;
    ag_coordinates game;
    bool skips_short_cuts; /* for the tests that compare them with the general way */

    float density; /* the world's */
    uint64_t now;  /* the world's clock; only differences matter, so it may wrap */
    /* The sum of all shifts, in the game's coordinates. A take's `shift` is its change since the last line. */
    double shifted[3];
    ag_word globals[AG_GLOBAL_COUNT];
    ag_blocks blocks;
    ag_captures captures;
    AG_ARRAY(ag_loan) loans;
    int items, inner_instances;
    uint64_t dropped_items, dropped_events;
    bool lacked_pixels; /* the element that is updating had births on a texture which only the game can read */
    AG_ARRAY(ag_happening) events;

    ag_workspace *workspace;
    ag_conversion conversions[1 << AG_CONVERSION_BITS];
    ag_birth_queue births;
    AG_ARRAY(ag_sweep) sweeps;
    AG_ARRAY(struct ag_deflection) deflections; /* of the chunk in hand */
    AG_ARRAY(int) new_rows;                     /* of an effect's instances, while they close ranks */
    ag_pose parts[AG_MAX_PARTS];                /* of the copy in hand; too large for a small stack */
} ag_simulation;

/* One element's update, for all the instances of its roster. A `row` is an instance's, and its emitter's. */
struct ag_context {
    ag_simulation *simulation;
    ag_workspace *workspace;
    const ag_effect_def *effect;
    ag_element *element;
    ag_instance_state *instances;
    int instance_count;
    ag_ticks longest_dt;
    const ag_operand *emission; /* during `emit`: the outputs of that program */
};

static inline ag_context ag_context_of(ag_simulation *simulation, ag_element *element) {
    const ag_roster *roster = element->roster;
    return (ag_context){
        simulation, simulation->workspace, element->effect, element, roster->instances.data, roster->instances.count, 0,
        NULL};
}

void ag_simulation_init(ag_simulation *simulation, ag_workspace *workspace, ag_store *store, const ag_world_desc *desc);
void ag_simulation_free(ag_simulation *simulation);
void ag_simulation_trim(ag_simulation *simulation);
bool ag_reserve_queue(ag_simulation *simulation);
void ag_set_now(ag_simulation *simulation, uint64_t now);

/* `event` is in the effect's coordinates. */
void ag_announce(ag_simulation *simulation, const ag_roster *roster, int row, ag_event event, uint32_t which);

/* The last eighth of a budget is kept for important instances. */
static inline int ag_budget(int total, bool important) {
    return important ? total : total - total / 8;
}

/* What the kind's `build` passed to `emit` in this slot. */
static inline float ag_emit_value(const ag_context *context, int slot, int row) {
    AG_ASSERT(slot < context->element->compiled.programs[AG_PROGRAM_EMISSION]->output_count);
    AG_ASSERT(row >= 0 && row < context->instance_count);
    return ag_at(context->emission[slot], row).real;
}

static inline ag_ticks ag_in_ticks(const ag_context *context, float seconds) {
    ag_ticks frame = context->effect->frame;
    ag_conversion *known =
        &context->simulation->conversions[(ag_word){.real = seconds}.bits * AG_GOLDEN >> (32 - AG_CONVERSION_BITS)];
    if (known->seconds != seconds || known->frame != frame)
        *known = (ag_conversion){seconds, frame, ag_ticks_from_seconds(seconds, frame)};
    return known->ticks;
}

/* For a slot that holds a time. */
static inline ag_ticks ag_emit_ticks(const ag_context *context, int slot, int row) {
    return ag_in_ticks(context, ag_emit_value(context, slot, row));
}

static inline void ag_set_element_inputs(ag_inputs *inputs, const ag_context *context) {
    ag_set_item_inputs(inputs, context->workspace, context->simulation->globals, context->element);
}

static inline const ag_operand *ag_instance_outputs(const ag_context *context, ag_program_id program) {
    return ag_run_for_instances(context->workspace, context->simulation->globals, context->element,
                                ag_program_of(context->element, program));
}
