/* Runs an element's draw program, and writes a record for each item in view. */
#pragma once

#include "draw/view.h"
#include "sim/effect_state.h"

/* What decides an item's run. It is laid out as the AG_LAYER_ outputs. */
typedef struct ag_layer {
    float order;
    ag_asset texture, mesh;
    ag_asset instance_texture; /* the first that its instance showed, by which like instances are drawn together */
} ag_layer;

/* An element that has items to draw. It holds what one list finds out about the element, so that the element itself is
 * only read. */
typedef struct ag_source {

    const ag_element *element;
    const ag_operand *columns; /* that its programs read, if those are more than the pool's; else NULL */
    ag_run run;                /* that its next items go into, but for the range */
    ag_layer layer;            /* of its oldest item */
    int first, count;          /* its records that were written aside */
    bool has_layers;           /* its living items differ in order, texture or mesh */
    bool textures_differ;      /* among its living items */
    bool was_partly_hidden;    /* in the last list; it only chooses the faster way to the same records */
} ag_source;

/* Each writes the items that are in view, and returns how many. An array has room for all the element's items, and any
 * but the first may be NULL. `points` are a ribbon's ag_ribbon_points, or ag_rings. */
int ag_write_records(ag_drawing *drawing, ag_source *source, ag_sprite *sprites, ag_detail *details, ag_layer *layers);
int ag_write_points(ag_drawing *drawing, ag_source *source, void *points, ag_ring_detail *details, ag_finish *finishes);

/* Sets the source's `layer`, `has_layers` and `textures_differ`. */
void ag_find_layers(ag_drawing *drawing, ag_source *source);

/* Both of those in one run, for a pool of few rows. Each array has room for a tile more. `layers` is filled only with
 * `has_layers`, and the source is left as it is if nothing shows. */
int ag_write_few_sprites(ag_drawing *drawing, ag_source *source, ag_sprite *sprites, ag_detail *details,
                         ag_layer *layers);
