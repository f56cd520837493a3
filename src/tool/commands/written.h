/* What can be told of an element's keys from its text alone. `keys`, `choices` and `names` are lists of words, with a
 * space between each two. */
#pragma once

#include <afterglow/tools.h>

typedef void idle_key_fn(void *user, const ag_json *key, const char *why);

/* An element, or an entry of one of its lists. */
typedef struct holder {
    const ag_json *object;
    const ag_effect_info *effect;
    idle_key_fn *tell;
    void *user;
    ag_kind kind;
    const struct holder *element; /* for an entry */
} holder;

/* The least and the most that any component of a value can be. */
typedef struct span {
    double low, high;
} span;

/* Bit n stands for component n. */
typedef enum axes {
    AXES_XY = 3,
    AXIS_Z = 4,
    ALL_AXES = 15
} axes;

bool is_among(const char *word, const char *words);
const ag_param_info *row_of(const holder *h, const char *key);
bool has(const holder *h, const char *keys);
bool is(const holder *h, const char *setting, const char *choices);

bool is_zero(span value);
span base_span(const holder *h, const ag_param_info *row, axes wanted);
span span_of(const holder *h, const char *key); /* a key that the kind lacks is 0 */

/* Whether any of the keys, whose defaults are 0, can be anything else. */
bool uses(const holder *h, const char *keys);
bool uses_axes(const holder *h, const char *keys, axes wanted);

/* Whether an expression names any of these variables. */
bool mentions(const char *expression, const char *names);

bool find_parent(const holder *h, holder *parent);
bool has_child(const holder *h);
