#include "elements/playback.h"

#include "base/hash.h"
#include "elements/builder.h"

#include <limits.h>
#include <string.h>

static const ag_kind_functions *const kinds[AG_KIND_COUNT] = {[AG_KIND_AFTERIMAGE] = &ag_afterimage_kind,
                                                              [AG_KIND_CLONES] = &ag_clones_kind,
                                                              [AG_KIND_PARTICLES] = &ag_particles_kind,
                                                              [AG_KIND_BILLBOARD] = &ag_billboard_kind,
                                                              [AG_KIND_RIBBON] = &ag_ribbon_kind,
                                                              [AG_KIND_MODEL] = &ag_billboard_kind,
                                                              [AG_KIND_CUE] = &ag_cue_kind};

static void link_elements(ag_playback *playback) {
    for (int i = 0; i < playback->def->element_count; i++) {
        const ag_element_def *def = &playback->def->elements[i];
        ag_element *element = &playback->elements[i];
        element->def = def;
        element->kind = kinds[def->kind];
        element->name_hash = ag_hash_text(def->name);
        playback->version = ag_hash_pair(playback->version, element->name_hash);
        playback->depth = AG_MAX(playback->depth, def->depth);
        if (def->parent < 0)
            continue;
        element->parent = &playback->elements[def->parent];
        element->next_sibling = element->parent->first_child;
        element->parent->first_child = element;
        element->parent->wanted_triggers |= 1u
                                            << (def->kind == AG_KIND_RIBBON ? AG_ON_FLIGHT : ag_choice(element, AG_ON));
    }
}

bool ag_playback_build(ag_playback *playback, ag_sim *sim, const ag_effect_def *def) {
    *playback = (ag_playback){.def = def, .arena.memory = sim->memory, .recipes.memory = sim->memory};
    playback->elements = ag_arena_alloc(&playback->arena, (size_t)def->element_count * sizeof(ag_element));
    playback->restored = ag_arena_alloc(&playback->arena, (size_t)def->element_count * sizeof(bool));
    if (!playback->elements || !playback->restored)
        return false;
    playback->version = def->text_hash;
    link_elements(playback);
    playback->origin = playback->version;
    AG_EACH_ELEMENT(element, playback) {
        if (!ag_build_recipe(sim, def, element, &playback->recipes, &element->recipe, &element->pool,
                             &playback->arena) ||
            !ag_sim_reserve(sim, &element->recipe, &playback->widest))
            return false;
    }
    return true;
}

bool ag_playback_rebuild(ag_playback *playback, ag_sim *sim) {
    int count = playback->def->element_count;
    ag_arena arena = {.memory = sim->memory};
    ag_recipe *recipes = ag_arena_alloc(&arena, (size_t)count * sizeof *recipes);
    bool built = recipes != NULL;
    for (int i = 0; built && i < count; i++)
        built = ag_build_recipe(sim, playback->def, &playback->elements[i], &arena, &recipes[i], NULL, NULL) &&
                ag_sim_reserve(sim, &recipes[i], &playback->widest);
    built = built && ag_playback_reserve(playback, sim, playback->instances.count);
    for (int i = 0; built && i < count; i++)
        playback->elements[i].recipe = recipes[i];
    ag_arena_free(built ? &playback->recipes : &arena);
    if (built)
        playback->recipes = arena;
    return built;
}

void ag_playback_free(ag_playback *playback, ag_sim *sim) {
    for (int row = 0; row < playback->instances.count; row++)
        ag_playback_retire(playback, sim, row);
    for (int i = 0; playback->elements && i < playback->def->element_count; i++) {
        ag_element *element = &playback->elements[i];
        sim->items -= element->pool.count;
        ag_pool_free(&element->pool, sim->memory);
        ag_free(sim->memory, element->emitters);
        ag_free(sim->memory, element->timing);
        for (int on = 0; on < AG_ON_COUNT; on++)
            ag_free(sim->memory, element->triggers[on].data);
    }
    ag_free(sim->memory, playback->instances.data);
    ag_arena_free(&playback->arena);
    ag_arena_free(&playback->recipes);
}

bool ag_playback_reserve(ag_playback *playback, ag_sim *sim, int rows) {
    playback->holds_pages = true;
    if (!ag_shared_reserve(&sim->shared, sim->memory, &playback->widest, rows))
        return false;
    if (rows <= playback->instances.capacity)
        return true;
    /* The instances' capacity vouches for the emitters', so it is the least of all, and is set last. */
    int least = INT_MAX;
    AG_EACH_ELEMENT(element, playback) {
        int capacity = playback->instances.capacity;
        if (!ag_grow(sim->memory, &element->emitters, &capacity, rows, sizeof(ag_emitter), playback->instances.count))
            return false;
        least = AG_MIN(least, capacity);
        size_t stride = ag_timing_stride(element);
        capacity = stride ? playback->instances.capacity : INT_MAX;
        if (stride && !ag_grow(sim->memory, &element->timing, &capacity, rows, stride, playback->instances.count))
            return false;
        least = AG_MIN(least, capacity);
    }
    if (!AG_RESERVE_RAW(sim->memory, playback->instances, rows))
        return false;
    playback->instances.capacity = AG_MIN(least, playback->instances.capacity);
    return true;
}

void ag_playback_trim(ag_playback *playback, ag_sim *sim, ag_needs *needs) {
    int rows = playback->instances.count, least = INT_MAX;
    ag_widen(&needs->widest, &playback->widest);
    needs->shared_words = AG_MAX(needs->shared_words, rows * playback->widest.shared_columns);
    if (!playback->holds_pages)
        return;
    bool holds_pages = false;
    AG_EACH_ELEMENT(element, playback) {
        int capacity = playback->instances.capacity;
        ag_trim(sim->memory, &element->emitters, &capacity, rows, sizeof(ag_emitter));
        least = AG_MIN(least, capacity);
        capacity = playback->instances.capacity;
        if (element->timing)
            ag_trim(sim->memory, &element->timing, &capacity, rows, ag_timing_stride(element));
        least = AG_MIN(least, capacity);
        ag_pool_trim(&element->pool, sim->memory);
        needs->pool_rows = AG_MAX(needs->pool_rows, element->pool.tail - element->pool.head);
        holds_pages |= element->emitters || element->timing || element->pool.words;
        for (int on = 0; on < AG_ON_COUNT; on++) {
            AG_TRIM(sim->memory, element->triggers[on], rows ? element->triggers[on].count : 0);
            element->triggers[on].count = 0;
            holds_pages |= element->triggers[on].data != NULL;
        }
    }
    AG_TRIM(sim->memory, playback->instances, rows);
    playback->holds_pages = holds_pages || playback->instances.data;
    playback->instances.capacity = AG_MIN(least, playback->instances.capacity);
}

/* Copied, since gcc clears a struct of this size with a slow string instruction. */
static const volatile ag_emitter fresh;

ag_instance_state *ag_playback_add(ag_playback *playback, ag_sim *sim) {
    int row = playback->instances.count;
    if (!ag_playback_reserve(playback, sim, row + 1))
        return NULL;
    AG_EACH_ELEMENT(element, playback) {
        element->emitters[row] = fresh;
        element->emitters[row].spent = element->parent != NULL;
        if (element->timing)
            memset(ag_paced_clocks(element, row), 0, ag_timing_stride(element));
    }
    return &playback->instances.data[playback->instances.count++];
}

void ag_playback_retire(ag_playback *playback, ag_sim *sim, int row) {
    ag_instance_state *instance = &playback->instances.data[row];
    AG_EACH_ELEMENT(element, playback) {
        ag_block_give(&sim->blocks, element->emitters[row].block);
        element->emitters[row].block = 0;
    }
    ag_block_give(&sim->blocks, instance->parts);
    instance->parts = 0;
    instance->part_count = instance->previous_part_count = 1;
    instance->stage = AG_GONE;
    playback->gone++;
}

/* While rows move, each instance's `dt` holds its new row. Dead items point at row 0. */
static void move_rows(const ag_playback *playback, ag_element *element) {
    const ag_instance_state *instances = playback->instances.data;
    for (int row = 0; row < playback->instances.count; row++)
        if (instances[row].stage != AG_GONE && instances[row].dt != row) {
            element->emitters[instances[row].dt] = element->emitters[row];
            if (element->timing)
                memcpy(ag_paced_clocks(element, (int)instances[row].dt), ag_paced_clocks(element, row),
                       ag_timing_stride(element));
        }
    ag_pool *pool = &element->pool;
    if (pool->count == 0)
        return;
    if (!pool->columns[0].varies) {
        ag_spread(pool->columns[0].single, (ag_word){.whole = (int)instances[pool->columns[0].single->whole].dt});
        return;
    }
    ag_word *owners = ag_pool_write(pool, 0);
    for (int row = pool->head; row < pool->tail; row++)
        owners[row].whole = (int)instances[owners[row].whole].dt;
}

bool ag_playback_tidy(ag_playback *playback) {
    ag_instance_state *instances = playback->instances.data;
    int count = playback->instances.count, kept = 0;
    if (playback->gone * 4 <= count)
        return false;
    for (int row = 0; row < count; row++)
        instances[row].dt = instances[row].stage == AG_GONE ? 0 : kept++;
    AG_EACH_ELEMENT(element, playback) {
        move_rows(playback, element);
    }
    for (int row = 0; row < count; row++)
        if (instances[row].stage != AG_GONE && instances[row].dt != row)
            instances[instances[row].dt] = instances[row];
    playback->instances.count = kept;
    playback->gone = 0;
    return true;
}
