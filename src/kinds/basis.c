#include "kinds/basis.h"

static ag_basis basis_at(const ag_builder *builder, ag_op source, const uint32_t words[4]) {
    ag_graph *graph = builder->graph;
    ag_basis basis = {.position = ag_vec_leaves(graph, source, words[0], 3),
                      .scale = ag_vec_leaves(graph, source, words[1], 3),
                      .orientation = {{AG_ZERO, AG_ZERO, AG_ZERO, AG_ONE}},
                      .rotation = ag_leaf(graph, source, words[3])};
    if (builder->is_3d)
        basis.orientation = ag_vec_leaves(graph, source, words[2], 4);
    return basis;
}

ag_basis ag_basis_in_columns(const ag_builder *builder, int position) {
    uint32_t first = (uint32_t)position;
    const uint32_t words[] = {first, first + AG_WORD_OF(ag_stance, scale), first + AG_WORD_OF(ag_stance, orientation),
                              first + AG_WORD_OF(ag_stance, rotation)};
    return basis_at(builder, AG_OP_COLUMN, words);
}

ag_basis ag_instance_basis(const ag_builder *builder) {
    const uint32_t words[] = {AG_WORD_OF(ag_pose, position), AG_WORD_OF(ag_pose, scale),
                              AG_WORD_OF(ag_pose, orientation), AG_WORD_OF(ag_pose, rotation)};
    return basis_at(builder, AG_OP_POSE, words);
}

ag_term ag_sign(ag_graph *graph, ag_term value) {
    return ag_op1(graph, AG_OP_SIGN, value);
}

ag_vec ag_turn(ag_graph *graph, const ag_basis *basis, ag_vec vector) {
    return ag_rotate_by(graph, ag_rotate(graph, vector, 2, basis->rotation), basis->orientation);
}

ag_vec ag_turn_and_mirror(ag_graph *graph, const ag_basis *basis, ag_vec vector) {
    for (int i = 0; i < 3; i++)
        vector.at[i] = ag_mul(graph, vector.at[i], ag_sign(graph, basis->scale.at[i]));
    return ag_turn(graph, basis, vector);
}

ag_vec ag_turn_and_scale(ag_graph *graph, const ag_basis *basis, ag_vec vector) {
    return ag_turn(graph, basis, ag_vec_op(graph, AG_OP_MUL, vector, basis->scale));
}

ag_vec ag_turn_back(ag_graph *graph, const ag_basis *basis, ag_vec vector) {
    ag_vec reverse = ag_vec_sub(graph, ag_splat(AG_ZERO), basis->orientation);
    reverse.at[3] = basis->orientation.at[3];
    return ag_rotate(graph, ag_rotate_by(graph, vector, reverse), 2, ag_sub(graph, AG_ZERO, basis->rotation));
}

ag_vec ag_into_basis(ag_graph *graph, const ag_basis *basis, ag_vec point) {
    point = ag_turn_back(graph, basis, ag_vec_sub(graph, point, basis->position));
    for (int i = 0; i < 3; i++)
        point.at[i] = ag_div(graph, point.at[i], basis->scale.at[i]);
    return point;
}

ag_vec ag_out_of_basis(ag_graph *graph, const ag_basis *basis, ag_vec point) {
    return ag_vec_add(graph, ag_turn_and_scale(graph, basis, point), basis->position);
}

ag_term ag_mirrored_turn(ag_graph *graph, const ag_basis *basis, int axis, ag_term degrees) {
    ag_term mirror = ag_mul(graph, basis->scale.at[(axis + 1) % 3], basis->scale.at[(axis + 2) % 3]);
    return ag_mul(graph, degrees, ag_sign(graph, mirror));
}

ag_basis ag_turn_basis(const ag_builder *builder, ag_basis basis, ag_vec angles, ag_term rotation) {
    ag_graph *graph = builder->graph;
    /* `angles` come between the two rotations. Those stay in `rotation`, by which sprites that face the camera turn. */
    if (builder->is_3d && (angles.at[0] != AG_ZERO || angles.at[1] != AG_ZERO)) {
        ag_vec turn = ag_then_about(graph, (ag_vec){.at[3] = AG_ONE}, 2, ag_sub(graph, AG_ZERO, basis.rotation));
        for (int axis = 0; axis < 3; axis++)
            turn = ag_then_about(graph, turn, axis, ag_mirrored_turn(graph, &basis, axis, angles.at[axis]));
        basis.orientation = ag_then(graph, ag_then_about(graph, turn, 2, basis.rotation), basis.orientation);
    } else {
        rotation = ag_add(graph, rotation, angles.at[2]);
    }
    basis.rotation = ag_add(graph, basis.rotation, ag_mirrored_turn(graph, &basis, 2, rotation));
    return basis;
}

ag_term ag_scale_along_z(const ag_builder *builder, ag_scope *scope, ag_term usual) {
    const ag_param *param = &builder->params[AG_SCALE_Z];
    return param->written ? ag_resolve_or(scope, param, (ag_vec){{usual}}).at[0] : usual;
}

ag_vec ag_anchor(ag_builder *builder, ag_scope *scope, const ag_basis *basis, ag_param_id offset) {
    ag_vec position = ag_resolve_or(scope, &builder->params[AG_POSITION], basis->position);
    return ag_vec_add(builder->graph, position,
                      ag_turn_and_scale(builder->graph, basis, ag_get(builder, scope, offset)));
}
