/* The inspector's rows for textures, sheets and meshes. */
#include "tuner/tuner.h"

#include <string.h>

#define LENT_PREFIX "game:"

static void browse_button(tuner *t, const ag_json *element, const ag_param_info *info) {
    const char *name = art_in_use(element, info);
    bool has_picture = *name && strncmp(name, LENT_PREFIX, strlen(LENT_PREFIX)) != 0;
    const thumbnail *picture = has_picture ? thumbnail_of(t, info->type, name) : NULL;
    if (ui_button("browse", "\u2026", UI_ROW, false)) {
        aim_browser(t, info);
    }
    ui_area area = ui_last_area();
    buffer tip = {0};
    if (picture) {
        draw_thumbnail(picture, area.rect);
        describe_thumbnail(picture, &tip);
        buffer_add(&tip, "\n\n");
    }
    if (picture || browser_aim(t) == info) {
        ui_box(area.rect, browser_aim(t) == info ? UI_ACCENT : area.hovered ? UI_DIM : UI_LINE, 0, 1);
    }
    buffer_add(&tip, "Click to choose from the Art tab");
    ui_tip(tip.data);
    buffer_free(&tip);
}

void asset_widget(tuner *t, const ag_json *element, const ag_param_info *info) {
    browse_button(t, element, info);
    ui_same_line();
    text_widget(t, slot_in(element, info->name), info->initial_text ? info->initial_text : "none", -ROW_BUTTON);
}

static void find_animations(tuner *t, const ag_json *element) {
    art_loader loader = {0};
    buffer path = {0};
    ag_error ignored; /* the view shows it */
    buffer_free(&t->browser.animations);
    add_art_path(t->file.path.data, json_string(element, "sheet", ""), &path);
    if (art_load(&loader, AG_TYPE_SHEET, path.data, &ignored)) {
        add_animations(&loader, &t->browser.animations);
    }
    art_loader_free(&loader);
    buffer_free(&path);
}

void animation_widget(tuner *t, const ag_json *element, const ag_param_info *info) {
    const char *current = json_string(element, info->name, "");
    text_widget(t, slot_in(element, info->name), "all frames", -2 * ROW_BUTTON);
    ui_same_line();
    bool was_open = t->browser.lists_animations;
    t->browser.lists_animations = ui_begin_combo("choose", "", UI_ROW);
    if (!t->browser.lists_animations) {
        return;
    }
    if (!was_open) {
        find_animations(t, element);
    }
    if (t->browser.animations.size == 0) {
        ui_text(UI_DIM, json_get(element, "sheet") ? "The sheet has no animations" : "It needs a sheet");
    }
    EACH_STRING (name, &t->browser.animations) {
        if (ui_menu_item(name, strcmp(name, current) == 0)) {
            json_set_string(&t->file.draft, element, info->name, name);
        }
    }
    ui_end_popup();
}
