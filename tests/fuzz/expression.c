/* The input is an expression, which is bound to a live, a birth and an instance's parameter. */
#include "fuzz.h"

#include <math.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static char binding[5000], text[4 * sizeof binding];
    if (size > sizeof binding - 100)
        return 0;
    snprintf(binding, sizeof binding, "{\"mode\": \"add\", \"bind\": \"%.*s\"}", (int)size, (const char *)data);
    snprintf(
        text, sizeof text,
        "{\"version\": 1, \"constants\": {\"power\": {\"register\": \"c0.x\"}, \"aim\": {\"register\": \"c0.yzw\"}},"
        " \"elements\": [{\"name\": \"a\", \"type\": \"particles\", \"bursts\": [{}], \"limit\": 100,"
        " \"size\": %s, \"speed\": %s, \"rate\": %s}]}",
        binding, binding, binding);
    ag_world *world = fuzz_open(NULL, 0);
    ag_error error = {0};
    ag_effect effect = fuzz_load(world, text, &error);
    if (effect.id) {
        ag_restart(world, fuzz_play(world, effect));
        ag_update(world, 0.1);
        const ag_draw_list *list = fuzz_draw(world);
        for (int i = 0; i < list->sprite_count; i++)
            REQUIRE(isfinite(list->sprites[i].size[0]) && isfinite(list->sprites[i].position[1]));
    } else {
        fuzz_check_error(&error);
    }
    fuzz_close(world);
    return 0;
}
