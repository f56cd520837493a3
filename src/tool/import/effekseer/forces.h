/* Force fields, collisions and the rules that kill. */
#pragma once

#include "import/effekseer/node.h"

bool has_forces(const node *of);

/* `may_use_position` is false where that key is taken. */
void put_forces(const node *of, element *into, bool may_use_position);
