/* The left panel: the folder's files, the elements, the constants and the registers. */
#include "effect_text.h"
#include "files.h"
#include "kinds.h"
#include "tuner/edits.h"
#include "tuner/family.h"
#include "tuner/tuner.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void file_list(tuner *t) {
    ui_begin_list("files", (float)fmin(t->listed_count, 5.5) * (UI_ROW + UI_GAP) - UI_GAP);
    for (int i = 0; i < t->listed_count; i++) {
        const char *path = t->listed[i].data;
        bool open = strcmp(path, t->file.path.data) == 0;
        if (ui_row(file_name(path), file_name(path), "", 0, open) && !open) {
            leave(t, path);
        }
    }
    ui_end_list();
}

static void add_and_choose(tuner *t, ag_kind kind, const char *file) {
    const ag_json *elements = effect_elements(&t->file.shown);
    add_element(&t->file.draft, kind, file);
    if (keep_if_it_loads(t)) {
        choose_element(t, elements ? elements->count : 0);
        buffer_set(&t->search, "", 0);
    }
}

static void add_menu(tuner *t) {
    bool asks_for_file = false;
    if (ui_button("add element", "+ Add", 0, false)) {
        ui_open_popup("kinds");
    }
    if (ui_begin_popup("kinds")) {
        for (ag_kind kind = 0; kind < AG_KIND_COUNT; kind++) {
            bool clicked = ui_menu_item(ag_get_vocabulary()->kinds[kind], false);
            asks_for_file |= clicked && plays_a_file(kind);
            if (clicked && !plays_a_file(kind)) {
                add_and_choose(t, kind, NULL);
            }
        }
        ui_end_popup();
    }
    if (asks_for_file) {
        open_file_menu(t);
    }
    buffer file = {0};
    if (file_menu(t, "", &file)) {
        add_and_choose(t, AG_KIND_EFFECT, file.data);
    }
    buffer_free(&file);
}

static void element_row(tuner *t, const ag_json *element, int index) {
    const char *name = json_string(element, "name", "");
    bool solo = t->solo.size > 0 && strcmp(t->solo.data, name) == 0;
    char note[64] = "node";
    if (is_drawn(element) || !facts_of(kind_of(element)).is_node) {
        snprintf(note, sizeof note, "%d", live_items(&t->scene, name));
    }
    ui_push_index(index);
    if (ui_row("element", name, note, -44 - UI_GAP, t->selected == SELECTED_ELEMENT && t->selected_index == index)) {
        choose_element(t, index);
    }
    ui_tip(json_string(element, "comment", json_string(element, "type", "")));
    ui_same_line();
    if (ui_button("solo", "solo", 0, solo)) {
        buffer_set(&t->solo, name, solo ? 0 : strlen(name));
        t->played_revision = 0;
    }
    ui_pop();
}

static bool action(const char *id, const char *text, float width, bool possible) {
    ui_begin_faint(!possible);
    bool clicked = ui_button(id, text, width, false);
    ui_end_faint();
    return clicked;
}

static void element_actions(tuner *t, const ag_json *elements) {
    const ag_json *element = t->selected == SELECTED_ELEMENT ? json_at(elements, t->selected_index) : NULL;
    int index = t->selected_index;
    if (action("earlier", "\u2191", 32, element && index > 0)) {
        json_swap_with_next(&t->file.draft, json_at(elements, index - 1));
        choose_element(t, index - 1);
    }
    ui_same_line();
    if (action("later", "\u2193", 32, element && element->next)) {
        json_swap_with_next(&t->file.draft, element);
        choose_element(t, index + 1);
    }
    ui_same_line();
    if (action("duplicate", "Duplicate", (ui_room() - UI_GAP) / 2, element)) {
        duplicate_element(&t->file.draft, element);
        choose_element(t, index + 1);
    }
    ui_same_line();
    if (action("delete", "Delete", 0, element) && element) {
        delete_element(&t->file.draft, &t->file.shown, element);
        choose_element(t, element->next || index == 0 ? index : index - 1);
    }
}

void outline_panel(tuner *t, ui_rect rect) {
    const ag_json *elements = effect_elements(&t->file.shown);
    ui_begin_panel("outline", rect, UI_PANEL);
    if (t->listed_count > 0) {
        file_list(t);
    }
    const char *name = json_string(t->file.shown.root, "name", "Effect");
    if (ui_row("effect", name, scene_effect_info(&t->scene).dimensions == 3 ? "3D" : "2D", 0,
               t->selected == SELECTED_EFFECT)) {
        t->selected = SELECTED_EFFECT;
    }
    ui_heading("Elements");
    ui_column(-62);
    add_menu(t);
    int index = 0;
    for (const ag_json *element = json_at(elements, 0); element; element = element->next) {
        element_row(t, element, index++);
    }
    element_actions(t, elements);
    constants_panel(t);
    ui_end_panel();
}

void outline_shortcut(tuner *t, int key) {
    (void)t;
    (void)key;
}

void free_outline(tuner *t) {
    (void)t;
}
