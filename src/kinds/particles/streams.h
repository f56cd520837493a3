/* What particles' own emission and that of sub-emitters share: the slots that `emit` reads, and evenly spaced births.
 */
#pragma once

#include "kinds/particles/density.h"
#include "sim/births.h"
#include "sim/schedule.h"

#include <math.h>

enum {
    AG_EMIT_RATE = AG_EMIT_OWN,
    AG_EMIT_DISTANCE_RATE,
    AG_EMIT_LIMIT,
    AG_EMIT_HORIZON,
    AG_EMIT_FLOWS, /* 1 if either rate can be above 0 */
    AG_EMIT_BURSTS
};

/* Each burst's slots, from ag_burst_slot on. */
enum {
    AG_EMIT_TIME,
    AG_EMIT_EARLIEST, /* the ends of its range, which a sub-emitter draws from for each parent */
    AG_EMIT_LATEST,
    AG_EMIT_FEWEST,
    AG_EMIT_MOST,
    AG_EMIT_REPEAT,
    AG_EMIT_EVERY,
    AG_EMIT_BURST_SIZE
};

/* Rates count in thousandths, so that those that people type are exact. This is one particle's worth. */
#define AG_WHOLE_PARTICLE (1000.0 * (double)AG_SECOND)

/* Evenly spaced firings. Firing k is at start + ceil((lead + k * gap) / pace). */
typedef struct ag_stream {
    ag_ticks start;
    double lead, gap, pace;
    int64_t next, end;
    uint32_t key, number; /* the firing's particles are numbered from these */
    int burst;            /* or -1 for one particle a firing */
} ag_stream;

#define AG_FLOWS 2 /* streams beside those of bursts: by time and by distance */

/* One instance's emitter at a time, with the pace that the next will probably ask for again. */
typedef struct ag_emission {
    ag_context *context;
    int row;
    ag_emitter *emitter;
    int burst_count;
    float density, last_rate;
    double pace;
} ag_emission;

static inline void ag_choose_emitter(ag_emission *e, int row) {
    e->row = row;
    e->density = ag_density_of(e->context, row);
    e->emitter = &e->context->element->emitters[row];
}

static inline int ag_burst_slot(int burst) {
    return AG_EMIT_BURSTS + burst * AG_EMIT_BURST_SIZE;
}

static inline float ag_burst_value(const ag_emission *e, int burst, int output) {
    return ag_emit_value(e->context, ag_burst_slot(burst) + output, e->row);
}

static inline ag_ticks ag_burst_ticks(const ag_emission *e, int burst, int output) {
    return ag_emit_ticks(e->context, ag_burst_slot(burst) + output, e->row);
}

static inline int64_t ag_burst_size(const ag_emission *e, int burst, uint32_t key) {
    double fewest = ag_burst_value(e, burst, AG_EMIT_FEWEST), most = ag_burst_value(e, burst, AG_EMIT_MOST);
    if (fewest == most)
        return (int64_t)most;
    return (int64_t)(AG_MIN(fewest, most) + (fabs(most - fewest) + 1) * ag_unit_from_hash(ag_mix(~key)));
}

static inline int64_t ag_whole_part(double value) {
    return value < 0x1p62 ? (int64_t)value : INT64_C(1) << 62;
}

static inline double ag_pace_of(ag_emission *e, float rate) {
    rate *= e->density;
    if (rate != e->last_rate) {
        double exact = rate * 1000.0, whole = (double)ag_whole_part(exact + 0.5);
        e->pace = fabs(whole - exact) <= exact * 2.4e-7 ? whole : exact;
        e->last_rate = rate;
    }
    return e->pace;
}

/* How many of `wanted` may be born; the rest are counted as dropped. */
static inline int ag_allow(const ag_emission *e, int64_t wanted) {
    int own = (int)ag_emit_value(e->context, AG_EMIT_LIMIT, e->row) - e->emitter->alive;
    int room = AG_MAX(AG_MIN(own, ag_room_in_world(e->context, e->row)), 0);
    int allowed = (int)AG_MIN(wanted, room);
    e->context->simulation->dropped_items += (uint64_t)(wanted - allowed);
    return allowed;
}

static inline ag_ticks ag_firing_time(const ag_stream *s) {
    double exact = (s->lead + (double)s->next * s->gap) / s->pace;
    ag_ticks ticks = ag_whole_part(exact);
    return s->start + ticks + ((double)ticks < exact);
}

/* Leaves out the firings that nothing would be left of, and the oldest of those that there is no room for. Returns
 * whether any are left. */
static inline bool ag_trim_stream(ag_emission *e, ag_stream *s, const ag_window *window) {
    if (s->end - s->next > 1) {
        ag_ticks earliest = window->end - ag_emit_ticks(e->context, AG_EMIT_HORIZON, e->row);
        double progress = (double)(earliest - s->start) * s->pace - s->lead;
        if (progress > 0)
            s->next = ag_whole_part(progress / s->gap);
        s->next = s->end - ag_allow(e, AG_MAX(s->end - s->next, 0));
    }
    return s->next < s->end;
}

/* Single particles through a window. `owed` is the progress that the next one still needs, and `born` counts them.
 * Returns whether there are any. */
static AG_ALWAYS_INLINE bool ag_find_flow(ag_emission *e, const ag_window *window, double pace, double *owed,
                                          uint32_t *born, ag_stream *s) {
    if (pace == 0) /* at a density of 0 */
        return false;
    AG_ASSERT(pace > 0 && *owed >= 0 && *owed <= AG_WHOLE_PARTICLE);
    ag_ticks start = ag_window_start(window);
    double spare = pace * (double)(window->to - start) - *owed;
    if (spare < 0) {
        *owed = -spare;
        return false;
    }
    *s = (ag_stream){
        .start = start, .lead = *owed, .gap = AG_WHOLE_PARTICLE, .pace = pace, .number = *born, .burst = -1};
    s->end = ag_whole_part(spare / AG_WHOLE_PARTICLE) + 1;
    *owed = AG_MIN(AG_MAX((double)s->end * AG_WHOLE_PARTICLE - spare, 0), AG_WHOLE_PARTICLE);
    *born += (uint32_t)s->end;
    return ag_trim_stream(e, s, window);
}

/* For a `rate` that follows the clock: replaces up to a chunk of times, as AG_COLUMN_TIME holds them, by their rates.
 */
static inline void ag_sample_rates(ag_context *context, ag_operand owners, ag_word *times, int count) {
    AG_ASSERT(count > 0 && count <= AG_CHUNK);
    ag_workspace *workspace = context->workspace;
    ag_inputs inputs;
    ag_set_element_inputs(&inputs, context);
    workspace->columns.data[AG_COLUMN_OWNER] = owners;
    workspace->columns.data[AG_COLUMN_TIME] = (ag_operand){times, -1};
    const ag_program *program = ag_program_of(context->element, AG_PROGRAM_SAMPLE);
    ag_run_chunk(workspace->machines, program, &inputs, 0, count);
    ag_copy_rows(times, ag_output(workspace->machines, program, 0), count);
}

static inline bool ag_rate_varies(const ag_context *context) {
    return ag_program_of(context->element, AG_PROGRAM_SAMPLE)->output_count > 0;
}
