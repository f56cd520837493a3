#include "files.h"
#include "import/formats.h"

bool import_effekseer(import_job *job, const xml *project) {
    (void)project;
    return fail(job->error, job->path, "Effekseer's nodes cannot be converted yet");
}
