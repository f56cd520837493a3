/* Moves items through an update, and lets the old ones die. */
#ifndef AG_SIM_ADVANCE_H
#define AG_SIM_ADVANCE_H

#include "sim/simulation.h"

/* Takes the pool's rows from `first` on. The newborn move from their births, and others by their instance's dt. */
void ag_advance(ag_context *context, int first, bool newborn);

/* Takes an item out of the pool and of the counts. A later part is not among its emitter's `alive`. */
static inline void ag_kill(ag_context *context, int row, int owner, bool is_later_part) {
    ag_pool_remove(&context->element->pool, row);
    context->simulation->items--;
    context->element->emitters[owner].alive -= !is_later_part;
    AG_ASSERT(context->element->emitters[owner].alive >= 0);
}

#endif
