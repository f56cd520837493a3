#include "sim/triggers.h"

#include "formula/float3.h"

ag_trigger *ag_add_trigger(ag_context *context, const ag_inputs *inputs, int on, int row, ag_ticks age) {
    ag_simulation *simulation = context->simulation;
    AG_ASSERT(ag_wants_triggers(context->element, on) && age >= 0);
    bool has_room = context->element->triggers[on].count < AG_MAX(simulation->desc->max_items, AG_MAX_EVENTS);
    ag_trigger *added = has_room ? AG_PUSH(simulation->memory, context->element->triggers[on]) : NULL;
    if (!added) {
        simulation->dropped_items++;
        return NULL;
    }
    *added = (ag_trigger){.owner = ag_at(inputs->columns[AG_COLUMN_OWNER], row).whole,
                          .row = row,
                          .key = ag_at(inputs->columns[AG_COLUMN_KEY], row).bits,
                          .age = age,
                          .ago = ag_age(inputs, row) - age};
    return added;
}

void ag_trigger_rows(ag_context *context, int on, int first, const uint32_t *set) {
    if (!ag_wants_triggers(context->element, on))
        return;
    ag_inputs inputs = ag_element_inputs(context);
    const ag_operand *columns = inputs.columns;
    int rows = context->element->pool.tail - first, axes = context->effect->dimensions;
    for (int i = 0; (i = set ? ag_next_row(set, i, rows) : i) < rows; i++) {
        int row = first + i;
        ag_ticks lifetime = (ag_ticks)ag_at(columns[AG_COLUMN_LIFETIME], row).real;
        ag_ticks age = on == AG_ON_BIRTH ? 0 : AG_MIN(ag_age(&inputs, row), lifetime);
        ag_trigger *trigger = ag_add_trigger(context, &inputs, on, row, age);
        for (int axis = 0; trigger && axis < axes; axis++) {
            trigger->position[axis] = ag_at(columns[AG_COLUMN_TRAVEL + axis], row).real;
            trigger->velocity[axis] = ag_at(columns[AG_COLUMN_VELOCITY + axis], row).real;
        }
    }
}

static inline void turn(float vector[3], const ag_float3 axes[3]) {
    ag_store3(vector, ag_along3(ag_along3(ag_scaled3(axes[0], vector[0]), axes[1], vector[1]), axes[2], vector[2]));
}

/* The axes are those of the latest pose, so its move through the update is added. */
static void leave_local_space(const ag_context *context, ag_trigger *trigger, const ag_operand *located, int row) {
    const ag_instance_state *instance = &context->instances[trigger->owner];
    ag_float3 axes[3];
    for (int axis = 0; axis < 3; axis++)
        axes[axis] = ag_read3(located + AG_LOCATE_AXES + 3 * axis, row);
    turn(trigger->position, axes);
    turn(trigger->velocity, axes);
    turn(trigger->acceleration, axes);
    turn(trigger->normal, axes);
    ag_store3(trigger->normal, ag_unit3(ag_make3(trigger->normal[0], trigger->normal[1], trigger->normal[2])));
    for (int axis = 0; axis < 3 && !context->element->def->params[AG_POSITION].written; axis++) {
        trigger->position[axis] -= instance->velocity[axis] * ag_seconds(AG_MIN(trigger->ago, instance->dt));
        trigger->velocity[axis] += instance->velocity[axis];
    }
}

static void announce(ag_context *context, const ag_trigger *hit) {
    ag_event event = {.type = AG_EVENT_COLLISION,
                      .name = context->element->def->name,
                      .value = ag_to_game(context->simulation->game, AG_AS_DISTANCE, AG_X, hit->impact),
                      .ago = ag_seconds(hit->ago)};
    memcpy(event.position, hit->position, sizeof event.position);
    memcpy(event.normal, hit->normal, sizeof event.normal);
    ag_announce(context->simulation, &context->instances[hit->owner], event, hit->key);
}

void ag_place_triggers(ag_context *context, int on, int first) {
    ag_element *element = context->element;
    if (first == element->triggers[on].count)
        return;
    ag_machine *machine = context->workspace->machines;
    const ag_stage *stage = ag_item_stage(element, AG_PROGRAM_LOCATE);
    ag_inputs inputs = ag_element_inputs(context);
    ag_operand located[AG_LOCATE_COUNT];
    ag_run_begin(machine, stage, &inputs);
    for (int i = first, from = 0, rows = 0; i < element->triggers[on].count; i++) {
        ag_trigger *trigger = &element->triggers[on].data[i];
        AG_ASSERT(trigger->row >= element->pool.head && trigger->row < element->pool.tail);
        if (trigger->row < from || trigger->row >= from + rows) {
            from = trigger->row;
            rows = AG_MIN(AG_CHUNK, element->pool.tail - from);
            ag_run_chunk(machine, stage, &inputs, from, rows);
            ag_get_outputs(machine, stage, located);
        }
        if (ag_choice(element, AG_SPACE) == AG_SPACE_LOCAL)
            leave_local_space(context, trigger, located, trigger->row - from);
        for (int axis = 0; axis < 3; axis++)
            trigger->position[axis] += ag_at(located[AG_LOCATE_ORIGIN + axis], trigger->row - from).real;
        if (on == AG_ON_COLLISION && ag_choice(element, AG_COLLISION_EVENTS))
            announce(context, trigger);
    }
}
