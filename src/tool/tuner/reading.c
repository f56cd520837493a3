#include "tuner/reading.h"

#include "effect_text.h"
#include "files.h"

#include <afterglow/afterglow.h>

#include <string.h>

void json_load_string(json_text *json, ag_world *world, const char *text) {
    buffer copy = {0};
    buffer_add(&copy, text);
    json_load(json, world, &copy);
    buffer_free(&copy);
}

void read_effect_beside(json_text *json, ag_world *world, const char *path, const char *name) {
    buffer whole = {0}, text = {0};
    add_path_beside(path, name, &whole);
    bool is_read = is_file(whole.data) && file_read(whole.data, MAX_EFFECT_BYTES, &text, &(ag_error){0});
    json_load_string(json, world, is_read ? text.data : "");
    buffer_free(&text);
    buffer_free(&whole);
}

ag_effect load_constants(const json_text *json, ag_error *error) {
    json_text bare = {0};
    json_load(&bare, json->world, &json->text);
    json_set(&bare, bare.root, "version", "1");
    json_set(&bare, bare.root, "elements", "[]");
    ag_effect effect = ag_effect_load_text(json->world, bare.text.data, bare.text.size, NULL, error);
    json_free(&bare);
    return effect;
}

const ag_constant_info *constant_named(const ag_effect_info *effect, const char *name) {
    for (int i = 0; i < effect->constant_count; i++) {
        if (strcmp(effect->constants[i].name, name) == 0) {
            return &effect->constants[i];
        }
    }
    return NULL;
}
