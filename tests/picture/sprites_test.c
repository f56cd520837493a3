/* The renderer against draw.h, on lists made by hand and with pixels worked out by hand. */
#include "match.h"
#include "picture.h"

#include <stdlib.h>
#include <string.h>

#define RED 0xff0000ff
#define GREEN 0x00ff00ff
#define BLUE 0x0000ffff
#define WHITE 0xffffffff
#define BLACK 0x000000ff

static const uint8_t corners[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255};

static test_stage *stage;

static int start(void **state) {
    int failed = test_context_start(state);
    stage = failed ? NULL : test_stage_create(NULL, 64, 64);
    return failed;
}

static int stop(void **state) {
    test_stage_destroy(stage);
    return test_context_stop(state);
}

static ag_sprite square(float size) {
    return (ag_sprite){.size = {size, size}, .uv = {0, 0, 65535, 65535}, .paint.color = {255, 255, 255, 255}};
}

static ag_asset texture(ag_texture_desc desc) {
    ag_asset made = ag_texture_create(stage->world, &desc, NULL);
    assert_true(made.id);
    return made;
}

/* As the renderer's own texture, or as one that the game lends. */
static ag_asset texture_of(bool lent, int width, int height, const void *pixels, bool bottom_up) {
    ag_texture_desc desc = {.width = width, .height = height, .bottom_up = bottom_up};
    if (lent)
        desc.native = test_gl_texture(GL_RGBA8, width, height, pixels);
    else
        desc.pixels = pixels;
    return texture(desc);
}

static test_picture draw_on(uint32_t background, ag_run run, ag_sprite sprite, ag_detail detail) {
    static uint64_t serial;
    run.count = 1;
    ag_draw_list list = {stage->camera, &run, &sprite, &detail, .run_count = 1, .sprite_count = 1, .serial = ++serial};
    stage->background = background;
    test_stage_clear(stage);
    ag_gl_draw(stage->gl, &list);
    return test_stage_read(stage);
}

static const ag_detail upright = {.right = {1, 0, 0}, .up = {0, 1, 0}, .depth = 1};

static test_picture draw(ag_run run, ag_sprite sprite) {
    return draw_on(BLACK, run, sprite, upright);
}

static void assert_corners(test_picture picture, uint32_t top_left, uint32_t top_right, uint32_t bottom_left) {
    assert_pixel(picture, 20, 20, top_left);
    assert_pixel(picture, 44, 20, top_right);
    assert_pixel(picture, 20, 44, bottom_left);
}

/* Sprites with details take the other program, so most cases run on both kinds of axes. */
static ag_axes axes_of(int variant) {
    return variant & 1 ? AG_AXES_DETAIL : AG_AXES_WORLD;
}

static void pictures_lie_the_right_way_round(void **state) {
    (void)state;
    for (int variant = 0; variant < 4; variant++) {
        ag_run run = {.axes = axes_of(variant), .texture = texture_of(variant & 2, 2, 2, corners, false)};
        ag_sprite plain = square(32), turned = plain, mirrored = plain, reversed = plain, packed = plain;
        turned.rotation = 90 + 3600;
        mirrored.size[0] = -32;
        memcpy(reversed.uv, (uint16_t[]){0, 65535, 65535, 0}, sizeof reversed.uv);
        packed.paint.rotated = 1;
        assert_corners(draw(run, plain), RED, GREEN, BLUE);
        assert_corners(draw(run, turned), GREEN, WHITE, RED);
        assert_corners(draw(run, mirrored), GREEN, RED, WHITE);
        assert_corners(draw(run, reversed), BLUE, WHITE, RED);
        assert_corners(draw(run, packed), GREEN, WHITE, RED);
        run.texture = texture_of(variant & 2, 2, 2, corners, true);
        assert_corners(draw(run, plain), BLUE, WHITE, RED);
    }
}

static void paint_follows_its_formula(void **state) {
    (void)state;
    for (int variant = 0; variant < 4; variant++) {
        ag_run run = {.axes = axes_of(variant),
                      .texture = texture_of(variant & 2, 1, 1, (uint8_t[]){255, 0, 102, 204}, false)};
        ag_sprite sprite = square(32);
        sprite.paint = (ag_paint){.color = {255, 255, 0, 153}, .add = {51, 0, 51}, .additive = 51, .silhouette = 102};
        /* rgb = (1, 0.4, 0.2) and a = 0.48, over a grey of 0.4 that keeps 1 - 0.48 * 0.8 of itself. */
        assert_pixel(draw_on(0x666666ff, run, sprite, upright), 32, 32, 0xb97057ff);
    }
}

static void blends_follow_their_formulas(void **state) {
    (void)state;
    /* (1, 0.4, 0) at 0.6 over (0.8, 0.4, 0.2). */
    static const uint32_t results[] = {0xeb6614ff, 0xffa333ff, 0xcc4114ff, 0xeb8b33ff, 0x332933ff};
    for (ag_blend blend = AG_BLEND_NORMAL; blend <= AG_BLEND_SUBTRACT; blend++) {
        ag_sprite sprite = square(32);
        sprite.paint = (ag_paint){.color = {255, 102, 0, 153}, .additive = blend == AG_BLEND_NORMAL ? 0 : 255};
        assert_pixel(draw_on(0xcc6633ff, (ag_run){.blend = blend}, sprite, upright), 32, 32, results[blend]);
    }
}

static uint16_t uv_of(int texel, int size) {
    return (uint16_t)((float)texel / (float)size * 65535 + 0.5f);
}

/* A green frame in a red atlas, drawn at many sizes and angles. */
static void assert_no_bleeding(int width, int height, const int box[4]) {
    test_picture atlas = test_picture_create(width, height);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            bool inside = x >= box[0] && y >= box[1] && x < box[2] && y < box[3];
            memcpy(test_pixel(atlas, x, y), corners + (inside ? 4 : 0), 4);
        }
    }
    const ag_asset textures[2] = {texture_of(false, width, height, atlas.pixels, false),
                                  texture_of(true, width, height, atlas.pixels, false)};
    for (int i = 0; i < 8 * 12; i++) {
        int step = i / 8;
        ag_sprite sprite = square(1.5f + (float)(step * step) * 0.47f);
        sprite.rotation = (float)(step % 3) * 22.5f;
        for (int edge = 0; edge < 4; edge++)
            sprite.uv[edge] = uv_of(box[edge], edge & 1 ? height : width);
        test_picture picture =
            draw((ag_run){.axes = axes_of(i), .texture = textures[i >> 1 & 1], .smooth = i & 4}, sprite);
        assert_pixel(picture, 32, 32, GREEN);
        for (int p = 0; p < 64 * 64; p++)
            assert_int_equal(picture.pixels[p * 4], 0);
    }
    test_picture_free(atlas);
}

static void frames_never_bleed(void **state) {
    (void)state;
    assert_no_bleeding(256, 128, (int[]){64, 32, 128, 96});
    assert_no_bleeding(256, 128, (int[]){37, 21, 139, 101});
    assert_no_bleeding(1996, 90, (int[]){1001, 7, 1071, 80});
}

static void pixel_art_stays_whole_at_half_pixel_positions(void **state) {
    (void)state;
    ag_run run = {.texture = test_figure(stage->world)};
    for (int variant = 0; variant < 4; variant++) {
        ag_sprite sprite = square(16);
        sprite.size[0] = variant & 2 ? -16 : 16;
        run.axes = axes_of(variant);
        draw(run, sprite);
        test_picture whole = test_stage_keep(stage);
        sprite.position[0] = sprite.position[1] = 0.5f;
        assert_int_equal(test_picture_difference(draw(run, sprite), whole), 0);
        test_picture_free(whole);
    }
}

static void APIENTRY get_integers_of_a_coarse_gpu(GLenum name, GLint *values) {
    glGetIntegerv(name, values);
    if (name == GL_SUBPIXEL_BITS)
        *values = 4;
}

static ag_gl_function load_a_coarse_gpu(const char *name) {
    return strcmp(name, "glGetIntegerv") == 0 ? (ag_gl_function)get_integers_of_a_coarse_gpu : test_gl_loader(name);
}

/* Such a rasteriser would round anything less than a sixteenth of a pixel away. */
static void four_subpixel_bits_get_a_whole_step_of_nudge(void **state) {
    (void)state;
    ag_gl *fine = stage->gl;
    stage->gl = ag_gl_create(stage->world, load_a_coarse_gpu, NULL);
    ag_run run = {.texture = test_figure(stage->world)};
    ag_sprite sprite = square(16);
    draw(run, sprite);
    test_picture whole = test_stage_keep(stage);
    sprite.position[0] = sprite.position[1] = 0.555f;
    assert_int_equal(test_picture_difference(draw(run, sprite), whole), 0);
    sprite.position[0] = sprite.position[1] = 0.57f;
    assert_int_not_equal(test_picture_difference(draw(run, sprite), whole), 0);
    test_picture_free(whole);
    ag_gl_destroy(stage->gl);
    stage->gl = fine;
}

static void a_border_shrinks_the_quad_and_keeps_the_picture(void **state) {
    (void)state;
    ag_run run = {.texture = test_figure(stage->world)};
    for (int variant = 0; variant < 8; variant++) {
        ag_sprite sprite = square(48);
        run.axes = axes_of(variant);
        run.smooth = variant & 2;
        sprite.paint.rotated = (uint8_t)(variant & 4);
        draw(run, sprite);
        test_picture whole = test_stage_keep(stage);
        memcpy(sprite.border, (uint8_t[]){47, 15, 31, 15}, 4);
        assert_in_range(test_picture_difference(draw(run, sprite), whole), 0, 2);
        test_picture_free(whole);
    }
    ag_sprite cut = square(64);
    cut.border[0] = 128;
    assert_corners(draw((ag_run){0}, cut), BLACK, WHITE, BLACK);
}

static void transparent_texels_leave_no_fringe(void **state) {
    (void)state;
    static const uint8_t pixels[] = {255, 255, 255, 255, 0, 0, 0, 0, 255, 255, 255, 255, 255, 0, 0, 0};
    for (int lent = 0; lent < 2; lent++) {
        ag_run run = {.texture = texture_of(lent, 4, 1, pixels, false), .smooth = true};
        test_picture picture = draw_on(WHITE, run, square(64), upright);
        for (int x = 0; x < 64; x++)
            assert_pixel(picture, x, 32, WHITE);
        assert_in_range(test_pixel(draw(run, square(64)), 16, 32)[1], 110, 130);
    }
}

static void premultiplied_textures_are_not_multiplied_again(void **state) {
    (void)state;
    static const uint8_t half[] = {128, 64, 0, 128};
    ag_texture_desc own = {.width = 1, .height = 1, .pixels = half, .premultiplied = true}, lent = own;
    lent.native = test_gl_texture(GL_RGBA8, 1, 1, half);
    assert_pixel(draw((ag_run){.texture = texture(own)}, square(8)), 32, 32, 0x804000ff);
    assert_pixel(draw((ag_run){.texture = texture(lent), .smooth = true}, square(8)), 32, 32, 0x804000ff);
}

static void the_plain_hint_does_not_change_the_picture(void **state) {
    (void)state;
    uint8_t pixels[32 * 16 * 4];
    for (uint32_t i = 0, random = 1; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)test_random(&random, 256);
    for (int variant = 0; variant < 64; variant++) {
        ag_run run = {.texture = texture_of(variant & 1, 32, 16, pixels, variant & 2), .smooth = variant & 4};
        run.blend = variant & 8 ? AG_BLEND_SCREEN : AG_BLEND_NORMAL;
        ag_sprite sprite = square(variant & 16 ? 41 : 7);
        sprite.rotation = variant & 32 ? 33 : 0;
        sprite.size[0] *= variant & 32 ? -1 : 1;
        sprite.paint = (ag_paint){.color = {255, 140, 60, 200}, .additive = 90};
        draw_on(0x406080ff, run, sprite, upright);
        test_picture usual = test_stage_keep(stage);
        assert_memory_not_equal(test_pixel(usual, 32, 32), test_pixel(usual, 0, 0), 4);
        run.plain = true;
        assert_in_range(test_picture_difference(usual, draw_on(0x406080ff, run, sprite, upright)), 0, 1);
        test_picture_free(usual);
    }
}

static void small_smooth_sprites_do_not_shimmer(void **state) {
    (void)state;
    test_picture stripes = test_picture_create(128, 64);
    for (int i = 0; i < 128 * 64; i++)
        memset(stripes.pixels + i * 4, i % 4 < 2 ? 255 : 0, 4);
    ag_run run = {.texture = texture_of(false, 128, 64, stripes.pixels, false), .smooth = true};
    for (int i = 0; i < 32; i++) {
        ag_sprite sprite = square(7);
        sprite.position[0] = (float)i / 37;
        sprite.uv[2] = i & 2 ? 32768 : 65535;
        run.axes = axes_of(i);
        assert_pixel(draw(run, sprite), 32, 32, 0x808080ff);
    }
    test_picture_free(stripes);
}

/* Two squares that face away from each other: the one at +z is red and the one at -z is blue. */
static ag_asset sandwich(void) {
    static const uint32_t indices[] = {0, 1, 2, 2, 1, 3, 4, 6, 5, 5, 6, 7};
    ag_mesh_vertex vertices[8];
    for (int i = 0; i < 8; i++) {
        float z = i < 4 ? 0.5f : -0.5f, x = (float)(i & 1), y = (float)(i >> 1 & 1);
        vertices[i] = (ag_mesh_vertex){.position = {x - 0.5f, y - 0.5f, z}, .normal = {0, 0, z * 2}, .uv = {x, 1 - y}};
        memcpy(vertices[i].color, corners + (i < 4 ? 0 : 8), 4);
    }
    ag_mesh_desc desc = {.vertices = vertices, .indices = indices, .vertex_count = 8, .index_count = 12};
    return ag_mesh_create(stage->world, &desc, NULL);
}

static void meshes_show_the_near_side_over_the_far(void **state) {
    (void)state;
    ag_run run = {.kind = AG_RUN_MESHES, .axes = AG_AXES_DETAIL, .mesh = sandwich()};
    for (int variant = 0; variant < 16; variant++) {
        ag_sprite sprite = square(32);
        ag_detail detail = upright;
        sprite.paint.color[3] = 128;
        sprite.size[0] = variant & 1 ? -32 : 32;
        detail.depth = variant & 2 ? -1 : 1;
        stage->camera.projection[5] *= variant == 4 || variant == 12 ? -1.0f : 1.0f;
        glFrontFace(variant & 8 ? GL_CW : GL_CCW);
        assert_pixel(draw_on(BLACK, run, sprite, detail), 32, 32, variant & 2 ? 0x400080ff : 0x800040ff);
        for (int solid = 0; solid < 2; solid++) {
            ag_run front = run;
            front.front_only = true;
            front.depth_write = solid;
            assert_pixel(draw_on(BLACK, front, sprite, detail), 32, 32, variant & 2 ? 0x000080ff : 0x800000ff);
        }
    }
    glFrontFace(GL_CCW);
    run.depth_test = run.depth_write = true;
    assert_pixel(draw(run, square(32)), 32, 32, RED);
    run.mesh = (ag_asset){0};
    assert_pixel(draw(run, square(32)), 32, 32, BLACK);
}

static void a_mesh_scrolls_over_its_frame(void **state) {
    (void)state;
    ag_run run = {.kind = AG_RUN_MESHES, .axes = AG_AXES_DETAIL, .mesh = sandwich()};
    ag_detail detail = upright;
    run.texture = texture_of(false, 2, 2, corners, false);
    assert_corners(draw(run, square(32)), RED, BLACK, BLACK);
    detail.scroll[0] = -2.5f;
    assert_corners(draw_on(BLACK, run, square(32), detail), BLACK, RED, RED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_lie_the_right_way_round),
        cmocka_unit_test(paint_follows_its_formula),
        cmocka_unit_test(blends_follow_their_formulas),
        cmocka_unit_test(frames_never_bleed),
        cmocka_unit_test(pixel_art_stays_whole_at_half_pixel_positions),
        cmocka_unit_test(four_subpixel_bits_get_a_whole_step_of_nudge),
        cmocka_unit_test(a_border_shrinks_the_quad_and_keeps_the_picture),
        cmocka_unit_test(transparent_texels_leave_no_fringe),
        cmocka_unit_test(premultiplied_textures_are_not_multiplied_again),
        cmocka_unit_test(the_plain_hint_does_not_change_the_picture),
        cmocka_unit_test(small_smooth_sprites_do_not_shimmer),
        cmocka_unit_test(meshes_show_the_near_side_over_the_far),
        cmocka_unit_test(a_mesh_scrolls_over_its_frame),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
