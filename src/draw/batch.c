/* The one rule for which runs share a draw call. It reads nothing but the runs, so a game may edit or make them. */
#include <afterglow/draw.h>

/* ag_paint.additive tells these two apart, item by item. */
static ag_blend shared_blend(const ag_run *run) {
    return run->blend == AG_BLEND_ADDITIVE ? AG_BLEND_NORMAL : run->blend;
}

static bool can_follow(const ag_run *a, const ag_run *b, unsigned splits) {
    if (a->texture.id != b->texture.id || (a->texture.id && a->smooth != b->smooth) ||
        shared_blend(a) != shared_blend(b) || (splits & AG_SPLIT_ORDERS && a->order != b->order) ||
        (splits & AG_SPLIT_MODES && (a->blend != b->blend || a->smooth != b->smooth)))
        return false;
    return !(splits & AG_SPLIT_RECORDS) ||
           (a->first + a->count == b->first && a->kind == b->kind && a->axes == b->axes && a->mesh.id == b->mesh.id &&
            a->shader.id == b->shader.id && a->shader_texture.id == b->shader_texture.id &&
            a->normal_map.id == b->normal_map.id && a->has_finish == b->has_finish && a->depth_test == b->depth_test &&
            a->depth_write == b->depth_write && a->has_parts == b->has_parts &&
            (a->kind != AG_RUN_MESHES || (a->is_copy == b->is_copy && a->front_only == b->front_only)));
}

ag_batch ag_find_batch(const ag_run *runs, int run_count, unsigned splits) {
    ag_batch batch = {.shading = AG_SHADING_PLAIN};
    for (int i = 0; runs && i < run_count && (i == 0 || can_follow(&runs[i - 1], &runs[i], splits)); i++) {
        const ag_run *run = &runs[batch.run_count++];
        batch.count += run->count;
        if (run->kind != AG_RUN_SPRITES || run->axes == AG_AXES_DETAIL || run->shader.id || run->depth_write)
            batch.shading = AG_SHADING_FULL;
        else if (!run->plain && batch.shading == AG_SHADING_PLAIN)
            batch.shading = AG_SHADING_SIMPLE;
    }
    return batch;
}
