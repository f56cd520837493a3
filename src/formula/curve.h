/* A parameter's keys as a formula. */
#ifndef AG_FORMULA_CURVE_H
#define AG_FORMULA_CURVE_H

#include "effect/effect.h"
#include "formula/vector.h"

ag_vec ag_curve(ag_graph *graph, const ag_param *param, ag_term at);

/* A colour's curve as four bytes, with its alpha times `opacity`, in one pass. It must stay between its keys. */
ag_term ag_curve_bytes(ag_graph *graph, const ag_param *param, ag_term at, ag_term opacity);

/* A table's entry, or a constant if all are alike. `index` is from AG_OP_INDEX or AG_OP_SEARCH. */
ag_term ag_lookup(ag_graph *graph, int table, int size, ag_term index);

#endif
