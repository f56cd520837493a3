/* Writes what is playing in an effect as the bytes of saved.h. */
#pragma once

#include "sim/effect_state.h"

#define AG_SUMMED_BYTES (AG_CHECKSUM_WORDS * sizeof(ag_word)) /* a checksum takes this many at a time */

/* Writes twice: first to measure, and then into room of that size. */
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
