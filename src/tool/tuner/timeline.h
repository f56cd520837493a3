/* What the timeline keeps from frame to frame, and its calls. */
#pragma once

#include "json_edit.h"
#include "tuner/ui.h"

struct tuner;

typedef struct timeline_state {
    int unused;
} timeline_state;

void transport_panel(struct tuner *t, ui_rect rect);
void timeline_panel(struct tuner *t, ui_rect rect);
