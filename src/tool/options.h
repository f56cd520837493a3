/* The command line. */
#pragma once

#include <afterglow/types.h>

#define MAX_SETTINGS 64
#define MAX_BLOOM 4

typedef enum motion {
    MOTION_AUTO,
    MOTION_STILL,
    MOTION_HERO,
    MOTION_CIRCLE,
    MOTION_KEYS,
    MOTION_TAKE
} motion;

typedef enum floor_choice {
    FLOOR_USUAL, /* FLOOR_AUTO, unless a background is given */
    FLOOR_NONE,
    FLOOR_AUTO,
    FLOOR_GIVEN
} floor_choice;

/* A constant that is held at a value, whatever the take says. */
typedef struct setting {
    char name[128];
    float value[4];
    int count;
    bool sweep; /* the first component swings over `range` */
    float range[2];
} setting;

/* Zero stands for an option that was not given. */
typedef struct options {
    const char **files;
    int file_count;
    const char *input, *sheet, *character, *clip, *out, *backdrop;
    setting settings[MAX_SETTINGS];
    int setting_count;
    motion motion;
    floor_choice floor;
    int width, height, frames, fps, strip, quality, supersample, instances;
    double seconds, skip, zoom, centre[2], camera[2], floor_height, bloom, ui_scale;
    float background[4];
    uint32_t seed;
    bool has_seed, has_background, has_camera, has_bloom, watch, no_actor, json, live, describe, programs;
} options;

/* #rrggbb, #rrggbbaa or "transparent". */
bool parse_color(const char *text, float color[4]);

/* The commands that accept an option, as bits. */
enum {
    PLAY = 1,
    TRACE = 2,
    RENDER = 4,
    PROFILE = 8,
    CHECK = 16,
    IMPORT = 32
};

typedef struct command {
    const char *name, *arguments, *summary;
    bool (*run)(const options *given, ag_error *error);
    unsigned bit;
    int least_files, most_files;
} command;

/* Parses what follows the command's name and runs it. Returns the exit status. */
int run_command(const command *chosen, int count, char **arguments);
