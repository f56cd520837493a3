/* A ribbon whose points are laid one in each update, and age. */
#include "kinds/appearance.h"
#include "kinds/follow.h"
#include "kinds/ribbons/forms.h"
#include "sim/births.h"
#include "sim/schedule.h"
#include "sim/shift.h"

#include <math.h>

enum {
    LIMIT = AG_EMIT_OWN,
    HORIZON,
    FOLLOWS_CLOCK /* 1 if its place follows the clock */
};

/* For a texture that stays put: the last point's place, and the repeats up to it, which are 0 only before the first. */
enum {
    LAST_PLACE,
    LAST_LAID = LAST_PLACE + 3,
    ODOMETER_WORDS
};

typedef struct own_state {
    ag_ticks grace; /* by how much the newest point will outstay its life */
    bool connected; /* it laid a point at the end of the last update */
    ag_word odometer[ODOMETER_WORDS];
} own_state;

/* A point outstays its life by this many updates, so that the trail's end can slide towards the next point. */
#define GRACE 1.5f

static bool stays_put(const ag_element_def *def) {
    return def->choices[AG_TILE_FROM] == AG_TILE_FROM_WORLD;
}

ag_parent_link ag_link_trail(const ag_element_def *def) {
    return (ag_parent_link){.on = AG_ON_FLIGHT, .columns = stays_put(def) ? ODOMETER_WORDS : 0};
}

static void build_ageing(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    ag_term lifetime = ag_build_mortal(builder);
    /* A prewarm lays points a frame apart, however short its update. */
    ag_term frame = ag_number(graph, (float)builder->live.effect->frame);
    ag_term gap = ag_op2(graph, AG_OP_MAX, AG_INSTANCE_LEAF(builder, step), frame);
    ag_term grace = ag_op2(graph, AG_OP_MIN, ag_times(graph, gap, GRACE), lifetime);
    ag_keep(builder, AG_COLUMN_LIFETIME, (ag_vec){{ag_add(graph, lifetime, grace)}}, 1);
    ag_keep(builder, AG_COLUMN_SPAN, (ag_vec){{lifetime}}, 1);
    ag_term life = ag_op2(graph, AG_OP_DIV, builder->age, ag_column_leaf(builder, AG_COLUMN_SPAN));
    builder->drawn[AG_POINT_WORD(life)] = life;
    builder->live.variables.life = ag_saturate(graph, life);
    builder->live.variables.lifetime = ag_in_seconds(graph, ag_column_leaf(builder, AG_COLUMN_SPAN));
}

/* Keeps a point as it lies in the ribbon's space, and gives it in the world. */
static ag_vec keep_point(ag_builder *builder, int column, ag_param_id offset, const ag_basis *then,
                         const ag_basis *now) {
    ag_basis born = ag_item_basis(builder);
    bool is_own = ag_choice(builder->element, AG_SPACE) == AG_SPACE_LOCAL && !builder->element->parent &&
                  !builder->params[AG_POSITION].written;
    ag_vec point = ag_anchor(builder, &builder->birth, &born, offset);
    if (ag_choice(builder->element, AG_SPACE) == AG_SPACE_LOCAL)
        point = is_own ? ag_get(builder, &builder->birth, offset) : ag_into_basis(builder->graph, then, point);
    ag_keep(builder, column, point, 3);
    return ag_out_of_basis(builder->graph, now, ag_column_leaves(builder, column, 3));
}

ag_ribbon_form ag_build_trail(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    const ag_element *element = builder->element;
    ag_pass_param(builder, LIMIT, &builder->params[AG_LIMIT]);
    ag_pass_to_emit(builder, HORIZON, ag_horizon(builder, element));
    build_ageing(builder);

    /* Behind particles, local space is the one that their element plays in. */
    bool is_local = ag_choice(element, AG_SPACE) == AG_SPACE_LOCAL;
    ag_basis born = ag_item_basis(builder),
             now = is_local ? ag_carrier(builder, ag_instance_basis(builder)) : ag_world_basis();
    ag_basis then =
        is_local ? ag_basis_in_columns(builder, element->parent ? AG_COLUMN_PLAIN : AG_COLUMN_POSITION) : now;

    ag_term breadth = ag_breadth_of(graph, &born);
    if (is_local)
        breadth = element->parent ? ag_div(graph, breadth, ag_breadth_of(graph, &then)) : AG_ONE;
    ag_keep(builder, AG_COLUMN_BREADTH, (ag_vec){{breadth}}, 1);
    ag_keep_as_born(builder, AG_COLUMN_ORDER, !is_local);
    ag_ribbon_form form = {
        .breadth = ag_mul(graph, ag_column_leaf(builder, AG_COLUMN_BREADTH), ag_breadth_of(graph, &now)), .basis = now};

    builder->birth.uses_clock = false;
    form.position = keep_point(builder, AG_COLUMN_POSITION, AG_OFFSET, &then, &now);
    builder->compiled->spans = ag_choice(element, AG_FORM) == AG_FORM_SWORD;
    if (builder->compiled->spans)
        ag_put_in_game(builder, AG_AS_PLACE, keep_point(builder, AG_COLUMN_TIP, AG_TIP, &then, &now),
                       builder->drawn + AG_POINT_WORD(tip));
    ag_pass_to_emit(builder, FOLLOWS_CLOCK, builder->birth.uses_clock || element->roster->above ? AG_ONE : AG_ZERO);

    if (stays_put(element->def)) { /* a point is born with its repeats for each unit, which `emit` then sums */
        ag_term tile = ag_mul(graph, ag_get_number(builder, &builder->birth, AG_TILE), breadth);
        ag_keep(builder, AG_COLUMN_LAID, (ag_vec){{ag_div(graph, AG_ONE, tile)}}, 1);
        ag_keep_as_born(builder, AG_COLUMN_ITEM, element->parent != NULL);
        form.laid = ag_column_leaf(builder, AG_COLUMN_LAID);
    }
    return form;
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
        if (flight)
            ag_place_birth_by(
                context, birth, row,
                (ag_moment){ago, flight->row, (int)(flight - context->element->parent->triggers[AG_ON_FLIGHT].data)});
        else
            ag_place_birth_at(context, birth, row, ago);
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

static void follow_instances(ag_context *context) {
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

/* Sums the repeats of the texture along each chain, over the points that this update has laid. */
static void measure_new_points(ag_context *context) {
    ag_element *element = context->element;
    ag_pool *pool = &element->pool, *particles = element->parent ? &element->parent->pool : NULL;
    int measured = ag_choice(element, AG_FORM) == AG_FORM_SWORD ? AG_COLUMN_TIP : AG_COLUMN_POSITION;
    ag_word *laid = ag_write_column(pool, AG_COLUMN_LAID), *linked[ODOMETER_WORDS] = {0};
    ag_operand chains = ag_read_column(pool, particles ? AG_COLUMN_ITEM : AG_COLUMN_OWNER), places[3];
    for (int axis = 0; axis < 3; axis++)
        places[axis] = ag_read_column(pool, measured + axis);
    for (int i = 0; particles && i < ODOMETER_WORDS; i++)
        linked[i] = ag_pool_write(particles, ag_find_linked(particles, ag_linked_identity(element, i)));
    for (int row = pool->tail - context->simulation->births.appended; row < pool->tail; row++) {
        int chain = ag_at(chains, row).whole;
        ag_word *last[ODOMETER_WORDS];
        for (int i = 0; i < ODOMETER_WORDS; i++)
            last[i] = particles ? linked[i] + chain : AG_OWN(own_state, &element->emitters[chain])->odometer + i;
        double square = 0;
        for (int axis = 0; axis < 3; axis++) {
            double moved = (double)ag_at(places[axis], row).real - last[LAST_PLACE + axis]->real;
            square += moved * moved;
            *last[LAST_PLACE + axis] = ag_at(places[axis], row);
        }
        /* The first is not measured from the origin, which a shift may have moved. */
        double repeats = last[LAST_LAID]->real > 0 ? last[LAST_LAID]->real + sqrt(square) * laid[row].real : 0;
        laid[row].real = isfinite(repeats) ? (float)(repeats - floor(repeats)) : 0;
        last[LAST_LAID]->real = laid[row].real > 0 ? laid[row].real : 1;
    }
}

void ag_emit_trails(ag_context *context) {
    (context->element->parent ? follow_particles : follow_instances)(context);
    ag_flush_births(context);
    if (stays_put(context->element->def) && context->simulation->births.appended > 0)
        measure_new_points(context);
}

void ag_shift_odometers(ag_context *context, const double by[3]) {
    ag_element *element = context->element;
    if (!stays_put(element->def) || ag_choice(element, AG_SPACE) == AG_SPACE_LOCAL ||
        ag_choice(element, AG_FORM) == AG_FORM_CHAIN)
        return;
    ag_pool *particles = element->parent ? &element->parent->pool : NULL;
    for (int axis = 0; axis < 3; axis++) {
        if (particles)
            ag_shift_column(particles, ag_find_linked(particles, ag_linked_identity(element, LAST_PLACE + axis)),
                            by[axis]);
        for (int row = 0; !particles && row < context->instance_count; row++)
            ag_shift_number(&AG_OWN(own_state, &element->emitters[row])->odometer[LAST_PLACE + axis].real, by[axis]);
    }
}
