/* Draws a scene as a game would: over a floor, in linear light, with a bloom. */
#pragma once

#include "stage/bloom.h"
#include "stage/view.h"

#include <afterglow/gl.h>

/* Zero is the start. It makes its GL objects when it first needs them. */
typedef struct stage {
    unsigned floor_program, tone_program, vertices, depth;
    canvas behind, light;
    bloom bloom;
} stage;

/* Draws over what the viewport of the bound target holds. With no floor and no bloom, the effect goes straight there.
 * `width` and `height` are the view's, which may be fewer than the viewport's pixels. */
bool stage_draw(stage *set, ag_gl *gl, const scene *play, const view *eye, int width, int height, ag_error *error);
void stage_close(stage *set);
