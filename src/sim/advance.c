#include "sim/advance.h"

#include "sim/flight.h"
#include "sim/triggers.h"

#include <float.h>
#include <string.h>

/* One step of the rows from `first` on. */
typedef struct pass {
    ag_step_context step;
    int first;
    bool is_cut; /* into several steps */
    bool moved_any[AG_MAX_WORKERS];
} pass;

/* Gives the set of a chunk's living rows that are dead by `then`, a split time. Returns whether there are any. */
static inline bool find_dead(const ag_pool *pool, const ag_machine *machine, const ag_word then[2], int first, int rows,
                             uint32_t *set) {
    AG_ASSERT(ag_pool_find(pool, AG_COLUMN_LIFETIME) == AG_COLUMN_LIFETIME);
    ag_pool_living(pool, first, rows, set);
    return machine->kernels->find_dead(pool->values + AG_COLUMN_BORN_HIGH, first, then, set, rows);
}

/* Those that will be dead by the end need not move, unless someone hears of what they do on the way. */
static void leave_out_dead(const ag_step_context *step, const ag_machine *machine, int first, int rows,
                           uint32_t *moving) {
    const ag_element *element = step->context->element;
    ag_ticks ago = ag_is_observed(element) ? step->back + AG_ONE_STEP(element->frame) : 0;
    ag_word then[2];
    uint32_t dead[AG_CHUNK / AG_BUNDLE];
    ag_split_time(step->context->simulation->now - (uint64_t)ago, &then[0], &then[1]);
    find_dead(&element->pool, machine, then, first, rows, dead);
    for (int bundle = 0; bundle < ag_bundles(rows); bundle++)
        moving[bundle] &= ~dead[bundle];
}

/* Returns whether any of the chunk's rows had to move. */
static bool move_chunk(const pass *all, ag_machine *machine, int first, int rows) {
    const ag_step_context *step = &all->step;
    const ag_element *element = step->context->element;
    const ag_compiled_element *compiled = &element->compiled;
    uint32_t moving[AG_CHUNK / AG_BUNDLE];
    ag_pool_living(&element->pool, first, rows, moving);
    if (all->is_cut && !(step->is_first && ag_is_observed(element)))
        leave_out_dead(step, machine, first, rows, moving);
    if (ag_next_row(moving, 0, rows) == rows)
        return false;
    const ag_program *program = ag_program_of(element, AG_PROGRAM_MOTION);
    ag_run_chunk(machine, program, &step->inputs, first, rows);
    ag_deflection *deflected = step->context->simulation->deflections.data;
    int count = ag_is_followed(element, compiled) ? ag_follow_step(step, machine, first, rows, moving, deflected) : 0;
    for (const uint8_t *column = compiled->moved; column < compiled->moved + compiled->moved_count; column++)
        ag_copy_rows(step->columns[*column] + first, ag_output(machine, program, AG_MOVED(*column)), rows);
    for (int i = 0; i < count; i++) {
        const ag_deflection *one = &deflected[i];
        for (int axis = 0; axis < 3; axis++) {
            step->columns[AG_COLUMN_TRAVEL + axis][one->row].real = ag_at3(one->travel, axis);
            step->columns[AG_COLUMN_VELOCITY + axis][one->row].real = ag_at3(one->velocity, axis);
        }
    }
    return true;
}

static void keep_starts(const ag_step_context *step, int first, int rows) {
    const ag_compiled_element *compiled = &step->context->element->compiled;
    for (int i = 0; i < compiled->start_count; i++)
        memcpy(step->starts[i] + first, step->columns[compiled->rewound[i]] + first, (size_t)rows * sizeof(ag_word));
}

static void advance_rows(void *job, int worker, int from, int to) {
    pass *all = job;
    const ag_context *context = all->step.context;
    const ag_element *element = context->element;
    ag_machine *machine = &context->workspace->machines[worker];
    for (int offset = from; offset < to; offset += AG_CHUNK) {
        int first = all->first + offset, rows = AG_MIN(AG_CHUNK, to - offset);
        if (all->step.is_first)
            keep_starts(&all->step, first, rows);
        if (element->compiled.moved_count > 0 && move_chunk(all, machine, first, rows))
            all->moved_any[worker] = true;
        if (all->step.back == 0 && !element->compiled.remade)
            find_dead(&element->pool, machine, context->simulation->globals + AG_GLOBAL_NOW_HIGH, first, rows,
                      context->workspace->marks.data + offset / AG_BUNDLE);
    }
}

static void bury(ag_context *context, int first) {
    ag_pool *pool = &context->element->pool;
    ag_emitter *emitters = context->element->emitters;
    int parts_place = ag_pool_find(pool, AG_COLUMN_PART), bundles = ag_bundles(pool->tail - first), count = pool->count;
    ag_operand owners = ag_read_column(pool, AG_COLUMN_OWNER);
    ag_operand parts = parts_place < 0 ? (ag_operand){&(ag_word){0}, 0} : ag_pool_read(pool, parts_place);
    const uint32_t *deaths = context->workspace->marks.data;
    for (int bundle = 0, start = first; bundle < bundles; bundle++, start += AG_BUNDLE) {
        if (!deaths[bundle])
            continue;
        ag_pool_fell_bundle(pool, start, deaths[bundle]);
        for (uint32_t bits = deaths[bundle]; bits; bits &= bits - 1) {
            int row = start + ag_lowest_bit(bits);
            emitters[ag_at(owners, row).whole].alive -= !(ag_at(parts, row).bits & AG_LATER_PART);
        }
    }
    context->simulation->items -= count - pool->count;
}

static int count_steps(const ag_context *context, bool newborn) {
    ag_ticks frame = context->effect->frame,
             longest = newborn ? context->simulation->births.oldest : context->longest_dt;
    if (!context->element->compiled.stepped || !ag_is_cut(frame, longest, newborn))
        return 1;
    return (int)AG_MIN(longest / frame + 1, AG_MAX_STEPS);
}

/* Steps count back from the end of the update, so that an item's steps do not depend on how many others need. All
 * rows take one step before any takes the next, so that the order of what happens does not depend on their chunks. */
static void run_all_steps(pass *all, int steps, int rows) {
    ag_context *context = all->step.context;
    ag_word *globals = context->simulation->globals;
    ag_ticks frame = context->effect->frame;
    /* Following calls the game and adds to lists, so it stays on this thread. */
    int workers =
        ag_is_followed(context->element, &context->element->compiled) ? 1 : ag_count_workers(context->workspace, rows);
    for (int left = steps - 1; left >= 0; left--) {
        all->step.back = frame * left;
        all->step.is_first = left == steps - 1;
        globals[AG_GLOBAL_BACK].real = (float)all->step.back;
        globals[AG_GLOBAL_LONGEST].real = left == AG_MAX_STEPS - 1 ? FLT_MAX : (float)frame;
        for (int worker = 0; worker < workers; worker++)
            all->moved_any[worker] = false;
        ag_share_rows(context->workspace, workers, rows, advance_rows, all);
        bool moved_any = false;
        for (int worker = 0; worker < workers; worker++)
            moved_any |= all->moved_any[worker];
        /* Once all are dead, only the last step is left to take, which marks them. */
        left = moved_any ? left : AG_MIN(left, 1);
    }
}

static AG_NEVER_INLINE void move_and_age(ag_context *context, int first, bool newborn) {
    ag_element *element = context->element;
    ag_pool *pool = &element->pool;
    const ag_compiled_element *compiled = &element->compiled;
    int rows = pool->tail - first, steps = count_steps(context, newborn);
    if (newborn && element->wanted_triggers)
        ag_trigger_rows(context, AG_ON_BIRTH, first, NULL);

    ag_word *columns[AG_COLUMN_COUNT];
    pass all; /* not cleared, since that takes as long as a small element does */
    all.step.context = context;
    all.step.newborn = newborn;
    all.step.columns = columns;
    all.first = first;
    all.is_cut = steps > 1;
    for (int i = 0; i < compiled->moved_count; i++)
        columns[compiled->moved[i]] = ag_write_column(pool, compiled->moved[i]);
    for (int i = 0; i < compiled->start_count; i++)
        all.step.starts[i] = ag_pool_write(pool, compiled->first_start + i);
    bool dies = compiled->collides && ag_choice(element, AG_COLLISION) == AG_COLLISION_DIE;
    bool counts_hits = compiled->collides && ag_wants_triggers(element, AG_ON_COLLISION);
    all.step.lifetimes = dies ? ag_write_column(pool, AG_COLUMN_LIFETIME) : NULL;
    all.step.hits = counts_hits ? ag_write_column(pool, AG_COLUMN_HITS) : NULL;
    context->simulation->globals[AG_GLOBAL_NEWBORN].real = newborn;
    ag_set_element_inputs(&all.step.inputs, context);
    ag_share_instances(&all.step.inputs, context->workspace, element, ag_program_of(element, AG_PROGRAM_MOTION), rows);
    run_all_steps(&all, steps, rows);
    if (compiled->remade)
        return;
    if (element->wanted_triggers)
        ag_trigger_rows(context, AG_ON_DEATH, first, context->workspace->marks.data);
    bury(context, first);
}

void ag_advance(ag_context *context, int first, bool newborn) {
    const ag_element *element = context->element;
    const ag_pool *pool = &element->pool;
    ag_workspace *workspace = context->workspace;
    int rows = pool->tail - first;
    if (rows == 0)
        return;
    AG_ASSERT(first >= pool->head && (element->compiled.remade || ag_bundles(rows) <= workspace->marks.capacity));
    const ag_word *now = context->simulation->globals + AG_GLOBAL_NOW_HIGH;
    if (element->compiled.moved_count > 0 || element->wanted_triggers || rows > AG_CHUNK)
        move_and_age(context, first, newborn);
    else if (find_dead(pool, workspace->machines, now, first, rows, workspace->marks.data))
        bury(context, first);
}
