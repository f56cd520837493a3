/* The parts of an instance's poses, and where they are at a moment inside an update. */
#ifndef AG_SIM_POSES_H
#define AG_SIM_POSES_H

#include "sim/births.h"

/* The latest pose's part, or the previous one's. */
static inline ag_pose *ag_part(const ag_simulation *simulation, ag_instance_state *instance, bool latest, int part) {
    AG_ASSERT(part >= 0 && part < AG_MAX_PARTS && (part == 0 || instance->parts));
    if (part == 0)
        return latest ? &instance->pose : &instance->previous;
    return (ag_pose *)ag_block_data(&simulation->blocks, instance->parts) + (latest ? 0 : AG_MAX_PARTS - 1) + part - 1;
}

/* Whether a moment of this update shows the latest pose. If not, each part has its earlier picture. */
static inline bool ag_has_arrived(const ag_instance_state *instance, ag_ticks ago) {
    return ago <= 0 || !(instance->calls & AG_CALL_POSE);
}

/* Between two poses, a copy is the earlier one moved as a whole, along the way of its first part. */
static inline void ag_shift_between(const ag_pose *from, const ag_pose *to, float share, float shift[3]) {
    for (int i = 0; i < 3; i++)
        shift[i] = (to->position[i] - from->position[i]) * share;
}

/* The shift for a moment of this update. Returns ag_has_arrived. */
static inline bool ag_shift_at(const ag_instance_state *instance, ag_ticks ago, float shift[3]) {
    bool arrived = ag_has_arrived(instance, ago);
    shift[0] = shift[1] = shift[2] = 0;
    if (!arrived)
        ag_shift_between(&instance->previous, &instance->pose, ag_progress(instance, ago), shift);
    return arrived;
}

static inline int ag_part_count(const ag_instance_state *instance, bool latest) {
    return latest ? instance->part_count : instance->previous_part_count;
}

#endif
