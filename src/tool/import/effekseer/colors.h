/* Colours and fades. */
#pragma once

#include "import/effekseer/node.h"

typedef struct color {
    value channels;
    bool is_hsv;
} color;

/* One of the kinds of colour, as the editor has stored it since 1.7 in `group`, and before that in the figure's
 * settings as `name`, NAME_Fixed and so on. `alpha` is the default. */
color read_color(const node *of, const char *group, const char *name, float alpha);
value read_plain_color(const xml *source);
void add_color_formula(element *of, color *given, buffer *out);
void put_color(element *into, const char *key, color *given);

/* Whether a node's fade or colour leaves nothing to see at the end of its life. */
bool ends_unseen(const node *of);

/* The frames for which it stays after its end, to fade out. */
float fade_after_life(const node *of);

/* The node's colour, where its figure has one for all of it, and its fades. */
void put_paint(const node *of, element *into);

/* The colour that a ring or a track passes on to its children. */
void put_middle_color(const node *of, element *into);
