/* Copies of the character: what afterimages and clones have in common. */
#ifndef AG_ELEMENTS_GHOST_H
#define AG_ELEMENTS_GHOST_H

#include "elements/look.h"
#include "elements/nursery.h"

/* Keeps the copied pose, and returns it as a look. */
ag_look ag_ghost_look(ag_builder *builder);

/* Gives a birth one part's picture and place. */
void ag_copy_part(ag_work *work, ag_birth birth, const ag_pose *part, bool extra);

/* The latest pose's part, or the previous one's. */
static inline ag_pose *ag_part(const ag_sim *sim, ag_instance_state *instance, bool latest, int part) {
    if (part == 0)
        return latest ? &instance->pose : &instance->previous;
    return (ag_pose *)ag_block_data(&sim->blocks, instance->parts) + (latest ? 0 : AG_MAX_PARTS - 1) + part - 1;
}

/* A part at a moment of this update: the earlier picture, between the two positions. */
static inline ag_pose ag_part_at(const ag_sim *sim, ag_instance_state *instance, int part, ag_ticks ago) {
    ag_pose pose = *ag_part(sim, instance, ago <= 0, part);
    if (ago > 0 && part < instance->part_count)
        ag_mix_positions(pose.position, ag_part(sim, instance, true, part)->position, ag_progress(instance, ago),
                         pose.position);
    return pose;
}

static inline int ag_part_count_at(const ag_instance_state *instance, ag_ticks ago) {
    return ago <= 0 ? instance->part_count : instance->previous_part_count;
}

#endif
