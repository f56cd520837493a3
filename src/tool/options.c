#include "options.h"

#include "files.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    OUT = 1,
    IMPORT_OUT,
    INPUT,
    SHEET,
    CHARACTER,
    CLIP,
    SEED,
    SET,
    WATCH,
    MOTION,
    NO_ACTOR,
    SIZE,
    ZOOM,
    CENTRE,
    CAMERA,
    FLOOR,
    BLOOM,
    BACKGROUND,
    BACKDROP,
    FRAMES,
    SECONDS,
    SKIP,
    FPS,
    STRIP,
    QUALITY,
    SUPERSAMPLE,
    LIVE,
    UI_SCALE,
    DESCRIBE,
    INSTANCES,
    JSON,
    PROGRAMS,
    HELP,
    OPTION_END
};
_Static_assert(OPTION_END <= ':', "getopt_long's own answers must not look like options");

static const struct {
    unsigned commands;
    const char *name, *value, *help;
} table[OPTION_END] = {
    [OUT] = {RENDER, "out", "FILE", ".png: the last frame; .webp: the animation; .json: a sprite sheet, with a .png"},
    [IMPORT_OUT] = {IMPORT, "out", "OUT.json", "the effect or sheet to make; its images go beside it"},
    [INPUT] = {PLAY | TRACE | RENDER, "input", "TAKE", "play this recorded take"},
    [SHEET] = {PLAY | TRACE | RENDER, "sheet", "SHEET", "the character's sprite sheet or plain image"},
    [CHARACTER] = {PLAY | TRACE | RENDER | PROFILE, "character", "FILE", "the actor is this glTF figure"},
    [CLIP] = {PLAY | TRACE | RENDER | PROFILE, "clip", "NAME", "the animation that it loops (its first)"},
    [SEED] = {PLAY | TRACE | RENDER | PROFILE, "seed", "N", "seed of the random numbers"},
    [SET] = {PLAY | TRACE | RENDER | PROFILE, "set", "NAME=VALUE", "hold a constant at 2, 1,0.5 or #ff8000"},
    [WATCH] = {TRACE, "watch", NULL, "look for changed files before every line"},
    [MOTION] = {PLAY | RENDER, "motion", "KIND", "without a take: still, hero or circle"},
    [NO_ACTOR] = {PLAY | RENDER, "no-actor", NULL, "do not draw the character"},
    [SIZE] = {PLAY | RENDER, "size", "WxH", "in pixels, of the window or of one frame"},
    [ZOOM] = {PLAY | RENDER, "zoom", "Z", "Z pixels to a unit, around the origin; otherwise the camera fits"},
    [CENTRE] = {RENDER, "centre", "X,Y", "with --zoom: the point in the middle of the picture"},
    [CAMERA] = {PLAY | RENDER, "camera", "YAW,PITCH", "in 3D, where the camera stands, in degrees (25,18)"},
    [FLOOR] = {PLAY | RENDER, "floor", "Y", "in 3D, the floor's height, auto or none"},
    [BLOOM] = {PLAY | RENDER, "bloom", "AMOUNT", "how much light past white glows, up to 4 (1 in 3D, 0 in 2D)"},
    [BACKGROUND] = {PLAY | RENDER, "background", "COLOR", "#rrggbb, #rrggbbaa or transparent"},
    [BACKDROP] = {PLAY, "backdrop", "IMAGE", "a picture behind the effect, a pixel to a unit"},
    [FRAMES] = {RENDER, "frames", "N", "how many frames to play"},
    [SECONDS] = {RENDER, "seconds", "S", "how long to play"},
    [SKIP] = {RENDER, "skip", "S", "play this long before the first frame"},
    [FPS] = {PLAY | RENDER, "fps", "N", "updates a second, without a take (60)"},
    [STRIP] = {RENDER, "strip", "N", "make the .png a contact sheet of N frames"},
    [QUALITY] = {RENDER, "quality", "Q", "make the .webp lossy, from 1 to 100"},
    [SUPERSAMPLE] = {RENDER, "supersample", "N", "smooth edges by drawing N times as large, up to 4"},
    [LIVE] = {PLAY, "live", NULL, "write each good edit at once, for a game that watches the file"},
    [UI_SCALE] = {PLAY, "ui-scale", "S", "size of the panels (the monitor's scale)"},
    [DESCRIBE] = {PLAY, "describe", NULL, "print each frame's state and widgets as JSON, for scripts"},
    [INSTANCES] = {PROFILE, "instances", "N", "how many play at once (100)"},
    [JSON] = {PROFILE, "json", NULL, "print the totals as JSON"},
    [PROGRAMS] = {CHECK, "programs", NULL, "print what each element is compiled to"},
    [HELP] = {~0u, "help", NULL, "show this help"},
};

bool parse_color(const char *text, float color[4]) {
    text = strcmp(text, "transparent") == 0 ? "#00000000" : text;
    size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || text[digits + 1] != '\0') {
        return false;
    }
    unsigned long bits = strtoul(text + 1, NULL, 16);
    bits = digits == 6 ? bits << 8 | 255 : bits;
    for (int i = 0; i < 4; i++) {
        color[i] = (float)(bits >> (24 - 8 * i) & 255) / 255;
    }
    return true;
}

/* Returns how many numbers the text lists, or 0 if it holds anything else or more than `most`. */
static int parse_numbers(const char *text, const char *separators, double *values, int most) {
    for (int count = 0; count < most;) {
        char *end = NULL;
        values[count] = strtod(text, &end);
        if (end == text || !isfinite((float)values[count++]) || (*end && !strchr(separators, *end))) {
            return 0;
        }
        if (!*end) {
            return count;
        }
        text = end + 1;
    }
    return 0;
}

typedef struct argument {
    const char *name, *text;
    ag_error *error;
} argument;

static bool refuse(argument given, const char *wanted) {
    return fail(given.error, "afterglow", "--%s takes %s, not \"%s\"", given.name, wanted, given.text);
}

static bool number(argument given, double least, double most, bool whole, double *value) {
    char wanted[100];
    snprintf(wanted, sizeof wanted, "a %snumber from %.10g to %.10g", whole ? "whole " : "", least, most);
    bool ok = parse_numbers(given.text, "", value, 1) && *value >= least && *value <= most &&
              (!whole || *value == floor(*value));
    *value = ok ? *value : 0;
    return ok || refuse(given, wanted);
}

static bool count(argument given, int most, int *value) {
    double read = 0;
    bool ok = number(given, 1, most, true, &read);
    *value = (int)read;
    return ok;
}

static bool read_seed(argument given, options *out) {
    double seed = 0;
    out->has_seed = number(given, 0, UINT32_MAX, true, &seed);
    out->seed = (uint32_t)seed;
    return out->has_seed;
}

static bool read_size(argument given, options *out) {
    char *end = NULL;
    long width = strtol(given.text, &end, 10);
    long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    out->width = (int)width;
    out->height = (int)height;
    return (!*end && width >= 1 && height >= 1 && width <= 8192 && height <= 8192) ||
           refuse(given, "a size such as 640x360, up to 8192 a side");
}

static bool read_setting(argument given, options *out) {
    if (out->setting_count == MAX_SETTINGS) {
        return fail(given.error, "afterglow", "--set can be given %d times at most", MAX_SETTINGS);
    }
    setting *held = &out->settings[out->setting_count++];
    const char *equals = strchr(given.text, '=');
    if (equals) {
        double values[4];
        snprintf(held->name, sizeof held->name, "%.*s", (int)(equals - given.text), given.text);
        held->count = parse_numbers(equals + 1, ",", values, 4);
        for (int i = 0; i < held->count; i++) {
            held->value[i] = (float)values[i];
        }
        held->count = parse_color(equals + 1, held->value) ? 4 : held->count;
    }
    return held->count > 0 || refuse(given, "a constant and its value, such as power=2, c1=1,0.5 or tint=#ff8000");
}

static bool read_motion(argument given, options *out) {
    static const char *const names[] = {[MOTION_STILL] = "still", [MOTION_HERO] = "hero", [MOTION_CIRCLE] = "circle"};
    for (int i = MOTION_STILL; i < COUNT_OF(names); i++) {
        if (strcmp(given.text, names[i]) == 0) {
            out->motion = (motion)i;
            return true;
        }
    }
    return refuse(given, "still, hero or circle");
}

static bool read_camera(argument given, options *out) {
    out->has_camera = parse_numbers(given.text, ",", out->camera, 2) == 2 && fabs(out->camera[0]) <= 360 &&
                      fabs(out->camera[1]) <= 89;
    return out->has_camera || refuse(given, "a yaw from -360 to 360 and a pitch from -89 to 89, such as 25,18");
}

static bool read_floor(argument given, options *out) {
    out->floor = strcmp(given.text, "none") == 0   ? FLOOR_NONE
                 : strcmp(given.text, "auto") == 0 ? FLOOR_AUTO
                                                   : FLOOR_GIVEN;
    return out->floor != FLOOR_GIVEN || parse_numbers(given.text, "", &out->floor_height, 1) ||
           refuse(given, "a height, auto or none");
}

static bool read_option(int id, argument given, options *out) {
    switch (id) {
    case SEED:
        return read_seed(given, out);
    case SET:
        return read_setting(given, out);
    case MOTION:
        return read_motion(given, out);
    case SIZE:
        return read_size(given, out);
    case CENTRE:
        return parse_numbers(given.text, ",", out->centre, 2) == 2 || refuse(given, "a point such as 0,24");
    case CAMERA:
        return read_camera(given, out);
    case FLOOR:
        return read_floor(given, out);
    case BLOOM:
        out->has_bloom = true;
        return number(given, 0, MAX_BLOOM, false, &out->bloom);
    case ZOOM:
        return number(given, 1e-6, 1e6, false, &out->zoom);
    case BACKGROUND:
        out->has_background = parse_color(given.text, out->background);
        return out->has_background || refuse(given, "#rrggbb, #rrggbbaa or transparent");
    case FRAMES:
        return count(given, 1000000, &out->frames);
    case SECONDS:
        return number(given, 0.001, 3600, false, &out->seconds);
    case SKIP:
        return number(given, 0, 3600, false, &out->skip);
    case FPS:
        return count(given, 1000, &out->fps);
    case STRIP:
        return count(given, 256, &out->strip);
    case QUALITY:
        return count(given, 100, &out->quality);
    case SUPERSAMPLE:
        return count(given, 4, &out->supersample);
    case UI_SCALE:
        return number(given, 0.5, 4, false, &out->ui_scale);
    case INSTANCES:
        return count(given, 1000000, &out->instances);
    default:
        return true;
    }
}

static bool accepts(const command *chosen, int id) {
    return id == HELP || table[id].commands & chosen->bit;
}

static void print_help(const command *chosen) {
    printf("%s\n\nUsage: afterglow %s %s\n", chosen->summary, chosen->name, chosen->arguments);
    for (int id = 1; id < OPTION_END; id++) {
        char usage[64];
        snprintf(usage, sizeof usage, "--%s %s", table[id].name, table[id].value ? table[id].value : "");
        if (accepts(chosen, id)) {
            printf("  %-22s%s\n", usage, table[id].help);
        }
    }
}

/* Leaves `optind` at the first file. */
static bool read_options(const command *chosen, int count, char **arguments, const char **texts, bool *seen,
                         options *out, ag_error *error) {
    struct option rows[OPTION_END] = {0};
    for (int id = 1, used = 0; id < OPTION_END; id++) {
        if (accepts(chosen, id)) {
            rows[used++] = (struct option){table[id].name, table[id].value ? required_argument : no_argument, NULL, id};
        }
    }
    opterr = 0;
    for (int id = 0; (id = getopt_long(count, arguments, ":h", rows, NULL)) != -1;) {
        if (id == '?' && optopt >= OPTION_END) {
            return fail(error, "afterglow", "-%c: unknown option", optopt);
        }
        if (id == '?' || id == ':') {
            return fail(error, "afterglow", "%s: %s", arguments[optind - 1],
                        id == ':' ? "missing argument" : "unknown option");
        }
        id = id == 'h' ? HELP : id;
        seen[id] = true;
        texts[id] = optarg;
        if (!read_option(id, (argument){table[id].name, optarg, error}, out)) {
            return false;
        }
    }
    return true;
}

static bool parse(const command *chosen, int count, char **arguments, bool *seen, options *out, ag_error *error) {
    const char *texts[OPTION_END] = {0};
    if (!read_options(chosen, count, arguments, texts, seen, out, error)) {
        return false;
    }
    out->out = seen[OUT] ? texts[OUT] : texts[IMPORT_OUT];
    out->input = texts[INPUT];
    out->sheet = texts[SHEET];
    out->character = texts[CHARACTER];
    out->clip = texts[CLIP];
    out->backdrop = texts[BACKDROP];
    out->watch = seen[WATCH];
    out->no_actor = seen[NO_ACTOR];
    out->live = seen[LIVE];
    out->describe = seen[DESCRIBE];
    out->json = seen[JSON];
    out->programs = seen[PROGRAMS];
    out->files = (const char **)arguments + optind;
    out->file_count = count - optind;
    if (out->clip && !out->character) {
        return fail(error, "afterglow", "--clip needs --character FILE");
    }
    bool fits = out->file_count >= chosen->least_files && out->file_count <= chosen->most_files &&
                (out->out || !accepts(chosen, IMPORT_OUT));
    return fits || seen[HELP] || fail(error, "afterglow", "usage: afterglow %s %s", chosen->name, chosen->arguments);
}

int run_command(const command *chosen, int count, char **arguments) {
    bool seen[OPTION_END] = {0};
    options given = {0};
    ag_error error = {0};
    if (!parse(chosen, count, arguments, seen, &given, &error)) {
        fprintf(stderr, "%s\nTry `afterglow %s --help`.\n", error.text, chosen->name);
        return 2;
    }
    if (seen[HELP]) {
        print_help(chosen);
        return 0;
    }
    bool ok = chosen->run(&given, &error);
    if (!ok && error.text[0]) {
        print_report(NULL, &error);
    }
    return ok ? 0 : 1;
}
