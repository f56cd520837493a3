/* What a particle does when it hits a plane or the game's geometry. */
#ifndef AG_ELEMENTS_COLLISION_H
#define AG_ELEMENTS_COLLISION_H

#include "elements/sim.h"

/* Position and velocity: the first `moved` columns of an element that collides. */
#define AG_COLLIDED_COLUMNS 6

/* Follows one step of the motion program on a chunk, and stores those columns. Particles that die leave `moving`. */
void ag_collide(ag_work *work, const ag_machine *machine, const ag_inputs *inputs, int first, int rows,
                uint32_t *moving, ag_word *const *moved);

#endif
