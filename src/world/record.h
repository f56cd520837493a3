/* Writes what the game feeds one instance as a take. */
#ifndef AG_WORLD_RECORD_H
#define AG_WORLD_RECORD_H

#include "elements/playback.h"

/* Writes one line if the instance is this effect's. Call it once the instances' steps are known, and before their
 * pending calls are consumed. */
void ag_record_update(ag_world *world, const ag_playback *playback);

/* Call it once the update has been counted. */
void ag_record_end_update(ag_world *world);

/* Ends any recording. */
void ag_record_free(ag_world *world);

#endif
