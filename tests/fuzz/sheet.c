/* The input is a sprite sheet. What loads serves poses and flipbooks. */
#include "fuzz.h"

#include <math.h>

static const char flipbooks[] = "{\"version\": 1, \"elements\": [{\"name\": \"a\", \"type\": \"billboard\", \"sheet\": "
                                "\"a.json\", \"play\": \"loop\"},"
                                " {\"name\": \"b\", \"type\": \"particles\", \"sheet\": \"a.json\", \"rate\": 20},"
                                " {\"name\": \"c\", \"type\": \"afterimage\"}]}";

static void use_sheet(ag_world *world, ag_asset sheet) {
    ag_instance instance = fuzz_play(world, fuzz_load(world, flipbooks, NULL));
    ag_restart(world, instance);
    const int frames[] = {0, ag_sheet_find(world, sheet, "a"), ag_sheet_animate(world, sheet, "run", 0.35),
                          ag_sheet_animate(world, sheet, NULL, 1e9)};
    for (size_t i = 0; i < sizeof frames / sizeof *frames; i++) {
        ag_pose pose = ag_default_pose();
        if (!ag_sheet_pose(world, sheet, frames[i], NULL, &pose))
            continue;
        REQUIRE(isfinite(pose.pivot[0]) && isfinite(pose.pivot[1]) && isfinite(pose.uv[2]));
        ag_set_pose(world, instance, &pose);
        ag_update(world, 0.1);
        fuzz_draw(world);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ag_world *world = fuzz_open(data, size);
    ag_error error = {0};
    ag_asset sheet = ag_sheet_load(world, "a.json", &error);
    if (sheet.id)
        use_sheet(world, sheet);
    else
        fuzz_check_error(&error);
    fuzz_close(world);
    return 0;
}
