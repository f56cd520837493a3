/* The constants that style a whole instance, on effects that know nothing of them. */
#include "match.h"
#include "play.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Between them they use every kind and nearly every key. */
static const char *const files[] = {
    "effects/explosion.json",      "effects/fireworks.json", "effects/magic_circle.json",
    "effects/homing_missile.json", "effects/campfire.json",  "effects/lightning_beam.json",
    "effects/charge_aura.json",    "effects/heal.json",      "effects/thruster_3d.json"};

#define OWN_FRAME "'type':'particles','rate':20,'birth_offset':[1,2,3],'velocity':[9,4,1],'acceleration':[0,30,5]"

static const char other_keys[] =
    TEST_EFFECT_3D("{'name':'a'," OWN_FRAME ",'space':'local','turn':[0,20,30]},"
                   "{'name':'b'," OWN_FRAME ",'turbulence_speed':20,'turn':{'min':[0,0,0],'max':[90,90,90]}},"
                   "{'name':'c','type':'ribbon','form':'chain','parent':'a','tip':[0,40,0],'rounded':false},"
                   "{'name':'e'," OWN_FRAME ",'offset':[9,0,0],'orbit':200,'homing':2},"
                   "{'name':'d','type':'ring','inner_height':30,'middle':0.3}");

static test_play play_file(const char *path) {
    ag_world *world = ag_world_create(NULL);
    ag_effect effect = ag_effect_load(world, path, NULL);
    assert_int_not_equal(effect.id, 0);
    return test_start_effect(world, effect);
}

static void set_style(test_play *p, ag_constant constant, float value) {
    assert_true(ag_set_float(p->world, p->instance, constant, value));
}

/* Returns how many sprites were compared. A power of two scales floats exactly, so nothing drifts apart. */
static int assert_magnified(const ag_draw_list *large, const ag_draw_list *plain, float by) {
    assert_int_equal(large->sprite_count, plain->sprite_count);
    for (int i = 0; i < plain->sprite_count; i++) {
        const ag_sprite *is = &large->sprites[i], *was = &plain->sprites[i];
        assert_xyz(is->position, was->position[0] * by, was->position[1] * by, was->position[2] * by, 0.05);
        assert_xy(is->size, was->size[0] * by, was->size[1] * by, 0.05);
    }
    float reach[2] = {0};
    for (int i = 0; i < 2; i++)
        for (int k = 0; k < (i ? large : plain)->vertex_count; k++)
            reach[i] = fmaxf(reach[i], fabsf((i ? large : plain)->vertices[k].position[1]));
    assert_near(reach[1], reach[0] * by, 0.01 + 0.01 * reach[1]);
    return plain->sprite_count;
}

static void a_scale_is_a_lens_from_the_start_or_from_any_moment(void **state) {
    (void)state;
    test_path rest = test_write_json("rest.json", other_keys);
    for (size_t file = 0; file <= sizeof files / sizeof *files; file++) {
        const char *path = file < sizeof files / sizeof *files ? files[file] : rest.text;
        test_play plain = play_file(path), large = play_file(path), grown = play_file(path);
        int compared = 0;
        for (int i = 0; i < 2; i++) /* copies of the character would keep their size */
            plain.pose.size[i] = large.pose.size[i] = grown.pose.size[i] = 0;
        set_style(&large, AG_STYLE_SCALE, 4);
        for (int frame = 0; frame < 100; frame++) {
            if (frame == 20)
                set_style(&grown, AG_STYLE_SCALE, 4);
            test_frames(&plain, 1);
            test_frames(&large, 1);
            test_frames(&grown, 1);
            compared += assert_magnified(test_draw(&large), test_draw(&plain), 4);
            assert_magnified(test_draw(&grown), test_draw(&plain), frame < 20 ? 1 : 4);
        }
        assert_true(compared > 100);
        test_end(&plain);
        test_end(&large);
        test_end(&grown);
    }
}

static void a_latched_position_is_seen_through_the_lens(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(
        "{'name':'n','type':'node','offset':{'keys':[[0,[5,0]],[1,[50,0]]],'over':'time'}},"
        "{'name':'e','type':'particles','parent':'n','space':'local','bursts':[{'count':1}],'velocity':[0,4],"
        "'position':{'bind':'position','mode':'replace','latch':true}}"));
    set_style(&p, AG_STYLE_SCALE, 3);
    test_step_to(&p, 0, 100, 0);
    test_step_to(&p, 0.5, 200, 0);
    assert_xy(test_sprite(&p, "e", 0).position, 115, 6, 1e-4);
    test_end(&p);
}

static void a_scale_leaves_the_games_places_and_the_character_alone(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(
        "{'name':'ghost','type':'afterimage','interval':9,'lifetime':9},"
        "{'name':'aimed','type':'billboard','position':{'bind':'c1.xy','mode':'replace'}},"
        "{'name':'beside','type':'billboard','position':{'bind':'position + vec3(5, 0, 0)','mode':'replace'}},"
        "{'name':'dust','type':'particles','bursts':[{'count':1}],'offset':[0,2],'lifetime':9}"));
    test_set(&p, "style.scale", 3);
    test_set(&p, "c1.xy", 70, 80);
    test_step_to(&p, TEST_FRAME, 100, 0);
    test_step_to(&p, TEST_FRAME, 200, 0);
    assert_xy(test_sprite(&p, "ghost", 0).size, p.pose.size[0], p.pose.size[1], 0);
    assert_xy(test_sprite(&p, "ghost", 0).position, 100, 0, 0);
    assert_xy(test_sprite(&p, "aimed", 0).position, 70, 80, 0);
    assert_xy(test_sprite(&p, "beside", 0).position, 215, 0, 1e-3);
    assert_xy(test_sprite(&p, "dust", 0).position, 100, 6, 0);
    test_end(&p);
}

/* Styling one instance compiles the effect again, which the others must not notice. */
static void an_instance_is_the_same_to_the_bit_beside_a_styled_one(void **state) {
    (void)state;
    const char *const paths[] = {"tests/support/every_kind.json", "tests/support/nested_kinds.json",
                                 "effects/fireworks.json"};
    ag_camera camera = ag_camera_2d(-9999, 9999, -9999, 9999);
    camera.hidden_groups = 2;
    for (size_t file = 0; file < sizeof paths / sizeof *paths; file++) {
        test_play alone = play_file(paths[file]), p = play_file(paths[file]);
        alone.camera = p.camera = &camera;
        for (int frame = 0; frame < 90; frame++) {
            if (frame % 10 == 9) {
                ag_constant_value style = {{AG_STYLE_ID + (uint32_t)frame / 10 % 4}, {0.5f, 0.5f, 0.5f, 0.5f}};
                ag_spawn(p.world, p.effect, &(ag_spawn_desc){.constants = &style, .constant_count = 1, .group = 1});
            }
            test_step_to(&alone, TEST_FRAME, frame, frame % 9);
            test_step_to(&p, TEST_FRAME, frame, frame % 9);
            assert_near(test_difference(test_draw(&p), test_draw(&alone)), 0, 0);
        }
        test_end(&alone);
        test_end(&p);
    }
}

static void assert_color(const uint8_t color[4], uint32_t rrggbbaa) {
    assert_int_equal((uint32_t)color[0] << 24 | (uint32_t)color[1] << 16 | (uint32_t)color[2] << 8 | color[3],
                     rrggbbaa);
}

static void a_hue_turns_as_a_colour_pickers_does_and_a_tint_multiplies_that(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("billboard", "'color':{'bind':'c0','mode':'replace'},'add_color':'#800000'"));
    test_frames(&p, 1);
    const uint32_t cases[][3] = {{0xff0000ff, 120, 0x00ff00ff}, {0xff0000ff, 60, 0xffff00ff},
                                 {0xff804080, 240, 0x8040ff80}, {0x80808040, 77, 0x80808040},
                                 {0x2060a0ff, 180, 0xa06020ff}, {0x123456ff, 720, 0x123456ff}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ag_set_color(p.world, p.instance, ag_register(0), cases[i][0]);
        set_style(&p, AG_STYLE_HUE, (float)cases[i][1] - 360);
        assert_color(test_sprite(&p, NULL, 0).paint.color, cases[i][2]);
    }
    ag_set_color(p.world, p.instance, ag_register(0), 0xff0000ff);
    set_style(&p, AG_STYLE_HUE, 120);
    ag_set_color(p.world, p.instance, AG_STYLE_TINT, 0xff80ff40);
    ag_paint paint = test_sprite(&p, NULL, 0).paint;
    assert_color(paint.color, 0x00800040);
    assert_int_equal(paint.add[1], 0x40);
    assert_int_equal(paint.additive, 0);
    test_end(&p);
}

static void a_tint_reaches_all_that_an_instance_shows(void **state) {
    (void)state;
    test_play p = play_file("tests/support/every_kind.json");
    ag_set_color(p.world, p.instance, AG_STYLE_TINT, 0xffffff00);
    int seen = 0;
    for (int frame = 0; frame < 60; frame++) {
        test_step_to(&p, TEST_FRAME, frame, 0);
        const ag_draw_list *list = test_draw(&p);
        for (int i = 0; i < list->sprite_count; i++, seen++)
            assert_int_equal(list->sprites[i].paint.color[3], 0);
        for (int i = 0; i < list->vertex_count; i++, seen++)
            assert_int_equal(list->vertices[i].paint.color[3], 0);
    }
    assert_true(seen > 1000);
    test_end(&p);
}

static void densities_multiply_and_thin_each_generation_once(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(
        "{'name':'many','type':'particles','bursts':[{'count':200}],'lifetime':0.1},"
        "{'name':'one','type':'particles','bursts':[{'count':1}],'lifetime':0.1},"
        "{'name':'of_many','type':'particles','parent':'many','bursts':[{'count':8}]},"
        "{'name':'of_one','type':'particles','parent':'one','bursts':[{'count':80}]},"
        "{'name':'all','type':'particles','essential':true,'bursts':[{'count':10}],'lifetime':9},"
        "{'name':'of_all','type':'particles','parent':'all','on':'birth','bursts':[{'count':8}],'lifetime':9},"
        "{'name':'flow','type':'particles','rate':400,'lifetime':9},"
        "{'name':'dust','type':'particles','distance_rate':4,'lifetime':9},"
        "{'name':'star','type':'particles','bursts':[{'count':8}],'shape':'circle','emit_from':'edge','spots':8,"
        "'lifetime':9}"));
    set_style(&p, AG_STYLE_DENSITY, 0.5f);
    assert_true(ag_set_world_density(p.world, 0.5f));
    for (int frame = 0; frame <= 60; frame++)
        test_step_to(&p, TEST_FRAME, frame, 0);
    assert_int_equal(test_count(&p, "of_many"), 400);
    assert_int_equal(test_count(&p, "of_one"), 20);
    assert_int_equal(test_count(&p, "all"), 10);
    assert_int_equal(test_count(&p, "of_all"), 20);
    assert_near(test_count(&p, "flow"), 100, 1);
    assert_near(test_count(&p, "dust"), 60, 1);
    assert_int_equal(test_count(&p, "star"), 2);
    assert_near(test_sprite(&p, "star", 0).position[1], -test_sprite(&p, "star", 1).position[1], 1e-3);

    assert_true(ag_set_world_density(p.world, 0));
    int flowed = test_count(&p, "flow");
    ag_restart(p.world, p.instance);
    test_frames(&p, 30);
    assert_int_equal(test_count(&p, "flow"), flowed);
    assert_int_equal(test_count(&p, "star"), 3);
    test_end(&p);
}

static void a_style_is_in_snapshots_and_survives_reloads(void **state) {
    (void)state;
    const char *format = TEST_ONE("particles", "'rate':100,'speed':50,'gravity':[0,%d],'color':'#ff0000'");
    test_play styled = test_start(format, -90), fresh = test_start(format, -90);
    set_style(&styled, AG_STYLE_SCALE, 2);
    set_style(&styled, AG_STYLE_HUE, 120);
    ag_set_world_density(styled.world, 0.5f);
    test_frames(&styled, 30);
    static char snapshot[1 << 16];
    assert_true(
        ag_snapshot_restore(fresh.world, snapshot, ag_snapshot_save(styled.world, snapshot, sizeof snapshot), NULL));
    test_frames(&styled, 10);
    test_frames(&fresh, 10);
    assert_near(test_difference(test_draw(&fresh), test_draw(&styled)), 0, 0);

    ag_sprite before = test_sprite(&styled, NULL, 0);
    test_reload(styled.world, styled.effect, format, 40);
    ag_sprite after = test_sprite(&styled, NULL, 0);
    assert_xy(after.position, before.position[0], before.position[1], 1e-3);
    assert_xy(after.size, 16, 16, 0);
    assert_color(after.paint.color, 0x00ff00ff);
    test_end(&styled);
    test_end(&fresh);
}

static void a_bad_style_is_refused_and_a_scale_of_zero_can_grow_back(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("particles", "'bursts':[{'count':1}],'speed':60,'lifetime':9"));
    assert_false(ag_set_float(p.world, p.instance, AG_STYLE_SCALE, -1));
    assert_false(ag_set_float(p.world, p.instance, AG_STYLE_HUE, NAN));
    assert_false(ag_set_float(p.world, p.instance, AG_STYLE_DENSITY, -0.5f));
    assert_false(ag_set_world_density(p.world, NAN));
    set_style(&p, AG_STYLE_SCALE, 0);
    test_frames(&p, 30);
    set_style(&p, AG_STYLE_SCALE, 1);
    test_frames(&p, 31);
    assert_xy(test_sprite(&p, NULL, 0).position, 0, 60, 1e-3);
    test_end(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scale_is_a_lens_from_the_start_or_from_any_moment),
        cmocka_unit_test(a_latched_position_is_seen_through_the_lens),
        cmocka_unit_test(a_scale_leaves_the_games_places_and_the_character_alone),
        cmocka_unit_test(an_instance_is_the_same_to_the_bit_beside_a_styled_one),
        cmocka_unit_test(a_hue_turns_as_a_colour_pickers_does_and_a_tint_multiplies_that),
        cmocka_unit_test(a_tint_reaches_all_that_an_instance_shows),
        cmocka_unit_test(densities_multiply_and_thin_each_generation_once),
        cmocka_unit_test(a_style_is_in_snapshots_and_survives_reloads),
        cmocka_unit_test(a_bad_style_is_refused_and_a_scale_of_zero_can_grow_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
