#include "formula/vector.h"

#include "formula/clocks.h"

ag_vec ag_vec_leaves(ag_graph *graph, ag_op op, uint32_t first, int count) {
    AG_ASSERT(count <= 4);
    ag_vec result = {{AG_ZERO}};
    for (int i = 0; i < count; i++)
        result.at[i] = ag_leaf(graph, op, first + (uint32_t)i);
    return result;
}

ag_vec ag_vec_op(ag_graph *graph, ag_op op, ag_vec a, ag_vec b) {
    for (int i = 0; i < 4; i++)
        a.at[i] = ag_op2(graph, op, a.at[i], b.at[i]);
    return a;
}

ag_vec ag_vec_select(ag_graph *graph, ag_term condition, ag_vec yes, ag_vec no) {
    for (int i = 0; i < 4; i++)
        yes.at[i] = ag_select(graph, condition, yes.at[i], no.at[i]);
    return yes;
}

ag_term ag_dot(ag_graph *graph, ag_vec a, ag_vec b) {
    ag_term sum = AG_ZERO;
    for (int i = 0; i < 4; i++)
        sum = ag_add(graph, ag_mul(graph, a.at[i], b.at[i]), sum);
    return sum;
}

ag_vec ag_cross(ag_graph *graph, ag_vec a, ag_vec b) {
    ag_vec forward =
        ag_vec_op(graph, AG_OP_MUL, ag_vec3(a.at[1], a.at[2], a.at[0]), ag_vec3(b.at[2], b.at[0], b.at[1]));
    ag_vec back = ag_vec_op(graph, AG_OP_MUL, ag_vec3(a.at[2], a.at[0], a.at[1]), ag_vec3(b.at[1], b.at[2], b.at[0]));
    return ag_vec_sub(graph, forward, back);
}

ag_term ag_length(ag_graph *graph, ag_vec a) {
    return ag_op1(graph, AG_OP_SQRT, ag_dot(graph, a, a));
}

ag_vec ag_normalize(ag_graph *graph, ag_vec a) {
    return ag_vec_scale(graph, a, ag_div(graph, AG_ONE, ag_length(graph, a)));
}

ag_vec ag_across(ag_graph *graph, ag_vec a) {
    ag_vec turned = ag_vec3(ag_sub(graph, AG_ZERO, a.at[1]), a.at[0], AG_ZERO);
    if (a.at[2] == AG_ZERO)
        return turned;
    ag_term has_xy = ag_less(graph, ag_number(graph, 1e-12f), ag_dot(graph, turned, turned));
    return ag_vec_select(graph, has_xy, ag_normalize(graph, turned), ag_vec3(AG_ONE, AG_ZERO, AG_ZERO));
}

/* Divides, since 1/360 is not a float and quarter turns should be exact. */
ag_term ag_turns(ag_graph *graph, ag_term degrees) {
    return ag_op2(graph, AG_OP_DIV, degrees, ag_number(graph, 360));
}

ag_vec ag_rotate(ag_graph *graph, ag_vec a, int axis, ag_term degrees) {
    ag_term turns = ag_repeating(graph, ag_turns(graph, degrees), AG_ONE);
    ag_term cosine = ag_op1(graph, AG_OP_COS, turns), sine = ag_op1(graph, AG_OP_SIN, turns);
    ag_term x = a.at[(axis + 1) % 3], y = a.at[(axis + 2) % 3];
    ag_term x_cosine = ag_mul(graph, x, cosine), y_cosine = ag_mul(graph, y, cosine);
    a.at[(axis + 1) % 3] = ag_sub(graph, x_cosine, ag_mul(graph, y, sine));
    a.at[(axis + 2) % 3] = ag_add(graph, y_cosine, ag_mul(graph, x, sine));
    return a;
}

ag_vec ag_rotate_in_turn(ag_graph *graph, ag_vec a, ag_vec degrees) {
    for (int axis = 0; axis < 3; axis++)
        a = ag_rotate(graph, a, axis, degrees.at[axis]);
    return a;
}

ag_vec ag_rotate_by(ag_graph *graph, ag_vec a, ag_vec quaternion) {
    ag_vec twice = ag_cross(graph, quaternion, a);
    twice = ag_vec_add(graph, twice, twice);
    a = ag_vec_along(graph, a, twice, quaternion.at[3]);
    return ag_vec_add(graph, a, ag_cross(graph, quaternion, twice));
}

ag_vec ag_then(ag_graph *graph, ag_vec first, ag_vec second) {
    ag_vec a = ag_vec3(second.at[0], second.at[1], second.at[2]), b = ag_vec3(first.at[0], first.at[1], first.at[2]);
    ag_vec both = ag_vec_along(graph, ag_vec_along(graph, ag_cross(graph, a, b), a, first.at[3]), b, second.at[3]);
    ag_term product = ag_mul(graph, first.at[3], second.at[3]);
    both.at[3] = ag_sub(graph, product, ag_dot(graph, a, b));
    return both;
}

ag_vec ag_then_about(ag_graph *graph, ag_vec first, int axis, ag_term degrees) {
    ag_term half = ag_repeating(graph, ag_times(graph, ag_turns(graph, degrees), 0.5f), AG_ONE);
    ag_vec turn = {{AG_ZERO}};
    turn.at[axis] = ag_op1(graph, AG_OP_SIN, half);
    turn.at[3] = ag_op1(graph, AG_OP_COS, half);
    return ag_then(graph, first, turn);
}
