/* An effect with all of its instances. Each instance has a row, the same in every element's emitters. */
#ifndef AG_ELEMENTS_PLAYBACK_H
#define AG_ELEMENTS_PLAYBACK_H

#include "elements/sim.h"

typedef struct ag_playback {
    const ag_effect_def *def;
    ag_effect handle;
    ag_arena arena;   /* the elements and their columns' layout */
    ag_arena recipes; /* their programs */
    ag_element *elements;
    ag_program widest;        /* as for ag_sim_reserve */
    uint32_t version, origin; /* hashes of the effect as it is, and as it was first loaded */
    bool *restored;           /* working space: for each element, whether a save has held it */
    AG_ARRAY(ag_instance_state) instances;
    int gone;         /* rows that wait to be reclaimed */
    int depth;        /* of the deepest sub-emitter */
    bool joining;     /* some emitters are */
    bool holds_pages; /* or may; an effect that has long been idle has nothing to trim */
} ag_playback;

/* With no instances. Free it even if this fails. */
bool ag_playback_build(ag_playback *playback, ag_sim *sim, const ag_effect_def *def);
void ag_playback_free(ag_playback *playback, ag_sim *sim);

/* Builds the programs again, after a sheet has changed. On failure the old ones stay. */
bool ag_playback_rebuild(ag_playback *playback, ag_sim *sim);

bool ag_playback_reserve(ag_playback *playback, ag_sim *sim, int rows);

/* A new last row with fresh emitters, for the caller to fill, or NULL. */
ag_instance_state *ag_playback_add(ag_playback *playback, ag_sim *sim);

/* Gives back the row's blocks and marks it as gone. It must have no items. */
void ag_playback_retire(ag_playback *playback, ag_sim *sim, int row);

/* Reclaims gone rows if there are enough of them. Returns whether rows have moved. */
bool ag_playback_tidy(ag_playback *playback);

/* Also adds what is left to `needs`. */
void ag_playback_trim(ag_playback *playback, ag_sim *sim, ag_needs *needs);

/* Copies the instances, and the items of elements that match by name, to a new version of the effect, which has none.
 * On failure it still has none. */
bool ag_playback_migrate(ag_playback *to, const ag_playback *from, ag_sim *sim);

static inline ag_work ag_work_on(ag_playback *playback, ag_sim *sim, ag_element *element) {
    return (ag_work){sim, playback->def, element, playback->instances.data, playback->instances.count, 0, NULL};
}

#define AG_EACH_ELEMENT(element, playback)                                                                             \
    for (ag_element * (element) = (playback)->elements;                                                                \
         (element) < (playback)->elements + (playback)->def->element_count; (element)++)

#endif
