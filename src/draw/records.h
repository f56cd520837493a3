/* Runs an element's look program, and writes a record for each item in view. */
#ifndef AG_DRAW_RECORDS_H
#define AG_DRAW_RECORDS_H

#include "draw/view.h"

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
int ag_write_records(ag_work *work, const ag_frustum *frustum, const ag_sink sinks[AG_SINK_COUNT]);

typedef struct ag_layer {
    float order;
    ag_asset texture, mesh, batch;
} ag_layer;

/* Whether all the element's items are known to share an order, a texture and a mesh. If so, gives those.
 * `textures_differ` is set in any case. */
bool ag_find_layer(ag_work *work, ag_layer *layer, bool *textures_differ);

#endif
