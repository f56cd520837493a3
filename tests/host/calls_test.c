/* What the renderer asks of GL: how many calls and queries, and that it never writes a texture that is being read. */
#include "scene.h"

#include <math.h>
#include <string.h>

#define MOST_NAMES 1024

static struct {
    int calls, queries; /* the calls include the queries */
    GLenum last_unit;

    /* A GPU that lags: of the draws that it was given, it has done only the first `finished`. */
    int draws, finished;
    int last_reads[MOST_NAMES]; /* the latest draw that read each texture */
    int textures_made, fences;
} seen;

static GLuint bound_texture(void) {
    GLint texture;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &texture);
    assert_in_range(texture, 0, MOST_NAMES - 1);
    return (GLuint)texture;
}

static void note_draw(void) {
    GLint active;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    seen.draws++;
    for (GLenum unit = GL_TEXTURE0; unit <= seen.last_unit; unit++) {
        glActiveTexture(unit);
        seen.last_reads[bound_texture()] = seen.draws;
    }
    glActiveTexture((GLenum)active);
}

static void note_write(void) {
    assert_in_range(seen.last_reads[bound_texture()], 0, seen.finished);
}

static void note_unit(GLenum unit) {
    seen.last_unit = unit > seen.last_unit ? unit : seen.last_unit;
}

static void note_texture(GLuint texture) {
    assert_in_range(texture, 0, MOST_NAMES - 1);
    seen.last_reads[texture] = 0;
    seen.textures_made++;
}

/* All that drawing calls, but for the four below: the name, its parameters, its arguments, and what follows it. */
#define EACH_FUNCTION(X)                                                                                               \
    X(GetIntegerv, (GLenum a, GLint * b), (a, b), seen.queries++)                                                      \
    X(GetBooleanv, (GLenum a, GLboolean * b), (a, b), seen.queries++)                                                  \
    X(GetFramebufferAttachmentParameteriv, (GLenum a, GLenum b, GLenum c, GLint * d), (a, b, c, d), seen.queries++)    \
    X(DrawElements, (GLenum a, GLsizei b, GLenum c, const void *d), (a, b, c, d), note_draw())                         \
    X(DrawElementsInstanced, (GLenum a, GLsizei b, GLenum c, const void *d, GLsizei e), (a, b, c, d, e), note_draw())  \
    X(TexSubImage2D, (GLenum a, GLint b, GLint c, GLint d, GLsizei e, GLsizei f, GLenum g, GLenum h, const void *i),   \
      (a, b, c, d, e, f, g, h, i), note_write())                                                                       \
    X(TexImage2D, (GLenum a, GLint b, GLint c, GLsizei d, GLsizei e, GLint f, GLenum g, GLenum h, const void *i),      \
      (a, b, c, d, e, f, g, h, i), note_write())                                                                       \
    X(CopyTexSubImage2D, (GLenum a, GLint b, GLint c, GLint d, GLint e, GLint f, GLsizei g, GLsizei h),                \
      (a, b, c, d, e, f, g, h), note_write())                                                                          \
    X(GenTextures, (GLsizei a, GLuint * b), (a, b), note_texture(*b))                                                  \
    X(ActiveTexture, (GLenum a), (a), note_unit(a))                                                                    \
    X(BindTexture, (GLenum a, GLuint b), (a, b), )                                                                     \
    X(BindSampler, (GLuint a, GLuint b), (a, b), )                                                                     \
    X(BindBuffer, (GLenum a, GLuint b), (a, b), )                                                                      \
    X(BindVertexArray, (GLuint a), (a), )                                                                              \
    X(BufferData, (GLenum a, GLsizeiptr b, const void *c, GLenum d), (a, b, c, d), )                                   \
    X(UseProgram, (GLuint a), (a), )                                                                                   \
    X(Uniform1iv, (GLint a, GLsizei b, const GLint *c), (a, b, c), )                                                   \
    X(Uniform4iv, (GLint a, GLsizei b, const GLint *c), (a, b, c), )                                                   \
    X(Uniform4fv, (GLint a, GLsizei b, const GLfloat *c), (a, b, c), )                                                 \
    X(UniformMatrix4fv, (GLint a, GLsizei b, GLboolean c, const GLfloat *d), (a, b, c, d), )                           \
    X(UniformMatrix2x3fv, (GLint a, GLsizei b, GLboolean c, const GLfloat *d), (a, b, c, d), )                         \
    X(Enable, (GLenum a), (a), )                                                                                       \
    X(Disable, (GLenum a), (a), )                                                                                      \
    X(Enablei, (GLenum a, GLuint b), (a, b), )                                                                         \
    X(Disablei, (GLenum a, GLuint b), (a, b), )                                                                        \
    X(BlendEquationSeparate, (GLenum a, GLenum b), (a, b), )                                                           \
    X(BlendEquationSeparatei, (GLuint a, GLenum b, GLenum c), (a, b, c), )                                             \
    X(BlendFuncSeparate, (GLenum a, GLenum b, GLenum c, GLenum d), (a, b, c, d), )                                     \
    X(BlendFuncSeparatei, (GLuint a, GLenum b, GLenum c, GLenum d, GLenum e), (a, b, c, d, e), )                       \
    X(ColorMask, (GLboolean a, GLboolean b, GLboolean c, GLboolean d), (a, b, c, d), )                                 \
    X(ColorMaski, (GLuint a, GLboolean b, GLboolean c, GLboolean d, GLboolean e), (a, b, c, d, e), )                   \
    X(DepthFunc, (GLenum a), (a), )                                                                                    \
    X(DepthMask, (GLboolean a), (a), )                                                                                 \
    X(PixelStorei, (GLenum a, GLint b), (a, b), )                                                                      \
    X(PolygonMode, (GLenum a, GLenum b), (a, b), )

#define DEFINE_SPY(name, parameters, arguments, note)                                                                  \
    static void APIENTRY spy_##name parameters {                                                                       \
        seen.calls++;                                                                                                  \
        gl##name arguments;                                                                                            \
        note;                                                                                                          \
    }
EACH_FUNCTION(DEFINE_SPY)

static GLboolean APIENTRY spy_IsEnabled(GLenum name) {
    seen.calls++;
    seen.queries++;
    return glIsEnabled(name);
}

/* A fence is the number of draws before it, plus one so that it is not NULL. */
static GLsync APIENTRY spy_FenceSync(GLenum condition, GLbitfield flags) {
    assert_true(condition == GL_SYNC_GPU_COMMANDS_COMPLETE && flags == 0);
    seen.calls++;
    seen.fences++;
    return (GLsync)((uintptr_t)seen.draws + 1);
}

static void APIENTRY spy_GetSynciv(GLsync fence, GLenum name, GLsizei count, GLsizei *length, GLint *values) {
    assert_true(fence && name == GL_SYNC_STATUS && count == 1 && !length);
    seen.calls++;
    seen.queries++;
    *values = (uintptr_t)fence - 1 <= (uintptr_t)seen.finished ? GL_SIGNALED : GL_UNSIGNALED;
}

static void APIENTRY spy_DeleteSync(GLsync fence) {
    assert_non_null(fence);
    seen.calls++;
    seen.fences--;
}

static ag_gl_function load_spies(const char *wanted) {
#define OFFER_SPY(name, ...) {"gl" #name, (ag_gl_function)spy_##name},
    static const struct {
        const char *name;
        ag_gl_function spy;
    } spies[] = {EACH_FUNCTION(OFFER_SPY) OFFER_SPY(IsEnabled, ) OFFER_SPY(FenceSync, ) OFFER_SPY(GetSynciv, )
                     OFFER_SPY(DeleteSync, )};
    for (size_t i = 0; i < sizeof spies / sizeof *spies; i++)
        if (strcmp(wanted, spies[i].name) == 0)
            return spies[i].spy;
    return test_gl_loader(wanted);
}

static test_stage *watch(test_stage *stage) {
    ag_gl_destroy(stage->gl);
    memset(&seen, 0, sizeof seen);
    stage->gl = ag_gl_create(stage->world, load_spies, NULL);
    return stage;
}

/* Two textures behind the hero, and one before. It has drawn a few frames, and the counts are 0. */
static test_stage *watch_a_trail(void) {
    test_stage *stage = watch(test_stage_create(NULL, 64, 64));
    test_play(stage->world,
              test_load(stage->world, "{'version': 1, 'elements': ["
                                      "{'name': 'a', 'type': 'billboard', 'texture': 'builtin:disc', 'order': -2},"
                                      "{'name': 'b', 'type': 'billboard', 'texture': 'builtin:ring', 'order': -1},"
                                      "{'name': 'c', 'type': 'billboard', 'texture': 'builtin:star'}]}"),
              0);
    for (int frame = 0; frame < 3; frame++) {
        test_stage_draw(stage);
        seen.finished = seen.draws;
    }
    seen.calls = seen.queries = 0;
    return stage;
}

static void draw_in_three_ranges(test_stage *stage) {
    const ag_draw_list *list = ag_build_draw_list(stage->world, &stage->camera);
    ag_gl_draw_orders(stage->gl, list, -INFINITY, -1);
    ag_gl_draw_orders(stage->gl, list, -1, 0);
    ag_gl_draw_orders(stage->gl, list, 0, INFINITY);
}

/* The limits are for queries and for calls. Later versions of GLES have masks for each draw buffer, as GL has. */
static void expect(test_stage *stage, const int desktop[2], const int es[2]) {
    const int *most = strstr((const char *)glGetString(GL_VERSION), "OpenGL ES 3.0") ? es : desktop;
    print_message("%d queries among %d calls\n", seen.queries, seen.calls);
    assert_in_range(seen.queries, 1, most[0]);
    assert_in_range(seen.calls, 1, most[1]);
    assert_int_equal(seen.last_unit, GL_TEXTURE1);
    test_stage_destroy(stage);
}

static void a_draw_asks_only_for_what_it_changes(void **state) {
    (void)state;
    test_stage *stage = watch_a_trail();
    test_stage_draw(stage);
    expect(stage, (int[]){56, 93}, (int[]){33, 70});
}

static void ranges_can_share_the_queries(void **state) {
    (void)state;
    test_stage *stage = watch_a_trail();
    ag_gl_begin(stage->gl, AG_GL_RESTORE);
    draw_in_three_ranges(stage);
    ag_gl_end(stage->gl);
    expect(stage, (int[]){56, 170}, (int[]){33, 119});
}

/* It still learns about the target, and whether the GPU has finished with a list. */
static void a_game_that_sets_its_own_state_is_not_asked_for_it(void **state) {
    (void)state;
    test_stage *stage = watch_a_trail();
    ag_gl_begin(stage->gl, AG_GL_RESET);
    test_stage_draw(stage);
    ag_gl_end(stage->gl);
    expect(stage, (int[]){14, 77}, (int[]){6, 54});
}

/* Each frame has several lists, each drawn in ranges, and now and then a reload. */
static void play_frames(test_stage *stage, int frames, int lists, int lag, bool reloads) {
    int ends[64];
    for (int frame = 0; frame < frames; frame++) {
        if (reloads && frame % 4 == 0) {
            scene_write_image(frame + 1);
            assert_int_equal(ag_reload_changed(stage->world), 1);
        }
        ag_update(stage->world, 1.0 / 60);
        for (int i = 0; i < lists; i++)
            draw_in_three_ranges(stage);
        ends[frame] = seen.draws;
        seen.finished = frame >= lag ? ends[frame - lag] : seen.finished;
    }
}

static void no_texture_is_written_while_a_draw_may_read_it(void **state) {
    (void)state;
    test_stage *stage = watch(scene_create((ag_allocator){0}));
    play_frames(stage, 9, 3, 2, true);
    seen.finished = seen.draws;
    seen.textures_made = 0;
    play_frames(stage, 12, 3, 2, false);
    assert_int_equal(seen.textures_made, 0);

    /* A GPU that never catches up gets new textures, and the old ones do not pile up. */
    play_frames(stage, 12, 5, 64, false);
    assert_in_range(seen.fences, 1, 16);
    test_stage_destroy(stage);
    assert_int_equal(seen.fences, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_draw_asks_only_for_what_it_changes),
        cmocka_unit_test(ranges_can_share_the_queries),
        cmocka_unit_test(a_game_that_sets_its_own_state_is_not_asked_for_it),
        cmocka_unit_test(no_texture_is_written_while_a_draw_may_read_it),
    };
    return cmocka_run_group_tests(tests, test_context_start, test_context_stop);
}
