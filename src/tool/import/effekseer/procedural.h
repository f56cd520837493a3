/* The models that Effekseer makes from numbers: a profile that is swept about an axis, or strands that wind about that.
 */
#pragma once

#include "import/xml.h"

/* `remark` gets what is approximated. */
void make_procedural_model(const xml *source, bool is_inside_out, buffer *glb, buffer *remark);
