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

ag_basis ag_item_basis(const ag_builder *builder) {
    const uint32_t words[] = {AG_COLUMN_POSITION, AG_COLUMN_SCALE, AG_COLUMN_ORIENTATION, AG_COLUMN_ROTATION};
    return basis_at(builder, AG_OP_COLUMN, words);
}

ag_basis ag_instance_basis(const ag_builder *builder) {
    const uint32_t words[] = {AG_WORD_OF(ag_instance_state, pose.position), AG_WORD_OF(ag_instance_state, pose.scale),
                              AG_WORD_OF(ag_instance_state, pose.orientation),
                              AG_WORD_OF(ag_instance_state, pose.rotation)};
    return basis_at(builder, AG_OP_INSTANCE, words);
}

ag_term ag_sign(ag_graph *graph, ag_term value) {
    return ag_op2(graph, AG_OP_OR, ag_op2(graph, AG_OP_AND, value, ag_bits(graph, 0x80000000u)), AG_ONE);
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

ag_vec ag_anchor(ag_builder *builder, ag_scope *scope, const ag_basis *basis, ag_param_id offset) {
    ag_vec position = ag_resolve_or(scope, &builder->params[AG_POSITION], basis->position);
    return ag_vec_add(builder->graph, position,
                      ag_turn_and_scale(builder->graph, basis, ag_get(builder, scope, offset)));
}
