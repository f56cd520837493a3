/* Afterglow plays game effects that are described in JSON.
 *
 *     ag_world *world = ag_world_create(NULL);
 *     ag_effect dash = ag_effect_load(world, "effects/dash_trail.json", &error);
 *     ag_constant power = ag_constant_find(world, dash, "power");
 *     ag_instance trail = ag_spawn(world, dash, NULL);
 *
 *     each frame:
 *     ag_set_float(world, trail, power, hero.speed);
 *     ag_set_pose(world, trail, &hero.pose);
 *     ag_update(world, dt);
 *     ag_gl_draw(gl, ag_build_draw_list(world, &camera));
 *
 * In every `desc` struct, a field left zero takes its default. Paths and names are UTF-8. A call without an
 * `ag_error` argument that fails returns false, zero or -1, and counts in ag_stats.refused. Each different mistake
 * that no `ag_error` takes is told once: to the world's `log`, or without one on standard error. */
#ifndef AFTERGLOW_H
#define AFTERGLOW_H

#include "assets.h"
#include "draw.h"
#include "types.h"

#define AG_REGISTER_COUNT 10
#define AG_GROUP_COUNT 32
#define AG_ALL_GROUPS 0xffffffffu
#define AG_MAX_WORKERS 64

/* ---- Worlds ---- */

/* Serves files from the game's own archive. */
typedef struct ag_files {
    /* Returns the file's size, or -1 if there is none. Copies the file to `buffer` if it fits `capacity`. */
    int64_t (*read)(void *user, const char *path, void *buffer, size_t capacity);
    /* Needed only for hot reload: any number that changes when the file does. */
    uint64_t (*stamp)(void *user, const char *path);
    void *user;
} ag_files;

/* Lends the game's job system to ag_update and ag_build_draw_list. Results are the same with or without it. */
typedef struct ag_jobs {
    /* Calls task(context, i) once for each i below `count`, on any threads, and returns when all are done. */
    void (*parallel_for)(void *user, void (*task)(void *context, int index), void *context, int count);
    int workers; /* the largest `count` to ask for, up to AG_MAX_WORKERS */
    void *user;
} ag_jobs;

/* One particle's move, for the game to test against its own geometry. */
typedef struct ag_sweep {
    float from[3], to[3];
    float fraction;  /* arrives as 1; on a hit, set it to how far along the move the hit is, below 1 */
    float normal[3]; /* on a hit, set it to the surface's normal */
    ag_instance instance;
} ag_sweep;

/* Called in batches inside ag_update, on its thread. Must not call into the world. */
typedef void ag_collide_fn(void *user, ag_sweep *sweeps, int count);

/* All give the same bytes; they differ in speed. */
typedef enum ag_lanes_choice {
    AG_LANES_BEST,
    AG_LANES_PLAIN, /* no vector instructions */
    AG_LANES_FOUR,  /* SSE2, NEON or WebAssembly's, even where wider ones are there */
    AG_LANES_EIGHT  /* AVX2, even where AVX-512 is there; without AVX2, four */
} ag_lanes_choice;

typedef struct ag_world_desc {
    bool y_down; /* the game's +y points down; effects look the same */
    float unit;  /* game units to one unit of an effect file (1) */
    uint32_t seed;
    int max_instances; /* (1,000,000) */
    int max_items;     /* (4,000,000) */
    const char *root;  /* paths are relative to this folder, and nothing outside it is read */
    ag_allocator allocator;
    ag_files files;
    ag_jobs jobs;
    ag_mesh_reader *read_mesh; /* for mesh files: ag_read_mesh from meshes.h, or the game's own */
    ag_collide_fn *collide;    /* for elements with "collide_with_game" */
    ag_report_fn *log;         /* hears each different mistake and drop once (standard error) */
    void *user;                /* for `collide` and `log` */
    ag_lanes_choice lanes;
    /* How far a rollback may move an event that still counts as `replayed` (16 units of a 2D file, 1 of a 3D one). */
    float replay_distance;
} ag_world_desc;

typedef struct ag_stats {
    int instances, items; /* those of a destroyed instance count until the next update */
    int sprites, runs;    /* in the last draw list; ag_gl_get_stats counts draw calls */
    size_t memory;        /* bytes held */
    uint64_t allocations; /* this and the rest count from the world's creation */
    uint64_t dropped_items, dropped_instances, dropped_events;
    uint64_t refused;  /* calls with a bad handle or value */
    const char *lanes; /* "avx512", "avx2", "sse2", "neon", "simd128" or "plain" */
} ag_stats;

/* `desc` may be NULL. Returns NULL if memory runs out. */
AG_API ag_world *ag_world_create(const ag_world_desc *desc);
AG_API void ag_world_destroy(ag_world *world);

/* Moves every instance on by `dt` seconds. */
AG_API void ag_update(ag_world *world, double dt);

/* The three time scales multiply: the world's, the group's and the instance's. 0 freezes. */
AG_API bool ag_set_world_time_scale(ag_world *world, float scale);
AG_API bool ag_set_group_time_scale(ag_world *world, int group, float scale);
AG_API bool ag_set_time_scale(ag_world *world, ag_instance instance, float scale);

/* The game's quality slider, from 0 to 1; more counts as 1. It multiplies each instance's AG_STYLE_DENSITY. A restore
 * brings back the snapshot's, so a game with rollback sets it in every frame. */
AG_API bool ag_set_world_density(ag_world *world, float density);

/* For players who cannot bear flashing: flickering images show steadily, at half opacity. */
AG_API void ag_set_reduced_flashing(ag_world *world, bool reduced);

/* Moves the whole world by a vector at once, for endless and very large ones: poses, items, histories, and what files
 * say of the world. Call it before an update, and move the camera alike. Constants stay as they were set. */
AG_API bool ag_shift_world(ag_world *world, float x, float y, float z);

AG_API ag_stats ag_get_stats(const ag_world *world);

/* ---- Effects ---- */

/* Also loads the files that the effect names. Each call makes a new effect, so load once and spawn often. */
AG_API ag_effect ag_effect_load(ag_world *world, const char *path, ag_error *error);

/* `name` stands for the path in messages, and the effect's files are found beside it. It may be NULL. */
AG_API ag_effect ag_effect_load_text(ag_world *world, const char *text, size_t size, const char *name, ag_error *error);

/* A hot reload from memory. On failure the effect plays on unchanged. */
AG_API bool ag_effect_reload_text(ag_world *world, ag_effect effect, const char *text, size_t size, ag_error *error);

/* Destroys the effect's instances too. */
AG_API void ag_effect_unload(ag_world *world, ag_effect effect);

/* Turns on hot reload: each ag_update looks at a few of the loaded files, and if one has changed, at all. `report`
 * hears of each reload and, once, of each broken save. If it is NULL, the world's `log` does. */
AG_API void ag_watch(ag_world *world, ag_report_fn *report, void *user);

/* Looks at every loaded file now. Returns how many it reloaded. */
AG_API int ag_reload_changed(ag_world *world);

/* ---- Constants ---- */

/* Takes a name from the effect's "constants", or a register such as "c3" or "c3.zw". The handle survives reloads,
 * and serves every effect of the world that has a constant of that name. */
AG_API ag_constant ag_constant_find(ag_world *world, ag_effect effect, const char *name);

/* Register 0 to 9, whole. */
AG_API ag_constant ag_register(int number);

/* Each sets the constant's first components and leaves the others. Values past its last component are ignored.
 * Values that are not finite, and integers past 2^24, are refused. */
AG_API bool ag_set_float(ag_world *world, ag_instance instance, ag_constant constant, float value);
AG_API bool ag_set_vector(ag_world *world, ag_instance instance, ag_constant constant, const float *values, int count);
AG_API bool ag_set_ints(ag_world *world, ag_instance instance, ag_constant constant, const int32_t *values, int count);
AG_API bool ag_set_color(ag_world *world, ag_instance instance, ag_constant constant, uint32_t rrggbbaa);

/* Every instance also has these, which style any effect as a whole. Their names are "style.scale" and so on. A scale or
 * a density below 0 is refused, and a tint or a density is held to at most 1. */
#define AG_STYLE_SCALE ((ag_constant){AG_STYLE_ID + 0})   /* (1) places, speeds, forces and sizes, about the pose */
#define AG_STYLE_TINT ((ag_constant){AG_STYLE_ID + 1})    /* (white) multiplies all colours and opacities */
#define AG_STYLE_HUE ((ag_constant){AG_STYLE_ID + 2})     /* (0) degrees; 120 takes red to green */
#define AG_STYLE_DENSITY ((ag_constant){AG_STYLE_ID + 3}) /* (1) the share of particles that are born */
#define AG_STYLE_ID 448

/* ---- Instances ---- */

typedef struct ag_constant_value {
    ag_constant constant;
    float value[4]; /* as many as the constant has components */
} ag_constant_value;

typedef struct ag_spawn_desc {
    const ag_pose *pose;
    const ag_constant_value *constants;
    int constant_count;
    uint32_t seed;  /* (another for each spawn of the effect, from the world's seed) */
    int group;      /* below AG_GROUP_COUNT: for time scales and cameras */
    bool keep;      /* stay after finishing, for ag_restart; otherwise the instance frees itself */
    bool important; /* may use the last eighth of the world's budgets */
} ag_spawn_desc;

/* `desc` may be NULL. The instance's clock reads 0 at the end of the next update. */
AG_API ag_instance ag_spawn(ag_world *world, ag_effect effect, const ag_spawn_desc *desc);

/* The same with only a position, as for a one-shot. */
AG_API ag_instance ag_spawn_at(ag_world *world, ag_effect effect, float x, float y, float z);

/* Frees the instance now, with all that it shows. */
AG_API void ag_destroy(ag_world *world, ag_instance instance);

/* Destroys all instances of some groups, as for a new room. Bit n is group n, and AG_ALL_GROUPS has all. */
AG_API void ag_destroy_groups(ag_world *world, uint32_t groups);

/* False once nothing is left and nothing more can be born, and for a stale handle. */
AG_API bool ag_is_alive(const ag_world *world, ag_instance instance);

/* At the origin, 32 by 32, with the whole texture and the pivot at the centre. */
AG_API ag_pose ag_default_pose(void);

/* The pose at the end of the next update. */
AG_API bool ag_set_pose(ag_world *world, ag_instance instance, const ag_pose *pose);

/* A character of up to AG_MAX_PARTS sprites, each placed in the world, in drawing order. Afterimages and clones
 * copy them all; other elements follow the first, or the one that their `part` names. */
AG_API bool ag_set_pose_parts(ag_world *world, ag_instance instance, const ag_pose *parts, int count);

/* A pose that shows a figure in place of its picture or mesh. Nothing of the figure is read until the next update, and
 * then only if a copy is made, so all that it points to must stay as it is until that update returns. So
 * true does not mean that it is sound: the update checks it, and tells the log of a bad one. */
AG_API bool ag_set_figure(ag_world *world, ag_instance instance, const ag_pose *pose, const ag_figure *figure);

/* These four act in the next update. */
AG_API bool ag_stop(ag_world *world, ag_instance instance);     /* nothing more is born; live items finish */
AG_API bool ag_clear(ag_world *world, ag_instance instance);    /* items and pose history go; emission goes on */
AG_API bool ag_restart(ag_world *world, ag_instance instance);  /* the clock goes to 0; live items stay */
AG_API bool ag_teleport(ag_world *world, ag_instance instance); /* the new pose is not joined to the last */

/* ---- Events ---- */

typedef enum ag_event_type {
    AG_EVENT_CUE,       /* a "cue" element reached its time */
    AG_EVENT_COLLISION, /* a particle of an element with "collision_events" hit something */
    AG_EVENT_FINISHED   /* the instance has finished; unless it is kept, its handle is now stale */
} ag_event_type;

typedef struct ag_event {
    ag_event_type type;
    bool replayed; /* it came before, at about this time and place, in an update that ag_snapshot_restore undid */
    ag_instance instance;
    const char *name; /* the element's; "" for AG_EVENT_FINISHED */
    float position[3];
    float normal[3]; /* collisions only */
    float value;     /* a cue's "value", or the speed of an impact */
    float ago;       /* seconds of the instance's time before the end of the update */
} ag_event;

/* The last update's events, earliest first. Valid until the next update, restore, reload or unload. */
AG_API const ag_event *ag_get_events(const ag_world *world, int *count);

/* ---- Rollback ---- */

/* Returns the snapshot's size, and writes it only if that fits `capacity`. Never allocates. A snapshot serves
 * this build of the library, and outlives reloads and unloads; it is not a storage format. */
AG_API size_t ag_snapshot_save(ag_world *world, void *buffer, size_t capacity);

/* On failure the world is untouched. */
AG_API bool ag_snapshot_restore(ag_world *world, const void *snapshot, size_t size, ag_error *error);

/* ---- Takes ---- */

/* Writes what the game feeds one instance to a file, a line an update, for `afterglow play` and `trace`.
 * Start before the instance's first update for an exact replay. A world records one instance at a time.
 * Each line is flushed, and a restore removes those of the updates that it undoes. */
AG_API bool ag_record_start(ag_world *world, ag_instance instance, const char *path, ag_error *error);
AG_API bool ag_record_stop(ag_world *world, ag_error *error);

#endif
