/* The left panel: the folder's files, the elements, the constants and the registers. */
#include "effect_text.h"
#include "files.h"
#include "kinds.h"
#include "tuner/family.h"
#include "tuner/paste.h"
#include "tuner/tuner.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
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

/* ---- Commands. Those that need an element do nothing without one ---- */

static void copy(tuner *t, const ag_json *element) {
    if (element) {
        buffer text = {0};
        copy_elements(&t->file.shown, t->file.path.data, element, &text);
        glfwSetClipboardString(t->window.glfw, text.data);
        tell(t, false, "Copied %s.", json_string(element, "name", "the element"));
        buffer_free(&text);
    }
}

static void paste(tuner *t, const ag_json *under) {
    const char *text = glfwGetClipboardString(t->window.glfw);
    paste_and_choose(t, text ? text : "", json_string(under, "name", NULL), INT_MAX);
}

static void duplicate(tuner *t, const ag_json *element) {
    if (element) {
        buffer text = {0};
        copy_elements(&t->file.shown, NULL, element, &text);
        paste_and_choose(t, text.data, NULL, subtree_end(&t->file.shown, element));
        buffer_free(&text);
    }
}

static void erase(tuner *t, const ag_json *element, bool with_children) {
    if (!element) {
        return;
    }
    (with_children ? delete_subtree : delete_element)(&t->file.draft, &t->file.shown, element);
    if (keep_if_it_loads(t)) {
        int last = effect_elements(&t->file.draft)->count - 1, index = json_index(element);
        choose_element(t, index < last || last < 0 ? index : last);
    }
}

static void cut(tuner *t, const ag_json *element) {
    copy(t, element);
    erase(t, element, true);
}

void outline_shortcut(tuner *t, int key) {
    const ag_json *element = chosen_element(t);
    bool control = t->window.input.control;
    if (key == GLFW_KEY_ESCAPE) {
        t->outline.grabbed = 0;
    } else if (ui_gesture() || ui_has_popup()) {
        return; /* a drag or a menu counts on its element staying */
    } else if (control && key == GLFW_KEY_C) {
        copy(t, element);
    } else if (control && key == GLFW_KEY_X) {
        cut(t, element);
    } else if (control && key == GLFW_KEY_V) {
        paste(t, NULL);
    } else if (control && key == GLFW_KEY_D) {
        duplicate(t, element);
    } else if (key == GLFW_KEY_DELETE) {
        erase(t, element, t->window.input.shift);
    }
}

/* ---- The panel ---- */

static bool menu_line(const char *text, const char *keys, bool possible) {
    ui_begin_faint(!possible);
    bool clicked = ui_menu_item(text, false);
    ui_rect rect = ui_last_area().rect;
    rect.width -= 7;
    ui_print_in(rect, 1, UI_DIM, keys);
    ui_end_faint();
    return clicked && possible;
}

static bool has_children(const tuner *t, const ag_json *element) {
    const ag_json *other = element ? element->parent->child : NULL;
    while (other && effect_parent(&t->file.shown, other) != element) {
        other = other->next;
    }
    return other != NULL;
}

/* Returns whether it asks for the menu of new elements. */
static bool element_menu(tuner *t, const ag_json *element) {
    if (plays_a_file(kind_of(element)) && menu_line("Open", "", true)) {
        open_nested(t, element);
    }
    bool adds = menu_line(element ? "Add under it" : "Add", "", !element || takes_children(element));
    ui_space(1);
    if (menu_line("Cut", CONTROL_NAME "+X", element)) {
        cut(t, element);
    }
    if (menu_line("Copy", CONTROL_NAME "+C", element)) {
        copy(t, element);
    }
    if (menu_line("Paste", CONTROL_NAME "+V", true)) {
        paste(t, NULL);
    }
    if (menu_line("Paste under it", "", takes_children(element))) {
        paste(t, element);
    }
    if (menu_line("Duplicate", CONTROL_NAME "+D", element)) {
        duplicate(t, element);
    }
    ui_space(1);
    if (menu_line("Unparent", "", json_get(element, "parent"))) {
        set_parent(&t->file.draft, element, NULL);
        keep_if_it_loads(t);
    }
    if (menu_line("Delete", "Del", element)) {
        erase(t, element, false);
    }
    if (menu_line("Delete with children", "", has_children(t, element))) {
        erase(t, element, true);
    }
    return adds;
}

static void menus(tuner *t, bool right_clicked) {
    bool adds = false;
    ui_push("menu");
    if (right_clicked) {
        ui_open_popup("element");
    }
    if (ui_begin_popup("element")) {
        adds = element_menu(t, chosen_element(t));
        ui_end_popup();
    }
    ui_pop();
    if (adds) {
        open_add_menu(t, chosen_element(t));
    }
    add_menus(t);
}

static void element_buttons(tuner *t) {
    const ag_json *element = chosen_element(t);
    ui_begin_faint(!element);
    if (ui_button("duplicate", "Duplicate", (ui_room() - UI_GAP) / 2, false)) {
        duplicate(t, element);
    }
    ui_same_line();
    if (ui_button("delete", "Delete", 0, false)) {
        erase(t, element, false);
    }
    ui_tip("Its children stay. Shift+Delete takes them too");
    ui_end_faint();
}

void outline_panel(tuner *t, ui_rect rect) {
    ui_begin_panel("outline", rect, UI_PANEL);
    if (t->listed_count > 0) {
        file_list(t);
    }
    const char *name = json_string(t->file.shown.root, "name", "Effect");
    if (ui_row("effect", name, scene_effect_info(&t->scene).dimensions == 3 ? "3D" : "2D", 0,
               t->selected == SELECTED_EFFECT)) {
        t->selected = SELECTED_EFFECT;
    }
    ui_rect effect_row = ui_last_area().rect;
    ui_heading("Elements");
    ui_column(-62);
    if (ui_button("add element", "+ Add", 0, false)) {
        open_add_menu(t, NULL);
    }
    bool right_clicked = element_tree(t, ui_last_area().rect.y + UI_ROW + UI_GAP, effect_row);
    element_buttons(t);
    menus(t, right_clicked);
    constants_panel(t);
    ui_end_panel();
}

void free_outline(tuner *t) {
    outline_state *state = &t->outline;
    for (int i = 0; i < state->gallery_count; i++) {
        buffer_free(&state->gallery[i]);
    }
    free(state->gallery);
    buffer_free(&state->path);
    buffer_free(&state->folded);
    buffer_free(&state->under);
    json_free(&state->presets);
    json_free(&state->source);
}
