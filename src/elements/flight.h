/* Follows one step of the motion program particle by particle, to find what they hit and to tell of their flights. */
#ifndef AG_ELEMENTS_FLIGHT_H
#define AG_ELEMENTS_FLIGHT_H

#include "elements/sim.h"

typedef struct ag_step_context {
    ag_work *work;
    ag_inputs inputs;
    ag_ticks back; /* from the end of this step to the end of the update */
    bool is_first, newborn;
    ag_word *moved[AG_MOST_MOVED]; /* the pool's columns; these two are NULL where they are not needed: */
    ag_word *lifetimes, *hits;
} ag_step_context;

/* Takes a chunk that the program has just run on. It stores the first few `moved` columns, and returns how many. */
int ag_follow_step(const ag_step_context *step, const ag_machine *machine, int first, int rows, const uint32_t *moving);

#endif
