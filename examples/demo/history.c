#include "history.h"

#include <stdlib.h>

void history_push(history *h, ag_world *world, const moment *now) {
    saved_moment *saved = &h->ring[h->next];
    saved->size = ag_snapshot_save(world, saved->snapshot, saved->capacity);
    if (saved->size > saved->capacity) {
        free(saved->snapshot);
        saved->snapshot = malloc(saved->size);
        saved->capacity = saved->snapshot ? saved->size : 0;
        ag_snapshot_save(world, saved->snapshot, saved->capacity);
    }
    saved->moment = *now;
    h->next = (h->next + 1) % HISTORY_TICKS;
    h->count += h->count < HISTORY_TICKS;
}

bool history_pop(history *h, ag_world *world, moment *now) {
    if (h->count == 0)
        return false;
    h->next = (h->next + HISTORY_TICKS - 1) % HISTORY_TICKS;
    h->count--;
    const saved_moment *saved = &h->ring[h->next];
    /* A snapshot from before a reload is refused, and so would all the older ones be. */
    if (!ag_snapshot_restore(world, saved->snapshot, saved->size, NULL)) {
        h->count = 0;
        return false;
    }
    *now = saved->moment;
    return true;
}

void history_free(history *h) {
    for (int i = 0; i < HISTORY_TICKS; i++)
        free(h->ring[i].snapshot);
}
