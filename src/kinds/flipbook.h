/* Which frame of a grid or a sheet an item shows. */
#pragma once

#include "kinds/appearance.h"

/* A card or mesh with the element's own size and order, and its picture or its flipbook's present frame. */
ag_appearance ag_own_appearance(ag_builder *builder, ag_basis basis);
