/* When each element runs, on the instance's clock: the timeline's rows. */
#pragma once

#include "tuner/timing.h"
#include "tuner/ui.h"

/* A time that never comes is INFINITY. Under particles, the times are those for the parent's first particle. */
typedef struct track {
    const ag_json *element;
    int index, depth;
    timing start, duration, loop, lifetime;
    const char *event; /* of its parent's particles, that it answers; else NULL */
    bool is_relative;  /* its clock counts from an event of each particle above it */
    bool is_cue;
    bool is_steady;    /* it runs all through its duration, and not just at its bursts */
    float origin, cut; /* when its parent's clock reads 0, and when the parent ends it */
    float begin, end;  /* of its first round, before the cut */
    float burst_origin;
    float first_birth, last_birth; /* in that round */
    float outer_loop, outer_cut;   /* of the nearest node above that loops; 0 for none */
} track;

typedef struct track_list {
    track *rows; /* children follow their parent */
    int count;
} track_list;

/* The times at which one burst fires in a round. */
typedef struct burst_times {
    timing time, every;
    float first, last;
} burst_times;

/* tracks.c */
track_list list_tracks(struct tuner *t); /* free its rows */
int burst_count(const track *row);
burst_times read_burst(struct tuner *t, const track *row, int burst);
float tail_end(const track *row);           /* when the round's last item dies */
float tracks_end(const track_list *tracks); /* the last time that there is to show */

/* track_rows.c: `sight` is the part of the list that lies under the ruler. */
ui_area track_rows(struct tuner *t, const track_list *tracks, ui_rect sight);

/* track_drag.c: moves what the timeline's grip holds, by so many points. */
void drag_grip(struct tuner *t, const track_list *tracks, float points, ui_rect sight);
