/* Joins a ribbon's points into strips of vertices. */
#ifndef AG_DRAW_STRIPS_H
#define AG_DRAW_STRIPS_H

#include "draw/chain.h"
#include "draw/view.h"

/* `pairs` pairs of vertices from `first` on, from the head to the tail. */
typedef struct ag_strip {
    int first, pairs;
    float order;
    float centre[3];
} ag_strip;

/* Starts zeroed, and keeps its memory from one list to the next. */
typedef struct ag_strips {
    AG_ARRAY(ag_vertex) vertices;
    AG_ARRAY(ag_strip) all;

    AG_ARRAY(ag_ribbon_point) points;
    AG_ARRAY(ag_knot) chain, rounded;
    ag_sort_list sorted, spare;
} ag_strips;

/* Adds the element's strips that are in view. False if memory runs out. */
bool ag_add_strips(ag_strips *strips, ag_work *work, const ag_view *view);
void ag_strips_free(ag_strips *strips, ag_memory *memory);

#endif
