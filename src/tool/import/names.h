/* The names of files as an input writes them, which may be for another machine. */
#pragma once

#include "buffer.h"

/* What follows the last slash or backslash. */
const char *last_part(const char *name);

/* The last part's extension with its dot, or the name's end. */
const char *extension_of(const char *name);

/* Finds the plain file that the one at `path` means by `name`: where it says, or else with fewer of its folders, in any
 * letter case. */
bool find_named_file(const char *path, const char *name, buffer *found);
bool has_named_file(const char *path, const char *name);

/* Adds the last part without its extension, changed so that every system takes it as the name of a visible file. */
void add_safe_stem(const char *name, buffer *out);
