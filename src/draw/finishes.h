/* The finishes of strips' vertices. Each call is false if memory runs out.
 *
 * Most ribbons have none, so a knot has no room for one. Instead, a point's first snippet parameter becomes its number
 * along the chain. Shaping mixes that as it does any, and so each vertex learns which two points it lies between. */
#pragma once

#include "draw/strips.h"

/* These two enclose the shaping of a chain of at most `count` points, whose vertices then begin at `first`. */
bool ag_number_points(ag_strips *strips, ag_memory *memory, int newest, int count);
bool ag_finish_chain(ag_strips *strips, ag_memory *memory, int first);

/* Gives one finish to all vertices from `first` on. */
bool ag_finish_alike(ag_strips *strips, ag_memory *memory, int first, const ag_finish *finish);

/* Gives zeros to the last vertices that have none. */
bool ag_pad_finishes(ag_strips *strips, ag_memory *memory);
