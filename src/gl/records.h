/* Hands a list's sprites and details to GL as they lie in memory. */
#pragma once

#include "context.h"

/* Makes sprite `first` readable, and returns how many from there on are. */
int ag_gl_upload_records(ag_gl *gl, const ag_draw_list *list, int first);
