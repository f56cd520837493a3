#include "assets/store.h"

#include "assets/atlas.h"
#include "assets/builtin.h"
#include "assets/image.h"
#include "assets/mesh.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/suggest.h"

#include <afterglow/tools.h>

#define BUILTIN "builtin:"
#define GAME "game:"

enum {
    BUCKETS = 4096,
    BORDER_SETS = 1024,
    BORDER_WAYS = 4
};

/* What a load makes and a reload replaces. */
typedef struct content {
    ag_texture_desc texture;
    ag_mesh_desc mesh;
    float mesh_radius;
    const char *source;
    ag_atlas atlas;
} content;

/* Links are an index plus 1, so that 0 ends a chain. */
typedef struct entry {
    content content;
    ag_sources sources;
    int holds, game_holds;
    int next; /* in its bucket, or among the free */
    uint16_t generation;
    bool kept;
    uint32_t seen, upset; /* the latest round that looked at it, and that found it broken or of another size */
} entry;

typedef struct cached_border {
    uint64_t uv;
    uint32_t version, border;
} cached_border;

struct ag_store {
    cached_border borders[BORDER_SETS][BORDER_WAYS]; /* newest first; a set is one cache line */
    ag_file_system files;
    ag_mesh_reader *read_mesh;
    AG_ARRAY(ag_asset_info) infos;
    AG_ARRAY(entry) entries; /* beside `infos` */
    int buckets[BUCKETS], first_free;
    uint32_t version; /* the newest entry's; no two share one */
    ag_sources culprits;
    bool culprits_lost; /* for lack of memory */

    uint32_t round;
    ag_outcome_fn *listener; /* NULL between rounds */
    void *listener_context;
    bool textures_changed;
};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* ---- Content ---- */

static void free_content(ag_store *store, content *old) {
    ag_free(store->files.memory, old->texture.pixels);
    ag_free(store->files.memory, old->mesh.vertices);
    ag_free(store->files.memory, old->mesh.indices);
    ag_free(store->files.memory, old->source);
    ag_atlas_free(&old->atlas, store);
    *old = (content){0};
}

static bool read_snippet(ag_sources *sources, const char *path, content *made, ag_error *error) {
    size_t size;
    char *text = ag_sources_read(sources, path, AG_MAX_SHADER_BYTES, &size, error);
    made->source = text;
    if (!text)
        return false;
    if (strlen(text) != size)
        return ag_fail(error, AG_ERROR_CONTENT, path, "is not UTF-8 text; was it saved as UTF-16?");
    if (starts_with(text, "\xef\xbb\xbf"))
        memmove(text, text + 3, size - 2);
    return *text || ag_fail(error, AG_ERROR_CONTENT, path, "the file is empty");
}

static bool read_content(ag_store *store, ag_asset_kind kind, const char *path, ag_sources *sources, content *made,
                         ag_error *error) {
    switch (kind) {
    case AG_ASSET_TEXTURE:
        return ag_image_read(sources, path, &made->texture, error);
    case AG_ASSET_SHEET:
        return ag_atlas_read(&made->atlas, store, sources, path, error);
    case AG_ASSET_MESH:
        return ag_mesh_read(sources, store->read_mesh, path, &made->mesh, error);
    default:
        return read_snippet(sources, path, made, error);
    }
}

static bool make_builtin(ag_store *store, ag_asset_kind kind, const char *name, content *made, ag_error *error) {
    bool mesh = kind == AG_ASSET_MESH;
    const char *const *names = mesh ? ag_get_vocabulary()->meshes : ag_get_vocabulary()->textures;
    int index = ag_word_index(name, names);
    if (index < 0)
        return ag_fail(error, AG_ERROR_CONTENT, name, "no such built-in %s%s", mesh ? "mesh" : "texture",
                       ag_one_of(name, names).text);
    return (mesh ? ag_builtin_mesh(store->files.memory, index, &made->mesh)
                 : ag_builtin_texture(store->files.memory, index, &made->texture)) ||
           ag_fail_memory(error, name);
}

/* ---- Entries ---- */

const ag_asset_info *ag_store_info(const ag_store *store, ag_asset asset) {
    int index = AG_ASSET_INDEX(asset);
    bool live = asset.id && index < store->infos.count && store->infos.data[index].asset.id == asset.id;
    return live ? &store->infos.data[index] : NULL;
}

static entry *entry_of(const ag_store *store, ag_asset asset) {
    return ag_store_info(store, asset) ? &store->entries.data[AG_ASSET_INDEX(asset)] : NULL;
}

static int *bucket_of(ag_store *store, const char *path) {
    return &store->buckets[ag_hash_text(path) % BUCKETS];
}

/* Holds the asset, if there is one. */
static ag_asset find(ag_store *store, ag_asset_kind kind, const char *path) {
    for (int link = *bucket_of(store, path); link; link = store->entries.data[link - 1].next) {
        const ag_asset_info *info = &store->infos.data[link - 1];
        if (info->kind == kind && strcmp(info->path, path) == 0) {
            store->entries.data[link - 1].holds++;
            return info->asset;
        }
    }
    return (ag_asset){0};
}

static void refit(ag_store *store, int index) {
    ag_atlas_fit(&store->entries.data[index].content.atlas, store);
    store->infos.data[index].version = ++store->version;
}

static void refit_sheets(ag_store *store, ag_asset texture) {
    for (int i = 0; i < store->entries.count; i++) {
        const ag_atlas *atlas = &store->entries.data[i].content.atlas;
        for (int page = 0; page < atlas->pages.count; page++)
            if (atlas->pages.data[page].id == texture.id)
                refit(store, i);
    }
}

/* Swaps `made` with the entry's content. Returns whether a texture's size has changed. */
static bool publish(ag_store *store, int index, content *made) {
    made->mesh_radius = ag_mesh_radius(&made->mesh);
    content old = store->entries.data[index].content;
    store->entries.data[index].content = *made;
    ag_asset_info *info = &store->infos.data[index];
    info->texture = made->texture;
    info->mesh = made->mesh;
    info->source = made->source;
    info->frame_count = made->atlas.frames.count;
    info->texture.name = info->mesh.name = starts_with(info->path, GAME) ? info->path + strlen(GAME) : NULL;
    info->version = ++store->version;
    *made = old;
    return old.texture.width != info->texture.width || old.texture.height != info->texture.height;
}

static bool make_room(ag_store *store, const char *path, ag_error *error) {
    int count = store->infos.count;
    if (store->first_free)
        return true;
    if (count == AG_MAX_ASSETS)
        return ag_fail(error, AG_ERROR_LIMIT, path, "the world is at its limit of %d assets", AG_MAX_ASSETS);
    if (!AG_RESERVE(store->files.memory, store->entries, count + 1) ||
        !AG_RESERVE(store->files.memory, store->infos, count + 1))
        return ag_fail_memory(error, path);
    store->first_free = store->infos.count = store->entries.count = count + 1;
    return true;
}

/* A new entry with one hold, which takes over `made`. Without a path it cannot be found. */
static ag_asset insert(ag_store *store, ag_asset_kind kind, const char *path, content *made, ag_error *error) {
    char *copy = ag_copy_text(store->files.memory, path ? path : "");
    if (!(copy ? make_room(store, path, error) : ag_fail_memory(error, path))) {
        ag_free(store->files.memory, copy);
        return (ag_asset){0};
    }
    int index = store->first_free - 1;
    entry *slot = &store->entries.data[index];
    store->first_free = slot->next;
    *slot =
        (entry){.sources.files = &store->files, .generation = (uint16_t)(slot->generation + 1), .seen = store->round};
    if (path) {
        slot->next = *bucket_of(store, path);
        *bucket_of(store, path) = index + 1;
    }
    ag_asset asset = {(uint32_t)slot->generation << 16 | (uint32_t)index};
    store->infos.data[index] = (ag_asset_info){.asset = asset, .kind = kind, .path = copy};
    publish(store, index, made);
    slot->holds = 1;
    return asset;
}

static void erase(ag_store *store, int index) {
    entry *slot = &store->entries.data[index];
    ag_asset_info *info = &store->infos.data[index];
    if (*info->path) {
        int *link = bucket_of(store, info->path);
        while (*link != index + 1)
            link = &store->entries.data[*link - 1].next;
        *link = slot->next;
    }
    ag_free(store->files.memory, info->path);
    *info = (ag_asset_info){.version = ++store->version};
    free_content(store, &slot->content);
    ag_sources_free(&slot->sources);
    *slot = (entry){.next = store->first_free, .generation = slot->generation};
    /* A place that has used up its generations stays empty, so that no handle ever comes twice. */
    if (slot->generation < UINT16_MAX)
        store->first_free = index + 1;
}

ag_store *ag_store_create(ag_memory *memory, const ag_world_desc *desc) {
    size_t root_size = desc->root && *desc->root ? strlen(desc->root) + 1 : 0;
    ag_store *store = ag_alloc(memory, sizeof *store + root_size);
    if (!store)
        return NULL;
    store->files = (ag_file_system){memory, desc->files, root_size ? memcpy(store + 1, desc->root, root_size) : NULL};
    store->read_mesh = desc->read_mesh;
    store->culprits = ag_store_no_sources(store);
    return store;
}

void ag_store_destroy(ag_store *store) {
    if (!store)
        return;
    for (int i = 0; i < store->infos.count; i++)
        if (store->infos.data[i].asset.id)
            erase(store, i);
    ag_sources_free(&store->culprits);
    ag_free(store->files.memory, store->infos.data);
    ag_free(store->files.memory, store->entries.data);
    ag_free(store->files.memory, store);
}

ag_memory *ag_store_memory(ag_store *store) {
    return store->files.memory;
}

ag_asset_list ag_store_list(const ag_store *store) {
    return (ag_asset_list){store->infos.data, store->infos.count, store->version};
}

void ag_store_retain(ag_store *store, ag_asset asset) {
    entry *found = entry_of(store, asset);
    if (found)
        found->holds++;
}

void ag_store_release(ag_store *store, ag_asset asset) {
    entry *found = entry_of(store, asset);
    if (found && --found->holds == 0)
        erase(store, AG_ASSET_INDEX(asset));
}

ag_asset ag_store_hold_for_game(ag_store *store, ag_asset acquired) {
    entry *found = entry_of(store, acquired);
    if (found)
        found->game_holds++;
    return acquired;
}

bool ag_store_release_for_game(ag_store *store, ag_asset asset) {
    entry *found = entry_of(store, asset);
    if (!found || found->game_holds == 0)
        return false;
    found->game_holds--;
    ag_store_release(store, asset);
    return true;
}

ag_asset ag_store_keep(ag_store *store, ag_asset acquired) {
    entry *found = entry_of(store, acquired);
    found->holds -= found->kept;
    found->kept = true;
    return acquired;
}

/* ---- Reloading ---- */

ag_sources ag_store_no_sources(const ag_store *store) {
    return (ag_sources){.files = &store->files};
}

const ag_sources *ag_store_sources(const ag_store *store, int index) {
    return &store->entries.data[index].sources;
}

void ag_store_blame(ag_store *store, ag_asset asset) {
    ag_sources_free(&store->culprits);
    const entry *found = entry_of(store, asset);
    store->culprits_lost = found && !ag_sources_append(&store->culprits, &found->sources);
}

void ag_store_add_culprits(ag_store *store, ag_sources *sources, ag_error *failure) {
    if (store->culprits_lost || !ag_sources_append(sources, &store->culprits))
        ag_fail_memory(failure, NULL);
    ag_store_blame(store, (ag_asset){0});
}

static bool reload(ag_store *store, int index) {
    ag_asset_info info = store->infos.data[index];
    content made = {0};
    ag_sources sources = ag_store_no_sources(store);
    ag_error error;
    bool read = read_content(store, info.kind, info.path, &sources, &made, &error);
    if (!read || publish(store, index, &made))
        store->entries.data[index].upset = store->round;
    store->textures_changed |= read && info.kind == AG_ASSET_TEXTURE;
    free_content(store, &made);
    ag_sources *watched = &store->entries.data[index].sources;
    ag_sources_settle(watched, &sources, read ? NULL : &error);
    if (!read && ag_sources_fail_anew(watched, &error))
        store->listener(store->listener_context, info.path, &error);
    return read;
}

static void refresh(ag_store *store, int index) {
    if (!store->listener || store->entries.data[index].seen == store->round)
        return;
    store->entries.data[index].seen = store->round;
    if (ag_sources_changed(&store->entries.data[index].sources) && reload(store, index)) {
        store->listener(store->listener_context, store->infos.data[index].path, NULL);
        return;
    }

    /* A sheet is read again if an image has changed its size or gone, since it may not fit, or may find another. */
    ag_atlas atlas = store->entries.data[index].content.atlas;
    bool upset = false;
    for (int i = 0; i < atlas.pages.count; i++) {
        int page = AG_ASSET_INDEX(atlas.pages.data[i]);
        refresh(store, page);
        upset |= store->entries.data[page].upset == store->round;
    }
    if (upset && (atlas.columns || !reload(store, index)))
        refit(store, index);
}

void ag_store_begin_round(ag_store *store, ag_outcome_fn *listener, void *context) {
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
    ag_asset asset = find(store, kind, path);
    if (asset.id) {
        refresh(store, AG_ASSET_INDEX(asset));
        return asset;
    }
    content made = {0};
    ag_sources sources = ag_store_no_sources(store);
    if (read_content(store, kind, path, &sources, &made, error))
        asset = insert(store, kind, path, &made, error);
    free_content(store, &made);
    ag_store_blame(store, (ag_asset){0});
    *(asset.id ? &entry_of(store, asset)->sources : &store->culprits) = sources;
    return asset;
}

static ag_asset acquire_named(ag_store *store, ag_asset_kind kind, const char *name, ag_error *error) {
    ag_asset asset = find(store, kind, name);
    content made = {0};
    if (kind != AG_ASSET_TEXTURE && kind != AG_ASSET_MESH)
        ag_fail(error, AG_ERROR_CONTENT, name, "only textures and meshes can be built in or lent; name a file");
    else if (!asset.id && (starts_with(name, GAME) || make_builtin(store, kind, name, &made, error)))
        asset = insert(store, kind, name, &made, error);
    free_content(store, &made);
    return asset;
}

ag_asset ag_store_acquire(ag_store *store, ag_asset_kind kind, const char *name, const char *beside, ag_error *error) {
    ag_error unheard;
    char path[AG_MAX_PATH];
    if (starts_with(name, BUILTIN) || starts_with(name, GAME))
        return acquire_named(store, kind, name, error);
    if (!ag_path_join(path, beside, name, error))
        return (ag_asset){0};
    return acquire_file(store, kind, path, error ? error : &unheard);
}

ag_asset ag_store_acquire_page(ag_store *store, const char *path, ag_error *error) {
    return acquire_file(store, AG_ASSET_TEXTURE, path, error);
}

/* ---- From the game ---- */

/* Takes over `made`, if `ready`. */
static ag_asset add(ag_store *store, ag_asset_kind kind, const char *name, content *made, bool ready, ag_error *error) {
    char path[AG_MAX_PATH];
    ag_asset asset = {0};
    if (ready && name && snprintf(path, sizeof path, GAME "%s", name) >= AG_MAX_PATH)
        ready = ag_fail(error, AG_ERROR_LIMIT, NULL, "the name is longer than the limit of %d bytes", AG_MAX_PATH - 6);
    if (ready && name)
        asset = find(store, kind, path);
    if (asset.id && publish(store, AG_ASSET_INDEX(asset), made))
        refit_sheets(store, asset);
    else if (!asset.id && ready)
        asset = insert(store, kind, name ? path : NULL, made, error);
    free_content(store, made);
    return asset;
}

ag_asset ag_store_add_texture(ag_store *store, const ag_texture_desc *desc, ag_error *error) {
    content made = {0};
    bool ready = ag_image_copy(store->files.memory, desc, &made.texture, error);
    return add(store, AG_ASSET_TEXTURE, desc->name, &made, ready, error);
}

ag_asset ag_store_add_mesh(ag_store *store, const ag_mesh_desc *desc, ag_error *error) {
    content made = {0};
    bool ready = ag_mesh_copy(store->files.memory, desc, desc->name, &made.mesh, error);
    return add(store, AG_ASSET_MESH, desc->name, &made, ready, error);
}

ag_asset ag_store_add_grid(ag_store *store, ag_asset texture, int columns, int rows, ag_error *error) {
    const ag_asset_info *info = ag_store_info(store, texture);
    content made = {0};
    bool ready = info && info->kind == AG_ASSET_TEXTURE
                     ? ag_atlas_cut(&made.atlas, store, texture, columns, rows, error)
                     : ag_fail(error, AG_ERROR_HANDLE, NULL, "a grid needs a live texture");
    return add(store, AG_ASSET_SHEET, NULL, &made, ready, error);
}

/* ---- Frames ---- */

static uint32_t find_border(ag_store *store, const ag_asset_info *info, uint64_t uv) {
    cached_border wanted = {.uv = uv, .version = info->version};
    uint64_t hash = ((wanted.uv ^ wanted.uv >> 29) + wanted.version) * 0x9e3779b97f4a7c15u;
    cached_border *set = store->borders[hash / (UINT64_MAX / BORDER_SETS + 1)];
    for (int way = 0; way < BORDER_WAYS; way++)
        if (set[way].uv == wanted.uv && set[way].version == wanted.version)
            return set[way].border;
    uint16_t edges[4];
    memcpy(edges, &uv, sizeof edges);
    ag_image_border(&info->texture, edges, (uint8_t *)&wanted.border);
    memmove(set + 1, set, (BORDER_WAYS - 1) * sizeof *set);
    set[0] = wanted;
    return wanted.border;
}

void ag_store_borders(ag_store *store, const ag_word *textures, const ag_word *top_lefts, const ag_word *bottom_rights,
                      ag_word *borders, int count) {
    for (int i = 0; i < count;) {
        ag_asset texture = {textures[i].bits};
        const ag_asset_info *info = ag_store_info(store, texture);
        bool has_pixels = info && info->texture.pixels;
        for (; i < count && textures[i].bits == texture.id; i++)
            borders[i].bits =
                has_pixels ? find_border(store, info, top_lefts[i].bits | (uint64_t)bottom_rights[i].bits << 32) : 0;
    }
}

float ag_store_mesh_radius(const ag_store *store, ag_asset mesh) {
    return entry_of(store, mesh)->content.mesh_radius;
}

const ag_atlas *ag_store_atlas(const ag_store *store, ag_asset sheet) {
    const entry *found = entry_of(store, sheet);
    return found && found->content.atlas.frames.count > 0 ? &found->content.atlas : NULL;
}

int ag_store_animation_length(const ag_store *store, ag_asset sheet, const char *animation) {
    const ag_atlas *atlas = ag_store_atlas(store, sheet);
    ag_animation found = atlas ? ag_atlas_animation(atlas, animation) : (ag_animation){0};
    return ag_animation_length(&found);
}

const ag_frame *ag_store_animation_frame(const ag_store *store, ag_asset sheet, const char *animation, int step) {
    if (step < 0 || step >= ag_store_animation_length(store, sheet, animation))
        return NULL;
    const ag_atlas *atlas = ag_store_atlas(store, sheet);
    ag_animation found = ag_atlas_animation(atlas, animation);
    return &atlas->frames.data[ag_animation_frame(&found, step)].frame;
}
