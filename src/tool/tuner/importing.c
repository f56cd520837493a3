/* Another tool's effect plays from a draft, and moves beside its source when it is saved. */
#include "files.h"
#include "import/import.h"
#include "import/names.h"
#include "tuner/borrow.h"
#include "tuner/tuner.h"

#include <math.h>

#define MOST_NOTES_SHOWN 6

void show_notes(tuner *t, const import_job *job) {
    print_notes(job);
    buffer_set(&t->import_notes, "", 0);
    for (int i = 0; i < job->notes.count && i < MOST_NOTES_SHOWN; i++) {
        buffer_format(&t->import_notes, "%s%s", i > 0 ? "\n" : "", job->notes.strings[i]);
    }
    if (job->notes.count > MOST_NOTES_SHOWN) {
        buffer_format(&t->import_notes, "\nThere are %d more. All are in the comments.",
                      job->notes.count - MOST_NOTES_SHOWN);
    }
}

bool open_imported(tuner *t, const char *source, ag_error *error) {
    draft made;
    bool ok = open_draft(&made, source, error) &&
              (!made.job.is_sheet ||
               fail(error, source, "it is an atlas; `afterglow import` it, or drop it on an open effect")) &&
              document_open(&t->file, t->scene.world, made.path.data, error);
    if (ok) {
        document_set_source(&t->file, source);
        find_leftover(&t->file, &t->leftover);
        start_afresh(t);
        show_notes(t, &made.job);
        tell(t, false, "Imported. Save puts JSON and images beside it.");
    }
    close_draft(&made, ok);
    return ok;
}

static void set_free_path(const document *file, buffer *path) {
    const char *name = file_name(file->path.data);
    for (int number = 1; number == 1 || !is_free(path->data); number++) {
        buffer_set(path, "", 0);
        add_path_beside(file->source.data, "", path);
        buffer_add_bytes(path, name, (size_t)(extension_of(name) - name));
        if (number > 1) {
            buffer_format(path, "_%d", number);
        }
        buffer_add(path, ".json");
    }
}

bool save_imported(tuner *t, ag_error *error) {
    buffer path = {0};
    json_text moved = {0};
    new_files made = {0};
    set_free_path(&t->file, &path);
    json_load(&moved, t->scene.world, &t->file.shown.text);
    bool ok = new_files_finish(&made, take_files_along(&moved, t->file.path.data, path.data, &made, error) &&
                                          new_files_add(&made, path.data, &moved.text, error));
    if (ok) {
        drop_backup(&t->file);
        document_move(&t->file, path.data, &moved.text);
        follow_move(t);
    }
    json_free(&moved);
    buffer_free(&path);
    return ok;
}

void notes_panel(tuner *t) {
    if (t->import_notes.size == 0) {
        return;
    }
    ui_rect r = t->viewport;
    ui_begin_panel("notes", (ui_rect){r.x + 12, r.y + 40, fmaxf(40, r.width - 24), 0}, UI_PANEL);
    ui_paragraph(UI_ACCENT, "Not all of it carried over");
    ui_paragraph(UI_TEXT, t->import_notes.data);
    if (ui_button("Close", "Close", 58, false)) {
        buffer_free(&t->import_notes);
    }
    ui_end_panel();
}
