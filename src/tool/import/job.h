/* One import under way. Nothing reaches the disk until all of it has worked. */
#pragma once

#include "buffer.h"

#include <afterglow/types.h>

typedef struct import_job {
    const char *path; /* of the input */
    const char *out;
    buffer json; /* the result, in any layout; it is laid out for reading when it is written */
    ag_error *error;
} import_job;

/* Tells of something that is dropped or approximated, on standard error once the import has worked. `where` names its
 * node or frame, or is NULL for the whole file. The same words at the same place are told once. */
void job_note(import_job *job, const char *where, const char *format, ...) PRINTF_LIKE(3, 4);

/* If there are notes for `where`, continues an object with a comma and a `comment` that holds them. */
void job_add_comment(import_job *job, const char *where, buffer *out);

/* Reads a file that the input names. If it cannot, it makes a note at `where`, calling the file a `what`, and returns
 * false. */
bool job_read(import_job *job, const char *where, const char *what, const char *name, buffer *content);

/* Each keeps a file to be written beside the result, and returns the name by which the result knows it, which lasts as
 * long as the job. Only the last part of `name` counts, and it is changed if another file has it. Equal files are kept
 * once. An image is converted to PNG if the library cannot read it as it is; if it cannot be had, that is noted and the
 * result is NULL. */
const char *job_keep_file(import_job *job, const char *name, const buffer *content);
const char *job_keep_image(import_job *job, const char *where, const char *name, const buffer *content);

/* job_read, and then job_keep_image. */
const char *job_copy_image(import_job *job, const char *where, const char *name);
