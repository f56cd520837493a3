/* What the timeline keeps from frame to frame, and its calls. */
#pragma once

#include "tuner/ui.h"

#include <stdint.h>

#define NO_BURST (-1)
#define REMEMBERED_TIMINGS 256

struct tuner;

typedef struct timing {
    const char *key;
    int burst;     /* whose key it is, or NO_BURST for the element's own */
    float value;   /* in seconds; the low end of a range, and INFINITY for "without end" */
    float spread;  /* from there to the high end */
    float base[2]; /* the ends as they are written */
    float gain;    /* what `value` gains for each second added to the base; 0 if it cannot be moved */
    bool is_written, is_live;
} timing;

/* A child plays only now and then, and between those times a bound value is the last that was seen. */
typedef struct seen_timing {
    uint64_t hash;
    float value;
} seen_timing;

/* The stretch of time in sight, and where it lies across the window. */
typedef struct time_scale {
    float from, to;
    float x, width;
} time_scale;

/* The part of a track that a drag has hold of. */
typedef struct track_grip {
    int element;
    timing time;     /* that it moves, as it was at the press; with no key, there is no grip */
    timing duration; /* with a key, it gives up what `time` gains, so that the end stays */
    float least;     /* that `time` can be */
    float edges[2];  /* on the timeline, that move with it and so can snap */
    bool is_whole;   /* a bar or a cue, and not one edge */
    bool has_moved;
} track_grip;

typedef enum ruler_grip {
    RULER_FREE,
    RULER_SCRUB,
    RULER_NEW_RANGE,
    RULER_RANGE_END
} ruler_grip;

typedef struct timeline_state {
    time_scale scale;
    bool is_zoomed;
    int measured_revision;
    float measured_end; /* of the tracks, at that revision */
    int shown_choice;   /* the element that was last scrolled into sight, plus 1 */
    track_grip grip;
    ruler_grip ruler;
    float range_anchor; /* the end of the range that stays during a drag */
    seen_timing seen[REMEMBERED_TIMINGS];
} timeline_state;

static inline float x_of_time(const time_scale *scale, float seconds) {
    float x = (seconds - scale->from) / (scale->to - scale->from) * scale->width;
    return scale->x + (x < -1e4f ? -1e4f : x < 1e4f ? x : 1e4f); /* so that "without end" can be drawn */
}

static inline float time_of_x(const time_scale *scale, float x) {
    return scale->from + (x - scale->x) / scale->width * (scale->to - scale->from);
}

/* transport_bar.c */
void transport_panel(struct tuner *t, ui_rect rect);

/* timeline.c */
void timeline_panel(struct tuner *t, ui_rect rect);

/* ruler.c. The ruler's marks go on down through the tracks, under and over them. */
ui_area time_ruler(struct tuner *t, float width);
void draw_time_grid(const struct tuner *t, ui_rect rect);
void draw_playhead(const struct tuner *t, ui_rect rect);
