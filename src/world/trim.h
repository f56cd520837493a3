/* Gives back the memory that a peak has left behind. */
#ifndef AG_WORLD_TRIM_H
#define AG_WORLD_TRIM_H

#include "world/world.h"

/* After each update, with the game's `dt`. The draw list and the triangles see to their own, when they are next built.
 */
void ag_trim_world(ag_world *world, double dt);

#endif
