#include "sim/births.h"

#include <math.h>

static void drop_births(ag_context *context) {
    ag_simulation *simulation = context->simulation;
    bool has_parts = ag_pool_find(&context->element->pool, AG_COLUMN_LATER_PART) >= 0;
    for (int i = 0; i < simulation->births.count; i++) {
        ag_birth birth = {simulation->births.words.data + i};
        if (!has_parts || !ag_field(birth, AG_COLUMN_LATER_PART)->bits)
            context->element->emitters[ag_field(birth, AG_COLUMN_OWNER)->whole].alive--;
    }
    simulation->items -= simulation->births.count;
    simulation->dropped_items += (uint64_t)simulation->births.count;
}

void ag_flush_births(ag_context *context) {
    ag_simulation *simulation = context->simulation;
    ag_pool *pool = &context->element->pool;
    int count = simulation->births.count;
    if (count == 0)
        return;
    AG_ASSERT(count <= AG_CHUNK && pool->column_count <= context->workspace->outputs.capacity);
    ag_birth first = {simulation->births.words.data};
    if (ag_pool_find(pool, AG_COLUMN_BORDER) >= 0)
        ag_store_borders(simulation->store, ag_field(first, AG_COLUMN_TEXTURE), ag_field(first, AG_COLUMN_UV),
                         ag_field(first, AG_COLUMN_UV + 1), ag_field(first, AG_COLUMN_BORDER), count);
    ag_inputs inputs = ag_element_inputs(context);
    for (int column = 0; column < AG_COLUMN_COUNT; column++)
        context->workspace->columns.data[column] = (ag_operand){ag_field(first, column), -1};
    const ag_stage *stage = ag_item_stage(context->element, AG_PROGRAM_BIRTH);
    ag_run_begin(context->workspace->machines, stage, &inputs);
    ag_run_chunk(context->workspace->machines, stage, &inputs, 0, count);
    ag_get_outputs(context->workspace->machines, stage, context->workspace->outputs.data);
    /* Room to mark deaths is made here, where a failure can still be counted as dropped births. */
    if (AG_RESERVE(simulation->memory, context->workspace->marks, ag_bundles(pool->tail - pool->head + count)) &&
        ag_pool_append(pool, simulation->memory, context->workspace->outputs.data, count))
        simulation->births.appended += count;
    else
        drop_births(context);
    simulation->births.count = 0;
}

static void mix_orientations(const float from[4], const float to[4], float share, float result[4]) {
    float agreement = 0, square = 0;
    for (int i = 0; i < 4; i++)
        agreement += from[i] * to[i];
    for (int i = 0; i < 4; i++) {
        result[i] = from[i] + ((agreement < 0 ? -to[i] : to[i]) - from[i]) * share;
        square += result[i] * result[i];
    }
    for (int i = 0; i < 4; i++)
        result[i] /= sqrtf(square);
}

void ag_place_birth_at(const ag_context *context, ag_birth birth, int row, ag_ticks ago) {
    const ag_instance_state *instance = &context->instances[row];
    const ag_pose *from = &instance->previous, *to = &instance->pose;
    float shift[3], share = ag_progress(instance, ago), mixed[4];
    bool arrived = ag_shift_at(instance, ago, shift);
    ag_place_birth(context, birth, arrived ? to : from);
    if (arrived)
        return;
    for (int i = 0; i < 3; i++)
        ag_field(birth, AG_COLUMN_POSITION + i)->real += shift[i];
    /* A change of facing is a jump, and its rotation jumps with it. */
    if (from->rotation != to->rotation && (from->scale[0] < 0) == (to->scale[0] < 0)) {
        float turn = to->rotation - from->rotation;
        turn -= 360 * floorf(turn / 360 + 0.5f);
        ag_field(birth, AG_COLUMN_ROTATION)->real += turn * share;
    }
    if (context->effect->dimensions == 3) {
        mix_orientations(from->orientation, to->orientation, share, mixed);
        ag_set_fields(birth, AG_COLUMN_ORIENTATION, mixed, 4);
    }
}

void ag_place_birth_by(ag_birth birth, const ag_trigger *trigger, ag_ticks back) {
    float seconds = ag_seconds(back);
    for (int i = 0; i < 3; i++) {
        float gained = trigger->acceleration[i] * seconds;
        ag_field(birth, AG_COLUMN_VELOCITY + i)->real = trigger->velocity[i] - gained;
        ag_field(birth, AG_COLUMN_POSITION + i)->real =
            trigger->position[i] - (trigger->velocity[i] - gained / 2) * seconds;
    }
}
