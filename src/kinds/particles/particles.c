/* Sprites or meshes that are born from a shape and fly. */
#include "kinds/flipbook.h"
#include "kinds/follow.h"
#include "kinds/motion.h"
#include "kinds/particles/parts.h"

static ag_vec unless_at_rest(ag_graph *graph, ag_vec velocity, ag_vec otherwise) {
    ag_term square = ag_dot(graph, velocity, velocity);
    return ag_vec_select(graph, ag_less(graph, ag_number(graph, 1e-20f), square), velocity, otherwise);
}

/* Under a parent whose rotation they follow, particles in world space lie as it did at their birth. */
static bool is_born_turned(const ag_builder *builder) {
    const ag_element_def *def = builder->element->def;
    return !ag_is_local(builder) && def->parent >= 0 && def->follows_rotation != AG_FOLLOW_NEVER;
}

static void build_birth(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    ag_launch launch = ag_build_launch(builder);
    ag_vec position = launch.offset, velocity = launch.velocity;
    bool faces_outward = ag_choice(builder->element, AG_FACE_OUTWARD);
    ag_vec aim = faces_outward ? launch.outward : launch.aim;
    if (ag_is_local(builder)) {
        velocity = ag_vec_add(graph, velocity, launch.own_velocity);
    } else {
        ag_basis basis = ag_item_basis(builder);
        ag_vec carried = builder->element->parent ? ag_column_leaves(builder, AG_COLUMN_VELOCITY, 3)
                                                  : builder->birth.variables.velocity;
        position = ag_turn_and_scale(graph, &basis, position);
        position = ag_vec_add(graph, position, ag_anchor(builder, &builder->birth, &basis, AG_OFFSET));
        velocity = ag_turn_and_mirror(graph, &basis, velocity);
        velocity = ag_vec_add(graph, velocity, ag_turn_and_scale(graph, &basis, launch.own_velocity));
        velocity = ag_vec_along(graph, velocity, carried, ag_get_number(builder, &builder->birth, AG_INHERIT));
        aim = ag_turn_and_mirror(graph, &basis, aim);
        ag_keep_as_born(builder, AG_COLUMN_SCALE, 3);
        ag_keep_as_born(builder, AG_COLUMN_ORDER, 1);
        if (is_born_turned(builder) || builder->params[AG_PATH].written || builder->params[AG_ACCELERATION].written) {
            ag_keep_as_born(builder, AG_COLUMN_ORIENTATION, builder->is_3d ? 4 : 0);
            ag_keep_as_born(builder, AG_COLUMN_ROTATION, 1);
        }
    }
    ag_keep(builder, AG_COLUMN_POSITION, position, 3);
    ag_keep(builder, AG_COLUMN_VELOCITY, ag_flatten(builder, velocity), 3);
    if (ag_is_aligned(builder))
        ag_keep(builder, AG_COLUMN_HEADING, faces_outward ? aim : unless_at_rest(graph, velocity, aim),
                builder->is_3d ? 3 : 2);
}

/* For `order_slope`. It is kept as a difference, so that it holds wherever the world's origin is. */
static void keep_lead(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    for (int i = 0; i < (builder->is_3d ? 3 : 2); i++) {
        int position = AG_COLUMN_POSITION + i, lead = AG_COLUMN_LEAD + i;
        ag_keep(builder, lead, (ag_vec){{ag_sub(graph, builder->born[position], ag_column_leaf(builder, position))}},
                1);
        ag_term moved = ag_sub(graph, builder->adopted[position], ag_column_leaf(builder, position));
        ag_adopt(builder, lead, ag_add(graph, ag_column_leaf(builder, lead), moved), AG_WITH_FLIGHT);
    }
}

/* What `order_slope` adds to the order of a particle at `place`. That is measured from the pose whose order it has:
 * the present one in local space, and otherwise that of its birth. */
static ag_term sloped_order(ag_builder *builder, ag_scope *scope, const ag_basis *pose, ag_vec place) {
    ag_graph *graph = builder->graph;
    ag_vec away = ag_vec_sub(graph, place, pose->position);
    if (!ag_is_local(builder))
        away = ag_vec_add(graph, ag_vec_sub(graph, place, ag_column_leaves(builder, AG_COLUMN_POSITION, 3)),
                          ag_column_leaves(builder, AG_COLUMN_LEAD, 3));
    return ag_dot(graph, ag_flatten(builder, away), ag_get(builder, scope, AG_ORDER_SLOPE));
}

static ag_vec heading_of(ag_builder *builder, ag_vec velocity) {
    ag_vec kept = ag_column_leaves(builder, AG_COLUMN_HEADING, builder->is_3d ? 3 : 2);
    return ag_choice(builder->element, AG_FACE_OUTWARD) ? kept : unless_at_rest(builder->graph, velocity, kept);
}

/* A particle in the world, at one moment. */
typedef struct sighting {
    ag_basis space; /* that it flies in */
    ag_basis basis;
    ag_vec velocity, heading;
} sighting;

static ag_vec own_path(ag_builder *builder, ag_scope *scope) {
    return ag_by_own_turn(builder, scope, ag_get(builder, scope, AG_PATH));
}

/* How fast `path` moves it, from a moment just before. */
static ag_vec path_velocity(ag_builder *builder, ag_scope *scope, ag_term back) {
    const float glance = 1.0f / 256;
    ag_graph *graph = builder->graph;
    ag_term age = ag_in_seconds(graph, ag_sub(graph, builder->age, back));
    /* A newborn has no moment before, so it looks ahead. */
    ag_term way = ag_select(graph, ag_less(graph, age, ag_number(graph, glance)), ag_number(graph, -1), AG_ONE);
    ag_scope other = ag_scope_before(builder, ag_add(graph, back, ag_times(graph, way, glance * (float)AG_SECOND)));
    other.variables.time = ag_sub(graph, scope->variables.time, ag_times(graph, way, glance));
    ag_vec moved = ag_vec_sub(graph, own_path(builder, scope), own_path(builder, &other));
    return ag_vec_scale(graph, moved, ag_times(graph, way, 1 / glance));
}

/* `position` and `velocity` are in its own space, `back` ticks before the end of the update, when `pose` is its
 * instance's. */
static sighting sight(ag_builder *builder, ag_scope scope, ag_term back, ag_basis pose, ag_vec position,
                      ag_vec velocity) {
    ag_graph *graph = builder->graph;

    ag_basis born = ag_item_basis(builder);
    sighting seen = {.space = ag_world_basis()};
    if (ag_is_local(builder)) {
        seen.space = ag_carrier(builder, pose);
        seen.space.position = ag_anchor(builder, &scope, &seen.space, AG_OFFSET);
    }
    seen.basis = is_born_turned(builder) ? born : seen.space;
    seen.basis.scale = ag_is_local(builder) ? seen.space.scale : born.scale;
    seen.basis = ag_turn_basis(builder, seen.basis, ag_get(builder, &scope, AG_TURN), AG_ZERO);

    const ag_basis *of_path = ag_is_local(builder) ? &seen.space : &born;
    ag_vec path = ag_turn_and_scale(graph, of_path, own_path(builder, &scope));
    ag_vec swerve = ag_turn_and_scale(graph, of_path, path_velocity(builder, &scope, back));
    ag_vec moving = ag_vec_scale(graph, velocity, ag_get_number(builder, &scope, AG_SPEED_SCALE));
    seen.basis.position = ag_vec_add(graph, ag_out_of_basis(graph, &seen.space, position), path);
    seen.velocity = ag_vec_add(graph, ag_turn_and_scale(graph, &seen.space, moving), swerve);
    if (!ag_is_aligned(builder))
        return seen;
    seen.heading = ag_turn_and_scale(graph, &seen.space, heading_of(builder, velocity));
    if (builder->params[AG_PATH].written && !ag_choice(builder->element, AG_FACE_OUTWARD))
        seen.heading = unless_at_rest(graph, seen.velocity, seen.heading);
    return seen;
}

/* A mirror has already turned an aligned particle's heading round, so its picture is turned back by half a turn about
 * this axis. What is left is a flip across the heading. */
static int pole_of(const ag_builder *builder) {
    return ag_stays_upright(builder) ? 1 : 2;
}

static ag_term angle_of(ag_graph *graph, ag_term y, ag_term x) {
    return ag_times(graph, ag_op2(graph, AG_OP_ATAN2, y, x), 360);
}

/* Turns a basis's +x along a heading, as an aligned particle is drawn. */
static void head_along(const ag_builder *builder, ag_basis *basis, ag_vec way) {
    ag_graph *graph = builder->graph;
    ag_term back = ag_times(graph, ag_less(graph, basis->scale.at[0], AG_ZERO), 180);
    basis->rotation = builder->is_3d ? AG_ZERO : ag_add(graph, angle_of(graph, way.at[1], way.at[0]), back);
    if (!builder->is_3d)
        return;
    int pole = pole_of(builder), other = 3 - pole;
    way.at[2] = ag_sub(graph, AG_ZERO, way.at[2]); /* a turn about y leads from +x to -z */
    ag_term level = ag_length(graph, ag_vec3(way.at[0], way.at[other], AG_ZERO));
    basis->orientation = ag_then_about(graph, (ag_vec){.at[3] = AG_ONE}, pole, back);
    basis->orientation = ag_then_about(graph, basis->orientation, other, angle_of(graph, way.at[pole], level));
    basis->orientation = ag_then_about(graph, basis->orientation, pole, angle_of(graph, way.at[other], way.at[0]));
}

static ag_basis turn_of_particle(ag_builder *builder, const sighting *seen, ag_scope *scope, ag_term back) {
    ag_graph *graph = builder->graph;
    const ag_param *params = builder->params;
    ag_basis basis = seen->basis;
    if (ag_is_aligned(builder))
        head_along(builder, &basis, seen->heading);
    ag_vec angles = {{AG_ZERO}};
    if (params[AG_MESH].written || ag_choice(builder->element, AG_FACING) == AG_FACING_FIXED)
        angles = ag_vec_add(graph, ag_get(builder, scope, AG_ANGLES),
                            ag_summed_before(builder, &params[AG_TUMBLE], AG_COLUMN_TUMBLED, 360, back));
    ag_term rotation = ag_repeating(graph, ag_get_number(builder, scope, AG_ROTATION), ag_number(graph, 360));
    rotation = ag_add(graph, rotation, ag_summed_before(builder, &params[AG_SPIN], AG_COLUMN_SPUN, 360, back).at[0]);
    return ag_turn_basis(builder, basis, angles, rotation);
}

/* What a particle is to its children. */
static void build_stance(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    ag_term back = ag_moment_leaves(builder, AG_COLUMN_BACK, 1).at[0];
    ag_scope scope = ag_scope_before(builder, back);
    scope.variables.time = ag_moment_time(builder);
    ag_vec position = ag_vec_add(graph, ag_column_leaves(builder, AG_COLUMN_POSITION, 3),
                                 ag_flatten(builder, ag_moment_leaves(builder, AG_COLUMN_TRAVEL, 3)));
    ag_basis pose = ag_basis_in_columns(builder, AG_MOMENT_COLUMN(AG_COLUMN_POSITION));
    sighting seen = sight(builder, scope, back, pose, position,
                          ag_flatten(builder, ag_moment_leaves(builder, AG_COLUMN_VELOCITY, 3)));
    if (ag_is_local(builder) && !builder->params[AG_POSITION].written)
        seen.velocity = ag_vec_add(graph, seen.velocity, scope.variables.velocity);
    ag_vec normal = ag_turn_and_scale(graph, &seen.space, ag_moment_leaves(builder, AG_COLUMN_HEADING, 3));

    ag_pass_basis(builder, &scope, turn_of_particle(builder, &seen, &scope, back));
    ag_vec order = (ag_is_local(builder) ? ag_moment_leaves : ag_column_leaves)(builder, AG_COLUMN_ORDER, 1);
    order.at[0] = ag_add(graph, order.at[0], sloped_order(builder, &scope, &pose, seen.basis.position));
    ag_pass_to_children(builder, AG_COLUMN_ORDER, order, 1);
    ag_pass_to_children(builder, AG_COLUMN_TINT, ag_tinted_color(builder, &scope, ag_tint_then(builder)), 4);
    ag_pass_to_children(builder, AG_COLUMN_INDEX, (ag_vec){{scope.variables.index, scope.variables.count}}, 2);
    ag_pass_to_children(builder, AG_COLUMN_VELOCITY, seen.velocity, 3);
    ag_pass_to_children(builder, AG_COLUMN_HEADING, ag_is_local(builder) ? ag_normalize(graph, normal) : normal, 3);
}

static void build(ag_builder *builder) {
    const ag_element *element = builder->element;
    ag_graph *graph = builder->graph;
    if (element->def->uses_index || element->passes & AG_PASSES_NUMBER)
        ag_number_items(builder);

    ag_build_emission(builder);
    ag_build_mortal(builder);
    build_birth(builder);
    ag_vec position, velocity;
    ag_build_forces(builder, &position, &velocity);
    if (builder->params[AG_ORDER_SLOPE].written && !ag_is_local(builder))
        keep_lead(builder);
    bool turns_in_flight =
        ag_is_aligned(builder) && !builder->compiled->ballistic && !ag_choice(element, AG_FACE_OUTWARD);
    for (int i = 0; turns_in_flight && i < (builder->is_3d ? 3 : 2); i++)
        ag_move(builder, AG_COLUMN_HEADING + i, heading_of(builder, velocity).at[i]);
    if (element->passes)
        build_stance(builder);

    ag_basis pose = ag_instance_basis(builder);
    sighting seen = sight(builder, builder->live, AG_ZERO, pose, position, velocity);
    ag_term facing = ag_is_aligned(builder) ? ag_sign(graph, seen.basis.scale.at[0]) : AG_ONE;
    for (int axis = 0; axis < 3; axis++)
        seen.basis.scale.at[axis] =
            ag_mul(graph, seen.basis.scale.at[axis], axis == pole_of(builder) ? AG_ONE : facing);
    ag_appearance appearance = ag_own_appearance(builder, seen.basis);
    appearance.order =
        ag_add(graph, appearance.order, sloped_order(builder, &builder->live, &pose, seen.basis.position));
    appearance.velocity = seen.velocity;
    appearance.heading = seen.heading;
    /* A sub-emitter's delayed burst waits in the pool with a negative age. */
    if (element->parent)
        appearance.visible = ag_less(graph, ag_number(graph, -0.5f), builder->age);
    ag_build_sprites(builder, &appearance);
}

static void emit(ag_context *context) {
    (context->element->parent ? ag_emit_from_parent : ag_emit_particles)(context);
}

const ag_element_kind ag_particles_kind = {.build = build, .emit = emit, .link = ag_link_sub_emitter};
