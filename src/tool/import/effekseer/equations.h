/* Dynamic inputs and the scripts that read them. A script is lines of assignments whose arithmetic an expression can
 * take as it is, so each name is replaced by what was last assigned to it. */
#pragma once

#include "import/effekseer/node.h"

/* The expression for one component of what the equation that `reference` numbers makes of `given`; or NULL. */
const char *read_equation(const node *of, const xml *reference, const float given[4], int component, float unit);
void add_constants(const project *of, buffer *out);
