#include "formula/program.h"

#include <limits.h>
#include <string.h>

typedef enum phase {
    UNUSED,
    SETUP,
    EARLY,
    LATE
} phase;

/* What one compilation knows of a term. */
typedef struct note {
    phase phase;
    int step;
    int last_use; /* indexed by step, not by term */
    int spare;    /* likewise a stack of free columns */
} note;

typedef struct compiler {
    const ag_graph *graph;
    note *notes;
    ag_term *shared; /* where terms of the instance stage are cut off, or NULL to keep them */
    int shared_count;
} compiler;

static bool is_cut(const compiler *c, ag_term term) {
    return c->shared && c->graph->terms.data[term].rate == AG_PER_INSTANCE;
}

static void need(compiler *c, ag_term term, phase by) {
    phase *found = &c->notes[term].phase;
    by = c->graph->terms.data[term].rate <= AG_PER_RUN ? SETUP : by;
    *found = *found == UNUSED ? by : AG_MIN(*found, by);
}

/* Inputs always come before their users, so one pass backwards finds all that is needed. */
static int mark_needed(compiler *c, ag_outputs outputs) {
    int count = 0;
    memset(c->notes, 0, (size_t)c->graph->terms.count * sizeof *c->notes);
    need(c, AG_ZERO, SETUP);
    for (int i = 0; i < outputs.count; i++)
        need(c, outputs.terms[i], i < outputs.early_count ? EARLY : LATE);
    for (ag_term term = c->graph->terms.count - 1; term >= 0; term--) {
        if (c->notes[term].phase == UNUSED)
            continue;
        count++;
        for (int i = 0; i < 4 && !is_cut(c, term); i++)
            need(c, c->graph->terms.data[term].inputs[i], c->notes[term].phase);
    }
    return count;
}

static void add_steps(compiler *c, ag_stage *stage, phase wanted) {
    for (ag_term term = 0; term < c->graph->terms.count; term++) {
        if (c->notes[term].phase != wanted)
            continue;
        const ag_operation *from = &c->graph->terms.data[term];
        ag_step *step = &stage->steps[stage->step_count];
        c->notes[term].step = stage->step_count++;
        if (is_cut(c, term)) {
            *step = (ag_step){.op = AG_OP_SHARED, .value.whole = c->shared_count};
            c->shared[c->shared_count++] = term;
            continue;
        }
        *step = (ag_step){.op = from->op, .value = from->value, .table_size = from->table_size};
        for (int i = 0; i < 4; i++)
            step->inputs[i] = c->notes[from->inputs[i]].step;
    }
}

static bool needs_column(const ag_stage *stage, int step) {
    return step >= stage->setup_end && stage->steps[step].op != AG_OP_COLUMN;
}

/* A column is used again once its value has been read for the last time, so that few stay in the cache. */
static void assign_columns(note *notes, ag_stage *stage) {
    for (int step = 0; step < stage->step_count; step++)
        for (int i = 0; i < 4; i++)
            notes[stage->steps[step].inputs[i]].last_use = step;
    for (int i = 0; i < stage->output_count; i++)
        notes[stage->outputs[i]].last_use = INT_MAX;
    /* A product keeps its first input's column for as long as itself, and can then stand for it. */
    for (int step = stage->step_count - 1; step >= stage->setup_end; step--) {
        note *input = &notes[stage->steps[step].inputs[0]];
        if (stage->steps[step].op == AG_OP_MUL)
            input->last_use = AG_MAX(input->last_use, notes[step].last_use);
    }
    int spare_count = 0;
    for (int step = stage->setup_end; step < stage->step_count; step++) {
        for (int i = 0; i < 4; i++) {
            for (int input = stage->steps[step].inputs[i]; notes[input].last_use == step;
                 input = stage->steps[input].inputs[0]) {
                if (needs_column(stage, input))
                    notes[spare_count++].spare = stage->steps[input].column;
                notes[input].last_use = 0;
            }
        }
        if (needs_column(stage, step))
            stage->steps[step].column = spare_count ? notes[--spare_count].spare : stage->column_count++;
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
    stage->output_count = outputs.count;
    for (int i = 0; i < outputs.count; i++)
        stage->outputs[i] = c->notes[outputs.terms[i]].step;
    assign_columns(c->notes, stage);
    return true;
}

bool ag_program_compile(ag_program *program, const ag_graph *graph, const ag_word *tables, ag_outputs outputs,
                        ag_program_form form, ag_arena *arena) {
    *program = (ag_program){.instances.tables = tables, .items.tables = tables};
    if (outputs.count == 0)
        return true;
    size_t node_count = (size_t)graph->terms.count;
    note *notes = ag_alloc(graph->memory, node_count * (sizeof(note) + sizeof(ag_term)));
    if (!notes)
        return false;
    bool done = true;
    if (form != AG_FOR_INSTANCES) {
        compiler items = {graph, notes, form == AG_FOR_ITEMS ? (ag_term *)(notes + node_count) : NULL, 0};
        done = compile_stage(&items, &program->items, outputs, arena);
        outputs = (ag_outputs){items.shared, items.shared_count, 0};
    }
    done = done && compile_stage(&(compiler){graph, notes, NULL, 0}, &program->instances, outputs, arena);
    for (int i = 0; i < program->instances.output_count; i++)
        program->shared_columns += program->instances.outputs[i] >= program->instances.setup_end;
    ag_free(graph->memory, notes);
    return done;
}
