#include "tuner/art_loader.h"

#include "effect_text.h"
#include "files.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#ifdef TOOL_HAS_MESHES
#include <afterglow/meshes.h>
#endif

bool is_builtin(const char *name) {
    return strncmp(name, "builtin:", strlen("builtin:")) == 0;
}

void add_art_path(const char *effect_path, const char *name, buffer *out) {
    add_path_beside(is_builtin(name) ? "" : effect_path, name, out);
}

bool has_string(const buffer *list, const char *string) {
    EACH_STRING (listed, list) {
        if (strcmp(listed, string) == 0) {
            return true;
        }
    }
    return false;
}

void add_string_once(buffer *list, const char *string) {
    if (!has_string(list, string)) {
        buffer_add_bytes(list, string, strlen(string) + 1);
    }
}

uint64_t file_stamp(const char *path) {
    file_status status;
    return get_status(path, &status) ? (status.changed * 31 + (uint64_t)status.size) * 31 + status.number : 0;
}

uint64_t stamp_with(uint64_t stamp, const char *path, const char *name) {
    buffer whole = {0};
    add_path_beside(path, name, &whole);
    stamp = stamp * 31 + file_stamp(whole.data);
    buffer_free(&whole);
    return stamp;
}

static int64_t serve_file(void *user, const char *name, void *bytes, size_t capacity) {
    art_loader *loader = user;
    buffer path = {0};
    file_status status;
    add_path_beside(loader->path.data, name, &path);
    if (!has_string(&loader->sought, name)) {
        add_string_once(&loader->sought, name);
        loader->stamp = stamp_with(loader->stamp, loader->path.data, name);
    }
    int64_t size = get_status(path.data, &status) && status.is_file ? status.size : -1;
    if (bytes && size >= 0 && (size_t)size <= capacity) {
        FILE *file = fopen(path.data, "rb");
        size = file ? (int64_t)fread(bytes, 1, capacity, file) : -1;
        if (file) {
            fclose(file);
            add_string_once(&loader->read, name);
        }
    }
    buffer_free(&path);
    return size;
}

static void ignore_report(void *user, const ag_error *report) {
    (void)user, (void)report;
}

static art_facts measure_mesh(const ag_mesh_desc *mesh) {
    art_facts facts = {.count = mesh->index_count / 3};
    for (int axis = 0; axis < 3 && mesh->vertex_count > 0; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (int i = 0; i < mesh->vertex_count; i++) {
            low = fminf(low, mesh->vertices[i].position[axis]);
            high = fmaxf(high, mesh->vertices[i].position[axis]);
        }
        facts.size[axis] = high - low;
        facts.centre[axis] = low / 2 + high / 2;
    }
    for (int i = 0; i < mesh->vertex_count; i++) {
        const float *point = mesh->vertices[i].position, *centre = facts.centre;
        facts.radius =
            fmaxf(facts.radius, hypotf(hypotf(point[0] - centre[0], point[1] - centre[1]), point[2] - centre[2]));
    }
    facts.radius = facts.radius > 0 ? facts.radius : 1;
    return facts;
}

/* A pose has the trimmed size, but its pivot can be put at two corners of the whole frame. */
static art_facts measure_sheet(const ag_world *world, ag_asset sheet, int frame_count) {
    ag_pose near = ag_default_pose(), far = near;
    ag_sheet_pose(world, sheet, 0, (float[2]){0, 0}, &near);
    ag_sheet_pose(world, sheet, 0, (float[2]){1, 1}, &far);
    art_facts facts = {.count = frame_count};
    for (int axis = 0; axis < 2; axis++) {
        facts.size[axis] = fmaxf(1, roundf((far.pivot[axis] - near.pivot[axis]) * near.size[axis]));
    }
    return facts;
}

static art_facts measure(const ag_world *world, ag_asset asset) {
    const ag_asset_info *info = &ag_get_assets(world).assets[AG_ASSET_INDEX(asset)];
    if (info->kind == AG_ASSET_TEXTURE) {
        return (art_facts){.size = {(float)info->texture.width, (float)info->texture.height}};
    }
    return info->kind == AG_ASSET_MESH ? measure_mesh(&info->mesh) : measure_sheet(world, asset, info->frame_count);
}

bool art_load(art_loader *loader, ag_type type, const char *path, ag_error *error) {
    if (!loader->world) {
        ag_world_desc desc = {.files = {.read = serve_file, .user = loader}, .log = ignore_report};
#ifdef TOOL_HAS_MESHES
        desc.read_mesh = ag_read_mesh;
#endif
        loader->world = ag_world_create(&desc);
    }
    art_unload(loader);
    buffer_set(&loader->path, path, strlen(path));
    buffer_free(&loader->sought);
    buffer_free(&loader->read);
    loader->stamp = 0;
    loader->asset = type == AG_TYPE_TEXTURE ? ag_texture_load(loader->world, file_name(path), error)
                    : type == AG_TYPE_SHEET ? ag_sheet_load(loader->world, file_name(path), error)
                                            : ag_mesh_load(loader->world, file_name(path), error);
    loader->facts = loader->asset.id ? measure(loader->world, loader->asset) : (art_facts){0};
    /* The library takes files that come through a hook to be in an archive. */
    char *archive = loader->asset.id ? NULL : strstr(error->text, " in the game's archive");
    if (archive) {
        *archive = '\0';
    }
    return loader->asset.id != 0;
}

void art_unload(art_loader *loader) {
    if (loader->asset.id) {
        ag_asset_release(loader->world, loader->asset);
    }
    loader->asset = (ag_asset){0};
}

void art_loader_free(art_loader *loader) {
    ag_world_destroy(loader->world);
    buffer_free(&loader->path);
    buffer_free(&loader->sought);
    buffer_free(&loader->read);
    *loader = (art_loader){0};
}

/* ---- A sheet's animations. The library lists none, but says whether a name is one ---- */

static void add_if_animation(const art_loader *loader, const char *name, buffer *names) {
    if (*name && ag_sheet_animate(loader->world, loader->asset, name, 0) >= 0) {
        add_string_once(names, name);
    }
}

/* Frames such as "run_1.png" make an animation of what comes before their number. */
static void add_series(const art_loader *loader, const ag_json *frames, buffer *names) {
    buffer stem = {0};
    for (const ag_json *frame = json_at(frames, 0); frame; frame = frame->next) {
        const char *name = frame->key ? frame->key : json_string(frame, "filename", "");
        size_t length = strlen(name);
        while (length > 0 && !strchr("0123456789", name[length - 1])) {
            length--;
        }
        while (length > 0 && strchr("0123456789", name[length - 1])) {
            length--;
        }
        while (length > 0 && strchr("_- ./", name[length - 1])) {
            length--;
        }
        buffer_set(&stem, name, length);
        add_if_animation(loader, stem.data, names);
    }
    buffer_free(&stem);
}

void add_animations(const art_loader *loader, buffer *names) {
    buffer text = {0};
    json_text sheet = {0};
    ag_error ignored;
    if (file_read(loader->path.data, MAX_EFFECT_BYTES, &text, &ignored)) {
        json_load(&sheet, loader->world, &text);
    }
    const ag_json *tags = json_get(json_get(sheet.root, "meta"), "frameTags");
    for (const ag_json *tag = json_at(tags, 0); tag; tag = tag->next) {
        add_if_animation(loader, json_string(tag, "name", ""), names);
    }
    for (const ag_json *list = json_at(json_get(sheet.root, "animations"), 0); list && list->key; list = list->next) {
        add_if_animation(loader, list->key, names);
    }
    add_series(loader, json_get(sheet.root, "frames"), names);
    for (const ag_json *page = json_at(json_get(sheet.root, "textures"), 0); page; page = page->next) {
        add_series(loader, json_get(page, "frames"), names);
    }
    json_free(&sheet);
    buffer_free(&text);
}
