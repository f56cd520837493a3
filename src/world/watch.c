/* Hot reload. Files are polled, a few in each update, since a watch on a file dies when an editor saves by rename. */
#include "world/world.h"

#include <stdio.h>

/* An update looks at enough files to see them all in this many updates, but at no more than the limit. */
#define ROUND_UPDATES 12
#define MOST_AT_ONCE 8

void ag_watch(ag_world *world, ag_report_fn *report, void *user) {
    if (!world)
        return;
    world->watching = true;
    world->report = report;
    world->report_user = user;
}

void ag_report(ag_world *world, const ag_error *report) {
    if (!world || !report)
        return;
    if (world->report)
        world->report(world->report_user, report);
    else if (world->desc.log)
        world->desc.log(world->desc.user, report);
}

static bool report_reload(ag_world *world, const char *path) {
    ag_error news = {.status = AG_OK};
    snprintf(news.text, sizeof news.text, "%s: reloaded", path);
    ag_report(world, &news);
    return true;
}

/* A reload that failed on another file is tried again when that file changes. */
static void remember_culprit(ag_world *world, ag_loaded *loaded) {
    char path[AG_MAX_PATH];
    ag_store_take_culprit(world->store, path);
    ag_free(&world->memory, loaded->culprit);
    loaded->culprit = path[0] ? ag_copy_text(&world->memory, path) : NULL;
    loaded->culprit_stamp = loaded->culprit ? ag_store_stamp(world->store, path) : 0;
}

static bool look_at_effect(ag_world *world, ag_loaded *loaded) {
    if (!loaded->def || !loaded->is_file)
        return false;
    if (ag_store_stamp(world->store, loaded->path) == loaded->stamp &&
        (!loaded->culprit || ag_store_stamp(world->store, loaded->culprit) == loaded->culprit_stamp))
        return false;
    ag_error error;
    remember_culprit(world, loaded); /* clears any that an earlier load left */
    bool reloaded = ag_reload_file(world, loaded, &error);
    remember_culprit(world, loaded);
    if (!reloaded)
        ag_report(world, &error);
    return reloaded && report_reload(world, loaded->path);
}

void ag_forget_borders(ag_world *world) {
    world->picture_changes++;
    AG_EACH_EFFECT(loaded, world) {
        AG_EACH_ELEMENT(element, &loaded->playback) {
            int border = ag_pool_find(&element->pool, AG_COLUMN_BORDER);
            if (border >= 0) {
                ag_spread(element->pool.columns[border].single, (ag_word){0});
                element->pool.columns[border].varies = false;
            }
        }
    }
}

static bool shows_sheet(const ag_playback *playback) {
    for (int i = 0; i < playback->def->element_count; i++)
        if (playback->def->elements[i].params[AG_SHEET].asset.id)
            return true;
    return false;
}

/* Flipbooks are compiled from their sheets. */
static void follow_pictures(ag_world *world) {
    ag_forget_borders(world);
    AG_EACH_EFFECT(loaded, world) {
        if (shows_sheet(&loaded->playback) && !ag_playback_rebuild(&loaded->playback, &world->sim))
            ag_complain(world, AG_COMPLAINT_MEMORY, "%s: out of memory for a reloaded sheet", loaded->path);
    }
}

static bool look_at_asset(ag_world *world, int index) {
    ag_error error;
    ag_refresh result = ag_store_refresh(world->store, index, &error);
    if (result == AG_BROKEN)
        ag_report(world, &error);
    if (result != AG_RELOADED)
        return false;
    follow_pictures(world);
    return report_reload(world, ag_store_list(world->store).assets[index].path);
}

static int watched_count(const ag_world *world) {
    return world->effects.count + ag_store_list(world->store).count;
}

static bool look_at(ag_world *world, int index) {
    return index < world->effects.count ? look_at_effect(world, &world->effects.data[index])
                                        : look_at_asset(world, index - world->effects.count);
}

void ag_watch_some(ag_world *world) {
    for (int left = AG_MIN((watched_count(world) + ROUND_UPDATES - 1) / ROUND_UPDATES, MOST_AT_ONCE); left > 0;
         left--) {
        world->next_watched %= watched_count(world);
        look_at(world, world->next_watched++);
    }
}

int ag_reload_changed(ag_world *world) {
    int reloaded = 0;
    for (int index = 0; world && index < watched_count(world); index++)
        reloaded += look_at(world, index);
    return reloaded;
}
