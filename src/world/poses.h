/* Checks the poses that the game gives, and takes them to the effect's coordinates. */
#pragma once

#include "world/world.h"

void ag_set_pose_rules(ag_world *world);

/* ag_set_pose_parts, for a public call of another name. */
bool ag_accept_poses(ag_world *world, ag_instance instance, const ag_pose *parts, int count, const char *call);
