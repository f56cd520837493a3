/* Runs an element's draw program, and writes a record for each item in view. */
#ifndef AG_DRAW_RECORDS_H
#define AG_DRAW_RECORDS_H

#include "draw/view.h"
#include "sim/effect_state.h"

/* An element that has items to draw. */
typedef struct ag_source {
    const ag_effect_state *effect;
    const ag_element *element;
    ag_run run;
    bool has_layers;        /* its items differ in order, texture or mesh */
    bool was_partly_hidden; /* in the last list; it only chooses the faster way to the same records */
} ag_source;

/* `width` outputs of the program, from `first` on, make one record. */
typedef struct ag_sink {
    void *records; /* with room for all the element's items; NULL to skip */
    int first, width;
} ag_sink;

#define AG_SINK(records, first) ((ag_sink){records, first, (int)(sizeof *(records) / sizeof(ag_word))})

enum {
    AG_SINK_RECORDS,
    AG_SINK_DETAILS,
    AG_SINK_LAYERS,
    AG_SINK_COUNT
};

/* Returns how many it wrote to each sink. With a NULL `frustum` nothing is culled. */
int ag_write_records(ag_drawing *drawing, ag_source *source, const ag_frustum *frustum,
                     const ag_sink sinks[AG_SINK_COUNT]);

typedef struct ag_layer {
    float order;
    ag_asset texture, mesh, batch;
} ag_layer;

/* Whether all the element's items are known to share an order, a texture and a mesh. If so, gives those.
 * `textures_differ` is set in any case. */
bool ag_find_layer(const ag_drawing *drawing, const ag_source *source, ag_layer *layer, bool *textures_differ);

#endif
