#include "elements/advance.h"

#include "elements/flight.h"
#include "elements/triggers.h"

#include <float.h>
#include <string.h>

/* One step of the rows from `step.first` on. */
typedef struct pass {
    ag_step_context step;
    int first;
    bool is_cut; /* into several steps */
    bool moved_any[AG_MAX_WORKERS];
} pass;

/* Takes the rows that had died `ago` ticks before the end of the update out of a set. */
static void expire(const pass *all, const ag_machine *machine, ag_ticks ago, int first, int rows, uint32_t *set) {
    const ag_operand *columns = all->step.inputs.columns;
    const ag_operand life[3] = {ag_from_row(columns[AG_COLUMN_BORN_HIGH], first),
                                ag_from_row(columns[AG_COLUMN_BORN_LOW], first),
                                ag_from_row(columns[AG_COLUMN_LIFETIME], first)};
    ag_word then[2];
    ag_split_time(all->step.work->sim->now - (uint64_t)ago, &then[0], &then[1]);
    machine->kernels->expire(life, then, set, rows);
}

/* Returns whether any of the chunk's rows had to move. */
static bool move_chunk(const pass *all, ag_machine *machine, int first, int rows) {
    const ag_step_context *step = &all->step;
    const ag_element *element = step->work->element;
    const ag_recipe *recipe = &element->recipe;
    uint32_t moving[AG_CHUNK / AG_GROUP];
    ag_pool_living(&element->pool, first, rows, moving);
    /* Those that will be dead by the end need not move, unless someone hears of what they do on the way. */
    if (all->is_cut && !(step->is_first && ag_is_observed(element)))
        expire(all, machine, ag_is_observed(element) ? step->back + AG_ONE_STEP(step->inputs.frame) : 0, first, rows,
               moving);
    if (ag_next_row(moving, 0, rows) == rows)
        return false;
    ag_run_chunk(machine, &recipe->motion.items, &step->inputs, first, rows);
    int stored = ag_is_followed(element, recipe) ? ag_follow_step(step, machine, first, rows, moving) : 0;
    for (int i = stored; i < recipe->moved_count; i++)
        ag_copy_rows(step->moved[i] + first, ag_output(machine, &recipe->motion.items, AG_MOTION_MOVED + i), rows);
    return true;
}

static void advance_rows(void *context, int worker, int from, int to) {
    pass *all = context;
    ag_sim *sim = all->step.work->sim;
    const ag_element *element = all->step.work->element;
    ag_machine *machine = &sim->machines[worker];
    ag_run_begin(machine, &element->recipe.motion.items, &all->step.inputs);
    for (int offset = from; offset < to; offset += AG_CHUNK) {
        int first = all->first + offset, rows = AG_MIN(AG_CHUNK, to - offset);
        if (element->recipe.moved_count > 0 && move_chunk(all, machine, first, rows))
            all->moved_any[worker] = true;
        if (all->step.back > 0 || element->recipe.remade)
            continue;
        uint32_t *deaths = sim->marks.data + offset / AG_GROUP, survivors[AG_CHUNK / AG_GROUP];
        ag_pool_living(&element->pool, first, rows, deaths);
        memcpy(survivors, deaths, (size_t)ag_groups(rows) * sizeof *survivors);
        expire(all, machine, 0, first, rows, survivors);
        for (int group = 0; group < ag_groups(rows); group++)
            deaths[group] &= ~survivors[group];
    }
}

static void bury(ag_work *work, int first) {
    ag_pool *pool = &work->element->pool;
    ag_emitter *emitters = work->element->emitters;
    int extra_place = ag_pool_find(pool, AG_COLUMN_EXTRA), groups = ag_groups(pool->tail - first), count = pool->count;
    ag_operand owners = ag_pool_read(pool, 0);
    ag_operand extras = extra_place < 0 ? (ag_operand){&(ag_word){0}, 0} : ag_pool_read(pool, extra_place);
    const uint32_t *deaths = work->sim->marks.data;
    for (int group = 0, start = first; group < groups; group++, start += AG_GROUP) {
        if (!deaths[group])
            continue;
        ag_pool_remove_group(pool, start, deaths[group]);
        for (uint32_t bits = deaths[group]; bits; bits &= bits - 1) {
            int row = start + ag_lowest_bit(bits);
            emitters[ag_at(owners, row).whole].alive -= !ag_at(extras, row).bits;
        }
    }
    work->sim->items -= count - pool->count;
}

static int count_steps(const ag_work *work, bool newborn) {
    ag_ticks frame = work->effect->frame, longest = newborn ? work->sim->nursery.oldest : work->longest_dt;
    if (!work->element->recipe.stepped || !ag_is_cut(frame, longest, newborn))
        return 1;
    return (int)AG_MIN(longest / frame + 1, AG_MAX_STEPS);
}

/* Steps count back from the end of the update, so that an item's steps do not depend on how many others need. All
 * rows take one step before any takes the next, so that the order of what happens does not depend on their chunks. */
static void take_steps(pass *all, int steps, int rows) {
    ag_work *work = all->step.work;
    ag_word *globals = work->sim->globals;
    ag_ticks frame = work->effect->frame;
    /* Following calls the game and adds to lists, so it stays on this thread. */
    int workers = ag_is_followed(work->element, &work->element->recipe) ? 1 : ag_sim_workers(work->sim, rows);
    for (int left = steps - 1; left >= 0; left--) {
        all->step.back = frame * left;
        all->step.is_first = left == steps - 1;
        globals[AG_GLOBAL_BACK].real = (float)all->step.back;
        globals[AG_GLOBAL_LONGEST].real = left == AG_MAX_STEPS - 1 ? FLT_MAX : (float)frame;
        ag_sim_parallel(work->sim, workers, rows, advance_rows, all);
        bool moved_any = false;
        for (int worker = 0; worker < workers; worker++) {
            moved_any |= all->moved_any[worker];
            all->moved_any[worker] = false;
        }
        /* Once all are dead, only the last step is left to take, which marks them. */
        left = moved_any ? left : AG_MIN(left, 1);
    }
}

void ag_advance(ag_work *work, int first, bool newborn) {
    ag_element *element = work->element;
    ag_pool *pool = &element->pool;
    const ag_recipe *recipe = &element->recipe;
    int rows = pool->tail - first, steps = count_steps(work, newborn), told[AG_ON_COUNT];
    if (rows == 0)
        return;
    for (int on = 0; on < AG_ON_COUNT; on++)
        told[on] = element->triggers[on].count;
    if (newborn)
        ag_trigger_rows(work, AG_ON_BIRTH, first, NULL);

    pass all = {.step = {.work = work, .newborn = newborn}, .first = first, .is_cut = steps > 1};
    for (int i = 0; i < recipe->moved_count; i++)
        all.step.moved[i] = ag_pool_write(pool, ag_pool_find(pool, recipe->moved[i]));
    if (recipe->collides && ag_choice(element, AG_COLLISION) == AG_COLLISION_DIE)
        all.step.lifetimes = ag_pool_write(pool, ag_pool_find(pool, AG_COLUMN_LIFETIME));
    if (recipe->collides && ag_wants_triggers(element, AG_ON_COLLISION))
        all.step.hits = ag_pool_write(pool, ag_pool_find(pool, AG_COLUMN_HITS));
    work->sim->globals[AG_GLOBAL_NEWBORN].real = newborn;
    all.step.inputs = ag_element_prepare(work, &recipe->motion);
    take_steps(&all, steps, rows);
    if (recipe->remade)
        return;

    ag_trigger_rows(work, AG_ON_DEATH, first, work->sim->marks.data);
    for (int on = 0; on < AG_ON_COUNT; on++)
        ag_place_triggers(work, on, told[on]);
    bury(work, first);
}
