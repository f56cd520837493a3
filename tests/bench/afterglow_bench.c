/* Plays one effect file through the public API, and times each phase of each frame. */
#include "bench.h"
#include "support/jobs.h"

#include <SDL_opengl.h>
#include <afterglow/gl.h>
#include <afterglow/tools.h>
#include <stdio.h>
#include <stdlib.h>

#define SNAPSHOT_REPEATS 31

enum {
    PHASE_SET,
    PHASE_UPDATE,
    PHASE_LIST,
    PHASE_GL,
    PHASE_ALL,
    PHASE_COUNT
};

static const char *const phase_names[PHASE_COUNT] = {"set_ms", "update_ms", "list_ms", "gl_ms", "frame_ms"};

typedef struct game {
    SDL_Window *window;
    void (*clear)(GLbitfield mask);
    ag_jobs jobs;
    ag_world *world;
    ag_gl *gl;
    ag_camera camera;
    const ag_draw_list *list;
    ag_effect effect;
    ag_constant power;
    float full_power;
    ag_pose pose;
    SDL_FPoint *homes;
    ag_instance *instances;
    int count, stagger, spawns, frame;
    bool moves, restarts;
} game;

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

/* ---- A frame ---- */

static void place(game *g, SDL_FPoint position) {
    g->pose.position[0] = position.x;
    g->pose.position[1] = position.y;
}

static void pose_character(game *g, int i) {
    character look = character_at(g->homes[i], i, g->frame);
    place(g, look.position);
    g->pose.scale[0] = look.facing;
    g->pose.uv[0] = (float)look.picture / FIGURE_FRAMES;
    g->pose.uv[2] = (float)(look.picture + 1) / FIGURE_FRAMES;
    ag_set_pose(g->world, g->instances[i], &g->pose);
}

static ag_instance spawn(game *g, int home, bool keep) {
    place(g, g->homes[home]);
    return ag_spawn(g->world, g->effect, &(ag_spawn_desc){.pose = &g->pose, .keep = keep});
}

static void drive_instances(game *g) {
    for (int i = g->frame; g->frame < g->stagger && i < g->count; i += g->stagger)
        g->instances[i] = spawn(g, i, true);
    for (int i = 0; (g->power.id || g->moves || g->restarts) && i < g->count; i++) {
        if (!g->instances[i].id)
            continue;
        if (g->power.id)
            ag_set_float(g->world, g->instances[i], g->power, g->full_power * power_at(i, g->frame));
        if (g->moves)
            pose_character(g, i);
        if (g->restarts && !ag_is_alive(g->world, g->instances[i]))
            ag_restart(g->world, g->instances[i]);
    }
}

static void play_frame(game *g, bool draw, double phases[PHASE_COUNT]) {
    if (draw)
        SDL_GL_SwapWindow(g->window);
    double marks[PHASE_COUNT] = {milliseconds()};
    for (int i = 0; i < g->spawns; i++)
        spawn(g, (g->frame * g->spawns + i) % g->count, false);
    if (!g->spawns)
        drive_instances(g);
    marks[PHASE_UPDATE] = milliseconds();
    ag_update(g->world, DT);
    marks[PHASE_LIST] = milliseconds();
    if (draw)
        g->list = ag_build_draw_list(g->world, &g->camera);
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

/* ---- Measurements ---- */

static void measure_frames(game *g) {
    static double warming[MAX_FRAMES], times[PHASE_COUNT][MAX_FRAMES];
    int unseen = (int)setting("unseen"), warm = (int)setting("warm"), frames = (int)setting("frames");
    double phases[PHASE_COUNT];
    for (int frame = 0; frame < warm; frame++) {
        play_frame(g, frame >= unseen, phases);
        warming[frame] = phases[PHASE_ALL];
    }
    uint64_t allocations = ag_get_stats(g->world).allocations;
    for (int frame = 0; frame < frames; frame++) {
        play_frame(g, true, phases);
        for (int phase = 0; phase < PHASE_COUNT; phase++)
            times[phase][frame] = phases[phase];
    }
    result_list("warming_ms", warming, warm);
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        result_list(phase_names[phase], times[phase], frames);
    result("allocations", (double)(ag_get_stats(g->world).allocations - allocations));
}

static void report_counts(const game *g) {
    ag_stats stats = ag_get_stats(g->world);
    ag_gl_stats gl_stats = ag_gl_get_stats(g->gl);
    ag_element_info element = {0};
    ag_inspect_element(g->world, g->effect, 0, &element);
    result("items", stats.items);
    result_text("lanes", stats.lanes);
    result("sprites", stats.sprites);
    result("memory", (double)stats.memory);
    result("item_bytes", element.item_bytes);
    result("draw_calls", gl_stats.draw_calls);
    result("bytes_uploaded", (double)gl_stats.bytes_uploaded);
    result("checksum", SDL_crc32(0, g->list->sprites, (size_t)g->list->sprite_count * sizeof(ag_sprite)));
}

static void measure_reload(game *g) {
    size_t size;
    char *text = SDL_LoadFile(setting_text("effect"), &size);
    ag_error error;
    double phases[PHASE_COUNT], start = milliseconds();
    if (!ag_effect_reload_text(g->world, g->effect, text, size, &error))
        die(error.text);
    double reload = milliseconds() - start;
    play_frame(g, true, phases);
    result("reload_frame_ms", reload + phases[PHASE_ALL]);
    SDL_free(text);
}

static void measure_snapshots(game *g) {
    double saves[SNAPSHOT_REPEATS], restores[SNAPSHOT_REPEATS], copies[SNAPSHOT_REPEATS];
    size_t size = ag_snapshot_save(g->world, NULL, 0);
    void *snapshot = allocate(1, size), *copy = allocate(1, size);
    uint64_t allocations = ag_get_stats(g->world).allocations;
    for (int i = 0; i < SNAPSHOT_REPEATS; i++) {
        ag_error error;
        double start = milliseconds();
        ag_snapshot_save(g->world, snapshot, size);
        double saved = milliseconds();
        if (!ag_snapshot_restore(g->world, snapshot, size, &error))
            die(error.text);
        double restored = milliseconds();
        SDL_memcpy(copy, snapshot, size);
        copies[i] = milliseconds() - restored;
        restores[i] = restored - saved;
        saves[i] = saved - start;
    }
    result_list("save_ms", saves, SNAPSHOT_REPEATS);
    result_list("restore_ms", restores, SNAPSHOT_REPEATS);
    result_list("memcpy_ms", copies, SNAPSHOT_REPEATS);
    result("snapshot_bytes", (double)size);
    result("snapshot_allocations", (double)(ag_get_stats(g->world).allocations - allocations));
    free(snapshot);
    free(copy);
}

/* ---- Setting up ---- */

static ag_gl_function find_gl_function(const char *name) {
    return (ag_gl_function)SDL_GL_GetProcAddress(name);
}

static void open_world(game *g) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    g->window = open_window();
    if (!SDL_GL_CreateContext(g->window))
        die(SDL_GetError());
    g->clear = (void (*)(GLbitfield))find_gl_function("glClear");
    if (setting("threads") > 1)
        g->jobs = test_jobs_start();
    bool flat = setting("dimensions") != 3;
    g->world = ag_world_create(
        &(ag_world_desc){.y_down = flat, .jobs = g->jobs, .log = complain, .lanes = (ag_lanes_choice)setting("lanes")});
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

static void load_effect(game *g) {
    ag_error error;
    double start = milliseconds();
    g->effect = load(g, setting_text("effect"));
    if (!ag_gl_prepare(g->gl, &error))
        die(error.text);
    result("load_ms", milliseconds() - start);

    ag_effect_info info = {0};
    ag_inspect_effect(g->world, g->effect, &info);
    if (info.constant_count > 0) {
        g->power = ag_constant_find(g->world, g->effect, info.constants[0].name);
        g->full_power = info.constants[0].initial[0];
    }
    g->pose = ag_default_pose();
    if (info.uses_picture) {
        g->pose.size[0] = g->pose.size[1] = (float)setting("sizes");
        g->pose.texture = ag_texture_load(g->world, setting_text("texture"), &error);
        if (!g->pose.texture.id)
            die(error.text);
    }
    g->moves = info.uses_picture || setting("moves") != 0;
}

static void watch_files(game *g, int count) {
    for (int i = 0; i < count; i++) {
        char path[64];
        snprintf(path, sizeof path, "watched/%d.json", i);
        load(g, path);
    }
    ag_watch(g->world, NULL, NULL);
}

int main(int argc, char **argv) {
    bench_begin(argc, argv);
    game g = {.count = (int)setting("instances"),
              .stagger = (int)setting("stagger"),
              .spawns = (int)setting("spawns"),
              .restarts = setting("restarts") != 0};
    g.homes = make_homes(g.count);
    g.instances = allocate(g.count, sizeof *g.instances);
    open_world(&g);
    load_effect(&g);
    if (setting("watch") > 0)
        watch_files(&g, (int)setting("watch"));

    measure_frames(&g);
    report_counts(&g);
    if (setting_text("picture"))
        save_picture();
    if (setting("snapshots") != 0)
        measure_snapshots(&g);
    if (setting("reload") != 0)
        measure_reload(&g);

    ag_gl_destroy(g.gl);
    ag_world_destroy(g.world);
    if (g.jobs.user)
        test_jobs_stop(g.jobs);
    free(g.instances);
    free(g.homes);
    bench_end();
    return 0;
}
