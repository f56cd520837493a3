/* Where a node's items are born, and how each then moves, turns and grows. */
#pragma once

#include "import/effekseer/node.h"

void read_transform(node *into);

/* Whether its place is one value, with no turn and no force, so that it needs no particles. */
bool has_plain_place(const node *of);
bool is_turned_at_birth(const node *of);
void put_place(node *of, element *into);

/* `tilts` adds the turns about x and y. */
void put_rotation(node *of, element *into, bool tilts);

/* `key` is "scale" or "size". */
void put_scale(node *of, element *into, const char *key, bool needs_z);
