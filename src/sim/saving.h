/* What is playing in one effect, as bytes that describe their own layout. Any version of the effect can take them, so
 * a snapshot outlives reloads, and a reload is a save and a restore. */
#ifndef AG_SIM_SAVING_H
#define AG_SIM_SAVING_H

#include "sim/effect_state.h"

#include <string.h>

#define AG_SUMMED_BYTES (AG_CHECKSUM_WORDS * sizeof(ag_word)) /* a checksum takes this many at a time */

typedef struct ag_saver {
    const ag_simulation *simulation;
    char *bytes; /* NULL while measuring */
    size_t size, summed;
    ag_word sums[AG_CHECKSUM_WORDS];
} ag_saver;

void ag_put(ag_saver *saver, const void *data, size_t size);

/* Pads the bytes to a multiple of AG_SUMMED_BYTES, and completes `sums`. */
void ag_finish_saving(ag_saver *saver);

/* It must have instances. */
void ag_save_effect(ag_saver *saver, const ag_effect_state *effect);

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

#endif
