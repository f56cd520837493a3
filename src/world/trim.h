/* Gives back the memory that a peak has left behind. */
#pragma once

#include "world/world.h"

/* After each update, with the game's `dt`. The draw list and the triangles see to their own, when they are next built.
 */
void ag_trim_world(ag_world *world, double dt);
