/* After a rollback, a sound plays once. */
#include "play.h"
#include "world/events.h"

#include <string.h>

#define CUE "{'version':1,'dimensions':%d,'elements':[{'name':'hit','type':'cue'}]}"
#define SHARDS                                                                                                         \
    TEST_ONE("particles", "'bursts':[{'count':40}],'lifetime':9,'speed':{'min':40,'max':240},'spread':360,"            \
                          "'gravity':[0,-900],'planes':[{'point':[0,-60]}],'collision':'die','collision_events':true")

typedef struct game {
    ag_world *world;
    ag_effect effect;
    char snapshot[8192];
    int fresh, replayed; /* since the last restore, of the cues and collisions left of x = 5,000 */
} game;

static void begin(game *g, ag_world_desc desc, const char *text, int dimensions) {
    g->world = ag_world_create(&desc);
    g->effect = test_load(g->world, text, dimensions);
    g->fresh = g->replayed = 0;
    assert_true(ag_snapshot_save(g->world, g->snapshot, sizeof g->snapshot) <= sizeof g->snapshot);
}

static void go_back(game *g) {
    assert_true(ag_snapshot_restore(g->world, g->snapshot, sizeof g->snapshot, NULL));
    g->fresh = g->replayed = 0;
}

static void spawn(game *g, float x, float y, uint32_t seed) {
    ag_spawn(g->world, g->effect, &(ag_spawn_desc){.pose = &(ag_pose){.position = {x, y}}, .seed = seed});
}

static void play(game *g, int updates) {
    while (updates-- > 0) {
        ag_update(g->world, TEST_FRAME);
        int count;
        const ag_event *events = ag_get_events(g->world, &count);
        for (int i = 0; i < count; i++)
            if (events[i].type != AG_EVENT_FINISHED && events[i].position[0] < 5000)
                ++*(events[i].replayed ? &g->replayed : &g->fresh);
    }
}

static void a_small_correction_is_the_same_hit_and_a_large_one_another(void **state) {
    (void)state;
    static const struct {
        ag_world_desc desc;
        int dimensions;
        float small, large;
    } scales[] = {{{.unit = 1}, 2, 9, 40},
                  {{.unit = 0.01f, .y_down = true}, 2, 0.09f, 0.4f},
                  {{.unit = 1}, 3, 0.3f, 3},
                  {{.unit = 100}, 3, 30, 300},
                  {{.replay_distance = 0.5f}, 2, 0.3f, 2}};
    for (int i = 0; i < AG_COUNT_OF(scales) * 2; i++) {
        for (int slip = -5; slip <= 5; slip++) {
            for (int is_far = 0; is_far < 2; is_far++) {
                game g;
                begin(&g, scales[i / 2].desc, CUE, scales[i / 2].dimensions);
                float moved = is_far ? scales[i / 2].large : scales[i / 2].small;
                for (int pass = 0; pass < 2; pass++) {
                    go_back(&g);
                    play(&g, 6 + pass * slip);
                    spawn(&g, (float)(slip * 7) + moved * (float)pass, -moved * (float)pass, i % 2 ? 77 : 0);
                    play(&g, 1);
                }
                assert_int_equal(g.replayed, !is_far && slip >= -3 && slip <= 3);
                assert_int_equal(g.fresh + g.replayed, 1);
                ag_world_destroy(g.world);
            }
        }
    }
}

static void a_hit_stands_for_one_other_and_only_once_undone(void **state) {
    (void)state;
    game g;
    begin(&g, (ag_world_desc){0}, CUE, 2);
    for (int pass = 0; pass < 4; pass++) {
        go_back(&g);
        for (int hit = 0; hit <= pass; hit++) {
            spawn(&g, 0, 0, 0);
            play(&g, 1);
        }
        assert_true(g.fresh == 1 && g.replayed == pass);
    }
    ag_world_destroy(g.world);
}

static void a_hit_that_one_replay_lacks_is_known_in_the_next(void **state) {
    (void)state;
    game g;
    begin(&g, (ag_world_desc){0}, CUE, 2);
    for (int pass = 0; pass < 3; pass++) {
        go_back(&g);
        if (pass != 1)
            spawn(&g, 0, 0, 0);
        play(&g, 300);
    }
    assert_true(g.fresh == 0 && g.replayed == 1);
    ag_world_destroy(g.world);
}

static void collisions_come_once_after_a_nudge_and_other_spawns(void **state) {
    (void)state;
    for (int other = 0; other < 3; other++) {
        game g;
        begin(&g, (ag_world_desc){0}, SHARDS, 2);
        ag_effect effects[] = {g.effect, test_load(g.world, CUE, 2)};
        spawn(&g, 0, 0, 0);
        play(&g, 100);
        go_back(&g);
        if (other < 2)
            ag_spawn(g.world, effects[other], &(ag_spawn_desc){.pose = &(ag_pose){.position = {9000}}});
        spawn(&g, 1, 0.5f, 0);
        play(&g, 100);
        assert_int_equal(g.fresh + g.replayed, 40);
        assert_in_range(g.replayed, other == 0 ? 37 : 40, 40); /* another scatter may last longer than the first */
        ag_world_destroy(g.world);
    }
}

static void a_second_burst_takes_nothing_from_the_first(void **state) {
    (void)state;
    game g;
    begin(&g, (ag_world_desc){0}, SHARDS, 2);
    spawn(&g, 0, 0, 0);
    play(&g, 100);
    go_back(&g);
    spawn(&g, 0, 0, 0);
    spawn(&g, 0, 0, 0);
    play(&g, 100);
    assert_true(g.fresh == 40 && g.replayed == 40);
    ag_world_destroy(g.world);
}

static void a_default_seed_ignores_other_effects(void **state) {
    (void)state;
    game g;
    begin(&g, (ag_world_desc){0}, CUE, 2);
    ag_effect other = test_load(g.world, CUE, 2);
    uint32_t seed = ag_find_instance(g.world, ag_spawn(g.world, g.effect, NULL))->seed;
    go_back(&g);
    assert_int_not_equal(ag_find_instance(g.world, ag_spawn(g.world, other, NULL))->seed, seed);
    assert_int_equal(ag_find_instance(g.world, ag_spawn(g.world, g.effect, NULL))->seed, seed);
    assert_int_not_equal(ag_find_instance(g.world, ag_spawn(g.world, g.effect, NULL))->seed, seed);
    ag_world_destroy(g.world);
}

static void a_crowd_is_known_again_and_then_forgotten(void **state) {
    (void)state;
    game g;
    begin(&g, (ag_world_desc){0}, CUE, 2);
    for (int pass = 0; pass < 2; pass++) {
        go_back(&g);
        for (int i = 0; i < 20000 + pass; i++)
            spawn(&g, (float)pass, 0, 0);
        play(&g, 1);
    }
    assert_true(g.fresh == 1 && g.replayed == 20000);
    play(&g, 1800);
    assert_true(g.world->events.heard.past.capacity < 5000 && g.world->events.told.capacity < 5000);
    ag_world_destroy(g.world);
}

static void going_back_for_ever_remembers_a_bounded_amount(void **state) {
    (void)state;
    game g;
    begin(&g, (ag_world_desc){0}, CUE, 2);
    for (int pass = 0; pass < 1500; pass++) {
        go_back(&g);
        spawn(&g, -100 * (float)pass, 0, 0);
        play(&g, 8);
        assert_int_equal(g.fresh, 1);
    }
    assert_in_range(g.world->events.heard.past.count + g.world->events.heard.awaited.count, 256, 520);
    ag_world_destroy(g.world);
}

static void ties_do_not_follow_the_order_of_announcing(void **state) {
    (void)state;
    game g;
    begin(&g, (ag_world_desc){0},
          TEST_ONE("particles",
                   "'bursts':[{'count':60}],'speed':100,'direction':[0,-1],'offset':{'min':[-9,0],'max':[9,0]},"
                   "'planes':[{'point':[0,-1]}],'collision':'die','collision_events':true"),
          2);
    spawn(&g, 0, 0, 0);
    spawn(&g, 50, 0, 0);
    play(&g, 2);
    ag_simulation *simulation = &g.world->simulation;
    ag_event first[122];
    assert_int_equal(simulation->events.count, 122);
    memcpy(first, ag_get_events(g.world, NULL), sizeof first);
    for (int i = 0; i < 61; i++) {
        ag_happening swapped = simulation->events.data[i];
        simulation->events.data[i] = simulation->events.data[121 - i];
        simulation->events.data[121 - i] = swapped;
    }
    ag_events_publish(g.world, 3);
    for (int i = 0; i < 122; i++) {
        const ag_event *again = ag_get_events(g.world, NULL) + i;
        assert_true(again->instance.id == first[i].instance.id && again->position[0] == first[i].position[0]);
    }
    assert_true(first[0].ago == first[1].ago && first[0].position[0] != first[1].position[0]);
    ag_world_destroy(g.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_correction_is_the_same_hit_and_a_large_one_another),
        cmocka_unit_test(a_hit_stands_for_one_other_and_only_once_undone),
        cmocka_unit_test(a_hit_that_one_replay_lacks_is_known_in_the_next),
        cmocka_unit_test(collisions_come_once_after_a_nudge_and_other_spawns),
        cmocka_unit_test(a_second_burst_takes_nothing_from_the_first),
        cmocka_unit_test(a_default_seed_ignores_other_effects),
        cmocka_unit_test(a_crowd_is_known_again_and_then_forgotten),
        cmocka_unit_test(going_back_for_ever_remembers_a_bounded_amount),
        cmocka_unit_test(ties_do_not_follow_the_order_of_announcing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
