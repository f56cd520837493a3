/* The tuner's clock. It goes backwards by playing the scene again from its start. */
#ifndef TUNER_PLAYBACK_H
#define TUNER_PLAYBACK_H

#include "../scene.h"

#define LOAD_BARS 160

typedef struct playback {
    scene *play;
    bool paused;
    float speed;
    double owed;         /* seconds not yet played */
    int keys;            /* the hero's, now */
    int shot_frames;     /* how long the effect last took to run out; 0 if it does not */
    int rest_frames;     /* since it ran out */
    int load[LOAD_BARS]; /* live items, along the timeline */
    ag_error error;      /* of the take */
} playback;

/* The timeline's length, and the place on it from 1, in frames. Endless play goes round it. */
int playback_length(const playback *clock);
int playback_position(const playback *clock);

int live_items(const scene *play, const char *element); /* NULL for all */

void playback_run(playback *clock, double seconds);
void playback_step(playback *clock, int frames);
void playback_scrub(playback *clock, int position);

/* Plays up to that frame afresh, as the effect and its constants are now. */
void playback_replay(playback *clock, int frame);

/* Back to the start, forgetting what was learnt of the effect's length. */
void playback_reset(playback *clock);

#endif
