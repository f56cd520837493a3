/* Programs: a graph's terms as steps, each one pass over a chunk of rows that stays in the cache. */
#ifndef AG_FORMULA_PROGRAM_H
#define AG_FORMULA_PROGRAM_H

#include "formula/graph.h"
#include "formula/kernels.h"

typedef struct ag_step {
    ag_op op;
    int inputs[4]; /* earlier steps */
    ag_word value;
    int table_size;
    int column; /* of the machine, for its result */

} ag_step;

/* Steps before `setup_end` are the same for every row. Those before `early_end` give the early outputs. */
typedef struct ag_stage {
    ag_step *steps;
    int *outputs;
    int step_count, setup_end, early_end, output_count, column_count;
    const ag_word *tables;
} ag_stage;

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

typedef struct ag_outputs {
    const ag_term *terms;
    int count, early_count;
} ag_outputs;

/* `tables` is a lasting copy of the graph's. False if memory runs out. */
bool ag_program_compile(ag_program *program, const ag_graph *graph, const ag_word *tables, ag_outputs outputs,
                        ag_program_form form, ag_arena *arena);

#endif
