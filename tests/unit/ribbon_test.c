/* Trails, swords and beams. Vertices come in pairs across a ribbon, from its head. */
#include "play.h"

#include <math.h>

#define PI 3.14159265358979323846

static double middle(const ag_vertex *pair, int axis) {
    return (pair[0].position[axis] + pair[1].position[axis]) / 2.0;
}

static double width_of(const ag_vertex *pair) {
    const float *a = pair[0].position, *b = pair[1].position;
    return hypotf(hypotf(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static const ag_vertex *last_pair(const ag_draw_list *list) {
    assert_true(list->vertex_count >= 4);
    return list->vertices + list->vertex_count - 2;
}

/* In x and y, of all the triangles. */
static double area_of(const ag_draw_list *list) {
    double area = 0;
    for (int i = 0; i < list->index_count; i += 3) {
        const float *a = list->vertices[list->indices[i]].position, *b = list->vertices[list->indices[i + 1]].position,
                    *c = list->vertices[list->indices[i + 2]].position;
        area += fabs((double)(b[0] - a[0]) * (c[1] - a[1]) - (double)(b[1] - a[1]) * (c[0] - a[0])) / 2;
    }
    return area;
}

/* One second at 100 units a second. */
static const ag_draw_list *run_right(test_play *p, int fps) {
    for (int frame = 0; frame <= fps; frame++)
        test_step_to(p, 1.0 / fps, 100.0 * frame / fps, 0);
    return test_draw(p);
}

static void a_trail_is_as_long_as_its_lifetime_at_any_frame_rate(void **state) {
    (void)state;
    const int rates[] = {1, 2, 7, 60, 144};
    for (int i = 0; i < 5; i++) {
        test_play p = test_start(TEST_ONE("ribbon", "'lifetime':0.33,'width':6"));
        const ag_draw_list *list = run_right(&p, rates[i]);
        assert_near(middle(list->vertices, 0), 100, 1e-3);
        assert_near(middle(last_pair(list), 0), 67, 1e-3);
        assert_near(area_of(list), 33 * 6, 0.01);
        test_end(&p);
    }
}

static void a_trail_keeps_its_length_through_uneven_frames(void **state) {
    (void)state;
    const double steps[] = {0.004, 0.05, 0.016, 0.02, 0, 0.3, 0.001};
    test_play p = test_start(TEST_ONE("ribbon", "'lifetime':0.2,'width':1"));
    test_step(&p, 0);
    double time = 0;
    for (int i = 0; i < 140; i++) {
        double dt = i % 21 == 5 ? steps[5] : steps[i % 7] / 4;
        time += dt;
        test_step_to(&p, dt, 100 * time, 0);
        assert_near(area_of(test_draw(&p)), fmin(100 * time, 20), 0.01);
    }
    test_end(&p);
}

static void width_colour_and_texture_run_along_a_trail(void **state) {
    (void)state;
    const int rates[] = {60, 7};
    for (int i = 0; i < 2; i++) {
        test_play p = test_start(
            TEST_ONE("ribbon", "'lifetime':0.5,'width':{'keys':[[0,10],[1,0]]},'opacity':{'keys':[[0,1],[1,0]]}"));
        const ag_draw_list *list = run_right(&p, rates[i]);
        for (const ag_vertex *pair = list->vertices; pair <= last_pair(list); pair += 2) {
            double life = (100 - middle(pair, 0)) / 50;
            assert_near(width_of(pair), 10 * (1 - life), 1e-3);
            assert_near(pair->paint.color[3], 255 * (1 - life), 1);
            assert_xy(pair[0].uv, life, 0, 1e-4);
            assert_xy(pair[1].uv, life, 1, 1e-4);
        }
        test_end(&p);
    }
}

static void a_tiled_texture_repeats_by_length_and_scrolls_from_the_head(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("ribbon", "'lifetime':0.5,'tile':20,'scroll':2.25"));
    const ag_draw_list *list = run_right(&p, 60);
    assert_near(remainder(list->vertices->uv[0], 1), -0.25, 1e-4);
    assert_near(last_pair(list)->uv[0] - list->vertices->uv[0], 2.5, 1e-4);
    test_end(&p);
}

static void a_stopped_trail_shrinks_to_its_head_and_goes(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("ribbon", "'lifetime':0.5,'width':1"));
    run_right(&p, 60);
    ag_stop(p.world, p.instance);
    test_frames(&p, 18);
    assert_near(area_of(test_draw(&p)), 20, 0.01);
    test_frames(&p, 12);
    assert_int_equal(test_draw(&p)->run_count, 0);
    test_frames(&p, 2);
    assert_false(ag_is_alive(p.world, p.instance));
    test_end(&p);
}

static void a_teleport_breaks_a_trail(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("ribbon", "'lifetime':9,'width':1"));
    run_right(&p, 10);
    ag_teleport(p.world, p.instance);
    test_step_to(&p, 0.1, 500, 500);
    test_step_to(&p, 0.1, 520, 500);
    assert_near(area_of(test_draw(&p)), 100 + 20, 0.01);
    test_end(&p);
}

static void trails_of_two_instances_stay_apart(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("ribbon", "'lifetime':9,'width':1"));
    ag_instance other = ag_spawn(p.world, p.effect, &(ag_spawn_desc){.seed = 1});
    for (int frame = 0; frame <= 10; frame++) {
        ag_set_pose(p.world, other, &(ag_pose){.position = {500, (float)frame}});
        test_step_to(&p, TEST_FRAME, 2 * frame, 0);
    }
    assert_near(area_of(test_draw(&p)), 10 + 20, 0.01);
    test_end(&p);
}

/* Straight lines between points 45 degrees apart would fall 7.6 short of the circle. */
static void a_circle_stays_round_at_8_fps(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("ribbon", "'lifetime':9,'width':4"));
    for (int frame = 0; frame <= 6; frame++)
        test_step_to(&p, 0.125, 100 * cos(frame * PI / 4), 100 * sin(frame * PI / 4));
    const ag_draw_list *list = test_draw(&p);
    for (const ag_vertex *pair = list->vertices; pair < last_pair(list); pair += 2)
        assert_near(hypot(middle(pair, 0) + middle(pair + 2, 0), middle(pair, 1) + middle(pair + 2, 1)) / 2, 100, 0.5);
    assert_near(area_of(list), 4 * 150 * PI, 10);
    test_end(&p);
}

static void joints_have_no_gaps_or_spikes(void **state) {
    (void)state;
    for (int degrees = 0; degrees <= 180; degrees += 15) {
        test_play p = test_start(TEST_ONE("ribbon", "'lifetime':9,'width':10"));
        test_step_to(&p, TEST_FRAME, -100, 0);
        test_step_to(&p, TEST_FRAME, 0, 0);
        test_step_to(&p, TEST_FRAME, 0, 0);
        test_step_to(&p, TEST_FRAME, 100 * cos(degrees * PI / 180), 100 * sin(degrees * PI / 180));
        const ag_draw_list *list = test_draw(&p);
        assert_int_equal(list->index_count, 3 * (list->vertex_count - 2));
        assert_true(area_of(list) > 1999);
        for (const ag_vertex *pair = list->vertices; pair <= last_pair(list); pair += 2)
            assert_near(width_of(pair), 12.1, 2.11);
        test_end(&p);
    }
}

static void a_sword_sweeps_a_ring_at_any_frame_rate(void **state) {
    (void)state;
    const int steps[] = {4, 30};
    for (int i = 0; i < 2; i++) {
        test_play p = test_start(TEST_ONE("ribbon", "'form':'sword','offset':[10,0],'tip':[50,0],'lifetime':9"));
        for (int step = 0; step <= steps[i]; step++) {
            p.pose.rotation = 180.0f * (float)step / (float)steps[i];
            test_frames(&p, 1);
        }
        const ag_draw_list *list = test_draw(&p);
        assert_xy(list->vertices[0].position, -50, 0, 1e-3);
        assert_xy(list->vertices[1].position, -10, 0, 1e-3);
        assert_near(area_of(list), PI / 2 * (50 * 50 - 10 * 10), 20);
        test_end(&p);
    }
}

#define BEAM                                                                                                           \
    "'form':'beam','segments':20,'width':2,'position':{'bind':'c0','mode':'replace'},'to':{'bind':'c1','mode':'"       \
    "replace'}"

static void a_beam_joins_two_registers(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("ribbon", BEAM));
    test_frames(&p, 2);
    test_set(&p, "c0", 10, 10);
    test_set(&p, "c1", 70, 90);
    test_frames(&p, 1);
    const ag_draw_list *list = test_draw(&p);
    assert_int_equal(list->vertex_count, 42);
    for (int i = 0; i <= 20; i++) {
        assert_near(middle(list->vertices + 2 * i, 0), 10 + 3 * i, 1e-3);
        assert_near(middle(list->vertices + 2 * i, 1), 10 + 4 * i, 1e-3);
    }
    assert_near(area_of(list), 200, 0.01);
    test_end(&p);
}

static void lightning_strays_within_its_noise_and_changes_at_its_rate(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("ribbon", BEAM ",'noise':10,'noise_rate':20"));
    test_set(&p, "c1", 400, 0);
    double last = 0;
    for (int frame = 0; frame < 30; frame++) {
        test_frames(&p, 1);
        const ag_draw_list *list = test_draw(&p);
        double farthest = 0;
        for (const ag_vertex *pair = list->vertices; pair <= last_pair(list); pair += 2)
            farthest = fmax(farthest, fabs(middle(pair, 1)));
        assert_near(farthest, 5.5, 4.5);
        assert_int_equal(farthest != last, frame % 3 == 0);
        assert_near(middle(list->vertices, 1), 0, 1e-4);
        assert_near(middle(last_pair(list), 1), 0, 1e-4);
        last = farthest;
    }
    test_end(&p);
}

static void in_3d_a_ribbon_turns_its_face_to_the_camera(void **state) {
    (void)state;
    ag_camera above = ag_camera_3d((const float[]){50, 200, 0}, (const float[]){50, 0, 0}, 60, 1, 1, 1000);
    test_play p = test_start(TEST_ONE_3D("ribbon", "'width':6"));
    p.camera = &above;
    const ag_draw_list *list = run_right(&p, 10);
    for (const ag_vertex *pair = list->vertices; pair <= last_pair(list); pair += 2)
        assert_near(fabsf(pair[0].position[2] - pair[1].position[2]), 6, 1e-4);
    test_end(&p);
}

static void each_particle_draws_its_own_trail(void **state) {
    (void)state;
    const int rates[] = {60, 5};
    for (int i = 0; i < 2; i++) {
        test_play p = test_start(
            TEST_EFFECT("{'name':'a','type':'particles','bursts':[{'time':0.05,'count':5}],'speed':100,'spread':360},"
                        "{'name':'b','type':'ribbon','parent':'a','lifetime':0.3,'width':2}"));
        for (int frame = 0; frame <= rates[i] / 5; frame++)
            test_step(&p, 1.0 / rates[i]);
        assert_near(area_of(test_draw(&p)), 5 * 15 * 2, 0.05);
        for (int frame = 0; frame < rates[i]; frame++)
            test_step(&p, 1.0 / rates[i]);
        assert_int_equal(test_count(&p, "a"), 0);
        assert_near(area_of(test_draw(&p)), 5 * 15 * 2, 0.05);
        test_end(&p);
    }
}

static void a_particles_trail_keeps_its_length_through_jitter_and_a_stall(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_EFFECT("{'name':'a','type':'particles','bursts':[{'count':1}],'speed':100,'lifetime':9},"
                               "{'name':'b','type':'ribbon','parent':'a','lifetime':0.2,'width':1}"));
    test_step(&p, 0.008);
    for (int i = 1; i < 100; i++) {
        test_step(&p, i % 40 == 0 ? 0.5 : i % 7 == 0 ? 0.011 : 0.008);
        assert_near(area_of(test_draw(&p)), fmin(100 * test_clock(&p), 20), 0.01);
    }
    test_end(&p);
}

static void a_trail_follows_a_register_through_uneven_frames(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("ribbon", "'lifetime':0.2,'width':1,'position':{'bind':'c0','mode':'replace'}"));
    test_step(&p, 0);
    for (int i = 1; i < 100; i++) {
        double dt = i % 7 == 0 ? 0.02 : 0.008;
        test_set(&p, "c0.x", (float)(100 * (test_clock(&p) + dt)));
        test_step(&p, dt);
        assert_near(area_of(test_draw(&p)), fmin(100 * test_clock(&p), 20), 2);
    }
    test_end(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trail_is_as_long_as_its_lifetime_at_any_frame_rate),
        cmocka_unit_test(a_trail_keeps_its_length_through_uneven_frames),
        cmocka_unit_test(width_colour_and_texture_run_along_a_trail),
        cmocka_unit_test(a_tiled_texture_repeats_by_length_and_scrolls_from_the_head),
        cmocka_unit_test(a_stopped_trail_shrinks_to_its_head_and_goes),
        cmocka_unit_test(a_teleport_breaks_a_trail),
        cmocka_unit_test(trails_of_two_instances_stay_apart),
        cmocka_unit_test(a_circle_stays_round_at_8_fps),
        cmocka_unit_test(joints_have_no_gaps_or_spikes),
        cmocka_unit_test(a_sword_sweeps_a_ring_at_any_frame_rate),
        cmocka_unit_test(a_beam_joins_two_registers),
        cmocka_unit_test(lightning_strays_within_its_noise_and_changes_at_its_rate),
        cmocka_unit_test(in_3d_a_ribbon_turns_its_face_to_the_camera),
        cmocka_unit_test(each_particle_draws_its_own_trail),
        cmocka_unit_test(a_particles_trail_keeps_its_length_through_jitter_and_a_stall),
        cmocka_unit_test(a_trail_follows_a_register_through_uneven_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
