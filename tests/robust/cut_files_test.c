/* A half-written file, at every length, is refused with a place while the last good version plays on. */
#include "scene.h"
#include "support.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

static void cut_at_every_byte(const char *path) {
    ag_world *world = ag_world_create(&(ag_world_desc){.read_mesh = test_read_any_mesh});
    ag_error error;
    ag_effect effect = ag_effect_load(world, path, &error);
    if (!effect.id)
        fail_msg("%s", error.text);
    ag_instance instance = ag_spawn(world, effect, &(ag_spawn_desc){.keep = true});
    play_scene(world, instance, 3);
    ag_stats before = ag_get_stats(world);

    char *text = test_read(path, NULL);
    size_t whole = (size_t)(strrchr(text, '}') - text) + 1;
    /* Each cut ends where the block does, so that a read past it is caught. */
    char *block = malloc(whole);
    for (size_t size = 0; size < whole; size++) {
        const char *cut = memcpy(block + whole - size, text, size);
        assert_false(ag_effect_reload_text(world, effect, cut, size, &error));
        assert_int_equal(error.status, AG_ERROR_CONTENT);
        assert_true(error.line > 0 && error.column > 0);
    }
    assert_int_equal(ag_get_stats(world).memory, before.memory);
    assert_int_equal(ag_get_stats(world).items, before.items);
    play_scene(world, instance, 1);
    assert_true(ag_effect_reload_text(world, effect, text, whole, &error));
    free(block);
    free(text);
    ag_world_destroy(world);
}

static void busy_effect(void **state) {
    (void)state;
    cut_at_every_byte(BUSY_EFFECT);
}

static void gallery(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(glob("effects/*.json", 0, NULL, &found), 0);
    assert_true(found.gl_pathc > 1);
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (!strstr(found.gl_pathv[i], ".schema."))
            cut_at_every_byte(found.gl_pathv[i]);
    globfree(&found);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(busy_effect), cmocka_unit_test(gallery)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
