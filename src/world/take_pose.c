#include "world/take_pose.h"

#include "assets/json_values.h"
#include "assets/loader.h"
#include "base/suggest.h"
#include "base/text.h"
#include "world/reports.h"

#include <stdio.h>
#include <string.h>

static ag_asset first_image(const ag_world *world, const ag_take *take) {
    const ag_atlas *atlas = ag_store_atlas(world->store, take->sheet);
    return atlas && atlas->pages.count > 0 ? atlas->pages.data[0] : (ag_asset){0};
}

/* The sheet's image of the same file name, or else its first. */
static ag_asset image_like(const ag_world *world, const ag_take *take, const char *path) {
    const ag_atlas *atlas = ag_store_atlas(world->store, take->sheet);
    for (int i = 0; atlas && i < atlas->pages.count; i++) {
        const char *page = ag_store_info(world->store, atlas->pages.data[i])->path;
        if (strcmp(ag_path_last_part(page), ag_path_last_part(path)) == 0)
            return atlas->pages.data[i];
    }
    return first_image(world, take);
}

/* A recorded path is the game's, so one that is not beside the take is also tried as it stands. The sheet stands in
 * for a texture that only the game has; without one, a missing file is reported and the take plays on. */
bool ag_take_read_asset(ag_world *world, const ag_take *take, const ag_json *json, ag_asset_kind kind, ag_asset *asset,
                        ag_error *error) {
    if (!json)
        return true;
    ag_asset stand_in = {0};
    if (kind == AG_ASSET_TEXTURE)
        stand_in = json->string ? image_like(world, take, json->string) : first_image(world, take);
    *asset = stand_in;
    if (json->type == AG_JSON_NULL)
        return true;
    if (!json->string)
        return ag_json_fail(error, json, "expected a path or null");
    if (stand_in.id && ag_starts_with(json->string, AG_GAME_PREFIX))
        return true;
    ag_error cause = {.status = AG_ERROR_FILE};
    ag_asset found = ag_store_acquire(world->store, kind, json->string, take->name, &cause);
    if (!found.id && cause.status == AG_ERROR_FILE)
        found = ag_store_acquire(world->store, kind, json->string, NULL, NULL);
    if (found.id)
        *asset = ag_store_keep(world->store, found);
    else if (cause.status != AG_ERROR_FILE)
        return ag_json_fail_because(error, json, &cause);
    if (!asset->id && ag_is_new_mistake(world, AG_COMPLAINT_LOAD, cause.text, "", 0)) {
        ag_json_fail_because(&cause, json, &cause);
        size_t length = strlen(cause.text);
        if (kind == AG_ASSET_TEXTURE)
            snprintf(cause.text + length, sizeof cause.text - length, "; an image from --sheet can stand in");
        ag_report(world, &cause);
    }
    return true;
}

void ag_take_show_frame(const ag_world *world, ag_take *take, int index) {
    ag_pose *pose = &take->parts[index];
    const float *pivot = take->has_pivot[index] ? take->pivots[index] : NULL;
    if (!take->frames[index] || !ag_sheet_pose(world, take->sheet, take->frames[index] - 1, pivot, pose))
        return;
    for (int axis = 0; axis < 2; axis++)
        pose->size[axis] = ag_from_game(world->simulation.game, AG_AS_DISTANCE, axis, pose->size[axis]);
}

bool ag_take_pose_to_game(ag_coordinates game, ag_pose *pose) {
    float largest = 0;
    for (int axis = 0; axis < 3; axis++) {
        pose->position[axis] = ag_to_game(game, AG_AS_PLACE, axis, pose->position[axis]);
        pose->orientation[axis] = ag_to_game(game, AG_AS_TURN, axis, pose->orientation[axis]);
        largest = AG_MAX(largest, fabsf(pose->position[axis]));
    }
    for (int axis = 0; axis < 2; axis++) {
        pose->size[axis] = ag_to_game(game, AG_AS_DISTANCE, axis, pose->size[axis]);
        largest = AG_MAX(largest, fabsf(pose->size[axis]));
    }
    pose->rotation = ag_to_game(game, AG_AS_TURN, AG_Z, pose->rotation);
    return largest <= AG_LARGEST_POSE;
}

static bool read_frame(const ag_world *world, ag_take *take, int index, const ag_json *json, ag_error *error) {
    const ag_atlas *atlas = ag_store_atlas(world->store, take->sheet);
    if (!atlas)
        return ag_json_fail_key(error, json, "`frame` needs a sprite sheet, such as one from --sheet");
    if (!ag_json_expect(json, AG_JSON_STRING, error))
        return false;
    take->frames[index] = ag_atlas_find(atlas, json->string) + 1;
    ag_take_show_frame(world, take, index);
    return take->frames[index] || ag_json_fail(error, json, "the sheet has no frame \"%.100s\"%s", json->string,
                                               ag_did_you_mean(ag_atlas_nearest_frame(atlas, json->string)).text);
}

/* Each of these three accepts a NULL `json`, for a key that was left out. */
static bool read_number(const ag_json *json, float *value, ag_error *error) {
    return !json || ag_json_number(json, -AG_LARGEST_POSE, AG_LARGEST_POSE, value, error);
}

/* A component that the list leaves out becomes `rest`. */
static bool read_list(const ag_json *json, int least, int most, float rest, float *values, ag_error *error) {
    if (!json)
        return true;
    values[most - 1] = rest;
    return ag_json_numbers(json, least, most, -AG_LARGEST_POSE, AG_LARGEST_POSE, values, error);
}

/* One number stands for x and y. */
static bool read_size(const ag_json *json, int most, float *values, ag_error *error) {
    if (!json || json->type != AG_JSON_NUMBER)
        return read_list(json, 2, most, 1, values, error);
    values[most - 1] = 1;
    return read_number(json, &values[0], error) && read_number(json, &values[1], error);
}

static bool read_picture(ag_world *world, ag_take *take, int index, const ag_json *object, ag_error *error) {
    ag_pose *pose = &take->parts[index];
    const ag_json *pivot = ag_json_member(object, "pivot"), *frame = ag_json_member(object, "frame");
    const ag_json *uv = ag_json_member(object, "uv"), *size = ag_json_member(object, "size");
    const ag_json *rotated = ag_json_member(object, "rotated"), *texture = ag_json_member(object, "texture");
    if (!read_list(pivot, 2, 2, 0, take->pivots[index], error))
        return false;
    take->has_pivot[index] |= pivot != NULL;
    if (frame && !read_frame(world, take, index, frame, error))
        return false;
    /* A picture that is given outright ends the frame, and a new `uv` knows nothing of its trim or its turn. */
    bool leaves_frame = uv && take->frames[index];
    if (leaves_frame)
        pose->rotated = false;
    for (int i = 0; i < 2 && (leaves_frame || (pivot && !take->frames[index])); i++)
        pose->pivot[i] = take->has_pivot[index] ? take->pivots[index][i] : 0.5f;
    if (uv || size || rotated || texture)
        take->frames[index] = 0;
    if (rotated)
        pose->rotated = rotated->number != 0;
    return (!rotated || ag_json_expect(rotated, AG_JSON_BOOL, error)) && read_list(uv, 4, 4, 0, pose->uv, error) &&
           read_size(size, 2, pose->size, error) &&
           ag_take_read_asset(world, take, texture, AG_ASSET_TEXTURE, &pose->texture, error);
}

bool ag_take_read_pose(ag_world *world, ag_take *take, int index, const ag_json *object, ag_error *error) {
    static const char *const keys[] = {"position", "rotation", "scale", "size",    "pivot",       "uv", "order",
                                       "frame",    "rotated",  "mesh",  "texture", "orientation", NULL};
    AG_ASSERT(index >= 0 && index < AG_MAX_PARTS);
    ag_pose *pose = &take->parts[index];
    if (index >= take->part_count) {
        ag_pose fresh = ag_default_pose();
        if (index == 0) /* even before its first pose, an instance has a place that shifts move */
            memcpy(fresh.position, pose->position, sizeof fresh.position);
        *pose = fresh;
        pose->texture = first_image(world, take);
        take->frames[index] = 0;
        take->has_pivot[index] = false;
    }
    return ag_json_expect_keys(object, keys, error) &&
           read_list(ag_json_member(object, "position"), 2, 3, 0, pose->position, error) &&
           read_number(ag_json_member(object, "rotation"), &pose->rotation, error) &&
           read_size(ag_json_member(object, "scale"), 3, pose->scale, error) &&
           read_number(ag_json_member(object, "order"), &pose->order, error) &&
           read_list(ag_json_member(object, "orientation"), 4, 4, 0, pose->orientation, error) &&
           read_picture(world, take, index, object, error) &&
           ag_take_read_asset(world, take, ag_json_member(object, "mesh"), AG_ASSET_MESH, &pose->mesh, error);
}
