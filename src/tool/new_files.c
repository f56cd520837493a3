#include "new_files.h"

#include "files.h"

bool is_free(const char *path) {
    buffer found = {0};
    bool is_found = is_taken(path) || add_path_in_any_case(path, &found);
    buffer_free(&found);
    return !is_found;
}

static bool holds(const char *path, const buffer *content) {
    buffer there = {0};
    ag_error ignored;
    bool same = is_file(path) && file_read(path, content->size, &there, &ignored) && buffer_equal(content, &there);
    buffer_free(&there);
    return same;
}

bool has_room_for(const char *path, const buffer *content) {
    return is_free(path) || holds(path, content);
}

bool new_files_add(new_files *made, const char *path, const buffer *content, ag_error *error) {
    if (holds(path, content)) {
        return true;
    }
    make_folders(path, false, &made->folders);
    buffer folder = {0};
    buffer_set(&folder, path, (size_t)(file_name(path) - path));
    bool ok = (folder.size == 0 || is_folder(folder.data) ||
               fail(error, folder.data, "cannot make this folder: a file is in its way, or you may not write there")) &&
              file_create(path, content->data, content->size, error);
    if (ok) {
        buffer_add_bytes(&made->files, path, strlen(path) + 1);
    }
    buffer_free(&folder);
    return ok;
}

/* A folder is listed before those inside it. */
static void remove_folders(const char *first, const char *end) {
    if (first < end) {
        remove_folders(first + strlen(first) + 1, end);
        remove_folder(first);
    }
}

bool new_files_finish(new_files *made, bool keep) {
    if (!keep) {
        EACH_STRING (path, &made->files) {
            remove(path);
        }
    }
    if (!keep && made->folders.data) {
        remove_folders(made->folders.data, made->folders.data + made->folders.size);
    }
    buffer_free(&made->files);
    buffer_free(&made->folders);
    return keep;
}
