/* Brings a file from elsewhere into an effect's folder, with the files that it needs. */
#pragma once

#include "buffer.h"

#include <afterglow/types.h>

/* If the file is in or under the effect's folder, adds the name that the effect would write for it. */
bool add_name_inside(const char *effect_path, const char *path, buffer *name);

/* Copies `files` (strings, as seen from `path`, and its own name among them) to "art/" beside the effect, and adds the
 * name of the copy of `path`. A file that is there with the same bytes serves; a different one is left alone, and the
 * copy gets another name. On failure no new file stays. */
bool copy_art(const char *effect_path, const char *path, const buffer *files, buffer *name, ag_error *error);
