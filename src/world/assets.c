/* The calls of assets.h, over the world's store. */
#include "base/error.h"
#include "load/atlas.h"
#include "world/world.h"

#include <math.h>

static bool check_arguments(const ag_world *world, const void *argument, const char *name, ag_error *error) {
    return (world && argument) || ag_fail(error, AG_ERROR_ARGUMENT, NULL, "`%s` is NULL", world ? name : "world");
}

static ag_asset load(ag_world *world, ag_asset_kind kind, const char *path, ag_error *error) {
    if (!check_arguments(world, path, "path", error))
        return (ag_asset){0};
    return ag_store_give_to_game(world->store, ag_store_acquire(world->store, kind, path, NULL, error));
}

ag_asset ag_texture_load(ag_world *world, const char *path, ag_error *error) {
    return load(world, AG_ASSET_TEXTURE, path, error);
}

ag_asset ag_sheet_load(ag_world *world, const char *path, ag_error *error) {
    return load(world, AG_ASSET_SHEET, path, error);
}

ag_asset ag_mesh_load(ag_world *world, const char *path, ag_error *error) {
    return load(world, AG_ASSET_MESH, path, error);
}

ag_asset ag_texture_create(ag_world *world, const ag_texture_desc *desc, ag_error *error) {
    if (!check_arguments(world, desc, "desc", error))
        return (ag_asset){0};
    ag_asset texture = ag_store_give_to_game(world->store, ag_store_add_texture(world->store, desc, error));
    if (texture.id && desc->name) /* it may replace one that ghosts show */
        ag_forget_borders(world);
    return texture;
}

ag_asset ag_mesh_create(ag_world *world, const ag_mesh_desc *desc, ag_error *error) {
    if (!check_arguments(world, desc, "desc", error))
        return (ag_asset){0};
    return ag_store_give_to_game(world->store, ag_store_add_mesh(world->store, desc, error));
}

ag_asset ag_sheet_from_grid(ag_world *world, ag_asset texture, int columns, int rows, ag_error *error) {
    if (!check_arguments(world, world, "world", error))
        return (ag_asset){0};
    return ag_store_give_to_game(world->store, ag_store_add_grid(world->store, texture, columns, rows, error));
}

void ag_asset_release(ag_world *world, ag_asset asset) {
    if (world && asset.id && !ag_store_take_from_game(world->store, asset))
        ag_refuse(world, AG_COMPLAINT_HANDLE, __func__, "the game does not hold this asset");
}

ag_asset_list ag_get_assets(const ag_world *world) {
    return world ? ag_store_list(world->store) : (ag_asset_list){0};
}

static const ag_atlas *atlas_of(const ag_world *world, ag_asset sheet) {
    return world ? ag_store_atlas(world->store, sheet) : NULL;
}

int ag_sheet_find(const ag_world *world, ag_asset sheet, const char *name) {
    const ag_atlas *atlas = atlas_of(world, sheet);
    return atlas && name ? ag_atlas_find(atlas, name) : -1;
}

int ag_sheet_animate(const ag_world *world, ag_asset sheet, const char *animation, double seconds) {
    const ag_atlas *atlas = atlas_of(world, sheet);
    return atlas ? ag_atlas_animate(atlas, animation, seconds) : -1;
}

bool ag_sheet_pose(const ag_world *world, ag_asset sheet, int frame, const float *pivot, ag_pose *pose) {
    const ag_frame *found = world ? ag_store_animation_frame(world->store, sheet, NULL, frame) : NULL;
    if (!found || !pose || (pivot && !(isfinite(pivot[0]) && isfinite(pivot[1]))))
        return false;
    if (!pivot)
        pivot = found->pivot;
    for (int axis = 0; axis < 2; axis++) {
        float kept = found->trimmed[axis + 2];
        pose->size[axis] = kept * world->desc.unit;
        pose->pivot[axis] = kept > 0 ? (pivot[axis] * found->whole[axis] - found->trimmed[axis]) / kept : 0;
        pose->uv[axis] = found->uv[axis];
        pose->uv[axis + 2] = found->uv[axis + 2];
    }
    pose->texture = found->texture;
    pose->rotated = found->rotated;
    return true;
}
