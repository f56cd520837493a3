#include "sim/effect_state.h"

#include <limits.h>
#include <string.h>

void ag_effect_state_free(ag_effect_state *effect, ag_simulation *simulation) {
    for (int row = 0; row < effect->instances.count; row++)
        ag_retire_instance(effect, simulation, row);
    for (int i = 0; effect->elements && i < effect->def->element_count; i++) {
        ag_element *element = &effect->elements[i];
        simulation->items -= element->pool.count;
        AG_FREE_ALL(simulation->memory, element->pool.words, element->emitters, element->extras);
        for (int on = 0; on < AG_ON_COUNT; on++)
            ag_free(simulation->memory, element->triggers[on].data);
    }
    ag_free(simulation->memory, effect->instances.data);
    ag_arena_free(&effect->arena);
    ag_arena_free(&effect->programs);
}

/* Grows or trims an element's arrays that have an entry for each instance. Returns their room, or -1. */
static int fit_rows(const ag_effect_state *effect, ag_element *element, int rows) {
    void *arrays[] = {&element->emitters, &element->extras};
    const size_t sizes[] = {sizeof(ag_emitter), ag_extra_size(element)};
    int least = INT_MAX;
    for (int i = 0; i < AG_COUNT_OF(arrays) && sizes[i] > 0; i++) {
        int capacity = effect->instances.capacity;
        if (rows <= capacity)
            ag_trim(effect->arena.memory, arrays[i], &capacity, rows, sizes[i]);
        else if (!ag_grow(effect->arena.memory, arrays[i], &capacity, rows, sizes[i], effect->instances.count))
            return -1;
        least = AG_MIN(least, capacity);
    }
    return least;
}

bool ag_reserve_instances(ag_effect_state *effect, ag_simulation *simulation, int rows) {
    effect->holds_pages = true;
    if (!ag_shared_reserve(&simulation->workspace->shared, simulation->memory, effect->room, rows))
        return false;
    if (rows <= effect->instances.capacity)
        return true;
    /* The instances' capacity vouches for the emitters', so it is the least of all, and is set last. */
    int least = INT_MAX;
    AG_EACH_ELEMENT(element, effect) {
        int room = fit_rows(effect, element, rows);
        least = AG_MIN(least, room);
    }
    if (least < 0 || !AG_RESERVE_RAW(simulation->memory, effect->instances, rows))
        return false;
    effect->instances.capacity = AG_MIN(least, effect->instances.capacity);
    return true;
}

void ag_effect_state_trim(ag_effect_state *effect, ag_simulation *simulation, ag_needs *needs) {
    int rows = effect->instances.count, least = INT_MAX;
    needs->room = ag_room_for_both(needs->room, effect->room);
    needs->shared_words = AG_MAX(needs->shared_words, rows * effect->room.shared_columns);
    if (!effect->holds_pages)
        return;
    bool holds_pages = false;
    AG_EACH_ELEMENT(element, effect) {
        int room = fit_rows(effect, element, rows);
        least = AG_MIN(least, room);
        ag_pool_trim(&element->pool, simulation->memory);
        needs->pool_rows = AG_MAX(needs->pool_rows, element->pool.tail - element->pool.head);
        holds_pages |= element->emitters || element->extras || element->pool.words;
        for (int on = 0; on < AG_ON_COUNT; on++) {
            AG_TRIM(simulation->memory, element->triggers[on], rows ? element->triggers[on].count : 0);
            element->triggers[on].count = 0;
            holds_pages |= element->triggers[on].data != NULL;
        }
    }
    AG_TRIM(simulation->memory, effect->instances, rows);
    effect->holds_pages = holds_pages || effect->instances.data;
    effect->instances.capacity = AG_MIN(least, effect->instances.capacity);
}

/* Copied, since gcc clears a struct of this size with a slow string instruction. */
static const volatile ag_emitter fresh;

ag_instance_state *ag_add_instance(ag_effect_state *effect, ag_simulation *simulation) {
    int row = effect->instances.count;
    if (!ag_reserve_instances(effect, simulation, row + 1))
        return NULL;
    AG_EACH_ELEMENT(element, effect) {
        element->emitters[row] = fresh;
        element->emitters[row].spent = element->parent != NULL;
        if (element->extras)
            memset(ag_paced_clocks(element, row), 0, ag_extra_size(element));
    }
    return &effect->instances.data[effect->instances.count++];
}

void ag_retire_instance(ag_effect_state *effect, ag_simulation *simulation, int row) {
    AG_ASSERT(row >= 0 && row < effect->instances.count);
    ag_instance_state *instance = &effect->instances.data[row];
    AG_EACH_ELEMENT(element, effect) {
        ag_block_free(&simulation->blocks, element->emitters[row].block);
        element->emitters[row].block = 0;
    }
    ag_block_free(&simulation->blocks, instance->parts);
    instance->parts = 0;
    instance->part_count = instance->previous_part_count = 1;
    effect->gone += instance->stage != AG_GONE;
    instance->stage = AG_GONE;
}

static void move_rows(ag_element *element, const int *new_rows, const ag_effect_state *effect) {
    for (int row = 0; row < effect->instances.count; row++) {
        if (effect->instances.data[row].stage == AG_GONE || new_rows[row] == row)
            continue;
        element->emitters[new_rows[row]] = element->emitters[row];
        if (element->extras)
            memcpy(ag_paced_clocks(element, new_rows[row]), ag_paced_clocks(element, row), ag_extra_size(element));
    }
    ag_pool *pool = &element->pool;
    int place = ag_pool_find(pool, AG_COLUMN_OWNER);
    if (pool->count > 0 && !pool->columns[place].varies) {
        ag_pool_fill(pool, place, (ag_word){.whole = new_rows[pool->columns[place].single->whole]});
    } else if (pool->count > 0) {
        ag_word *owners = ag_pool_write(pool, place);
        for (int row = pool->head; row < pool->tail; row++)
            owners[row].whole = new_rows[owners[row].whole];
    }
}

bool ag_tidy_instances(ag_effect_state *effect, ag_simulation *simulation) {
    ag_instance_state *instances = effect->instances.data;
    int count = effect->instances.count, kept = 0;
    if (effect->gone * 4 <= count || !AG_RESERVE_RAW(simulation->memory, simulation->new_rows, count))
        return false;
    /* Programs also run on dead items, so those need a row to point at. */
    int *new_rows = simulation->new_rows.data;
    for (int row = 0; row < count; row++)
        new_rows[row] = instances[row].stage == AG_GONE ? 0 : kept++;
    AG_ASSERT(kept == count - effect->gone);
    AG_EACH_ELEMENT(element, effect) {
        move_rows(element, new_rows, effect);
    }
    for (int row = 0; row < count; row++)
        if (instances[row].stage != AG_GONE && new_rows[row] != row)
            instances[new_rows[row]] = instances[row];
    effect->instances.count = kept;
    effect->gone = 0;
    return true;
}
