/* Knows other tools' files, so that a refusal can say what to do with one. */
#pragma once

#include <afterglow/types.h>

/* If it is such a file, writes the error and returns true. `bytes` has a NUL after its `size`. `path` may be NULL. */
bool ag_refuse_foreign(const char *bytes, size_t size, const char *path, ag_error *error);
