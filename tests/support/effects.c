#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *format_json(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = malloc(size);
    assert_non_null(text);
    vsnprintf(text, size, format, arguments);
    char *json = test_json(text);
    free(text);
    return json;
}

ag_effect test_try_load(ag_world *world, const char *text, ag_error *error) {
    char *json = test_json(text);
    ag_effect effect = ag_effect_load_text(world, json, strlen(json), "test.json", error);
    free(json);
    return effect;
}

ag_effect test_load(ag_world *world, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *json = format_json(format, arguments);
    va_end(arguments);
    ag_error error;
    ag_effect effect = test_try_load(world, json, &error);
    free(json);
    if (!effect.id)
        fail_msg("%s", error.text);
    return effect;
}

void test_reload(ag_world *world, ag_effect effect, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *json = format_json(format, arguments);
    va_end(arguments);
    ag_error error;
    bool reloaded = ag_effect_reload_text(world, effect, json, strlen(json), &error);
    free(json);
    if (!reloaded)
        fail_msg("%s", error.text);
}

bool test_read_any_mesh(const ag_mesh_request *request, ag_error *error) {
    (void)error;
    static const ag_mesh_vertex vertices[3] = {{.position = {1, 0}}, {.position = {0, 1}}};
    static const uint32_t indices[3] = {0, 1, 2};
    return request->deliver(
        request->context,
        &(ag_mesh_desc){.vertices = vertices, .indices = indices, .vertex_count = 3, .index_count = 3});
}
