/* Hot reload: moves what is playing from one version of an effect to the next. */
#include "elements/playback.h"

#include <string.h>

/* Items can only carry on where their columns mean the same. */
static ag_element *find_match(const ag_element *element, ag_playback *old) {
    AG_EACH_ELEMENT(other, old) {
        if (other->name_hash == element->name_hash && !strcmp(other->def->name, element->def->name))
            return other->def->kind == element->def->kind &&
                           ag_choice(other, AG_SPACE) == ag_choice(element, AG_SPACE) &&
                           ag_choice(other, AG_FORM) == ag_choice(element, AG_FORM)
                       ? other
                       : NULL;
    }
    return NULL;
}

/* The place of the old pool's column that holds what column `id` of the new one should, or -1. */
static int find_column(const ag_element *element, int id, const ag_element *old) {
    uint32_t identity = element->pool.columns[ag_pool_find(&element->pool, id)].identity;
    for (int place = 0; place < old->pool.column_count; place++)
        if (old->pool.columns[place].identity == identity)
            return place;
    return -1;
}

static void copy_items(ag_element *element, const ag_element *old) {
    ag_pool *pool = &element->pool;
    int rows = old->pool.tail - old->pool.head;
    pool->tail = rows;
    pool->count = old->pool.count;
    ag_pool_living(&old->pool, old->pool.head, rows, pool->living);
    for (int place = 0; place < pool->column_count; place++) {
        ag_pool_column *column = &pool->columns[place];
        int from = find_column(element, column->id, old);
        ag_word unturned = {.real = column->id == AG_COLUMN_ORIENTATION + 3};
        ag_spread(column->single, from < 0 ? unturned : old->pool.columns[from].single[0]);
        if (from >= 0 && old->pool.columns[from].varies)
            ag_copy_rows(ag_pool_write(pool, place), ag_from_row(ag_pool_read(&old->pool, from), old->pool.head), rows);
    }
}

/* Moves ballistic particles' columns from their births to the present, or with a `direction` of -1 back. */
static void fly(ag_work *work, const ag_recipe *recipe, float direction) {
    ag_pool *pool = &work->element->pool;
    for (int axis = 0; recipe->ballistic && axis < 3; axis++) {
        ag_word *positions = ag_pool_write(pool, ag_pool_find(pool, AG_COLUMN_POSITION + axis));
        ag_word *velocities = ag_pool_write(pool, ag_pool_find(pool, AG_COLUMN_VELOCITY + axis));
        ag_inputs inputs = ag_element_inputs(work);
        for (int row = 0; row < pool->tail; row++) {
            float time = direction * ag_seconds(AG_MAX(ag_age(&inputs, row), 0));
            positions[row].real += (velocities[row].real + recipe->gravity[axis] / 2 * time) * time;
            velocities[row].real += recipe->gravity[axis] * time;
        }
    }
}

static bool fly_alike(const ag_recipe *a, const ag_recipe *b) {
    return a->ballistic == b->ballistic && a->gravity[0] == b->gravity[0] && a->gravity[1] == b->gravity[1] &&
           a->gravity[2] == b->gravity[2];
}

/* Items that are older than a latch take the present value. */
static void fill_new_latches(ag_work *work, const ag_element *old) {
    ag_element *element = work->element;
    const ag_stage *stage = &element->recipe.latch.items;
    for (int latch = 0; latch < element->recipe.latch_count; latch++) {
        if (find_column(element, AG_COLUMN_LATCH + latch, old) >= 0)
            continue;
        ag_word *values = ag_pool_write(&element->pool, ag_pool_find(&element->pool, AG_COLUMN_LATCH + latch));
        ag_inputs inputs = ag_element_inputs(work);
        ag_run_begin(work->sim->machines, stage, &inputs);
        for (int first = 0; first < element->pool.tail; first += AG_CHUNK) {
            int rows = AG_MIN(AG_CHUNK, element->pool.tail - first);
            ag_run_chunk(work->sim->machines, stage, &inputs, first, rows);
            ag_copy_rows(values + first, ag_output(work->sim->machines, stage, latch), rows);
        }
    }
}

static int copy_history(ag_blocks *blocks, int history) {
    int size = history ? blocks->all.data[history - 1].size : 0, copy = history ? ag_block_take(blocks, size) : 0;
    if (copy)
        memcpy(ag_block_data(blocks, copy), ag_block_data(blocks, history), (size_t)size);
    return copy;
}

/* New clones start from the poses that others have recorded. */
static void join(ag_element *element, ag_playback *from, ag_sim *sim) {
    const ag_element *recorder = NULL;
    AG_EACH_ELEMENT(other, from) {
        recorder = element->def->kind == AG_KIND_CLONES && other->def->kind == AG_KIND_CLONES ? other : recorder;
    }
    for (int row = 0; row < from->instances.count; row++) {
        element->emitters[row] = (ag_emitter){.joining = true, .spent = element->parent != NULL};
        if (recorder)
            element->emitters[row].block = copy_history(&sim->blocks, recorder->emitters[row].block);
    }
}

static void carry_on(ag_element *element, ag_element *old, int rows) {
    for (int row = 0; row < rows; row++) {
        element->emitters[row] = old->emitters[row];
        element->emitters[row].spent = element->parent != NULL;
        old->emitters[row].block = 0;
    }
}

/* For each component of the new registers, the old one that bore its name, or -1. */
static void trace_names(const ag_effect_def *to, const ag_effect_def *from, int sources[AG_COMPONENT_COUNT]) {
    for (int i = 0; i < AG_COMPONENT_COUNT; i++)
        sources[i] = -1;
    for (const ag_constant_info *now = to->constants; now < to->constants + to->constant_count; now++)
        for (const ag_constant_info *was = from->constants; was < from->constants + from->constant_count; was++)
            for (int i = 0; i < AG_MIN(now->count, was->count) && !strcmp(now->name, was->name); i++)
                sources[now->first + i] = was->first + i;
}

static void move_registers(ag_instance_state *to, const ag_instance_state *from, const float *defaults,
                           const int *sources) {
    to->set_by_name = 0;
    for (int i = 0; i < AG_COMPONENT_COUNT; i++) {
        uint64_t bit = (uint64_t)1 << i;
        if (sources[i] >= 0 && from->set_by_name >> sources[i] & 1) {
            to->registers[i] = from->registers[sources[i]];
            to->set_by_name |= bit;
            to->set_by_number &= ~bit;
        } else if (!(from->set_by_number & bit)) {
            to->registers[i] = defaults[i];
        }
    }
}

static void move_instances(ag_playback *to, ag_playback *from) {
    int sources[AG_COMPONENT_COUNT];
    trace_names(to->def, from->def, sources);
    for (int row = 0; row < from->instances.count; row++) {
        ag_instance_state *instance = &to->instances.data[row], *old = &from->instances.data[row];
        *instance = *old;
        move_registers(instance, old, to->def->registers, sources);
        instance->stage = old->stage == AG_RESTING ? AG_PLAYING : old->stage; /* it may have more to show now */
        old->parts = 0;
    }
    to->instances.count = from->instances.count;
    to->gone = from->gone;
    to->handle = from->handle;
    to->joining = true;
}

bool ag_playback_migrate(ag_playback *to, ag_playback *from, ag_sim *sim) {
    if (!ag_playback_reserve(to, sim, from->instances.count))
        return false;
    AG_EACH_ELEMENT(element, to) {
        const ag_element *old = find_match(element, from);
        int rows = old ? old->pool.tail - old->pool.head : 0;
        if (!ag_pool_reserve(&element->pool, sim->memory, rows + rows / 2))
            return false;
    }
    move_instances(to, from);
    AG_EACH_ELEMENT(element, to) {
        if (!find_match(element, from))
            join(element, from, sim);
    }
    AG_EACH_ELEMENT(element, to) {
        ag_element *old = find_match(element, from);
        if (old)
            carry_on(element, old, from->instances.count);
        if (!old || old->pool.count == 0)
            continue;
        copy_items(element, old);
        sim->items += element->pool.count;
        ag_work work = ag_work_on(to, sim, element);
        fill_new_latches(&work, old);
        if (!fly_alike(&old->recipe, &element->recipe)) {
            fly(&work, &old->recipe, 1);
            fly(&work, &element->recipe, -1);
        }
    }
    return true;
}
