/* Draws the uploaded patches: rectangles of a texture, put on the target pixel for pixel. */
#pragma once

#include "context.h"

typedef struct ag_gl_patching {
    const ag_gl_texture *color;
    GLuint depth; /* a texture of the same size, or 0 */
    ag_gl_target target;
    ag_gl_mode mode;
    bool has_finish; /* the caller has then given the program the scene and the records */
} ag_gl_patching;

/* Blending and the depth test are the caller's to set. This changes the program. */
void ag_gl_draw_patches(ag_gl *gl, const ag_gl_patching *how, int first, int count);

/* A texture to draw into, with nothing in it yet. */
GLuint ag_gl_create_canvas(ag_gl *gl, ag_gl_storage storage, int width, int height);

#define AG_COLOR_CANVAS ((ag_gl_storage){GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE})
#define AG_DEPTH_CANVAS ((ag_gl_storage){GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT})
