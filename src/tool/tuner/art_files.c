#include "tuner/art_files.h"

#include "effect_text.h"
#include "files.h"
#include "tuner/art_loader.h"

#include <stdlib.h>
#include <string.h>

#define MAX_ENTRIES 20000 /* of any kind, since an effect may lie in a home folder */

typedef struct search {
    art_list found;
    const art_list *before;
    ag_world *world;
    const char *effect_path;
    int entries;
} search;

/* A broken one counts too, so that its mistake can be shown. */
static bool looks_like_sheet(ag_world *world, const char *path) {
    buffer text = {0};
    ag_error ignored;
    bool found = is_file(path) && file_read(path, MAX_EFFECT_BYTES, &text, &ignored) && strstr(text.data, "\"frames\"");
    if (found) {
        const ag_json *root = ag_json_parse(world, text.data, text.size, path, &ignored);
        found = root ? json_get(root, "frames") || json_get(root, "textures") : !looks_like_effect(path);
        if (root) {
            ag_json_free(world, root);
        }
    }
    buffer_free(&text);
    return found;
}

bool find_art_type(ag_world *world, const char *path, ag_type *type) {
    static const struct {
        const char *extension;
        ag_type type;
    } known[] = {{".png", AG_TYPE_TEXTURE}, {".jpg", AG_TYPE_TEXTURE}, {".jpeg", AG_TYPE_TEXTURE},
                 {".bmp", AG_TYPE_TEXTURE}, {".tga", AG_TYPE_TEXTURE}, {".obj", AG_TYPE_MESH},
                 {".gltf", AG_TYPE_MESH},   {".glb", AG_TYPE_MESH},    {".json", AG_TYPE_SHEET}};
    for (int i = 0; i < COUNT_OF(known); i++) {
        if (has_extension(path, known[i].extension) &&
            (known[i].type != AG_TYPE_SHEET || looks_like_sheet(world, path))) {
            *type = known[i].type;
            return true;
        }
    }
    return false;
}

/* The built-in textures come first, then the built-in meshes. */
static int rank_of(const art_file *file) {
    return !is_builtin(file->name.data) ? 2 : file->type == AG_TYPE_MESH;
}

static int compare_files(const void *first, const void *second) {
    const art_file *a = first, *b = second;
    int order = rank_of(a) - rank_of(b);
    order = order ? order : compare_caseless(a->name.data, b->name.data);
    return order ? order : strcmp(a->name.data, b->name.data);
}

static void add_file(art_list *list, const char *name, ag_type type, uint64_t stamp) {
    list->too_many |= list->count == MAX_ART_FILES;
    if (!list->too_many) {
        list->files[list->count] = (art_file){.type = type, .stamp = stamp};
        buffer_add(&list->files[list->count++].name, name);
    }
}

static void consider_file(search *s, const buffer *name, const char *path) {
    art_file file = {.name = *name, .type = AG_TYPE_EFFECT_FILE};
    const art_file *known = NULL;
    bool is_json = has_extension(path, ".json");
    if (is_json) {
        file.stamp = file_stamp(path);
        known = s->before->files
                    ? bsearch(&file, s->before->files, (size_t)s->before->count, sizeof file, compare_files)
                    : NULL;
    }
    if (known && known->stamp == file.stamp) {
        add_file(&s->found, name->data, known->type, file.stamp);
    } else if (find_art_type(s->world, path, &file.type) || is_json) {
        add_file(&s->found, name->data, file.type, file.stamp);
    }
}

/* `folder` is empty or ends in a slash. Its own folders are added to `next`. */
static void search_folder(search *s, const char *folder, buffer *next) {
    buffer name = {0}, path = {0}, entries = {0};
    add_path_beside(s->effect_path, *folder ? folder : ".", &path);
    list_folder(path.data, s->found.too_many ? 0 : MAX_ENTRIES + 1, &entries);
    EACH_STRING (entry, &entries) {
        s->found.too_many |= ++s->entries > MAX_ENTRIES;
        if (s->found.too_many || entry[0] == '.') {
            continue;
        }
        buffer_set(&name, folder, strlen(folder));
        buffer_add(&name, entry);
        buffer_set(&path, "", 0);
        add_path_beside(s->effect_path, name.data, &path);
        if (is_folder(path.data)) {
            buffer_format(next, "%s/", name.data);
            buffer_add_bytes(next, "", 1);
        } else {
            consider_file(s, &name, path.data);
        }
    }
    buffer_free(&entries);
    buffer_free(&name);
    buffer_free(&path);
}

void list_art(art_list *list, ag_world *world, const char *effect_path) {
    search s = {.found.files = zeroed(MAX_ART_FILES, sizeof(art_file)),
                .before = list,
                .world = world,
                .effect_path = effect_path};
    for (const char *const *name = ag_get_vocabulary()->textures; *name; name++) {
        add_file(&s.found, *name, AG_TYPE_TEXTURE, 0);
    }
    for (const char *const *name = ag_get_vocabulary()->meshes; *name; name++) {
        add_file(&s.found, *name, AG_TYPE_MESH, 0);
    }
    /* Level by level, so that a limit leaves out what lies furthest from the effect. */
    buffer level = {0};
    add_string_once(&level, "");
    for (int depth = 0; depth <= MAX_ART_DEPTH; depth++) {
        buffer next = {0};
        EACH_STRING (folder, &level) {
            search_folder(&s, folder, &next);
        }
        buffer_free(&level);
        level = next;
    }
    s.found.too_deep = level.size > 0;
    buffer_free(&level);
    qsort(s.found.files, (size_t)s.found.count, sizeof(art_file), compare_files);
    free_art_list(list);
    *list = s.found;
}

void free_art_list(art_list *list) {
    for (int i = 0; i < list->count; i++) {
        buffer_free(&list->files[i].name);
    }
    free(list->files);
    *list = (art_list){0};
}
