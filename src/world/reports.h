/* Tells the game of each different mistake once: through its `log`, or without one on standard error. */
#pragma once

#include "world/world.h"

/* True the first time that it is asked about a mistake, which the two texts and the number identify. It is far cheaper
 * than wording the mistake. */
bool ag_is_new_mistake(ag_world *world, ag_complaint kind, const char *first, const char *second, uint32_t number);

/* Words and tells a mistake that is new. */
void ag_tell(ag_world *world, ag_complaint kind, const char *format, ...) AG_PRINTF(3, 4);

/* Tells it unless the same words have been told. */
void ag_complain(ag_world *world, ag_complaint kind, const char *format, ...) AG_PRINTF(3, 4);

/* Counts a refused call, complains, and returns false. Takes a NULL world. */
bool ag_refuse(ag_world *world, ag_complaint kind, const char *call, const char *why);

/* Gives a failed call's `cause` to the caller's `error`, or complains if that is NULL. Returns false. Takes a NULL
 * world. */
bool ag_pass_on(ag_world *world, const ag_error *cause, ag_error *error);

/* Finds the instance for a public call, which is refused if the handle is bad. */
static inline ag_instance_state *ag_need_instance(ag_world *world, ag_instance instance, const char *call) {
    ag_instance_state *state = ag_find_instance(world, instance);
    if (!state)
        ag_refuse(world, AG_COMPLAINT_HANDLE, call, "the instance has finished, or never was");
    return state;
}
