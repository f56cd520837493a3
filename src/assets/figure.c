#include "assets/figure.h"

#include <string.h>

#define LARGEST 1e12f
#define BAD_NUMBER "has a number that is not finite, or is past 1e12"
#define BAD_TEXTURE "has a texture that has been released, or is not a texture"

/* Its top bit is set for a number that is too large or not finite. Whole numbers need no branch, so loops of this
 * become vector code. */
static uint32_t excess(float number) {
    return (ag_word){.real = LARGEST}.bits - ((ag_word){.real = number}.bits & 0x7fffffffu);
}

static bool is_texture_or_none(const ag_store *store, ag_asset texture) {
    const ag_asset_info *info = ag_store_info(store, texture);
    return info ? info->kind == AG_ASSET_TEXTURE : !texture.id;
}

const float *ag_bone_or_none(const ag_figure *figure, int bone) {
    static const float unmoved[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    return bone >= 0 && bone < figure->bone_count ? figure->bones + (ptrdiff_t)16 * bone : unmoved;
}

ag_box ag_measure_meshes(const ag_store *store, const ag_figure *figure) {
    ag_box box = ag_empty_box();
    for (const ag_figure_mesh *part = figure->meshes; part < figure->meshes + figure->mesh_count; part++) {
        const ag_asset_info *info = ag_store_info(store, part->mesh);
        if (!info || info->mesh.vertex_count == 0)
            continue;
        /* A skinned vertex lies between the places that its bones would each give it. */
        const ag_mesh_boxes *boxes = ag_store_mesh_boxes(store, part->mesh);
        for (int i = 0; i < (info->mesh.skin ? boxes->count : 1); i++)
            ag_box_include_moved(&box, &boxes->data[i], ag_bone_or_none(figure, info->mesh.skin ? i : part->bone));
    }
    return box.least[0] > box.most[0] ? (ag_box){{0}, {0}} : box;
}

static const char *check_mesh(const ag_store *store, const ag_figure *figure, const ag_figure_mesh *part) {
    const ag_asset_info *info = ag_store_info(store, part->mesh);
    if (!info || info->kind != AG_ASSET_MESH)
        return "has been released, or is not a mesh";
    if (info->mesh.vertex_count == 0)
        return "has not been lent to this world";
    if (!is_texture_or_none(store, part->texture))
        return BAD_TEXTURE;
    if (info->mesh.skin)
        return ag_store_mesh_boxes(store, part->mesh)->count > figure->bone_count
                   ? "has a skin that needs more bones than the figure has"
                   : NULL;
    return part->bone < -1 || part->bone >= figure->bone_count ? "hangs from a bone that the figure does not have"
                                                               : NULL;
}

static bool are_sound(const float *numbers, int count) {
    uint32_t past = 0;
    for (int i = 0; i < count; i++)
        past |= excess(numbers[i]);
    return !(past >> 31);
}

static ag_figure_fault check_meshes(const ag_store *store, const ag_figure *figure, ag_box *box) {
    if (!are_sound(figure->bones, 16 * figure->bone_count)) {
        int bone = 0;
        while (are_sound(ag_bone_or_none(figure, bone), 16))
            bone++;
        return (ag_figure_fault){BAD_NUMBER, "bone", bone};
    }
    for (int i = 0; i < figure->mesh_count; i++) {
        const char *why = check_mesh(store, figure, &figure->meshes[i]);
        if (why)
            return (ag_figure_fault){why, "mesh", i};
    }
    *box = ag_measure_meshes(store, figure);
    return (ag_figure_fault){0};
}

static const char *check_triangles(const ag_figure_batch *batch, ag_box *box) {
    uint32_t past = 0;
    int last = -1;
    for (int i = 0; i < batch->vertex_count; i++) {
        const ag_figure_vertex *vertex = &batch->vertices[i];
        past |=
            excess(vertex->position[0]) | excess(vertex->position[1]) | excess(vertex->uv[0]) | excess(vertex->uv[1]);
        ag_box_include(box, vertex->position, 2);
    }
    for (int i = 0; i < batch->index_count; i++)
        last = AG_MAX(last, batch->indices[i]);
    return past >> 31 ? BAD_NUMBER : last >= batch->vertex_count ? "has an index past its last vertex" : NULL;
}

static ag_figure_fault check_batches(const ag_store *store, const ag_figure *figure, ag_box *box) {
    int vertices_left = AG_MAX_FIGURE_VERTICES, indices_left = AG_MAX_FIGURE_INDICES;
    ag_box all = ag_empty_box();
    for (int i = 0; i < figure->batch_count; i++) {
        const ag_figure_batch *batch = &figure->batches[i];
        const char *why;
        if (batch->vertex_count < 0 || batch->index_count < 0 || batch->index_count % 3 ||
            (batch->vertex_count > 0 && !batch->vertices) || (batch->index_count > 0 && !batch->indices))
            why = "needs vertices, and indices in threes";
        else if (batch->vertex_count > vertices_left || batch->index_count > indices_left)
            why = "takes the figure past AG_MAX_FIGURE_VERTICES or AG_MAX_FIGURE_INDICES";
        else if ((i == 0 || batch->texture.id != batch[-1].texture.id) && !is_texture_or_none(store, batch->texture))
            why = BAD_TEXTURE;
        else
            why = check_triangles(batch, &all);
        if (why)
            return (ag_figure_fault){why, "batch", i};
        vertices_left -= batch->vertex_count;
        indices_left -= batch->index_count;
    }
    *box = vertices_left < AG_MAX_FIGURE_VERTICES ? all : (ag_box){{0}, {0}};
    box->least[2] = box->most[2] = 0;
    return (ag_figure_fault){0};
}

static const char *check_counts(const ag_figure *figure) {
    if ((unsigned)figure->mesh_count > AG_MAX_FIGURE_MESHES || (unsigned)figure->bone_count > AG_MAX_BONES ||
        (unsigned)figure->batch_count > AG_MAX_FIGURE_BATCHES)
        return "a count is negative, or past AG_MAX_FIGURE_MESHES, AG_MAX_BONES or AG_MAX_FIGURE_BATCHES";
    if ((figure->mesh_count && !figure->meshes) || (figure->bone_count && !figure->bones) ||
        (figure->batch_count && !figure->batches))
        return "the figure has a count without its array";
    if (!figure->mesh_count && !figure->batch_count)
        return "the figure is empty: its `mesh_count` and `batch_count` are both 0";
    if (figure->batch_count && (figure->mesh_count || figure->bone_count))
        return "a figure has meshes with their bones, or else batches, not both";
    return NULL;
}

ag_figure_fault ag_check_figure(const ag_store *store, const ag_figure *figure, ag_box *box) {
    const char *why = check_counts(figure);
    if (why)
        return (ag_figure_fault){.why = why};
    return figure->mesh_count ? check_meshes(store, figure, box) : check_batches(store, figure, box);
}
