/* Copies of the character that replay its poses, each later than the one before. */
#include "base/hash.h"
#include "kinds/ghost.h"
#include "sim/history.h"
#include "sim/schedule.h"
#include "sim/shift.h"

#include <math.h>
#include <string.h>

enum {
    CROWD = 512,
    AHEAD = 4
};

enum {
    COUNT = AG_EMIT_OWN,
    DELAY,
    SAMPLE_RATE,
    HISTORY,
    IS_FIXED /* with captures: whether `count`, `delay` and `sample_rate` never change */
};

static void build(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    const ag_param *history = &builder->params[AG_HISTORY];
    ag_term count = ag_get_number(builder, &builder->instance, AG_COUNT);
    ag_term delay = ag_get_number(builder, &builder->instance, AG_DELAY);
    ag_term least = ag_number(graph, history->info->initial[0]), most = ag_number(graph, history->info->max);
    ag_vec usual = {{ag_op3(graph, AG_OP_CLAMP, ag_mul(graph, count, delay), least, most)}};
    ag_pass_to_emit(builder, COUNT, count);
    ag_pass_to_emit(builder, DELAY, delay);
    ag_pass_param(builder, SAMPLE_RATE, &builder->params[AG_SAMPLE_RATE]);
    ag_pass_to_emit(builder, HISTORY, ag_resolve_or(&builder->instance, history, usual).at[0]);
    if (builder->abilities & AG_CAN_CAPTURE) {
        float value;
        bool is_fixed = ag_is_constant(graph, count, &value) && ag_is_constant(graph, delay, &value) &&
                        ag_is_constant(graph, ag_get_number(builder, &builder->instance, AG_SAMPLE_RATE), &value);
        ag_pass_to_emit(builder, IS_FIXED, is_fixed ? AG_ONE : AG_ZERO);
    }

    builder->compiled->reads_velocity = false;
    builder->compiled->holds_places = true;
    ag_build_remade(builder);
    ag_read_from_column(builder, AG_COLUMN_AGE);
    ag_read_from_column(builder, AG_COLUMN_LIFE);
    builder->played = ag_sub(graph, builder->played, builder->live.variables.age);
    ag_appearance appearance = ag_ghost_appearance(builder);
    ag_move_copy(graph, &appearance, ag_anchor(builder, &builder->live, &appearance.lead, AG_OFFSET));
    ag_build_ghosts(builder, &appearance);
}

typedef struct own_state {
    double since_sample, period;
    ag_ticks remembered; /* how far back the history is sure to reach */
    int farthest;        /* the last clone that shows */
} own_state;

typedef struct following {
    ag_context *context;
    int row;
    ag_instance_state *instance;
    ag_emitter *emitter;
    own_state *own;
    ag_ticks delay, history; /* `history` is as much of that as is sure to be remembered */
    double period;           /* ticks between samples, or 0 */
} following;

static ag_history *history_of(const following *f, const ag_emitter *emitter) {
    return ag_block_data(&f->context->simulation->blocks, emitter->block);
}

/* No list, even for the start of this update, shows an earlier moment. */
static ag_ticks first_needed(const following *f) {
    return f->instance->age - f->instance->dt - f->history - 2 * (ag_ticks)f->period - 2;
}

static void remember(following *f, ag_ticks ago, ag_link link) {
    ag_simulation *simulation = f->context->simulation;
    const ag_pose *parts = simulation->parts;
    float tint[4];
    int count = ag_find_parts(f->context, f->row, ago, tint);
    if (!ag_capture_parts(f->context, f->row, count))
        return;
    if (!ag_history_add(&simulation->blocks, &f->emitter->block, f->instance->age - ago, link, parts, count,
                        first_needed(f))) {
        simulation->dropped_items++;
        return;
    }
    for (int part = 0; f->context->element->compiled.captures && part < count; part++)
        history_of(f, f->emitter)->has_captures |=
            ag_is_capture(parts[part].mesh) || ag_is_capture(parts[part].texture);
}

static bool has_captures(const following *f) {
    return f->context->element->compiled.captures && f->emitter->block && history_of(f, f->emitter)->has_captures;
}

/* A pose that is not the newest at any time of sampling never shows, so it can share the captures of the one before. */
static void thin_captures(following *f) {
    ag_history *history = history_of(f, f->emitter);
    if (f->period == 0 || history->count < 3 || history->latest != f->instance->age)
        return;
    ag_sample *passed = ag_sample_at(history, history->count - 2), *before = ag_sample_at(history, history->count - 3);
    double since = f->own->since_sample < 0.5 ? f->own->since_sample + f->period : f->own->since_sample;
    if (f->instance->age - (ag_ticks)(since + 0.5) >= passed->time)
        return;
    for (int i = 0; i < AG_MIN(passed->part_count, before->part_count); i++) {
        if (ag_is_capture(passed->parts[i].mesh) && ag_is_capture(before->parts[i].mesh))
            passed->parts[i].mesh = before->parts[i].mesh;
        if (ag_is_capture(passed->parts[i].texture) && ag_is_capture(before->parts[i].texture))
            passed->parts[i].texture = before->parts[i].texture;
    }
}

/* A history is left to fill its ring, unless its samples may be all that keeps a capture or an asset. */
static void let_go(following *f) {
    if (f->emitter->spent && has_captures(f)) {
        ag_block_free(&f->context->simulation->blocks, f->emitter->block);
        f->emitter->block = 0;
    } else if (has_captures(f) || (f->emitter->block && f->context->simulation->store->lingering > 0)) {
        ag_history_forget(history_of(f, f->emitter), first_needed(f));
    }
}

/* Only moments at which the element runs are remembered, so the clones come and go with it, each after its delay. */
static void remember_update(following *f) {
    ag_emitter *emitter = f->emitter;
    bool cleared = f->instance->calls & AG_CALL_CLEAR, restarted = f->instance->calls & AG_CALL_RESTART;
    if (cleared) {
        ag_block_free(&f->context->simulation->blocks, emitter->block);
        emitter->block = 0;
    }
    bool joined = emitter->block && history_of(f, emitter)->latest >= f->instance->age - f->instance->dt;
    ag_link onwards = f->instance->calls & AG_CALL_TELEPORT ? AG_LINK_JUMP : AG_LINK_SMOOTH;
    if (f->instance->stopped)
        return;
    if (cleared || f->instance->dt == 0 || (restarted && emitter->began)) {
        if (ag_is_running(emitter))
            remember(f, 0, joined ? onwards : AG_LINK_NONE);
        return;
    }
    AG_EACH_WINDOW(window, emitter, f->history) {
        if (ag_is_empty(&window))
            continue;
        if (!joined || (window.opens && (!emitter->loop || emitter->duration < AG_ENDLESS)))
            remember(f, window.end - ag_window_start(&window), AG_LINK_NONE);
        if (window.to > ag_window_start(&window) || joined)
            remember(f, window.end - window.to, onwards);
        joined = true;
    }
}

/* Moves the clock of samples on. A `history` that grows can do so only as fast as time passes. */
static void keep_time(following *f) {
    ag_emitter *emitter = f->emitter;
    if (emitter->block && !emitter->joining)
        f->history = AG_MIN(f->history, f->own->remembered + f->instance->dt);
    f->own->remembered = f->history;
    double since = ag_keep_phase(f->own->since_sample, f->own->period, f->period);
    since = emitter->began || emitter->joining ? (double)(emitter->round_start + emitter->time)
                                               : since + (double)f->instance->dt;
    f->own->since_sample = f->period > 0 ? since - floor((since + 0.5) / f->period) * f->period : 0;
    f->own->period = f->period;
}

/* A lag, as far as the last sample before it. */
static ag_ticks in_samples(ag_ticks lag, double since_sample, double period) {
    return period == 0 ? lag : (ag_ticks)(since_sample + floor(((double)lag + 0.5) / period + 0.5) * period + 0.5);
}

/* How long ago the pose that a clone shows was. */
static ag_ticks lag_of(const following *f, int clone) {
    return in_samples(AG_MIN(f->delay * clone, f->history), f->own->since_sample, f->period);
}

/* The sample that shows at a time, and how far it has moved on by then. NULL if nothing was recorded. */
static AG_ALWAYS_INLINE const ag_sample *find_sample(ag_history *history, ag_ticks time, float shift[3]) {
    const ag_sample *next = NULL, *sample = ag_history_find(history, time, &next);
    shift[0] = shift[1] = shift[2] = 0;
    if (sample && next && time > sample->time && next->link == AG_LINK_SMOOTH)
        ag_shift_between(sample->parts, next->parts, (float)(time - sample->time) / (float)(next->time - sample->time),
                         shift);
    return sample;
}

static void show_clone(following *f, int clone, int count, const ag_sample *sample, const float shift[3]) {
    ag_context *context = f->context;
    uint32_t key = ag_hash_pair(f->emitter->key, (uint32_t)clone);
    float age = ag_seconds(AG_MIN(f->delay * clone, f->history)), life = (float)clone / (float)count;
    uint32_t copy = ag_number_copy(context, f->row, (uint32_t)clone, sample->part_count);
    for (int part = 0; part < sample->part_count; part++) {
        ag_birth birth = ag_add_birth(context, f->row, key, 0, f->emitter->time);
        ag_field(birth, AG_COLUMN_AGE)->real = age;
        ag_field(birth, AG_COLUMN_LIFE)->real = life;
        ag_copy_part(context, birth, &sample->parts[part], shift, copy | (part > 0));
        if (context->element->compiled.holds)
            ag_set_fields(birth, AG_COLUMN_TINT, context->element->roster->seats[f->row].tint, 4);
    }
}

/* The clones up to `showed` have their room from the last update. */
static void show_clones(following *f, int count, int showed) {
    ag_history *history = history_of(f, f->emitter);
    for (int clone = count; clone > 0; clone--) {
        float shift[3];
        const ag_sample *sample = find_sample(history, f->instance->age - lag_of(f, clone), shift);
        if (!sample || !ag_claim_room_again(f->context, f->row, sample->part_count, clone <= showed))
            continue;
        f->own->farthest = AG_MAX(f->own->farthest, clone);
        show_clone(f, clone, count, sample, shift);
    }
}

/* A crowd's histories do not fit in a cache, so those of later rows are fetched early: first the ring, then its
 * samples, on the guess that the clones lag as this row's do. */
static AG_ALWAYS_INLINE void fetch_ahead(const following *f, int count) {
    if (f->context->instance_count < CROWD || f->row + 2 * AHEAD >= f->context->instance_count)
        return;
    if (f->emitter[2 * AHEAD].block)
        AG_PREFETCH(history_of(f, f->emitter + 2 * AHEAD));
    if (!f->emitter[AHEAD].block)
        return;
    ag_history *history = history_of(f, f->emitter + AHEAD);
    for (int clone = 0; clone <= count; clone++)
        ag_history_prefetch(history, f->instance[AHEAD].age - f->delay * clone);
}

static void emit(ag_context *context) {
    for (int row = 0; row < context->instance_count; row++) {
        following f = {context, row, &context->instances[row], &context->element->emitters[row], NULL, 0, 0, 0};
        f.own = AG_OWN(own_state, f.emitter);
        f.emitter->alive = 0;
        if (f.instance->stage != AG_PLAYING)
            continue;
        float sample_rate = ag_emit_value(context, SAMPLE_RATE, row);
        f.delay = ag_emit_ticks(context, DELAY, row);
        f.history = ag_emit_ticks(context, HISTORY, row);
        f.period = sample_rate > 0 ? (double)AG_SECOND / AG_MAX(sample_rate, 1 / AG_FOREVER) : 0;
        bool is_thrifty = has_captures(&f) && ag_emit_value(context, IS_FIXED, row) > 0;
        if (is_thrifty)
            f.history = AG_MIN(f.history, f.delay * (ag_ticks)ag_emit_value(context, COUNT, row));
        keep_time(&f);
        remember_update(&f);
        if (is_thrifty && f.emitter->block)
            thin_captures(&f);

        int count = f.emitter->block ? (int)ag_emit_value(context, COUNT, row) : 0;
        fetch_ahead(&f, count);
        int showed = f.own->farthest;
        f.own->farthest = 0;
        if (count > 0 && ag_emit_value(context, AG_EMIT_ENABLED, row) > 0)
            show_clones(&f, count, showed);
        f.emitter->spent = ag_has_ended(f.instance, f.emitter) &&
                           (count == 0 || f.instance->age - lag_of(&f, count) > history_of(&f, f.emitter)->latest);
        let_go(&f);
    }
}

static void shift_histories(ag_context *context, const double by[3]) {
    for (int row = 0; row < context->instance_count; row++) {
        int block = context->element->emitters[row].block;
        ag_history *history = block ? ag_block_data(&context->simulation->blocks, block) : NULL;
        for (int i = 0; history && i < history->count; i++) {
            ag_sample *sample = ag_sample_at(history, i);
            for (int part = 0; part < sample->part_count; part++)
                ag_shift_place(sample->parts[part].position, by);
        }
    }
}

static bool look_alike(const ag_pose *a, const ag_pose *b) {
    return !memcmp(&a->rotation, &b->rotation,
                   offsetof(ag_pose, rotated) + sizeof a->rotated - offsetof(ag_pose, rotation));
}

static void rewind_clones(ag_rewinding *rewinding) {
    const ag_element *element = rewinding->element;
    ag_pool *pool = rewinding->pool;
    ag_operand owners = ag_read_column(pool, AG_COLUMN_OWNER), ages = ag_read_column(pool, AG_COLUMN_AGE);
    ag_operand parts = ag_read_column(pool, AG_COLUMN_PART);
    ag_word *places[3];
    for (int axis = 0; axis < 3; axis++)
        places[axis] = ag_past_column(rewinding, AG_COLUMN_POSITION + axis);
    ag_context context = ag_context_of(rewinding->simulation, (ag_element *)element);
    int part = 0;
    AG_EACH_ROW(row, pool->living, pool->head, places[0] && places[1] && places[2] ? pool->tail : 0) {
        int owner = ag_at(owners, row).whole;
        const ag_emitter *emitter = &element->emitters[owner];
        const own_state *own = AG_OWN(own_state, emitter);
        ag_history *history = ag_block_data(&context.simulation->blocks, emitter->block);
        ag_ticks lag = ag_in_ticks(&context, ag_at(ages, row).real), back = ag_ticks_back(rewinding, owner);
        double since = own->since_sample - (double)back;
        since -= own->period > 0 ? floor((since + 0.5) / own->period) * own->period : 0;
        ag_ticks age = context.instances[owner].age;
        float shift[3];
        const ag_sample *present = find_sample(history, age - in_samples(lag, own->since_sample, own->period), shift);
        const ag_sample *sample = find_sample(history, age - back - in_samples(lag, since, own->period), shift);
        part = ag_at(parts, row).bits & AG_LATER_PART ? part + 1 : 0;
        if (!sample || part >= sample->part_count) {
            ag_pool_remove(pool, row);
        } else if (present && part < present->part_count && look_alike(&sample->parts[part], &present->parts[part])) {
            for (int axis = 0; axis < 3; axis++)
                places[axis][row].real = sample->parts[part].position[axis] + shift[axis];
        } else {
            ag_rewind_part(rewinding, row, &sample->parts[part], shift);
        }
    }
}

const ag_element_kind ag_clones_kind = {
    .build = build, .emit = emit, .shift = shift_histories, .rewind = rewind_clones, .shares_blocks = true};
