/* When an element emits: its clock, and the stretches of it that an update covers. */
#pragma once

#include "sim/simulation.h"

#define AG_ENDLESS (INT64_MAX / 2)

/* Sets `has_timing` and `timing`, from the programs. */
void ag_fix_timing(ag_compiled_element *compiled, ag_ticks frame);

/* Moves each emitter's clocks on. */
void ag_schedule(ag_context *context);

/* The outputs of the `schedule` program, for each instance. It moves no clock. */
const ag_operand *ag_run_schedule(const ag_context *context);

/* What a paced clock gains in so many ticks. */
static inline ag_ticks ag_paced_ticks(float pace, ag_ticks ticks) {
    double gain = (double)pace * (double)ticks;
    return (ag_ticks)AG_MIN(AG_MAX(gain + (gain < 0 ? -0.5 : 0.5), -0x1p62), 0x1p62);
}

/* A part of one period as the same share of another, so that a change of pace keeps the phase. */
static inline double ag_keep_phase(double part, double old_period, double period) {
    return old_period == period ? part : old_period > 0 ? part / old_period * period : 0;
}

/* The part of one round in which the element emits during this update. It may be empty. */
typedef struct ag_window {
    ag_ticks from, to; /* on the element's clock, both included */
    ag_ticks end;      /* the end of the update on that same clock: something at t happened end - t ago */
    int rounds_ago;
    bool opens; /* no earlier update was in this round */
} ag_window;

/* Where progress is counted from: the last update's end, or the element's time 0. */
static inline ag_ticks ag_window_start(const ag_window *window) {
    return AG_MAX(window->from - 1, 0);
}

/* When something that is due at `time` happens. A time that has moved to before this update is made up for in it. */
static inline ag_ticks ag_when_due(const ag_window *window, ag_ticks time) {
    return AG_MIN(AG_MAX(time, window->from), window->end);
}

/* Before the first window, leaving out rounds that ended more than `horizon` ago. */
ag_window ag_before_windows(const ag_emitter *emitter, ag_ticks horizon);

static inline bool ag_next_window(const ag_emitter *emitter, ag_window *window) {
    int rounds_ago = --window->rounds_ago;
    if (rounds_ago < 0 || emitter->early || emitter->duration == 0)
        return false;
    ag_ticks length = rounds_ago == emitter->closed ? emitter->earlier_length : emitter->loop;
    AG_ASSERT(rounds_ago <= emitter->closed && (rounds_ago == 0 || length > 0));
    window->opens = rounds_ago < emitter->closed || emitter->began;
    window->end = emitter->time + (rounds_ago > 0 ? length + (rounds_ago - 1) * emitter->loop : 0);
    window->from = AG_MAX(window->end - emitter->reach + 1, 0);
    window->to = AG_MIN(rounds_ago > 0 ? length - 1 : window->end, emitter->duration - 1);
    window->to = AG_MIN(window->to, window->end - emitter->cut);
    return window->end >= emitter->cut;
}

#define AG_EACH_WINDOW(window, emitter, horizon)                                                                       \
    for (ag_window window = (emitter)->closed ? ag_before_windows(emitter, horizon) : (ag_window){.rounds_ago = 1};    \
         ag_next_window(emitter, &(window));)

/* Whether the window's round is one that ag_before_windows leaves out. */
static inline bool ag_is_past(const ag_emitter *emitter, const ag_window *window, ag_ticks horizon) {
    return window->rounds_ago > 0 && window->rounds_ago >= ag_before_windows(emitter, horizon).rounds_ago;
}

/* For a kind that numbers its births across rounds, and so must count those of past rounds too. Whole rounds are alike,
 * so after one that is past, this skips the others that are. Returns how many. */
uint32_t ag_skip_past_rounds(const ag_emitter *emitter, ag_window *window, ag_ticks horizon);

static inline bool ag_is_empty(const ag_window *window) {
    return window->from > window->to;
}

/* Finds the window of the usual update, which lies wholly in the middle of one round. */
static inline bool ag_usual_window(const ag_emitter *emitter, ag_window *window) {
    *window = (ag_window){emitter->time - emitter->reach + 1, emitter->time, emitter->time, 0, false};
    return window->from > 0 && !ag_is_empty(window) && emitter->time < emitter->duration - 1 && !emitter->began &&
           !emitter->closed && !emitter->cut;
}

/* Whether the element's clock is inside its duration at the end of this update. */
static inline bool ag_is_running(const ag_emitter *emitter) {
    return !emitter->early && emitter->time < emitter->duration && !emitter->cut;
}

/* The element's clock at a moment of this update, in whichever round that was. */
static inline ag_ticks ag_clock_at(const ag_emitter *emitter, ag_ticks ago) {
    ag_ticks time = emitter->time - ago;
    bool was_earlier_round = time < 0 && emitter->loop && -time <= emitter->round_start;
    return was_earlier_round ? emitter->loop - 1 - (-time - 1) % emitter->loop : time;
}

/* The same, or -1 if it was not running. What a prewarm reaches back to counts
 * as the instance's time 0. */
ag_ticks ag_time_at(const ag_instance_state *instance, const ag_emitter *emitter, ag_ticks ago);

/* Whether no later update can have a window. */
static inline bool ag_has_ended(const ag_instance_state *instance, const ag_emitter *emitter) {
    return instance->stopped || emitter->cut || emitter->duration == 0 ||
           (!emitter->loop && !emitter->early && emitter->time >= emitter->duration - 1);
}

static inline bool ag_may_emit(const ag_context *context, int row) {
    return !context->instances[row].stopped && ag_emit_value(context, AG_EMIT_ENABLED, row) > 0;
}

#define AG_EACH_PLAYING(row, context)                                                                                  \
    for (int(row) = 0; (row) < (context)->instance_count; (row)++)                                                     \
        if ((context)->instances[row].stage == AG_PLAYING)
