/* A band between two circles, which follows the instance. The draw list makes its triangles. */
#include "kinds/billboard.h"
#include "kinds/flipbook.h"
#include "kinds/follow.h"
#include "kinds/motion.h"

#define RING_WORD(field) (AG_DRAW_RECORD + AG_WORD_OF(ag_ring, field))
#define DETAIL_WORD(field) (AG_DRAW_RING_DETAIL + AG_WORD_OF(ag_ring_detail, field))

/* Where +x, the quarter turn after it and the axis point in the world, each as long as a unit of the ring. */
typedef struct ring_axes {
    ag_vec at[3];
} ring_axes;

static ring_axes find_axes(ag_builder *builder, const ag_basis *basis) {
    ag_graph *graph = builder->graph;
    ag_scope *live = &builder->live;
    bool faces_camera = builder->is_3d && ag_choice(builder->element, AG_FACING) == AG_FACING_CAMERA;
    ag_term rotation = ag_repeating(graph, ag_get_number(builder, live, AG_ROTATION), ag_number(graph, 360));
    rotation = ag_add(graph, rotation, ag_summed(builder, &builder->params[AG_SPIN], AG_COLUMN_SPUN, 360).at[0]);
    ag_vec angles = ag_vec_add(graph, ag_get(builder, live, AG_ANGLES),
                               ag_summed(builder, &builder->params[AG_TUMBLE], AG_COLUMN_TUMBLED, 360));
    ag_vec scale = ag_get(builder, live, AG_SCALE);
    scale.at[2] = ag_scale_along_z(builder, live, ag_op1(graph, AG_OP_ABS, scale.at[0]));
    ag_vec right = ag_vec_leaves(graph, AG_OP_GLOBAL, AG_GLOBAL_RIGHT, 3),
           up = ag_vec_leaves(graph, AG_OP_GLOBAL, AG_GLOBAL_UP, 3);
    ag_basis carrier = *basis;
    if (faces_camera)
        carrier.orientation = (ag_vec){.at[3] = AG_ONE};
    if ((faces_camera || !builder->is_3d) && ag_choice(builder->element, AG_UPRIGHT))
        carrier.rotation = AG_ZERO;

    ring_axes axes = {0};
    for (int i = 0; i < 3; i++) {
        ag_vec axis = {{AG_ZERO}};
        axis.at[i] = scale.at[i];
        axis = ag_rotate(graph, axis, 2, rotation);
        if (builder->is_3d && !faces_camera) /* on the ground, seen from above */
            axis = ag_vec3(axis.at[0], axis.at[2], ag_sub(graph, AG_ZERO, axis.at[1]));
        axis = ag_rotate_in_turn(graph, axis, angles);
        axis = ag_flatten(builder, ag_turn_and_scale(graph, &carrier, axis));
        ag_vec seen = ag_vec_along(graph, ag_vec_scale(graph, right, axis.at[0]), up, axis.at[1]);
        axes.at[i] = faces_camera ? ag_vec_along(graph, seen, ag_cross(graph, right, up), axis.at[2]) : axis;
    }
    return axes;
}

static ag_term color_bytes(ag_builder *builder, ag_param_id id) {
    return ag_in_hue(builder, ag_resolve_bytes(&builder->live, &builder->params[id], AG_ONE));
}

static void build_detail(ag_builder *builder) {
    ag_term *words = builder->drawn;
    ag_vec params = ag_get(builder, &builder->live, AG_SHADER_PARAMS),
           tiles = ag_get(builder, &builder->live, AG_TILES);
    ag_vec scrolled = ag_scrolled(builder);
    for (unsigned i = 0; i < 4; i++)
        words[DETAIL_WORD(params) + i] = params.at[i];
    for (unsigned i = 0; i < 2; i++) {
        words[DETAIL_WORD(tiles) + i] = tiles.at[i];
        words[DETAIL_WORD(scroll) + i] = scrolled.at[i];
    }
    /* A picture reads from left to right on the outside of a wall, and on the top of a flat ring. */
    if (!builder->params[AG_HEIGHT].written) {
        words[DETAIL_WORD(scroll)] = ag_add(builder->graph, words[DETAIL_WORD(scroll)], tiles.at[0]);
        words[DETAIL_WORD(tiles)] = ag_sub(builder->graph, AG_ZERO, tiles.at[0]);
    }
    words[DETAIL_WORD(outer_color)] = color_bytes(builder, AG_OUTER_COLOR);
    words[DETAIL_WORD(inner_color)] = color_bytes(builder, AG_INNER_COLOR);
    if (!ag_has_middle(builder->element->def))
        return;
    ag_scope *live = &builder->live;
    ag_vec both =
        ag_vec_add(builder->graph, ag_get(builder, live, AG_INNER_COLOR), ag_get(builder, live, AG_OUTER_COLOR));
    ag_vec color = ag_resolve_or(live, &builder->params[AG_MIDDLE_COLOR],
                                 ag_vec_scale(builder->graph, both, ag_number(builder->graph, 0.5f)));
    words[DETAIL_WORD(middle_color)] =
        ag_in_hue(builder, ag_op4(builder->graph, AG_OP_BYTES, color.at[0], color.at[1], color.at[2], color.at[3]));
    words[DETAIL_WORD(middle)] = ag_get_number(builder, live, AG_MIDDLE);
}

static void build(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    ag_scope *live = &builder->live;
    ag_term *words = builder->drawn;
    builder->compiled->reads_velocity = false;
    ag_build_remade(builder);
    ag_build_steps(builder);
    ag_basis basis = ag_carrier(builder, ag_instance_basis(builder));
    ag_appearance appearance = ag_own_appearance(builder, basis);
    ag_build_layer(builder, &appearance);
    builder->compiled->run.kind = AG_RUN_STRIPS;
    builder->compiled->run.texture = builder->params[AG_TEXTURE].asset;
    ag_build_paint(builder, &appearance, words + RING_WORD(paint));
    build_detail(builder);

    ring_axes axes = find_axes(builder, &basis);
    ag_term base = ag_get_number(builder, live, AG_INNER_HEIGHT);
    ag_vec lift = ag_vec_scale(graph, axes.at[2], ag_sub(graph, ag_get_number(builder, live, AG_HEIGHT), base));
    ag_vec centre = ag_vec_along(graph, ag_anchor(builder, live, &basis, AG_OFFSET), axes.at[2], base);
    ag_term radius = ag_get_number(builder, live, AG_RADIUS);
    ag_scope of_file = ag_without_lens(live);
    ag_vec usual = {{ag_times(graph, ag_get_number(builder, &of_file, AG_RADIUS), 0.75f)}};
    ag_term inner = ag_resolve_or(live, &builder->params[AG_INNER_RADIUS], usual).at[0];
    ag_put_in_game(builder, AG_AS_PLACE, centre, words + RING_WORD(centre));
    ag_put_in_game(builder, AG_AS_PLACE, axes.at[0], words + RING_WORD(right));
    ag_put_in_game(builder, AG_AS_PLACE, axes.at[1], words + RING_WORD(up));
    ag_put_in_game(builder, AG_AS_PLACE, lift, words + RING_WORD(lift));
    words[RING_WORD(order)] = appearance.order;
    words[RING_WORD(radius)] = radius;
    words[RING_WORD(inner_radius)] = inner;
    words[RING_WORD(turns)] = ag_turns(graph, ag_get_number(builder, live, AG_ARC));
    words[RING_WORD(segments)] = ag_get_number(builder, live, AG_SEGMENTS);

    ag_term stretch = ag_op1(
        graph, AG_OP_SQRT, ag_add(graph, ag_dot(graph, axes.at[0], axes.at[0]), ag_dot(graph, axes.at[1], axes.at[1])));
    ag_term reach = ag_mul(graph, stretch, ag_op2(graph, AG_OP_MAX, radius, inner));
    reach = ag_times(graph, ag_add(graph, reach, ag_length(graph, lift)), 1 / AG_HALF_DIAGONAL);
    words[AG_DRAW_BOUNDS] = words[AG_DRAW_BOUNDS + 1] = ag_in_game(builder, AG_AS_DISTANCE, AG_X, reach);
}

const ag_element_kind ag_ring_kind = {.build = build, .emit = ag_show_one_each};
