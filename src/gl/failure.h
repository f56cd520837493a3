/* Words what the renderer could not do, as the core words its errors. */
#pragma once

#include <afterglow/types.h>

/* Fills in `error`, if there is one, and returns false. `file` may be NULL and `line` 0. */
bool ag_gl_fail(ag_error *error, ag_status status, const char *file, int line, const char *message);
