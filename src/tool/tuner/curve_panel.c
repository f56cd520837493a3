/* The dock's tab with room for one of the chosen element's curves. */
#include "kinds.h"
#include "tuner/tuner.h"

#include <math.h>
#include <stdio.h>

#define LIST_WIDTH 150.0f
#define MOST_CURVES 64

typedef struct found_curve {
    const ag_param_info *info;
    const ag_json *param;
    char name[64];
} found_curve;

typedef struct curve_list {
    found_curve all[MOST_CURVES];
    int count;
} curve_list;

/* The parameter may be a curve, or either end of its range. */
static void add_curves(curve_list *list, const ag_param_info *info, const ag_json *holder) {
    const ag_json *param = json_get(holder, info->name);
    const ag_json *places[] = {param, json_get(param, "min"), json_get(param, "max")};
    for (int i = 0; i < COUNT_OF(places) && list->count < MOST_CURVES; i++) {
        if (json_at(json_get(places[i], "keys"), 0)) {
            found_curve *found = &list->all[list->count++];
            *found = (found_curve){info, places[i], ""};
            snprintf(found->name, sizeof found->name, "%s%s%s", info->name, i ? " " : "", i ? places[i]->key : "");
        }
    }
}

static void find_curves(const ag_json *element, curve_list *list) {
    for (int i = 0; element && ag_param_at(i); i++) {
        const ag_param_info *info = ag_param_at(i);
        const ag_json *holder = info->list ? json_at(json_get(element, info->list), 0) : element;
        for (; holder && info->kinds >> kind_of(element) & 1; holder = info->list ? holder->next : NULL) {
            add_curves(list, info, holder);
        }
    }
}

void curve_panel(tuner *t, ui_rect rect) {
    curve_list list = {0};
    find_curves(chosen_element(t), &list);
    if (list.count == 0) {
        ui_begin_panel("curves", rect, UI_PANEL);
        ui_paragraph(UI_DIM, "The chosen element has no curve. The menu at the end of a parameter's row makes one.");
        ui_end_panel();
        return;
    }
    const found_curve *shown = list.all;
    for (int i = 0; i < list.count; i++) {
        shown = is_chosen_curve(t, list.all[i].param) ? &list.all[i] : shown;
    }
    float left = fminf(LIST_WIDTH, rect.width / 3);
    ui_begin_panel("curves", (ui_rect){rect.x, rect.y, left, rect.height}, UI_PANEL);
    for (int i = 0; i < list.count; i++) {
        ui_push_index(i);
        if (ui_row(list.all[i].name, list.all[i].name, "", 0, shown == &list.all[i])) {
            choose_curve(t, list.all[i].param);
        }
        ui_pop();
    }
    ui_end_panel();
    ui_begin_panel("large", (ui_rect){rect.x + left, rect.y, rect.width - left, rect.height}, UI_PANEL);
    curve_widget(t, shown->info, shown->param, fmaxf(40, ui_room_below() - ROW_BUTTON));
    ui_end_panel();
}
