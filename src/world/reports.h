/* Tells the game of each different mistake once: through its `log`, or without one on standard error. */
#ifndef AG_WORLD_REPORTS_H
#define AG_WORLD_REPORTS_H

#include "base/error.h"

#define AG_TOLD_PLACES 4096

typedef enum ag_complaint {
    AG_COMPLAINT_HANDLE,
    AG_COMPLAINT_CONSTANT,
    AG_COMPLAINT_FRAME,
    AG_COMPLAINT_VALUE,
    AG_COMPLAINT_POSE,
    AG_COMPLAINT_TIME,
    AG_COMPLAINT_CAMERA,
    AG_COMPLAINT_HOOK,
    AG_COMPLAINT_LOAD,
    AG_COMPLAINT_MEMORY,
    AG_COMPLAINT_ITEMS,
    AG_COMPLAINT_INSTANCES,
    AG_COMPLAINT_EVENTS,
    AG_COMPLAINT_COUNT
} ag_complaint;

/* Of a fixed size, so that it also serves when memory has run out. */
typedef struct ag_told {
    uint32_t hashes[AG_TOLD_PLACES]; /* 0 for an empty place */
    int count, of_kind[AG_COMPLAINT_COUNT];
    bool flooded[AG_COMPLAINT_COUNT];
} ag_told;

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

#endif
