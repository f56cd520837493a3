/* Memory follows what is alive, and yet play that repeats allocates nothing. */
#include "match.h"
#include "play.h"

#include <stdio.h>
#include <stdlib.h>

#define MEGABYTE ((size_t)1 << 20)
#define SETTLED (3 * MEGABYTE) /* what may be left of any peak */

#define BURST                                                                                                          \
    "{'version': 1, 'elements': [{'name': 'bits', 'type': 'particles', 'bursts': [{'count': %d}], 'speed': 50,"        \
    " 'spread': 360, 'drag': 1, 'lifetime': {'min': 0.2, 'max': 0.4}},"                                                \
    "{'name': 'dust', 'type': 'particles', 'parent': 'bits', 'on': 'death', 'bursts': [{'count': 1}],"                 \
    " 'lifetime': 0.1}, {'name': 'glow', 'type': 'billboard', 'duration': %g}]}"

static size_t held(const ag_world *world) {
    return ag_get_stats(world).memory;
}

static uint64_t allocations(const ag_world *world) {
    return ag_get_stats(world).allocations;
}

static void play(ag_world *world, int frames, double dt) {
    for (int frame = 0; frame < frames; frame++) {
        ag_update(world, dt);
        ag_build_draw_list(world, NULL);
    }
}

static void let_it_settle(ag_world *world) {
    for (int frame = 0, count; frame < 13 * 20; frame++) {
        play(world, 1, 1 / 20.0);
        ag_build_triangles(world, 64, 64, &count);
    }
}

static void effects_that_peak_in_turn_share_their_memory(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    ag_effect effects[40];
    for (int i = 0; i < 40; i++)
        effects[i] = test_load(world, BURST, 40000, 1000.0);
    size_t before = held(world), first = 0;
    /* Each instance stays, with its glow, and the whole run is too short for anything to have grown old. */
    for (int i = 0; i < 40; i++) {
        ag_instance instance = ag_spawn(world, effects[i], NULL);
        play(world, 1, 0.001);
        assert_true(ag_get_stats(world).items > 40000);
        ag_clear(world, instance);
        play(world, 1, 0.001);
        first = i ? first : held(world) - before;
    }
    assert_in_range(held(world), before, before + 3 * first);
    ag_world_destroy(world);
}

static void a_crowd_leaves_nothing_behind(void **state) {
    (void)state;
    enum {
        CROWD = 3000
    };
    static ag_instance crowd[CROWD];
    for (int survives = 0; survives < 2; survives++) {
        ag_world *world = test_match_world((ag_world_desc){0});
        ag_effect effect = ag_effect_load(world, TEST_EVERY_KIND_2D, NULL);
        size_t before = held(world);
        for (int i = 0; i < CROWD; i++)
            crowd[i] = ag_spawn(world, effect, NULL);
        for (int frame = 0; frame < 6; frame++) {
            for (int i = 0; i < CROWD; i++)
                test_move(world, crowd[i], i % 4, frame);
            play(world, 1, 0.03);
        }
        assert_true(held(world) > before + 10 * SETTLED);
        for (int i = 0; i < CROWD - survives; i++)
            ag_destroy(world, crowd[i]);
        let_it_settle(world);
        assert_int_equal(ag_get_stats(world).instances, survives);
        assert_in_range(held(world), 0, before + SETTLED);
        ag_world_destroy(world);
    }
}

static void one_huge_frame_is_forgotten(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    ag_effect effect = test_load(world, "{'version': 1, 'elements': [{'name': 'hail', 'type': 'particles',"
                                        " 'bursts': [{'count': 100000}], 'speed': -100, 'collision': 'die',"
                                        " 'planes': [{'point': [0, -1]}], 'collision_events': true},"
                                        "{'name': 'dust', 'type': 'particles', 'parent': 'hail', 'on': 'collision',"
                                        " 'bursts': [{'count': 1}], 'lifetime': '1f'}]}");
    size_t before = held(world);
    ag_spawn(world, effect, &(ag_spawn_desc){.keep = true});
    int count;
    play(world, 1, 0.1);
    ag_build_triangles(world, 64, 64, &count);
    ag_update(world, 0.1);
    ag_get_events(world, &count);
    assert_true(count >= 100000 && held(world) > before + 10 * SETTLED);
    let_it_settle(world);
    assert_in_range(held(world), 0, before + SETTLED);
    ag_world_destroy(world);
}

static void a_list_outlasts_any_updates(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    ag_spawn(world, test_load(world, BURST, 50000, 0.1), NULL);
    ag_update(world, 0.1);
    const ag_draw_list *list = ag_build_draw_list(world, NULL);
    uint64_t hash = test_hash_list(0, list);
    for (int i = 0; i < 20; i++)
        ag_update(world, 1);
    assert_true(list->sprite_count > 50000);
    assert_int_equal(test_hash_list(0, list), hash);
    ag_world_destroy(world);
}

static void a_paused_game_gives_memory_back_too(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    size_t before = held(world);
    ag_effect effect = test_load(world, BURST, 200000, 0.1);
    ag_spawn(world, effect, NULL);
    play(world, 1, 0);
    ag_effect_unload(world, effect);
    play(world, 3000, 0);
    assert_in_range(held(world), 0, before + SETTLED);
    ag_world_destroy(world);
}

/* Three effects take turns, a second apart. Each frame may first undo and replay those before it. */
static uint64_t allocations_once_warm(int items, int window, int seconds) {
    enum {
        RATE = 20,
        WARM = 9 * RATE
    };
    ag_world *world = ag_world_create(NULL);
    ag_effect effects[3];
    for (int i = 0; i < 3; i++)
        effects[i] = test_load(world, BURST, items / (i + 1), 1.0);
    size_t capacity = (size_t)items * 256 + 4096;
    char *saved = malloc(capacity);
    ag_instance playing = {0};
    uint64_t warm = 0;
    for (int frame = 0; frame < WARM + seconds * RATE; frame++) {
        warm = frame == WARM ? allocations(world) : warm;
        assert_true(ag_snapshot_save(world, saved, capacity) <= capacity);
        ag_instance then = playing;
        for (int ahead = 0; ahead <= window; ahead++) {
            if (ahead == window && window > 0) {
                assert_true(ag_snapshot_restore(world, saved, capacity, NULL));
                playing = then;
            }
            int played = ahead == window ? frame : frame + ahead;
            if (played % RATE == 0)
                playing = ag_spawn(world, effects[played / RATE % 3], NULL);
            else if (played % RATE == RATE * 3 / 4)
                ag_destroy(world, playing);
            ag_update(world, 1.0 / (double)RATE);
        }
        ag_build_draw_list(world, NULL);
    }
    uint64_t made = allocations(world) - warm;
    free(saved);
    ag_world_destroy(world);
    return made;
}

static void effects_that_come_and_go_allocate_nothing(void **state) {
    (void)state;
    assert_int_equal(allocations_once_warm(50, 0, 60), 0);
    assert_int_equal(allocations_once_warm(5000, 0, 60), 0);
    /* These hand their pages on to each other, and now and then a size is missing. */
    assert_in_range(allocations_once_warm(100000, 0, 20), 0, 10);
}

static void a_rollback_loop_allocates_nothing(void **state) {
    (void)state;
    assert_int_equal(allocations_once_warm(50, 7, 60), 0);
    assert_int_equal(allocations_once_warm(30000, 4, 20), 0);
}

static void a_pose_history_shrinks_with_its_length(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    ag_effect effect = test_load(world, "{'version': 1, 'elements': [{'name': 'a', 'type': 'clones', 'count': 1,"
                                        " 'delay': 0.05, 'history': {'bind': 'c0.x', 'mode': 'replace'}}]}");
    ag_instance instance = ag_spawn(world, effect, NULL);
    size_t sizes[2];
    for (int i = 0; i < 2; i++) {
        ag_set_float(world, instance, ag_register(0), i ? 0.1f : 30);
        for (int frame = 0; frame < 3000; frame++) {
            test_move(world, instance, 2, frame);
            play(world, 1, 1 / 60.0);
            assert_true(frame < 3 || ag_get_stats(world).sprites == 1);
        }
        sizes[i] = ag_snapshot_save(world, NULL, 0);
    }
    assert_in_range(sizes[1], 0, sizes[0] / 20);
    ag_world_destroy(world);
}

static void the_machines_shrink_once_a_wide_effect_is_unloaded(void **state) {
    (void)state;
    enum {
        BURSTS = 256
    };
    static char bursts[BURSTS * 160];
    for (int i = 0, size = 0; i < BURSTS; i++)
        size +=
            snprintf(bursts + size, sizeof bursts - (size_t)size,
                     "%s{'time': {'bind': 'c0.x + %d', 'mode': 'add'}, 'count': {'bind': 'c0.y * %d', 'mode': 'add'},"
                     " 'every': {'bind': 'c0.z + %d', 'mode': 'add'}}",
                     i ? "," : "", i, i, i);
    ag_world *world = ag_world_create(NULL);
    ag_spawn(world, test_load(world, BURST, 10, 1000.0), NULL);
    size_t before = held(world);
    ag_effect wide =
        test_load(world, "{'version': 1, 'elements': [{'name': 'a', 'type': 'particles', 'bursts': [%s]}]}", bursts);
    ag_effect_unload(world, wide);
    assert_true(held(world) > before + SETTLED);
    let_it_settle(world);
    assert_in_range(held(world), 0, before + SETTLED);
    assert_int_equal(ag_get_stats(world).sprites, 1);
    ag_world_destroy(world);
}

static void an_effect_that_has_not_played_is_small(void **state) {
    (void)state;
    const char *text = TEST_ONE(
        "particles", "'rate':20,'speed':{'min':5,'max':90},'drag':1,'spin':9,'size':{'keys':[[0,1],[0.5,8],[1,0]]}");
    ag_world *world = ag_world_create(NULL);
    test_load(world, "%s", text);
    size_t first = ag_get_stats(world).memory;
    for (int i = 0; i < 100; i++)
        test_load(world, "%s", text);
    assert_in_range((ag_get_stats(world).memory - first) / 100, 1, 8000);
    ag_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(effects_that_peak_in_turn_share_their_memory),
        cmocka_unit_test(a_crowd_leaves_nothing_behind),
        cmocka_unit_test(one_huge_frame_is_forgotten),
        cmocka_unit_test(a_list_outlasts_any_updates),
        cmocka_unit_test(a_paused_game_gives_memory_back_too),
        cmocka_unit_test(effects_that_come_and_go_allocate_nothing),
        cmocka_unit_test(a_rollback_loop_allocates_nothing),
        cmocka_unit_test(a_pose_history_shrinks_with_its_length),
        cmocka_unit_test(the_machines_shrink_once_a_wide_effect_is_unloaded),
        cmocka_unit_test(an_effect_that_has_not_played_is_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
