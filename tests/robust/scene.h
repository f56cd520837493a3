/* A short play of a busy effect. Uses no cmocka, so any thread may call it. */
#pragma once

#include <afterglow/afterglow.h>

#define BUSY_EFFECT "tests/support/every_kind.json"

/* Moves the instance and changes its constants for `frames` updates. Returns a hash of all the draw lists. */
uint64_t play_scene(ag_world *world, ag_instance instance, int frames);
