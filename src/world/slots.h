/* Slots lead from handles to rows. A spawn gets the lowest free one, so that they follow from the live instances alone
 * and a snapshot need not hold them. */
#pragma once

#include "world/world.h"

bool ag_reserve_slots(ag_world *world, int count);

/* The slot for the next spawn, or -1 if memory runs out. */
int ag_free_slot_index(ag_world *world);

/* Points the slots at an effect's instances, from a row on. */
void ag_point_slots(ag_world *world, const ag_loaded *loaded, int first_row);

/* These make handles stale. */
void ag_free_slots(ag_world *world, const ag_loaded *loaded);
void ag_free_slot(ag_world *world, ag_instance_state *state);
