#include "elements/schedule.h"

#include "base/hash.h"

/* The most loops of one element that one update plays. Earlier ones are skipped. */
#define MAX_LOOPS 65536

static void set_clock(ag_emitter *emitter, const ag_instance_state *instance, ag_ticks start, ag_ticks prewarm) {
    ag_ticks elapsed = instance->clock < start ? instance->clock - start : instance->clock - start + prewarm;
    if (instance->calls & AG_CALL_RESTART)
        emitter->started = emitter->connected = false;
    else if (emitter->joining)
        emitter->started = instance->begun && instance->clock - instance->dt >= start;
    emitter->from = emitter->started ? AG_MAX(elapsed - instance->dt + 1, 0) : 0;
    emitter->started = elapsed >= 0;
    emitter->elapsed = elapsed;
    emitter->time = elapsed < 0 ? 0 : emitter->loop ? elapsed % emitter->loop : elapsed;
}

void ag_schedule(ag_work *work) {
    const ag_operand *values = ag_element_prepare(work, &work->element->recipe.schedule).shared;
    ag_tick_cache caches[AG_SCHEDULE_COUNT] = {{0}};
    ag_ticks ticks[AG_SCHEDULE_COUNT] = {0}, duration = 0;
    float per_second = 0;
    bool varies = false;
    for (int i = 0; i < AG_SCHEDULE_COUNT; i++)
        varies |= values[i].mask != 0;

    for (int row = 0; row < work->instance_count; row++) {
        if (row == 0 || varies) {
            for (int i = 0; i < AG_SCHEDULE_COUNT; i++)
                ticks[i] = ag_cached_ticks(&caches[i], ag_at(values[i], row).real, work->effect->frame);
            duration = caches[AG_SCHEDULE_DURATION].seconds < AG_FOREVER ? ticks[AG_SCHEDULE_DURATION] : AG_ENDLESS;
            duration = ticks[AG_SCHEDULE_LOOP] ? AG_MIN(duration, ticks[AG_SCHEDULE_LOOP]) : duration;
            per_second = duration > 0 && duration < AG_ENDLESS ? 1 / ag_seconds(duration) : 0;
        }
        if (work->instances[row].stage != AG_PLAYING)
            continue;
        ag_emitter *emitter = &work->element->emitters[row];
        if (!work->instances[row].begun || emitter->joining)
            emitter->key = ag_hash_pair(work->element->name_hash, work->instances[row].seed);
        emitter->duration = duration;
        emitter->per_second = per_second;
        emitter->loop = ticks[AG_SCHEDULE_LOOP];
        set_clock(emitter, &work->instances[row], ticks[AG_SCHEDULE_START], ticks[AG_SCHEDULE_PREWARM]);
    }
}

ag_window ag_before_windows(const ag_emitter *emitter, ag_ticks horizon) {
    int64_t first = AG_MAX(emitter->from, emitter->elapsed - horizon) / emitter->loop;
    return (ag_window){.loop = AG_MAX(first, emitter->elapsed / emitter->loop - MAX_LOOPS) - 1};
}
