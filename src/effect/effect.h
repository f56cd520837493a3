/* An effect as its file describes it: checked, and never changed. */
#pragma once

#include "base/clock.h"
#include "base/memory.h"
#include "effect/params.h"
#include "formula/curve.h"
#include "formula/expression.h"

#define AG_COMPONENT_COUNT 40 /* of all the registers */
#define AG_MAX_ELEMENTS 4096
#define AG_MAX_KEYS 4096
#define AG_MAX_DEPTH 32 /* of parents above an element, through all files */

// clang-format off
typedef enum ag_base { AG_BASE_DEFAULT, AG_BASE_VALUE, AG_BASE_RANGE, AG_BASE_CURVE } ag_base;
typedef enum ag_over { AG_OVER_LIFE, AG_OVER_TIME, AG_OVER_AGE, AG_OVER_REGISTER } ag_over;
// clang-format on

/* One key of an element, as read. A parameter has a `base`, which a binding may then meet in some `mode`; binding.h
 * turns that into terms. A setting has only `choice`, `value` or `text`. Times are ag_seconds() of their ticks. */
typedef struct ag_param {
    const ag_param_info *info; /* NULL if the element's kind lacks it */
    float value[4];            /* the default, the value or the range's `min`; a size has both its components */
    float max[4];
    const struct ag_param *ends; /* of a range with a curve for either end: both, in place of those two; else NULL */
    ag_curve curve;
    const char *bind;   /* an expression that has passed ag_expression_build, or NULL */
    const char *text;   /* a name, or an asset's name as written; else NULL */
    ag_asset asset;     /* held for as long as the effect */
    int choice;         /* of a flag or a choice */
    int entry;          /* its place in a list, such as `bursts`; else 0 */
    int entry_count;    /* of a list */
    int over_component; /* of the registers, with AG_OVER_REGISTER */
    uint8_t over;       /* an ag_over: what the curve runs over */
    uint8_t base, mode; /* an ag_base and an ag_mode */
    bool written : 1, latch : 1;
    bool loop : 1; /* the curve repeats from 0 to its last key */
} ag_param;

/* One key of `set`. */
typedef struct ag_setter {
    ag_param param;
    int first, count; /* the nested effect's register components that it gives */
} ag_setter;

/* An element keeps only the keys that its file writes, since games load many effects. */
typedef struct ag_element_def {
    const char *name;
    ag_kind kind;
    ag_param *params; /* the first is all zeros, and stands for those that are left out */
    int param_count;
    uint8_t places[AG_FIRST_ENTRY_PARAM];  /* by id, among those */
    uint8_t choices[AG_FIRST_ENTRY_PARAM]; /* by id, of flags and choices, with the defaults filled in */
    ag_param *entries[AG_PARAM_COUNT - AG_FIRST_ENTRY_PARAM];
    int parent;                                         /* an element's index, or -1 */
    int depth;                                          /* how many parents are above it in its file */
    int follows_rotation, follows_scale, follows_color; /* choices of `follow`, with the defaults filled in */
    bool lets_go;    /* of its parent's particle as it is born, as a sub-emitter or a trail does */
    bool never_ends; /* until it is stopped */
    bool uses_index;
    struct ag_effect_def *nested; /* the file of an `effect`, which it owns */
    ag_setter *setters;           /* as many as the `entry_count` of its `set` */
} ag_element_def;

/* One version of an effect file. It holds no programs and nothing that plays; a reload reads a new one beside it. */
typedef struct ag_effect_def {
    ag_arena arena; /* holds all that this points to */
    const char *name;
    uint32_t text_hash;
    int dimensions;
    float frame_rate;
    ag_ticks frame;
    ag_constant_info *constants;
    int constant_count;
    float registers[AG_COMPONENT_COUNT]; /* the constants' defaults */
    uint64_t points;                     /* the register components that it reads as places in the world */
    ag_element_def *elements;
    int element_count;
    int total_count; /* with the elements of nested effects */
    int depth;       /* of the deepest of all those */
} ag_effect_def;

/* A key as the file writes it, or all zeros. */
static inline const ag_param *ag_written(const ag_element_def *element, ag_param_id id) {
    AG_ASSERT(id < AG_FIRST_ENTRY_PARAM);
    return &element->params[element->places[id]];
}

/* For a key of a list's entries, such as AG_BURST_TIME: one for each, with the defaults filled in; or NULL. */
static inline const ag_param *ag_entries(const ag_element_def *element, ag_param_id id) {
    AG_ASSERT(id >= AG_FIRST_ENTRY_PARAM);
    return element->entries[id - AG_FIRST_ENTRY_PARAM];
}

/* A key that the file leaves out. */
ag_param ag_default_param(const ag_effect_def *effect, const ag_param_info *info, int entry);

/* A key as the file writes it, or else its default. Its `info` is NULL if the element's kind lacks it. */
ag_param ag_param_of(const ag_effect_def *effect, const ag_element_def *element, ag_param_id id);

/* The same for all of them, by id. Code that is shared between kinds can then ask for any. */
void ag_get_params(const ag_effect_def *effect, const ag_element_def *element, ag_param params[AG_FIRST_ENTRY_PARAM]);

/* Whether it can be anything but 0. */
static inline bool ag_is_used(const ag_param *param) {
    return param->bind || param->base == AG_BASE_RANGE || param->base == AG_BASE_CURVE || param->value[0] != 0;
}

/* Whether it can follow another part of the pose than the first. */
static inline bool ag_has_part(const ag_element_def *element) {
    return ag_is_used(ag_written(element, AG_PART));
}

/* Whether a ring has a third circle. */
static inline bool ag_has_middle(const ag_element_def *element) {
    return ag_written(element, AG_MIDDLE)->written || ag_written(element, AG_MIDDLE_COLOR)->written;
}

static inline ag_constant_list ag_constants_of(const ag_effect_def *effect) {
    return (ag_constant_list){effect->constants, effect->constant_count};
}
