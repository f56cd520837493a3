/* What a playing instance is made of. It is all plain data in effect space (y up, the file's units), with no
 * pointers, so that a snapshot is a few copies and programs can read it by the word. */
#ifndef AG_ELEMENTS_STATE_H
#define AG_ELEMENTS_STATE_H

#include "effect/effect.h"

#include <afterglow/afterglow.h>

#define AG_WORD_OF(type, field) ((uint32_t)(offsetof(type, field) / sizeof(uint32_t)))

/* Calls that wait for the next update. */
enum {
    AG_CALL_STOP = 1,
    AG_CALL_CLEAR = 2,
    AG_CALL_RESTART = 4,
    AG_CALL_TELEPORT = 8,
    AG_CALL_POSE = 16, /* during an update: the instance moves from `previous` to `pose` */
    AG_CALL_DESTROY = 32
};

typedef enum ag_life_stage {
    AG_PLAYING,
    AG_RESTING, /* finished, and kept */
    AG_GONE     /* its row waits to be reclaimed */
} ag_life_stage;

typedef struct ag_instance_state {
    uint64_t set_by_name, set_by_number; /* a bit for each component; in the cache line of the first registers */
    float registers[AG_COMPONENT_COUNT];
    ag_instance handle;
    uint32_t seed;
    uint32_t restarts;

    /* What every update reads, in one cache line. */
    ag_ticks clock;
    ag_ticks age; /* like the clock, but never restarted */
    ag_ticks dt;  /* of this update */
    float step;   /* the same, for programs */
    float time_scale;
    float velocity[3], speed;
    uint32_t group_bit;     /* 0 once destroyed */
    ag_asset first_texture; /* groups it with instances that share a draw call, steadily */
    uint8_t stage, calls, group, part_count;
    bool begun, stopped, announced; /* it has had an update; nothing more is born; its finish was told */
    bool important;

    ag_pose pose;     /* the latest that the game gave */
    ag_pose previous; /* with AG_CALL_POSE: the one at the end of the last update */
    int parts;        /* a block: the other parts of `pose`, then of `previous` */
    uint8_t previous_part_count;
    bool keep;
    bool chose_seed; /* the game did, rather than leave it to the world */
} ag_instance_state;

/* One element's state in one instance. Its clock runs in rounds, and without a `loop` the first never ends. */
typedef struct ag_emitter {
    ag_ticks time;           /* the element's clock, within its round; first, for AG_OP_CLOCK */
    ag_ticks round_start;    /* on the instance's clock less `start` */
    ag_ticks round_length;   /* as the pace of `loop` so far makes it */
    ag_ticks earlier_length; /* of the round that this update began in, if it has closed */
    ag_ticks reach;          /* how many ticks this update covers, back from its end */
    ag_ticks duration, loop;
    uint32_t round;
    int closed;   /* how many rounds ended in this update */
    uint32_t key; /* the root of its random numbers */
    uint32_t born;
    int alive;
    float per_second; /* what turns `time` into the element's `life` */
    int block;        /* state of the kind's own that does not fit here, such as a pose history; or 0 */
    bool started;
    bool began;   /* it started in this update */
    bool early;   /* the round has yet to come */
    bool spent;   /* nothing more can be born */
    bool joining; /* added by a reload, and not yet updated */
    union {
        struct {
            double owed, owed_by_distance; /* the progress that the next birth still needs */
            uint32_t born_by_distance;
        } particles;
        struct {
            double progress;        /* ticks or units since the last image */
            ag_ticks turn_time;     /* since the flicker's turn last passed */
            float gap, turn_length; /* what those two were measured against */
            float turn;             /* 0 while even images show, 1 for odd, -1 for all */
        } afterimage;
        struct {
            double since_sample, period;
            ag_ticks remembered; /* how far back the history is sure to reach */
            int farthest;        /* the last clone that shows */
        } clones;
        struct {
            ag_ticks grace; /* by how much the newest point will outstay its life */
            bool connected; /* it laid a point at the end of the last update */
        } ribbon;
    };
} ag_emitter;

/* How far one of an emitter's bursts has come in the present round. */
typedef struct ag_burst_timer {
    ag_ticks next, every; /* when it repeats, and the gap that this was worked out with */
    int fired;
    bool is_set; /* false for a burst that a reload has just added */
} ag_burst_timer;

/* An item's words. Each element keeps the ones that it needs. */
typedef enum ag_column {
    AG_COLUMN_OWNER, /* the instance's row */
    AG_COLUMN_KEY,   /* the root of its random numbers */
    AG_COLUMN_BORN_HIGH,
    AG_COLUMN_BORN_LOW, /* on the world's clock, split at 2^24 ticks so that lanes can subtract it exactly */
    AG_COLUMN_LIFETIME, /* ticks */
    AG_COLUMN_AGE,      /* seconds; this and `life` are for clones, and `life` for a beam's points */
    AG_COLUMN_LIFE,
    AG_COLUMN_POSITION,
    AG_COLUMN_TRAVEL = AG_COLUMN_POSITION + 3, /* since birth; kept apart, so that a small step counts anywhere */
    AG_COLUMN_VELOCITY = AG_COLUMN_TRAVEL + 3,
    AG_COLUMN_HEADING = AG_COLUMN_VELOCITY + 3, /* the last velocity that was not zero */
    AG_COLUMN_HITS = AG_COLUMN_HEADING + 3,
    AG_COLUMN_SCALE,
    AG_COLUMN_ORIENTATION = AG_COLUMN_SCALE + 3,
    AG_COLUMN_ROTATION = AG_COLUMN_ORIENTATION + 4,
    AG_COLUMN_SPUN, /* this and the next three are `spin`, `tumble`, `uv_scroll` and `fps`, summed over time */
    AG_COLUMN_TUMBLED,
    AG_COLUMN_SCROLLED = AG_COLUMN_TUMBLED + 3,
    AG_COLUMN_PLAYED = AG_COLUMN_SCROLLED + 2,
    AG_COLUMN_SIZE, /* from here to `extra`, a copied pose's picture */
    AG_COLUMN_PIVOT = AG_COLUMN_SIZE + 2,
    AG_COLUMN_UV = AG_COLUMN_PIVOT + 2,
    AG_COLUMN_BORDER = AG_COLUMN_UV + 2, /* in the nursery, the texture to find it in */
    AG_COLUMN_ROTATED,
    AG_COLUMN_ORDER,
    AG_COLUMN_TEXTURE,
    AG_COLUMN_MESH,
    AG_COLUMN_EXTRA, /* nonzero for a character's parts after the first, which do not count as images */
    AG_COLUMN_TIP,
    AG_COLUMN_SPAN = AG_COLUMN_TIP + 3, /* a ribbon point's own lifetime, which it outstays a little */
    AG_COLUMN_BREADTH,                  /* how much the pose's scale widens that point */
    AG_COLUMN_TIME,                     /* the element's clock at birth, less its present epoch; never kept */
    AG_COLUMN_LATCH                     /* the first of many */
} ag_column;

/* Values that are the same for a whole run of a program. */
typedef enum ag_global {
    AG_GLOBAL_NOW_HIGH,
    AG_GLOBAL_NOW_LOW,
    AG_GLOBAL_NEWBORN, /* 1 while moving the items of this update's births */
    AG_GLOBAL_BACK,    /* ticks from the end of this step to the end of the update */
    AG_GLOBAL_LONGEST, /* ticks that this step may last */
    AG_GLOBAL_CALM,    /* 1 with reduced flashing */
    AG_GLOBAL_GROUPS,  /* the bits of the groups that the camera shows */
    AG_GLOBAL_MESH_RADIUS,
    AG_GLOBAL_UP_SIGN, /* -1 where the view's up points down the screen */
    AG_GLOBAL_RIGHT,
    AG_GLOBAL_UP = AG_GLOBAL_RIGHT + 3,
    AG_GLOBAL_EYE = AG_GLOBAL_UP + 3, /* a point with w = 1, or with w = 0 the way to a parallel camera */
    AG_GLOBAL_COUNT = AG_GLOBAL_EYE + 4
} ag_global;

#endif
