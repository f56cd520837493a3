/* Draw calls and uploads. */
#include "scene.h"

#include <stdlib.h>
#include <string.h>

static int draw_calls_of(const char *first, const char *second, const char *third) {
#define PUFF "'type': 'particles', 'bursts': [{'time': 0, 'count': 2}], 'size': 1, %s"
    test_stage *stage = test_stage_create(NULL, 64, 64);
    ag_effect effect = test_load(stage->world,
                                 "{'version': 1, 'elements': [{'name': 'a', " PUFF "}, {'name': 'b', " PUFF
                                 "}, {'name': 'c', " PUFF "}]}",
                                 first, second, third);
    for (int i = 0; i < 2000; i++)
        ag_spawn(stage->world, effect, NULL);
    ag_update(stage->world, 0);
    test_stage_draw(stage);
    ag_gl_stats stats = ag_gl_get_stats(stage->gl);
    assert_int_equal(stats.bytes_uploaded, 12000 * sizeof(ag_sprite));
    test_stage_destroy(stage);
    return stats.draw_calls;
}

/* Runs as long as these repay a call each. */
static void instances_share_draw_calls(void **state) {
    (void)state;
    assert_int_equal(
        draw_calls_of("'texture': 'builtin:disc'", "'texture': 'builtin:ring'", "'texture': 'builtin:star'"), 3);
    assert_int_equal(draw_calls_of("'blend': 'normal'", "'blend': 'additive'", "'order': 1"), 1);
}

static void trails_with_an_order_each_are_one_call(void **state) {
    (void)state;
    test_stage *stage = test_stage_create(NULL, 64, 64);
    ag_effect trail = ag_effect_load(stage->world, "effects/dash_trail.json", NULL);
    ag_texture_desc sheet = {.width = 1, .height = 1, .native = test_gl_texture(GL_RGBA8, 1, 1, "\xff\xff\xff\xff")};
    ag_pose pose = ag_default_pose();
    pose.texture = ag_texture_create(stage->world, &sheet, NULL);
    pose.size[0] = pose.size[1] = 2;
    ag_instance trails[1000];
    for (int frame = 0; frame < 10; frame++) {
        pose.position[0] = 6 * (float)frame - 30;
        for (int i = 0; i < 1000; i++) {
            pose.order = 10 * (float)i;
            if (frame == 0)
                trails[i] = ag_spawn(stage->world, trail, &(ag_spawn_desc){.pose = &pose});
            ag_set_pose(stage->world, trails[i], &pose);
        }
        ag_update(stage->world, 1.0 / 60);
    }
    const ag_draw_list *list = ag_build_draw_list(stage->world, &stage->camera);
    ag_gl_draw(stage->gl, list);
    assert_true(list->run_count >= 2000);
    assert_int_equal(ag_gl_get_stats(stage->gl).draw_calls, 1);
    test_stage_destroy(stage);
}

/* Long runs of empty sprites, with details and without in turn. Some sprites paint one pixel each. */
static int draw_long_list(test_stage *stage, int count, int run_count) {
    ag_sprite *sprites = calloc((size_t)count, sizeof *sprites);
    ag_detail *details = calloc(run_count > 1 ? (size_t)count : 1, sizeof *details);
    ag_run runs[8];
    assert_true(sprites && details);
    for (int i = 0; i < run_count; i++)
        runs[i] = (ag_run){
            .first = count / run_count * i, .count = count / run_count, .axes = i & 1 ? AG_AXES_DETAIL : AG_AXES_WORLD};
    for (int x = 0; x < 64; x++) {
        int index = x * (count - 1) / 63;
        sprites[index] =
            (ag_sprite){.position = {(float)x - 31.5f, -0.5f}, .size = {1, 1}, .paint.color = {255, 0, 0, 128}};
        details[run_count > 1 ? index : 0] = (ag_detail){.right = {1}, .up = {0, 1}};
    }
    stage->background = 0x000000ff;
    test_stage_clear(stage);
    ag_gl_draw(stage->gl, &(ag_draw_list){stage->camera, runs, sprites, details, .run_count = run_count,
                                          .sprite_count = count, .serial = (uint64_t)count});
    test_picture picture = test_stage_read(stage);
    for (int x = 0; x < 64; x++)
        assert_pixel(picture, x, 32, 0x800000ff);
    free(sprites);
    free(details);
    return ag_gl_get_stats(stage->gl).draw_calls;
}

static void a_million_sprites_are_one_call(void **state) {
    (void)state;
    test_stage *stage = test_stage_create(NULL, 64, 64);
    assert_int_equal(draw_long_list(stage, 1025, 1), 1);
    assert_int_equal(draw_long_list(stage, 1000000, 1), 1);
    assert_int_equal(draw_long_list(stage, 7 * 777, 7), 1);
    assert_int_equal(draw_long_list(stage, 7 * 2222, 7), 7);
    test_stage_destroy(stage);
}

static void a_sorted_explosion_of_a_hundred_items_takes_six_calls_at_most(void **state) {
    (void)state;
    test_stage *stage = test_stage_create(&(ag_world_desc){.read_mesh = test_read_any_mesh}, 32, 32);
    stage->camera = ag_camera_3d((float[]){6, 6, 16}, (float[]){0, 2, 0}, 60, 1, 1, 100);
    ag_instance blast = test_play(stage->world, ag_effect_load(stage->world, "effects/ground_blast.json", NULL), 0);
    int most_items = 0;
    while (ag_is_alive(stage->world, blast)) {
        test_stage_draw(stage);
        assert_in_range(ag_gl_get_stats(stage->gl).draw_calls, 0, 6);
        int items = ag_get_stats(stage->world).items;
        most_items = items > most_items ? items : most_items;
        ag_update(stage->world, 1.0 / 20);
    }
    assert_in_range(most_items, 95, 120);
    test_stage_destroy(stage);
}

static void APIENTRY get_integers_of_a_small_gpu(GLenum name, GLint *values) {
    glGetIntegerv(name, values);
    if (name == GL_MAX_TEXTURE_SIZE)
        *values = 64;
}

static ag_gl_function load_a_small_gpu(const char *name) {
    return strcmp(name, "glGetIntegerv") == 0 ? (ag_gl_function)get_integers_of_a_small_gpu : test_gl_loader(name);
}

static void a_small_gpu_draws_in_pages_and_refuses_large_images(void **state) {
    (void)state;
    static const uint8_t pixels[65 * 4];
    test_stage *stage = test_stage_create(NULL, 64, 64);
    ag_gl_destroy(stage->gl);
    stage->gl = ag_gl_create(stage->world, load_a_small_gpu, NULL);
    /* Pages of 455 sprites with their details make eleven cuts in the seven runs. */
    assert_int_equal(draw_long_list(stage, 7 * 777, 7), 18);

    ag_error error;
    ag_texture_create(stage->world, &(ag_texture_desc){.width = 65, .height = 1, .pixels = pixels}, NULL);
    assert_false(ag_gl_prepare(stage->gl, &error));
    assert_contains(error.text, "at most 64 a side");
    test_stage_destroy(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instances_share_draw_calls),
        cmocka_unit_test(trails_with_an_order_each_are_one_call),
        cmocka_unit_test(a_million_sprites_are_one_call),
        cmocka_unit_test(a_sorted_explosion_of_a_hundred_items_takes_six_calls_at_most),
        cmocka_unit_test(a_small_gpu_draws_in_pages_and_refuses_large_images),
    };
    return cmocka_run_group_tests(tests, test_context_start, test_context_stop);
}
