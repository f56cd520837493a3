#include "art.h"

#include "assets/store.h"
#include "world/world.h"

/* A frame of 8 by 8 at x. */
#define BOX(x) "'frame': {'x': " #x ", 'y': 0, 'w': 8, 'h': 8}"
#define META "'meta': {'image': 'page.tga'}"

static int start(void **state) {
    write_image("page.tga", 64, 32, 255);
    *state = scratch_world((ag_world_desc){0});
    return 0;
}

static int stop(void **state) {
    ag_world_destroy(*state);
    return 0;
}

static ag_asset load(ag_world *world, const char *name, const char *text) {
    ag_error error;
    test_write_json(name, text);
    ag_asset sheet = ag_sheet_load(world, name, &error);
    if (!sheet.id)
        fail_msg("%s", error.text);
    return sheet;
}

static ag_pose pose_of(ag_world *world, ag_asset sheet, const char *name) {
    ag_pose pose;
    assert_true(ag_sheet_pose(world, sheet, ag_sheet_find(world, sheet, name), NULL, &pose));
    return pose;
}

/* Each digit is a step's x in the page, in eights of pixels. */
static void assert_steps(ag_world *world, ag_asset sheet, const char *animation, const char *expected) {
    char steps[16] = "";
    for (int i = 0; i < ag_store_animation_length(world->store, sheet, animation); i++)
        steps[i] = (char)('0' + (int)(ag_store_animation_frame(world->store, sheet, animation, i)->uv[0] * 8));
    assert_string_equal(steps, expected);
}

static void trimmed_and_rotated_frames_keep_their_place(void **state) {
    ag_asset sheet = load(*state, "s.json",
                          "{'frames': [{'filename': 'a', 'frame': {'x': '8', 'y': 4, 'w': 16, 'h': '8.0'}, "
                          "'rotated': true, 'spriteSourceSize': {'x': 4, 'y': 2, 'w': 16, 'h': 8}, "
                          "'sourceSize': {'w': 40, 'h': 20}, 'anchor': {'x': 0.5, 'y': 1}}], " META "}");
    ag_pose pose = pose_of(*state, sheet, "a");
    assert_true(pose.rotated);
    assert_memory_equal(pose.uv, ((float[]){0.125f, 0.125f, 0.25f, 0.625f}), sizeof pose.uv);
    assert_memory_equal(pose.size, ((float[]){16, 8}), sizeof pose.size);
    assert_memory_equal(pose.pivot, ((float[]){1, 2.25f}), sizeof pose.pivot);
    assert_true(ag_sheet_pose(*state, sheet, 0, (float[]){0, 0}, &pose));
    assert_memory_equal(pose.pivot, ((float[]){-0.25f, -0.25f}), sizeof pose.pivot);
    assert_false(ag_sheet_pose(*state, sheet, 1, NULL, &pose));
}

static void tags_play_in_their_direction(void **state) {
    // clang-format off
    ag_asset sheet = load(*state, "s.json",
        "{'frames': {'z 0': {" BOX(0) ", 'duration': 50}, 'b 0': {" BOX(8) ", 'duration': 100},"
        "            'b 1': {" BOX(16) ", 'duration': '300'}, 'a 0': {" BOX(24) ", 'duration': 100}},"
        " 'meta': {'image': 'page.tga', 'frameTags': ["
        "   {'name': 'b', 'from': 0, 'to': 2, 'direction': 'forward'}, {'name': 'b', 'from': 3, 'to': 3},"
        "   {'name': 'back', 'from': 1, 'to': 3, 'direction': 'reverse'},"
        "   {'name': 'swing', 'from': 0, 'to': 3, 'direction': 'pingpong'},"
        "   {'name': 'still', 'from': 2, 'to': 2, 'direction': 'pingpong'},"
        "   {'name': 'return', 'from': 0, 'to': 2, 'direction': 'pingpong_reverse'}],"
        " 'slices': [{'keys': [{'frame': 1, 'bounds': {'x': 1, 'y': 2}, 'pivot': {'x': 1, 'y': 6}}]}]}}");
    // clang-format on
    assert_steps(*state, sheet, NULL, "0123");
    assert_steps(*state, sheet, "b", "012");
    assert_steps(*state, sheet, "back", "321");
    assert_steps(*state, sheet, "swing", "012321");
    assert_steps(*state, sheet, "still", "2");
    assert_steps(*state, sheet, "return", "2101");
    const double times[] = {0, 0.049, 0.05, 0.15, 0.449, 0.45, 45.05, -0.01};
    const int frames[] = {0, 0, 1, 2, 2, 0, 1, 2};
    for (int i = 0; i < AG_COUNT_OF(times); i++)
        assert_int_equal(ag_sheet_animate(*state, sheet, "b", times[i]), frames[i]);
    assert_int_equal(ag_sheet_animate(*state, sheet, "none", 0), -1);
    assert_near(pose_of(*state, sheet, "z 0").pivot[0], 0.5, 0);
    assert_memory_equal(pose_of(*state, sheet, "a 0").pivot, ((float[]){0.25f, 1}), 2 * sizeof(float));
}

static void numbered_names_are_in_natural_order(void **state) {
    // clang-format off
    ag_asset sheet = load(*state, "s.json",
        "{'frames': {'run_1.png': {" BOX(16) "}, 'run_10.png': {" BOX(32) "}, 'run_2.png': {" BOX(24) "},"
        "            'hit/02.png': {" BOX(8) "}, 'hit/1.png': {" BOX(0) "}},"
        " 'animations': {'mixed': ['run_10.png', 'hit/1.png', 'run_10.png']}, " META "}");
    ag_asset sorted_as_text = load(*state, "t.json",
        "{'frames': {'a 1': {" BOX(0) "}, 'a 10': {" BOX(16) "}, 'a 2': {" BOX(8) "}},"
        " 'meta': {'image': 'page.tga', 'frameTags': [{'name': 'two', 'from': 0, 'to': 1}]}}");
    // clang-format on
    assert_steps(*state, sheet, NULL, "01234");
    assert_steps(*state, sheet, "run", "234");
    assert_steps(*state, sheet, "hit", "01");
    assert_steps(*state, sheet, "mixed", "404");
    assert_steps(*state, sorted_as_text, "two", "01");
}

// clang-format off
static const char first_pack[] =
    "{'frames': {'f1': {" BOX(8) "}}, 'animations': {'all': ['f2', 'f1']},"
    " 'meta': {'image': 'page.tga', 'related_multi_packs': ['pack-1.json']}}";
static const char second_pack[] =
    "{'frames': {'f2': {" BOX(8) "}}, 'meta': {'image': 'small.tga', 'related_multi_packs': ['pack-0.json']}}";
static const char two_textures[] =
    "{'textures': [{'image': 'page.tga', 'frames': [{'filename': 'f1', " BOX(8) "}]},"
    "              {'image': 'C:\\\\art\\\\small.tga', 'frames': [{'filename': 'f2', " BOX(8) "}]}]}";
// clang-format on

static void frames_may_lie_on_several_pages(void **state) {
    write_image("small.tga", 16, 8, 255);
    test_write_json("pack-1.json", second_pack);
    const ag_asset sheets[] = {load(*state, "pack-0.json", first_pack), load(*state, "s.json", two_textures)};
    assert_steps(*state, sheets[0], "all", "41");
    for (int i = 0; i < 2; i++) {
        assert_string_equal(info_of(*state, pose_of(*state, sheets[i], "f1").texture).path, "page.tga");
        assert_string_equal(info_of(*state, pose_of(*state, sheets[i], "f2").texture).path, "small.tga");
        ag_asset_release(*state, sheets[i]);
    }
    assert_int_equal(count_assets(*state), 0);
}

static void grids_follow_their_texture_and_the_unit(void **state) {
    (void)state;
    ag_world *world = ag_world_create(&(ag_world_desc){.unit = 0.5f});
    ag_asset texture = ag_texture_load(world, "game:sheet", NULL);
    ag_asset sheet = ag_sheet_from_grid(world, texture, 4, 2, NULL);
    uint32_t version = info_of(world, sheet).version;
    ag_texture_create(world, &(ag_texture_desc){.name = "sheet", .width = 64, .height = 48, .native = 1}, NULL);
    assert_int_not_equal(info_of(world, sheet).version, version);
    ag_pose pose = pose_of(world, sheet, "5");
    assert_memory_equal(pose.uv, ((float[]){0.25f, 0.5f, 0.5f, 1}), sizeof pose.uv);
    assert_memory_equal(pose.size, ((float[]){8, 12}), sizeof pose.size);
    assert_false(ag_sheet_from_grid(world, texture, 0, 1, NULL).id || ag_sheet_from_grid(world, sheet, 1, 1, NULL).id ||
                 ag_sheet_from_grid(world, texture, 1 << 20, 1 << 20, NULL).id);
    ag_world_destroy(world);
}

static void an_export_reloads_in_either_order(void **state) {
    ag_asset sheet = load(*state, "s.json", "{'frames': {'a': {" BOX(32) "}}, " META "}");
    reports heard = {0};
    ag_watch(*state, hear_report, &heard);
    write_image("page.tga", 128, 32, 255);
    assert_int_equal(ag_reload_changed(*state), 1);
    assert_near(pose_of(*state, sheet, "a").uv[0], 0.25, 0);

    test_write_json("s.json", "{'frames': {'a': {" BOX(192) "}}, " META "}");
    assert_int_equal(ag_reload_changed(*state) + ag_reload_changed(*state), 0);
    assert_int_equal(heard.errors, 1);
    assert_near(pose_of(*state, sheet, "a").uv[0], 0.25, 0);
    write_image("page.tga", 256, 32, 255);
    assert_int_equal(ag_reload_changed(*state), 2);
    assert_near(pose_of(*state, sheet, "a").uv[0], 0.75, 0);

    write_image("page.tga", 64, 32, 255);
    assert_int_equal(ag_reload_changed(*state), 1);
    assert_int_equal(heard.errors, 2);
    assert_contains(heard.last.text, "lies outside");
    assert_int_equal(ag_reload_changed(*state), 0);
}

static void mistakes_are_named(void **state) {
    ag_world *world = *state;
    static const char *const cases[][3] = {
        {"{'elements': []}", "not a sprite sheet", "s.json"},
        {"{'frames': {}, " META "}", "no frames", "s.json"},
        {"{'frames': {'a': {" BOX(0) "}}, 'meta': {}}", "meta: needs \"image\"", "s.json"},
        {"{'frames': {'a': {" BOX(0) "}}, 'meta': {'image': 'x/lost.png'}}", "lost.png: no such file", "lost.png"},
        {"{'frames': {'a': {" BOX(60) "}}, " META "}", "outside page.tga, which is 64 by 32", "page.tga"},
        {"{'frames': [{'frame': {'x': '1,5'}}], " META "}", "frames[0].frame.x: must be a number", "page.tga"},
        {"{'frames': [{" BOX(0) "}], 'animations': {'a': ['b']}, " META "}", "no frame \"b\"", "s.json"},
        {"{'frames': [{" BOX(0) "}], 'meta': {'image': 'page.tga', 'frameTags': [{'name': 'a', 'from': 0, 'to': 1}]}}",
         "ends at frame 1", "s.json"}};
    for (int i = 0; i < AG_COUNT_OF(cases); i++) {
        ag_error error;
        ag_sources culprits = ag_store_no_sources(world->store);
        test_write_json("s.json", cases[i][0]);
        assert_int_equal(ag_sheet_load(world, "s.json", &error).id, 0);
        assert_contains(error.text, cases[i][1]);
        assert_int_equal(error.line, 1);
        ag_store_add_culprits(world->store, &culprits, &error);
        assert_string_equal(culprits.list.data[0].path, "s.json");
        assert_string_equal(culprits.list.data[culprits.list.count - 1].path, cases[i][2]);
        ag_sources_free(&culprits);
        assert_int_equal(count_assets(world), 0);
    }
}

static void sheets_survive_each_failed_allocation(void **state) {
    (void)state;
    write_image("small.tga", 16, 8, 255);
    test_write_json("pack-0.json", first_pack);
    test_write_json("pack-1.json", second_pack);
    test_allocator allocator = {.failed = true};
    for (int call = 1; allocator.failed; call++) {
        allocator = (test_allocator){0};
        ag_world *world = scratch_world((ag_world_desc){.allocator = test_allocator_hook(&allocator)});
        allocator.fail_at = allocator.calls + call;
        ag_error error;
        ag_asset sheet = ag_sheet_load(world, "pack-0.json", &error);
        if (sheet.id) {
            test_write_json("pack-1.json", second_pack);
            assert_true(ag_reload_changed(world) + ag_reload_changed(world) > 0);
            assert_steps(world, sheet, "all", "41");
        } else {
            assert_int_equal(error.status, AG_ERROR_MEMORY);
            assert_int_equal(count_assets(world), 0);
        }
        ag_world_destroy(world);
        assert_int_equal(allocator.live, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(trimmed_and_rotated_frames_keep_their_place, start, stop),
        cmocka_unit_test_setup_teardown(tags_play_in_their_direction, start, stop),
        cmocka_unit_test_setup_teardown(numbered_names_are_in_natural_order, start, stop),
        cmocka_unit_test_setup_teardown(frames_may_lie_on_several_pages, start, stop),
        cmocka_unit_test(grids_follow_their_texture_and_the_unit),
        cmocka_unit_test_setup_teardown(an_export_reloads_in_either_order, start, stop),
        cmocka_unit_test_setup_teardown(mistakes_are_named, start, stop),
        cmocka_unit_test_setup_teardown(sheets_survive_each_failed_allocation, start, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
