#include "elements/sim.h"

#include "base/floats.h"

#include <math.h>

/* With a smaller share, waking a worker costs more than it saves. */
#define LEAST_SHARE 16384

void ag_sim_init(ag_sim *sim, ag_memory *memory, ag_store *store, const ag_world_desc *desc) {
    *sim = (ag_sim){.memory = memory, .store = store, .desc = desc, .blocks.memory = memory, .graph.memory = memory};
    ag_keep_spares(memory, true);
    sim->to_game[0] = sim->to_game[2] = desc->unit;
    sim->to_game[1] = desc->y_down ? -desc->unit : desc->unit;
    sim->workers = desc->jobs.parallel_for ? AG_MIN(AG_MAX(desc->jobs.workers, 1), AG_MAX_WORKERS) : 1;
    for (int i = 0; i < sim->workers; i++)
        sim->machines[i].kernels = ag_choose_kernels(desc->lanes);
}

void ag_sim_free(ag_sim *sim) {
    ag_memory *memory = sim->memory;
    ag_keep_spares(memory, false);
    for (int i = 0; i < sim->workers; i++)
        ag_machine_free(&sim->machines[i], memory);
    ag_blocks_free(&sim->blocks);
    ag_graph_free(&sim->graph);
    ag_shared_free(&sim->shared, memory);
    ag_free(memory, sim->events.data);
    ag_free(memory, sim->nursery.words.data);
    ag_free(memory, sim->nursery.expected.data);
    ag_free(memory, sim->nursery.spare.data);
    ag_free(memory, sim->columns.data);
    ag_free(memory, sim->outputs.data);
    ag_free(memory, sim->marks.data);
    ag_free(memory, sim->sweeps.data);
}

static void widen_stage(ag_stage *widest, const ag_stage *stage) {
    widest->step_count = AG_MAX(widest->step_count, stage->step_count);
    widest->output_count = AG_MAX(widest->output_count, stage->output_count);
    widest->column_count = AG_MAX(widest->column_count, stage->column_count);
}

void ag_widen(ag_program *widest, const ag_program *program) {
    widen_stage(&widest->instances, &program->instances);
    widen_stage(&widest->items, &program->items);
    widest->shared_columns = AG_MAX(widest->shared_columns, program->shared_columns);
}

/* A column takes about as much room as this many steps. */
static int64_t load_of(const ag_program *program) {
    return program->instances.step_count + program->items.step_count +
           (int64_t)(AG_CHUNK / AG_WIDEST) * (program->instances.column_count + program->items.column_count);
}

bool ag_sim_reserve(ag_sim *sim, const ag_recipe *recipe, ag_program *widest) {
    const ag_program *programs[] = {&recipe->schedule, &recipe->plan,         &recipe->pace,   &recipe->birth,
                                    &recipe->latch,    &recipe->motion,       &recipe->locate, &recipe->layer,
                                    &recipe->look,     &recipe->layered_look, &recipe->clocks};
    for (size_t i = 0; i < sizeof programs / sizeof(const ag_program *); i++)
        ag_widen(widest, programs[i]);
    sim->program_tide.highest = AG_MAX(sim->program_tide.highest, load_of(widest));
    if (!ag_shared_reserve(&sim->shared, sim->memory, widest, 1))
        return false;
    for (int worker = 0; worker < sim->workers; worker++)
        if (!ag_machine_reserve(&sim->machines[worker], sim->memory, widest))
            return false;
    int columns = AG_COLUMN_LATCH + recipe->latch_count;
    return AG_RESERVE(sim->memory, sim->columns, columns) && AG_RESERVE(sim->memory, sim->outputs, columns) &&
           AG_RESERVE(sim->memory, sim->nursery.words, AG_COLUMN_LATCH * AG_CHUNK_STRIDE) &&
           AG_RESERVE(sim->memory, sim->sweeps, recipe->collides ? AG_CHUNK : 0);
}

/* Each is made beside the old one, which stays if memory runs out. */
static void renew_machines(ag_sim *sim, const ag_program *widest) {
    for (ag_machine *machine = sim->machines; machine < sim->machines + sim->workers; machine++) {
        ag_machine fresh = {.kernels = machine->kernels};
        bool made = ag_machine_reserve(&fresh, sim->memory, widest);
        ag_machine_free(made ? machine : &fresh, sim->memory);
        if (made)
            *machine = fresh;
    }
}

void ag_sim_trim(ag_sim *sim, const ag_needs *needs) {
    ag_blocks_trim(&sim->blocks);
    AG_TRIM(sim->memory, sim->events, sim->events.count);
    AG_TRIM(sim->memory, sim->nursery.expected, 0);
    AG_TRIM(sim->memory, sim->nursery.spare, 0);
    AG_TRIM(sim->memory, sim->marks, ag_groups(needs->pool_rows));
    AG_TRIM(sim->memory, sim->shared.columns, needs->shared_words);
    if (ag_has_ebbed(sim->memory, &sim->program_tide, load_of(&needs->widest)))
        renew_machines(sim, &needs->widest);
    ag_graph_free(&sim->graph);
}

void ag_sim_set_now(ag_sim *sim, uint64_t now) {
    sim->now = now;
    ag_split_time(now, &sim->globals[AG_GLOBAL_NOW_HIGH], &sim->globals[AG_GLOBAL_NOW_LOW]);
}

void ag_sim_announce(ag_sim *sim, const ag_instance_state *instance, ag_event event, uint32_t which) {
    ag_happening *added = sim->events.count < AG_MAX_EVENTS ? AG_PUSH(sim->memory, sim->events) : NULL;
    if (!added) {
        sim->dropped_events++;
        return;
    }
    for (int i = 0; i < 3; i++) {
        event.position[i] *= sim->to_game[i];
        event.normal[i] *= copysignf(1, sim->to_game[i]);
    }
    event.instance = instance->handle;
    *added = (ag_happening){.event = event, .which = which, .seed = instance->seed, .chose_seed = instance->chose_seed};
    for (int i = 0; i < 3; i++)
        added->origin[i] = instance->pose.position[i] * sim->to_game[i];
}

int ag_sim_workers(const ag_sim *sim, int rows) {
    return AG_MAX(AG_MIN(sim->workers, rows / LEAST_SHARE), 1);
}

int ag_share_start(int rows, int workers, int worker) {
    int64_t chunks = (rows + AG_CHUNK - 1) / AG_CHUNK;
    return AG_MIN((int)(chunks * worker / workers) * AG_CHUNK, rows);
}

typedef struct job {
    ag_rows_fn *function;
    void *context;
    int rows, workers;
} job;

static void run_share(void *context, int worker) {
    const job *shared = context;
    ag_float_mode mode;
    ag_enter_floats(&mode);
    shared->function(shared->context, worker, ag_share_start(shared->rows, shared->workers, worker),
                     ag_share_start(shared->rows, shared->workers, worker + 1));
    ag_leave_floats(&mode);
}

void ag_sim_parallel(ag_sim *sim, int workers, int rows, ag_rows_fn *function, void *context) {
    job shared = {function, context, rows, workers};
    if (shared.workers > 1)
        sim->desc->jobs.parallel_for(sim->desc->jobs.user, run_share, &shared, shared.workers);
    else
        function(context, 0, 0, rows);
}
