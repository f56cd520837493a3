/* The calls of assets.h, over the world's store. */
#include "assets/atlas.h"
#include "base/suggest.h"
#include "world/reports.h"
#include "world/watch.h"

#include <math.h>

static bool check_arguments(const ag_world *world, const void *argument, const char *name, ag_error *error) {
    return (world && argument) || ag_fail(error, AG_ERROR_ARGUMENT, NULL, "`%s` is NULL", world ? name : "world");
}

static ag_asset hand_over(ag_world *world, ag_asset asset, const ag_error *cause, ag_error *error) {
    if (asset.id)
        return ag_store_hold_for_game(world->store, asset);
    ag_pass_on(world, cause, error);
    return asset;
}

static ag_asset load(ag_world *world, ag_asset_kind kind, const char *path, ag_error *error) {
    ag_error cause;
    ag_asset asset = {0};
    ag_float_mode mode;
    ag_enter_floats(&mode);
    if (check_arguments(world, path, "path", &cause))
        asset = ag_store_acquire(world->store, kind, path, NULL, &cause);
    ag_leave_floats(&mode);
    return hand_over(world, asset, &cause, error);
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
    ag_error cause;
    ag_asset texture = {0};
    ag_float_mode mode;
    ag_enter_floats(&mode);
    if (check_arguments(world, desc, "desc", &cause))
        texture = ag_store_add_texture(world->store, desc, &cause);
    ag_leave_floats(&mode);
    if (texture.id && desc->name) /* it may replace one that ghosts show */
        ag_forget_borders(world);
    return hand_over(world, texture, &cause, error);
}

ag_asset ag_mesh_create(ag_world *world, const ag_mesh_desc *desc, ag_error *error) {
    ag_error cause;
    ag_asset mesh = {0};
    if (check_arguments(world, desc, "desc", &cause))
        mesh = ag_store_add_mesh(world->store, desc, &cause);
    return hand_over(world, mesh, &cause, error);
}

ag_asset ag_sheet_from_grid(ag_world *world, ag_asset texture, int columns, int rows, ag_error *error) {
    ag_error cause;
    ag_asset sheet = {0};
    ag_float_mode mode;
    ag_enter_floats(&mode);
    if (check_arguments(world, world, "world", &cause))
        sheet = ag_store_add_grid(world->store, texture, columns, rows, &cause);
    ag_leave_floats(&mode);
    return hand_over(world, sheet, &cause, error);
}

void ag_asset_release(ag_world *world, ag_asset asset) {
    if (world && asset.id && !ag_store_release_for_game(world->store, asset))
        ag_refuse(world, AG_COMPLAINT_HANDLE, __func__, "the game does not hold this asset");
}

ag_asset_list ag_get_assets(const ag_world *world) {
    return world ? ag_store_list(world->store) : (ag_asset_list){0};
}

/* To its callers, a call that only notes a mistake leaves the world as it is. No world is really const. */
static ag_world *for_mistakes(const ag_world *world) {
    return (ag_world *)world;
}

static const ag_atlas *need_atlas(const ag_world *world, ag_asset sheet, const char *call) {
    const ag_atlas *atlas = world ? ag_store_atlas(world->store, sheet) : NULL;
    if (!atlas)
        ag_refuse(for_mistakes(world), AG_COMPLAINT_HANDLE, call, "the sheet is not loaded");
    return atlas;
}

static const char *sheet_name(const ag_world *world, ag_asset sheet) {
    const char *path = ag_store_info(world->store, sheet)->path;
    return *path ? path : "the grid";
}

static void refuse_name(ag_world *world, ag_asset sheet, const char *name, bool is_frame) {
    world->refused++;
    if (!ag_is_new_mistake(world, AG_COMPLAINT_FRAME, sheet_name(world, sheet), name, is_frame))
        return;
    const ag_atlas *atlas = ag_store_atlas(world->store, sheet);
    const char *best = NULL;
    for (int i = 0; i < (is_frame ? atlas->frames.count : atlas->animations.count); i++)
        best =
            ag_nearer(name, is_frame ? atlas->frames.data[i].label.text : atlas->animations.data[i].label.text, best);
    ag_tell(world, AG_COMPLAINT_FRAME, "%s has no %s \"%s\"%s", sheet_name(world, sheet),
            is_frame ? "frame" : "animation", name, ag_did_you_mean(best).text);
}

static bool refuse_frame(ag_world *world, ag_asset sheet, int frame) {
    world->refused++;
    bool follows_failed_find = frame == -1 && world->told.of_kind[AG_COMPLAINT_FRAME] > 0;
    if (!follows_failed_find && ag_is_new_mistake(world, AG_COMPLAINT_FRAME, sheet_name(world, sheet), "", 2))
        ag_tell(world, AG_COMPLAINT_FRAME, "ag_sheet_pose: %s has no frame %d", sheet_name(world, sheet), frame);
    return false;
}

int ag_sheet_find(const ag_world *world, ag_asset sheet, const char *name) {
    const ag_atlas *atlas = need_atlas(world, sheet, __func__);
    int frame = atlas && name ? ag_atlas_find(atlas, name) : -1;
    if (atlas && frame < 0)
        refuse_name(for_mistakes(world), sheet, name ? name : "", true);
    return frame;
}

int ag_sheet_animate(const ag_world *world, ag_asset sheet, const char *animation, double seconds) {
    const ag_atlas *atlas = need_atlas(world, sheet, __func__);
    ag_float_mode mode;
    ag_enter_rounding(&mode);
    int frame = atlas ? ag_atlas_animate(atlas, animation, seconds) : -1;
    ag_leave_floats(&mode);
    if (atlas && !isfinite(seconds))
        ag_refuse(for_mistakes(world), AG_COMPLAINT_FRAME, __func__, "the time is not finite");
    else if (atlas && frame < 0)
        refuse_name(for_mistakes(world), sheet, animation ? animation : "", false);
    return frame;
}

bool ag_sheet_pose(const ag_world *world, ag_asset sheet, int frame, const float *pivot, ag_pose *pose) {
    if (!need_atlas(world, sheet, __func__))
        return false;
    const ag_frame *found = ag_store_animation_frame(world->store, sheet, NULL, frame);
    if (!found)
        return refuse_frame(for_mistakes(world), sheet, frame);
    if (!pose || (pivot && !(isfinite(pivot[0]) && isfinite(pivot[1]))))
        return ag_refuse(for_mistakes(world), AG_COMPLAINT_VALUE, __func__, "needs a pose, and a finite pivot or none");
    if (!pivot)
        pivot = found->pivot;
    ag_float_mode mode;
    ag_enter_rounding(&mode);
    for (int axis = 0; axis < 2; axis++) {
        float kept = found->trimmed[axis + 2];
        pose->size[axis] = ag_to_game(world->simulation.game, AG_AS_DISTANCE, axis, kept);
        pose->pivot[axis] = kept > 0 ? (pivot[axis] * found->whole[axis] - found->trimmed[axis]) / kept : 0;
        pose->uv[axis] = found->uv[axis];
        pose->uv[axis + 2] = found->uv[axis + 2];
    }
    ag_leave_floats(&mode);
    pose->texture = found->texture;
    pose->rotated = found->rotated;
    return true;
}
