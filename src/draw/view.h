/* What the draw list needs to know of a camera. */
#ifndef AG_DRAW_VIEW_H
#define AG_DRAW_VIEW_H

#include "elements/sim.h"

/* In the game's coordinates. */
typedef struct ag_view {
    bool has_camera;
    ag_frustum frustum;
    float eye[4];  /* as AG_GLOBAL_EYE */
    float back[3]; /* nearness rises along this */
    float right[3];
} ag_view;

/* Also sets the camera's globals for programs. `camera` may be NULL. */
ag_view ag_view_of(const ag_camera *camera, ag_sim *sim);

ag_camera ag_identity_camera(void);

#endif
