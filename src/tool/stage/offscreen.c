#include "stage/offscreen.h"

#include "files.h"
#include "stage/opengl.h"

#include <math.h>
#include <stdlib.h>

static void attach(const offscreen *target, GLenum format, GLenum attachment) {
    GLuint storage = 0;
    glGenRenderbuffers(1, &storage);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorage(GL_RENDERBUFFER, format, target->width, target->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
}

bool offscreen_open(offscreen *target, ag_world *world, int width, int height, ag_error *error) {
    *target = (offscreen){.width = width, .height = height};
    if (!hidden_context_open(&target->context, error)) {
        return false;
    }
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach(target, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    attach(target, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return fail(error, "afterglow", "OpenGL cannot make a target of %dx%d", width, height);
    }
    glViewport(0, 0, width, height);
    target->gl = ag_gl_create(world, target->context.loader, error);
    return target->gl && ag_gl_prepare(target->gl, error);
}

void offscreen_close(offscreen *target) {
    if (target->gl) {
        ag_gl_destroy(target->gl);
    }
    hidden_context_close(&target->context);
    *target = (offscreen){0};
}

void clear_target(const float color[4]) {
    glClearColor(color[0] * color[3], color[1] * color[3], color[2] * color[3], color[3]);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

/* Added light has colour but no alpha, so it gets the least alpha that can carry its colour. */
static void straighten(const uint8_t *from, bool opaque, uint8_t *to) {
    unsigned alpha = opaque ? 255 : from[3];
    for (int i = 0; i < 3; i++) {
        alpha = from[i] > alpha ? from[i] : alpha;
    }
    for (int i = 0; i < 3; i++) {
        to[i] = (uint8_t)(alpha == 255 || alpha == 0 ? from[i] : (from[i] * 255u + alpha / 2) / alpha);
    }
    to[3] = (uint8_t)alpha;
}

/* Leaves the mean of a square of pixels in its first. */
static void average(uint8_t *corner, size_t row, size_t side) {
    for (size_t channel = 0; channel < 4; channel++) {
        float sum = 0;
        for (size_t y = 0; y < side; y++) {
            for (size_t x = 0; x < side; x++) {
                sum += (float)corner[y * row + x * 4 + channel];
            }
        }
        corner[channel] = (uint8_t)lroundf(sum / (float)(side * side));
    }
}

void offscreen_read(const offscreen *target, bool opaque, int factor, uint8_t *pixels) {
    size_t row = (size_t)target->width * 4;
    size_t side = (size_t)factor;
    uint8_t *drawn = resize(NULL, (size_t)target->height, row);
    glReadPixels(0, 0, target->width, target->height, GL_RGBA, GL_UNSIGNED_BYTE, drawn);
    for (size_t y = (size_t)target->height; y >= side; y -= side) {
        for (size_t x = 0; x < row; x += 4 * side, pixels += 4) {
            uint8_t *pixel = drawn + (y - side) * row + x;
            if (side > 1) {
                average(pixel, row, side);
            }
            straighten(pixel, opaque, pixels);
        }
    }
    free(drawn);
}
