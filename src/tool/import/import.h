/* Turns another tool's file into an effect or a sheet. */
#pragma once

#include "import/job.h"

/* Converts `content`, whose format it tells by looking, and checks that the library loads the result. It writes
 * nothing. */
bool import_content(import_job *job, const buffer *content);

/* Reads the job's `path`, converts it, and writes `out` with its files: all of them, or none. */
bool import_file(import_job *job);

/* As warnings, on standard error. */
void print_notes(const import_job *job);
