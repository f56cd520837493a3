/* Edits change the text that they are about, in its own style, and nothing else. */
#include "effect_text.h"
#include "kinds.h"
#include "support.h"
#include "tuner/edits.h"
#include "tuner/family.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NESTED "tests/tool/nested.json"

static ag_world *world;
static json_text before, after;

static const ag_json *given(const char *text) {
    buffer source = {0};
    char *json = test_json(text);
    buffer_add(&source, json);
    json_load(&before, world, &source);
    json_load(&after, world, &source);
    assert_non_null(before.root);
    buffer_free(&source);
    free(json);
    return before.root;
}

static void expect(const char *text) {
    char *json = test_json(text);
    assert_string_equal(after.text.data, json);
    free(json);
}

static void expect_loads(void) {
    ag_error error = {0};
    ag_effect_load_text(world, after.text.data, after.text.size, NULL, &error);
    assert_string_equal(error.text, "");
}

static const ag_param_info *particle_param(const char *name) {
    int i = 0;
    while (strcmp(ag_param_at(i)->name, name) != 0 || !(ag_param_at(i)->kinds >> AG_KIND_PARTICLES & 1)) {
        i++;
    }
    return ag_param_at(i);
}

static void a_new_key_is_one_new_line_in_the_files_style(void **state) {
    (void)state;
    const ag_json *root = given("\xef\xbb\xbf{\r\n\t'a':1.50,\r\n\t'b':2\r\n}");
    assert_true(json_set(&after, root, "c", "3"));
    expect("\xef\xbb\xbf{\r\n\t'a':1.50,\r\n\t'c':3,\r\n\t'b':2\r\n}");
    assert_true(json_set(&after, root, "b", "[4]"));
    expect("\xef\xbb\xbf{\r\n\t'a':1.50,\r\n\t'c':3,\r\n\t'b':[4]\r\n}");
    root = given("{ 'a': 1 }");
    json_set(&after, root, "b", "2");
    expect("{ 'a': 1, 'b': 2 }");
}

static void a_value_of_many_lines_takes_the_files_indentation(void **state) {
    (void)state;
    const ag_json *list = json_get(given("{\r\n    'list': []\r\n}"), "list");
    json_insert(&after, list, 0, NULL, "{\n\t\"a\": 1\n}");
    json_insert(&after, list, 1, NULL, "{\n\t\"b\": 2\n}");
    expect("{\r\n    'list': [\r\n        {\r\n            'a': 1\r\n        },\r\n        {\r\n            'b': 2\r\n"
           "        }\r\n    ]\r\n}");
}

static void removing_keeps_the_neighbours_lines(void **state) {
    (void)state;
    const char *cases[][2] = {{"a", "{'b': 2,\n 'c': 3,\n 'd': [4]}"},
                              {"b", "{'a': 1,\n 'c': 3,\n 'd': [4]}"},
                              {"c", "{'a': 1, 'b': 2,\n 'd': [4]}"},
                              {"d", "{'a': 1, 'b': 2,\n 'c': 3}"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_true(json_unset(&after, given("{'a': 1, 'b': 2,\n 'c': 3,\n 'd': [4]}"), cases[i][0]));
        expect(cases[i][1]);
    }
    json_remove(&after, given("[ 1 ]")->child);
    expect("[]");
}

static void members_swap_duplicate_and_take_new_keys(void **state) {
    (void)state;
    const ag_json *root = given("[\n  {'a' : 1},\n  22\n]");
    json_rename(&after, root->child->child, "q\"");
    json_swap_with_next(&after, root->child);
    json_duplicate(&after, root->child);
    expect("[\n  22,\n  22,\n  {'q\\'' : 1}\n]");
}

static void an_edit_that_breaks_the_json_changes_nothing(void **state) {
    (void)state;
    const ag_json *root = given("{'a': 1, 'b': 2}");
    assert_false(json_rename(&after, root->child, "b"));
    assert_false(json_set(&after, root, "a", "1,"));
    assert_false(json_set(&after, root->child, "x", "1"));
    expect("{'a': 1, 'b': 2}");
}

static void strings_read_back_as_typed(void **state) {
    (void)state;
    const char *typed = "a\", \"b\": \"\\ %s \n\t\x01 \xc3\xa9";
    assert_true(json_set_string(&after, given("{'a': 1}"), typed, typed));
    assert_int_equal(after.root->count, 2);
    assert_string_equal(json_string(after.root, typed, ""), typed);
}

static void numbers_are_short_and_exact(void **state) {
    (void)state;
    buffer text = {0};
    buffer_add_numbers(&text, (float[]){0.1f, -2.5f, 100, -0.0f, 0.00025f, NAN, INFINITY}, 7);
    assert_string_equal(text.data, "[0.1, -2.5, 100, 0, 0.00025, 0, 0]");
    const float hard[] = {1 / 3.0f, 16777215, 8388607.5f, 1e17f, FLT_MAX, FLT_MIN, 1e-44f, -123456.79f};
    for (int i = 0; i < COUNT_OF(hard); i++) {
        buffer_set(&text, "", 0);
        buffer_add_number(&text, hard[i]);
        assert_true(strtof(text.data, NULL) == hard[i]);
    }
    buffer_free(&text);
}

static void binding_and_unbinding_come_back_to_the_same_text(void **state) {
    (void)state;
    const ag_json *root = given("{'rate': 40.0}");
    bind_param(&after, root, particle_param("rate"), "power");
    bind_param(&after, root, particle_param("position"), "c1");
    expect("{'rate': { 'value': 40.0, 'bind': 'power', 'mode': 'multiply' }, "
           "'position': { 'bind': 'c1', 'mode': 'replace' }}");
    unbind_param(&after, root, particle_param("rate"));
    unbind_param(&after, root, particle_param("position"));
    expect("{'rate': 40.0}");
}

static void a_base_changes_form_and_keeps_its_value(void **state) {
    (void)state;
    const ag_json *root = given("{'size': [2, 3]}");
    set_base(&after, root, particle_param("size"), BASE_RANGE);
    expect("{'size': { 'min': [2, 3], 'max': [2, 3] }}");
    set_base(&after, root, particle_param("size"), BASE_CURVE);
    expect("{'size': { 'keys': [[0, [2, 3]], [1, [2, 3]]] }}");
    set_base(&after, root, particle_param("size"), BASE_VALUE);
    expect("{'size': [2, 3]}");
}

static void every_kind_has_a_starter_that_loads(void **state) {
    (void)state;
    for (int kind = 0; kind < AG_KIND_COUNT; kind++) {
        given("{'version': 1}");
        add_element(&after, (ag_kind)kind, NESTED);
        assert_int_equal(kind_of(effect_elements(&after)->child), kind);
        expect_loads();
    }
}

static void every_form_that_the_tuner_offers_loads(void **state) {
    (void)state;
    for (int i = 0; ag_param_at(i); i++) {
        const ag_param_info *info = ag_param_at(i);
        ag_kind kind = (ag_kind)__builtin_ctz(info->kinds);
        for (base form = BASE_VALUE; form <= last_base(info) && info->when != AG_WHEN_LOAD && !info->list; form++) {
            given("{'version': 1}");
            add_element(&after, kind, NESTED);
            json_load(&before, world, &after.text);
            set_base(&after, effect_elements(&before)->child, info, form);
            bind_param(&after, effect_elements(&before)->child, info, "c0");
            expect_loads();
        }
    }
}

static void renaming_follows_references(void **state) {
    (void)state;
    const ag_json *root =
        given("{'constants': {'x': {}, 'x2': {}}, 'elements': [{'name': 'a'}, {'name': 'b', 'parent': "
              "'a', 'comment': 'x', 'size': {'over': 'x', 'bind': 'x2 * c1.x + x'}}]}");
    assert_false(rename_constant(&after, root->child->child, "x2"));
    assert_false(rename_element(&after, effect_element(&before, "a"), "b"));
    assert_true(rename_constant(&after, root->child->child, "heat"));
    assert_true(rename_element(&after, effect_element(&before, "a"), "c"));
    expect("{'constants': {'heat': {}, 'x2': {}}, 'elements': [{'name': 'c'}, {'name': 'b', 'parent': "
           "'c', 'comment': 'x', 'size': {'over': 'heat', 'bind': 'x2 * c1.x + heat'}}]}");
}

static void new_constants_take_free_components(void **state) {
    (void)state;
    given("{'version': 1, 'elements': []}");
    const int sizes[] = {1, 4, 3, 1};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        ag_effect_info info;
        assert_true(
            ag_inspect_effect(world, ag_effect_load_text(world, after.text.data, after.text.size, 0, 0), &info));
        assert_true(add_constant(&after, sizes[i], &info));
    }
    expect_loads();
    const char *registers[] = {"c0.x", "c1", "c0.yzw", "c2.x"};
    for (int i = 0; i < COUNT_OF(registers); i++) {
        assert_string_equal(json_string(json_at(json_get(after.root, "constants"), i), "register", ""), registers[i]);
    }
}

static void solo_keeps_parents_unseen(void **state) {
    (void)state;
    given("{'elements': [{'name': 'a'}, {'name': 'b'}, {'name': 'c', 'parent': 'a'}]}");
    effect_solo(&after, "c", true);
    expect("{'elements': [{'name': 'a', 'opacity': 0}, {'name': 'c', 'parent': 'a'}]}");
}

static void solo_shows_all_under_a_node_and_keeps_the_colour_of_what_is_above(void **state) {
    (void)state;
#define ABOVE "{'name': 'p', 'type': 'particles', 'parent': 'e'"
#define SHOWN                                                                                                          \
    "{'name': 'n', 'type': 'node', 'parent': 'p', 'follow': {'color': 'always'}}, "                                    \
    "{'name': 'r', 'type': 'ring', 'parent': 'n'}"
    given("{'elements': [{'name': 'e', 'type': 'effect', 'file': 'a', 'set': {}}, " ABOVE "}, " SHOWN
          ", {'name': 'x', 'type': 'effect'}]}");
    effect_solo(&after, "n", false);
    expect("{'elements': [{'name': 'e', 'type': 'node'}, " ABOVE ", 'size': 0}, " SHOWN
           ", {'name': 'x', 'type': 'effect', 'opacity': 0}]}");
}

static void a_constant_is_renamed_in_setters_and_range_ends(void **state) {
    (void)state;
    const ag_json *root =
        given("{'constants': {'add': {}}, 'elements': [{'set': {'add': '2 * add', 'comment': 'add', "
              "'a': '#add', 'set': {'bind': 'add', 'mode': 'add'}}, 'spin': {'min': {'over': 'add'}}}]}");
    assert_true(names_constant(json_get(effect_elements(&before)->child, "set"), "add"));
    assert_false(names_constant(json_get(effect_elements(&before)->child, "set"), "a"));
    assert_true(rename_constant(&after, root->child->child, "k"));
    expect("{'constants': {'k': {}}, 'elements': [{'set': {'add': '2 * k', 'comment': 'add', "
           "'a': '#add', 'set': {'bind': 'k', 'mode': 'add'}}, 'spin': {'min': {'over': 'k'}}}]}");
}

static void curved_ends_and_own_eases_come_and_go(void **state) {
    (void)state;
#define CURVE "{'keys': [[0, '30f', 'step'], [1, 0]]}"
    const ag_param_info *info = particle_param("stretch");
    const char *text = "{'stretch': {'min': " CURVE ", 'max': 0.2}}";
    switch_range_end(&after, json_get(given(text)->child, "max"), info);
    bind_param(&after, before.root, info, "c0");
    unbind_param(&after, before.root, info);
    expect("{'stretch': {'min': " CURVE ", 'max': { 'keys': [[0, 0.2], [1, 0.2]] }}}");
    switch_range_end(&after, json_get(given(text)->child, "min"), info);
    expect("{'stretch': {'min': 0.2, 'max': '30f'}}");
    set_base(&after, given(text), info, BASE_VALUE);
    expect("{'stretch': '30f'}");

    const ag_json *keys = given("[[0, 1, 'step'], [1, 2], [2, 3, 'step']]");
    set_key_ease(&after, json_at(keys, 0), NULL);
    set_key_ease(&after, json_at(keys, 1), "[2, 0]");
    set_key_ease(&after, json_at(keys, 2), "\"linear\"");
    expect("[[0, 1], [1, 2, [2, 0]], [2, 3, 'linear']]");
}

static void a_latch_stays_for_as_long_as_it_holds_something(void **state) {
    (void)state;
#define RANGE "{'size': {'min': 0, 'max': {'keys': [[0, 1]], 'over': "
    const ag_param_info *info = particle_param("size");
    const char *latched = RANGE "'c0'}, 'latch': true}}";
    unbind_param(&after, given(RANGE "'c0'}, 'latch': true, 'bind': 'c1', 'mode': 'add'}}"), info);
    expect(latched);
    set_over(&after, json_get(given(latched)->child, "max"), "time");
    expect(RANGE "'time'}}}");
    set_over(&after, json_get(given(RANGE "'c0', 'loop': true}, 'latch': true}}")->child, "max"), "age");
    expect(RANGE "'age', 'loop': true}}}");
    switch_range_end(&after, json_get(given(latched)->child, "max"), info);
    expect("{'size': {'min': 0, 'max': 1}}");
    set_base(&after, given(latched), info, BASE_VALUE);
    expect("{'size': 0}");
}

static const char family[] =
    "{'version': 1, 'elements': [{'name': 'top', 'type': 'effect', 'file': '" NESTED "'},"
    "{'name': 'p', 'type': 'particles', 'parent': 'top', 'rate': 9},"
    "{'name': 'n', 'type': 'node', 'parent': 'p', 'on': 'death', 'follow': {'scale': 'birth'}},"
    "{'name': 'warm', 'type': 'particles', 'parent': 'n', 'prewarm': 1},"
    "{'name': 'beats', 'type': 'particles', 'parent': 'n', 'bursts': [{'every': 1}]},"
    "{'name': 'jet', 'type': 'particles', 'parent': 'n', 'rate': 9},"
    "{'name': 'whip', 'type': 'ribbon', 'form': 'chain', 'parent': 'jet'}]}";

static void the_parents_on_offer_are_those_that_load(void **state) {
    (void)state;
    for (int pair = 0; pair < 7 * 8; pair++) {
        given(family);
        const ag_json *child = json_at(effect_elements(&before), pair % 7);
        const ag_json *parent = json_at(effect_elements(&before), pair / 7);
        set_parent(&after, child, parent);
        ag_effect effect = ag_effect_load_text(world, after.text.data, after.text.size, NULL, &(ag_error){0});
        assert_int_equal(effect.id != 0, !parent || can_hang_from(&before, child, parent));
    }
}

static void deleting_a_parent_hands_its_children_up(void **state) {
    (void)state;
    for (int i = 0; i < 7; i++) {
        delete_element(&after, &before, json_at(json_get(given(family), "elements"), i));
        expect_loads();
    }
    given(family);
    delete_element(&after, &before, effect_element(&before, "n"));
    assert_string_equal(json_string(effect_element(&after, "jet"), "parent", ""), "p");
    assert_string_equal(json_string(effect_element(&after, "warm"), "parent", ""), "top");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_key_is_one_new_line_in_the_files_style),
        cmocka_unit_test(a_value_of_many_lines_takes_the_files_indentation),
        cmocka_unit_test(removing_keeps_the_neighbours_lines),
        cmocka_unit_test(members_swap_duplicate_and_take_new_keys),
        cmocka_unit_test(an_edit_that_breaks_the_json_changes_nothing),
        cmocka_unit_test(strings_read_back_as_typed),
        cmocka_unit_test(numbers_are_short_and_exact),
        cmocka_unit_test(binding_and_unbinding_come_back_to_the_same_text),
        cmocka_unit_test(a_base_changes_form_and_keeps_its_value),
        cmocka_unit_test(every_kind_has_a_starter_that_loads),
        cmocka_unit_test(every_form_that_the_tuner_offers_loads),
        cmocka_unit_test(renaming_follows_references),
        cmocka_unit_test(new_constants_take_free_components),
        cmocka_unit_test(solo_keeps_parents_unseen),
        cmocka_unit_test(solo_shows_all_under_a_node_and_keeps_the_colour_of_what_is_above),
        cmocka_unit_test(a_constant_is_renamed_in_setters_and_range_ends),
        cmocka_unit_test(curved_ends_and_own_eases_come_and_go),
        cmocka_unit_test(a_latch_stays_for_as_long_as_it_holds_something),
        cmocka_unit_test(the_parents_on_offer_are_those_that_load),
        cmocka_unit_test(deleting_a_parent_hands_its_children_up),
    };
    world = ag_world_create(NULL);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    json_free(&before);
    json_free(&after);
    ag_world_destroy(world);
    return failed;
}
