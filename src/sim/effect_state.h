/* An effect with all of its instances. Each instance has a row, the same in every element's emitters. */
#pragma once

#include "sim/simulation.h"

/* Instances live with their effect, not in one list for the world, so that each element's programs can run over one
 * dense array of them. */
typedef struct ag_effect_state {
    const ag_effect_def *def;
    ag_effect handle;
    ag_arena arena;    /* the elements and their columns' layout */
    ag_arena programs; /* their programs */
    ag_element *elements;
    ag_room room;             /* that any of their programs needs */
    uint32_t version, origin; /* hashes of the effect as it is, and as it was first loaded */

    AG_ARRAY(ag_instance_state) instances;
    int gone;         /* rows that wait to be reclaimed */
    int depth;        /* of the deepest sub-emitter */
    bool joining;     /* a reload has added emitters that are not yet updated */
    bool holds_pages; /* or may; an effect that has long been idle has nothing to trim */
} ag_effect_state;

void ag_effect_state_free(ag_effect_state *effect, ag_simulation *simulation);
bool ag_reserve_instances(ag_effect_state *effect, ag_simulation *simulation, int rows);

/* A new last row with fresh emitters, for the caller to fill, or NULL. */
ag_instance_state *ag_add_instance(ag_effect_state *effect, ag_simulation *simulation);

/* Gives back the row's blocks and marks it as gone. It must have no items. */
void ag_retire_instance(ag_effect_state *effect, ag_simulation *simulation, int row);

/* Reclaims gone rows if there are enough of them. Returns whether rows have moved. */
bool ag_tidy_instances(ag_effect_state *effect, ag_simulation *simulation);

/* Also adds what is left to `needs`. */
void ag_effect_state_trim(ag_effect_state *effect, ag_simulation *simulation, ag_needs *needs);

static inline ag_context ag_context_of(ag_effect_state *effect, ag_simulation *simulation, ag_element *element) {
    return (ag_context){
        simulation, simulation->workspace, effect->def, element, effect->instances.data, effect->instances.count, 0,
        NULL};
}

#define AG_EACH_ELEMENT(element, effect)                                                                               \
    for (ag_element * (element) = (effect)->elements; (element) < (effect)->elements + (effect)->def->element_count;   \
         (element)++)
