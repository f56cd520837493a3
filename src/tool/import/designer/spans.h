/* Particle Designer's random values, which may pass a key's limits, as those of an element. */
#pragma once

#include "import/element.h"

/* Drawn evenly, once for each particle. */
typedef struct span {
    float low, high;
} span;

/* Goes steadily over a particle's life, between two ends that are drawn apart. */
typedef struct change {
    span from, to;
    bool is_steady; /* one draw serves for both */
    float least, most;
    bool holds_ends; /* to those limits; otherwise only what lies between the ends is held */
} change;

float middle_of(span given);
float width_of(span given);
span negated(span given);
span shifted(span given, float by);
bool is_always(span given, float number);

/* To three digits, but to no less than units and no more than thousandths. */
float rounded(float number);

/* These continue the element with a key, rounded. */
void put_rounded(element *into, const char *key, int count, const float *numbers);
void put_span(element *into, const char *key, span given);

/* One number, or the three channels of a colour. */
void put_change(element *into, const char *key, const change *parts, int count);

/* These add an expression, with random numbers of its own. */
void add_span(element *of, span given, buffer *out);
void add_change(element *of, const change *parts, int count, buffer *out);
