#include "tuner/borrow.h"

#include "effect_text.h"
#include "files.h"
#include "kinds.h"
#include "tuner/reading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_ART_BYTES ((size_t)256 << 20)
#define MAX_FOLDERS_TRIED 100

/* Both folders are real paths that end in a slash. */
typedef struct loan {
    ag_world *world;
    buffer lender, home;
    const char *spare_folder; /* for files whose names are taken at home */
    buffer files;             /* that one path needs, as paths from the lender, each with its NUL */
} loan;

static bool is_inside(const buffer *folder, const char *path) {
    return folder->size > 0 && strncmp(path, folder->data, folder->size) == 0;
}

static const char *next_path(const buffer *paths, const char *path) {
    size_t at = path ? (size_t)(path - paths->data) + strlen(path) + 1 : 0;
    return at < paths->size ? paths->data + at : NULL;
}

/* ---- What a file needs ---- */

static void need_file(loan *art, const char *beside, const char *name);

static void need_strings(loan *art, const char *path, const ag_json *value) {
    for (; value; value = value->next) {
        if (value->string && !(value->key && strcmp(value->key, "$schema") == 0)) {
            need_file(art, path, value->string);
        }
        need_strings(art, path, value->child);
    }
}

/* An effect or a sheet names other files in its strings, and an OBJ or its materials at the ends of lines. */
static void need_named_files(loan *art, const char *path) {
    json_text file = {0};
    read_effect_beside(&file, art->world, "", path);
    need_strings(art, path, file.root);
    char *rest = NULL;
    for (char *line = strtok_r(file.text.data, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        if ((strncmp(line, "mtllib", 6) == 0 || strncmp(line, "map_", 4) == 0) && strrchr(line, ' ')) {
            need_file(art, path, strrchr(line, ' ') + 1);
        }
    }
    json_free(&file);
}

static void need_file(loan *art, const char *beside, const char *name) {
    buffer path = {0};
    bool is_new = add_real_path_beside(beside, name, &path) && is_file(path.data) && is_inside(&art->lender, path.data);
    for (const char *file = NULL; is_new && (file = next_path(&art->files, file)) != NULL;) {
        is_new = strcmp(file, path.data + art->lender.size) != 0;
    }
    if (is_new) {
        buffer_add_bytes(&art->files, path.data + art->lender.size, path.size - art->lender.size + 1);
        need_named_files(art, path.data);
    }
    buffer_free(&path);
}

/* ---- Copying ---- */

/* With no `made`, it only asks whether each file is missing from the folder or the same there. */
static bool copy_files(const loan *art, const char *folder, new_files *made, ag_error *error) {
    bool ok = true;
    for (const char *file = NULL; ok && (file = next_path(&art->files, file)) != NULL;) {
        buffer from = {0}, to = {0}, content = {0};
        buffer_format(&from, "%s%s", art->lender.data, file);
        buffer_format(&to, "%s%s%s", art->home.data, folder, file);
        ok = file_read(from.data, MAX_ART_BYTES, &content, error) &&
             (made ? new_files_add(made, to.data, &content, error)
                   : has_room_for(to.data, &content) || fail(error, to.data, "another file has this name"));
        buffer_free(&from);
        buffer_free(&to);
        buffer_free(&content);
    }
    return ok;
}

/* Files that name each other stay together, so where one clashes, all go to a folder of their own. */
static bool copy_from_lender(loan *art, const char *path, buffer *out, new_files *made, ag_error *error) {
    char folder[32] = "";
    buffer_set(&art->files, "", 0);
    need_file(art, "", path);
    for (int number = 1; !copy_files(art, folder, NULL, error); number++) {
        if (number == MAX_FOLDERS_TRIED) {
            return false;
        }
        snprintf(folder, sizeof folder, "%s%.0d/", art->spare_folder, number > 1 ? number : 0);
    }
    buffer_format(out, "%s%s", folder, path + art->lender.size);
    return copy_files(art, folder, made, error);
}

/* From one drive to another there is no way but the whole path. */
static void add_relative_path(const char *folder, const char *path, buffer *out) {
    size_t shared = 0;
    for (size_t i = 0; folder[i] && folder[i] == path[i]; i++) {
        shared = folder[i] == '/' ? i + 1 : shared;
    }
    for (const char *c = folder + shared; *c && shared > 0; c++) {
        buffer_add(out, *c == '/' ? "../" : "");
    }
    buffer_add(out, path + shared);
}

static bool names_file(const ag_json *member) {
    const ag_param_info *info =
        member->string && member->key ? find_param(kind_of(member->parent), NULL, member->key) : NULL;
    return info && (info->type == AG_TYPE_TEXTURE || info->type == AG_TYPE_SHEET || info->type == AG_TYPE_MESH ||
                    info->type == AG_TYPE_SHADER || info->type == AG_TYPE_EFFECT_FILE);
}

/* A name that is no file, such as a built-in texture's, stays as it is. */
static bool borrow_file(loan *art, json_text *json, const ag_json *member, const char *from, new_files *made,
                        ag_error *error) {
    buffer path = {0}, name = {0};
    bool ok = true;
    if (add_real_path_beside(from, member->string, &path) && is_file(path.data)) {
        if (is_inside(&art->lender, path.data) && !is_inside(&art->lender, art->home.data)) {
            ok = copy_from_lender(art, path.data, &name, made, error);
        } else {
            add_relative_path(art->home.data, path.data, &name);
        }
        ok = ok &&
             (strcmp(name.data, member->string) == 0 || json_set_string(json, member->parent, member->key, name.data));
    }
    buffer_free(&path);
    buffer_free(&name);
    return ok;
}

static bool move_text(json_text *json, const char *lender, const char *spare_folder, const char *from, const char *to,
                      new_files *made, ag_error *error) {
    loan art = {.world = json->world, .spare_folder = spare_folder};
    buffer source = {0};
    if (lender) {
        add_real_path_beside(lender, ".", &art.lender);
    }
    bool moves = add_real_path_beside(from, ".", &source) && add_real_path_beside(to, ".", &art.home) &&
                 !buffer_equal(&source, &art.home);
    bool ok = true;
    json_text was = {0};
    json_load(&was, json->world, &json->text);
    for (const ag_json *element = json_at(effect_elements(&was), 0); moves && element; element = element->next) {
        for (const ag_json *member = element->child; ok && member; member = member->next) {
            ok = !names_file(member) || borrow_file(&art, json, member, from, made, error);
        }
    }
    json_free(&was);
    buffer_free(&source);
    buffer_free(&art.lender);
    buffer_free(&art.home);
    buffer_free(&art.files);
    return ok;
}

bool borrow_files(json_text *json, const char *from, const char *to, new_files *made, ag_error *error) {
    buffer gallery = {0};
    find_effect(NULL, &gallery);
    bool has_gallery = is_absolute(gallery.data); /* else it has named the present folder */
    buffer_add(&gallery, "/");
    bool ok = move_text(json, has_gallery ? gallery.data : NULL, "gallery", from, to, made, error);
    buffer_free(&gallery);
    return ok;
}

bool take_files_along(json_text *json, const char *from, const char *to, new_files *made, ag_error *error) {
    return move_text(json, from, "imported", from, to, made, error);
}
