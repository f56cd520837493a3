/* Puts an update's events in order for the game, and marks those that a rollback has made it hear before. */
#pragma once

#include "world/world.h"

void ag_events_publish(ag_world *world, uint64_t update);
void ag_events_free(ag_events *events, ag_memory *memory);
