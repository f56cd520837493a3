#include "stage/view.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define FIELD_OF_VIEW 35.0f
#define RADIANS ((float)M_PI / 180)
#define MARGIN 0.92f
#define FAINT 4 /* an alpha that does not count as showing */
#define LONGEST_ONE_SHOT_SECONDS 10
#define ENDLESS_SECONDS 3
#define HANGING_SHARE 0.35 /* of an effect below 0. One that is centred there has a half */

const float night_color[4] = {20 / 255.0f, 22 / 255.0f, 31 / 255.0f, 1};

static const survey nothing = {.low = {FLT_MAX, FLT_MAX, FLT_MAX}, .high = {-FLT_MAX, -FLT_MAX, -FLT_MAX}};

static void include(survey *found, const float point[3], const float reach[3]) {
    for (int i = 0; i < 3; i++) {
        found->low[i] = fminf(found->low[i], point[i] - reach[i]);
        found->high[i] = fmaxf(found->high[i], point[i] + reach[i]);
    }
}

/* Returns how much the sprite shows: its area times its alpha. */
static double include_sprite(survey *found, const ag_sprite *sprite, bool flat) {
    float width = fabsf(sprite->size[0]) / 2;
    float height = fabsf(sprite->size[1]) / 2;
    float c = fabsf(cosf(sprite->rotation * RADIANS));
    float s = fabsf(sinf(sprite->rotation * RADIANS));
    float turned[3] = {c * width + s * height, s * width + c * height, 0};
    float any[3] = {fmaxf(width, height), fmaxf(width, height), fmaxf(width, height)};
    if (sprite->paint.color[3] > FAINT) {
        include(found, sprite->position, flat ? turned : any);
    }
    return 4.0 * width * height * sprite->paint.color[3];
}

/* The box around a mesh's own vertices. */
typedef struct mesh_box {
    ag_asset mesh;
    float centre[3], reach[3];
} mesh_box;

/* Meshes are measured once in a survey, and kept at their place among the assets. */
typedef struct mesh_boxes {
    mesh_box *boxes;
    int count;
} mesh_boxes;

/* NULL for a mesh that the game has yet to lend. */
static const mesh_box *box_of(mesh_boxes *known, const ag_world *world, ag_asset mesh) {
    ag_asset_list list = ag_get_assets(world);
    int index = AG_ASSET_INDEX(mesh);
    if (index >= list.count || list.assets[index].asset.id != mesh.id || list.assets[index].mesh.vertex_count == 0) {
        return NULL;
    }
    if (known->count <= index) {
        free(known->boxes);
        *known = (mesh_boxes){zeroed((size_t)list.count, sizeof *known->boxes), list.count};
    }
    mesh_box *box = &known->boxes[index];
    if (box->mesh.id != mesh.id) {
        const ag_mesh_desc *shape = &list.assets[index].mesh;
        survey own = nothing;
        for (int i = 0; i < shape->index_count; i++) {
            include(&own, shape->vertices[shape->indices[i]].position, (float[3]){0});
        }
        box->mesh = mesh;
        for (int i = 0; i < 3; i++) {
            box->centre[i] = own.low[i] / 2 + own.high[i] / 2;
            box->reach[i] = own.high[i] / 2 - own.low[i] / 2;
        }
    }
    return box;
}

static double include_mesh(survey *found, const mesh_box *box, const ag_sprite *sprite, const ag_detail *detail) {
    const float *right = detail->right, *up = detail->up;
    float c = cosf(sprite->rotation * RADIANS), s = sinf(sprite->rotation * RADIANS);
    float centre[3], reach[3];
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        const float axes[3] = {(right[i] * c + up[i] * s) * sprite->size[0],
                               (up[i] * c - right[i] * s) * sprite->size[1],
                               (right[j] * up[k] - right[k] * up[j]) * detail->depth};
        centre[i] = sprite->position[i];
        reach[i] = 0;
        for (int axis = 0; axis < 3; axis++) {
            centre[i] += axes[axis] * box->centre[axis];
            reach[i] += fabsf(axes[axis]) * box->reach[axis];
        }
    }
    if (sprite->paint.color[3] > FAINT) {
        include(found, centre, reach);
    }
    return 4.0 * ((double)reach[0] * reach[1] + (double)reach[2] * (reach[0] + reach[1])) * sprite->paint.color[3];
}

static double include_copy(survey *found, const ag_draw_list *list, int record) {
    const ag_capture *capture = &list->captures[list->details[record].capture];
    mesh_box box = {0};
    for (int i = 0; i < 3; i++) {
        box.centre[i] = capture->least[i] / 2 + capture->most[i] / 2;
        box.reach[i] = capture->most[i] / 2 - capture->least[i] / 2;
    }
    return include_mesh(found, &box, &list->sprites[record], &list->details[record]);
}

/* One corner that shows is enough, since a ring or a ribbon may fade to nothing at its rim. */
static double include_triangle(survey *found, const ag_draw_list *list, const uint32_t corners[3]) {
    const ag_vertex *a = &list->vertices[corners[0]], *b = &list->vertices[corners[1]];
    const ag_vertex *c = &list->vertices[corners[2]];
    bool shows = a->paint.color[3] > FAINT || b->paint.color[3] > FAINT || c->paint.color[3] > FAINT;
    const float *p = a->position, *q = b->position, *r = c->position;
    double squared = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        double across = (double)(q[i] - p[i]) * (r[j] - p[j]) - (double)(q[j] - p[j]) * (r[i] - p[i]);
        squared += across * across;
        if (shows) {
            include(found, list->vertices[corners[i]].position, (float[3]){0});
        }
    }
    return sqrt(squared) / 2 * (a->paint.color[3] + b->paint.color[3] + c->paint.color[3]) / 3;
}

static double include_item(survey *found, const ag_draw_list *list, const ag_run *run, const mesh_box *box, int i,
                           bool flat) {
    return run->kind == AG_RUN_STRIPS     ? include_triangle(found, list, &list->indices[i])
           : run->kind == AG_RUN_CAPTURES ? include_copy(found, list, i)
           : box                          ? include_mesh(found, box, &list->sprites[i], &list->details[i])
                                          : include_sprite(found, &list->sprites[i], flat);
}

/* Whether its author has prepared it for meeting a floor. */
static bool expects_floor(const ag_draw_list *list, const ag_run *run, int i) {
    if (!run->has_finish) {
        return !run->depth_test;
    }
    const ag_finish *finish = run->kind == AG_RUN_STRIPS ? &list->finishes[list->indices[i]] : &list->details[i].finish;
    return !run->depth_test || finish->soft > 0 || finish->depth_bias > 0;
}

/* The share of an item's height that is below the ground. */
static double sunk_share(const survey *item, double ground, bool expects) {
    double low = item->low[1] - ground, high = item->high[1] - ground;
    double slack = 1e-3 * (item->high[0] - item->low[0] + item->high[2] - item->low[2]); /* for what lies flat */
    if (low >= -slack || (expects && high > 0)) {
        return 0;
    }
    return high <= 0 ? 1 : low / (low - high);
}

/* Returns how much of the effect shows. Its width counts too, since copies that lie on one another show little. */
static double include_frame(survey *all, const scene *play, mesh_boxes *known, bool with_distortion) {
    static const mesh_box card = {.reach = {0.5f, 0.5f, 0}};
    survey now = nothing;
    const ag_draw_list *list = scene_draw_list(play, NULL);
    bool flat = scene_effect_info(play).dimensions == 2;
    double shown = 0;
    for (const ag_run *run = list->runs; run && run < list->runs + list->run_count; run++) {
        bool strips = run->kind == AG_RUN_STRIPS;
        bool counts = run->effect.id == play->effect.id;
        const mesh_box *box = run->kind == AG_RUN_MESHES ? box_of(known, play->world, run->mesh) : NULL;
        if ((!counts && play->given.no_actor) || (run->kind == AG_RUN_MESHES && !box) ||
            (run->blend == AG_BLEND_DISTORT && !with_distortion)) {
            continue;
        }
        /* A sprite that lies on the floor has no height. */
        box = run->kind == AG_RUN_SPRITES && run->axes == AG_AXES_DETAIL && scene_has_floor(play) ? &card : box;
        for (int i = run->first; i < run->first + run->count; i += strips ? 3 : 1) {
            survey item = nothing;
            double area = include_item(&item, list, run, box, i, flat);
            shown += counts ? area : 0;
            if (item.low[0] <= item.high[0]) {
                include(&now, item.low, (float[3]){0});
                include(&now, item.high, (float[3]){0});
                all->area += area;
                all->sunk += area * sunk_share(&item, play->shifted[1], expects_floor(list, run, i));
            }
        }
    }
    if (now.low[0] > now.high[0]) {
        return 0;
    }
    for (int i = 0; i < 3; i++) {
        now.low[i] = (float)(now.low[i] - play->shifted[i]);
        now.high[i] = (float)(now.high[i] - play->shifted[i]);
    }
    include(all, now.low, (float[3]){0});
    include(all, now.high, (float[3]){0});
    return shown * hypotf(now.high[0] - now.low[0], now.high[1] - now.low[1]);
}

static bool play_through(scene *play, int skip, int end, bool with_distortion, survey *found, ag_error *error) {
    *found = nothing;
    double most = 0;
    mesh_boxes known = {0};
    bool ok = true;
    scene_rewind(play);
    while (ok && play->frame < end) {
        ok = scene_step(play, error);
        if (ok && play->frame > skip) {
            double shown = include_frame(found, play, &known, with_distortion);
            found->fullest = shown >= most ? play->frame : found->fullest;
            found->finished = !ag_is_alive(play->world, play->instance);
            most = fmax(most, shown);
        }
    }
    found->end = play->frame;
    free(known.boxes);
    return ok;
}

/* How long a still effect takes to run out, or else a few seconds from when it first shows. */
static int natural_length(scene *play, int skip) {
    int first_shown = 0;
    scene_rewind(play);
    while (play->frame < skip + LONGEST_ONE_SHOT_SECONDS * play->given.fps) {
        scene_step(play, NULL);
        if (play->frame > skip && !ag_is_alive(play->world, play->instance)) {
            return play->frame - skip;
        }
        first_shown = !first_shown && ag_get_stats(play->world).items > 0 ? play->frame : first_shown;
    }
    return (first_shown > skip ? first_shown - skip - 1 : 0) + ENDLESS_SECONDS * play->given.fps;
}

bool survey_scene(scene *play, int skip, int frames, survey *found, ag_error *error) {
    if (frames == 0) {
        frames = scene_period(play) ? scene_period(play) : natural_length(play, skip);
        frames = scene_motion(play) == MOTION_TAKE ? (int)fmax(1, frames - skip) : frames;
    }
    /* A shock wave reaches far past what is worth seeing, so distortion counts only where there is nothing else. */
    return play_through(play, skip, skip + frames, false, found, error) &&
           (found->low[0] <= found->high[0] || play_through(play, skip, skip + frames, true, found, error));
}

float floor_height(const scene *play, const survey *found) {
    if (play->given.floor == FLOOR_GIVEN) {
        return (float)play->given.floor_height;
    }
    return found->sunk > HANGING_SHARE * found->area ? found->low[1] - (found->high[1] - found->low[1]) / 20 : 0;
}

view view_of(const scene *play, float zoom) {
    const options *given = &play->given;
    return (view){.perspective = scene_effect_info(play).dimensions == 3,
                  .zoom = zoom,
                  .yaw = given->has_camera ? (float)given->camera[0] : 25,
                  .pitch = given->has_camera ? (float)given->camera[1] : 18};
}

/* The camera backs away until every corner of the bounds is in the picture. */
static void fit_perspective(view *eye, const survey *found, int width, int height) {
    for (int corner = 0, tries = 0; corner < 8 && tries < 200; corner++) {
        ag_camera camera = view_camera(eye, width, height);
        float point[3];
        float place[2];
        for (int i = 0; i < 3; i++) {
            point[i] = corner >> i & 1 ? found->high[i] : found->low[i];
        }
        if (!project(&camera, point, place) || fmaxf(fabsf(place[0] - 0.5f), fabsf(place[1] - 0.5f)) > 0.48f) {
            eye->zoom *= 0.97f;
            corner--;
            tries++;
        }
    }
}

view view_fitting(const scene *play, const survey *found, int width, int height) {
    view eye = view_of(play, 1);
    eye.floor = floor_height(play, found);
    survey seen = *found;
    if (scene_has_floor(play) && eye.pitch >= 0 && eye.floor < seen.high[1]) {
        seen.low[1] = fmaxf(seen.low[1], eye.floor);
    }
    if (seen.low[0] >= seen.high[0] && seen.low[1] >= seen.high[1]) {
        eye.zoom = eye.perspective ? (float)height / 8 : 2;
        return eye;
    }
    for (int i = 0; i < 3; i++) {
        eye.centre[i] = seen.low[i] / 2 + seen.high[i] / 2;
    }
    /* Depth shows from the side in perspective, and must not be clipped without. */
    float least = fmaxf((seen.high[2] - seen.low[2]) / (eye.perspective ? 8 : 64), 1e-12f);
    float across = fmaxf(seen.high[0] - seen.low[0], least);
    float up = fmaxf(seen.high[1] - seen.low[1], least);
    eye.zoom = MARGIN * fminf((float)width / across, (float)height / up);
    if (eye.perspective) {
        fit_perspective(&eye, &seen, width, height);
    } else if ((play->sheet.id || scene_motion(play) == MOTION_HERO) && !play->given.character &&
               floorf(eye.zoom / MARGIN) > 0.7f * eye.zoom) {
        eye.zoom = floorf(eye.zoom / MARGIN); /* pixel art is even at a whole zoom */
    }
    return eye;
}

ag_camera view_camera(const view *eye, int width, int height) {
    const float *centre = eye->centre;
    float half_width = (float)width / eye->zoom / 2;
    float half_height = (float)height / eye->zoom / 2;
    if (!eye->perspective) {
        ag_camera flat = ag_camera_2d(centre[0] - half_width, centre[0] + half_width, centre[1] - half_height,
                                      centre[1] + half_height);
        flat.view[14] = -centre[2];
        return flat;
    }
    float distance = half_height / tanf(FIELD_OF_VIEW / 2 * RADIANS);
    float level = distance * cosf(eye->pitch * RADIANS);
    float place[3] = {centre[0] + level * sinf(eye->yaw * RADIANS), centre[1] + distance * sinf(eye->pitch * RADIANS),
                      centre[2] + level * cosf(eye->yaw * RADIANS)};
    return ag_camera_3d(place, centre, FIELD_OF_VIEW, (float)width / (float)height, distance / 100, distance * 100);
}

const ag_draw_list *view_draw_list(const view *eye, const scene *play, int width, int height) {
    view moved = *eye;
    for (int i = 0; i < 3; i++) {
        moved.centre[i] = (float)(eye->centre[i] + play->shifted[i]);
    }
    ag_camera camera = view_camera(&moved, width, height);
    camera.hidden_groups = play->given.no_actor ? 1u << ACTOR_GROUP : 0;
    return scene_draw_list(play, &camera);
}

static void transform(const float matrix[16], const float in[4], float out[4]) {
    for (int row = 0; row < 4; row++) {
        out[row] = matrix[row] * in[0] + matrix[4 + row] * in[1] + matrix[8 + row] * in[2] + matrix[12 + row] * in[3];
    }
}

bool project(const ag_camera *camera, const float point[3], float place[2]) {
    float seen[4];
    float clip[4];
    transform(camera->view, (float[4]){point[0], point[1], point[2], 1}, seen);
    transform(camera->projection, seen, clip);
    if (clip[3] <= 0) {
        return false;
    }
    place[0] = 0.5f + 0.5f * clip[0] / clip[3];
    place[1] = 0.5f - 0.5f * clip[1] / clip[3];
    return true;
}
