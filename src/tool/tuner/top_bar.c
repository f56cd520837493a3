/* The bar along the top: which file is open, and what is done with it. */
#include "files.h"
#include "tuner/tuner.h"

#include <math.h>

#define RIGHT_BUTTONS (72 + 44 + 2 * UI_GAP)

static bool bar_button(const char *text, bool possible, bool lit, const char *tip) {
    ui_begin_faint(!possible);
    bool clicked = ui_button(text, text, 58, lit);
    ui_end_faint();
    ui_tip(tip);
    ui_same_line();
    return clicked;
}

/* The files that the open one is nested in come before it, and lead back. */
static void titles(tuner *t, float width) {
    buffer title = {0};
    float each = fmaxf(8, (width + UI_GAP) / (float)(t->outer_count + 1) - UI_GAP);
    for (int depth = 0; depth <= t->outer_count; depth++) {
        bool is_open = depth == t->outer_count;
        const document *file = is_open ? &t->file : &t->outer[depth].file;
        const char *path = document_known_path(file);
        bool edited = document_is_edited(file);
        buffer_set(&title, "", 0);
        buffer_format(&title, "%s%s%s", is_open ? "" : "\u25c0 ", file_name(path), edited ? "  \u25cf" : "");
        ui_push_index(depth);
        if (is_open) {
            ui_label(edited ? UI_ACCENT : UI_TEXT, title.data, each);
        } else if (ui_button("back", title.data, each, false)) {
            go_back(t, depth);
        }
        ui_pop();
        ui_tip(path);
        ui_same_line();
    }
    buffer_free(&title);
}

void top_bar(tuner *t, ui_rect rect) {
    document *file = &t->file;
    ui_begin_panel("bar", rect, UI_PANEL);
    titles(t, fmaxf(t->viewport.x - 12 - UI_GAP, fminf(170.0f * (float)(t->outer_count + 1), rect.width / 3)));
    t->save_wanted |= bar_button("Save", true, document_is_edited(file) || file->source.size > 0, CONTROL_NAME "+S");
    t->scene.given.live ^= bar_button("Live", true, t->scene.given.live,
                                      "Write each good edit at once, so that a game under ag_watch follows it.");
    if (bar_button("Undo", file->undo.count > 0, false, CONTROL_NAME "+Z")) {
        document_undo(file);
    }
    if (bar_button("Redo", file->redo.count > 0, false, CONTROL_NAME "+Y")) {
        document_redo(file);
    }
    if (bar_button("Revert", !buffer_equal(&file->shown.text, &file->opened), false,
                   "Go back to the file as it was opened. This can be undone.")) {
        document_replace(file, &file->opened);
    }
    ui_label(UI_DIM, "", UI_GAP);
    ui_same_line();
    ui_label(t->notice_is_bad ? UI_ERROR : UI_DIM, t->notice.size > 0 ? t->notice.data : "", -RIGHT_BUTTONS);
    if (t->notice.size > 0) {
        ui_tip(t->notice.data);
    }
    ui_same_line();
    t->fit_wanted |= ui_button("Fit", "Fit", 44, false);
    ui_tip("Fit the view to the effect (F)");
    ui_same_line();
    stage_menu(t);
    ui_end_panel();
}
