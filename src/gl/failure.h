/* Words what the renderer could not do, as the core words its errors. */
#pragma once

#include "context.h"

/* Fills in `error`, if there is one, and returns false. `file` may be NULL and `line` 0. */
bool ag_gl_fail(ag_error *error, ag_status status, const char *file, int line, const char *message);

/* Tells the game, unless it has heard this `message`, which is a literal. */
void ag_gl_tell_once(ag_gl *gl, ag_status status, const char *message);
