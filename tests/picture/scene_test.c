/* How effects meet the game's scene: its linear light, its depth, its colours and its sun. */
#include "picture.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define SIDE 64
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* Each covers the middle of the view with a flat surface that faces +z. */
static const char *const kinds[] = {
    "'type':'billboard','size':24",
    "'type':'particles','bursts':[{'count':1}],'size':24",
    "'type':'ribbon','form':'beam','offset':[-12,0,0],'tip':[12,0,0],'width':24",
    "'type':'ring','radius':40,'inner_radius':16,'offset':[0,-28,0],'facing':'camera'",
    "'type':'model','mesh':'game:square','size':24,'shade':0",
    "'type':'billboard','size':24,'shader':'same.glsl'",
    "'type':'clones','count':1,'delay':0,'opacity':1",
};

/* The world is 3D and a unit is a pixel at z = 0, seen from z = 100. */
static test_stage *create_stage(bool y_down) {
    static const char same[] = "vec4 effect(vec4 color) { return color; }";
    test_write("same.glsl", same, strlen(same));
    test_path root = test_scratch("");
    test_stage *stage = test_stage_create(&(ag_world_desc){.root = root.text, .y_down = y_down}, SIDE, SIDE);
    stage->background = 0x000000ff;
    static const ag_mesh_vertex corners[] = {{{-0.5f, 0.5f}, {0, 0, 1}, {0, 0}, {255, 255, 255, 255}},
                                             {{-0.5f, -0.5f}, {0, 0, 1}, {0, 1}, {255, 255, 255, 255}},
                                             {{0.5f, 0.5f}, {0, 0, 1}, {1, 0}, {255, 255, 255, 255}},
                                             {{0.5f, -0.5f}, {0, 0, 1}, {1, 1}, {255, 255, 255, 255}}};
    static const uint32_t indices[] = {0, 1, 2, 2, 1, 3};
    ag_mesh_desc square = {
        .name = "square", .vertices = corners, .vertex_count = 4, .indices = indices, .index_count = 6};
    assert_true(ag_mesh_create(stage->world, &square, NULL).id);
    return stage;
}

static void aim(test_stage *stage, bool perspective, bool reversed) {
    float field = 2 * atanf(SIDE / 200.0f) * 57.29578f, *projection = stage->camera.projection;
    stage->camera = ag_camera_3d((float[]){0, 0, 100}, (float[]){0, 0, 0}, field, 1, 50, 200);
    const float flat[16] = {[0] = 2.0f / SIDE, [5] = 2.0f / SIDE, [10] = -2 / 150.0f, [14] = -250 / 150.0f, [15] = 1};
    if (!perspective)
        memcpy(projection, flat, sizeof flat);
    stage->camera.reversed_depth = reversed;
    projection[10] *= reversed ? -1 : 1;
    projection[14] *= reversed ? -1 : 1;
}

static void lend_texel(test_stage *stage, const char *name, const char *rgba) {
    ag_texture_desc desc = {.name = name, .width = 1, .height = 1, .pixels = (const uint8_t *)rgba};
    assert_true(ag_texture_create(stage->world, &desc, NULL).id);
}

/* Takes the place of what played. Its character is two squares, one upon the other, so that copies go through cells. */
static void play(test_stage *stage, int dimensions, float z, const char *kind, const char *keys) {
    ag_destroy_groups(stage->world, ~0u);
    ag_effect effect = test_load(stage->world, "{'version':1,'dimensions':%d,'elements':[{'name':'e',%s,%s}]}",
                                 dimensions, kind, keys);
    ag_instance instance = ag_spawn(stage->world, effect, NULL);
    ag_pose parts[2] = {ag_default_pose()};
    parts[0].position[2] = z;
    parts[0].size[0] = parts[0].size[1] = 24;
    parts[1] = parts[0];
    assert_true(ag_set_pose_parts(stage->world, instance, parts, 2));
    ag_update(stage->world, 1.0 / 60);
}

/* A rectangle of the game's, in pixels, that writes the depth of `z`. */
static void draw_wall(const test_stage *stage, float left, float width, float z, uint32_t rrggbbaa) {
    const float *projection = stage->camera.projection;
    float depth = (projection[10] * (z - 100) + projection[14]) / (projection[11] * (z - 100) + projection[15]);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    test_draw_rectangle(left, 0, width, SIDE, depth, rrggbbaa, 0);
    glDisable(GL_DEPTH_TEST);
}

static void draw(test_stage *stage) {
    ag_gl_draw(stage->gl, ag_build_draw_list(stage->world, &stage->camera));
}

static void assert_red(test_stage *stage, int x, int y, double wanted, const char *what) {
    float found[4];
    test_stage_read_light(stage, x, y, found);
    if (!(fabs(found[0] - wanted) < 0.012 * fmax(wanted, 1)))
        fail_msg("%s: red at %d, %d is %g, not %g", what, x, y, found[0], wanted);
    assert_int_equal(stage->error_count, 0);
}

static void assert_middle(test_stage *stage, double wanted, const char *what) {
    test_stage_clear(stage);
    draw(stage);
    assert_red(stage, SIDE / 2, SIDE / 2, wanted, what);
}

static void float_targets_hold_light_past_white(void **state) {
    (void)state;
    test_stage *stage = create_stage(false);
    aim(stage, true, false);
    test_stage_make_target(stage, GL_RGBA16F);
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        play(stage, 3, 0, kinds[i], "'color':'#808080'");
        assert_middle(stage, 0.216, kinds[i]);
        ag_gl_set_scene(stage->gl, &(ag_gl_scene){.colors = AG_GL_ENCODED});
        assert_middle(stage, 0.502, kinds[i]);
        ag_gl_set_scene(stage->gl, NULL);
        play(stage, 3, 0, kinds[i], "'color':'#808080','intensity':40");
        assert_middle(stage, 40 * 0.216, kinds[i]);
        play(stage, 3, 0, kinds[i], "'color':'#ffffff80','intensity':6,'blend':'additive'");
        assert_middle(stage, 3.01, kinds[i]);
    }
    test_stage_make_target(stage, GL_RGBA8);
    play(stage, 3, 0, kinds[0], "'color':'#808080','intensity':2");
    assert_middle(stage, 0.688, "twice the light, encoded");
    ag_gl_set_scene(stage->gl, &(ag_gl_scene){.colors = AG_GL_LINEAR});
    assert_middle(stage, 0.432, "a plain target that the game calls linear");
    test_stage_destroy(stage);
}

static void soft_edges_suit_every_camera_and_target(void **state) {
    (void)state;
    static const GLenum depths[] = {GL_DEPTH24_STENCIL8, GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT24,
                                    GL_DEPTH_COMPONENT32F, GL_DEPTH32F_STENCIL8};
    test_stage *stage = create_stage(false);
    for (int variant = 0; variant < 8 * COUNT_OF(kinds); variant++) {
        const char *kind = kinds[variant / 8];
        aim(stage, variant & 1, variant & 2);
        stage->samples = variant & 4;
        stage->depth_format = depths[variant % COUNT_OF(depths)];
        test_stage_make_target(stage, variant % 3 ? GL_RGBA8 : GL_RGBA16F);
        play(stage, 3, 0, kind, "'soft':40");
        draw_wall(stage, 0, 28, -10, 0x000000ff);
        draw_wall(stage, 28, 4, -30, 0x000000ff);
        draw_wall(stage, 32, 4, 5, 0x000000ff);
        draw(stage);
        assert_int_equal(ag_gl_get_stats(stage->gl).scene_copies, 1);
        assert_red(stage, 25, 32, 0.25, kind);
        assert_red(stage, 30, 32, 0.75, kind);
        assert_red(stage, 34, 32, 0, kind);
        assert_red(stage, 38, 32, 1, kind);

        play(stage, 3, 40, kind, "'near_fade':40");
        assert_middle(stage, 0.25, kind);
        assert_int_equal(ag_gl_get_stats(stage->gl).scene_copies, 0);
    }
    test_stage_destroy(stage);
}

static void a_target_with_no_depth_hides_nothing(void **state) {
    (void)state;
    test_stage *stage = create_stage(false);
    aim(stage, true, false);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, 0);
    play(stage, 3, 0, kinds[0], "'soft':40");
    assert_middle(stage, 1, "soft");
    test_stage_destroy(stage);
}

static void bias_and_depth_test_lift_an_effect_over_the_scene(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        double near_wall, far_wall;
    } cases[] = {{"'depth_bias':0", 0, 0},
                 {"'depth_bias':2", 0, 1},
                 {"'depth_bias':5,'soft':8", 0.25, 0.5},
                 {"'depth_bias':80", 1, 1},
                 {"'depth_test':false", 1, 1}};
    test_stage *stage = create_stage(false);
    for (int variant = 0; variant < 4 * COUNT_OF(kinds); variant++) {
        aim(stage, variant & 1, variant & 2);
        for (int i = 0; i < COUNT_OF(cases); i++) {
            play(stage, 3, 0, kinds[variant / 4], cases[i].keys);
            test_stage_clear(stage);
            draw_wall(stage, 0, 32, 3, 0x000000ff);
            draw_wall(stage, 32, 32, 1, 0x000000ff);
            draw(stage);
            char what[256];
            snprintf(what, sizeof what, "%s, %s, camera %d", kinds[variant / 4], cases[i].keys, variant % 4);
            assert_red(stage, 28, 32, cases[i].near_wall, what);
            assert_red(stage, 42, 32, cases[i].far_wall, what);
            assert_red(stage, 42, 19, 0, what); /* it has not grown */
        }
    }
    test_stage_destroy(stage);
}

/* Red counts pixels from the left in steps of 4, and green from the foot. */
static GLuint make_ramps(void) {
    static uint8_t pixels[SIDE][SIDE][4];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            memcpy(pixels[y][x], (uint8_t[]){(uint8_t)(4 * x), (uint8_t)(4 * y), 0, 255}, 4);
    return test_gl_texture(GL_RGBA8, SIDE, SIDE, pixels);
}

static void assert_shows_from(test_stage *stage, int x, int y, double right, double up, const char *what) {
    float found[4];
    test_stage_read_light(stage, x, y, found);
    double across = found[0] * 255.0 / 4 - x, above = found[1] * 255.0 / 4 - (SIDE - 1 - y);
    if (!(fabs(across - right) < 0.3 && fabs(above - up) < 0.3 && found[2] < 0.01))
        fail_msg("%s: %d, %d shows %g, %g away, not %g, %g", what, x, y, across, above, right, up);
}

static void distortion_shifts_the_scene_and_paints_nothing(void **state) {
    (void)state;
    GLuint ramps = make_ramps();
    for (int variant = 0; variant < 4; variant++) { /* 2D, with y down, then in 3D without and with perspective */
        test_stage *stage = create_stage(variant == 1);
        if (variant >= 2)
            aim(stage, variant == 3, false);
        for (int i = 0; i < 2 * COUNT_OF(kinds); i++) {
            const char *kind = kinds[i / 2];
            stage->samples = i & 1 ? 4 : 0;
            test_stage_make_target(stage, i % 3 ? GL_RGBA8 : GL_RGBA16F);
            play(stage, variant < 2 ? 2 : 3, 0, kind, "'blend':'distort','distortion':12,'color':'#ff40ff80'");
            test_draw_rectangle(0, 0, SIDE, SIDE, 0, 0xffffffff, ramps);
            draw(stage);
            assert_int_equal(ag_gl_get_stats(stage->gl).scene_copies, variant < 2 ? 1 : 2);
            assert_shows_from(stage, 32, 32, 6, -3, kind);
            assert_shows_from(stage, 32, 4, 0, 0, kind);
        }
        test_stage_destroy(stage);
    }
    glDeleteTextures(1, &ramps);
}

static void what_lies_in_front_is_not_smeared(void **state) {
    (void)state;
    GLuint ramps = make_ramps();
    test_stage *stage = create_stage(false);
    for (int variant = 0; variant < 4; variant++) {
        aim(stage, variant & 1, variant & 2);
        play(stage, 3, 0, kinds[0], "'blend':'distort','distortion':10,'color':'#ff8000'");
        test_stage_clear(stage);
        test_draw_rectangle(0, 0, SIDE, SIDE, 0, 0xffffffff, ramps);
        draw_wall(stage, 36, 4, 10, 0x0000ffff);
        draw(stage);
        assert_shows_from(stage, 22, 32, 10, 0, "beside the post");
        assert_shows_from(stage, 28, 32, 0, 0, "where it would fetch the post");
        assert_shows_from(stage, 32, 32, 10, 0, "past the post");
        assert_pixel(test_stage_read(stage), 38, 32, 0x0000ffff);
    }
    stage->samples = 4;
    test_stage_make_target(stage, GL_RGBA8);
    test_draw_rectangle(0, 0, SIDE, SIDE, 0, 0xffffffff, ramps);
    draw_wall(stage, 36.7f, 3.6f, 10, 0x0000ffff);
    draw(stage);
    for (int x = 21; x < 36; x++) {
        float found[4];
        test_stage_read_light(stage, x, 32, found);
        assert_near(found[2], 0, 0.01);
    }
    test_stage_destroy(stage);
    glDeleteTextures(1, &ramps);
}

static void a_viewport_keeps_to_its_own_pixels(void **state) {
    (void)state;
    GLuint ramps = make_ramps();
    test_stage *stage = create_stage(false);
    aim(stage, true, false);
    play(stage, 3, 0, "'type':'billboard','size':99", "'blend':'distort','color':'#ff8000','distortion':16,'soft':20");
    test_draw_rectangle(0, 0, SIDE, SIDE, 0, 0xffffffff, ramps);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    draw_wall(stage, 0, SIDE, -10, 0);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glViewport(20, 24, 32, 32);
    draw(stage);
    assert_shows_from(stage, 30, 20, 4, 0, "half the pixels, and half faded");
    assert_shows_from(stage, 50, 20, 1, 0, "at its edge");
    assert_shows_from(stage, 54, 20, 0, 0, "outside");
    test_stage_destroy(stage);
    glDeleteTextures(1, &ramps);
}

static void the_scene_is_copied_once_unless_it_is_lent(void **state) {
    (void)state;
    GLuint ramps = make_ramps(), depth;
    test_stage *stage = create_stage(false);
    aim(stage, false, false);
    play(stage, 3, 0, "'type':'particles','rate':600,'prewarm':1,'shape':'box','extent':[9,9,40],'size':2,'soft':1",
         "'offset':[0,20,0]},{'name':'haze','type':'particles','rate':600,'prewarm':1,'shape':'box','size':24,"
         "'extent':[1,1,40],'blend':'distort','distortion':8,'color':'#ff8000'},"
         "{'name':'spark','type':'billboard','size':4,'offset':[-8,0,0],'order':-1},"
         "{'name':'mist','type':'billboard','size':8,'offset':[0,-24,0],'soft':50");
    draw_wall(stage, 0, SIDE, -40, 0);
    test_draw_rectangle(0, 0, SIDE, SIDE, 0, 0xffffffff, ramps);
    draw(stage);
    assert_int_equal(ag_gl_get_stats(stage->gl).scene_copies, 2);
    assert_in_range(ag_gl_get_stats(stage->gl).draw_calls, 2, 4);
    assert_shows_from(stage, 32, 32, 8, 0, "copied");

    static float depths[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        depths[i] = (125 - 50) / 150.0f;
    glGenTextures(1, &depth);
    glBindTexture(GL_TEXTURE_2D, depth);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, SIDE, SIDE, 0, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE); /* as a shadow map has */
    ag_gl_set_scene(stage->gl, &(ag_gl_scene){.color = ramps, .depth = depth});
    test_stage_clear(stage);
    draw(stage);
    assert_int_equal(ag_gl_get_stats(stage->gl).scene_copies, 0);
    assert_shows_from(stage, 32, 32, 8, 0, "lent");
    assert_red(stage, 32, 56, 0.5, "lent depth");
    assert_red(stage, 24, 32, 1, "what a lent colour lacks");
    test_stage_destroy(stage);
    glDeleteTextures(2, (const GLuint[]){ramps, depth});
}

static void snippets_read_the_scene(void **state) {
    (void)state;
    static const char *const snippets[] = {"vec4 effect(vec4 color) { return scene_color(vec2(5.0, -2.0)); }",
                                           "vec4 effect(vec4 color) { return vec4(vec3(scene_gap() / 40.0), 1.0); }"};
    test_write("color.glsl", snippets[0], strlen(snippets[0]));
    test_write("gap.glsl", snippets[1], strlen(snippets[1]));
    GLuint ramps = make_ramps();
    test_stage *stage = create_stage(false);
    aim(stage, true, false);
    for (int i = 0; i < 2 * 5; i++) {
        test_stage_make_target(stage, i & 1 ? GL_RGBA16F : GL_RGBA8);
        play(stage, 3, 0, kinds[i / 2], "'shader':'color.glsl'");
        test_draw_rectangle(0, 0, SIDE, SIDE, 0, 0xffffffff, ramps);
        draw(stage);
        assert_int_equal(ag_gl_get_stats(stage->gl).scene_copies, 1);
        assert_shows_from(stage, 32, 32, 5, -2, kinds[i / 2]);

        play(stage, 3, 0, kinds[i / 2], "'shader':'gap.glsl'");
        draw_wall(stage, 0, SIDE, -20, 0x000000ff);
        draw(stage);
        assert_int_equal(ag_gl_get_stats(stage->gl).scene_copies, 1);
        assert_red(stage, 32, 32, i & 1 ? 0.214 : 0.5, kinds[i / 2]);
    }
    test_stage_destroy(stage);
    glDeleteTextures(1, &ramps);
}

/* There is one copy of the scene, and it lacks what is drawn after it. */
static void glass_erases_nothing_and_dims_no_light(void **state) {
    (void)state;
    static const char glass[] = "vec4 effect(vec4 color) { return scene_color(vec2(0.0)); }";
    test_write("glass.glsl", glass, strlen(glass));
    test_stage *stage = create_stage(false);
    test_stage_make_target(stage, GL_RGBA16F);
    for (int order = -1; order <= 2; order += 3) {
        char keys[256];
        snprintf(keys, sizeof keys,
                 "'intensity':20},{'name':'glass','type':'billboard','shader':'glass.glsl','order':1},"
                 "{'name':'far','type':'billboard','size':2,'offset':[28,28],'blend':'distort','order':%d",
                 order);
        play(stage, 2, 0, kinds[0], keys);
        assert_middle(stage, 20, keys);
        assert_int_equal(ag_gl_get_stats(stage->gl).scene_copies, 1);
    }
    test_stage_destroy(stage);
}

static void a_bad_scene_is_refused_and_told_once(void **state) {
    (void)state;
    static const ag_gl_scene bad[] = {{.ambient = {NAN}}, {.light = {1}}, {.colors = (ag_gl_colors)7}};
    GLuint ramps = make_ramps();
    test_stage *stage = create_stage(false);
    for (int i = 0; i < 2 * COUNT_OF(bad); i++)
        assert_false(ag_gl_set_scene(stage->gl, &bad[i / 2]));
    assert_int_equal(stage->error_count, COUNT_OF(bad));

    assert_true(ag_gl_set_scene(stage->gl, &(ag_gl_scene){.color = 9999}));
    play(stage, 2, 0, kinds[0], "'blend':'distort','color':'#ff8000'");
    test_draw_rectangle(0, 0, SIDE, SIDE, 0, 0xffffffff, ramps);
    draw(stage);
    assert_shows_from(stage, 32, 32, 8, 0, "copied instead");
    assert_contains(stage->last_error.text, "not a texture");
    test_stage_destroy(stage);
    glDeleteTextures(1, &ramps);
}

static void set_sun(test_stage *stage, float x, float y, float z) {
    ag_gl_set_scene(stage->gl, &(ag_gl_scene){.to_light = {x, y, z}, .light = {2, 2, 2}, .ambient = {0.25f}});
}

static void lit_things_face_the_sun(void **state) {
    (void)state;
    test_stage *stage = create_stage(false);
    aim(stage, false, false);
    test_stage_make_target(stage, GL_RGBA16F);
    lend_texel(stage, "white", "\xff\xff\xff\xff");
    lend_texel(stage, "right_and_up", "\xcc\xe6\x80\xff"); /* 0.6, 0.8, 0 */
    for (int i = 0; i < COUNT_OF(kinds) - 1; i++) {
        ag_gl_set_scene(stage->gl, NULL);
        play(stage, 3, 0, kinds[i], "'lit':1");
        assert_middle(stage, 1, "with no light given");
        set_sun(stage, 0, 0, 7);
        assert_middle(stage, 2.25, kinds[i]);
        set_sun(stage, 0, 0, -1);
        assert_middle(stage, 0.25, kinds[i]);
        play(stage, 3, 0, kinds[i], "'lit':0.5");
        assert_middle(stage, 0.625, kinds[i]);
        if (strstr(kinds[i], "ring"))
            continue; /* its picture lies along its rim */
        play(stage, 3, 0, kinds[i], "'normal_map':'game:right_and_up'");
        set_sun(stage, 1, 0, 0);
        assert_middle(stage, 0.25 + 2 * 0.6, kinds[i]);
        set_sun(stage, 0, 1, 0);
        assert_middle(stage, 0.25 + 2 * 0.8, kinds[i]);
    }
    play(stage, 3, 0, kinds[0], "'normal_map':'game:right_and_up','rotation':90");
    assert_middle(stage, 0.25 + 2 * 0.6, "turned");

    play(stage, 3, 0, kinds[0], "'texture':'game:white','normal_map':'game:right_and_up','uv':[1,1,0,0]");
    set_sun(stage, -0.6f, -0.8f, 0);
    assert_middle(stage, 2.25, "flipped both ways");
    static const uint8_t up_then_right[] = {128, 255, 128, 255, 255, 128, 128, 255};
    ag_texture_create(stage->world, &(ag_texture_desc){.name = "two", .width = 2, .height = 1, .pixels = up_then_right},
                      NULL);
    play(stage, 3, 0, kinds[0],
         "'texture':'game:white','normal_map':'game:two','grid':[2,1],'play':'loop','fps':1,'blend_frames':true,'"
         "filter':'pixel'");
    ag_update(stage->world, 0.5);
    set_sun(stage, 1, 1, 0);
    assert_middle(stage, 2.25, "halfway between two frames");
    set_sun(stage, 0, 1, 0);

    play(stage, 3, 0, "'type':'model','mesh':'builtin:sphere','size':48,'shade':0", "'lit':1,'depth_write':true");
    test_stage_clear(stage);
    draw(stage);
    assert_red(stage, 32, 20, 0.25 + 2 * 11.5 / 24, "a ball's top");
    assert_red(stage, 32, 44, 0.25, "a ball's foot");
    test_stage_destroy(stage);
}

static void frames_fade_into_one_another(void **state) {
    (void)state;
    test_stage *stage = create_stage(false);
    static const uint8_t frames[] = {0, 0, 0, 255, 200, 0, 0, 255, 100, 0, 0, 255};
    ag_texture_create(stage->world, &(ag_texture_desc){.name = "strip", .width = 3, .height = 1, .pixels = frames},
                      NULL);
    static const struct {
        const char *keys;
        double seconds, red;
    } cases[] = {{"'play':'loop','fps':1", 0.25, 50},
                 {"'play':'life','duration':6", 3, 150},
                 {"'play':'loop','fps':1", 2.75, 25},
                 {"'play':'once','fps':1", 2.75, 100}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        play(stage, 2, 0, "'type':'billboard','size':24,'texture':'game:strip','grid':[3,1],'blend_frames':true",
             cases[i].keys);
        ag_update(stage->world, cases[i].seconds);
        assert_middle(stage, cases[i].red / 255, cases[i].keys);
    }
    test_stage_destroy(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(float_targets_hold_light_past_white),
        cmocka_unit_test(soft_edges_suit_every_camera_and_target),
        cmocka_unit_test(a_target_with_no_depth_hides_nothing),
        cmocka_unit_test(bias_and_depth_test_lift_an_effect_over_the_scene),
        cmocka_unit_test(distortion_shifts_the_scene_and_paints_nothing),
        cmocka_unit_test(what_lies_in_front_is_not_smeared),
        cmocka_unit_test(a_viewport_keeps_to_its_own_pixels),
        cmocka_unit_test(the_scene_is_copied_once_unless_it_is_lent),
        cmocka_unit_test(snippets_read_the_scene),
        cmocka_unit_test(glass_erases_nothing_and_dims_no_light),
        cmocka_unit_test(a_bad_scene_is_refused_and_told_once),
        cmocka_unit_test(lit_things_face_the_sun),
        cmocka_unit_test(frames_fade_into_one_another),
    };
    return cmocka_run_group_tests(tests, test_context_start, test_context_stop);
}
