#include "elements/schedule.h"

#include "base/hash.h"
#include "elements/sim.h"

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

typedef struct scheduling {
    const ag_work *work;
    const ag_operand *values;
} scheduling;

static void schedule_rows(void *context, int worker, int first, int end) {
    (void)worker;
    const scheduling *all = context;
    const ag_instance_state *instance = all->work->instances + first;
    ag_emitter *emitter = all->work->element->emitters + first;
    ag_tick_cache caches[AG_SCHEDULE_COUNT] = {{0}};
    bool varies = false;
    for (int i = 0; i < AG_SCHEDULE_COUNT; i++)
        varies |= all->values[i].mask != 0;
    for (int row = first; row < end;) {
        timing plan = find_timing(all->values, row, all->work->effect->frame, caches);
        for (int alike = varies ? row + 1 : end; row < alike; row++, instance++, emitter++) {
            if (instance->stage != AG_PLAYING)
                continue;
            if (!instance->begun || emitter->joining)
                emitter->key = ag_hash_pair(all->work->element->name_hash, instance->seed);
            set_clock(emitter, instance, plan);
        }
    }
}

void ag_schedule(ag_work *work) {
    scheduling all = {work, ag_element_prepare(work, &work->element->recipe.schedule).shared};
    int rows = work->instance_count;
    ag_sim_parallel(work->sim, ag_instance_workers(work->sim, rows), rows, schedule_rows, &all);
}

ag_window ag_before_windows(const ag_emitter *emitter, ag_ticks horizon) {
    int64_t first = AG_MAX(emitter->from, emitter->elapsed - horizon) / emitter->loop;
    return (ag_window){.loop = AG_MAX(first, emitter->elapsed / emitter->loop - MAX_LOOPS) - 1};
}
