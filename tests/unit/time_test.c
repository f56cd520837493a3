/* Clocks, the four calls, time scales and very long updates. */
#include "play.h"

#include <math.h>

#define MONTH (30 * 24 * 3600.0)
#define GHOSTS TEST_ONE("afterimage", "'interval':'1f','lifetime':'5f'")
#define FOUNTAIN                                                                                                       \
    TEST_ONE("particles", "'rate':37,'lifetime':{'min':0.4,'max':0.9},'speed':{'min':50,'max':90},'spread':70,"        \
                          "'gravity':[5,-80],'drag':0.7,'spin':40,'bursts':[{'time':0.77,'count':5}],"                 \
                          "'opacity':{'keys':[[0,1],[1,0]]}")

static void the_clock_reads_0_after_a_first_update_of_any_length(void **state) {
    (void)state;
    test_play p = test_start(FOUNTAIN);
    test_step(&p, 5);
    assert_near(test_clock(&p), 0, 0);
    assert_int_equal(test_count(&p, NULL), 1);
    test_step(&p, 0.25);
    assert_near(test_clock(&p), 0.25, 1e-12);
    test_end(&p);
}

static void five_frames_are_five_updates_even_after_a_month(void **state) {
    (void)state;
    const double waits[] = {0, 3600, MONTH}, steps[] = {1.0 / 60, 1.0f / 60};
    for (int i = 0; i < 6; i++) {
        test_play p = test_start(TEST_ONE("afterimage", "'interval':'5f','lifetime':'3f'"));
        test_step(&p, 0);
        test_step(&p, waits[i / 2]);
        for (int frame = 0; frame < 300; frame++) {
            assert_int_equal(test_count(&p, NULL), frame % 5 < 3);
            test_step(&p, steps[i % 2]);
        }
        assert_near(test_clock(&p), waits[i / 2] + 5, 1e-8);
        test_end(&p);
    }
}

static void a_second_is_complete_at_odd_frame_rates(void **state) {
    (void)state;
    for (int rate = 2; rate <= 500; rate++) {
        test_play p = test_start(TEST_ONE("particles", "'rate':10,'lifetime':9"));
        for (int update = 0; update <= rate; update++)
            test_step(&p, 1.0 / rate);
        assert_int_equal(test_count(&p, NULL), 11);
        test_end(&p);
    }
}

static void a_moment_looks_as_sharp_after_a_month(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("particles", "'rate':20,'lifetime':0.2,'speed':100"));
    test_step(&p, 0);
    test_step(&p, MONTH);
    test_frames(&p, 1);
    assert_int_equal(test_count(&p, NULL), 4);
    for (int i = 0; i < 4; i++)
        assert_xy(test_sprite(&p, NULL, i).position, 0, 100 * (TEST_FRAME + (3 - i) * 0.05), 1e-3);
    test_end(&p);
}

static void frames_follow_the_frame_rate_and_registers_are_exact(void **state) {
    (void)state;
    test_play p = test_start("{'version':1,'frame_rate':24,'elements':[{'name':'e','type':'afterimage','interval':'4f',"
                             "'lifetime':{'bind':'c0.x','mode':'replace'}}]}");
    test_set(&p, "c0.x", 2.0f / 24);
    for (int frame = 0; frame < 100; frame++) {
        test_step(&p, 1.0f / 24);
        assert_int_equal(test_count(&p, NULL), frame % 4 < 2);
    }
    test_end(&p);
}

static void milliseconds_are_exact(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("afterimage", "'interval':0.07,'lifetime':0.021"));
    for (int step = 0; step < 500; step++) {
        test_step(&p, 0.007f);
        assert_int_equal(test_count(&p, NULL), step % 10 < 3);
    }
    test_end(&p);
}

static void an_element_emits_from_start_until_its_duration_is_over(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("particles", "'start':'3f','duration':'4f','rate':60,'lifetime':'10f'"));
    const int counts[] = {0, 0, 0, 1, 2, 3, 4, 4, 4, 4, 4, 4, 4, 3, 2, 1, 0};
    for (int frame = 0; frame < 17; frame++) {
        test_frames(&p, 1);
        assert_int_equal(test_count(&p, NULL), counts[frame]);
        assert_int_equal(ag_is_alive(p.world, p.instance), frame < 16);
    }
    test_end(&p);
}

static void a_moment_looks_the_same_at_any_frame_rate(void **state) {
    (void)state;
    test_play usual = test_start(FOUNTAIN);
    for (int frame = 0; frame <= 60; frame++)
        test_step_to(&usual, TEST_FRAME, 2 * frame, 0);
    assert_true(test_count(&usual, NULL) > 20);
    const int rates[] = {1, 7, 30, 144};
    for (int i = 0; i < 4; i++) {
        test_play p = test_start(FOUNTAIN);
        for (int frame = 0; frame <= rates[i]; frame++)
            test_step_to(&p, 1.0 / rates[i], 120.0 * frame / rates[i], 0);
        assert_near(test_difference(test_draw(&p), test_draw(&usual)), 0, 2e-3);
        test_end(&p);
    }
    test_end(&usual);
}

static void an_update_of_0_changes_no_age(void **state) {
    (void)state;
    test_play p = test_start(FOUNTAIN);
    test_play paused = test_start(FOUNTAIN);
    for (int frame = 0; frame < 60; frame++) {
        test_frames(&p, 1);
        test_frames(&paused, 1);
        test_step(&paused, 0);
        assert_near(test_difference(test_draw(&p), test_draw(&paused)), 0, 0);
    }
    test_end(&p);
    test_end(&paused);
}

static void inside_an_update_the_position_moves_and_the_picture_is_the_earlier_one(void **state) {
    (void)state;
    test_play p = test_start(GHOSTS);
    test_step(&p, 0);
    p.pose.scale[0] = -1;
    p.pose.uv[0] = 0.5f;
    p.pose.order = 7;
    test_step_to(&p, 2 * TEST_FRAME, 10, 4);
    ag_sprite inside = test_sprite(&p, NULL, 1), last = test_sprite(&p, NULL, 2);
    assert_xy(inside.position, 5, 2, 1e-5);
    assert_true(inside.size[0] == 32 && inside.uv[0] == 0);
    assert_true(last.size[0] == -32 && last.uv[0] > 32000);
    const ag_run *runs = test_draw(&p)->runs;
    assert_true(runs[0].order == -1 && runs[0].count == 2 && runs[1].order == 6);
    test_end(&p);
}

static void stop_lets_live_items_finish(void **state) {
    (void)state;
    test_play p = test_start(GHOSTS);
    test_frames(&p, 10);
    ag_stop(p.world, p.instance);
    for (int left = 5; left > 0; left--) {
        assert_int_equal(test_count(&p, NULL), left);
        assert_true(ag_is_alive(p.world, p.instance));
        test_frames(&p, 1);
    }
    assert_false(ag_is_alive(p.world, p.instance));
    test_end(&p);
}

static void stop_takes_a_billboard_only_if_it_has_no_duration(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(
        TEST_ELEMENT("endless", "billboard", "'size':4") "," TEST_ELEMENT("timed", "billboard", "'duration':'5f'")));
    test_frames(&p, 1);
    ag_stop(p.world, p.instance);
    test_frames(&p, 4);
    assert_int_equal(test_count(&p, "endless"), 0);
    assert_int_equal(test_count(&p, "timed"), 1);
    test_frames(&p, 1);
    assert_false(ag_is_alive(p.world, p.instance));
    test_end(&p);
}

static void clear_takes_everything_and_emission_goes_on(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT("{'name':'images','type':'afterimage','interval':'4f','lifetime':9},"
                                         "{'name':'sparks','type':'particles','rate':15,'lifetime':9},"
                                         "{'name':'clones','type':'clones','count':1,'delay':'3f'},"
                                         "{'name':'trail','type':'ribbon','lifetime':9}"));
    for (int frame = 0; frame <= 8; frame++)
        test_step_to(&p, TEST_FRAME, frame, 0);
    assert_int_equal(test_count(&p, NULL), 7);
    ag_clear(p.world, p.instance);
    test_step_to(&p, TEST_FRAME, 9, 0);
    assert_int_equal(test_draw(&p)->run_count, 0);
    for (int frame = 10; frame <= 12; frame++)
        test_step_to(&p, TEST_FRAME, frame, 0);
    assert_int_equal(test_count(&p, NULL), 3);
    assert_xy(test_sprite(&p, "images", 0).position, 12, 0, 1e-5);
    assert_xy(test_sprite(&p, "clones", 0).position, 9, 0, 1e-5);
    assert_true(test_draw(&p)->index_count > 0);
    test_end(&p);
}

static void clear_touches_no_other_instance(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("particles", "'bursts':[{'time':0,'count':3}]"));
    ag_spawn(p.world, p.effect, NULL);
    test_frames(&p, 2);
    ag_clear(p.world, p.instance);
    test_frames(&p, 1);
    assert_int_equal(test_count(&p, NULL), 3);
    test_end(&p);
}

static void restart_rewinds_the_clock_and_old_items_go_on_ageing(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("particles", "'bursts':[{'time':0,'count':1}],'speed':60,'lifetime':'10f'"));
    test_frames(&p, 4);
    ag_restart(p.world, p.instance);
    test_frames(&p, 1);
    assert_near(test_clock(&p), 0, 0);
    assert_xy(test_sprite(&p, NULL, 0).position, 0, 4, 1e-4);
    assert_xy(test_sprite(&p, NULL, 1).position, 0, 0, 0);
    test_frames(&p, 10);
    assert_false(ag_is_alive(p.world, p.instance));
    ag_restart(p.world, p.instance);
    test_frames(&p, 1);
    assert_true(ag_is_alive(p.world, p.instance));
    assert_int_equal(test_count(&p, NULL), 1);
    test_end(&p);
}

static void the_later_of_stop_and_restart_wins(void **state) {
    (void)state;
    test_play p = test_start(GHOSTS);
    test_frames(&p, 3);
    ag_stop(p.world, p.instance);
    ag_restart(p.world, p.instance);
    test_frames(&p, 10);
    assert_int_equal(test_count(&p, NULL), 5);
    ag_restart(p.world, p.instance);
    ag_stop(p.world, p.instance);
    test_frames(&p, 10);
    assert_false(ag_is_alive(p.world, p.instance));
    test_end(&p);
}

static void nothing_appears_along_a_teleport(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_EFFECT("{'name':'timed','type':'afterimage','interval':0.004},"
                               "{'name':'spaced','type':'afterimage','spacing':5},"
                               "{'name':'sparks','type':'particles','rate':500,'distance_rate':1,'inherit':1},"
                               "{'name':'clones','type':'clones','count':5,'delay':0.005}"));
    test_frames(&p, 5);
    ag_teleport(p.world, p.instance);
    test_step_to(&p, TEST_FRAME, 1000, 0);
    const ag_draw_list *list = test_draw(&p);
    int arrived = 0;
    for (int i = 0; i < list->sprite_count; i++) {
        assert_true(list->sprites[i].position[0] == 0 || list->sprites[i].position[0] == 1000);
        arrived += list->sprites[i].position[0] == 1000;
    }
    assert_in_range(arrived, 1, 20);
    test_end(&p);
}

static void an_instance_frees_itself_and_its_handle_goes_harmless(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("billboard", "'duration':'2f'"));
    ag_instance loose = ag_spawn(p.world, p.effect, NULL);
    test_frames(&p, 3);
    assert_int_equal(ag_get_stats(p.world).instances, 1);
    ag_instance next = ag_spawn(p.world, p.effect, NULL);
    assert_false(ag_is_alive(p.world, loose) || ag_restart(p.world, loose) || ag_stop(p.world, (ag_instance){0}));
    ag_destroy(p.world, loose);
    test_frames(&p, 1);
    assert_int_equal(test_count(&p, NULL), 1);
    ag_destroy(p.world, next);
    assert_int_equal(test_count(&p, NULL), 0);
    test_end(&p);
}

static void time_scales_multiply(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("particles", "'bursts':[{'time':0,'count':1}],'speed':100,'lifetime':9"));
    ag_instance slow = ag_spawn(p.world, p.effect, &(ag_spawn_desc){.group = 3});
    test_step(&p, 0);
    assert_true(ag_set_world_time_scale(p.world, 2) && ag_set_group_time_scale(p.world, 3, 0.5f) &&
                ag_set_time_scale(p.world, slow, 0.25f));
    test_frames(&p, 60);
    assert_xy(test_sprite(&p, NULL, 0).position, 0, 200, 1e-2);
    assert_xy(test_sprite(&p, NULL, 1).position, 0, 25, 1e-2);
    assert_false(ag_set_world_time_scale(p.world, -1) || ag_set_time_scale(p.world, slow, NAN) ||
                 ag_set_group_time_scale(p.world, AG_GROUP_COUNT, 1));
    test_end(&p);
}

static void a_frozen_instance_waits_while_others_play_on(void **state) {
    (void)state;
    test_play p = test_start(FOUNTAIN);
    test_play unfrozen = test_start(FOUNTAIN);
    ag_camera camera = ag_camera_2d(-999, 999, -999, 999);
    camera.hidden_groups = 2;
    p.camera = &camera;
    ag_spawn(p.world, p.effect, &(ag_spawn_desc){.group = 1});
    for (int round = 0; round < 3; round++) {
        test_frames(&p, 25);
        test_frames(&unfrozen, 25);
        ag_set_group_time_scale(p.world, 0, 0);
        test_frames(&p, 70);
        assert_near(test_difference(test_draw(&p), test_draw(&unfrozen)), 0, 1e-3);
        ag_set_group_time_scale(p.world, 0, 1);
    }
    test_end(&p);
    test_end(&unfrozen);
}

/* Made one by one, these births would pass the world's budget, and take hours. */
static void a_very_long_update_makes_only_what_is_alive_at_its_end(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_EFFECT("{'name':'flow','type':'particles','rate':10000,'lifetime':0.1,'radial':5},"
                               "{'name':'pulse','type':'particles','lifetime':0.1,'bursts':[{'every':0.01,'count':2}]},"
                               "{'name':'looped','type':'particles','lifetime':0.1,'loop':0.02,'bursts':[{'count':3}]},"
                               "{'name':'images','type':'afterimage','interval':0.001,'lifetime':0.05},"
                               "{'name':'counted','type':'afterimage','interval':0.001,'lifetime':1e6,'count':6},"
                               "{'name':'clones','type':'clones','count':4,'sample_rate':1000}"));
    test_step(&p, 0);
    test_step_to(&p, MONTH, 100, 0);
    assert_int_equal(test_count(&p, "flow"), 1000);
    assert_int_equal(test_count(&p, "pulse"), 20);
    assert_int_equal(test_count(&p, "looped"), 15);
    assert_int_equal(test_count(&p, "images"), 50);
    assert_int_equal(test_count(&p, "counted"), 6);
    assert_int_equal(test_count(&p, "clones"), 4);
    assert_int_equal(ag_get_stats(p.world).dropped_items, 0);
    assert_true(ag_get_stats(p.world).memory < 4000000);
    test_end(&p);
}

static void a_loop_rewinds_the_elements_clock(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT("{'name':'blink','type':'billboard','start':'2f','duration':'3f','loop':'5f',"
                                         "'size':{'bind':'1 + 60 * time','mode':'replace'}},"
                                         "{'name':'puff','type':'particles','loop':'5f','lifetime':'2f',"
                                         "'bursts':[{'time':'1f','count':4}]}"));
    for (int frame = 0; frame < 40; frame++) {
        test_frames(&p, 1);
        assert_int_equal(test_count(&p, "puff"), frame % 5 == 1 || frame % 5 == 2 ? 4 : 0);
        assert_int_equal(test_count(&p, "blink"), frame % 5 >= 2);
        if (frame % 5 >= 2)
            assert_near(test_sprite(&p, "blink", 0).size[0], frame % 5 - 1, 1e-4);
        assert_true(ag_is_alive(p.world, p.instance));
    }
    test_end(&p);
}

#define SWITCHED "'enabled':{'bind':'c0.x','mode':'replace'}"

static void a_switched_off_element_bears_nothing_and_owes_nothing(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_EFFECT("{'name':'sparks','type':'particles','rate':60,'lifetime':'5f'," SWITCHED "},"
                               "{'name':'images','type':'afterimage','interval':'1f','lifetime':'5f'," SWITCHED "},"
                               "{'name':'clones','type':'clones','count':1,'delay':'1f'," SWITCHED "},"
                               "{'name':'glow','type':'billboard'," SWITCHED "}"));
    test_set(&p, "c0.x", 1);
    test_frames(&p, 10);
    assert_int_equal(test_count(&p, NULL), 12);
    test_set(&p, "c0.x", 0);
    test_frames(&p, 1);
    assert_int_equal(test_count(&p, NULL), 8);
    test_frames(&p, 20);
    assert_int_equal(test_count(&p, NULL), 0);
    assert_true(ag_is_alive(p.world, p.instance));
    test_set(&p, "c0.x", 1);
    test_frames(&p, 1);
    assert_int_equal(test_count(&p, NULL), 4);
    test_end(&p);
}

static void steady_play_allocates_nothing(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    test_play p = test_start_effect(world, ag_effect_load(world, "tests/support/every_kind.json", NULL));
    ag_effect puff = test_load(world, TEST_ONE("particles", "'bursts':[{'count':20}],'lifetime':0.2,'speed':9"));
    ag_camera camera = ag_camera_2d(-999, 999, -999, 999);
    p.camera = &camera;
    uint64_t settled = 0;
    for (int frame = 0; frame < 3000; frame++) {
        ag_spawn(world, puff, NULL);
        test_step_to(&p, TEST_FRAME, 50 * cos(frame * 0.1), 50 * sin(frame * 0.1));
        assert_true(test_count(&p, NULL) >= 20);
        if (frame == 1500)
            settled = ag_get_stats(world).allocations;
    }
    assert_int_equal(ag_get_stats(world).allocations, settled);
    test_end(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clock_reads_0_after_a_first_update_of_any_length),
        cmocka_unit_test(five_frames_are_five_updates_even_after_a_month),
        cmocka_unit_test(a_moment_looks_as_sharp_after_a_month),
        cmocka_unit_test(frames_follow_the_frame_rate_and_registers_are_exact),
        cmocka_unit_test(milliseconds_are_exact),
        cmocka_unit_test(a_second_is_complete_at_odd_frame_rates),
        cmocka_unit_test(an_element_emits_from_start_until_its_duration_is_over),
        cmocka_unit_test(a_moment_looks_the_same_at_any_frame_rate),
        cmocka_unit_test(an_update_of_0_changes_no_age),
        cmocka_unit_test(inside_an_update_the_position_moves_and_the_picture_is_the_earlier_one),
        cmocka_unit_test(stop_lets_live_items_finish),
        cmocka_unit_test(stop_takes_a_billboard_only_if_it_has_no_duration),
        cmocka_unit_test(clear_takes_everything_and_emission_goes_on),
        cmocka_unit_test(clear_touches_no_other_instance),
        cmocka_unit_test(restart_rewinds_the_clock_and_old_items_go_on_ageing),
        cmocka_unit_test(the_later_of_stop_and_restart_wins),
        cmocka_unit_test(nothing_appears_along_a_teleport),
        cmocka_unit_test(an_instance_frees_itself_and_its_handle_goes_harmless),
        cmocka_unit_test(time_scales_multiply),
        cmocka_unit_test(a_frozen_instance_waits_while_others_play_on),
        cmocka_unit_test(a_very_long_update_makes_only_what_is_alive_at_its_end),
        cmocka_unit_test(a_loop_rewinds_the_elements_clock),
        cmocka_unit_test(a_switched_off_element_bears_nothing_and_owes_nothing),
        cmocka_unit_test(steady_play_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
