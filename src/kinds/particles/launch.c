/* Emitter shapes and first velocities. Points are spread evenly over each shape. */
#include "kinds/particles/parts.h"

typedef struct launch {
    ag_builder *builder;
    ag_graph *graph;
    ag_vec forward, side, up; /* `direction` and two axes across it */
    bool on_edge;
    ag_term spots, spot; /* how many, and which of them this birth takes */
} launch;

/* A share from 0 to 1: at random, or with `spots`, the one that is given. */
static ag_term chance_or(const launch *l, int which, ag_term even) {
    return ag_select(l->graph, l->spots, even, ag_random(&l->builder->birth, "shape", which));
}

/* With `spots`, the first share rises with the spot, and the others leap about so that together they leave no gaps. */
static ag_term chance(const launch *l, int which) {
    static const float leaps[] = {0, 0.618034f, 0.414214f, 0.732051f};
    ag_term middle = ag_plus(l->graph, l->spot, 0.5f);
    return chance_or(l, which,
                     which == 0 ? ag_div(l->graph, middle, l->spots)
                                : ag_wrap(l->graph, ag_times(l->graph, middle, leaps[which]), AG_ONE));
}

/* The spots of a line or an arc include both its ends. */
static ag_term end_to_end(const launch *l) {
    ag_term gaps = ag_plus(l->graph, l->spots, -1);
    return ag_select(l->graph, gaps, ag_div(l->graph, l->spot, gaps), ag_number(l->graph, 0.5f));
}

static ag_term number(const launch *l, ag_param_id id) {
    return ag_get_number(l->builder, &l->builder->birth, id);
}

static ag_vec vector(const launch *l, ag_param_id id) {
    return ag_flatten(l->builder, ag_get(l->builder, &l->builder->birth, id));
}

static ag_term centred(const launch *l, ag_term share) {
    return ag_plus(l->graph, share, -0.5f);
}

/* From -0.5 to 0.5, or just one of those where `at_end` holds. */
static ag_term along_line(const launch *l, ag_term at_end, ag_term share) {
    return centred(l, ag_select(l->graph, at_end, ag_less(l->graph, share, ag_number(l->graph, 0.5f)), share));
}

static ag_term square_root(const launch *l, ag_term value) {
    return ag_op1(l->graph, AG_OP_SQRT, value);
}

static ag_term cube_root(const launch *l, ag_term value) {
    return ag_op1(l->graph, AG_OP_EXP2, ag_times(l->graph, ag_op1(l->graph, AG_OP_LOG2, value), 1.0f / 3));
}

static ag_vec on_circle(const launch *l, ag_vec from, ag_vec towards, ag_term turns) {
    ag_vec part = ag_vec_scale(l->graph, from, ag_op1(l->graph, AG_OP_COS, turns));
    return ag_vec_along(l->graph, part, towards, ag_op1(l->graph, AG_OP_SIN, turns));
}

/* A direction within a cone around `forward` whose full angle is `turns`. */
static ag_vec within(const launch *l, ag_term turns, ag_term first, ag_term second) {
    ag_graph *graph = l->graph;
    if (!l->builder->is_3d)
        return on_circle(l, l->forward, l->side, ag_mul(graph, centred(l, first), turns));
    ag_term cosine = ag_lerp(graph, AG_ONE, ag_op1(graph, AG_OP_COS, ag_times(graph, turns, 0.5f)), first);
    ag_term sine = square_root(l, ag_saturate(graph, ag_sub(graph, AG_ONE, ag_mul(graph, cosine, cosine))));
    return ag_vec_along(graph, ag_vec_scale(graph, l->forward, cosine), on_circle(l, l->side, l->up, second), sine);
}

/* The spots of an arc include both its ends, and those of a whole turn begin in its middle. */
static ag_term along_arc(const launch *l, ag_term turns) {
    ag_term all_round = ag_plus(l->graph, ag_div(l->graph, l->spot, l->spots), 0.5f);
    return ag_select(l->graph, ag_less(l->graph, turns, AG_ONE), end_to_end(l), all_round);
}

/* A direction in the plane of a circle or ring. */
static ag_vec around(const launch *l) {
    ag_term arc = ag_turns(l->graph, number(l, AG_ARC));
    ag_term turns = ag_mul(l->graph, centred(l, chance_or(l, 0, along_arc(l, arc))), arc);
    return l->builder->is_3d ? on_circle(l, l->side, l->up, turns) : on_circle(l, l->forward, l->side, turns);
}

/* A point has no places, so its spots are directions. */
static ag_vec find_heading(const launch *l) {
    ag_term turns = ag_turns(l->graph, number(l, AG_SPREAD)), shares[2];
    for (int i = 0; i < 2; i++) {
        shares[i] = ag_random(&l->builder->birth, "heading", i);
        if (ag_choice(l->builder->element, AG_SHAPE) == AG_SHAPE_POINT)
            shares[i] =
                ag_select(l->graph, l->spots, l->builder->is_3d ? chance(l, i) : along_arc(l, turns), shares[i]);
    }
    return within(l, turns, shares[0], shares[1]);
}

/* Anticlockwise from the bottom left corner. */
static ag_vec around_rectangle(const launch *l) {
    ag_graph *graph = l->graph;
    ag_vec size = ag_vec_op(graph, AG_OP_ABS, vector(l, AG_EXTENT), ag_splat(AG_ZERO));
    ag_vec point = ag_vec_scale(graph, size, ag_number(graph, -0.5f));
    ag_term left =
        ag_mul(graph, ag_div(graph, l->spot, l->spots), ag_times(graph, ag_add(graph, size.at[0], size.at[1]), 2));
    for (int side = 0; side < 4; side++) {
        ag_term along = ag_op3(graph, AG_OP_CLAMP, left, AG_ZERO, size.at[side % 2]);
        point.at[side % 2] = ag_op2(graph, side < 2 ? AG_OP_ADD : AG_OP_SUB, point.at[side % 2], along);
        left = ag_sub(graph, left, along);
    }
    return point;
}

static ag_vec in_box(const launch *l) {
    ag_graph *graph = l->graph;
    ag_vec extent = vector(l, AG_EXTENT), point = extent;
    ag_term sides[3], reached[4] = {AG_ZERO};
    for (int i = 0; i < 3; i++)
        sides[i] = i == 2 && !l->builder->is_3d ? AG_ONE : ag_op1(graph, AG_OP_ABS, extent.at[i]);
    /* A pair of faces is chosen by its area. */
    int axes = l->builder->is_3d ? 3 : 2;
    for (int i = 0; i < axes; i++)
        reached[i + 1] = ag_add(graph, reached[i], ag_mul(graph, sides[(i + 1) % 3], sides[(i + 2) % 3]));
    ag_term pick = ag_mul(graph, chance(l, 3), reached[axes]);
    for (int i = 0; i < axes; i++) {
        ag_term chosen = ag_sub(graph, ag_less(graph, pick, reached[i + 1]), ag_less(graph, pick, reached[i]));
        point.at[i] = ag_mul(graph, extent.at[i], along_line(l, l->on_edge ? chosen : AG_ZERO, chance(l, i)));
    }
    return point;
}

static ag_term ring_radius(const launch *l) {
    ag_graph *graph = l->graph;
    ag_term inner = number(l, AG_INNER_RADIUS), outer = number(l, AG_RADIUS);
    if (l->on_edge)
        return ag_select(graph, ag_less(graph, ag_mul(graph, chance(l, 2), ag_add(graph, inner, outer)), inner), inner,
                         outer);
    return square_root(l, ag_lerp(graph, ag_mul(graph, inner, inner), ag_mul(graph, outer, outer), chance(l, 2)));
}

static ag_vec in_cone(const launch *l) {
    ag_graph *graph = l->graph;
    ag_term along, out;
    ag_vec across = l->side;
    if (l->builder->is_3d) {
        along = l->on_edge ? square_root(l, chance(l, 2)) : cube_root(l, chance(l, 2));
        out = l->on_edge ? AG_ONE : square_root(l, chance(l, 1));
        across = on_circle(l, l->side, l->up, chance(l, 0));
    } else {
        along = l->on_edge ? chance(l, 2) : square_root(l, chance(l, 2));
        out = ag_times(graph, along_line(l, l->on_edge ? AG_ONE : AG_ZERO, chance(l, 1)), 2);
    }
    ag_vec axis = ag_vec_scale(graph, l->forward, number(l, AG_LENGTH));
    return ag_vec_scale(graph, ag_vec_along(graph, axis, across, ag_mul(graph, out, number(l, AG_RADIUS))), along);
}

static ag_vec in_shape(const launch *l) {
    ag_graph *graph = l->graph;
    int shape = ag_choice(l->builder->element, AG_SHAPE);
    switch (shape == AG_SHAPE_SPHERE && !l->builder->is_3d ? AG_SHAPE_CIRCLE : shape) {
    case AG_SHAPE_LINE:
        return ag_vec_scale(graph, vector(l, AG_EXTENT),
                            along_line(l, l->on_edge ? AG_ONE : AG_ZERO, chance_or(l, 0, end_to_end(l))));
    case AG_SHAPE_BOX:
        return ag_vec_select(graph, l->on_edge && !l->builder->is_3d ? l->spots : AG_ZERO, around_rectangle(l),
                             in_box(l));
    case AG_SHAPE_CIRCLE:
        return ag_vec_scale(graph, around(l),
                            ag_mul(graph, number(l, AG_RADIUS), l->on_edge ? AG_ONE : square_root(l, chance(l, 2))));
    case AG_SHAPE_SPHERE:
        return ag_vec_scale(graph, within(l, AG_ONE, chance(l, 0), chance(l, 1)),
                            ag_mul(graph, number(l, AG_RADIUS), l->on_edge ? AG_ONE : cube_root(l, chance(l, 2))));
    case AG_SHAPE_RING:
        return ag_vec_scale(graph, around(l), ring_radius(l));
    case AG_SHAPE_CONE:
        return in_cone(l);
    default:
        return (ag_vec){{AG_ZERO}};
    }
}

ag_vec ag_by_own_turn(const ag_builder *builder, ag_scope *scope, ag_vec vector) {
    ag_vec turn = ag_get(builder, scope, AG_TURN);
    return ag_rotate_in_turn(builder->graph, vector, builder->is_3d ? turn : ag_vec3(AG_ZERO, AG_ZERO, turn.at[2]));
}

ag_launch ag_build_launch(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    launch l = {
        .builder = builder, .graph = graph, .on_edge = ag_choice(builder->element, AG_EMIT_FROM) == AG_FROM_EDGE};
    l.spots = number(&l, AG_SPOTS);
    ag_term index = builder->birth.variables.index;
    ag_term laps = ag_op1(graph, AG_OP_FLOOR, ag_div(graph, ag_plus(graph, index, 0.5f), l.spots));
    l.spot = ag_sub(graph, index, ag_mul(graph, laps, l.spots));
    l.forward = ag_normalize(graph, vector(&l, AG_DIRECTION));
    l.side = ag_across(graph, l.forward);
    l.up = ag_cross(graph, l.forward, l.side);
    ag_vec heading = find_heading(&l);
    ag_launch made = {.offset = in_shape(&l), .aim = heading};
    ag_vec beside = vector(&l, AG_BIRTH_OFFSET), away = ag_vec_add(graph, made.offset, beside);
    if (ag_choice(builder->element, AG_SHAPE) == AG_SHAPE_MESH) {
        ag_term shares[3];
        for (int i = 0; i < 3; i++)
            shares[i] = chance(&l, i);
        made.offset = ag_on_surface(builder, shares, &away);
    }
    if (ag_choice(builder->element, AG_SHAPE) == AG_SHAPE_PICTURE) {
        builder->compiled->reads_picture = true;
        made.offset = ag_flatten(builder, ag_column_leaves(builder, AG_COLUMN_SPOT, 3));
        away = ag_flatten(builder, ag_column_leaves(builder, AG_COLUMN_OUTWARD, 3));
        ag_keep_as_born(builder, AG_COLUMN_PIXEL, 4);
    }
    made.outward = ag_vec_select(graph, ag_dot(graph, away, away), ag_normalize(graph, away), heading);
    made.velocity =
        ag_vec_along(graph, ag_vec_scale(graph, heading, number(&l, AG_SPEED)), made.outward, number(&l, AG_OUTWARD));
    made.offset = ag_vec_add(graph, made.offset, beside);
    made.own_velocity = vector(&l, AG_VELOCITY);
    ag_vec *turned[] = {&made.offset, &made.velocity, &made.own_velocity, &made.aim, &made.outward};
    for (int i = 0; i < AG_COUNT_OF(turned); i++)
        *turned[i] = ag_by_own_turn(builder, &builder->birth, *turned[i]);
    return made;
}
