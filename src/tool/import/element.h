/* One element of the result, with each value in the shortest form that says it. */
#pragma once

#include "import/job.h"
#include "import/value.h"

#include <afterglow/tools.h>

typedef struct element {
    import_job *job;
    const char *where; /* of its notes */
    ag_kind kind;
    buffer text;         /* an object that is not yet closed */
    float life_frames;   /* above 0, what runs over a life runs over this many frames of age instead */
    bool counts_seconds; /* its times are given and written in seconds, and not in frames */
    int streams;         /* how many of its random numbers expressions have taken */
} element;

/* `parent` may be NULL. */
void element_open(element *opened, ag_kind kind, const char *name, const char *parent);

/* Adds it, with the comment of its notes so far, to a list that may hold others. */
void element_close(element *closed, buffer *list);

/* These continue it with a key. Numbers are held to the key's limits, and a default is left out. A colour is given
 * from 0 to 1. */
void put_value(element *into, const char *key, value *given);
void put_number(element *into, const char *key, float number);
void put_numbers(element *into, const char *key, int count, const float *numbers);
void put_word(element *into, const char *key, const char *word);
void put_json(element *into, const char *key, const char *json);
void put_binding(element *into, const char *key, const char *expression);

/* The value plus an expression, which may be empty. */
void put_sum(element *into, const char *key, value *given, const char *expression);

/* Adds the value as an expression that may be a term of a sum. It draws the same random numbers each time. */
void add_expression(element *of, value *given, buffer *out);

/* To four digits. */
void add_rounded(buffer *out, float number);
void add_frames(buffer *out, float frames);

/* A number, or a constructor of several. */
void add_vector(buffer *out, int width, const float *numbers);

/* `from` counted from 0 to 1 as an eased value's is, with those slopes. */
void add_eased(buffer *out, const char *from, const float slopes[2]);
