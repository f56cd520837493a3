/* Another tool's file, imported into a new folder of the tuner's own. */
#pragma once

#include "import/job.h"

typedef struct draft {
    buffer path;
    import_job job;
} draft;

/* By its name. */
bool is_for_import(const char *path);

/* Close it after a failure too. */
bool open_draft(draft *made, const char *source, ag_error *error);

/* Also removes the folder, unless it is to be kept. */
void close_draft(draft *made, bool keep);
