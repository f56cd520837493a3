/* The widgets for what an element hangs from, and what it takes from that. */
#include "effect_text.h"
#include "kinds.h"
#include "tuner/edits.h"
#include "tuner/family.h"
#include "tuner/tuner.h"

#include <string.h>

bool lacks_parent_for(const tuner *t, const ag_json *element, const ag_param_info *info) {
    if (strcmp(info->name, "on") == 0) {
        return !facts_of(kind_of(effect_parent(&t->file.shown, element))).emits;
    }
    return (strcmp(info->name, "follow") == 0 || strcmp(info->name, "ends_with_parent") == 0) &&
           !json_get(element, "parent");
}

void parent_widget(tuner *t, const ag_json *element, float width) {
    const json_text *shown = &t->file.shown;
    if (ui_begin_combo("parent", json_string(element, "parent", "none"), width)) {
        const ag_json *current = effect_parent(shown, element);
        bool any = false;
        for (const ag_json *other = element->parent->child; other; other = other->next) {
            bool fits = can_hang_from(shown, element, other);
            any |= fits;
            if (fits && ui_menu_item(json_string(other, "name", ""), other == current)) {
                set_parent(&t->file.draft, element, other);
                keep_if_it_loads(t);
            }
        }
        if (!any) {
            ui_text(UI_DIM, "Add a node, an effect or particles first.");
        }
        ui_end_popup();
    }
}

static void follow_row(tuner *t, const ag_json *element, const ag_param_info *info, const char *usual) {
    json_text *draft = &t->file.draft;
    const ag_json *written = json_get(json_get(element, info->list), info->name);
    const char *current = json_is(written, AG_JSON_STRING) ? written->string : usual;
    ui_push(info->name);
    ui_label(written ? UI_TEXT : UI_DIM, info->name, LABEL_WIDTH - ROW_INDENT - UI_GAP);
    ui_tip(info->help);
    ui_same_line();
    if (ui_begin_combo("value", current, -ROW_BUTTON)) {
        for (const char *const *choice = info->choices; *choice; choice++) {
            if (ui_menu_item(*choice, strcmp(*choice, current) == 0)) {
                json_set_string(draft, open_object(draft, element, info->list), info->name, *choice);
            }
        }
        ui_end_popup();
    }
    ui_column(-UI_ROW);
    if (reset_button(written != NULL) && written) {
        json_remove(draft, written->parent->count > 1 ? written : written->parent);
    }
    ui_pop();
}

void follow_rows(tuner *t, const ag_json *element, const ag_param_info *follow) {
    const ag_json *parent = effect_parent(&t->file.shown, element);
    for (int i = 0; parent && ag_param_at(i); i++) {
        if (ag_param_at(i)->list && strcmp(ag_param_at(i)->list, follow->name) == 0) {
            follow_row(t, element, ag_param_at(i), facts_of(kind_of(parent)).emits ? "never" : "always");
        }
    }
}
