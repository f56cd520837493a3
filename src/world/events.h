/* Puts an update's events in order for the game, and marks those that a rollback has made it hear before. */
#ifndef AG_WORLD_EVENTS_H
#define AG_WORLD_EVENTS_H

#include "base/sort.h"
#include "elements/sim.h"
#include "world/heard.h"

typedef struct ag_events {
    ag_world *world;
    AG_ARRAY(ag_event) told;
    ag_sort_list order, spare;
    uint32_t updates; /* those that a rollback undid too */

    bool remembers; /* once a snapshot has been saved */
    ag_heard heard;
} ag_events;

void ag_events_publish(ag_events *events, ag_sim *sim, uint64_t update);
void ag_events_free(ag_events *events, ag_memory *memory);

#endif
