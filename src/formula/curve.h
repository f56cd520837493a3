/* Keys, and the easing between them, as a formula. */
#pragma once

#include "formula/vector.h"

// clang-format off
typedef enum ag_ease_shape {
    AG_EASE_LINEAR, AG_EASE_STEP, AG_EASE_SMOOTH,
    AG_EASE_QUAD, AG_EASE_CUBIC, AG_EASE_SINE, AG_EASE_EXPO, AG_EASE_BACK, AG_EASE_ELASTIC, AG_EASE_BOUNCE,
    AG_EASE_SLOPES
} ag_ease_shape;
typedef enum ag_ease_ends { AG_EASE_IN, AG_EASE_OUT, AG_EASE_IN_OUT } ag_ease_ends;
// clang-format on

/* How a curve goes from one key to the next. Zeroed, it is linear. */
typedef struct ag_ease {
    ag_ease_shape shape;
    ag_ease_ends ends;
    float slopes[2]; /* with AG_EASE_SLOPES, at its start and its end; linear has 1 */
} ag_ease;

/* The eases' names, which end with NULL, and at the same index what each stands for. */
extern const char *const ag_ease_names[];
extern const ag_ease ag_eases[];

typedef struct ag_key {
    float at, value[4];
    ag_ease ease; /* on the way to the next */
} ag_key;

typedef struct ag_curve {
    const ag_key *keys; /* in order of `at`; two may share one, for a jump */
    int key_count;
    int width; /* of each key's value */
} ag_curve;

/* False if an ease may carry it past a key's value, by design or by rounding. */
bool ag_stays_between_keys(const ag_curve *curve);

ag_vec ag_curve_at(ag_graph *graph, const ag_curve *curve, ag_term at);

/* A colour's curve as four bytes, with its alpha times `opacity`, in one pass. It must stay between its keys. */
ag_term ag_curve_bytes(ag_graph *graph, const ag_curve *curve, ag_term at, ag_term opacity);

/* The cubic from 0 to 1 that has these slopes at its ends. */
ag_term ag_ease_by_slopes(ag_graph *graph, ag_term share, ag_term first, ag_term last);

/* A table's entry, or a constant if all are alike. `index` is from AG_OP_INDEX or AG_OP_SEARCH. */
ag_term ag_lookup(ag_graph *graph, int table, int size, ag_term index);
