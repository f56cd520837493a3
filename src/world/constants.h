/* An effect's table of its named constants. */
#ifndef AG_WORLD_CONSTANTS_H
#define AG_WORLD_CONSTANTS_H

#include "world/world.h"

/* Makes the effect's `spans`, for ag_free. False if memory runs out. */
bool ag_map_constants(ag_world *world, ag_loaded *loaded);

#endif
