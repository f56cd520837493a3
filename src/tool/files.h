/* Whole files, paths and error messages. */
#pragma once

#include "buffer.h"
#include "platform.h"

#include <afterglow/types.h>

/* Writes "subject: error: message" to `error`, and returns false. */
bool fail(ag_error *error, const char *subject, const char *format, ...) PRINTF_LIKE(3, 4);

/* Prints on standard error. An ag_report_fn. */
void print_report(void *user, const ag_error *report);

/* Refuses a file of more than `limit` bytes. */
bool file_read(const char *path, size_t limit, buffer *content, ag_error *error);

/* All or nothing: on failure the old file stays. Keeps its permissions, and writes through a symbolic link. */
bool file_write(const char *path, const void *bytes, size_t size, ag_error *error);

/* Refuses to touch a file that exists. */
bool file_create(const char *path, const void *bytes, size_t size, ag_error *error);

bool is_folder(const char *path);
bool is_file(const char *path);
bool is_same_file(const char *a, const char *b);
bool has_extension(const char *path, const char *extension);
const char *file_name(const char *path);

/* Makes the folders that `path` lies in, and lists them in `made`, which may be NULL. Writing the file tells of any
 * failure. */
void make_folders(const char *path, bool are_private, buffer *made);

/* Removes the folder that `path` lies in, with all that it holds. */
void remove_folder_of(const char *path);

/* Adds the path of `name`, as the file at `path` means it. */
void add_path_beside(const char *path, const char *name, buffer *out);

/* The same as a real path, which for a folder ends in a slash. Returns false if there is no such file. */
bool add_real_path_beside(const char *path, const char *name, buffer *out);

/* Adds the path with its last part spelled as in the folder, if something there has that name in any letter case. */
bool add_path_in_any_case(const char *path, buffer *out);

/* The path itself if it exists, else the gallery's effect of that name if there is one. NULL names the gallery. */
void find_effect(const char *name, buffer *path);
