/* What a figure needs done to its pixels, as GLSL statements. */
#pragma once

#include "import/effekseer/node.h"

/* Start from zero. Its `params` are a window's corner, a clock, and the threshold of an alpha cutoff. */
typedef struct snippet {
    buffer reading;  /* sets `at`, where the texture is then read */
    buffer painting; /* changes `color` */
    bool is_shifted; /* `reading` has a `shift`, which moves that */
    bool has_layers;

    value corner, threshold; /* each has no width until it is taken */
    buffer corner_offset;    /* an expression */
    bool has_clock;
    bool are_params_taken; /* all four, for something else */
} snippet;

/* The seconds for which an item's texture has moved. A ribbon's moves as one. */
const char *clock_of(const element *of);

/* Adds a number that GLSL takes for a float. */
void add_glsl_number(buffer *out, float number);

/* Writes its file and its keys, unless it has nothing to do. */
void put_snippet(const node *of, element *into, snippet *pixels);
void snippet_free(snippet *pixels);
