/* One step of a particle's flight. Steady gravity and drag are integrated exactly, so that they give the same path
 * at any frame rate; other forces are sampled halfway along the step, which keeps an orbit from gaining energy. */
#include "elements/advance.h"
#include "elements/particles.h"

#include <float.h>

typedef struct flight {
    ag_builder *builder;
    ag_graph *graph;
    ag_scope scope;
    ag_vec position, velocity;
} flight;

static ag_node number(flight *f, ag_param_id id) {
    return ag_get_number(f->builder, &f->scope, id);
}

static ag_vec emitter_position(flight *f) {
    ag_basis basis = ag_instance_basis(f->builder);
    return ag_anchor(f->builder, &f->builder->instance, &basis, AG_OFFSET);
}

/* A direction of the world, turned back into the instance's frame. */
static ag_vec turn_back(flight *f, const ag_basis *basis, ag_vec vector) {
    ag_vec reverse =
        ag_vec_sub(f->graph, (ag_vec){{AG_ZERO, AG_ZERO, AG_ZERO, basis->orientation.at[3]}}, basis->orientation);
    return ag_rotate(f->graph, ag_rotate_by(f->graph, vector, reverse), 2, ag_sub(f->graph, AG_ZERO, basis->rotation));
}

/* A parameter that is a point of the world, in the particles' space. */
static ag_vec point_of(flight *f, const ag_param *param) {
    ag_basis basis = ag_instance_basis(f->builder);
    ag_vec point = ag_resolve_or(&f->scope, param, basis.position);
    if (!ag_is_local(f->builder))
        return point;
    point = turn_back(f, &basis, ag_vec_sub(f->graph, point, emitter_position(f)));
    for (int i = 0; i < 3; i++)
        point.at[i] = ag_div(f->graph, point.at[i], basis.scale.at[i]);
    return point;
}

static ag_vec normal_of(flight *f, const ag_param *param) {
    ag_basis basis = ag_instance_basis(f->builder);
    ag_vec normal = ag_resolve(&f->scope, param);
    if (ag_is_local(f->builder))
        normal = ag_vec_op(f->graph, AG_OP_MUL, turn_back(f, &basis, normal), basis.scale);
    return ag_normalize(f->graph, ag_flatten(f->builder, normal));
}

static ag_vec towards(flight *f, ag_vec from, ag_vec to) {
    return ag_normalize(f->graph, ag_flatten(f->builder, ag_vec_sub(f->graph, to, from)));
}

static ag_node noise_at(flight *f, ag_vec at, float x, float y) {
    return ag_op3(f->graph, AG_OP_NOISE, ag_plus(f->graph, at.at[0], x), ag_plus(f->graph, at.at[1], y), at.at[2]);
}

static ag_vec swirl(flight *f) {
    ag_graph *graph = f->graph;
    ag_vec at = ag_vec_scale(graph, f->position, ag_div(graph, AG_ONE, number(f, AG_TURBULENCE_SIZE)));
    at.at[2] = ag_add(graph, at.at[2], ag_mul(graph, f->scope.variables.time, number(f, AG_TURBULENCE_RATE)));
    if (f->builder->is_3d)
        return ag_vec3(noise_at(f, at, 0.3f, 0.6f), noise_at(f, at, 31.7f, 17.2f), noise_at(f, at, 73.4f, 47.9f));
    /* Along the noise's contours, so that particles circle and do not gather. */
    const float step = 0.125f;
    ag_node here = noise_at(f, at, 0.3f, 0.6f);
    ag_vec curl = ag_vec3(ag_sub(graph, noise_at(f, at, 0.3f, 0.6f + step), here),
                          ag_sub(graph, here, noise_at(f, at, 0.3f + step, 0.6f)), AG_ZERO);
    return ag_vec_scale(graph, curl, ag_number(graph, 1 / step));
}

/* The forces that depend on where the particle is. */
static ag_vec field(flight *f) {
    ag_graph *graph = f->graph;
    ag_builder *builder = f->builder;
    ag_vec outward = towards(f, ag_is_local(builder) ? (ag_vec){{AG_ZERO}} : emitter_position(f), f->position);
    ag_vec axis = builder->is_3d ? ag_get(builder, &f->scope, AG_AXIS) : ag_vec3(AG_ZERO, AG_ZERO, AG_ONE);
    ag_vec tangent = ag_cross(graph, axis, outward), attractor = point_of(f, &builder->params[AG_ATTRACTOR]);

    ag_vec sum = ag_vec_scale(graph, outward, number(f, AG_RADIAL));
    sum = ag_vec_along(graph, sum, builder->is_3d ? ag_normalize(graph, tangent) : tangent, number(f, AG_TANGENTIAL));
    sum = ag_vec_along(graph, sum, towards(f, f->position, attractor), number(f, AG_ATTRACTION));
    return ag_vec_along(graph, sum, swirl(f), number(f, AG_TURBULENCE));
}

/* With drag k over h seconds, velocity carries for (1 - e^-kh) / k, and acceleration for (h - that) / k. */
static void drag_times(ag_graph *graph, ag_node drag, ag_node seconds, ag_node *carried, ag_node *pushed) {
    ag_node x = ag_mul(graph, drag, seconds), is_small = ag_less(graph, x, ag_number(graph, 0.1f));
    ag_node series = ag_plus(graph, ag_times(graph, x, -1.0f / 120), 1.0f / 24);
    series = ag_plus(graph, ag_mul(graph, x, ag_plus(graph, ag_mul(graph, x, series), -1.0f / 6)), 0.5f);
    ag_node per_x = ag_div(graph, AG_ONE, x), kept = ag_op1(graph, AG_OP_EXP2, ag_times(graph, x, -1.44269504f));
    ag_node first = ag_mul(graph, ag_sub(graph, AG_ONE, kept), per_x);
    ag_node second = ag_select(graph, is_small, series, ag_mul(graph, ag_sub(graph, AG_ONE, first), per_x));
    *carried =
        ag_mul(graph, seconds, ag_select(graph, is_small, ag_sub(graph, AG_ONE, ag_mul(graph, x, series)), first));
    *pushed = ag_mul(graph, ag_mul(graph, seconds, second), seconds);
}

static ag_vec limit_length(ag_graph *graph, ag_vec vector, ag_node most) {
    ag_node length = ag_length(graph, vector);
    return ag_vec_scale(graph, vector,
                        ag_select(graph, ag_less(graph, most, length), ag_div(graph, most, length), AG_ONE));
}

/* Makes a plane the one that is hit, if the step to `to` meets it before the best so far. Planes are solid behind, so
 * one that moves pushes particles along. */
static void try_plane(flight *f, ag_vec to, ag_vec point, ag_vec normal, ag_node *best) {
    ag_graph *graph = f->graph;
    ag_node *out = f->builder->motion;
    ag_node before = ag_dot(graph, ag_vec_sub(graph, f->position, point), normal);
    ag_node after = ag_dot(graph, ag_vec_sub(graph, to, point), normal);
    ag_node fraction = ag_div(graph, ag_op2(graph, AG_OP_MAX, before, AG_ZERO), ag_sub(graph, before, after));
    fraction = ag_op3(graph, AG_OP_CLAMP, fraction, AG_ZERO, ag_number(graph, 1 - FLT_EPSILON));
    /* Of two that are touched from the start, as in a corner, the deeper comes first. */
    ag_node rank = ag_add(graph, fraction, ag_times(graph, after, 1e-6f));
    ag_node wins = ag_mul(graph, ag_less(graph, after, AG_ZERO), ag_less(graph, rank, *best));
    *best = ag_select(graph, wins, rank, *best);
    out[AG_MOTION_FRACTION] = ag_select(graph, wins, fraction, out[AG_MOTION_FRACTION]);
    ag_node depth = ag_op2(graph, AG_OP_MAX, ag_sub(graph, AG_ZERO, before), AG_ZERO);
    out[AG_MOTION_DEPTH] = ag_select(graph, wins, depth, out[AG_MOTION_DEPTH]);
    for (int axis = 0; axis < 3; axis++)
        out[AG_MOTION_NORMAL + axis] = ag_select(graph, wins, normal.at[axis], out[AG_MOTION_NORMAL + axis]);
}

static void find_surface(flight *f, ag_vec to) {
    ag_graph *graph = f->graph;
    ag_builder *builder = f->builder;
    ag_node best = ag_number(graph, 2), radius = number(f, AG_ATTRACTOR_RADIUS);
    builder->motion[AG_MOTION_FRACTION] = AG_ONE;
    builder->motion[AG_MOTION_BOUNCE] = number(f, AG_BOUNCE);
    builder->motion[AG_MOTION_FRICTION] = number(f, AG_FRICTION);
    for (int i = 0; i < ag_choice(builder->element, AG_PLANES); i++) {
        const ag_param *plane = builder->element->def->planes[i];
        try_plane(f, to, point_of(f, &plane[AG_PLANE_POINT]), normal_of(f, &plane[AG_PLANE_NORMAL]), &best);
    }
    if (radius == AG_ZERO)
        return;
    /* The ball stands in as the plane that touches it nearest the particle, which no fast step can pass through. */
    ag_vec centre = point_of(f, &builder->params[AG_ATTRACTOR]);
    ag_vec normal = ag_vec_select(graph, radius, towards(f, centre, f->position), (ag_vec){{AG_ZERO}});
    try_plane(f, to, ag_vec_along(graph, centre, normal, radius), normal, &best);
}

/* The rest of a bounce may end behind another plane, which the next step finds. Until then it shows on that plane. */
static ag_vec out_of_corners(flight f) {
    int count = ag_choice(f.builder->element, AG_PLANES);
    f.scope = f.builder->live;
    for (int i = 0; count > 1 && i < count; i++) {
        const ag_param *plane = f.builder->element->def->planes[i];
        ag_vec point = point_of(&f, &plane[AG_PLANE_POINT]), normal = normal_of(&f, &plane[AG_PLANE_NORMAL]);
        ag_node depth = ag_dot(f.graph, ag_vec_sub(f.graph, point, f.position), normal);
        f.position = ag_vec_along(f.graph, f.position, normal, ag_op2(f.graph, AG_OP_MAX, depth, AG_ZERO));
    }
    return f.position;
}

/* Whether one long step would give another path than several short ones. */
static bool needs_steps(flight f) {
    ag_vec force = field(&f);
    bool by_place = force.at[0] != AG_ZERO || force.at[1] != AG_ZERO || force.at[2] != AG_ZERO;
    f.scope.uses_clock = false;
    const ag_param_id steady[] = {AG_GRAVITY, AG_DRAG, AG_SPIN};
    for (int i = 0; i < AG_COUNT_OF(steady); i++)
        number(&f, steady[i]);
    return by_place || f.scope.uses_clock || f.builder->params[AG_MAX_SPEED].written || f.builder->recipe->collides;
}

/* The ticks that this step lasts. Parameters are then resolved at its end. */
static ag_node step_length(flight *f) {
    ag_graph *graph = f->graph;
    ag_builder *builder = f->builder;
    ag_node ticks = ag_time_moved(builder), age = builder->age;
    if (builder->recipe->stepped) {
        ag_ticks longest_whole = AG_ONE_STEP(f->scope.effect->frame);
        ag_node back = ag_global_leaf(builder, AG_GLOBAL_BACK);
        ag_node is_long = ag_less(graph, ag_number(graph, (float)longest_whole), AG_INSTANCE_LEAF(builder, step));
        ag_node is_cut = ag_add(graph, is_long, ag_global_leaf(builder, AG_GLOBAL_NEWBORN));
        ag_node part =
            ag_op3(graph, AG_OP_CLAMP, ag_sub(graph, ticks, back), AG_ZERO, ag_global_leaf(builder, AG_GLOBAL_LONGEST));
        ticks = ag_select(graph, is_cut, part, ag_select(graph, back, AG_ZERO, ticks));
        age = ag_sub(graph, age, back);
        ag_variables *then = &f->scope.variables;
        /* Through `ticks`, so that it is worked out with the items in each step, not once for the instance. */
        then->time = ag_sub(graph, then->time, ag_in_seconds(graph, ag_select(graph, ticks, back, AG_ZERO)));
        then->age = ag_in_seconds(graph, ag_op2(graph, AG_OP_MAX, age, AG_ZERO));
        then->life = ag_op2(graph, AG_OP_SHARE, age, ag_column_leaf(builder, AG_COLUMN_LIFETIME));
    }
    /* Where it matters where a particle dies, it stops there. */
    if (builder->element->wanted_triggers || builder->recipe->collides) {
        ag_node over = ag_sub(graph, age, ag_column_leaf(builder, AG_COLUMN_LIFETIME));
        ticks = ag_op3(graph, AG_OP_CLAMP, ag_sub(graph, ticks, over), AG_ZERO, ticks);
    }
    return ticks;
}

static bool is_ballistic(const flight *f, ag_vec push, ag_node drag) {
    ag_recipe *recipe = f->builder->recipe;
    recipe->ballistic = !recipe->stepped && drag == AG_ZERO && !f->builder->element->wanted_triggers;
    for (int i = 0; i < 3; i++)
        recipe->ballistic &= ag_is_constant(f->graph, push.at[i], &recipe->gravity[i]);
    return recipe->ballistic;
}

void ag_build_forces(ag_builder *builder, ag_vec *now_at, ag_vec *now_moving) {
    ag_graph *graph = builder->graph;
    ag_recipe *recipe = builder->recipe;
    flight f = {builder, graph, builder->live, ag_column_leaves(builder, AG_COLUMN_POSITION, 3),
                ag_flatten(builder, ag_column_leaves(builder, AG_COLUMN_VELOCITY, 3))};
    recipe->collides = ag_choice(builder->element, AG_PLANES) || ag_choice(builder->element, AG_COLLIDE_WITH_GAME) ||
                       builder->params[AG_ATTRACTOR_RADIUS].written;
    recipe->stepped = needs_steps(f);

    ag_node seconds = ag_in_seconds(graph, step_length(&f)), drag = number(&f, AG_DRAG), carried, pushed;
    flight midway = f;
    midway.position = ag_vec_along(graph, f.position, f.velocity, ag_times(graph, seconds, 0.5f));
    ag_vec push = ag_flatten(builder, ag_vec_add(graph, ag_get(builder, &f.scope, AG_GRAVITY), field(&midway)));
    *now_at = out_of_corners(f);
    *now_moving = f.velocity;
    if (is_ballistic(&f, push, drag)) {
        ag_node age = builder->live.variables.age;
        ag_vec average = ag_vec_along(graph, f.velocity, ag_vec_scale(graph, push, ag_number(graph, 0.5f)), age);
        *now_at = ag_vec_along(graph, f.position, average, age);
        *now_moving = ag_vec_along(graph, f.velocity, push, age);
        ag_build_spin(builder, &f.scope, seconds);
        return;
    }
    drag_times(graph, drag, seconds, &carried, &pushed);
    ag_vec position = ag_vec_along(graph, ag_vec_along(graph, f.position, f.velocity, carried), push, pushed);
    ag_vec velocity =
        ag_vec_along(graph, f.velocity, ag_vec_sub(graph, push, ag_vec_scale(graph, f.velocity, drag)), carried);
    if (builder->params[AG_MAX_SPEED].written) {
        ag_node most = number(&f, AG_MAX_SPEED);
        ag_vec moved = limit_length(graph, ag_vec_sub(graph, position, f.position), ag_mul(graph, most, seconds));
        position = ag_vec_add(graph, f.position, moved);
        velocity = ag_vec_select(graph, seconds, limit_length(graph, velocity, most), f.velocity);
    }

    for (int i = 0; i < 3; i++)
        if (recipe->collides || position.at[i] != f.position.at[i])
            ag_move(builder, AG_COLUMN_POSITION + i, position.at[i]);
    for (int i = 0; i < 3; i++)
        if (recipe->collides || velocity.at[i] != f.velocity.at[i])
            ag_move(builder, AG_COLUMN_VELOCITY + i, velocity.at[i]);
    ag_build_spin(builder, &f.scope, seconds);
    if (recipe->collides) {
        builder->motion[AG_MOTION_SECONDS] = seconds;
        find_surface(&f, position);
    }
}
