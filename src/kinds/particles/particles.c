/* Sprites or meshes that are born from a shape and fly. */
#include "kinds/flipbook.h"
#include "kinds/motion.h"
#include "kinds/particles/parts.h"

#include <string.h>

static ag_vec unless_at_rest(ag_graph *graph, ag_vec velocity, ag_vec otherwise) {
    ag_term square = ag_dot(graph, velocity, velocity);
    return ag_vec_select(graph, ag_less(graph, ag_number(graph, 1e-20f), square), velocity, otherwise);
}

static void build_birth(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    ag_vec position, velocity, aim;
    ag_build_launch(builder, &position, &velocity, &aim);
    if (!ag_is_local(builder)) {
        ag_basis basis = ag_item_basis(builder);
        ag_vec carried = builder->element->parent ? ag_column_leaves(builder, AG_COLUMN_VELOCITY, 3)
                                                  : builder->birth.variables.velocity;
        position = ag_turn_and_scale(graph, &basis, position);
        position = ag_vec_add(graph, position, ag_anchor(builder, &builder->birth, &basis, AG_OFFSET));
        velocity = ag_turn_and_mirror(graph, &basis, velocity);
        velocity = ag_vec_along(graph, velocity, carried, ag_get_number(builder, &builder->birth, AG_INHERIT));
        aim = ag_turn_and_mirror(graph, &basis, aim);
        ag_keep_as_born(builder, AG_COLUMN_SCALE, 3);
        ag_keep_as_born(builder, AG_COLUMN_ORDER, 1);
    }
    ag_keep(builder, AG_COLUMN_POSITION, position, 3);
    ag_keep(builder, AG_COLUMN_VELOCITY, ag_flatten(builder, velocity), 3);
    if (ag_is_aligned(builder))
        ag_keep(builder, AG_COLUMN_HEADING, unless_at_rest(graph, velocity, aim), builder->is_3d ? 3 : 2);
}

static ag_vec build_heading(ag_builder *builder, ag_vec velocity) {
    int axes = builder->is_3d ? 3 : 2;
    ag_vec heading = unless_at_rest(builder->graph, velocity, ag_column_leaves(builder, AG_COLUMN_HEADING, axes));
    for (int i = 0; i < axes && !builder->compiled->ballistic; i++)
        ag_move(builder, AG_COLUMN_HEADING + i, heading.at[i]);
    return heading;
}

static void build_locate(ag_builder *builder, const ag_basis *space) {
    ag_graph *graph = builder->graph;
    ag_vec origin = ag_turn_and_scale(graph, space, ag_column_leaves(builder, AG_COLUMN_POSITION, 3));
    memcpy(builder->located + AG_LOCATE_ORIGIN, ag_vec_add(graph, origin, space->position).at, 3 * sizeof(ag_term));
    for (int axis = 0; axis < 3; axis++) {
        ag_vec unit = {{AG_ZERO}};
        unit.at[axis] = AG_ONE;
        ag_vec along = ag_turn_and_scale(graph, space, unit);
        memcpy(builder->located + AG_LOCATE_AXES + 3 * axis, along.at, 3 * sizeof(ag_term));
    }
}

static void build(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    ag_build_emission(builder);
    ag_build_mortal(builder);
    build_birth(builder);

    ag_vec position, velocity;
    ag_build_forces(builder, &position, &velocity);
    ag_vec heading = ag_is_aligned(builder) ? build_heading(builder, velocity) : velocity;

    ag_basis space = {.scale = {{AG_ONE, AG_ONE, AG_ONE}}, .orientation.at[3] = AG_ONE};
    if (ag_is_local(builder)) {
        space = ag_instance_basis(builder);
        space.position = ag_anchor(builder, &builder->live, &space, AG_OFFSET);
        builder->compiled->reads_velocity |= ag_is_observed(builder->element);
    }
    build_locate(builder, &space);
    ag_basis basis = space;
    basis.position = ag_vec_add(graph, ag_turn_and_scale(graph, &space, position), space.position);
    basis.scale = ag_is_local(builder) ? space.scale : ag_column_leaves(builder, AG_COLUMN_SCALE, 3);
    /* A mirror has already turned the velocity round, so what is left of it is a flip across that. */
    if (ag_is_aligned(builder)) {
        ag_term facing = ag_sign(graph, basis.scale.at[0]);
        basis.scale = ag_vec_op(graph, AG_OP_MUL, basis.scale, ag_vec3(facing, facing, AG_ONE));
    }

    ag_appearance appearance = ag_own_appearance(builder, basis);
    appearance.velocity = ag_turn_and_scale(graph, &space, velocity);
    appearance.heading = ag_turn_and_scale(graph, &space, heading);
    /* A sub-emitter's delayed burst waits in the pool with a negative age. */
    if (builder->element->parent)
        appearance.visible = ag_less(graph, ag_number(graph, -0.5f), builder->age);
    ag_build_sprites(builder, &appearance);
}

static void emit(ag_context *context) {
    (context->element->parent ? ag_emit_from_parent : ag_emit_particles)(context);
}

const ag_element_kind ag_particles_kind = {.build = build, .emit = emit, .link = ag_link_sub_emitter};
