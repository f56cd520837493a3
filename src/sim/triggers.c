#include "sim/triggers.h"

#include "sim/stances.h"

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
                          .earlier = -1,
                          .key = ag_at(inputs->columns[AG_COLUMN_KEY], row).bits,
                          .age = age,
                          .ago = ag_age(inputs, row) - age};
    return added;
}

void ag_trigger_rows(ag_context *context, int on, int first, const uint32_t *set) {
    if (!ag_wants_triggers(context->element, on))
        return;
    ag_inputs inputs;
    ag_set_element_inputs(&inputs, context);
    const ag_operand *columns = inputs.columns;
    int rows = context->element->pool.tail - first, axes = context->effect->dimensions;
    for (int i = 0; (i = set ? ag_next_row(set, i, rows) : i) < rows; i++) {
        int row = first + i;
        ag_ticks lifetime = (ag_ticks)ag_at(columns[AG_COLUMN_LIFETIME], row).real;
        ag_ticks age = on == AG_ON_BIRTH ? 0 : AG_MIN(ag_age(&inputs, row), lifetime);
        ag_trigger *trigger = ag_add_trigger(context, &inputs, on, row, age);
        for (int axis = 0; trigger && axis < axes; axis++) {
            trigger->travel[axis] = ag_at(columns[AG_COLUMN_TRAVEL + axis], row).real;
            trigger->velocity[axis] = ag_at(columns[AG_COLUMN_VELOCITY + axis], row).real;
        }
    }
}

static void announce(ag_context *context, const ag_trigger *hit, ag_birth placed) {
    ag_event event = {.type = AG_EVENT_COLLISION,
                      .name = context->element->name,
                      .value = ag_to_game(context->simulation->game, AG_AS_DISTANCE, AG_X, hit->impact),
                      .ago = ag_seconds(hit->ago)};
    ag_get_fields(placed, AG_COLUMN_POSITION, event.position, 3);
    ag_get_fields(placed, AG_COLUMN_HEADING, event.normal, 3);
    ag_announce(context->simulation, context->element->roster, hit->owner, event, hit->key);
}

void ag_announce_hits(ag_context *context) {
    ag_simulation *simulation = context->simulation;
    const ag_element *element = context->element;
    const ag_trigger *hits = element->triggers[AG_ON_COLLISION].data;
    AG_ASSERT(simulation->births.count == 0);
    for (int first = 0, total = element->triggers[AG_ON_COLLISION].count; first < total; first += AG_CHUNK) {
        int count = AG_MIN(AG_CHUNK, total - first);
        for (int i = 0; i < count; i++) {
            const ag_trigger *hit = &hits[first + i];
            ag_birth moment = ag_queue_row(simulation, i);
            ag_ask(simulation, element->roster, moment, hit->owner, (ag_moment){hit->ago, hit->row, first + i});
        }
        ag_find_stances(simulation, element->roster, 0, count, false);
        for (int i = 0; i < count; i++)
            ag_set_fields(ag_queue_row(simulation, i), AG_COLUMN_HEADING, hits[first + i].normal, 3);
        ag_pass_through(simulation, element, (ag_parent_link){.on = AG_ON_COLLISION, .passes = AG_PASSES_HITS}, count);
        for (int i = 0; i < count; i++)
            announce(context, &hits[first + i], ag_queue_row(simulation, i));
    }
}
