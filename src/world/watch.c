/* Hot reload. Files are polled, a few in each update, since a watch on a file dies when an editor saves by rename.
 * Files change together, so one change starts a round that brings them all up to date. */
#include "world/watch.h"
#include "assets/loader.h"
#include "kinds/compile.h"
#include "world/reports.h"
#include "world/versions.h"

#include <stdio.h>
#include <string.h>

/* An update looks at enough files to see them all in this many updates, but at no more than the limit. */
#define ROUND_UPDATES 4
#define MOST_AT_ONCE 8

typedef struct reload_round {
    ag_world *world;
    int reloaded;
} reload_round;

static void check_stamp_hook(ag_world *world) {
    if (world->desc.files.read && !world->desc.files.stamp)
        ag_complain(world, AG_COMPLAINT_HOOK, "hot reload sees no change: the world's `files` has no `stamp`");
}

void ag_watch(ag_world *world, ag_report_fn *report, void *user) {
    if (!world)
        return;
    world->watching = true;
    world->report = report;
    world->report_user = user;
    check_stamp_hook(world);
}

static AG_NEVER_INLINE void report_outcome(void *context, const char *path, const ag_error *mistake) {
    reload_round *round = context;
    ag_error news = {.status = AG_OK};
    snprintf(news.text, sizeof news.text, "%.1000s: reloaded", path);
    round->reloaded += !mistake;
    ag_report(round->world, mistake ? mistake : &news);
}

static void look_at_effect(reload_round *round, ag_loaded *loaded) {
    ag_error *error = &round->world->reload_error, *of_nested = &round->world->nested_error;
    error->text[0] = '\0';
    if (ag_sources_changed(&loaded->sources)) {
        if (ag_install_file(round->world, loaded, error))
            report_outcome(round, loaded->path, NULL);
        else if (ag_sources_fail_anew(&loaded->sources, error))
            report_outcome(round, loaded->path, error);
    }
    /* The last good version goes on following the files that it nests. */
    if (!ag_sources_changed(&loaded->nested_files))
        return;
    if (ag_install_again(round->world, loaded, of_nested))
        report_outcome(round, loaded->path, NULL);
    else if (ag_sources_fail_anew(&loaded->nested_files, of_nested) && strcmp(of_nested->text, error->text) != 0)
        report_outcome(round, loaded->path, of_nested);
}

static bool has_changed(const ag_loaded *loaded) {
    return ag_sources_changed(&loaded->sources) || ag_sources_changed(&loaded->nested_files);
}

void ag_forget_borders(ag_world *world) {
    world->picture_changes++;
    AG_EACH_EFFECT(loaded, world) {
        AG_EACH_ELEMENT(element, &loaded->state) {
            int border = ag_pool_find(&element->pool, AG_COLUMN_BORDER);
            if (border >= 0)
                ag_pool_fill(&element->pool, border, (ag_word){0});
        }
    }
}

static AG_NEVER_INLINE void report_lost_animations(ag_world *world, const ag_loaded *loaded) {
    AG_EACH_ELEMENT(element, &loaded->state) {
        const char *name = ag_written(element->def, AG_ANIMATION)->text;
        if (!name || ag_store_animation_length(world->store, ag_written(element->def, AG_SHEET)->asset, name) > 0 ||
            !ag_is_new_mistake(world, AG_COMPLAINT_LOAD, loaded->path, name, 0))
            continue;
        ag_error error;
        ag_fail(&error, AG_ERROR_CONTENT, loaded->path, "%s no longer has the animation \"%s\", so all its frames play",
                ag_written(element->def, AG_SHEET)->text, name);
        ag_report(world, &error);
    }
}

static void follow_assets(ag_world *world, ag_loaded *loaded) {
    uint32_t version = ag_assets_version(world, &loaded->state);
    if (version == loaded->assets_version)
        return;
    report_lost_animations(world, loaded);
    if (ag_recompile_effect(&loaded->state, &world->simulation))
        loaded->assets_version = version;
    else
        ag_complain(world, AG_COMPLAINT_MEMORY, "%s: out of memory for a changed sheet or mesh", loaded->path);
}

void ag_follow_assets(ag_world *world) {
    AG_EACH_EFFECT(loaded, world) {
        follow_assets(world, loaded);
    }
}

/* Effects go first, so that an asset which they no longer name is not missed. */
int ag_reload_changed(ag_world *world) {
    if (!world)
        return 0;
    check_stamp_hook(world);
    ag_float_mode mode = ag_enter_floats();
    reload_round round = {world, 0};
    ag_store_begin_round(world->store, report_outcome, &round);
    AG_EACH_EFFECT(loaded, world) {
        look_at_effect(&round, loaded);
    }
    if (ag_store_finish_round(world->store))
        ag_forget_borders(world);
    ag_follow_assets(world);
    ag_leave_floats(&mode);
    return round.reloaded;
}

void ag_watch_some(ag_world *world) {
    int effects = world->effects.count, count = effects + ag_store_list(world->store).count;
    /* What changed last is likely to change again, as under a dragged slider. */
    if (world->last_changed < effects && has_changed(&world->effects.data[world->last_changed])) {
        ag_reload_changed(world);
        return;
    }
    for (int left = AG_MIN((count + ROUND_UPDATES - 1) / ROUND_UPDATES, MOST_AT_ONCE); left > 0; left--) {
        int index = world->next_watched = (world->next_watched + 1) % count;
        if (index < effects ? has_changed(&world->effects.data[index])
                            : ag_sources_changed(&world->store->entries.data[index - effects].sources)) {
            world->last_changed = index;
            ag_reload_changed(world);
            return;
        }
    }
}
