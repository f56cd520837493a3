/* Time is a count of ticks, at a rate that every common frame rate divides. */
#pragma once

#include <stdint.h>

typedef int64_t ag_ticks;

#define AG_SECOND ((ag_ticks)705600000)

/* The longest time in a file and the longest update, in seconds. As a duration it means "until stopped". */
#define AG_FOREVER 1e7f

/* Programs read a clock as whole epochs plus a rest, since one float is a sixteenth of a second coarse after a week. */
#define AG_EPOCH (64 * AG_SECOND)

static inline ag_ticks ag_epoch_of(ag_ticks time) {
    return time - time % AG_EPOCH;
}

/* Within a float's rounding error of a whole `frame`, millisecond or common frame, that exactly. */
ag_ticks ag_ticks_from_seconds(double seconds, ag_ticks frame);

static inline float ag_seconds(ag_ticks ticks) {
    return (float)((double)ticks * (1.0 / (double)AG_SECOND));
}
