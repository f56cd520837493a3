#include "commands/commands.h"
#include "commands/idle_keys.h"
#include "effect_text.h"
#include "files.h"
#include "stage/offscreen.h"
#include "stage/scene.h"

#include <stdio.h>
#include <stdlib.h>

static bool has_snippet(const ag_world *world) {
    ag_asset_list list = ag_get_assets(world);
    for (int i = 0; i < list.count; i++) {
        if (list.assets[i].kind == AG_ASSET_SHADER) {
            return true;
        }
    }
    return false;
}

typedef struct source {
    const char *path;
    json_text json;
} source;

static void warn(void *user, const ag_json *key, const char *why) {
    const source *file = user;
    buffer place = {0}, path = {0};
    json_add_place(&file->json, key, &place);
    json_add_path(key, &path);
    fprintf(stderr, "%s:%s: warning: %s: %s\n", file->path, place.data, path.data, why);
    buffer_free(&place);
    buffer_free(&path);
}

static bool warn_of_idle_keys(ag_world *world, ag_effect effect, const char *path, ag_error *error) {
    source file = {path, {0}};
    buffer text = {0};
    ag_effect_info info;
    bool ok = file_read(path, MAX_EFFECT_BYTES, &text, error);
    if (ok && ag_inspect_effect(world, effect, &info)) {
        json_load(&file.json, world, &text);
        find_idle_keys(file.json.root, &info, warn, &file);
        json_free(&file.json);
    }
    buffer_free(&text);
    return ok;
}

static void print_programs(const ag_world *world, ag_effect effect, const char *path) {
    ag_element_info element;
    for (int i = 0; ag_inspect_element(world, effect, i, &element); i++) {
        size_t size = ag_inspect_programs(world, effect, i, NULL, 0) + 1;
        char *text = zeroed(size, 1);
        ag_inspect_programs(world, effect, i, text, size);
        printf("# %s: %s (%s)\n%s\n", path, element.name, ag_get_vocabulary()->kinds[element.kind], text);
        free(text);
    }
}

static bool check_file(const char *path, bool shows_programs, ag_error *error) {
    offscreen target = {0};
    ag_world *world = create_world(0, NULL, NULL);
    ag_effect effect = ag_effect_load(world, path, error);
    bool ok = effect.id && warn_of_idle_keys(world, effect, path, error) &&
              (!has_snippet(world) || offscreen_open(&target, world, 1, 1, error));
    if (ok && shows_programs) {
        print_programs(world, effect, path);
    }
    offscreen_close(&target);
    ag_world_destroy(world);
    return ok;
}

bool run_check(const options *given, ag_error *error) {
    (void)error;
    bool ok = true;
    for (int i = 0; i < given->file_count; i++) {
        ag_error mistake;
        if (has_extension(given->files[i], ".schema.json") && is_file(given->files[i])) {
            fprintf(stderr, "%s: note: skipped, since its name marks it as a JSON Schema\n", given->files[i]);
        } else if (!check_file(given->files[i], given->programs, &mistake)) {
            print_report(NULL, &mistake);
            ok = false;
        }
    }
    return ok;
}
