#include "elements/advance.h"

#include "elements/collision.h"

#include <float.h>
#include <string.h>

/* The most steps that one update is cut into. The first takes all the time that is left over. */
#define MAX_STEPS 1024

typedef struct pass {
    ag_work *work;
    ag_inputs inputs;
    int first;
    int steps;
    bool is_observed; /* by sub-emitters or the game, so that even the dying must be moved */
    ag_word *moved[AG_MOST_MOVED];
} pass;

void ag_add_trigger(ag_work *work, int on, ag_trigger trigger) {
    ag_sim *sim = work->sim;
    bool has_room = work->element->triggers[on].count < sim->desc->max_items;
    ag_trigger *added = has_room ? AG_PUSH(sim->memory, work->element->triggers[on]) : NULL;
    if (added)
        *added = trigger;
    else
        sim->dropped_items++;
}

static bool is_empty(const uint32_t *set, int rows) {
    return ag_next_row(set, 0, rows) == rows;
}

/* Steps count back from the end of the update, so that an item's steps do not depend on how many others need. */
static void begin_step(const pass *all, ag_machine *machine, ag_word *globals, const ag_inputs *inputs, int step) {
    float frame = (float)all->work->effect->frame;
    globals[AG_GLOBAL_BACK].real = frame * (float)step;
    globals[AG_GLOBAL_LONGEST].real = step == MAX_STEPS - 1 ? FLT_MAX : frame;
    ag_run_begin(machine, &all->work->element->recipe.motion.items, inputs);
}

/* The steps after this one find all of these items dead, and would not move them. */
static int last_step(const pass *all, const uint32_t *set, int first, int rows) {
    ag_ticks frame = all->work->effect->frame, step = all->steps - 1;
    AG_EACH_ROW(i, set, 0, step > 0 ? rows : 0) {
        ag_ticks lifetime = (ag_ticks)ag_at(all->inputs.columns[AG_COLUMN_LIFETIME], first + i).real;
        ag_ticks dead_for = ag_age(&all->inputs, first + i) - lifetime;
        step = AG_MIN(step, (dead_for - AG_ONE_STEP(frame)) / frame);
    }
    return (int)AG_MAX(step, 0);
}

static void advance_rows(void *context, int worker, int from, int to) {
    const pass *all = context;
    ag_sim *sim = all->work->sim;
    const ag_recipe *recipe = &all->work->element->recipe;
    const ag_stage *stage = &recipe->motion.items;
    ag_machine *machine = &sim->machines[worker];
    ag_word globals[AG_GLOBAL_COUNT];
    ag_inputs inputs = all->inputs;
    inputs.globals = memcpy(globals, sim->globals, sizeof globals);
    bool begun = false;

    for (int offset = from; offset < to; offset += AG_CHUNK) {
        int first = all->first + offset, rows = AG_MIN(AG_CHUNK, to - offset);
        uint32_t *deaths = sim->marks.data + offset / AG_GROUP;
        uint32_t moving[AG_CHUNK / AG_GROUP], survivors[AG_CHUNK / AG_GROUP];
        ag_pool_living(&all->work->element->pool, first, rows, deaths);
        memcpy(moving, deaths, (size_t)ag_groups(rows) * sizeof *moving);
        memcpy(survivors, deaths, (size_t)ag_groups(rows) * sizeof *moving);
        if (!recipe->remade) {
            const ag_operand *columns = inputs.columns;
            const ag_operand life[3] = {ag_from_row(columns[AG_COLUMN_BORN_HIGH], first),
                                        ag_from_row(columns[AG_COLUMN_BORN_LOW], first),
                                        ag_from_row(columns[AG_COLUMN_LIFETIME], first)};
            machine->kernels->expire(life, globals + AG_GLOBAL_NOW_HIGH, survivors, rows);
        }
        bool moves = recipe->moved_count > 0 && !is_empty(all->is_observed ? moving : survivors, rows);
        for (int step = all->steps - 1, last = moves ? last_step(all, moving, first, rows) : all->steps; step >= last;
             step--) {
            if (!begun || all->steps > 1)
                begin_step(all, machine, globals, &inputs, step);
            begun = true;
            ag_run_chunk(machine, stage, &inputs, first, rows);
            if (recipe->collides)
                ag_collide(all->work, machine, &inputs, first, rows, moving, all->moved);
            for (int i = recipe->collides ? AG_COLLIDED_COLUMNS : 0; i < recipe->moved_count; i++)
                ag_copy_rows(all->moved[i] + first, ag_output(machine, stage, AG_MOTION_MOVED + i), rows);
            if (is_empty(moving, rows))
                break;
        }
        for (int group = 0; group < ag_groups(rows); group++)
            deaths[group] &= ~(survivors[group] & moving[group]);
    }
}

static ag_trigger make_trigger(const ag_work *work, const ag_inputs *inputs, int row, int on, bool newborn) {
    ag_trigger trigger = {.owner = ag_at(inputs->columns[AG_COLUMN_OWNER], row).whole,
                          .key = ag_at(inputs->columns[AG_COLUMN_KEY], row).bits};
    ag_ticks age = ag_age(inputs, row), lifetime = (ag_ticks)ag_at(inputs->columns[AG_COLUMN_LIFETIME], row).real;
    ag_ticks earlier = newborn ? -1 : AG_MAX(age - work->instances[trigger.owner].dt, -1);
    trigger.age = on == AG_ON_BIRTH ? 0 : AG_MIN(age, lifetime);
    trigger.ago = age - trigger.age;
    trigger.flown = trigger.age - earlier;
    return trigger;
}

/* Tells sub-emitters of the rows in `set`, which counts from `first`, or of all the living if it is NULL. */
static void trigger_rows(ag_work *work, int on, int first, const uint32_t *set, bool newborn) {
    ag_element *element = work->element;
    if (!(element->wanted_triggers >> on & 1))
        return;
    ag_inputs inputs = ag_element_inputs(work);
    const ag_stage *stage = &element->recipe.locate.items;
    ag_run_begin(work->sim->machines, stage, &inputs);
    for (int start = first; start < element->pool.tail; start += AG_CHUNK) {
        int rows = AG_MIN(AG_CHUNK, element->pool.tail - start);
        uint32_t living[AG_CHUNK / AG_GROUP];
        ag_pool_living(&element->pool, start, rows, living);
        const uint32_t *chosen = set ? set + (start - first) / AG_GROUP : living;
        if (is_empty(chosen, rows))
            continue;
        ag_operand located[6];
        ag_run_chunk(work->sim->machines, stage, &inputs, start, rows);
        ag_get_outputs(work->sim->machines, stage, located);
        AG_EACH_ROW(i, chosen, 0, rows) {
            ag_trigger trigger = make_trigger(work, &inputs, start + i, on, newborn);
            for (int axis = 0; axis < 3; axis++) {
                trigger.position[axis] = ag_at(located[axis], i).real;
                trigger.velocity[axis] = ag_at(located[3 + axis], i).real;
            }
            if (on != AG_ON_FLIGHT || trigger.flown > 0)
                ag_add_trigger(work, on, trigger);
        }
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
    ag_ticks longest_whole = AG_ONE_STEP(frame);
    if (!work->element->recipe.stepped || (!newborn && (float)longest <= (float)longest_whole))
        return 1;
    return (int)AG_MIN(longest / frame + 1, MAX_STEPS);
}

void ag_advance(ag_work *work, int first, bool newborn) {
    ag_sim *sim = work->sim;
    ag_element *element = work->element;
    const ag_recipe *recipe = &element->recipe;
    int rows = element->pool.tail - first;
    if (rows == 0)
        return;
    if (newborn)
        trigger_rows(work, AG_ON_BIRTH, first, NULL, true);

    pass all = {.work = work, .first = first, .steps = count_steps(work, newborn)};
    all.is_observed = element->wanted_triggers || ag_choice(element, AG_COLLISION_EVENTS);
    for (int i = 0; i < recipe->moved_count; i++)
        all.moved[i] = ag_pool_write(&element->pool, ag_pool_find(&element->pool, recipe->moved[i]));
    if (recipe->collides && ag_choice(element, AG_COLLISION) == AG_COLLISION_DIE)
        ag_pool_write(&element->pool, ag_pool_find(&element->pool, AG_COLUMN_LIFETIME));
    sim->globals[AG_GLOBAL_NEWBORN].real = newborn;
    all.inputs = ag_element_prepare(work, &recipe->motion);
    /* Collisions call the game and add to lists, so they stay on this thread. */
    ag_sim_parallel(sim, recipe->collides ? 1 : ag_sim_workers(sim, rows), rows, advance_rows, &all);

    trigger_rows(work, AG_ON_FLIGHT, first, NULL, newborn);
    trigger_rows(work, AG_ON_DEATH, first, sim->marks.data, newborn);
    bury(work, first);
}
