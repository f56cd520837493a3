#include "files.h"
#include "import/designer/parts.h"
#include "import/formats.h"
#include "import/names.h"

bool import_particle_designer(import_job *job, const xml *root) {
    emitter from;
    if (!read_emitter(job, root, &from)) {
        return false;
    }
    buffer name = {0};
    add_safe_stem(file_name(job->path), &name);
    element_text text = {.out = &job->json};
    buffer_add(text.out, "{\"version\": 1, \"elements\": [{\"name\": ");
    buffer_add_string(text.out, name.data);
    write_word(&text, "type", "particles");
    write_births(job, &from, &text);
    write_motion(job, &from, &text);
    write_look(job, &from, &text);
    buffer_add(text.out, "}]}");
    buffer_free(&name);
    return true;
}
