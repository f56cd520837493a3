/* A GL context that shows nothing, a target to draw on, and a renderer. */
#pragma once

#include "stage/context.h"

typedef struct offscreen {
    hidden_context context;
    ag_gl *gl;
    int width, height;
} offscreen;

/* Also compiles the world's snippets. Close it even after a failure. */
bool offscreen_open(offscreen *target, ag_world *world, int width, int height, ag_error *error);
void offscreen_close(offscreen *target);

/* Clears colour and depth of whatever is bound, to a colour with straight alpha. */
void clear_target(const float color[4]);

/* RGBA with straight alpha, top row first. Each pixel is the mean of a square of the target's, `factor` wide. */
void offscreen_read(const offscreen *target, bool opaque, int factor, uint8_t *pixels);
