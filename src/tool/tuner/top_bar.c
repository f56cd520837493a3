/* The bar along the top, and the questions that guard unsaved edits. */
#include "files.h"
#include "tuner/tuner.h"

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

static void view_menu(tuner *t) {
    if (!ui_begin_combo("view", "View", 68)) {
        return;
    }
    bool grid = !t->hide_grid;
    bool actor = !t->scene.given.no_actor;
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
    field_label("actor", NULL);
    t->scene.given.no_actor ^= ui_checkbox("actor", &actor);
    ui_end_popup();
}

static void history_button(document *file, const char *text, const history *steps, void (*act)(document *file)) {
    ui_begin_faint(steps->count == 0);
    if (ui_button(text, text, 56, false)) {
        act(file);
    }
    ui_end_faint();
    ui_same_line();
}

void top_bar(tuner *t, ui_rect rect) {
    bool edited = document_is_edited(&t->file);
    buffer title = {0};
    buffer_format(&title, "%s%s", file_name(t->file.path.data), edited ? "  \u25cf" : "");
    ui_begin_panel("bar", rect, UI_PANEL);
    ui_label(edited ? UI_ACCENT : UI_TEXT, title.data, t->viewport.x - 12 - UI_GAP);
    ui_tip(t->file.path.data);
    ui_same_line();
    t->save_wanted |= ui_button("Save", "Save", 56, edited);
    ui_tip("Ctrl+S");
    ui_same_line();
    history_button(&t->file, "Undo", &t->file.undo, document_undo);
    history_button(&t->file, "Redo", &t->file.redo, document_redo);
    ui_label(UI_DIM, "", UI_GAP);
    ui_same_line();
    ui_label(t->notice_is_bad ? UI_ERROR : UI_DIM, t->notice.size > 0 ? t->notice.data : "", -(68 + 44 + 2 * UI_GAP));
    if (t->notice_is_bad) {
        ui_tip(t->notice.data);
    }
    ui_same_line();
    t->fit_wanted |= ui_button("Fit", "Fit", 44, false);
    ui_tip("Fit the view to the effect (F)");
    ui_same_line();
    view_menu(t);
    ui_end_panel();
    buffer_free(&title);
}

static void ask(const tuner *t, const char *title, const char *detail) {
    buffer text = {0};
    buffer_format(&text, "%s %s", file_name(t->file.path.data), title);
    ui_space(2);
    ui_paragraph(UI_ACCENT, text.data);
    ui_paragraph(UI_TEXT, detail);
    if (t->notice_is_bad) {
        ui_paragraph(UI_ERROR, t->notice.data);
    }
    ui_space(6);
    buffer_free(&text);
}

static bool answer(const char *text, int of, bool suggested) {
    bool clicked = ui_button(text, text, (ui_room() + UI_GAP) / (float)of - UI_GAP, suggested);
    if (of > 1) {
        ui_same_line();
    }
    return clicked;
}

static void conflict_dialog(tuner *t) {
    ask(t, "changed on disk, and you have unsaved edits.",
        "Choose which goes on. The other is written to a new file beside it, so neither is lost.");
    bool mine = answer("Keep mine", 2, false);
    if (answer("Take theirs", 1, false) || mine) {
        buffer copy = {0};
        ag_error error;
        if (document_resolve(&t->file, mine, &copy, &error)) {
            tell(t, false, "The other version is in %s.", file_name(copy.data));
        } else {
            tell(t, true, "%s", error.text);
        }
        buffer_free(&copy);
    }
}

static bool keep_copy(tuner *t) {
    buffer copy = {0};
    ag_error error;
    bool ok = document_keep_copy(&t->file, &copy, &error);
    tell(t, !ok, "%s%s", ok ? "The edits are in " : "", ok ? file_name(copy.data) : error.text);
    buffer_free(&copy);
    return ok;
}

static void leaving_dialog(tuner *t) {
    ask(t, "has unsaved edits.", "Save them, keep them in a new file beside it, or discard them?");
    bool go = answer("Save", 4, true) && save(t);
    go |= answer("Keep a copy", 3, false) && keep_copy(t);
    go |= answer("Discard", 2, false);
    t->leaving = !answer("Cancel", 1, false);
    if (go) {
        finish_leaving(t);
    }
}

void dialogs(tuner *t) {
    ui_push("dialog");
    if (ui_begin_dialog("question", t->file.conflict || (t->leaving && document_is_edited(&t->file)))) {
        if (t->file.conflict) {
            conflict_dialog(t);
        } else {
            leaving_dialog(t);
        }
        ui_end_popup();
    }
    ui_pop();
}
