/* An effect as its file describes it: checked, complete with defaults, and never changed. */
#ifndef AG_EFFECT_EFFECT_H
#define AG_EFFECT_EFFECT_H

#include "base/clock.h"
#include "base/memory.h"
#include "effect/params.h"

#define AG_COMPONENT_COUNT 40 /* of all the registers */
#define AG_MAX_ELEMENTS 4096
#define AG_MAX_KEYS 4096
#define AG_MAX_SUB_EMITTER_DEPTH 8

// clang-format off
typedef enum ag_base { AG_BASE_DEFAULT, AG_BASE_VALUE, AG_BASE_RANGE, AG_BASE_CURVE } ag_base;
typedef enum ag_over { AG_OVER_LIFE, AG_OVER_TIME, AG_OVER_REGISTER } ag_over;
typedef enum ag_mode { AG_MODE_ADD, AG_MODE_MULTIPLY, AG_MODE_REPLACE } ag_mode;
/* Indices of ag_vocabulary.eases. From AG_EASE_FAMILIES on they come in threes: in, out, in and out. */
enum { AG_EASE_LINEAR, AG_EASE_STEP, AG_EASE_SMOOTH, AG_EASE_FAMILIES };
// clang-format on

/* Times, here and in values, are ag_seconds() of their ticks. */
typedef struct ag_key {
    float at;
    float value[4];
} ag_key;

typedef struct ag_param {
    const ag_param_info *info; /* NULL if the element's kind lacks it */
    int entry;                 /* its place in a list, such as `bursts`; else 0 */
    bool written;
    ag_base base;
    float value[4]; /* the default, the value or the range's `min`; a size has both its components */
    float max[4];
    const ag_key *keys; /* in order of `at`; two may share one, for a jump */
    int key_count;
    ag_over over;
    int over_component;
    int ease;
    bool loop;        /* the curve repeats from 0 to its last key */
    const char *bind; /* an expression that has passed ag_expression_build, or NULL */
    ag_mode mode;
    bool latch;
    int choice;       /* of a flag or a choice; a list's length */
    const char *text; /* a name, or an asset's name as written; else NULL */
    ag_asset asset;   /* held for as long as the effect */
} ag_param;

typedef struct ag_element_def {
    const char *name;
    ag_kind kind;
    ag_param params[AG_PARAM_COUNT];
    ag_param (*bursts)[AG_BURST_PARAM_COUNT];
    ag_param (*planes)[AG_PLANE_PARAM_COUNT];
    int parent; /* an element's index, or -1 */
    int depth;  /* how many parents are above it */
} ag_element_def;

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
    ag_element_def *elements;
    int element_count;
} ag_effect_def;

#endif
