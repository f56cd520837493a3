/* What follows from a moment: events for the game, and sub-emitters. */
#include "play.h"

#include <math.h>

/* Ways to cut time into updates. Each list repeats. */
static const double paces[][3] = {
    {TEST_FRAME, TEST_FRAME, TEST_FRAME}, {0.25, 0, 0.25}, {0.001, 0.0373, 0.2}, {2, 2, 2}};
#define PACE_COUNT 4

typedef struct told {
    ag_event events[16];
    double times[16];
    int count;
} told;

static told play_until(test_play *p, const double pace[3], double end) {
    told all = {0};
    double time = 0;
    for (int i = 0; time < end - 1e-9; i++) {
        double dt = i ? fmin(pace[(i - 1) % 3], end - time) : 0;
        test_step(p, dt);
        time += dt;
        int count;
        const ag_event *events = ag_get_events(p->world, &count);
        assert_true(all.count + count <= 16);
        for (int k = 0; k < count; k++) {
            all.times[all.count] = time - events[k].ago;
            all.events[all.count++] = events[k];
        }
    }
    return all;
}

static void cues_and_the_finish_come_once_and_in_order(void **state) {
    (void)state;
    for (int i = 0; i < PACE_COUNT; i++) {
        test_play p = test_start(TEST_EFFECT("{'name':'late','type':'cue','start':0.5,'value':7,'offset':[1,2]},"
                                             "{'name':'mute','type':'cue','enabled':false},"
                                             "{'name':'soon','type':'cue','start':0.49},{'name':'now','type':'cue'}"));
        p.pose.position[0] = 10;
        told all = play_until(&p, paces[i], 4);
        assert_int_equal(all.count, 4);
        const char *names[] = {"now", "soon", "late"};
        const double times[] = {0, 0.49, 0.5};
        for (int k = 0; k < 3; k++) {
            assert_int_equal(all.events[k].type, AG_EVENT_CUE);
            assert_string_equal(all.events[k].name, names[k]);
            assert_near(all.times[k], times[k], 1e-5);
        }
        assert_near(all.events[2].value, 7, 0);
        assert_xy(all.events[2].position, 11, 2, 1e-5);
        assert_true(all.events[3].type == AG_EVENT_FINISHED && all.events[3].instance.id == p.instance.id);
        ag_restart(p.world, p.instance);
        assert_int_equal(play_until(&p, paces[i], 4).count, 4);
        test_end(&p);
    }
}

static void a_looping_cue_comes_once_in_each_loop(void **state) {
    (void)state;
    for (int i = 0; i < PACE_COUNT; i++) {
        test_play p = test_start(TEST_ONE("cue", "'start':0.1,'loop':0.25"));
        told all = play_until(&p, paces[i], 2);
        assert_int_equal(all.count, 8);
        for (int k = 0; k < 8; k++)
            assert_near(all.times[k], 0.1 + 0.25 * k, 1e-5);
        test_end(&p);
    }
}

static void a_cue_is_where_the_instance_was_at_its_time(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("cue", "'start':0.25"));
    test_step(&p, 0);
    test_step_to(&p, 1, 100, 0);
    assert_xy(ag_get_events(p.world, NULL)->position, 25, 0, 1e-4);
    test_end(&p);
}

/* It meets the floor at x = 7.5 after 0.25 s, or else dies at (18, -24) after 0.6 s. */
#define ROCKET(keys)                                                                                                   \
    "{'name':'rocket','type':'particles','bursts':[{'count':1}],'direction':[3,-4],'speed':50,'lifetime':0.6" keys "}"
#define FLOOR ",'planes':[{'point':[0,-10]}]"

static void a_collision_is_told_once(void **state) {
    (void)state;
    for (int i = 0; i < 2 * PACE_COUNT; i++) {
        test_play p = test_start(TEST_EFFECT(ROCKET(FLOOR ",'collision_events':true,'collision':'%s'")),
                                 i % 2 ? "die" : "bounce");
        told all = play_until(&p, paces[i / 2], 2);
        assert_int_equal(all.count, 2);
        assert_int_equal(all.events[0].type, AG_EVENT_COLLISION);
        assert_string_equal(all.events[0].name, "rocket");
        assert_near(all.times[0], 0.25, 1e-4);
        assert_xy(all.events[0].position, 7.5, -10, 1e-3);
        assert_xy(all.events[0].normal, 0, 1, 1e-6);
        assert_near(all.events[0].value, 40, 1e-3);
        test_end(&p);
    }
}

#define SPARKS(keys) "{'name':'sparks','type':'particles','parent':'rocket','lifetime':9,'speed':10," keys "}"
#define TWO "'bursts':[{'count':2}]"

static void sub_emitters_fire_where_and_when_their_parent_does(void **state) {
    (void)state;
    const struct {
        const char *effect;
        double x, y; /* of the sparks after 1 s */
    } cases[] = {
        {TEST_EFFECT(ROCKET("") "," SPARKS(TWO ",'on':'birth'")), 0, 10},
        {TEST_EFFECT(SPARKS(TWO ",'on':'death'") "," ROCKET("")), 18, -24 + 4},
        {TEST_EFFECT(ROCKET("") "," SPARKS(TWO ",'inherit':0.5")), 18 + 6, -24 + 4 - 8},
        {TEST_EFFECT(ROCKET("") "," SPARKS("'bursts':[{'time':0.3,'count':2}]")), 18, -24 + 1},
        {TEST_EFFECT(ROCKET(FLOOR) "," SPARKS(TWO ",'on':'collision'")), 7.5, -10 + 7.5},
        {TEST_EFFECT(ROCKET(FLOOR ",'collision':'die'") "," SPARKS(TWO)), 7.5, -10 + 7.5},
        {TEST_EFFECT(ROCKET(",'space':'local','offset':[5,0]") "," SPARKS(TWO)), 23, -24 + 4},
    };
    for (int i = 0; i < 7 * PACE_COUNT; i++) {
        test_play p = test_start("%s", cases[i % 7].effect);
        play_until(&p, paces[i / 7], 1);
        assert_int_equal(test_count(&p, NULL), 2);
        assert_xy(test_sprite(&p, "sparks", 1).position, cases[i % 7].x, cases[i % 7].y, 1e-2);
        test_end(&p);
    }
}

static void particles_trail_behind_their_parent_at_their_rate(void **state) {
    (void)state;
    for (int i = 0; i < PACE_COUNT; i++) {
        test_play p = test_start(TEST_EFFECT(ROCKET("") "," SPARKS("'on':'flight','rate':9")));
        play_until(&p, paces[i], 1);
        assert_int_equal(test_count(&p, NULL), 6);
        for (int k = 0; k < 6; k++)
            assert_xy(test_sprite(&p, NULL, k).position, 30 * k / 9.0, -40 * k / 9.0 + 10 * (1 - k / 9.0), 1e-2);
        test_end(&p);
    }
}

#define CHAIN                                                                                                          \
    TEST_EFFECT("{'name':'a','type':'particles','bursts':[{'count':2}],'lifetime':0.25},"                              \
                "{'name':'b','type':'particles','parent':'a','bursts':[{'count':3}],'lifetime':0.25},"                 \
                "{'name':'c','type':'particles','parent':'b','bursts':[{'count':4}],'lifetime':0.5}")

static void an_instance_lasts_until_its_grandchildren_are_gone(void **state) {
    (void)state;
    for (int i = 0; i < PACE_COUNT; i++) {
        test_play p = test_start(CHAIN);
        assert_int_equal(play_until(&p, paces[i], 0.9).count, 0);
        assert_int_equal(test_count(&p, NULL), 24);
        assert_int_equal(play_until(&p, paces[i], 0.1).count, 1);
        assert_false(ag_is_alive(p.world, p.instance));
        test_end(&p);
    }
}

static void clearing_fires_no_sub_emitter(void **state) {
    (void)state;
    test_play p = test_start(CHAIN);
    test_frames(&p, 3);
    ag_clear(p.world, p.instance);
    test_frames(&p, 1);
    assert_int_equal(ag_get_stats(p.world).items, 0);
    test_end(&p);
}

static void a_long_update_and_prewarming_keep_the_children_of_dead_parents(void **state) {
    (void)state;
    const char *text = TEST_EFFECT(
        "{'name':'a','type':'particles','rate':10,'lifetime':0.2,'speed':50,'spread':90,'prewarm':%d},"
        "{'name':'b','type':'particles','parent':'a','bursts':[{'count':2}],'lifetime':1,'speed':9,'spread':360}");
    test_play waited = test_start(text, 0);
    test_play leapt = test_start(text, 0);
    test_play warmed = test_start(text, 5);
    play_until(&waited, paces[0], 5);
    test_step(&leapt, 0);
    test_step(&leapt, 5);
    test_step(&warmed, 0);
    assert_int_equal(test_count(&waited, "b"), 20);
    assert_near(test_difference(test_draw(&leapt), test_draw(&waited)), 0, 1e-3);
    assert_near(test_difference(test_draw(&warmed), test_draw(&waited)), 0, 1e-3);
    test_end(&waited);
    test_end(&leapt);
    test_end(&warmed);
}

static void after_stop_live_particles_still_fire_their_sub_emitters(void **state) {
    (void)state;
    test_play p = test_start(CHAIN);
    test_frames(&p, 1);
    ag_stop(p.world, p.instance);
    test_frames(&p, 40);
    assert_int_equal(test_count(&p, "c"), 24);
    test_end(&p);
}

static void a_cue_waits_out_a_freeze(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("cue", "'start':'2f'"));
    test_frames(&p, 2);
    ag_set_time_scale(p.world, p.instance, 0);
    assert_int_equal(play_until(&p, paces[0], 1).count, 0);
    ag_set_time_scale(p.world, p.instance, 0.5f);
    told all = play_until(&p, paces[0], 1);
    assert_int_equal(all.count, 2);
    assert_near(all.times[0], 2 * TEST_FRAME, 1e-6);
    test_end(&p);
}

static void a_month_of_sub_emitters_and_trails_makes_only_what_shows(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(
        "{'name':'a','type':'particles','rate':100,'lifetime':0.5,'speed':50,'gravity':[0,-400],'planes':[{}]},"
        "{'name':'b','type':'particles','parent':'a','on':'flight','rate':9,'lifetime':0.1},"
        "{'name':'c','type':'particles','parent':'a','bursts':[{'count':2}],'lifetime':0.1},"
        "{'name':'d','type':'ribbon','parent':'a'}"));
    test_step(&p, 0);
    test_step(&p, 30 * 24 * 3600);
    assert_int_equal(test_count(&p, "a"), 50);
    assert_near(test_count(&p, "b"), 50, 5);
    assert_int_equal(test_count(&p, "c"), 20);
    assert_int_equal(ag_get_stats(p.world).dropped_items, 0);
    test_end(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cues_and_the_finish_come_once_and_in_order),
        cmocka_unit_test(a_looping_cue_comes_once_in_each_loop),
        cmocka_unit_test(a_cue_is_where_the_instance_was_at_its_time),
        cmocka_unit_test(a_collision_is_told_once),
        cmocka_unit_test(sub_emitters_fire_where_and_when_their_parent_does),
        cmocka_unit_test(particles_trail_behind_their_parent_at_their_rate),
        cmocka_unit_test(an_instance_lasts_until_its_grandchildren_are_gone),
        cmocka_unit_test(clearing_fires_no_sub_emitter),
        cmocka_unit_test(a_long_update_and_prewarming_keep_the_children_of_dead_parents),
        cmocka_unit_test(after_stop_live_particles_still_fire_their_sub_emitters),
        cmocka_unit_test(a_cue_waits_out_a_freeze),
        cmocka_unit_test(a_month_of_sub_emitters_and_trails_makes_only_what_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
