/* One import under way. Nothing reaches the disk until all of it has worked. */
#pragma once

#include "buffer.h"
#include "import/table.h"
#include "import/trial.h"

#include <afterglow/types.h>

/* What came of a file that the input names: the name of the kept file, if any, and what is to be noted of it. */
typedef struct job_outcome {
    const char *name;
    buffer remark;
} job_outcome;

typedef struct import_job {
    const char *path; /* of the input */
    const char *out;
    buffer json; /* the result, in any layout; it is laid out for reading when it is written */
    ag_error *error;

    /* For tests, which may set it: every file that the input names comes from here, and none from the disk. */
    void (*serve_file)(const char *name, buffer *content);

    /* The rest is the frame's own, and starts from zero. */
    bool is_sheet;
    string_table notes; /* each as "where: text", in order */
    string_table wheres;
    buffer *waiting; /* for each of `wheres`, the notes that are in no comment yet */
    kept_file *files;
    int file_count;
    buffer paths_read; /* strings */
    int files_sought;
    size_t bytes_read, bytes_kept;
    string_table sought;
    job_outcome *outcomes; /* one for each of `sought` */
    bool is_past_limit;    /* the import fails, and `error` says why */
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

/* The two halves of job_read. A `remark` is words such as "is missing"; an empty one makes no note. */
bool job_fetch(import_job *job, const char *name, buffer *content, buffer *remark);
void job_note_file(import_job *job, const char *where, const char *what, const char *name, const buffer *remark);

/* Where to keep what comes of the work that `key` names, so that it is done once. It starts as zero, and lasts until
 * the next call. */
job_outcome *job_recall(import_job *job, const char *key);

/* Adds the notes that no comment holds yet, each with its place. */
void job_add_other_notes(const import_job *job, buffer *out);

void job_free(import_job *job);
