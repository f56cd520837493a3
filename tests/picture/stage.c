#include "picture.h"

#include <stdlib.h>
#include <string.h>

static void note_error(void *user, const ag_error *report) {
    test_stage *stage = user;
    if (report->status != AG_OK) {
        stage->error_count++;
        stage->last_error = *report;
    }
}

static void delete_target(test_stage *stage) {
    glDeleteFramebuffers(1, &stage->framebuffer);
    glDeleteRenderbuffers(2, (const GLuint[]){stage->color, stage->depth});
}

static GLuint attach(const test_stage *stage, GLenum attachment, GLenum format, int samples) {
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, stage->picture.width, stage->picture.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

void test_stage_make_target(test_stage *stage, GLenum format) {
    delete_target(stage);
    glGenFramebuffers(1, &stage->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, stage->framebuffer);
    stage->color = attach(stage, GL_COLOR_ATTACHMENT0, stage->color_format = format, stage->samples);
    bool has_stencil = stage->depth_format == GL_DEPTH24_STENCIL8 || stage->depth_format == GL_DEPTH32F_STENCIL8;
    stage->depth = attach(stage, has_stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT, stage->depth_format,
                          stage->samples);
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
    test_stage_clear(stage);
}

test_stage *test_stage_create(const ag_world_desc *desc, int width, int height) {
    test_stage *stage = calloc(1, sizeof *stage);
    assert_non_null(stage);
    ag_world_desc own = desc ? *desc : (ag_world_desc){0};
    if (!own.log && !own.user) {
        own.log = note_error;
        own.user = stage;
    }
    ag_error error;
    stage->world = ag_world_create(&own);
    stage->gl = ag_gl_create(stage->world, test_gl_loader, &error);
    if (!stage->gl)
        fail_msg("%s", error.text);
    float x = (float)width / 2, y = (float)(own.y_down ? -height : height) / 2;
    stage->camera = ag_camera_2d(-x, x, -y, y);
    stage->background = 0x202030ff;
    stage->depth_format = GL_DEPTH24_STENCIL8;
    stage->picture = test_picture_create(width, height);
    test_stage_make_target(stage, GL_RGBA8);
    return stage;
}

void test_stage_destroy(test_stage *stage) {
    ag_gl_destroy(stage->gl);
    ag_world_destroy(stage->world);
    delete_target(stage);
    test_picture_free(stage->picture);
    free(stage);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

void test_stage_clear(test_stage *stage) {
    float color[4];
    for (int c = 0; c < 4; c++)
        color[c] = (float)(stage->background >> (24 - 8 * c) & 255) / 255;
    glBindFramebuffer(GL_FRAMEBUFFER, stage->framebuffer);
    glViewport(0, 0, stage->picture.width, stage->picture.height);
    glClearBufferfv(GL_COLOR, 0, color);
    glClearBufferfi(GL_DEPTH_STENCIL, 0, stage->camera.reversed_depth ? 0 : 1, 0);
}

test_picture test_stage_read(test_stage *stage) {
    test_picture picture = stage->picture;
    for (int y = 0; y < picture.height; y++)
        glReadPixels(0, picture.height - 1 - y, picture.width, 1, GL_RGBA, GL_UNSIGNED_BYTE, test_pixel(picture, 0, y));
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return picture;
}

void test_stage_read_light(test_stage *stage, int x, int y, float rgba[4]) {
    int width = stage->picture.width, height = stage->picture.height;
    GLuint resolved;
    glGenFramebuffers(1, &resolved);
    glBindFramebuffer(GL_FRAMEBUFFER, resolved);
    GLuint color = attach(stage, GL_COLOR_ATTACHMENT0, stage->color_format, 0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, stage->framebuffer);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
    bool is_float = stage->color_format == GL_RGBA16F;
    uint8_t bytes[4] = {0};
    glReadPixels(x, height - 1 - y, 1, 1, GL_RGBA, is_float ? GL_FLOAT : GL_UNSIGNED_BYTE,
                 is_float ? (void *)rgba : bytes);
    for (int i = 0; i < 4 && !is_float; i++)
        rgba[i] = (float)bytes[i] / 255;
    glBindFramebuffer(GL_FRAMEBUFFER, stage->framebuffer);
    glDeleteFramebuffers(1, &resolved);
    glDeleteRenderbuffers(1, &color);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

test_picture test_stage_draw(test_stage *stage) {
    test_stage_clear(stage);
    ag_gl_draw(stage->gl, ag_build_draw_list(stage->world, &stage->camera));
    return test_stage_read(stage);
}

test_picture test_stage_keep(const test_stage *stage) {
    test_picture copy = test_picture_create(stage->picture.width, stage->picture.height);
    memcpy(copy.pixels, stage->picture.pixels, (size_t)copy.width * (size_t)copy.height * 4);
    return copy;
}
