/* Particle Designer's random values, each written in the shortest form that says the same. */
#pragma once

#include "buffer.h"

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

/* The keys of an element, so far. */
typedef struct element_text {
    buffer *out;
    int draws; /* how many random numbers its expressions have taken */
} element_text;

float middle_of(span value);
float width_of(span value);
span negated(span value);
span shifted(span value, float by);
bool is_always(span value, float number);

/* To three digits, but to no less than units and no more than thousandths. */
float rounded(float value);

/* These continue the element with a key. The last two leave it out if it is always `usual`. */
void write_numbers(element_text *text, const char *key, const float *values, int count);
void write_word(element_text *text, const char *key, const char *word);
void write_binding(element_text *text, const char *key, const char *expression);
void write_span(element_text *text, const char *key, span value, float usual);

/* One number, or the three channels of a colour. */
void write_change(element_text *text, const char *key, const change *parts, int count, float usual);

/* These add an expression. */
void add_draw(element_text *text, span value, buffer *out);
void add_change(element_text *text, const change *parts, int count, buffer *out);
