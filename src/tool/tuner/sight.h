/* Between the world and the view's points on the screen, and lines that are drawn in the world. */
#pragma once

#include "stage/view.h"
#include "tuner/ui.h"

#include <math.h>

#define TO_RADIANS ((float)M_PI / 180)

typedef struct vec3 {
    float at[3];
} vec3;

typedef struct axes3 {
    vec3 along[3];
} axes3;

static inline vec3 vec3_of(const float value[3]) {
    return (vec3){{value[0], value[1], value[2]}};
}

static inline vec3 vec3_along(vec3 from, vec3 way, float distance) {
    for (int i = 0; i < 3; i++) {
        from.at[i] += way.at[i] * distance;
    }
    return from;
}

static inline vec3 vec3_times(vec3 a, float factor) {
    return vec3_along((vec3){0}, a, factor);
}

static inline vec3 vec3_minus(vec3 a, vec3 b) {
    return vec3_along(a, b, -1);
}

static inline float vec3_dot(vec3 a, vec3 b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline float vec3_length(vec3 a) {
    return sqrtf(vec3_dot(a, a));
}

vec3 vec3_unit(vec3 a); /* zero stays zero */
vec3 vec3_cross(vec3 a, vec3 b);
vec3 vec3_turned(vec3 a, int axis, float degrees);
vec3 vec3_in(const axes3 *axes, vec3 a); /* from those axes into the world's */

axes3 axes_units(axes3 axes);
axes3 axes_turned(axes3 axes, int axis, float degrees); /* about one of their own */
axes3 axes_around(vec3 way);                            /* the unit `way`, and the two that an emitter has across it */

/* The circle centre + u cos a + v sin a, between two angles in degrees. */
typedef struct arc {
    vec3 centre, u, v;
    float from, to;
} arc;

vec3 arc_at(const arc *round, float degrees);

typedef struct sight {
    ag_camera camera;
    ui_rect rect;
    bool perspective;
    axes3 facing; /* right, up, and towards the eye */
    vec3 eye;
} sight;

sight sight_of(const view *eye, ui_rect rect);
bool sight_place(const sight *seen, vec3 point, float place[2]); /* false behind the eye */
float sight_unit(const sight *seen, vec3 point);                 /* the length that shows there as one point */
vec3 sight_to_eye(const sight *seen, vec3 point);

/* What lies under the mouse on a plane. False beyond its horizon. */
bool sight_hit(const sight *seen, const float mouse[2], vec3 point, vec3 normal, vec3 *hit);

/* Draws with a dark edge, so that it shows on a bright effect too. */
typedef struct pen {
    const sight *seen;
    uint32_t color;
    float thickness;
} pen;

void pen_line(const pen *ink, vec3 from, vec3 to);
void pen_arc(const pen *ink, arc round);
void pen_arrow(const pen *ink, vec3 from, vec3 to);
