/* Reads the poses of a take. */
#pragma once

#include "assets/json.h"
#include "assets/store.h"
#include "effect/coordinates.h"

/* Changes part `index` of the take by the keys of `object`. A part past `part_count` starts from the default. */
bool ag_take_read_pose(ag_world *world, ag_take *take, int index, const ag_json *object, ag_error *error);

/* Sets the part's picture from its frame, if it has one, as the sheet now is. */
void ag_take_show_frame(const ag_world *world, ag_take *take, int index);

/* Leaves `asset` for a NULL `json`. */
bool ag_take_read_asset(ag_world *world, const ag_take *take, const ag_json *json, ag_asset_kind kind, ag_asset *asset,
                        ag_error *error);

/* From a take's coordinates to a world's. False if that makes a number too large for a pose. */
bool ag_take_pose_to_game(ag_coordinates game, ag_pose *pose);
