/* The files that one attempt to load an asset depended on, so that a change to any of them brings another. */
#ifndef AG_LOAD_SOURCES_H
#define AG_LOAD_SOURCES_H

#include "load/file.h"

#define AG_MAX_SOURCES 1024

typedef struct ag_stamped_file {
    char *path;
    uint64_t stamp;
} ag_stamped_file;

typedef struct ag_sources {
    const ag_file_system *files;
    AG_ARRAY(ag_stamped_file) list;
} ag_sources;

bool ag_sources_add(ag_sources *sources, const char *path, ag_error *error);

/* Adds the file, then reads it as ag_file_read does. */
char *ag_sources_read(ag_sources *sources, const char *path, size_t limit, size_t *size, ag_error *error);

bool ag_sources_changed(const ag_sources *sources);
void ag_sources_free(ag_sources *sources);

#endif
