/* The input is an image, which is known by its content and not by its name. What loads is drawn. */
#include "fuzz.h"

static const char card[] =
    "{\"version\": 1, \"elements\": [{\"name\": \"a\", \"type\": \"billboard\", \"texture\": \"a.json\"}]}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ag_world *world = fuzz_open(data, size);
    ag_error error = {0};
    ag_effect effect = fuzz_load(world, card, &error);
    if (effect.id) {
        ag_spawn(world, effect, NULL);
        ag_update(world, 0.1);
        fuzz_draw(world);
    } else {
        fuzz_check_error(&error);
    }
    fuzz_close(world);
    return 0;
}
