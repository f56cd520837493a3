#include "elements/look.h"

#include "elements/motion.h"

#include <math.h>

#define SPRITE_WORD(field) (AG_LOOK_RECORD + AG_WORD_OF(ag_sprite, field))
#define DETAIL_WORD(field) (AG_LOOK_DETAIL + AG_WORD_OF(ag_detail, field))

typedef struct plane {
    ag_vec right, up;
} plane;

static const plane world_plane = {{{AG_ONE, AG_ZERO, AG_ZERO}}, {{AG_ZERO, AG_ONE, AG_ZERO}}};

ag_look ag_own_look(ag_builder *builder, ag_basis basis) {
    ag_graph *graph = builder->graph;
    ag_node half = ag_number(graph, 0.5f);
    ag_look look = {.basis = basis, .pivot = {{half, half}}, .visible = AG_ONE, .opacity = AG_ONE};
    look.size = ag_get(builder, &builder->live, AG_SIZE);
    if (builder->params[AG_PIVOT].info)
        look.pivot = ag_get(builder, &builder->live, AG_PIVOT);
    look.uv[1] = ag_bits(graph, ag_pack_uv(1, 1));
    look.texture = ag_bits(graph, builder->params[AG_TEXTURE].asset.id);
    look.mesh = ag_bits(graph, builder->params[AG_MESH].asset.id);
    ag_node order = builder->kept[AG_COLUMN_ORDER] ? ag_column_leaf(builder, AG_COLUMN_ORDER)
                                                   : AG_INSTANCE_LEAF(builder, pose.order);
    look.order = ag_add(graph, order, ag_get_number(builder, &builder->instance, AG_ORDER));
    ag_apply_flipbook(builder, &look);
    return look;
}

static ag_vec added_color(ag_builder *builder) {
    ag_vec added = ag_get(builder, &builder->live, AG_ADD_COLOR);
    return ag_vec_scale(builder->graph, added, added.at[3]);
}

void ag_build_paint(ag_builder *builder, const ag_look *look, ag_node *words) {
    ag_graph *graph = builder->graph;
    ag_scope *live = &builder->live;
    ag_vec added = added_color(builder);
    ag_node opacity = ag_mul(graph, ag_get_number(builder, live, AG_OPACITY), look->opacity);
    ag_node additive = ag_get_number(builder, live, AG_ADDITIVE);
    int blend = ag_choice(builder->element, AG_BLEND);
    if (blend != AG_BLEND_NORMAL)
        additive = blend == AG_BLEND_ADDITIVE ? AG_ONE : AG_ZERO;
    words[0] = ag_resolve_bytes(live, &builder->params[AG_COLOR], opacity);
    words[1] = ag_op4(graph, AG_OP_BYTES, added.at[0], added.at[1], added.at[2], additive);
    ag_node rim = ag_get_number(builder, live, AG_RIM), shade = ag_get_number(builder, live, AG_SHADE);
    words[2] = ag_op4(graph, AG_OP_BYTES, ag_get_number(builder, live, AG_SILHOUETTE), look->rotated, rim, shade);
}

void ag_build_layer(ag_builder *builder, const ag_look *look) {
    ag_graph *graph = builder->graph;
    const ag_element *element = builder->element;
    ag_node shown =
        ag_op2(graph, AG_OP_AND, AG_INSTANCE_LEAF(builder, group_bit), ag_global_leaf(builder, AG_GLOBAL_GROUPS));
    /* 0 or 1, so that it is one value for instances of different groups. */
    shown = ag_less(graph, AG_ZERO, ag_op1(graph, AG_OP_ABS, ag_op1(graph, AG_OP_TO_REAL, shown)));
    builder->look[AG_LOOK_VISIBLE] = ag_mul(graph, shown, look->visible);

    ag_node *layer = builder->look + AG_LOOK_LAYER;
    layer[AG_LAYER_ORDER] = look->order;
    layer[AG_LAYER_TEXTURE] = look->texture;
    layer[AG_LAYER_MESH] = look->mesh;
    if (builder->kept[AG_COLUMN_TEXTURE])
        layer[AG_LAYER_BATCH] = AG_INSTANCE_LEAF(builder, first_texture);

    builder->recipe->run = (ag_run){.blend = (ag_blend)ag_choice(element, AG_BLEND),
                                    .shader = builder->params[AG_SHADER].asset,
                                    .shader_texture = builder->params[AG_SHADER_TEXTURE].asset,
                                    .smooth = ag_choice(element, AG_FILTER) == AG_FILTER_SMOOTH,
                                    .depth_test = builder->is_3d,
                                    .depth_write = builder->is_3d && ag_choice(element, AG_DEPTH_WRITE),
                                    .element = element->def->name};
}

void ag_put_in_game(ag_builder *builder, ag_vec position, ag_node *words) {
    for (int i = 0; i < 3; i++)
        words[i] = ag_times(builder->graph, position.at[i], builder->sim->to_game[i]);
}

static ag_vec turn_along(ag_graph *graph, ag_vec vector, ag_vec velocity) {
    ag_node moves = ag_dot(graph, velocity, velocity);
    ag_vec forward = ag_vec_select(graph, moves, ag_normalize(graph, velocity), world_plane.right);
    ag_vec side = ag_across(graph, forward);
    ag_vec turned = ag_vec_along(graph, ag_vec_scale(graph, forward, vector.at[0]), side, vector.at[1]);
    return ag_vec_along(graph, turned, ag_cross(graph, forward, side), vector.at[2]);
}

/* Turned by `angles`, and then by the pose or along the velocity. */
static plane fixed_plane(ag_builder *builder, const ag_look *look) {
    ag_graph *graph = builder->graph;
    ag_vec tumbled = ag_summed(builder, &builder->params[AG_TUMBLE], AG_COLUMN_TUMBLED, 360);
    ag_vec angles = ag_vec_add(graph, ag_get(builder, &builder->live, AG_ANGLES), tumbled);
    ag_vec axes[2] = {world_plane.right, world_plane.up};
    for (int i = 0; i < 2; i++) {
        for (int axis = 0; axis < 3; axis++) {
            /* In a mirror, a turn about one axis reverses if just one of the other two does. */
            ag_node mirror = ag_mul(graph, look->basis.scale.at[(axis + 1) % 3], look->basis.scale.at[(axis + 2) % 3]);
            axes[i] = ag_rotate(graph, axes[i], axis, ag_mul(graph, angles.at[axis], ag_sign(graph, mirror)));
        }
        axes[i] =
            ag_is_aligned(builder) ? turn_along(graph, axes[i], look->heading) : ag_turn(graph, &look->basis, axes[i]);
    }
    return (plane){axes[0], axes[1]};
}

static ag_vec way_to_eye(ag_graph *graph, ag_vec position) {
    ag_vec eye = ag_vec_leaves(graph, AG_OP_GLOBAL, AG_GLOBAL_EYE, 4);
    return ag_vec_sub(graph, eye, ag_vec_scale(graph, position, eye.at[3]));
}

static plane facing_plane(ag_builder *builder, const ag_look *look) {
    ag_graph *graph = builder->graph;
    if (!builder->is_3d)
        return world_plane;
    if (ag_choice(builder->element, AG_FACING) == AG_FACING_CAMERA)
        return (plane){ag_vec_leaves(graph, AG_OP_GLOBAL, AG_GLOBAL_RIGHT, 3),
                       ag_vec_leaves(graph, AG_OP_GLOBAL, AG_GLOBAL_UP, 3)};
    ag_vec to_eye = way_to_eye(graph, look->basis.position);
    ag_vec up = ag_normalize(graph, ag_turn_and_mirror(graph, &look->basis, ag_get(builder, &builder->live, AG_AXIS)));
    return (plane){ag_normalize(graph, ag_cross(graph, up, to_eye)), up};
}

/* A move from the item's place, along the axes of a plane that faces the camera. In perspective, one that goes into
 * the picture is seen to go towards its centre. */
static ag_vec as_seen(const ag_builder *builder, const ag_look *look, plane facing, ag_vec move) {
    ag_graph *graph = builder->graph;
    if (builder->is_3d && ag_choice(builder->element, AG_FACING) == AG_FACING_CAMERA) {
        ag_vec normal = ag_cross(graph, facing.right, facing.up), to_eye = way_to_eye(graph, look->basis.position);
        ag_node nearer = ag_dot(graph, move, normal), share = ag_div(graph, nearer, ag_dot(graph, to_eye, normal));
        move = ag_vec_sub(graph, move, ag_vec_scale(graph, to_eye, share));
    }
    ag_node across = ag_dot(graph, move, facing.right);
    return ag_vec3(across, ag_dot(graph, move, facing.up), AG_ZERO);
}

/* Where an item lies, in effect space. */
typedef struct placement {
    plane axes;
    ag_vec centre, size;
    ag_node rotation;
} placement;

static void snap_corner(ag_builder *builder, placement *placed) {
    ag_graph *graph = builder->graph;
    ag_node step = ag_get_number(builder, &builder->live, AG_SNAP);
    for (int i = 0; i < 2; i++) {
        ag_node half = ag_times(graph, ag_op1(graph, AG_OP_ABS, placed->size.at[i]), 0.5f);
        ag_node steps = ag_div(graph, ag_sub(graph, placed->centre.at[i], half), step);
        ag_node corner = ag_mul(graph, ag_op1(graph, AG_OP_FLOOR, ag_plus(graph, steps, 0.5f)), step);
        placed->centre.at[i] = ag_select(graph, step, ag_add(graph, corner, half), placed->centre.at[i]);
    }
}

static placement place(ag_builder *builder, const ag_look *look, ag_node is_fixed) {
    ag_graph *graph = builder->graph;
    ag_scope *live = &builder->live;
    plane fixed = is_fixed == AG_ZERO ? world_plane : fixed_plane(builder, look), facing = facing_plane(builder, look);
    placement placed = {.axes = {ag_vec_select(graph, is_fixed, fixed.right, facing.right),
                                 ag_vec_select(graph, is_fixed, fixed.up, facing.up)}};

    ag_vec scale = ag_get(builder, live, AG_SCALE), size = look->size;
    size.at[2] =
        ag_mul(graph, size.at[0], builder->params[AG_DEPTH].info ? ag_get_number(builder, live, AG_DEPTH) : AG_ONE);
    scale.at[2] = scale.at[0];
    placed.size = ag_vec_op(graph, AG_OP_MUL, size, ag_vec_op(graph, AG_OP_MUL, scale, look->basis.scale));

    ag_node own = ag_repeating(graph, ag_get_number(builder, live, AG_ROTATION), ag_number(graph, 360));
    own = ag_add(graph, own, ag_summed(builder, &builder->params[AG_SPIN], AG_COLUMN_SPUN, 360).at[0]);
    own = ag_mul(graph, own, ag_sign(graph, ag_mul(graph, look->basis.scale.at[0], look->basis.scale.at[1])));
    bool about_axis = builder->is_3d && ag_choice(builder->element, AG_FACING) == AG_FACING_AXIS;
    ag_node heading = about_axis ? AG_ZERO : look->basis.rotation;
    if (ag_is_aligned(builder)) {
        ag_vec seen = as_seen(builder, look, facing, look->velocity),
               way = as_seen(builder, look, facing, look->heading);
        ag_node speed = ag_length(graph, ag_vec_select(graph, is_fixed, look->velocity, seen));
        ag_node stretch = ag_mul(graph, speed, ag_get_number(builder, live, AG_STRETCH));
        placed.size.at[0] = ag_add(graph, ag_op1(graph, AG_OP_ABS, placed.size.at[0]), stretch);
        heading = ag_times(graph, ag_op2(graph, AG_OP_ATAN2, way.at[1], way.at[0]), 360);
    }
    placed.rotation = ag_add(graph, own, ag_select(graph, is_fixed, AG_ZERO, heading));

    ag_node half = ag_number(graph, 0.5f);
    ag_vec to_centre = ag_vec3(ag_sub(graph, half, look->pivot.at[0]), ag_sub(graph, look->pivot.at[1], half), AG_ZERO);
    to_centre = ag_rotate(graph, ag_vec_op(graph, AG_OP_MUL, to_centre, placed.size), 2, placed.rotation);
    placed.centre = ag_vec_along(graph, look->basis.position, placed.axes.right, to_centre.at[0]);
    placed.centre = ag_vec_along(graph, placed.centre, placed.axes.up, to_centre.at[1]);
    snap_corner(builder, &placed);
    return placed;
}

static void build_detail(ag_builder *builder, const placement *placed) {
    ag_graph *graph = builder->graph;
    ag_node *words = builder->look;
    for (unsigned i = 0; i < 3; i++) {
        float sign = copysignf(1, builder->sim->to_game[i]);
        words[DETAIL_WORD(right) + i] = ag_times(graph, placed->axes.right.at[i], sign);
        words[DETAIL_WORD(up) + i] = ag_times(graph, placed->axes.up.at[i], sign);
    }
    /* Mirroring both axes in y reverses their cross product. */
    words[DETAIL_WORD(depth)] = ag_times(graph, placed->size.at[2], builder->sim->to_game[1]);
    ag_vec params = ag_get(builder, &builder->live, AG_SHADER_PARAMS);
    ag_vec scrolled = ag_summed(builder, &builder->params[AG_UV_SCROLL], AG_COLUMN_SCROLLED, 1);
    for (unsigned i = 0; i < 4; i++)
        words[DETAIL_WORD(params) + i] = params.at[i];
    for (unsigned i = 0; i < 2; i++)
        words[DETAIL_WORD(scroll) + i] = ag_wrap(graph, scrolled.at[i], AG_ONE);
}

/* The side of a square whose corners are as far out as the mesh's, in game units. */
static ag_node mesh_bounds(ag_builder *builder, const placement *placed) {
    ag_graph *graph = builder->graph;
    ag_node longest = AG_ZERO, radius = ag_global_leaf(builder, AG_GLOBAL_MESH_RADIUS);
    for (int i = 0; i < 3; i++)
        longest = ag_op2(graph, AG_OP_MAX, longest, ag_op1(graph, AG_OP_ABS, placed->size.at[i]));
    return ag_times(graph, ag_mul(graph, longest, radius), builder->sim->to_game[0] / AG_HALF_DIAGONAL);
}

static bool is_plain(ag_builder *builder, const ag_look *look) {
    const ag_node *paint = builder->look + SPRITE_WORD(paint);
    ag_vec added = added_color(builder);
    return look->uv[0] == AG_ZERO && look->uv[1] == ag_bits(builder->graph, ag_pack_uv(1, 1)) &&
           look->border == AG_ZERO && added.at[0] == AG_ZERO && added.at[1] == AG_ZERO && added.at[2] == AG_ZERO &&
           paint[2] == AG_ZERO;
}

void ag_build_sprites(ag_builder *builder, const ag_look *look) {
    ag_graph *graph = builder->graph;
    int facing = ag_choice(builder->element, AG_FACING);
    ag_node is_mesh = ag_op1(graph, AG_OP_TO_REAL, look->mesh);
    ag_node is_fixed = facing == AG_FACING_FIXED ? AG_ONE : is_mesh;
    placement placed = place(builder, look, is_fixed);
    ag_build_layer(builder, look);

    ag_run *run = &builder->recipe->run;
    bool has_details = is_fixed != AG_ZERO || run->shader.id || (builder->is_3d && facing == AG_FACING_AXIS);
    run->axes = has_details ? AG_AXES_DETAIL : builder->is_3d ? AG_AXES_CAMERA : AG_AXES_WORLD;
    if (has_details)
        build_detail(builder, &placed);

    /* Where the second axis points down the screen, the picture is mirrored along it. */
    ag_node flip = run->axes == AG_AXES_WORLD    ? ag_number(graph, copysignf(1, builder->sim->to_game[1]))
                   : run->axes == AG_AXES_CAMERA ? ag_global_leaf(builder, AG_GLOBAL_UP_SIGN)
                                                 : AG_ONE;
    ag_node *words = builder->look;
    ag_put_in_game(builder, placed.centre, words + SPRITE_WORD(position));
    words[SPRITE_WORD(rotation)] = ag_mul(graph, placed.rotation, flip);
    words[SPRITE_WORD(size)] = ag_times(graph, placed.size.at[0], builder->sim->to_game[0]);
    words[SPRITE_WORD(size) + 1] = ag_mul(graph, placed.size.at[1], ag_times(graph, flip, builder->sim->to_game[0]));
    words[AG_LOOK_BOUNDS] = ag_select(graph, is_mesh, mesh_bounds(builder, &placed), words[SPRITE_WORD(size)]);
    words[AG_LOOK_BOUNDS + 1] = words[SPRITE_WORD(size) + 1];
    words[SPRITE_WORD(uv)] = look->uv[0];
    words[SPRITE_WORD(uv) + 1] = look->uv[1];
    words[SPRITE_WORD(border)] = look->border;
    ag_build_paint(builder, look, words + SPRITE_WORD(paint));
    run->plain = is_plain(builder, look);
}
