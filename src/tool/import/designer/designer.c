#include "files.h"
#include "import/designer/parts.h"
#include "import/formats.h"
#include "import/names.h"

bool import_particle_designer(import_job *job, const xml *root) {
    emitter from;
    if (!read_emitter(job, root, &from)) {
        return false;
    }
    buffer name = {0}, list = {0};
    add_safe_stem(file_name(job->path), &name);
    element only = {job, name.data, .counts_seconds = true};
    element_open(&only, AG_KIND_PARTICLES, name.data, NULL);
    put_births(job, &from, &only);
    put_motion(job, &from, &only);
    put_look(job, &from, &only);
    element_close(&only, &list);
    buffer_format(&job->json, "{\"version\": 1, \"elements\": [%s]}", list.data);
    buffer_free(&list);
    buffer_free(&name);
    return true;
}
