/* Elements move, go and pass between effects, and the file still loads. */
#include "effect_text.h"
#include "kinds.h"
#include "support.h"
#include "tuner/edits.h"
#include "tuner/family.h"
#include "tuner/paste.h"
#include "tuner/reading.h"
#include "tuner/units.h"

#ifdef TOOL_HAS_MESHES
#include <afterglow/meshes.h>
#endif

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define FLAT "{'version': 1, 'elements': []}"
#define DEEP "{'version': 1, 'dimensions': 3, 'elements': []}"

static ag_world *world;
static json_text source, target;
static ag_error error;

static void given(json_text *json, const char *text) {
    char *real = test_json(text);
    json_load_string(json, world, real);
    free(real);
}

static void expect_part(const char *text) {
    char *real = test_json(text);
    assert_contains(target.text.data, real);
    free(real);
}

static int paste_text(const char *text, const char *under) {
    char *real = test_json(text);
    int first = paste_elements(&target, real, (paste_place){test_scratch("target.json").text, under, INT_MAX}, &error);
    free(real);
    return first;
}

static void paste_copy(const char *path, const ag_json *element) {
    buffer text = {0};
    copy_elements(&source, path, element, &text);
    if (paste_elements(&target, text.data, (paste_place){test_scratch("target.json").text, NULL, INT_MAX}, &error) <
        0) {
        fail_msg("%s\n%s", error.text, text.data);
    }
    buffer_free(&text);
}

static void expect_loads(const char *path) {
    ag_effect effect = ag_effect_load_text(world, target.text.data, target.text.size, path, &error);
    if (!effect.id) {
        fail_msg("%s", error.text);
    }
    ag_effect_unload(world, effect);
}

static void every_element_of_the_gallery_can_be_deleted_and_pasted(void **state) {
    (void)state;
    int count = 0, tried = 0;
    buffer *paths = list_effects("effects", &count);
    for (int i = 0; i < count; i++) {
        ag_effect whole = ag_effect_load(world, paths[i].data, &error); /* it keeps the art loaded */
        read_effect_beside(&source, world, "", paths[i].data);
        assert_int_equal(is_in_metres(&source),
                         json_get(source.root, "dimensions") && json_get(source.root, "dimensions")->number == 3);
        for (const ag_json *element = effect_elements(&source)->child; whole.id && element; element = element->next) {
            json_load(&target, world, &source.text);
            delete_element(&target, &source, element);
            expect_loads(paths[i].data);
            json_load(&target, world, &source.text);
            delete_subtree(&target, &source, element);
            expect_loads(paths[i].data);
            given(&target, is_in_metres(&source) ? FLAT : DEEP);
            paste_copy(paths[i].data, element);
            tried++;
        }
        ag_effect_unload(world, whole);
        buffer_free(&paths[i]);
    }
    free(paths);
    assert_true(tried > 150);
}

static void presets_and_starters_keep_an_effect_in_its_units(void **state) {
    (void)state;
    read_effect_beside(&source, world, "", "src/tool/tuner/presets.json");
    for (const ag_json *preset = effect_elements(&source)->child; preset; preset = preset->next) {
        given(&target, DEEP);
        paste_copy(NULL, preset);
        assert_true(is_in_metres(&target));
    }
    given(&source, "{}");
    add_element(&source, AG_KIND_PARTICLES, "");
    given(&target, DEEP);
    paste_copy(NULL, NULL);
    expect_part("'size': 0.3");
    given(&target, "{'version': 1, 'dimensions': 3, 'elements': [{'name': 'a', 'type': 'ring', 'radius': 50}]}");
    paste_copy(NULL, NULL);
    expect_part("'size': 12");
}

static void slopes_are_no_lengths_and_what_needs_a_parent_goes_with_it(void **state) {
    (void)state;
    given(&source, "{'elements': [{'name': 'n', 'type': 'node'}, {'name': 'a', 'type': 'particles', 'parent': 'n',"
                   " 'ends_with_parent': true, 'turbulence_speed': 20,"
                   " 'size': {'keys': [[0, 40, [3, 2]], [1, 80]], 'ease': [2, 0]}}]}");
    given(&target, DEEP);
    paste_copy(NULL, effect_element(&source, "a"));
    expect_part("{'keys': [[0, 1, [3, 2]], [1, 2]], 'ease': [2, 0]}");
    expect_part("'turbulence_size': 1.6");
    expect_loads(NULL);
}

static void lengths_and_frames_are_converted(void **state) {
    (void)state;
    given(&source, "{'frame_rate': 240, 'constants': {'aim': {'register': 'c1.xy', 'default': [80, 0]}}, 'elements': ["
                   "{'name': '8f', 'type': 'particles', 'start': '8f', 'lifetime': '30f', 'distance_rate': 0.5, "
                   "'shape': 'circle', 'spread': 40, 'attractor': {'bind': 'aim', 'mode': 'replace'}, "
                   "'planes': [{'point': [0, -40]}, {'point': {'bind': 'position - c9.xyz', 'mode': 'replace'}}], "
                   "'size': {'bind': 'life', 'mode': 'multiply'}, "
                   "'speed': {'min': 40, 'max': {'keys': [[0.5, 80]]}, 'bind': '1 + time', 'mode': 'add'}}]}");
    given(&target, DEEP);
    paste_copy(NULL, NULL);
    expect_part("'name': '8f', 'type': 'particles', 'start': '2f', 'lifetime': 0.125, 'distance_rate': 20,");
    expect_part("'spread': 40, 'attractor': {'bind': 'aim', 'mode': 'replace'}, 'planes': [{'point': [0, -1]},");
    expect_part("'position + 0.025 * (- c9.xyz)'");
    expect_part("'size': {'bind': 'life', 'mode': 'multiply', 'value': 0.2}");
    expect_part("{'min': 1, 'max': {'keys': [[0.5, 2]]}, 'bind': '0.025 * (1 + time)', 'mode': 'add'}, 'radius': 0.4}");
    expect_part("'aim': {'register': 'c0.xy', 'default': [2, 0]}");
}

static void typed_elements_get_names_parents_and_constants(void **state) {
    (void)state;
    given(&target,
          "{'version': 1, 'dimensions': 3, 'constants': {'k': {'register': 'c0.x'}, 'v': {'register': 'c0.y'}}, "
          "'elements': [{'name': 'n', 'type': 'node'}]}");
    assert_int_equal(paste_text("{'type': 'billboard', 'parent': 'gone', 'follow': {'color': 'never'}}", NULL), 1);
    expect_part("{'name': 'billboard', 'type': 'billboard', 'size': 0.8}");
    assert_int_equal(paste_text("[{'name': 'a', 'type': 'cue', 'parent': 'n'}, {'name': 'n', 'type': 'node'}]", "n"),
                     2);
    expect_part("{'name': 'a', 'type': 'cue', 'parent': 'n2'}, {'name': 'n2', 'type': 'node', 'parent': 'n'}");
    assert_int_equal(
        paste_text("{'dimensions': 3, 'constants': {'k': {'register': 'c3.x'}, 'v': {'register': 'c0.xy'}, "
                   "'idle': {'register': 'c5'}}, 'elements': [{'name': 'n2', 'type': 'node', "
                   "'offset': {'bind': 'k * v', 'mode': 'add'}}]}",
                   NULL),
        4);
    expect_part("{'k': {'register': 'c0.x'}, 'v': {'register': 'c0.y'}, 'v2': {'register': 'c0.zw'}}");
    expect_part("{'name': 'n3', 'type': 'node', 'offset': {'bind': 'k * v2'");
}

static void bad_text_changes_nothing(void **state) {
    (void)state;
    static const char *const cases[][2] = {{" ", "no text"},
                                           {"hello", "not JSON"},
                                           {"[]", "no elements"},
                                           {"[1, {'type': 'node'}]", "no elements"},
                                           {"{'elements': 3}", "no elements"},
                                           {"{'type': 'ring', 'radios': 3}", "radios"},
                                           {"{'type': 'ring', 'radius': {'bind': 'k', 'mode': 'add'}}", "k"},
                                           {"{'type': 'ring', 'texture': 'lost.png'}", "lost.png"},
                                           {"{'constants': 1, 'elements': [{'type': 'cue'}]}", "constants"},
                                           {"[{'name': 'a', 'type': 'node', 'parent': 'a'}]", "cycle"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        given(&target, FLAT);
        given(&source, FLAT);
        error = (ag_error){0};
        if (paste_text(cases[i][0], NULL) >= 0) {
            fail_msg("%s became %s", cases[i][0], target.text.data);
        }
        assert_contains(error.text, cases[i][1]);
        assert_string_equal(target.text.data, source.text.data);
    }
}

static void a_copy_takes_the_files_style(void **state) {
    (void)state;
    given(&source, "{\n  'elements': [\n    {\n      'name': 'a {', 'type': 'cue',\n      'start': 1.0\n    }\n  ]\n}");
    given(&target, "{\r\n\t'version': 1,\r\n\t'elements': []\r\n}");
    paste_copy(NULL, NULL);
    expect_part("[\r\n\t\t{\r\n\t\t\t'name': 'a {', 'type': 'cue',\r\n\t\t\t'start': 1.0\r\n\t\t}\r\n\t]");
}

static void a_subtree_moves_whole_and_a_cycle_is_listed(void **state) {
    (void)state;
    given(&source, "{'elements': [{'name': 'b', 'parent': 'a'},\n{'name': 'x', 'parent': 'x'}, {'name': 'a'},  7]}");
    json_load(&target, world, &source.text);
    assert_int_equal(move_subtree(&target, &source, effect_element(&source, "a"), 4), 3);
    expect_part("[{'name': 'x', 'parent': 'x'},\n7, {'name': 'b', 'parent': 'a'},  {'name': 'a'}]");
    int count = 0;
    tree_row *rows = list_tree(&source, &count);
    const int wanted[][2] = {{2, 0}, {0, 1}, {3, 0}, {1, 0}};
    assert_int_equal(count, COUNT_OF(wanted));
    for (int i = 0; i < COUNT_OF(wanted); i++) {
        assert_int_equal(rows[i].index, wanted[i][0]);
        assert_int_equal(rows[i].depth, wanted[i][1]);
    }
    free(rows);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_element_of_the_gallery_can_be_deleted_and_pasted),
        cmocka_unit_test(presets_and_starters_keep_an_effect_in_its_units),
        cmocka_unit_test(slopes_are_no_lengths_and_what_needs_a_parent_goes_with_it),
        cmocka_unit_test(lengths_and_frames_are_converted),
        cmocka_unit_test(typed_elements_get_names_parents_and_constants),
        cmocka_unit_test(bad_text_changes_nothing),
        cmocka_unit_test(a_copy_takes_the_files_style),
        cmocka_unit_test(a_subtree_moves_whole_and_a_cycle_is_listed),
    };
    ag_world_desc desc = {0};
#ifdef TOOL_HAS_MESHES
    desc.read_mesh = ag_read_mesh;
#endif
    world = ag_world_create(&desc);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    json_free(&source);
    json_free(&target);
    ag_world_destroy(world);
    return failed;
}
