/* One time of an element, such as its `start`, in whichever way the text gives it: what it comes to, and how to move
 * it. */
#pragma once

#include "json_edit.h"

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
    uint32_t hash;
    float value;
} seen_timing;

/* One of the effect's own frames, which "5f" counts. */
float frame_seconds(const struct tuner *t);

/* A key that the element's kind lacks reads as 0. */
timing read_timing(struct tuner *t, const ag_json *element, int burst, const char *key);

/* Writes the time that is `by` seconds after `from`, or as near as its unit allows. Returns how far that is. */
float move_timing(struct tuner *t, const ag_json *element, const timing *from, float by);

void describe_timing(const struct tuner *t, const timing *time, buffer *out);
