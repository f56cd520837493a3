/* A picture of each element kind and blend. The plain triangles of ag_build_triangles must give it too. */
#include "picture.h"

#include <math.h>
#include <stdlib.h>

/* Any file is a cube whose uvs run from -1 to 2. Its faces have an image that repeats, is mirrored or is clamped, or
 * none. */
static bool read_crate(const ag_mesh_request *request, ag_error *error) {
    static const uint8_t image[] = {0,    0, 2, 0,   0,   0, 0,   0, 0,   0,   0, 0, 2,   0, 2,   0,   32,
                                    0x28, 0, 0, 255, 255, 0, 255, 0, 255, 255, 0, 0, 255, 0, 255, 255, 255}; /* a TGA */
    ag_world *lender = ag_world_create(NULL);
    ag_asset handle = ag_mesh_load(lender, "builtin:cube", error);
    ag_mesh_desc cube = ag_get_assets(lender).assets[AG_ASSET_INDEX(handle)].mesh;
    ag_mesh_vertex vertices[24];
    ag_mesh_material faces[6];
    assert_int_equal(cube.vertex_count, 24);
    for (int i = 0; i < 24; i++) {
        vertices[i] = cube.vertices[i];
        for (int axis = 0; axis < 2; axis++)
            vertices[i].uv[axis] = 3 * vertices[i].uv[axis] - 1;
    }
    for (int i = 0; i < 6; i++) {
        ag_wrapping wrap = (ag_wrapping)(i / 2);
        faces[i] = (ag_mesh_material){6, NULL, i == 1 ? NULL : image, sizeof image, {wrap, wrap}, .pixelated = true};
    }
    cube.vertices = vertices;
    bool read = request->deliver(request->context, &cube) && request->paint(request->paint_context, faces, 6);
    ag_world_destroy(lender);
    return read;
}

static test_stage *begin(const ag_world_desc *desc) {
    test_stage *stage = test_stage_create(desc, 192, 96);
    test_figure(stage->world);
    return stage;
}

/* The figure leaps from left to right, and turns round at the very end. */
static void leap(test_stage *stage, const char *elements, bool y_down) {
    ag_effect effect = test_load(stage->world, "{'version': 1, 'elements': [%s]}", elements);
    ag_instance instance = ag_spawn(stage->world, effect, &(ag_spawn_desc){.seed = 1});
    ag_pose pose = ag_default_pose();
    pose.texture = test_figure(stage->world);
    for (int i = 0; i <= 30; i++) {
        pose.position[0] = (float)(i * 5 - 75);
        pose.position[1] = (floorf((float)(i * (30 - i)) / 5) - 24) * (y_down ? -1.0f : 1.0f);
        pose.scale[0] = i == 30 ? -1 : 1;
        ag_set_pose(stage->world, instance, &pose);
        ag_update(stage->world, 1.0 / 60);
    }
}

static void draw_batch(test_stage *stage, const ag_flat_batch *batch, bool textured) {
    for (int i = 0; i < batch->vertex_count; i++)
        for (int d = 0; d < 2; d++)
            assert_true(batch->vertices[i].uv[d] >= 0 && batch->vertices[i].uv[d] <= 1);
    GLuint texture = 0;
    if (textured && batch->texture.id) {
        const ag_texture_desc *desc = &ag_get_assets(stage->world).assets[AG_ASSET_INDEX(batch->texture)].texture;
        texture = test_gl_texture(GL_RGBA8, desc->width, desc->height, desc->pixels);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, batch->smooth ? GL_LINEAR : GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, batch->smooth ? GL_LINEAR : GL_NEAREST);
    }
    static const GLenum factors[][2] = {[AG_BLEND_NORMAL] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
                                        [AG_BLEND_ADDITIVE] = {GL_ONE, GL_ONE},
                                        [AG_BLEND_MULTIPLY] = {GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA},
                                        [AG_BLEND_SCREEN] = {GL_ONE, GL_ONE_MINUS_SRC_COLOR},
                                        [AG_BLEND_SUBTRACT] = {GL_ONE, GL_ONE}};
    glEnable(GL_BLEND);
    glBlendEquationSeparate(batch->blend == AG_BLEND_SUBTRACT ? GL_FUNC_REVERSE_SUBTRACT : GL_FUNC_ADD, GL_FUNC_ADD);
    glBlendFuncSeparate(factors[batch->blend][0], factors[batch->blend][1], GL_ZERO, GL_ONE);
    test_draw_triangles(batch, texture);
    glBlendEquation(GL_FUNC_ADD);
    glDisable(GL_BLEND);
    glDeleteTextures(1, &texture);
}

/* Draws a copy of the list that lacks what docs/engines.md says triangles cannot show: silhouettes and depth. */
static test_picture draw_what_triangles_can_show(test_stage *stage, bool textured) {
    ag_draw_list list = *ag_build_draw_list(stage->world, &stage->camera);
    ag_run runs[16];
    ag_sprite sprites[64];
    assert_true(list.run_count <= 16 && list.sprite_count <= 64);
    for (int i = 0; i < list.run_count; i++) {
        runs[i] = list.runs[i];
        runs[i].depth_test = runs[i].depth_write = false;
        runs[i].texture.id = textured ? runs[i].texture.id : 0;
    }
    for (int i = 0; i < list.sprite_count; i++) {
        sprites[i] = list.sprites[i];
        sprites[i].paint.silhouette = 0;
    }
    list.runs = runs;
    list.sprites = sprites;
    test_stage_clear(stage);
    ag_gl_draw(stage->gl, &list);
    test_stage_read(stage);
    return test_stage_keep(stage);
}

/* How far the triangles' picture may be from the renderer's, in any channel. */
typedef struct leeway {
    int pixel; /* each pixel, from the range of the nine around it, since rasterisers differ at edges */
    int block; /* the mean of each block of 8 by 8 */
} leeway;

static const leeway alike = {4, 4}, without_mipmaps = {12, 4};

static int greatest(int a, int b) {
    return a > b ? a : b;
}

static int worst_pixel(test_picture found, test_picture wanted) {
    int worst = 0;
    for (int i = 0; i < found.width * found.height * 4; i++) {
        int x = i / 4 % found.width, y = i / 4 / found.width, above = -255, below = -255;
        for (int v = greatest(y - 1, 0); v <= y + 1 && v < found.height; v++) {
            for (int u = greatest(x - 1, 0); u <= x + 1 && u < found.width; u++) {
                above = greatest(above, test_pixel(wanted, u, v)[i % 4] - found.pixels[i]);
                below = greatest(below, found.pixels[i] - test_pixel(wanted, u, v)[i % 4]);
            }
        }
        worst = greatest(worst, greatest(-above, -below));
    }
    return worst;
}

static int worst_block(test_picture found, test_picture wanted) {
    int worst = 0;
    for (int i = 0; i < found.width / 8 * (found.height / 8) * 4; i++) {
        int x = i / 4 % (found.width / 8) * 8, y = i / 4 / (found.width / 8) * 8, sum = 0;
        for (int k = 0; k < 64; k++)
            sum += test_pixel(found, x + k % 8, y + k / 8)[i % 4] - test_pixel(wanted, x + k % 8, y + k / 8)[i % 4];
        worst = greatest(worst, abs(sum) / 64);
    }
    return worst;
}

static void assert_triangles_agree(test_stage *stage, leeway allowed, bool textured) {
    test_picture wanted = draw_what_triangles_can_show(stage, textured);
    int count;
    const ag_flat_batch *batches = ag_build_triangles(stage->world, (float)wanted.width, (float)wanted.height, &count);
    test_stage_clear(stage);
    for (int i = 0; i < count; i++)
        draw_batch(stage, &batches[i], textured);
    test_picture found = test_stage_read(stage);
    int pixel = worst_pixel(found, wanted), block = worst_block(found, wanted);
    test_picture_free(wanted);
    if (pixel > allowed.pixel || block > allowed.block)
        fail_msg("the triangles are off by %d in a pixel and %d in a block", pixel, block);
}

static void finish(test_stage *stage) {
    assert_int_equal(stage->error_count, 0);
    test_stage_destroy(stage);
}

/* The same picture must come from a game whose y points down. */
static void check_2d(const char *name, leeway allowed, const char *elements) {
    for (int y_down = 1; y_down >= 0; y_down--) {
        test_stage *stage = begin(&(ag_world_desc){.y_down = y_down});
        leap(stage, elements, y_down);
        assert_picture(test_stage_draw(stage), name);
        assert_triangles_agree(stage, allowed, true);
        finish(stage);
    }
}

/* Triangles warp a texture in perspective. So shapes are compared from near by, and textures through a long lens. */
static void check_3d(const char *name, leeway allowed, const char *elements) {
    test_stage *stage = begin(&(ag_world_desc){.read_mesh = read_crate});
    stage->camera = ag_camera_3d((float[]){1.5f, 2, 5}, (float[]){0, 0, 0}, 32, 2, 0.1f, 100);
    test_play(stage->world, test_load(stage->world, "{'version': 1, 'dimensions': 3, 'elements': [%s]}", elements), 30);
    assert_picture(test_stage_draw(stage), name);
    assert_triangles_agree(stage, allowed, false);
    stage->camera = ag_camera_3d((float[]){150, 200, 500}, (float[]){0, 0, 0}, 0.34f, 2, 500, 600);
    assert_triangles_agree(stage, allowed, true);
    finish(stage);
}

static void afterimages(void **state) {
    (void)state;
    check_2d("afterimage", alike,
             "{'name': 'a', 'type': 'afterimage', 'interval': '5f', 'lifetime': 0.6, "
             "'opacity': {'keys': [[0, 1], [1, 0.1]]}}");
}

static void clones(void **state) {
    (void)state;
    check_2d("clones", alike,
             "{'name': 'a', 'type': 'clones', 'count': 4, 'delay': '6f', 'color': '#40c0ff', "
             "'silhouette': {'keys': [[0.25, 0], [1, 1]]}}");
}

static void particles(void **state) {
    (void)state;
    check_2d("particles", without_mipmaps,
             "{'name': 'a', 'type': 'particles', 'rate': 60, 'speed': 50, 'spread': 120, 'gravity': [0, -150], "
             "'texture': 'builtin:disc', 'size': {'keys': [[0, 8], [1, 30]]}, "
             "'color': {'keys': [[0, '#ffe060'], [0.5, '#e0304040']]}}");
}

static void billboards(void **state) {
    (void)state;
    check_2d("billboard", alike,
             "{'name': 'a', 'type': 'billboard', 'position': [-40, 0], 'size': 80, 'texture': 'game:figure', "
             "'filter': 'pixel', 'rotation': 20},"
             "{'name': 'b', 'type': 'billboard', 'position': [40, 0], 'size': [96, 64], 'texture': 'builtin:ring', "
             "'color': '#60ffc0'}");
}

static void ribbons(void **state) {
    (void)state;
    check_2d("ribbon", alike,
             "{'name': 'trail', 'type': 'ribbon', 'lifetime': 0.5, 'width': {'keys': [[0, 14], [1, 2]]}, "
             "'color': {'keys': [[0, '#ffe060'], [1, '#e03040']]}},"
             "{'name': 'beam', 'type': 'ribbon', 'form': 'beam', 'position': [-88, -32], 'to': [56, -32], 'width': 16, "
             "'texture': 'game:figure', 'filter': 'pixel', 'tile': 16, 'segments': 2}");
}

static void models(void **state) {
    (void)state;
    check_3d("model", alike,
             "{'name': 'a', 'type': 'model', 'position': [-1.7, 0, 0], 'size': 1.3, 'shade': 1, 'color': '#ffb060'},"
             "{'name': 'b', 'type': 'model', 'mesh': 'builtin:sphere', 'size': 1.6, 'rim': 1, 'color': '#40c0ff'},"
             "{'name': 'c', 'type': 'model', 'mesh': 'builtin:cylinder', 'position': [1.7, 0, 0], 'size': 1.2, "
             "'texture': 'game:figure', 'filter': 'pixel', 'uv_scroll': [0.5, 0]}");
}

static void cropped_and_tiled_sprites(void **state) {
    (void)state;
#define CARD "'type': 'billboard', 'size': [48, 64], 'texture': 'game:figure', 'filter': 'pixel'"
    check_2d("tiles", alike,
             "{'name': 'a', " CARD ", 'position': [-68, 0], 'uv': [0.75, 0, 0, 0.5]},"
             "{'name': 'b', " CARD ", 'position': [-12, 0], 'tiles': [1.5, 2], 'uv_scroll': [0.5, 0]},"
             "{'name': 'c', " CARD ", 'position': [54, 0], 'tiles': 2, 'uv': [0.25, 0.5, 0.75, 0], 'rotation': 90}");
}

/* Through the two that overlap, each far side must show behind all of its near side. */
static void a_mesh_s_own_textures(void **state) {
    (void)state;
    check_3d(
        "own_textures", alike,
        "{'name': 'a', 'type': 'model', 'mesh': 'crate', 'position': [-1.9, 0, 0], 'size': 1.3, 'depth_write': true},"
        "{'name': 'b', 'type': 'model', 'mesh': 'crate', 'pivot': [0, -0.5, 0], 'position': [0, -0.6, 0], "
        "'size': 1.2, 'angles': [0, 140, 0], 'tiles': [0.5, 1], 'depth_write': true},"
        "{'name': 'c', 'type': 'model', 'mesh': 'crate', 'position': [1.5, 0, -1], 'opacity': 0.8},"
        "{'name': 'd', 'type': 'model', 'mesh': 'crate', 'position': [1.9, 0, 0.3], 'opacity': 0.8}");
}

static void a_model_and_a_sword_in_2d(void **state) {
    (void)state;
    check_2d("model_2d", alike,
             "{'name': 'a', 'type': 'model', 'mesh': 'builtin:cone', 'position': [0, -20], 'size': 40, "
             "'angles': [-30, 0, 20], 'shade': 1, 'color': '#ffb060'},"
             "{'name': 'b', 'type': 'ribbon', 'form': 'sword', 'tip': [0, 20], 'lifetime': 0.4, 'color': '#80c0ff', "
             "'opacity': {'keys': [[0, 1], [1, 0]]}}");
}

/* Each is one layer dense, unlike the last. The solid ring that is turned over does not show. */
static void meshes_without_back_faces(void **state) {
    (void)state;
    check_3d(
        "front_only", alike,
        "{'name': 'a', 'type': 'particles', 'mesh': 'builtin:cylinder', 'bursts': [{'count': 3}], 'spots': 3, "
        "'shape': 'line', 'extent': [0, 1.8, 0], 'position': [-2, 0, 0], 'size': [1, 0.5], 'color': '#ffb060', "
        "'opacity': 0.6, 'back_faces': false},"
        "{'name': 'over', 'type': 'model', 'mesh': 'builtin:ring', 'position': [-0.6, -0.7, 0], 'angles': [180, 0, 0], "
        "'depth_write': true, 'back_faces': false},"
        "{'name': 'b', 'type': 'model', 'mesh': 'builtin:ring', 'position': [-0.6, 0, 0], 'scale': [-1, 1], "
        "'color': '#40c0ff', 'depth_write': true, 'back_faces': false},"
        "{'name': 'c', 'type': 'model', 'mesh': 'crate', 'position': [0.7, 0, 0], 'size': 0.9, 'opacity': 0.6, "
        "'uv_offset': [0.25, 0], 'back_faces': false},"
        "{'name': 'd', 'type': 'model', 'mesh': 'builtin:cylinder', 'position': [2, 0, 0], 'opacity': 0.6}");
}

static void a_rings_middle_a_spanning_chain_and_a_moved_picture(void **state) {
    (void)state;
    check_2d("middle", alike,
             "{'name': 'a', 'type': 'ring', 'position': [-56, 0], 'radius': 38, 'inner_radius': 6, 'middle': 0.75, "
             "'inner_color': '#ff000000', 'middle_color': '#ffe060', 'outer_color': '#0040ff'},"
             "{'name': 'p', 'type': 'particles', 'position': [-8, 0], 'rate': 10, 'velocity': [90, 0], 'size': 0, "
             "'rotation': {'keys': [[0, 0], [0.5, -40]], 'over': 'age'}, 'follow': {'scale': 'none'}, 'parent': 'n'},"
             "{'name': 'n', 'type': 'node'},"
             "{'name': 'b', 'type': 'ribbon', 'form': 'chain', 'parent': 'p', 'offset': [0, -12], 'tip': [0, 30], "
             "'follow': {'rotation': 'always'}, 'color': {'keys': [[0, '#60ffc0'], [1, '#e03040']]}},"
             "{'name': 'c', " CARD ", 'position': [70, 0], 'uv_offset': [0.5, 0.25]}");
}

static void solid_mesh_particles(void **state) {
    (void)state;
    check_3d("mesh_particles", alike,
             "{'name': 'a', 'type': 'particles', 'mesh': 'builtin:cone', 'bursts': [{'time': 0, 'count': 24}], "
             "'speed': 2, 'spread': 360, 'size': 0.6, 'tumble': [90, 0, 150], 'shade': 1, 'depth_write': true, "
             "'color': {'min': '#ff4040', 'max': '#ffffff'}}");
}

static void facings(void **state) {
    (void)state;
#define FIGURE "'type': 'billboard', 'size': 2, 'texture': 'game:figure', 'filter': 'pixel'"
    check_3d("facing", alike,
             "{'name': 'a', " FIGURE ", 'position': [-2, 0, 0]},"
             "{'name': 'b', " FIGURE ", 'facing': 'axis', 'axis': [1, 2, 0]},"
             "{'name': 'c', " FIGURE ", 'position': [1.7, 0, 0], 'facing': 'fixed', 'angles': [-90, 0, 0]}");
}

static void blends(void **state) {
    (void)state;
#define DISC(blend, x)                                                                                                 \
    ",{'name': '" blend "', 'type': 'billboard', 'blend': '" blend "', 'position': [" #x ", 0], 'size': [36, 80], "    \
    "'texture': 'builtin:disc', 'color': '#ff8030'}"
    check_2d("blends", alike,
             "{'name': 'wall', 'type': 'billboard', 'position': [0, -24], 'size': [192, 48], 'color': '#7090b0'}" DISC(
                 "normal", -76) DISC("additive", -38) DISC("multiply", 0) DISC("screen", 38) DISC("subtract", 76));
}

static void triangles_are_cut_at_the_near_plane(void **state) {
    (void)state;
    check_3d("floor", alike,
             "{'name': 'a', 'type': 'billboard', 'size': [3, 40], 'facing': 'fixed', 'angles': [-90, 0, 0], "
             "'position': [0.5, 0.5, 0], 'color': '#c08040'}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(afterimages),
        cmocka_unit_test(clones),
        cmocka_unit_test(particles),
        cmocka_unit_test(billboards),
        cmocka_unit_test(ribbons),
        cmocka_unit_test(models),
        cmocka_unit_test(cropped_and_tiled_sprites),
        cmocka_unit_test(a_mesh_s_own_textures),
        cmocka_unit_test(a_model_and_a_sword_in_2d),
        cmocka_unit_test(meshes_without_back_faces),
        cmocka_unit_test(a_rings_middle_a_spanning_chain_and_a_moved_picture),
        cmocka_unit_test(solid_mesh_particles),
        cmocka_unit_test(facings),
        cmocka_unit_test(blends),
        cmocka_unit_test(triangles_are_cut_at_the_near_plane),
    };
    return cmocka_run_group_tests(tests, test_context_start, test_context_stop);
}
