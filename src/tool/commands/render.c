#include "commands/commands.h"
#include "commands/film.h"
#include "effect_text.h"
#include "files.h"
#include "stage/offscreen.h"
#include "stage/progress.h"
#include "stage/stage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Which updates become frames: `count` of them, spread evenly over those after `skip` up to `end`. */
typedef struct shots {
    int skip, end, count;
} shots;

static bool choose_film(const options *given, film *reel, ag_error *error) {
    *reel = (film){.path = given->out, .width = 640, .height = 360, .quality = given->quality};
    if (!given->out) {
        return fail(error, "afterglow", "render needs --out FILE");
    }
    if (has_extension(given->out, ".webp")) {
        reel->kind = FILM_ANIMATION;
    } else if (has_extension(given->out, ".json")) {
        reel->kind = FILM_SHEET;
        reel->width = reel->height = 128;
    } else if (!has_extension(given->out, ".png")) {
        return fail(error, given->out, "--out must end in .png, .webp or .json");
    } else if (given->strip) {
        reel->width = 384;
        reel->height = 216;
    }
    if (given->width) {
        reel->width = given->width;
        reel->height = given->height;
    }
    if (given->strip && reel->kind != FILM_PICTURES) {
        return fail(error, given->out, "--strip makes a .png");
    }
    return !(given->frames && given->seconds > 0) || fail(error, "afterglow", "give --frames or --seconds, not both");
}

static bool spares_inputs(const scene *play, const char *effect, const char *out, ag_error *error) {
    bool clash = is_same_file(out, effect) || is_same_file(out, play->given.input);
    ag_asset_list list = ag_get_assets(play->world);
    for (int i = 0; i < list.count; i++) {
        clash |= list.assets[i].kind != AG_ASSET_NONE && is_same_file(out, list.assets[i].path);
    }
    return !clash || fail(error, out, "the render reads this file and would overwrite it; choose another --out");
}

static bool check_outputs(const scene *play, const char *effect, const film *reel, ag_error *error) {
    if (looks_like_effect(reel->path)) {
        return fail(error, reel->path, "a sprite sheet would overwrite this effect; choose another --out");
    }
    buffer page = {0};
    film_page_path(reel->path, &page);
    bool ok = spares_inputs(play, effect, reel->path, error) &&
              (reel->kind != FILM_SHEET || spares_inputs(play, effect, page.data, error));
    buffer_free(&page);
    return ok;
}

/* How many updates fall in the first `seconds`. A take has its own pace, and ends the count at its end. */
static bool count_updates(scene *play, double seconds, int *count, ag_error *error) {
    if (scene_motion(play) != MOTION_TAKE || seconds == 0) {
        *count = (int)ceil(seconds * play->given.fps - 1e-6);
        return true;
    }
    scene_rewind(play);
    for (*count = 0; *count < play->take_length; ++*count) {
        if (!scene_step(play, error)) {
            return false;
        }
        if (play->time > seconds - 1e-6) {
            break;
        }
    }
    return true;
}

static bool choose_shots(scene *play, const film *reel, shots *wanted, view *eye, ag_error *error) {
    const options *given = &play->given;
    int frames = given->frames;
    survey found;
    if (!count_updates(play, given->skip, &wanted->skip, error)) {
        return false;
    }
    if (given->seconds > 0) {
        if (!count_updates(play, given->skip + given->seconds, &frames, error)) {
            return false;
        }
        frames = (int)fmax(1, frames - wanted->skip);
    }
    if (!survey_scene(play, wanted->skip, frames, &found, error)) {
        return false;
    }
    *eye = given->zoom > 0 ? view_of(play, (float)given->zoom) : view_fitting(play, &found, reel->width, reel->height);
    for (int i = 0; i < 2 && given->zoom > 0; i++) {
        eye->centre[i] = (float)given->centre[i];
    }
    eye->floor = floor_height(play, &found);
    wanted->end = found.end;
    wanted->count = found.end - wanted->skip;
    if (reel->kind == FILM_PICTURES) {
        wanted->count = given->strip ? given->strip : 1;
        /* A one-shot's very last frame is empty, so left to itself a still stops where most shows. */
        bool free_length = frames == 0 && scene_motion(play) != MOTION_TAKE;
        wanted->end = free_length && !given->strip ? found.fullest : found.end;
    }
    return true;
}

/* A still is the last update; each frame of a contact sheet is the middle one of its share. */
static int update_of_shot(const shots *wanted, int shot) {
    if (wanted->count == 1) {
        return wanted->end;
    }
    return wanted->skip + 1 + (int)((shot + 0.5) * (wanted->end - wanted->skip) / wanted->count);
}

static bool shoot(scene *play, const offscreen *target, const shots *wanted, const view *eye, film *reel,
                  ag_error *error) {
    const options *given = &play->given;
    const float *background = given->has_background ? given->background : night_color;
    ag_camera camera = view_camera(eye, reel->width, reel->height);
    project(&camera, (float[3]){0}, reel->pivot);
    uint8_t *pixels = resize(NULL, (size_t)reel->width * (size_t)reel->height, 4);
    progress line = progress_begin("rendering frame");
    stage set = {0};
    bool ok = true;
    scene_rewind(play);
    for (int shot = 0; ok && shot < wanted->count; shot++) {
        while (ok && play->frame < update_of_shot(wanted, shot)) {
            ok = scene_step(play, error);
        }
        clear_target(background);
        ok = ok && stage_draw(&set, target->gl, play, eye, reel->width, reel->height, error);
        offscreen_read(target, background[3] == 1, target->width / reel->width, pixels);
        double seconds = scene_motion(play) == MOTION_TAKE ? play->take.dt : 1.0 / given->fps;
        ok = ok && film_add(reel, pixels, seconds, error);
        progress_show(&line, shot + 1, wanted->count);
    }
    progress_end(&line);
    stage_close(&set);
    free(pixels);
    return ok;
}

bool run_render(const options *given, ag_error *error) {
    film reel;
    if (!choose_film(given, &reel, error)) {
        return false;
    }
    options chosen = *given;
    chosen.has_background |= reel.kind == FILM_SHEET; /* a transparent one, unless it is given */
    scene play;
    buffer path = {0};
    offscreen target = {0};
    shots wanted;
    view eye;
    int factor = given->supersample ? given->supersample : 1;
    bool ok = scene_open(&play, &chosen, print_report, NULL, error) && scene_load_effect(&play, &path, error) &&
              (!given->input || scene_load_take(&play, given->input, error)) && scene_add_actor(&play, error) &&

              offscreen_open(&target, play.world, reel.width * factor, reel.height * factor, error) &&
              choose_shots(&play, &reel, &wanted, &eye, error) && check_outputs(&play, path.data, &reel, error) &&
              shoot(&play, &target, &wanted, &eye, &reel, error) && film_save(&reel, error);
    offscreen_close(&target);
    scene_close(&play);
    film_free(&reel);
    buffer_free(&path);
    return ok;
}
