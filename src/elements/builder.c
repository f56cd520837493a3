#include "elements/builder.h"

#include "elements/basis.h"

#include <string.h>

/* An update longer than this reports no collisions of particles that died before its last such stretch. */
#define COLLISION_SECONDS 60.0f

_Static_assert(AG_WORD_OF(ag_instance_state, registers) == AG_FIRST_REGISTER, "bindings read registers by the word");

ag_scope ag_instance_at(const ag_builder *builder, ag_node time) {
    ag_scope scope = builder->instance;
    scope.variables.key = AG_EMITTER_LEAF(builder, key);
    scope.variables.time = scope.variables.age = time;
    scope.variables.life =
        ag_saturate(builder->graph, ag_mul(builder->graph, time, AG_EMITTER_LEAF(builder, per_second)));
    scope.uses_clock = scope.uses_random = false;
    return scope;
}

ag_scope ag_instance_before(const ag_builder *builder, float share) {
    ag_graph *graph = builder->graph;
    ag_node time = builder->instance.variables.time;
    ag_node back = ag_in_seconds(graph, ag_times(graph, AG_INSTANCE_LEAF(builder, step), share));
    return ag_instance_at(builder, ag_sub(graph, time, ag_op2(graph, AG_OP_MIN, back, time)));
}

ag_node ag_get_integral(ag_builder *builder, const ag_scope *scope, ag_param_id id) {
    ag_scope midway = ag_instance_before(builder, 0.5f);
    return ag_integral(builder->graph, &builder->paces, ag_get_number(builder, &midway, id), scope->variables.time);
}

static void place_scope(ag_scope *scope, ag_vec position) {
    scope->position = position;
    for (int i = 0; i < 3; i++)
        scope->variables.position[i] = ag_times(scope->graph, position.at[i], scope->to_game[i]);
}

void ag_builder_begin(ag_builder *builder, ag_sim *sim, const ag_effect_def *effect, const ag_element *element,
                      ag_recipe *recipe) {
    ag_graph *graph = &sim->graph;
    ag_graph_reset(graph);
    *recipe = (ag_recipe){0};
    *builder = (ag_builder){.sim = sim, .graph = graph, .element = element, .params = element->def->params};
    builder->is_3d = effect->dimensions == 3;
    builder->recipe = recipe;
    builder->latches.first_column = AG_COLUMN_LATCH;

    ag_scope scope = {.graph = graph, .effect = effect};
    float unit = effect->point_unit < 0 ? -effect->point_unit : effect->point_unit;
    const float of_take[3] = {unit, effect->point_unit, unit};
    memcpy(scope.to_game, unit > 0 ? of_take : sim->to_game, sizeof scope.to_game);
    ag_vec velocity = ag_vec_leaves(graph, AG_OP_INSTANCE, AG_WORD_OF(ag_instance_state, velocity), 3);
    memcpy(scope.variables.velocity, velocity.at, sizeof scope.variables.velocity);
    scope.variables.speed = AG_INSTANCE_LEAF(builder, speed);
    ag_basis pose = ag_instance_basis(builder);
    place_scope(&scope, pose.position);
    scope.variables.facing = ag_sign(graph, pose.scale.at[0]);
    scope.variables.paces = &builder->paces;
    scope.variables.time = ag_clock(graph, 0);
    scope.variables.key = ag_column_leaf(builder, AG_COLUMN_KEY);
    builder->instance = builder->birth = builder->live = scope;
    builder->instance = ag_instance_at(builder, scope.variables.time);
    builder->birth.variables.time =
        ag_add(graph, ag_column_leaf(builder, AG_COLUMN_TIME), ag_leaf(graph, AG_OP_EPOCH, 0));
    builder->live.latches = &builder->latches;

    ag_keep_as_born(builder, AG_COLUMN_OWNER, 1);
    ag_keep_as_born(builder, AG_COLUMN_KEY, 1);
    ag_plan_param(builder, &builder->params[AG_ENABLED]);
    element->kind->build(builder);
}

void ag_builder_end(ag_builder *builder) {
    ag_free(builder->sim->memory, builder->plan.data);
    ag_free(builder->sim->memory, builder->paces.data);
    ag_free(builder->sim->memory, builder->latches.list.data);
}

ag_vec ag_flatten(const ag_builder *builder, ag_vec vector) {
    return builder->is_3d ? vector : ag_vec3(vector.at[0], vector.at[1], AG_ZERO);
}

void ag_plan(ag_builder *builder, ag_node value) {
    ag_node *added = AG_PUSH(builder->sim->memory, builder->plan);
    if (added)
        *added = value;
    else
        builder->graph->failed = true;
}

void ag_plan_param(ag_builder *builder, const ag_param *param) {
    ag_plan(builder, ag_resolve(&builder->instance, param).at[0]);
}

void ag_plan_range(ag_builder *builder, const ag_param *param) {
    ag_scope scope = builder->instance;
    for (scope.pick = AG_PICK_MIN; scope.pick <= AG_PICK_MAX; scope.pick++)
        ag_plan(builder, ag_resolve(&scope, param).at[0]);
}

static ag_node longest_lifetime(ag_builder *builder, const ag_element *element) {
    ag_param lifetime = element->def->params[AG_LIFETIME];
    if (lifetime.base == AG_BASE_CURVE && lifetime.ease < AG_EASE_FAMILIES) {
        lifetime.base = AG_BASE_RANGE;
        lifetime.value[0] = lifetime.max[0] = lifetime.keys[0].value[0];
        for (int i = 1; i < lifetime.key_count; i++) {
            lifetime.value[0] = AG_MIN(lifetime.value[0], lifetime.keys[i].value[0]);
            lifetime.max[0] = AG_MAX(lifetime.max[0], lifetime.keys[i].value[0]);
        }
    }
    ag_scope scope = ag_instance_at(builder, builder->instance.variables.time);
    ag_node longest = AG_ZERO;
    for (scope.pick = AG_PICK_MIN; scope.pick <= AG_PICK_MAX; scope.pick++)
        longest = ag_op2(builder->graph, AG_OP_MAX, longest, ag_resolve(&scope, &lifetime).at[0]);
    if (scope.uses_clock || scope.uses_random)
        return ag_number(builder->graph, AG_FOREVER);
    /* The game must hear of collisions even of particles that are gone by the end of the update. */
    return ag_plus(builder->graph, longest, ag_choice(element, AG_COLLISION_EVENTS) ? COLLISION_SECONDS : 0);
}

ag_node ag_horizon(ag_builder *builder, const ag_element *element) {
    ag_graph *graph = builder->graph;
    ag_node after = AG_ZERO, delay = AG_ZERO;
    for (const ag_element *child = element->first_child; child; child = child->next_sibling)
        after = ag_op2(graph, AG_OP_MAX, after, ag_horizon(builder, child));
    ag_scope scope = builder->instance;
    scope.pick = AG_PICK_MAX;
    for (int i = 0; element->parent && i < ag_choice(element, AG_BURSTS); i++)
        delay = ag_op2(graph, AG_OP_MAX, delay, ag_resolve(&scope, &element->def->bursts[i][AG_BURST_TIME]).at[0]);
    return ag_add(graph, longest_lifetime(builder, element), ag_add(graph, after, delay));
}

void ag_keep(ag_builder *builder, int column, ag_vec values, int count) {
    for (int i = 0; i < count; i++) {
        builder->kept[column + i] = true;
        builder->born[column + i] = values.at[i];
    }
}

void ag_keep_as_born(ag_builder *builder, int column, int count) {
    for (int i = column; i < column + count; i++)
        ag_keep(builder, i, ag_column_leaves(builder, i, 1), 1);
}

ag_node ag_build_mortal(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    /* A birth sees the pose where it was at that moment, so that a stream is even at any frame rate. */
    if (!builder->element->parent)
        place_scope(&builder->birth, ag_item_basis(builder).position);
    ag_node seconds = ag_get_number(builder, &builder->birth, AG_LIFETIME);
    /* A random time is never a whole frame, so it need not be looked at. */
    ag_node ticks =
        builder->params[AG_LIFETIME].base == AG_BASE_RANGE && builder->params[AG_LIFETIME].mode != AG_MODE_REPLACE
            ? ag_times(graph, seconds, (float)AG_SECOND)
            : ag_op2(graph, AG_OP_TICKS, seconds, ag_bits(graph, (uint32_t)builder->live.effect->frame));
    ag_keep_as_born(builder, AG_COLUMN_BORN_HIGH, 2);
    ag_keep(builder, AG_COLUMN_LIFETIME, (ag_vec){{ticks}}, 1);

    ag_vec born = ag_column_leaves(builder, AG_COLUMN_BORN_HIGH, 2);
    ag_vec now = ag_vec_leaves(graph, AG_OP_GLOBAL, AG_GLOBAL_NOW_HIGH, 2);
    ag_node lifetime = ag_column_leaf(builder, AG_COLUMN_LIFETIME);
    builder->age = ag_op4(graph, AG_OP_AGE, born.at[0], born.at[1], now.at[0], now.at[1]);
    builder->played = builder->live.variables.age = ag_in_seconds(graph, builder->age);
    builder->live.variables.life = ag_op2(graph, AG_OP_SHARE, builder->age, lifetime);
    return ticks;
}

void ag_build_remade(ag_builder *builder) {
    const ag_variables *element = &builder->instance.variables;
    builder->recipe->remade = true;
    builder->played = builder->live.variables.age = builder->birth.variables.age = element->age;
    builder->live.variables.life = builder->birth.variables.life = element->life;
}

void ag_read_from_column(ag_builder *builder, int column) {
    ag_variables *live = &builder->live.variables, *birth = &builder->birth.variables;
    ag_keep_as_born(builder, column, 1);
    if (column == AG_COLUMN_AGE)
        live->age = birth->age = ag_column_leaf(builder, column);
    else
        live->life = birth->life = ag_column_leaf(builder, column);
}

static uint32_t identity_of(const ag_builder *builder, int column) {
    return column < AG_COLUMN_LATCH ? (uint32_t)column : builder->latches.list.data[column - AG_COLUMN_LATCH].identity;
}

static bool lay_out_pool(const ag_builder *builder, ag_pool *pool, int column_count, ag_arena *arena) {
    *pool = (ag_pool){.columns = ag_arena_alloc(arena, (size_t)column_count * sizeof *pool->columns)};
    for (int id = 0; pool->columns && pool->column_count < column_count; id++)
        if (id >= AG_COLUMN_LATCH || builder->kept[id])
            pool->columns[pool->column_count++] = (ag_pool_column){.id = id, .identity = identity_of(builder, id)};
    return pool->columns != NULL;
}

static void *arena_copy(ag_arena *arena, const void *data, size_t size) {
    void *copy = ag_arena_alloc(arena, size);
    return copy && size ? memcpy(copy, data, size) : copy;
}

static bool reads_velocity(const ag_stage *stage) {
    for (const ag_step *step = stage->steps; stage->steps && step < stage->steps + stage->step_count; step++)
        if (step->op == AG_OP_INSTANCE && step->value.bits >= AG_WORD_OF(ag_instance_state, velocity) &&
            step->value.bits <= AG_WORD_OF(ag_instance_state, speed))
            return true;
    return false;
}

static bool compile(ag_builder *builder, ag_arena *arena, ag_pool *pool, ag_arena *pool_arena) {
    ag_graph *graph = builder->graph;
    ag_recipe *recipe = builder->recipe;
    const ag_param_id timing[AG_SCHEDULE_COUNT] = {AG_START, AG_DURATION, AG_LOOP, AG_PREWARM};
    ag_node schedule[AG_SCHEDULE_COUNT];
    for (int i = 0; i < AG_SCHEDULE_COUNT; i++)
        schedule[i] = ag_get_number(builder, &builder->instance, timing[i]);

    /* The outputs of `birth` and of `latch` follow those of `plan` in its array. */
    int plan_count = builder->plan.count, latch_count = builder->latches.list.count;
    for (int column = 0; column < AG_COLUMN_LATCH; column++)
        if (builder->kept[column])
            ag_plan(builder, builder->born[column]);
    for (int i = 0; i < latch_count; i++)
        ag_plan(builder, ag_latch_value(&builder->birth, builder->latches.list.data[i]));
    int column_count = builder->plan.count - plan_count;
    for (int i = 0; i < latch_count; i++)
        ag_plan(builder, ag_latch_value(&builder->live, builder->latches.list.data[i]));

    const ag_word *tables = arena_copy(arena, graph->tables.data, (size_t)graph->tables.count * sizeof *tables);
    recipe->latch_count = latch_count;
    recipe->clock_count = builder->paces.count;
    if (graph->failed || !tables)
        return false;

    const ag_node *born = builder->plan.data + plan_count;
    bool drawn = builder->element->def->kind != AG_KIND_CUE;
    const struct {
        ag_program *program;
        ag_outputs outputs;
        ag_program_form form;
    } wanted[] = {
        {&recipe->schedule, {schedule, AG_SCHEDULE_COUNT, 0}, AG_FOR_INSTANCES},
        {&recipe->plan, {builder->plan.data, plan_count, 0}, AG_FOR_INSTANCES},
        {&recipe->clocks, {builder->paces.data, builder->paces.count, 0}, AG_FOR_INSTANCES},
        {&recipe->pace, {&builder->pace, builder->pace != AG_ZERO, 0}, AG_FOR_FEW_ITEMS},
        {&recipe->birth, {born, column_count, 0}, AG_FOR_FEW_ITEMS},
        {&recipe->latch, {born + column_count, latch_count, 0}, AG_FOR_FEW_ITEMS},
        {&recipe->motion,
         {builder->motion, recipe->moved_count ? AG_MOTION_MOVED + recipe->moved_count : 0, 0},
         AG_FOR_ITEMS},
        {&recipe->locate,
         {builder->located, ag_is_observed(builder->element) ? AG_LOCATE_COUNT : 0, 0},
         AG_FOR_FEW_ITEMS},
        {&recipe->layer, {builder->look + AG_LOOK_LAYER, drawn ? AG_LAYER_BATCH : 0, 0}, AG_FOR_ITEMS},
        {&recipe->look, {builder->look, drawn ? AG_LOOK_LAYER : 0, AG_LOOK_EARLY}, AG_FOR_ITEMS},
        {&recipe->layered_look, {builder->look, drawn ? AG_LOOK_COUNT : 0, AG_LOOK_EARLY}, AG_FOR_ITEMS},
    };
    const ag_param *params = builder->params;
    recipe->reads_velocity |= params[AG_SPACING].written || params[AG_MIN_SPEED].written ||
                              params[AG_DISTANCE_RATE].written || builder->element->kind == &ag_cue_kind;
    for (int i = 0; i < AG_COUNT_OF(wanted); i++) {
        if (!ag_program_compile(wanted[i].program, graph, tables, wanted[i].outputs, wanted[i].form, arena))
            return false;
        recipe->reads_velocity |=
            reads_velocity(&wanted[i].program->instances) || reads_velocity(&wanted[i].program->items);
    }
    return !pool || lay_out_pool(builder, pool, column_count, pool_arena);
}

bool ag_build_recipe(ag_sim *sim, const ag_effect_def *effect, const ag_element *element, ag_arena *arena,
                     ag_recipe *recipe, ag_pool *pool, ag_arena *pool_arena) {
    ag_builder builder;
    ag_builder_begin(&builder, sim, effect, element, recipe);
    bool built = compile(&builder, arena, pool, pool_arena);
    ag_builder_end(&builder);
    return built;
}
