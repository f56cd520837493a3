/* Puts an update's events in order for the game, and marks those that a rollback has made it hear before. */
#ifndef AG_WORLD_EVENTS_H
#define AG_WORLD_EVENTS_H

#include "base/sort.h"
#include "elements/sim.h"

typedef struct ag_heard {
    uint64_t id; /* 0 for an empty place */
    uint64_t update;
    uint64_t pass;   /* the latest in which it came */
    int times, most; /* it came in that pass, and in any one; more than once where instances share a seed */
} ag_heard;

/* None of this is in a snapshot: it is what the game knows, which a rollback does not undo. */
typedef struct ag_events {
    AG_ARRAY(ag_event) told;
    ag_sort_list order, spare;

    bool remembers;                /* once a snapshot has been saved */
    AG_ARRAY(ag_heard) heard, old; /* a hash table, and room to rebuild it in */
    int heard_count;
    uint64_t pass; /* counts updates, undone ones too */
} ag_events;

void ag_events_publish(ag_events *events, ag_sim *sim, uint64_t update);
void ag_events_free(ag_events *events, ag_memory *memory);

#endif
