/* A parameter's keys as a formula. */
#ifndef AG_EFFECT_CURVE_H
#define AG_EFFECT_CURVE_H

#include "effect/effect.h"
#include "effect/vector.h"

ag_vec ag_curve(ag_graph *graph, const ag_param *param, ag_node at);

/* A table's entry, or a constant if all are alike. `index` is from AG_OP_INDEX or AG_OP_SEARCH. */
ag_node ag_lookup(ag_graph *graph, int table, int size, ag_node index);

#endif
