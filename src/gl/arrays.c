#include "arrays.h"

#include "failure.h"

#include <limits.h>
#include <string.h>

bool ag_gl_grow(ag_gl *gl, void *data, int *capacity, int kept, int wanted, size_t item_size) {
    int room = wanted < INT_MAX / 2 ? ag_gl_most(wanted + wanted / 2, 16) : wanted;
    void *grown = (size_t)room <= SIZE_MAX / item_size ? ag_gl_allocate(gl, (size_t)room * item_size) : NULL, *old;
    if (!grown) {
        ag_gl_tell_once(gl, AG_ERROR_MEMORY,
                        "out of memory; some afterimages, clones or distortions are not drawn as they should be");
        return false;
    }
    memcpy(&old, data, sizeof old);
    memset(grown, 0, (size_t)room * item_size);
    if (kept > 0)
        memcpy(grown, old, (size_t)kept * item_size);
    ag_gl_free(gl, old);
    memcpy(data, &grown, sizeof grown);
    *capacity = room;
    return true;
}
