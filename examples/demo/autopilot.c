/* Goes out over the platforms, beats the dummy, dashes home along the ground, and takes the next trail. */
#include "game.h"

static bool within(float x, float from, float to) {
    return x >= from && x < to;
}

static unsigned outward(const game *g) {
    if (g->x > DUMMY_X - 38)
        return g->grounded && !g->attack && !(g->buttons & BUTTON_ATTACK) ? BUTTON_ATTACK : 0;
    bool leaps = within(g->x, 80, 90) || within(g->x, 168, 178) || within(g->x, 258, 268);
    return BUTTON_RIGHT | (leaps ? BUTTON_JUMP : 0u) | (within(g->x, 296, 302) ? BUTTON_DASH : 0u);
}

unsigned autopilot_buttons(autopilot *pilot, const game *g) {
    if (pilot->rewinding > 0) {
        pilot->rewinding--;
        return BUTTON_REWIND;
    }
    if (!pilot->homeward) {
        pilot->homeward = g->combo >= 3 && !g->attack;
        return pilot->homeward ? 0 : outward(g);
    }
    if (g->x < 64) {
        pilot->homeward = false;
        return BUTTON_TRAIL;
    }
    /* On every third pass, it takes the last dash back. */
    if (within(g->x, 104, 104 + RUN_SPEED * TICK) && ++pilot->laps % 3 == 1)
        pilot->rewinding = 70;
    return BUTTON_LEFT | (within(g->x, 350, 356) || within(g->x, 222, 228) ? BUTTON_DASH : 0u);
}
