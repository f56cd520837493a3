/* What the view's handles keeps from frame to frame, and its calls. */
#pragma once

#include "json_edit.h"
#include "tuner/ui.h"

struct tuner;

typedef struct handles_state {
    int unused;
} handles_state;

void handles_shortcut(struct tuner *t, int key); /* when nothing is being typed */
