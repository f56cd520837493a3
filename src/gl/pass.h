/* One call of ag_gl_draw_orders: what its runs share, and what GL was last told. */
#pragma once

#include "materials.h"

#include <cglm/mat4.h>

typedef struct ag_gl_pass {
    ag_gl *gl;
    const ag_draw_list *list;
    mat4 view_projection;
    vec4 eye;
    float camera_axes[6];
    bool is_mirrored; /* by the camera */
    ag_gl_target target;
    ag_gl_meeting meeting; /* set once a program has needed it */
    bool knows_meeting;
    GLuint scene_color, scene_depth; /* textures, or 0 until a run needs them */
    const ag_gl_program *program;    /* NULL has the next batch set everything */
    ag_run previous;                 /* once there is a program */

    /* Of the batch in hand. */
    ag_gl_materials *materials;
    ag_gl_grade grade;
} ag_gl_pass;

void ag_gl_read_camera(ag_gl_pass *p);

/* With all that it shares with the rest of the pass. */
void ag_gl_use_program(ag_gl_pass *p, const ag_gl_program *program);

/* Sets all that the batch in hand needs but its geometry. `run` is its first. */
void ag_gl_use_state(ag_gl_pass *p, const ag_run *run, const ag_gl_program *program, ag_axes axes);

static inline ag_gl_mode ag_gl_mode_of(const ag_run *run, ag_axes axes) {
    return (ag_gl_mode){.has_details = axes == AG_AXES_DETAIL,
                        .heeds_additive = ag_gl_blend_of(run) == AG_BLEND_NORMAL,
                        .writes_depth = run->depth_write,
                        .distorts = run->blend != AG_BLEND_DISTORT ? 0
                                    : run->depth_test              ? AG_DISTORTS_IN_DEPTH
                                                                   : 1};
}

/* Returns how many records from `first` on the present program can read. */
int ag_gl_use_records(const ag_gl_pass *p, int first);

/* These two set a uniform to one of the structs of layouts.h, if the program has a use for it. */
void ag_gl_set_floats(const ag_gl_pass *p, ag_gl_uniform uniform, const void *vectors, int count);
void ag_gl_set_integers(const ag_gl_pass *p, ag_gl_uniform uniform, const void *four);
