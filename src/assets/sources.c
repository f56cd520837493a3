#include "assets/sources.h"

#include "base/error.h"
#include "base/hash.h"

static bool add_stamped(ag_sources *sources, const char *path, uint64_t stamp) {
    ag_memory *memory = sources->files->memory;
    char *copy = AG_RESERVE(memory, sources->list, sources->list.count + 1) ? ag_copy_text(memory, path) : NULL;
    if (copy)
        sources->list.data[sources->list.count++] = (ag_stamped_file){copy, stamp};
    return copy != NULL;
}

bool ag_sources_add(ag_sources *sources, const char *path, ag_error *error) {
    if (sources->list.count >= AG_MAX_SOURCES)
        return ag_fail(error, AG_ERROR_LIMIT, sources->list.data[0].path, "names more than the limit of %d files",
                       AG_MAX_SOURCES);
    return add_stamped(sources, path, ag_file_stamp(sources->files, path)) || ag_fail_memory(error, path);
}

char *ag_sources_read(ag_sources *sources, const char *path, size_t limit, size_t *size, ag_error *error) {
    /* The stamp comes first, so that a save during the read still counts as a change. */
    return ag_sources_add(sources, path, error) ? ag_file_read(sources->files, path, limit, size, error) : NULL;
}

bool ag_sources_append(ag_sources *sources, const ag_sources *from) {
    for (int i = 0; i < from->list.count; i++)
        if (!add_stamped(sources, from->list.data[i].path, from->list.data[i].stamp))
            return false;
    return true;
}

void ag_sources_settle(ag_sources *sources, ag_sources *attempt, const ag_error *failure) {
    if (failure && failure->status == AG_ERROR_MEMORY) {
        ag_sources_free(attempt);
        return;
    }
    attempt->mistake = failure ? sources->mistake : 0;
    ag_sources_free(sources);
    *sources = *attempt;
}

bool ag_sources_fail_anew(ag_sources *sources, const ag_error *failure) {
    uint32_t before = sources->mistake;
    uint64_t stamp = sources->list.count > 0 ? sources->list.data[0].stamp : 0;
    sources->mistake = ag_hash_pair(ag_hash_text(failure->text), ag_hash_bytes(&stamp, sizeof stamp)) | 1;
    return sources->mistake != before;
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
