/* Takes: reading their lines, and recording ones that replay exactly. */
#include "play.h"
#include "support.h"

#include <afterglow/tools.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BUSY_EFFECT "tests/support/every_kind.json"

enum {
    FRAMES = 40
};

typedef struct stage {
    ag_world *world;
    ag_effect effect;
    ag_instance instance;
    ag_take take;
    ag_error error;
} stage;

static stage open_stage(ag_world_desc desc) {
    stage made = {.world = ag_world_create(&desc), .take.name = "run.jsonl"};
    made.effect = ag_effect_load(made.world, BUSY_EFFECT, NULL);
    made.instance = ag_spawn(made.world, made.effect, &(ag_spawn_desc){.keep = true});
    assert_true(made.instance.id != 0);
    return made;
}

static bool apply(stage *on, const char *line) {
    char *json = test_json(line);
    bool good = ag_take_apply(on->world, on->instance, &on->take, json, strlen(json), &on->error);
    free(json);
    return good;
}

static float component(const stage *on, int number) {
    ag_instance_info info;
    assert_true(ag_inspect_instance(on->world, on->instance, &info));
    return info.registers[number / 4][number % 4];
}

static void values_carry_over(void **state) {
    (void)state;
    stage on = open_stage((ag_world_desc){0});
    assert_true(apply(&on, "{'dt': 0.02, 'set': {'power': 3, 'tint': '#00ff00', 'c3': [1, 2], 'c4.y': 7}, "
                           "'pose': {'position': [1, 2, 3], 'size': 5, 'scale': [-1, 1]}}"));
    assert_near(on.take.dt, 0.02, 0);
    assert_true(apply(&on, "{'pose': {'position': [4, 5]}, 'comment': 1}\r"));
    assert_near(on.take.dt, 1.0 / 60, 0);
    assert_true(component(&on, 0) == 3 && component(&on, 5) == 1 && component(&on, 13) == 2 && component(&on, 17) == 7);
    const ag_pose *pose = on.take.parts;
    assert_true(pose->position[0] == 4 && pose->position[2] == 0 && pose->size[1] == 5 && pose->scale[0] == -1);
    assert_true(apply(&on, "{'parts': [{}, {'order': 2}]}"));
    assert_true(on.take.part_count == 2 && pose[0].size[0] == 5 && pose[1].size[0] == 32 && pose[1].order == 2);
    ag_world_destroy(on.world);
}

static void a_mistake_names_its_line_and_changes_nothing(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{'set': {'c0.x': 9, 'powr': 1}}", "run.jsonl:1:21: error: set.powr: "},
        {"{'set': {'powr': 1}}", "did you mean \"power\""},
        {"{'set': {'c0.x': 9}, 'calls': ['teleprot']}", "did you mean \"teleport\""},
        {"{'pose': {'order': 1, 'postion': [0, 0]}}", "did you mean \"position\""},
        {"{'pose': {'position': [1e13, 0]}}", "must be at most"},
        {"{'pose': {'frame': 'a'}}", "needs a sprite sheet"},
        {"{'pose': {}, 'parts': [{}]}", "not both"},
        {"{'parts': []}", "1 to 256"},
        {"{'dt': -1}", "at least 0"},
        {"{'seed': 0.5}", "whole number"},
        {"{'set': {'c0': [1, 2, 3, 4, 5]}}", "1 to 4"},
        {"{'call': []}", "did you mean \"calls\""},
        {"{'set': {'power': '0.5'}}", "expected a number, found text"},
        {"{'set': {'c0.x': 9}, 'style': {'scael': 2}}", "did you mean \"scale\""},
        {"{'style': {'scale': -1}}", "style.scale: must be at least 0"},
        {"{'style': {'density': 25}}", "style.density: must be at most 1"},
        {"{'style': {'tint': 'red'}}", "#rrggbb"},
        {"{'style': 2}", "expected an object"},
        {"{'shift': 5}", "shift: expected a list of 2 or 3 numbers"},
        {"{'shift': [1e13, 0]}", "must be at most"},
        {"{'origin': [9.9999e14, 0], 'shift': [1e12, 0]}", "all shifts together"},
        {"{'shift': [5, 0], 'between': 1.5}", "between: must be at most 1"},
        {"{'shift': [5, 0], 'pose': {'size': true}}", "pose.size"},
        {"[", "on each line"},
        {"{'dt': 1,}", "trailing comma"},
    };
    stage on = open_stage((ag_world_desc){0});
    for (int i = 0; i < (int)(sizeof cases / sizeof *cases); i++) {
        assert_false(apply(&on, cases[i][0]));
        assert_contains(on.error.text, cases[i][1]);
        assert_int_equal(on.error.line, i + 1);
        assert_true(component(&on, 0) == 1.5f && on.take.part_count == 0);
    }
    assert_true(apply(&on, "{'shift': [1e12, 0]}"));
    assert_false(apply(&on, "{'shift': [1e12, 0]}"));
    assert_contains(on.error.text, "would move the pose past");
    ag_world_destroy(on.world);
}

static void what_a_line_leaves_out_stays_shifted(void **state) {
    (void)state;
    stage on = open_stage((ag_world_desc){0});
    assert_true(apply(&on, "{'shift': [5, 0], 'between': 0.25}"));
    assert_true(on.take.shift[0] == 5 && on.take.between == 0.25f);
    assert_true(apply(&on, "{'parts': [{'rotation': 9}, {'position': [1, 1]}]}"));
    assert_true(on.take.shift[0] == 0 && on.take.between == 1);
    assert_xyz(on.take.parts[0].position, 5, 0, 0, 0);
    assert_true(apply(&on, "{'parts': [{'position': [2, 2]}, {}], 'shift': [10, 20, 30]}"));
    assert_xyz(on.take.parts[0].position, 2, 2, 0, 0);
    assert_xyz(on.take.parts[1].position, 11, 21, 30, 0);
    ag_world_destroy(on.world);
}

static void frames_come_from_the_sheet(void **state) {
    (void)state;
    static const uint8_t tga[18 + 8 * 8 * 4] = {[2] = 2, [12] = 8, [14] = 8, [16] = 32};
    test_write("hero.tga", tga, sizeof tga);
    test_path path = test_write_json("hero.json", "{'meta': {'image': 'hero.tga'}, 'frames': {'jump': {"
                                                  "'frame': {'x': 4, 'y': 0, 'w': 4, 'h': 2}, 'sourceSize': {'w': 8, "
                                                  "'h': 8}, 'spriteSourceSize': {'x': 2, 'y': 2, 'w': 4, 'h': 2}}}}");
    stage on = open_stage((ag_world_desc){0});
    on.take.sheet = ag_sheet_load(on.world, path.text, NULL);
    const ag_pose *pose = on.take.parts;
    assert_true(apply(&on, "{'pose': {'frame': 'jump'}}"));
    assert_true(pose->size[0] == 4 && pose->uv[0] == 0.5f && pose->pivot[1] == 1 && pose->texture.id != 0);
    uint32_t image = pose->texture.id;
    assert_true(apply(&on, "{'pose': {'pivot': [0, 0]}}"));
    assert_near(pose->pivot[0], -0.5, 0);
    assert_true(apply(&on, "{'pose': {'uv': [0, 0, 1, 1], 'texture': 'only/in/the/game.png'}}"));
    assert_true(pose->pivot[0] == 0 && pose->uv[0] == 0 && pose->texture.id == image);
    assert_false(apply(&on, "{'pose': {'frame': 'jmup'}}"));
    assert_contains(on.error.text, "did you mean \"jump\"");
    ag_world_destroy(on.world);
}

static void feed(stage *game, int frame) {
    ag_world *world = game->world;
    float t = (float)frame / 7;
    ag_pose parts[] = {ag_default_pose(), {.position = {t, 3}, .size = {5, 7}, .rotated = true}};
    memcpy(parts[0].position, (float[]){30 * t, t * t, 0}, sizeof parts[0].position);
    parts[0].rotation = 11 * t;
    if (frame % 4 == 0)
        ag_shift_world(world, 0.1f * t - 7, 2.3f, 0);
    if (frame % 5 != 4)
        ag_set_pose_parts(world, game->instance, parts, 1 + frame / 8 % 2);
    if (frame % 8 == 7)
        ag_shift_world(world, 9.7f, -t, 0);
    if (frame % 3 == 1)
        ag_set_float(world, game->instance, ag_constant_find(world, game->effect, "power"), t / 3);
    ag_set_vector(world, game->instance, ag_constant_find(world, game->effect, "target"), (float[]){t, 50 - t}, 2);
    if (frame == 6)
        ag_set_color(world, game->instance, ag_register(1), 0x80ff40c0);
    if (frame % 7 == 0)
        ag_set_float(world, game->instance, AG_STYLE_SCALE, frame == 14 ? 1 : 1.3f + t);
    if (frame % 6 == 4) {
        ag_set_vector(world, game->instance, AG_STYLE_TINT, (float[]){1 / (1 + t), 0.3f, 1, 0.9f}, 4);
        ag_set_float(world, game->instance, AG_STYLE_HUE, 100 * t);
        ag_set_float(world, game->instance, AG_STYLE_DENSITY, 0.7f);
    }
    ag_set_world_density(world, frame / 10 == 1 ? 0.3f : 1);
    bool (*const calls[])(ag_world *, ag_instance) = {ag_teleport, ag_clear, ag_stop, ag_restart};
    if (frame % 9 == 8)
        calls[frame / 9](world, game->instance);
    ag_set_time_scale(world, game->instance, frame / 4 == 3 ? 0.37f : 1);
    ag_update(world, frame % 2 ? 1.0 / 60 : 0.0213);
}

/* `y_unit` is negative for a game whose y points down. A unit that is a power of two converts exactly. */
static void check_replay(float y_unit, float replay_y_unit) {
    float unit = fabsf(y_unit), replay_unit = fabsf(replay_y_unit);
    ag_world_desc desc = {.y_down = y_unit < 0, .unit = unit, .seed = 99};
    stage recorded = open_stage(desc), game = open_stage(desc),
          replay = open_stage((ag_world_desc){.y_down = replay_y_unit < 0, .unit = replay_unit});
    test_path path = test_scratch("t\xc3\xa4ke 1.jsonl");
    assert_true(ag_record_start(recorded.world, recorded.instance, path.text, NULL));
    for (int frame = 0; frame < FRAMES; frame++)
        feed(&recorded, frame);
    assert_true(ag_record_stop(recorded.world, NULL));

    char *text = test_read(path.text, NULL), *line = text;
    for (int frame = 0; frame < FRAMES; frame++, line = strchr(line, '\n') + 1) {
        feed(&game, frame);
        if (!ag_take_apply(replay.world, replay.instance, &replay.take, line, strcspn(line, "\n"), &replay.error))
            fail_msg("%s", replay.error.text);
        ag_update(replay.world, replay.take.dt);
        const ag_draw_list *seen = ag_build_draw_list(game.world, NULL),
                           *again = ag_build_draw_list(replay.world, NULL);
        assert_true(seen->sprite_count > 0 && seen->sprite_count == again->sprite_count);
        assert_int_equal(seen->vertex_count, again->vertex_count);
        if (y_unit == replay_y_unit) {
            assert_memory_equal(seen->sprites, again->sprites, (size_t)seen->sprite_count * sizeof(ag_sprite));
            assert_memory_equal(seen->vertices, again->vertices, (size_t)seen->vertex_count * sizeof(ag_vertex));
        }
        for (int i = 0; i < seen->sprite_count; i++) {
            assert_near(seen->sprites[i].position[0], again->sprites[i].position[0] * unit / replay_unit, 0);
            assert_near(seen->sprites[i].position[1], again->sprites[i].position[1] * y_unit / replay_y_unit, 0);
        }
    }
    assert_string_equal(line, "");
    free(text);
    ag_world_destroy(recorded.world);
    ag_world_destroy(game.world);
    ag_world_destroy(replay.world);
}

static void a_recording_replays_exactly(void **state) {
    (void)state;
    check_replay(1, 1);
    check_replay(-4, 1);
    check_replay(-4, -4);
    check_replay(1, -0.5f);
}

static char *save(ag_world *world) {
    size_t size = ag_snapshot_save(world, NULL, 0);
    char *bytes = malloc(size);
    ag_snapshot_save(world, bytes, size);
    return bytes;
}

static void restore(ag_world *world, char *bytes) {
    assert_true(ag_snapshot_restore(world, bytes, SIZE_MAX, NULL));
    free(bytes);
}

/* Records from frame `start`. At frame `wrong` it guesses `guesses` frames wrongly and goes back, and it ends at `end`.
 * The text is read as a crash would leave it, unless the last thing was the restore. */
static char *record_with_rollback(stage *game, int start, int wrong, int guesses, int end) {
    test_path path = test_scratch("rollback.jsonl");
    for (int frame = 0; frame <= end; frame++) {
        char *saved = frame == wrong ? save(game->world) : NULL;
        for (int guess = 0; saved && guess < guesses; guess++) {
            if (frame + guess == start)
                assert_true(ag_record_start(game->world, game->instance, path.text, NULL));
            feed(game, (guess * 7 + 3) % FRAMES);
        }
        if (saved)
            restore(game->world, saved);
        if (frame == start)
            assert_true(ag_record_start(game->world, game->instance, path.text, NULL));
        if (frame < end)
            feed(game, frame);
    }
    char *text = wrong == end ? NULL : test_read(path.text, NULL);
    assert_true(ag_record_stop(game->world, NULL));
    return text ? text : test_read(path.text, NULL);
}

static void a_restore_takes_back_the_lines_that_it_undoes(void **state) {
    (void)state;
    static const int cases[][4] = {{0, 0, 5, 20}, {0, 9, 8, 30}, {0, 9, 8, 12}, {0, 9, 60, 9}, {6, 3, 8, 20}};
    for (int i = 0; i < 5; i++) {
        stage game = open_stage((ag_world_desc){0}), straight = open_stage((ag_world_desc){0});
        char *text = record_with_rollback(&game, cases[i][0], cases[i][1], cases[i][2], cases[i][3]);
        char *expected = record_with_rollback(&straight, cases[i][0], -1, 0, cases[i][3]);
        assert_true(strlen(expected) > 100);
        assert_string_equal(text, expected);
        free(text);
        free(expected);
        ag_world_destroy(game.world);
        ag_world_destroy(straight.world);
    }
}

static void a_take_replays_exactly_after_a_long_way_back(void **state) {
    (void)state;
    stage game = open_stage((ag_world_desc){0}), replay = open_stage((ag_world_desc){0});
    char *text = record_with_rollback(&game, 0, 15, 200, 24);
    for (const char *line = text; *line; line = strchr(line, '\n') + 1) {
        assert_true(ag_take_apply(replay.world, replay.instance, &replay.take, line, strcspn(line, "\n"), NULL));
        ag_update(replay.world, replay.take.dt);
    }
    const ag_draw_list *seen = ag_build_draw_list(game.world, NULL), *again = ag_build_draw_list(replay.world, NULL);
    assert_true(replay.take.line == 24 && seen->sprite_count > 0 && seen->sprite_count == again->sprite_count);
    assert_memory_equal(seen->sprites, again->sprites, (size_t)seen->sprite_count * sizeof(ag_sprite));
    free(text);
    ag_world_destroy(game.world);
    ag_world_destroy(replay.world);
}

static void an_instance_that_a_replay_never_spawns_leaves_an_empty_take(void **state) {
    (void)state;
    stage game = open_stage((ag_world_desc){0});
    char *saved = save(game.world);
    test_path path = test_scratch("undone.jsonl");
    assert_true(ag_record_start(game.world, ag_spawn(game.world, game.effect, NULL), path.text, NULL));
    ag_update(game.world, 0.1);
    restore(game.world, saved);
    ag_update(game.world, 0.1);
    ag_update(game.world, 0.1);
    assert_true(ag_record_stop(game.world, NULL));
    char *text = test_read(path.text, NULL);
    assert_string_equal(text, "");
    free(text);
    ag_world_destroy(game.world);
}

static void names_and_numbers_stay_apart(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    ag_effect effect = test_load(world, "{'version': 1, 'constants': {'a\\'%%s': {'register': 'c0.xyz'}, "
                                        "'idle': {'register': 'c1.x', 'default': 4}}, "
                                        "'elements': [{'name': 'a', 'type': 'billboard'}]}");
    ag_instance instance = ag_spawn(world, effect, &(ag_spawn_desc){.seed = 4000000000u});
    assert_true(ag_record_start(world, instance, test_scratch("names.jsonl").text, NULL));
    assert_false(ag_record_start(world, instance, test_scratch("other.jsonl").text, NULL));
    ag_set_vector(world, instance, ag_constant_find(world, effect, "a\"%s"), (float[]){0.1f, 2, 3}, 3);
    ag_set_float(world, instance, ag_constant_find(world, effect, "c0.y"), 5);
    ag_update(world, 1.0 / 60);
    ag_update(world, 0.5);
    ag_world_destroy(world);
    char *text = test_read(test_scratch("names.jsonl").text, NULL);
    assert_string_equal(text, "{\"seed\":4000000000,\"set\":{\"a\\\"%s\":[0.1,5,3],\"c0.y\":5}}\n{\"dt\":0.5}\n");
    free(text);
}

/* The turbulence lies where all shifts have put it, and a float cannot hold their sum. */
static void a_take_replays_exactly_after_earlier_shifts(void **state) {
    (void)state;
    static const char text[] = TEST_ONE("particles", "'rate':60,'turbulence':500");
    for (int posed = 0; posed < 2; posed++) {
        test_play game = test_start(text), replay = test_start(text);
        ag_destroy(game.world, game.instance);
        ag_shift_world(game.world, 3e9f, 0, 0);
        ag_shift_world(game.world, 0.25f, 77, 0);
        game.instance = ag_spawn(game.world, game.effect, &(ag_spawn_desc){.pose = posed ? &game.pose : NULL});
        assert_true(ag_record_start(game.world, game.instance, test_scratch("far.jsonl").text, NULL));
        for (int frame = 0; frame < 9; frame++) {
            if (frame % 3 == 0)
                ag_shift_world(game.world, 12.5f, -3, 0);
            if (frame > 4)
                ag_set_pose(game.world, game.instance, &game.pose);
            ag_update(game.world, TEST_FRAME);
        }
        char *lines = test_read(test_scratch("far.jsonl").text, NULL);
        ag_take take = {0};
        for (const char *line = lines; *line; line = strchr(line, '\n') + 1) {
            assert_true(ag_take_apply(replay.world, replay.instance, &take, line, strcspn(line, "\n"), NULL));
            ag_update(replay.world, take.dt);
        }
        assert_true(test_count(&game, NULL) > 5);
        assert_near(test_difference(test_draw(&game), test_draw(&replay)), 0, 0);
        free(lines);
        test_end(&game);
        test_end(&replay);
    }
}

static void a_style_is_recorded_when_it_changes(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("billboard", "'size':1"));
    ag_instance instance = ag_spawn(p.world, p.effect, &(ag_spawn_desc){.seed = 5});
    assert_true(ag_record_start(p.world, instance, test_scratch("style.jsonl").text, NULL));
    ag_set_float(p.world, instance, AG_STYLE_SCALE, 2);
    ag_set_float(p.world, instance, AG_STYLE_DENSITY, 0.5f);
    test_frames(&p, 2);
    ag_set_world_density(p.world, 0.5f);
    ag_set_color(p.world, instance, AG_STYLE_TINT, 0xff0000ff);
    test_frames(&p, 1);
    test_end(&p);
    char *text = test_read(test_scratch("style.jsonl").text, NULL);
    assert_string_equal(text, "{\"seed\":5,\"style\":{\"scale\":2,\"density\":0.5}}\n{}\n"
                              "{\"style\":{\"tint\":[1,0,0,1],\"density\":0.25}}\n");
    free(text);
}

static void a_lent_texture_is_recorded_with_or_without_a_name(void **state) {
    (void)state;
    stage on = open_stage((ag_world_desc){0});
    ag_pose parts[] = {ag_default_pose(), ag_default_pose()};
    for (int i = 0; i < 2; i++) {
        ag_texture_desc lent = {.name = i ? "cape" : NULL, .width = 2, .height = 2, .native = 7};
        parts[i].texture = ag_texture_create(on.world, &lent, NULL);
    }
    assert_true(ag_record_start(on.world, on.instance, test_scratch("lent.jsonl").text, NULL));
    ag_set_pose_parts(on.world, on.instance, parts, 2);
    ag_update(on.world, TEST_FRAME);
    ag_world_destroy(on.world);
    char *text = test_read(test_scratch("lent.jsonl").text, NULL);
    assert_contains(text, "[{\"texture\":\"game:\"},{\"texture\":\"game:cape\"}]");
    free(text);
}

static void failed_writes_are_reported(void **state) {
    (void)state;
    stage on = open_stage((ag_world_desc){0});
    assert_false(ag_record_stop(on.world, NULL));
    assert_false(ag_record_start(on.world, on.instance, test_scratch("no/such/folder").text, &on.error));
    assert_int_equal(on.error.status, AG_ERROR_FILE);
#ifdef __linux__
    assert_true(ag_record_start(on.world, on.instance, "/dev/full", NULL));
    ag_update(on.world, 0.1);
    assert_false(ag_record_stop(on.world, &on.error));
    assert_contains(on.error.text, "could not be written");
#endif
    ag_world_destroy(on.world);
}

static void a_takes_coordinates_are_those_of_its_instance_alone(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("billboard", "'position':{'bind':'c0.xy','mode':'replace'}"));
    ag_instance other = ag_spawn(p.world, p.effect, NULL);
    ag_set_vector(p.world, other, ag_register(0), (float[]){8, 6}, 2);
    const char line[] = "{\"y_down\": true, \"unit\": 2, \"set\": {\"c0\": [8, 6]}}";
    assert_true(ag_take_apply(p.world, p.instance, &(ag_take){0}, line, sizeof line - 1, NULL));
    test_frames(&p, 1);
    assert_xy(test_sprite(&p, NULL, 0).position, 4, -3, 0);
    assert_xy(test_sprite(&p, NULL, 1).position, 8, 6, 0);
    test_end(&p);
}

static void a_take_is_converted_to_the_world_that_plays_it(void **state) {
    (void)state;
    test_play p = test_start_in(ag_world_create(&(ag_world_desc){.y_down = true, .unit = 2}),
                                TEST_ONE("clones", "'count':1,'delay':0"));
    static ag_take take;
    ag_asset image = ag_texture_create(p.world, &(ag_texture_desc){.width = 8, .height = 6, .native = 1}, NULL);
    take.sheet = ag_sheet_from_grid(p.world, image, 1, 1, NULL);
    const char *const lines[] = {"{\"pose\": {\"frame\": \"0\", \"position\": [1, 2], \"rotation\": 30}}",
                                 "{\"shift\": [10, 20]}", "{\"pose\": {}}"};
    for (int i = 0; i < 3; i++) {
        assert_true(ag_take_apply(p.world, p.instance, &take, lines[i], strlen(lines[i]), NULL));
        assert_near(take.shift[1], i == 1 ? -40 : 0, 0);
        ag_update(p.world, take.dt);
        ag_sprite shown = test_sprite(&p, NULL, 0);
        assert_xy(shown.position, i ? 22 : 2, i ? -44 : -4, 0);
        assert_xy(shown.size, 16, -12, 0);
        assert_near(shown.rotation, -30, 0);
    }
    ag_error error;
    const char remote[] = "{\"pose\": {\"position\": [9e11, 0]}}";
    assert_false(ag_take_apply(p.world, p.instance, &take, remote, sizeof remote - 1, &error));
    assert_contains(error.text, "this world's units");
    test_end(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_carry_over),
        cmocka_unit_test(a_mistake_names_its_line_and_changes_nothing),
        cmocka_unit_test(what_a_line_leaves_out_stays_shifted),
        cmocka_unit_test(frames_come_from_the_sheet),
        cmocka_unit_test(a_recording_replays_exactly),
        cmocka_unit_test(a_restore_takes_back_the_lines_that_it_undoes),
        cmocka_unit_test(a_take_replays_exactly_after_a_long_way_back),
        cmocka_unit_test(an_instance_that_a_replay_never_spawns_leaves_an_empty_take),
        cmocka_unit_test(names_and_numbers_stay_apart),
        cmocka_unit_test(a_take_replays_exactly_after_earlier_shifts),
        cmocka_unit_test(a_style_is_recorded_when_it_changes),
        cmocka_unit_test(a_lent_texture_is_recorded_with_or_without_a_name),
        cmocka_unit_test(failed_writes_are_reported),
        cmocka_unit_test(a_takes_coordinates_are_those_of_its_instance_alone),
        cmocka_unit_test(a_take_is_converted_to_the_world_that_plays_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
