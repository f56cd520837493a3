/* The parts of the particles element. */
#pragma once

#include "kinds/basis.h"

/* Where a particle starts, from the emitter, how fast, and which way it is aimed, before the pose turns them. */
void ag_build_launch(ag_builder *builder, ag_vec *offset, ag_vec *velocity, ag_vec *aim);

/* The motion program: forces and planes. Gives the position and velocity after it, in the particles' space. */
void ag_build_forces(ag_builder *builder, ag_vec *now_at, ag_vec *now_moving);

void ag_build_emission(ag_builder *builder);
void ag_emit_particles(ag_context *context);

ag_parent_link ag_link_sub_emitter(const ag_element_def *def);
void ag_emit_from_parent(ag_context *context);

static inline bool ag_is_local(const ag_builder *builder) {
    return ag_choice(builder->element, AG_SPACE) == AG_SPACE_LOCAL;
}
