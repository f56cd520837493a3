#include "tuner/document.h"

#include "effect_text.h"
#include "files.h"

#include <stdlib.h>
#include <string.h>

#define MAX_UNDO_BYTES ((size_t)256 << 20)

static void forget_oldest(history *steps) {
    steps->bytes -= steps->texts[0].size;
    buffer_free(&steps->texts[0]);
    memmove(steps->texts, steps->texts + 1, (size_t)--steps->count * sizeof(buffer));
}

static void forget_all(history *steps) {
    while (steps->count > 0) {
        forget_oldest(steps);
    }
}

static void remember(history *steps, const buffer *text) {
    while (steps->count == MAX_UNDO_STEPS || steps->bytes > MAX_UNDO_BYTES) {
        forget_oldest(steps);
    }
    steps->texts[steps->count] = (buffer){0};
    buffer_set(&steps->texts[steps->count++], text->data, text->size);
    steps->bytes += text->size;
}

static void show(document *file, ag_world *world, const buffer *text) {
    json_load(&file->shown, world, text);
    json_load(&file->draft, world, &file->shown.text);
    file->revision++;
}

static bool read_text(const char *path, buffer *text, ag_error *error) {
    return is_file(path) ? file_read(path, MAX_EFFECT_BYTES, text, error)
                         : fail(error, path, "there is no such file; `afterglow new` makes one");
}

static void set_real_path(document *file, const char *path) {
    buffer_set(&file->real_path, "", 0);
    if (!add_real_path(path, &file->real_path)) {
        buffer_add(&file->real_path, path);
    }
}

void document_set_source(document *file, const char *source) {
    buffer_set(&file->source, source, strlen(source));
    set_real_path(file, source);
}

const char *document_known_path(const document *file) {
    return file->source.size > 0 ? file->source.data : file->path.data;
}

static void forget_source(document *file) {
    if (file->source.size > 0) {
        remove_folder_of(file->path.data);
    }
    buffer_free(&file->source);
}

void document_move(document *file, const char *path, const buffer *text) {
    forget_source(file);
    buffer_set(&file->path, path, strlen(path));
    set_real_path(file, path);
    if (!buffer_equal(text, &file->shown.text)) { /* the earlier texts name files that are gone */
        forget_all(&file->undo);
        forget_all(&file->redo);
        buffer_set(&file->opened, text->data, text->size);
    }
    buffer_set(&file->saved, text->data, text->size);
    file->missing = false;
    show(file, file->shown.world, text);
}

bool document_open(document *file, ag_world *world, const char *path, ag_error *error) {
    buffer text = {0};
    if (!read_text(path, &text, error)) {
        buffer_free(&text);
        return false;
    }
    document_close(file);
    buffer_add(&file->path, path);
    set_real_path(file, path);
    buffer_set(&file->opened, text.data, text.size);
    file->saved = text;
    show(file, world, &text);
    return true;
}

void document_close(document *file) {
    forget_source(file);
    buffer_free(&file->path);
    json_free(&file->shown);
    json_free(&file->draft);
    buffer_free(&file->real_path);
    buffer_free(&file->backup_path);
    buffer_free(&file->opened);
    buffer_free(&file->saved);
    buffer_free(&file->theirs);
    forget_all(&file->undo);
    forget_all(&file->redo);
    file->shown.units = file->draft.units = UNITS_UNKNOWN;
    file->gesture = 0;
    file->conflict = file->missing = false;
}

void document_commit(document *file, uint32_t gesture) {
    file->gesture = gesture == file->gesture ? gesture : 0;
    if (buffer_equal(&file->draft.text, &file->shown.text)) {
        return;
    }
    if (!file->gesture) {
        remember(&file->undo, &file->shown.text);
    }
    forget_all(&file->redo);
    file->gesture = gesture;
    show(file, file->draft.world, &file->draft.text);
}

void document_replace(document *file, const buffer *text) {
    json_load(&file->draft, file->shown.world, text);
    document_commit(file, 0);
}

static void travel(document *file, history *from, history *to) {
    if (from->count > 0) {
        buffer *text = &from->texts[--from->count];
        remember(to, &file->shown.text);
        show(file, file->shown.world, text);
        from->bytes -= text->size;
        buffer_free(text);
        file->gesture = 0;
    }
}

void document_undo(document *file) {
    travel(file, &file->undo, &file->redo);
}

void document_redo(document *file) {
    travel(file, &file->redo, &file->undo);
}

bool document_is_edited(const document *file) {
    return file->missing || !buffer_equal(&file->shown.text, &file->saved);
}

static void accept_disk(document *file) {
    buffer_set(&file->saved, file->theirs.data, file->theirs.size);
    file->conflict = false;
}

static void take_theirs(document *file) {
    accept_disk(file);
    document_replace(file, &file->theirs);
}

bool document_poll(document *file) {
    ag_error ignored;
    file->missing = !read_text(file->path.data, &file->theirs, &ignored);
    bool changed = !file->missing && !buffer_equal(&file->theirs, &file->saved);
    file->conflict =
        changed && !buffer_equal(&file->shown.text, &file->saved) && !buffer_equal(&file->shown.text, &file->theirs);
    if (changed && !file->conflict) {
        take_theirs(file);
    }
    return changed && !file->conflict;
}

static bool write_shown(document *file, ag_error *error) {
    const buffer *text = &file->shown.text;
    if (!file_write(file->path.data, text->data, text->size, error)) {
        return false;
    }
    buffer_set(&file->saved, text->data, text->size);
    file->missing = false;
    return true;
}

bool document_save(document *file, ag_error *error) {
    document_poll(file);
    if (file->conflict) {
        return fail(error, file->path.data, "not saved: it has changed on disk");
    }
    if (file->missing && is_file(file->path.data)) {
        return fail(error, file->path.data, "not saved: the file on disk cannot be read, and may hold changes");
    }
    return write_shown(file, error);
}

static bool keep(const document *file, const char *side, const buffer *text, buffer *copy, ag_error *error) {
    int number = 1;
    do {
        buffer_set(copy, "", 0);
        buffer_format(copy, "%s.%s%d", document_known_path(file), side, number++);
    } while (is_file(copy->data));
    return file_create(copy->data, text->data, text->size, error);
}

bool document_keep_copy(const document *file, const buffer *text, buffer *copy, ag_error *error) {
    return keep(file, "mine", text, copy, error);
}

bool document_resolve(document *file, bool keep_mine, buffer *copy, ag_error *error) {
    document_poll(file);
    if (!file->conflict) {
        return fail(error, file->path.data, "it changed again, and no longer conflicts");
    }
    if (!(keep_mine ? keep(file, "theirs", &file->theirs, copy, error)
                    : document_keep_copy(file, &file->shown.text, copy, error))) {
        return false;
    }
    if (!keep_mine) {
        take_theirs(file);
        return true;
    }
    accept_disk(file);
    return write_shown(file, error);
}
