#include "elements/element.h"

#include "elements/advance.h"
#include "elements/nursery.h"
#include "elements/schedule.h"

ag_inputs ag_element_inputs(ag_work *work) {
    ag_sim *sim = work->sim;
    const ag_pool *pool = &work->element->pool;
    for (int place = 0; place < pool->column_count; place++)
        sim->columns.data[pool->columns[place].id] = ag_pool_read(pool, place);
    return (ag_inputs){.globals = sim->globals,
                       .instances = {work->instances, sizeof(ag_instance_state)},
                       .emitters = {work->element->emitters, sizeof(ag_emitter)},
                       .paced_clocks = {work->element->timing, ag_timing_stride(work->element)},
                       .clock_count = (size_t)work->element->recipe.clock_count,
                       .frame = work->effect->frame,
                       .columns = sim->columns.data};
}

ag_inputs ag_element_prepare(ag_work *work, const ag_program *program) {
    ag_inputs inputs = ag_element_inputs(work);
    inputs.shared = ag_run_instances(work->sim->machines, &work->sim->shared, program, inputs, work->instance_count);
    return inputs;
}

static void emit(ag_work *work) {
    work->plan = ag_element_prepare(work, &work->element->recipe.plan).shared;
    work->sim->nursery.appended = 0;
    work->sim->nursery.oldest = 0;
    work->element->kind->emit(work);
    ag_flush_births(work);
}

static void carry_columns(ag_pool *pool, int from, int to) {
    for (int place = 0; place < pool->column_count; place++) {
        const ag_pool_column *column = &pool->columns[place];
        bool is_sum = column->id >= AG_COLUMN_SPUN && column->id <= AG_COLUMN_PLAYED;
        if (column->varies && (is_sum || column->id >= AG_COLUMN_LATCH))
            ag_pool_write(pool, place)[to] = ag_at(ag_pool_read(pool, place), from);
    }
}

/* Hands what an item has gathered to the item that is made in its place. Both lots are in order of instance, and
 * an instance's items come in the same order each time. */
static void carry_over(ag_pool *pool, int first_new) {
    ag_operand owners = ag_pool_read(pool, 0), keys = ag_pool_read(pool, ag_pool_find(pool, AG_COLUMN_KEY));
    int old = pool->head;
    for (int row = first_new; row < pool->tail; row++) {
        int owner = ag_at(owners, row).whole;
        while ((old = ag_next_row(pool->living, old, first_new)) < first_new && ag_at(owners, old).whole < owner)
            old++;
        AG_EACH_ROW(match, pool->living, old, first_new) {
            if (ag_at(owners, match).whole != owner)
                break;
            if (ag_at(keys, match).bits == ag_at(keys, row).bits) {
                carry_columns(pool, match, row);
                old = match + 1;
                break;
            }
        }
    }
}

static void remake(ag_work *work) {
    ag_pool *pool = &work->element->pool;
    const ag_recipe *recipe = &work->element->recipe;
    int others = work->sim->items - pool->count;
    if (recipe->latch_count == 0 && recipe->moved_count == 0)
        ag_pool_empty(pool);
    emit(work);
    int first_new = pool->tail - work->sim->nursery.appended;
    if (first_new > pool->head)
        carry_over(pool, first_new);
    AG_EACH_ROW(row, pool->living, pool->head, first_new) {
        ag_pool_remove(pool, row);
    }
    work->sim->items = others + pool->count;
    if (recipe->moved_count > 0)
        ag_advance(work, first_new, false);
}

void ag_element_update(ag_work *work) {
    ag_element *element = work->element;
    for (int on = 0; on < AG_ON_COUNT; on++)
        element->triggers[on].count = 0;
    ag_schedule(work);
    if (element->recipe.remade) {
        remake(work);
    } else {
        /* Deaths come first, since they make room for births. */
        ag_advance(work, element->pool.head, false);
        emit(work);
        ag_advance(work, element->pool.tail - work->sim->nursery.appended, true);
    }
}

void ag_element_disturb(ag_work *work, ag_ticks world_dt) {
    ag_pool *pool = &work->element->pool;
    if (work->element->recipe.remade || pool->count == 0)
        return;
    ag_word *high = ag_pool_write(pool, ag_pool_find(pool, AG_COLUMN_BORN_HIGH));
    ag_word *low = ag_pool_write(pool, ag_pool_find(pool, AG_COLUMN_BORN_LOW));
    ag_operand owners = ag_pool_read(pool, 0);
    AG_EACH_ROW(row, pool->living, pool->head, pool->tail) {
        int owner = ag_at(owners, row).whole;
        const ag_instance_state *instance = &work->instances[owner];
        if (instance->calls & (AG_CALL_CLEAR | AG_CALL_DESTROY)) {
            ag_kill(work, row, owner, true);
            work->element->emitters[owner].alive = 0;
        } else if (instance->dt != world_dt) {
            uint64_t born = (uint64_t)high[row].bits << 24 | low[row].bits;
            ag_split_time(born + (uint64_t)(world_dt - instance->dt), &high[row], &low[row]);
        }
    }
}
