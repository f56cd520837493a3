#include "load/sources.h"

#include "base/error.h"

bool ag_sources_add(ag_sources *sources, const char *path, ag_error *error) {
    ag_memory *memory = sources->files->memory;
    if (sources->list.count == AG_MAX_SOURCES)
        return ag_fail(error, AG_ERROR_LIMIT, sources->list.data[0].path, "names more than the limit of %d files",
                       AG_MAX_SOURCES);
    char *copy = AG_RESERVE(memory, sources->list, sources->list.count + 1) ? ag_copy_text(memory, path) : NULL;
    if (!copy)
        return ag_fail_memory(error, path);
    sources->list.data[sources->list.count++] = (ag_stamped_file){copy, ag_file_stamp(sources->files, path)};
    return true;
}

char *ag_sources_read(ag_sources *sources, const char *path, size_t limit, size_t *size, ag_error *error) {
    /* The stamp comes first, so that a save during the read still counts as a change. */
    return ag_sources_add(sources, path, error) ? ag_file_read(sources->files, path, limit, size, error) : NULL;
}

bool ag_sources_changed(const ag_sources *sources) {
    for (int i = 0; i < sources->list.count; i++)
        if (ag_file_stamp(sources->files, sources->list.data[i].path) != sources->list.data[i].stamp)
            return true;
    return false;
}

void ag_sources_free(ag_sources *sources) {
    for (int i = 0; i < sources->list.count; i++)
        ag_free(sources->files->memory, sources->list.data[i].path);
    ag_free(sources->files->memory, sources->list.data);
    *sources = (ag_sources){.files = sources->files};
}
