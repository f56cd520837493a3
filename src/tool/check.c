#include "files.h"
#include "offscreen.h"
#include "scene.h"

#include <stdio.h>

static bool has_snippet(const ag_world *world) {
    ag_asset_list list = ag_get_assets(world);
    for (int i = 0; i < list.count; i++) {
        if (list.assets[i].kind == AG_ASSET_SHADER) {
            return true;
        }
    }
    return false;
}

static bool check_file(const char *path, ag_error *error) {
    offscreen target = {0};
    ag_world *world = create_world(0, NULL, NULL);
    bool ok =
        ag_effect_load(world, path, error).id && (!has_snippet(world) || offscreen_open(&target, world, 1, 1, error));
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
        } else if (!check_file(given->files[i], &mistake)) {
            print_report(NULL, &mistake);
            ok = false;
        }
    }
    return ok;
}
