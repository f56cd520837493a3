/* What tools can ask about a playing effect. */
#include "elements/basis.h"
#include "world/world.h"

#include <string.h>

bool ag_inspect_effect(const ag_world *world, ag_effect effect, ag_effect_info *info) {
    const ag_loaded *loaded = ag_find_effect(world, effect);
    if (!loaded || !info)
        return false;
    const ag_effect_def *def = loaded->def;
    *info = (ag_effect_info){
        def->name, def->dimensions, def->frame_rate, def->constants, def->constant_count, def->element_count, false};
    for (int i = 0; i < def->element_count; i++)
        info->uses_picture |= def->elements[i].kind == AG_KIND_AFTERIMAGE || def->elements[i].kind == AG_KIND_CLONES;
    return true;
}

bool ag_inspect_element(const ag_world *world, ag_effect effect, int index, ag_element_info *info) {
    const ag_loaded *loaded = ag_find_effect(world, effect);
    if (!loaded || !info || index < 0 || index >= loaded->def->element_count)
        return false;
    const ag_element *element = &loaded->playback.elements[index];
    *info = (ag_element_info){element->def->name, element->def->kind, element->pool.count,
                              element->pool.column_count * (int)sizeof(ag_word)};
    return true;
}

bool ag_inspect_instance(const ag_world *world, ag_instance instance, ag_instance_info *info) {
    const ag_instance_state *state = ag_find_instance(world, instance);
    if (!state || !info)
        return false;
    info->time = (double)state->clock / (double)AG_SECOND;
    memcpy(info->registers, state->registers, sizeof info->registers);
    return true;
}

static const ag_param *find_among(const ag_param *params, int count, const ag_param_info *info) {
    for (int i = 0; i < count; i++)
        if (params[i].info == info)
            return &params[i];
    return NULL;
}

static const ag_param *find_param(const ag_element_def *def, const ag_param_info *info, int entry) {
    const ag_param *param = find_among(def->params, AG_PARAM_COUNT, info);
    if (!param && entry >= 0 && entry < def->params[AG_BURSTS].choice)
        param = find_among(def->bursts[entry], AG_BURST_PARAM_COUNT, info);
    if (!param && entry >= 0 && entry < def->params[AG_PLANES].choice)
        param = find_among(def->planes[entry], AG_PLANE_PARAM_COUNT, info);
    return param;
}

/* The pool's row of the instance's newest item, or -1. */
static int newest_item(const ag_pool *pool, int owner) {
    int row = pool->tail - 1;
    while (row >= pool->head &&
           !(pool->living[row / AG_GROUP] >> row % AG_GROUP & 1 && ag_at(ag_pool_read(pool, 0), row).whole == owner))
        row--;
    return row >= pool->head ? row : -1;
}

/* Runs on one item, or with `item` -1 on the instance alone. */
static bool evaluate(ag_work *work, ag_vec value, int owner, int item, float result[4]) {
    ag_sim *sim = work->sim;
    ag_arena arena = {.memory = sim->memory};
    ag_word none = {0}, single[AG_WIDEST];
    ag_program program;
    bool ready = !sim->graph.failed &&
                 ag_program_compile(&program, &sim->graph, sim->graph.tables.data ? sim->graph.tables.data : &none,
                                    (ag_outputs){value.at, 4, 0}, AG_FOR_FEW_ITEMS, &arena) &&
                 ag_machine_reserve(sim->machines, sim->memory, &program);
    if (ready) {
        ag_inputs inputs = ag_element_inputs(work);
        sim->columns.data[AG_COLUMN_OWNER] = ag_spread(single, (ag_word){.whole = owner});
        ag_run_begin(sim->machines, &program.items, &inputs);
        ag_run_chunk(sim->machines, &program.items, &inputs, AG_MAX(item, 0), 1);
        for (int i = 0; i < 4; i++)
            result[i] = ag_output(sim->machines, &program.items, i).data->real;
    }
    ag_arena_free(&arena);
    return ready;
}

bool ag_inspect_param(ag_world *world, ag_instance instance, int index, const ag_param_info *info, int entry,
                      ag_param_state *state) {
    const ag_slot *slot = ag_find_slot(world, instance);
    ag_playback *playback = slot ? &world->effects.data[slot->effect].playback : NULL;
    if (!playback || !info || !state || index < 0 || index >= playback->def->element_count)
        return false;
    ag_element *element = &playback->elements[index];
    const ag_param *found = find_param(element->def, info, entry);
    if (!found || ag_type_width(info->type) == 0)
        return false;

    ag_float_mode mode;
    ag_enter_floats(&mode);
    ag_builder builder;
    ag_recipe recipe;
    ag_builder_begin(&builder, &world->sim, playback->def, element, &recipe);
    int item = info->when >= AG_WHEN_BIRTH ? newest_item(&element->pool, slot->row) : -1;
    ag_scope scope = item >= 0 ? builder.live : builder.instance;
    if (info->when == AG_WHEN_BIRTH || (info->when == AG_WHEN_LIVE && item < 0))
        scope.variables.age = scope.variables.life = AG_ZERO;
    scope.reads = 0;
    ag_vec value = info->type == AG_TYPE_POINT ? ag_resolve_or(&scope, found, ag_instance_basis(&builder).position)
                                               : ag_resolve(&scope, found);
    /* A latch that the element never reads has no column, so the present value stands for it. */
    if (builder.latches.list.count > element->recipe.latch_count) {
        scope.latches = NULL;
        value = ag_resolve(&scope, found);
    }
    state->reads = scope.reads;
    ag_work work = ag_work_on(playback, &world->sim, element);
    bool done = evaluate(&work, value, slot->row, item, state->value);
    ag_builder_end(&builder);
    ag_leave_floats(&mode);
    return done;
}
