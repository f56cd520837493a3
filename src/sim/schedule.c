#include "sim/schedule.h"

#include "base/hash.h"

/* The most rounds of one element that one update plays. Earlier ones are skipped. */
#define MAX_ROUNDS 65536

static float per_second(ag_ticks length) {
    return length > 0 && length < AG_ENDLESS ? 1 / ag_seconds(length) : 0;
}

static ag_timing make_timing(const ag_ticks ticks[AG_SCHEDULE_COUNT], float seconds_of_duration) {
    ag_ticks duration = ticks[AG_SCHEDULE_DURATION], loop = ticks[AG_SCHEDULE_LOOP];
    if (seconds_of_duration >= AG_FOREVER || (loop && duration >= loop))
        duration = AG_ENDLESS;
    return (ag_timing){ticks[AG_SCHEDULE_START], duration,        loop, ticks[AG_SCHEDULE_PREWARM],
                       per_second(duration),     per_second(loop)};
}

void ag_fix_timing(ag_compiled_element *compiled, ag_ticks frame) {
    const ag_operand *values = compiled->programs[AG_PROGRAM_SCHEDULE]->known;
    compiled->has_timing = values != NULL;
    if (!values)
        return;
    ag_ticks ticks[AG_SCHEDULE_COUNT];
    for (int i = 0; i < AG_SCHEDULE_COUNT; i++)
        ticks[i] = ag_ticks_from_seconds(values[i].data->real, frame);
    compiled->timing = make_timing(ticks, values[AG_SCHEDULE_DURATION].data->real);
}

static ag_timing find_timing(const ag_context *context, const ag_operand *values, int row) {
    ag_ticks ticks[AG_SCHEDULE_COUNT];
    for (int i = 0; i < AG_SCHEDULE_COUNT; i++)
        ticks[i] = ag_in_ticks(context, ag_at(values[i], row).real);
    return make_timing(ticks, ag_at(values[AG_SCHEDULE_DURATION], row).real);
}

/* Sets the clock, and closes the rounds that are over by then. */
static inline void wind_to(ag_emitter *emitter, ag_ticks elapsed) {
    ag_ticks time = elapsed - emitter->round_start, loop = emitter->loop;
    emitter->closed = 0;
    if (loop && time >= emitter->round_length) {
        ag_ticks whole = (time - emitter->round_length) / loop, passed = emitter->round_length + whole * loop;
        /* Rounds that a jump of `start` passes over are not played. */
        ag_ticks played = AG_MIN(AG_MIN(whole, emitter->reach / loop + 1), MAX_ROUNDS);
        emitter->closed = (int)played + 1;
        emitter->earlier_length = passed - played * loop;
        emitter->round += (uint32_t)whole + 1;
        emitter->round_start += passed;
        emitter->round_length = loop;
        time -= passed;
    }
    emitter->early = time < 0;
    emitter->time = AG_MAX(time, 0);
    AG_ASSERT(!loop || emitter->time < emitter->round_length);
}

/* The rest of the round passes at the new pace. That keeps the phase, so a `start` that changes along with it, as for
 * an off-beat, has nothing left to move. */
static void change_loop(ag_emitter *emitter, ag_ticks loop, ag_ticks elapsed_before) {
    if (!emitter->early)
        emitter->round_start = elapsed_before - emitter->time;
    double left = emitter->loop ? ag_keep_phase((double)(emitter->round_length - emitter->time), (double)emitter->loop,
                                                (double)loop)
                                : (double)(loop - emitter->time);
    emitter->round_length = emitter->time + AG_MAX((ag_ticks)(left + 0.5), 1);
    emitter->loop = loop;
}

static AG_NEVER_INLINE void wait_or_begin(ag_emitter *emitter, const ag_instance_state *instance,
                                          const ag_timing *wanted) {
    ag_ticks elapsed = instance->clock - wanted->start;
    emitter->started = emitter->began = elapsed >= 0;
    emitter->round = 0;
    emitter->round_start = emitter->started ? -wanted->prewarm : 0;
    emitter->loop = emitter->round_length = wanted->loop;
    if (emitter->joining && instance->begun && !(instance->calls & AG_CALL_RESTART) && elapsed >= instance->dt) {
        emitter->began = false;
        wind_to(emitter, elapsed - instance->dt);
    } else {
        /* An inner instance can be older than its first update, as a prewarmed particle is. */
        emitter->reach = (instance->begun ? AG_MIN(elapsed, instance->dt) : elapsed) + 1 + wanted->prewarm;
    }
}

static inline void set_clock(ag_emitter *restrict emitter, const ag_instance_state *restrict instance,
                             const ag_timing *wanted) {
    AG_ASSERT(instance->dt >= 0 && wanted->start >= 0 && wanted->loop >= 0);
    emitter->reach = instance->dt;
    emitter->began = false;
    if (!emitter->started || instance->calls & AG_CALL_RESTART)
        wait_or_begin(emitter, instance, wanted);
    else if (emitter->loop != wanted->loop)
        change_loop(emitter, wanted->loop, instance->clock - instance->dt - wanted->start);
    wind_to(emitter, instance->clock - wanted->start);
    emitter->duration = wanted->duration;
    emitter->life_per_second = AG_MAX(wanted->per_duration, wanted->per_loop);
    if (wanted->loop && emitter->round_length != wanted->loop && emitter->time > 0) {
        float phase = 1 - ag_seconds(emitter->round_length - emitter->time) * wanted->per_loop;
        emitter->life_per_second = AG_MAX(wanted->per_duration, phase / ag_seconds(emitter->time));
    }
}

static inline void set_key(const ag_context *context, const ag_instance_state *instance, ag_emitter *emitter) {
    if (!instance->begun || emitter->joining)
        emitter->key = ag_hash_pair(context->element->name_hash, instance->seed);
}

/* Like the first clock, the others go back to 0 with each round. They wrap, and never overflow. */
static AG_NEVER_INLINE void pace_clocks(ag_context *context) {
    const ag_compiled_element *compiled = &context->element->compiled;
    const ag_operand *paces = ag_instance_outputs(context, AG_PROGRAM_CLOCKS);
    AG_EACH_PLAYING(row, context) {
        const ag_emitter *emitter = &context->element->emitters[row];
        ag_ticks *clocks = ag_paced_clocks(context->element, row);
        bool anew = emitter->began || emitter->closed || emitter->early || emitter->joining;
        for (int i = 0; i < compiled->clock_count; i++) {
            ag_ticks gain = ag_paced_ticks(ag_at(paces[i], row).real, anew ? emitter->time : emitter->reach);
            clocks[i] = (ag_ticks)((anew ? 0 : (uint64_t)clocks[i]) + (uint64_t)gain);
        }
    }
}

/* Under a parent, an element ends when that does, and with no length of its own it shares that one's life. */
static void heed_seats(ag_context *context) {
    const ag_element *element = context->element;
    AG_EACH_PLAYING(row, context) {
        const ag_seat *seat = &element->roster->seats[row];
        ag_emitter *emitter = &element->emitters[row];
        ag_ticks elapsed = emitter->round_start + emitter->time;
        emitter->cut = element->parent ? 0 : seat->cut;        /* a rocket in the air still bursts */
        if (seat->is_winding_down && element->def->never_ends) /* it gets its first moment, for a burst */
            emitter->cut = emitter->began ? AG_MAX(elapsed, seat->cut) : AG_ENDLESS;
        if (emitter->cut && emitter->cut > elapsed) /* it never began, so not even its prewarm is played */
            emitter->cut = AG_ENDLESS;
        float left = seat->span - ag_seconds(context->instances[row].clock - emitter->time);
        if (emitter->life_per_second == 0 && seat->span > 0 && left > 0)
            emitter->life_per_second = 1 / left;
    }
}

static AG_ALWAYS_INLINE void set_clocks(const ag_context *context, const ag_timing *wanted, int first, int end) {
    const ag_instance_state *instance = context->instances + first;
    ag_emitter *emitter = context->element->emitters + first;
    for (int row = first; row < end; row++, instance++, emitter++) {
        if (instance->stage != AG_PLAYING)
            continue;
        set_key(context, instance, emitter);
        set_clock(emitter, instance, wanted);
    }
}

const ag_operand *ag_run_schedule(const ag_context *context) {
    /* It may draw from the instances' keys. */
    for (int row = 0; row < context->instance_count; row++)
        set_key(context, &context->instances[row], &context->element->emitters[row]);
    return ag_instance_outputs(context, AG_PROGRAM_SCHEDULE);
}

static AG_NEVER_INLINE void follow_bound_schedule(const ag_context *context) {
    const ag_operand *values = ag_run_schedule(context);
    bool varies = false;
    for (int i = 0; i < AG_SCHEDULE_COUNT; i++)
        varies |= values[i].mask != 0;
    for (int row = 0, alike = varies ? 1 : context->instance_count; row < context->instance_count; row += alike) {
        ag_timing wanted = find_timing(context, values, row);
        set_clocks(context, &wanted, row, row + alike);
    }
}

void ag_schedule(ag_context *context) {
    const ag_compiled_element *compiled = &context->element->compiled;
    if (compiled->has_timing)
        set_clocks(context, &compiled->timing, 0, context->instance_count);
    else
        follow_bound_schedule(context);
    if (context->element->roster->above)
        heed_seats(context);
    if (compiled->clock_count > 0)
        pace_clocks(context);
}

ag_window ag_before_windows(const ag_emitter *emitter, ag_ticks horizon) {
    AG_ASSERT(emitter->closed > 0 && emitter->loop > 0);
    ag_ticks within = horizon > emitter->time ? (horizon - emitter->time - 1) / emitter->loop + 1 : 0;
    return (ag_window){.rounds_ago = (int)AG_MIN(within, emitter->closed) + 1};
}

uint32_t ag_skip_past_rounds(const ag_emitter *emitter, ag_window *window, ag_ticks horizon) {
    bool is_whole = window->rounds_ago < emitter->closed && window->from == 0;
    if (!is_whole || !ag_is_past(emitter, window, horizon))
        return 0;
    int skipped = window->rounds_ago - ag_before_windows(emitter, horizon).rounds_ago;
    window->rounds_ago -= skipped;
    return (uint32_t)skipped;
}

ag_ticks ag_time_at(const ag_instance_state *instance, const ag_emitter *emitter, ag_ticks ago) {
    ag_ticks time = ag_clock_at(emitter, AG_MIN(ago, instance->clock));
    return emitter->early || time < 0 || (emitter->cut && ago < emitter->cut) || time >= emitter->duration ? -1 : time;
}
