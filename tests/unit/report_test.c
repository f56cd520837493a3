/* Each different mistake is told once, and nothing that is retried makes a table grow. */
#define _POSIX_C_SOURCE 200809L

#include "art.h"
#include "play.h"

#include <afterglow/tools.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define NAMED(name)                                                                                                    \
    "{'version':1,'constants':{'" name "':{'register':'c0.x'}},'elements':[{'name':'e','type':'billboard'}]}"
#define SHEET(animation)                                                                                               \
    "{'frames':{'" animation "_1':{'frame':{'x':0,'y':0,'w':2,'h':2}}},'meta':{'image':'page.tga'}}"

/* However often it is made, the call adds one report, which holds `words`. */
#define assert_told_once(heard, call, words)                                                                           \
    do {                                                                                                               \
        int before = (heard).errors;                                                                                   \
        for (int again = 0; again < 5; again++)                                                                        \
            (void)(call);                                                                                              \
        assert_int_equal((heard).errors, before + 1);                                                                  \
        assert_contains((heard).last.text, words);                                                                     \
    } while (0)

static ag_world *listening(reports *heard, ag_world_desc desc) {
    desc.log = hear_report;
    desc.user = heard;
    return scratch_world(desc);
}

static void each_wrong_constant_is_told_once(void **state) {
    (void)state;
    reports heard = {0};
    ag_world *world = listening(&heard, (ag_world_desc){0});
    ag_effect fire = test_load(world, NAMED("power")), rain = test_load(world, NAMED("wind"));
    ag_instance burning = ag_spawn(world, fire, NULL);
    assert_told_once(heard, ag_set_float(world, burning, ag_constant_find(world, fire, "powr"), 1), "mean \"power\"");
    assert_told_once(heard, ag_constant_find(world, fire, "heat"), "heat");
    assert_told_once(heard, ag_constant_find(world, rain, "heat"), "heat");
    assert_told_once(heard, ag_set_float(world, burning, ag_constant_find(world, rain, "wind"), 1), "\"wind\"");
    assert_told_once(heard, ag_set_float(world, burning, ag_register(0), NAN), "not finite");
    assert_told_once(heard, ag_stop(world, (ag_instance){0}), "ag_stop");
    assert_told_once(heard, ag_clear(world, (ag_instance){0}), "ag_clear");
    ag_world_destroy(world);
}

static void mistakes_with_sheets_are_told(void **state) {
    (void)state;
    reports heard = {0};
    ag_world *world = listening(&heard, (ag_world_desc){0});
    write_image("page.tga", 2, 2, 255);
    test_write_json("sheet.json", SHEET("run"));
    ag_asset sheet = ag_sheet_load(world, "sheet.json", NULL);
    ag_pose pose;
    assert_true(ag_sheet_pose(world, sheet, ag_sheet_animate(world, sheet, "run", 0), NULL, &pose) && !heard.errors);
    assert_told_once(heard, ag_sheet_pose(world, sheet, ag_sheet_animate(world, sheet, "rnu", 0), NULL, &pose),
                     "animation \"rnu\"");
    assert_told_once(heard, ag_sheet_find(world, sheet, "run_l"), "mean \"run_1\"");
    assert_told_once(heard, ag_sheet_pose(world, sheet, 7, NULL, &pose), "no frame 7");

    test_write_json("runner.json", TEST_ONE("billboard", "'sheet':'sheet.json','animation':'run'"));
    ag_effect runner = ag_effect_load(world, "runner.json", NULL);
    test_write_json("sheet.json", SHEET("walk"));
    assert_told_once(heard, ag_reload_changed(world), "no longer has the animation \"run\"");
    ag_effect_unload(world, runner);
    ag_asset_release(world, sheet);
    assert_told_once(heard, ag_sheet_find(world, sheet, "walk_1"), "not loaded");
    ag_world_destroy(world);
}

static int64_t read_nothing(void *user, const char *path, void *buffer, size_t capacity) {
    (void)user, (void)path, (void)buffer, (void)capacity;
    return -1;
}

static void missing_hooks_are_told(void **state) {
    (void)state;
    reports heard = {0};
    ag_world *world = listening(&heard, (ag_world_desc){.files.read = read_nothing});
    ag_effect effect = test_load(world, TEST_ONE("particles", "'rate':1"));
    assert_int_equal(heard.errors, 0);
    assert_told_once(heard, test_reload(world, effect, TEST_ONE("particles", "'collide_with_game':true")), "`collide`");
    assert_told_once(heard, (ag_watch(world, NULL, NULL), ag_reload_changed(world)), "`stamp`");
    ag_world_destroy(world);
}

static void a_failure_is_told_only_if_no_error_takes_it(void **state) {
    (void)state;
    reports heard = {0};
    ag_world *world = listening(&heard, (ag_world_desc){0});
    ag_error error;
    assert_true(!ag_effect_load(world, "lost.json", &error).id && !ag_texture_load(world, "lost.png", &error).id);
    assert_int_equal(heard.errors, 0);
    assert_told_once(heard, ag_effect_load(world, "lost.json", NULL), "lost.json");
    assert_int_equal(heard.last.status, AG_ERROR_FILE);
    assert_told_once(heard, ag_texture_load(world, "lost.png", NULL), "lost.png");
    assert_told_once(heard, ag_effect_load_text(world, "{", 1, "cut", NULL), "cut:1:");
    assert_told_once(heard, ag_record_stop(world, NULL), "nothing is being recorded");
    ag_world_destroy(world);
}

static void drops_are_told_for_each_effect(void **state) {
    (void)state;
    reports heard = {0};
    ag_world *world = listening(&heard, (ag_world_desc){0});
    for (int i = 0; i < 3; i++) {
        const char *text =
            "{\"version\":1,\"elements\":[{\"name\":\"e\",\"type\":\"particles\",\"rate\":900,\"limit\":1}]}";
        ag_spawn(world, ag_effect_load_text(world, text, strlen(text), NULL, NULL), NULL);
        assert_told_once(heard, ag_update(world, 0.1), "dropped");
    }
    ag_world_destroy(world);
}

static void without_a_log_only_mistakes_reach_standard_error(void **state) {
    (void)state;
    ag_world *world = scratch_world((ag_world_desc){0});
    test_write_json("quiet.json", NAMED("a"));
    ag_effect effect = ag_effect_load(world, "quiet.json", NULL);
    test_write_json("quiet.json", NAMED("b"));
    test_path path = test_scratch("told.txt");
    FILE *told = fopen(path.text, "wb");
    int kept = dup(STDERR_FILENO);
    assert_true(told && kept >= 0 && dup2(fileno(told), STDERR_FILENO) >= 0);
    int reloaded = ag_reload_changed(world);
    ag_constant_find(world, effect, "zzz");
    test_write_json("quiet.json", "{");
    reloaded += ag_reload_changed(world) + ag_reload_changed(world);
    fflush(stderr);
    dup2(kept, STDERR_FILENO);
    close(kept);
    fclose(told);
    char *text = test_read(path.text, NULL);
    assert_int_equal(reloaded, 1);
    assert_contains(text, "zzz");
    assert_contains(text, "quiet.json:1:");
    assert_null(strstr(text, "reloaded"));
    assert_null(strstr(strstr(text, "quiet.json:1:") + 1, "quiet.json"));
    free(text);
    ag_world_destroy(world);
}

static void a_flood_of_one_kind_ends_and_hides_no_other(void **state) {
    (void)state;
    reports heard = {0};
    ag_world *world = listening(&heard, (ag_world_desc){0});
    ag_effect effect = test_load(world, NAMED("a"));
    size_t memory = ag_get_stats(world).memory;
    for (int i = 0; i < 20000; i++) {
        char name[32];
        snprintf(name, sizeof name, "name_%d", i);
        ag_constant_find(world, effect, name);
    }
    assert_int_equal(heard.errors, 2048 + 1);
    assert_contains(heard.last.text, "no more");
    assert_int_equal(ag_get_stats(world).memory, memory);
    assert_told_once(heard, ag_stop(world, (ag_instance){0}), "ag_stop");
    ag_world_destroy(world);
}

static void renaming_a_constant_leaves_nothing_behind(void **state) {
    (void)state;
    reports heard = {0};
    test_play p = test_start_in(listening(&heard, (ag_world_desc){0}), NAMED("first"));
    ag_constant first = ag_constant_find(p.world, p.effect, "first");
    size_t memory = 0;
    for (int i = 1000; i < 3000; i++) {
        test_reload(p.world, p.effect, NAMED("name_%d"), i);
        assert_false(ag_set_float(p.world, p.instance, first, 1));
        memory = i < 1010 ? ag_get_stats(p.world).memory : memory;
    }
    assert_int_equal(ag_get_stats(p.world).memory, memory);
    test_reload(p.world, p.effect, NAMED("first"));
    assert_true(ag_set_float(p.world, p.instance, first, 1));
    test_end(&p);
}

/* These two have the same hash. */
static void names_with_one_hash_stay_apart(void **state) {
    (void)state;
    test_play p = test_start("{'version':1,'constants':{'costarring':{'register':'c0.x'},'liquid':{'register':'c0.y'}},"
                             "'elements':[{'name':'e','type':'billboard','size':{'bind':'c0','mode':'replace'}}]}");
    test_set(&p, "costarring", 3);
    test_set(&p, "liquid", 4);
    test_frames(&p, 1);
    assert_xy(test_sprite(&p, NULL, 0).size, 3, 4, 0);
    test_end(&p);
}

static void stale_handles_never_come_again(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    const char *text = "{\"version\":1,\"elements\":[]}";
    const ag_texture_desc lent = {.width = 1, .height = 1, .native = 1};
    uint32_t first_effect = 0, first_texture = 0;
    for (int i = 0; i < 140000; i++) {
        ag_effect effect = ag_effect_load_text(world, text, strlen(text), NULL, NULL);
        ag_asset texture = ag_texture_create(world, &lent, NULL);
        assert_true(effect.id && texture.id && effect.id != first_effect && texture.id != first_texture);
        first_effect = i ? first_effect : effect.id;
        first_texture = i ? first_texture : texture.id;
        ag_effect_unload(world, effect);
        ag_asset_release(world, texture);
    }
    assert_int_equal(ag_get_assets(world).count, 3);
    ag_world_destroy(world);
}

static void a_take_holds_a_texture_apart_from_the_game(void **state) {
    (void)state;
    reports heard = {0};
    write_image("actor.tga", 2, 2, 255);
    test_play p = test_start_in(listening(&heard, (ag_world_desc){0}), NAMED("a"));
    ag_take take = {0};
    const char *found = "{\"pose\":{\"texture\":\"actor.tga\"}}", *lost = "{\"pose\":{\"texture\":\"lost.tga\"}}";
    assert_told_once(heard, ag_take_apply(p.world, p.instance, &take, lost, strlen(lost), NULL), "lost.tga");
    for (int i = 0; i < 3; i++)
        assert_true(ag_take_apply(p.world, p.instance, &take, found, strlen(found), NULL));
    assert_told_once(heard, ag_asset_release(p.world, take.parts[0].texture), "does not hold");
    assert_int_equal(info_of(p.world, take.parts[0].texture).texture.width, 2);
    test_end(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_wrong_constant_is_told_once),
        cmocka_unit_test(mistakes_with_sheets_are_told),
        cmocka_unit_test(missing_hooks_are_told),
        cmocka_unit_test(a_failure_is_told_only_if_no_error_takes_it),
        cmocka_unit_test(drops_are_told_for_each_effect),
        cmocka_unit_test(without_a_log_only_mistakes_reach_standard_error),
        cmocka_unit_test(a_flood_of_one_kind_ends_and_hides_no_other),
        cmocka_unit_test(renaming_a_constant_leaves_nothing_behind),
        cmocka_unit_test(names_with_one_hash_stay_apart),
        cmocka_unit_test(stale_handles_never_come_again),
        cmocka_unit_test(a_take_holds_a_texture_apart_from_the_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
