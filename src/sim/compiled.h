/* An element as programs: what each is for, and the named slots of its outputs. */
#pragma once

#include "effect/effect.h"
#include "effect/params.h"
#include "sim/columns.h"

#include <afterglow/draw.h>

typedef enum ag_program_id {
    /* These three give values for each instance. */
    AG_PROGRAM_SCHEDULE,
    AG_PROGRAM_CLOCKS,   /* the pace of each clock after the first */
    AG_PROGRAM_EMISSION, /* what the kind's `emit` reads */

    AG_PROGRAM_SAMPLE, /* one value for `emit`, at any times in AG_COLUMN_TIME */
    AG_PROGRAM_BIRTH,  /* each of the pool's columns, for a new item */
    AG_PROGRAM_ADOPT,  /* the same for an item that was born under another version of the effect */
    AG_PROGRAM_MOTION,
    AG_PROGRAM_STANCE, /* what a parent passes on, at any moments of the update */

    /* These two name columns by their place in the pool, and not by id. */
    AG_PROGRAM_LAYER, /* that part of the next, to find out cheaply how a large pool is to be sorted */
    AG_PROGRAM_DRAW,
    AG_PROGRAM_COUNT
} ag_program_id;

enum {
    AG_SCHEDULE_START,
    AG_SCHEDULE_DURATION,
    AG_SCHEDULE_LOOP,
    AG_SCHEDULE_PREWARM,
    AG_SCHEDULE_COUNT,
    AG_SCHEDULE_PART = AG_SCHEDULE_COUNT /* only for an element that has one */
};

enum {
    AG_EMIT_ENABLED,
    AG_EMIT_OWN /* each kind names its slots from here on */
};

/* Outputs of the `motion` program: the new value of each moved column, and then what it takes to follow a step particle
 * by particle. */
#define AG_MOVED(column) ((column)-AG_COLUMN_VELOCITY)
enum {
    AG_MOTION_SECONDS = AG_MOVED(AG_COLUMN_SIZE), /* the step's length */
    AG_MOTION_HORIZON, /* seconds after which nothing is left of what the particle's flight emits */
    AG_MOTION_TOUCHES, /* nonzero if the step may meet a plane or the ball */
    AG_MOTION_PACE,    /* `speed_scale`. The push and the drag are for time that passes at this pace */
    AG_MOTION_PUSH,
    AG_MOTION_DRAG = AG_MOTION_PUSH + 3,
    AG_MOTION_MAX_SPEED,
    AG_MOTION_BOUNCE,
    AG_MOTION_FRICTION,
    AG_MOTION_BALL,                        /* its centre, from the particle's place of birth, and its radius */
    AG_MOTION_PLANES = AG_MOTION_BALL + 4, /* each one's normal, and the height of that place above it */
    AG_MOTION_COUNT = AG_MOTION_PLANES + 4 * AG_MAX_PLANES
};

/* Outputs of the `stance` program. Those before AG_STANCE_ENABLED are the columns from AG_COLUMN_POSITION on. */
#define AG_STANCE_SLOT(column) ((column)-AG_COLUMN_POSITION)
enum {
    AG_STANCE_ENABLED = AG_STANCE_SLOT(AG_COLUMN_TRAVEL),
    AG_STANCE_REGISTERS,                                         /* of a nested effect */
    AG_STANCE_PLACED = AG_STANCE_REGISTERS + AG_COMPONENT_COUNT, /* as in ag_seat */
    AG_STANCE_COUNT = AG_STANCE_PLACED + 2
};

/* What decides an item's run. The `layer` program gives those before AG_LAYER_INSTANCE_TEXTURE. */
enum {
    AG_LAYER_ORDER,
    AG_LAYER_TEXTURE,
    AG_LAYER_MESH,
    AG_LAYER_INSTANCE_TEXTURE,
    AG_LAYER_COUNT
};

/* Outputs of the `draw` program. Up to the record's position they are early, for culling. */
enum {
    AG_DRAW_VISIBLE,
    AG_DRAW_BOUNDS,                      /* the width and height of a quad that would reach as far */
    AG_DRAW_RECORD = AG_DRAW_BOUNDS + 2, /* an ag_sprite; or, over its detail too, an ag_ribbon_point or ag_ring */
    AG_DRAW_EARLY = AG_DRAW_RECORD + 3,
    AG_DRAW_DETAIL = AG_DRAW_RECORD + sizeof(ag_sprite) / sizeof(ag_word),
    AG_DRAW_FINISH = AG_DRAW_DETAIL + AG_WORD_OF(ag_detail, finish), /* of strips too */
    AG_DRAW_LAYER = AG_DRAW_DETAIL + sizeof(ag_detail) / sizeof(ag_word),
    AG_DRAW_RING_DETAIL = AG_DRAW_LAYER + AG_LAYER_COUNT, /* only a ring has these */
    AG_DRAW_COUNT = AG_DRAW_RING_DETAIL + 12
};

/* In the game's coordinates. A chain's points come oldest, or farthest, first. */
typedef struct ag_ribbon_point {
    float position[3], half_width;
    float tip[3]; /* of a sword; on a ribbon with a fixed facing, the way that it faces */
    float life;   /* passes 1 on a trail's last point, which only gives the end its direction */
    ag_paint paint;
    uint32_t chain;
    int owner;
    float tile, scroll, order;
    float params[4];
} ag_ribbon_point;

/* A ring's record and its detail, in the game's coordinates. A point of its inner circle is the centre plus
 * `inner_radius` times a turn from `right` towards `up`. One of its outer circle is also moved by `lift`. */
typedef struct ag_ring {
    float centre[3], order;
    float right[3], radius;
    float up[3], inner_radius;
    float lift[3], turns;
    ag_paint paint;
    float segments;
} ag_ring;

typedef struct ag_ring_detail {
    float params[4];
    float tiles[2], scroll[2];
    uint8_t outer_color[4], inner_color[4], middle_color[4];
    float middle;
} ag_ring_detail;

/* An element's schedule, in ticks. */
typedef struct ag_timing {
    ag_ticks start, duration, loop, prewarm;
    float per_duration, per_loop; /* 1 / seconds, or 0 without one */
} ag_timing;

#define AG_MOST_REWOUND 12
#define AG_MATERIALS 32
#define AG_BATCH_RANKS 1024

/* All that is fixed until the effect, or a sheet that it uses, is reloaded. What each frame reads comes first. */
typedef struct ag_compiled_element {
    int moved_count, latch_count, clock_count, burst_count;
    size_t own_extra; /* bytes of state that the kind needs for each emitter, beyond its `own` */
    bool remade;      /* its items are made anew in each update */
    bool stepped;     /* long updates are cut into frames */
    bool collides;
    bool only_flows; /* particles come at a rate that holds for a whole update, and in no other way */
    bool has_timing; /* its schedule is known at load */
    bool spans;      /* a ribbon whose points have two ends, as a sword's do, in place of a width */
    bool is_chain;   /* its items are the points of ribbons */
    bool sorts_by_depth;
    bool thins;          /* an instance's density may be below 1 */
    bool captures;       /* its items may show captures */
    bool has_leads;      /* its programs read the stance of each item's first part */
    bool reads_picture;  /* its items are born on the character */
    bool numbers_births; /* its items have an index and a count */
    uint16_t batch_rank; /* sorts elements of one order: it keeps file order, and puts like ones together */
    ag_timing timing;
    const ag_program *programs[AG_PROGRAM_COUNT];
    ag_run run; /* but for its range, order and a sprite's texture. Its mesh is the file's */

    uint32_t holds;    /* what its items keep of their parent's stance at birth, as AG_PASSES_ bits */
    float least_share; /* of its particles that a low density leaves, since a burst keeps one */

    bool reads_velocity; /* of the instance. To save measuring it, `build` may clear this if `emit` does not */
    /* Particles under nothing but a fixed gravity and drag keep the position and velocity of their birth, and are never
     * moved: where they are follows from their age. */
    bool ballistic;
    float drag, gravity[3];
    uint8_t moved[AG_MOVED(AG_COLUMN_SIZE)]; /* the columns that each step of motion sets */
    /* Those of them that show as a place, a heading or an angle. From the place `first_start` on, the pool keeps what
     * each was at the start of the update. */
    uint8_t rewound[AG_MOST_REWOUND];
    int start_count, first_start;
    bool holds_places; /* it is remade, and its kind's `rewind` says where its items were */
    bool draws_by_pose, draws_by_clock;
} ag_compiled_element;
