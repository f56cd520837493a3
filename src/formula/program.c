#include "formula/program.h"

#include <limits.h>
#include <string.h>

/* When a stage works a term out. It is a scale: a term runs in the earliest phase that needs it. */
typedef enum phase {
    UNUSED = 0,
    SETUP = 1,
    EARLY = 2,
    LATE = 3
} phase;

/* Working space for compiling one stage. Each array has room for as many entries as the graph has terms. */
typedef struct compiler {
    const ag_graph *graph;
    int *phases, *steps; /* by term: its phase, and the step that gives it */
    int *last_uses;      /* by step: the last step that reads its column */
    int *free_columns;   /* a stack */
    ag_term *shared;     /* the terms that the item stage leaves to the instance stage; NULL if it leaves none */
    int shared_count;
} compiler;

static bool is_shared(const compiler *c, ag_term term) {
    return c->shared && c->graph->terms.data[term].rate == AG_PER_INSTANCE;
}

static void need(compiler *c, ag_term term, int by) {
    AG_ASSERT(term >= 0 && term < c->graph->terms.count);
    int *found = &c->phases[term];
    by = c->graph->terms.data[term].rate <= AG_PER_RUN ? SETUP : by;
    *found = *found == UNUSED ? by : AG_MIN(*found, by);
}

/* Inputs always come before their users, so one pass backwards finds all that is needed. */
static int mark_needed(compiler *c, ag_outputs outputs) {
    int count = 0;
    memset(c->phases, 0, (size_t)c->graph->terms.count * sizeof *c->phases);
    need(c, AG_ZERO, SETUP);
    for (int i = 0; i < outputs.count; i++)
        need(c, outputs.terms[i], i < outputs.early_count ? EARLY : LATE);
    for (ag_term term = c->graph->terms.count - 1; term >= 0; term--) {
        if (c->phases[term] == UNUSED)
            continue;
        count++;
        for (int i = 0; i < 4 && !is_shared(c, term); i++)
            need(c, c->graph->terms.data[term].inputs[i], c->phases[term]);
    }
    return count;
}

static void add_steps(compiler *c, ag_stage *stage, int wanted) {
    for (ag_term term = 0; term < c->graph->terms.count; term++) {
        if (c->phases[term] != wanted)
            continue;
        const ag_operation *from = &c->graph->terms.data[term];
        AG_ASSERT((wanted == SETUP) == (from->rate <= AG_PER_RUN));
        ag_step *step = &stage->steps[stage->step_count];
        c->steps[term] = stage->step_count++;
        if (is_shared(c, term)) {
            *step = (ag_step){.op = AG_OP_SHARED, .is_leaf = true, .value.whole = c->shared_count};
            c->shared[c->shared_count++] = term;
            continue;
        }
        *step = (ag_step){.op = from->op, .value = from->value, .table_size = from->table_size};
        step->is_leaf = ag_ops[from->op].input_count == 0;
        for (int i = 0; i < 4; i++)
            step->inputs[i] = c->steps[from->inputs[i]];
        AG_ASSERT(step->inputs[0] <= c->steps[term] && step->inputs[1] <= c->steps[term] &&
                  step->inputs[2] <= c->steps[term] && step->inputs[3] <= c->steps[term]);
    }
}

static bool needs_column(const ag_stage *stage, int step) {
    return step >= stage->setup_end && stage->steps[step].op != AG_OP_COLUMN;
}

/* A column is used again once its value has been read for the last time, so that few stay in the cache. */
static void assign_columns(compiler *c, ag_stage *stage) {
    memset(c->last_uses, 0, (size_t)stage->step_count * sizeof *c->last_uses);
    for (int step = 0; step < stage->step_count; step++)
        for (int i = 0; i < 4; i++)
            c->last_uses[stage->steps[step].inputs[i]] = step;
    for (int i = 0; i < stage->output_count; i++)
        c->last_uses[stage->outputs[i]] = INT_MAX;
    /* The machine skips a product by one and hands on its first input, so that input must last as long as the product.
     */
    for (int step = stage->step_count - 1; step >= stage->setup_end; step--) {
        int *last_use = &c->last_uses[stage->steps[step].inputs[0]];
        if (stage->steps[step].op == AG_OP_MUL)
            *last_use = AG_MAX(*last_use, c->last_uses[step]);
    }
    int free_count = 0;
    for (int step = stage->setup_end; step < stage->step_count; step++) {
        for (int i = 0; i < 4; i++) {
            for (int input = stage->steps[step].inputs[i]; c->last_uses[input] == step;
                 input = stage->steps[input].inputs[0]) {
                if (needs_column(stage, input))
                    c->free_columns[free_count++] = stage->steps[input].column;
                c->last_uses[input] = 0;
            }
        }
        if (needs_column(stage, step))
            stage->steps[step].column = free_count ? c->free_columns[--free_count] : stage->column_count++;
        AG_ASSERT(free_count >= 0 && free_count <= stage->column_count);
    }
}

static bool compile_stage(compiler *c, ag_stage *stage, ag_outputs outputs, ag_arena *arena) {
    if (outputs.count == 0)
        return true;
    stage->steps = ag_arena_alloc(arena, (size_t)mark_needed(c, outputs) * sizeof *stage->steps);
    stage->outputs = ag_arena_alloc(arena, (size_t)outputs.count * sizeof *stage->outputs);
    if (!stage->steps || !stage->outputs)
        return false;
    add_steps(c, stage, SETUP);
    stage->setup_end = stage->step_count;
    add_steps(c, stage, EARLY);
    stage->early_end = stage->step_count;
    add_steps(c, stage, LATE);
    AG_ASSERT(stage->steps[0].op == AG_OP_CONSTANT && stage->steps[0].value.bits == 0); /* what unused inputs read */
    stage->output_count = outputs.count;
    for (int i = 0; i < outputs.count; i++)
        stage->outputs[i] = c->steps[outputs.terms[i]];
    assign_columns(c, stage);
    return true;
}

bool ag_program_compile(ag_program *program, const ag_graph *graph, const ag_word *tables, ag_outputs outputs,
                        ag_program_form form, ag_arena *arena) {
    *program = (ag_program){.instances.tables = tables, .items.tables = tables};
    if (outputs.count == 0)
        return true;
    AG_ASSERT(!graph->failed && outputs.early_count <= outputs.count);
    size_t count = (size_t)graph->terms.count;
    int *words = ag_alloc(graph->memory, 5 * count * sizeof *words);
    if (!words)
        return false;
    compiler for_instances = {graph, words, words + count, words + 2 * count, words + 3 * count, NULL, 0};
    compiler for_items = for_instances;
    bool done = true;
    if (form != AG_FOR_INSTANCES) {
        for_items.shared = form == AG_FOR_ITEMS ? words + 4 * count : NULL;
        done = compile_stage(&for_items, &program->items, outputs, arena);
        outputs = (ag_outputs){for_items.shared, for_items.shared_count, 0};
    }
    done = done && compile_stage(&for_instances, &program->instances, outputs, arena);
    for (int i = 0; i < program->instances.output_count; i++)
        program->shared_columns += program->instances.outputs[i] >= program->instances.setup_end;
    ag_free(graph->memory, words);
    return done;
}
