/* The parts of the particles element. */
#pragma once

#include "kinds/basis.h"

/* How a particle starts, before the pose turns it. */
typedef struct ag_launch {
    ag_vec offset, velocity; /* from the emitter */
    ag_vec own_velocity;     /* the parameter `velocity`, which the pose also scales */
    ag_vec aim, outward;     /* units: along its `direction`, and away from its shape */
} ag_launch;

ag_launch ag_build_launch(ag_builder *builder);

/* By the parameter `turn`. */
ag_vec ag_by_own_turn(const ag_builder *builder, ag_scope *scope, ag_vec vector);

/* A point of the `shape_mesh`, from three shares between 0 and 1. Even shares cover its surface evenly. */
ag_vec ag_on_surface(ag_builder *builder, const ag_term shares[3], ag_vec *normal);

/* The motion program: forces and planes. Gives the position and velocity after it, in the particles' space. */
void ag_build_forces(ag_builder *builder, ag_vec *now_at, ag_vec *now_moving);

void ag_build_emission(ag_builder *builder);
void ag_emit_particles(ag_context *context);

ag_parent_link ag_link_sub_emitter(const ag_element_def *def);
void ag_emit_from_parent(ag_context *context);

static inline bool ag_is_local(const ag_builder *builder) {
    return ag_choice(builder->element, AG_SPACE) == AG_SPACE_LOCAL;
}
