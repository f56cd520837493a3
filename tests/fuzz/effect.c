/* The input is an effect file. What loads is played, and reloaded into and out of a busy effect. */
#include "fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ag_world *world = fuzz_open(NULL, 0);
    ag_error error = {0};
    ag_effect effect = ag_effect_load_text(world, (const char *)data, size, "effect", &error);
    if (effect.id) {
        fuzz_play(world, effect);
        ag_effect_reload_text(world, effect, fuzz_busy_effect(), strlen(fuzz_busy_effect()), NULL);
        ag_update(world, 0.05);
        ag_effect_reload_text(world, effect, (const char *)data, size, NULL);
        fuzz_draw(world);
        ag_update(world, 0.05);
        fuzz_draw(world);
    } else {
        fuzz_check_error(&error);
    }
    fuzz_close(world);
    return 0;
}
