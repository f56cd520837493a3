/* Finishes the records of ghosts that show captures or parts, which programs place as they would any other. */
#pragma once

#include "draw/records.h"

/* The mesh of a finished layer. They are two, so that no run has both. */
#define AG_LAYER_OF_FIGURES AG_ANY_FIGURE
#define AG_LAYER_OF_PICTURES AG_FIRST_RESERVED_HANDLE

/* Room for what ag_find_leads gathers. */
typedef struct ag_leads {
    AG_ARRAY(ag_operand) columns;
    AG_ARRAY(ag_word) words;
} ag_leads;

/* Gives each of the source's records that shows a capture its detail and layer, and takes out figures that are not in
 * view. */
void ag_finish_copies(const ag_drawing *drawing, ag_source *source, ag_sprite *sprites, ag_detail *details,
                      ag_layer *layers);

/* Gives the source's `columns` the stance of each item's first part, after the pool's own. They last until the next
 * call. False if memory runs out. */
bool ag_find_leads(ag_leads *leads, ag_memory *memory, ag_source *source);

/* Of a sprite or picture in a run that has parts. 0 for a copy of one part. */
static inline int ag_copy_number(const ag_sprite *sprite) {
    return sprite->paint.rim | sprite->paint.shade << 8;
}

/* Numbers the copies of several parts in drawing order, so that a record depends on nothing that is not in the list.
 * `has_parts` stays only on runs that show one. */
void ag_number_copies(ag_run *runs, int run_count, ag_sprite *sprites);
