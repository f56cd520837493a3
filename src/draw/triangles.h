/* Expands a draw list to triangles in pixels, for renderers without shaders. */
#pragma once

#include "assets/store.h"

#include <afterglow/draw.h>

/* Starts zeroed, and keeps its memory from one build to the next. */
typedef struct ag_triangles {
    AG_ARRAY(ag_flat_batch) batches;
    AG_ARRAY(ag_flat_vertex) vertices;
    AG_ARRAY(int) indices;
} ag_triangles;

/* If memory runs out, returns false and leaves no batch. */
bool ag_triangles_build(ag_triangles *triangles, ag_memory *memory, const ag_draw_list *list, const ag_store *store,
                        float width, float height);
void ag_triangles_free(ag_triangles *triangles, ag_memory *memory);
