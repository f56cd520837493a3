/* Effekseer's mesh files. */
#pragma once

#include "import/job.h"

/* Keeps the .efkmodel as a GLB and returns that file's name, or NULL with a note. `name` may also be the file that the
 * editor made it from, such as an .fbx. With `is_inside_out`, the backs of its faces become their fronts. */
const char *import_effekseer_model(import_job *job, const char *where, const char *name, bool is_inside_out);
