/* Constants, bindings, latching, ranges and curves. */
#include "play.h"

#include <afterglow/tools.h>

#include <math.h>
#include <string.h>

#define PI 3.14159265358979323846
#define WITH_CONSTANTS(type, keys)                                                                                     \
    "{'version':1,'constants':{'power':{'register':'c0.y','default':3,'range':[0,4]},"                                 \
    "'tint':{'register':'c1','type':'color','default':'#ff000080'},'pair':{'register':'c2.zw','default':[5,6]}},"      \
    "'elements':[" TEST_ELEMENT("e", type, keys) "]}"

static void assert_register(const test_play *p, int number, double x, double y, double z, double w) {
    ag_instance_info info;
    assert_true(ag_inspect_instance(p->world, p->instance, &info));
    assert_xyz(info.registers[number], x, y, z, 1e-6);
    assert_near(info.registers[number][3], w, 1e-6);
}

static void registers_start_at_their_defaults_or_zero(void **state) {
    (void)state;
    test_play p = test_start(WITH_CONSTANTS("billboard", "'size':1"));
    assert_register(&p, 0, 0, 3, 0, 0);
    assert_register(&p, 1, 1, 0, 0, 128 / 255.0);
    assert_register(&p, 2, 0, 0, 5, 6);
    assert_register(&p, 9, 0, 0, 0, 0);
    test_end(&p);
}

static void setters_write_only_their_own_components(void **state) {
    (void)state;
    test_play p = test_start(WITH_CONSTANTS("billboard", "'size':1"));
    test_set(&p, "power", 99, 98);
    assert_register(&p, 0, 0, 99, 0, 0);
    assert_true(ag_set_float(p.world, p.instance, ag_constant_find(p.world, p.effect, "pair"), 7));
    test_set(&p, "c2.y", 8);
    assert_register(&p, 2, 0, 8, 7, 6);
    assert_true(ag_set_color(p.world, p.instance, ag_constant_find(p.world, p.effect, "tint"), 0x336699ff));
    assert_register(&p, 1, 0.2, 0.4, 0.6, 1);
    assert_true(ag_set_ints(p.world, p.instance, ag_register(9), (const int32_t[]){1 << 24, 1 - (1 << 24), 3}, 3));
    assert_register(&p, 9, 16777216, -16777215, 3, 0);
    test_end(&p);
}

static void bad_values_are_refused_whole(void **state) {
    (void)state;
    test_play p = test_start(WITH_CONSTANTS("billboard", "'size':1"));
    assert_false(ag_set_float(p.world, p.instance, ag_register(0), NAN));
    assert_false(ag_set_vector(p.world, p.instance, ag_register(0), (const float[]){1, INFINITY}, 2));
    assert_false(ag_set_ints(p.world, p.instance, ag_register(0), (const int32_t[]){1, (1 << 24) + 1}, 2));
    assert_false(ag_set_float(p.world, p.instance, ag_register(10), 1));
    assert_int_equal(ag_constant_find(p.world, p.effect, "powr").id, 0);
    assert_int_equal(ag_get_stats(p.world).refused, 5);
    assert_register(&p, 0, 0, 3, 0, 0);
    test_end(&p);
}

static void each_instance_has_its_own_registers_from_its_spawn(void **state) {
    (void)state;
    test_play p = test_start(WITH_CONSTANTS("particles", "'bursts':[{'count':{'bind':'power','mode':'replace'}}],"
                                                         "'size':{'bind':'power','mode':'replace'}"));
    ag_constant_value power = {ag_constant_find(p.world, p.effect, "power"), {1.6f}};
    ag_spawn(p.world, p.effect, &(ag_spawn_desc){.constants = &power, .constant_count = 1});
    test_frames(&p, 1);
    assert_int_equal(test_count(&p, NULL), 3 + 2);
    assert_xy(test_sprite(&p, NULL, 2).size, 3, 3, 0);
    assert_xy(test_sprite(&p, NULL, 3).size, 1.6, 1.6, 1e-6);
    test_end(&p);
}

static void a_parameter_takes_as_much_of_a_register_as_it_needs(void **state) {
    (void)state;
    test_play p = test_start(
        TEST_ONE_3D("billboard", "'rotation':{'bind':'c3','mode':'replace'},'size':{'bind':'c3','mode':'replace'},"
                                 "'position':{'bind':'c3','mode':'replace'},'color':{'bind':'c3','mode':'replace'},"
                                 "'offset':{'bind':'c4.z','mode':'add'}"));
    test_set(&p, "c3", 0.2f, 0.4f, 0.6f, 0.8f);
    test_set(&p, "c4.z", 10);
    test_frames(&p, 1);
    ag_sprite sprite = test_sprite(&p, NULL, 0);
    assert_near(sprite.rotation, 0.2, 1e-6);
    assert_xy(sprite.size, 0.2, 0.4, 1e-6);
    assert_xyz(sprite.position, 10.2, 10.4, 10.6, 1e-5);
    assert_memory_equal(sprite.paint.color, ((const uint8_t[]){51, 102, 153, 204}), 4);
    test_end(&p);
}

static void a_result_is_held_to_its_limits_and_is_finite(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_ONE("billboard", "'color':'#ffffff80','opacity':{'value':0.5,'bind':'c0.x','mode':'add'},"
                                         "'size':{'value':4,'bind':'1 / c0.y','mode':'add'}"));
    test_set(&p, "c0.x", 7);
    test_frames(&p, 1);
    assert_int_equal(test_sprite(&p, NULL, 0).paint.color[3], 128);
    assert_xy(test_sprite(&p, NULL, 0).size, 4, 4, 0);
    test_end(&p);
}

static void live_parameters_change_old_items_and_birth_parameters_do_not(void **state) {
    (void)state;
    test_play p = test_start(WITH_CONSTANTS(
        "particles", "'rate':1,'size':{'value':2,'bind':'power','mode':'multiply'},"
                     "'speed':{'bind':'power','mode':'replace'},'lifetime':{'bind':'power','mode':'replace'}"));
    test_step(&p, 0);
    test_set(&p, "power", 0.5f);
    test_step(&p, 1.25);
    assert_xy(test_sprite(&p, NULL, 0).size, 1, 1, 0);
    assert_xy(test_sprite(&p, NULL, 0).position, 0, 3.75, 1e-5);
    assert_xy(test_sprite(&p, NULL, 1).position, 0, 0.125, 1e-5);
    test_end(&p);
}

static void a_latch_keeps_the_bound_value_and_the_curve_runs_on(void **state) {
    (void)state;
    const char *types[] = {"'type':'particles','rate':2,'size':32", "'type':'afterimage','interval':0.5"};
    for (int i = 0; i < 2; i++) {
        test_play p =
            test_start(TEST_EFFECT("{'name':'e',%s,'lifetime':1,"
                                   "'scale':{'keys':[[0,1],[1,0]],'bind':'c0.x','mode':'multiply','latch':true}}"),
                       types[i]);
        test_set(&p, "c0.x", 2);
        test_step(&p, 0);
        test_set(&p, "c0.x", 3);
        test_step(&p, 0.5);
        test_set(&p, "c0.x", 9);
        test_step(&p, 0.25);
        assert_near(test_sprite(&p, NULL, 0).size[0], 32 * 2 * 0.25, 1e-4);
        assert_near(test_sprite(&p, NULL, 1).size[0], 32 * 3 * 0.75, 1e-4);
        test_end(&p);
    }
}

static void billboards_and_clones_latch_too(void **state) {
    (void)state;
    const char *types[] = {"'type':'billboard'", "'type':'clones','count':1,'delay':'1f'"};
    for (int i = 0; i < 2; i++) {
        test_play p =
            test_start(TEST_EFFECT("{'name':'e',%s,'scale':{'bind':'c0.x','mode':'replace','latch':true}}"), types[i]);
        test_set(&p, "c0.x", 2);
        test_frames(&p, 3);
        test_set(&p, "c0.x", 3);
        test_frames(&p, 3);
        assert_near(test_sprite(&p, NULL, 0).size[0], 64, 0);
        test_end(&p);
    }
}

static void a_range_is_even_and_drawn_once_for_each_item(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE(
        "particles", "'bursts':[{'count':2000}],'size':{'min':[2,4],'max':[6,12]},'rotation':{'min':0,'max':1}"));
    test_frames(&p, 1);
    ag_sprite first = test_sprite(&p, NULL, 7);
    test_frames(&p, 9);
    const ag_sprite *sprites = test_draw(&p)->sprites;
    assert_memory_equal(&sprites[7], &first, sizeof first);
    int quarters[4] = {0};
    for (int i = 0; i < 2000; i++) {
        assert_near(sprites[i].size[0], 4, 2);
        assert_near(sprites[i].size[1], 2 * sprites[i].size[0], 1e-5);
        quarters[2 * (sprites[i].size[0] < 4) + (sprites[i].rotation < 0.5f)]++;
    }
    for (int i = 0; i < 4; i++)
        assert_near(quarters[i], 500, 80);
    test_end(&p);
}

static void expressions_see_time_age_life_and_speed(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("particles", "'start':1,'bursts':[{'time':0.5,'count':1}],'lifetime':4,"
                                                   "'size':{'bind':'vec2(time, age)','mode':'replace'},"
                                                   "'rotation':{'bind':'life + speed','mode':'replace'}"));
    test_step(&p, 0);
    test_step_to(&p, 2.5, 30, 40);
    assert_xy(test_sprite(&p, NULL, 0).size, 1.5, 1, 1e-5);
    assert_near(test_sprite(&p, NULL, 0).rotation, 20.25, 1e-4);
    test_end(&p);
}

/* What a billboard's `rotation` shows is the curve's value. */
#define CURVE(keys) TEST_ONE("billboard", "'rotation':{" keys "}")

static double curve_at(test_play *p, double at) {
    test_set(p, "c0.x", (float)at);
    test_step(p, 0);
    return test_sprite(p, NULL, 0).rotation;
}

static void a_curve_is_flat_past_its_ends_and_can_jump(void **state) {
    (void)state;
    test_play p = test_start(CURVE("'keys':[[1,10],[2,20],[2,50],[6,10]],'over':'c0.x'"));
    const double points[][2] = {{-5, 10}, {1, 10}, {1.5, 15}, {2, 50}, {3, 40}, {6, 10}, {99, 10}};
    for (int i = 0; i < 7; i++)
        assert_near(curve_at(&p, points[i][0]), points[i][1], 1e-4);
    test_end(&p);
}

static double bounce_out(double t) {
    const double centres[] = {0, 1.5, 2.25, 2.625}, lows[] = {0, 0.75, 0.9375, 0.984375};
    double x = t * 2.75;
    int hop = (x >= 1) + (x >= 2) + (x >= 2.5);
    return (x - centres[hop]) * (x - centres[hop]) + lows[hop];
}

/* Robert Penner's easings. */
static double ease_in(const char *name, double t) {
    if (strstr(name, "quad"))
        return t * t;
    if (strstr(name, "cubic"))
        return t * t * t;
    if (strstr(name, "sine"))
        return 1 - cos(t * PI / 2);
    if (strstr(name, "expo"))
        return t > 0 ? exp2(10 * t - 10) : 0;
    if (strstr(name, "back"))
        return t * t * (2.70158 * t - 1.70158);
    if (strstr(name, "elastic"))
        return t > 0 ? -exp2(10 * t - 10) * sin((10 * t - 10.75) * 2 * PI / 3) : 0;
    assert_contains(name, "bounce");
    return 1 - bounce_out(1 - t);
}

static double ease(const char *name, double t) {
    if (!strchr(name, '_'))
        return strcmp(name, "step") == 0 ? floor(t) : strcmp(name, "smooth") == 0 ? t * t * (3 - 2 * t) : t;
    if (strstr(name, "in_out_"))
        return t < 0.5 ? ease_in(name, 2 * t) / 2 : 1 - ease_in(name, 2 - 2 * t) / 2;
    return strstr(name, "out_") ? 1 - ease_in(name, 1 - t) : ease_in(name, t);
}

static void every_ease_follows_its_formula(void **state) {
    (void)state;
    for (const char *const *name = ag_get_vocabulary()->eases; *name; name++) {
        test_play p = test_start(CURVE("'keys':[[0,7],[2,0],[4,1]],'over':'c0.x','ease':'%s'"), *name);
        for (int i = 0; i <= 32; i++) {
            double shown = curve_at(&p, 2 + i / 16.0), expected = ease(*name, i / 32.0);
            if (!(fabs(shown - expected) < (i % 32 ? 2e-3 : 1e-6)))
                fail_msg("%s at %d/32 is %g, not %g", *name, i, shown, expected);
        }
        test_end(&p);
    }
}

/* Hermite's cubic. */
static double by_slopes(double t, double first, double last) {
    return t * t * (3 - 2 * t) + first * t * (1 - t) * (1 - t) - last * t * t * (1 - t);
}

static void slopes_make_a_cubic_beside_any_other_ease(void **state) {
    (void)state;
    const char *const curves[] = {"'keys':[[2,0],[4,1]],'ease':[5,-2]",
                                  "'keys':[[0,7],[2,0],[4,1],[6,3]],'ease':[5,-2]",
                                  "'keys':[[0,7,'step'],[2,0],[4,1,'in_quad'],[6,3]],'ease':[5,-2]",
                                  "'keys':[[0,7,[0,3]],[2,0,[5,-2]],[4,1,[9,9]]],'ease':'out_bounce'"};
    for (int c = 0; c < 4; c++) {
        test_play p = test_start(CURVE("%s,'over':'c0.x'"), curves[c]);
        for (int i = 0; i <= 16; i++)
            assert_near(curve_at(&p, 2 + i / 8.0), by_slopes(i / 16.0, 5, -2), 1e-5);
        const double before[] = {0, 7 - 7 * by_slopes(0.5, 5, -2), 7, 7 - 7 * by_slopes(0.5, 0, 3)};
        const double after[] = {1, 1 + 2 * by_slopes(0.5, 5, -2), 1.5, 1};
        assert_near(curve_at(&p, 1), before[c], 1e-4);
        assert_near(curve_at(&p, 5), after[c], 1e-4);
        test_end(&p);
    }
}

static void slopes_that_overshoot_are_held_to_the_limits(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_ONE("billboard", "'duration':1,'color':{'keys':[[0,'#00ff00'],[1,'#ff0000']],'ease':[9,0]}"));
    test_step(&p, 0);
    test_step(&p, 0.4);
    assert_memory_equal(test_sprite(&p, NULL, 0).paint.color, "\xff\0\0\xff", 4);
    test_end(&p);
}

static void a_curve_over_age_counts_each_items_own_time(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("particles", "'bursts':[{'count':1,'every':0.25}],'lifetime':9,"
                                                   "'size':{'keys':[[0,0],['120f',8]],'over':'age'},"
                                                   "'rotation':{'keys':[[0,0],[0.5,10]],'over':'age','loop':true}"));
    test_step(&p, 0);
    test_step(&p, 0.6);
    for (int i = 0; i < 3; i++) {
        double age = 0.6 - 0.25 * i;
        assert_near(test_sprite(&p, NULL, i).size[0], 4 * age, 1e-4);
        assert_near(test_sprite(&p, NULL, i).rotation, 20 * fmod(age, 0.5), 1e-4);
    }
    test_end(&p);
}

static void lifetime_is_what_life_runs_over(void **state) {
    (void)state;
    const struct {
        const char *keys;
        double lifetime;
    } cases[] = {{"'type':'billboard'", 0},
                 {"'type':'billboard','duration':3", 3},
                 {"'type':'billboard','loop':2", 2},
                 {"'type':'billboard','parent':'n'", 4},
                 {"'type':'billboard','parent':'p'", 5},
                 {"'type':'afterimage','lifetime':6", 6},
                 {"'type':'particles','bursts':[{'count':1}],'duration':1,'lifetime':7", 7}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        test_play p = test_start(TEST_EFFECT("{'name':'n','type':'node','duration':4},"
                                             "{'name':'p','type':'particles','bursts':[{'count':1}],'lifetime':5},"
                                             "{'name':'e',%s,'rotation':{'bind':'lifetime','mode':'replace'}}"),
                                 cases[i].keys);
        test_frames(&p, 10);
        assert_near(test_sprite(&p, "e", 0).rotation, cases[i].lifetime, 1e-4);
        test_end(&p);
    }
    /* Each flies 10 in its life, however long that is. */
    test_play p = test_start(TEST_ONE("particles", "'bursts':[{'count':9}],'lifetime':{'min':1,'max':5},"
                                                   "'speed':{'bind':'10 / lifetime','mode':'replace'},"
                                                   "'size':{'keys':[[0,0],[1,10]]}"));
    test_frames(&p, 30);
    for (int i = 0; i < 9; i++)
        assert_near(test_sprite(&p, NULL, i).position[1], test_sprite(&p, NULL, i).size[0], 1e-4);
    test_end(&p);
}

static void a_looping_curve_steps_on_its_exact_frames(void **state) {
    (void)state;
    const double waits[] = {0, 3600, 30 * 24 * 3600};
    for (int i = 0; i < 3; i++) {
        test_play p =
            test_start(CURVE("'keys':[[0,1],['2f',2],['5f',3],['6f',1]],'over':'time','ease':'step','loop':true"));
        test_step(&p, 0);
        test_step(&p, waits[i]);
        for (int frame = 0; frame < 200; frame++) {
            assert_near(test_sprite(&p, NULL, 0).rotation, 1 + (frame % 6 >= 2) + (frame % 6 >= 5), 0);
            test_frames(&p, 1);
        }
        test_end(&p);
    }
}

static void a_stepped_curve_over_life_steps_on_its_exact_frames(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_ONE("afterimage", "'interval':9,'lifetime':'10f',"
                                          "'rotation':{'keys':[[0,0],[0.1,1],[0.3,3],[0.7,7],[0.9,9]],'ease':'step'}"));
    const int expected[] = {0, 1, 1, 3, 3, 3, 3, 7, 7, 9};
    for (int frame = 0; frame < 10; frame++) {
        test_frames(&p, 1);
        assert_near(test_sprite(&p, NULL, 0).rotation, expected[frame], 0);
    }
    test_end(&p);
}

static void a_gradient_blends_colours_as_stored(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("billboard", "'duration':2,'opacity':0.5,"
                                                   "'color':{'keys':[[0,'#ff0000'],[0.5,[0,1,0]],[1,'#0000ff00']]}"));
    test_step(&p, 0);
    test_step(&p, 0.2);
    assert_memory_equal(test_sprite(&p, NULL, 0).paint.color, ((const uint8_t[]){204, 51, 0}), 3);
    test_step(&p, 1.4);
    assert_memory_equal(test_sprite(&p, NULL, 0).paint.color, ((const uint8_t[]){0, 102, 153, 51}), 4);
    test_end(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(registers_start_at_their_defaults_or_zero),
        cmocka_unit_test(setters_write_only_their_own_components),
        cmocka_unit_test(bad_values_are_refused_whole),
        cmocka_unit_test(each_instance_has_its_own_registers_from_its_spawn),
        cmocka_unit_test(a_parameter_takes_as_much_of_a_register_as_it_needs),
        cmocka_unit_test(a_result_is_held_to_its_limits_and_is_finite),
        cmocka_unit_test(live_parameters_change_old_items_and_birth_parameters_do_not),
        cmocka_unit_test(a_latch_keeps_the_bound_value_and_the_curve_runs_on),
        cmocka_unit_test(billboards_and_clones_latch_too),
        cmocka_unit_test(a_range_is_even_and_drawn_once_for_each_item),
        cmocka_unit_test(expressions_see_time_age_life_and_speed),
        cmocka_unit_test(a_curve_is_flat_past_its_ends_and_can_jump),
        cmocka_unit_test(every_ease_follows_its_formula),
        cmocka_unit_test(slopes_make_a_cubic_beside_any_other_ease),
        cmocka_unit_test(slopes_that_overshoot_are_held_to_the_limits),
        cmocka_unit_test(a_curve_over_age_counts_each_items_own_time),
        cmocka_unit_test(lifetime_is_what_life_runs_over),
        cmocka_unit_test(a_looping_curve_steps_on_its_exact_frames),
        cmocka_unit_test(a_stepped_curve_over_life_steps_on_its_exact_frames),
        cmocka_unit_test(a_gradient_blends_colours_as_stored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
