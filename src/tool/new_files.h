/* Adds several files to a folder, all or none, and never in place of another. */
#pragma once

#include "buffer.h"

#include <afterglow/types.h>

/* What has been made so far, as strings. Start from zero. */
typedef struct new_files {
    buffer files, folders;
} new_files;

/* Whether nothing has this name in any letter case, since the folder may travel to a system that ignores case. */
bool is_free(const char *path);

/* Whether the name is free, or belongs to a file with these very bytes, which then serves. */
bool has_room_for(const char *path, const buffer *content);

/* Makes the file and its folders, unless one with these bytes is there. */
bool new_files_add(new_files *made, const char *path, const buffer *content, ag_error *error);

/* Removes all that was made, unless it is to be kept. Returns `keep`. */
bool new_files_finish(new_files *made, bool keep);
