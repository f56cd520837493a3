/* Mixed batches: short runs of sprites and strips that share a draw call, whatever their textures and axes. Each
 * corner of a quad is a word that names its record and its material. */
#pragma once

#include "materials.h"

typedef struct ag_gl_mix {
    int run_count;
    int quad_count; /* their corners are the renderer's `corners` */
    ag_gl_abilities needs;
} ag_gl_mix;

/* Whether any mixed batch of the list can have strips in it. */
bool ag_gl_may_mix_strips(const ag_gl *gl, const ag_draw_list *list);

/* The longest mixed batch from `run` on, or no runs unless that is better than `alike`, the batch of ag_find_batch. */
ag_gl_mix ag_gl_mix_runs(ag_gl *gl, const ag_draw_list *list, const ag_run *run, const ag_run *end, ag_batch alike,
                         ag_gl_materials *materials);

/* What that many records, from the run's first on, need of a program. */
ag_gl_grade ag_gl_grade_of(const ag_draw_list *list, const ag_run *run, int count);
