/* Loading, reloading and unloading effects. */
#include "load/effect_reader.h"
#include "world/world.h"

#include <stdio.h>

#define MAX_EFFECTS ((1 << AG_EFFECT_INDEX_BITS) - 1)
#define GENERATIONS (1u << (32 - AG_EFFECT_INDEX_BITS))

ag_loaded *ag_find_effect(const ag_world *world, ag_effect effect) {
    int index = ag_effect_index(effect);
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

static void check_collide_hook(ag_world *world, const ag_loaded *loaded) {
    AG_EACH_ELEMENT(element, &loaded->playback) {
        if (!world->desc.collide && element->def->params[AG_COLLIDE_WITH_GAME].choice)
            ag_complain(world, AG_COMPLAINT_HOOK,
                        "%s: \"%s\" has `collide_with_game`, but the world has no `collide` hook", loaded->path,
                        element->def->name);
    }
}

/* Builds the new version beside the old, so that a failure leaves everything as it was. */
static bool swap_in(ag_world *world, ag_loaded *loaded, const char *text, size_t size, ag_error *error) {
    ag_loaded next = *loaded;
    next.spans = NULL;
    next.def = ag_effect_read(world->store, text, size, loaded->path, error);
    if (!next.def)
        return false;
    next.def->point_unit = loaded->def ? loaded->def->point_unit : 0;
    next.sheets_version = ag_sheets_version(world, next.def);
    if (!ag_playback_build(&next.playback, &world->sim, next.def) || !ag_map_constants(world, &next) ||
        (loaded->def && !ag_playback_migrate(&next.playback, &loaded->playback, &world->sim))) {
        free_version(world, &next);
        return ag_fail_memory(error, loaded->path);
    }
    if (loaded->def) {
        forget_names(world);
        free_version(world, loaded);
    }
    *loaded = next;
    check_collide_hook(world, loaded);
    return true;
}

static bool install(ag_world *world, ag_loaded *loaded, const char *text, size_t size, ag_error *error) {
    ag_float_mode mode;
    ag_enter_floats(&mode);
    bool installed = swap_in(world, loaded, text, size, error);
    ag_leave_floats(&mode);
    return installed;
}

bool ag_reload_file(ag_world *world, ag_loaded *loaded, ag_error *error) {
    ag_sources sources = ag_store_no_sources(world->store);
    size_t size;
    char *text = ag_sources_read(&sources, loaded->path, AG_MAX_JSON_BYTES, &size, error);
    ag_store_blame(world->store, (ag_asset){0});
    bool installed = text && install(world, loaded, text, size, error);
    if (!installed)
        ag_store_add_culprits(world->store, &sources, error);
    ag_sources_settle(&loaded->sources, &sources, installed ? NULL : error);
    ag_free(&world->memory, text);
    return installed;
}

/* A place that has used up its generations stays empty, so that no handle ever comes twice. */
static int free_place(const ag_world *world) {
    int index = 0;
    while (index < world->effects.count &&
           (world->effects.data[index].def || world->effects.data[index].generation == GENERATIONS))
        index++;
    return index;
}

static ag_effect load(ag_world *world, const char *path, const char *text, size_t size, ag_error *error) {
    int index = free_place(world);
    char unnamed[24] = "effect"; /* numbered, so that messages tell such effects apart */
    if (!path && index > 0)
        snprintf(unnamed, sizeof unnamed, "effect %d", index + 1);
    path = path ? path : unnamed;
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
    *loaded = (ag_loaded){.generation = loaded->generation, .path = copy, .sources = ag_store_no_sources(world->store)};
    if (!(text ? install(world, loaded, text, size, error) : ag_reload_file(world, loaded, error))) {
        ag_sources_free(&loaded->sources);
        ag_free(&world->memory, copy);
        return (ag_effect){0};
    }
    loaded->playback.handle.id = loaded->generation++ << AG_EFFECT_INDEX_BITS | (uint32_t)(index + 1);
    return loaded->playback.handle;
}

ag_effect ag_effect_load(ag_world *world, const char *path, ag_error *error) {
    ag_error cause;
    ag_effect effect = {0};
    if (world && path) {
        effect = load(world, path, NULL, 0, &cause);
        /* It may have been saved along with a sheet that polling has yet to reach. */
        if (!effect.id && world->watching && cause.status == AG_ERROR_CONTENT && ag_reload_changed(world) > 0)
            effect = load(world, path, NULL, 0, &cause);
    } else {
        ag_fail(&cause, AG_ERROR_ARGUMENT, NULL, "ag_effect_load needs a world and a path");
    }
    if (!effect.id)
        ag_pass_on(world, &cause, error);
    return effect;
}

ag_effect ag_effect_load_text(ag_world *world, const char *text, size_t size, const char *name, ag_error *error) {
    ag_error cause;
    ag_effect effect = {0};
    if (world && text)
        effect = load(world, name, text, size, &cause);
    else
        ag_fail(&cause, AG_ERROR_ARGUMENT, NULL, "ag_effect_load_text needs a world and a text");
    if (!effect.id)
        ag_pass_on(world, &cause, error);
    return effect;
}

bool ag_effect_reload_text(ag_world *world, ag_effect effect, const char *text, size_t size, ag_error *error) {
    ag_error cause;
    ag_loaded *loaded = ag_find_effect(world, effect);
    if (!loaded)
        ag_fail(&cause, AG_ERROR_HANDLE, NULL, "ag_effect_reload_text: the effect is not loaded");
    else if (!text)
        ag_fail(&cause, AG_ERROR_ARGUMENT, NULL, "ag_effect_reload_text needs a text");
    else if (install(world, loaded, text, size, &cause))
        return true;
    return ag_pass_on(world, &cause, error);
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
    ag_sources_free(&loaded->sources);
}
