/* Formulas, built at load. Equal terms are shared and constants are folded, so a parameter that is left at its
 * default costs nothing at run time. program.h turns a graph into steps over columns. */
#pragma once

#include "base/memory.h"
#include "formula/range.h"

/* A value of a formula: the index of its operation in the graph. */
typedef int ag_term;

/* These two always exist. After memory runs out every call returns AG_ZERO, so check `failed` once, at the end. */
enum {
    AG_ZERO,
    AG_ONE
};

/* How often a term's value can differ. It is a scale: a term has the highest rate among its inputs. */
typedef enum ag_rate {
    AG_PER_EFFECT = 0,
    AG_PER_RUN = 1,
    AG_PER_INSTANCE = 2,
    AG_PER_ITEM = 3
} ag_rate;

/* How one term comes from earlier ones. */
typedef struct ag_operation {
    ag_op op;
    ag_term inputs[4]; /* AG_ZERO where unused */
    ag_word value;     /* a constant, a leaf's index, or where a table starts */
    int table_size;
    ag_rate rate;
    ag_range range;
    int epoch_depth; /* if it grows in a straight line with a clock's epochs, the longest way to them; else 0 */
} ag_operation;

/* All the formulas of one element, so that its programs share what they have in common. Each distinct operation stands
 * once, after its inputs, and so equal terms have equal numbers. Zero it and set `memory`, then call ag_graph_reset. */
typedef struct ag_graph {
    ag_memory *memory;
    AG_ARRAY(ag_operation) terms;
    AG_ARRAY(ag_word) tables;
    ag_term *buckets; /* a hash table of the terms */
    int bucket_count;
    AG_ARRAY(struct ag_pending) open; /* working space for reading an expression; the innermost is the last */
    bool failed;
} ag_graph;

/* Empties the graph and keeps its memory. */
void ag_graph_reset(ag_graph *graph);
void ag_graph_free(ag_graph *graph);

ag_term ag_number(ag_graph *graph, float value);
ag_term ag_bits(ag_graph *graph, uint32_t bits);
ag_term ag_leaf(ag_graph *graph, ag_op op, uint32_t index);
ag_term ag_op4(ag_graph *graph, ag_op op, ag_term a, ag_term b, ag_term c, ag_term d);

/* Room for two columns of `size` words, the second at `ag_table_stride(size)`. NULL if memory runs out. */
ag_word *ag_table_add(ag_graph *graph, int size, int *table);

/* For the table that was added last, once it is filled. If there is an equal one, drops it and returns that. */
int ag_table_share(ag_graph *graph, int table, int size);
ag_term ag_table_op(ag_graph *graph, ag_op op, int table, int size, ag_term a, ag_term b, ag_term c);

/* Whether the term is known at load. `value` may be NULL. */
bool ag_is_constant(const ag_graph *graph, ag_term term, float *value);

static inline ag_term ag_op1(ag_graph *graph, ag_op op, ag_term a) {
    return ag_op4(graph, op, a, AG_ZERO, AG_ZERO, AG_ZERO);
}

static inline ag_term ag_op2(ag_graph *graph, ag_op op, ag_term a, ag_term b) {
    return ag_op4(graph, op, a, b, AG_ZERO, AG_ZERO);
}

static inline ag_term ag_op3(ag_graph *graph, ag_op op, ag_term a, ag_term b, ag_term c) {
    return ag_op4(graph, op, a, b, c, AG_ZERO);
}

static inline ag_term ag_add(ag_graph *graph, ag_term a, ag_term b) {
    return ag_op2(graph, AG_OP_ADD, a, b);
}

static inline ag_term ag_sub(ag_graph *graph, ag_term a, ag_term b) {
    return ag_op2(graph, AG_OP_SUB, a, b);
}

static inline ag_term ag_mul(ag_graph *graph, ag_term a, ag_term b) {
    return ag_op2(graph, AG_OP_MUL, a, b);
}

/* Division by zero gives 0. */
static inline ag_term ag_div(ag_graph *graph, ag_term a, ag_term b) {
    return ag_op1(graph, AG_OP_FINITE, ag_op2(graph, AG_OP_DIV, a, b));
}

static inline ag_term ag_times(ag_graph *graph, ag_term a, float factor) {
    return ag_mul(graph, a, ag_number(graph, factor));
}

static inline ag_term ag_plus(ag_graph *graph, ag_term a, float addend) {
    return ag_add(graph, a, ag_number(graph, addend));
}

static inline ag_term ag_less(ag_graph *graph, ag_term a, ag_term b) {
    return ag_op2(graph, AG_OP_LESS, a, b);
}

static inline ag_term ag_select(ag_graph *graph, ag_term condition, ag_term yes, ag_term no) {
    return ag_op3(graph, AG_OP_SELECT, condition, yes, no);
}

static inline ag_term ag_saturate(ag_graph *graph, ag_term a) {
    return ag_op3(graph, AG_OP_CLAMP, a, AG_ZERO, AG_ONE);
}

static inline ag_term ag_lerp(ag_graph *graph, ag_term from, ag_term to, ag_term share) {
    ag_term gap = ag_sub(graph, to, from);
    return ag_add(graph, ag_mul(graph, gap, share), from);
}

/* From 0 to 1 as `t` goes from 0 to 1, and level at both ends. */
static inline ag_term ag_smooth(ag_graph *graph, ag_term t) {
    ag_term square = ag_mul(graph, t, t);
    return ag_mul(graph, square, ag_plus(graph, ag_times(graph, t, -2), 3));
}
