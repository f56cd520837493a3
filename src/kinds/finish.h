/* How items meet the scene: the formulas for their ag_finish. */
#pragma once

#include "kinds/builder.h"

static inline bool ag_distorts(const ag_builder *builder) {
    return ag_choice(builder->element, AG_BLEND) == AG_BLEND_DISTORT;
}

/* Also says in the element's run whether it has one. Most have not, and so keep the short record and shader. */
void ag_build_finish(ag_builder *builder, ag_term next_share, ag_term next_uv);
