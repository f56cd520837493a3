/* What a draw call shows: textures with their filters, and the slots that it reads them from. */
#pragma once

#include "context.h"

typedef struct ag_gl_materials {
    ag_gl_material all[AG_MOST_MATERIALS];
    ag_gl_unit slots[AG_MOST_SLOTS];
    int count, slot_count;
    bool has_atlas; /* in the first slot, as a mixed batch has */
} ag_gl_materials;

void ag_gl_clear_materials(const ag_gl *gl, ag_gl_materials *materials, bool has_atlas);

/* Returns the new material's number, or -1 if there is no room for it or its slot. */
int ag_gl_add_material(const ag_gl *gl, ag_gl_materials *materials, const ag_gl_texture *texture, bool smooth);

/* For a run with a finish, whose picture is material number `first`: adds its normal map. A draw call with a slot for
 * that gets white in place of none. False if there is no room. */
bool ag_gl_add_finish(const ag_gl *gl, ag_gl_materials *materials, int first, const ag_run *run);

/* Starts anew with all that a run shows, where it has a draw call of its own. */
void ag_gl_set_materials(const ag_gl *gl, ag_gl_materials *materials, const ag_gl_texture *texture, const ag_run *run,
                         bool has_snippet);

/* A batch's shading may not be enough for what only GL knows: how its texture is stored. */
static inline bool ag_gl_needs_full_shading(const ag_gl_texture *texture, bool smooth) {
    return texture->srgb || (texture->straight && smooth);
}
