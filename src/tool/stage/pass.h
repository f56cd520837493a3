/* Textures to draw on, and fragment shaders that cover them. */
#pragma once

#include <afterglow/types.h>

typedef struct canvas {
    unsigned framebuffer, texture;
    int width, height;
} canvas;

/* Remakes it if its size differs. False if OpenGL cannot. */
bool canvas_fit(canvas *target, unsigned format, int width, int height);
void canvas_free(canvas *target);
void canvas_draw_on(const canvas *target);

/* `fragment` follows pass.glsl. Returns the program, or 0. */
unsigned pass_compile(const char *fragment, ag_error *error);

/* Sets a uniform of the program in use: a float, or a vector of up to three. */
void pass_set(unsigned program, const char *name, const float *value, int count);

/* Covers the viewport, with that as the shader's `image`. */
void pass_run(const canvas *image);
