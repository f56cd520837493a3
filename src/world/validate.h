/* Checks that all the parts of a world agree with one another. It is there only where assertions are. */
#pragma once

#include "world/world.h"

/* The first thing that is wrong, in words, or NULL. */
const char *ag_find_fault(const ag_world *world);

#ifdef AG_CHECKED
void ag_validate(const ag_world *world);
#define AG_VALIDATE(world) ag_validate(world)
#else
#define AG_VALIDATE(world) ((void)0)
#endif
