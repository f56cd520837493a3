/* Copies of the character: what afterimages and clones have in common. */
#ifndef AG_ELEMENTS_GHOST_H
#define AG_ELEMENTS_GHOST_H

#include "elements/look.h"
#include "elements/nursery.h"

/* Keeps the copied pose, and returns it as a look. */
ag_look ag_ghost_look(ag_builder *builder);

/* Gives a birth one part's picture and place. If `next` is not NULL, the position is that share of the way to it. */
void ag_copy_part(ag_work *work, ag_birth birth, const ag_pose *part, const ag_pose *next, float share, bool extra);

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

/* What a part is on its way to, or NULL. */
static inline const ag_pose *ag_next_part(const ag_sim *sim, ag_instance_state *instance, int part, bool arrived) {
    return !arrived && part < instance->part_count ? ag_part(sim, instance, true, part) : NULL;
}

static inline int ag_part_count(const ag_instance_state *instance, bool latest) {
    return latest ? instance->part_count : instance->previous_part_count;
}

#endif
