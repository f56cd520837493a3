/* Joins a ribbon's points into strips of vertices. */
#pragma once

#include "base/sort.h"
#include "draw/finishes.h"
#include "draw/outline.h"
#include "draw/records.h"

/* Rows of vertices across a ribbon, from `first` on and from the head to the tail. A row is the two edges, with the
 * centre between them if there are three `columns`. Where the order changes, two strips share a row. */
typedef struct ag_strip {
    int first, rows, columns;
    float order;
    float centre[3]; /* by which it is sorted, if it is */
} ag_strip;

/* A place in a hash table: the last chain that began with some key. */
typedef struct ag_open_chain {
    int head; /* its entry in `heads`, or -1 */
    uint32_t chain;
} ag_open_chain;

/* The strips of all ribbons and rings in one list, and then the space in which one chain at a time is shaped. Starts
 * zeroed, and keeps its memory from one list to the next. */
typedef struct ag_strips {
    AG_ARRAY(ag_vertex) vertices;
    ag_finishes finishes;
    AG_ARRAY(ag_strip) all;

    AG_ARRAY(ag_ribbon_point) points;
    AG_ARRAY(ag_ring) rings;
    AG_ARRAY(ag_ring_detail) ring_details;
    AG_ARRAY(ag_knot) chain, rounded, seen;
    ag_outline outline;
    AG_ARRAY(int) older; /* for each point, the next in its chain, or -1 */
    AG_ARRAY(ag_open_chain) table;
    ag_sort_list heads, spare;
} ag_strips;

/* Adds the element's strips that are in view, in short pieces if they are to be sorted `by_depth`.
 * False if memory runs out. */
bool ag_add_strips(ag_strips *strips, ag_drawing *drawing, ag_source *source, bool by_depth);

static inline int ag_count_indices(const ag_strip *strip) {
    return 6 * (strip->rows - 1) * (strip->columns - 1);
}

void ag_write_indices(const ag_strips *strips, const ag_strip *strip, uint32_t *indices);

void ag_strips_free(ag_strips *strips, ag_memory *memory);
