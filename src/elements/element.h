/* An element at run time: its programs, an emitter for each instance, and the items of all of them. */
#ifndef AG_ELEMENTS_ELEMENT_H
#define AG_ELEMENTS_ELEMENT_H

#include "base/blocks.h"
#include "effect/binding.h"
#include "effect/machine.h"
#include "elements/pool.h"
#include "elements/state.h"
#include "load/store.h"

/* Outputs of the `schedule` program. */
enum {
    AG_SCHEDULE_START,
    AG_SCHEDULE_DURATION,
    AG_SCHEDULE_LOOP,
    AG_SCHEDULE_PREWARM,
    AG_SCHEDULE_COUNT
};

/* The first output of every `plan`; each kind names the rest. */
#define AG_PLAN_ENABLED 0

/* The longest update that is still taken in one step. */
#define AG_ONE_STEP(frame) ((frame)*9 / 4)

/* The most steps that one update is cut into. The first takes all the time that is left over. */
#define AG_MAX_STEPS 1024

/* Whether a move of this length is taken a frame at a time. It compares floats, as the motion program does. */
static inline bool ag_is_cut(ag_ticks frame, ag_ticks length, bool newborn) {
    ag_ticks longest_whole = AG_ONE_STEP(frame);
    return newborn || (float)length > (float)longest_whole;
}

#define AG_MOST_MOVED 16 /* travel, velocity, heading, spin, tumble, scroll and frames */

/* Outputs of the `motion` program. All but the last are for following a step particle by particle. */
enum {
    AG_MOTION_SECONDS, /* the step's length */
    AG_MOTION_HORIZON, /* seconds after which nothing is left of what the particle's flight emits */
    AG_MOTION_TOUCHES, /* nonzero if the step may meet a plane or the ball */
    AG_MOTION_PUSH,
    AG_MOTION_DRAG = AG_MOTION_PUSH + 3,
    AG_MOTION_MAX_SPEED,
    AG_MOTION_BOUNCE,
    AG_MOTION_FRICTION,
    AG_MOTION_BALL,                        /* its centre, from the particle's place of birth, and its radius */
    AG_MOTION_PLANES = AG_MOTION_BALL + 4, /* each one's normal, and the height of that place above it */
    AG_MOTION_MOVED = AG_MOTION_PLANES + 4 * AG_MAX_PLANES, /* the new values of the `moved` columns */
    AG_MOTION_COUNT = AG_MOTION_MOVED + AG_MOST_MOVED
};

/* Outputs of the `locate` program: where a particle's travel is counted from in the world, and along which axes. */
enum {
    AG_LOCATE_ORIGIN,
    AG_LOCATE_AXES = 3,
    AG_LOCATE_COUNT = AG_LOCATE_AXES + 9
};

/* What decides an item's run. The `layer` program gives those before AG_LAYER_BATCH. */
enum {
    AG_LAYER_ORDER,
    AG_LAYER_TEXTURE,
    AG_LAYER_MESH,
    AG_LAYER_BATCH,
    AG_LAYER_COUNT
};

/* Outputs of the `look` program. Up to the record's position they are early, for culling. */
enum {
    AG_LOOK_VISIBLE,
    AG_LOOK_BOUNDS,                      /* the width and height of a quad that would reach as far */
    AG_LOOK_RECORD = AG_LOOK_BOUNDS + 2, /* an ag_sprite, or an ag_ribbon_point */
    AG_LOOK_EARLY = AG_LOOK_RECORD + 3,
    AG_LOOK_DETAIL = AG_LOOK_RECORD + sizeof(ag_sprite) / sizeof(ag_word),
    AG_LOOK_LAYER = AG_LOOK_DETAIL + sizeof(ag_detail) / sizeof(ag_word),
    AG_LOOK_COUNT = AG_LOOK_LAYER + AG_LAYER_COUNT
};

/* In the game's coordinates. A chain's points come oldest, or farthest, first. */
typedef struct ag_ribbon_point {
    float position[3], half_width;
    float tip[3], life; /* `life` passes 1 on a trail's last point, which only gives the end its direction */
    ag_paint paint;
    uint32_t chain;
    int owner;
    float tile, scroll, order;
    float params[4];
} ag_ribbon_point;

/* Something that happened to a particle in this update, for its sub-emitters. */
typedef struct ag_trigger {
    int owner, row; /* in the effect's instances, and in the element's pool */
    uint32_t key;
    float impact; /* of a collision: the speed into the surface, whose `normal` follows */
    float normal[3];
    float position[3], velocity[3];
    float acceleration[3]; /* in flight: on the way here */
    ag_ticks ago;
    ag_ticks age, flown; /* the particle's age then; in flight, how much of that is since the last trigger */
} ag_trigger;

typedef struct ag_sim ag_sim;
typedef struct ag_builder ag_builder;
typedef struct ag_element ag_element;

/* What it takes to run an element's programs. */
typedef struct ag_work {
    ag_sim *sim;
    const ag_effect_def *effect;
    ag_element *element;
    ag_instance_state *instances;
    int instance_count;
    ag_ticks longest_dt;
    const ag_operand *plan;
} ag_work;

/* One kind of element. */
typedef struct ag_kind_functions {
    void (*build)(ag_builder *builder);
    /* Gives birth, for all instances, and says which emitters are spent. */
    void (*emit)(ag_work *work);
} ag_kind_functions;

extern const ag_kind_functions ag_afterimage_kind, ag_clones_kind, ag_particles_kind, ag_billboard_kind, ag_ribbon_kind,
    ag_cue_kind;

/* All that is fixed until a reload. */
typedef struct ag_recipe {
    ag_program schedule, plan; /* for each instance */
    ag_program clocks;         /* for each instance: the pace of each clock after the first */
    ag_program pace;           /* particles: `rate` at the times in AG_COLUMN_TIME, if it varies */
    ag_program birth;          /* gives each of the pool's columns */
    ag_program latch;          /* gives each latch from present values, for items older than the latch */
    ag_program motion, locate;
    ag_program layer, look;
    ag_program layered_look; /* `look` with the outputs from AG_LOOK_LAYER on, for items that are sorted one by one */
    int moved[AG_MOST_MOVED], moved_count; /* ids of columns */
    int latch_count;
    int clock_count, burst_count;
    bool remade;  /* its items are made anew in each update */
    bool stepped; /* long updates are cut into frames */
    bool collides;
    bool reads_velocity;
    /* Particles under nothing but a fixed gravity keep the position and velocity of their birth, and are never moved:
     * where they are follows from their age. */
    bool ballistic;
    float gravity[3];
    ag_run run; /* but for its range, order, and a sprite's texture and mesh */
} ag_recipe;

struct ag_element {
    const ag_element_def *def;
    const ag_kind_functions *kind;
    uint32_t name_hash;
    ag_element *parent, *first_child, *next_sibling;
    unsigned wanted_triggers; /* bit n: a child listens for the choice n of `on` */
    ag_recipe recipe;

    ag_emitter *emitters;
    char *timing; /* for each emitter: `clock_count` paced clocks, and then `burst_count` timers */
    ag_pool pool;

    AG_ARRAY(ag_trigger) triggers[AG_ON_COUNT];
    float mesh_radius;
    uint32_t mesh_version;
    bool was_partly_hidden; /* in the last draw list; it only chooses the faster way to the same records */
};

static inline size_t ag_timing_size(int clock_count, int burst_count) {
    return (size_t)clock_count * sizeof(ag_ticks) + (size_t)burst_count * sizeof(ag_burst_timer);
}

static inline size_t ag_timing_stride(const ag_element *element) {
    return ag_timing_size(element->recipe.clock_count, element->recipe.burst_count);
}

static inline ag_ticks *ag_paced_clocks(const ag_element *element, int row) {
    return (ag_ticks *)(element->timing + (size_t)row * ag_timing_stride(element));
}

static inline ag_burst_timer *ag_burst_timers(const ag_element *element, int row) {
    return (ag_burst_timer *)(ag_paced_clocks(element, row) + element->recipe.clock_count);
}

static inline int ag_choice(const ag_element *element, ag_param_id id) {
    return element->def->params[id].choice;
}

/* Whether sub-emitters or the game hear of what its particles do. */
static inline bool ag_is_observed(const ag_element *element) {
    return element->wanted_triggers || ag_choice(element, AG_COLLISION_EVENTS);
}

static inline bool ag_wants_triggers(const ag_element *element, int on) {
    return element->wanted_triggers >> on & 1 || (on == AG_ON_COLLISION && ag_choice(element, AG_COLLISION_EVENTS));
}

/* Whether each step is followed particle by particle, to find hits or to tell of flights. */
static inline bool ag_is_followed(const ag_element *element, const ag_recipe *recipe) {
    return recipe->collides || ag_wants_triggers(element, AG_ON_FLIGHT);
}

static inline float ag_planned(const ag_work *work, int output, int row) {
    return ag_at(work->plan[output], row).real;
}

/* For a run over the element's items. It lasts until the next call, or until the pool changes. */
ag_inputs ag_element_inputs(ag_work *work);

/* The same, with the program's instance stage run. */
ag_inputs ag_element_prepare(ag_work *work, const ag_program *program);

/* One update: clocks, motion, deaths and births. */
void ag_element_update(ag_work *work);

/* Applies clear and destroy, and makes up for instances whose time differs from the world's. */
void ag_element_disturb(ag_work *work, ag_ticks world_dt);

#endif
