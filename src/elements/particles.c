/* Sprites or meshes that are born from a shape and fly. */
#include "elements/particles.h"

#include "elements/look.h"

static void build_birth(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    ag_vec position, velocity;
    ag_build_launch(builder, &position, &velocity);
    if (!ag_is_local(builder)) {
        ag_basis basis = ag_item_basis(builder);
        const ag_node *own = builder->birth.variables.velocity;
        ag_vec carried = builder->element->parent ? ag_column_leaves(builder, AG_COLUMN_VELOCITY, 3)
                                                  : ag_vec3(own[0], own[1], own[2]);
        position = ag_turn_and_scale(graph, &basis, position);
        position = ag_vec_add(graph, position, ag_anchor(builder, &builder->birth, &basis, AG_OFFSET));
        velocity = ag_turn_and_mirror(graph, &basis, velocity);
        velocity = ag_vec_along(graph, velocity, carried, ag_get_number(builder, &builder->birth, AG_INHERIT));
        ag_keep_as_born(builder, AG_COLUMN_SCALE, 3);
    }
    ag_keep(builder, AG_COLUMN_POSITION, position, 3);
    ag_keep(builder, AG_COLUMN_VELOCITY, ag_flatten(builder, velocity), 3);
}

static void build(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    ag_plan_emission(builder);
    ag_build_mortal(builder);
    build_birth(builder);
    ag_vec position, velocity;
    ag_build_forces(builder, &position, &velocity);

    ag_basis basis = {.scale = ag_column_leaves(builder, AG_COLUMN_SCALE, 3), .orientation.at[3] = AG_ONE};
    if (ag_is_local(builder)) {
        basis = ag_instance_basis(builder);
        position = ag_turn_and_scale(graph, &basis, position);
        position = ag_vec_add(graph, position, ag_anchor(builder, &builder->live, &basis, AG_OFFSET));
        velocity = ag_turn_and_scale(graph, &basis, velocity);
    }
    basis.position = position;
    for (int i = 0; i < 3; i++) {
        builder->located[i] = position.at[i];
        builder->located[3 + i] = velocity.at[i];
    }

    ag_look look = ag_own_look(builder, basis);
    look.velocity = velocity;
    /* A sub-emitter's delayed burst waits in the pool with a negative age. */
    if (builder->element->parent)
        look.visible = ag_less(graph, ag_number(graph, -0.5f), builder->age);
    ag_build_sprites(builder, &look);
}

const ag_kind_functions ag_particles_kind = {build, ag_emit_particles};
