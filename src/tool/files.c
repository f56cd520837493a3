#include "files.h"

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool fail(ag_error *error, const char *subject, const char *format, ...) {
    char message[500];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    *error = (ag_error){.status = AG_ERROR_FILE};
    snprintf(error->text, sizeof error->text, "%.500s: error: %s", subject, message);
    return false;
}

void print_report(void *user, const ag_error *report) {
    (void)user;
    fprintf(stderr, "%s\n", report->text);
}

bool file_read(const char *path, size_t limit, buffer *content, ag_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return fail(error, path, "cannot read it: %s", strerror(errno));
    }
    buffer_set(content, "", 0);
    char block[65536];
    while (content->size <= limit && !feof(file) && !ferror(file)) {
        buffer_add_bytes(content, block, fread(block, 1, sizeof block, file));
    }
    bool ok = !ferror(file) || fail(error, path, "cannot read it: %s", strerror(errno));
    fclose(file);
    return ok && (content->size <= limit || fail(error, path, "is larger than %zu MiB", limit >> 20));
}

/* Returns 0 or an errno. */
static int create_file(const char *path, const file_status *like, const void *bytes, size_t size) {
    FILE *file = open_new_file(path, like);
    if (!file) {
        return errno;
    }
    int problem = (size == 0 || fwrite(bytes, 1, size, file) == size) && flush_to_disk(file) ? 0 : errno;
    problem = fclose(file) != 0 && !problem ? errno : problem;
    if (problem) {
        remove(path);
    }
    return problem;
}

static int replace_file(const char *path, const file_status *old, const void *bytes, size_t size) {
    buffer temporary = {0};
    int problem = EEXIST;
    for (int number = 0; problem == EEXIST; number++) {
        buffer_set(&temporary, path, (size_t)(file_name(path) - path));
        buffer_format(&temporary, ".afterglow-%d-%d", process_id(), number);
        problem = create_file(temporary.data, old, bytes, size);
    }
    if (!problem && !rename_over(temporary.data, path)) {
        problem = errno;
        remove(temporary.data);
    }
    buffer_free(&temporary);
    return problem;
}

bool file_write(const char *path, const void *bytes, size_t size, ag_error *error) {
    file_status old;
    bool exists = get_status(path, &old);
    if (exists && !old.is_file) {
        return fail(error, path, "cannot write it: it is not a plain file");
    }
    if (old.is_read_only) {
        return fail(error, path, "cannot write it: it is read-only");
    }
    buffer real = {0};
    int problem = replace_file(add_real_path(path, &real) ? real.data : path, exists ? &old : NULL, bytes, size);
    buffer_free(&real);
    return !problem || fail(error, path, "cannot write it: %s", strerror(problem));
}

bool file_create(const char *path, const void *bytes, size_t size, ag_error *error) {
    int problem = create_file(path, NULL, bytes, size);
    return !problem || fail(error, path, "cannot create it: %s", strerror(problem));
}

bool is_folder(const char *path) {
    file_status status;
    return get_status(path, &status) && status.is_folder;
}

bool is_file(const char *path) {
    file_status status;
    return get_status(path, &status) && status.is_file;
}

bool is_same_file(const char *a, const char *b) {
    file_status first;
    file_status second;
    return a && b && get_status(a, &first) && get_status(b, &second) && first.device == second.device &&
           first.number == second.number;
}

bool has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), wanted = strlen(extension);
    return length >= wanted && compare_caseless(path + length - wanted, extension) == 0;
}

const char *file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !is_slash(name[-1])) {
        name--;
    }
    return name;
}

void make_folders(const char *path, bool are_private, buffer *made) {
    buffer folder = {0};
    for (const char *end = path; *end; end++) {
        buffer_set(&folder, path, (size_t)(end - path));
        if (is_slash(*end) && make_folder(folder.data, are_private) && made) {
            buffer_add_bytes(made, folder.data, folder.size + 1);
        }
    }
    buffer_free(&folder);
}

void remove_folder_of(const char *path) {
    buffer folder = {0}, names = {0}, entry = {0};
    buffer_set(&folder, path, (size_t)(file_name(path) - path));
    assert(folder.size > 1);
    list_folder(folder.data, INT_MAX, &names);
    EACH_STRING (name, &names) {
        buffer_set(&entry, folder.data, folder.size);
        buffer_add(&entry, name);
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && remove(entry.data) != 0 && is_folder(entry.data)) {
            buffer_add(&entry, "/");
            remove_folder_of(entry.data);
        }
    }
    remove_folder(folder.data);
    buffer_free(&folder);
    buffer_free(&names);
    buffer_free(&entry);
}

static bool find_in_gallery(const char *name, buffer *path) {
    /* Unpacked from the zip, installed, and built in the checkout. */
    static const char *const places[] = {"effects", TOOL_GALLERY, "../effects"};
    buffer program = {0}, guess = {0};
    bool has_program = add_program_path(&program), found = false;
    buffer_set(path, "", 0);
    for (int i = 0; i < COUNT_OF(places) && has_program && !found; i++) {
        buffer_set(&guess, program.data, (size_t)(file_name(program.data) - program.data));
        buffer_format(&guess, "%s/%s%s", places[i], name, !*name || has_extension(name, ".json") ? "" : ".json");
        found = add_real_path(guess.data, path);
    }
    buffer_free(&program);
    buffer_free(&guess);
    return found;
}

void find_effect(const char *name, buffer *path) {
    bool is_path = name && (!*name || file_name(name) != name || is_taken(name));
    if (is_path || !find_in_gallery(name ? name : "", path)) {
        name = name ? name : ".";
        buffer_set(path, name, strlen(name));
    }
}

void add_path_beside(const char *path, const char *name, buffer *out) {
    buffer_add_bytes(out, path, is_absolute(name) ? 0 : (size_t)(file_name(path) - path));
    buffer_add(out, name);
}

bool add_real_path_beside(const char *path, const char *name, buffer *out) {
    buffer whole = {0};
    add_path_beside(path, name, &whole);
    bool found = add_real_path(whole.data, out);
    buffer_add(out, found && is_folder(whole.data) && *file_name(out->data) ? "/" : "");
    buffer_free(&whole);
    return found;
}

bool add_path_in_any_case(const char *path, buffer *out) {
    buffer folder = {0}, names = {0};
    add_path_beside(path, ".", &folder);
    list_folder(folder.data, INT_MAX, &names);
    const char *found = NULL;
    EACH_STRING (name, &names) {
        /* The least of several, since a folder lists them in no order. */
        if (compare_caseless(name, file_name(path)) == 0 && (!found || strcmp(name, found) < 0)) {
            found = name;
        }
    }
    bool is_found = found != NULL;
    if (is_found) {
        add_path_beside(path, found, out);
    }
    buffer_free(&folder);
    buffer_free(&names);
    return is_found;
}
