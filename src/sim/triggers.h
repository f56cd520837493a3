/* What happens to particles, noted for their sub-emitters and for the game. A trigger is noted in the particle's own
 * space, and then placed in the world. */
#pragma once

#include "sim/simulation.h"

/* A new trigger for the moment at which the particle had that age, for the caller to fill. NULL if it is dropped. */
ag_trigger *ag_add_trigger(ag_context *context, const ag_inputs *inputs, int on, int row, ag_ticks age);

/* Notes the births or deaths of the rows in `set`, which counts from `first`, or of all from there if it is NULL. */
void ag_trigger_rows(ag_context *context, int on, int first, const uint32_t *set);

/* Takes the triggers from `first` on to the world, and announces those that are events. */
void ag_place_triggers(ag_context *context, int on, int first);
