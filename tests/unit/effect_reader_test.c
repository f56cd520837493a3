/* What effect files turn into, and what is said of their mistakes. */
#include "support.h"

#include "effect/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PARTICLES(keys) "{'name': 'a', 'type': 'particles', " keys "}"
#define CHILD(keys) PARTICLES("'rate': 1") ", {'name': 'b', 'type': 'particles', 'parent': 'a', " keys "}"

static ag_memory memory;
static ag_store *store;
static ag_effect_def *effect;
static ag_error error;

static int open_store(void **state) {
    (void)state;
    memory = ag_memory_make((ag_allocator){0});
    store = ag_store_create(&memory, &(ag_world_desc){0});
    return store == NULL;
}

static int close_store(void **state) {
    (void)state;
    ag_effect_def_free(store, effect);
    effect = NULL;
    ag_asset_list held = ag_store_list(store);
    for (int i = 0; i < held.count; i++)
        assert_int_equal(held.assets[i].kind, AG_ASSET_NONE);
    ag_store_destroy(store);
    return memory.bytes != 0;
}

static bool read_text(const char *text) {
    ag_effect_def_free(store, effect);
    char *json = test_json(text);
    ag_sources nested_files = ag_store_no_sources(store);
    effect = ag_effect_read(store, json, strlen(json), test_scratch("fx.json").text, &nested_files, &error);
    ag_sources_free(&nested_files);
    free(json);
    return effect != NULL;
}

/* The constants are on line 2 and the elements on line 3. */
static bool read_parts(const char *constants, const char *elements) {
    char text[2000];
    snprintf(text, sizeof text, "{'version': 1, 'constants': {\n%s}, 'elements': [\n%s]}", constants, elements);
    return read_text(text);
}

static bool read_elements(const char *elements) {
    return read_parts("'power': {'register': 'c2.y'}, 'aim': {'register': 'c3.xy'}", elements);
}

static const ag_param *params_of(const char *elements) {
    if (!read_elements(elements))
        fail_msg("%s", error.text);
    static ag_param params[AG_FIRST_ENTRY_PARAM];
    ag_get_params(effect, effect->elements, params);
    return params;
}

static void assert_values(const float *values, float x, float y, float z, float w) {
    const float expected[] = {x, y, z, w};
    for (int i = 0; i < 4; i++)
        assert_near(values[i], expected[i], 1e-6);
}

static void every_kind_gets_its_rows_and_defaults(void **state) {
    (void)state;
    test_write_json("empty.json", "{'version': 1, 'elements': []}");
    for (int kind = 0; kind < AG_KIND_COUNT; kind++) {
        char text[100];
        snprintf(text, sizeof text, "{'name': 'a', 'type': '%s'%s}", ag_get_vocabulary()->kinds[kind],
                 kind == AG_KIND_EFFECT ? ", 'file': 'empty.json'" : "");
        const ag_param *params = params_of(text);
        for (const ag_param_row *row = ag_param_rows; row < ag_param_rows + ag_param_row_count; row++) {
            if (row->info.list)
                continue;
            const ag_param *param = &params[row->id];
            assert_int_equal(param->info == &row->info, row->info.kinds >> kind & 1);
            if (param->info == &row->info)
                assert_near(param->value[0], row->info.initial[0], 1e-7);
            assert_int_equal(param->written, kind == AG_KIND_EFFECT && row->id == AG_FILE);
        }
        assert_int_equal(params[AG_MESH].asset.id != 0, kind == AG_KIND_MODEL);
        assert_int_equal(effect->elements[0].parent, -1);
    }
    assert_true(read_text("{'version': 1, 'elements': [], 'comment': ['any', 'value']}"));
    assert_true(effect->constants && effect->elements);
    assert_int_equal(effect->dimensions, 2);
    assert_int_equal(effect->frame, AG_SECOND / 60);
}

static void literals_take_every_form(void **state) {
    (void)state;
    const ag_param *params =
        params_of(PARTICLES("'size': 3, 'scale': [2, -1], 'extent': [4, 5], 'color': '#FF800033', 'enabled': false, "
                            "'add_color': [0, 0.5, 1], 'shader_params': [7], 'lifetime': '30f', 'blend': 'screen', "
                            "'align': true, 'texture': 'builtin:disc', 'grid': [4, 2], 'turbulence_size': 0.0001"));
    assert_values(params[AG_SIZE].value, 3, 3, 0, 0);
    assert_values(params[AG_SCALE].value, 2, -1, 0, 0);
    assert_values(params[AG_EXTENT].value, 4, 5, 0, 0);
    assert_values(params[AG_COLOR].value, 1, 128 / 255.0f, 0, 0.2f);
    assert_values(params[AG_ADD_COLOR].value, 0, 0.5f, 1, 1);
    assert_values(params[AG_SHADER_PARAMS].value, 7, 0, 0, 0);
    assert_values(params[AG_ENABLED].value, 0, 0, 0, 0);
    assert_values(params[AG_LIFETIME].value, 0.5f, 0, 0, 0);
    assert_values(params[AG_GRID].value, 4, 2, 0, 0);
    assert_int_equal(params[AG_BLEND].choice, AG_BLEND_SCREEN);
    assert_int_equal(params[AG_ALIGN].choice, 1);
    assert_int_equal(params[AG_DEPTH_SORT].choice, 1);
    assert_int_not_equal(params[AG_TEXTURE].asset.id, 0);

    assert_true(read_text("{'elements': [" PARTICLES("'start': '3f'") "], 'frame_rate': 24, 'version': 1}"));
    assert_near(ag_written(effect->elements, AG_START)->value[0], 0.125, 0);
}

static void ranges_curves_bindings_and_lists(void **state) {
    (void)state;
    const ag_param *params = params_of(
        PARTICLES("'speed': {'min': 1, 'max': 2, 'bind': 'power * 2', 'mode': 'multiply', 'latch': true}, "
                  "'spread': {'min': 5, 'max': 5, 'comment': ''}, 'offset': {'bind': 'aim', 'mode': 'replace'}, "
                  "'size': {'keys': [[0, 1], ['6f', [2, 3]]], 'over': 'time', 'ease': 'step', 'loop': true}, "
                  "'start': {'keys': [[-1, 0], [9, '6f']], 'over': 'power'}, "
                  "'bursts': [{}, {'time': '6f', 'count': 3}], 'planes': [{'normal': [1, 0]}]"));
    const ag_param *speed = &params[AG_SPEED], *size = &params[AG_SIZE];
    assert_true(speed->base == AG_BASE_RANGE && speed->max[0] == 2 && speed->mode == AG_MODE_MULTIPLY && speed->latch);
    assert_string_equal(speed->bind, "power * 2");
    assert_int_equal(params[AG_SPREAD].base, AG_BASE_VALUE);
    assert_int_equal(params[AG_OFFSET].base, AG_BASE_DEFAULT);
    assert_true(size->curve.key_count == 2 && size->over == AG_OVER_TIME &&
                size->curve.keys->ease.shape == AG_EASE_STEP && size->loop);
    assert_near(size->curve.keys[1].at, 0.1f, 0);
    assert_values(size->curve.keys[1].value, 2, 3, 0, 0);
    assert_true(params[AG_START].over == AG_OVER_REGISTER && params[AG_START].over_component == 9);
    assert_int_equal(params[AG_BURSTS].entry_count, 2);
    assert_near(ag_entries(effect->elements, AG_BURST_COUNT)[0].value[0], 10, 0);
    assert_near(ag_entries(effect->elements, AG_BURST_COUNT)[1].value[0], 3, 0);
    assert_values(ag_entries(effect->elements, AG_PLANE_NORMAL)[0].value, 1, 0, 0, 0);
}

static void constants_fill_the_registers(void **state) {
    (void)state;
    assert_true(read_parts("'comment': 'hi', 'tint': {'register': 'c0', 'type': 'color'}, "
                           "'fade': {'register': 'c0.w', 'default': 0.5, 'range': [0, 2], 'comment': 'why'}, "
                           "'both': {'register': 'c1.yz', 'default': 3}, 'same': {'register': 'c1.z', 'default': 3}, "
                           "'gap': {'register': 'c1.w', 'default': '30f'}, "
                           "'glow': {'register': 'c2.rgb', 'default': '#ff0000'}",
                           ""));
    assert_int_equal(effect->constant_count, 6);
    assert_values(effect->registers, 1, 1, 1, 0.5f);
    assert_values(effect->constants[0].initial, 1, 1, 1, 0.5f);
    assert_values(effect->registers + 4, 0, 3, 3, 0.5f);
    assert_values(effect->registers + 8, 1, 0, 0, 0);
    assert_string_equal(effect->constants[1].comment, "why");
    assert_near(effect->constants[1].range[1], 2, 0);
    assert_int_equal(effect->constants[5].type, AG_CONSTANT_COLOR);
}

static void parents_may_come_in_any_order(void **state) {
    (void)state;
    params_of("{'name': 'c', 'type': 'ribbon', 'parent': 'b'}, " CHILD("'on': 'flight', 'rate': 5"));
    assert_true(effect->elements[0].parent == 2 && effect->elements[0].depth == 2);
    assert_true(effect->elements[2].parent == 1 && effect->elements[2].depth == 1);
}

static void mistakes_in_the_outline(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"[]", "expected an object"},
        {"{'elements': []}", "\"version\" is missing"},
        {"{'version': 2, 'novelty': 1}", "version 2 needs a newer Afterglow"},
        {"{'version': '1', 'elements': []}", "version: must be the number 1"},
        {"{'version': true, 'elements': []}", "version: must be the number 1"},
        {"{'version': 1}", "\"elements\" is missing"},
        {"{'version': 1, 'Elements': []}", "did you mean \"elements\""},
        {"{'version': 1, 'elements': [], 'dimensions': 4}", "dimensions: must be at most 3"},
        {"{'version': 1, 'elements': [], 'frame_rate': 0}", "frame_rate: must be at least 1"},
        {"{'frames': {}, 'meta': {}}", "sprite sheet"},
    };
    for (int i = 0; i < AG_COUNT_OF(cases); i++) {
        assert_false(read_text(cases[i][0]));
        assert_contains(error.text, cases[i][1]);
    }
}

static void mistakes_in_constants(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'life': {'register': 'c0'}", "already has a meaning"},
        {"'c1': {'register': 'c0'}", "already has a meaning"},
        {"'comment': {'register': 'c0'}", "cannot be called"},
        {"'a': {}", "\"register\" is missing"},
        {"'a': {'regster': 'c0'}", "did you mean \"register\""},
        {"'a': {'register': 'c10'}", "constants.a.register: \"c10\" is not a register"},
        {"'a': {'register': 'c0', 'type': 'colour'}", "did you mean \"color\""},
        {"'a': {'register': 'c0.x', 'type': 'color'}", "three or four components"},
        {"'a': {'register': 'c0.xyz', 'default': '#ffffff80'}", "alpha"},
        {"'a': {'register': 'c0.x', 'type': 'int', 'default': 0.5}", "whole"},
        {"'a': {'register': 'c0.x', 'default': 1e39}", "must be at most"},
        {"'a': {'register': 'c0.x', 'default': [1, 2]}", "has 2 numbers"},
        {"'a': {'register': 'c0.x', 'range': [2, 1]}", "lower end"},
        {"'a': {'register': 'c0', 'default': 1}, 'b': {'register': 'c0.y', 'default': 2}", "\"a\" gives c0.y"},
    };
    for (int i = 0; i < AG_COUNT_OF(cases); i++) {
        assert_false(read_parts(cases[i][0], ""));
        assert_contains(error.text, cases[i][1]);
        assert_int_equal(error.line, 2);
    }
}

static void mistakes_in_elements(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"3", "elements[0]: expected an object"},
        {"{'type': 'cue'}", "\"name\" is missing"},
        {"{'name': 'a', 'tpye': 'cue'}", "did you mean \"type\""},
        {"{'name': 'a', 'type': 'particle'}", "did you mean \"particles\""},
        {"{'name': 'a', 'type': 'smoke'}", "use afterimage, clones"},
        {PARTICLES("'lifetme': 1"),
         ":3:36: error: elements[0].lifetme: unknown key \"lifetme\"; did you mean \"lifetime\"?"},
        {PARTICLES("'interval': 1"), "particles has no \"interval\"; it belongs to afterimage"},
        {PARTICLES("'count': 1"), "afterimage, clones, an entry of bursts"},
        {PARTICLES("'bursts': [{'cuont': 1}]"),
         "elements[0].bursts[0].cuont: unknown key \"cuont\"; did you mean \"count\""},
        {PARTICLES("'bursts': {'count': 1}"), "expected a list"},
        {PARTICLES("'bursts': [{'count': 1.5}]"), "whole"},
        {PARTICLES("'rate': -1"), ":3:44: error: elements[0].rate: must be at least 0"},
        {PARTICLES("'rate': '5'"), "expected a number, found text"},
        {PARTICLES("'rate': null"), "found null"},
        {PARTICLES("'rate': 'power'"), "to bind, write"},
        {PARTICLES("'rate': 'power * 10'"), "to bind, write"},
        {PARTICLES("'texture': 'glow'"), "did you mean \"builtin:glow\"?"},
        {PARTICLES("'mesh': 'cube'"), "did you mean \"builtin:cube\"?"},
        {PARTICLES("'sheet': 'a.png'"), "use `texture` and `grid`"},
        {PARTICLES("'rate': [1, 2]"), "a random range"},
        {PARTICLES("'lifetime': '5s'"), "\"5f\""},
        {PARTICLES("'lifetime': '-5f'"), "at least 0"},
        {PARTICLES("'lifetime': '1e999f'"), "at most 10000000"},
        {PARTICLES("'color': '#fff'"), "#rrggbb"},
        {PARTICLES("'color': [255, 0, 0]"), "color[0]: must be at most 1"},
        {PARTICLES("'gravity': 5"), "2 or 3 numbers"},
        {PARTICLES("'size': [1, 2, 3]"), "2 numbers"},
        {PARTICLES("'blend': 'aditive'"), "did you mean \"additive\""},
        {PARTICLES("'align': 1"), "true or false"},
        {PARTICLES("'blend': {'bind': 'c0', 'mode': 'add'}"), "cannot be bound"},
        {PARTICLES("'rate': {'value': 1, 'keys': [[0, 1]]}"), "one base"},
        {PARTICLES("'rate': {'min': 1}"), "`min` needs `max`"},
        {PARTICLES("'rate': {'min': 2, 'max': 1}"), "rate.max: must be at least `min`"},
        {PARTICLES("'rate': {'bind': 'c0'}"), "needs a `mode`"},
        {PARTICLES("'rate': {'mode': 'add'}"), "needs `bind`"},
        {PARTICLES("'rate': {'bind': 'c0', 'mode': 'multply'}"), "did you mean \"multiply\""},
        {PARTICLES("'rate': {'bind': '2 *\\tpowr', 'mode': 'add'}"),
         ":3:59: error: elements[0].rate.bind: unknown name"},
        {PARTICLES("'color': {'bind': 'aim', 'mode': 'add'}"), "at least a vec3"},
        {PARTICLES("'rate': {'value': 1, 'latch': true}"), "`latch` needs"},
        {PARTICLES("'rate': {'keys': []}"), "at least one key"},
        {PARTICLES("'rate': {'keys': [0, 1]}"), "[at, value]"},
        {PARTICLES("'rate': {'keys': [[1, 0], [0, 1]]}"), "keys[1][0]: keys must be in rising order"},
        {PARTICLES("'rate': {'keys': [[2, 0]]}"), "life runs from 0 to 1"},
        {PARTICLES("'rate': {'keys': [[0, -1]]}"), "keys[0][1]: must be at least 0"},
        {PARTICLES("'rate': {'keys': [[0, 0]], 'over': 'powr'}"), "did you mean \"power\""},
        {PARTICLES("'rate': {'keys': [[0, 0]], 'ease': 'smoth'}"), "did you mean \"smooth\""},
        {PARTICLES("'rate': {'keys': [[0, 0]], 'ease': [1]}"), "2 numbers"},
        {PARTICLES("'rate': {'keys': [[0, 0, [1, 1e9]]]}"), "1000"},
        {PARTICLES("'rate': {'keys': [[0, 0, 1]]}"), "a key is"},
        {PARTICLES("'start': {'keys': [[0, 0]], 'over': 'age'}"), "cannot depend on time"},
        {PARTICLES("'start': {'bind': 'lifetime', 'mode': 'add'}"), "lifetime"},
        {PARTICLES("'rate': {'keys': [[1, 0]], 'loop': true}"), "cannot loop"},
        {PARTICLES("'rate': {'keys': [[0, 0]], 'over': 'time', 'loop': true}"), "after 0"},
        {PARTICLES("'start': {'bind': 'time', 'mode': 'add'}"), "cannot depend on time"},
        {PARTICLES("'duration': {'keys': [[0, 1]]}"), "cannot depend on time"},
        {PARTICLES("'bursts': [{'time': {'bind': 'life', 'mode': 'add'}}]"), "cannot depend on time"},
        {PARTICLES("'rate': 1") ", " PARTICLES("'rate': 2"), "elements[1].name: duplicate name"},
        {PARTICLES("'parent': 'a'"), "cycle"},
        {PARTICLES("'parent': 'b'") ", {'name': 'b', 'type': 'particles', 'parent': 'a'}", "cycle"},
        {PARTICLES("'parent': 'roket'") ", {'name': 'rocket', 'type': 'particles'}", "did you mean \"rocket\""},
        {PARTICLES("'parent': 'b'") ", {'name': 'b', 'type': 'cue'}", "must be a node, an effect or particles"},
        {PARTICLES("'on': 'birth'"), "needs a `parent`"},
        {CHILD("'prewarm': 1"), "prewarm"},
        {CHILD("'distance_rate': 1"), "distance_rate"},
        {CHILD("'rate': 1"), "\"flight\""},
        {CHILD("'on': 'flight'"), "needs a `rate`"},
        {CHILD("'bursts': [{}, {'every': 1}]"), "bursts[1].every"},
        {"{'name': 'a', 'type': 'ribbon', 'form': 'chain'}", "a chain needs a `parent` that is particles"},
        {PARTICLES("'ends_with_parent': true"), "`ends_with_parent` needs a `parent`"},
        {PARTICLES("'follow': {}"), "`follow` needs a `parent`"},
        {CHILD("'follow': {'colour': 'birth'}"), "did you mean \"color\""},
        {CHILD("'follow': {'color': 'allways'}"), "did you mean \"always\""},
        {PARTICLES("'shape': 'mesh'"), "needs a `shape_mesh`"},
        {PARTICLES("'space': 'local', 'collide_with_game': true"), "world space"},
        {PARTICLES("'grid': [2, 2]"), "needs a `texture`"},
        {PARTICLES("'texture': 'builtin:disc', 'grid': [0, 2]"), "at least 1"},
        {PARTICLES("'animation': 'run'"), "needs a `sheet`"},
        {PARTICLES("'texture': ''"), "empty"},
        {PARTICLES("'texture': 'builtin:smoek'"), "builtin:smoke"},
        {PARTICLES("'texture': 'builtin:disc', 'shader_texture': 'gone.png'"), "gone.png"},
    };
    for (int i = 0; i < AG_COUNT_OF(cases); i++) {
        if (read_elements(cases[i][0]))
            fail_msg("%s was accepted", cases[i][0]);
        assert_contains(error.text, cases[i][1]);
        assert_int_equal(error.line, 3);
    }
    assert_int_equal(error.status, AG_ERROR_FILE);
}

static void sheets_are_checked_and_keep_their_own_places(void **state) {
    (void)state;
    static const uint8_t one_pixel_tga[22] = {[2] = 2, [12] = 1, [14] = 1, [16] = 32, [21] = 255};
    test_write("dot.tga", one_pixel_tga, sizeof one_pixel_tga);
    test_write_json("sheet.json", "{'frames': {'f': {'frame': {'x': 0, 'y': 0, 'w': 1, 'h': 1}}}, "
                                  "'meta': {'image': 'dot.tga', 'frameTags': [{'name': 'burn', 'from': 0, 'to': 0}]}}");
    test_write_json("broken.json", "{\n\n\n\n'frames': [1,]}");
    assert_int_not_equal(params_of(PARTICLES("'sheet': 'sheet.json', 'animation': 'burn'"))[AG_SHEET].asset.id, 0);
    static const char *const cases[][2] = {
        {PARTICLES("'sheet': 'sheet.json', 'animation': 'brun'"), "did you mean \"burn\""},
        {PARTICLES("'sheet': 'sheet.json', 'texture': 'dot.tga'"), "leave out `texture`"},
        {PARTICLES("'sheet': 'sheet.json', 'grid': [1, 1]"), "leave out `grid`"},
        {PARTICLES("'sheet': 'broken.json'"), "broken.json:5:13: JSON does not allow a trailing comma"},
    };
    for (int i = 0; i < AG_COUNT_OF(cases); i++) {
        assert_false(read_elements(cases[i][0]));
        assert_contains(error.text, cases[i][1]);
        assert_int_equal(error.line, 3);
    }
}

#define IN_A_STORE(test) cmocka_unit_test_setup_teardown(test, open_store, close_store)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_STORE(every_kind_gets_its_rows_and_defaults),
        IN_A_STORE(literals_take_every_form),
        IN_A_STORE(ranges_curves_bindings_and_lists),
        IN_A_STORE(constants_fill_the_registers),
        IN_A_STORE(parents_may_come_in_any_order),
        IN_A_STORE(mistakes_in_the_outline),
        IN_A_STORE(mistakes_in_constants),
        IN_A_STORE(mistakes_in_elements),
        IN_A_STORE(sheets_are_checked_and_keep_their_own_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
