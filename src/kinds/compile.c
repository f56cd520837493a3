#include "kinds/compile.h"

#include "kinds/appearance.h"
#include "kinds/basis.h"
#include "kinds/family.h"
#include "kinds/particles/streams.h"
#include "sim/flight.h"
#include "sim/schedule.h"

#include <string.h>

#define DECLARE(with, kind, type, traits) extern const ag_element_kind ag_##type##_kind;
#define LIST(with, kind, type, traits) [kind] = &ag_##type##_kind,

AG_KIND_TABLE(DECLARE, 0)
static const ag_element_kind *const kinds[AG_KIND_COUNT] = {AG_KIND_TABLE(LIST, 0)};

/* ---- Formulas ---- */

static void open_scopes(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    ag_scope scope = {.graph = graph, .effect = builder->element->effect};
    scope.to_game = ag_place_factors(graph, AG_INSTANCE_LEAF(builder, points.y_unit));
    ag_vec set_by_name = ag_vec_leaves(graph, AG_OP_INSTANCE, AG_WORD_OF(ag_instance_state, set_by_name), 2);
    ag_vec set_by_number = ag_vec_leaves(graph, AG_OP_INSTANCE, AG_WORD_OF(ag_instance_state, set_by_number), 2);
    scope.set_by_game = ag_vec_op(graph, AG_OP_OR, set_by_name, set_by_number);
    scope.variables.constants = ag_constants_of(scope.effect);
    scope.variables.velocity = ag_vec_leaves(graph, AG_OP_INSTANCE, AG_WORD_OF(ag_instance_state, velocity), 3);
    scope.variables.speed = AG_INSTANCE_LEAF(builder, speed);
    scope.lens = builder->abilities & AG_CAN_SCALE ? AG_ROOT_LEAF(builder, lens) : AG_ONE;
    ag_basis pose = ag_instance_basis(builder);
    scope.centre = builder->element->roster->above
                       ? ag_vec_leaves(graph, AG_OP_ROOT, AG_WORD_OF(ag_instance_state, pose.position), 3)
                       : pose.position;
    ag_place_scope(&scope, pose.position);
    scope.variables.facing = ag_sign(graph, pose.scale.at[0]);
    bool has_seat = builder->element->roster->above != NULL;
    scope.variables.index = has_seat ? AG_SEAT_LEAF(builder, index) : AG_ZERO;
    scope.variables.count = has_seat ? AG_SEAT_LEAF(builder, count) : AG_ONE;
    for (uint32_t i = 0; builder->abilities & AG_CAN_SHIFT && i < AG_ORIGIN_PIECES; i++)
        scope.origin.pieces[i] = ag_vec_leaves(graph, AG_OP_GLOBAL, AG_GLOBAL_ORIGIN + 3 * i, 3);
    if (builder->abilities & AG_CAN_SHIFT && has_seat)
        scope.placed = ag_vec_leaves(graph, AG_OP_SEAT, AG_WORD_OF(ag_seat, placed), 2);
    scope.variables.paces = &builder->paces;
    scope.variables.time = ag_clock(graph, 0);
    scope.variables.key = ag_column_leaf(builder, AG_COLUMN_KEY);
    builder->instance = builder->birth = builder->live = scope;
    builder->instance = ag_instance_at(builder, scope.variables.time);
    builder->birth.variables.time =
        ag_add(graph, ag_column_leaf(builder, AG_COLUMN_TIME), ag_leaf(graph, AG_OP_EPOCH, 0));
    builder->live.latches = &builder->latches;
}

bool ag_builder_begin(ag_builder *builder, ag_graph *graph, const ag_simulation *simulation, const ag_element *element,
                      unsigned abilities, ag_compiled_element *compiled) {
    ag_graph_reset(graph);
    *compiled = (ag_compiled_element){.reads_velocity = true};
    *builder = (ag_builder){.graph = graph, .simulation = simulation, .element = element, .compiled = compiled};
    builder->params = ag_alloc_raw(graph->memory, AG_FIRST_ENTRY_PARAM * sizeof *builder->params);
    if (!builder->params)
        return false;
    ag_get_params(element->effect, element->def, builder->params);
    builder->abilities = abilities;
    builder->is_3d = element->effect->dimensions == 3;
    builder->latches.first_column = AG_FIRST_EXTRA_COLUMN;
    open_scopes(builder);
    ag_keep_as_born(builder, AG_COLUMN_OWNER, 1);
    ag_keep_as_born(builder, AG_COLUMN_KEY, 1);
    ag_pass_to_emit(builder, AG_EMIT_ENABLED, ag_is_enabled(builder, &builder->instance));
    element->kind->build(builder);
    return true;
}

void ag_builder_end(ag_builder *builder) {
    AG_FREE_ALL(builder->graph->memory, builder->params, builder->emission.data, builder->paces.data,
                builder->latches.list.data);
}

/* ---- Columns ---- */

/* The pool's columns, each with its output of the birth and the adopting programs. */
typedef struct layout {
    ag_pool_column *columns;
    ag_term *born, *adopted;
    int count;
} layout;

static void add_column(layout *all, ag_pool_column column, ag_term born, ag_term adopted) {
    all->columns[all->count] = column;
    all->born[all->count] = born;
    all->adopted[all->count++] = adopted;
}

static void add_starts(ag_builder *builder, layout *all, int next_id) {
    ag_compiled_element *compiled = builder->compiled;
    compiled->first_start = all->count;
    for (int i = 0; i < compiled->moved_count; i++) {
        int id = compiled->moved[i];
        if (ag_period_of_column(id) < 0 || (ag_is_velocity_column(id) && !ag_is_aligned(builder)))
            continue;
        AG_ASSERT(compiled->start_count < AG_MOST_REWOUND);
        compiled->rewound[compiled->start_count++] = (uint8_t)id;
        ag_pool_column start = {.id = next_id++, .identity = ag_hash_pair(ag_hash_text("start"), (uint32_t)id)};
        add_column(all, start, builder->born[id], ag_column_leaf(builder, id));
    }
}

static bool lay_out(ag_builder *builder, ag_arena *scratch, layout *all) {
    int next_id = AG_FIRST_EXTRA_COLUMN, latch_count = builder->latches.list.count;
    size_t most = AG_COLUMN_COUNT + AG_MOST_REWOUND + (size_t)latch_count;
    for (const ag_element *child = builder->element->first_child; child; child = child->next_sibling)
        most += (size_t)child->link.columns;
    for (const ag_roster *roster = builder->element->first_roster; roster; roster = roster->next_sibling)
        most += (size_t)roster->link.columns;
    *all =
        (layout){ag_arena_alloc(scratch, most * sizeof *all->columns), ag_arena_alloc(scratch, most * sizeof(ag_term)),
                 ag_arena_alloc(scratch, most * sizeof(ag_term)), 0};
    if (!all->columns || !all->born || !all->adopted)
        return false;
    for (int id = 0; id < AG_COLUMN_COUNT; id++) {
        ag_pool_column column = {.id = id, .identity = (uint32_t)id, .adopted = builder->adoptions[id]};
        column.carried = memchr(builder->compiled->moved, id, (size_t)builder->compiled->moved_count) != NULL;
        column.carried |=
            id >= AG_COLUMN_POSITION && id < AG_COLUMN_INDEX && builder->compiled->holds & AG_PASSES(id, 1);
        if (builder->kept[id])
            add_column(all, column, builder->born[id], builder->adopted[id]);
    }
    for (int i = 0; i < latch_count; i++) {
        ag_latch latch = builder->latches.list.data[i];
        ag_term born = ag_latch_value(&builder->birth, latch), now = ag_latch_value(&builder->live, latch);
        ag_pool_column column = {.id = next_id++, .identity = latch.identity, .carried = true};
        column.latched_axis = (uint8_t)(ag_binds_place(latch.param) && latch.component < 3 ? 1 + latch.component : 0);
        add_column(all, column, born, now);
    }
    for (const ag_element *child = builder->element->first_child; child; child = child->next_sibling)
        for (int i = 0; i < child->link.columns; i++)
            add_column(all, (ag_pool_column){.id = next_id++, .identity = ag_linked_identity(child, i)}, AG_ZERO,
                       AG_ZERO);
    for (const ag_roster *roster = builder->element->first_roster; roster; roster = roster->next_sibling)
        if (roster->link.columns > 0)
            add_column(all, (ag_pool_column){.id = next_id++, .identity = roster->identity}, AG_ZERO, AG_ZERO);
    add_starts(builder, all, next_id);
    builder->compiled->latch_count = latch_count;
    return true;
}

/* ---- Programs ---- */

static bool reads_velocity(const ag_program *program) {
    for (int i = 0; i < program->load_count; i++) {
        ag_load load = program->loads[i];
        if (load.op == AG_OP_INSTANCE && (load.value.bits - AG_WORD_OF(ag_instance_state, velocity) < 3 ||
                                          load.value.bits == AG_WORD_OF(ag_instance_state, speed)))
            return true;
    }
    return false;
}

/* So that it can read the pool's own array of values. */
static void number_by_place(const ag_program *program, const layout *all) {
    for (int i = 0; i < program->columns_end; i++) {
        int id = program->loads[i].value.whole, place = 0;
        while (place < all->count && all->columns[place].id != id)
            place++;
        int lead = place < all->count ? 0 : id - AG_COLUMN_LEAD_STANCE;
        AG_ASSERT(lead >= 0 && lead < AG_LEAD_COLUMNS);
        program->loads[i].value.whole = place + lead;
    }
}

static bool compile_programs(ag_builder *builder, const layout *columns, ag_arena *arena) {
    ag_graph *graph = builder->graph;
    ag_compiled_element *compiled = builder->compiled;
    const ag_param_id timing[] = {[AG_SCHEDULE_START] = AG_START,
                                  [AG_SCHEDULE_DURATION] = AG_DURATION,
                                  [AG_SCHEDULE_LOOP] = AG_LOOP,
                                  [AG_SCHEDULE_PREWARM] = AG_PREWARM,
                                  [AG_SCHEDULE_PART] = AG_PART};
    ag_term schedule[AG_COUNT_OF(timing)];
    int schedule_count = AG_SCHEDULE_COUNT + ag_has_part(builder->element->def);
    for (int i = 0; i < schedule_count; i++)
        schedule[i] = ag_get_number(builder, &builder->instance, timing[i]);
    compiled->clock_count = builder->paces.count;
    if (graph->failed)
        return false;

    AG_ASSERT(!ag_has_trait(builder->element->def->kind, AG_SHOWS) ||
              compiled->run.element /* `build` described its looks */);
    bool shows = ag_has_trait(builder->element->def->kind, AG_SHOWS);
    bool is_ring = builder->element->def->kind == AG_KIND_RING;
    int motion_count = ag_is_followed(builder->element, compiled)
                           ? AG_MOTION_PLANES + 4 * ag_entry_count(builder->element, AG_PLANES)
                           : AG_MOTION_SECONDS;
    int stance_count = !builder->element->passes       ? 0
                       : builder->element->def->nested ? AG_STANCE_COUNT
                                                       : AG_STANCE_REGISTERS;
    const struct {
        ag_outputs outputs;
        ag_program_form form;
    } wanted[AG_PROGRAM_COUNT] = {
        [AG_PROGRAM_SCHEDULE] = {{schedule, schedule_count, 0}, AG_FOR_INSTANCES},
        [AG_PROGRAM_CLOCKS] = {{builder->paces.data, builder->paces.count, 0}, AG_FOR_INSTANCES},
        [AG_PROGRAM_EMISSION] = {{builder->emission.data, builder->emission.count, 0}, AG_FOR_INSTANCES},
        [AG_PROGRAM_SAMPLE] = {{&builder->sample, builder->sample != AG_ZERO, 0}, AG_FOR_ITEMS},
        [AG_PROGRAM_BIRTH] = {{columns->born, columns->count, 0}, AG_FOR_ITEMS},
        [AG_PROGRAM_ADOPT] = {{columns->adopted, builder->abilities & AG_CAN_ADOPT ? columns->count : 0, 0},
                              AG_FOR_ITEMS},
        [AG_PROGRAM_MOTION] = {{builder->motion, compiled->moved_count ? motion_count : 0, 0}, AG_FOR_ITEMS},
        [AG_PROGRAM_STANCE] = {{builder->stance, stance_count, 0}, AG_FOR_ITEMS},
        [AG_PROGRAM_LAYER] = {{builder->drawn + AG_DRAW_LAYER, shows ? AG_LAYER_INSTANCE_TEXTURE : 0, 0}, AG_FOR_ITEMS},
        [AG_PROGRAM_DRAW] = {{builder->drawn,
                              is_ring ? AG_DRAW_COUNT
                              : shows ? AG_DRAW_RING_DETAIL
                                      : 0,
                              AG_DRAW_EARLY},
                             AG_FOR_ITEMS},

    };
    for (int id = 0; id < AG_PROGRAM_COUNT; id++) {
        const ag_program *program = ag_program_compile(graph, wanted[id].outputs, wanted[id].form, arena);
        if (!program)
            return false;
        if (id >= AG_PROGRAM_LAYER)
            number_by_place(program, columns);
        compiled->programs[id] = program;
        compiled->reads_velocity |= reads_velocity(program);
    }
    const ag_program *draw = compiled->programs[AG_PROGRAM_DRAW];
    for (int i = 0; i < draw->load_count; i++) {
        compiled->draws_by_pose |= draw->loads[i].op == AG_OP_POSE;
        compiled->draws_by_clock |= draw->loads[i].op >= AG_OP_EPOCH && draw->loads[i].op <= AG_OP_CYCLE;
    }
    ag_fix_timing(compiled, builder->element->frame);
    return true;
}

/* Makes room to run them, so that updating and drawing cannot fail for lack of it. */
static bool reserve(ag_effect_state *effect, ag_simulation *simulation, const ag_element *element,
                    const ag_compiled_element *compiled, int columns) {
    for (int id = 0; id < AG_PROGRAM_COUNT; id++)
        effect->room = ag_room_for_both(effect->room, ag_room_for(compiled->programs[id]));
    bool has_moments = element->passes || ag_has_part(element->def);
    return ag_workspace_reserve(simulation->workspace, effect->room, AG_FIRST_EXTRA_COLUMN + columns) &&
           AG_RESERVE(simulation->memory, simulation->births.moments, has_moments ? AG_CHUNK : 0) &&
           AG_RESERVE(simulation->memory, simulation->births.gathered,
                      element->passes ? columns * AG_CHUNK_STRIDE : 0) &&
           ag_reserve_queue(simulation) &&
           AG_RESERVE(simulation->memory, simulation->births.streams, compiled->burst_count + AG_FLOWS) &&
           AG_RESERVE(simulation->memory, simulation->sweeps, compiled->collides ? AG_CHUNK : 0) &&
           AG_RESERVE(simulation->memory, simulation->deflections, compiled->collides ? AG_CHUNK : 0);
}

/* A pool gets its columns the first time. They depend on the effect's file alone, and not on its sheets. */
static bool compile_element(ag_effect_state *effect, ag_simulation *simulation, ag_graph *graph, ag_element *element,
                            ag_compiled_element *compiled, ag_arena *arena) {
    ag_arena scratch = {.memory = simulation->memory};
    ag_builder builder;
    layout all;
    bool built = ag_builder_begin(&builder, graph, simulation, element, effect->abilities, compiled) &&
                 lay_out(&builder, &scratch, &all) && compile_programs(&builder, &all, arena) &&
                 reserve(effect, simulation, element, compiled, all.count);
    built = built && (element->pool.columns || ag_pool_init(&element->pool, &effect->arena, all.columns, all.count));
    AG_ASSERT(!built || all.count == element->pool.column_count);
    ag_builder_end(&builder);
    ag_arena_free(&scratch);
    return built;
}

/* ---- Effects ---- */

/* 0 for the elements that can all share a draw call. Others have one of the rest, by what keeps them apart. Names are
 * hashed, not handles, so that it follows from the file alone. */
static unsigned material_of(const ag_element *element) {
    const ag_run *run = &element->compiled.run;
    const char *shader = ag_written(element->def, AG_SHADER)->text, *mesh = ag_written(element->def, AG_MESH)->text;
    uint32_t state = (run->blend == AG_BLEND_ADDITIVE ? 0u : (uint32_t)run->blend * 2) + run->depth_test;
    state += (shader ? ag_hash_text(shader) : 0) + (mesh ? ag_hash_text(mesh) : 0);
    return state ? 1 + ag_mix(state) % (AG_MATERIALS - 1) : 0;
}

/* Each change of material starts a new stage. Even stages are for material 0, so that those of all effects meet. */
static void rank_batches(ag_effect_state *effect) {
    unsigned stage = 0, last = 0;
    AG_EACH_ELEMENT(element, effect) {
        unsigned material = ag_has_trait(element->def->kind, AG_SHOWS) ? material_of(element) : last;
        stage += material == last ? 0 : material && last ? 2 : 1;
        last = material;
        element->compiled.batch_rank = (uint16_t)AG_MIN(stage * AG_MATERIALS + material, AG_BATCH_RANKS - 1);
    }
}

bool ag_recompile_effect(ag_effect_state *effect, ag_simulation *simulation) {
    int count = effect->element_count;
    ag_arena arena = {.memory = simulation->memory};
    ag_graph graph = {.memory = simulation->memory};
    ag_compiled_element *compiled = ag_alloc(simulation->memory, (size_t)count * sizeof *compiled);
    bool built = compiled != NULL;
    for (int i = 0; built && i < count; i++)
        built = compile_element(effect, simulation, &graph, &effect->elements[i], &compiled[i], &arena);
    AG_EACH_ROSTER(roster, effect) {
        built = built && ag_reserve_instances(effect, roster, simulation, roster->instances.count);
    }
    for (int i = 0; built && i < count; i++) {
        effect->elements[i].compiled = compiled[i];
        effect->elements[i].roster->reads_velocity |= compiled[i].reads_velocity;
    }
    ag_free(simulation->memory, compiled);
    ag_graph_free(&graph);
    ag_arena_free(built ? &effect->programs : &arena);
    if (!built)
        return false;
    effect->programs = arena;
    rank_batches(effect);
    return true;
}

bool ag_add_abilities(ag_effect_state *effect, ag_simulation *simulation, unsigned abilities) {
    unsigned had = effect->abilities;
    effect->abilities |= abilities;
    if (effect->abilities == had || ag_recompile_effect(effect, simulation))
        return true;
    effect->abilities = had;
    return false;
}

bool ag_compile_effect(ag_effect_state *effect, ag_simulation *simulation, const ag_effect_def *def,
                       unsigned abilities) {
    *effect = (ag_effect_state){.def = def, .version = def->text_hash, .abilities = abilities};
    effect->arena.memory = effect->programs.memory = simulation->memory;
    if (!ag_arrange_family(effect, kinds))
        return false;
    effect->origin = effect->version;
    return ag_recompile_effect(effect, simulation);
}
