/* The JSON reader, for tools. */
#include "assets/json.h"
#include "world/world.h"

const ag_json *ag_json_parse(ag_world *world, const char *text, size_t size, const char *name, ag_error *error) {
    if (world && text)
        return ag_json_read(&world->memory, text, size, name, error);
    ag_fail(error, AG_ERROR_ARGUMENT, NULL, "ag_json_parse needs a world and a text");
    return NULL;
}

void ag_json_free(ag_world *world, const ag_json *root) {
    if (world)
        ag_json_release(&world->memory, root);
}
