/* Writes what the game feeds one instance as a take. */
#pragma once

#include "sim/effect_state.h"

/* Writes one line if the instance is this effect's. Call it once the instances' steps are known, and before their
 * pending calls are consumed. */
void ag_write_take_line(ag_world *world, const ag_effect_state *effect);

/* Call it once the update has been counted. */
void ag_end_take_line(ag_world *world);

/* Ends any recording. */
void ag_take_writer_free(ag_world *world);
