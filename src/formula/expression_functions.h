/* What the operators and functions of expressions compute. */
#pragma once

#include "formula/vector.h"

#define AG_PI 3.14159265358979f

/* How a function's arguments must fit together. */
typedef enum ag_fit {
    AG_FIT_EACH,    /* any one width; a number spreads over it */
    AG_FIT_NUMBERS, /* numbers only */
    AG_FIT_VEC3,
    AG_FIT_JOINED /* their components in a row, `least` to `most` of them; the last may have some to spare */
} ag_fit;

/* The parser brings the arguments to one `width`, and calls whichever of the three functions is not NULL. */
typedef struct ag_function {
    const char *name;
    int least, most; /* arguments */
    ag_fit fit;
    ag_term (*each)(ag_graph *graph, const ag_term *x); /* for one component; `x` holds that of each argument */
    ag_vec (*to_vector)(ag_graph *graph, const ag_vec *x, int width);
    ag_term (*to_number)(ag_graph *graph, const ag_vec *x, int width);
} ag_function;

/* An operator's name is its symbol. NULL if there is none. */
const ag_function *ag_function_named(const char *name);
const char *ag_nearest_function(const char *word);

/* Of each function but the operators, and then NULL. */
const char *ag_function_name(int index);
