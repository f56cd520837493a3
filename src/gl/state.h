/* The game's GL state: saved, set to what the renderer assumes, and put back. */
#pragma once

#include <afterglow/draw.h>
#include <glad/gl.h>

enum {
    AG_UNIT_TEXTURE,
    AG_UNIT_SECOND,
    AG_UNIT_SPRITES,
    AG_UNIT_DETAILS,
    AG_UNIT_COUNT
};

/* Bits, so that a piece of state can name all the profiles that have it. */
typedef enum ag_gl_profile {
    AG_PROFILE_ES = 1,
    AG_PROFILE_CORE = 2,
    AG_PROFILE_COMPATIBILITY = 4
} ag_gl_profile;

/* What uploading touches. */
typedef struct ag_gl_bindings {
    GLint program, vertex_array, array_buffer, unpack_buffer, active_texture;
    GLint textures[AG_UNIT_COUNT], samplers[AG_UNIT_COUNT];
    GLint unpack[5];
} ag_gl_bindings;

#define AG_DRAW_BUFFERS 8

/* What drawing touches besides. */
typedef struct ag_gl_pipeline {
    uint32_t switches;
    GLboolean blend, depth_test, depth_mask;
    GLint depth_function, polygon_mode[2];
    GLint blending[6];
    int draw_buffers;
    GLboolean color_masks[AG_DRAW_BUFFERS][4];
} ag_gl_pipeline;

GLint ag_gl_integer(const GladGLContext *api, GLenum name);

void ag_gl_borrow_bindings(const GladGLContext *api, ag_gl_profile profile, ag_gl_bindings *saved);
void ag_gl_return_bindings(const GladGLContext *api, ag_gl_profile profile, const ag_gl_bindings *saved);
void ag_gl_borrow_pipeline(const GladGLContext *api, ag_gl_profile profile, ag_gl_pipeline *saved);
void ag_gl_return_pipeline(const GladGLContext *api, ag_gl_profile profile, const ag_gl_pipeline *saved);

void ag_gl_set_blend(const GladGLContext *api, ag_blend blend);
void ag_gl_set_depth(const GladGLContext *api, bool test, bool write, bool reversed);

/* Whether GL will encode what is drawn into the present framebuffer as sRGB. */
bool ag_gl_target_is_srgb(const GladGLContext *api, ag_gl_profile profile);
bool ag_gl_texture_is_srgb(const GladGLContext *api, GLuint texture);
