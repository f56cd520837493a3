/* The textures and meshes that effects name "builtin:NAME", numbered as in the vocabulary. */
#ifndef AG_ASSETS_BUILTIN_H
#define AG_ASSETS_BUILTIN_H

#include "base/memory.h"

#include <afterglow/assets.h>

/* Each leaves its arrays for ag_free, even when memory runs out. */
bool ag_builtin_texture(ag_memory *memory, int number, ag_texture_desc *image);
bool ag_builtin_mesh(ag_memory *memory, int number, ag_mesh_desc *mesh);

#endif
