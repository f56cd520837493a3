/* Programs: a graph's terms as steps, each one pass over a chunk of rows that stays in the cache. */
#pragma once

#include "formula/graph.h"
#include "formula/kernels.h"

/* One term of the graph, with the steps that give its inputs. */
typedef struct ag_step {
    ag_op op;
    bool is_leaf;  /* as ag_ops says, which spares the machine a look there */
    int inputs[4]; /* earlier steps; step 0 is always zero */
    ag_word value; /* as in ag_operation */
    int table_size;
    int column; /* of the machine, for its result */
} ag_step;

/* The steps for one sort of row, instances or items, in the order that they run. Those before `setup_end` are the same
 * for every row, and run once. Those before `early_end` give the early outputs, by which a caller may skip the rest. */
typedef struct ag_stage {
    ag_step *steps;
    int *outputs; /* the step that gives each */
    int step_count, setup_end, early_end, output_count, column_count;
    const ag_word *tables;
} ag_stage;

/* Some of a graph's terms, ready to run after the graph is gone. It has two stages, so that what is the same for all of
 * an instance's items is worked out once for the instance. */
typedef struct ag_program {
    ag_stage instances; /* runs first, over the instances; its outputs are the other's AG_OP_SHARED */
    ag_stage items;
    int shared_columns; /* how many of the instance stage's outputs can differ between instances */
} ag_program;

typedef enum ag_program_form {
    AG_FOR_INSTANCES, /* no items: the outputs are the instance stage's */
    AG_FOR_ITEMS,     /* what does not vary by item is worked out once for each instance */
    AG_FOR_FEW_ITEMS  /* all in the item stage, for when most instances have no rows in the run */
} ag_program_form;

/* The terms that a program gives. The first `early_count` are its early outputs. */
typedef struct ag_outputs {
    const ag_term *terms;
    int count, early_count;
} ag_outputs;

/* `tables` is a lasting copy of the graph's. False if memory runs out. */
bool ag_program_compile(ag_program *program, const ag_graph *graph, const ag_word *tables, ag_outputs outputs,
                        ag_program_form form, ag_arena *arena);
