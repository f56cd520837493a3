#include "base/clock.h"

#include <math.h>

static double nearest(double value) {
    return (double)(int64_t)(value + 0.5);
}

ag_ticks ag_ticks_from_seconds(double seconds, ag_ticks frame) {
    if (!(seconds > 0))
        return 0;
    double ticks = (seconds < AG_FOREVER ? seconds : AG_FOREVER) * (double)AG_SECOND;
    double tolerance = ticks * 2.4e-7; /* two float roundings: a value, and a product with it */
    double one_frame = seconds > 1e-4 && seconds < 1 ? (double)AG_SECOND / nearest(1 / seconds) : 1;
    /* The coarsest come first. 18,000 is a multiple of 24, 25, 48, 90, 120, 144, 240 and 360. */
    const double steps[] = {(double)frame, (double)AG_SECOND / 1000, one_frame > 1 ? one_frame : (double)frame,
                            (double)AG_SECOND / 18000};
    for (int i = 0; i < 4; i++) {
        double whole = nearest(ticks / steps[i]) * steps[i];
        /* Up, for rates that do not divide a second's ticks: 59 updates of 1/59 must not end just short of 1. */
        if (whole - ticks <= tolerance && ticks - whole <= tolerance)
            return (ag_ticks)ceil(whole);
    }
    return (ag_ticks)nearest(ticks);
}
