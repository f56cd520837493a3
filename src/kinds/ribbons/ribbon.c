/* What all forms of a ribbon share: how a point looks. */
#include "kinds/flipbook.h"
#include "kinds/ribbons/forms.h"

/* Fills in a point's `position` and, unless its form has, its `tip`. */
static void place_point(ag_builder *builder, const ag_ribbon_form *form, ag_term width) {
    ag_graph *graph = builder->graph;
    ag_term *tip = builder->drawn + AG_POINT_WORD(tip);
    int facing =
        builder->is_3d && !builder->compiled->spans ? ag_choice(builder->element, AG_FACING) : AG_FACING_CAMERA;
    ag_vec position = form->position,
           axis = ag_turn_and_mirror(graph, &form->basis, ag_get(builder, &builder->live, AG_AXIS));
    if (facing == AG_FACING_FIXED)
        ag_put_in_game(builder, AG_AS_DIRECTION, ag_normalize(graph, axis), tip);
    if (facing == AG_FACING_AXIS) {
        ag_vec across = ag_normalize(graph, ag_cross(graph, axis, ag_way_to_eye(graph, position)));
        position = ag_vec_along(graph, position, across, ag_times(graph, width, 0.5f));
        ag_put_in_game(builder, AG_AS_PLACE, ag_vec_sub(graph, position, ag_vec_scale(graph, across, width)), tip);
        builder->compiled->spans = true;
    }
    ag_put_in_game(builder, AG_AS_PLACE, position, builder->drawn + AG_POINT_WORD(position));
}

static void build(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    ag_scope *live = &builder->live;
    ag_term *words = builder->drawn;
    builder->compiled->reads_velocity = false;
    if (builder->element->link.passes & AG_PASSES_NUMBER)
        ag_number_items(builder);
    int choice = ag_choice(builder->element, AG_FORM);
    ag_ribbon_form form = (choice == AG_FORM_BEAM    ? ag_build_beam
                           : choice == AG_FORM_CHAIN ? ag_build_chain
                                                     : ag_build_trail)(builder);
    ag_term scale = ag_mul(graph, ag_op1(graph, AG_OP_ABS, ag_get_number(builder, live, AG_SCALE)), form.breadth);
    ag_term width = ag_get_number(builder, live, AG_WIDTH);
    place_point(builder, &form, ag_mul(graph, width, scale));

    ag_appearance appearance = ag_own_appearance(builder, ag_instance_basis(builder));
    ag_build_layer(builder, &appearance);
    builder->compiled->run.kind = AG_RUN_STRIPS;
    builder->compiled->run.texture = builder->params[AG_TEXTURE].asset;
    ag_build_paint(builder, &appearance, words + AG_POINT_WORD(paint));

    ag_term unit = ag_in_game(builder, AG_AS_DISTANCE, AG_X, AG_ONE);
    words[AG_POINT_WORD(half_width)] = ag_mul(graph, width, ag_mul(graph, scale, ag_times(graph, unit, 0.5f)));
    words[AG_POINT_WORD(chain)] = live->variables.key;
    words[AG_POINT_WORD(owner)] = ag_column_leaf(builder, AG_COLUMN_OWNER);
    words[AG_POINT_WORD(tile)] =
        ag_mul(graph, ag_mul(graph, ag_get_number(builder, live, AG_TILE), form.breadth), unit);
    words[AG_POINT_WORD(scroll)] =
        ag_wrap(graph, ag_add(graph, ag_get_integral(builder, live, AG_SCROLL).at[0], form.laid), AG_ONE);
    words[AG_POINT_WORD(order)] = appearance.order;
    ag_vec params = ag_get(builder, live, AG_SHADER_PARAMS);
    for (unsigned i = 0; i < 4; i++)
        words[AG_POINT_WORD(params) + i] = params.at[i];
}

static void emit(ag_context *context) {
    int form = ag_choice(context->element, AG_FORM);
    (form == AG_FORM_BEAM ? ag_emit_beams : form == AG_FORM_CHAIN ? ag_emit_chains : ag_emit_trails)(context);
}

static ag_parent_link link(const ag_element_def *def) {
    /* A chain answers no trigger, but its parent must keep track of its particles as for one. */
    ag_parent_link asked = def->choices[AG_FORM] == AG_FORM_CHAIN
                               ? (ag_parent_link){.on = AG_ON_BIRTH, .passes = AG_PASSES_VELOCITY}
                               : ag_link_trail(def);
    asked.passes |= def->uses_index ? AG_PASSES_NUMBER : 0;
    return asked;
}

const ag_element_kind ag_ribbon_kind = {
    .build = build, .emit = emit, .link = link, .rewind = ag_rewind_chains, .shift = ag_shift_odometers};
