/* The expressions of `bind`, in GLSL's notation. */
#pragma once

#include "formula/clocks.h"
#include "formula/names.h"
#include "formula/vector.h"

#define AG_MAX_EXPRESSION_LENGTH 4096
#define AG_MAX_EXPRESSION_DEPTH 64

/* What an expression's words stand for. The same text gives other terms at an item's birth than during its life. */
typedef struct ag_variables {
    ag_constant_list constants;
    ag_term time, age, life, lifetime;
    ag_term key;     /* the item's random bits: `random(n)` is AG_OP_RANDOM of this and n; `random` is random(0) */
    ag_vec velocity; /* the instance's */
    ag_vec position; /* the pose's, in the game's coordinates, as a bound point is */
    ag_term speed, facing;
    ag_term index, count;     /* of a particle in its burst */
    const ag_term *registers; /* one for each component, in place of the instance's own; or NULL */
    ag_paces *paces;          /* for `integral` */
} ag_variables;

/* An expression, or a part of one: its value, and what that depends on. */
typedef struct ag_expression {
    ag_vec value; /* always finite, and AG_ZERO past `width` */
    int width;
    uint64_t reads[4]; /* for each component of the value; bit n: register component n */
    uint64_t places;   /* the register components that are not merely numbers which scale, mix or choose vectors */
    bool uses_clock;   /* `time`, `age`, `life`, `lifetime` or `integral` */
    bool uses_random;  /* or anything else that differs between items which are born together */
    bool uses_index;   /* or `count` */
} ag_expression;

static inline uint64_t ag_all_reads(const ag_expression *of) {
    return of->reads[0] | of->reads[1] | of->reads[2] | of->reads[3];
}

/* On failure, `error` has no file and its `column` counts from 1 in `text`. Lack of memory is no failure here,
 * but the graph's. */
bool ag_expression_build(ag_graph *graph, const ag_variables *variables, const char *text, ag_expression *result,
                         ag_error *error);

/* "a number", "a vec2" and so on. */
const char *ag_width_name(int width);
