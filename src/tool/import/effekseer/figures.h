/* What a node draws: a sprite, a ring, a model, a ribbon or a track. */
#pragma once

#include "import/effekseer/node.h"

bool is_whole_ring(const node *of);

/* The keys that say what is drawn. With `carries`, the element is also the one that moves, turns and scales. */
void put_figure(node *of, element *into, bool carries);
