/* The textures and meshes that effects name "builtin:NAME". */
#pragma once

#include "base/memory.h"

#include <afterglow/assets.h>

/* Each ends with NULL. */
extern const char *const ag_builtin_texture_names[], *const ag_builtin_mesh_names[];

/* For the one list from which a file makes both its names and its functions. */
#define AG_BUILTIN_NAME(shape) "builtin:" #shape,
#define AG_BUILTIN_FUNCTION(shape) shape,

/* `number` is a place among the names. Each leaves its arrays for ag_free, even when memory runs out. */
bool ag_builtin_texture(ag_memory *memory, int number, ag_texture_desc *image);
bool ag_builtin_mesh(ag_memory *memory, int number, ag_mesh_desc *mesh);
