/* Restores what is playing in an effect from a save of any version of it. */
#pragma once

#include "sim/effect_state.h"

#include <string.h>

/* Reads twice: first to make room, which changes nothing that shows, and then to commit, which cannot fail. */
typedef struct ag_restorer {
    ag_simulation *simulation;
    const char *at;
    bool commits;
    int blocks[AG_BLOCK_GRADES]; /* how many the caller must reserve in between */
} ag_restorer;

static inline void ag_get_bytes(const char **at, void *to, size_t size) {
    memcpy(to, *at, size);
    *at += size;
}

/* To commit, the effect must be empty and the world's clock as it was saved. A NULL one skips the bytes. False if
 * memory runs out. */
bool ag_restore_effect(ag_restorer *restorer, ag_effect_state *effect);

/* Copies the instances, and the items of elements that match by name, to a new version of the effect, which has none.
 * On failure it still has none. */
bool ag_migrate_effect(ag_effect_state *to, const ag_effect_state *from, ag_simulation *simulation);
