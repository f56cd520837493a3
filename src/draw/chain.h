/* One chain of a ribbon, on its way from points to a strip. */
#ifndef AG_DRAW_CHAIN_H
#define AG_DRAW_CHAIN_H

#include "base/sort.h"
#include "elements/element.h"

/* What varies along a chain, four words at a time. */
typedef struct ag_knot {
    float position[3], half_width;
    float tip[3], length;
    ag_paint paint;
    uint32_t unused;
    float params[4];
} ag_knot;

/* A chain needs room for this many more knots, one of them before its first. */
#define AG_CHAIN_SLACK 6

/* The most knots that rounding makes of one. */
#define AG_MOST_PIECES 12

/* Takes the points that `entries` name, oldest first. Gives them head first, without repeats, and cut where life runs
 * out. Returns how many are left. */
int ag_trim_chain(ag_knot *chain, const ag_ribbon_point *points, const ag_sort_entry *entries, int count);

/* Rounds the corners that a low frame rate leaves in two knots or more. Returns how many it wrote. */
int ag_round_chain(ag_knot *rounded, ag_knot *chain, int count, bool is_sword);

/* Gives each knot the `length` of the segment after it, and returns their sum. Unless it is a sword's, its `tip`
 * becomes the way across that segment as `eye` sees it, times `handedness`. */
float ag_measure_chain(ag_knot *chain, int count, bool is_sword, const float eye[4], float handedness);

#endif
