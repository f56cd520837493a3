/* When and where particles are born. */
#include "play.h"

#include <math.h>

#define PI 3.14159265358979323846
#define MANY 4000

static void the_first_particle_comes_as_soon_as_the_rate_is_above_0(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("particles", "'rate':{'bind':'c0.x','mode':'replace'},'lifetime':99,'speed':1"));
    test_step(&p, 0);
    test_step(&p, 1);
    assert_int_equal(test_count(&p, NULL), 0);
    test_set(&p, "c0.x", 2);
    test_step(&p, 0.25);
    assert_int_equal(test_count(&p, NULL), 1);
    test_set(&p, "c0.x", 10);
    test_step(&p, 0.2);
    const double ages[] = {0.45, 0.15, 0.05};
    assert_int_equal(test_count(&p, NULL), 3);
    for (int i = 0; i < 3; i++)
        assert_near(test_sprite(&p, NULL, i).position[1], ages[i], 1e-5);
    test_end(&p);
}

static void a_rate_is_summed_over_time(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("particles", "'rate':{'keys':[[0,0],[2,100.5]],'over':'time'},'lifetime':99"));
    test_frames(&p, 61);
    assert_int_equal(test_count(&p, NULL), 26);
    test_step(&p, 2);
    assert_int_equal(test_count(&p, NULL), 202);
    test_end(&p);
}

static void a_distance_rate_spaces_particles_along_the_path(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("particles", "'distance_rate':0.25"));
    const double path[] = {0, 0, 1, 3, 3, 17, 21};
    for (int i = 0; i < 7; i++)
        test_step_to(&p, TEST_FRAME, 0.6 * path[i], 0.8 * path[i]);
    assert_int_equal(test_count(&p, NULL), 6);
    for (int i = 0; i < 6; i++)
        assert_xy(test_sprite(&p, NULL, i).position, 2.4 * i, 3.2 * i, 1e-3);
    test_end(&p);
}

static void bursts_repeat_and_the_element_ends_after_the_last(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_ONE("particles", "'lifetime':'1f','bursts':[{'time':'2f','count':3,'every':'4f','repeat':3},"
                                         "{'time':'6f','count':10}]"));
    const int counts[] = {0, 0, 3, 0, 0, 0, 13, 0, 0, 0, 3, 0, 0, 0, 0};
    for (int frame = 0; frame < 15; frame++) {
        test_frames(&p, 1);
        assert_int_equal(test_count(&p, NULL), counts[frame]);
        assert_int_equal(ag_is_alive(p.world, p.instance), frame <= 10);
    }
    test_end(&p);
}

static void a_random_burst_reaches_both_its_ends(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_ONE("particles", "'lifetime':'1f','bursts':[{'count':{'min':2,'max':4},'every':'1f'}]"));
    unsigned seen = 0;
    for (int frame = 0; frame < 60; frame++) {
        test_frames(&p, 1);
        seen |= 1u << test_count(&p, NULL);
    }
    assert_int_equal(seen, 4 + 8 + 16);
    test_end(&p);
}

static void births_past_a_limit_are_counted(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("particles", "'limit':30,'bursts':[{'count':100}]"));
    test_frames(&p, 1);
    assert_int_equal(test_count(&p, NULL), 30);
    assert_int_equal(ag_get_stats(p.world).dropped_items, 70);
    test_play unlimited = test_start(TEST_ONE("particles", "'bursts':[{'count':100000}]"));
    test_frames(&unlimited, 1);
    assert_int_equal(test_count(&unlimited, NULL), 100000);
    test_end(&p);
    test_end(&unlimited);
}

static void prewarming_is_like_having_waited(void **state) {
    (void)state;
    const char *cases[] = {
        "'rate':30,'gravity':[0,-50],'drag':1,'bursts':[{'time':0.2,'count':3,'every':0.4}]",
        "'rate':{'keys':[[0,5],[2,57.3]],'over':'time'}",
        "'rate':30,'gravity':{'keys':[[0,[90,0]],[2,[0,-90]]],'over':'time'}",
        "'rate':30,'loop':0.7,'duration':0.4",
        "'rate':30,'radial':20,'tangential':30,'turbulence':40,'shape':'ring'",
        "'rate':30,'gravity':[0,-200],'planes':[{'point':[0,-10]}]",
    };
    for (int i = 0; i < 6; i++) {
        const char *text =
            TEST_ONE("particles", "'prewarm':%d,'lifetime':{'min':0.5,'max':1.5},'speed':40,'spread':90,%s");
        test_play warmed = test_start(text, 2, cases[i]), waited = test_start(text, 0, cases[i]);
        test_frames(&warmed, 4);
        test_frames(&waited, 124);
        assert_true(test_count(&waited, NULL) > 10);
        double difference = test_difference(test_draw(&warmed), test_draw(&waited));
        if (difference > 0.01)
            fail_msg("%s: off by %g, with %d and %d particles", cases[i], difference, test_count(&warmed, NULL),
                     test_count(&waited, NULL));
        test_end(&warmed);
        test_end(&waited);
    }
}

/* A shape is even if `measure`, the share of it that lies within a point, is even from 0 to 1. */
typedef double measure_fn(const float *point);

static double radius_of(const float *at) {
    return sqrtf(at[0] * at[0] + at[1] * at[1] + at[2] * at[2]);
}

static double off_axis(const float *at) {
    return hypotf(at[0], at[2]);
}

/* These are for a radius of 10, a hole of 5, a length of 20 and an extent of [40, 20, 10]. */
static double of_width(const float *at) {
    return at[0] / 40 + 0.5;
}

static double of_height(const float *at) {
    return at[1] / 20 + 0.5;
}

static double of_depth(const float *at) {
    return at[2] / 10 + 0.5;
}

static double of_box(const float *at) {
    return 2 * fmax(fabs(of_width(at) - 0.5), fmax(fabs(of_height(at) - 0.5), fabs(of_depth(at) - 0.5)));
}

static double of_turn(const float *at) {
    return atan2f(at[0], at[1]) / (2 * PI) + 0.5;
}

static double of_quarter(const float *at) {
    return atan2f(at[0], at[1]) / (PI / 2) + 0.5;
}

static double of_turn_about_y(const float *at) {
    return atan2f(at[0], at[2]) / (2 * PI) + 0.5;
}

static double of_disc(const float *at) {
    return pow(radius_of(at) / 10, 2);
}

static double of_ball(const float *at) {
    return pow(radius_of(at) / 10, 3);
}

static double of_ring(const float *at) {
    return (pow(radius_of(at), 2) - 25) / 75;
}

static double of_length(const float *at) {
    return at[1] / 20;
}

static double of_triangle(const float *at) {
    return pow(of_length(at), 2);
}

static double of_cone(const float *at) {
    return pow(of_length(at), 3);
}

static double of_cones_width(const float *at) {
    return off_axis(at) / (at[1] / 2);
}

static double of_cones_section(const float *at) {
    return pow(of_cones_width(at), 2);
}

static double of_cap(const float *at) {
    return (1 - at[1] / radius_of(at)) / (1 - cos(PI / 4));
}

static double off_line(const float *at) {
    return 1 + fabs(of_width(at) - of_height(at));
}

static double off_ends(const float *at) {
    return off_line(at) * of_box(at);
}

static double off_ground(const float *at) {
    return 1 + at[1];
}

static double off_rims(const float *at) {
    return 2 * fabs(of_ring(at) - 0.5);
}

static double on_top(const float *at) {
    return fabs(of_height(at) - 0.5) > 0.49999;
}

static double on_front(const float *at) {
    return fabs(of_depth(at) - 0.5) > 0.49999;
}

typedef struct shape {
    int dimensions;
    const char *keys;
    measure_fn *even[3];
    measure_fn *one;  /* is 1 for every point */
    measure_fn *part; /* has the mean `share` */
    double share;
} shape;

#define EDGE ",'emit_from':'edge'"

static const shape shapes[] = {
    {2, "'line'", .even = {of_width}, .one = off_line},
    {3, "'line'", .even = {of_depth}, .one = off_line},
    {2, "'line'" EDGE, .one = off_ends, .part = of_width, .share = 0.5},
    {3, "'line'" EDGE, .one = off_ends, .part = of_depth, .share = 0.5},
    {2, "'box'", .even = {of_width, of_height}},
    {3, "'box'", .even = {of_width, of_height, of_depth}},
    {2, "'box'" EDGE, .one = of_box, .part = on_top, .share = 40.0 / 60},
    {3, "'box'" EDGE, .one = of_box, .part = on_top, .share = 400.0 / 1400},
    {3, "'box'" EDGE, .one = of_box, .part = on_front, .share = 800.0 / 1400},
    {2, "'circle'", .even = {of_disc, of_turn}},
    {3, "'circle'", .even = {of_disc, of_turn_about_y}, .one = off_ground},
    {2, "'circle'" EDGE, .even = {of_turn}, .one = of_disc},
    {3, "'circle'" EDGE, .even = {of_turn_about_y}, .one = of_disc},
    {2, "'circle','arc':90", .even = {of_disc, of_quarter}},
    {2, "'sphere'", .even = {of_disc, of_turn}},
    {3, "'sphere'", .even = {of_ball, of_turn, of_turn_about_y}},
    {2, "'sphere'" EDGE, .even = {of_turn}, .one = of_disc},
    {3, "'sphere'" EDGE, .even = {of_height, of_turn_about_y}, .one = of_ball},
    {2, "'ring'", .even = {of_ring, of_turn}},
    {3, "'ring'", .even = {of_ring, of_turn_about_y}, .one = off_ground},
    {2, "'ring'" EDGE, .even = {of_turn}, .one = off_rims, .part = of_ring, .share = 10.0 / 15},
    {3, "'ring'" EDGE, .even = {of_turn_about_y}, .one = off_rims, .part = of_ring, .share = 10.0 / 15},
    {2, "'cone'", .even = {of_triangle, of_cones_width}},
    {3, "'cone'", .even = {of_cone, of_cones_section, of_turn_about_y}},
    {2, "'cone'" EDGE, .even = {of_length}, .one = of_cones_width, .part = of_turn, .share = 0.5},
    {3, "'cone'" EDGE, .even = {of_triangle, of_turn_about_y}, .one = of_cones_width},
    {2, "'point','speed':10,'spread':90", .even = {of_quarter}, .one = of_disc},
    {3, "'point','speed':10,'spread':90", .even = {of_cap, of_turn_about_y}, .one = of_ball},
    {3, "'point','speed':10,'spread':360", .even = {of_height, of_turn_about_y}, .one = of_ball},
};

static void check_even(const shape *s, measure_fn *measure, const ag_sprite *sprites) {
    int fifths[5] = {0};
    for (int i = 0; i < MANY; i++) {
        double share = measure(sprites[i].position);
        if (!(share > -1e-3 && share < 1 + 1e-3))
            fail_msg("%dD %s: a point is outside, at %g", s->dimensions, s->keys, share);
        fifths[(int)(share * 4.99)]++;
    }
    for (int i = 0; i < 5; i++)
        if (fabs(fifths[i] - MANY / 5.0) > 110) /* over 4 standard deviations */
            fail_msg("%dD %s: fifth %d holds %d", s->dimensions, s->keys, i, fifths[i]);
}

static void check_shape(const shape *s, const ag_sprite *sprites) {
    double sum = 0;
    for (int i = 0; i < 3 && s->even[i]; i++)
        check_even(s, s->even[i], sprites);
    for (int i = 0; i < MANY; i++) {
        const float *at = sprites[i].position;
        if ((s->one && !(fabs(s->one(at) - 1) < 1e-3)) || (s->dimensions == 2 && at[2] != 0))
            fail_msg("%dD %s: %g, %g, %g is off the shape", s->dimensions, s->keys, at[0], at[1], at[2]);
        sum += s->part ? s->part(at) : 0;
    }
    assert_near(sum / MANY, s->share, 0.035);
}

static void every_shape_is_filled_evenly(void **state) {
    (void)state;
    for (const shape *s = shapes; s < shapes + sizeof shapes / sizeof *shapes; s++) {
        test_play p = test_start(
            "{'version':1,'dimensions':%d,'elements':[{'name':'e','type':'particles','lifetime':9,"
            "'bursts':[{'count':%d}],'radius':10,'inner_radius':5,'length':20,'extent':[40,20,10],'shape':%s}]}",
            s->dimensions, MANY, s->keys);
        test_step(&p, 0);
        test_step(&p, 1);
        assert_int_equal(test_count(&p, NULL), MANY);
        check_shape(s, test_draw(&p)->sprites);
        test_end(&p);
    }
}

static void outward_speed_points_away_from_the_centre(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_ONE_3D("particles", "'bursts':[{'count':20}],'shape':'sphere','radius':10,'outward':30" EDGE));
    test_step(&p, 0);
    test_step(&p, 0.5);
    for (int i = 0; i < 20; i++)
        assert_near(radius_of(test_sprite(&p, NULL, i).position), 25, 1e-3);
    test_end(&p);
}

static void each_number_of_a_counts_range_is_equally_likely(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("particles", "'bursts':[{'count':8000}],'texture':'builtin:disc','grid':[4,1],"
                                                   "'play':'hold','frame':{'min':0,'max':3}"));
    test_frames(&p, 1);
    const ag_draw_list *list = test_draw(&p);
    int shown[4] = {0};
    for (int i = 0; i < list->sprite_count; i++)
        shown[(list->sprites[i].uv[0] + 1) / 16384]++;
    for (int frame = 0; frame < 4; frame++)
        assert_in_range(shown[frame], 1850, 2150);
    test_end(&p);
}

static void a_full_budget_hides_nothing_that_was_showing(void **state) {
    (void)state;
    test_play p = test_start_in(ag_world_create(&(ag_world_desc){.max_items = 400}),
                                TEST_EFFECT("{'name':'glow','type':'billboard'},{'name':'ship','type':'model'},"
                                            "{'name':'clones','type':'clones','count':4,'delay':0.1},"
                                            "{'name':'bolt','type':'ribbon','form':'beam'}"));
    test_frames(&p, 15);
    ag_effect flood = test_load(p.world, TEST_ONE("particles", "'bursts':[{'count':999}],'lifetime':9"));
    ag_spawn(p.world, flood, &(ag_spawn_desc){.important = true});
    test_frames(&p, 1);
    ag_spawn(p.world, p.effect, NULL);
    test_frames(&p, 30);
    assert_int_equal(ag_get_stats(p.world).items, 400);
    assert_true(test_count(&p, "glow") == 1 && test_count(&p, "ship") == 1 && test_count(&p, "clones") == 2);
    assert_int_equal(test_draw(&p)->index_count, 16 * 6);
    test_end(&p);
}

static void a_flood_does_not_starve_a_trail(void **state) {
    (void)state;
    test_play p =
        test_start_in(ag_world_create(&(ag_world_desc){.max_items = 800}), TEST_ONE("ribbon", "'lifetime':0.3"));
    for (int frame = 0; frame < 300; frame++) {
        if (frame == 30)
            ag_spawn(p.world, test_load(p.world, TEST_ONE("particles", "'rate':9000")), NULL);
        test_step_to(&p, frame % 7 ? 0.01 : 0.05, 20 * frame, 0);
        assert_true(frame < 30 || test_draw(&p)->vertex_count > 30);
    }
    test_end(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_particle_comes_as_soon_as_the_rate_is_above_0),
        cmocka_unit_test(a_rate_is_summed_over_time),
        cmocka_unit_test(a_distance_rate_spaces_particles_along_the_path),
        cmocka_unit_test(bursts_repeat_and_the_element_ends_after_the_last),
        cmocka_unit_test(a_random_burst_reaches_both_its_ends),
        cmocka_unit_test(births_past_a_limit_are_counted),
        cmocka_unit_test(prewarming_is_like_having_waited),
        cmocka_unit_test(every_shape_is_filled_evenly),
        cmocka_unit_test(outward_speed_points_away_from_the_centre),
        cmocka_unit_test(each_number_of_a_counts_range_is_equally_likely),
        cmocka_unit_test(a_full_budget_hides_nothing_that_was_showing),
        cmocka_unit_test(a_flood_does_not_starve_a_trail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
