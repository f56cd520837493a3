/* Loading, reloading and unloading effects. */
#include "load/effect_reader.h"
#include "world/world.h"

#include <string.h>

#define INDEX_BITS 16
#define MAX_EFFECTS ((1 << INDEX_BITS) - 1)

ag_loaded *ag_find_effect(const ag_world *world, ag_effect effect) {
    int index = (int)(effect.id & MAX_EFFECTS) - 1;
    if (!world || index < 0 || index >= world->effects.count)
        return NULL;
    ag_loaded *loaded = &world->effects.data[index];
    return loaded->def && loaded->playback.handle.id == effect.id ? loaded : NULL;
}

static void free_version(ag_world *world, ag_loaded *version) {
    if (version->def)
        ag_playback_free(&version->playback, &world->sim);
    ag_effect_def_free(world->store, version->def);
    ag_free(&world->memory, version->spans);
    version->def = NULL;
}

/* Events and the last draw list point at names that are about to go. */
static void forget_names(ag_world *world) {
    world->events.told.count = 0;
    world->lister.list = (ag_draw_list){.camera = world->lister.list.camera, .serial = world->lister.list.serial + 1};
}

/* Builds the new version beside the old, so that a failure leaves everything as it was. */
static bool install(ag_world *world, ag_loaded *loaded, const char *text, size_t size, ag_error *error) {
    ag_loaded next = *loaded;
    next.spans = NULL;
    next.def = ag_effect_read(world->store, text, size, loaded->path, error);
    if (!next.def)
        return false;
    next.def->point_unit = loaded->def ? loaded->def->point_unit : 0;
    bool built = ag_playback_build(&next.playback, &world->sim, next.def);
    next.spans = built ? ag_map_constants(world, next.def, &next.span_count) : NULL;
    if (!next.spans || (loaded->def && !ag_playback_migrate(&next.playback, &loaded->playback, &world->sim))) {
        free_version(world, &next);
        return ag_fail_memory(error, loaded->path);
    }
    if (loaded->def) {
        forget_names(world);
        free_version(world, loaded);
        next.reloads++;
    }
    *loaded = next;
    return true;
}

bool ag_reload_file(ag_world *world, ag_loaded *loaded, ag_error *error) {
    /* Stamped first, so that a save during the read is seen later. */
    loaded->stamp = ag_store_stamp(world->store, loaded->path);
    size_t size;
    char *text = ag_store_read(world->store, loaded->path, AG_MAX_JSON_BYTES, &size, error);
    bool installed = text && install(world, loaded, text, size, error);
    ag_free(&world->memory, text);
    return installed;
}

static ag_effect load(ag_world *world, const char *path, const char *text, size_t size, ag_error *error) {
    int index = 0;
    while (index < world->effects.count && world->effects.data[index].def)
        index++;
    if (index == MAX_EFFECTS) {
        ag_fail(error, AG_ERROR_LIMIT, path, "a world holds at most %d effects", MAX_EFFECTS);
        return (ag_effect){0};
    }
    char *copy = AG_RESERVE(&world->memory, world->effects, index + 1) ? ag_copy_text(&world->memory, path) : NULL;
    if (!copy) {
        ag_fail_memory(error, path);
        return (ag_effect){0};
    }
    ag_loaded *loaded = &world->effects.data[index];
    world->effects.count = AG_MAX(world->effects.count, index + 1);
    *loaded = (ag_loaded){.generation = loaded->generation, .path = copy, .is_file = !text};
    if (!(text ? install(world, loaded, text, size, error) : ag_reload_file(world, loaded, error))) {
        ag_free(&world->memory, copy);
        return (ag_effect){0};
    }
    loaded->playback.handle.id = loaded->generation++ << INDEX_BITS | (uint32_t)(index + 1);
    return loaded->playback.handle;
}

ag_effect ag_effect_load(ag_world *world, const char *path, ag_error *error) {
    if (world && path)
        return load(world, path, NULL, 0, error);
    ag_fail(error, AG_ERROR_ARGUMENT, NULL, "ag_effect_load needs a world and a path");
    return (ag_effect){0};
}

ag_effect ag_effect_load_text(ag_world *world, const char *text, size_t size, const char *name, ag_error *error) {
    if (world && text)
        return load(world, name ? name : "effect", text, size, error);
    ag_fail(error, AG_ERROR_ARGUMENT, NULL, "ag_effect_load_text needs a world and a text");
    return (ag_effect){0};
}

bool ag_effect_reload_text(ag_world *world, ag_effect effect, const char *text, size_t size, ag_error *error) {
    ag_loaded *loaded = ag_find_effect(world, effect);
    if (!loaded)
        return ag_fail(error, AG_ERROR_HANDLE, NULL, "ag_effect_reload_text: the effect is not loaded");
    if (!text)
        return ag_fail(error, AG_ERROR_ARGUMENT, NULL, "ag_effect_reload_text needs a text");
    return install(world, loaded, text, size, error);
}

void ag_effect_unload(ag_world *world, ag_effect effect) {
    ag_loaded *loaded = ag_find_effect(world, effect);
    if (!loaded) {
        ag_refuse(world, AG_COMPLAINT_HANDLE, __func__, "the effect is not loaded");
        return;
    }
    forget_names(world);
    ag_free_slots(world, loaded);
    free_version(world, loaded);
    ag_free(&world->memory, loaded->path);
    ag_free(&world->memory, loaded->culprit);
}
