/* All that the game knows of its effects: which to spawn, and which constants to set. */
#ifndef EFFECTS_H
#define EFFECTS_H

#include "game.h"

#include <afterglow/afterglow.h>

enum {
    DASH_TRAIL,
    RAINBOW_TRAIL,
    SHADOW_CLONES,
    FLICKER_TRAIL,
    FIVE_COPY_TRAIL,
    TRAIL_COUNT
};
enum {
    SWORD_SLASH = TRAIL_COUNT,
    HIT_SPARK,
    LANDING_DUST,
    COIN_PICKUP,
    CAMPFIRE,
    EFFECT_COUNT
};

/* What is loaded once. */
typedef struct effects {
    ag_world *world;
    ag_asset hero;
    ag_effect of[EFFECT_COUNT];
    ag_constant power, impact, worth, wind;
} effects;

/* The instances that the game goes on driving. */
typedef struct playing {
    int trail_kind;
    ag_instance trail, slash, campfire;
    float trail_power, gust;
} playing;

bool effects_load(effects *e, ag_world *world, ag_error *error);
playing effects_start(const effects *e, const game *g);

/* Call it after each step of the game, before ag_update. */
void effects_follow(const effects *e, playing *p, const game *g);

ag_pose effects_hero_pose(const effects *e, const game *g);
const char *effects_trail_path(const playing *p);

#endif
