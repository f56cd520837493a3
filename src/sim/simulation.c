#include "sim/simulation.h"

#include <string.h>

void ag_simulation_init(ag_simulation *simulation, ag_workspace *workspace, ag_store *store,
                        const ag_world_desc *desc) {
    memset(simulation, 0, sizeof *simulation); /* a literal might be built on the stack */
    simulation->memory = workspace->memory;
    simulation->store = store;
    simulation->desc = desc;
    simulation->workspace = workspace;
    simulation->blocks.memory = simulation->captures.blocks.memory = workspace->memory;
    simulation->density = 1;
    simulation->game = ag_coordinates_of(desc->unit, desc->y_down);
}

void ag_simulation_free(ag_simulation *simulation) {
    const ag_birth_queue *births = &simulation->births;
    ag_blocks_free(&simulation->blocks);
    ag_captures_free(&simulation->captures);
    AG_FREE_ALL(simulation->memory, simulation->loans.data, simulation->events.data, simulation->sweeps.data,
                simulation->deflections.data, simulation->new_rows.data, births->streams.data, births->words.data,
                births->moments.data, births->gathered.data, births->expected.data, births->order.data,
                births->spare.data, births->areas.data);
}

void ag_simulation_trim(ag_simulation *simulation) {
    ag_memory *memory = simulation->memory;
    ag_blocks_trim(&simulation->blocks);
    ag_captures_trim(&simulation->captures);
    AG_TRIM(memory, simulation->loans, 0);
    AG_TRIM(memory, simulation->events, simulation->events.count);
    AG_TRIM(memory, simulation->new_rows, 0);
    AG_TRIM(memory, simulation->births.expected, 0);
    AG_TRIM(memory, simulation->births.order, 0);
    AG_TRIM(memory, simulation->births.spare, 0);
    AG_TRIM(memory, simulation->births.areas, 0);
}

bool ag_reserve_queue(ag_simulation *simulation) {
    ag_birth_queue *births = &simulation->births;
    if (!AG_RESERVE(simulation->memory, births->words, AG_COLUMN_COUNT * AG_CHUNK_STRIDE))
        return false;
    for (int column = 0; column < AG_COLUMN_COUNT; column++)
        births->columns[column] = (ag_operand){births->words.data + (size_t)column * AG_CHUNK_STRIDE, -1};
    return true;
}

void ag_set_now(ag_simulation *simulation, uint64_t now) {
    simulation->now = now;
    ag_split_time(now, &simulation->globals[AG_GLOBAL_NOW_HIGH], &simulation->globals[AG_GLOBAL_NOW_LOW]);
}

void ag_announce(ag_simulation *simulation, const ag_roster *roster, int row, ag_event event, uint32_t which) {
    const ag_instance_state *instance = ag_root_instance(roster, row);
    which += roster->above ? roster->instances.data[row].seed : 0;
    AG_ASSERT(instance->handle.id != 0 && event.ago >= 0);
    ag_happening *added =
        simulation->events.count < AG_MAX_EVENTS ? AG_PUSH(simulation->memory, simulation->events) : NULL;
    if (!added) {
        simulation->dropped_events++;
        return;
    }
    event.instance = instance->handle;
    *added = (ag_happening){.event = event, .which = which, .seed = instance->seed, .chose_seed = instance->chose_seed};
    for (int i = 0; i < 3; i++) {
        added->event.position[i] = ag_to_game(simulation->game, AG_AS_PLACE, i, event.position[i]);
        added->event.normal[i] = ag_to_game(simulation->game, AG_AS_DIRECTION, i, event.normal[i]);
        added->origin[i] = ag_to_game(simulation->game, AG_AS_PLACE, i, instance->pose.position[i]);
    }
}
