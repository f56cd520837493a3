/* With steady constants, a moment looks the same at any frame rate. */
#include "match.h"
#include "play.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define JITTERY 0
#define FLOOR "'gravity':[0,-600],'planes':[{'point':[0,-10]}]"

static const int rates[] = {30, 60, 144, JITTERY};

typedef struct runner {
    test_play play;
    int rate;
    double time, speed;
    uint32_t random;
    int events;
} runner;

static runner start_running(test_play play, int rate, double speed) {
    runner run = {.play = play, .rate = rate, .speed = speed, .random = 7};
    test_step(&run.play, 0);
    return run;
}

/* The time is a multiple of a sixth of a second, which all of the rates divide. */
static void run_to(runner *run, double time) {
    while (run->time < time - 1e-9) {
        double dt = run->rate ? 1.0 / run->rate : fmin((2 + test_random(&run->random, 40)) / 1200.0, time - run->time);
        run->time += dt;
        test_step_to(&run->play, dt, run->time * run->speed, 0);
        int count;
        ag_get_events(run->play.world, &count);
        run->events += count;
    }
}

typedef struct gap {
    double place, size, color;
    int missing; /* the most items of an element that only one list has */
} gap;

static void widen(double *most, double difference) {
    *most = isnan(difference) ? INFINITY : fmax(*most, fabs(difference));
}

static double distance(const float a[3], const float b[3]) {
    return hypotf(hypotf(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static bool is_like(const ag_run *run, const ag_run *other) {
    return run->kind == other->kind && strcmp(run->element, other->element) == 0;
}

/* From each vertex of a's ribbon to the nearest edge of b's. */
static void compare_strips(gap *found, const ag_draw_list *a, const ag_run *run, const ag_draw_list *b,
                           const ag_run *other) {
    for (int i = run->first; i < run->first + run->count; i += 1 + run->count / 30) {
        const float *point = a->vertices[a->indices[i]].position;
        double nearest = INFINITY;
        for (int tried = 0; tried < other->count && nearest > 1e-3; tried++) {
            int k = (i - run->first + tried) % other->count;
            const float *from = b->vertices[b->indices[other->first + k]].position;
            const float *to = b->vertices[b->indices[other->first + k - k % 3 + (k + 1) % 3]].position;
            double along = 0, length = distance(from, to);
            for (int axis = 0; axis < 3 && length > 0; axis++)
                along += (point[axis] - from[axis]) * (to[axis] - from[axis]) / (length * length);
            float foot[3];
            for (int axis = 0; axis < 3; axis++)
                foot[axis] = from[axis] + (to[axis] - from[axis]) * (float)fmin(fmax(along, 0), 1);
            nearest = fmin(nearest, distance(point, foot));
        }
        widen(&found->place, nearest);
    }
}

/* Each of a's sprites is paired with the one of b's that is most like it, since two that were born at almost the same
 * moment may swap. */
static void compare_sprites(gap *found, const ag_draw_list *a, const ag_run *run, const ag_draw_list *b,
                            const ag_run *other) {
    found->missing = (int)fmax(found->missing, abs(run->count - other->count));
    for (int i = 0; i < run->count && run->count <= other->count; i++) {
        const ag_sprite *one = &a->sprites[run->first + i], *best = NULL;
        double least = INFINITY;
        for (int k = 0; k < other->count && least > 0.01; k++) {
            const ag_sprite *two = &b->sprites[other->first + (i + k) % other->count];
            double unlike = distance(one->position, two->position) + fabs((double)one->size[1] - two->size[1]) +
                            abs(one->paint.color[3] - two->paint.color[3]) / 255.0;
            best = unlike < least ? two : best;
            least = fmin(least, unlike);
        }
        assert_non_null(best);
        widen(&found->place, distance(one->position, best->position));
        widen(&found->size, one->size[1] - best->size[1]);
        widen(&found->color, one->paint.color[3] - best->paint.color[3]);
    }
}

static void compare_lists(gap *found, const ag_draw_list *a, const ag_draw_list *b) {
    for (const ag_run *run = a->runs; run && run < a->runs + a->run_count; run++) {
        const ag_run *other = b->runs;
        while (other && other < b->runs + b->run_count && !is_like(run, other))
            other++;
        if (!other || other == b->runs + b->run_count)
            found->missing = (int)fmax(found->missing, run->kind == AG_RUN_STRIPS ? 1 : run->count);
        else
            (run->kind == AG_RUN_STRIPS ? compare_strips : compare_sprites)(found, a, run, b, other);
    }
}

static test_play start_file(const char *name) {
    char path[100];
    snprintf(path, sizeof path, "effects/%s.json", name);
    ag_world *world = ag_world_create(&(ag_world_desc){.read_mesh = test_read_any_mesh});
    ag_effect effect = ag_effect_load(world, path, NULL);
    assert_true(effect.id);
    return test_start_effect(world, effect);
}

/* Most agree to rounding. Forces and rates that vary are sampled once a step, and a trail has one point an update, so
 * effects with those are allowed more. */
static const struct {
    const char *name;
    double speed, place;
    int missing;
} gallery[] = {
    {"campfire", 0, 0.15, 0},        {"charge_aura", 0, 0.01, 0},
    {"coin_pickup", 0, 0.01, 0},     {"dash_trail", 200, 0.01, 0},
    {"engine_exhaust", 90, 0.01, 0}, {"explosion", 0, 0.2, 0},
    {"fireworks", 0, 0.1, 0},        {"five_copy_trail", 200, 0.01, 0},
    {"flicker_trail", 200, 0.01, 0}, {"heal", 0, 0.8, 0},
    {"hit_spark", 0, 0.01, 0},       {"homing_missile", 0, 1.2, 0},
    {"landing_dust", 0, 0.01, 0},    {"lightning_beam", 0, 0.01, 0},
    {"magic_circle", 0, 0.03, 0},    {"rain", 0, 0.01, 0},
    {"rainbow_trail", 200, 0.01, 0}, {"shadow_clones", 200, 0.01, 0},
    {"pixel_burst", 0, 0.03, 0},     {"shield_3d", 0, 0.01, 0},
    {"sword_slash", 0, 2, 0},        {"teleport_dissolve", 0, 0.01, 0},
    {"thruster_3d", 3, 0.01, 0},     {"ground_blast", 0, 0.01, 0},
    {"bonfire_3d", 0, 0.01, 0},      {"meteor_strike", 0, 1.2, 0},
    {"sword_combo", 0, 0.01, 0},     {"portal", 0, 0.01, 0},
    {"frost_nova", 0, 0.01, 0},
};

static void the_gallery_looks_the_same(void **state) {
    (void)state;
    int failures = 0;
    for (size_t i = 0; i < sizeof gallery / sizeof *gallery; i++) {
        gap found = {0};
        for (size_t r = 0; r < sizeof rates / sizeof *rates; r++) {
            runner fine = start_running(start_file(gallery[i].name), 240, gallery[i].speed);
            runner run = start_running(start_file(gallery[i].name), rates[r], gallery[i].speed);
            /* Whose turn it is to flicker does depend on the frame rate. */
            ag_set_reduced_flashing(fine.play.world, true);
            ag_set_reduced_flashing(run.play.world, true);
            for (int sixth = 1; sixth <= 12; sixth++) {
                run_to(&fine, sixth / 6.0);
                run_to(&run, sixth / 6.0);
                compare_lists(&found, test_draw(&run.play), test_draw(&fine.play));
                compare_lists(&found, test_draw(&fine.play), test_draw(&run.play));
            }
            assert_int_equal(run.events, fine.events);
            test_end(&fine.play);
            test_end(&run.play);
        }
        if (found.place <= gallery[i].place && found.size <= gallery[i].place && found.color <= 1 &&
            found.missing <= gallery[i].missing)
            continue;
        print_error("%s: places differ by %g, sizes by %g, alphas by %g, and counts by %d\n", gallery[i].name,
                    found.place, found.size, found.color, found.missing);
        failures++;
    }
    assert_int_equal(failures, 0);
}

static void assert_alike(const char *text, double seconds, double speed, double tolerance) {
    runner fine = start_running(test_start("%s", text), 240, speed);
    run_to(&fine, seconds);
    assert_true(test_draw(&fine.play)->run_count > 0);
    const int all_rates[] = {1, 30, 60, 144, JITTERY};
    for (size_t r = 0; r < sizeof all_rates / sizeof *all_rates; r++) {
        runner run = start_running(test_start("%s", text), all_rates[r], speed);
        gap found = {0};
        run_to(&run, seconds);
        compare_lists(&found, test_draw(&run.play), test_draw(&fine.play));
        compare_lists(&found, test_draw(&fine.play), test_draw(&run.play));
        if (found.place > tolerance || found.missing || run.events != fine.events)
            fail_msg("at %d fps, places differ by %g and counts by %d, with %d events for %d", all_rates[r],
                     found.place, found.missing, run.events, fine.events);
        test_end(&run.play);
    }
    test_end(&fine.play);
}

#define BALLS "'bursts':[{'count':50}],'lifetime':9,'speed':{'min':50,'max':200},'spread':120,'collision_events':true,"

static void bounces_are_the_same(void **state) {
    (void)state;
    assert_alike(TEST_ONE("particles", BALLS "'bounce':0.6,'friction':0.2," FLOOR), 2, 0, 0.01);
    assert_alike(TEST_ONE("particles", BALLS "'bounce':0.5,'friction':0.1,'drag':1.5," FLOOR), 2, 0, 0.1);
    assert_alike(TEST_ONE("particles", BALLS "'bounce':0.8,'gravity':[0,-300],'planes':[{'point':[0,-10]},"
                                             "{'point':[20,0],'normal':[-1,0]},{'point':[-5,0],'normal':[1,0]}]"),
                 2, 0, 0.05);
    assert_alike(TEST_ONE_3D("particles", BALLS "'bounce':0.3,'gravity':[0,-300,20],'planes':[{'point':[0,-10],"
                                                "'normal':[1,2]},{'point':[0,-10],'normal':[-1,1]}]"),
                 2, 0, 0.2);
}

static void a_bounce_follows_the_textbook(void **state) {
    (void)state;
    for (size_t r = 0; r < sizeof rates / sizeof *rates; r++) {
        runner run = start_running(test_start(TEST_ONE("particles", "'bursts':[{'count':1}],'lifetime':9,'speed':10,"
                                                                    "'direction':[1,0],'gravity':[0,-200],'bounce':0.5,"
                                                                    "'planes':[{'point':[0,-49]}]")),
                                   rates[r], 0);
        /* It lands after 0.7 s at a speed of 140, and has risen again for 0.3 s. */
        run_to(&run, 1);
        assert_xy(test_sprite(&run.play, NULL, 0).position, 10, -49 + 70 * 0.3 - 100 * 0.3 * 0.3, 1e-3);
        test_end(&run.play);
    }
}

#define THROWN "{'name':'a','type':'particles','bursts':[{'count':5}],'speed':200,'spread':100,"
#define CHILD "},{'name':'b','type':'particles','parent':'a','lifetime':9,'speed':30,'spread':360,'inherit':0.5,"

static void sub_emitters_are_the_same(void **state) {
    (void)state;
    assert_alike(TEST_EFFECT(THROWN "'lifetime':9," FLOOR CHILD "'on':'collision','bursts':[{'count':2}]}"), 2, 0,
                 0.02);
    assert_alike(TEST_EFFECT(THROWN "'lifetime':0.77,'drag':2" CHILD "'bursts':[{'count':2,'time':0.1}]}"), 1, 0, 0.01);
    assert_alike(TEST_EFFECT(THROWN "'lifetime':9," FLOOR CHILD "'on':'flight','rate':37,'start':0.21,'duration':0.6}"),
                 1, 0, 0.02);
    assert_alike(
        TEST_EFFECT(THROWN "'lifetime':9" CHILD "'on':'flight','rate':{'keys':[[0,201],[0.5,0]],'over':'time'}}"), 1, 0,
        1.5);
    assert_alike(TEST_EFFECT(THROWN "'lifetime':9,'space':'local'" CHILD "'on':'flight','rate':37}"), 1, 300, 0.02);
}

static void rates_that_follow_a_curve_are_the_same(void **state) {
    (void)state;
    assert_alike(TEST_ONE("afterimage", "'interval':0.3,'lifetime':2,'drift':{'keys':[[0,[0,90]],[1,[40,0]]]}"), 1, 0,
                 0.01);
    assert_alike(TEST_ONE("particles", "'rate':9,'lifetime':2,'gravity':{'keys':[[0,[0,90]],[1,[400,0]]]}"), 1, 0,
                 0.05);
}

static void a_current_is_the_same(void **state) {
    (void)state;
    assert_alike(TEST_ONE("particles", "'rate':19,'lifetime':2,'shape':'box','turbulence_speed':40"), 1, 0, 0.1);
    assert_alike(TEST_ONE_3D("particles", "'rate':19,'lifetime':2,'shape':'box','turbulence_speed':40"), 1, 0, 0.1);
}

#define SPRAY "'rate':19,'lifetime':2,'speed':100,'spread':90,'birth_offset':[9,4,2],"

static void orbits_are_the_same(void **state) {
    (void)state;
    assert_alike(TEST_ONE("particles", SPRAY "'orbit':200"), 1, 0, 0.15);
    assert_alike(TEST_ONE("particles", SPRAY "'orbit':90,'turbulence_speed':20,'radial':50,'space':'local'"), 1, 90,
                 0.2);
    assert_alike(TEST_ONE_3D("particles", SPRAY "'orbit':{'keys':[[0,300],[1,0]]},'axis':[1,2,3]"), 1, 0, 0.3);
}

static void homing_is_the_same(void **state) {
    (void)state;
    assert_alike(TEST_ONE("particles", SPRAY "'attractor':[300,0],'homing':3"), 1, 0, 0.1);
    assert_alike(TEST_ONE("particles", SPRAY "'attractor':[300,0],'homing':30"), 1, 0, 0.6);
    assert_alike(TEST_ONE_3D("particles", SPRAY "'attractor':[300,0,90],'homing':6,'attraction':90,'drag':1,"
                                                "'gravity':[0,-200]"),
                 1, 0, 0.3);
}

/* Random numbers follow from a birth's number, which counts on through the rounds. */
static void rounds_that_one_update_passes_over_still_count(void **state) {
    (void)state;
#define BRIEF "'loop':0.0731,'lifetime':0.1,"
    assert_alike(TEST_ONE("particles", BRIEF "'rate':50,'speed':90,'spread':360"), 2, 0, 0.01);
    assert_alike(TEST_ONE("particles", BRIEF "'rate':50,'duration':0.03,'prewarm':0.2,'shape':'box'"), 2, 0, 0.01);
    assert_alike(TEST_ONE("particles", BRIEF "'rate':{'keys':[[0,40],[1,60]]},'shape':'box'"), 2, 0, 0.01);
    assert_alike(TEST_ONE("particles", BRIEF "'distance_rate':0.5,'shape':'box'"), 2, 90, 0.01);
    assert_alike(TEST_ONE("particles", BRIEF "'bursts':[{'count':5}],'limit':15,'shape':'box'"), 2, 0, 0.01);
    assert_alike(TEST_ONE("afterimage", BRIEF "'interval':0.03,'drift':{'min':[0,0],'max':[90,90]}"), 2, 0, 0.01);
}

static void a_trail_lies_on_its_particles_path_after_a_long_update(void **state) {
    (void)state;
    assert_alike(TEST_EFFECT(THROWN "'lifetime':9," FLOOR "},{'name':'b','type':'ribbon','parent':'a','lifetime':0.9,"
                                    "'width':1}"),
                 1, 0, 1.5);
    assert_alike(TEST_ONE("ribbon",
                          "'lifetime':0.7,'width':1,'offset':{'bind':'40 * vec2(cos(6 * time), sin(6 * time))',"
                          "'mode':'add'}"),
                 1, 50, 0.3);
}

static void a_prewarm_is_like_having_waited(void **state) {
    (void)state;
    const char *format = TEST_EFFECT(THROWN "'lifetime':9,'prewarm':%d," FLOOR CHILD "'on':'flight','rate':11},"
                                            "{'name':'c','type':'ribbon','parent':'a','lifetime':0.9,'width':1}");
    runner warm = start_running(test_start(format, 1), 60, 0), waited = start_running(test_start(format, 0), 60, 0);
    gap found = {0};
    run_to(&waited, 1);
    compare_lists(&found, test_draw(&warm.play), test_draw(&waited.play));
    compare_lists(&found, test_draw(&waited.play), test_draw(&warm.play));
    assert_int_equal(test_count(&warm.play, "b"), 5 * 12);
    assert_int_equal(found.missing, 0);
    assert_near(found.place, 0, 0.1);
    test_end(&warm.play);
    test_end(&waited.play);
}

static void a_slow_particle_moves_far_from_the_origin(void **state) {
    (void)state;
    const char *const forces[] = {"", ",'drag':1e-4", ",'planes':[{'point':[0,-1]}]", ",'turbulence':1e-4"};
    for (size_t i = 0; i < sizeof forces / sizeof *forces; i++) {
        test_play p = test_start(
            TEST_ONE("particles", "'bursts':[{'count':1}],'lifetime':9,'speed':1,'direction':[1,0]%s"), forces[i]);
        for (int frame = 0; frame <= 4 * 240; frame++)
            test_step_to(&p, 1 / 240.0, 1e6, 0);
        assert_near(test_sprite(&p, NULL, 0).position[0], 1e6 + 4, 0.07);
        test_end(&p);
    }
}

static void a_rate_that_is_cut_off_gives_as_many(void **state) {
    (void)state;
    const char *const cuts[] = {"'rate':500,'enabled':{'bind':'time < 0.05','mode':'replace'}",
                                "'rate':{'keys':[[0,500],[0.05,0]],'over':'time','ease':'step'}"};
    const int all_rates[] = {6, 18, 24, 30, 60, 144};
    for (size_t i = 0; i < 2 * sizeof all_rates / sizeof *all_rates; i++) {
        runner run = start_running(test_start(TEST_ONE("particles", "%s"), cuts[i % 2]), all_rates[i / 2], 0);
        run_to(&run, 0.5);
        assert_in_range(test_count(&run.play, NULL), all_rates[i / 2] % 30 ? 21 : 26, all_rates[i / 2] % 30 ? 32 : 26);
        test_end(&run.play);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gallery_looks_the_same),
        cmocka_unit_test(bounces_are_the_same),
        cmocka_unit_test(a_bounce_follows_the_textbook),
        cmocka_unit_test(sub_emitters_are_the_same),
        cmocka_unit_test(rates_that_follow_a_curve_are_the_same),
        cmocka_unit_test(a_current_is_the_same),
        cmocka_unit_test(orbits_are_the_same),
        cmocka_unit_test(homing_is_the_same),
        cmocka_unit_test(rounds_that_one_update_passes_over_still_count),
        cmocka_unit_test(a_trail_lies_on_its_particles_path_after_a_long_update),
        cmocka_unit_test(a_prewarm_is_like_having_waited),
        cmocka_unit_test(a_slow_particle_moves_far_from_the_origin),
        cmocka_unit_test(a_rate_that_is_cut_off_gives_as_many),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
