#include "tuner/tuner.h"

#include <string.h>

void asset_widget(tuner *t, const ag_json *element, const ag_param_info *info) {
    slot place = slot_in(element, info->name);
    const char *const *builtins = info->type == AG_TYPE_TEXTURE ? ag_get_vocabulary()->textures : NULL;
    builtins = info->type == AG_TYPE_MESH ? ag_get_vocabulary()->meshes : builtins;
    text_widget(t, place, info->initial_text ? info->initial_text : "none", builtins ? -2 * ROW_BUTTON : -ROW_BUTTON);
    if (builtins) {
        ui_same_line();
        if (ui_begin_combo("builtin", "", UI_ROW)) {
            for (; *builtins; builtins++) {
                if (ui_menu_item(*builtins, strcmp(*builtins, json_string(place.holder, place.key, "")) == 0)) {
                    json_set_string(&t->file.draft, place.holder, place.key, *builtins);
                }
            }
            ui_end_popup();
        }
    }
}

void browser_panel(tuner *t, ui_rect rect) {
    (void)t;
    (void)rect;
}

void take_dropped_file(tuner *t, const char *path) {
    (void)t;
    (void)path;
}

void free_browser(tuner *t) {
    (void)t;
}
