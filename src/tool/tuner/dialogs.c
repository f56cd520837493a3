/* The questions that guard unsaved edits. */
#include "files.h"
#include "tuner/tuner.h"

#include <stdio.h>

static void ask(const tuner *t, const char *title, const char *detail) {
    buffer text = {0};
    buffer_format(&text, "%s %s", file_name(document_known_path(&t->file)), title);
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

static bool keep_copy(tuner *t, const buffer *text) {
    buffer copy = {0};
    ag_error error;
    bool ok = document_keep_copy(&t->file, text, &copy, &error);
    tell(t, !ok, "%s%s", ok ? "The edits are in " : "", ok ? file_name(copy.data) : error.text);
    buffer_free(&copy);
    return ok;
}

static void leaving_dialog(tuner *t) {
    ask(t, "has unsaved edits.", "Save them, keep them in a new file beside it, or discard them?");
    bool go = answer("Save", 4, true) && save(t);
    go |= answer("Keep a copy", 3, false) && keep_copy(t, &t->file.shown.text);
    go |= answer("Discard", 2, false);
    t->leaving = !answer("Cancel", 1, false);
    if (go) {
        finish_leaving(t);
    }
}

static bool recover(tuner *t) {
    ag_error error;
    document_replace(&t->file, &t->leftover.text);
    if (t->leftover.is_stale) { /* so the file counts as changed under these edits */
        buffer_set(&t->file.saved, "", 0);
        document_poll(&t->file);
    }
    return keep_backup(&t->file, &error);
}

static void leftover_dialog(tuner *t) {
    buffer detail = {0};
    buffer_format(&detail, "They are from %s.%s", t->leftover.when,
                  t->leftover.is_stale ? " The file has changed since." : "");
    ask(t, "has edits that were never saved.", detail.data);
    buffer_free(&detail);
    bool recovers = answer("Recover", 4, true), is_settled = recovers && recover(t);
    is_settled |= answer("Keep a copy", 3, false) && keep_copy(t, &t->leftover.text);
    is_settled |= answer("Discard", 2, false);
    bool is_removed = is_settled && remove(t->leftover.path.data) == 0;
    /* Any others wait for the next opening, rather than replace what has just come back. */
    if (answer("Not now", 1, false) || recovers || is_settled != is_removed) {
        free_leftover(&t->leftover);
    } else if (is_settled) {
        find_leftover(&t->file, &t->leftover);
    }
}

void dialogs(tuner *t) {
    void (*dialog)(tuner * t) = t->file.conflict                             ? conflict_dialog
                                : t->leaving && document_is_edited(&t->file) ? leaving_dialog
                                : t->leftover.path.size > 0                  ? leftover_dialog
                                                                             : NULL;
    ui_push("dialog");
    if (ui_begin_dialog("question", dialog != NULL) && dialog) {
        dialog(t);
        ui_end_popup();
    }
    ui_pop();
}
