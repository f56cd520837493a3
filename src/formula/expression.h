/* The expressions of `bind`, in GLSL's notation. */
#ifndef AG_FORMULA_EXPRESSION_H
#define AG_FORMULA_EXPRESSION_H

#include "effect/effect.h"
#include "formula/clocks.h"

#define AG_MAX_EXPRESSION_LENGTH 4096
#define AG_MAX_EXPRESSION_DEPTH 64

/* Among an instance's words. Before it come two sets of 64 bits, which mark the components that the game has set. */
#define AG_FIRST_REGISTER 4

static inline ag_term ag_register_leaf(ag_graph *graph, int component) {
    return ag_leaf(graph, AG_OP_INSTANCE, (uint32_t)(AG_FIRST_REGISTER + component));
}

/* What an expression's words stand for. */
typedef struct ag_variables {
    ag_term time, age, life;
    ag_term key;         /* the item's random bits: `random(n)` is AG_OP_RANDOM of this and n; `random` is random(0) */
    ag_term velocity[3]; /* the instance's */
    ag_term speed;
    ag_term position[3]; /* the pose's, in the game's coordinates, as a bound point is */
    ag_term facing;
    const ag_term *registers; /* one for each component, in place of the instance's own; or NULL */
    ag_paces *paces;          /* for `integral` */
} ag_variables;

typedef struct ag_expression {
    ag_term terms[4]; /* always finite */
    int width;
    uint64_t reads[4]; /* for each of `terms`; bit n: register component n */
    uint64_t places;   /* the components that are not merely numbers which scale, mix or choose vectors */
    bool uses_clock;   /* `time`, `age`, `life` or `integral` */
    bool uses_random;
} ag_expression;

/* Only the effect's constants are read. On failure, `error` has no file and its `column` counts from 1 in `text`. */
bool ag_expression_build(ag_graph *graph, const ag_effect_def *effect, const ag_variables *variables, const char *text,
                         ag_expression *result, ag_error *error);

/* Reads "c3" or "c3.zw": neighbouring components, in order. */
bool ag_parse_register(const char *text, int *first, int *count);

/* Whether a constant cannot have this name. */
bool ag_is_reserved_name(const char *name);

/* The effect's constant of that name, or NULL. */
const ag_constant_info *ag_named_constant(const ag_effect_def *effect, const char *name);

/* The better suggestion for `word` of the effect's constants and `best`, which may be NULL. */
const char *ag_nearest_constant(const ag_effect_def *effect, const char *word, const char *best);

#endif
