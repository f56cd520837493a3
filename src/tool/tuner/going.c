/* Goes from one file to another: into a nested effect, back out of it, or away. */
#include "files.h"
#include "tuner/tuner.h"

#include <string.h>

void open_nested(tuner *t, const ag_json *element) {
    buffer_set(&t->nested_path, "", 0);
    add_path_beside(t->file.path.data, json_string(element, "file", ""), &t->nested_path);
}

void go_back(tuner *t, int depth) {
    t->next_depth = depth;
    t->leaving = true;
}

void leave(tuner *t, const char *next_path) {
    buffer_set(&t->next_path, next_path, strlen(next_path));
    go_back(t, -1);
}

static bool is_open(const tuner *t, const char *path) {
    bool found = is_same_file(path, t->file.path.data);
    for (int i = 0; i < t->outer_count; i++) {
        found |= is_same_file(path, t->outer[i].file.path.data);
    }
    return found;
}

static void go_in(tuner *t, const char *path) {
    ag_error error;
    if (is_folder(path) || is_for_import(path) || is_open(t, path)) {
        tell(t, true, "%s is not another effect's file.", path);
        return;
    }
    keep_backup(&t->file, &error);
    t->outer = resize(t->outer, (size_t)t->outer_count + 1, sizeof *t->outer);
    t->outer[t->outer_count] = (outer_file){t->file, t->selected_index, t->view};
    memset(&t->file, 0, sizeof t->file);
    if (open_path(t, path, &error)) {
        t->outer_count++;
    } else {
        t->file = t->outer[t->outer_count].file;
        tell(t, true, "%s", error.text);
    }
}

static void go_out(tuner *t) {
    document_close(&t->file);
    t->file = t->outer[--t->outer_count].file;
    start_afresh(t);
    choose_element(t, t->outer[t->outer_count].selected_index);
    t->view = t->outer[t->outer_count].view;
    t->fit_wanted = false;
}

/* It goes out a file at a time, so that each can be asked about. */
void finish_leaving(tuner *t) {
    ag_error error;
    drop_backup(&t->file);
    free_leftover(&t->leftover);
    if (t->outer_count > 0) {
        go_out(t);
        t->leaving = t->outer_count != t->next_depth;
        return;
    }
    t->leaving = false;
    t->done = t->next_path.size == 0;
    if (!t->done && !open_path(t, t->next_path.data, &error)) {
        tell(t, true, "%s", error.text);
    }
}

void go_on(tuner *t) {
    if (t->nested_path.size > 0) {
        go_in(t, t->nested_path.data);
        buffer_free(&t->nested_path);
    }
    while (t->leaving && !document_is_edited(&t->file)) {
        finish_leaving(t);
    }
}
