/* What a faulty game may pass at run time, and the budgets. A hang shows as CTest's timeout. */
#include "match.h"
#include "support.h"

#include <afterglow/tools.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
#define FRAME (1 / 60.0)

typedef struct logbook {
    int counts[AG_ERROR_GL + 1];
} logbook;

static void write_log(void *user, const ag_error *report) {
    ((logbook *)user)->counts[report->status]++;
    assert_true(strlen(report->text) > 10);
}

/* Two worlds play the same bystander, in group 1. Only `world` is abused. */
typedef struct scene {
    ag_world *world, *control;
    test_match match;
    ag_instance victim, bystanders[2];
    logbook log;
    int frame;
} scene;

static void open_scene(scene *s) {
    *s = (scene){.world = test_match_world((ag_world_desc){.max_items = 4000, .log = write_log, .user = &s->log}),
                 .control = test_match_world((ag_world_desc){0})};
    ag_spawn_desc desc = {.group = 1, .important = true};
    s->match = test_match_start(s->world, 0);
    s->bystanders[0] = ag_spawn(s->world, s->match.effects[0], &desc);
    s->bystanders[1] = ag_spawn(s->control, test_match_start(s->control, 0).effects[0], &desc);
    s->victim = ag_spawn(s->world, s->match.effects[0], NULL);
}

static void assert_finite(const float *values, int count) {
    for (int i = 0; i < count; i++)
        assert_true(isfinite(values[i]));
}

/* Also draws the rest, which must be fit to hand to a GPU. */
static void assert_unspoilt(scene *s, double dt) {
    test_move(s->world, s->bystanders[0], 1, s->frame);
    test_move(s->control, s->bystanders[1], 1, s->frame++);
    ag_update(s->world, dt);
    ag_update(s->control, dt);
    ag_camera camera = ag_camera_2d(-512, 512, -512, 512);
    const ag_draw_list *list = ag_build_draw_list(s->world, &camera);
    for (int i = 0; i < list->sprite_count; i++)
        assert_finite((const float *)&list->sprites[i], offsetof(ag_sprite, uv) / sizeof(float));
    for (int i = 0; i < list->vertex_count; i++)
        assert_finite((const float *)&list->vertices[i], offsetof(ag_vertex, paint) / sizeof(float));
    int batches;
    ag_build_triangles(s->world, 640, 480, &batches);

    camera.hidden_groups = 1;
    assert_int_equal(test_hash_list(0, ag_build_draw_list(s->world, &camera)),
                     test_hash_list(0, ag_build_draw_list(s->control, &camera)));
    assert_true(ag_get_stats(s->world).sprites > 0);
}

static void close_scene(scene *s) {
    for (int frame = 0; frame < 3; frame++)
        assert_unspoilt(s, FRAME);
    ag_world_destroy(s->world);
    ag_world_destroy(s->control);
}

#define assert_refused(s, result)                                                                                      \
    do {                                                                                                               \
        uint64_t before = ag_get_stats((s).world).refused;                                                             \
        assert_false(result);                                                                                          \
        assert_int_equal(ag_get_stats((s).world).refused, before + 1);                                                 \
    } while (0)

static void numbers_that_are_not_finite_are_refused(void **state) {
    (void)state;
    scene s;
    open_scene(&s);
    assert_unspoilt(&s, FRAME);
    const float bad[] = {NAN, INFINITY, -INFINITY};
    ag_instance_info info;
    for (int i = 0; i < COUNT_OF(bad); i++) {
        assert_refused(s, ag_set_float(s.world, s.victim, ag_register(0), bad[i]));
        assert_refused(s, ag_set_vector(s.world, s.victim, ag_register(0), (float[]){7, 7, 7, bad[i]}, 4));
        assert_refused(s, ag_set_time_scale(s.world, s.victim, bad[i]));
        assert_refused(s, ag_set_group_time_scale(s.world, 1, bad[i]));
        assert_refused(s, ag_set_world_time_scale(s.world, bad[i]));
        for (size_t at = 0; at < offsetof(ag_pose, texture); at += sizeof(float)) {
            ag_pose pose = ag_default_pose();
            memcpy((char *)&pose + at, &bad[i], sizeof(float));
            assert_refused(s, ag_set_pose(s.world, s.victim, &pose));
        }
        ag_camera camera = ag_camera_2d(-1, 1, -1, 1);
        camera.view[5] = bad[i];
        assert_refused(s, ag_build_draw_list(s.world, &camera)->run_count);
        assert_refused(s, ag_build_triangles(s.world, bad[i], 1, &(int){0}));
    }
    assert_true(ag_inspect_instance(s.world, s.victim, &info));
    assert_near(info.registers[0][0], 1.5, 0);
    /* Once for each call, however many bad values it got. */
    assert_int_equal(s.log.counts[AG_ERROR_ARGUMENT], 8);
    close_scene(&s);
}

static void numbers_out_of_range_are_refused(void **state) {
    (void)state;
    scene s;
    open_scene(&s);
    ag_pose poses[AG_MAX_PARTS + 1] = {{.position = {2e12f}}};
    const int numbers[] = {AG_REGISTER_COUNT, -1, INT32_MAX, INT32_MIN};
    for (int i = 0; i < COUNT_OF(numbers); i++)
        assert_refused(s, ag_set_float(s.world, s.victim, ag_register(numbers[i]), 1));
    assert_refused(s, ag_constant_find(s.world, s.match.effects[0], "c10").id);
    assert_refused(s, ag_constant_find(s.world, s.match.effects[0], "").id);
    assert_refused(s, ag_set_float(s.world, s.victim, (ag_constant){UINT32_MAX}, 1));
    assert_refused(s, ag_set_float(s.world, s.victim, (ag_constant){511}, 1));
    assert_refused(s, ag_set_ints(s.world, s.victim, ag_register(0), (int32_t[]){INT32_MIN}, 1));
    assert_refused(s, ag_set_vector(s.world, s.victim, ag_register(0), (float[]){1}, -1));
    assert_refused(s, ag_set_pose(s.world, s.victim, poses));
    assert_refused(s, ag_set_pose_parts(s.world, s.victim, poses + 1, 0));
    poses[0] = poses[1];
    assert_refused(s, ag_set_pose_parts(s.world, s.victim, poses, AG_MAX_PARTS + 1));
    assert_refused(s, ag_set_time_scale(s.world, s.victim, -1));
    assert_refused(s, ag_set_time_scale(s.world, s.victim, 1e30f));
    assert_refused(s, ag_set_group_time_scale(s.world, AG_GROUP_COUNT, 0));
    assert_refused(s, ag_set_group_time_scale(s.world, -1, 0));
    assert_refused(s, ag_spawn(s.world, s.match.effects[0], &(ag_spawn_desc){.group = AG_GROUP_COUNT}).id);
    assert_refused(s, ag_spawn(s.world, s.match.effects[0], &(ag_spawn_desc){.group = -1}).id);
    close_scene(&s);
}

static void a_bad_dt_is_held_and_reported(void **state) {
    (void)state;
    scene s;
    open_scene(&s);
    assert_unspoilt(&s, FRAME);
    const double none[] = {NAN, -1, -1e300, INFINITY, -INFINITY};
    for (int i = 0; i < COUNT_OF(none); i++) {
        assert_refused(s, (ag_update(s.world, none[i]), false));
        ag_update(s.control, 0);
    }
    assert_int_equal(s.log.counts[AG_ERROR_ARGUMENT], 1);
    close_scene(&s);
}

static void huge_updates_end_and_the_effect_plays_on(void **state) {
    (void)state;
    ag_world *world = test_match_world((ag_world_desc){.max_items = 4000});
    test_match match = test_match_start(world, 0);
    ag_instance endless = ag_spawn(world, match.effects[0], NULL), brief = ag_spawn(world, match.effects[1], NULL);
    const double lengths[] = {1e7, 1e30, DBL_MAX, 3600, FRAME, FRAME};
    for (int i = 0; i < COUNT_OF(lengths); i++) {
        test_move(world, endless, 1, i);
        ag_update(world, lengths[i]);
    }
    assert_int_equal(ag_get_stats(world).refused, 2);
    assert_false(ag_is_alive(world, brief));
    assert_in_range(ag_build_draw_list(world, NULL)->sprite_count, 30, 200);

    /* With all three time scales at their most, the clock stops short of overflowing. */
    ag_set_world_time_scale(world, 1e6f);
    ag_set_group_time_scale(world, 0, 1e6f);
    ag_instance fast =
        ag_spawn(world, test_load(world, "{'version': 1, 'elements': [{'name': 'a', 'type': 'billboard'}]}"), NULL);
    ag_set_time_scale(world, fast, 1e6f);
    ag_destroy(world, endless);
    for (int i = 0; i < 2000; i++)
        ag_update(world, 1e7);
    ag_instance_info info;
    assert_true(ag_inspect_instance(world, fast, &info) && info.time > 1e9);
    assert_int_equal(ag_build_draw_list(world, NULL)->sprite_count, 1);
    ag_world_destroy(world);
}

/* Each of these is refused once. */
static int call_with(ag_world *world, ag_instance instance) {
    ag_pose pose = ag_default_pose();
    const bool results[] = {ag_set_float(world, instance, ag_register(0), 9),
                            ag_set_vector(world, instance, ag_register(0), pose.scale, 3),
                            ag_set_ints(world, instance, ag_register(0), (int32_t[]){9}, 1),
                            ag_set_color(world, instance, ag_register(1), 0),
                            ag_set_pose(world, instance, &pose),
                            ag_set_pose_parts(world, instance, &pose, 1),
                            ag_set_time_scale(world, instance, 0),
                            ag_stop(world, instance),
                            ag_clear(world, instance),
                            ag_restart(world, instance),
                            ag_teleport(world, instance),
                            (ag_destroy(world, instance), false)};
    for (int i = 0; i < COUNT_OF(results); i++)
        assert_false(results[i]);
    assert_false(ag_is_alive(world, instance));
    assert_false(ag_inspect_instance(world, instance, &(ag_instance_info){0}));
    assert_false(ag_inspect_param(world, instance, 0, ag_param_at(0), 0, &(ag_param_state){0}));
    assert_false(ag_record_start(world, instance, test_scratch("never.jsonl").text, NULL));
    assert_false(ag_take_apply(world, instance, &(ag_take){0}, "{}", 2, NULL));
    return COUNT_OF(results);
}

static void stale_and_zero_handles_do_nothing(void **state) {
    (void)state;
    scene s;
    open_scene(&s);
    ag_instance finished = ag_spawn(s.world, s.match.effects[2], NULL);
    ag_instance unloaded = ag_spawn(s.world, s.match.effects[1], NULL);
    for (int frame = 0; frame < 8; frame++)
        assert_unspoilt(&s, FRAME);
    ag_destroy(s.world, s.victim);
    ag_effect_unload(s.world, s.match.effects[1]);
    /* These take the freed places. */
    ag_effect heir = test_load(s.world, "{'version': 1, 'elements': [{'name': 'a', 'type': 'billboard'}]}");
    for (int i = 0; i < 3; i++)
        ag_spawn(s.world, heir, NULL);

    const ag_instance instances[] = {{0}, {UINT64_MAX}, {1}, s.victim, finished, unloaded};
    for (int i = 0; i < COUNT_OF(instances); i++) {
        uint64_t before = ag_get_stats(s.world).refused;
        uint64_t calls = (uint64_t)call_with(s.world, instances[i]);
        assert_true(ag_get_stats(s.world).refused >= before + calls);
    }
    const ag_effect effects[] = {{0}, {UINT32_MAX}, s.match.effects[1]};
    for (int i = 0; i < COUNT_OF(effects); i++) {
        ag_error error;
        assert_refused(s, ag_spawn(s.world, effects[i], NULL).id);
        assert_refused(s, ag_constant_find(s.world, effects[i], "power").id);
        assert_refused(s, (ag_effect_unload(s.world, effects[i]), false));
        assert_false(ag_effect_reload_text(s.world, effects[i], "{}", 2, &error));
        assert_int_equal(error.status, AG_ERROR_HANDLE);
        assert_false(ag_inspect_effect(s.world, effects[i], &(ag_effect_info){0}));
    }
    assert_int_equal(ag_get_stats(s.world).instances, 4);
    assert_int_equal(s.log.counts[AG_ERROR_HANDLE], 17);

    ag_instance dressed = ag_spawn(s.world, s.match.effects[0], NULL);
    assert_true(ag_set_pose(s.world, dressed, &(ag_pose){.size = {8, 8}, .texture = {UINT32_MAX}, .mesh = {77}}));
    close_scene(&s);
}

static void call_with_nulls(ag_world *world, ag_effect effect, ag_instance instance, ag_asset sheet) {
    const bool results[] = {ag_effect_load(world, NULL, NULL).id,
                            ag_effect_load_text(world, NULL, 5, NULL, NULL).id,
                            ag_effect_reload_text(world, effect, NULL, 5, NULL),
                            ag_constant_find(world, effect, NULL).id,
                            ag_set_vector(world, instance, ag_register(0), NULL, 4),
                            ag_set_ints(world, instance, ag_register(0), NULL, 4),
                            ag_spawn(world, effect, &(ag_spawn_desc){.constant_count = 1}).id,
                            ag_set_pose(world, instance, NULL),
                            ag_set_pose_parts(world, instance, NULL, 2),
                            ag_snapshot_restore(world, NULL, 1000, NULL),
                            ag_record_start(world, instance, NULL, NULL),
                            ag_build_triangles(world, 1, 1, NULL),
                            ag_texture_load(world, NULL, NULL).id,
                            ag_texture_create(world, NULL, NULL).id,
                            ag_sheet_load(world, NULL, NULL).id,
                            ag_sheet_find(world, sheet, NULL) >= 0,
                            ag_sheet_pose(world, sheet, 0, NULL, NULL),
                            ag_mesh_load(world, NULL, NULL).id,
                            ag_mesh_create(world, NULL, NULL).id,
                            ag_mesh_create(world, &(ag_mesh_desc){.vertex_count = 3, .index_count = 3}, NULL).id,
                            ag_inspect_effect(world, effect, NULL),
                            ag_inspect_element(world, effect, 0, NULL),
                            ag_inspect_instance(world, instance, NULL),
                            ag_inspect_param(world, instance, 0, NULL, 0, &(ag_param_state){0}),
                            ag_inspect_param(world, instance, 0, ag_param_at(0), 0, NULL),
                            ag_json_parse(world, NULL, 5, NULL, NULL),
                            ag_take_apply(world, instance, NULL, "{}", 2, NULL),
                            ag_take_apply(world, instance, &(ag_take){0}, NULL, 2, NULL)};
    for (int i = 0; i < COUNT_OF(results); i++)
        if (results[i])
            fail_msg("call %d was accepted", i);
    ag_get_events(world, NULL);
    ag_snapshot_save(world, NULL, SIZE_MAX);
    ag_record_stop(world, NULL);
    ag_watch(world, NULL, NULL);
    ag_report(world, NULL);
    ag_json_free(world, NULL);
}

static void null_arguments_are_refused(void **state) {
    (void)state;
    scene s;
    open_scene(&s);
    ag_asset texture = ag_texture_create(s.world, &(ag_texture_desc){.width = 2, .height = 2, .native = 1}, NULL);
    ag_asset sheet = ag_sheet_from_grid(s.world, texture, 2, 2, NULL);
    assert_true(sheet.id != 0);
    call_with_nulls(s.world, s.match.effects[0], s.victim, sheet);
    ag_camera camera = ag_camera_3d(NULL, NULL, 60, 1, 1, 100);
    assert_finite(camera.view, 16);
    assert_true(s.log.counts[AG_ERROR_ARGUMENT] > 0);
    close_scene(&s);
}

static void a_null_world_does_nothing(void **state) {
    (void)state;
    const ag_effect effect = {1};
    const ag_instance instance = {1u << 24};
    const ag_asset asset = {1};
    char bytes[512] = "{}";
    int events = 1, batches = 1;
    ag_pose pose;
    call_with_nulls(NULL, effect, instance, asset);
    call_with(NULL, instance);
    const bool results[] = {ag_effect_load(NULL, TEST_EVERY_KIND_2D, NULL).id,
                            ag_effect_load_text(NULL, bytes, 2, NULL, NULL).id,
                            ag_effect_reload_text(NULL, effect, bytes, 2, NULL),
                            ag_reload_changed(NULL),
                            ag_constant_find(NULL, effect, "power").id,
                            ag_spawn(NULL, effect, NULL).id,
                            ag_set_world_time_scale(NULL, 1),
                            ag_set_group_time_scale(NULL, 0, 1),
                            ag_get_stats(NULL).instances,
                            ag_get_events(NULL, &events),
                            ag_snapshot_save(NULL, bytes, sizeof bytes),
                            ag_snapshot_restore(NULL, bytes, sizeof bytes, NULL),
                            ag_build_draw_list(NULL, NULL)->run_count,
                            ag_build_triangles(NULL, 1, 1, &batches),
                            !ag_get_allocator(NULL).allocate,
                            ag_texture_load(NULL, "builtin:disc", NULL).id,
                            ag_texture_create(NULL, &(ag_texture_desc){.width = 1, .height = 1}, NULL).id,
                            ag_sheet_load(NULL, "effects/art/hero.json", NULL).id,
                            ag_sheet_from_grid(NULL, asset, 1, 1, NULL).id,
                            ag_sheet_find(NULL, asset, "0") >= 0,
                            ag_sheet_animate(NULL, asset, NULL, 0) >= 0,
                            ag_sheet_pose(NULL, asset, 0, NULL, &pose),
                            ag_mesh_load(NULL, "builtin:cube", NULL).id,
                            ag_get_assets(NULL).count,
                            ag_inspect_effect(NULL, effect, &(ag_effect_info){0}),
                            ag_inspect_element(NULL, effect, 0, &(ag_element_info){0}),
                            ag_json_parse(NULL, bytes, 2, NULL, NULL)};
    for (int i = 0; i < COUNT_OF(results); i++)
        if (results[i])
            fail_msg("call %d was accepted", i);
    assert_true(events == 0 && batches == 0);
    ag_update(NULL, FRAME);
    ag_set_reduced_flashing(NULL, true);
    ag_effect_unload(NULL, effect);
    ag_asset_release(NULL, asset);
    ag_report(NULL, &(ag_error){0});
    ag_world_destroy(NULL);
}

static void a_huge_rate_and_an_interval_of_zero_are_bounded(void **state) {
    (void)state;
    scene s;
    open_scene(&s);
    ag_destroy(s.world, s.victim);
    ag_effect effect =
        test_load(s.world, "{'version': 1, 'elements': [{'name': 'a', 'type': 'afterimage', 'interval': 0},"
                           "{'name': 'p', 'type': 'particles', 'limit': 1000,"
                           " 'rate': {'bind': 'c0.x', 'mode': 'replace'}}]}");
    ag_set_float(s.world, ag_spawn(s.world, effect, NULL), ag_register(0), 1e30f);
    for (int frame = 0; frame < 5; frame++)
        assert_unspoilt(&s, FRAME);
    ag_element_info images, particles;
    assert_true(ag_inspect_element(s.world, effect, 0, &images) && ag_inspect_element(s.world, effect, 1, &particles));
    assert_int_equal(images.items, 5);
    assert_int_equal(particles.items, 1000);
    assert_true(ag_get_stats(s.world).dropped_items > 1000000);
    assert_int_equal(s.log.counts[AG_ERROR_LIMIT], 1);
    close_scene(&s);
}

/* An element in which a register's component is added to each parameter. */
static ag_effect load_all_bound(ag_world *world, ag_kind kind, int dimensions, const char *settings) {
    char keys[16384] = "";
    const ag_param_info *param;
    for (int i = 0, used = 0, bound = 0; (param = ag_param_at(i)) != NULL; i++) {
        if (!(param->kinds >> kind & 1) || param->when == AG_WHEN_LOAD || param->list)
            continue;
        const char *base = !strcmp(param->name, "rate") || !strcmp(param->name, "speed") ? "'value': 200, " : "";
        used += snprintf(keys + used, sizeof keys - (size_t)used, ", '%s': {%s'bind': 'c%d.%c', 'mode': 'add'}",
                         param->name, base, bound / 4 % AG_REGISTER_COUNT, "xyzw"[bound % 4]);
        bound++;
    }
    return test_load(world, "{'version': 1, 'dimensions': %d, 'elements': [{'name': 'e', 'type': '%s'%s%s}]}",
                     dimensions, ag_get_vocabulary()->kinds[kind], settings, keys);
}

static void play_extremes(scene *s, ag_effect effect, uint32_t *random) {
    const float extremes[] = {1e30f, -FLT_MAX, 1e-30f, 1e-8f, 1e-4f};
    for (int component = 0; component < 4 * AG_REGISTER_COUNT; component++) {
        float registers[AG_REGISTER_COUNT][4] = {{0}};
        ag_instance instance = ag_spawn(s->world, effect, NULL);
        for (int frame = 0; frame < 3; frame++) {
            int changed = frame ? test_random(random, 4 * AG_REGISTER_COUNT) : component;
            registers[changed / 4][changed % 4] = extremes[test_random(random, COUNT_OF(extremes))];
            ag_set_vector(s->world, instance, ag_register(changed / 4), registers[changed / 4], 4);
            test_move(s->world, instance, 3, frame);
            if (test_random(random, 8) == 0)
                ag_set_pose(s->world, instance,
                            &(ag_pose){{1e12f, -1e12f}, 1e12f, {1e12f, 1e-30f}, .size = {1e12f, 1}});
            assert_unspoilt(s, FRAME);
        }
        ag_destroy(s->world, instance);
    }
}

static void every_parameter_survives_extreme_registers(void **state) {
    (void)state;
    const struct {
        ag_kind kind;
        const char *settings;
    } cases[] = {{AG_KIND_AFTERIMAGE, ""},
                 {AG_KIND_CLONES, ""},
                 {AG_KIND_PARTICLES, ", 'shape': 'ring', 'planes': [{}], 'bursts': [{'every': '1f'}]"},
                 {AG_KIND_BILLBOARD, ", 'texture': 'builtin:disc', 'grid': [2, 2], 'play': 'loop'"},
                 {AG_KIND_RIBBON, ""},
                 {AG_KIND_RIBBON, ", 'form': 'sword'"},
                 {AG_KIND_RIBBON, ", 'form': 'beam'"},
                 {AG_KIND_MODEL, ""},
                 {AG_KIND_CUE, ""}};
    scene s;
    open_scene(&s);
    ag_destroy(s.world, s.victim);
    uint32_t random = 1;
    for (int i = 0; i < 2 * COUNT_OF(cases); i++)
        play_extremes(&s, load_all_bound(s.world, cases[i / 2].kind, 2 + i % 2, cases[i / 2].settings), &random);
    close_scene(&s);
}

static void the_last_eighth_of_the_instances_is_for_the_important(void **state) {
    (void)state;
    logbook log = {{0}};
    ag_world *world = ag_world_create(&(ag_world_desc){.max_instances = 16, .log = write_log, .user = &log});
    ag_effect effect = test_load(world, "{'version': 1, 'elements': [{'name': 'a', 'type': 'billboard'}]}");
    ag_instance first = ag_spawn(world, effect, NULL);
    for (int i = 1; i < 20; i++)
        assert_int_equal(ag_spawn(world, effect, NULL).id != 0, i < 14);
    for (int i = 0; i < 3; i++)
        assert_int_equal(ag_spawn(world, effect, &(ag_spawn_desc){.important = true}).id != 0, i < 2);
    assert_int_equal(ag_get_stats(world).dropped_instances, 7);
    assert_int_equal(log.counts[AG_ERROR_LIMIT], 1);
    assert_true(ag_is_alive(world, first));
    ag_destroy(world, first);
    assert_true(ag_spawn(world, effect, &(ag_spawn_desc){.important = true}).id != 0);
    ag_world_destroy(world);
}

static void the_last_eighth_of_the_items_is_for_the_important(void **state) {
    (void)state;
    logbook log = {{0}};
    ag_world *world = ag_world_create(&(ag_world_desc){.max_items = 800, .log = write_log, .user = &log});
    ag_effect effect = test_load(
        world, "{'version': 1, 'elements': [{'name': 'p', 'type': 'particles', 'bursts': [{'count': 500}]}]}");
    const int items[] = {500, 700, 800, 500}, dropped[] = {0, 300, 700, 700};
    for (int i = 0; i < COUNT_OF(items); i++) {
        ag_spawn(world, effect, &(ag_spawn_desc){.important = i == 2});
        ag_update(world, i == 3 ? 1 : FRAME);
        assert_int_equal(ag_get_stats(world).items, items[i]);
        assert_int_equal(ag_get_stats(world).dropped_items, dropped[i]);
    }
    assert_int_equal(log.counts[AG_ERROR_LIMIT], 1);
    ag_world_destroy(world);
}

static void events_past_the_limit_are_counted(void **state) {
    (void)state;
    logbook log = {{0}};
    ag_world *world = ag_world_create(&(ag_world_desc){.log = write_log, .user = &log});
    ag_effect effect = test_load(world, "{'version': 1, 'elements': [{'name': 'tick', 'type': 'cue', 'loop': 0.001}]}");
    for (int i = 0; i < 5; i++)
        ag_spawn(world, effect, NULL);
    ag_update(world, 0);
    ag_update(world, 60);
    int count;
    ag_get_events(world, &count);
    assert_int_equal(count, 262144);
    assert_int_equal(ag_get_stats(world).dropped_events, 300000 - count);
    assert_int_equal(log.counts[AG_ERROR_LIMIT], 1);
    ag_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_that_are_not_finite_are_refused),
        cmocka_unit_test(numbers_out_of_range_are_refused),
        cmocka_unit_test(a_bad_dt_is_held_and_reported),
        cmocka_unit_test(huge_updates_end_and_the_effect_plays_on),
        cmocka_unit_test(stale_and_zero_handles_do_nothing),
        cmocka_unit_test(null_arguments_are_refused),
        cmocka_unit_test(a_null_world_does_nothing),
        cmocka_unit_test(a_huge_rate_and_an_interval_of_zero_are_bounded),
        cmocka_unit_test(every_parameter_survives_extreme_registers),
        cmocka_unit_test(the_last_eighth_of_the_instances_is_for_the_important),
        cmocka_unit_test(the_last_eighth_of_the_items_is_for_the_important),
        cmocka_unit_test(events_past_the_limit_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
