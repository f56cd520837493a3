/* The parts of the particles element. */
#ifndef AG_ELEMENTS_PARTICLES_H
#define AG_ELEMENTS_PARTICLES_H

#include "elements/basis.h"

/* Where a particle starts, from the emitter, how fast, and which way it is aimed, before the pose turns them. */
void ag_build_launch(ag_builder *builder, ag_vec *offset, ag_vec *velocity, ag_vec *aim);

/* The motion program: forces and planes. Gives the position and velocity after it, in the particles' space. */
void ag_build_forces(ag_builder *builder, ag_vec *now_at, ag_vec *now_moving);

void ag_plan_emission(ag_builder *builder);
void ag_emit_particles(ag_work *work);

/* Gives the element the columns that its sub-emitters keep with each of its particles. */
void ag_keep_for_sub_emitters(ag_builder *builder);
void ag_emit_from_parent(ag_work *work);

static inline bool ag_is_local(const ag_builder *builder) {
    return ag_choice(builder->element, AG_SPACE) == AG_SPACE_LOCAL;
}

#endif
