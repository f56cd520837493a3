/* Hands a list's sprites and details, and the vertices that mixed batches need, to GL as they lie in memory. */
#pragma once

#include "context.h"

/* Whether one page can hold all of the list, as mixed batches need. */
bool ag_gl_fits_one_page(const ag_gl *gl, const ag_draw_list *list);

/* How many of its vertices' finishes each page holds: all, or none if they would take over half of it. */
int ag_gl_count_finishes(const ag_gl *gl, const ag_draw_list *list);

/* Makes sprite `first` readable, and returns how many from there on are. */
int ag_gl_upload_records(ag_gl *gl, const ag_draw_list *list, int first);

void ag_gl_delete_records(ag_gl *gl);
