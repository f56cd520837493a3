/* Hot reload: what survives it, and how files are watched. */
#include "art.h"
#include "play.h"

#include <math.h>
#include <stdio.h>

#define SIZED(constants)                                                                                               \
    "{'version':1,'constants':{" constants                                                                             \
    "},'elements':[" TEST_ELEMENT("e", "billboard", "'size':{'bind':'vec2(a, b)','mode':'replace'}") "]}"
#define CONSTANT(name, place, initial) "'" name "':{'register':'" place "','default':" #initial "}"
#define SPARKS(keys) TEST_ELEMENT("sparks", "particles", "'rate':10,'lifetime':9," keys)

static void reloading_the_same_text_changes_nothing(void **state) {
    (void)state;
    char *text = test_read("tests/support/every_kind.json", NULL);
    ag_world *worlds[2] = {ag_world_create(NULL), ag_world_create(NULL)};
    test_play p = test_start_effect(worlds[0], ag_effect_load(worlds[0], "tests/support/every_kind.json", NULL));
    test_play twin = test_start_effect(worlds[1], ag_effect_load(worlds[1], "tests/support/every_kind.json", NULL));
    for (int frame = 0; frame < 120; frame++) {
        if (frame % 17 == 0)
            assert_true(ag_effect_reload_text(p.world, p.effect, text, strlen(text), NULL));
        test_step_to(&p, TEST_FRAME, 3 * frame, frame % 10);
        test_step_to(&twin, TEST_FRAME, 3 * frame, frame % 10);
        assert_near(test_difference(test_draw(&p), test_draw(&twin)), 0, 0);
    }
    assert_true(test_count(&p, NULL) > 10);
    free(text);
    test_end(&p);
    test_end(&twin);
}

static void items_and_the_clock_survive_and_live_parameters_change(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(SPARKS("'speed':10,'size':1")));
    test_step(&p, 0);
    test_step(&p, 1);
    test_reload(p.world, p.effect, TEST_EFFECT(SPARKS("'speed':50,'size':5,'gravity':[8,0],'spin':20")));
    test_step(&p, 0.5);
    assert_near(test_clock(&p), 1.5, 0);
    assert_int_equal(test_count(&p, NULL), 16);
    ag_sprite oldest = test_sprite(&p, NULL, 0);
    assert_xy(oldest.size, 5, 5, 0);
    assert_xy(oldest.position, 1, 15, 1e-4);
    assert_near(oldest.rotation, 10, 1e-4);
    assert_near(test_sprite(&p, NULL, 14).position[1], 5, 1e-4);
    test_end(&p);
}

static void old_items_take_a_new_range_and_a_new_latch(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(SPARKS("'size':{'min':1,'max':2}")));
    test_set(&p, "c0.x", 30);
    test_step(&p, 0);
    test_step(&p, 1);
    test_reload(p.world, p.effect,
                TEST_EFFECT(SPARKS("'size':{'min':10,'max':20},'rotation':{'bind':'c0.x','mode':'add','latch':true}")));
    test_step(&p, 0);
    for (int i = 0; i < 11; i++) {
        assert_near(test_sprite(&p, NULL, i).size[0], 15, 5);
        assert_near(test_sprite(&p, NULL, i).rotation, 30, 0);
    }
    test_end(&p);
}

static void a_latched_value_survives(void **state) {
    (void)state;
    const char *text = TEST_EFFECT(SPARKS("'size':{'value':%d,'bind':'c0.x','mode':'multiply','latch':true}"));
    test_play p = test_start(text, 1);
    test_set(&p, "c0.x", 3);
    test_step(&p, 0);
    test_set(&p, "c0.x", 7);
    test_reload(p.world, p.effect, text, 2);
    test_step(&p, 0);
    assert_near(test_sprite(&p, NULL, 0).size[0], 6, 0);
    test_end(&p);
}

static void pose_history_survives(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("clones", "'count':1,'delay':'2f'"));
    for (int frame = 0; frame < 60; frame++)
        test_step_to(&p, TEST_FRAME, frame, 0);
    test_reload(p.world, p.effect, TEST_ONE("clones", "'count':2,'delay':'20f'"));
    test_step_to(&p, TEST_FRAME, 60, 0);
    assert_near(test_sprite(&p, NULL, 0).position[0], 20, 1e-4);
    assert_near(test_sprite(&p, NULL, 1).position[0], 40, 1e-4);
    test_end(&p);
}

static void only_a_constant_never_set_takes_its_new_default(void **state) {
    (void)state;
    test_play p = test_start(SIZED(CONSTANT("a", "c0.x", 1) "," CONSTANT("b", "c0.y", 2)));
    test_set(&p, "a", 1);
    test_reload(p.world, p.effect, SIZED(CONSTANT("a", "c0.x", 10) "," CONSTANT("b", "c0.y", 20)));
    test_frames(&p, 1);
    assert_xy(test_sprite(&p, NULL, 0).size, 1, 20, 0);
    test_end(&p);
}

static void values_and_handles_follow_their_names(void **state) {
    (void)state;
    test_play p = test_start(SIZED(CONSTANT("a", "c0.x", 1) "," CONSTANT("b", "c0.y", 2)));
    ag_constant a = ag_constant_find(p.world, p.effect, "a");
    test_set(&p, "a", 5);
    test_set(&p, "b", 6);
    test_reload(p.world, p.effect, SIZED(CONSTANT("b", "c0.x", 2) "," CONSTANT("a", "c0.y", 1)));
    test_frames(&p, 1);
    assert_xy(test_sprite(&p, NULL, 0).size, 5, 6, 0);
    assert_true(ag_set_float(p.world, p.instance, a, 7));
    test_frames(&p, 1);
    assert_xy(test_sprite(&p, NULL, 0).size, 7, 6, 0);
    test_end(&p);
}

static void a_value_set_by_number_stays_in_its_register(void **state) {
    (void)state;
    test_play p = test_start(SIZED(CONSTANT("a", "c0.x", 1) "," CONSTANT("b", "c0.y", 2)));
    test_set(&p, "c0.x", 5);
    test_reload(p.world, p.effect, SIZED(CONSTANT("a", "c4.w", 1) "," CONSTANT("b", "c0.x", 2)));
    test_frames(&p, 1);
    assert_xy(test_sprite(&p, NULL, 0).size, 1, 5, 0);
    test_end(&p);
}

static void elements_are_matched_by_name(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT("{'name':'gone','type':'afterimage','lifetime':9},"
                                         "{'name':'changed','type':'afterimage','lifetime':9}," SPARKS("'size':1")));
    test_step(&p, 0);
    test_step(&p, 1);
    test_reload(p.world, p.effect, TEST_EFFECT(SPARKS("'size':1") ",{'name':'changed','type':'billboard'}"));
    test_step(&p, 0);
    assert_int_equal(test_count(&p, "sparks"), 11);
    assert_int_equal(test_count(&p, "changed"), 1);
    assert_int_equal(ag_get_stats(p.world).items, 12);
    test_end(&p);
}

static void an_added_element_joins_at_the_present_time(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(SPARKS("'size':1")));
    test_step(&p, 0);
    test_step(&p, 1);
    test_reload(
        p.world, p.effect,
        TEST_EFFECT("{'name':'bursts','type':'particles','bursts':[{'time':0.5,'count':9},{'time':1.25,'count':2}]},"
                    "{'name':'images','type':'afterimage','interval':0.2,'lifetime':9},"
                    "{'name':'glow','type':'billboard','duration':2,'size':{'keys':[[0,0],[1,100]]}}"));
    test_step(&p, 0.5);
    assert_int_equal(test_count(&p, "bursts"), 2);
    assert_int_equal(test_count(&p, "images"), 2);
    assert_near(test_sprite(&p, "glow", 0).size[0], 75, 1e-4);
    test_end(&p);
}

static test_play watch(const char *text, reports *h) {
    test_write_json("fire.json", text);
    ag_world *world = scratch_world((ag_world_desc){0});
    ag_watch(world, hear_report, h);
    return test_start_effect(world, ag_effect_load(world, "fire.json", NULL));
}

static float size_after_a_while(test_play *p) {
    test_frames(p, 30);
    return test_sprite(p, NULL, 0).size[0];
}

static void updates_notice_saves_in_place_and_by_rename(void **state) {
    (void)state;
    reports h = {0};
    test_play p = watch(TEST_ONE("billboard", "'size':1"), &h);
    assert_true(size_after_a_while(&p) == 1 && h.reloads == 0);
    test_write_json("fire.json", TEST_ONE("billboard", "'size':2"));
    assert_true(size_after_a_while(&p) == 2 && h.reloads == 1);
    test_write_json("fire.tmp", TEST_ONE("billboard", "'size':3"));
    test_rename("fire.tmp", "fire.json");
    assert_true(size_after_a_while(&p) == 3 && h.reloads == 2 && h.errors == 0);
    assert_contains(h.last.text, "fire.json");
    test_end(&p);
}

static void the_effect_that_changed_last_is_looked_at_in_every_update(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    for (int i = 0; i < 100; i++)
        test_load(world, TEST_ONE("billboard", "'size':1"));
    test_path path = test_write_json("dragged.json", TEST_ONE("billboard", "'size':1"));
    test_play p = test_start_effect(world, ag_effect_load(world, path.text, NULL));
    ag_watch(world, NULL, NULL);
    for (int size = 10; size < 100000; size *= 10) {
        char text[256];
        snprintf(text, sizeof text, TEST_ONE("billboard", "'size':%d"), size);
        test_write_json("dragged.json", text);
        test_frames(&p, size == 10 ? 13 : 1);
        assert_near(test_sprite(&p, NULL, 0).size[0], size, 0);
    }
    test_end(&p);
}

static void a_bad_file_is_reported_once_and_the_last_good_one_plays_on(void **state) {
    (void)state;
    reports h = {0};
    test_play p = watch(TEST_ONE("billboard", "'size':1"), &h);
    const char *saves[] = {TEST_ONE("billboard", "'sise':2"), "{'version':1,'elem", "", NULL};
    for (int i = 0; i < 4; i++) {
        if (saves[i])
            test_write_json("fire.json", saves[i]);
        else
            test_remove("fire.json");
        assert_true(size_after_a_while(&p) == 1);
        assert_int_equal(h.errors, i + 1);
        assert_contains(h.last.text, "fire.json");
    }
    test_write_json("fire.json", TEST_ONE("billboard", "'size':2"));
    assert_int_equal(ag_reload_changed(p.world), 1);
    assert_true(size_after_a_while(&p) == 2 && h.reloads == 1 && h.errors == 4);
    test_end(&p);
}

static void a_texture_reloads_under_its_handle(void **state) {
    (void)state;
    reports h = {0};
    write_image("art.tga", 4, 4, 10);
    test_play p = watch(TEST_ONE("billboard", "'texture':'art.tga'"), &h);
    test_frames(&p, 1);
    ag_asset texture = test_draw(&p)->runs[0].texture;
    uint32_t version = info_of(p.world, texture).version;
    test_write("art.tga", "half", 4);
    test_frames(&p, 30);
    assert_true(h.errors == 1 && info_of(p.world, texture).texture.pixels[0] == 10);
    write_image("art.tga", 8, 2, 20);
    test_frames(&p, 30);
    assert_int_equal(test_draw(&p)->runs[0].texture.id, texture.id);
    ag_asset_info info = info_of(p.world, texture);
    assert_true(info.version != version && info.texture.width == 8 && info.texture.pixels[0] == 20);
    assert_true(h.reloads == 1 && h.errors == 1);
    test_end(&p);
}

static void an_effect_that_lacks_its_texture_reloads_when_that_arrives(void **state) {
    (void)state;
    reports h = {0};
    test_play p = watch(TEST_ONE("billboard", "'size':1"), &h);
    test_write_json("fire.json", TEST_ONE("billboard", "'size':2,'texture':'late.tga'"));
    assert_true(size_after_a_while(&p) == 1 && h.errors == 1);
    assert_contains(h.last.text, "late.tga");
    write_image("late.tga", 4, 4, 255);
    assert_true(size_after_a_while(&p) == 2 && h.errors == 1);
    test_end(&p);
}

static void particles_stay_in_place_when_their_motion_changes_kind(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(SPARKS("'speed':10,'gravity':[2,0]")));
    test_step(&p, 0);
    test_step(&p, 1);
    test_reload(p.world, p.effect, TEST_EFFECT(SPARKS("'speed':10,'gravity':{'bind':'c0','mode':'replace'}")));
    test_step(&p, 1);
    assert_xy(test_sprite(&p, NULL, 0).position, 1 + 2, 20, 1e-4);
    test_reload(p.world, p.effect, TEST_EFFECT(SPARKS("'speed':10,'gravity':[0,-4]")));
    test_step(&p, 1);
    assert_xy(test_sprite(&p, NULL, 0).position, 3 + 2, 30 - 2, 1e-4);
    test_end(&p);
}

static void a_stopped_instance_stays_stopped(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(SPARKS("'size':1")));
    test_step(&p, 0);
    ag_stop(p.world, p.instance);
    test_step(&p, 1);
    test_reload(p.world, p.effect, TEST_EFFECT(SPARKS("'size':2") ",{'name':'more','type':'particles','rate':9}"));
    test_step(&p, 1);
    assert_int_equal(test_count(&p, NULL), 1);
    test_end(&p);
}

static void particles_in_flight_go_on_from_where_they_are(void **state) {
    (void)state;
    const char *format =
        TEST_ONE("particles", "'bursts':[{'count':2500}],'lifetime':9,'speed':{'min':5,'max':90},'spread':360,%s");
    const char *const forces[] = {"'gravity':[0,-50]", "'drag':1",   "'gravity':[9,9]",
                                  "'gravity':[0,-20]", "'radial':5", "'drag':0"};
    test_play p = test_start(format, forces[0]);
    for (size_t i = 1; i < sizeof forces / sizeof *forces; i++) {
        test_frames(&p, 20);
        ag_sprite first = test_sprite(&p, NULL, 0), last = test_sprite(&p, NULL, 2499);
        test_reload(p.world, p.effect, format, forces[i]);
        assert_xy(test_sprite(&p, NULL, 0).position, first.position[0], first.position[1], 1e-3);
        assert_xy(test_sprite(&p, NULL, 2499).position, last.position[0], last.position[1], 1e-3);
    }
    test_end(&p);
}

static void a_change_of_spin_or_drag_makes_no_jump(void **state) {
    (void)state;
    const char *format = TEST_ONE("particles", "'bursts':[{'count':9}],'lifetime':20,'speed':90,'spread':360,%s");
    const struct {
        const char *keys;
        double spin;
    } versions[] = {{"'spin':100,'drag':0.5", 100},
                    {"'spin':-250,'drag':30,'gravity':[0,-90]", -250},
                    {"'spin':{'bind':'40','mode':'replace'},'drag':0.1", 40},
                    {"'spin':0,'drag':0.1", 0},
                    {"'spin':7,'drag':0.1", 7},
                    {"'spin':7,'drag':0.1,'color':'#ff0000'", 7}};
    test_play p = test_start(format, versions[0].keys);
    for (size_t i = 1; i < sizeof versions / sizeof *versions; i++) {
        test_frames(&p, 150);
        ag_sprite before = test_sprite(&p, NULL, 8);
        test_reload(p.world, p.effect, format, versions[i].keys);
        ag_sprite after = test_sprite(&p, NULL, 8);
        assert_xy(after.position, before.position[0], before.position[1], 1e-3);
        assert_near(remainder(after.rotation - before.rotation, 360), 0, 1e-2);
        test_frames(&p, 6);
        assert_near(remainder(test_sprite(&p, NULL, 8).rotation - after.rotation, 360), versions[i].spin / 10, 1e-2);
    }
    test_end(&p);
}

static void a_world_that_never_reloaded_adopts_the_items_of_one_that_has(void **state) {
    (void)state;
    const char *format = TEST_ONE("particles", "'bursts':[{'count':9}],'lifetime':20,'speed':90,'drag':%d");
    test_play reloaded = test_start(format, 1), fresh = test_start(format, 1);
    test_reload(reloaded.world, reloaded.effect, format, 4);
    test_frames(&reloaded, 60);
    static char snapshot[1 << 16];
    size_t size = ag_snapshot_save(reloaded.world, snapshot, sizeof snapshot);
    assert_true(ag_snapshot_restore(fresh.world, snapshot, size, NULL));
    ag_sprite wanted = test_sprite(&reloaded, NULL, 0);
    assert_xy(test_sprite(&fresh, NULL, 0).position, wanted.position[0], wanted.position[1], 1e-3);
    test_end(&reloaded);
    test_end(&fresh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reloading_the_same_text_changes_nothing),
        cmocka_unit_test(items_and_the_clock_survive_and_live_parameters_change),
        cmocka_unit_test(old_items_take_a_new_range_and_a_new_latch),
        cmocka_unit_test(a_latched_value_survives),
        cmocka_unit_test(pose_history_survives),
        cmocka_unit_test(only_a_constant_never_set_takes_its_new_default),
        cmocka_unit_test(values_and_handles_follow_their_names),
        cmocka_unit_test(a_value_set_by_number_stays_in_its_register),
        cmocka_unit_test(elements_are_matched_by_name),
        cmocka_unit_test(an_added_element_joins_at_the_present_time),
        cmocka_unit_test(updates_notice_saves_in_place_and_by_rename),
        cmocka_unit_test(the_effect_that_changed_last_is_looked_at_in_every_update),
        cmocka_unit_test(a_bad_file_is_reported_once_and_the_last_good_one_plays_on),
        cmocka_unit_test(a_texture_reloads_under_its_handle),
        cmocka_unit_test(an_effect_that_lacks_its_texture_reloads_when_that_arrives),
        cmocka_unit_test(particles_stay_in_place_when_their_motion_changes_kind),
        cmocka_unit_test(a_stopped_instance_stays_stopped),
        cmocka_unit_test(particles_in_flight_go_on_from_where_they_are),
        cmocka_unit_test(a_change_of_spin_or_drag_makes_no_jump),
        cmocka_unit_test(a_world_that_never_reloaded_adopts_the_items_of_one_that_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
