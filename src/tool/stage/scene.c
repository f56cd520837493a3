#include "stage/scene.h"

#include "effect_text.h"
#include "files.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef TOOL_HAS_MESHES
#include <afterglow/meshes.h>
#endif

#define MAX_TAKE_BYTES ((size_t)1 << 30)
#define CIRCLE_SECONDS 2.0
#define SWEEP_SECONDS 4.0

/* The actor is a clone with no delay, just behind what shares its pose's order. */
#define ACTOR_EFFECT                                                                                                   \
    "{\"version\": 1, \"dimensions\": %d, \"elements\": [{\"name\": \"actor\", \"type\": \"clones\", \"count\": 1, "   \
    "\"delay\": 0, \"order\": -0.001, \"shade\": 0.7, \"depth_write\": %s}]}"

/* The stage is empty, so an effect that collides with the game hits nothing. */
static void hit_nothing(void *user, ag_sweep *sweeps, int count) {
    (void)user, (void)sweeps, (void)count;
}

ag_world *create_world(uint32_t seed, ag_report_fn *log, void *user) {
    ag_world_desc desc = {.seed = seed, .collide = hit_nothing, .log = log, .user = user};
#ifdef TOOL_HAS_MESHES
    desc.read_mesh = ag_read_mesh;
#endif
    return ag_world_create(&desc);
}

/* A plain image is a sheet of one frame. */
static ag_asset load_sheet(ag_world *world, const char *path, ag_error *error) {
    if (has_extension(path, ".json")) {
        return ag_sheet_load(world, path, error);
    }
    ag_error unheard; /* under any other name, an image is likelier to be meant */
    ag_asset image = ag_texture_load(world, path, error);
    return image.id ? ag_sheet_from_grid(world, image, 1, 1, error) : ag_sheet_load(world, path, &unheard);
}

bool scene_open(scene *play, const options *given, ag_report_fn *log, void *user, ag_error *error) {
    *play = (scene){.world = create_world(given->seed, log, user), .given = *given};
    play->given.fps = given->fps ? given->fps : 60;
    if (given->character && !character_load(&play->character, play->world, given->character, given->clip, error)) {
        return false;
    }
    if (given->sheet) {
        play->sheet = load_sheet(play->world, given->sheet, error);
    }
    return !given->sheet || play->sheet.id;
}

bool scene_choose_character(scene *play, const char *path, ag_error *error) {
    bool is_mesh = has_extension(path, ".glb") || has_extension(path, ".gltf") || has_extension(path, ".obj");
    character figure = {0};
    ag_asset sheet = *path && !is_mesh ? load_sheet(play->world, path, error) : (ag_asset){0};
    if (is_mesh ? !character_load(&figure, play->world, path, NULL, error) : *path && !sheet.id) {
        character_free(&figure);
        return false;
    }
    character_free(&play->character);
    play->character = figure;
    play->sheet = sheet;
    play->given.character = is_mesh ? path : NULL;
    return scene_add_actor(play, error);
}

void scene_close(scene *play) {
    character_free(&play->character);
    hero_art_free(&play->art);
    ag_world_destroy(play->world);
    buffer_free(&play->take_text);
    buffer_free(&play->keys);
}

bool scene_has_constant(const scene *play, const char *name) {
    ag_effect_info effect = scene_effect_info(play);
    for (int i = 0; i < effect.constant_count; i++) {
        if (strcmp(effect.constants[i].name, name) == 0) {
            return true;
        }
    }
    static const char *const styles[] = {"style.scale", "style.tint", "style.hue", "style.density"};
    for (int i = 0; i < COUNT_OF(styles); i++) {
        if (strcmp(styles[i], name) == 0) {
            return true;
        }
    }
    /* Asking the world about any other name would log a refusal. */
    bool like_register = name[0] == 'c' && name[1] >= '0' && name[1] <= '9';
    return like_register && ag_constant_find(play->world, play->effect, name).id;
}

bool scene_check_settings(const scene *play, ag_error *error) {
    for (int i = 0; i < play->given.setting_count; i++) {
        const char *name = play->given.settings[i].name;
        if (!scene_has_constant(play, name)) {
            return fail(error, "afterglow", "--set: the effect has no constant \"%s\"", name);
        }
        const setting *given = &play->given.settings[i];
        float least = given->sweep ? fminf(given->range[0], given->range[1]) : given->value[0];
        if (least < 0 && (strcmp(name, "style.scale") == 0 || strcmp(name, "style.density") == 0)) {
            return fail(error, "afterglow", "--set: %s must be at least 0", name);
        }
    }
    return true;
}

bool scene_load_effect(scene *play, buffer *path, ag_error *error) {
    find_effect(play->given.files[0], path);
    play->effect = ag_effect_load(play->world, path->data, error);
    buffer text = {0};
    bool ok =
        play->effect.id && file_read(path->data, MAX_EFFECT_BYTES, &text, error) && scene_check_settings(play, error);
    if (ok) {
        json_text json = {0};
        json_load(&json, play->world, &text);
        play->trails = effect_trails(&json, path->data);
        json_free(&json);
        scene_rewind(play);
    }
    buffer_free(&text);
    return ok;
}

static bool is_blank(const char *line, size_t size) {
    size_t at = size >= 3 && memcmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    while (at < size && line[at] && strchr(" \t\r\n", line[at])) {
        at++;
    }
    return at == size;
}

static size_t line_size(const buffer *text, size_t offset) {
    const char *end = memchr(text->data + offset, '\n', text->size - offset);
    return end ? (size_t)(end - text->data) + 1 - offset : text->size - offset;
}

/* Whether the text opens an object and ends before closing it. */
static bool is_unfinished(const char *line, size_t size) {
    const char *start = memchr(line, '{', size);
    if (!start || !is_blank(line, (size_t)(start - line))) {
        return false;
    }
    int depth = 0;
    bool quoted = false;
    for (size_t i = (size_t)(start - line); i < size; i++) {
        if (quoted && line[i] == '\\') {
            i++;
        } else if (line[i] == '"') {
            quoted = !quoted;
        } else if (!quoted) {
            depth += (line[i] == '{') - (line[i] == '}');
        }
        if (depth == 0) {
            return false;
        }
    }
    return true;
}

size_t scene_trim_cut(scene *play, const char *name, int number, const char *line, size_t size) {
    size_t kept = size;
    /* A file system may have grown the file, but not yet written its bytes. */
    while (kept > 0 && line[kept - 1] == '\0') {
        kept--;
    }
    if (line[size - 1] != '\n' && is_unfinished(line, kept)) {
        kept = 0;
    }
    if (kept < size) {
        play->take_is_cut = true;
        fprintf(stderr, "%s:%d:1: warning: " CUT_TAKE_MESSAGE "\n", name, number);
    }
    return kept;
}

bool scene_load_take(scene *play, const char *path, ag_error *error) {
    if (!file_read(path, MAX_TAKE_BYTES, &play->take_text, error)) {
        return false;
    }
    buffer *text = &play->take_text;
    int number = 1;
    for (size_t at = 0, size = 0; at < text->size; at += size, number++) {
        size = line_size(text, at);
        if (at + size == text->size) {
            size = scene_trim_cut(play, path, number, text->data + at, size);
            buffer_splice(text, at + size, text->size, "", 0);
        }
        play->take_length += !is_blank(text->data + at, size);
    }
    play->given.motion = MOTION_TAKE;
    return play->take_length > 0 || fail(error, path, "the take has no lines");
}

ag_effect_info scene_effect_info(const scene *play) {
    ag_effect_info info = {.name = "", .dimensions = 2, .frame_rate = 60};
    if (play->effect.id) {
        ag_inspect_effect(play->world, play->effect, &info);
    }
    return info;
}

bool scene_add_actor(scene *play, ag_error *error) {
    if (!play->art.home && !hero_art_load(&play->art, play->world, error)) {
        return false;
    }
    if (play->actor_effect.id) {
        ag_effect_unload(play->world, play->actor_effect);
        play->actor = (ag_instance){0};
    }
    int dimensions = scene_effect_info(play).dimensions;
    if (dimensions == 3 && !play->actor_mesh.id) {
        play->actor_mesh = ag_mesh_load(play->world, "builtin:cube", NULL);
    }
    buffer text = {0};
    bool solid =
        play->given.character ? !character_is_flat(&play->character, play->world) : dimensions == 3 && !play->sheet.id;
    buffer_format(&text, ACTOR_EFFECT, dimensions, solid ? "true" : "false");
    play->actor_effect = ag_effect_load_text(play->world, text.data, text.size, "actor", error);
    buffer_free(&text);
    return play->actor_effect.id != 0;
}

motion scene_motion(const scene *play) {
    if (play->given.motion != MOTION_AUTO) {
        return play->given.motion;
    }
    if (!play->trails) {
        return MOTION_STILL;
    }
    return scene_effect_info(play).dimensions == 3 ? MOTION_CIRCLE : MOTION_HERO;
}

static bool has_own_background(const options *given) {
    return given->has_background || given->backdrop;
}

bool scene_has_floor(const scene *play) {
    floor_choice choice = play->given.floor;
    return scene_effect_info(play).dimensions == 3 &&
           (choice == FLOOR_USUAL ? !has_own_background(&play->given) : choice != FLOOR_NONE);
}

float scene_bloom(const scene *play) {
    if (play->given.has_bloom) {
        return (float)play->given.bloom;
    }
    return scene_effect_info(play).dimensions == 3 && !has_own_background(&play->given) ? 1 : 0;
}

int scene_period(const scene *play) {
    switch (scene_motion(play)) {
    case MOTION_TAKE:
        return play->take_length;
    case MOTION_HERO:
        return (int)(HERO_ROUTINE_SECONDS * play->given.fps);
    case MOTION_CIRCLE:
        return (int)(CIRCLE_SECONDS * play->given.fps);
    default:
        return 0;
    }
}

static void destroy_instance(scene *play, ag_instance *instance) {
    if (instance->id) {
        ag_destroy(play->world, *instance);
    }
    *instance = (ag_instance){0};
}

void scene_rewind(scene *play) {
    destroy_instance(play, &play->instance);
    destroy_instance(play, &play->actor);
    if (play->effect.id) {
        /* A seed of 0 asks for a different one at each spawn. */
        ag_spawn_desc desc = {.keep = true, .seed = play->given.seed ? play->given.seed : 0x9e3779b9u};
        play->instance = ag_spawn(play->world, play->effect, &desc);
        /* The last play's shifts would leave floors and turbulence displaced. */
        static const char home[] = "{\"origin\": [0, 0]}";
        ag_take_apply(play->world, play->instance, &(ag_take){0}, home, sizeof home - 1, NULL);
    }
    play->take = (ag_take){.name = play->given.input ? play->given.input : "<stdin>",
                           .sheet = play->sheet,
                           .keep_seed = play->given.has_seed,
                           .between = 1};
    memset(play->shifted, 0, sizeof play->shifted);
    play->take_offset = 0;
    play->hero = (hero){0};
    play->pose = ag_default_pose();
    play->frame = 0;
    play->time = 0;
}

const ag_draw_list *scene_draw_list(const scene *play, const ag_camera *camera) {
    return ag_build_draw_list_between(play->world, camera, play->take.between);
}

void scene_hold_settings(const scene *play, ag_instance instance) {
    for (int i = 0; i < play->given.setting_count; i++) {
        setting held = play->given.settings[i];
        if (held.sweep) {
            float share = 0.5f - 0.5f * (float)cos(play->time * 2 * M_PI / SWEEP_SECONDS);
            held.value[0] = held.range[0] + (held.range[1] - held.range[0]) * share;
        }
        ag_constant constant = ag_constant_find(play->world, play->effect, held.name);
        ag_set_vector(play->world, instance, constant, held.value, held.count);
    }
}

static void show_character(scene *play) {
    const ag_figure *figure = character_at(&play->character, play->world, play->time);
    ag_set_figure(play->world, play->instance, &play->pose, figure);
    if (play->actor.id) {
        ag_set_figure(play->world, play->actor, &play->pose, figure);
    }
}

/* With no parts and no character, no actor shows. */
static void update(scene *play, double dt, const ag_pose *parts, int part_count) {
    if ((part_count == 0 && !play->given.character) || !play->actor_effect.id) {
        destroy_instance(play, &play->actor);
    } else if (!play->actor.id) {
        play->actor = ag_spawn(play->world, play->actor_effect, &(ag_spawn_desc){.group = ACTOR_GROUP});
    }
    play->time += play->frame++ > 0 ? dt : 0;
    if (play->given.character) {
        show_character(play);
    } else if (play->actor.id && !play->take.shows_figure) {
        ag_set_pose_parts(play->world, play->actor, parts, part_count);
    } else if (play->actor.id && play->take.figure.mesh_count + play->take.figure.batch_count > 0) {
        ag_set_figure(play->world, play->actor, parts, &play->take.figure);
    }
    scene_hold_settings(play, play->instance);
    ag_update(play->world, dt);
}

static void warn_if_lent(scene *play, ag_asset asset) {
    const ag_asset_info *info = asset.id ? &ag_get_assets(play->world).assets[AG_ASSET_INDEX(asset)] : NULL;
    if (!info || info->texture.pixels || info->mesh.vertex_count > 0) {
        return;
    }
    bool is_mesh = info->kind == AG_ASSET_MESH, *told = is_mesh ? &play->lacks_mesh : &play->lacks_texture;
    if (!*told) {
        fprintf(stderr, "%s:%d:1: warning: %s\n", play->take.name, play->take.line,
                is_mesh ? LENT_MESH_MESSAGE : LENT_TEXTURE_MESSAGE);
    }
    *told = true;
}

static void warn_of_lent_assets(scene *play) {
    const ag_take *take = &play->take;
    for (int i = 0; i < take->part_count; i++) {
        warn_if_lent(play, take->parts[i].texture);
        warn_if_lent(play, take->parts[i].mesh);
    }
    for (int i = 0; i < take->figure.mesh_count; i++) {
        warn_if_lent(play, take->figure.meshes[i].mesh);
        warn_if_lent(play, take->figure.meshes[i].texture);
    }
    for (int i = 0; i < take->figure.batch_count; i++) {
        warn_if_lent(play, take->figure.batches[i].texture);
    }
}

bool scene_feed(scene *play, const char *line, size_t size, ag_error *error) {
    if (is_blank(line, size)) {
        play->take.line++;
        return true;
    }
    while (line[size - 1] == '\n' || line[size - 1] == '\r') {
        size--;
    }
    if (!ag_take_apply(play->world, play->instance, &play->take, line, size, error)) {
        return false;
    }
    if (play->take.part_count > 0) {
        play->pose = play->take.parts[0];
    }
    if (!play->given.character) { /* which stands in for all that the take shows */
        warn_of_lent_assets(play);
    }
    for (int i = 0; i < 3; i++) {
        play->shifted[i] += play->take.shift[i];
    }
    update(play, play->take.dt, play->take.parts, play->take.part_count);
    return true;
}

static bool step_take(scene *play, ag_error *error) {
    for (int frame = play->frame; frame == play->frame;) {
        if (play->take_offset == play->take_text.size) {
            return scene_feed(play, "{}", 2, error);
        }
        const char *line = play->take_text.data + play->take_offset;
        size_t size = line_size(&play->take_text, play->take_offset);
        play->take_offset += size;
        if (!scene_feed(play, line, size, error)) {
            return false;
        }
    }
    return true;
}

static ag_pose circling_pose(const scene *play, double seconds) {
    float angle = (float)(fmod(seconds / CIRCLE_SECONDS, 1) * 2 * M_PI);
    ag_pose pose = ag_default_pose();
    if (scene_effect_info(play).dimensions == 3) {
        /* A ship heads along +x, but a glTF character faces +z, and may be of any size. */
        float heading = (angle + (play->given.character ? (float)M_PI : (float)M_PI_2)) / 2;
        float radius = play->given.character ? play->character.size : 2.5f;
        pose.position[0] = radius * cosf(angle);
        pose.position[2] = -radius * sinf(angle);
        pose.orientation[1] = sinf(heading);
        pose.orientation[3] = cosf(heading);
        pose.size[0] = pose.size[1] = 1;
        pose.mesh = play->actor_mesh;
    } else {
        pose.position[0] = 80 * cosf(angle);
        pose.position[1] = 80 * sinf(angle);
        pose.rotation = angle * 180 / (float)M_PI + 90;
    }
    return pose;
}

/* As a game would, the hero restarts an effect that has run out on setting off again. */
static ag_pose move_hero(scene *play, int keys, double dt) {
    if (hero_advance(&play->hero, keys, dt) && play->frame > 0 && !ag_is_alive(play->world, play->instance)) {
        ag_restart(play->world, play->instance);
    }
    return hero_pose(&play->hero, &play->art);
}

bool scene_step(scene *play, ag_error *error) {
    double dt = 1.0 / play->given.fps;
    motion kind = scene_motion(play);
    bool shows_actor = scene_effect_info(play).uses_picture || play->sheet.id;
    if (kind == MOTION_TAKE) {
        return step_take(play, error);
    }
    if (kind == MOTION_HERO || kind == MOTION_KEYS) {
        int keys = (size_t)play->frame < play->keys.size ? play->keys.data[play->frame] : 0;
        play->pose = move_hero(play, kind == MOTION_HERO ? HERO_ROUTINE : keys, dt);
        shows_actor = true;
    } else if (kind == MOTION_CIRCLE) {
        play->pose = circling_pose(play, play->frame * dt);
    } else if (shows_actor) {
        play->pose = hero_pose(&play->hero, &play->art);
        play->pose.position[0] = 0;
    }
    if (play->sheet.id && shows_actor) {
        play->pose.mesh = (ag_asset){0};
        ag_sheet_pose(play->world, play->sheet, ag_sheet_animate(play->world, play->sheet, NULL, play->time), NULL,
                      &play->pose);
    }
    ag_set_pose(play->world, play->instance, &play->pose);
    update(play, dt, &play->pose, shows_actor);
    return true;
}
