/* One particle, for the tests of how particles fly and collide. */
#pragma once

#include "play.h"

#include <math.h>

#define ONE_PARTICLE "'bursts':[{'count':1}],'lifetime':9,"
#define PARTICLE(keys) TEST_ONE("particles", ONE_PARTICLE keys)
#define PARTICLE_3D(keys) TEST_ONE_3D("particles", ONE_PARTICLE keys)

/* Plays the first update, and then that many seconds. */
static inline ag_sprite fly(test_play *p, double seconds, int fps) {
    test_step(p, 0);
    for (long i = lround(seconds * fps); i > 0; i--)
        test_step(p, 1.0 / fps);
    return test_sprite(p, NULL, 0);
}
