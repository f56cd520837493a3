/* F-curves and gradients, as keys. */
#pragma once

#include "import/effekseer/node.h"

/* `channels` has a letter for each component, such as "XYZ". */
value read_curves(const node *of, const xml *source, const char *channels, float otherwise);
value read_gradient(const xml *source);
