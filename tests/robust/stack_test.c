/* No call takes more stack than docs/limits.md says. The stack is painted before each, and looked at after. */
#include "play.h"

#include <afterglow/tools.h>

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The promise is for an optimised build. Checks and sanitizers make frames larger, those of the drawing kernels most,
 * so such a build only shows that none has grown by much. */
#ifdef AG_CHECKED
#define BUDGET 24576
#define KERNEL_ALLOWANCE 30720
#else
#define BUDGET 16384
#define KERNEL_ALLOWANCE 0
#endif
#define NESTING_BUDGET (BUDGET / 28) /* more for each level of nested files */

#define PAINTED (256 * 1024)
#define OWN_FRAME 256
#define PAINT 0xa5

static volatile uint8_t *top;
static int budget, deepest;
static const char *deepest_call;

__attribute__((noinline, no_sanitize("address", "undefined"))) static void paint(void) {
    top = __builtin_frame_address(0);
    for (int depth = OWN_FRAME; depth < PAINTED; depth++)
        top[-depth] = PAINT;
}

__attribute__((noinline, no_sanitize("address", "undefined"))) static void look(const char *call) {
    int depth = PAINTED - 1;
    while (top[-depth] == PAINT)
        depth--;
    if (strstr(call, "ag_build_draw_list"))
        depth -= KERNEL_ALLOWANCE;
    if (depth > deepest) {
        deepest = depth;
        deepest_call = call;
    }
}

#define MEASURE(call) (paint(), (void)(call), look(#call))

static int begin(void **state) {
    (void)state;
    budget = BUDGET;
    deepest = 0;
    return 0;
}

static void check_depth(void) {
    print_message("%d bytes in %s\n", deepest, deepest_call);
#ifndef __OPTIMIZE__
    skip();
#endif
    assert_in_range(deepest, OWN_FRAME + 1, budget);
}

static void hit_half_way(void *user, ag_sweep *sweeps, int count) {
    (void)user;
    for (int i = 0; i < count; i++) {
        sweeps[i].fraction = 0.5f;
        sweeps[i].normal[1] = 1;
    }
}

static void ignore(void *user, const ag_error *report) {
    (void)user, (void)report;
}

static ag_world *make_world(const char *root) {
    ag_world_desc desc = {.root = root, .read_mesh = test_read_any_mesh, .collide = hit_half_way, .log = ignore};
    ag_world *world;
    MEASURE(world = ag_world_create(&desc));
    return world;
}

/* Plays it with all that a game may do in a frame, and destroys the world. */
static void play(ag_world *world, const char *path) {
    static ag_take take;
    static const char line[] = "{\"pose\": {\"position\": [9, 0]}, \"set\": {\"c9\": 1}, \"shift\": [1, 1]}";
    ag_error error;
    ag_effect effect;
    ag_instance instance;
    MEASURE(effect = ag_effect_load(world, path, &error));
    if (!effect.id)
        fail_msg("%s", error.text);
    MEASURE(instance = ag_spawn(world, effect, &(ag_spawn_desc){.keep = true}));
    MEASURE(ag_record_start(world, instance, test_scratch("take.jsonl").text, &error));
    ag_camera camera = ag_camera_3d((float[]){0, 0, 300}, (float[]){0, 0, 0}, 60, 1, 1, 1000);
    ag_pose pose = ag_default_pose();
    for (int frame = 0; frame < 4; frame++) {
        pose.position[0] += 20;
        MEASURE(ag_set_pose(world, instance, &pose));
        MEASURE(ag_update(world, 0.3));
        MEASURE(ag_build_draw_list_between(world, &camera, 0.5f));
        MEASURE(ag_build_triangles(world, 640, 480, &(int){0}));
    }
    size_t size = ag_snapshot_save(world, NULL, 0);
    void *snapshot = malloc(size);
    bool done;
    MEASURE(ag_snapshot_save(world, snapshot, size));
    take = (ag_take){0};
    MEASURE(done = ag_take_apply(world, instance, &take, line, sizeof line - 1, &error));
    assert_true(done);
    MEASURE(ag_set_float(world, instance, AG_STYLE_HUE, 40));
    MEASURE(ag_update(world, 0.1));
    MEASURE(done = ag_snapshot_restore(world, snapshot, size, &error));
    assert_true(done);
    free(snapshot);
    MEASURE(ag_world_destroy(world));
}

static void play_text(const char *text) {
    test_write_json("effect.json", text);
    play(make_world(test_scratch("").text), "effect.json");
}

static char text[32768];

static void append(const char *part, int times) {
    for (int i = 0; i < times; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s", part);
}

static void the_gallery(void **state) {
    (void)state;
    glob_t files;
    assert_int_equal(glob("effects/*.json", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++)
        if (!strstr(files.gl_pathv[i], "schema"))
            play(make_world("."), files.gl_pathv[i]);
    globfree(&files);
    check_depth();
}

static void collisions_flights_and_long_sorts(void **state) {
    (void)state;
    play_text(TEST_EFFECT_3D(
        "{'name': 'a', 'type': 'particles', 'rate': {'bind': '3000 + time', 'mode': 'replace'}, 'lifetime': 2,"
        " 'shape': 'sphere', 'radius': 50, 'speed': 30, 'planes': [{}], 'collide_with_game': true,"
        " 'collision_events': true},"
        "{'name': 'b', 'type': 'particles', 'parent': 'a', 'on': 'flight',"
        " 'rate': {'bind': '4 + time', 'mode': 'replace'}}"));
    check_depth();
}

static void the_most_parents(void **state) {
    (void)state;
    for (int of_nodes = 0; of_nodes < 2; of_nodes++) {
        const char *keys =
            of_nodes ? "'type': 'node'" : "'type': 'particles', 'lifetime': 0.02, 'bursts': [{'count': 1}]";
        int used = sprintf(text, "{'version': 1, 'elements': [{'name': 'e0', %s}", keys);
        for (int i = 1; i < 32; i++)
            used += sprintf(text + used, ", {'name': 'e%d', 'parent': 'e%d', %s}", i, i - 1, keys);
        append(", {'name': 'last', 'parent': 'e31', 'type': 'particles', 'bursts': [{}],"
               " 'rate': {'bind': '4 + time', 'mode': 'replace'}, 'on': 'flight'}]}",
               1);
        if (of_nodes)
            memcpy(strstr(text, ", 'on'"), "}]}", sizeof "}]}");
        play_text(text);
    }
    check_depth();
}

static void the_deepest_expression(void **state) {
    (void)state;
    text[0] = '\0';
    append("{'version': 1, 'elements': [{'name': 'a', 'type': 'billboard', 'size': {'mode': 'add', 'bind': '", 1);
    append("0 || 0 ^^ 1 && 1 == 1 < time + 2 * sin(", 64);
    append("c0.x", 1);
    append(")", 64);
    append("'}}]}", 1);
    play_text(text);
    check_depth();
}

static void the_deepest_json(void **state) {
    (void)state;
    const char *cores[] = {"1.5", "1e999", "{'a': 1, 'a': 2}", "[[0]]", "?"}; /* all but the first are mistakes */
    ag_world *world = make_world(test_scratch("").text);
    for (size_t i = 0; i < sizeof cores / sizeof *cores; i++) {
        text[0] = '\0';
        append("{'version': 1, 'elements': [], 'comment': ", 1);
        append("[", 62);
        append(cores[i], 1);
        append("]", 62);
        append("}", 1);
        test_write_json("effect.json", text);
        ag_effect effect;
        MEASURE(effect = ag_effect_load(world, "effect.json", NULL));
        assert_int_equal(effect.id != 0, i == 0);
    }
    ag_world_destroy(world);
    check_depth();
}

/* A sheet and its image, and an effect that shows them under so many others. */
static void save_files(int levels) {
    const char *art[] = {"effects/art/hero.json", "effects/art/hero.png"};
    for (int i = 0; i < 2; i++) {
        size_t size;
        char *bytes = test_read(art[i], &size);
        test_write(art[i], bytes, size);
        free(bytes);
    }
    for (int i = 0; i <= levels; i++) {
        char name[32];
        sprintf(name, "%d.json", i);
        sprintf(text, TEST_ONE("effect", "'file': '%d.json'"), i + 1);
        test_write_json(name, i < levels ? text : TEST_ONE("billboard", "'sheet': 'effects/art/hero.json'"));
    }
}

static void reload_and_play(int levels) {
    save_files(levels);
    ag_world *world = make_world(test_scratch("").text);
    MEASURE(ag_effect_load(world, "0.json", NULL));
    save_files(levels);
    int reloaded;
    MEASURE(reloaded = ag_reload_changed(world));
    assert_int_equal(reloaded, 3);
    ag_watch(world, NULL, NULL);
    save_files(levels);
    play(world, "0.json");
    budget += levels * NESTING_BUDGET;
    check_depth();
}

static void a_reload_of_an_effect_with_its_sheet_and_image(void **state) {
    (void)state;
    reload_and_play(0);
}

static void the_same_under_the_most_nested_files(void **state) {
    (void)state;
    reload_and_play(16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_gallery, begin),
        cmocka_unit_test_setup(collisions_flights_and_long_sorts, begin),
        cmocka_unit_test_setup(the_most_parents, begin),
        cmocka_unit_test_setup(the_deepest_expression, begin),
        cmocka_unit_test_setup(the_deepest_json, begin),
        cmocka_unit_test_setup(a_reload_of_an_effect_with_its_sheet_and_image, begin),
        cmocka_unit_test_setup(the_same_under_the_most_nested_files, begin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
