/* Grows the arrays that only some effects need. They never shrink, so steady drawing allocates nothing. */
#pragma once

#include "context.h"

/* Makes room in an AG_GL_ARRAY for that many items. It keeps the first `count`, and zeroes the rest if it grows. */
#define AG_GL_RESERVE(gl, array, wanted)                                                                               \
    ((wanted) <= (array).capacity ||                                                                                   \
     ag_gl_grow(gl, &(array).data, &(array).capacity, (array).count, wanted, sizeof *(array).data))

/* A new last item, or NULL. */
#define AG_GL_PUSH(gl, array) (AG_GL_RESERVE(gl, array, (array).count + 1) ? &(array).data[(array).count++] : NULL)

bool ag_gl_grow(ag_gl *gl, void *data, int *capacity, int kept, int wanted, size_t item_size);

static inline int ag_gl_least(int a, int b) {
    return a < b ? a : b;
}

static inline int ag_gl_most(int a, int b) {
    return a > b ? a : b;
}
