/* One step of a particle's flight. Steady gravity and drag are integrated exactly, so that they give the same path
 * at any frame rate; other forces are sampled halfway along the step, which keeps an orbit from gaining energy. */
#include "kinds/follow.h"
#include "kinds/motion.h"
#include "kinds/particles/parts.h"

#include <string.h>

/* Collisions are followed in time that passes at the pace of `speed_scale`, so that must not quite stop. */
#define SLOWEST_PACE 1e-6f

#define CURL_STEP 0.125f
#define FIRM_DRAG 0.25f
#define LOG2_E 1.44269504f

typedef struct flight {
    ag_builder *builder;
    ag_graph *graph;
    ag_scope scope;
    ag_vec origin, travel, velocity; /* it is at `origin` plus `travel` */
} flight;

static ag_term number(flight *f, ag_param_id id) {
    return ag_get_number(f->builder, &f->scope, id);
}

/* The pose that local particles fly in, at their emitter. */
static ag_basis emitter_basis(flight *f) {
    ag_basis basis = ag_instance_basis(f->builder);
    basis = ag_is_local(f->builder) ? ag_carrier(f->builder, basis) : basis;
    basis.position = ag_anchor(f->builder, &f->builder->instance, &basis, AG_OFFSET);
    return basis;
}

/* A parameter that is a point of the world, in the particles' space. */
static ag_vec point_of(flight *f, const ag_param *param) {
    ag_basis basis = emitter_basis(f);
    ag_vec point = ag_resolve_or(&f->scope, param, ag_instance_basis(f->builder).position);
    return ag_is_local(f->builder) ? ag_into_basis(f->graph, &basis, point) : point;
}

static ag_vec normal_of(flight *f, const ag_param *param) {
    ag_basis basis = emitter_basis(f);
    ag_vec normal = ag_resolve(&f->scope, param);
    if (ag_is_local(f->builder))
        normal = ag_vec_op(f->graph, AG_OP_MUL, ag_turn_back(f->graph, &basis, normal), basis.scale);
    return ag_normalize(f->graph, ag_flatten(f->builder, normal));
}

/* From a point to the particle. The origin goes first, so that no travel is lost to rounding. */
static ag_vec seen_from(flight *f, ag_vec point) {
    return ag_vec_add(f->graph, ag_vec_sub(f->graph, f->origin, point), f->travel);
}

static ag_vec away_from(flight *f, ag_vec point) {
    return ag_normalize(f->graph, ag_flatten(f->builder, seen_from(f, point)));
}

static ag_term noise_at(flight *f, ag_vec at, float x, float y) {
    return ag_noise(f->graph, ag_plus(f->graph, at.at[0], x), ag_plus(f->graph, at.at[1], y), at.at[2]);
}

/* Where the particle is in the noise. */
static ag_vec in_noise(flight *f) {
    ag_graph *graph = f->graph;
    ag_vec place = ag_vec_add(graph, f->origin, f->travel);
    ag_term per_unit = ag_div(graph, AG_ONE, number(f, AG_TURBULENCE_SIZE));
    ag_vec at = ag_vec_scale(graph, place, per_unit);
    for (int i = 0; i < 3 && !ag_is_local(f->builder); i++)
        at.at[i] = ag_sub(graph, at.at[i],
                          ag_origin_phase(graph, &f->scope.origin, i, per_unit, ag_number(graph, AG_NOISE_PERIOD)));
    at.at[2] = ag_add(graph, at.at[2], ag_get_integral(f->builder, &f->scope, AG_TURBULENCE_RATE).at[0]);
    return at;
}

static ag_vec three_noises(flight *f, ag_vec at) {
    return ag_vec3(noise_at(f, at, 0.3f, 0.6f), noise_at(f, at, 31.7f, 17.2f), noise_at(f, at, 73.4f, 47.9f));
}

static ag_vec swirl(flight *f) {
    ag_graph *graph = f->graph;
    ag_vec at = in_noise(f);
    if (f->builder->is_3d)
        return three_noises(f, at);
    /* Along the noise's contours, so that particles circle and do not gather. */
    ag_term here = noise_at(f, at, 0.3f, 0.6f);
    ag_vec curl = ag_vec3(ag_sub(graph, noise_at(f, at, 0.3f, 0.6f + CURL_STEP), here),
                          ag_sub(graph, here, noise_at(f, at, 0.3f + CURL_STEP, 0.6f)), AG_ZERO);
    return ag_vec_scale(graph, curl, ag_number(graph, 1 / CURL_STEP));
}

/* What a current carries has no speed to take it out of a sink, so in 3D too it must be a curl, which has none. */
static ag_vec current(flight *f) {
    if (!f->builder->is_3d)
        return swirl(f);
    ag_vec at = in_noise(f), here = three_noises(f, at), curl = {{AG_ZERO}};
    for (int axis = 0; axis < 3; axis++) {
        ag_vec beside = at, along = {{AG_ZERO}};
        beside.at[axis] = ag_plus(f->graph, at.at[axis], CURL_STEP);
        along.at[axis] = ag_number(f->graph, 1 / CURL_STEP);
        curl =
            ag_vec_add(f->graph, curl, ag_cross(f->graph, along, ag_vec_sub(f->graph, three_noises(f, beside), here)));
    }
    return curl;
}

static ag_vec emitter_of(flight *f) {
    return ag_is_local(f->builder) ? (ag_vec){{AG_ZERO}} : emitter_basis(f).position;
}

static ag_vec axis_of(flight *f) {
    return f->builder->is_3d ? ag_get(f->builder, &f->scope, AG_AXIS) : ag_vec3(AG_ZERO, AG_ZERO, AG_ONE);
}

/* How far `turbulence_speed` and `orbit` carry it in a step that has `f` in its middle. By its own velocity alone, it
 * would then be at `travel`. */
static ag_vec carried_by(flight f, ag_vec travel) {
    ag_graph *graph = f.graph;
    ag_term speed = number(&f, AG_TURBULENCE_SPEED), seconds = f.builder->step_seconds;
    ag_vec way = speed == AG_ZERO ? ag_splat(AG_ZERO) : ag_vec_scale(graph, current(&f), ag_mul(graph, speed, seconds));
    ag_term half = ag_times(graph, ag_mul(graph, number(&f, AG_ORBIT), seconds), 0.5f / 360);
    if (half == AG_ZERO)
        return way;
    ag_vec turn = ag_vec_scale(graph, ag_normalize(graph, axis_of(&f)), ag_op1(graph, AG_OP_SIN, half));
    turn.at[3] = ag_op1(graph, AG_OP_COS, half);
    f.travel = travel;
    ag_vec arm = ag_flatten(f.builder, seen_from(&f, emitter_of(&f)));
    arm = ag_vec_along(graph, arm, way, ag_number(graph, 0.5f));
    return ag_vec_add(graph, way, ag_vec_sub(graph, ag_rotate_by(graph, arm, turn), arm));
}

/* The forces that depend on where the particle is. */
static ag_vec field(flight *f) {
    ag_graph *graph = f->graph;
    ag_builder *builder = f->builder;
    ag_vec outward = away_from(f, emitter_of(f)), axis = axis_of(f);
    ag_vec tangent = ag_cross(graph, axis, outward), attractor = point_of(f, &builder->params[AG_ATTRACTOR]);

    ag_vec sum = ag_vec_scale(graph, outward, number(f, AG_RADIAL));
    sum = ag_vec_along(graph, sum, builder->is_3d ? ag_normalize(graph, tangent) : tangent, number(f, AG_TANGENTIAL));
    ag_term repulsion = ag_sub(graph, AG_ZERO, number(f, AG_ATTRACTION)), turbulence = number(f, AG_TURBULENCE);
    sum = ag_vec_along(graph, sum, away_from(f, attractor), repulsion);
    return turbulence == AG_ZERO ? sum : ag_vec_along(graph, sum, swirl(f), turbulence);
}

/* `gravity` and `acceleration`, in the particles' space. */
static ag_vec steady_push(const flight *f, ag_scope *scope) {
    ag_builder *builder = f->builder;
    ag_basis frame = ag_is_local(builder) ? ag_world_basis() : ag_item_basis(builder);
    ag_vec own = ag_by_own_turn(builder, scope, ag_get(builder, scope, AG_ACCELERATION));
    return ag_vec_add(f->graph, ag_get(builder, scope, AG_GRAVITY), ag_turn_and_scale(f->graph, &frame, own));
}

/* With drag k over h seconds, e^-kh of a velocity is kept, which carries for (1 - that) / k, and an acceleration pushes
 * for (h - that) / k. */
typedef struct dragging {
    ag_term kept, carried, pushed;
} dragging;

/* Exact however short the time, or weak the drag. */
static dragging drag_briefly(ag_graph *graph, ag_term drag, ag_term seconds) {
    ag_term x = ag_mul(graph, drag, seconds), is_small = ag_less(graph, x, ag_number(graph, 0.1f));
    ag_term series = ag_plus(graph, ag_times(graph, x, -1.0f / 120), 1.0f / 24);
    series = ag_plus(graph, ag_mul(graph, x, ag_plus(graph, ag_mul(graph, x, series), -1.0f / 6)), 0.5f);
    ag_term per_x = ag_div(graph, AG_ONE, x), kept = ag_op1(graph, AG_OP_EXP2, ag_times(graph, x, -LOG2_E));
    ag_term first = ag_mul(graph, ag_sub(graph, AG_ONE, kept), per_x);
    ag_term second = ag_select(graph, is_small, series, ag_mul(graph, ag_sub(graph, AG_ONE, first), per_x));
    first = ag_select(graph, is_small, ag_sub(graph, AG_ONE, ag_mul(graph, x, series)), first);
    return (dragging){kept, ag_mul(graph, seconds, first), ag_mul(graph, ag_mul(graph, seconds, second), seconds)};
}

/* Over a whole flight, roundings do not add up, so a firm drag needs no series. */
static dragging drag_throughout(ag_graph *graph, ag_term drag, ag_term seconds) {
    float known;
    if (!ag_is_constant(graph, drag, &known) || known < FIRM_DRAG)
        return drag_briefly(graph, drag, seconds);
    ag_term kept = ag_op1(graph, AG_OP_EXP2, ag_times(graph, seconds, -LOG2_E * known));
    ag_term carried = ag_plus(graph, ag_times(graph, kept, -1 / known), 1 / known);
    return (dragging){kept, carried, ag_times(graph, ag_sub(graph, seconds, carried), 1 / known)};
}

static ag_vec velocity_after(const flight *f, ag_vec push, ag_term drag, dragging by) {
    ag_vec net = ag_vec_sub(f->graph, push, ag_vec_scale(f->graph, f->velocity, drag));
    return ag_vec_along(f->graph, f->velocity, net, by.carried);
}

/* The mean acceleration with which `homing` draws a velocity towards one of the same speed that points at the
 * attractor. It is solved for the whole step, so that it never overshoots: of the part across the way, `kept` is left,
 * and the part along it gains (1 - kept^2) / 2 of what it lacks of the speed. */
static ag_vec steering(flight *f, ag_vec velocity) {
    ag_graph *graph = f->graph;
    ag_term homing = number(f, AG_HOMING), seconds = f->builder->step_seconds;
    dragging by = drag_briefly(graph, homing, seconds);
    ag_vec away = away_from(f, point_of(f, &f->builder->params[AG_ATTRACTOR]));
    ag_term leaving = ag_dot(graph, velocity, away);
    ag_term lack = ag_add(graph, ag_length(graph, velocity), leaving);
    ag_term regained = ag_mul(graph, lack, ag_plus(graph, ag_times(graph, by.kept, 0.5f), 0.5f));
    ag_vec astray = ag_vec_along(graph, velocity, away, ag_sub(graph, regained, leaving));
    ag_term rate = ag_mul(graph, homing, ag_div(graph, by.carried, seconds));
    return ag_vec_scale(graph, astray, ag_sub(graph, AG_ZERO, rate));
}

static ag_vec limit_length(ag_graph *graph, ag_vec vector, ag_term most) {
    ag_term length = ag_length(graph, vector);
    return ag_vec_scale(graph, vector,
                        ag_select(graph, ag_less(graph, most, length), ag_div(graph, most, length), AG_ONE));
}

/* Describes what can be hit, and marks the particles whose step to `to` may meet any of it. Planes are solid behind,
 * so one that moves pushes particles along. */
static void describe_surfaces(flight *f, ag_vec to) {
    ag_graph *graph = f->graph;
    ag_builder *builder = f->builder;
    ag_term *out = builder->motion, lowest = AG_ONE;
    ag_vec from = ag_flatten(builder, ag_column_leaves(builder, AG_COLUMN_TRAVEL, 3)); /* a birth may lie behind one */
    out[AG_MOTION_MAX_SPEED] = number(f, AG_MAX_SPEED);
    out[AG_MOTION_BOUNCE] = number(f, AG_BOUNCE);
    out[AG_MOTION_FRICTION] = number(f, AG_FRICTION);
    for (int i = 0; i < ag_entry_count(builder->element, AG_PLANES); i++) {
        const ag_element_def *def = builder->element->def;
        ag_vec plane = normal_of(f, ag_entries(def, AG_PLANE_NORMAL) + i);
        plane.at[3] =
            ag_dot(graph, ag_vec_sub(graph, f->origin, point_of(f, ag_entries(def, AG_PLANE_POINT) + i)), plane);
        memcpy(out + AG_MOTION_PLANES + 4 * i, plane.at, sizeof plane.at);
        lowest = ag_op2(graph, AG_OP_MIN, ag_add(graph, ag_dot(graph, to, plane), plane.at[3]), lowest);
        lowest = ag_op2(graph, AG_OP_MIN, ag_add(graph, ag_dot(graph, from, plane), plane.at[3]), lowest);
    }
    ag_term radius = number(f, AG_ATTRACTOR_RADIUS);
    if (radius != AG_ZERO) {
        /* No step can reach the ball without passing the plane that touches it nearest the particle. */
        ag_vec centre = point_of(f, &builder->params[AG_ATTRACTOR]), normal = away_from(f, centre);
        ag_vec ball = ag_flatten(builder, ag_vec_sub(graph, centre, f->origin));
        ball.at[3] = radius;
        memcpy(out + AG_MOTION_BALL, ball.at, sizeof ball.at);
        ag_term height = ag_sub(graph, ag_dot(graph, ag_vec_sub(graph, to, ball), normal), radius);
        lowest = ag_op2(graph, AG_OP_MIN, height, lowest);
    }
    out[AG_MOTION_TOUCHES] = ag_less(graph, lowest, AG_ZERO);
}

/* Whether one long step would give another path, or tell less of it, than several short ones. */
static bool needs_steps(flight f) {
    ag_vec force = field(&f);
    bool by_place = force.at[0] != AG_ZERO || force.at[1] != AG_ZERO || force.at[2] != AG_ZERO;
    return by_place || f.builder->params[AG_TURBULENCE_SPEED].written || f.builder->params[AG_ORBIT].written ||
           f.builder->params[AG_HOMING].written || f.builder->params[AG_MAX_SPEED].written ||
           f.builder->compiled->collides || ag_wants_triggers(f.builder->element, AG_ON_FLIGHT);
}

/* Other forces would make it stepped. */
static bool is_ballistic(const flight *f, ag_term drag, ag_term pace) {
    ag_scope of_file = ag_without_lens(&f->scope);
    ag_vec push = ag_flatten(f->builder, steady_push(f, &of_file));
    ag_compiled_element *compiled = f->builder->compiled;
    compiled->ballistic = !f->builder->simulation->skips_short_cuts && !compiled->stepped &&
                          ag_is_constant(f->graph, drag, &compiled->drag) && pace == AG_ONE &&
                          !f->builder->element->wanted_triggers;
    for (int i = 0; i < 3; i++)
        compiled->ballistic &= ag_is_constant(f->graph, push.at[i], &compiled->gravity[i]);
    return compiled->ballistic;
}

/* Under a steady push and drag, from AG_COLUMN_FLOWN to an age. */
static flight fly(flight f, ag_vec push, ag_term drag, ag_term age) {
    ag_graph *graph = f.graph;
    ag_term seconds = ag_sub(graph, age, ag_column_leaf(f.builder, AG_COLUMN_FLOWN));
    dragging by = drag_throughout(graph, drag, seconds);
    if (drag == AG_ZERO) {
        ag_vec mean = ag_vec_along(graph, f.velocity, ag_vec_scale(graph, push, ag_number(graph, 0.5f)), seconds);
        f.origin = ag_vec_along(graph, f.origin, mean, seconds);
    } else {
        f.origin = ag_vec_along(graph, ag_vec_along(graph, f.origin, f.velocity, by.carried), push, by.pushed);
    }
    f.velocity = ag_vec_along(graph, ag_vec_scale(graph, f.velocity, by.kept), push, by.carried);
    return f;
}

/* A particle that a reload finds in flight goes on from where it is, at the speed that it has. So one that was
 * ballistic is flown to the present, and one that now is, starts from there. */
static void build_adoption(flight f) {
    ag_builder *builder = f.builder;
    ag_term age = ag_op2(f.graph, AG_OP_MAX, builder->live.variables.age, AG_ZERO);
    ag_vec gravity = ag_vec_leaves(f.graph, AG_OP_GLOBAL, AG_GLOBAL_OLD_GRAVITY, 3);
    f = fly(f, ag_vec_scale(f.graph, gravity, f.scope.lens), ag_global_leaf(builder, AG_GLOBAL_OLD_DRAG),
            ag_mul(f.graph, age, ag_global_leaf(builder, AG_GLOBAL_WAS_BALLISTIC)));
    if (builder->compiled->ballistic)
        f.origin = ag_vec_add(f.graph, f.origin, f.travel);
    for (int i = 0; i < 3; i++) {
        ag_adopt(builder, AG_COLUMN_POSITION + i, f.origin.at[i], AG_WITH_FLIGHT);
        ag_adopt(builder, AG_COLUMN_VELOCITY + i, f.velocity.at[i], AG_WITH_FLIGHT);
    }
    ag_adopt(builder, AG_COLUMN_FLOWN, age, AG_WITH_FLIGHT);
}

static void build_step(flight *f, ag_vec push, ag_term drag, ag_term pace, ag_vec carried) {
    ag_graph *graph = f->graph;
    ag_builder *builder = f->builder;
    ag_term seconds = builder->step_seconds;
    dragging by = drag_briefly(graph, drag, seconds);
    ag_vec moved = ag_vec_along(graph, ag_vec_scale(graph, f->velocity, by.carried), push, by.pushed);
    ag_vec velocity = velocity_after(f, push, drag, by);
    if (builder->params[AG_MAX_SPEED].written) {
        ag_term most = number(f, AG_MAX_SPEED);
        moved = limit_length(graph, moved, ag_mul(graph, most, seconds));
        velocity = ag_vec_select(graph, seconds, limit_length(graph, velocity, most), f->velocity);
    }
    ag_vec travel = ag_vec_add(graph, ag_vec_add(graph, f->travel, ag_vec_scale(graph, moved, pace)), carried);

    bool is_followed = ag_is_followed(builder->element, builder->compiled);
    int axes = builder->is_3d || is_followed ? 3 : 2;
    ag_keep(builder, AG_COLUMN_TRAVEL, (ag_vec){{AG_ZERO}}, axes);
    for (int i = 0; i < axes; i++)
        ag_move(builder, AG_COLUMN_TRAVEL + i, travel.at[i]);
    for (int i = 0; i < axes; i++)
        if (is_followed || velocity.at[i] != f->velocity.at[i])
            ag_move(builder, AG_COLUMN_VELOCITY + i, velocity.at[i]);
    ag_term *out = builder->motion;
    out[AG_MOTION_SECONDS] = is_followed ? seconds : AG_ZERO;
    out[AG_MOTION_HORIZON] = ag_children_horizon(builder, builder->element);
    out[AG_MOTION_PACE] = is_followed ? ag_op2(graph, AG_OP_MAX, pace, ag_number(graph, SLOWEST_PACE)) : AG_ZERO;
    if (!builder->compiled->collides)
        return;
    for (int i = 0; i < 3; i++)
        out[AG_MOTION_PUSH + i] = ag_op2(graph, AG_OP_DIV, push.at[i], out[AG_MOTION_PACE]);
    out[AG_MOTION_DRAG] = ag_op2(graph, AG_OP_DIV, drag, out[AG_MOTION_PACE]);
    ag_keep(builder, AG_COLUMN_HITS, (ag_vec){{AG_ZERO}}, ag_wants_triggers(builder->element, AG_ON_COLLISION));
    describe_surfaces(f, travel);
}

void ag_build_forces(ag_builder *builder, ag_vec *now_at, ag_vec *now_moving) {
    ag_graph *graph = builder->graph;
    ag_compiled_element *compiled = builder->compiled;
    flight f = {builder,
                graph,
                builder->live,
                ag_column_leaves(builder, AG_COLUMN_POSITION, 3),
                ag_flatten(builder, ag_column_leaves(builder, AG_COLUMN_TRAVEL, 3)),
                ag_flatten(builder, ag_column_leaves(builder, AG_COLUMN_VELOCITY, 3))};
    compiled->collides = ag_entry_count(builder->element, AG_PLANES) ||
                         ag_choice(builder->element, AG_COLLIDE_WITH_GAME) ||
                         builder->params[AG_ATTRACTOR_RADIUS].written;
    compiled->stepped = needs_steps(f);
    ag_build_steps(builder);

    flight midway = f;
    midway.scope = builder->mid_step;
    ag_term pace = number(&midway, AG_SPEED_SCALE);
    ag_term half = ag_times(graph, builder->step_seconds, 0.5f);
    ag_vec flown = ag_vec_along(graph, f.travel, f.velocity, ag_mul(graph, half, pace));
    midway.travel = ag_vec_along(graph, flown, carried_by(midway, flown), ag_number(graph, 0.5f));
    ag_vec gravity = steady_push(&midway, &midway.scope);
    ag_vec push = ag_flatten(builder, ag_vec_add(graph, gravity, field(&midway)));
    ag_term drag = number(&midway, AG_DRAG);
    if (builder->params[AG_HOMING].written) { /* it steers the velocity that the other forces would leave halfway */
        ag_vec unsteered = velocity_after(&f, push, drag, drag_briefly(graph, drag, half));
        push = ag_vec_add(graph, push, steering(&midway, unsteered));
    }

    bool ballistic = is_ballistic(&midway, drag, pace);
    build_adoption(f);
    ag_keep(builder, AG_COLUMN_FLOWN, (ag_vec){{AG_ZERO}}, ballistic);
    f.scope = builder->step_end;
    if (ballistic)
        f = fly(f, push, drag, builder->live.variables.age);
    else
        build_step(&f, push, drag, pace, carried_by(midway, flown));
    *now_at = ballistic ? f.origin : ag_vec_add(graph, f.origin, f.travel);
    *now_moving = f.velocity;
}
