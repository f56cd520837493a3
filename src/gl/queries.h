/* What the renderer asks GL about the game's target and textures. */
#pragma once

#include <afterglow/gl.h>
#include <glad/gl.h>
#include <stdbool.h>

/* Bits, so that a piece of state can name all the profiles that have it. */
typedef enum ag_gl_profile {
    AG_PROFILE_ES = 1,
    AG_PROFILE_CORE = 2,
    AG_PROFILE_COMPATIBILITY = 4
} ag_gl_profile;

#define AG_DRAW_BUFFERS 8

/* What the game draws into. */
typedef struct ag_gl_surface {
    GLint viewport[4];
    bool is_linear;
    int draw_buffers; /* up to the last that is in use, and at least 1 */
} ag_gl_surface;

GLint ag_gl_integer(const GladGLContext *api, GLenum name);
ag_gl_surface ag_gl_ask_surface(const GladGLContext *api, ag_gl_profile profile, int max_draw_buffers,
                                ag_gl_colors colors);
bool ag_gl_texture_is_srgb(const GladGLContext *api, GLuint texture);

/* What glTexImage2D takes to make a texture of one format. */
typedef struct ag_gl_storage {
    GLenum format, channels, type;
} ag_gl_storage;

/* That of the target's first draw buffer, and of its depth. `format` is 0 where it has none. */
ag_gl_storage ag_gl_ask_color_storage(const GladGLContext *api, ag_gl_profile profile, bool is_linear);
ag_gl_storage ag_gl_ask_depth_storage(const GladGLContext *api);

bool ag_gl_has_clip_control(const GladGLContext *api);
bool ag_gl_origin_is_high(const GladGLContext *api, bool has_clip_control);

/* The normalised z that a stored depth stands for is `depth * line[0] + line[1]`. */
void ag_gl_ask_depth_line(const GladGLContext *api, bool has_clip_control, float line[2]);

/* From beginning to end, textures can be read as a framebuffer, which is the only way in GLES 3.0. */
typedef struct ag_gl_reader {
    GLuint own, saved;
} ag_gl_reader;

ag_gl_reader ag_gl_begin_reading(const GladGLContext *api);
void ag_gl_read_from(const GladGLContext *api, GLuint texture, int level);
void ag_gl_end_reading(const GladGLContext *api, ag_gl_reader reader);
