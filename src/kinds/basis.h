/* A pose's place and turn, as formulas. */
#pragma once

#include "kinds/builder.h"

typedef struct ag_basis {
    ag_vec position, scale, orientation;
    ag_term rotation;
} ag_basis;

/* From an item's columns, and from the instance's latest pose. */
ag_basis ag_item_basis(const ag_builder *builder);
ag_basis ag_instance_basis(const ag_builder *builder);

/* 1 or -1. */
ag_term ag_sign(ag_graph *graph, ag_term value);

ag_vec ag_turn(ag_graph *graph, const ag_basis *basis, ag_vec vector);
ag_vec ag_turn_and_mirror(ag_graph *graph, const ag_basis *basis, ag_vec vector);
ag_vec ag_turn_and_scale(ag_graph *graph, const ag_basis *basis, ag_vec vector);

/* The parameter `position`, moved by the parameter `offset`, which is AG_OFFSET or AG_TIP. */
ag_vec ag_anchor(ag_builder *builder, ag_scope *scope, const ag_basis *basis, ag_param_id offset);
