/* Two worlds load, fail to load and play on two threads, with the results of one. */
#include "scene.h"
#include "support.h"

#include <pthread.h>
#include <string.h>

typedef struct outcome {
    uint64_t hash;
    int loaded, refused;
} outcome;

enum {
    ROUNDS = 8
};

static void *load_and_play(void *result) {
    outcome *made = result;
    ag_world *world = ag_world_create(NULL);
    for (int round = 0; round < ROUNDS; round++) {
        ag_error error;
        ag_effect effect = ag_effect_load(world, BUSY_EFFECT, NULL);
        made->loaded += effect.id != 0;
        for (int i = 0; i < 50; i++)
            made->refused += !ag_effect_reload_text(world, effect, "{\"version\": 1.5}", 16, &error) &&
                             strstr(error.text, "version 1.5") != NULL;
        made->hash += play_scene(world, ag_spawn(world, effect, NULL), 5);
        ag_effect_unload(world, effect);
    }
    ag_world_destroy(world);
    return NULL;
}

static void worlds_share_nothing(void **state) {
    (void)state;
    outcome alone = {0}, together[2] = {{0}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, load_and_play, &together[i]), 0);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    load_and_play(&alone);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(together[i].loaded, ROUNDS);
        assert_int_equal(together[i].refused, ROUNDS * 50);
        assert_int_equal(together[i].hash, alone.hash);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(worlds_share_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
