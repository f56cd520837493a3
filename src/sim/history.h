/* The poses that an instance has had, for clones to replay. It lives in a block, as a ring of samples. */
#pragma once

#include "base/blocks.h"
#include "base/clock.h"

/* How a sample follows the one before it. */
typedef enum ag_link {
    AG_LINK_NONE,  /* nothing was recorded in between */
    AG_LINK_JUMP,  /* the earlier pose holds until this one */
    AG_LINK_SMOOTH /* the position moves evenly */
} ag_link;

typedef struct ag_sample {
    ag_ticks time;
    uint8_t link;    /* an ag_link */
    bool superseded; /* by a later sample of the same time */
    int part_count;
    ag_pose parts[];
} ag_sample;

/* Adds a sample, and may forget those that no moment from `needed` on depends on. `*block` starts as 0.
 * False if memory runs out, or the history is at its limit. */
bool ag_history_add(ag_blocks *blocks, int *block, ag_ticks time, ag_link link, const ag_pose *parts, int part_count,
                    ag_ticks needed);

/* The newest sample at or before `time`, and if it is before, the one after it. NULL if `time` was not recorded. */
const ag_sample *ag_history_find(const ag_blocks *blocks, int block, ag_ticks time, const ag_sample **next);

/* Asks for the memory that finding `time` will probably read. */
void ag_history_prefetch(const ag_blocks *blocks, int block, ag_ticks time);

/* The time of the newest sample. */
ag_ticks ag_history_end(const ag_blocks *blocks, int block);
