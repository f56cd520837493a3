/* What the draw list needs to know of a camera. */
#pragma once

#include "sim/simulation.h"

/* In the game's coordinates. */
typedef struct ag_view {
    bool has_camera;
    ag_frustum frustum;
    float eye[4];  /* a point, or with w = 0 the direction towards a parallel camera */
    float back[3]; /* nearness rises along this */
    float right[3];
} ag_view;

/* What one draw list is made with. The simulation is only read, so drawing any number of views changes nothing. */
typedef struct ag_drawing {
    const ag_simulation *simulation;
    ag_workspace *workspace;
    ag_view view;
    ag_word globals[AG_GLOBAL_COUNT]; /* the simulation's, and the camera's */
} ag_drawing;

/* `camera` may be NULL. */
void ag_begin_drawing(ag_drawing *drawing, const ag_simulation *simulation, ag_workspace *workspace,
                      const ag_camera *camera);

ag_camera ag_identity_camera(void);
