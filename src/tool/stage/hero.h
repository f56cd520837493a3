/* The built-in character, who runs, jumps, dashes and attacks by a routine or by the keys. */
#pragma once

#include <afterglow/afterglow.h>

#define HERO_ROUTINE_SECONDS 5.0

enum {
    HERO_LEFT = 1,
    HERO_RIGHT = 2,
    HERO_JUMP = 4,
    HERO_DASH = 8,
    HERO_ATTACK = 16,
    HERO_ROUTINE = 32 /* in place of the others */
};

/* The sheet is compiled into the tool. It lives in a world of its own, whose files come from memory. */
typedef struct hero_art {
    ag_world *home;
    ag_asset sheet;
    ag_asset texture; /* a copy, in the world that plays */
} hero_art;

/* Zero is the start. */
typedef struct hero {
    int64_t step, move_began;
    double time;
    float x, y, rise;
    int move, keys;
    bool faces_left;
} hero;

bool hero_art_load(hero_art *art, ag_world *world, ag_error *error);
void hero_art_free(hero_art *art);

/* Returns whether a run, a jump or a dash began. */
bool hero_advance(hero *who, int keys, double dt);
ag_pose hero_pose(const hero *who, const hero_art *art);
