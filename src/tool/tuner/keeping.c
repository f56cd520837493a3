#include "tuner/keeping.h"

#include "effect_text.h"
#include "files.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define BACKUP_EXTENSION ".unsaved"

static const char *const motion_names[] = {
    [MOTION_STILL] = "still", [MOTION_HERO] = "hero", [MOTION_CIRCLE] = "circle"};

/* What all of the document's kept files begin with. Its name there is only for people who look. */
static void set_stem(const document *file, buffer *out) {
    const char *real = file->real_path.data;
    buffer_set(out, "", 0);
    add_state_folder(out);
    buffer_format(out, "/afterglow/%.100s-%016" PRIx64, file_name(real), hash_bytes(EMPTY_HASH, real, strlen(real)));
}

static bool write_kept(const buffer *path, const char *bytes, size_t size, ag_error *error) {
    make_folders(path->data, true, NULL);
    return file_write(path->data, bytes, size, error);
}

/* A backup's name tells which text of the file it began from. */
static void add_base(const document *file, buffer *out) {
    buffer_format(out, "-%016" PRIx64 "-", hash_bytes(EMPTY_HASH, file->saved.data, file->saved.size));
}

void drop_backup(document *file) {
    if (file->backup_path.size > 0) {
        remove(file->backup_path.data);
    }
    buffer_free(&file->backup_path);
}

bool keep_backup(document *file, ag_error *error) {
    if (!document_is_edited(file)) {
        drop_backup(file);
        return true;
    }
    if (file->backup_path.size == 0) {
        set_stem(file, &file->backup_path);
        add_base(file, &file->backup_path);
        buffer_format(&file->backup_path, "%lld-%d" BACKUP_EXTENSION, (long long)time(NULL), process_id());
    } else if (file->backup_revision == file->revision && is_file(file->backup_path.data)) {
        return true;
    }
    bool ok = write_kept(&file->backup_path, file->shown.text.data, file->shown.text.size, error);
    file->backup_revision = ok ? file->revision : 0;
    return ok;
}

void free_leftover(leftover *found) {
    buffer_free(&found->path);
    buffer_free(&found->text);
}

static time_t written_at(const buffer *path) {
    file_status status;
    return path->size > 0 && get_status(path->data, &status) ? status.written : 0;
}

static void consider(const document *file, const buffer *path, leftover *found) {
    buffer text = {0};
    ag_error ignored;
    if (buffer_equal(path, &file->backup_path) || !file_read(path->data, MAX_EFFECT_BYTES, &text, &ignored)) {
        buffer_free(&text);
        return;
    }
    if (buffer_equal(&text, &file->saved)) {
        remove(path->data);
    } else if (written_at(path) > written_at(&found->path)) {
        buffer_set(&found->path, path->data, path->size);
        buffer_set(&found->text, text.data, text.size);
    }
    buffer_free(&text);
}

void find_leftover(const document *file, leftover *found) {
    buffer stem = {0}, path = {0}, names = {0};
    free_leftover(found);
    set_stem(file, &stem);
    add_path_beside(stem.data, ".", &path);
    list_folder(path.data, INT_MAX, &names);
    const char *start = file_name(stem.data);
    EACH_STRING (name, &names) {
        if (strncmp(name, start, strlen(start)) == 0 && has_extension(name, BACKUP_EXTENSION)) {
            buffer_set(&path, "", 0);
            add_path_beside(stem.data, name, &path);
            consider(file, &path, found);
        }
    }
    if (found->path.size > 0) {
        time_t when = written_at(&found->path);
        strftime(found->when, sizeof found->when, "%Y-%m-%d %H:%M", localtime(&when));
        add_base(file, &stem);
        found->is_stale = strncmp(found->path.data, stem.data, stem.size) != 0;
    }
    buffer_free(&names);
    buffer_free(&stem);
    buffer_free(&path);
}

motion recall_motion(const document *file) {
    buffer path = {0}, text = {0};
    ag_error ignored;
    motion found = MOTION_AUTO;
    set_stem(file, &path);
    buffer_add(&path, ".motion");
    bool is_kept = file_read(path.data, 64, &text, &ignored);
    for (int kind = MOTION_STILL; is_kept && kind < COUNT_OF(motion_names); kind++) {
        found = strcmp(text.data, motion_names[kind]) == 0 ? (motion)kind : found;
    }
    buffer_free(&path);
    buffer_free(&text);
    return found;
}

void keep_motion(const document *file, motion kind) {
    if (kind < MOTION_STILL || (int)kind >= COUNT_OF(motion_names)) {
        return;
    }
    buffer path = {0};
    ag_error ignored; /* it is only a convenience */
    set_stem(file, &path);
    buffer_add(&path, ".motion");
    write_kept(&path, motion_names[kind], strlen(motion_names[kind]), &ignored);
    buffer_free(&path);
}
