/* Vectors of a graph's terms. Components that a vector lacks, such as z in 2D, are AG_ZERO and fold away. */
#pragma once

#include "formula/graph.h"

/* Also a size, a colour or a quaternion. */
typedef struct ag_vec {
    ag_term at[4];
} ag_vec;

static inline ag_vec ag_vec3(ag_term x, ag_term y, ag_term z) {
    return (ag_vec){{x, y, z, AG_ZERO}};
}

static inline ag_vec ag_splat(ag_term value) {
    return (ag_vec){{value, value, value, value}};
}

/* `count` leaves with indices from `first` on. */
ag_vec ag_vec_leaves(ag_graph *graph, ag_op op, uint32_t first, int count);
ag_vec ag_vec_op(ag_graph *graph, ag_op op, ag_vec a, ag_vec b);
ag_vec ag_vec_select(ag_graph *graph, ag_term condition, ag_vec yes, ag_vec no);

static inline ag_vec ag_vec_add(ag_graph *graph, ag_vec a, ag_vec b) {
    return ag_vec_op(graph, AG_OP_ADD, a, b);
}

static inline ag_vec ag_vec_sub(ag_graph *graph, ag_vec a, ag_vec b) {
    return ag_vec_op(graph, AG_OP_SUB, a, b);
}

static inline ag_vec ag_vec_scale(ag_graph *graph, ag_vec a, ag_term factor) {
    return ag_vec_op(graph, AG_OP_MUL, a, ag_splat(factor));
}

/* from + direction * distance */
static inline ag_vec ag_vec_along(ag_graph *graph, ag_vec from, ag_vec direction, ag_term distance) {
    return ag_vec_add(graph, ag_vec_scale(graph, direction, distance), from);
}

ag_term ag_dot(ag_graph *graph, ag_vec a, ag_vec b);
ag_vec ag_cross(ag_graph *graph, ag_vec a, ag_vec b); /* of the first three components */
ag_term ag_length(ag_graph *graph, ag_vec a);

/* Zero stays zero. */
ag_vec ag_normalize(ag_graph *graph, ag_vec a);

/* A unit vector across the unit vector `a`; for one in the xy plane, a quarter turn anticlockwise. */
ag_vec ag_across(ag_graph *graph, ag_vec a);

ag_term ag_turns(ag_graph *graph, ag_term degrees);

/* About axis 0, 1 or 2. */
ag_vec ag_rotate(ag_graph *graph, ag_vec a, int axis, ag_term degrees);

/* About x, then y, then z. */
ag_vec ag_rotate_in_turn(ag_graph *graph, ag_vec a, ag_vec degrees);
ag_vec ag_rotate_by(ag_graph *graph, ag_vec a, ag_vec quaternion);

/* The quaternion of a turn by `first`, and then about axis 0, 1 or 2. */
ag_vec ag_then_about(ag_graph *graph, ag_vec first, int axis, ag_term degrees);

/* The quaternion of one turn after another. */
ag_vec ag_then(ag_graph *graph, ag_vec first, ag_vec second);
