#include "kinds/ghost.h"

#include "kinds/motion.h"
#include "sim/carrying.h"
#include "sim/figures.h"

#include <float.h>
#include <string.h>

#define SILHOUETTE_WORD (AG_DRAW_RECORD + AG_WORD_OF(ag_sprite, paint.silhouette))

/* Parts need their first only if the element scales, turns or moves the copy. */
static void find_lead(ag_builder *builder, ag_appearance *appearance) {
    ag_graph *graph = builder->graph;
    const ag_param *params = builder->params;
    bool is_moved = params[AG_POSITION].written || params[AG_OFFSET].written || params[AG_DRIFT].written;
    builder->compiled->has_leads = builder->abilities & AG_CAN_NUMBER && (is_moved || ag_is_reshaped(builder));
    appearance->lead = appearance->basis;
    if (!builder->compiled->has_leads)
        return;
    appearance->lead = ag_basis_in_columns(builder, AG_COLUMN_LEAD_STANCE);
    ag_term later = ag_op2(graph, AG_OP_AND, ag_column_leaf(builder, AG_COLUMN_PART), ag_bits(graph, AG_LATER_PART));
    appearance->is_later_part = ag_op1(graph, AG_OP_TO_REAL, later);
}

void ag_move_copy(ag_graph *graph, ag_appearance *appearance, ag_vec to) {
    ag_vec arm = ag_vec_sub(graph, appearance->basis.position, appearance->lead.position);
    if (!memcmp(to.at, appearance->lead.position.at, 3 * sizeof *to.at))
        return;
    appearance->basis.position = ag_vec_select(graph, appearance->is_later_part, ag_vec_add(graph, to, arm), to);
    appearance->lead.position = to;
}

ag_appearance ag_ghost_appearance(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    ag_keep_as_born(builder, AG_COLUMN_POSITION, 3);
    ag_keep_as_born(builder, AG_COLUMN_SCALE, 3);
    ag_keep_as_born(builder, AG_COLUMN_ORIENTATION, builder->is_3d ? 4 : 0);
    ag_keep_as_born(builder, AG_COLUMN_ROTATION, 1);
    const int pairs[] = {AG_COLUMN_SIZE, AG_COLUMN_PIVOT, AG_COLUMN_UV};
    const int singles[] = {AG_COLUMN_ROTATED, AG_COLUMN_ORDER, AG_COLUMN_TEXTURE, AG_COLUMN_MESH, AG_COLUMN_PART};
    for (int i = 0; i < AG_COUNT_OF(pairs); i++)
        ag_keep_as_born(builder, pairs[i], 2);
    for (int i = 0; i < AG_COUNT_OF(singles); i++)
        ag_keep_as_born(builder, singles[i], 1);
    ag_build_steps(builder);

    ag_appearance appearance = {.basis = ag_item_basis(builder), .visible = AG_ONE, .opacity = AG_ONE};
    find_lead(builder, &appearance);
    appearance.size = ag_column_leaves(builder, AG_COLUMN_SIZE, 2);
    appearance.pivot = ag_column_leaves(builder, AG_COLUMN_PIVOT, 2);
    appearance.uv[0] = ag_column_leaf(builder, AG_COLUMN_UV);
    appearance.uv[1] = ag_column_leaf(builder, AG_COLUMN_UV + 1);
    appearance.rotated = ag_column_leaf(builder, AG_COLUMN_ROTATED);
    appearance.mesh = builder->is_3d ? ag_column_leaf(builder, AG_COLUMN_MESH) : AG_ZERO;
    appearance.order =
        ag_add(graph, ag_column_leaf(builder, AG_COLUMN_ORDER), ag_get_number(builder, &builder->live, AG_ORDER));
    ag_term is_mesh = ag_op1(graph, AG_OP_TO_REAL, appearance.mesh), border = ag_column_leaf(builder, AG_COLUMN_BORDER);
    ag_keep(builder, AG_COLUMN_BORDER, (ag_vec){{ag_select(graph, is_mesh, AG_ZERO, border)}}, 1);
    appearance.texture = ag_bits(graph, builder->params[AG_TEXTURE].asset.id);
    if (appearance.texture == AG_ZERO) {
        appearance.texture = ag_column_leaf(builder, AG_COLUMN_TEXTURE);
        appearance.border = border;
    }
    builder->compiled->captures = builder->abilities & AG_CAN_CAPTURE;
    if (builder->compiled->captures) {
        ag_term generation =
            ag_op2(graph, AG_OP_AND, ag_column_leaf(builder, AG_COLUMN_MESH), ag_bits(graph, AG_FIRST_RESERVED_HANDLE));
        appearance.is_figure = ag_op2(graph, AG_OP_EQUAL, ag_op1(graph, AG_OP_TO_REAL, generation),
                                      ag_op1(graph, AG_OP_TO_REAL, ag_bits(graph, AG_FIRST_RESERVED_HANDLE)));
    }
    return appearance;
}

void ag_build_ghosts(ag_builder *builder, const ag_appearance *appearance) {
    ag_graph *graph = builder->graph;
    ag_term *words = builder->drawn, *mesh = &words[AG_DRAW_LAYER + AG_LAYER_MESH];
    ag_build_sprites(builder, appearance);
    builder->compiled->run.is_copy = builder->is_3d;
    /* In 3D a figure passes for a mesh. In 2D it is placed as a sprite is, so that sprites keep their short records. */
    if (builder->compiled->captures && !builder->is_3d) {
        *mesh = ag_select(graph, appearance->is_figure, ag_column_leaf(builder, AG_COLUMN_MESH), AG_ZERO);
        words[AG_DRAW_BOUNDS] =
            ag_select(graph, appearance->is_figure, ag_number(graph, FLT_MAX), words[AG_DRAW_BOUNDS]);
    }
    /* A sprite has no use for `rim` and `shade`, so their bytes are for its copy's number. */
    bool has_parts = builder->compiled->run.has_parts = builder->abilities & AG_CAN_NUMBER;
    if (!has_parts && !builder->params[AG_RIM].written && !builder->params[AG_SHADE].written)
        return;
    ag_term own = ag_op2(graph, AG_OP_AND, words[SILHOUETTE_WORD], ag_bits(graph, ~AG_COPY_NUMBER));
    if (has_parts)
        own = ag_op2(graph, AG_OP_OR, own,
                     ag_op2(graph, AG_OP_AND, ag_column_leaf(builder, AG_COLUMN_PART), ag_bits(graph, AG_COPY_NUMBER)));
    words[SILHOUETTE_WORD] = ag_select(graph, ag_op1(graph, AG_OP_TO_REAL, *mesh), words[SILHOUETTE_WORD], own);
}

static AG_ALWAYS_INLINE void write_part(ag_birth birth, const ag_pose *part, const float shift[3], bool is_3d) {
    ag_set_pose_fields(birth, part, is_3d);
    for (int i = 0; i < 3; i++)
        ag_field(birth, AG_COLUMN_POSITION + i)->real = part->position[i] + shift[i];
    ag_set_fields(birth, AG_COLUMN_SIZE, part->size, 2);
    ag_set_fields(birth, AG_COLUMN_PIVOT, part->pivot, 2);
    if (is_3d && part->mesh.id && !ag_is_capture(part->mesh)) {
        ag_set_fields(birth, AG_COLUMN_SIZE, (float[]){1, 1}, 2);
        ag_set_fields(birth, AG_COLUMN_PIVOT, (float[]){0.5f, 0.5f}, 2);
    }
    ag_field(birth, AG_COLUMN_UV)->bits = ag_pack_uv(part->uv[0], part->uv[1]);
    ag_field(birth, AG_COLUMN_UV + 1)->bits = ag_pack_uv(part->uv[2], part->uv[3]);

    ag_field(birth, AG_COLUMN_ROTATED)->real = part->rotated;
    ag_field(birth, AG_COLUMN_TEXTURE)->bits = part->texture.id;
    ag_field(birth, AG_COLUMN_MESH)->bits = part->mesh.id;
}

void ag_rewind_part(ag_rewinding *rewinding, int row, const ag_pose *part, const float shift[3]) {
    ag_birth written = ag_queue_row(rewinding->simulation, 0); /* the queue is idle, and lends room */
    write_part(written, part, shift, rewinding->element->effect->dimensions == 3);
    ag_field(written, AG_COLUMN_BORDER)->bits = 0;
    for (int id = AG_COLUMN_POSITION; id <= AG_COLUMN_MESH; id = id == AG_COLUMN_ORDER ? AG_COLUMN_SIZE : id + 1) {
        int place = ag_pool_find(rewinding->pool, id);
        bool differs =
            place >= 0 && ag_at(ag_pool_read(rewinding->pool, place), row).bits != ag_field(written, id)->bits;
        ag_word *column = differs ? ag_past_column(rewinding, id) : NULL;
        if (column)
            column[row] = *ag_field(written, id);
    }
}

void ag_copy_part(ag_context *context, ag_birth birth, const ag_pose *part, const float shift[3], uint32_t which) {
    AG_ASSERT(ag_pool_find(&context->element->pool, AG_COLUMN_PART) >= 0);
    write_part(birth, part, shift, context->effect->dimensions == 3);
    ag_field(birth, AG_COLUMN_PART)->bits = which;
    if (which & AG_LATER_PART)
        context->element->emitters[ag_field(birth, AG_COLUMN_OWNER)->whole].alive--;
}

static ag_stance find_stance(ag_context *context, int row, ag_ticks ago) {
    ag_simulation *simulation = context->simulation;
    if (simulation->births.count == AG_CHUNK)
        ag_flush_births(context);
    ag_birth moment = ag_queue_row(simulation, simulation->births.count);
    ag_ask(simulation, context->element->roster, moment, row, (ag_moment){ago, -1, -1});
    ag_find_stances(simulation, context->element->roster, simulation->births.count, 1, false);
    return ag_read_stance(moment);
}

int ag_find_parts(ag_context *context, int row, ag_ticks ago, float tint[4]) {
    ag_pose *parts = context->simulation->parts;
    ag_instance_state *instance = ag_root_instance(context->element->roster, row);
    float shift[3];
    bool arrived = ag_shift_at(instance, ago, shift);
    int count = ag_part_count(instance, arrived);
    for (int part = 0; part < count; part++) {
        parts[part] = *ag_part(context->simulation, instance, arrived, part);
        for (int i = 0; i < 3 && !arrived; i++)
            parts[part].position[i] += shift[i];
    }
    if (context->element->roster->above) {
        int followed = context->element->roster->seats[row].part;
        if (followed > 0) /* a part that has only just come has no earlier picture */
            parts[0] = *ag_part(context->simulation, instance, arrived || followed >= count, followed);
        count = followed > 0 ? 1 : count;
        ag_stance stance = find_stance(context, row, ago);
        ag_carry_parts(parts, count, &stance, context->effect->dimensions == 3);
        memcpy(tint, stance.tint, sizeof stance.tint);
    }
    return count;
}

bool ag_capture_parts(ag_context *context, int row, int count) {
    const ag_element *element = context->element;
    if (!element->compiled.captures)
        return true;
    bool shows_own = !ag_written(element->def, AG_TEXTURE)->asset.id;
    for (ag_pose *part = context->simulation->parts; count > 0; count--, part++) {
        bool is_sprite = context->effect->dimensions == 2 || !part->mesh.id;
        if (!ag_capture_pose(context->simulation, ag_root_instance(element->roster, row), part, shows_own && is_sprite))
            return false;
    }
    return true;
}
