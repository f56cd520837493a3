#include "tuner/draft.h"

#include "files.h"
#include "import/import.h"
#include "import/names.h"

bool is_for_import(const char *path) {
    static const char *const extensions[] = {".plist",  ".pex", ".efkproj", ".efkefc",   ".efk",
                                             ".efkpkg", ".xml", ".atlas",   ".atlas.txt"};
    for (int i = 0; i < COUNT_OF(extensions); i++) {
        if (has_extension(path, extensions[i])) {
            return true;
        }
    }
    return false;
}

static void set_draft_path(const char *source, buffer *path) {
    for (int number = 1; number == 1 || is_taken(path->data); number++) {
        buffer_set(path, "", 0);
        add_state_folder(path);
        buffer_format(path, "/afterglow/import-%d-%d", process_id(), number);
    }
    make_folders(path->data, true, NULL);
    buffer_add(path, "/");
    add_safe_stem(source, path);
    buffer_add(path, ".json");
}

bool open_draft(draft *made, const char *source, ag_error *error) {
    *made = (draft){0};
    set_draft_path(source, &made->path);
    made->job = (import_job){.path = source, .out = made->path.data, .error = error};
    return import_file(&made->job);
}

void close_draft(draft *made, bool keep) {
    if (!keep) {
        remove_folder_of(made->path.data);
    }
    job_free(&made->job);
    buffer_free(&made->path);
}
