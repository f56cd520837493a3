/* The world, behind the public API. */
#pragma once

#include "base/error.h"
#include "base/floats.h"
#include "draw/list.h"
#include "draw/triangles.h"
#include "sim/past.h"
#include "world/heard.h"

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
    ag_effect_state state;
    ag_named_span *spans;
    uint32_t span_mask; /* their number, less 1 */
    uint32_t generation;
    uint32_t assets_version; /* that its programs were built from */

    char *path;
    ag_sources sources;      /* its file, if it has one, and those that its last reload failed on */
    ag_sources nested_files; /* the effects nested in it, and those that reloading them last failed on */
    char *text;              /* where it nests any: what it was read from, which is read again when they change */
    size_t text_size;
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
    double shifted[3]; /* the simulation's at the last update, so that a take knows what came since */
    uint32_t default_seeds[AG_SEED_SERIES]; /* counted by effect, so that spawning one leaves the others' alone */
    float time_scale, group_time_scales[AG_GROUP_COUNT];
} ag_timeline;

#define AG_TOLD_PLACES 4096

typedef enum ag_complaint {
    AG_COMPLAINT_HANDLE,
    AG_COMPLAINT_CONSTANT,
    AG_COMPLAINT_FRAME,
    AG_COMPLAINT_VALUE,
    AG_COMPLAINT_POSE,
    AG_COMPLAINT_TIME,
    AG_COMPLAINT_CAMERA,
    AG_COMPLAINT_HOOK,
    AG_COMPLAINT_LOAD,
    AG_COMPLAINT_MEMORY,
    AG_COMPLAINT_ITEMS,
    AG_COMPLAINT_INSTANCES,
    AG_COMPLAINT_EVENTS,
    AG_COMPLAINT_COUNT
} ag_complaint;

/* Of a fixed size, so that it also serves when memory has run out. */
typedef struct ag_told {
    uint32_t hashes[AG_TOLD_PLACES]; /* 0 for an empty place */
    int count, of_kind[AG_COMPLAINT_COUNT];
    bool flooded[AG_COMPLAINT_COUNT];
} ag_told;

/* The last update's events, in the order that the game gets them. */
typedef struct ag_events {
    AG_ARRAY(ag_event) told;
    ag_sort_list order, spare;

    bool remembers; /* once a snapshot has been saved */
    ag_heard heard;
} ag_events;

/* All that a game's handle leads to. The simulation is what is alive; the rest turns the game's calls into changes of
 * that, and it into draw lists, events and reports. */
struct ag_world {
    ag_memory memory;
    ag_world_desc desc; /* with its defaults filled in */
    ag_store *store;
    ag_simulation simulation;
    ag_workspace workspace;
    ag_timeline timeline;
    ag_pose_rules pose_rules;

    AG_ARRAY(ag_loaded) effects;
    AG_ARRAY(ag_slot) slots;
    AG_ARRAY(uint32_t) used_slots; /* a row set */
    int instance_count;
    int first_free; /* no slot before this one is free */

    ag_events events;
    ag_game_sprites game_sprites;
    ag_lister lister;
    ag_scratch scratch; /* for a list between two updates */
    ag_triangles triangles;
    struct ag_recorder *recorder;
    ag_arena figures_of_takes; /* what those have lent for the next update */

    uint32_t picture_changes;
    bool allows_shifts; /* it has been shifted, if only in what a rollback has undone */
    bool watching;
    int next_watched, last_changed;
    ag_report_fn *report;
    void *report_user;
    ag_error reload_error, nested_error; /* of the effect in hand; here, since a reload goes deep into the stack */

    uint64_t refused, dropped_instances;
    ag_told told;

    /* For trimming. */
    ag_tide list_tide, triangle_tide;
    uint64_t latest_update; /* those up to it are replays */
};

#define AG_EACH_EFFECT(loaded, world)                                                                                  \
    for (int loaded##_index = 0; loaded##_index < (world)->effects.count; loaded##_index++)                            \
        for (ag_loaded * (loaded) = &(world)->effects.data[loaded##_index]; (loaded) && (loaded)->def; (loaded) = NULL)

/* These give NULL for a NULL world, and for a zero or stale handle. */
static inline ag_loaded *ag_find_effect(const ag_world *world, ag_effect effect) {
    int index = ag_effect_index(effect);
    if (!world || index < 0 || index >= world->effects.count)
        return NULL;
    ag_loaded *loaded = &world->effects.data[index];
    return loaded->def && loaded->state.handle.id == effect.id ? loaded : NULL;
}

static inline const ag_slot *ag_find_slot(const ag_world *world, ag_instance instance) {
    int index = ag_slot_index(instance);
    bool is_there = world && instance.id && index < world->slots.count;
    return is_there && world->slots.data[index].id == instance.id ? &world->slots.data[index] : NULL;
}

static inline ag_instance_state *ag_slot_state(const ag_world *world, const ag_slot *slot) {
    return &world->effects.data[slot->effect].state.rosters->instances.data[slot->row];
}

static inline ag_instance_state *ag_find_instance(const ag_world *world, ag_instance instance) {
    const ag_slot *slot = ag_find_slot(world, instance);
    return slot ? ag_slot_state(world, slot) : NULL;
}
