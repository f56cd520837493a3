/* What another tool says of one quantity: a range, perhaps changing over an item's life. */
#pragma once

#include <stdbool.h>

#define FRAME_RATE 60.0f
#define MOST_KEYS 96

/* Each component is drawn apart, once for each item. */
typedef struct range {
    float low[4], high[4];
    const char *formulas[2][4]; /* where not NULL, an expression in place of the low or the high number */
} range;

typedef enum change_kind {
    STEADY, /* stays at `from` */
    MOVING, /* leaves `from` at `velocity` a second, which gains `acceleration` */
    EASED,  /* goes from `from` to `to` over the life, along a cubic with `slopes` */
    KEYED   /* runs straight from key to key, and each item keeps its share of the way from low to high */
} change_kind;

typedef struct value_key {
    float at, low[4], high[4];
} value_key;

typedef struct value {
    int width;
    change_kind kind;
    range from, to, velocity, acceleration;
    float slopes[2];
    value_key keys[MOST_KEYS];
    int key_count;
    bool counts_frames; /* its keys lie at frames of age, and not at shares of the life */
    int streams[3];     /* of the random numbers that expressions have given its ranges; 0 until then */
} value;

/* A steady value between two lists of `width` numbers. */
value value_between(int width, const float *low, const float *high);
value value_of(float number);
value value_from(int width, range steady);

/* The components that `which` lists, such as "xy"; '0' stands for zero. */
value value_part(const value *whole, const char *which);

/* Multiplies one component, and then adds to it. Formulas are left as they are. */
void value_adjust(value *changed, int component, float factor, float added);

bool range_is_random(const range *of, int component);
bool range_has_formula(const range *of);
bool range_is_zero(const range *of);
bool value_has_formula(const value *of);
bool value_is_always(const value *of, float number);

/* Whether it is one plain number or vector, for all items at all ages. */
bool value_is_fixed(const value *of);
bool values_are_equal(const value *a, const value *b);

/* The middle of its range at the start of a life. */
float value_at_first(const value *of, int component);

/* Makes it KEYED, with as few of the samples as keep its shape. */
void value_set_keys(value *changed, const value_key *samples, int count);
