/* The menu of all that surrounds the effect, and is not in its file. */
#include "files.h"
#include "tuner/tuner.h"

#include <string.h>

static void stage_rows(tuner *t) {
    options *given = &t->scene.given;
    bool has_floor = scene_has_floor(&t->scene);
    if (t->view.perspective) {
        field_label("floor", "Fit places it: at 0, or under an effect that hangs in the air.");
        if (ui_checkbox("floor", &has_floor)) {
            given->floor = has_floor ? FLOOR_AUTO : FLOOR_NONE;
        }
    }
    if (has_floor) {
        field_label("floor height", NULL);
        if (ui_drag("floor height", &t->view.floor, 1 / t->view.zoom, (float[2]){-1e9f, 1e9f}, "%.4g", 220)) {
            given->floor = FLOOR_GIVEN;
            given->floor_height = t->view.floor;
        }
    }
    float amount = scene_bloom(&t->scene);
    field_label("bloom", "How much the light past white glows.");
    if (ui_slider("bloom", &amount, (float[2]){0, MAX_BLOOM}, "%.2f", 220)) {
        given->has_bloom = true;
        given->bloom = amount;
    }
}

static void choose_character(tuner *t, const char *path) {
    buffer chosen = {0};
    ag_error error;
    buffer_add(&chosen, path);
    if (!scene_choose_character(&t->scene, chosen.data, &error)) {
        tell(t, true, "%s", error.text);
        buffer_free(&chosen);
        return;
    }
    buffer_free(&t->character_path);
    t->character_path = chosen;
    t->replay_wanted = t->fit_wanted = true;
}

static void gallery_characters(tuner *t) {
    static const char *const names[] = {"runner.glb", "knight.glb", "fighter.obj"};
    if (ui_menu_item("The built-in one", t->character_path.size == 0)) {
        choose_character(t, "");
    }
    for (int i = 0; i < COUNT_OF(names); i++) {
        buffer path = {0};
        find_effect(NULL, &path);
        buffer_format(&path, "/art/%s", names[i]);
        if (is_file(path.data) && ui_menu_item(names[i], buffer_equal(&path, &t->character_path))) {
            choose_character(t, path.data);
        }
        buffer_free(&path);
    }
}

static void clip_row(tuner *t) {
    character *who = &t->scene.character;
    const char *current = who->clip ? who->clip : character_clip(who, t->scene.world, 0), *chosen = NULL;
    if (!current) {
        return;
    }
    field_label("clip", NULL);
    if (ui_begin_combo("clip", current, 220)) {
        const char *name;
        for (int i = 0; (name = character_clip(who, t->scene.world, i)); i++) {
            chosen = ui_menu_item(name, strcmp(name, current) == 0) ? name : chosen;
        }
        ui_end_popup();
    }
    if (chosen) {
        buffer_set(&t->clip, chosen, strlen(chosen));
        who->clip = t->clip.data;
        t->replay_wanted = true;
    }
}

static void character_rows(tuner *t) {
    bool shows = !t->scene.given.no_actor;
    field_label("character", "The path of a glTF figure, a mesh, a sprite sheet or an image.");
    const char *path = ui_text_field("character", t->character_path.data, "built in", 220 - ROW_BUTTON, false);
    if (path) {
        choose_character(t, path);
    }
    ui_same_line();
    if (ui_begin_combo("characters", "", UI_ROW)) {
        gallery_characters(t);
        ui_end_popup();
    }
    if (t->scene.given.character) {
        clip_row(t);
    }
    field_label("shown", NULL);
    t->scene.given.no_actor ^= ui_checkbox("actor", &shows);
}

void stage_menu(tuner *t) {
    if (!ui_begin_combo("view", "Stage", 72)) {
        return;
    }
    bool grid = !t->hide_grid;
    field_label("background", NULL);
    color_widget("background", t->background, 220);
    field_label("picture", "The path of an image, such as a screenshot of the game.");
    const char *path =
        ui_text_field("backdrop", t->backdrop_path.size ? t->backdrop_path.data : "", "none", 220, false);
    ag_error error;
    if (path && !load_backdrop(t, path, &error)) {
        tell(t, true, "%s", error.text);
    }
    stage_rows(t);
    if (!scene_has_floor(&t->scene)) {
        field_label("grid", NULL);
        t->hide_grid ^= ui_checkbox("grid", &grid);
    }
    ui_heading("Character");
    character_rows(t);
    ui_heading("The instance's style");
    style_rows(t);
    ui_end_popup();
}
