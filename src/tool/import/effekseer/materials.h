/* How a figure meets what is behind it. */
#pragma once

#include "import/effekseer/snippet.h"

/* `has_stand_in` says that its model is not its own. */
void put_material(const node *of, element *into, snippet *pixels, bool has_stand_in);
