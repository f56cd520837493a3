/* The numbers that programs read, apart from those of instances and emitters. */
#pragma once

#include "formula/machine.h"

/* An item's words. Each element keeps the ones that it needs. A vector's components are neighbours. */
typedef enum ag_column {
    AG_COLUMN_OWNER = AG_OWNER_COLUMN, /* the instance's row */
    AG_COLUMN_KEY,                     /* the root of its random numbers */
    AG_COLUMN_BORN_HIGH,
    AG_COLUMN_BORN_LOW, /* on the world's clock, split at 2^24 ticks so that lanes can subtract it exactly */
    AG_COLUMN_LIFETIME, /* ticks */
    AG_COLUMN_AGE,      /* seconds; this and `life` are for clones, and `life` for a beam's points */
    AG_COLUMN_LIFE,
    AG_COLUMN_SPAN,     /* a ribbon point's own lifetime, which it outstays a little */
    AG_COLUMN_BREADTH,  /* how much the pose's scale widens that point */
    AG_COLUMN_POSITION, /* from here to the tint, the columns are laid out as an ag_stance */
    AG_COLUMN_SCALE = AG_COLUMN_POSITION + 3,
    AG_COLUMN_ORIENTATION = AG_COLUMN_SCALE + 3,
    AG_COLUMN_ROTATION = AG_COLUMN_ORIENTATION + 4,
    AG_COLUMN_ORDER,
    AG_COLUMN_TINT,
    AG_COLUMN_INDEX = AG_COLUMN_TINT + 4, /* a particle's number in its burst */
    AG_COLUMN_BURST_SIZE,
    AG_COLUMN_VELOCITY,
    AG_COLUMN_HEADING = AG_COLUMN_VELOCITY + 3, /* the last velocity that was not zero */
    AG_COLUMN_TRAVEL = AG_COLUMN_HEADING + 3,   /* since birth; kept apart, so that a small step counts anywhere */
    AG_COLUMN_HITS = AG_COLUMN_TRAVEL + 3,
    AG_COLUMN_FLOWN, /* a ballistic particle's age when it had its position and velocity: 0, but for reloads */
    AG_COLUMN_SPIN,  /* a steady one, which turns the item by its age, on top of the next */
    AG_COLUMN_SPUN,  /* this and the next three are `spin`, `tumble`, `uv_scroll` and `fps`, summed over time */
    AG_COLUMN_TUMBLED,
    AG_COLUMN_SCROLLED = AG_COLUMN_TUMBLED + 3,
    AG_COLUMN_PLAYED = AG_COLUMN_SCROLLED + 2,
    AG_COLUMN_SIZE, /* this, the pivot, uv, border, texture and mesh are a copied pose's */
    AG_COLUMN_PIVOT = AG_COLUMN_SIZE + 2,
    AG_COLUMN_UV = AG_COLUMN_PIVOT + 2,
    AG_COLUMN_BORDER = AG_COLUMN_UV + 2,
    AG_COLUMN_ROTATED,
    AG_COLUMN_TEXTURE,
    AG_COLUMN_MESH,
    AG_COLUMN_PART, /* of a character with several: AG_LATER_PART, and its copy's number */
    AG_COLUMN_TIP,
    AG_COLUMN_LAID = AG_COLUMN_TIP + 3, /* repeats of a trail's texture before its point, less whole ones */
    AG_COLUMN_ITEM,                     /* the row of the parent's particle, in the update of the birth */

    /* Only the queue of births has these. */
    AG_COLUMN_TIME,  /* the element's clock at birth, less its present epoch */
    AG_COLUMN_ABOVE, /* the row of the instance that a parent plays in */
    AG_COLUMN_SEED,  /* of a node's round */
    AG_COLUMN_WHEN,  /* the parent's clock, as AG_COLUMN_TIME holds it */
    AG_COLUMN_BACK,  /* ticks by which a parent's particle was younger than it is now */
    AG_COLUMN_PLAIN, /* a stance as it is without the nearest parents */
    AG_COLUMN_COUNT = AG_COLUMN_PLAIN + 16
} ag_column;

/* A part after the first does not count as an image. The number lies as ag_paint's `rim` and `shade` do in their word.
 */
#define AG_LATER_PART 1u
#define AG_COPY_NUMBER 0xffff0000u

/* A copy of several parts moves as its first part does. Programs read that one's position, scale, orientation and
 * rotation from here: in the queue of births, and when drawing from columns that follow the pool's. */
#define AG_COLUMN_LEAD_STANCE AG_COLUMN_PLAIN
#define AG_LEAD_COLUMNS (AG_COLUMN_ORDER - AG_COLUMN_POSITION)

/* A particle copies no pose, so three of those columns hold the way from where the pose was at its birth to its
 * position. */
#define AG_COLUMN_LEAD AG_COLUMN_SIZE

/* Nor is it a clone or a ribbon's point. One that is born on the character's picture is given its spot and the way out
 * from there, in the pose's own space, and keeps its pixel's colour. */
#define AG_COLUMN_SPOT AG_COLUMN_UV
#define AG_COLUMN_OUTWARD AG_COLUMN_ROTATED
#define AG_COLUMN_PIXEL AG_COLUMN_AGE

/* One that ends with its parent has its lifetime cut short, and its `life` runs over the ticks that it was born with.
 */
#define AG_COLUMN_FULL_LIFETIME AG_COLUMN_LAID

static inline bool ag_is_velocity_column(int column) {
    return column >= AG_COLUMN_VELOCITY && column < AG_COLUMN_HEADING;
}

/* For a moved column that can show as a place, a heading or an angle: after how much it repeats, or 0. Else -1. */
static inline float ag_period_of_column(int column) {
    if (ag_is_velocity_column(column) || (column >= AG_COLUMN_TRAVEL && column < AG_COLUMN_HITS))
        return 0;
    return column < AG_COLUMN_SPUN || column >= AG_COLUMN_PLAYED ? -1.0f : column < AG_COLUMN_SCROLLED ? 360.0f : 1.0f;
}

/* A parent's program reads the columns of the moments that it is asked about, beside those of its own items. */
#define AG_MOMENT_COLUMN(column) (AG_COLUMN_COUNT + (column))

/* Further columns, such as latches, are numbered from here. */
#define AG_FIRST_EXTRA_COLUMN (2 * AG_COLUMN_COUNT)

/* Sets of the columns that a parent can pass on, as bits that count from AG_COLUMN_POSITION. */
#define AG_PASSES(column, count) (((1u << (count)) - 1) << ((column)-AG_COLUMN_POSITION))
enum {
    AG_PASSES_PLACE = AG_PASSES(AG_COLUMN_POSITION, 3),
    AG_PASSES_SCALE = AG_PASSES(AG_COLUMN_SCALE, 3),
    AG_PASSES_TURN = AG_PASSES(AG_COLUMN_ORIENTATION, 5),
    AG_PASSES_ORDER = AG_PASSES(AG_COLUMN_ORDER, 1),
    AG_PASSES_TINT = AG_PASSES(AG_COLUMN_TINT, 4),
    AG_PASSES_NUMBER = AG_PASSES(AG_COLUMN_INDEX, 2),
    AG_PASSES_VELOCITY = AG_PASSES(AG_COLUMN_VELOCITY, 3),
    AG_PASSES_HEADING = AG_PASSES(AG_COLUMN_HEADING, 3),
    AG_PASSES_STANCE = AG_PASSES(AG_COLUMN_POSITION, 16)
};

/* Values that are the same for a whole run of a program. */
typedef enum ag_global {
    AG_GLOBAL_NOW_HIGH,
    AG_GLOBAL_NOW_LOW,
    AG_GLOBAL_ORIGIN,                         /* the pieces of an ag_origin */
    AG_GLOBAL_NEWBORN = AG_GLOBAL_ORIGIN + 9, /* 1 while moving the items of this update's births */
    AG_GLOBAL_BACK,                           /* ticks from the end of this step to the end of the update */
    AG_GLOBAL_LONGEST,                        /* ticks that this step may last */
    AG_GLOBAL_WAS_BALLISTIC, /* while adopting: 1 if the items were, and under which drag and gravity */
    AG_GLOBAL_OLD_DRAG,
    AG_GLOBAL_OLD_GRAVITY,
    AG_GLOBAL_REDUCES_FLASHING = AG_GLOBAL_OLD_GRAVITY + 3, /* 1 with reduced flashing */
    AG_GLOBAL_GROUPS,                                       /* the bits of the groups that the camera shows */
    AG_GLOBAL_MESH_RADIUS,
    AG_GLOBAL_UP_SIGN, /* -1 where the view's up points down the screen */
    AG_GLOBAL_RIGHT,
    AG_GLOBAL_UP = AG_GLOBAL_RIGHT + 3,
    AG_GLOBAL_EYE = AG_GLOBAL_UP + 3, /* a point with w = 1, or with w = 0 the way to a parallel camera */
    AG_GLOBAL_COUNT = AG_GLOBAL_EYE + 4
} ag_global;

static inline void ag_split_time(uint64_t time, ag_word *high, ag_word *low) {
    high->bits = (uint32_t)(time >> 24);
    low->bits = (uint32_t)time & 0xffffffu;
}

/* An item's exact age. Negative if its birth is yet to come. */
static inline ag_ticks ag_age(const ag_inputs *inputs, int row) {
    const ag_word *globals = ag_globals_of(inputs);
    ag_word highs = {globals[AG_GLOBAL_NOW_HIGH].bits - ag_at(inputs->columns[AG_COLUMN_BORN_HIGH], row).bits};
    int32_t lows = globals[AG_GLOBAL_NOW_LOW].whole - ag_at(inputs->columns[AG_COLUMN_BORN_LOW], row).whole;
    return (ag_ticks)highs.whole * 0x1000000 + lows;
}
