#include "kinds/follow.h"

uint32_t ag_followed_from_birth(const ag_element *element) {
    const ag_element_def *def = element->def;
    if (def->lets_go)
        return 0;
    return (def->follows_rotation == AG_FOLLOW_BIRTH ? AG_PASSES_TURN : 0u) |
           (def->follows_scale == AG_FOLLOW_BIRTH ? AG_PASSES_SCALE : 0u) |
           (def->follows_color == AG_FOLLOW_BIRTH ? AG_PASSES_TINT : 0u);
}

ag_basis ag_carrier(ag_builder *builder, ag_basis pose) {
    uint32_t holds = ag_followed_from_birth(builder->element) & (AG_PASSES_TURN | AG_PASSES_SCALE);
    ag_basis born = ag_item_basis(builder);
    builder->compiled->holds |= holds;
    if (holds & AG_PASSES_TURN) {
        ag_keep_as_born(builder, AG_COLUMN_ORIENTATION, builder->is_3d ? 4 : 0);
        ag_keep_as_born(builder, AG_COLUMN_ROTATION, 1);
        pose.orientation = born.orientation;
        pose.rotation = born.rotation;
    }
    if (holds & AG_PASSES_SCALE) {
        ag_keep_as_born(builder, AG_COLUMN_SCALE, 3);
        pose.scale = born.scale;
    }
    return pose;
}

static ag_vec tint_under(ag_builder *builder, ag_vec instance) {
    const ag_element *element = builder->element;
    uint32_t holds = ag_followed_from_birth(element) & AG_PASSES_TINT;
    if (element->link.resets & AG_PASSES_TINT)
        return ag_splat(AG_ONE);
    if (!holds && !(element->link.passes & AG_PASSES_TINT))
        return instance;
    ag_vec born = ag_column_leaves(builder, AG_COLUMN_TINT, 4);
    ag_keep_as_born(builder, AG_COLUMN_TINT, 4);
    builder->compiled->holds |= holds;
    /* One that lets go keeps its particle's colour alone, and still follows the instance that both play in. */
    return holds ? born : ag_vec_op(builder->graph, AG_OP_MUL, born, instance);
}

ag_vec ag_tint_now(ag_builder *builder) {
    bool has_seat = builder->element->roster->above != NULL;
    return tint_under(builder, has_seat ? ag_vec_leaves(builder->graph, AG_OP_SEAT, AG_WORD_OF(ag_seat, tint), 4)
                                        : ag_splat(AG_ONE));
}

ag_vec ag_tint_then(ag_builder *builder) {
    bool has_seat = builder->element->roster->above != NULL;
    return tint_under(builder, has_seat ? ag_moment_leaves(builder, AG_COLUMN_TINT, 4) : ag_splat(AG_ONE));
}

ag_vec ag_tinted_color(ag_builder *builder, ag_scope *scope, ag_vec tint) {
    ag_vec color = ag_get(builder, scope, AG_COLOR);
    color.at[3] = ag_mul(builder->graph, color.at[3], ag_get_number(builder, scope, AG_OPACITY));
    if (builder->compiled->reads_picture)
        color = ag_vec_op(builder->graph, AG_OP_MUL, color, ag_column_leaves(builder, AG_COLUMN_PIXEL, 4));
    return ag_vec_op(builder->graph, AG_OP_MUL, color, tint);
}

void ag_pass_basis(ag_builder *builder, ag_scope *scope, ag_basis basis) {
    ag_graph *graph = builder->graph;
    ag_vec scale = ag_get(builder, scope, AG_SCALE);
    scale.at[2] = ag_scale_along_z(builder, scope, ag_op1(graph, AG_OP_ABS, scale.at[0]));
    ag_pass_to_children(builder, AG_COLUMN_POSITION, basis.position, 3);
    ag_pass_to_children(builder, AG_COLUMN_SCALE, ag_vec_op(graph, AG_OP_MUL, basis.scale, scale), 3);
    /* A 2D element takes no heed of the orientation, but a 3D effect that is nested in it does. */
    ag_pass_to_children(builder, AG_COLUMN_ORIENTATION,
                        builder->is_3d ? basis.orientation : ag_moment_leaves(builder, AG_COLUMN_ORIENTATION, 4), 4);
    ag_pass_to_children(builder, AG_COLUMN_ROTATION, (ag_vec){{basis.rotation}}, 1);
}
