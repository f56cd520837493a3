/* The tuner's clock. It goes backwards by playing the scene again from its start. */
#pragma once

#include "stage/scene.h"

#define LOAD_BARS 256
#define LONGEST_TIMELINE 60.0f /* seconds, unless a take or the keys make it longer */

typedef struct transport {
    scene *play;
    bool paused;
    float speed;
    double owed;         /* seconds not yet played */
    int keys;            /* the hero's, now */
    int shot_frames;     /* how long the effect last took to run out; 0 if it does not */
    int rest_frames;     /* since it ran out */
    bool is_measured;    /* since the last reset */
    float expected;      /* the seconds that the effect's schedule asks for */
    int take_frames;     /* the most that have been played of the take, */
    double take_seconds; /* and how long they took */
    float repeat[2];     /* the range that play goes round, in seconds; empty for none */
    int load[LOAD_BARS]; /* live items, along the timeline */
    int load_halvings;   /* a bar stands for 2 to this power of frames */
    ag_error error;      /* of the take */
} transport;

/* The timeline's length, and the place on it from 1, in frames. Endless play goes round it. */
int transport_length(const transport *clock);
int transport_position(const transport *clock);

/* The length of a frame on the timeline. For a take it is the mean. */
float transport_pace(const transport *clock);

/* Between a place on the timeline and its seconds. The place is the nearest that there is. */
float transport_seconds_at(const transport *clock, int position);
int transport_position_at(const transport *clock, float seconds);

/* An element's index in the playing effect, where those of nested files count too; -1 if it does not play. */
int played_index(const scene *play, const char *element);

/* Of an element and the file that it plays, or with NULL of the whole effect. */
int live_items(const scene *play, const char *element);

void transport_run(transport *clock, double seconds);
void transport_step(transport *clock, int frames);
void transport_scrub(transport *clock, float seconds);
void transport_set_rate(transport *clock, int fps);

/* Play goes round the frames between two times, given in either order. With no frame between them it plays the whole.
 */
void transport_repeat(transport *clock, float one, float other);
bool transport_repeats(const transport *clock);

/* Plays through once, unseen, to learn the length and the load. An endless timeline is made to hold `expected` seconds.
 */
void transport_measure(transport *clock, float expected);

/* Plays up to that frame afresh, as the effect and its constants are now. */
void transport_replay(transport *clock, int frame);

/* Back to the start, forgetting what was learnt of the effect's length, and the range to repeat. */
void transport_reset(transport *clock);
