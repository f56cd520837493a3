/* Births. An element's `emit` fills in what it knows of each; the birth program works out the rest in columns. */
#pragma once

#include "sim/poses.h"

/* One row of the queue of births. */
typedef struct ag_birth {
    ag_word *first;
} ag_birth;

static inline ag_word *ag_field(ag_birth birth, int column) {
    AG_ASSERT(column >= 0 && column < AG_COLUMN_COUNT);
    return birth.first + (size_t)column * AG_CHUNK_STRIDE;
}

static inline void ag_set_fields(ag_birth birth, int column, const float *values, int count) {
    for (int i = 0; i < count; i++)
        ag_field(birth, column + i)->real = values[i];
}

/* Moves the waiting births to the pool. */
void ag_flush_births(ag_context *context);

/* How many more items the world's budget allows this instance. */
static inline int ag_room_in_world(const ag_context *context, int row) {
    int budget = ag_budget(context->simulation->desc->max_items, context->instances[row].important);
    return AG_MAX(budget - context->simulation->items, 0);
}

/* Whether the world has room for `count` more; if not, they are counted as dropped. */
static inline bool ag_claim_room(ag_context *context, int row, int count) {
    bool fits = count <= ag_room_in_world(context, row);
    context->simulation->dropped_items += fits ? 0 : (uint64_t)count;
    return fits;
}

/* The same for items that are made anew in each update. Those that showed in the last one keep their room. */
static inline bool ag_claim_room_again(ag_context *context, int row, int count, bool showed) {
    AG_ASSERT(context->element->compiled.remade && count > 0);
    context->simulation->items -= showed ? count : 0;
    return showed || ag_claim_room(context, row, count);
}

/* A time on the element's clock, as AG_COLUMN_TIME holds it. */
static inline float ag_in_epoch(const ag_emitter *emitter, ag_ticks time) {
    return ag_seconds(emitter->time < AG_EPOCH ? time : time - ag_epoch_of(emitter->time));
}

/* An item born `ago` ticks before the end of the update, at `time` on the element's clock. */
static inline ag_birth ag_add_birth(ag_context *context, int row, uint32_t key, ag_ticks ago, ag_ticks time) {
    ag_simulation *simulation = context->simulation;
    AG_ASSERT(row >= 0 && row < context->instance_count && context->instances[row].stage != AG_GONE);
    if (simulation->births.count == AG_CHUNK)
        ag_flush_births(context);
    ag_birth birth = {simulation->births.words.data + simulation->births.count++};
    ag_field(birth, AG_COLUMN_OWNER)->whole = row;
    ag_field(birth, AG_COLUMN_KEY)->bits = key;
    ag_field(birth, AG_COLUMN_TIME)->real = ag_in_epoch(&context->element->emitters[row], time);
    ag_split_time(simulation->now - (uint64_t)ago, ag_field(birth, AG_COLUMN_BORN_HIGH),
                  ag_field(birth, AG_COLUMN_BORN_LOW));
    simulation->births.oldest = AG_MAX(simulation->births.oldest, ago);
    simulation->items++;
    context->element->emitters[row].alive++;
    return birth;
}

/* Gives a birth the pose's position, rotation, scale, orientation and order. */
static inline void ag_place_birth(const ag_context *context, ag_birth birth, const ag_pose *pose) {
    ag_set_fields(birth, AG_COLUMN_POSITION, pose->position, 3);
    ag_set_fields(birth, AG_COLUMN_SCALE, pose->scale, 3);
    ag_field(birth, AG_COLUMN_ROTATION)->real = pose->rotation;
    ag_field(birth, AG_COLUMN_ORDER)->real = pose->order;
    if (context->effect->dimensions == 3)
        ag_set_fields(birth, AG_COLUMN_ORIENTATION, pose->orientation, 4);
}

/* The same for the instance as it was at a moment of this update, moving and turning evenly. */
void ag_place_birth_at(const ag_context *context, ag_birth birth, int row, ag_ticks ago);

/* Moves a birth to where a parent's particle was, `back` ticks before a trigger. */
void ag_place_birth_by(ag_birth birth, const ag_trigger *trigger, ag_ticks back);
