/* The names that an expression can hold: its own words, swizzles, registers and constants. */
#pragma once

#include <afterglow/tools.h>

/* The names that stand for parts of the registers. */
typedef struct ag_constant_list {
    const ag_constant_info *data;
    int count;
} ag_constant_list;

/* Returns how many components the letters name, or 0 if they are not a swizzle. */
int ag_read_swizzle(const char *letters, int indices[4]);

/* Reads "c3" or "c3.zw": neighbouring components, in order. */
bool ag_parse_register(const char *text, int *first, int *count);

/* Whether a constant cannot have this name. */
bool ag_is_reserved_name(const char *name);

/* The constant of that name, or NULL. */
const ag_constant_info *ag_named_constant(ag_constant_list constants, const char *name);

/* The better suggestion for `word` of the constants and `best`, which may be NULL. */
const char *ag_nearest_constant(ag_constant_list constants, const char *word, const char *best);

/* The same of the words that every expression knows, such as `time`. */
const char *ag_nearest_variable(const char *word, const char *best);
