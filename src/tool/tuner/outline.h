/* What the outline keeps from frame to frame, and its calls. */
#pragma once

#include "json_edit.h"
#include "tuner/ui.h"

struct tuner;

typedef struct outline_state {
    int unused;
} outline_state;

void outline_panel(struct tuner *t, ui_rect rect);
void outline_shortcut(struct tuner *t, int key); /* when nothing is being typed */
void free_outline(struct tuner *t);
