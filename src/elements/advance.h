/* Moves items through an update, and lets the old ones die. */
#ifndef AG_ELEMENTS_ADVANCE_H
#define AG_ELEMENTS_ADVANCE_H

#include "elements/sim.h"

/* Takes the pool's rows from `first` on. The newborn move from their births, and others by their instance's dt. */
void ag_advance(ag_work *work, int first, bool newborn);

/* Takes an item out of the pool and of the counts. An `extra` one is not among its emitter's `alive`. */
static inline void ag_kill(ag_work *work, int row, int owner, bool extra) {
    ag_pool_remove(&work->element->pool, row);
    work->sim->items--;
    work->element->emitters[owner].alive -= !extra;
}

#endif
