/* What the outline keeps from frame to frame, and its calls. */
#pragma once

#include "json_edit.h"
#include "tuner/ui.h"

struct tuner;

typedef struct outline_state {
    buffer path;   /* of the file that the folds are for */
    buffer folded; /* the names of the elements whose children are hidden, each as a JSON string */
    int revealed;  /* the index of the element that was last brought into sight, plus 1 */
    int grabbed;   /* that of the element which the mouse went down on, plus 1 */
    bool dragging;
    float resting; /* seconds since the mouse moved */

    buffer under;    /* the name of the parent of what is being added; empty for none */
    buffer *gallery; /* its effects' paths */
    int gallery_count, gallery_index;
    json_text presets, source; /* `source` is the gallery's effect whose elements are on offer */
} outline_state;

/* outline.c */
void outline_panel(struct tuner *t, ui_rect rect);
void outline_shortcut(struct tuner *t, int key); /* when nothing is being typed */
void free_outline(struct tuner *t);

/* tree.c: the list begins at `top`, and a drop on `effect_row` takes a parent away. True on a right click */
bool element_tree(struct tuner *t, float top, ui_rect effect_row);

/* add_menu.c: `under` may be NULL */
void open_add_menu(struct tuner *t, const ag_json *under);
void add_menus(struct tuner *t);
void paste_and_choose(struct tuner *t, const char *text, const char *under, int index);

/* kind_mark.c: about 12 points across, around that place */
uint32_t color_of_kind(ag_kind kind);
void kind_mark(ag_kind kind, float x, float y);
