/* Paths, and files from the disk or the game's archive. */
#pragma once

#include "assets/disk.h"

#include <afterglow/afterglow.h>

/* Where a world's files come from. */
typedef struct ag_file_system {
    ag_memory *memory;
    ag_files hook;
    const char *root; /* or NULL */

    /* Working space, too large for a small stack. `full` is the file in hand, as the disk or the hook knows it. */
    char full[AG_MAX_PATH], inner[AG_MAX_PATH], folder[AG_MAX_PATH + 1];
} ag_file_system;

/* `name` as seen from the file `beside`, which may be NULL. The result has forward slashes, and ".." only at its
 * start, so that an archive can look it up and two spellings of a path compare equal. */
bool ag_path_join(char path[AG_MAX_PATH], const char *beside, const char *name, ag_error *error);

/* The same as a new text, for ag_free, or NULL. */
char *ag_path_make(ag_file_system *files, const char *beside, const char *name, ag_error *error);

/* What follows the last slash or backslash. */
const char *ag_path_last_part(const char *path);

/* A whole file with a NUL after it, for ag_free, or NULL. */
char *ag_file_read(ag_file_system *files, const char *path, size_t limit, size_t *size, ag_error *error);
bool ag_file_exists(ag_file_system *files, const char *path);

/* Changes when the file does, and when it comes or goes. */
uint64_t ag_file_stamp(ag_file_system *files, const char *path);

/* Opens a file on the disk for writing bytes. The root and the hook play no part. */
FILE *ag_file_create(const char *path, ag_error *error);

/* Cuts the last lines off such a file, which ends with a whole one. False if it cannot be cut, as a pipe cannot. */
bool ag_file_drop_lines(FILE *file, uint64_t count);
