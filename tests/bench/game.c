#include "game.h"

#include "support/jobs.h"

#include <afterglow/meshes.h>
#include <stdlib.h>
#include <string.h>

#define MAX_ROLES 1000

/* ---- A frame ---- */

static void place(game *g, int i, SDL_FPoint position) {
    g->pose.position[0] = position.x;
    g->pose.position[1] = position.y;
    g->pose.order = g->order_of_y * position.y + g->order_apart * (float)i;
}

static void pose_character(game *g, int i) {
    character look =
        g->circles ? (character){circling_at(g->homes[i], i, g->frame), 1, 0} : character_at(g->homes[i], i, g->frame);
    place(g, i, look.position);
    g->pose.scale[0] = look.facing;
    g->pose.uv[0] = (float)look.picture / FIGURE_FRAMES;
    g->pose.uv[2] = (float)(look.picture + 1) / FIGURE_FRAMES;
    ag_set_pose(g->world, g->actors[i].instance, &g->pose);
    if (g->trees)
        g->sprites[i].pose = g->pose;
}

static ag_instance spawn(game *g, int i, bool keep) {
    place(g, i, g->homes[i]);
    const ag_constant_value style[] = {
        {AG_STYLE_SCALE, {1.25f}}, {AG_STYLE_TINT, {1, 0.8f, 0.8f, 1}}, {AG_STYLE_HUE, {(float)i}}};
    return ag_spawn(
        g->world, g->actors[i].role->effect,
        &(ag_spawn_desc){.pose = &g->pose, .constants = style, .constant_count = g->is_styled ? 3 : 0, .keep = keep});
}

static void enter_and_leave(game *g) {
    for (int i = g->frame; g->frame < g->stagger && i < g->count; i += g->stagger)
        g->actors[i].instance = spawn(g, i, true);
    if (g->slows_one && g->frame == 0)
        ag_set_time_scale(g->world, g->actors[0].instance, 0.5f);
    if (g->replaces_one && g->frame >= g->stagger) {
        int i = g->frame * 7 % g->count;
        ag_destroy(g->world, g->actors[i].instance);
        g->actors[i].instance = spawn(g, i, true);
    }
    while (g->last_frame && g->frame == g->last_frame && g->count > 0)
        ag_destroy(g->world, g->actors[--g->count].instance);
}

void drive_game(game *g) {
    for (int i = 0; i < g->spawns; i++)
        spawn(g, (g->frame * g->spawns + i) % g->count, false);
    if (g->spawns)
        return;
    enter_and_leave(g);
    for (int i = 0; i < g->count; i++) {
        actor a = g->actors[i];
        if (!a.instance.id)
            continue;
        if (a.role->power.id)
            ag_set_float(g->world, a.instance, a.role->power, a.role->full_power * power_at(i, g->frame));
        if (a.role->moves)
            pose_character(g, i);
        if (g->restarts && !ag_is_alive(g->world, a.instance))
            ag_restart(g->world, a.instance);
    }
}

void play_frame(game *g, bool draw, double phases[PHASE_COUNT]) {
    if (draw)
        SDL_GL_SwapWindow(g->window);
    double marks[PHASE_COUNT] = {milliseconds()};
    drive_game(g);
    marks[PHASE_UPDATE] = milliseconds();
    ag_update(g->world, DT);
    marks[PHASE_LIST] = milliseconds();
    if (draw && g->trees)
        ag_add_sprites(g->world, g->sprites, g->count + g->trees);
    if (draw)
        g->list = ag_build_draw_list_between(g->world, &g->camera, g->is_between ? 0.4f : 1);
    marks[PHASE_GL] = milliseconds();
    if (draw) {
        g->clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        ag_gl_draw(g->gl, g->list);
        finish_gl();
    }
    marks[PHASE_ALL] = milliseconds();
    for (int phase = 0; phase < PHASE_ALL; phase++)
        phases[phase] = marks[phase + 1] - marks[phase];
    phases[PHASE_ALL] = marks[PHASE_ALL] - marks[PHASE_SET];
    g->frame++;
}

/* ---- Setting up ---- */

/* A benchmark that drops items or makes bad calls measures the wrong work. */
static void complain(void *user, const ag_error *report) {
    (void)user;
    die(report->text);
}

static ag_effect load(game *g, const char *path) {
    ag_error error;
    ag_effect effect = ag_effect_load(g->world, path, &error);
    if (!effect.id)
        die(error.text);
    return effect;
}

static ag_gl_function find_gl_function(const char *name) {
    return (ag_gl_function)SDL_GL_GetProcAddress(name);
}

static void open_world(game *g) {
    g->window = open_core_window();
    g->clear = (void (*)(GLbitfield))find_gl_function("glClear");
    if (setting("threads") > 1)
        g->jobs = test_jobs_start();
    bool flat = setting("dimensions") != 3;
    g->world = ag_world_create(&(ag_world_desc){.y_down = flat,
                                                .jobs = g->jobs,
                                                .log = complain,
                                                .read_mesh = TEST_READ_MESH,
                                                .lanes = (ag_lanes_choice)setting("lanes")});
    float left = (float)setting("camera_left");
    g->camera = flat ? ag_camera_2d(left, left + WIDTH, HEIGHT, 0)
                     : ag_camera_3d((float[]){640, 600, 1100}, (float[]){640, 360, 0}, 45, 16.0f / 9, 1, 5000);
    ag_error error;
    double start = milliseconds();
    g->gl = ag_gl_create(g->world, find_gl_function, &error);
    if (!g->gl)
        die(error.text);
    result("gl_create_ms", milliseconds() - start);
}

static role load_role(game *g, const char *path) {
    role loaded = {.effect = load(g, path)};
    ag_effect_info info = {0};
    ag_inspect_effect(g->world, loaded.effect, &info);
    if (info.constant_count > 0) {
        loaded.power = ag_constant_find(g->world, loaded.effect, info.constants[0].name);
        loaded.full_power = info.constants[0].initial[0];
    }
    if (info.uses_picture && !g->pose.texture.id) {
        g->pose.size[0] = g->pose.size[1] = (float)setting("sizes");
        g->pose.texture = ag_texture_load(g->world, setting_text("texture"), NULL);
    }
    loaded.moves = info.uses_picture || g->circles || setting("moves") != 0;
    return loaded;
}

static void load_roles(game *g) {
    char *paths = SDL_strdup(setting_text("effect"));
    double start = milliseconds();
    for (const char *path = strtok(paths, ","); path; path = strtok(NULL, ",")) {
        if (g->role_count == MAX_ROLES)
            die("there can be at most MAX_ROLES effects, which is in game.c");
        g->roles[g->role_count++] = load_role(g, path);
    }
    ag_error error;
    if (!ag_gl_prepare(g->gl, &error))
        die(error.text);
    result("load_ms", milliseconds() - start);
    SDL_free(paths);
}

static void watch_files(game *g, int count) {
    for (int i = 0; i < count; i++) {
        char path[64];
        snprintf(path, sizeof path, "watched/%d.json", i);
        load(g, path);
    }
    ag_watch(g->world, NULL, NULL);
}

static void plant_trees(game *g) {
    g->sprites = allocate(g->count + g->trees, sizeof *g->sprites);
    ag_asset texture = ag_texture_load(g->world, setting_text("tree"), NULL);
    for (int i = g->count; i < g->count + g->trees; i++)
        g->sprites[i].pose = (ag_pose){.position = {g->homes[i].x, g->homes[i].y},
                                       .size = {48, 64},
                                       .pivot = {0.5f, 1},
                                       .order = g->order_of_y * g->homes[i].y,
                                       .texture = texture};
}

game open_game(void) {
    game g = {.pose = ag_default_pose(),
              .count = (int)setting("instances"),
              .stagger = (int)setting("stagger"),
              .spawns = (int)setting("spawns"),
              .last_frame = (int)setting("last_frame"),
              .order_of_y = (float)setting("order_of_y"),
              .order_apart = (float)setting("order_apart"),
              .trees = (int)setting("trees"),
              .circles = setting("circles") != 0,
              .restarts = setting("restarts") != 0,
              .is_styled = setting("styled") != 0,
              .is_between = setting("between") != 0,
              .slows_one = setting("slows_one") != 0,
              .replaces_one = setting("replaces_one") != 0};
    g.homes = make_homes(g.count + g.trees);
    g.actors = allocate(g.count, sizeof *g.actors);
    g.roles = allocate(MAX_ROLES, sizeof *g.roles);
    open_world(&g);
    load_roles(&g);
    for (int i = 0, next = 0; i < g.count; i++, next = next + 1 < g.role_count ? next + 1 : 0)
        g.actors[i].role = &g.roles[next];
    if (g.trees)
        plant_trees(&g);
    if (setting("watch") > 0)
        watch_files(&g, (int)setting("watch"));
    return g;
}

void close_game(game *g) {
    ag_gl_destroy(g->gl);
    ag_world_destroy(g->world);
    if (g->jobs.user)
        test_jobs_stop(g->jobs);
    free(g->sprites);
    free(g->roles);
    free(g->actors);
    free(g->homes);
}
