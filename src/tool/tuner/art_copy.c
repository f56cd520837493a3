#include "tuner/art_copy.h"

#include "files.h"
#include "new_files.h"

#include <stdlib.h>
#include <string.h>

#define ART_FOLDER "art/"
#define MAX_ART_BYTES ((size_t)1 << 30)
#define MAX_TRIES 1000

/* Where the copies go. The paths of the others start from `main`'s. */
typedef struct plan {
    const char *source;
    buffer main;
    size_t home; /* the length of the effect's folder in it */
} plan;

bool add_name_inside(const char *effect_path, const char *path, buffer *name) {
    buffer home = {0}, folder = {0};
    bool inside = add_real_path_beside(effect_path, ".", &home) && add_real_path_beside(path, ".", &folder) &&
                  strncmp(home.data, folder.data, home.size) == 0;
    if (inside) {
        buffer_format(name, "%s%s", folder.data + home.size, file_name(path));
    }
    buffer_free(&home);
    buffer_free(&folder);
    return inside;
}

/* A file that names "../a.bin" takes its own folder along, so that the way there stays inside the copy. */
static void add_kept_folders(const char *path, const buffer *files, buffer *out) {
    size_t most = 0;
    EACH_STRING (file, files) {
        size_t ups = 0;
        while (strncmp(file + 3 * ups, "../", 3) == 0) {
            ups++;
        }
        most = ups > most ? ups : most;
    }
    buffer real = {0};
    const char *folder = add_real_path_beside(path, ".", &real) ? strchr(real.data, '/') : "/"; /* without a drive */
    const char *end = folder + strlen(folder), *start = end;
    for (; most > 0 && start > folder + 1; most--) {
        do {
            start--;
        } while (start[-1] != '/');
    }
    for (; most > 0; most--) {
        buffer_add(out, "_/"); /* it climbs past the root */
    }
    buffer_add_bytes(out, start, (size_t)(end - start));
    buffer_free(&real);
}

/* A lone file gets a number. Several name one another, so they get a folder with one. */
static void add_copy_name(const char *path, const buffer *files, int number, buffer *out) {
    const char *name = file_name(path), *dot = strrchr(name, '.'), *extension = dot ? dot : name + strlen(name);
    bool alone = files->size == strlen(name) + 1;
    buffer_add(out, ART_FOLDER);
    if (number > 1) {
        buffer_format(out, "%.*s_%d%s", (int)(extension - name), name, number, alone ? extension : "/");
    }
    if (number == 1 || !alone) {
        add_kept_folders(path, files, out);
        buffer_add(out, name);
    }
}

/* Drops each "folder/..", which the disk cannot follow until that folder is made. */
static void drop_ups(buffer *path, size_t from) {
    for (const char *up = NULL; (up = strstr(path->data + from, "/../")) != NULL;) {
        const char *start = up;
        while (start[-1] != '/') {
            start--;
        }
        buffer_splice(path, (size_t)(start - path->data), (size_t)(up - path->data) + 4, "", 0);
    }
}

/* For a file named by its whole path, the library falls back on one beside the asset. */
static void find_ends(const plan *p, const char *file, buffer *from, buffer *to) {
    buffer_set(from, "", 0);
    buffer_set(to, "", 0);
    add_path_beside(p->source, file, from);
    bool is_main = strcmp(file, file_name(p->source)) == 0;
    add_path_beside(p->main.data, is_main ? file_name(p->main.data) : is_absolute(file) ? file_name(file) : file, to);
    drop_ups(to, p->home);
}

static bool fits(const plan *p, const buffer *files) {
    buffer from = {0}, to = {0}, bytes = {0};
    ag_error ignored;
    bool fit = true;
    EACH_STRING (file, files) {
        find_ends(p, file, &from, &to);
        fit = fit && (is_free(to.data) ||
                      (file_read(from.data, MAX_ART_BYTES, &bytes, &ignored) && has_room_for(to.data, &bytes)));
    }
    buffer_free(&from);
    buffer_free(&to);
    buffer_free(&bytes);
    return fit;
}

static bool carry_out(const plan *p, const buffer *files, ag_error *error) {
    buffer from = {0}, to = {0}, bytes = {0};
    new_files made = {0};
    bool ok = true;
    EACH_STRING (file, files) {
        find_ends(p, file, &from, &to);
        ok = ok && file_read(from.data, MAX_ART_BYTES, &bytes, error) && new_files_add(&made, to.data, &bytes, error);
    }
    buffer_free(&from);
    buffer_free(&to);
    buffer_free(&bytes);
    return new_files_finish(&made, ok);
}

bool copy_art(const char *effect_path, const char *path, const buffer *files, buffer *name, ag_error *error) {
    plan p = {.source = path, .home = (size_t)(file_name(effect_path) - effect_path)};
    bool fit = false;
    for (int number = 1; number <= MAX_TRIES && !fit; number++) {
        buffer_set(&p.main, effect_path, p.home);
        add_copy_name(path, files, number, &p.main);
        fit = fits(&p, files);
    }
    bool ok = fit ? carry_out(&p, files, error) : fail(error, path, "there is no free name for a copy of it");
    buffer_add(name, p.main.data + p.home);
    buffer_free(&p.main);
    return ok;
}
