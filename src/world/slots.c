/* Slots lead from handles to rows. A spawn takes the lowest free one, so that they follow from the live instances
 * alone and a snapshot need not hold them. */
#include "world/world.h"

bool ag_reserve_slots(ag_world *world, int count) {
    if (!AG_RESERVE(&world->memory, world->slots, count) ||
        !AG_RESERVE(&world->memory, world->taken, ag_groups(count) + 1))
        return false;
    world->slots.count = AG_MAX(world->slots.count, count);
    return true;
}

static void point_slot(ag_world *world, const ag_loaded *loaded, int row) {
    ag_instance instance = loaded->playback.instances.data[row].handle;
    int index = ag_slot_index(instance);
    world->instance_count += !world->slots.data[index].id;
    world->slots.data[index] = (ag_slot){instance.id, (int)(loaded - world->effects.data), row};
    world->taken.data[index / AG_GROUP] |= 1u << index % AG_GROUP;
}

int ag_free_slot_index(ag_world *world) {
    int group = world->first_free / AG_GROUP;
    while (group < ag_groups(world->slots.count) && world->taken.data[group] == UINT32_MAX)
        group++;
    bool has_group = group < ag_groups(world->slots.count);
    world->first_free = group * AG_GROUP + (has_group ? ag_lowest_bit(~world->taken.data[group]) : 0);
    return ag_reserve_slots(world, world->first_free + 1) ? world->first_free : -1;
}

void ag_take_slots(ag_world *world, const ag_loaded *loaded, int first_row) {
    for (int row = first_row; row < loaded->playback.instances.count; row++)
        if (loaded->playback.instances.data[row].handle.id)
            point_slot(world, loaded, row);
}

void ag_free_slot(ag_world *world, ag_instance_state *state) {
    if (!state->handle.id)
        return;
    int index = ag_slot_index(state->handle);
    world->slots.data[index].id = state->handle.id = 0;
    world->taken.data[index / AG_GROUP] &= ~(1u << index % AG_GROUP);
    world->first_free = AG_MIN(world->first_free, index);
    world->instance_count--;
}

void ag_free_slots(ag_world *world, const ag_loaded *loaded) {
    for (int row = 0; row < loaded->playback.instances.count; row++)
        ag_free_slot(world, &loaded->playback.instances.data[row]);
}
