/* Shader snippets: the manual's examples as pictures, and what a broken one does. */
#include "picture.h"

#include <stdlib.h>
#include <string.h>

static test_stage *stage;

static int begin(void **state) {
    (void)state;
    static const uint8_t palette[] = {0,  0,  0,  255, 0,   0,  0,  255, 0,   0,   0, 255, 0,   0,   0,   255,
                                      60, 10, 70, 255, 160, 40, 90, 255, 250, 150, 0, 255, 255, 250, 180, 255};
    test_path root = test_scratch("");
    stage = test_stage_create(&(ag_world_desc){.root = root.text}, 192, 96);
    test_figure(stage->world);
    ag_texture_desc desc = {.name = "palette", .width = 4, .height = 2, .pixels = palette};
    return !ag_texture_create(stage->world, &desc, NULL).id;
}

static int end(void **state) {
    (void)state;
    test_stage_destroy(stage);
    return 0;
}

static void write_snippet(const char *text) {
    test_write("s.glsl", text, strlen(text));
}

static void write_example(int number) {
    char *manual = test_read("docs/shaders.md", NULL), *block = manual;
    for (int i = 0; i <= number; i++) {
        block = strstr(block, "```glsl");
        assert_non_null(block);
        block += strlen("```glsl");
    }
    test_write("s.glsl", block, strcspn(block, "`"));
    free(manual);
}

/* On a sprite, a mesh and a ribbon. */
static void check_example(int number, const char *name, const char *keys) {
#define COMMON "'texture': 'game:figure', 'filter': 'pixel', 'shader': 's.glsl', %s"
    write_example(number);
    ag_effect effect =
        test_load(stage->world,
                  "{'version': 1, 'elements': ["
                  "{'name': 'a', 'type': 'billboard', 'position': [-64, 0], 'size': 64, " COMMON "},"
                  "{'name': 'b', 'type': 'model', 'size': 48, 'angles': [15, 25, 0], " COMMON "},"
                  "{'name': 'c', 'type': 'ribbon', 'form': 'beam', 'position': [64, 48], 'to': [64, -48], 'width': 48, "
                  "'tile': 48, " COMMON "}]}",
                  keys, keys, keys);
    test_play(stage->world, effect, 0);
    assert_true(ag_gl_prepare(stage->gl, NULL));
    assert_picture(test_stage_draw(stage), name);
}

static void dissolve(void **state) {
    (void)state;
    check_example(0, "dissolve", "'shader_texture': 'builtin:noise', 'shader_params': [0.45, 0.1, 0, 0]");
}

static void palette_swap(void **state) {
    (void)state;
    check_example(1, "palette", "'shader_texture': 'game:palette', 'shader_params': [1, 0, 0, 0]");
}

static void outline(void **state) {
    (void)state;
    check_example(2, "outline", "'shader_params': [1, 0.9, 0.2, 1]");
}

static void play_square(const char *snippet) {
    write_snippet(snippet);
    test_play(stage->world,
              test_load(stage->world, "{'version': 1, 'elements': [{'name': 'a', 'type': 'billboard', "
                                      "'shader': 's.glsl', 'color': '#0000ff'}]}"),
              0);
}

static void save(const char *snippet) {
    write_snippet(snippet);
    assert_int_equal(ag_reload_changed(stage->world), 1);
}

static void a_broken_save_keeps_the_last_good_version(void **state) {
    (void)state;
    ag_error error;
    play_square("\xEF\xBB\xBF// r\xC3\xB6t\r\nvec4 effect(vec4 color) {\r\n    return color.bgra;\r\n}");
    assert_pixel(test_stage_draw(stage), 96, 48, 0xff0000ff);

    save("\xEF\xBB\xBF// 100%s\r\nvec4 effect(vec4 color) {\r\n    return ambr;\r\n}");
    for (int i = 0; i < 2; i++) {
        assert_pixel(test_stage_draw(stage), 96, 48, 0xff0000ff);
        assert_false(ag_gl_prepare(stage->gl, &error));
    }
    assert_int_equal(stage->error_count, 1);
    assert_string_equal(stage->last_error.text, error.text);
    assert_int_equal(error.line, 3);
    assert_contains(error.text, "s.glsl:3:1: error: `ambr'");

    save("vec4 effect(vec4 color) { return color.rbga; } // no newline");
    assert_true(ag_gl_prepare(stage->gl, NULL));
    assert_pixel(test_stage_draw(stage), 96, 48, 0x00ff00ff);
}

static void mistakes_name_their_cause(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"vec4 efect(vec4 color) { return color; }", "effect"},
        {"#version 330\nvec4 effect(vec4 color) { return color; }", "s.glsl:1:"},
        {"vec4 effect(vec4 color) {\n float unset; color.a = unset;\n return color\n}", "s.glsl:4:"},
        {"\n#error not yet\n", "s.glsl:2:"},
    };
    play_square("{");
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        save(mistakes[i][0]);
        assert_pixel(test_stage_draw(stage), 96, 48, 0x0000ffff);
        assert_contains(stage->last_error.text, mistakes[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(dissolve, begin, end),
        cmocka_unit_test_setup_teardown(palette_swap, begin, end),
        cmocka_unit_test_setup_teardown(outline, begin, end),
        cmocka_unit_test_setup_teardown(a_broken_save_keeps_the_last_good_version, begin, end),
        cmocka_unit_test_setup_teardown(mistakes_name_their_cause, begin, end),
    };
    return cmocka_run_group_tests(tests, test_context_start, test_context_stop);
}
