#include "assets/store.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"

#include <stdio.h>

#define LAST_GENERATION ((AG_FIRST_RESERVED_HANDLE >> 16) - 1)

void ag_content_free(ag_store *store, ag_content *content) {
    AG_FREE_ALL(store->files.memory, content->texture.pixels, content->mesh.vertices, content->mesh.indices,
                content->mesh.skin, content->mesh.rig, content->boxes.data, content->mesh_areas, content->snippet);
    for (int i = 0; i < content->atlas.pages.count; i++)
        ag_store_release(store, content->atlas.pages.data[i]);
    ag_atlas_free(&content->atlas);
    for (int i = 0; i < content->own.textures.count; i++)
        ag_store_release(store, content->own.textures.data[i]);
    AG_FREE_ALL(store->files.memory, content->own.parts.data, content->own.textures.data, content->own.mistake);
}

const ag_asset_info *ag_store_info(const ag_store *store, ag_asset asset) {
    int index = AG_ASSET_INDEX(asset);
    bool live = asset.id && index < store->infos.count && store->infos.data[index].asset.id == asset.id;
    return live ? &store->infos.data[index] : NULL;
}

static ag_asset_entry *entry_of(const ag_store *store, ag_asset asset) {
    return ag_store_info(store, asset) ? &store->entries.data[AG_ASSET_INDEX(asset)] : NULL;
}

static int *bucket_of(ag_store *store, const char *path) {
    return &store->buckets[ag_hash_text(path) % AG_STORE_BUCKETS];
}

ag_asset ag_store_find(ag_store *store, ag_asset_kind kind, const char *path) {
    for (int link = *bucket_of(store, path); link; link = store->entries.data[link - 1].next) {
        const ag_asset_info *info = &store->infos.data[link - 1];
        if (info->kind == kind && strcmp(info->path, path) == 0) {
            store->entries.data[link - 1].holds++;
            return info->asset;
        }
    }
    return (ag_asset){0};
}

void ag_store_refit(ag_store *store, int index) {
    ag_atlas_fit(&store->entries.data[index].content.atlas, ag_store_list(store));
    store->infos.data[index].version = ++store->version;
}

bool ag_store_publish(ag_store *store, int index, ag_content *made) {
    AG_ASSERT(store->infos.data[index].asset.id);
    made->mesh_radius = ag_mesh_radius(&made->mesh);
    ag_content old = store->entries.data[index].content;
    store->entries.data[index].content = *made;
    ag_asset_info *info = &store->infos.data[index];
    store->redrawn += made->texture.redrawn - old.texture.redrawn;
    info->texture = made->texture;
    info->mesh = made->mesh;
    info->source = made->snippet;
    info->frame_count = made->atlas.frames.count;
    info->texture.name = info->mesh.name =
        ag_starts_with(info->path, AG_GAME_PREFIX) ? info->path + strlen(AG_GAME_PREFIX) : NULL;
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

ag_asset ag_store_insert(ag_store *store, ag_asset_kind kind, const char *path, ag_content *made, ag_error *error) {
    char *copy = ag_copy_text(store->files.memory, path ? path : "");
    if (!(copy ? make_room(store, path, error) : ag_fail_memory(error, path))) {
        ag_free(store->files.memory, copy);
        return (ag_asset){0};
    }
    int index = store->first_free - 1;
    ag_asset_entry *slot = &store->entries.data[index];
    AG_ASSERT(slot->holds == 0 && slot->generation < LAST_GENERATION);
    store->first_free = slot->next;
    *slot = (ag_asset_entry){
        .sources.files = &store->files, .generation = (uint16_t)(slot->generation + 1), .checked_round = store->round};
    if (path) {
        slot->next = *bucket_of(store, path);
        *bucket_of(store, path) = index + 1;
    }
    ag_asset asset = {(uint32_t)slot->generation << 16 | (uint32_t)index};
    store->infos.data[index] = (ag_asset_info){.asset = asset, .kind = kind, .path = copy};
    ag_store_publish(store, index, made);
    slot->holds = 1;
    return asset;
}

static void erase(ag_store *store, int index) {
    ag_asset_entry *slot = &store->entries.data[index];
    ag_asset_info *info = &store->infos.data[index];
    if (*info->path) {
        int *link = bucket_of(store, info->path);
        while (*link != index + 1)
            link = &store->entries.data[*link - 1].next;
        *link = slot->next;
    }
    store->redrawn -= info->texture.redrawn;
    ag_free(store->files.memory, info->path);
    *info = (ag_asset_info){.version = ++store->version};
    ag_content_free(store, &slot->content);
    ag_sources_free(&slot->sources);
    *slot = (ag_asset_entry){.next = store->first_free, .generation = slot->generation};
    /* A place that has used up its generations stays empty, so that no handle ever comes twice. */
    if (slot->generation < LAST_GENERATION)
        store->first_free = index + 1;
}

ag_store *ag_store_create(ag_memory *memory, const ag_world_desc *desc) {
    size_t root_size = desc->root && *desc->root ? strlen(desc->root) + 1 : 0;
    ag_store *store = ag_alloc(memory, sizeof *store + root_size);
    if (!store)
        return NULL;
    store->files.memory = memory;
    store->files.hook = desc->files;
    store->files.root = root_size ? memcpy(store + 1, desc->root, root_size) : NULL;
    store->read_mesh = desc->read_mesh;
    store->log = desc->log;
    store->log_user = desc->user;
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
    AG_FREE_ALL(store->files.memory, store->infos.data, store->entries.data, store);
}

ag_asset_list ag_store_list(const ag_store *store) {
    return (ag_asset_list){store->infos.data, store->infos.count, store->version};
}

void ag_store_release(ag_store *store, ag_asset asset) {
    ag_asset_entry *found = entry_of(store, asset);
    AG_ASSERT(!found || found->holds > 0);
    if (found && --found->holds == 0)
        erase(store, AG_ASSET_INDEX(asset));
}

ag_asset ag_store_hold_for_game(ag_store *store, ag_asset acquired) {
    ag_asset_entry *found = entry_of(store, acquired);
    AG_ASSERT(found && found->holds > found->game_holds);
    found->game_holds++;
    return acquired;
}

bool ag_store_release_for_game(ag_store *store, ag_asset asset) {
    ag_asset_entry *found = entry_of(store, asset);
    if (!found || found->game_holds == 0)
        return false;
    found->game_holds--;
    ag_store_release(store, asset);
    return true;
}

void ag_store_linger(ag_store *store, ag_asset asset) {
    ag_asset_entry *found = entry_of(store, asset);
    if (!found || found->lingers)
        return;
    for (int i = 0; i < found->content.atlas.pages.count; i++)
        ag_store_linger(store, found->content.atlas.pages.data[i]);
    found->lingers = true;
    found->holds++;
    store->first_lingering =
        store->lingering++ ? AG_MIN(store->first_lingering, AG_ASSET_INDEX(asset)) : AG_ASSET_INDEX(asset);
}

void ag_store_mark(ag_store *store, ag_asset asset) {
    ag_asset_entry *found = entry_of(store, asset);
    if (found)
        found->is_marked = found->lingers;
}

void ag_store_sweep(ag_store *store) {
    for (int i = store->first_lingering, left = store->lingering; left > 0; i++) {
        AG_ASSERT(i < store->entries.count);
        ag_asset_entry *entry = &store->entries.data[i];
        bool goes = entry->lingers && !entry->is_marked;
        left -= entry->lingers;
        entry->lingers = entry->is_marked;
        entry->is_marked = false;
        store->lingering -= goes;
        if (goes)
            ag_store_release(store, store->infos.data[i].asset);
    }
}

ag_asset ag_store_keep(ag_store *store, ag_asset acquired) {
    ag_asset_entry *found = entry_of(store, acquired);
    AG_ASSERT(found && found->holds > found->kept);
    found->holds -= found->kept;
    found->kept = true;
    return acquired;
}

/* ---- The files to watch ---- */

ag_sources ag_store_no_sources(ag_store *store) {
    return (ag_sources){.files = &store->files};
}

void ag_store_blame(ag_store *store, ag_asset asset) {
    ag_sources_free(&store->culprits);
    const ag_asset_entry *found = entry_of(store, asset);
    store->culprits_lost = found && !ag_sources_append(&store->culprits, &found->sources);
}

void ag_store_add_culprits(ag_store *store, ag_sources *sources, ag_error *failure) {
    if (store->culprits_lost || !ag_sources_append(sources, &store->culprits))
        ag_fail_memory(failure, NULL);
    ag_store_blame(store, (ag_asset){0});
}

/* ---- What drawing asks ---- */

void ag_store_borders(ag_store *store, const ag_word *textures, const ag_word *top_lefts, const ag_word *bottom_rights,
                      ag_word *borders, int count) {
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && textures[end].bits == textures[first].bits)
            end++;
        ag_find_borders(&store->borders, ag_store_info(store, (ag_asset){textures[first].bits}), top_lefts + first,
                        bottom_rights + first, borders + first, end - first);
    }
}

float ag_store_mesh_radius(const ag_store *store, ag_asset mesh) {
    AG_ASSERT(entry_of(store, mesh));
    return entry_of(store, mesh)->content.mesh_radius;
}

const ag_mesh_boxes *ag_store_mesh_boxes(const ag_store *store, ag_asset mesh) {
    AG_ASSERT(entry_of(store, mesh) && entry_of(store, mesh)->content.boxes.data);
    return &entry_of(store, mesh)->content.boxes;
}

const float *ag_store_mesh_areas(ag_store *store, ag_asset mesh) {
    AG_ASSERT(entry_of(store, mesh));
    ag_content *content = &entry_of(store, mesh)->content;
    if (!content->mesh_areas)
        content->mesh_areas = ag_mesh_areas(store->files.memory, &content->mesh);
    return content->mesh_areas;
}

const ag_own_textures *ag_store_use_own_textures(ag_store *store, ag_asset mesh) {
    ag_asset_entry *found = entry_of(store, mesh);
    AG_ASSERT(found);
    const ag_error *mistake = found->content.own.mistake;
    uint32_t told = found->told_mistake;
    found->shows_own = true;
    found->told_mistake = mistake ? ag_hash_text(mistake->text) | 1 : 0;
    if (mistake && found->told_mistake != told) {
        if (store->log)
            store->log(store->log_user, mistake);
        else
            fprintf(stderr, "afterglow: %s\n", mistake->text);
    }
    return &found->content.own;
}

ag_mesh_parts ag_store_mesh_parts(const ag_store *store, ag_asset mesh, ag_asset texture) {
    const ag_asset_entry *found = entry_of(store, mesh);
    if (!found || !texture.id || texture.id != found->content.own.handle.id)
        return (ag_mesh_parts){0};
    return (ag_mesh_parts){found->content.own.parts.data, found->content.own.parts.count};
}

const ag_atlas *ag_store_atlas(const ag_store *store, ag_asset sheet) {
    const ag_asset_entry *found = entry_of(store, sheet);
    return found && found->content.atlas.frames.count > 0 ? &found->content.atlas : NULL;
}

int ag_store_animation_length(const ag_store *store, ag_asset sheet, const char *animation) {
    const ag_atlas *atlas = ag_store_atlas(store, sheet);
    ag_animation found = atlas ? ag_atlas_animation(atlas, animation) : (ag_animation){0};
    return ag_animation_length(&found);
}

const ag_frame *ag_store_animation_frame(const ag_store *store, ag_asset sheet, const char *animation, int step) {
    const ag_atlas *atlas = ag_store_atlas(store, sheet);
    ag_animation found = atlas ? ag_atlas_animation(atlas, animation) : (ag_animation){0};
    bool exists = atlas && step >= 0 && step < ag_animation_length(&found);
    return exists ? &atlas->frames.data[ag_animation_frame(&found, step)].frame : NULL;
}
