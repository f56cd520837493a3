/* When particles are born, unless they are sub-emitters: by time, by distance and in bursts. */
#include "kinds/particles/parts.h"
#include "kinds/particles/streams.h"

/* The progress that the next birth still needs, by time and by distance. */
typedef struct own_state {
    double owed, owed_by_distance;
    uint32_t born_by_distance;
} own_state;

/* How far one of an emitter's bursts has come in the present round. */
typedef struct burst_timer {
    ag_ticks next, every; /* when it repeats, and the gap that this was worked out with */
    int fired;
    bool is_set; /* false for a burst that a reload has just added */
} burst_timer;

/* 0 while the element is not enabled. */
static ag_term rate_in(ag_builder *builder, ag_scope *scope) {
    ag_term enabled = ag_is_enabled(builder, scope);
    return ag_select(builder->graph, enabled, ag_get_number(builder, scope, AG_RATE), AG_ZERO);
}

/* The mean over the update, from the middle of each half. */
static ag_term mean_rate(ag_builder *builder) {
    ag_scope early = ag_instance_before(builder, 0.75f), late = ag_instance_before(builder, 0.25f);
    ag_term first = rate_in(builder, &early), second = rate_in(builder, &late);
    return first == second ? first : ag_times(builder->graph, ag_add(builder->graph, first, second), 0.5f);
}

void ag_build_emission(ag_builder *builder) {
    ag_scope any_time = ag_instance_at(builder, builder->birth.variables.time);
    ag_term pace = rate_in(builder, &any_time);
    builder->sample = any_time.uses_clock ? pace : AG_ZERO;
    builder->compiled->own_extra =
        builder->element->parent ? 0 : (size_t)ag_entry_count(builder->element, AG_BURSTS) * sizeof(burst_timer);
    ag_build_density(builder);
    builder->compiled->burst_count = ag_entry_count(builder->element, AG_BURSTS);
    builder->compiled->only_flows =
        !builder->compiled->burst_count && !any_time.uses_clock && !builder->params[AG_DISTANCE_RATE].written;
    builder->compiled->reads_velocity = builder->params[AG_DISTANCE_RATE].written;
    ag_term rate = ag_get_number(builder, &builder->instance, AG_RATE);
    ag_term distance_rate = ag_get_number(builder, &builder->instance, AG_DISTANCE_RATE);
    ag_pass_to_emit(builder, AG_EMIT_RATE, mean_rate(builder));
    ag_pass_to_emit(builder, AG_EMIT_DISTANCE_RATE, distance_rate);
    ag_pass_param(builder, AG_EMIT_LIMIT, &builder->params[AG_LIMIT]);
    ag_pass_to_emit(builder, AG_EMIT_HORIZON, ag_horizon(builder, builder->element));
    ag_pass_to_emit(builder, AG_EMIT_FLOWS, rate != AG_ZERO || distance_rate != AG_ZERO ? AG_ONE : AG_ZERO);
    for (int i = 0; i < ag_entry_count(builder->element, AG_BURSTS); i++) {
        const ag_element_def *def = builder->element->def;
        int slot = ag_burst_slot(i);
        ag_pass_param(builder, slot + AG_EMIT_TIME, ag_entries(def, AG_BURST_TIME) + i);
        ag_pass_range(builder, slot + AG_EMIT_EARLIEST, slot + AG_EMIT_LATEST, ag_entries(def, AG_BURST_TIME) + i);
        ag_pass_range(builder, slot + AG_EMIT_FEWEST, slot + AG_EMIT_MOST, ag_entries(def, AG_BURST_COUNT) + i);
        ag_pass_param(builder, slot + AG_EMIT_REPEAT, ag_entries(def, AG_BURST_REPEAT) + i);
        ag_pass_param(builder, slot + AG_EMIT_EVERY, ag_entries(def, AG_BURST_EVERY) + i);
    }
}

/* The streams of one window, which are merged so that the pool stays oldest first. */
typedef struct streams {
    ag_stream *all;
    int count;
    bool is_past; /* nothing would be left of their particles, which are only counted */
} streams;

static AG_ALWAYS_INLINE void add_flow(ag_emission *e, streams *due, const ag_window *window, double pace,
                                      bool by_distance) {
    own_state *own = AG_OWN(own_state, e->emitter);
    double *owed = by_distance ? &own->owed_by_distance : &own->owed;
    uint32_t *born = by_distance ? &own->born_by_distance : &e->emitter->born;
    if (ag_find_flow(e, window, pace, owed, born, &due->all[due->count]))
        due->all[due->count++].key = e->emitter->key + by_distance;
}

static burst_timer *timer_of(const ag_emission *e, int burst) {
    AG_ASSERT((size_t)(burst + 1) * sizeof(burst_timer) <= e->context->element->compiled.own_extra);
    return (burst_timer *)ag_own_extra(e->context->element, e->row) + burst;
}

static inline int firings_left(ag_emission *e, int burst) {
    int wanted = ag_burst_ticks(e, burst, AG_EMIT_EVERY) ? (int)ag_burst_value(e, burst, AG_EMIT_REPEAT) : 1;
    return wanted - timer_of(e, burst)->fired;
}

/* `time` counts until the first firing of a round, and from then on `every` sets the pace. */
static void set_timer(burst_timer *timer, const ag_window *window, ag_ticks time, ag_ticks every) {
    ag_ticks start = ag_window_start(window);
    if (window->opens || !timer->is_set) {
        ag_ticks missed = window->opens || time >= window->from ? 0 : every ? (start - time) / every + 1 : 1;
        *timer = (burst_timer){time + missed * every, every, (int)AG_MIN(missed, INT32_MAX / 2), true};
    } else if (timer->fired == 0) {
        timer->next = time;
    } else if (every != timer->every) {
        double wait = ag_keep_phase((double)AG_MAX(timer->next - start, 0), (double)timer->every, (double)every);
        timer->next = start + (timer->every ? (ag_ticks)(AG_MIN(wait, 0x1p60) + 0.5) : every);
    }
    timer->every = every;
}

/* Its timer runs while the element is not enabled too, so that such firings are missed. */
static void add_burst(ag_emission *e, streams *due, int burst, const ag_window *window, bool enabled) {
    burst_timer *timer = timer_of(e, burst);
    ag_ticks every = ag_burst_ticks(e, burst, AG_EMIT_EVERY);
    set_timer(timer, window, ag_burst_ticks(e, burst, AG_EMIT_TIME), every);
    if (timer->next > window->to || firings_left(e, burst) <= 0)
        return;
    AG_ASSERT(due->count < e->context->simulation->births.streams.capacity);
    ag_stream *s = &due->all[due->count];
    *s = (ag_stream){
        .start = ag_when_due(window, timer->next), .gap = (double)AG_MAX(every, 1), .pace = 1, .burst = burst};
    s->end = every ? AG_MIN(AG_MAX(window->to - s->start, 0) / every + 1, firings_left(e, burst)) : 1;
    s->number = (uint32_t)timer->fired;
    uint32_t round =
        ag_hash_pair(e->context->instances[e->row].restarts, e->emitter->round - (uint32_t)window->rounds_ago);
    s->key = ag_hash_pair(e->emitter->key ^ round, (uint32_t)burst);
    timer->fired += (int)s->end;
    timer->next = s->start + s->end * every;
    due->count += enabled && ag_trim_stream(e, s, window);
}

static void fire(ag_emission *e, const ag_stream *s, const ag_window *window, ag_ticks time) {
    uint32_t key = ag_hash_pair(s->key, s->number + (uint32_t)s->next);
    int64_t wanted = s->burst < 0 ? 1 : ag_burst_size(e, s->burst, key);
    int64_t thinned = ag_thin_burst(wanted, e->density, key);
    for (int n = 0, count = ag_allow(e, thinned); n < count; n++) {
        uint32_t i = ag_unthinned(n, thinned, wanted);
        ag_birth birth = ag_add_birth(e->context, e->row, i ? ag_hash_pair(key, i) : key, window->end - time, time);
        ag_place_birth_at(e->context, birth, e->row, window->end - time);
        ag_number_birth(e->context, birth, s->burst < 0 ? s->number + (uint32_t)s->next : i, wanted);
    }
}

static void fire_streams(ag_emission *e, streams *due, const ag_window *window) {
    while (due->count > 0) {
        ag_stream *first = due->all;
        ag_ticks time = ag_firing_time(first);
        for (int i = 1; i < due->count; i++) {
            if (ag_firing_time(&due->all[i]) < time) {
                first = &due->all[i];
                time = ag_firing_time(first);
            }
        }
        fire(e, first, window, AG_MIN(time, AG_MAX(window->to, first->start)));
        if (++first->next < first->end)
            continue;
        for (due->count--; first < due->all + due->count; first++)
            first[0] = first[1];
    }
}

static void emit_stretch(ag_emission *e, streams *due, const ag_window *window, float rate) {
    bool enabled = ag_emit_value(e->context, AG_EMIT_ENABLED, e->row) > 0, flows = !ag_is_empty(window);
    own_state *own = AG_OWN(own_state, e->emitter);
    if (window->opens)
        own->owed = own->owed_by_distance = 0;
    if (flows && rate > 0)
        add_flow(e, due, window, ag_pace_of(e, rate), false);
    double by_distance = 1000.0 * e->density * ag_emit_value(e->context, AG_EMIT_DISTANCE_RATE, e->row) *
                         e->context->instances[e->row].speed;
    if (flows && enabled && by_distance > 0)
        add_flow(e, due, window, by_distance, true);
    for (int burst = 0; burst < e->burst_count; burst++)
        add_burst(e, due, burst, window, enabled);
    if (due->is_past)
        due->count = 0;
    fire_streams(e, due, window);
}

/* A rate that varies is sampled for each frame of a long window, so that prewarming is like having waited. */
static void emit_by_frames(ag_emission *e, streams *due, const ag_window *window) {
    ag_ticks start = ag_window_start(window), length = window->to - start;
    int count = (int)AG_MAX(AG_MIN(length / e->context->effect->frame, AG_CHUNK), 1);
    ag_word owner = {.whole = e->row}, rates[AG_CHUNK + AG_WIDEST];
    ag_spread(rates + count, (ag_word){0});
    for (int i = 0; i < count; i++)
        rates[i].real = ag_in_epoch(e->emitter, start + length / count * i + length / count / 2);
    ag_sample_rates(e->context, (ag_operand){&owner, 0}, rates, count);

    ag_window part = *window;
    for (int i = 0; i < count; i++, part.from = part.to + 1, part.opens = false) {
        part.to = i == count - 1 ? window->to : start + length / count * (i + 1);
        emit_stretch(e, due, &part, rates[i].real);
    }
}

static bool bursts_remain(ag_emission *e) {
    for (int burst = 0; burst < e->burst_count; burst++)
        if (e->emitter->loop || e->emitter->early || firings_left(e, burst) > 0)
            return true;
    return false;
}

static AG_NEVER_INLINE void emit_windows(ag_emission *e, streams *due) {
    ag_context *context = e->context;
    const ag_instance_state *instance = &context->instances[e->row];
    own_state *own = AG_OWN(own_state, e->emitter);
    if (!instance->stopped) {
        ag_ticks horizon = ag_emit_ticks(context, AG_EMIT_HORIZON, e->row);
        AG_EACH_WINDOW(window, e->emitter, AG_ENDLESS) {
            uint32_t before = e->emitter->born, before_by_distance = own->born_by_distance;
            due->is_past = ag_is_past(e->emitter, &window, horizon);
            bool is_whole_update = window.to - ag_window_start(&window) == instance->dt;
            bool is_sampled = is_whole_update && instance->dt <= AG_ONE_STEP(context->effect->frame);
            if (ag_rate_varies(context) && !is_sampled && !ag_is_empty(&window))
                emit_by_frames(e, due, &window);
            else
                emit_stretch(e, due, &window, ag_emit_value(context, AG_EMIT_RATE, e->row));
            uint32_t skipped = ag_skip_past_rounds(e->emitter, &window, horizon);
            e->emitter->born += skipped * (e->emitter->born - before);
            own->born_by_distance += skipped * (own->born_by_distance - before_by_distance);
        }
    }
    e->emitter->spent =
        ag_has_ended(instance, e->emitter) || (ag_emit_value(context, AG_EMIT_FLOWS, e->row) == 0 && !bursts_remain(e));
}

void ag_emit_particles(ag_context *context) {
    const ag_compiled_element *compiled = &context->element->compiled;
    ag_emission e = {.context = context, .burst_count = compiled->burst_count};
    streams due = {context->simulation->births.streams.data, 0, false};
    /* Two short cuts. With nothing bound, only a restart can bring back an emitter that is spent; and most updates of a
     * plain flow lie in the middle of one round. */
    bool takes_short_cuts = !context->simulation->skips_short_cuts;
    bool stays_spent = takes_short_cuts && compiled->has_timing && ag_is_fixed(compiled->programs[AG_PROGRAM_EMISSION]);
    bool only_flows = takes_short_cuts && compiled->only_flows;
    const ag_instance_state *instance = context->instances;
    ag_emitter *emitter = context->element->emitters;
    ag_operand rates = context->emission[AG_EMIT_RATE];
    for (int row = 0, rows = context->instance_count; row < rows; row++, instance++, emitter++) {
        if (instance->stage != AG_PLAYING || (emitter->spent && stays_spent && !(instance->calls & AG_CALL_RESTART)))
            continue;
        ag_choose_emitter(&e, row);
        ag_window window;
        float rate = ag_at(rates, row).real;
        if (only_flows && rate > 0 && !instance->stopped && ag_usual_window(emitter, &window)) {
            emitter->spent = false;
            add_flow(&e, &due, &window, ag_pace_of(&e, rate), false);
            if (due.count > 0)
                fire_streams(&e, &due, &window);
        } else {
            emit_windows(&e, &due);
        }
    }
}
