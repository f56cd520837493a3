/* A picture of each element kind and blend. The plain triangles of ag_build_triangles must give it too. */
#include "picture.h"

#include <math.h>
#include <string.h>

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

static void draw_batch(test_stage *stage, const ag_flat_batch *batch) {
    for (int i = 0; i < batch->vertex_count; i++)
        for (int d = 0; d < 2; d++)
            assert_true(batch->vertices[i].uv[d] >= 0 && batch->vertices[i].uv[d] <= 1);
    GLuint texture = 0;
    if (batch->texture.id) {
        const ag_texture_desc *desc = &ag_get_assets(stage->world).assets[AG_ASSET_INDEX(batch->texture)].texture;
        texture = test_gl_texture(GL_RGBA8, desc->width, desc->height, desc->pixels);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, batch->smooth ? GL_LINEAR : GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, batch->smooth ? GL_LINEAR : GL_NEAREST);
    }
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, batch->blend == AG_BLEND_ADDITIVE ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA, GL_ZERO,
                        GL_ONE);
    test_draw_triangles(batch, texture);
    glDisable(GL_BLEND);
    glDeleteTextures(1, &texture);
}

/* Lit by vertex and without mipmaps, they come near: one drawn pixel in twenty may be off by more than 32. */
static void assert_triangles_agree(test_stage *stage) {
    test_picture wanted = test_stage_keep(stage);
    int count, drawn = 0, wrong = 0;
    const ag_flat_batch *batches = ag_build_triangles(stage->world, (float)wanted.width, (float)wanted.height, &count);
    test_stage_clear(stage);
    for (int i = 0; i < count; i++)
        draw_batch(stage, &batches[i]);
    test_picture found = test_stage_read(stage);
    for (int i = 0; i < wanted.width * wanted.height * 4; i += 4) {
        drawn += memcmp(wanted.pixels + i, wanted.pixels, 4) != 0;
        wrong += test_picture_difference((test_picture){1, 1, wanted.pixels + i},
                                         (test_picture){1, 1, found.pixels + i}) > 32;
    }
    assert_in_range(wrong, 0, drawn / 20);
    test_picture_free(wanted);
}

static void finish(test_stage *stage, const char *name, bool with_triangles) {
    assert_picture(test_stage_draw(stage), name);
    if (with_triangles)
        assert_triangles_agree(stage);
    assert_int_equal(stage->error_count, 0);
    test_stage_destroy(stage);
}

/* The same picture must come from a game whose y points down. */
static void check_2d(const char *name, bool with_triangles, const char *elements) {
    for (int y_down = 1; y_down >= 0; y_down--) {
        test_stage *stage = begin(&(ag_world_desc){.y_down = y_down});
        leap(stage, elements, y_down);
        finish(stage, name, with_triangles);
    }
}

static void check_3d(const char *name, bool with_triangles, const char *elements) {
    test_stage *stage = begin(NULL);
    stage->camera = ag_camera_3d((float[]){1.5f, 2, 5}, (float[]){0, 0, 0}, 32, 2, 0.1f, 100);
    test_play(stage->world, test_load(stage->world, "{'version': 1, 'dimensions': 3, 'elements': [%s]}", elements), 30);
    finish(stage, name, with_triangles);
}

static void afterimages(void **state) {
    (void)state;
    check_2d("afterimage", true,
             "{'name': 'a', 'type': 'afterimage', 'interval': '5f', 'lifetime': 0.6, "
             "'opacity': {'keys': [[0, 1], [1, 0.1]]}}");
}

static void clones(void **state) {
    (void)state;
    check_2d("clones", false,
             "{'name': 'a', 'type': 'clones', 'count': 4, 'delay': '6f', 'color': '#40c0ff', "
             "'silhouette': {'keys': [[0.25, 0], [1, 1]]}}");
}

static void particles(void **state) {
    (void)state;
    check_2d("particles", true,
             "{'name': 'a', 'type': 'particles', 'rate': 60, 'speed': 50, 'spread': 120, 'gravity': [0, -150], "
             "'texture': 'builtin:disc', 'size': {'keys': [[0, 8], [1, 30]]}, "
             "'color': {'keys': [[0, '#ffe060'], [0.5, '#e0304040']]}}");
}

static void billboards(void **state) {
    (void)state;
    check_2d("billboard", true,
             "{'name': 'a', 'type': 'billboard', 'position': [-40, 0], 'size': 80, 'texture': 'game:figure', "
             "'filter': 'pixel', 'rotation': 20},"
             "{'name': 'b', 'type': 'billboard', 'position': [40, 0], 'size': [96, 64], 'texture': 'builtin:ring', "
             "'color': '#60ffc0'}");
}

static void ribbons(void **state) {
    (void)state;
    check_2d("ribbon", true,
             "{'name': 'trail', 'type': 'ribbon', 'lifetime': 0.5, 'width': {'keys': [[0, 14], [1, 2]]}, "
             "'color': {'keys': [[0, '#ffe060'], [1, '#e03040']]}},"
             "{'name': 'beam', 'type': 'ribbon', 'form': 'beam', 'position': [-88, -32], 'to': [56, -32], 'width': 16, "
             "'texture': 'game:figure', 'filter': 'pixel', 'tile': 16, 'segments': 2}");
}

static void models(void **state) {
    (void)state;
    check_3d("model", true,
             "{'name': 'a', 'type': 'model', 'position': [-1.7, 0, 0], 'size': 1.3, 'shade': 1, 'color': '#ffb060'},"
             "{'name': 'b', 'type': 'model', 'mesh': 'builtin:sphere', 'size': 1.6, 'rim': 1, 'color': '#40c0ff'},"
             "{'name': 'c', 'type': 'model', 'mesh': 'builtin:cylinder', 'position': [1.7, 0, 0], 'size': 1.2, "
             "'texture': 'game:figure', 'filter': 'pixel', 'uv_scroll': [0.5, 0]}");
}

static void a_model_and_a_sword_in_2d(void **state) {
    (void)state;
    check_2d("model_2d", true,
             "{'name': 'a', 'type': 'model', 'mesh': 'builtin:cone', 'position': [0, -20], 'size': 40, "
             "'angles': [-30, 0, 20], 'shade': 1, 'color': '#ffb060'},"
             "{'name': 'b', 'type': 'ribbon', 'form': 'sword', 'tip': [0, 20], 'lifetime': 0.4, 'color': '#80c0ff', "
             "'opacity': {'keys': [[0, 1], [1, 0]]}}");
}

static void solid_mesh_particles(void **state) {
    (void)state;
    check_3d("mesh_particles", false,
             "{'name': 'a', 'type': 'particles', 'mesh': 'builtin:cone', 'bursts': [{'time': 0, 'count': 24}], "
             "'speed': 2, 'spread': 360, 'size': 0.6, 'tumble': [90, 0, 150], 'shade': 1, 'depth_write': true, "
             "'color': {'min': '#ff4040', 'max': '#ffffff'}}");
}

static void facings(void **state) {
    (void)state;
#define FIGURE "'type': 'billboard', 'size': 2, 'texture': 'game:figure', 'filter': 'pixel'"
    check_3d("facing", false,
             "{'name': 'a', " FIGURE ", 'position': [-2, 0, 0]},"
             "{'name': 'b', " FIGURE ", 'facing': 'axis', 'axis': [1, 2, 0]},"
             "{'name': 'c', " FIGURE ", 'position': [1.7, 0, 0], 'facing': 'fixed', 'angles': [-90, 0, 0]}");
}

static void blends(void **state) {
    (void)state;
#define DISC(blend, x)                                                                                                 \
    ",{'name': '" blend "', 'type': 'billboard', 'blend': '" blend "', 'position': [" #x ", 0], 'size': [36, 80], "    \
    "'texture': 'builtin:disc', 'color': '#ff8030'}"
    check_2d("blends", false,
             "{'name': 'wall', 'type': 'billboard', 'position': [0, -24], 'size': [192, 48], 'color': '#7090b0'}" DISC(
                 "normal", -76) DISC("additive", -38) DISC("multiply", 0) DISC("screen", 38) DISC("subtract", 76));
}

static void triangles_are_cut_at_the_near_plane(void **state) {
    (void)state;
    check_3d("floor", true,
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
        cmocka_unit_test(a_model_and_a_sword_in_2d),
        cmocka_unit_test(solid_mesh_particles),
        cmocka_unit_test(facings),
        cmocka_unit_test(blends),
        cmocka_unit_test(triangles_are_cut_at_the_near_plane),
    };
    return cmocka_run_group_tests(tests, test_context_start, test_context_stop);
}
