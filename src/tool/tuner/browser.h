/* What the browser keeps from frame to frame, and its calls. */
#pragma once

#include "json_edit.h"
#include "tuner/ui.h"

struct tuner;

typedef struct browser_state {
    int unused;
} browser_state;

void browser_panel(struct tuner *t, ui_rect rect);

/* A texture's, a sheet's or a mesh's row in the inspector. */
void asset_widget(struct tuner *t, const ag_json *element, const ag_param_info *info);
void take_dropped_file(struct tuner *t, const char *path);
void free_browser(struct tuner *t);
