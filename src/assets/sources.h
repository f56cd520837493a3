/* The files that one attempt to load an asset depended on, so that a change to any of them brings another. */
#pragma once

#include "assets/file.h"

#define AG_MAX_SOURCES 1024

typedef struct ag_stamped_file {
    char *path;
    uint64_t stamp;
} ag_stamped_file;

typedef struct ag_sources {
    ag_file_system *files;
    AG_ARRAY(ag_stamped_file) list;
    uint32_t mistake; /* a hash of the failure that was told last, or 0 */
} ag_sources;

bool ag_sources_add(ag_sources *sources, const char *path, ag_error *error);

/* Adds the file, then reads it as ag_file_read does. */
char *ag_sources_read(ag_sources *sources, const char *path, size_t limit, size_t *size, ag_error *error);

/* Adds the files of `from`, with the stamps that they have there. False if memory runs out. */
bool ag_sources_append(ag_sources *sources, const ag_sources *from);

/* Makes `attempt` the files to watch, unless it failed for lack of memory and so is worth repeating as it is. Frees
 * what is left over. `failure` is NULL after a success. */
void ag_sources_settle(ag_sources *sources, ag_sources *attempt, const ag_error *failure);

/* False if the same save of the first file has already failed in these words. */
bool ag_sources_fail_anew(ag_sources *sources, const ag_error *failure);

bool ag_sources_changed(const ag_sources *sources);
void ag_sources_free(ag_sources *sources);
