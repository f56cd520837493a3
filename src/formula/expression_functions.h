/* What the operators and functions of expressions compute. Finite operands give finite results. */
#ifndef AG_FORMULA_EXPRESSION_FUNCTIONS_H
#define AG_FORMULA_EXPRESSION_FUNCTIONS_H

#include "formula/expression.h"

#define AG_MAX_ARGUMENTS 5
#define AG_PI 3.14159265358979f

typedef struct ag_quantity {
    ag_term terms[4];
    int width;
} ag_quantity;

/* How a function's arguments must fit together. */
typedef enum ag_fit {
    AG_FIT_EACH,    /* any one width; a number spreads over it */
    AG_FIT_NUMBERS, /* numbers only */
    AG_FIT_VEC3,
    AG_FIT_JOINED /* their components in a row, `least` to `most` of them; the last may have some to spare */
} ag_fit;

typedef struct ag_function {
    const char *name;
    int least, most; /* arguments */
    ag_fit fit;
    /* One of these two. The first is applied to each component in turn, and `x` holds that of each argument. */
    ag_term (*each)(ag_graph *graph, const ag_term *x);
    ag_quantity (*whole)(ag_graph *graph, const ag_quantity *x);
} ag_function;

/* An operator's name is its symbol. NULL if there is none. */
const ag_function *ag_function_named(const char *name);
const char *ag_nearest_function(const char *word);

/* On failure, `error` has no file and no place. */
bool ag_function_apply(ag_graph *graph, const ag_variables *variables, const ag_function *function,
                       const ag_quantity *arguments, int count, ag_quantity *result, ag_error *error);

/* "a number", "a vec2" and so on. */
const char *ag_width_name(int width);

#endif
