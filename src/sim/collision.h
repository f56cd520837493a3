/* A particle's way through one step, from hit to hit. Each hit is found on its curved path and at its own time, so
 * the result does not depend on where steps end. */
#pragma once

#include "base/memory.h"
#include "effect/params.h"
#include "formula/float3.h"

/* Its distance from a point p is normal . p + height. It is solid behind. */
typedef struct ag_surface {
    ag_float3 normal;
    float height;
} ag_surface;

/* What stays the same through the step. */
typedef struct ag_course {
    ag_float3 push;
    float drag, max_speed, bounce, friction;
    float settling; /* seconds; a hit that is softer than `push` gives in this time does not bounce */
    bool dies;
    int surface_count;
    ag_surface surfaces[AG_MAX_PLANES + 2]; /* and the ball's, and the game's */
} ag_course;

/* A particle between two hits. */
typedef struct ag_body {
    ag_float3 position, velocity;
    float seconds_left;
    int legs;
    int touched[2]; /* the surfaces that it last met, the latest first, or -1 */
} ag_body;

/* A stretch of even acceleration, which ends with the step, at a stop, or on a surface. */
typedef struct ag_leg {
    ag_float3 velocity, acceleration; /* on arriving */
    const ag_surface *hit;            /* NULL if it met none, or only came to lie on one */
    float impact;
} ag_leg;

/* Notes the surface that a body lies on as a step begins, if any. */
void ag_find_rest(ag_body *body, const ag_course *course);

/* Moves the body along its next leg. Call it while there are `seconds_left`. */
ag_leg ag_fly_leg(ag_body *body, const ag_course *course);

/* Adds the plane that touches a ball where the line from `from` to `to` enters it, if it does. */
void ag_add_ball(ag_course *course, ag_float3 centre, float radius, ag_float3 from, ag_float3 to);
