/* Copies of the character: what afterimages and clones have in common. */
#ifndef AG_ELEMENTS_GHOST_H
#define AG_ELEMENTS_GHOST_H

#include "elements/look.h"
#include "elements/nursery.h"

/* Keeps the copied pose, and returns it as a look. */
ag_look ag_ghost_look(ag_builder *builder);

/* Gives a birth one part's picture, and its place moved by `shift`. */
void ag_copy_part(ag_work *work, ag_birth birth, const ag_pose *part, const float shift[3], bool extra);

/* The latest pose's part, or the previous one's. */
static inline ag_pose *ag_part(const ag_sim *sim, ag_instance_state *instance, bool latest, int part) {
    if (part == 0)
        return latest ? &instance->pose : &instance->previous;
    return (ag_pose *)ag_block_data(&sim->blocks, instance->parts) + (latest ? 0 : AG_MAX_PARTS - 1) + part - 1;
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
