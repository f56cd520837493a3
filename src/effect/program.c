#include "effect/program.h"

#include <limits.h>
#include <string.h>

typedef enum phase {
    UNUSED,
    SETUP,
    EARLY,
    LATE
} phase;

/* What one compilation knows of a node. */
typedef struct note {
    phase phase;
    int step;
    int last_use; /* indexed by step, not by node */
    int spare;    /* likewise a stack of free columns */
} note;

typedef struct compiler {
    const ag_graph *graph;
    note *notes;
    ag_node *shared; /* where nodes of the instance stage are cut off, or NULL to keep them */
    int shared_count;
} compiler;

static bool is_cut(const compiler *c, ag_node node) {
    return c->shared && c->graph->nodes.data[node].rate == AG_PER_INSTANCE;
}

static void need(compiler *c, ag_node node, phase by) {
    phase *found = &c->notes[node].phase;
    by = c->graph->nodes.data[node].rate <= AG_PER_RUN ? SETUP : by;
    *found = *found == UNUSED ? by : AG_MIN(*found, by);
}

/* Inputs always come before their users, so one pass backwards finds all that is needed. */
static int mark_needed(compiler *c, ag_outputs outputs) {
    int count = 0;
    memset(c->notes, 0, (size_t)c->graph->nodes.count * sizeof *c->notes);
    need(c, AG_ZERO, SETUP);
    for (int i = 0; i < outputs.count; i++)
        need(c, outputs.nodes[i], i < outputs.early_count ? EARLY : LATE);
    for (ag_node node = c->graph->nodes.count - 1; node >= 0; node--) {
        if (c->notes[node].phase == UNUSED)
            continue;
        count++;
        for (int i = 0; i < 4 && !is_cut(c, node); i++)
            need(c, c->graph->nodes.data[node].inputs[i], c->notes[node].phase);
    }
    return count;
}

static void add_steps(compiler *c, ag_stage *stage, phase wanted) {
    for (ag_node node = 0; node < c->graph->nodes.count; node++) {
        if (c->notes[node].phase != wanted)
            continue;
        const ag_graph_node *from = &c->graph->nodes.data[node];
        ag_step *step = &stage->steps[stage->step_count];
        c->notes[node].step = stage->step_count++;
        if (is_cut(c, node)) {
            *step = (ag_step){.op = AG_OP_SHARED, .value.whole = c->shared_count};
            c->shared[c->shared_count++] = node;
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
        stage->outputs[i] = c->notes[outputs.nodes[i]].step;
    assign_columns(c->notes, stage);
    return true;
}

bool ag_program_compile(ag_program *program, const ag_graph *graph, const ag_word *tables, ag_outputs outputs,
                        ag_program_form form, ag_arena *arena) {
    *program = (ag_program){.instances.tables = tables, .items.tables = tables};
    if (outputs.count == 0)
        return true;
    size_t node_count = (size_t)graph->nodes.count;
    note *notes = ag_alloc(graph->memory, node_count * (sizeof(note) + sizeof(ag_node)));
    if (!notes)
        return false;
    bool done = true;
    if (form != AG_FOR_INSTANCES) {
        compiler items = {graph, notes, form == AG_FOR_ITEMS ? (ag_node *)(notes + node_count) : NULL, 0};
        done = compile_stage(&items, &program->items, outputs, arena);
        outputs = (ag_outputs){items.shared, items.shared_count, 0};
    }
    done = done && compile_stage(&(compiler){graph, notes, NULL, 0}, &program->instances, outputs, arena);
    for (int i = 0; i < program->instances.output_count; i++)
        program->shared_columns += program->instances.outputs[i] >= program->instances.setup_end;
    ag_free(graph->memory, notes);
    return done;
}
