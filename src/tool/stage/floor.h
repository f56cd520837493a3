/* The floor under a 3D effect, and the light that falls on both. */
#pragma once

#include "stage/pass.h"
#include "stage/view.h"

#include <afterglow/gl.h>

extern const ag_gl_scene stage_light;

/* The side of a tile, in a picture that high: a power of two. */
float floor_tile(const view *eye, int height);

unsigned floor_compile(ag_error *error);

/* Fills a target's colour and depth: `behind` in linear light, and over it the floor if `shown`. */
void floor_draw(unsigned program, const canvas *behind, bool shown, const view *eye, int width, int height);
