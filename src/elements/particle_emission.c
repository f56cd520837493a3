/* When particles with no parent are born: by time, by distance and in bursts. */
#include "elements/particle_streams.h"
#include "elements/particles.h"

/* 0 while the element is not enabled. */
static ag_node rate_in(ag_builder *builder, ag_scope *scope) {
    ag_node enabled = ag_get_number(builder, scope, AG_ENABLED);
    return ag_select(builder->graph, enabled, ag_get_number(builder, scope, AG_RATE), AG_ZERO);
}

/* The mean over the update, from the middle of each half. */
static ag_node mean_rate(ag_builder *builder) {
    ag_scope early = ag_instance_before(builder, 0.75f), late = ag_instance_before(builder, 0.25f);
    ag_node first = rate_in(builder, &early), second = rate_in(builder, &late);
    return first == second ? first : ag_times(builder->graph, ag_add(builder->graph, first, second), 0.5f);
}

void ag_plan_emission(ag_builder *builder) {
    ag_scope any_time = ag_instance_at(builder, builder->birth.variables.time);
    ag_node pace = rate_in(builder, &any_time);
    builder->pace = any_time.uses_clock ? pace : AG_ZERO;
    builder->recipe->burst_count = builder->element->parent ? 0 : ag_choice(builder->element, AG_BURSTS);
    ag_node rate = ag_get_number(builder, &builder->instance, AG_RATE);
    ag_node distance_rate = ag_get_number(builder, &builder->instance, AG_DISTANCE_RATE);
    ag_plan(builder, mean_rate(builder));
    ag_plan(builder, distance_rate);
    ag_plan_param(builder, &builder->params[AG_LIMIT]);
    ag_plan(builder, ag_horizon(builder, builder->element));
    ag_plan(builder, rate != AG_ZERO || distance_rate != AG_ZERO ? AG_ONE : AG_ZERO);
    for (int i = 0; i < ag_choice(builder->element, AG_BURSTS); i++) {
        const ag_param *burst = builder->element->def->bursts[i];
        ag_plan_param(builder, &burst[AG_BURST_TIME]);
        ag_plan_range(builder, &burst[AG_BURST_TIME]);
        ag_plan_range(builder, &burst[AG_BURST_COUNT]);
        ag_plan_param(builder, &burst[AG_BURST_REPEAT]);
        ag_plan_param(builder, &burst[AG_BURST_EVERY]);
    }
}

void ag_sample_rates(ag_work *work, ag_operand owners, ag_word *times, int count) {
    ag_sim *sim = work->sim;
    ag_inputs inputs = ag_element_inputs(work);
    sim->columns.data[AG_COLUMN_OWNER] = owners;
    sim->columns.data[AG_COLUMN_TIME] = (ag_operand){times, -1};
    const ag_stage *stage = &work->element->recipe.pace.items;
    ag_run_begin(sim->machines, stage, &inputs);
    ag_run_chunk(sim->machines, stage, &inputs, 0, count);
    ag_copy_rows(times, ag_output(sim->machines, stage, 0), count);
}

/* The streams of one window, which are merged so that the pool stays oldest first. */
typedef struct streams {
    ag_stream all[AG_MAX_BURSTS + 2];
    int count;
} streams;

static AG_ALWAYS_INLINE void add_flow(ag_emission *e, streams *due, const ag_window *window, double pace,
                                      bool by_distance) {
    double *owed = by_distance ? &e->emitter->particles.owed_by_distance : &e->emitter->particles.owed;
    uint32_t *born = by_distance ? &e->emitter->particles.born_by_distance : &e->emitter->born;
    if (ag_find_flow(e, window, pace, owed, born, &due->all[due->count]))
        due->all[due->count++].key = e->emitter->key + by_distance;
}

static ag_burst_timer *timer_of(const ag_emission *e, int burst) {
    return ag_burst_timers(e->work->element, e->row) + burst;
}

static inline int firings_left(ag_emission *e, int burst) {
    int wanted = ag_burst_ticks(e, burst, AG_PLAN_EVERY) ? (int)ag_burst_value(e, burst, AG_PLAN_REPEAT) : 1;
    return wanted - timer_of(e, burst)->fired;
}

/* `time` counts until the first firing of a round, and from then on `every` sets the pace. */
static void set_timer(ag_burst_timer *timer, const ag_window *window, ag_ticks time, ag_ticks every) {
    ag_ticks start = ag_window_start(window);
    if (window->opens || !timer->is_set) {
        ag_ticks missed = window->opens || time >= window->from ? 0 : every ? (start - time) / every + 1 : 1;
        *timer = (ag_burst_timer){time + missed * every, every, (int)AG_MIN(missed, INT32_MAX / 2), true};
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
    ag_burst_timer *timer = timer_of(e, burst);
    ag_ticks every = ag_burst_ticks(e, burst, AG_PLAN_EVERY);
    set_timer(timer, window, ag_burst_ticks(e, burst, AG_PLAN_TIME), every);
    if (timer->next > window->to || firings_left(e, burst) <= 0)
        return;
    ag_stream *s = &due->all[due->count];
    *s = (ag_stream){
        .start = ag_when_due(window, timer->next), .gap = (double)AG_MAX(every, 1), .pace = 1, .burst = burst};
    s->end = every ? AG_MIN(AG_MAX(window->to - s->start, 0) / every + 1, firings_left(e, burst)) : 1;
    s->number = (uint32_t)timer->fired;
    uint32_t round =
        ag_hash_pair(e->work->instances[e->row].restarts, e->emitter->round - (uint32_t)window->rounds_ago);
    s->key = ag_hash_pair(e->emitter->key ^ round, (uint32_t)burst);
    timer->fired += (int)s->end;
    timer->next = s->start + s->end * every;
    due->count += enabled && ag_trim_stream(e, s, window);
}

static void fire(ag_emission *e, const ag_stream *s, const ag_window *window, ag_ticks time) {
    uint32_t key = ag_hash_pair(s->key, s->number + (uint32_t)s->next);
    int count = ag_allow(e, s->burst < 0 ? 1 : ag_burst_size(e, s->burst, key));
    for (int i = 0; i < count; i++) {
        ag_birth birth =
            ag_add_birth(e->work, e->row, i ? ag_hash_pair(key, (uint32_t)i) : key, window->end - time, time);
        ag_place_birth_at(e->work, birth, e->row, window->end - time);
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
    bool enabled = ag_planned(e->work, AG_PLAN_ENABLED, e->row) > 0, flows = !ag_is_empty(window);
    if (window->opens)
        e->emitter->particles.owed = e->emitter->particles.owed_by_distance = 0;
    if (flows && rate > 0)
        add_flow(e, due, window, ag_pace_of(e, rate), false);
    double by_distance = 1000.0 * ag_planned(e->work, AG_PLAN_DISTANCE_RATE, e->row) * e->work->instances[e->row].speed;
    if (flows && enabled && by_distance > 0)
        add_flow(e, due, window, by_distance, true);
    for (int burst = 0; burst < e->burst_count; burst++)
        add_burst(e, due, burst, window, enabled);
    fire_streams(e, due, window);
}

/* A rate that varies is sampled for each frame of a long window, so that prewarming is like having waited. */
static void emit_by_frames(ag_emission *e, streams *due, const ag_window *window) {
    ag_ticks start = ag_window_start(window), length = window->to - start;
    int count = (int)AG_MAX(AG_MIN(length / e->work->effect->frame, AG_CHUNK), 1);
    ag_word owner[AG_WIDEST], rates[AG_CHUNK + AG_WIDEST];
    ag_spread(rates + count, (ag_word){0});
    for (int i = 0; i < count; i++)
        rates[i].real = ag_in_epoch(e->emitter, start + length / count * i + length / count / 2);
    ag_sample_rates(e->work, ag_spread(owner, (ag_word){.whole = e->row}), rates, count);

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

static void emit_windows(ag_emission *e, streams *due) {
    ag_work *work = e->work;
    const ag_instance_state *instance = &work->instances[e->row];
    if (!instance->stopped) {
        AG_EACH_WINDOW(window, e->emitter, ag_emission_horizon(e)) {
            bool is_whole_update = window.to - ag_window_start(&window) == instance->dt;
            bool is_sampled = is_whole_update && instance->dt <= AG_ONE_STEP(work->effect->frame);
            if (ag_rate_varies(work) && !is_sampled && !ag_is_empty(&window))
                emit_by_frames(e, due, &window);
            else
                emit_stretch(e, due, &window, ag_planned(work, AG_PLAN_RATE, e->row));
        }
    }
    e->emitter->spent =
        ag_has_ended(instance, e->emitter) || (ag_planned(work, AG_PLAN_FLOWS, e->row) == 0 && !bursts_remain(e));
}

static bool is_fixed(const ag_program *program) {
    return program->shared_columns == 0;
}

void ag_emit_particles(ag_work *work) {
    const ag_recipe *recipe = &work->element->recipe;
    ag_emission e = {.work = work, .burst_count = recipe->burst_count};
    streams due;
    due.count = 0;
    /* With nothing bound, only a restart can bring back an emitter that is spent. */
    bool stays_spent = is_fixed(&recipe->schedule) && is_fixed(&recipe->plan);
    bool only_flows =
        e.burst_count == 0 && !ag_rate_varies(work) && !work->element->def->params[AG_DISTANCE_RATE].written;
    const ag_instance_state *instance = work->instances;
    ag_emitter *emitter = work->element->emitters;
    ag_operand rates = work->plan[AG_PLAN_RATE];
    for (int row = 0, rows = work->instance_count; row < rows; row++, instance++, emitter++) {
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
