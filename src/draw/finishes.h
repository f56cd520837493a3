/* The finishes of strips' vertices. Each call is false if memory runs out.
 *
 * Most ribbons have none, so a knot has no room for one. Instead, a point's first snippet parameter becomes its number
 * along the chain. Shaping mixes that as it does any, and so each vertex learns which two points it lies between. */
#pragma once

#include "draw/records.h"

/* What a point of a chain with a finish gives its vertices. */
typedef struct ag_station {
    float params[4];
    int point;
} ag_station;

typedef struct ag_finishes {
    AG_ARRAY(ag_finish) of_vertices; /* up to the last vertex that has one */
    AG_ARRAY(ag_finish) of_points;   /* or of rings */
    AG_ARRAY(ag_station) stations;
} ag_finishes;

/* These two enclose the shaping of a chain of at most `count` points, into the vertices from `first` to `end`.
 * `older` links the points. */
bool ag_number_points(ag_finishes *finishes, ag_memory *memory, ag_ribbon_point *points, const int *older, int newest,
                      int count);
bool ag_finish_chain(ag_finishes *finishes, ag_memory *memory, ag_vertex *vertices, int first, int end);

/* Gives one finish to all those vertices. */
bool ag_finish_alike(ag_finishes *finishes, ag_memory *memory, int first, int end, const ag_finish *finish);

/* Gives zeros to the vertices before `end` that have none yet. */
bool ag_pad_finishes(ag_finishes *finishes, ag_memory *memory, int end);
