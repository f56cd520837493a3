/* Chains of points, which the draw list joins into strips. A trail's points are laid one in each update and age;
 * a beam's are made anew between its ends. */
#include "base/hash.h"
#include "elements/billboard.h"
#include "elements/look.h"
#include "elements/schedule.h"

#define POINT_WORD(field) (AG_LOOK_RECORD + AG_WORD_OF(ag_ribbon_point, field))

enum {
    LIMIT = AG_PLAN_ENABLED + 1,
    SEGMENTS,
    HORIZON,
    WANDERS /* 1 if its place follows the clock */
};

/* A point outstays its life by this many updates, so that the trail's end can slide towards the next point. */
#define GRACE 1.5f

/* Three sizes of jag, different for each instance and for each of `noise_rate` moments a second. */
static ag_node jags(ag_builder *builder, const char *purpose) {
    ag_graph *graph = builder->graph;
    ag_scope *live = &builder->live;
    ag_node shapes = ag_get_integral(builder, live, AG_NOISE_RATE);
    shapes = ag_repeating(graph, shapes, ag_number(graph, AG_NOISE_PERIOD));
    ag_node moment = ag_op1(graph, AG_OP_FLOOR, ag_plus(graph, shapes, 1e-3f));
    ag_node lane =
        ag_op1(graph, AG_OP_FLOOR, ag_times(graph, ag_random(&builder->instance, purpose, 0), AG_NOISE_PERIOD));
    ag_node sum = AG_ZERO;
    const float frequencies[] = {3.7f, 11.3f, 37.1f}, weights[] = {0.55f, 0.3f, 0.15f};
    for (int i = 0; i < AG_COUNT_OF(weights); i++) {
        ag_node along = ag_plus(graph, ag_times(graph, live->variables.life, frequencies[i]), 64 * (float)i);
        sum = ag_add(graph, ag_times(graph, ag_op3(graph, AG_OP_NOISE, along, moment, lane), weights[i]), sum);
    }
    return sum;
}

/* A band lies every way, so it takes the mean of the pose's two scales. */
static ag_node breadth_of(ag_graph *graph, const ag_basis *basis) {
    return ag_op1(graph, AG_OP_SQRT, ag_op1(graph, AG_OP_ABS, ag_mul(graph, basis->scale.at[0], basis->scale.at[1])));
}

static ag_vec build_beam(ag_builder *builder, ag_node *breadth) {
    ag_graph *graph = builder->graph;
    ag_scope *live = &builder->live;
    ag_build_remade(builder);
    ag_read_from_column(builder, AG_COLUMN_LIFE);
    ag_basis basis = ag_instance_basis(builder);
    *breadth = breadth_of(graph, &basis);
    ag_vec from = ag_anchor(builder, live, &basis, AG_OFFSET);
    ag_vec to = ag_resolve_or(live, &builder->params[AG_TO], ag_anchor(builder, live, &basis, AG_TIP));
    ag_vec line = ag_vec_sub(graph, to, from), forward = ag_normalize(graph, ag_flatten(builder, line));
    ag_vec side = ag_across(graph, forward);

    ag_node life = live->variables.life;
    ag_node freedom =
        ag_saturate(graph, ag_times(graph, ag_op2(graph, AG_OP_MIN, life, ag_sub(graph, AG_ONE, life)), 5));
    ag_vec stray = ag_vec_scale(graph, side, jags(builder, "side"));
    if (builder->is_3d)
        stray = ag_vec_along(graph, stray, ag_cross(graph, forward, side), jags(builder, "up"));
    ag_node reach = ag_mul(graph, ag_mul(graph, ag_get_number(builder, live, AG_NOISE), *breadth), freedom);
    builder->look[POINT_WORD(life)] = life;
    return ag_vec_along(graph, ag_vec_along(graph, from, line, life), stray, reach);
}

static ag_vec build_trail(ag_builder *builder, ag_node *breadth) {
    ag_graph *graph = builder->graph;
    ag_basis basis = ag_item_basis(builder);
    ag_node lifetime = ag_build_mortal(builder);
    /* A prewarm lays points a frame apart, however short its update. */
    ag_node frame = ag_number(graph, (float)builder->live.effect->frame);
    ag_node gap = ag_op2(graph, AG_OP_MAX, AG_INSTANCE_LEAF(builder, step), frame);
    ag_node grace = ag_op2(graph, AG_OP_MIN, ag_times(graph, gap, GRACE), lifetime);
    ag_keep(builder, AG_COLUMN_LIFETIME, (ag_vec){{ag_add(graph, lifetime, grace)}}, 1);
    ag_keep(builder, AG_COLUMN_SPAN, (ag_vec){{lifetime}}, 1);
    ag_node life = ag_op2(graph, AG_OP_DIV, builder->age, ag_column_leaf(builder, AG_COLUMN_SPAN));
    builder->look[POINT_WORD(life)] = life;
    builder->live.variables.life = ag_saturate(graph, life);

    ag_keep_as_born(builder, AG_COLUMN_ORDER, 1);
    ag_keep(builder, AG_COLUMN_BREADTH, (ag_vec){{breadth_of(graph, &basis)}}, 1);
    *breadth = ag_column_leaf(builder, AG_COLUMN_BREADTH);
    builder->birth.uses_clock = false;
    ag_keep(builder, AG_COLUMN_POSITION, ag_anchor(builder, &builder->birth, &basis, AG_OFFSET), 3);
    if (ag_choice(builder->element, AG_FORM) == AG_FORM_SWORD) {
        ag_keep(builder, AG_COLUMN_TIP, ag_anchor(builder, &builder->birth, &basis, AG_TIP), 3);
        ag_put_in_game(builder, ag_column_leaves(builder, AG_COLUMN_TIP, 3), builder->look + POINT_WORD(tip));
    }
    ag_plan(builder, builder->birth.uses_clock ? AG_ONE : AG_ZERO);
    return basis.position;
}

static void build(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    ag_scope *live = &builder->live;
    ag_plan_param(builder, &builder->params[AG_LIMIT]);
    ag_plan_param(builder, &builder->params[AG_SEGMENTS]);
    ag_plan(builder, ag_horizon(builder, builder->element));
    bool is_beam = ag_choice(builder->element, AG_FORM) == AG_FORM_BEAM;
    ag_node *words = builder->look, breadth;
    ag_put_in_game(builder, (is_beam ? build_beam : build_trail)(builder, &breadth), words + POINT_WORD(position));

    ag_look look = ag_own_look(builder, ag_instance_basis(builder));
    ag_build_layer(builder, &look);
    builder->recipe->run.kind = AG_RUN_STRIPS;
    builder->recipe->run.texture = builder->params[AG_TEXTURE].asset;
    ag_build_paint(builder, &look, words + POINT_WORD(paint));

    float unit = builder->sim->to_game[0];
    ag_node scale = ag_mul(graph, ag_op1(graph, AG_OP_ABS, ag_get_number(builder, live, AG_SCALE)), breadth);
    words[POINT_WORD(half_width)] =
        ag_mul(graph, ag_get_number(builder, live, AG_WIDTH), ag_times(graph, scale, unit / 2));
    words[POINT_WORD(chain)] = live->variables.key;
    words[POINT_WORD(owner)] = ag_column_leaf(builder, AG_COLUMN_OWNER);
    words[POINT_WORD(tile)] = ag_times(graph, ag_mul(graph, ag_get_number(builder, live, AG_TILE), breadth), unit);
    words[POINT_WORD(scroll)] = ag_wrap(graph, ag_get_integral(builder, live, AG_SCROLL), AG_ONE);
    words[POINT_WORD(order)] = look.order;
    ag_vec params = ag_get(builder, live, AG_SHADER_PARAMS);
    for (unsigned i = 0; i < 4; i++)
        words[POINT_WORD(params) + i] = params.at[i];
}

static void emit_beams(ag_work *work) {
    for (int row = 0; row < work->instance_count; row++) {
        int segments = (int)ag_planned(work, SEGMENTS, row);
        if (!ag_keep_showing(work, row, segments + 1))
            continue;
        for (int point = segments; point >= 0; point--)
            ag_field(ag_show(work, row), AG_COLUMN_LIFE)->real = (float)point / (float)segments;
    }
}

/* At the instance, or if `flight` is given, on that particle's way. */
static void lay_point(ag_work *work, int row, uint32_t chain, ag_ticks ago, const ag_trigger *flight) {
    const ag_emitter *emitter = &work->element->emitters[row];
    ag_ticks time = ag_time_at(&work->instances[row], emitter, ago);
    if (flight && time < 0)
        return;
    /* A trail that shows may use the room that is kept for important instances. */
    bool is_showing = !flight && emitter->alive > 0;
    if ((float)emitter->alive >= ag_planned(work, LIMIT, row)) {
        work->sim->dropped_items++;
    } else if ((is_showing && work->sim->items < work->sim->desc->max_items) || ag_claim_room(work, row, 1)) {
        ag_birth birth = ag_add_birth(work, row, chain, ago, AG_MAX(time, 0));
        ag_place_birth_at(work, birth, row, ago);
        if (flight)
            ag_place_birth_by(birth, flight, ago - flight->ago);
    }
}

static void extend_trail(ag_work *work, int row, const ag_window *window, ag_ticks horizon, bool broken) {
    ag_emitter *emitter = &work->element->emitters[row];
    bool connected = emitter->ribbon.connected;
    ag_ticks start = broken ? window->to : ag_window_start(window), shown = AG_MIN(window->to - start, horizon);
    ag_ticks frame = work->effect->frame, ago = window->end - window->to;
    emitter->born += !connected;
    uint32_t chain = ag_hash_pair(emitter->key, emitter->born);
    /* The last point is laid again if it would go before the trail's end has passed this update's. */
    if (!connected || window->to - start > emitter->ribbon.grace)
        lay_point(work, row, chain, ago + shown, NULL);
    /* One that follows a curve or an expression gets a point for each frame of a long update. */
    ag_ticks pieces =
        ag_planned(work, WANDERS, row) > 0 && shown > AG_ONE_STEP(frame) ? AG_MIN(shown / frame, AG_MAX_STEPS) : 1;
    for (ag_ticks piece = pieces - 1; piece >= 0 && (window->to > start || connected); piece--)
        lay_point(work, row, chain, ago + shown / pieces * piece, NULL);
    emitter->ribbon.grace = AG_MIN((ag_ticks)(work->instances[row].step * GRACE), horizon);
    emitter->ribbon.connected = ago == 0 || emitter->duration == AG_ENDLESS;
}

static void emit_trails(ag_work *work) {
    ag_tick_cache cache = {0};
    AG_EACH_PLAYING(row, work) {
        const ag_instance_state *instance = &work->instances[row];
        ag_emitter *emitter = &work->element->emitters[row];
        bool broken = instance->calls & (AG_CALL_TELEPORT | AG_CALL_CLEAR), may_emit = ag_may_emit(work, row);
        emitter->spent = ag_has_ended(instance, emitter);
        emitter->ribbon.connected &= may_emit && !broken && !emitter->began && !emitter->early;
        if (!may_emit)
            continue;
        ag_ticks horizon = ag_cached_ticks(&cache, ag_planned(work, HORIZON, row), work->effect->frame);
        AG_EACH_WINDOW(window, emitter, AG_MAX(horizon, AG_SECOND)) {
            if (!ag_is_empty(&window))
                extend_trail(work, row, &window, horizon, broken);
        }
    }
}

static void follow_particles(ag_work *work) {
    const ag_element *parent = work->element->parent;
    ag_tick_cache cache = {0};
    for (int i = 0; i < parent->triggers[AG_ON_FLIGHT].count; i++) {
        const ag_trigger *flight = &parent->triggers[AG_ON_FLIGHT].data[i];
        int row = flight->owner;
        ag_ticks horizon = ag_cached_ticks(&cache, ag_planned(work, HORIZON, row), work->effect->frame);
        if (ag_planned(work, AG_PLAN_ENABLED, row) <= 0 || flight->ago > horizon + work->effect->frame)
            continue;
        /* The trail's end gets a point too, if the particle is newborn or the step outlasts its other points. */
        ag_ticks back = AG_MIN(flight->age, horizon);
        if (flight->flown > back && back > 0)
            lay_point(work, row, flight->key, flight->ago + back, flight);
        lay_point(work, row, flight->key, flight->ago, flight);
    }
}

static void emit(ag_work *work) {
    if (work->element->parent)
        follow_particles(work);
    else if (work->element->recipe.remade)
        emit_beams(work);
    else
        emit_trails(work);
}

const ag_kind_functions ag_ribbon_kind = {build, emit};
