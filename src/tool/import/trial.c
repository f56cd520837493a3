#include "import/trial.h"

#include <afterglow/afterglow.h>

#ifdef TOOL_HAS_MESHES
#include <afterglow/meshes.h>
#endif

typedef struct folder {
    const kept_file *main, *others;
    int count;
} folder;

static int64_t serve_file(void *user, const char *path, void *bytes, size_t capacity) {
    const folder *files = user;
    for (int i = -1; i < files->count; i++) {
        const kept_file *file = i < 0 ? files->main : &files->others[i];
        if (strcmp(file->name.data, path) == 0) {
            if (bytes && file->content.size > 0 && file->content.size <= capacity) {
                memcpy(bytes, file->content.data, file->content.size);
            }
            return (int64_t)file->content.size;
        }
    }
    return -1;
}

static void ignore_report(void *user, const ag_error *report) {
    (void)user, (void)report;
}

static ag_world *open_folder(folder *files) {
    ag_world_desc desc = {.files = {.read = serve_file, .user = files}, .log = ignore_report};
#ifdef TOOL_HAS_MESHES
    desc.read_mesh = ag_read_mesh;
#endif
    return ag_world_create(&desc);
}

bool try_result(const kept_file *main, bool is_sheet, const kept_file *others, int count, ag_error *error) {
    folder files = {main, others, count};
    ag_world *world = open_folder(&files);
    bool ok = is_sheet ? ag_sheet_load(world, main->name.data, error).id != 0
                       : ag_effect_load(world, main->name.data, error).id != 0;
    ag_world_destroy(world);
    return ok;
}

bool try_image(const buffer *content, decoded_image *decoded) {
    char name[] = "image";
    folder files = {.main = &(kept_file){{.data = name}, *content}};
    ag_world *world = open_folder(&files);
    ag_error ignored;
    ag_asset texture = ag_texture_load(world, name, &ignored);
    if (texture.id && decoded) {
        const ag_texture_desc *found = &ag_get_assets(world).assets[AG_ASSET_INDEX(texture)].texture;
        decoded->width = found->width;
        decoded->height = found->height;
        buffer_set(&decoded->rgba, (const char *)found->pixels, 4 * (size_t)found->width * (size_t)found->height);
    }
    ag_world_destroy(world);
    return texture.id != 0;
}

bool is_readable_size(uint32_t width, uint32_t height) {
    return width > 0 && height > 0 && width <= 16384 && height <= 16384 && width * height <= 8192 * 8192;
}
