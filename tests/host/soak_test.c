/* Plays, saves and draws for a long time, and checks that nothing grows. With --full: a million updates and 10,000
 * reloads. */
#include "scene.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#define UPDATES_A_RELOAD 100
#define RELOADS_A_ROUND 20

static int rounds = 4;

typedef struct usage {
    size_t bytes;
    long blocks, peak_kilobytes;
    int gl_objects;
} usage;

/* Mesa hands out names from 1, each at most once. */
static int count_gl_objects(void) {
    int count = 0;
    for (GLuint name = 1; name < 1000 + 50 * (GLuint)rounds; name++)
        count += glIsTexture(name) + glIsBuffer(name) + glIsVertexArray(name) + glIsProgram(name) + glIsShader(name) +
                 glIsSampler(name) + glIsFramebuffer(name);
    return count;
}

static usage measure(const test_stage *stage, const test_allocator *allocator, int round) {
    struct rusage process;
    getrusage(RUSAGE_SELF, &process);
    usage now = {ag_get_stats(stage->world).memory, allocator->live, process.ru_maxrss, count_gl_objects()};
    print_message("%7d updates, %5d reloads: %zu bytes in the world, %ld blocks, %d GL objects, process peak %ld kB\n",
                  round * RELOADS_A_ROUND * UPDATES_A_RELOAD, round * RELOADS_A_ROUND, now.bytes, now.blocks,
                  now.gl_objects, now.peak_kilobytes);
    return now;
}

/* Saves one file. In each round, the effect and the snippet are each broken once and mended. */
static void save(int round, int step) {
    if (step == 0 || step == 2)
        test_write_json(step ? "effect.json" : "snippet.glsl", "{'version': ");
    else if (step == 1)
        scene_write_snippet(round);
    else if (step % 2)
        scene_write_effect(step / 2);
    else
        scene_write_image(step);
}

static void play_round(test_stage *stage, ag_effect spark, int round) {
    for (int step = 0; step < RELOADS_A_ROUND; step++) {
        save(round, step);
        assert_int_equal(ag_reload_changed(stage->world), step != 2);
        for (int i = 0; i < UPDATES_A_RELOAD; i++) {
            if (i % 5 == 0)
                ag_spawn(stage->world, spark, &(ag_spawn_desc){.seed = 1});
            ag_update(stage->world, 1.0 / 60);
            if (i % 20 == 0)
                test_stage_draw(stage);
        }
    }
}

static void nothing_grows(void **state) {
    (void)state;
    test_allocator allocator = {0};
    test_stage *stage = scene_create(test_allocator_hook(&allocator));
    ag_effect spark = test_load(stage->world, "{'version': 1, 'elements': [{'name': 'a', 'type': 'particles', "
                                              "'bursts': [{'time': 0, 'count': 5}], 'lifetime': 0.25, 'size': 1}]}");
    int warm = rounds / 10 + 2;
    usage early = {0};
    for (int round = 1; round <= rounds; round++) {
        play_round(stage, spark, round);
        if (round == warm)
            early = measure(stage, &allocator, round);
    }
    usage late = measure(stage, &allocator, rounds);
    /* A reload sizes the pools by what is alive, and leaves spare pages, and both vary a little. */
    assert_in_range(late.bytes, 0, early.bytes + early.bytes / 100);
    assert_in_range(late.blocks, 0, early.blocks + 4);
    assert_int_equal(late.gl_objects, early.gl_objects);
    assert_int_equal(stage->error_count, 2 * rounds);
    test_stage_destroy(stage);
    assert_int_equal(allocator.live, 0);
    assert_int_equal(count_gl_objects(), 0);
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "--full") == 0)
        rounds = 500;
    const struct CMUnitTest tests[] = {cmocka_unit_test(nothing_grows)};
    return cmocka_run_group_tests(tests, test_context_start, test_context_stop);
}
