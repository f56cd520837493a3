/* The kinds of target that games draw into, and the game's own drawing among ours. */
#include "scene.h"

#include <math.h>

static test_stage *play(int dimensions, const char *elements) {
    test_stage *stage = test_stage_create(NULL, 64, 64);
    test_play(stage->world,
              test_load(stage->world, "{'version': 1, 'dimensions': %d, 'elements': [%s]}", dimensions, elements), 0);
    return stage;
}

static void the_game_draws_between_two_orders(void **state) {
    (void)state;
    test_stage *stage = play(2, "{'name': 'front', 'type': 'billboard', 'size': 16, 'color': '#ff000080'},"
                                "{'name': 'back', 'type': 'billboard', 'size': 48, 'color': '#0000ff', 'order': -1}");
    const ag_draw_list *list = ag_build_draw_list(stage->world, &stage->camera);
    ag_gl_draw_orders(stage->gl, list, -INFINITY, 0);
    test_draw_rectangle(16, 16, 32, 32, 0, 0x00ff00ff, 0);
    ag_gl_draw_orders(stage->gl, list, 0, INFINITY);
    test_picture picture = test_stage_read(stage);
    assert_pixel(picture, 12, 32, 0x0000ffff);
    assert_pixel(picture, 20, 32, 0x00ff00ff);
    assert_pixel(picture, 32, 32, 0x807f00ff);
    assert_int_equal(ag_gl_get_stats(stage->gl).draw_calls, 2);
    assert_int_equal(ag_gl_get_stats(stage->gl).bytes_uploaded, 2 * sizeof(ag_sprite));
    test_stage_destroy(stage);
}

static void compositing_a_transparent_target_equals_drawing_directly(void **state) {
    (void)state;
    test_stage *stage = scene_create((ag_allocator){0});
    test_stage_draw(stage);
    test_picture direct = test_stage_keep(stage);

    uint32_t background = stage->background;
    stage->background = 0;
    test_stage_draw(stage);
    GLuint layer = test_gl_texture(GL_RGBA8, 64, 64, NULL);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, 64, 64);
    stage->background = background;
    test_stage_clear(stage);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    test_draw_rectangle(0, 0, 64, 64, 0, 0xffffffff, layer);
    assert_in_range(test_picture_difference(test_stage_read(stage), direct), 0, 2);
    test_picture_free(direct);
    test_stage_destroy(stage);
}

static void an_srgb_target_keeps_colours_and_blends_in_linear_light(void **state) {
    (void)state;
    test_stage *stage =
        play(2, "{'name': 'a', 'type': 'billboard', 'position': [-24, 0], 'size': 16, 'color': '#c08020'},"
                "{'name': 'b', 'type': 'billboard', 'position': [-8, 0], 'size': 16, 'opacity': 0.5},"
                "{'name': 'c', 'type': 'billboard', 'position': [8, 0], 'size': 16, 'texture': 'game:c'},"
                "{'name': 'd', 'type': 'billboard', 'position': [24, 0], 'size': 16, 'texture': 'game:d'}");
    for (int i = 0; i < 2; i++) {
        GLuint native = test_gl_texture(i ? GL_SRGB8_ALPHA8 : GL_RGBA8, 1, 1, "\xc0\x80\x20\xff");
        ag_texture_create(stage->world,
                          &(ag_texture_desc){.name = i ? "d" : "c", .width = 1, .height = 1, .native = native}, NULL);
    }
    stage->background = 0x000000ff;
    /* A plain target, an sRGB one, and an sRGB one whose encoding a desktop game has left off. */
    for (int variant = 0; variant < (test_context_is_es() ? 2 : 3); variant++) {
        if (!test_context_is_es())
            (variant < 2 ? glEnable : glDisable)(GL_FRAMEBUFFER_SRGB);
        test_stage_make_target(stage, variant ? GL_SRGB8_ALPHA8 : GL_RGBA8);
        test_picture picture = test_stage_draw(stage);
        assert_pixel(picture, 8, 32, 0xc08020ff);
        assert_pixel(picture, 24, 32, variant == 1 ? 0xbcbcbcff : 0x808080ff);
        assert_pixel(picture, 40, 32, 0xc08020ff);
        assert_pixel(picture, 56, 32, 0xc08020ff);
    }
    test_stage_destroy(stage);
}

/* The game's wall fills the left half, at the depth of the origin. */
static void draw_wall(const ag_camera *camera) {
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(camera->reversed_depth ? GL_GREATER : GL_LESS);
    test_draw_rectangle(0, 0, 32, 64, (camera->projection[10] * -10 + camera->projection[14]) / 10, 0x00ff00ff, 0);
}

static void depth_works_either_way_round(void **state) {
    (void)state;
    test_stage *stage = play(3, "{'name': 'behind', 'type': 'billboard', 'position': [0, 3, -1], 'size': [8, 2]},"
                                "{'name': 'before', 'type': 'billboard', 'position': [0, 0, 1], 'size': [8, 1]},"
                                "{'name': 'solid', 'type': 'billboard', 'position': [0, -2, 1], 'size': [8, 1], "
                                "'color': '#ff0000', 'depth_write': true}");
    stage->camera = ag_camera_3d((float[]){0, 0, 10}, (float[]){0, 0, 0}, 53, 1, 1, 100);
    for (int reversed = 0; reversed < 2; reversed++) {
        test_stage_clear(stage);
        draw_wall(&stage->camera);
        ag_gl_draw(stage->gl, ag_build_draw_list(stage->world, &stage->camera));
        test_picture picture = test_stage_read(stage);
        assert_pixel(picture, 24, 14, 0x00ff00ff);
        assert_pixel(picture, 40, 14, 0xffffffff);
        assert_pixel(picture, 24, 32, 0xffffffff);

        /* Only the solid one hides what the game draws afterwards. */
        picture = test_stage_draw(stage);
        draw_wall(&stage->camera);
        test_stage_read(stage);
        assert_pixel(picture, 24, 32, 0x00ff00ff);
        assert_pixel(picture, 24, 46, 0xff0000ff);

        stage->camera.reversed_depth = true;
        stage->camera.projection[10] *= -1;
        stage->camera.projection[14] *= -1;
    }
    glDisable(GL_DEPTH_TEST);
    test_stage_destroy(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_game_draws_between_two_orders),
        cmocka_unit_test(depth_works_either_way_round),
        cmocka_unit_test(an_srgb_target_keeps_colours_and_blends_in_linear_light),
        cmocka_unit_test(compositing_a_transparent_target_equals_drawing_directly),
    };
    return cmocka_run_group_tests(tests, test_context_start, test_context_stop);
}
