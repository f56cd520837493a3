/* Copies of the character: what afterimages and clones have in common. */
#pragma once

#include "kinds/appearance.h"
#include "sim/births.h"
#include "sim/past.h"

/* Keeps the copied pose, and returns it as an appearance. */
ag_appearance ag_ghost_appearance(ag_builder *builder);

/* Moves a whole copy, so that its first part lies at `to`. */
void ag_move_copy(ag_graph *graph, ag_appearance *appearance, ag_vec to);

/* ag_build_sprites, with what figures and characters of several parts need. */
void ag_build_ghosts(ag_builder *builder, const ag_appearance *appearance);

/* The AG_COPY_NUMBER bits for a row's copy, or 0 if it has only one part. Those of one row count up, and each row
 * starts somewhere else. */
static inline uint32_t ag_number_copy(const ag_context *context, int row, uint32_t index, int part_count) {
    if (part_count < 2)
        return 0;
    uint32_t slot = (uint32_t)ag_root_instance(context->element->roster, row)->handle.id;
    return (1 + (ag_hash_pair(context->element->emitters[row].key, slot) % 0xffff + index % 0xffff) % 0xffff) << 16;
}

/* Gives a birth one part's picture, its place moved by `shift`, and `which` for its AG_COLUMN_PART. */
void ag_copy_part(ag_context *context, ag_birth birth, const ag_pose *part, const float shift[3], uint32_t which);

/* The character at a moment of this update, or the one part that the row follows, wherever its parents have carried it.
 * Puts it in the simulation's `parts`, and returns how many those are. */
int ag_find_parts(ag_context *context, int row, ag_ticks ago, float tint[4]);

/* Makes those parts keep what they show now, if it will not last. False if there is nothing to copy. */
bool ag_capture_parts(ag_context *context, int row, int count);

/* Makes an item of an earlier moment a copy of this part. */
void ag_rewind_part(ag_rewinding *rewinding, int row, const ag_pose *part, const float shift[3]);
