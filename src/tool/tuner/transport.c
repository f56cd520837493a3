#include "tuner/transport.h"

#include "stage/progress.h"

#include <math.h>
#include <string.h>

#define ENDLESS_SECONDS 5
#define REST_SECONDS 0.35    /* between two plays of a one-shot */
#define LONGEST_CATCH_UP 0.1 /* a slow machine plays slowly rather than fall behind */
#define LONGEST_MEASURE 1.0  /* after that, the rest is learnt as it plays */

int transport_length(const transport *clock) {
    const scene *play = clock->play;
    int endless = (int)fmax(ENDLESS_SECONDS, ceil(clock->expected + REST_SECONDS)) * play->given.fps;
    if (scene_motion(play) == MOTION_KEYS) {
        return (int)fmax(endless, (double)play->keys.size);
    }
    if (clock->shot_frames) {
        return clock->shot_frames;
    }
    return scene_period(play) ? scene_period(play) : endless;
}

int transport_position(const transport *clock) {
    return clock->play->frame > 0 ? (clock->play->frame - 1) % transport_length(clock) + 1 : 1;
}

float transport_pace(const transport *clock) {
    bool is_known = scene_motion(clock->play) == MOTION_TAKE && clock->take_seconds > 0;
    return (float)(is_known ? clock->take_seconds / (clock->take_frames - 1) : 1.0 / clock->play->given.fps);
}

float transport_seconds_at(const transport *clock, int position) {
    return (float)(position - 1) * transport_pace(clock);
}

int transport_position_at(const transport *clock, float seconds) {
    return (int)fmin(fmax(1 + roundf(seconds / transport_pace(clock)), 1), transport_length(clock));
}

int played_index(const scene *play, const char *element) {
    ag_element_info info;
    for (int i = 0; ag_inspect_element(play->world, play->effect, i, &info); i++) {
        if (strcmp(element, info.name) == 0) {
            return i;
        }
    }
    return -1;
}

int live_items(const scene *play, const char *element) {
    int items = 0, first = element ? played_index(play, element) : 0;
    size_t length = element ? strlen(element) : 0;
    ag_element_info info;
    for (int i = first; ag_inspect_element(play->world, play->effect, i, &info); i++) {
        /* A nested file's elements come straight after the one that plays it. */
        if (element && i > first && (strncmp(info.name, element, length) != 0 || info.name[length] != '/')) {
            break;
        }
        items += info.items;
    }
    return items;
}

static void note_load(transport *clock) {
    int frame = transport_position(clock) - 1;
    for (; frame >> clock->load_halvings >= LOAD_BARS; clock->load_halvings++) {
        for (int bar = 0, from = 0; bar < LOAD_BARS; bar++, from += 2) {
            clock->load[bar] = from < LOAD_BARS ? clock->load[from] : 0;
        }
    }
    clock->load[frame >> clock->load_halvings] = live_items(clock->play, NULL);
}

static void forget_length(transport *clock) {
    clock->shot_frames = clock->load_halvings = 0;
    memset(clock->load, 0, sizeof clock->load);
}

static bool step_scene(transport *clock) {
    scene *play = clock->play;
    if (!play->effect.id || !scene_step(play, &clock->error)) {
        clock->paused |= play->effect.id != 0;
        return false;
    }
    motion kind = scene_motion(play);
    bool replays = kind == MOTION_STILL || kind == MOTION_CIRCLE;
    clock->rest_frames = replays && !ag_is_alive(play->world, play->instance) ? clock->rest_frames + 1 : 0;
    if (clock->rest_frames > 0) {
        clock->shot_frames = play->frame - clock->rest_frames + (int)ceil(REST_SECONDS * play->given.fps);
    } else if (play->frame > clock->shot_frames) {
        clock->shot_frames = 0;
    }
    if (kind == MOTION_TAKE && play->frame > clock->take_frames && play->frame <= play->take_length) {
        clock->take_frames = play->frame;
        clock->take_seconds = play->frame > 1 ? play->time : 0;
    }
    note_load(clock);
    return true;
}

static void go_to(transport *clock, int frame) {
    if (frame < clock->play->frame) {
        transport_replay(clock, frame);
    }
    while (clock->play->frame < frame && step_scene(clock)) {
    }
}

/* After a long endless play, the second time round the timeline stands for the rest. */
void transport_replay(transport *clock, int frame) {
    int length = transport_length(clock);
    scene_rewind(clock->play);
    clock->error = (ag_error){0};
    clock->rest_frames = 0;
    go_to(clock, frame > 4 * length ? length + (frame - 1) % length + 1 : (int)fmax(frame, 1));
}

void transport_reset(transport *clock) {
    forget_length(clock);
    clock->is_measured = false;
    clock->expected = clock->repeat[0] = clock->repeat[1] = 0;
    buffer_free(&clock->play->keys);
    transport_replay(clock, 1);
}

void transport_measure(transport *clock, float expected) {
    int frame = clock->play->frame;
    bool paused = clock->paused;
    double until = seconds_now() + LONGEST_MEASURE;
    forget_length(clock);
    clock->is_measured = true;
    clock->expected = fminf(expected, LONGEST_TIMELINE);
    transport_replay(clock, 1);
    while (clock->play->frame < transport_length(clock) && seconds_now() < until && step_scene(clock)) {
    }
    clock->paused = paused;
    transport_replay(clock, clock->shot_frames && frame > clock->shot_frames ? clock->shot_frames : frame);
}

void transport_set_rate(transport *clock, int fps) {
    transport before = *clock;
    float now = transport_seconds_at(clock, transport_position(clock));
    clock->play->given.fps = fps;
    transport_reset(clock);
    transport_measure(clock, before.expected);
    transport_repeat(clock, before.repeat[0], before.repeat[1]);
    transport_replay(clock, transport_position_at(clock, now));
}

void transport_repeat(transport *clock, float one, float other) {
    clock->repeat[0] = transport_seconds_at(clock, transport_position_at(clock, fminf(one, other)));
    clock->repeat[1] = transport_seconds_at(clock, transport_position_at(clock, fmaxf(one, other)));
}

bool transport_repeats(const transport *clock) {
    return transport_position_at(clock, clock->repeat[0]) < transport_position_at(clock, clock->repeat[1]);
}

static void step_forward(transport *clock) {
    scene *play = clock->play;
    bool ends = scene_motion(play) == MOTION_TAKE || clock->rest_frames > 0;
    if (clock->error.status != AG_OK || (ends && play->frame >= transport_length(clock))) {
        transport_replay(clock, 1);
        return;
    }
    /* The keys replay until one is pressed, which starts a new future. */
    if (scene_motion(play) == MOTION_KEYS && (clock->keys || (size_t)play->frame >= play->keys.size)) {
        while (play->keys.size < (size_t)play->frame) {
            buffer_add_bytes(&play->keys, "", 1);
        }
        char keys = (char)clock->keys;
        buffer_splice(&play->keys, (size_t)play->frame, play->keys.size, &keys, 1);
    }
    step_scene(clock);
}

static void play_on(transport *clock) {
    int first = transport_position_at(clock, clock->repeat[0]), frame = clock->play->frame;
    if (transport_repeats(clock) && (frame < first || frame >= transport_position_at(clock, clock->repeat[1]))) {
        transport_replay(clock, first);
    } else {
        step_forward(clock);
    }
}

static double step_seconds(const scene *play) {
    return scene_motion(play) == MOTION_TAKE ? fmin(fmax(play->take.dt, 1e-3), 1) : 1.0 / play->given.fps;
}

void transport_run(transport *clock, double seconds) {
    double until = seconds_now() + LONGEST_CATCH_UP;
    clock->owed += fmin(seconds, LONGEST_CATCH_UP) * clock->speed;
    while (!clock->paused && clock->owed > step_seconds(clock->play) / 2 && seconds_now() < until) {
        play_on(clock);
        clock->owed -= step_seconds(clock->play);
    }
    clock->owed = clock->paused ? 0 : fmin(clock->owed, step_seconds(clock->play));
}

void transport_step(transport *clock, int frames) {
    clock->paused = true;
    if (frames > 0) {
        step_forward(clock);
    } else {
        go_to(clock, clock->play->frame + frames);
    }
}

void transport_scrub(transport *clock, float seconds) {
    clock->paused = true;
    go_to(clock, transport_position_at(clock, seconds));
}
