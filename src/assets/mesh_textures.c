#include "assets/mesh_textures.h"

#include "assets/image.h"
#include "assets/mesh.h"
#include "base/error.h"

#include <string.h>

/* Once a mesh's images have this many pixels, no more are read. */
#define MOST_PIXELS (2 * (int64_t)AG_MAX_IMAGE_PIXELS)

/* One mesh file's images, as far as they have been read. */
typedef struct painter {
    ag_store *store;
    ag_sources *sources;
    const char *path;
    ag_content *made;
    const ag_mesh_material *first_users[AG_MAX_MESH_IMAGES]; /* beside the mesh's `textures` */
    int64_t pixels;
    bool called, out_of_memory;
    char image[AG_MAX_PATH], beside[AG_MAX_PATH]; /* where the image in hand may be */
    ag_error error, cause;                        /* the second is the image's own */
} painter;

static void note_mistake(painter *p, const ag_error *cause) {
    ag_own_textures *own = &p->made->own;
    p->out_of_memory |= cause->status == AG_ERROR_MEMORY;
    if (own->mistake || p->out_of_memory)
        return;
    own->mistake = ag_copy(p->store->files.memory, cause, sizeof *cause);
    p->out_of_memory = !own->mistake;
}

/* Exporters write the artist's own folders, so the last part of a name is looked for beside the mesh too. */
static bool find_image(painter *p, const char *name, char path[AG_MAX_PATH], ag_error *error) {
    char *beside = p->beside;
    if (!ag_path_join(path, p->path, name, error))
        return false;
    if (ag_file_exists(&p->store->files, path) || !ag_path_join(beside, p->path, ag_path_last_part(name), NULL))
        return true;
    /* The one that is not read may yet come. */
    bool is_beside = ag_file_exists(&p->store->files, beside);
    bool watched = ag_sources_add(p->sources, is_beside ? path : beside, error);
    if (is_beside)
        memcpy(path, beside, strlen(beside) + 1);
    return watched;
}

static bool read_image(painter *p, const ag_mesh_material *material, ag_texture_desc *image, ag_error *error) {
    char *path = p->image;
    ag_error *cause = &p->cause;
    if (p->pixels >= MOST_PIXELS)
        return ag_fail(error, AG_ERROR_LIMIT, p->path, "its images are past the limit of %d pixels in all",
                       (int)MOST_PIXELS);
    if (material->bytes)
        return ag_image_decode(p->store->files.memory, material->bytes, material->size, p->path, image, cause) ||
               ag_fail(error, cause->status, p->path, "an image inside it: %s", ag_error_message(cause));
    if (!find_image(p, material->path, path, cause))
        return ag_fail(error, cause->status, p->path, "an image of it: %s", ag_error_message(cause));
    return ag_image_read(p->sources, path, image, cause) ||
           ag_fail(error, cause->status, p->path, "its image %s: %s", path, ag_error_message(cause));
}

static void cut_alpha(ag_texture_desc *image, float cutoff) {
    uint8_t *pixels = (uint8_t *)image->pixels;
    for (size_t i = 3, end = (size_t)image->width * (size_t)image->height * 4; i < end; i += 4)
        pixels[i] = (float)pixels[i] >= cutoff * 255 ? 255 : 0;
}

/* None if there is a mistake. */
static ag_asset make_texture(painter *p, const ag_mesh_material *material) {
    ag_content made = {0};
    ag_asset texture = {0};
    if (read_image(p, material, &made.texture, &p->error)) {
        p->pixels += (int64_t)made.texture.width * made.texture.height;
        if (material->cuts_alpha)
            cut_alpha(&made.texture, material->alpha_cutoff);
        texture = ag_store_insert(p->store, AG_ASSET_TEXTURE, NULL, &made, &p->error);
    }
    ag_content_free(p->store, &made);
    if (!texture.id)
        note_mistake(p, &p->error);
    return texture;
}

static bool shows_same_texture(const ag_mesh_material *a, const ag_mesh_material *b) {
    if (a->cuts_alpha != b->cuts_alpha || (a->cuts_alpha && a->alpha_cutoff != b->alpha_cutoff) || a->bytes != b->bytes)
        return false;
    return a->bytes ? a->size == b->size : strcmp(a->path, b->path) == 0;
}

static ag_asset texture_of(painter *p, const ag_mesh_material *material) {
    ag_own_textures *own = &p->made->own;
    if (!material->path && !material->bytes)
        return (ag_asset){0};
    for (int i = 0; i < own->textures.count; i++)
        if (shows_same_texture(p->first_users[i], material))
            return own->textures.data[i];
    if (own->textures.count == AG_MAX_MESH_IMAGES) {
        ag_fail(&p->error, AG_ERROR_LIMIT, p->path, "has more than the limit of %d images", AG_MAX_MESH_IMAGES);
        note_mistake(p, &p->error);
        return (ag_asset){0};
    }
    if (!AG_RESERVE(p->store->files.memory, own->textures, own->textures.count + 1)) {
        p->out_of_memory = true;
        return (ag_asset){0};
    }
    p->first_users[own->textures.count] = material;
    ag_asset texture = make_texture(p, material);
    own->textures.data[own->textures.count++] = texture;
    return texture;
}

/* Neighbours that look alike become one part, and so one draw call. */
static void add_part(painter *p, ag_mesh_part part) {
    ag_own_textures *own = &p->made->own;
    if (!AG_RESERVE(p->store->files.memory, own->parts, own->parts.count + 1)) {
        p->out_of_memory = true;
        return;
    }
    ag_mesh_part *next = own->parts.data + own->parts.count;
    if (own->parts.count > 0 && next[-1].texture.id == part.texture.id &&
        memcmp(next[-1].wrap, part.wrap, sizeof part.wrap) == 0)
        next[-1].index_count += part.index_count;
    else
        own->parts.data[own->parts.count++] = part;
}

static bool cover_mesh(const ag_mesh_material *materials, int count, int index_count) {
    for (const ag_mesh_material *material = materials; material < materials + count; material++) {
        if (material->index_count < 3 || material->index_count % 3 || material->index_count > index_count ||
            (unsigned)material->wrap[0] > AG_WRAP_MIRROR || (unsigned)material->wrap[1] > AG_WRAP_MIRROR)
            return false;
        index_count -= material->index_count;
    }
    return index_count == 0;
}

/* A renderer that knows nothing of parts paints all of a mesh with its run's texture. So unless one texture does cover
 * it, runs name a blank one. */
static void choose_handle(painter *p) {
    ag_own_textures *own = &p->made->own;
    if (own->parts.count == 1) {
        own->handle = own->parts.data[0].texture;
    } else if (AG_RESERVE(p->store->files.memory, own->textures, own->textures.count + 1)) {
        own->handle = ag_store_insert(p->store, AG_ASSET_TEXTURE, NULL, &(ag_content){0}, &p->error);
        own->textures.data[own->textures.count++] = own->handle;
        if (!own->handle.id)
            note_mistake(p, &p->error);
    } else {
        p->out_of_memory = true;
    }
}

static bool paint(void *context, const ag_mesh_material *materials, int count) {
    painter *p = context;
    if (p->called || !materials || count < 1 || !cover_mesh(materials, count, p->made->mesh.index_count))
        return false;
    p->called = true;
    bool any_smooth = false;
    for (int i = 0, first = 0; i < count && !p->out_of_memory; first += materials[i++].index_count) {
        ag_mesh_part part = {first, materials[i].index_count, texture_of(p, &materials[i]), {AG_WRAP_REPEAT}};
        if (part.texture.id)
            memcpy(part.wrap, materials[i].wrap, sizeof part.wrap);
        any_smooth |= part.texture.id && !materials[i].pixelated;
        add_part(p, part);
    }
    if (!p->out_of_memory)
        choose_handle(p);
    p->made->own.pixelated = p->made->own.handle.id && !any_smooth;
    return !p->out_of_memory;
}

bool ag_textured_mesh_read(ag_store *store, ag_sources *sources, const char *path, ag_content *made, ag_error *error) {
    painter *p = ag_alloc(store->files.memory, sizeof *p); /* too large for a small stack */
    if (!p)
        return ag_fail_memory(error, path);
    p->store = store;
    p->sources = sources;
    p->path = path;
    p->made = made;
    ag_mesh_request request = {.path = path, .paint = paint, .paint_context = p};
    bool read = ag_mesh_read(sources, store->read_mesh, request, &made->mesh, error);
    read = p->out_of_memory ? ag_fail_memory(error, path) : read;
    ag_free(store->files.memory, p);
    return read;
}
