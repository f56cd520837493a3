/* One row of the parameter table as widgets: its base, its binding and its menu. */
#include "effect_text.h"
#include "kinds.h"
#include "tuner/edits.h"
#include "tuner/family.h"
#include "tuner/tuner.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define RESOLVED_WIDTH 88.0f
#define BUTTONS (2 * ROW_BUTTON) /* the room at a row's end */

static bool is_setting(const ag_param_info *info) {
    return info->when == AG_WHEN_LOAD;
}

static bool is_parent(const ag_param_info *info) {
    return strcmp(info->name, "parent") == 0;
}

/* Lists the constants, and returns the one that is clicked. */
static const char *constant_items(const tuner *t, const char *current, bool single_only) {
    ag_effect_info effect = scene_effect_info(&t->scene);
    const char *chosen = NULL;
    for (int i = 0; i < effect.constant_count; i++) {
        const char *name = effect.constants[i].name;
        if ((!single_only || effect.constants[i].count == 1) && ui_menu_item(name, strcmp(name, current) == 0)) {
            chosen = name;
        }
    }
    return chosen;
}

static void over_widget(tuner *t, const ag_json *param, float width) {
    const char *current = json_string(param, "over", "life");
    char text[160];
    snprintf(text, sizeof text, "over %s", current);
    if (ui_begin_combo("over", text, width)) {
        const char *chosen = ui_menu_item("life", strcmp(current, "life") == 0) ? "life" : NULL;
        chosen = ui_menu_item("age", strcmp(current, "age") == 0) ? "age" : chosen;
        chosen = ui_menu_item("time", strcmp(current, "time") == 0) ? "time" : chosen;
        const char *constant = constant_items(t, current, true);
        if (constant || chosen) {
            set_over(&t->file.draft, param, constant ? constant : chosen);
        }
        ui_end_popup();
    }
}

static slot value_slot(const ag_json *holder, const ag_param_info *info) {
    const ag_json *param = json_get(holder, info->name);
    return json_is(param, AG_JSON_OBJECT) ? slot_in(param, "value") : slot_in(holder, info->name);
}

/* `curve` is a parameter, or an end of its range. */
static void curve_settings(tuner *t, const ag_json *curve, float half) {
    over_widget(t, curve, half);
    ui_same_line();
    slot ease = slot_in(curve, "ease");
    choice_widget(t, ease, ag_get_vocabulary()->eases, json_is(ease.written, AG_JSON_ARRAY) ? "slopes" : "linear",
                  half);
}

static float half_of_room(void) {
    return fmaxf(8, (ui_room() - BUTTONS - UI_GAP) / 2);
}

/* A range between two plain numbers must rise. */
static void push_other_end(tuner *t, const ag_param_info *info, slot end) {
    const ag_json *range = json_find(&t->file.draft, end.holder), *min = json_get(range, "min"),
                  *max = json_get(range, "max");
    const ag_json *moved = json_get(range, end.key);
    if (min && max && !min->child && !max->child && info->type != AG_TYPE_COLOR &&
        number_of(t, moved) != number_of(t, end.written) && number_of(t, min) > number_of(t, max)) {
        buffer text = {0};
        json_copy(&t->file.draft, moved, &text);
        json_replace(&t->file.draft, moved == min ? max : min, text.data);
        buffer_free(&text);
    }
}

static void end_widget(tuner *t, const ag_param_info *info, slot end, float width) {
    if (json_is(end.written, AG_JSON_OBJECT)) {
        ui_label(UI_DIM, info->type == AG_TYPE_COLOR ? "a gradient" : "a curve", width);
    } else {
        value_widget(t, end.key, info, end, width);
        push_other_end(t, info, end);
    }
    ui_tip("Each item draws a value between the two ends.");
}

static void base_widget(tuner *t, const ag_json *holder, const ag_param_info *info) {
    const ag_json *param = json_get(holder, info->name);
    float half = half_of_room();
    if (base_of(param) == BASE_CURVE) {
        curve_settings(t, param, half);
    } else if (base_of(param) == BASE_RANGE) {
        end_widget(t, info, slot_in(param, "min"), half);
        ui_same_line();
        end_widget(t, info, slot_in(param, "max"), half);
    } else {
        value_widget(t, "value", info, value_slot(holder, info), -BUTTONS);
    }
}

static void add_entry(tuner *t, const ag_json *holder, const ag_param_info *list) {
    buffer text = {0};
    for (int i = 0, written = 0; ag_param_at(i) && written < 2; i++) {
        const ag_param_info *info = ag_param_at(i);
        if (info->list && strcmp(info->list, list->name) == 0 && !info->initial_text) {
            buffer_format(&text, "%s \"%s\": ", written++ ? "," : "{", info->name);
            add_default(info, &text);
        }
    }
    buffer_add(&text, text.size > 0 ? " }" : "{}");
    if (!json_get(holder, list->name)) {
        json_set(&t->file.draft, holder, list->name, "[]");
    }
    json_insert(&t->file.draft, json_get(json_find(&t->file.draft, holder), list->name), INT32_MAX, NULL, text.data);
    buffer_free(&text);
}

static void setting_widget(tuner *t, const ag_json *holder, const ag_param_info *info) {
    slot place = slot_in(holder, info->name);
    if (lacks_parent_for(t, holder, info)) {
        ui_label(UI_DIM, strcmp(info->name, "on") == 0 ? "needs particles as its parent" : "needs a parent",
                 -ROW_BUTTON);
    } else if (info->type == AG_TYPE_OBJECT) {
        ui_label(UI_DIM, "", -ROW_BUTTON);
    } else if (info->type == AG_TYPE_EFFECT_FILE) {
        nested_file_widget(t, holder);
    } else if (info->type == AG_TYPE_CONSTANTS) {
        add_setter_widget(t, holder, -ROW_BUTTON);
    } else if (info->type == AG_TYPE_FLAG) {
        flag_widget(t, place, info->initial[0] > 0);
    } else if (info->type == AG_TYPE_CHOICE) {
        choice_widget(t, place, info->choices, info->choices[(int)info->initial[0]], -BUTTONS / 2);
    } else if (info->type == AG_TYPE_GRID) {
        value_widget(t, "value", info, place, -BUTTONS / 2);
    } else if (info->type == AG_TYPE_LIST) {
        if (ui_button("add", "+ Add", -BUTTONS / 2, false)) {
            add_entry(t, holder, info);
        }
    } else if (is_parent(info)) {
        parent_widget(t, holder, -ROW_BUTTON);
    } else if (info->type == AG_TYPE_TEXTURE || info->type == AG_TYPE_SHEET || info->type == AG_TYPE_MESH) {
        asset_widget(t, holder, info);
    } else if (strcmp(info->name, "animation") == 0) {
        animation_widget(t, holder, info);
    } else {
        text_widget(t, place, info->initial_text ? info->initial_text : "none", -ROW_BUTTON);
    }
}

static void toggle_item(tuner *t, const ag_json *param, const char *text, const char *key) {
    bool on = json_get(param, key) && json_get(param, key)->number > 0;
    if (ui_menu_item(text, on)) {
        if (on) {
            json_unset(&t->file.draft, param, key);
        } else {
            json_set(&t->file.draft, param, key, "true");
        }
    }
}

static void bind_menu(tuner *t, const ag_json *holder, const ag_param_info *info) {
    const ag_json *param = json_get(holder, info->name);
    const char *current = json_string(param, "bind", "");
    if (ui_button("link", "\u0192", UI_ROW, *current != '\0')) {
        ui_open_popup("link");
    }
    ui_tip("Bind to a constant or an expression");
    if (ui_begin_popup("link")) {
        ui_text(UI_DIM, "Bind to");
        const char *chosen = constant_items(t, current, false);
        if (!*current && ui_menu_item("An expression", false)) {
            chosen = "1";
            t->new_binding = info->name;
        }
        if (chosen) {
            bind_param(&t->file.draft, holder, info, chosen);
        }
        if (*current && info->when == AG_WHEN_LIVE && !facts_of(kind_of(chosen_element(t))).has_no_items) {
            toggle_item(t, param, "Latch at birth", "latch");
        }
        if (*current && ui_menu_item("Unbind", false)) {
            unbind_param(&t->file.draft, holder, info);
        }
        ui_end_popup();
    }
}

static void form_items(tuner *t, const ag_json *holder, const ag_param_info *info) {
    const ag_json *param = json_get(holder, info->name);
    const char *names[] = {NULL, "One value", "Random range", info->type == AG_TYPE_COLOR ? "Gradient" : "Curve"};
    for (base form = BASE_VALUE; form <= last_base(info); form++) {
        if (ui_menu_item(names[form], base_of(param) == form) && base_of(param) != form) {
            set_base(&t->file.draft, holder, info, form);
        }
    }
    for (int i = 0; i < 2 && last_base(info) == BASE_CURVE; i++) {
        const ag_json *end = json_get(param, i == 0 ? "min" : "max");
        if (end && ui_menu_item(i == 0 ? "Min is a curve" : "Max is a curve", json_is(end, AG_JSON_OBJECT))) {
            switch_range_end(&t->file.draft, end, info);
        }
    }
    slot place = value_slot(holder, info);
    if (info->type == AG_TYPE_TIME && place.written &&
        ui_menu_item("Count in frames", json_is(place.written, AG_JSON_STRING))) {
        switch_time_unit(t, place.written);
    }
    bool pair = json_is(place.written, AG_JSON_ARRAY);
    if (info->type == AG_TYPE_SIZE && base_of(param) <= BASE_VALUE && ui_menu_item("Separate x and y", pair)) {
        float value[4];
        components_of(t, info, place.written, value);
        if (pair) {
            write_number(t, place, value[0], false);
        } else {
            write_value(t, place, info, value, 2);
        }
    }
    if (is_over_seconds(param)) {
        toggle_item(t, param, "Loop the curve", "loop");
    }
}

static void row_menu(tuner *t, const ag_json *holder, const ag_param_info *info) {
    const ag_json *param = json_get(holder, info->name);
    if (is_setting(info)) {
        bool clicked = reset_button(param != NULL);
        if (clicked && is_parent(info)) {
            set_parent(&t->file.draft, holder, NULL);
        } else if (clicked) {
            json_remove(&t->file.draft, param);
        }
    } else if (ui_begin_combo("menu", "", UI_ROW)) {
        form_items(t, holder, info);
        if (param && ui_menu_item("Back to the default", false)) {
            json_remove(&t->file.draft, param);
        }
        ui_end_popup();
    }
}

static void curved_end_rows(tuner *t, const ag_param_info *info, const ag_json *end) {
    if (!json_is(end, AG_JSON_OBJECT)) {
        return;
    }
    ui_push(end->key);
    ui_label(UI_DIM, end->key, LABEL_WIDTH - ROW_INDENT - UI_GAP);
    ui_same_line();
    curve_settings(t, end, half_of_room());
    if (is_over_seconds(end)) {
        ui_column(-UI_ROW);
        if (ui_begin_combo("menu", "", UI_ROW)) {
            toggle_item(t, end, "Loop the curve", "loop");
            ui_end_popup();
        }
    }
    curve_widget(t, info, end, 0);
    ui_pop();
}

static void resolved_value(tuner *t, const ag_param_info *info, int entry) {
    ag_param_state state;
    int element = played_index(&t->scene, json_string(chosen_element(t), "name", ""));
    if (t->mistake.status != AG_OK ||
        !ag_inspect_param(t->scene.world, t->scene.instance, element, info, entry, &state)) {
        ui_label(UI_DIM, "", 0);
        return;
    }
    buffer text = {0};
    float unused[4];
    if (info->type == AG_TYPE_COLOR) {
        buffer_format(&text, "#%08x", pack_color(state.value));
    } else {
        for (int i = 0, count = components_of(t, info, NULL, unused); i < count; i++) {
            buffer_format(&text, count > 1 ? "%s%.3g" : "%s%.4g", i > 0 ? ", " : "= ", state.value[i]);
        }
    }
    ui_label(UI_BOUND, text.data, 0);
    ui_tip(text.data);
    buffer_free(&text);
}

static void binding_row(tuner *t, const ag_json *holder, const ag_param_info *info, int entry) {
    const ag_json *param = json_get(holder, info->name);
    choice_widget(t, slot_in(param, "mode"), ag_get_vocabulary()->modes, "", LABEL_WIDTH - ROW_INDENT - UI_GAP);
    ui_same_line();
    const char *expression = json_string(param, "bind", "");
    /* A long one gets the whole of a line. */
    bool is_wide = ui_text_width(expression) > ui_room() - RESOLVED_WIDTH - 28;
    if (is_wide) {
        resolved_value(t, info, entry);
    }
    if (t->new_binding == info->name && !ui_has_popup()) {
        t->new_binding = NULL;
        ui_focus_next();
    }
    const char *typed = expression_field(t, "bind", expression, is_wide ? 0 : -RESOLVED_WIDTH);
    if (typed && *typed) {
        bind_param(&t->file.draft, holder, info, typed);
    } else if (typed) {
        unbind_param(&t->file.draft, holder, info);
    }
    if (!is_wide) {
        ui_same_line();
        resolved_value(t, info, entry);
    }
}

static void entry_rows(tuner *t, const ag_json *entry, int index) {
    char title[64];
    snprintf(title, sizeof title, "%s[%d]", entry->parent->key, index);
    ui_push_index(index);
    ui_label(UI_DIM, title, -BUTTONS / 2);
    ui_same_line();
    if (ui_button("remove", "\u00d7", UI_ROW, false)) {
        json_remove(&t->file.draft, entry->parent->count > 1 ? entry : entry->parent);
    }
    for (int i = 0; ag_param_at(i); i++) {
        if (ag_param_at(i)->list && strcmp(ag_param_at(i)->list, entry->parent->key) == 0) {
            param_row(t, entry, ag_param_at(i), index);
        }
    }
    ui_pop();
}

void param_row(tuner *t, const ag_json *holder, const ag_param_info *info, int entry) {
    static const char *const timings[] = {"", "", "\n\nRead when an item is born.",
                                          "\n\nLive: it changes existing items.", ""};
    const ag_json *param = json_get(holder, info->name);
    char help[400];
    snprintf(help, sizeof help, "%s: %s%s", info->name, info->help, timings[info->when]);
    ui_push(info->name);
    ui_label(!is_setting(info) && json_get(param, "bind") ? UI_BOUND
             : param                                      ? UI_TEXT
                                                          : UI_DIM,
             info->name, LABEL_WIDTH - UI_GAP);
    ui_tip(help);
    ui_same_line();
    if (is_setting(info)) {
        setting_widget(t, holder, info);
    } else {
        base_widget(t, holder, info);
        ui_column(UI_GAP - BUTTONS);
        bind_menu(t, holder, info);
    }
    if (info->type != AG_TYPE_EFFECT_FILE) { /* which has no default */
        ui_column(-UI_ROW);
        row_menu(t, holder, info);
    }

    ui_indent(ROW_INDENT);
    if (info->type == AG_TYPE_OBJECT) {
        follow_rows(t, holder, info);
    } else if (info->type == AG_TYPE_CONSTANTS) {
        setter_rows(t, holder);
    } else {
        curve_widget(t, info, param, 0);
        curved_end_rows(t, info, json_get(param, "min"));
        curved_end_rows(t, info, json_get(param, "max"));
        if (json_get(param, "bind")) {
            binding_row(t, holder, info, entry);
        }
    }
    int index = 0;
    for (const ag_json *item = info->type == AG_TYPE_LIST ? json_at(param, 0) : NULL; item; item = item->next) {
        entry_rows(t, item, index++);
    }
    ui_indent(-ROW_INDENT);
    ui_pop();
}
