/* What tools can ask about a playing effect. */
#include "kinds/compile.h"
#include "kinds/follow.h"
#include "world/world.h"

#include <string.h>

bool ag_inspect_effect(const ag_world *world, ag_effect effect, ag_effect_info *info) {
    const ag_loaded *loaded = ag_find_effect(world, effect);
    if (!loaded || !info)
        return false;
    const ag_effect_def *def = loaded->def;
    *info = (ag_effect_info){def->name,      def->dimensions,     def->frame_rate,
                             def->constants, def->constant_count, loaded->state.element_count,
                             false};
    AG_EACH_ELEMENT(element, &loaded->state) {
        info->uses_picture |= ag_has_trait(element->def->kind, AG_COPIES_POSE);
    }
    return true;
}

bool ag_inspect_element(const ag_world *world, ag_effect effect, int index, ag_element_info *info) {
    const ag_loaded *loaded = ag_find_effect(world, effect);
    if (!loaded || !info || index < 0 || index >= loaded->state.element_count)
        return false;
    const ag_element *element = &loaded->state.elements[index];
    *info = (ag_element_info){element->name, element->def->kind, element->pool.count,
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

static const ag_param *find_param(const ag_builder *builder, const ag_param_info *info, int entry) {
    int entry_count = 0;
    for (const ag_param *param = builder->params; param < builder->params + AG_FIRST_ENTRY_PARAM; param++) {
        if (param->info == info)
            return param;
        if (info->list && param->entry_count && strcmp(param->info->name, info->list) == 0)
            entry_count = param->entry_count;
    }
    for (int id = AG_FIRST_ENTRY_PARAM; id < AG_PARAM_COUNT && entry >= 0 && entry < entry_count; id++) {
        const ag_param *entries = ag_entries(builder->element->def, (ag_param_id)id);
        if (entries && entries->info == info)
            return &entries[entry];
    }
    return NULL;
}

/* The roster's newest row that is part of one of the game's instances, or -1. */
static int newest_row(const ag_roster *roster, int root) {
    int row = roster->above ? roster->instances.count - 1 : root;
    while (row >= 0 && (ag_root_row(roster, row) != root || roster->instances.data[row].stage == AG_GONE))
        row--;
    return row;
}

/* The pool's row of the instance's newest item, or -1. */
static int newest_item(const ag_pool *pool, int owner) {
    int row = pool->tail - 1;
    while (row >= pool->head &&
           !(ag_has_row(pool->living, row) && ag_at(ag_read_column(pool, AG_COLUMN_OWNER), row).whole == owner))
        row--;
    return row >= pool->head ? row : -1;
}

/* Runs on one item, or with `item` -1 on the instance alone. */
static bool evaluate(ag_context *context, const ag_graph *graph, ag_vec value, int owner, int item, float result[4]) {
    ag_arena arena = {.memory = graph->memory};
    ag_word row = {.whole = owner};

    const ag_program *program =
        graph->failed ? NULL : ag_program_compile(graph, (ag_outputs){value.at, 4, 0}, AG_FOR_ITEMS, &arena);
    bool ready = program && ag_machine_reserve(context->workspace->machines, graph->memory, ag_room_for(program));
    if (ready) {
        ag_inputs inputs;
        ag_set_element_inputs(&inputs, context);
        context->workspace->columns.data[AG_COLUMN_OWNER] = (ag_operand){&row, 0};
        ag_run_chunk(context->workspace->machines, program, &inputs, AG_MAX(item, 0), 1);
        for (int i = 0; i < 4; i++)
            result[i] = ag_output(context->workspace->machines, program, i).data->real;
    }
    ag_arena_free(&arena);
    return ready;
}

static bool find_state(ag_context *context, ag_builder *builder, const ag_param *param, int row, void *answer) {
    ag_param_state *state = answer;
    const ag_param_info *info = param->info;
    const ag_element *element = context->element;
    int item = info->when == AG_WHEN_BIRTH || info->when == AG_WHEN_LIVE ? newest_item(&element->pool, row) : -1;
    ag_scope scope = item >= 0 ? builder->live : builder->instance;
    if (info->when == AG_WHEN_BIRTH || (info->when == AG_WHEN_LIVE && item < 0))
        scope.variables.age = scope.variables.life = AG_ZERO;
    scope.reads = 0;
    ag_vec value = info->type == AG_TYPE_POINT ? ag_resolve_or(&scope, param, ag_instance_basis(builder).position)
                                               : ag_resolve(&scope, param);
    /* A latch that the element never reads has no column, so the present value stands for it. */
    if (builder->latches.list.count > element->compiled.latch_count) {
        scope.latches = NULL;
        value = ag_resolve(&scope, param);
    }
    state->reads = scope.reads;
    return evaluate(context, builder->graph, value, row, item, state->value);
}

static ag_vec place_of(ag_builder *builder, ag_scope *scope, const ag_basis *basis, const ag_param *param) {
    if (param->info->type != AG_TYPE_POINT)
        return ag_anchor(builder, scope, basis, (ag_param_id)(param - builder->params));
    bool is_far_end = param == &builder->params[AG_TO];
    return ag_resolve_or(scope, param, is_far_end ? ag_anchor(builder, scope, basis, AG_TIP) : basis->position);
}

static bool find_frame(ag_context *context, ag_builder *builder, const ag_param *param, int row, void *answer) {
    ag_frame_info *frame = answer;
    ag_graph *graph = builder->graph;
    const ag_element *element = context->element;
    bool is_point = param->info->type == AG_TYPE_POINT;
    if (!is_point && param != &builder->params[AG_OFFSET] && param != &builder->params[AG_TIP])
        return false;
    /* What is made anew in each update may hold on to the turn and scale of its birth. */
    int item = element->compiled.remade ? newest_item(&element->pool, row) : -1;
    ag_basis basis = item >= 0 ? ag_carrier(builder, ag_instance_basis(builder)) : ag_instance_basis(builder);
    ag_scope low = builder->instance;
    if (param->info->when == AG_WHEN_BIRTH)
        low.variables.age = low.variables.life = AG_ZERO;
    ag_scope high = low;
    low.pick = AG_PICK_MIN;
    high.pick = AG_PICK_MAX;
    ag_vec ends = ag_vec_add(graph, place_of(builder, &low, &basis, param), place_of(builder, &high, &basis, param));
    ag_vec vectors[4] = {[3] = ag_flatten(builder, ag_vec_scale(graph, ends, ag_number(graph, 0.5f)))};
    for (int axis = 0; axis < 3; axis++) {
        vectors[axis].at[axis] = low.lens;
        vectors[axis] = is_point ? vectors[axis] : ag_turn_and_scale(graph, &basis, vectors[axis]);
    }
    frame->is_stand_in = element->parent && !(is_point && param->written);
    for (int i = 0; i < 4; i++) {
        float value[4];
        if (!evaluate(context, graph, vectors[i], row, item, value))
            return false;
        memcpy(i < 3 ? frame->axes[i] : frame->origin, value, sizeof frame->origin);
    }
    return true;
}

/* What is asked of a parameter. */
typedef struct question {
    bool (*find)(ag_context *context, ag_builder *builder, const ag_param *param, int row, void *answer);
    void *answer;
    unsigned abilities; /* those of the effect's that count, such as its style */
} question;

static bool ask(ag_world *world, ag_instance instance, int index, const ag_param_info *info, int entry,
                question asked) {
    const ag_slot *slot = ag_find_slot(world, instance);
    ag_effect_state *effect = slot ? &world->effects.data[slot->effect].state : NULL;
    if (!effect || !info || !asked.answer || index < 0 || index >= effect->element_count)
        return false;
    ag_element *element = &effect->elements[index];
    int row = newest_row(element->roster, slot->row);
    if (row < 0 || ag_type_width(info->type) == 0)
        return false;

    ag_float_mode mode = ag_enter_floats();
    ag_builder builder;
    ag_compiled_element compiled;
    ag_graph graph = {.memory = &world->memory};
    ag_context context = ag_context_of(&world->simulation, element);
    bool is_built =
        ag_builder_begin(&builder, &graph, &world->simulation, element, effect->abilities & asked.abilities, &compiled);
    const ag_param *param = is_built ? find_param(&builder, info, entry) : NULL;
    bool done = param && asked.find(&context, &builder, param, row, asked.answer);
    ag_builder_end(&builder);
    ag_graph_free(&graph);
    ag_leave_floats(&mode);
    return done;
}

bool ag_inspect_param(ag_world *world, ag_instance instance, int index, const ag_param_info *info, int entry,
                      ag_param_state *state) {
    return ask(world, instance, index, info, entry, (question){find_state, state, 0});
}

bool ag_inspect_frame(ag_world *world, ag_instance instance, int index, const ag_param_info *info, int entry,
                      ag_frame_info *frame) {
    return ask(world, instance, index, info, entry, (question){find_frame, frame, AG_CAN_SCALE | AG_CAN_SHIFT});
}
