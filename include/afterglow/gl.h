/* The renderer, for OpenGL 3.3 core and OpenGL ES 3.0. Call it with the game's context current. It restores all
 * the state that it touches; the framebuffer, viewport, scissor and stencil stay the game's. */
#ifndef AFTERGLOW_GL_H
#define AFTERGLOW_GL_H

#include "draw.h"

typedef struct ag_gl ag_gl;

/* Such as glfwGetProcAddress or eglGetProcAddress. */
typedef void (*ag_gl_function)(void);
typedef ag_gl_function (*ag_gl_loader)(const char *name);

typedef struct ag_gl_stats {
    int draw_calls;
    size_t bytes_uploaded;
    int scene_copies; /* of the target's colour, and of its depth */
} ag_gl_stats;

/* Destroy it before its world. */
AG_API ag_gl *ag_gl_create(ag_world *world, ag_gl_loader loader, ag_error *error);
AG_API void ag_gl_destroy(ag_gl *gl);

/* Frees the renderer without a GL call, after its context is lost. A new one carries on with the same world. */
AG_API void ag_gl_abandon(ag_gl *gl);

/* Uploads new textures and meshes and compiles new snippets. Drawing does this too; call it after loading to keep
 * the work out of a frame. False if a snippet does not compile, with the first such error. */
AG_API bool ag_gl_prepare(ag_gl *gl, ag_error *error);

AG_API void ag_gl_draw(ag_gl *gl, const ag_draw_list *list);

/* Draws the runs with from <= order < to, so that the game can draw its own sprites in between. */
AG_API void ag_gl_draw_orders(ag_gl *gl, const ag_draw_list *list, float from, float to);

/* What ag_gl_end does with the state that the renderer has changed. */
typedef enum ag_gl_ending {
    AG_GL_RESTORE, /* it becomes what it was before the renderer first changed it */
    AG_GL_RESET    /* it becomes what it is in a new context, so none of it is asked for */
} ag_gl_ending;

/* Optional. Each draw asks GL for the game's state and puts it back, which some drivers make dear. Between these two,
 * the draws share that work, and leave the renderer's state behind: the game may draw too, but must set what it needs.
 * Until the end, keep the framebuffer with its draw buffers and sRGB mode, the viewport and glFrontFace as they are,
 * and delete nothing that was bound. Beginning again ends first. */
AG_API void ag_gl_begin(ag_gl *gl, ag_gl_ending ending);
AG_API void ag_gl_end(ag_gl *gl);

/* What the target's colours are. */
typedef enum ag_gl_colors {
    AG_GL_ASK,     /* linear light on a float target, or on one that encodes sRGB as it is written; otherwise encoded */
    AG_GL_ENCODED, /* sRGB values, as in a PNG */
    AG_GL_LINEAR
} ag_gl_colors;

/* What the game can tell of the scene that it draws effects into. All of it is optional. */
typedef struct ag_gl_scene {
    ag_gl_colors colors;

    /* Textures of the target's size, not multisampled and not attached to it, that hold the scene before the effects.
     * For one that is 0, a draw that needs it copies it from the target. */
    uint32_t color, depth;

    /* For elements that are `lit`. These colours are linear. If both are black, the ambient is white. */
    float to_light[3], light[3], ambient[3];
} ag_gl_scene;

/* It is copied, and holds until the next call. NULL is a zeroed one. Set `colors` outside ag_gl_begin and ag_gl_end.
 * False, with no change, if a number is refused. */
AG_API bool ag_gl_set_scene(ag_gl *gl, const ag_gl_scene *scene);

/* Summed over the draws of the latest list. */
AG_API ag_gl_stats ag_gl_get_stats(const ag_gl *gl);

#endif
