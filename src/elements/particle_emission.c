/* When particles are born: by time, by distance, in bursts, and from a parent's particles. */
#include "base/hash.h"
#include "elements/nursery.h"
#include "elements/particles.h"
#include "elements/schedule.h"

#include <math.h>

enum {
    RATE = AG_PLAN_ENABLED + 1,
    DISTANCE_RATE,
    LIMIT,
    HORIZON,
    FLOWS, /* 1 if either rate can be above 0 */
    BURSTS
};

/* The plan's outputs for each burst. */
enum {
    TIME,
    FEWEST,
    MOST,
    REPEAT,
    EVERY,
    BURST_OUTPUTS
};

/* Rates count in thousandths, so that those that people type are exact. This is one particle's worth. */
#define WHOLE_PARTICLE (1000.0 * (double)AG_SECOND)

void ag_plan_emission(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    ag_scope any_time = ag_instance_at(builder, ag_column_leaf(builder, AG_COLUMN_TIME));
    ag_node pace = ag_get_number(builder, &any_time, AG_RATE);
    builder->pace = any_time.uses_clock ? pace : AG_ZERO;
    /* Sampled in the middle of the update, which sums a slope exactly. */
    ag_node half_step = ag_in_seconds(graph, ag_times(graph, AG_INSTANCE_LEAF(builder, step), 0.5f));
    ag_node middle = ag_sub(graph, builder->instance.variables.time, half_step);
    ag_scope midway = ag_instance_at(builder, ag_op2(graph, AG_OP_MAX, middle, AG_ZERO));
    ag_node rate = ag_get_number(builder, &midway, AG_RATE);
    ag_node distance_rate = ag_get_number(builder, &builder->instance, AG_DISTANCE_RATE);
    ag_plan(builder, rate);
    ag_plan(builder, distance_rate);
    ag_plan_param(builder, &builder->params[AG_LIMIT]);
    ag_plan(builder, ag_horizon(builder, builder->element));
    ag_plan(builder, rate != AG_ZERO || distance_rate != AG_ZERO ? AG_ONE : AG_ZERO);
    for (int i = 0; i < ag_choice(builder->element, AG_BURSTS); i++) {
        const ag_param *burst = builder->element->def->bursts[i];
        ag_plan_param(builder, &burst[AG_BURST_TIME]);
        ag_plan_range(builder, &burst[AG_BURST_COUNT]);
        ag_plan_param(builder, &burst[AG_BURST_REPEAT]);
        ag_plan_param(builder, &burst[AG_BURST_EVERY]);
    }
}

/* Evenly spaced firings. Firing k is at start + ceil((lead + k * gap) / pace). */
typedef struct stream {
    ag_ticks start;
    double lead, gap, pace;
    int64_t next, end;
    uint32_t key, number; /* the firing's particles are numbered from these */
    int burst;            /* or -1 for one particle a firing */
} stream;

typedef struct emission {
    ag_work *work;
    int row;
    ag_emitter *emitter;
    int burst_count;
    stream *streams;
    int stream_count;
    ag_tick_cache horizon, times[4], gaps[4];
    float last_rate;
    double pace;
} emission;

static float burst_value(const emission *e, int burst, int output) {
    return ag_planned(e->work, BURSTS + burst * BURST_OUTPUTS + output, e->row);
}

static ag_ticks burst_ticks(emission *e, int burst, int output) {
    ag_tick_cache *cache = &(output == TIME ? e->times : e->gaps)[burst % AG_COUNT_OF(e->times)];
    return ag_cached_ticks(cache, burst_value(e, burst, output), e->work->effect->frame);
}

static int64_t burst_size(const emission *e, int burst, uint32_t key) {
    double fewest = burst_value(e, burst, FEWEST), most = burst_value(e, burst, MOST);
    return (int64_t)(AG_MIN(fewest, most) + (fabs(most - fewest) + 1) * ag_unit_from_hash(ag_mix(~key)));
}

static int64_t whole_part(double value) {
    return value < 0x1p62 ? (int64_t)value : INT64_C(1) << 62;
}

static inline double pace_of(emission *e, float rate) {
    if (rate != e->last_rate) {
        double exact = rate * 1000.0, whole = (double)whole_part(exact + 0.5);
        e->pace = fabs(whole - exact) <= exact * 2.4e-7 ? whole : exact;
        e->last_rate = rate;
    }
    return e->pace;
}

/* How many of `wanted` may be born; the rest are counted as dropped. */
static inline int allow(const emission *e, int64_t wanted) {
    int own = (int)ag_planned(e->work, LIMIT, e->row) - e->emitter->alive;
    int room = AG_MAX(AG_MIN(own, ag_room_in_world(e->work, e->row)), 0);
    int allowed = (int)AG_MIN(wanted, room);
    e->work->sim->dropped_items += (uint64_t)(wanted - allowed);
    return allowed;
}

static ag_ticks firing_time(const stream *s) {
    double exact = (s->lead + (double)s->next * s->gap) / s->pace;
    ag_ticks ticks = whole_part(exact);
    return s->start + ticks + ((double)ticks < exact);
}

static ag_ticks horizon_of(emission *e) {
    return ag_cached_ticks(&e->horizon, ag_planned(e->work, HORIZON, e->row), e->work->effect->frame);
}

/* Leaves out the firings that nothing would be left of, and the oldest of those that there is no room for. */
static inline void add_stream(emission *e, stream s, const ag_window *window) {
    if (s.end - s.next > 1) {
        ag_ticks earliest = window->end - horizon_of(e);
        if (earliest > s.start)
            s.next = AG_MAX(s.next, whole_part(AG_MAX((double)(earliest - s.start) * s.pace - s.lead, 0) / s.gap));
        s.next = s.end - allow(e, AG_MAX(s.end - s.next, 0));
    }
    if (s.next < s.end)
        e->streams[e->stream_count++] = s;
}

/* Single particles through a window. `owed` is the progress that the next one still needs. */
static AG_ALWAYS_INLINE void add_flow(emission *e, const ag_window *window, double pace, bool by_distance) {
    double *owed = by_distance ? &e->emitter->owed_by_distance : &e->emitter->owed;
    uint32_t *born = by_distance ? &e->emitter->born_by_distance : &e->emitter->born;
    ag_ticks start = ag_window_start(window);
    double spare = pace * (double)(window->to - start) - *owed;
    if (spare < 0) {
        *owed = -spare;
        return;
    }
    stream s = {.start = start, .lead = *owed, .gap = WHOLE_PARTICLE, .pace = pace, .number = *born, .burst = -1};
    s.key = e->emitter->key + by_distance;
    s.end = whole_part(spare / WHOLE_PARTICLE) + 1;
    *owed = AG_MIN(AG_MAX((double)s.end * WHOLE_PARTICLE - spare, 0), WHOLE_PARTICLE);
    *born += (uint32_t)s.end;
    add_stream(e, s, window);
}

static void add_burst(emission *e, int burst, const ag_window *window) {
    ag_ticks time = burst_ticks(e, burst, TIME), every = burst_ticks(e, burst, EVERY);
    if (time > window->to || (time < window->from && every == 0))
        return;
    stream s = {.start = time, .gap = (double)AG_MAX(every, 1), .pace = 1, .end = 1, .burst = burst};
    if (every > 0) {
        s.next = (AG_MAX(window->from - time, 0) + every - 1) / every;
        s.end = AG_MIN((window->to - time) / every + 1, (int64_t)burst_value(e, burst, REPEAT));
    }
    uint32_t round = ag_hash_pair(e->work->instances[e->row].restarts, (uint32_t)window->loop);
    s.key = ag_hash_pair(e->emitter->key ^ round, (uint32_t)burst);
    add_stream(e, s, window);
}

static void fire(emission *e, const stream *s, const ag_window *window, ag_ticks time) {
    uint32_t key = ag_hash_pair(s->key, s->number + (uint32_t)s->next);
    int count = allow(e, s->burst < 0 ? 1 : burst_size(e, s->burst, key));
    for (int i = 0; i < count; i++) {
        ag_birth birth =
            ag_add_birth(e->work, e->row, i ? ag_hash_pair(key, (uint32_t)i) : key, window->end - time, time);
        ag_place_birth_at(e->work, birth, e->row, window->end - time);
    }
}

/* Merges the streams, so that the pool stays oldest first. */
static void fire_streams(emission *e, const ag_window *window) {
    while (e->stream_count > 0) {
        stream *first = e->streams;
        ag_ticks time = firing_time(first);
        for (int i = 1; i < e->stream_count; i++) {
            if (firing_time(&e->streams[i]) < time) {
                first = &e->streams[i];
                time = firing_time(first);
            }
        }
        fire(e, first, window, AG_MIN(time, window->to));
        if (++first->next < first->end)
            continue;
        for (e->stream_count--; first < e->streams + e->stream_count; first++)
            first[0] = first[1];
    }
}

static void emit_stretch(emission *e, const ag_window *window, float rate) {
    if (window->from == 0)
        e->emitter->owed = e->emitter->owed_by_distance = 0;
    if (rate > 0)
        add_flow(e, window, pace_of(e, rate), false);
    double by_distance = 1000.0 * ag_planned(e->work, DISTANCE_RATE, e->row) * e->work->instances[e->row].speed;
    if (by_distance > 0)
        add_flow(e, window, by_distance, true);
    for (int burst = 0; burst < e->burst_count; burst++)
        add_burst(e, burst, window);
    fire_streams(e, window);
}

/* A rate that varies is sampled for each frame of a long window, so that prewarming is like having waited. */
static void emit_by_frames(emission *e, const ag_window *window) {
    ag_sim *sim = e->work->sim;
    ag_ticks start = ag_window_start(window), length = window->to - start;
    int count = (int)AG_MAX(AG_MIN(length / e->work->effect->frame, AG_CHUNK), 1);
    ag_word owner[AG_WIDEST], rates[AG_CHUNK + AG_WIDEST] = {{0}};
    for (int i = 0; i < count; i++)
        rates[i].real = ag_seconds(start + length / count * i + length / count / 2);
    ag_inputs inputs = ag_element_inputs(e->work);
    sim->columns.data[AG_COLUMN_OWNER] = ag_spread(owner, (ag_word){.whole = e->row});
    sim->columns.data[AG_COLUMN_TIME] = (ag_operand){rates, -1};
    const ag_stage *stage = &e->work->element->recipe.pace.items;
    ag_run_begin(sim->machines, stage, &inputs);
    ag_run_chunk(sim->machines, stage, &inputs, 0, count);
    ag_copy_rows(rates, ag_output(sim->machines, stage, 0), count);

    ag_window part = *window;
    for (int i = 0; i < count; i++, part.from = part.to + 1) {
        part.to = i == count - 1 ? window->to : start + length / count * (i + 1);
        emit_stretch(e, &part, rates[i].real);
    }
}

static bool bursts_remain(emission *e) {
    for (int burst = 0; burst < e->burst_count; burst++) {
        double repeats = AG_MAX(burst_value(e, burst, REPEAT) - 1, 0);
        double last = (double)burst_ticks(e, burst, TIME) + repeats * (double)burst_ticks(e, burst, EVERY);
        if (e->emitter->loop || (double)e->emitter->elapsed < last)
            return true;
    }
    return false;
}

static void emit_own(emission *e) {
    ag_work *work = e->work;
    const ag_instance_state *instance = &work->instances[e->row];
    if (ag_may_emit(work, e->row)) {
        bool varies = work->element->recipe.pace.items.step_count > 0;
        AG_EACH_WINDOW(window, e->emitter, horizon_of(e)) {
            bool is_whole_update = window.to - ag_window_start(&window) == instance->dt;
            if (varies && (!is_whole_update || instance->dt > 3 * work->effect->frame))
                emit_by_frames(e, &window);
            else
                emit_stretch(e, &window, ag_planned(work, RATE, e->row));
        }
    }
    e->emitter->spent =
        ag_has_ended(instance, e->emitter) || (ag_planned(work, FLOWS, e->row) == 0 && !bursts_remain(e));
}

/* `back` is how long before the trigger it is born; negative for a delay. */
static void spawn_from(emission *e, const ag_trigger *trigger, uint32_t key, ag_ticks back) {
    ag_ticks ago = trigger->ago + back;
    ag_birth birth = ag_add_birth(e->work, e->row, key, ago, AG_MAX(e->emitter->time - ago, 0));
    ag_place_birth(e->work, birth, &e->work->instances[e->row].pose);
    ag_place_birth_by(birth, trigger, AG_MAX(back, 0));
}

/* Firing k is at the parent particle's age k / rate, so nothing needs to be remembered for each. */
static void trail_particle(emission *e, const ag_trigger *flight, uint32_t key) {
    stream s = {.gap = WHOLE_PARTICLE, .pace = pace_of(e, ag_planned(e->work, RATE, e->row))};
    ag_ticks before = flight->age - flight->flown;
    if (s.pace == 0)
        return;
    s.end = whole_part((double)flight->age * s.pace / s.gap) + 1;
    s.next = s.end - allow(e, s.end - (before < 0 ? 0 : whole_part((double)before * s.pace / s.gap) + 1));
    for (; s.next < s.end; s.next++)
        spawn_from(e, flight, ag_hash_pair(key, (uint32_t)s.next), AG_MAX(flight->age - firing_time(&s), 0));
}

static void answer_trigger(emission *e, const ag_trigger *trigger, int on) {
    uint32_t key = ag_hash_pair(e->emitter->key, trigger->key);
    if (on == AG_ON_FLIGHT)
        trail_particle(e, trigger, key);
    for (int burst = 0; burst < e->burst_count; burst++) {
        /* In flight, a burst's time is an age of the parent particle. */
        ag_ticks back = (on == AG_ON_FLIGHT ? trigger->age : 0) - burst_ticks(e, burst, TIME);
        if (on == AG_ON_FLIGHT && (back < 0 || back >= trigger->flown))
            continue;
        uint32_t burst_key = ag_hash_pair(~key, (uint32_t)burst);
        for (int i = allow(e, burst_size(e, burst, burst_key)); i > 0; i--)
            spawn_from(e, trigger, ag_hash_pair(burst_key, (uint32_t)i), back);
    }
}

static void choose_row(emission *e, int row) {
    e->row = row;
    e->emitter = &e->work->element->emitters[row];
}

static bool is_fixed(const ag_program *program) {
    return program->shared_columns == 0;
}

static void emit_all(emission *e) {
    const ag_work *work = e->work;
    const ag_recipe *recipe = &work->element->recipe;
    /* With nothing bound, only a restart can bring back an emitter that is spent. */
    bool stays_spent = is_fixed(&recipe->schedule) && is_fixed(&recipe->plan);
    bool only_flows = e->burst_count == 0 && recipe->pace.items.step_count == 0 &&
                      !work->element->def->params[AG_DISTANCE_RATE].written;
    const ag_instance_state *instance = work->instances;
    ag_emitter *emitter = work->element->emitters;
    ag_operand enabled = work->plan[AG_PLAN_ENABLED], rates = work->plan[RATE];
    for (int row = 0, rows = work->instance_count; row < rows; row++, instance++, emitter++) {
        if (instance->stage != AG_PLAYING || (emitter->spent && stays_spent && !(instance->calls & AG_CALL_RESTART)))
            continue;
        choose_row(e, row);
        ag_window window;
        float rate = ag_at(rates, row).real;
        if (only_flows && rate > 0 && ag_at(enabled, row).real > 0 && !instance->stopped &&
            ag_usual_window(emitter, &window)) {
            emitter->spent = false;
            add_flow(e, &window, pace_of(e, rate), false);
            if (e->stream_count > 0)
                fire_streams(e, &window);
        } else {
            emit_own(e);
        }
    }
}

void ag_emit_particles(ag_work *work) {
    stream streams[AG_MAX_BURSTS + 2];
    emission e = {.work = work, .burst_count = ag_choice(work->element, AG_BURSTS), .streams = streams};
    if (!work->element->parent) {
        emit_all(&e);
        return;
    }
    int on = ag_choice(work->element, AG_ON);
    for (int i = 0; i < work->element->parent->triggers[on].count; i++) {
        const ag_trigger *trigger = &work->element->parent->triggers[on].data[i];
        choose_row(&e, trigger->owner);
        if (ag_is_running(e.emitter) && ag_planned(work, AG_PLAN_ENABLED, e.row) > 0)
            answer_trigger(&e, trigger, on);
    }
}
