#include "elements/schedule.h"

#include "base/hash.h"

/* The most loops of one element that one update plays. Earlier ones are skipped. */
#define MAX_LOOPS 65536

/* An element's schedule, in ticks. */
typedef struct timing {
    ag_ticks start, duration, loop, prewarm;
    float per_second;
} timing;

static timing find_timing(const ag_operand *values, int row, ag_ticks frame, ag_tick_cache *caches) {
    ag_ticks ticks[AG_SCHEDULE_COUNT];
    for (int i = 0; i < AG_SCHEDULE_COUNT; i++)
        ticks[i] = ag_cached_ticks(&caches[i], ag_at(values[i], row).real, frame);
    ag_ticks duration = caches[AG_SCHEDULE_DURATION].seconds < AG_FOREVER ? ticks[AG_SCHEDULE_DURATION] : AG_ENDLESS;
    duration = ticks[AG_SCHEDULE_LOOP] ? AG_MIN(duration, ticks[AG_SCHEDULE_LOOP]) : duration;
    return (timing){ticks[AG_SCHEDULE_START], duration, ticks[AG_SCHEDULE_LOOP], ticks[AG_SCHEDULE_PREWARM],
                    duration > 0 && duration < AG_ENDLESS ? 1 / ag_seconds(duration) : 0};
}

static void set_clock(ag_emitter *restrict emitter, const ag_instance_state *restrict instance, timing plan) {
    ag_ticks elapsed = instance->clock - plan.start + (instance->clock < plan.start ? 0 : plan.prewarm);
    if (instance->calls & AG_CALL_RESTART)
        emitter->started = emitter->connected = false;
    else if (emitter->joining)
        emitter->started = instance->begun && instance->clock - instance->dt >= plan.start;
    emitter->from = emitter->started ? AG_MAX(elapsed - instance->dt + 1, 0) : 0;
    emitter->started = elapsed >= 0;
    emitter->elapsed = elapsed;
    emitter->time = elapsed < 0 ? 0 : plan.loop ? elapsed % plan.loop : elapsed;
    emitter->duration = plan.duration;
    emitter->per_second = plan.per_second;
    emitter->loop = plan.loop;
}

void ag_schedule(ag_work *work) {
    const ag_operand *values = ag_element_prepare(work, &work->element->recipe.schedule).shared;
    const ag_instance_state *instance = work->instances;
    ag_emitter *emitter = work->element->emitters;
    ag_tick_cache caches[AG_SCHEDULE_COUNT] = {{0}};
    bool varies = false;
    for (int i = 0; i < AG_SCHEDULE_COUNT; i++)
        varies |= values[i].mask != 0;
    for (int row = 0; row < work->instance_count;) {
        timing plan = find_timing(values, row, work->effect->frame, caches);
        for (int alike = varies ? row + 1 : work->instance_count; row < alike; row++, instance++, emitter++) {
            if (instance->stage != AG_PLAYING)
                continue;
            if (!instance->begun || emitter->joining)
                emitter->key = ag_hash_pair(work->element->name_hash, instance->seed);
            set_clock(emitter, instance, plan);
        }
    }
}

ag_window ag_before_windows(const ag_emitter *emitter, ag_ticks horizon) {
    int64_t first = AG_MAX(emitter->from, emitter->elapsed - horizon) / emitter->loop;
    return (ag_window){.loop = AG_MAX(first, emitter->elapsed / emitter->loop - MAX_LOOPS) - 1};
}
