/* The operations that programs run over columns of numbers. */
#ifndef AG_FORMULA_OPS_H
#define AG_FORMULA_OPS_H

#include "base/compiler.h"
#include "base/word.h"

typedef enum ag_op {
    /* Leaves, which a program binds to data. */
    AG_OP_CONSTANT,
    AG_OP_GLOBAL,   /* one value for the run */
    AG_OP_INSTANCE, /* a word of the instance */
    AG_OP_EMITTER,  /* a word of the instance's state for this element */
    AG_OP_EPOCH,    /* the whole epochs of one of the element's clocks, in seconds; clock 0 is its `time` */
    AG_OP_CLOCK,    /* the rest of that clock */
    AG_OP_CYCLE,    /* clock 0, modulo a period that is exact in ticks */
    AG_OP_COLUMN,   /* a word of the item */
    AG_OP_SHARED,   /* a value that was worked out once for the item's instance */

    /* Arithmetic on a, b, c and d. A truth is 1 or 0. */
    AG_OP_ADD,
    AG_OP_SUB,
    AG_OP_MUL,
    AG_OP_DIV,
    AG_OP_SHARE,   /* a / b, from 0 to 1 */
    AG_OP_MUL_ADD, /* a * b + c, rounded twice */
    AG_OP_MIN,
    AG_OP_MAX,
    AG_OP_CLAMP, /* min(max(a, b), c) */
    AG_OP_ABS,
    AG_OP_FLOOR,
    AG_OP_SQRT,
    AG_OP_LESS,
    AG_OP_EQUAL,
    AG_OP_SELECT, /* a != 0 ? b : c */
    AG_OP_FINITE, /* a, or 0 if a is infinite or NaN */
    AG_OP_SIN,    /* of a in turns */
    AG_OP_COS,
    AG_OP_ATAN2, /* of y = a and x = b, in turns; 0 at the origin */
    AG_OP_EXP2,  /* infinite past 2^128 */
    AG_OP_LOG2,  /* 0 unless a is above 0 */
    AG_OP_NOISE, /* smooth, from -1 to 1, at the point a, b, c, with features about 1 apart */

    /* On the bits of words. */
    AG_OP_RANDOM, /* from 0 up to 1, by the bits of a and b */
    AG_OP_AND,
    AG_OP_OR,
    AG_OP_TO_REAL,
    AG_OP_BYTES, /* a, b, c and d, each from 0 to 1, as four bytes */

    /* On times. */
    AG_OP_AGE,   /* ticks from the split time a, b to the split time c, d */
    AG_OP_TICKS, /* a seconds in ticks, exact on frames of b's bits ticks */
    AG_OP_PHASE, /* a * b, less the nearest multiple of c, with no rounding on the way */

    /* On a table. An index is a word's bits. */
    AG_OP_INDEX,   /* the whole part of a, within the table */
    AG_OP_SEARCH,  /* the last entry that is at most a, or the first */
    AG_OP_LOOKUP,  /* table[a] */
    AG_OP_BETWEEN, /* (b - table[a]) * second[a], from 0 to 1; `second` follows the table */
    AG_OP_RAMP,    /* table[a] + b * second[a] */
    AG_OP_TINT     /* the bytes of four such ramps, whose tables follow one another; the last is times c */
} ag_op;

/* AG_OP_NOISE repeats after this distance along each axis. */
#define AG_NOISE_PERIOD 4096

/* Kernels take up to this many rows at a time, so columns can be read and written this far past their end. */
#define AG_WIDEST 32

/* Tables are read eight words at a time. */
static inline int ag_table_stride(int size) {
    return (size + 7) / 8 * 8;
}

#endif
