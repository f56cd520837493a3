/* Hands a list's sprites and details to GL as they lie in memory. */
#ifndef AG_GL_RECORDS_H
#define AG_GL_RECORDS_H

#include "context.h"

/* Makes sprite `first` readable, and returns how many from there on are. */
int ag_gl_upload_records(ag_gl *gl, const ag_draw_list *list, int first);

#endif
