/* Orders all elements' items and gathers them into runs.
 *
 * An element whose items share one layer is sorted as a whole, and then writes straight into the list. Others write
 * their records aside, are sorted item by item, and are copied. */
#pragma once

#include "draw/copies.h"
#include "draw/game_sprites.h"
#include "draw/records.h"
#include "draw/strips.h"

/* Owns the arrays that a draw list points into, and the space in which they are sorted. Starts zeroed, and keeps its
 * memory from one list to the next, so that a steady frame allocates nothing. */
typedef struct ag_lister {
    ag_draw_list list;
    AG_ARRAY(ag_run) runs;
    AG_ARRAY(ag_sprite) sprites, aside;
    AG_ARRAY(ag_detail) details, details_aside;
    AG_ARRAY(ag_layer) layers;
    AG_ARRAY(uint32_t) indices;
    AG_ARRAY(ag_source) sources;
    AG_ARRAY(ag_capture) captures; /* copied, since an update changes the world's */
    ag_strips strips;
    ag_leads leads;
    ag_sort_list entries, spare;
    bool failed;
} ag_lister;

/* Begin, add each effect, and finish with the game's sprites. False if memory ran out, which leaves the list empty. */
void ag_list_begin(ag_lister *lister);
void ag_list_add(ag_lister *lister, ag_memory *memory, const ag_effect_state *effect);
bool ag_list_finish(ag_lister *lister, const ag_simulation *simulation, ag_workspace *workspace,
                    const ag_camera *camera, const ag_game_sprites *game_sprites);

void ag_lister_free(ag_lister *lister, ag_memory *memory);
