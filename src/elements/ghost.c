#include "elements/ghost.h"

#include "elements/motion.h"

ag_look ag_ghost_look(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    ag_keep_as_born(builder, AG_COLUMN_POSITION, 3);
    ag_keep_as_born(builder, AG_COLUMN_SCALE, 3);
    ag_keep_as_born(builder, AG_COLUMN_ORIENTATION, builder->is_3d ? 4 : 0);
    ag_keep_as_born(builder, AG_COLUMN_ROTATION, 1);
    ag_keep_as_born(builder, AG_COLUMN_SIZE, AG_COLUMN_EXTRA + 1 - AG_COLUMN_SIZE);
    ag_build_steps(builder);

    ag_look look = {.basis = ag_item_basis(builder), .visible = AG_ONE, .opacity = AG_ONE};
    look.size = ag_column_leaves(builder, AG_COLUMN_SIZE, 2);
    look.pivot = ag_column_leaves(builder, AG_COLUMN_PIVOT, 2);
    look.uv[0] = ag_column_leaf(builder, AG_COLUMN_UV);
    look.uv[1] = ag_column_leaf(builder, AG_COLUMN_UV + 1);
    look.rotated = ag_column_leaf(builder, AG_COLUMN_ROTATED);
    look.mesh = builder->is_3d ? ag_column_leaf(builder, AG_COLUMN_MESH) : AG_ZERO;
    look.order =
        ag_add(graph, ag_column_leaf(builder, AG_COLUMN_ORDER), ag_get_number(builder, &builder->live, AG_ORDER));
    look.texture = ag_bits(graph, builder->params[AG_TEXTURE].asset.id);
    if (look.texture == AG_ZERO) {
        look.texture = ag_column_leaf(builder, AG_COLUMN_TEXTURE);
        look.border = ag_column_leaf(builder, AG_COLUMN_BORDER);
    }
    return look;
}

void ag_copy_part(ag_work *work, ag_birth birth, const ag_pose *part, const float shift[3], bool extra) {
    static const float unit[2] = {1, 1}, centre[2] = {0.5f, 0.5f};
    bool is_mesh = part->mesh.id && work->effect->dimensions == 3;
    ag_place_birth(work, birth, part);
    for (int i = 0; i < 3; i++)
        ag_field(birth, AG_COLUMN_POSITION + i)->real = part->position[i] + shift[i];
    ag_set_fields(birth, AG_COLUMN_SIZE, is_mesh ? unit : part->size, 2);
    ag_set_fields(birth, AG_COLUMN_PIVOT, is_mesh ? centre : part->pivot, 2);
    ag_field(birth, AG_COLUMN_UV)->bits = ag_pack_uv(part->uv[0], part->uv[1]);
    ag_field(birth, AG_COLUMN_UV + 1)->bits = ag_pack_uv(part->uv[2], part->uv[3]);
    ag_field(birth, AG_COLUMN_BORDER)->bits = is_mesh ? 0 : part->texture.id;
    ag_field(birth, AG_COLUMN_ROTATED)->real = part->rotated;
    ag_field(birth, AG_COLUMN_TEXTURE)->bits = part->texture.id;
    ag_field(birth, AG_COLUMN_MESH)->bits = part->mesh.id;
    ag_field(birth, AG_COLUMN_EXTRA)->bits = extra;
    if (extra)
        work->element->emitters[ag_field(birth, AG_COLUMN_OWNER)->whole].alive--;
}
