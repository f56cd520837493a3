/* Chains of points, which the draw list joins into strips. A trail's points are laid one in each update and age;
 * a beam's are made anew between its ends. */
#include "base/hash.h"
#include "kinds/billboard.h"
#include "kinds/flipbook.h"
#include "sim/schedule.h"

#define POINT_WORD(field) (AG_DRAW_RECORD + AG_WORD_OF(ag_ribbon_point, field))

enum {
    LIMIT = AG_EMIT_OWN,
    SEGMENTS,
    HORIZON,
    FOLLOWS_CLOCK /* 1 if its place follows the clock */
};

typedef struct own_state {
    ag_ticks grace; /* by how much the newest point will outstay its life */
    bool connected; /* it laid a point at the end of the last update */
} own_state;

/* A point outstays its life by this many updates, so that the trail's end can slide towards the next point. */
#define GRACE 1.5f

/* Three sizes of jag, different for each instance and for each of `noise_rate` moments a second. */
static ag_term jags(ag_builder *builder, const char *purpose) {
    ag_graph *graph = builder->graph;
    ag_scope *live = &builder->live;
    ag_term shapes = ag_get_integral(builder, live, AG_NOISE_RATE);
    shapes = ag_repeating(graph, shapes, ag_number(graph, AG_NOISE_PERIOD));
    ag_term moment = ag_op1(graph, AG_OP_FLOOR, ag_plus(graph, shapes, 1e-3f));
    ag_term lane =
        ag_op1(graph, AG_OP_FLOOR, ag_times(graph, ag_random(&builder->instance, purpose, 0), AG_NOISE_PERIOD));
    ag_term sum = AG_ZERO;
    const float frequencies[] = {3.7f, 11.3f, 37.1f}, weights[] = {0.55f, 0.3f, 0.15f};
    for (int i = 0; i < AG_COUNT_OF(weights); i++) {
        ag_term along = ag_plus(graph, ag_times(graph, live->variables.life, frequencies[i]), 64 * (float)i);
        sum = ag_add(graph, ag_times(graph, ag_op3(graph, AG_OP_NOISE, along, moment, lane), weights[i]), sum);
    }
    return sum;
}

/* A band lies every way, so it takes the mean of the pose's two scales. */
static ag_term breadth_of(ag_graph *graph, const ag_basis *basis) {
    return ag_op1(graph, AG_OP_SQRT, ag_op1(graph, AG_OP_ABS, ag_mul(graph, basis->scale.at[0], basis->scale.at[1])));
}

static ag_vec build_beam(ag_builder *builder, ag_term *breadth) {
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

    ag_term life = live->variables.life;
    ag_term freedom =
        ag_saturate(graph, ag_times(graph, ag_op2(graph, AG_OP_MIN, life, ag_sub(graph, AG_ONE, life)), 5));
    ag_vec stray = ag_vec_scale(graph, side, jags(builder, "side"));
    if (builder->is_3d)
        stray = ag_vec_along(graph, stray, ag_cross(graph, forward, side), jags(builder, "up"));
    ag_term reach = ag_mul(graph, ag_mul(graph, ag_get_number(builder, live, AG_NOISE), *breadth), freedom);
    builder->drawn[POINT_WORD(life)] = life;
    return ag_vec_along(graph, ag_vec_along(graph, from, line, life), stray, reach);
}

static ag_vec build_trail(ag_builder *builder, ag_term *breadth) {
    ag_graph *graph = builder->graph;
    ag_basis basis = ag_item_basis(builder);
    ag_term lifetime = ag_build_mortal(builder);
    /* A prewarm lays points a frame apart, however short its update. */
    ag_term frame = ag_number(graph, (float)builder->live.effect->frame);
    ag_term gap = ag_op2(graph, AG_OP_MAX, AG_INSTANCE_LEAF(builder, step), frame);
    ag_term grace = ag_op2(graph, AG_OP_MIN, ag_times(graph, gap, GRACE), lifetime);
    ag_keep(builder, AG_COLUMN_LIFETIME, (ag_vec){{ag_add(graph, lifetime, grace)}}, 1);
    ag_keep(builder, AG_COLUMN_SPAN, (ag_vec){{lifetime}}, 1);
    ag_term life = ag_op2(graph, AG_OP_DIV, builder->age, ag_column_leaf(builder, AG_COLUMN_SPAN));
    builder->drawn[POINT_WORD(life)] = life;
    builder->live.variables.life = ag_saturate(graph, life);

    ag_keep_as_born(builder, AG_COLUMN_ORDER, 1);
    ag_keep(builder, AG_COLUMN_BREADTH, (ag_vec){{breadth_of(graph, &basis)}}, 1);
    *breadth = ag_column_leaf(builder, AG_COLUMN_BREADTH);
    builder->birth.uses_clock = false;
    ag_keep(builder, AG_COLUMN_POSITION, ag_anchor(builder, &builder->birth, &basis, AG_OFFSET), 3);
    if (ag_choice(builder->element, AG_FORM) == AG_FORM_SWORD) {
        ag_keep(builder, AG_COLUMN_TIP, ag_anchor(builder, &builder->birth, &basis, AG_TIP), 3);
        ag_put_in_game(builder, AG_AS_PLACE, ag_column_leaves(builder, AG_COLUMN_TIP, 3),
                       builder->drawn + POINT_WORD(tip));
    }
    ag_pass_to_emit(builder, FOLLOWS_CLOCK, builder->birth.uses_clock ? AG_ONE : AG_ZERO);
    return basis.position;
}

static void build(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    ag_scope *live = &builder->live;
    ag_pass_param(builder, LIMIT, &builder->params[AG_LIMIT]);
    ag_pass_param(builder, SEGMENTS, &builder->params[AG_SEGMENTS]);
    ag_pass_to_emit(builder, HORIZON, ag_horizon(builder, builder->element));
    builder->compiled->reads_velocity = false;
    bool is_beam = ag_choice(builder->element, AG_FORM) == AG_FORM_BEAM;
    ag_term *words = builder->drawn, breadth;
    ag_put_in_game(builder, AG_AS_PLACE, (is_beam ? build_beam : build_trail)(builder, &breadth),
                   words + POINT_WORD(position));

    ag_appearance appearance = ag_own_appearance(builder, ag_instance_basis(builder));
    ag_build_layer(builder, &appearance);
    builder->compiled->run.kind = AG_RUN_STRIPS;
    builder->compiled->run.texture = builder->params[AG_TEXTURE].asset;
    ag_build_paint(builder, &appearance, words + POINT_WORD(paint));

    ag_term unit = ag_in_game(builder, AG_AS_DISTANCE, AG_X, AG_ONE);
    ag_term scale = ag_mul(graph, ag_op1(graph, AG_OP_ABS, ag_get_number(builder, live, AG_SCALE)), breadth);
    words[POINT_WORD(half_width)] =
        ag_mul(graph, ag_get_number(builder, live, AG_WIDTH), ag_mul(graph, scale, ag_times(graph, unit, 0.5f)));
    words[POINT_WORD(chain)] = live->variables.key;
    words[POINT_WORD(owner)] = ag_column_leaf(builder, AG_COLUMN_OWNER);
    words[POINT_WORD(tile)] = ag_mul(graph, ag_mul(graph, ag_get_number(builder, live, AG_TILE), breadth), unit);
    words[POINT_WORD(scroll)] = ag_wrap(graph, ag_get_integral(builder, live, AG_SCROLL), AG_ONE);
    words[POINT_WORD(order)] = appearance.order;
    ag_vec params = ag_get(builder, live, AG_SHADER_PARAMS);
    for (unsigned i = 0; i < 4; i++)
        words[POINT_WORD(params) + i] = params.at[i];
}

static void emit_beams(ag_context *context) {
    for (int row = 0; row < context->instance_count; row++) {
        int segments = (int)ag_emit_value(context, SEGMENTS, row);
        if (!ag_still_shows(context, row, segments + 1))
            continue;
        AG_ASSERT(segments >= 1);
        for (int point = segments; point >= 0; point--)
            ag_field(ag_show(context, row), AG_COLUMN_LIFE)->real = (float)point / (float)segments;
    }
}

/* At the instance, or if `flight` is given, on that particle's way. */
static void lay_point(ag_context *context, int row, uint32_t chain, ag_ticks ago, const ag_trigger *flight) {
    const ag_emitter *emitter = &context->element->emitters[row];
    ag_ticks time = ag_time_at(&context->instances[row], emitter, ago);
    if (flight && time < 0)
        return;
    /* A trail that shows may use the room that is kept for important instances. */
    bool is_showing = !flight && emitter->alive > 0;
    if ((float)emitter->alive >= ag_emit_value(context, LIMIT, row)) {
        context->simulation->dropped_items++;
    } else if ((is_showing && context->simulation->items < context->simulation->desc->max_items) ||
               ag_claim_room(context, row, 1)) {
        ag_birth birth = ag_add_birth(context, row, chain, ago, AG_MAX(time, 0));
        ag_place_birth_at(context, birth, row, ago);
        if (flight)
            ag_place_birth_by(birth, flight, ago - flight->ago);
    }
}

static void extend_trail(ag_context *context, int row, const ag_window *window, ag_ticks horizon, bool broken) {
    ag_emitter *emitter = &context->element->emitters[row];
    bool connected = AG_OWN(own_state, emitter)->connected;
    ag_ticks start = broken ? window->to : ag_window_start(window), shown = AG_MIN(window->to - start, horizon);
    ag_ticks frame = context->effect->frame, ago = window->end - window->to;
    emitter->born += !connected;
    uint32_t chain = ag_hash_pair(emitter->key, emitter->born);
    /* The last point is laid again if it would go before the trail's end has passed this update's. */
    if (!connected || window->to - start > AG_OWN(own_state, emitter)->grace)
        lay_point(context, row, chain, ago + shown, NULL);
    /* One that follows a curve or an expression gets a point for each frame of a long update. */
    ag_ticks pieces = ag_emit_value(context, FOLLOWS_CLOCK, row) > 0 && shown > AG_ONE_STEP(frame)
                          ? AG_MIN(shown / frame, AG_MAX_STEPS)
                          : 1;
    for (ag_ticks piece = pieces - 1; piece >= 0 && (window->to > start || connected); piece--)
        lay_point(context, row, chain, ago + shown / pieces * piece, NULL);
    AG_OWN(own_state, emitter)->grace = AG_MIN((ag_ticks)(context->instances[row].step * GRACE), horizon);
    AG_OWN(own_state, emitter)->connected = ago == 0 || emitter->duration == AG_ENDLESS;
}

static void emit_trails(ag_context *context) {
    AG_EACH_PLAYING(row, context) {
        const ag_instance_state *instance = &context->instances[row];
        ag_emitter *emitter = &context->element->emitters[row];
        bool broken = instance->calls & (AG_CALL_TELEPORT | AG_CALL_CLEAR), may_emit = ag_may_emit(context, row);
        emitter->spent = ag_has_ended(instance, emitter);
        AG_OWN(own_state, emitter)->connected &= may_emit && !broken && !emitter->began && !emitter->early;
        if (!may_emit)
            continue;
        ag_ticks horizon = ag_emit_ticks(context, HORIZON, row);
        AG_EACH_WINDOW(window, emitter, AG_MAX(horizon, AG_SECOND)) {
            if (!ag_is_empty(&window))
                extend_trail(context, row, &window, horizon, broken);
        }
    }
}

static void follow_particles(ag_context *context) {
    const ag_element *parent = context->element->parent;
    for (int i = 0; i < parent->triggers[AG_ON_FLIGHT].count; i++) {
        const ag_trigger *flight = &parent->triggers[AG_ON_FLIGHT].data[i];
        int row = flight->owner;
        ag_ticks horizon = ag_emit_ticks(context, HORIZON, row);
        if (ag_emit_value(context, AG_EMIT_ENABLED, row) <= 0 || flight->ago > horizon + context->effect->frame)
            continue;
        /* The trail's end gets a point too, if the particle is newborn or the step outlasts its other points. */
        ag_ticks back = AG_MIN(flight->age, horizon);
        if (flight->flown > back && back > 0)
            lay_point(context, row, flight->key, flight->ago + back, flight);
        lay_point(context, row, flight->key, flight->ago, flight);
    }
}

static void emit(ag_context *context) {
    if (context->element->parent)
        follow_particles(context);
    else if (context->element->compiled.remade)
        emit_beams(context);
    else
        emit_trails(context);
}

static ag_parent_link link(const ag_element_def *def) {
    (void)def;
    return (ag_parent_link){.on = AG_ON_FLIGHT};
}

const ag_element_kind ag_ribbon_kind = {.build = build, .emit = emit, .link = link};
