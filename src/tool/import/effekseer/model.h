/* Effekseer's meshes. */
#pragma once

#include "import/job.h"

/* Keeps the .efkmodel as a GLB, with its positions times `scale`, and returns that file's name, or NULL with a note.
 * `name` may also be the file that the editor made it from, such as an .fbx. */
const char *import_effekseer_model(import_job *job, const char *where, const char *name, float scale);
