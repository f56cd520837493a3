/* The right panel: the chosen element's parameters, a constant, or the effect itself. */
#include "effect_text.h"
#include "kinds.h"
#include "tuner/edits.h"
#include "tuner/tuner.h"

#include <stdio.h>
#include <string.h>

const ag_json *chosen_element(const tuner *t) {
    const ag_json *element = json_at(effect_elements(&t->file.shown), t->selected_index);
    return t->selected == SELECTED_ELEMENT && json_is(element, AG_JSON_OBJECT) ? element : NULL;
}

void choose_element(tuner *t, int index) {
    t->selected = SELECTED_ELEMENT;
    t->selected_index = index;
    buffer_free(&t->curve_path);
}

static bool applies(const ag_param_info *info, const ag_json *element) {
    return !info->list && info->kinds >> kind_of(element) & 1;
}

/* Counts the section's written or unwritten rows, and shows them if asked. */
static int section_rows(tuner *t, const ag_json *element, const char *section, bool written, bool show) {
    int count = 0;
    for (int i = 0; ag_param_at(i); i++) {
        const ag_param_info *info = ag_param_at(i);
        if (strcmp(info->section, section) == 0 && applies(info, element) &&
            (json_get(element, info->name) != NULL) == written) {
            count++;
            if (show) {
                param_row(t, element, info, 0);
            }
        }
    }
    return count;
}

/* An open section keeps the table's order, so that a row does not move when it is first written. */
static void section_panel(tuner *t, const ag_json *element, const char *section) {
    int more = section_rows(t, element, section, false, false);
    bool open = t->open_section == section;
    char text[32];
    snprintf(text, sizeof text, open ? "fewer" : "%d more", more);
    ui_heading(section);
    if (more > 0) {
        ui_column(-76);
        t->open_section = ui_row(section, "", text, 0, false) ? open ? NULL : section : t->open_section;
    }
    for (int i = 0; open && ag_param_at(i); i++) {
        if (strcmp(ag_param_at(i)->section, section) == 0 && applies(ag_param_at(i), element)) {
            param_row(t, element, ag_param_at(i), 0);
        }
    }
    section_rows(t, element, section, true, !open);
}

/* Sections that the file writes in come first; the rest are offered as buttons. */
static void sections(tuner *t, const ag_json *element, bool used) {
    const char *section = "";
    for (int i = 0, offered = 0; ag_param_at(i); i++) {
        if (strcmp(ag_param_at(i)->section, section) == 0) {
            continue;
        }
        section = ag_param_at(i)->section;
        bool shown = t->open_section == section || section_rows(t, element, section, true, false) > 0;
        if (used && shown) {
            section_panel(t, element, section);
        } else if (!used && !shown && section_rows(t, element, section, false, false) > 0) {
            if (offered == 0) {
                ui_heading("More");
            } else if (offered % 4 > 0) {
                ui_same_line();
            }
            float width = (ui_room() + UI_GAP) / (float)(4 - offered++ % 4) - UI_GAP;
            t->open_section = ui_button(section, section, width, false) ? section : t->open_section;
        }
    }
}

static void search_results(tuner *t, const ag_json *element) {
    int found = 0;
    ui_space(2);
    for (int i = 0; ag_param_at(i); i++) {
        const ag_param_info *info = ag_param_at(i);
        if (applies(info, element) && contains_caseless(info->name, t->search.data)) {
            param_row(t, element, info, 0);
            found++;
        }
    }
    if (found == 0) {
        ui_paragraph(UI_DIM, "This kind of element has no such parameter.");
    }
}

static void comment_row(tuner *t, const ag_json *holder) {
    field_label("comment", NULL);
    text_widget(t, slot_in(holder, "comment"), "none", 0);
}

static void element_inspector(tuner *t, const ag_json *element) {
    ui_label(UI_DIM, json_string(element, "type", ""), LABEL_WIDTH - UI_GAP);
    ui_same_line();
    const char *name = ui_text_field("name", json_string(element, "name", ""), "name", 0, false);
    if (name && !rename_element(&t->file.draft, element, name)) {
        tell(t, true, "An element needs a name of its own.");
    } else if (name && strcmp(t->solo.data, json_string(element, "name", "")) == 0) {
        buffer_set(&t->solo, name, strlen(name));
    }
    const char *search = ui_text_field("search", t->search.data, "Find or add a parameter", -UI_ROW - UI_GAP, true);
    ui_same_line();
    search = ui_button("clear", "\u00d7", UI_ROW, false) ? "" : search;
    if (search) {
        buffer_set(&t->search, search, strlen(search));
    }
    if (t->search.size > 0) {
        search_results(t, element);
        return;
    }
    sections(t, element, true);
    sections(t, element, false);
    ui_space(2);
    comment_row(t, element);
}

static void effect_inspector(tuner *t, const ag_json *root) {
    static const ag_param_info frame_rate = {.type = AG_TYPE_COUNT, .initial = {60}, .min = 1, .max = 1000};
    field_label("name", NULL);
    text_widget(t, slot_in(root, "name"), "none", 0);
    comment_row(t, root);
    field_label("frame_rate", "How many frames make a second, for times such as \"5f\".");
    value_widget(t, "frame_rate", &frame_rate, slot_in(root, "frame_rate"), 0);
    field_label("dimensions", NULL);
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        const char *text = dimensions == 2 ? "2D" : "3D";
        bool chosen = scene_effect_info(&t->scene).dimensions == dimensions;
        if (ui_button(text, text, 60, chosen) && !chosen) {
            write_number(t, slot_in(root, "dimensions"), (float)dimensions, false);
        }
        ui_same_line();
    }
    ui_space(UI_ROW);
    field_label("new things in", "The units that what you add or paste is converted to, at 40 pixels to a metre. "
                                 "Neither this nor `dimensions` changes what the effect has already.");
    for (text_units units = UNITS_PIXELS; units <= UNITS_METRES; units++) {
        const char *text = units == UNITS_PIXELS ? "pixels" : "metres";
        if (ui_button(text, text, 60, t->file.shown.units == units)) {
            set_units(t, units);
        }
        ui_same_line();
    }
    ui_space(UI_ROW);
    ui_paragraph(UI_DIM, json_string(root, "comment", ""));
}

void inspector_panel(tuner *t, ui_rect rect) {
    const json_text *json = &t->file.shown;
    const ag_json *constant = json_at(json_get(json->root, "constants"), t->selected_index);
    ui_begin_panel("inspector", rect, UI_PANEL);
    if (!json_is(json->root, AG_JSON_OBJECT)) {
        ui_paragraph(UI_DIM, "The file is not valid JSON. Mend it in a text editor, or undo the change that broke it.");
    } else if (chosen_element(t)) {
        element_inspector(t, chosen_element(t));
    } else if (t->selected == SELECTED_CONSTANT && json_is(constant, AG_JSON_OBJECT) && constant->key) {
        constant_inspector(t, constant);
    } else {
        effect_inspector(t, json->root);
    }
    ui_end_panel();
}
