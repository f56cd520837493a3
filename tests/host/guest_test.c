/* The game's GL state changes no pixel of ours, and we change no bit of it. */
#include "scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NAMES 0x9700 /* GL's enumerants lie below this */
#define UNITS 16

typedef struct state {
    GLint values[NAMES][4];
    GLint units[UNITS][4];
    GLint draw_buffers[2][6];
} state;

/* The clock and free memory change by themselves, and asking llvmpipe for the device's ids crashes it. */
static bool is_state(GLenum name) {
    return name != GL_TIMESTAMP && (name < 0x9047 || name > 0x904B) && (name < 0x9596 || name > 0x959A);
}

/* Asks for every name there is, so that it does not depend on a list of what the renderer touches. */
static state *read_state(void) {
    state *read = calloc(1, sizeof *read);
    assert_non_null(read);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    for (GLenum name = 0; name < NAMES; name++) {
        GLint values[512] = {0};
        if (is_state(name))
            glGetIntegerv(name, values);
        memcpy(read->values[name], values, sizeof read->values[name]);
    }
    for (GLenum unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetIntegerv(GL_TEXTURE_BINDING_2D, &read->units[unit][0]);
        glGetIntegerv(GL_SAMPLER_BINDING, &read->units[unit][1]);
        glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &read->units[unit][2]);
        glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, &read->units[unit][3]);
    }
    glActiveTexture((GLenum)read->values[GL_ACTIVE_TEXTURE][0]);
    for (GLuint i = 0; i < 2 && !test_context_is_es(); i++) {
        glGetIntegeri_v(GL_COLOR_WRITEMASK, i, read->draw_buffers[i]);
        glGetIntegeri_v(GL_BLEND_SRC_RGB, i, &read->draw_buffers[i][4]);
        read->draw_buffers[i][5] = glIsEnabledi(GL_BLEND, i);
    }
    glGetError();
    return read;
}

static void assert_state(const state *wanted) {
    state *found = read_state();
    for (int name = 0; name < NAMES; name++)
        if (memcmp(found->values[name], wanted->values[name], sizeof wanted->values[name]) != 0)
            fail_msg("state 0x%04x was %d and is %d", name, wanted->values[name][0], found->values[name][0]);
    assert_memory_equal(found, wanted, sizeof *wanted);
    free(found);
}

static void bind_odd_objects(void) {
    GLuint sampler, array, buffers[3], program = glCreateProgram();
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    for (GLenum unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        test_gl_texture(GL_RGBA8, 1, 1, "\x10\x20\x30\x40");
        glBindSampler(unit, sampler);
    }
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(3, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffers[2]);
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        const char *text[] = {test_context_is_es() ? "#version 300 es\n" : "#version 330\n",
                              i ? "void main() {}" : "void main() { gl_Position = vec4(0); }"};
        glShaderSource(shader, 2, text, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
}

static void set_odd_desktop_state(void) {
    static const GLenum switches[] = {GL_PRIMITIVE_RESTART, GL_COLOR_LOGIC_OP, GL_POLYGON_SMOOTH, GL_CLIP_DISTANCE2};
    for (size_t i = 0; i < sizeof switches / sizeof *switches; i++)
        glEnable(switches[i]);
    glPrimitiveRestartIndex(2);
    glLogicOp(GL_XOR);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
    glPixelStorei(GL_UNPACK_SWAP_BYTES, GL_TRUE);
    glEnablei(GL_BLEND, 1);
    glColorMaski(1, GL_TRUE, GL_FALSE, GL_FALSE, GL_TRUE);
    GLint profile;
    glGetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
    if (profile & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) {
        glPolygonMode(GL_BACK, GL_POINT);
        glBlendFunci(1, GL_DST_ALPHA, GL_ONE);
        glEnable(0x0BC0); /* GL_ALPHA_TEST */
        ((void (*)(GLenum, GLfloat))test_gl_loader("glAlphaFunc"))(GL_GREATER, 0.5f);
    }
}

static void set_odd_settings(void) {
    static const GLenum switches[] = {GL_CULL_FACE,          GL_DEPTH_TEST, GL_POLYGON_OFFSET_FILL,
                                      GL_RASTERIZER_DISCARD, GL_DITHER,     GL_SAMPLE_ALPHA_TO_COVERAGE};
    for (size_t i = 0; i < sizeof switches / sizeof *switches; i++)
        glEnable(switches[i]);
    glCullFace(GL_FRONT_AND_BACK);
    glFrontFace(GL_CW);
    glDepthFunc(GL_NEVER);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    glBlendEquationSeparate(GL_MIN, GL_FUNC_SUBTRACT);
    glBlendFuncSeparate(GL_CONSTANT_COLOR, GL_DST_ALPHA, GL_ZERO, GL_SRC_COLOR);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 3);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 2);
    if (!test_context_is_es())
        set_odd_desktop_state();
}

static void set_odd_state(void) {
    bind_odd_objects();
    set_odd_settings();
}

/* Version 1 of the scene's files, with the figure now in a texture of the game's. */
static void reload(test_stage *stage, GLuint lent) {
    scene_write_image(1);
    scene_write_snippet(1);
    assert_int_equal(ag_reload_changed(stage->world), 2);
    ag_texture_desc desc = {.name = "figure", .width = 2, .height = 1, .native = lent};
    assert_true(ag_texture_create(stage->world, &desc, NULL).id);
}

static void odd_state_changes_no_pixel_and_is_kept(void **unused) {
    (void)unused;
    GLuint lent = test_gl_texture(GL_RGBA8, 2, 1, "\xff\x80\x00\xff\x00\x80\xff\x80");
    test_stage *calm = scene_create((ag_allocator){0});
    reload(calm, lent);
    test_picture wanted = test_stage_draw(calm);

    test_stage *stage = scene_create((ag_allocator){0});
    ag_gl_destroy(stage->gl);
    set_odd_state();
    state *before = read_state();
    stage->gl = ag_gl_create(stage->world, test_gl_loader, NULL);
    assert_true(ag_gl_prepare(stage->gl, NULL));
    assert_state(before);

    reload(stage, lent);
    ag_gl_draw(stage->gl, ag_build_draw_list(stage->world, &stage->camera));
    assert_int_equal(test_picture_difference(test_stage_read(stage), wanted), 0);
    assert_state(before);

    ag_gl_destroy(stage->gl);
    stage->gl = NULL;
    assert_state(before);
    assert_true(glIsTexture(lent));
    free(before);
    test_stage_destroy(stage);
    test_stage_destroy(calm);
}

/* The picture stays the same though the game sets odd state before each range. */
static void draw_ranges_amid_odd_state(test_stage *stage, ag_gl_ending ending, state **before) {
    test_stage_draw(stage);
    test_picture wanted = test_stage_keep(stage);
    test_stage_clear(stage);
    const ag_draw_list *list = ag_build_draw_list(stage->world, &stage->camera);
    set_odd_state();
    *before = read_state();
    ag_gl_begin(stage->gl, ending);
    ag_gl_draw_orders(stage->gl, list, -INFINITY, 0);
    if (ending == AG_GL_RESET)
        bind_odd_objects();
    set_odd_settings();
    ag_gl_draw_orders(stage->gl, list, 0, INFINITY);
    ag_gl_end(stage->gl);
    assert_int_equal(test_picture_difference(test_stage_read(stage), wanted), 0);
    test_picture_free(wanted);
}

static void the_end_restores_what_several_ranges_changed(void **unused) {
    (void)unused;
    test_stage *stage = scene_create((ag_allocator){0});
    state *before;
    draw_ranges_amid_odd_state(stage, AG_GL_RESTORE, &before);
    assert_state(before);
    free(before);
    test_stage_destroy(stage);
}

static void copies_change_no_state_and_heed_none(void **unused) {
    (void)unused;
    test_stage *calm = scene_create_copies((ag_allocator){0});
    test_picture wanted = test_stage_draw(calm);
    assert_picture(wanted, "trails_of_each_form");
    test_stage *stage = scene_create_copies((ag_allocator){0});
    set_odd_state();
    glScissor(1, 2, 3, 4);
    glDepthMask(GL_FALSE);
    state *before = read_state();
    ag_gl_draw(stage->gl, ag_build_draw_list(stage->world, &stage->camera));
    assert_int_equal(test_picture_difference(test_stage_read(stage), wanted), 0);
    assert_state(before);
    ag_gl_destroy(stage->gl);
    stage->gl = NULL;
    assert_state(before);
    free(before);
    test_stage_destroy(stage);
    test_stage_destroy(calm);
}

/* The context must be as new. */
static void reset_then_draw_ranges(test_stage *stage, ag_gl_ending ending) {
    state *fresh = read_state(), *before;
    ag_gl_begin(stage->gl, AG_GL_RESET);
    test_stage_draw(stage);
    ag_gl_end(stage->gl);
    assert_state(fresh);
    draw_ranges_amid_odd_state(stage, ending, &before);
    if (ending == AG_GL_RESTORE)
        assert_state(before);
    free(fresh);
    free(before);
}

static void copies_can_be_drawn_between_a_beginning_and_an_end(void **unused) {
    (void)unused;
    test_stage *stage = scene_create_copies((ag_allocator){0});
    glBindTexture(GL_TEXTURE_2D, 0);
    reset_then_draw_ranges(stage, AG_GL_RESTORE);
    test_stage_destroy(stage);
}

/* It reads the target's colour and depth, in both of its ranges of orders. */
static test_stage *create_haze(void) {
    test_stage *stage = test_stage_create(NULL, 64, 64);
    stage->camera = ag_camera_3d((float[]){0, 0, 100}, (float[]){0, 0, 0}, 35, 1, 10, 200);
    ag_effect effect = test_load(stage->world, "{'version':1,'dimensions':3,'elements':["
                                               "{'name':'ball','type':'model','mesh':'builtin:sphere','size':40,'depth_"
                                               "write':true,'order':-1,'texture':'builtin:noise'},"
                                               "{'name':'mist','type':'billboard','size':50,'offset':[0,0,15],'soft':"
                                               "20,'order':-1,'color':'#ff000080','normal_map':'builtin:haze'},"
                                               "{'name':'haze','type':'billboard','size':50,'offset':[0,0,30],'blend':'"
                                               "distort','texture':'builtin:ripple'}]}");
    test_play(stage->world, effect, 0);
    return stage;
}

static void copying_the_scene_changes_no_state_and_heeds_none(void **unused) {
    (void)unused;
    test_stage *calm = create_haze();
    test_picture wanted = test_stage_draw(calm);
    assert_int_equal(ag_gl_get_stats(calm->gl).scene_copies, 2);
    test_stage *stage = create_haze();
    set_odd_state();
    glScissor(1, 2, 3, 4);
    glReadBuffer(GL_NONE);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, calm->framebuffer);
    state *before = read_state();
    ag_gl_draw(stage->gl, ag_build_draw_list(stage->world, &stage->camera));
    assert_state(before);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, stage->framebuffer);
    GLint read = 1;
    glGetIntegerv(GL_READ_BUFFER, &read);
    assert_int_equal(read, GL_NONE);
    glReadBuffer(GL_COLOR_ATTACHMENT0);
    assert_int_equal(test_picture_difference(test_stage_read(stage), wanted), 0);
    free(before);
    test_stage_destroy(stage);
    test_stage_destroy(calm);
}

static void a_reset_clears_up_after_a_copy_of_the_scene(void **unused) {
    (void)unused;
    test_stage *stage = create_haze();
    reset_then_draw_ranges(stage, AG_GL_RESTORE);
    test_stage_destroy(stage);
}

static void a_reset_leaves_the_state_of_a_new_context(void **unused) {
    (void)unused;
    test_stage *stage = scene_create((ag_allocator){0});
    reset_then_draw_ranges(stage, AG_GL_RESET);
    test_stage_destroy(stage);
}

static void beginning_again_or_destroying_ends_too(void **unused) {
    (void)unused;
    test_stage *stage = scene_create((ag_allocator){0});
    const ag_draw_list *list = ag_build_draw_list(stage->world, &stage->camera);
    set_odd_state();
    state *before = read_state();
    ag_gl_end(stage->gl);
    for (int i = 0; i < 2; i++) {
        ag_gl_begin(stage->gl, AG_GL_RESTORE);
        assert_state(before);
        ag_gl_draw(stage->gl, list);
    }
    ag_gl_destroy(stage->gl);
    stage->gl = NULL;
    assert_state(before);
    free(before);
    test_stage_destroy(stage);
}

static void a_missing_end_is_told_once(void **unused) {
    (void)unused;
    test_stage *stage = scene_create((ag_allocator){0});
    for (int i = 0; i < 2; i++) {
        ag_gl_begin(stage->gl, AG_GL_RESET);
        ag_gl_end(stage->gl);
    }
    assert_int_equal(stage->error_count, 0);
    for (int i = 0; i < 3; i++)
        ag_gl_begin(stage->gl, AG_GL_RESTORE);
    assert_int_equal(stage->error_count, 1);
    assert_contains(stage->last_error.text, "ag_gl_end");
    test_stage_destroy(stage);
}

static void scissor_stencil_and_viewport_stay_the_games(void **unused) {
    (void)unused;
    test_stage *stage = test_stage_create(NULL, 64, 64);
    test_play(stage->world,
              test_load(stage->world, "{'version': 1, 'elements': [{'name': 'a', 'type': 'billboard', 'size': 64}]}"),
              0);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 16, 64);
    glClearBufferiv(GL_STENCIL, 0, (const GLint[]){1});
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 0, 255);
    glScissor(0, 0, 48, 64);
    glViewport(0, 0, 64, 32);
    ag_gl_draw(stage->gl, ag_build_draw_list(stage->world, &stage->camera));
    test_picture picture = test_stage_read(stage);
    assert_pixel(picture, 32, 48, 0xffffffff);
    assert_pixel(picture, 8, 48, stage->background);
    assert_pixel(picture, 56, 48, stage->background);
    assert_pixel(picture, 32, 16, stage->background);
    test_stage_destroy(stage);
}

static void a_new_renderer_carries_on_after_a_lost_context(void **unused) {
    test_stage *stage = scene_create((ag_allocator){0});
    test_stage_draw(stage);
    test_picture wanted = test_stage_keep(stage);
    assert_int_equal(test_context_stop(unused), 0);
    ag_gl_abandon(stage->gl);

    ag_error error;
    assert_null(ag_gl_create(stage->world, test_gl_loader, &error));
    assert_int_equal(error.status, AG_ERROR_GL);

    assert_int_equal(test_context_start(unused), 0);
    test_stage_make_target(stage, GL_RGBA8);
    stage->gl = ag_gl_create(stage->world, test_gl_loader, NULL);
    assert_draws(stage, wanted);
    test_picture_free(wanted);
    test_stage_destroy(stage);
}

static void copies_outlive_a_lost_context(void **unused) {
    test_stage *stage = scene_create_copies((ag_allocator){0});
    test_stage_draw(stage);
    test_picture wanted = test_stage_keep(stage);
    assert_int_equal(test_context_stop(unused), 0);
    ag_gl_abandon(stage->gl);
    assert_int_equal(test_context_start(unused), 0);
    test_stage_make_target(stage, GL_RGBA8);
    stage->gl = ag_gl_create(stage->world, test_gl_loader, NULL);
    scene_lend_picture(stage->world);
    assert_draws(stage, wanted);
    test_picture_free(wanted);
    test_stage_destroy(stage);
}

static void bad_arguments_are_harmless(void **unused) {
    (void)unused;
    ag_error error;
    test_stage *stage = scene_create((ag_allocator){0});
    assert_null(ag_gl_create(NULL, test_gl_loader, NULL));
    assert_null(ag_gl_create(stage->world, NULL, NULL));
    assert_int_equal(stage->error_count, 1);
    assert_false(ag_gl_prepare(NULL, NULL));
    ag_gl_draw(NULL, ag_build_draw_list(stage->world, NULL));
    ag_gl_draw(stage->gl, NULL);
    ag_gl_begin(NULL, AG_GL_RESET);
    ag_gl_end(NULL);
    ag_gl_set_scene(NULL, NULL);
    ag_texture_create(stage->world, &(ag_texture_desc){.name = "figure", .width = 4, .height = 4, .native = 9999},
                      NULL);
    test_stage_draw(stage);
    assert_false(ag_gl_prepare(stage->gl, &error));
    assert_contains(error.text, "not a texture of this GL context");
    assert_int_equal(stage->error_count, 2);
    test_stage_destroy(stage);
}

int main(void) {
#define IN_A_NEW_CONTEXT(test) cmocka_unit_test_setup_teardown(test, test_context_start, test_context_stop)
    const struct CMUnitTest tests[] = {
        IN_A_NEW_CONTEXT(odd_state_changes_no_pixel_and_is_kept),
        IN_A_NEW_CONTEXT(the_end_restores_what_several_ranges_changed),
        IN_A_NEW_CONTEXT(copies_change_no_state_and_heed_none),
        IN_A_NEW_CONTEXT(copies_can_be_drawn_between_a_beginning_and_an_end),
        IN_A_NEW_CONTEXT(copying_the_scene_changes_no_state_and_heeds_none),
        IN_A_NEW_CONTEXT(a_reset_clears_up_after_a_copy_of_the_scene),
        IN_A_NEW_CONTEXT(a_reset_leaves_the_state_of_a_new_context),
        IN_A_NEW_CONTEXT(beginning_again_or_destroying_ends_too),
        IN_A_NEW_CONTEXT(a_missing_end_is_told_once),
        IN_A_NEW_CONTEXT(scissor_stencil_and_viewport_stay_the_games),
        IN_A_NEW_CONTEXT(a_new_renderer_carries_on_after_a_lost_context),
        IN_A_NEW_CONTEXT(copies_outlive_a_lost_context),
        IN_A_NEW_CONTEXT(bad_arguments_are_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
