#include "assets/loader.h"

#include "assets/atlas_reader.h"
#include "assets/builtin.h"
#include "assets/image.h"
#include "assets/mesh.h"
#include "assets/mesh_textures.h"
#include "base/compiler.h"
#include "base/error.h"
#include "base/suggest.h"
#include "base/text.h"

static ag_acquire_fn acquire_file;

/* ---- Making content ---- */

static bool read_snippet(ag_sources *sources, const char *path, ag_content *made, ag_error *error) {
    size_t size;
    char *text = ag_sources_read(sources, path, AG_MAX_SHADER_BYTES, &size, error);
    made->snippet = text;
    if (!text)
        return false;
    if (strlen(text) != size)
        return ag_fail(error, AG_ERROR_CONTENT, path, "is not UTF-8 text; was it saved as UTF-16?");
    if (ag_starts_with(text, "\xef\xbb\xbf"))
        memmove(text, text + 3, size - 2);
    return *text || ag_fail(error, AG_ERROR_CONTENT, path, "the file is empty");
}

static bool measure_mesh(ag_store *store, const char *name, ag_content *made, ag_error *error) {
    return ag_find_mesh_boxes(store->files.memory, &made->mesh, &made->boxes) || ag_fail_memory(error, name);
}

static bool read_content(ag_store *store, ag_asset_kind kind, const char *path, ag_sources *sources, ag_content *made,
                         ag_error *error) {
    switch (kind) {
    case AG_ASSET_TEXTURE:
        return ag_image_read(sources, path, &made->texture, error);
    case AG_ASSET_SHEET:
        return ag_atlas_read(&made->atlas, store, acquire_file, sources, path, error);
    case AG_ASSET_MESH:
        return ag_textured_mesh_read(store, sources, path, made, error) && measure_mesh(store, path, made, error);
    default:
        AG_ASSERT(kind == AG_ASSET_SHADER);
        return read_snippet(sources, path, made, error);
    }
}

static bool make_builtin(ag_store *store, ag_asset_kind kind, const char *name, ag_content *made, ag_error *error) {
    bool mesh = kind == AG_ASSET_MESH;
    const char *const *names = mesh ? ag_builtin_mesh_names : ag_builtin_texture_names;
    int index = ag_word_index(name, names);
    if (index < 0)
        return ag_fail(error, AG_ERROR_CONTENT, name, "no such built-in %s%s", mesh ? "mesh" : "texture",
                       ag_one_of(name, names).text);
    if (!(mesh ? ag_builtin_mesh(store->files.memory, index, &made->mesh)
               : ag_builtin_texture(store->files.memory, index, &made->texture)))
        return ag_fail_memory(error, name);
    return !mesh || measure_mesh(store, name, made, error);
}

/* ---- Reloading ---- */

/* A mesh loads without an image, but a save that spoils one that shows is a broken save like any other. */
static bool keeps_images(const ag_asset_entry *entry, const ag_content *made, ag_error *error) {
    const ag_own_textures *old = &entry->content.own;
    if (!made->own.mistake || !entry->shows_own || !old->handle.id || old->mistake)
        return true;
    *error = *made->own.mistake;
    return false;
}

static AG_NEVER_INLINE bool reload(ag_store *store, int index) {
    ag_asset_info info = store->infos.data[index];
    ag_content made = {0};
    ag_sources sources = ag_store_no_sources(store);
    ag_error *error = &store->reload_errors[info.kind == AG_ASSET_SHEET];
    bool read = read_content(store, info.kind, info.path, &sources, &made, error) &&
                keeps_images(&store->entries.data[index], &made, error);
    if (!read || ag_store_publish(store, index, &made))
        store->entries.data[index].misfit_round = store->round;
    store->textures_changed |= read && info.kind == AG_ASSET_TEXTURE;
    ag_content_free(store, &made);
    ag_sources *watched = &store->entries.data[index].sources;
    ag_sources_settle(watched, &sources, read ? NULL : error);
    if (!read && ag_sources_fail_anew(watched, error))
        store->listener(store->listener_context, info.path, error);
    return read;
}

static void refresh(ag_store *store, int index) {
    if (!store->listener || store->entries.data[index].checked_round == store->round)
        return;
    store->entries.data[index].checked_round = store->round;
    if (ag_sources_changed(&store->entries.data[index].sources) && reload(store, index)) {
        store->listener(store->listener_context, store->infos.data[index].path, NULL);
        return;
    }

    /* A sheet is read again if an image has changed its size or gone, since it may not fit, or may find another. */
    ag_atlas atlas = store->entries.data[index].content.atlas;
    bool must_refit = false;
    for (int i = 0; i < atlas.pages.count; i++) {
        int page = AG_ASSET_INDEX(atlas.pages.data[i]);
        refresh(store, page);
        must_refit |= store->entries.data[page].misfit_round == store->round;
    }
    if (must_refit && (atlas.columns || !reload(store, index)))
        ag_store_refit(store, index);
}

void ag_store_begin_round(ag_store *store, ag_outcome_fn *listener, void *context) {
    AG_ASSERT(listener);
    store->round++;
    store->listener = listener;
    store->listener_context = context;
    store->textures_changed = false;
}

/* Sheets go first, so that an image which they no longer name is not missed. */
bool ag_store_finish_round(ag_store *store) {
    for (int i = 0; i < store->infos.count; i++)
        if (store->infos.data[i].kind == AG_ASSET_SHEET && *store->infos.data[i].path)
            refresh(store, i);
    for (int i = 0; i < store->infos.count; i++)
        refresh(store, i);
    store->listener = NULL;
    return store->textures_changed;
}

/* ---- From files ---- */

static ag_asset acquire_file(ag_store *store, ag_asset_kind kind, const char *path, ag_error *error) {
    ag_asset asset = ag_store_find(store, kind, path);
    if (asset.id) {
        refresh(store, AG_ASSET_INDEX(asset));
        return asset;
    }
    ag_content made = {0};
    ag_sources sources = ag_store_no_sources(store);
    if (read_content(store, kind, path, &sources, &made, error))
        asset = ag_store_insert(store, kind, path, &made, error);
    ag_content_free(store, &made);
    ag_store_blame(store, (ag_asset){0});
    *(asset.id ? &store->entries.data[AG_ASSET_INDEX(asset)].sources : &store->culprits) = sources;
    return asset;
}

static AG_NEVER_INLINE ag_asset acquire_named(ag_store *store, ag_asset_kind kind, const char *name, ag_error *error) {
    ag_asset asset = ag_store_find(store, kind, name);
    ag_content made = {0};
    if (kind != AG_ASSET_TEXTURE && kind != AG_ASSET_MESH)
        ag_fail(error, AG_ERROR_CONTENT, name, "only textures and meshes can be built in or lent; name a file");
    else if (!asset.id && (ag_starts_with(name, AG_GAME_PREFIX) || make_builtin(store, kind, name, &made, error)))
        asset = ag_store_insert(store, kind, name, &made, error);
    ag_content_free(store, &made);
    return asset;
}

ag_asset ag_store_acquire(ag_store *store, ag_asset_kind kind, const char *name, const char *beside, ag_error *error) {
    if (ag_starts_with(name, "builtin:") || ag_starts_with(name, AG_GAME_PREFIX))
        return acquire_named(store, kind, name, error);
    char *path = ag_path_make(&store->files, beside, name, error);
    ag_asset asset = path ? acquire_file(store, kind, path, error ? error : &store->unheard) : (ag_asset){0};
    ag_free(store->files.memory, path);
    return asset;
}

/* ---- From the game ---- */

static void refit_sheets(ag_store *store, ag_asset texture) {
    for (int i = 0; i < store->entries.count; i++) {
        const ag_atlas *atlas = &store->entries.data[i].content.atlas;
        for (int page = 0; page < atlas->pages.count; page++)
            if (atlas->pages.data[page].id == texture.id)
                ag_store_refit(store, i);
    }
}

/* If `ready`, adds `made` or replaces the content of that name with it. Frees what is left over. */
static ag_asset add(ag_store *store, ag_asset_kind kind, const char *name, ag_content *made, bool ready,
                    ag_error *error) {
    char path[AG_MAX_PATH];
    ag_asset asset = {0};
    if (ready && name && snprintf(path, sizeof path, AG_GAME_PREFIX "%s", name) >= AG_MAX_PATH)
        ready = ag_fail(error, AG_ERROR_LIMIT, NULL, "the name is longer than the limit of %d bytes", AG_MAX_PATH - 6);
    if (ready && name)
        asset = ag_store_find(store, kind, path);
    if (asset.id && ag_store_publish(store, AG_ASSET_INDEX(asset), made))
        refit_sheets(store, asset);
    else if (!asset.id && ready)
        asset = ag_store_insert(store, kind, name ? path : NULL, made, error);
    ag_content_free(store, made);
    return asset;
}

ag_asset ag_store_add_texture(ag_store *store, const ag_texture_desc *desc, ag_error *error) {
    ag_content made = {0};
    bool ready = ag_image_copy(store->files.memory, desc, &made.texture, error);
    return add(store, AG_ASSET_TEXTURE, desc->name, &made, ready, error);
}

ag_asset ag_store_add_mesh(ag_store *store, const ag_mesh_desc *desc, ag_error *error) {
    ag_content made = {0};
    bool ready = ag_mesh_copy(store->files.memory, desc, desc->name, &made.mesh, error) &&
                 measure_mesh(store, desc->name, &made, error);
    return add(store, AG_ASSET_MESH, desc->name, &made, ready, error);
}

ag_asset ag_store_add_grid(ag_store *store, ag_asset texture, int columns, int rows, ag_error *error) {
    const ag_asset_info *info = ag_store_info(store, texture);
    ag_content made = {.atlas.arena.memory = store->files.memory};
    bool ready = info && info->kind == AG_ASSET_TEXTURE
                     ? ag_atlas_cut(&made.atlas, texture, columns, rows, error)
                     : ag_fail(error, AG_ERROR_HANDLE, NULL, "a grid needs a live texture");
    if (ready) {
        store->entries.data[AG_ASSET_INDEX(texture)].holds++;
        ag_atlas_fit(&made.atlas, ag_store_list(store));
    }
    return add(store, AG_ASSET_SHEET, NULL, &made, ready, error);
}
