/* When a node's items are born, and how long they stay. */
#pragma once

#include "import/effekseer/node.h"

/* Fills in `life` and `lifetime`, and returns an element's `life_frames`. */
float find_lifetime(node *of);

/* Whether it has one item, which its parent outlasts or ends. */
bool is_single(const node *of);
void put_timing(node *of, element *into);
