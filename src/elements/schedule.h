/* When an element emits: its clock, and the stretches of it that an update covers. */
#ifndef AG_ELEMENTS_SCHEDULE_H
#define AG_ELEMENTS_SCHEDULE_H

#include "elements/element.h"

#define AG_ENDLESS (INT64_MAX / 2)

/* Moves each emitter's clock on. */
void ag_schedule(ag_work *work);

/* Remembers the last conversion, since most instances ask for the same. */
typedef struct ag_tick_cache {
    float seconds;
    ag_ticks ticks;
} ag_tick_cache;

static inline ag_ticks ag_cached_ticks(ag_tick_cache *cache, float seconds, ag_ticks frame) {
    if (seconds != cache->seconds)
        *cache = (ag_tick_cache){seconds, ag_ticks_from_seconds(seconds, frame)};
    return cache->ticks;
}

/* The part of one loop in which the element emits during this update. */
typedef struct ag_window {
    ag_ticks from, to; /* on the element's clock, both included */
    ag_ticks end;      /* the end of the update on that same clock: something at t happened end - t ago */
    int64_t loop;      /* which one */
} ag_window;

/* Where progress is counted from: the last update's end, or the element's time 0. */
static inline ag_ticks ag_window_start(const ag_window *window) {
    return AG_MAX(window->from - 1, 0);
}

/* Before the first window, leaving out loops that ended more than `horizon` ago. */
ag_window ag_before_windows(const ag_emitter *emitter, ag_ticks horizon);

static inline bool ag_next_window(const ag_emitter *emitter, ag_window *window) {
    do {
        window->loop++;
        ag_ticks start = window->loop * emitter->loop;
        if (emitter->loop ? start > emitter->elapsed : window->loop > 0)
            return false;
        window->end = emitter->elapsed - start;
        window->from = AG_MAX(emitter->from - start, 0);
        window->to = AG_MIN(window->end, emitter->duration - 1);
    } while (window->from > window->to);
    return true;
}

#define AG_EACH_WINDOW(window, emitter, horizon)                                                                       \
    for (ag_window window = (emitter)->loop ? ag_before_windows(emitter, horizon) : (ag_window){.loop = -1};           \
         ag_next_window(emitter, &(window));)

/* Finds the window of the usual update, which lies wholly in the middle of one loop. */
static inline bool ag_usual_window(const ag_emitter *emitter, ag_window *window) {
    ag_ticks from = emitter->from - (emitter->elapsed - emitter->time);
    *window = (ag_window){from, emitter->time, emitter->time, 0};
    return from > 0 && from <= emitter->time && emitter->time < emitter->duration - 1;
}

/* Whether the element's clock is inside its duration at the end of this update. */
static inline bool ag_is_running(const ag_emitter *emitter) {
    return emitter->elapsed >= 0 && emitter->time < emitter->duration;
}

/* Whether no later update can have a window. */
static inline bool ag_has_ended(const ag_instance_state *instance, const ag_emitter *emitter) {
    return instance->stopped || emitter->duration == 0 || (!emitter->loop && emitter->elapsed >= emitter->duration - 1);
}

static inline bool ag_may_emit(const ag_work *work, int row) {
    return !work->instances[row].stopped && ag_planned(work, AG_PLAN_ENABLED, row) > 0;
}

#define AG_EACH_PLAYING(row, work)                                                                                     \
    for (int(row) = 0; (row) < (work)->instance_count; (row)++)                                                        \
        if ((work)->instances[row].stage == AG_PLAYING)

#endif
