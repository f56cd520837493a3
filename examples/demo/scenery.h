/* A clearing at dusk, drawn from boxes and a few small pictures. */
#ifndef SCENERY_H
#define SCENERY_H

#include "canvas.h"
#include "game.h"

typedef struct scenery {
    ag_pose dummy, coin;
} scenery;

scenery scenery_create(ag_world *world);
void scenery_draw(const scenery *s, canvas *c, const game *g);

#endif
