/* Draws with no display, and compares pictures.
 *
 * Each *_test.c beside this file is a cmocka program, run with GL 3.3 core and again with GLES 3.0. To write the
 * references anew, run `AFTERGLOW_UPDATE_PICTURES=1 ./dev test -L picture`, then look at those that changed. */
#pragma once

#include "support.h"

#include <afterglow/gl.h>

#ifdef _WIN32
#include <glad/gl.h>
#define APIENTRY GLAD_API_PTR
#else
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#endif

/* ---- The context ---- */

/* A cmocka group's setup and teardown. TEST_GL in the environment is "core" (the default), "compatibility" or "es". */
int test_context_start(void **state);
int test_context_stop(void **state);
bool test_context_is_es(void);
ag_gl_function test_gl_loader(const char *name);

/* ---- Pictures: RGBA, from the top row down ---- */

typedef struct test_picture {
    int width, height;
    uint8_t *pixels;
} test_picture;

test_picture test_picture_create(int width, int height);
void test_picture_free(test_picture picture);
uint8_t *test_pixel(test_picture picture, int x, int y);

/* The largest difference in any channel of any pixel. */
int test_picture_difference(test_picture a, test_picture b);

/* Each channel is within 2 of that of 0xRRGGBBAA. */
#define assert_pixel(picture, x, y, rrggbbaa) test_check_pixel(picture, x, y, rrggbbaa, __FILE__, __LINE__)
void test_check_pixel(test_picture picture, int x, int y, uint32_t rrggbbaa, const char *file, int line);

/* Compares with tests/picture/reference/NAME.png. Of the pixels that are not background, one in fifty may be off by
 * more than 8, as rasterisers differ at edges. A picture that fails is left in the build folder. */
void assert_picture(test_picture picture, const char *name);

/* ---- A world, its renderer, and a target with depth and stencil ---- */

typedef struct test_stage {
    ag_world *world;
    ag_gl *gl;
    ag_camera camera; /* at first a unit is a pixel, with the origin at the centre and +y up */
    uint32_t background;
    test_picture picture;
    GLuint framebuffer, color, depth;
    GLenum color_format, depth_format;
    int samples;
    int error_count; /* reports that reached the world's log, unless the description brought its own */
    ag_error last_error;
} test_stage;

/* `desc` may be NULL. The target is bound and cleared. */
test_stage *test_stage_create(const ag_world_desc *desc, int width, int height);
void test_stage_destroy(test_stage *stage);

/* Makes the target anew, in that format and with the stage's `depth_format` and `samples`. */
void test_stage_make_target(test_stage *stage, GLenum format);
void test_stage_clear(test_stage *stage);

/* These fail the test on a GL error. The picture is the stage's, and lasts until the next of them. */
test_picture test_stage_read(test_stage *stage);
test_picture test_stage_draw(test_stage *stage); /* clears, draws the world with the stage's camera, and reads */

/* One pixel from the top left, of a target that may be float or multisampled. */
void test_stage_read_light(test_stage *stage, int x, int y, float rgba[4]);

/* A copy of the stage's last picture, for test_picture_free. */
test_picture test_stage_keep(const test_stage *stage);

/* ---- What a game brings ---- */

/* A lopsided figure of 16 by 16 texels with a transparent border, which effects name "game:figure". */
ag_asset test_figure(ag_world *world);

/* A texture of the game's own, with no mipmaps. `format` is GL_RGBA8 or GL_SRGB8_ALPHA8. */
GLuint test_gl_texture(GLenum format, int width, int height, const void *pixels);

/* Draws plain triangles over the viewport with the blending that GL is set to, and premultiplies their colour.
 * `texture` may be 0. */
void test_draw_triangles(const ag_flat_batch *batch, GLuint texture);

/* A rectangle in pixels from the top left, at `depth` from -1 to 1, with its colour as it is. The texture's first row
 * is at its foot. */
void test_draw_rectangle(float x, float y, float width, float height, float depth, uint32_t rrggbbaa, GLuint texture);

/* Spawns the effect at the origin and plays it for that many updates of 1/60 s after its first. */
ag_instance test_play(ag_world *world, ag_effect effect, int updates);
