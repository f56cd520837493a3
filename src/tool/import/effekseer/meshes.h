/* The mesh that a node draws, or is born on. */
#pragma once

#include "import/effekseer/node.h"

#define MESH_STAND_IN "builtin:cylinder"

/* The file or the procedural model that these settings name, or the stand-in. */
const char *mesh_of(const node *of, const xml *settings, bool is_inside_out);
