/* The menus of new elements: the bare kinds, the presets and the gallery's. All come in as if pasted. */
#include "effect_text.h"
#include "files.h"
#include "kinds.h"
#include "presets.h"
#include "tuner/edits.h"
#include "tuner/family.h"
#include "tuner/paste.h"
#include "tuner/reading.h"
#include "tuner/tuner.h"
#include "tuner/units.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define COLUMN 170.0f /* the width of a menu's item */
#define GALLERY_COLUMNS 2

typedef enum next_menu {
    NO_MENU,
    FILE_MENU,
    GALLERY_MENU
} next_menu;

void paste_and_choose(tuner *t, const char *text, const char *under, int index) {
    ag_error error;
    int first = paste_elements(&t->file.draft, text, (paste_place){t->file.path.data, under, index}, &error);
    if (first < 0) {
        tell(t, true, "Not done: %s", error.text);
        return;
    }
    choose_element(t, first);
    t->outline.revealed = 0;
    buffer_set(&t->search, "", 0);
}

static void add_from(tuner *t, const json_text *source, const char *path, const ag_json *element) {
    buffer text = {0};
    copy_elements(source, path, element, &text);
    paste_and_choose(t, text.data, t->outline.under.size > 0 ? t->outline.under.data : NULL, INT_MAX);
    buffer_free(&text);
}

/* What plays once at the start would not be seen in an effect that is under way. */
static void add_and_replay(tuner *t, const json_text *source, const char *path, const ag_json *element) {
    add_from(t, source, path, element);
    if (!t->clock.paused) {
        transport_reset(&t->clock);
        t->replay_wanted = true;
    }
}

/* Starters are in pixels, and a nested effect is in its file's units. */
static void add_kind(tuner *t, ag_kind kind, const char *file) {
    json_text source = {0}, inner = {0};
    read_effect_beside(&inner, t->scene.world, t->file.path.data, file);
    json_load_string(&source, t->scene.world, is_in_metres(&inner) ? "{\"dimensions\": 3}" : "{}");
    add_element(&source, kind, file);
    add_from(t, &source, NULL, NULL);
    json_free(&source);
    json_free(&inner);
}

static next_menu kind_item(tuner *t, int row) {
    if (row == AG_KIND_COUNT + 1) {
        return ui_menu_item("From the gallery", false) ? GALLERY_MENU : NO_MENU;
    }
    if (row >= AG_KIND_COUNT) {
        ui_label(UI_DIM, "", COLUMN);
    } else if (ui_menu_item(ag_get_vocabulary()->kinds[row], false)) {
        if (plays_a_file((ag_kind)row)) {
            return FILE_MENU;
        }
        add_kind(t, (ag_kind)row, "");
    }
    return NO_MENU;
}

/* The kinds are on the left. Each preset on the right is an element with no parent, and all that hangs from it. */
static next_menu first_menu(tuner *t) {
    const json_text *presets = &t->outline.presets;
    next_menu next = NO_MENU;
    ui_label(UI_ACCENT, " Elements", COLUMN);
    ui_same_line();
    ui_label(UI_ACCENT, " Presets", COLUMN);
    int row = 0;
    for (const ag_json *preset = effect_elements(presets)->child; preset; preset = preset->next) {
        if (json_get(preset, "parent")) {
            continue;
        }
        next_menu asked = kind_item(t, row++);
        next = asked ? asked : next;
        ui_same_line();
        if (ui_menu_item(json_string(preset, "name", ""), false)) {
            add_and_replay(t, presets, NULL, preset);
        }
        ui_tip(json_string(preset, "comment", ""));
    }
    return next;
}

/* Returns whether an effect was chosen. */
static bool gallery_menu(tuner *t) {
    outline_state *state = &t->outline;
    int rows = (state->gallery_count + GALLERY_COLUMNS - 1) / GALLERY_COLUMNS;
    bool is_chosen = false;
    ui_text(UI_ACCENT, rows > 0 ? " Take elements from" : "The gallery is not installed.");
    for (int row = 0; row < rows; row++) {
        for (int i = row; i < state->gallery_count; i += rows) {
            const char *file = file_name(state->gallery[i].data);
            buffer name = {0};
            buffer_add_bytes(&name, file, strcspn(file, "."));
            if (i > row) {
                ui_same_line();
            }
            if (ui_menu_item(name.data, false)) {
                state->gallery_index = i;
                read_effect_beside(&state->source, t->scene.world, "", state->gallery[i].data);
                is_chosen = true;
            }
            buffer_free(&name);
        }
    }
    return is_chosen;
}

static void source_menu(tuner *t) {
    const json_text *source = &t->outline.source;
    const char *path = t->outline.gallery[t->outline.gallery_index].data;
    ui_text(UI_ACCENT, json_string(source->root, "name", file_name(path)));
    if (ui_menu_item("All of it", false)) {
        add_and_replay(t, source, path, NULL);
    }
    int count = 0;
    tree_row *rows = list_tree(source, &count);
    for (int i = 0; i < count; i++) {
        const ag_json *element = rows[i].element;
        float indent = (float)(rows[i].depth + 1) * ROW_INDENT;
        ui_indent(indent);
        if (ui_menu_item(json_string(element, "name", "?"), false)) {
            add_and_replay(t, source, path, element);
        }
        ui_tip(json_string(element, "comment", json_string(element, "type", "")));
        ui_indent(-indent);
    }
    free(rows);
}

static void gallery_menus(tuner *t, bool opens) {
    outline_state *state = &t->outline;
    if (opens && !state->gallery) {
        buffer folder = {0};
        find_effect(NULL, &folder);
        state->gallery = list_effects(folder.data, &state->gallery_count);
        buffer_free(&folder);
    }
    ui_push("gallery");
    if (opens) {
        ui_open_popup("effects");
    }
    if (ui_begin_popup("effects")) {
        bool is_chosen = gallery_menu(t);
        ui_end_popup();
        if (is_chosen) {
            ui_open_popup("elements");
        }
    }
    if (ui_begin_popup("elements")) {
        source_menu(t);
        ui_end_popup();
    }
    ui_pop();
}

void open_add_menu(tuner *t, const ag_json *under) {
    const char *name = json_string(under, "name", "");
    buffer_set(&t->outline.under, name, strlen(name));
    if (!t->outline.presets.root) {
        json_load_string(&t->outline.presets, t->scene.world, presets_json);
    }
    ui_open_popup("new element");
}

void add_menus(tuner *t) {
    next_menu next = NO_MENU;
    if (ui_begin_popup("new element")) {
        next = first_menu(t);
        ui_end_popup();
    }
    gallery_menus(t, next == GALLERY_MENU);
    if (next == FILE_MENU) {
        open_file_menu(t);
    }
    buffer file = {0};
    if (file_menu(t, "", &file)) {
        add_kind(t, AG_KIND_EFFECT, file.data);
    }
    buffer_free(&file);
}
