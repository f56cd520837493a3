#include "effect/reading.h"

void *ag_reader_alloc(ag_reader *reader, int count, size_t size) {
    void *block = ag_arena_alloc(&reader->effect->arena, (size_t)count * size);
    if (!block)
        ag_fail_memory(reader->error, reader->path);
    return block;
}

const char *ag_reader_text(ag_reader *reader, const char *text) {
    const char *copy = ag_arena_text(&reader->effect->arena, text);
    if (!copy)
        ag_fail_memory(reader->error, reader->path);
    return copy;
}

bool ag_reader_limit(ag_reader *reader, const ag_json *json, size_t count, int limit, const char *things) {
    return count <= (size_t)limit || ag_json_fail_at(reader->error, AG_ERROR_LIMIT, json, json->start,
                                                     "too many %s; the limit is %d", things, limit);
}
