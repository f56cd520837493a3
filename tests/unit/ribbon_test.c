/* Trails, swords and beams. On a gentle path, vertices come in pairs across a ribbon, from its head. */
#include "play.h"

#include <math.h>
#include <stdlib.h>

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

/* Three sides of an octagon, which a trail and a chain run along and a sword sweeps. */
static void without_rounding_points_are_joined_by_straight_lines(void **state) {
    (void)state;
    double side = 200 * sin(PI / 8);
    const struct {
        const char *keys;
        double straight, round;
    } cases[] = {{"'lifetime':9,'width':4,'offset':[100,0]}", 4 * 3 * side, 4 * 75 * PI},
                 {"'lifetime':9,'form':'sword','offset':[60,0],'tip':[100,0]}", 3 * 3200 * sin(PI / 4), 2400 * PI},
                 {"'form':'chain','width':4,'parent':'p'},{'name':'p','type':'particles','rate':8,'offset':[100,0]}",
                  4 * 3 * side, 4 * 75 * PI}};
    for (int i = 0; i < 12; i++) {
        bool is_rounded = i & 1;
        test_play p = test_start_in(ag_world_create(&(ag_world_desc){.y_down = i & 2}),
                                    TEST_EFFECT("{'name':'e','type':'ribbon',%s%s"),
                                    is_rounded ? "" : "'rounded':false,", cases[i / 4].keys);
        p.pose.scale[0] = i & 2 ? -1 : 1;
        for (int frame = 0; frame <= 3; frame++) {
            p.pose.rotation = 45 * (float)frame;
            test_step(&p, frame ? 0.125 : 0);
        }
        const ag_draw_list *list = test_draw(&p);
        double area = is_rounded ? cases[i / 4].round : cases[i / 4].straight;
        assert_near(area_of(list), area, area * (is_rounded ? 0.01 : 1e-4));
        assert_int_equal(list->vertex_count == 8, !is_rounded);
        test_end(&p);
    }
}

static void a_curve_is_only_as_fine_as_the_view_shows(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("ribbon", "'lifetime':9,'width':0.1"));
    for (int frame = 0; frame <= 6; frame++)
        test_step_to(&p, 0.125, 100 * cos(frame * PI / 4), 100 * sin(frame * PI / 4));
    int finer = test_draw(&p)->vertex_count;
    for (int height = 1000; height <= 16000; height *= 4) {
        float half = (float)height / 2;
        ag_camera camera = ag_camera_2d(-half, half, -half, half);
        p.camera = &camera;
        const ag_draw_list *list = test_draw(&p);
        for (const ag_vertex *pair = list->vertices; pair < last_pair(list); pair += 2)
            assert_near(hypot(middle(pair, 0) + middle(pair + 2, 0), middle(pair, 1) + middle(pair + 2, 1)) / 2, 100,
                        height / 2000.0);
        assert_true(list->vertex_count < finer);
        finer = list->vertex_count;
    }
    test_end(&p);
}

/* How many triangles lie over a point, nudged off their shared edges. With one, `uv` is the texture's place there. */
static int layers_at(const ag_draw_list *list, double x, double y, double uv[2]) {
    int layers = 0;
    for (int i = 0; i < list->index_count; i += 3) {
        const ag_vertex *corners[3];
        double weights[3];
        for (int k = 0; k < 3; k++)
            corners[k] = &list->vertices[list->indices[i + k]];
        for (int k = 0; k < 3; k++) {
            const float *a = corners[(k + 1) % 3]->position, *b = corners[(k + 2) % 3]->position;
            weights[k] = (a[0] - x - 1.3e-4) * (b[1] - y - 1.7e-4) - (a[1] - y - 1.7e-4) * (b[0] - x - 1.3e-4);
        }
        if (weights[0] * weights[1] <= 0 || weights[0] * weights[2] <= 0)
            continue;
        layers++;
        for (int axis = 0; uv && axis < 2; axis++)
            uv[axis] = (weights[0] * corners[0]->uv[axis] + weights[1] * corners[1]->uv[axis] +
                        weights[2] * corners[2]->uv[axis]) /
                       (weights[0] + weights[1] + weights[2]);
    }
    return layers;
}

/* The share of the covered part of a square around the origin that has more layers than `most`. */
static double share_over(const ag_draw_list *list, double half_side, int most) {
    int covered = 0, over = 0;
    for (int row = -30; row <= 30; row++) {
        for (int column = -30; column <= 30; column++) {
            int layers = layers_at(list, half_side * column / 30, half_side * row / 30, NULL);
            covered += layers > 0;
            over += layers > most;
        }
    }
    assert_true(covered > 50);
    return (double)over / covered;
}

static void a_turn_has_no_gap_spike_or_fold(void **state) {
    (void)state;
    const int steps[] = {1, 15, 120, 1, 15, 120};
    ag_camera wide = ag_camera_2d(-640, 640, -360, 360); /* in which joints are coarser */
    for (int i = 0; i < 6; i++) {
        for (int degrees = -180; degrees <= 180; degrees += 30) {
            double c = cos(degrees * PI / 180), s = sin(degrees * PI / 180);
            test_play p = test_start(TEST_ONE("ribbon", "'lifetime':9,'width':10"));
            p.camera = i < 3 ? NULL : &wide;
            for (int step = -steps[i]; step <= steps[i]; step++) {
                double along = 40.0 * step / steps[i];
                test_step_to(&p, TEST_FRAME, step < 0 ? along : along * c, step < 0 ? 0 : along * s);
            }
            const ag_draw_list *list = test_draw(&p);
            assert_near(share_over(list, 20, abs(degrees) == 180 ? 2 : 1), 0, 0);
            if (abs(degrees) >= 90)
                assert_int_equal(layers_at(list, 8, 0, NULL), 0);
            for (int around = 0; around < 12; around++)
                assert_true(layers_at(list, 3 * cos(around * PI / 6), 3 * sin(around * PI / 6), NULL) > 0);
            test_end(&p);
        }
    }
}

/* Each tooth is two legs of 12 steps. Its sharp joints are outlined one by one, with mitres between them. */
static void sharp_joints_far_apart_join_into_one_even_band(void **state) {
    (void)state;
    const char *const looks[] = {"'width':6", "'width':6,'texture':'builtin:beam'"};
    for (int i = 0; i < 2; i++) {
        test_play p = test_start(TEST_ONE("ribbon", "'lifetime':9,%s"), looks[i]);
        for (int step = 0; step <= 48; step++)
            test_step_to(&p, TEST_FRAME, 2 * step - 48, 6 * abs(step % 24 - 12) - 36);
        const ag_draw_list *list = test_draw(&p);
        assert_near(share_over(list, 50, 1), 0, 0);
        for (int half_step = 1; half_step < 96; half_step++) {
            double uv[2];
            assert_int_equal(layers_at(list, half_step - 48, 3 * abs(half_step % 48 - 24) - 36, uv), 1);
            assert_near(uv[0], 1 - half_step / 96.0, 1e-3);
            assert_near(uv[1], 0.5, 1e-3);
        }
        test_end(&p);
    }
}

static void whole_pixel_steps_make_an_even_band(void **state) {
    (void)state;
    const double slopes[] = {0.07, 0.36, -0.8, 1}, units[] = {1, 1.0 / 32};
    for (int i = 0; i < 16; i++) {
        double slope = slopes[i % 4], unit = units[i / 4 % 2], length = hypot(1, slope), uv[2];
        int steps = i < 8 ? 20 : 120;
        test_play p = test_start(TEST_ONE("ribbon", "'lifetime':9,'width':%g"), 16 * unit);
        for (int step = -steps; step <= steps; step++)
            test_step_to(&p, 0.5 / steps, unit * round(30.0 * step / steps), unit * round(30 * slope * step / steps));
        const ag_draw_list *list = test_draw(&p);
        assert_near(share_over(list, 40 * unit, 1), 0, 0);
        assert_near(area_of(list) / (unit * unit), 16 * 60 * length, 20);
        for (int x = -25; x <= 25; x++) {
            assert_int_equal(layers_at(list, x * unit, x * slope * unit, uv), 1);
            assert_near(16 * uv[1], 8, 0.5);
        }
        test_end(&p);
    }
}

static void trembling_at_rest_adds_nothing(void **state) {
    (void)state;
    const char *const forms[] = {"'width':16", "'form':'sword','offset':[0,-16],'tip':[0,16]"};
    for (int i = 0; i < 2; i++) {
        test_play p = test_start(TEST_ONE("ribbon", "'lifetime':2,%s"), forms[i]);
        for (int frame = -20; frame < 0; frame++)
            test_step_to(&p, TEST_FRAME, 2 * frame, 0);
        for (int frame = 0; frame < 200; frame++) {
            test_step_to(&p, TEST_FRAME, sin(frame * frame), cos(2.4 * frame));
            if (frame < 90)
                assert_near(area_of(test_draw(&p)) / (16 * (i + 1)), 40, 3);
            if (frame < 90 && frame % 8 == 0)
                assert_near(share_over(test_draw(&p), 20, 1), 0, 0.02);
            if (frame > 130)
                assert_int_equal(test_draw(&p)->index_count, 0);
        }
        test_end(&p);
    }
}

static void shaking_by_half_the_width_leaves_no_blot(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("ribbon", "'lifetime':9,'width':8"));
    for (int frame = -20; frame < 120; frame++)
        test_step_to(&p, TEST_FRAME, frame < 0 ? frame : 2 * sin(frame * frame), frame < 0 ? 0 : 2 * cos(2.4 * frame));
    assert_near(area_of(test_draw(&p)), 8 * 20, 64);
    test_end(&p);
}

static void a_circle_narrower_than_the_width_is_an_even_disc(void **state) {
    (void)state;
    for (int steps = 15; steps <= 240; steps *= 4) {
        test_play p = test_start(TEST_ONE("ribbon", "'lifetime':9,'width':20"));
        for (int step = 0; step <= steps; step++)
            test_step_to(&p, 1.0 / steps, 7 * cos(5.5 * step / steps), 7 * sin(5.5 * step / steps));
        const ag_draw_list *list = test_draw(&p);
        assert_near(share_over(list, 20, 1), 0, 0);
        for (int around = 2; around < 10; around++)
            assert_int_equal(layers_at(list, 15 * cos(around / 2.0), 15 * sin(around / 2.0), NULL), 1);
        test_end(&p);
    }
}

static void a_texture_stays_straight_along_a_taper(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_ONE("ribbon", "'lifetime':1,'texture':'builtin:beam','width':{'keys':[[0,80],[1,0]]}"));
    const ag_draw_list *list = run_right(&p, 4);
    for (int x = 10; x < 100; x++) {
        for (int side = -1; side <= 1; side++) {
            double uv[2];
            assert_int_equal(layers_at(list, x, 0.2 * x * side, uv), 1);
            assert_near(uv[0], 1 - x / 100.0, 1e-4);
            assert_near(0.8 * x * uv[1], 0.8 * x * (0.5 + 0.25 * side), 0.3);
        }
    }
    test_end(&p);
}

static void a_texture_stays_straight_across_a_sword(void **state) {
    (void)state;
    test_play p = test_start(
        TEST_ONE("ribbon", "'form':'sword','offset':[5,0],'tip':[50,0],'lifetime':9,'texture':'builtin:beam'"));
    for (int step = 0; step <= 6; step++) {
        p.pose.rotation = 30.0f * (float)step;
        test_frames(&p, 1);
    }
    const ag_draw_list *list = test_draw(&p);
    for (int degrees = 1; degrees < 180; degrees++) {
        double uv[2];
        assert_int_equal(layers_at(list, 20 * cos(degrees * PI / 180), 20 * sin(degrees * PI / 180), uv), 1);
        assert_near(180 * (1 - uv[0]), degrees, 0.6);
    }
    test_end(&p);
}

static void a_trail_is_split_where_its_order_changes(void **state) {
    (void)state;
    for (int jog = 0; jog < 2; jog++) {
        test_play p = test_start(TEST_ONE("ribbon", "'lifetime':9,'width':8"));
        for (int step = -30; step <= 30; step++) {
            p.pose.order = step < -10 ? 3.0f : step < 10 ? 1.0f : 2.0f;
            test_step_to(&p, TEST_FRAME, step, jog * trunc(step / 4.0));
        }
        const ag_draw_list *list = test_draw(&p);
        const double starts[] = {-10, 10, -30};
        assert_int_equal(list->run_count, 3);
        for (int i = 0; i < 3; i++) {
            ag_draw_list piece = {.vertices = list->vertices,
                                  .indices = list->indices + list->runs[i].first,
                                  .index_count = list->runs[i].count};
            assert_near(list->runs[i].order, i + 1, 0);
            for (int x = -29; x < 30; x += 2)
                assert_int_equal(layers_at(&piece, x, jog * x / 4.0, NULL), x > starts[i] && x < starts[i] + 20);
        }
        for (int x = -29; x < 30; x++) {
            double uv[2];
            assert_int_equal(layers_at(list, x, jog * x / 4.0, uv), 1);
            assert_near(uv[0], (30 - x) / 60.0, 0.01);
        }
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

static void beams_stay_whole_across_chunks(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("ribbon", "'form':'beam','segments':20,'tip':[60,0]"));
    for (int i = 1; i < 120; i++)
        ag_spawn(p.world, p.effect, &(ag_spawn_desc){.pose = &(ag_pose){.position = {0, (float)i}}});
    test_frames(&p, 2);
    const ag_draw_list *list = test_draw(&p);
    assert_int_equal(ag_get_stats(p.world).items, 120 * 21);
    assert_int_equal(list->vertex_count, 120 * 42);
    const ag_vertex *pair = list->vertices;
    for (int beam = 0; beam < 120; beam++) {
        for (int point = 0; point <= 20; point++, pair += 2) {
            assert_near(middle(pair, 0), 3 * point, 1e-3);
            assert_near(middle(pair, 1), beam, 1e-3);
        }
    }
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

static void a_zigzag_with_room_for_its_mitres_keeps_its_pairs(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("ribbon", "'form':'beam','offset':[-30,0],'tip':[30,0],'segments':16,'noise':8"));
    int paired = 0;
    for (int i = 0; i < 20; i++) {
        test_step(&p, 0.1);
        paired += test_draw(&p)->vertex_count == 2 * 17;
        assert_near(share_over(test_draw(&p), 30, 1), 0, 0);
    }
    assert_true(paired >= 17);
    test_end(&p);
}

static void wide_lightning_does_not_fold(void **state) {
    (void)state;
    test_play p = test_start(
        TEST_ONE("ribbon", "'form':'beam','offset':[-40,0],'tip':[40,0],'segments':40,'noise':10,'width':12"));
    for (int i = 0; i < 20; i++) {
        test_step(&p, 0.1);
        assert_near(share_over(test_draw(&p), 40, 1), 0, 0.005);
    }
    test_end(&p);
}

/* The camera is at z = 100 and looks at the origin. Moves the vertices to where they are seen on the plane z = 0. */
static ag_draw_list as_seen(const ag_draw_list *list, ag_vertex *vertices, int room) {
    assert_true(list->vertex_count <= room);
    for (int i = 0; i < list->vertex_count; i++) {
        vertices[i] = list->vertices[i];
        assert_true(vertices[i].position[2] < 100);
        for (int axis = 0; axis < 2; axis++)
            vertices[i].position[axis] *= 100 / (100 - vertices[i].position[2]);
    }
    return (ag_draw_list){.vertices = vertices, .indices = list->indices, .index_count = list->index_count};
}

static void a_wide_trail_that_turns_from_or_past_the_camera_does_not_fold(void **state) {
    (void)state;
    ag_camera camera = ag_camera_3d((const float[]){0, 0, 100}, (const float[]){0, 0, 0}, 60, 1, 1, 1000);
    static ag_vertex vertices[4096];
    for (int i = 0; i < 6; i++) {
        int steps = 15 << (i / 2 * 2), is_towards = i % 2;
        test_play p = test_start(TEST_ONE_3D("ribbon", "'lifetime':9,'width':16"));
        p.camera = &camera;
        for (int step = 0; step <= steps; step++) {
            double t = (double)step / steps, turn = fmin(3 * t, PI / 2);
            p.pose.position[2] = (float)((is_towards ? 200 : -200) * t * t * t);
            test_step_to(&p, 1.0 / steps, 40 * sin(turn) - 40, -12 * t);
        }
        ag_draw_list seen = as_seen(test_draw(&p), vertices, 4096);
        assert_near(share_over(&seen, 50, 1), 0, 0.005);
        assert_int_equal(layers_at(&seen, 0, -30, NULL), is_towards);
        test_end(&p);
    }
}

/* From -1 to 1. */
static double scatter(uint32_t *seed) {
    *seed = *seed * 1664525u + 1013904223u;
    return (*seed >> 8) / 8388608.0 - 1;
}

static void no_path_throws_a_vertex_far_from_itself(void **state) {
    (void)state;
    const double widths[] = {0, 0.01, 1, 5, 40, 1e4};
    ag_camera camera = ag_camera_3d((const float[]){0, 0, 8}, (const float[]){0, 0, 0}, 60, 1, 0.1f, 1000);
    for (uint32_t i = 0; i < 72; i++) {
        uint32_t seed = i;
        bool is_3d = i / 6 % 2;
        double width = widths[i % 6], inertia = floor(i / 12.0) / 5.5, path[80][3] = {{0}}, step[3] = {0};
        test_play p = test_start("{'version':1,'dimensions':%d,'elements':[{'name':'e','type':'ribbon','lifetime':1,"
                                 "'texture':'builtin:beam','width':{'keys':[[0,%g],[1,%g]]}}]}",
                                 2 + is_3d, width, i % 5 ? width : 0);
        p.camera = is_3d ? &camera : NULL;
        for (int frame = 1; frame < 80; frame++) {
            for (int axis = 0; axis < 2 + is_3d; axis++) {
                step[axis] = inertia * step[axis] + (1 - inertia) * round(2 * scatter(&seed));
                p.pose.position[axis] = (float)(path[frame][axis] = path[frame - 1][axis] + step[axis]);
            }
            test_frames(&p, 1);
        }
        const ag_draw_list *list = test_draw(&p);
        for (const ag_vertex *vertex = list->vertices; vertex < list->vertices + list->vertex_count; vertex++) {
            const float *at = vertex->position;
            double nearest = INFINITY;
            for (int frame = 1; frame < 80; frame++)
                nearest =
                    fmin(nearest, hypot(hypot(at[0] - path[frame][0], at[1] - path[frame][1]), at[2] - path[frame][2]));
            assert_true(nearest < 2 + (is_3d ? 3.5 : 1) * width);
            assert_near(vertex->uv[0], 0.5, 0.501);
            assert_near(vertex->uv[1], 0.5, 0.5);
        }
        test_end(&p);
    }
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
        cmocka_unit_test(without_rounding_points_are_joined_by_straight_lines),
        cmocka_unit_test(a_curve_is_only_as_fine_as_the_view_shows),
        cmocka_unit_test(a_turn_has_no_gap_spike_or_fold),
        cmocka_unit_test(sharp_joints_far_apart_join_into_one_even_band),
        cmocka_unit_test(whole_pixel_steps_make_an_even_band),
        cmocka_unit_test(trembling_at_rest_adds_nothing),
        cmocka_unit_test(shaking_by_half_the_width_leaves_no_blot),
        cmocka_unit_test(a_circle_narrower_than_the_width_is_an_even_disc),
        cmocka_unit_test(a_texture_stays_straight_along_a_taper),
        cmocka_unit_test(a_texture_stays_straight_across_a_sword),
        cmocka_unit_test(a_trail_is_split_where_its_order_changes),
        cmocka_unit_test(a_zigzag_with_room_for_its_mitres_keeps_its_pairs),
        cmocka_unit_test(wide_lightning_does_not_fold),
        cmocka_unit_test(a_wide_trail_that_turns_from_or_past_the_camera_does_not_fold),
        cmocka_unit_test(a_sword_sweeps_a_ring_at_any_frame_rate),
        cmocka_unit_test(a_beam_joins_two_registers),
        cmocka_unit_test(beams_stay_whole_across_chunks),
        cmocka_unit_test(lightning_strays_within_its_noise_and_changes_at_its_rate),
        cmocka_unit_test(no_path_throws_a_vertex_far_from_itself),
        cmocka_unit_test(in_3d_a_ribbon_turns_its_face_to_the_camera),
        cmocka_unit_test(each_particle_draws_its_own_trail),
        cmocka_unit_test(a_particles_trail_keeps_its_length_through_jitter_and_a_stall),
        cmocka_unit_test(a_trail_follows_a_register_through_uneven_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
