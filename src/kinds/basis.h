/* A pose's place and turn, as formulas. */
#pragma once

#include "kinds/builder.h"

typedef struct ag_basis {
    ag_vec position, scale, orientation;
    ag_term rotation;
} ag_basis;

/* From columns that are laid out as a stance, and from the instance's latest pose. */
ag_basis ag_basis_in_columns(const ag_builder *builder, int position);
ag_basis ag_instance_basis(const ag_builder *builder);

static inline ag_basis ag_item_basis(const ag_builder *builder) {
    return ag_basis_in_columns(builder, AG_COLUMN_POSITION);
}

/* The basis of what stays as it is in the world. */
static inline ag_basis ag_world_basis(void) {
    return (ag_basis){.scale = {{AG_ONE, AG_ONE, AG_ONE}}, .orientation.at[3] = AG_ONE};
}

/* 1 or -1. */
ag_term ag_sign(ag_graph *graph, ag_term value);

ag_vec ag_turn(ag_graph *graph, const ag_basis *basis, ag_vec vector);
ag_vec ag_turn_and_mirror(ag_graph *graph, const ag_basis *basis, ag_vec vector);
ag_vec ag_turn_and_scale(ag_graph *graph, const ag_basis *basis, ag_vec vector);

ag_vec ag_turn_back(ag_graph *graph, const ag_basis *basis, ag_vec vector);

/* Between a point of the world and the same in the basis's own space. */
ag_vec ag_into_basis(ag_graph *graph, const ag_basis *basis, ag_vec point);
ag_vec ag_out_of_basis(ag_graph *graph, const ag_basis *basis, ag_vec point);

/* In a mirror, a turn about one axis reverses if just one of the other two does. */
ag_term ag_mirrored_turn(ag_graph *graph, const ag_basis *basis, int axis, ag_term degrees);

/* The basis of something that is turned within this one: by `rotation` about z, and then by `angles`. */
ag_basis ag_turn_basis(const ag_builder *builder, ag_basis basis, ag_vec angles, ag_term rotation);

/* The parameter `scale_z`, whose default is `usual`. */
ag_term ag_scale_along_z(const ag_builder *builder, ag_scope *scope, ag_term usual);

/* The parameter `position`, moved by the parameter `offset`, which is AG_OFFSET or AG_TIP. */
ag_vec ag_anchor(ag_builder *builder, ag_scope *scope, const ag_basis *basis, ag_param_id offset);
