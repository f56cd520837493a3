#include "kinds/appearance.h"

#include "kinds/finish.h"
#include "kinds/follow.h"
#include "kinds/motion.h"

#define SPRITE_WORD(field) (AG_DRAW_RECORD + AG_WORD_OF(ag_sprite, field))
#define DETAIL_WORD(field) (AG_DRAW_DETAIL + AG_WORD_OF(ag_detail, field))

/* In a record, 0 tiles mean that the picture does not repeat. */
#define FEWEST_TILES 1e-6f

typedef struct plane {
    ag_vec right, up;
} plane;

static const plane world_plane = {{{AG_ONE, AG_ZERO, AG_ZERO}}, {{AG_ZERO, AG_ONE, AG_ZERO}}};

static ag_vec added_color(ag_builder *builder) {
    ag_vec added = ag_get(builder, &builder->live, AG_ADD_COLOR);
    return ag_vec_scale(builder->graph, added, added.at[3]);
}

ag_term ag_in_hue(const ag_builder *builder, ag_term bytes) {
    if (!(builder->abilities & AG_CAN_HUE) || ag_distorts(builder))
        return bytes;
    ag_term turns = ag_turns(builder->graph, AG_ROOT_LEAF(builder, style.hue));
    return ag_op2(builder->graph, AG_OP_HUE, bytes, ag_wrap(builder->graph, turns, AG_ONE));
}

/* A distortion's red and green are a direction, which no tint may turn. */
static ag_vec as_tint(const ag_builder *builder, ag_vec tint) {
    return ag_distorts(builder) ? (ag_vec){{AG_ONE, AG_ONE, AG_ONE, tint.at[3]}} : tint;
}

/* The last byte of `add` is no opacity. */
static ag_term in_style(const ag_builder *builder, ag_term bytes, bool has_opacity) {
    bytes = ag_in_hue(builder, bytes);
    if (!(builder->abilities & AG_CAN_TINT))
        return bytes;
    ag_vec given = {{AG_ROOT_LEAF(builder, style.tint[0]), AG_ROOT_LEAF(builder, style.tint[1]),
                     AG_ROOT_LEAF(builder, style.tint[2]), AG_ROOT_LEAF(builder, style.tint[3])}};
    given = as_tint(builder, given);
    ag_term tint =
        ag_op4(builder->graph, AG_OP_BYTES, given.at[0], given.at[1], given.at[2], has_opacity ? given.at[3] : AG_ONE);
    return ag_op2(builder->graph, AG_OP_MODULATE, bytes, tint);
}

void ag_build_paint(ag_builder *builder, const ag_appearance *appearance, ag_term *words) {
    ag_graph *graph = builder->graph;
    ag_scope *live = &builder->live;
    ag_vec added = added_color(builder);
    ag_term opacity = ag_mul(graph, ag_get_number(builder, live, AG_OPACITY), appearance->opacity);
    ag_term additive = ag_get_number(builder, live, AG_ADDITIVE);
    int blend = ag_choice(builder->element, AG_BLEND);
    if (blend != AG_BLEND_NORMAL)
        additive = blend == AG_BLEND_ADDITIVE ? AG_ONE : AG_ZERO;
    ag_vec tint = as_tint(builder, ag_tint_now(builder));
    if (tint.at[3] == AG_ONE && !builder->compiled->reads_picture) {
        words[AG_WORD_OF(ag_paint, color)] = ag_resolve_bytes(live, &builder->params[AG_COLOR], opacity);
    } else {
        tint.at[3] = ag_mul(graph, tint.at[3], appearance->opacity);
        ag_vec color = ag_tinted_color(builder, live, tint);
        words[AG_WORD_OF(ag_paint, color)] =
            ag_op4(graph, AG_OP_BYTES, color.at[0], color.at[1], color.at[2], color.at[3]);
    }
    words[AG_WORD_OF(ag_paint, add)] = ag_op4(graph, AG_OP_BYTES, added.at[0], added.at[1], added.at[2], additive);
    words[AG_WORD_OF(ag_paint, color)] = in_style(builder, words[AG_WORD_OF(ag_paint, color)], true);
    if (builder->params[AG_ADD_COLOR].written)
        words[AG_WORD_OF(ag_paint, add)] = in_style(builder, words[AG_WORD_OF(ag_paint, add)], false);
    ag_term rim = ag_get_number(builder, live, AG_RIM), shade = ag_get_number(builder, live, AG_SHADE);
    words[AG_WORD_OF(ag_paint, silhouette)] =
        ag_op4(graph, AG_OP_BYTES, ag_get_number(builder, live, AG_SILHOUETTE), appearance->rotated, rim, shade);
}

void ag_build_layer(ag_builder *builder, const ag_appearance *appearance) {
    ag_graph *graph = builder->graph;
    AG_ASSERT(ag_has_trait(builder->element->def->kind, AG_SHOWS));
    const ag_element *element = builder->element;
    ag_term shown =
        ag_op2(graph, AG_OP_OVERLAP, AG_ROOT_LEAF(builder, group_bit), ag_global_leaf(builder, AG_GLOBAL_GROUPS));
    builder->drawn[AG_DRAW_VISIBLE] = ag_mul(graph, shown, appearance->visible);

    ag_term *layer = builder->drawn + AG_DRAW_LAYER;
    layer[AG_LAYER_ORDER] = appearance->order;
    layer[AG_LAYER_TEXTURE] = appearance->texture;
    layer[AG_LAYER_MESH] = appearance->mesh;
    if (builder->kept[AG_COLUMN_TEXTURE])
        layer[AG_LAYER_INSTANCE_TEXTURE] = AG_ROOT_LEAF(builder, first_texture);

    bool smooth = ag_choice(element, AG_FILTER) == AG_FILTER_SMOOTH &&
                  (builder->params[AG_FILTER].written || !appearance->pixelated);
    builder->compiled->run =
        (ag_run){.blend = (ag_blend)ag_choice(element, AG_BLEND),
                 .mesh = builder->params[AG_MESH].asset,
                 .shader = builder->params[AG_SHADER].asset,
                 .shader_texture = builder->params[AG_SHADER_TEXTURE].asset,
                 .smooth = smooth,
                 .depth_test = builder->is_3d && ag_choice(element, AG_DEPTH_TEST),
                 .depth_write = builder->is_3d && ag_choice(element, AG_DEPTH_WRITE),
                 .front_only = appearance->mesh != AG_ZERO && builder->params[AG_BACK_FACES].written &&
                               !ag_choice(element, AG_BACK_FACES),
                 .element = element->name};
    builder->compiled->is_chain = element->def->kind == AG_KIND_RIBBON;
    const ag_run *run = &builder->compiled->run;
    builder->compiled->sorts_by_depth = run->depth_test && !run->depth_write && ag_choice(element, AG_DEPTH_SORT);
    ag_build_finish(builder, appearance->next_share, appearance->next_uv[0]);
}

void ag_put_in_game(const ag_builder *builder, ag_measure measure, ag_vec vector, ag_term *words) {
    for (int i = 0; i < 3; i++)
        words[i] = ag_in_game(builder, measure, i, vector.at[i]);
}

static ag_vec turn_along(const ag_builder *builder, ag_vec vector, ag_vec velocity) {
    ag_graph *graph = builder->graph;
    ag_term moves = ag_dot(graph, velocity, velocity);
    ag_vec forward = ag_vec_select(graph, moves, ag_normalize(graph, velocity), world_plane.right);
    ag_vec side = ag_across(graph, forward);
    if (ag_stays_upright(builder)) {
        ag_vec back = ag_across(graph, ag_vec3(forward.at[0], forward.at[2], forward.at[1]));
        side = ag_cross(graph, ag_vec3(back.at[0], AG_ZERO, back.at[1]), forward);
    }
    ag_vec turned = ag_vec_along(graph, ag_vec_scale(graph, forward, vector.at[0]), side, vector.at[1]);
    return ag_vec_along(graph, turned, ag_cross(graph, forward, side), vector.at[2]);
}

/* Turned by `angles`, and then by the pose or along the velocity. */
static plane fixed_plane(ag_builder *builder, const ag_appearance *appearance) {
    ag_graph *graph = builder->graph;
    ag_vec tumbled = ag_summed(builder, &builder->params[AG_TUMBLE], AG_COLUMN_TUMBLED, 360);
    ag_vec angles = ag_vec_add(graph, ag_get(builder, &builder->live, AG_ANGLES), tumbled);
    ag_vec axes[2] = {world_plane.right, world_plane.up};
    for (int i = 0; i < 2; i++) {
        for (int axis = 0; axis < 3; axis++)
            axes[i] =
                ag_rotate(graph, axes[i], axis, ag_mirrored_turn(graph, &appearance->basis, axis, angles.at[axis]));
        axes[i] = ag_is_aligned(builder) ? turn_along(builder, axes[i], appearance->heading)
                                         : ag_turn(graph, &appearance->basis, axes[i]);
    }
    return (plane){axes[0], axes[1]};
}

ag_vec ag_way_to_eye(ag_graph *graph, ag_vec position) {
    ag_vec eye = ag_vec_leaves(graph, AG_OP_GLOBAL, AG_GLOBAL_EYE, 3);
    return ag_vec_sub(graph, eye, ag_vec_scale(graph, position, ag_leaf(graph, AG_OP_GLOBAL, AG_GLOBAL_EYE + 3)));
}

static plane facing_plane(ag_builder *builder, const ag_appearance *appearance) {
    ag_graph *graph = builder->graph;
    if (!builder->is_3d)
        return world_plane;
    if (ag_choice(builder->element, AG_FACING) == AG_FACING_CAMERA)
        return (plane){ag_vec_leaves(graph, AG_OP_GLOBAL, AG_GLOBAL_RIGHT, 3),
                       ag_vec_leaves(graph, AG_OP_GLOBAL, AG_GLOBAL_UP, 3)};
    ag_vec to_eye = ag_way_to_eye(graph, appearance->basis.position);
    ag_vec up =
        ag_normalize(graph, ag_turn_and_mirror(graph, &appearance->basis, ag_get(builder, &builder->live, AG_AXIS)));
    return (plane){ag_normalize(graph, ag_cross(graph, up, to_eye)), up};
}

/* A move from the item's place, along the axes of a plane that faces the camera. In perspective, one that goes into
 * the picture is seen to go towards its centre. */
static ag_vec as_seen(const ag_builder *builder, const ag_appearance *appearance, plane facing, ag_vec move) {
    ag_graph *graph = builder->graph;
    if (builder->is_3d && ag_choice(builder->element, AG_FACING) == AG_FACING_CAMERA) {
        ag_vec normal = ag_cross(graph, facing.right, facing.up),
               to_eye = ag_way_to_eye(graph, appearance->basis.position);
        ag_term nearer = ag_dot(graph, move, normal), share = ag_div(graph, nearer, ag_dot(graph, to_eye, normal));
        move = ag_vec_sub(graph, move, ag_vec_scale(graph, to_eye, share));
    }
    ag_term across = ag_dot(graph, move, facing.right);
    return ag_vec3(across, ag_dot(graph, move, facing.up), AG_ZERO);
}

/* Where an item lies, in effect space. */
typedef struct placement {
    plane axes;
    ag_vec centre, size;
    ag_term rotation;
} placement;

static void snap_corner(ag_builder *builder, placement *placed, ag_term is_figure) {
    ag_graph *graph = builder->graph;
    ag_term step = ag_get_number(builder, &builder->live, AG_SNAP);
    for (int i = 0; i < 2; i++) {
        ag_term half = ag_times(graph, ag_op1(graph, AG_OP_ABS, placed->size.at[i]), 0.5f);
        half = ag_select(graph, is_figure, AG_ZERO, half);
        if (step != AG_ZERO) /* the grid belongs to the world */
            half = ag_add(graph, half, ag_origin_phase(graph, &builder->live.origin, i, AG_ONE, step));
        ag_term steps = ag_div(graph, ag_sub(graph, placed->centre.at[i], half), step);
        ag_term corner = ag_mul(graph, ag_op1(graph, AG_OP_FLOOR, ag_plus(graph, steps, 0.5f)), step);
        placed->centre.at[i] = ag_select(graph, step, ag_add(graph, corner, half), placed->centre.at[i]);
    }
}

/* ---- Copies of several parts ---- */

static ag_vec into_plane(ag_graph *graph, plane axes, ag_vec vector) {
    return ag_vec3(ag_dot(graph, vector, axes.right), ag_dot(graph, vector, axes.up),
                   ag_dot(graph, vector, ag_cross(graph, axes.right, axes.up)));
}

static ag_vec from_plane(ag_graph *graph, ag_vec origin, plane axes, ag_vec vector) {
    origin = ag_vec_along(graph, ag_vec_along(graph, origin, axes.right, vector.at[0]), axes.up, vector.at[1]);
    return ag_vec_along(graph, origin, ag_cross(graph, axes.right, axes.up), vector.at[2]);
}

static plane select_plane(ag_graph *graph, ag_term condition, plane yes, plane no) {
    return (plane){ag_vec_select(graph, condition, yes.right, no.right),
                   ag_vec_select(graph, condition, yes.up, no.up)};
}

static plane posed_plane(ag_graph *graph, const ag_basis *basis) {
    return (plane){ag_turn(graph, basis, world_plane.right), ag_turn(graph, basis, world_plane.up)};
}

/* The turn that a pose gives a sprite within its plane. */
static ag_term heading_of(const ag_builder *builder, const ag_basis *basis) {
    bool has_axis = builder->is_3d && ag_choice(builder->element, AG_FACING) == AG_FACING_AXIS;
    return has_axis || ag_choice(builder->element, AG_UPRIGHT) ? AG_ZERO : basis->rotation;
}

/* What the element's scale and turns do to a copy's first part, and so to all of the copy. */
typedef struct reshaping {
    plane before, after;
    ag_term heading, rotation; /* within those */
    ag_vec scale;
} reshaping;

static ag_vec reshape(ag_graph *graph, const reshaping *whole, ag_vec origin, ag_vec vector) {
    vector = ag_rotate(graph, into_plane(graph, whole->before, vector), 2, ag_sub(graph, AG_ZERO, whole->heading));
    vector = ag_rotate(graph, ag_vec_op(graph, AG_OP_MUL, vector, whole->scale), 2, whole->rotation);
    return from_plane(graph, origin, whole->after, vector);
}

/* A record cannot shear, so under an uneven scale a slanting part keeps its x axis and its area. `size` is the gain. */
static placement reshape_facing(const ag_builder *builder, const ag_appearance *appearance, const reshaping *whole) {
    ag_graph *graph = builder->graph;
    ag_term slant = ag_sub(graph, heading_of(builder, &appearance->basis), whole->heading);
    placement part = {.size = whole->scale};
    if (whole->scale.at[0] != whole->scale.at[1]) {
        ag_vec right = ag_vec_op(graph, AG_OP_MUL, ag_rotate(graph, world_plane.right, 2, slant), whole->scale);
        slant = ag_times(graph, ag_op2(graph, AG_OP_ATAN2, right.at[1], right.at[0]), 360);
        part.size.at[0] = ag_length(graph, right);
        part.size.at[1] = ag_div(graph, ag_mul(graph, whole->scale.at[0], whole->scale.at[1]), part.size.at[0]);
    }
    part.rotation = ag_add(graph, whole->rotation, slant);
    return part;
}

/* The same for a part that has axes of its own. */
static placement reshape_fixed(ag_graph *graph, const ag_appearance *appearance, const reshaping *whole) {
    plane posed = posed_plane(graph, &appearance->basis);
    ag_vec right = reshape(graph, whole, ag_splat(AG_ZERO), posed.right);
    ag_vec up = reshape(graph, whole, ag_splat(AG_ZERO), posed.up);
    placement part = {.axes.right = ag_normalize(graph, right)};
    up = ag_vec_sub(graph, up, ag_vec_scale(graph, part.axes.right, ag_dot(graph, up, part.axes.right)));
    part.axes.up = ag_normalize(graph, up);
    ag_term width = ag_length(graph, right), height = ag_length(graph, up);
    ag_term volume = ag_mul(graph, ag_mul(graph, whole->scale.at[0], whole->scale.at[1]), whole->scale.at[2]);
    part.size = ag_vec3(width, height, ag_div(graph, volume, ag_mul(graph, width, height)));
    return part;
}

/* Takes a later part along as the first is scaled and turned. `size` is the part's own, and `centre` still its pivot.
 */
static void follow_lead(ag_builder *builder, const ag_appearance *appearance, ag_term is_fixed, ag_vec size,
                        ag_vec scale, ag_term own, placement *placed) {
    ag_graph *graph = builder->graph;
    ag_appearance first = {.basis = appearance->lead};
    plane facing = facing_plane(builder, &first);
    own = ag_mirrored_turn(graph, &first.basis, 2, own);
    ag_term heading = heading_of(builder, &first.basis), later = appearance->is_later_part;
    reshaping flat = {facing, facing, heading, ag_add(graph, own, heading), scale};
    reshaping solid = {posed_plane(graph, &first.basis), fixed_plane(builder, &first), AG_ZERO, own, scale};
    placement as_facing = reshape_facing(builder, appearance, &flat),
              as_fixed = reshape_fixed(graph, appearance, &solid);

    ag_vec origin = first.basis.position, arm = ag_vec_sub(graph, placed->centre, origin);
    ag_vec centre =
        ag_vec_select(graph, is_fixed, reshape(graph, &solid, origin, arm), reshape(graph, &flat, origin, arm));
    size = ag_vec_op(graph, AG_OP_MUL, size, ag_vec_select(graph, is_fixed, as_fixed.size, as_facing.size));
    placed->axes = select_plane(graph, ag_mul(graph, later, is_fixed), as_fixed.axes, placed->axes);
    placed->centre = ag_vec_select(graph, later, centre, placed->centre);
    placed->size = ag_vec_select(graph, later, size, placed->size);
    placed->rotation =
        ag_select(graph, later, ag_select(graph, is_fixed, AG_ZERO, as_facing.rotation), placed->rotation);
}

/* ---- Records ---- */

static placement place(ag_builder *builder, const ag_appearance *appearance, ag_term is_fixed) {
    ag_graph *graph = builder->graph;
    ag_scope *live = &builder->live;
    plane fixed = is_fixed == AG_ZERO ? world_plane : fixed_plane(builder, appearance),
          facing = facing_plane(builder, appearance);
    placement placed = {select_plane(graph, is_fixed, fixed, facing), .centre = appearance->basis.position};

    ag_vec scale = ag_get(builder, live, AG_SCALE), size = appearance->size;
    size.at[2] =
        ag_mul(graph, size.at[0], builder->params[AG_DEPTH].info ? ag_get_number(builder, live, AG_DEPTH) : AG_ONE);
    scale.at[2] = ag_scale_along_z(builder, live, scale.at[0]);
    placed.size = ag_vec_op(graph, AG_OP_MUL, size, ag_vec_op(graph, AG_OP_MUL, scale, appearance->basis.scale));

    ag_term own = ag_repeating(graph, ag_get_number(builder, live, AG_ROTATION), ag_number(graph, 360));
    own = ag_add(graph, own, ag_summed(builder, &builder->params[AG_SPIN], AG_COLUMN_SPUN, 360).at[0]);
    ag_term heading = heading_of(builder, &appearance->basis);
    if (ag_is_aligned(builder)) {
        ag_vec seen = as_seen(builder, appearance, facing, appearance->velocity),
               way = as_seen(builder, appearance, facing, appearance->heading);
        ag_term speed = ag_length(graph, ag_vec_select(graph, is_fixed, appearance->velocity, seen));
        ag_term stretch = ag_mul(graph, speed, ag_get_number(builder, live, AG_STRETCH));
        placed.size.at[0] = ag_add(graph, ag_op1(graph, AG_OP_ABS, placed.size.at[0]), stretch);
        heading = ag_times(graph, ag_op2(graph, AG_OP_ATAN2, way.at[1], way.at[0]), 360);
    }
    placed.rotation = ag_add(graph, ag_mirrored_turn(graph, &appearance->basis, 2, own),
                             ag_select(graph, is_fixed, AG_ZERO, heading));
    if (appearance->is_later_part != AG_ZERO && ag_is_reshaped(builder))
        follow_lead(builder, appearance, is_fixed, ag_vec_op(graph, AG_OP_MUL, size, appearance->basis.scale), scale,
                    own, &placed);

    ag_term half = ag_number(graph, 0.5f);
    ag_vec to_centre =
        ag_vec3(ag_sub(graph, half, appearance->pivot.at[0]), ag_sub(graph, appearance->pivot.at[1], half), AG_ZERO);
    to_centre = ag_vec_sub(graph, to_centre, ag_get(builder, live, AG_MESH_PIVOT));
    to_centre = ag_rotate(graph, ag_vec_op(graph, AG_OP_MUL, to_centre, placed.size), 2, placed.rotation);
    placed.centre = from_plane(graph, placed.centre, placed.axes, to_centre);
    snap_corner(builder, &placed, appearance->is_figure);
    return placed;
}

/* ag_detail.tiles, which is 0 along an axis where the picture lies as usual. A mesh scrolls even so. */
static ag_vec find_tiles(ag_builder *builder, ag_term is_mesh) {
    ag_graph *graph = builder->graph;
    ag_vec found = {{AG_ZERO}};
    if (!builder->params[AG_TILES].info)
        return found;
    ag_vec tiles = ag_get(builder, &builder->live, AG_TILES), scroll = ag_get(builder, &builder->live, AG_UV_SCROLL);
    ag_vec offset = ag_get(builder, &builder->live, AG_UV_OFFSET);
    for (int i = 0; i < 2; i++)
        if (tiles.at[i] != AG_ONE || ((scroll.at[i] != AG_ZERO || offset.at[i] != AG_ZERO) && is_mesh == AG_ZERO))
            found.at[i] = ag_op2(graph, AG_OP_MAX, tiles.at[i], ag_number(graph, FEWEST_TILES));
    return found;
}

ag_vec ag_scrolled(ag_builder *builder) {
    ag_vec moved = ag_summed(builder, &builder->params[AG_UV_SCROLL], AG_COLUMN_SCROLLED, 1);
    moved = ag_vec_add(builder->graph, moved, ag_get(builder, &builder->live, AG_UV_OFFSET));
    for (int i = 0; i < 2; i++)
        moved.at[i] = ag_wrap(builder->graph, moved.at[i], AG_ONE);
    return moved;
}

static void build_detail(ag_builder *builder, const placement *placed, ag_vec tiles) {
    ag_term *words = builder->drawn;
    ag_put_in_game(builder, AG_AS_DIRECTION, placed->axes.right, words + DETAIL_WORD(right));
    ag_put_in_game(builder, AG_AS_DIRECTION, placed->axes.up, words + DETAIL_WORD(up));
    /* Mirroring both axes in y reverses their cross product. */
    words[DETAIL_WORD(depth)] = ag_in_game(builder, AG_AS_PLACE, AG_Y, placed->size.at[2]);
    ag_vec params = ag_get(builder, &builder->live, AG_SHADER_PARAMS);
    ag_vec scrolled = ag_scrolled(builder);
    for (unsigned i = 0; i < 4; i++)
        words[DETAIL_WORD(params) + i] = params.at[i];
    for (unsigned i = 0; i < 2; i++) {
        words[DETAIL_WORD(scroll) + i] = scrolled.at[i];
        words[DETAIL_WORD(tiles) + i] = tiles.at[i];
    }
}

/* The side of a square whose corners are as far out as the mesh's, in game units. */
static ag_term mesh_bounds(ag_builder *builder, const placement *placed) {
    ag_graph *graph = builder->graph;
    ag_term longest = AG_ZERO, radius = ag_global_leaf(builder, AG_GLOBAL_MESH_RADIUS);
    for (int i = 0; i < 3; i++)
        longest = ag_op2(graph, AG_OP_MAX, longest, ag_op1(graph, AG_OP_ABS, placed->size.at[i]));
    return ag_mul(graph, ag_mul(graph, longest, radius),
                  ag_in_game(builder, AG_AS_DISTANCE, AG_X, ag_number(graph, 1 / AG_HALF_DIAGONAL)));
}

static bool is_plain(ag_builder *builder, const ag_appearance *appearance) {
    const ag_term *paint = builder->drawn + SPRITE_WORD(paint);
    ag_vec added = added_color(builder);
    return appearance->uv[0] == AG_ZERO && appearance->uv[1] == ag_bits(builder->graph, ag_pack_uv(1, 1)) &&
           appearance->border == AG_ZERO && added.at[0] == AG_ZERO && added.at[1] == AG_ZERO &&
           added.at[2] == AG_ZERO && paint[AG_WORD_OF(ag_paint, silhouette)] == AG_ZERO;
}

void ag_build_sprites(ag_builder *builder, const ag_appearance *appearance) {
    ag_graph *graph = builder->graph;
    int facing = ag_choice(builder->element, AG_FACING);
    ag_term is_mesh = ag_op1(graph, AG_OP_TO_REAL, appearance->mesh);
    ag_term is_fixed = facing == AG_FACING_FIXED ? AG_ONE : is_mesh;
    placement placed = place(builder, appearance, is_fixed);
    ag_build_layer(builder, appearance);

    ag_run *run = &builder->compiled->run;
    ag_vec tiles = find_tiles(builder, is_mesh);
    bool repeats = tiles.at[0] != AG_ZERO || tiles.at[1] != AG_ZERO;
    bool has_details = is_fixed != AG_ZERO || repeats || run->shader.id || run->has_finish ||
                       (builder->is_3d && facing == AG_FACING_AXIS);
    run->axes = has_details ? AG_AXES_DETAIL : builder->is_3d ? AG_AXES_CAMERA : AG_AXES_WORLD;
    if (has_details)
        build_detail(builder, &placed, tiles);

    /* Where the second axis points down the screen, the picture is mirrored along it. */
    ag_term flip = run->axes == AG_AXES_WORLD    ? ag_in_game(builder, AG_AS_DIRECTION, AG_Y, AG_ONE)
                   : run->axes == AG_AXES_CAMERA ? ag_global_leaf(builder, AG_GLOBAL_UP_SIGN)
                                                 : AG_ONE;
    ag_term *words = builder->drawn;
    ag_put_in_game(builder, AG_AS_PLACE, placed.centre, words + SPRITE_WORD(position));
    words[SPRITE_WORD(rotation)] = ag_mul(graph, placed.rotation, flip);
    words[SPRITE_WORD(size)] = ag_in_game(builder, AG_AS_DISTANCE, AG_X, placed.size.at[0]);
    words[SPRITE_WORD(size) + 1] = ag_mul(graph, placed.size.at[1], ag_in_game(builder, AG_AS_DISTANCE, AG_Y, flip));
    words[AG_DRAW_BOUNDS] = ag_select(graph, is_mesh, mesh_bounds(builder, &placed), words[SPRITE_WORD(size)]);
    words[AG_DRAW_BOUNDS + 1] = words[SPRITE_WORD(size) + 1];
    words[SPRITE_WORD(uv)] = appearance->uv[0];
    words[SPRITE_WORD(uv) + 1] = appearance->uv[1];
    words[SPRITE_WORD(border)] = appearance->border;
    ag_build_paint(builder, appearance, words + SPRITE_WORD(paint));
    run->plain = is_plain(builder, appearance);
    /* Particles that only carry others have no size. Sorted among their children, they would part those runs. */
    if (placed.size.at[0] == AG_ZERO && placed.size.at[1] == AG_ZERO)
        builder->compiled->sorts_by_depth = false;
}
