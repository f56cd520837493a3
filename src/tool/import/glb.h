/* Writes a mesh as binary glTF. */
#pragma once

#include "buffer.h"

#include <afterglow/assets.h>

/* The library reads back the same positions, uvs and colours, and normals of the same directions. */
void add_glb(const ag_mesh_desc *mesh, buffer *out);
