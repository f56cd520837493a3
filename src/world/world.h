/* The world, behind the public API. */
#ifndef AG_WORLD_WORLD_H
#define AG_WORLD_WORLD_H

#include "base/error.h"
#include "base/floats.h"
#include "draw/list.h"
#include "draw/triangles.h"
#include "world/events.h"
#include "world/reports.h"

#define AG_LARGEST_POSE 1e12f /* of any number in one */

#define AG_POSE_NUMBERS AG_WORD_OF(ag_pose, texture)

/* What each of a pose's numbers is divided by, and then held between. */
typedef struct ag_pose_rules {
    ag_word divisors[AG_POSE_NUMBERS], least[AG_POSE_NUMBERS], most[AG_POSE_NUMBERS];
} ag_pose_rules;

/* Which components of the registers a constant covers. A `count` of 0 is none. */
typedef struct ag_span {
    uint8_t first, count;
} ag_span;

/* A place in an effect's hash table of its named constants. */
typedef struct ag_named_span {
    ag_constant constant; /* 0 for an empty place */
    ag_span span;
    uint16_t index; /* among the effect's constants */
} ag_named_span;

/* A place for an effect. It is free while `def` is NULL. */
typedef struct ag_loaded {
    ag_effect_def *def;
    ag_playback playback;
    ag_named_span *spans;
    uint32_t span_mask; /* their number, less 1 */
    uint32_t generation;
    uint32_t sheets_version; /* that its programs were built from */

    char *path;
    ag_sources sources; /* its file, if it has one, and those that its last reload failed on */
} ag_loaded;

#define AG_EFFECT_INDEX_BITS 16

static inline int ag_effect_index(ag_effect effect) {
    return (int)(effect.id & ((1u << AG_EFFECT_INDEX_BITS) - 1)) - 1;
}

/* An instance's handle is a number that no other spawn has, over the index of its slot. */
#define AG_SLOT_BITS 24

static inline int ag_slot_index(ag_instance instance) {
    return (int)(instance.id & ((1u << AG_SLOT_BITS) - 1));
}

typedef struct ag_slot {
    uint64_t id; /* 0 while free */
    int effect, row;
} ag_slot;

#define AG_SEED_SERIES 64

/* The world's own part of a snapshot. */
typedef struct ag_timeline {
    uint64_t updates, spawns;
    uint32_t default_seeds[AG_SEED_SERIES]; /* counted by effect, so that spawning one leaves the others' alone */
    float time_scale, group_time_scales[AG_GROUP_COUNT];
} ag_timeline;

struct ag_world {
    ag_memory memory;
    ag_world_desc desc; /* with its defaults filled in */
    ag_store *store;
    ag_sim sim;
    ag_timeline timeline;
    ag_pose_rules pose_rules;

    AG_ARRAY(ag_loaded) effects;
    AG_ARRAY(ag_slot) slots;
    AG_ARRAY(uint32_t) taken; /* the set of slots in use */
    int instance_count;
    int first_free; /* no slot before this one is free */

    ag_events events;
    ag_lister lister;
    ag_triangles triangles;
    struct ag_recorder *recorder;

    uint32_t picture_changes;
    bool watching;
    int next_watched;
    ag_report_fn *report;
    void *report_user;

    uint64_t refused, dropped_instances;
    ag_told told;
};

#define AG_EACH_EFFECT(loaded, world)                                                                                  \
    for (int loaded##_index = 0; loaded##_index < (world)->effects.count; loaded##_index++)                            \
        for (ag_loaded * (loaded) = &(world)->effects.data[loaded##_index]; (loaded) && (loaded)->def; (loaded) = NULL)

/* These give NULL for a NULL world, and for a zero or stale handle. */
ag_loaded *ag_find_effect(const ag_world *world, ag_effect effect);

static inline const ag_slot *ag_find_slot(const ag_world *world, ag_instance instance) {
    int index = ag_slot_index(instance);
    bool is_there = world && instance.id && index < world->slots.count;
    return is_there && world->slots.data[index].id == instance.id ? &world->slots.data[index] : NULL;
}

static inline ag_instance_state *ag_slot_state(const ag_world *world, const ag_slot *slot) {
    return &world->effects.data[slot->effect].playback.instances.data[slot->row];
}

static inline ag_instance_state *ag_find_instance(const ag_world *world, ag_instance instance) {
    const ag_slot *slot = ag_find_slot(world, instance);
    return slot ? ag_slot_state(world, slot) : NULL;
}

/* The same for a public call, which is refused if the handle is bad. */
static inline ag_instance_state *ag_need_instance(ag_world *world, ag_instance instance, const char *call) {
    ag_instance_state *state = ag_find_instance(world, instance);
    if (!state)
        ag_refuse(world, AG_COMPLAINT_HANDLE, call, "the instance has finished, or never was");
    return state;
}

void ag_set_pose_rules(ag_world *world);

/* ag_set_pose_parts, for a public call of another name. */
bool ag_take_poses(ag_world *world, ag_instance instance, const ag_pose *parts, int count, const char *call);

bool ag_reserve_slots(ag_world *world, int count);

/* The slot for the next spawn, or -1 if memory runs out. */
int ag_free_slot_index(ag_world *world);

/* Points the slots at an effect's instances, from a row on. */
void ag_take_slots(ag_world *world, const ag_loaded *loaded, int first_row);

/* These make handles stale. */
void ag_free_slots(ag_world *world, const ag_loaded *loaded);
void ag_free_slot(ag_world *world, ag_instance_state *state);

/* Makes the effect's `spans`, for ag_free. False if memory runs out. */
bool ag_map_constants(ag_world *world, ag_loaded *loaded);

/* Reads the effect's file again. `error` is not NULL. */
bool ag_reload_file(ag_world *world, ag_loaded *loaded, ag_error *error);

/* Ghosts keep which borders of their pictures were transparent, and that may be untrue once a texture has changed. */
void ag_forget_borders(ag_world *world);

/* Changes when any sheet of the effect does. */
uint32_t ag_sheets_version(const ag_world *world, const ag_effect_def *def);

/* Looks at the next few watched files. */
void ag_watch_some(ag_world *world);

#endif
