/* What effects read of the game's scene: its colour and depth, each copied at most once in a draw. */
#pragma once

#include "pass.h"

/* A draw's runs in the order to draw them, and before which of them each copy is due, or NULL. */
typedef struct ag_gl_schedule {
    const ag_run *first, *end;
    const ag_run *color_at, *depth_at;
} ag_gl_schedule;

bool ag_gl_reads_color(const ag_gl *gl, const ag_run *run);

/* Runs that read colour all show the one copy, and would erase what was drawn since it. So they are gathered there. */
ag_gl_schedule ag_gl_schedule_runs(ag_gl *gl, const ag_draw_list *list, const ag_run *first, const ag_run *end);

/* Each takes the game's texture, or else copies the target. */
void ag_gl_take_color(ag_gl_pass *p);
void ag_gl_take_depth(ag_gl_pass *p);

void ag_gl_delete_mirrors(ag_gl *gl);
