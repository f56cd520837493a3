/* Keeps the file on disk, the text and the playing effect in step. */
#include "effect_text.h"
#include "files.h"
#include "stage/progress.h"
#include "tuner/tuner.h"
#include "tuner/units.h"

#include <stdio.h>
#include <string.h>

#define WRITE_SECONDS 0.015 /* the least between two writes of one drag */
#define EMPTY_EFFECT "{\n  \"version\": 1,\n  \"elements\": []\n}\n"

/* A broken texture or snippet stays on show until the next good reload. */
void hear(void *user, const ag_error *report) {
    tuner *t = user;
    if (report->status == AG_OK || report->status == AG_ERROR_FILE || report->status == AG_ERROR_CONTENT ||
        report->status == AG_ERROR_GL) {
        t->asset_mistake = *report;
    }
    if (report->status == AG_OK) {
        t->played_revision = 0; /* a nested file may now have other constants, or ask for another motion */
    }
    tell(t, report->status != AG_OK, "%s", report->text);
}

void start_afresh(tuner *t) {
    scene *play = &t->scene;
    if (play->effect.id) {
        ag_effect_unload(play->world, play->effect);
        play->given.setting_count = 0;
    }
    if (play->given.motion != MOTION_TAKE) {
        play->given.motion = t->asked_motion != MOTION_AUTO ? t->asked_motion : recall_motion(&t->file);
    }
    t->kept_motion = play->given.motion;
    play->effect = (ag_effect){0};
    play->instance = (ag_instance){0};
    scene_rewind(play);
    buffer_set(&t->notice, "", 0);
    buffer_free(&t->import_notes);
    buffer_set(&t->solo, "", 0);
    buffer_set(&t->search, "", 0);
    t->selected = SELECTED_ELEMENT;
    t->selected_index = 0;
    t->use_count = 0;
    t->clock.paused = false;
    t->asset_mistake = (ag_error){0};
    t->played_revision = 0;
    char title[300];
    snprintf(title, sizeof title, "%s - Afterglow", file_name(document_known_path(&t->file)));
    glfwSetWindowTitle(t->window.glfw, title);
    follow_text(t);
}

/* A loaded effect keeps its path, so it must be loaded anew. */
void follow_move(tuner *t) {
    selection selected = t->selected;
    int selected_index = t->selected_index;
    start_afresh(t);
    t->selected = selected;
    t->selected_index = selected_index;
    t->fit_wanted = false;
}

bool open_path(tuner *t, const char *path, ag_error *error) {
    if (is_folder(path) && !t->listed) {
        t->listed = list_effects(path, &t->listed_count);
        if (t->listed_count == 0) {
            return fail(error, path, "there are no effects in this folder; `afterglow new` makes one");
        }
        path = t->listed[0].data;
    }
    if (is_for_import(path)) {
        return open_imported(t, path, error);
    }
    if (!document_open(&t->file, t->scene.world, path, error)) {
        return false;
    }
    if (t->file.saved.size == strspn(t->file.saved.data, " \t\r\n")) {
        buffer_set(&t->file.opened, EMPTY_EFFECT, strlen(EMPTY_EFFECT));
        document_replace(&t->file, &t->file.opened);
    }
    find_leftover(&t->file, &t->leftover);
    start_afresh(t);
    return true;
}

static bool play_text(tuner *t, const buffer *text) {
    scene *play = &t->scene;
    if (play->effect.id) {
        return ag_effect_reload_text(play->world, play->effect, text->data, text->size, &t->mistake);
    }
    play->effect = ag_effect_load_text(play->world, text->data, text->size, t->file.path.data, &t->mistake);
    return play->effect.id != 0;
}

static void play_solo(tuner *t) {
    if (t->solo.size > 0 && effect_element(&t->file.shown, t->solo.data)) {
        json_text alone = {0};
        json_load(&alone, t->scene.world, &t->file.shown.text);
        effect_solo(&alone, t->solo.data, false);
        play_text(t, &alone.text);
        json_free(&alone);
    }
}

static void drop_lost_settings(scene *play) {
    options *given = &play->given;
    int kept = 0;
    for (int i = 0; i < given->setting_count; i++) {
        if (scene_has_constant(play, given->settings[i].name)) {
            given->settings[kept++] = given->settings[i];
        }
    }
    given->setting_count = kept;
}

void set_units(tuner *t, text_units units) {
    t->file.shown.units = units;
    t->file.shown.units = t->file.draft.units = is_in_metres(&t->file.shown) ? UNITS_METRES : UNITS_PIXELS;
}

void follow_text(tuner *t) {
    scene *play = &t->scene;
    if (t->played_revision == t->file.revision) {
        return;
    }
    bool first = !play->effect.id;
    ag_effect_info before = scene_effect_info(play);
    motion moved = scene_motion(play);
    t->played_revision = t->file.revision;
    t->mistake = (ag_error){0};
    if (!play_text(t, &t->file.shown.text)) {
        return;
    }
    t->asset_mistake = (ag_error){0};
    play->trails = effect_trails(&t->file.shown, t->file.path.data);
    forget_nested(t);
    if (!first) {
        drop_lost_settings(play);
    }
    ag_effect_info now = scene_effect_info(play);
    /* The units are guessed once, or while there is nothing to go by. */
    if (t->file.shown.units == UNITS_UNKNOWN || (now.element_count == 0 && now.dimensions != before.dimensions)) {
        set_units(t, UNITS_UNKNOWN);
    }
    /* One ribbon does not set off an effect that has been standing. */
    if (!first && before.element_count > 0 && moved == MOTION_STILL && scene_motion(play) != moved &&
        !now.uses_picture) {
        play->given.motion = MOTION_STILL;
        tell(t, false, "A trail shows only on the move: hang it from something that moves, or choose a motion below.");
    }
    if (first || now.dimensions != before.dimensions || scene_motion(play) != moved || before.element_count == 0) {
        scene_add_actor(play, &t->mistake);
        transport_reset(&t->clock);
        t->fit_wanted = true;
    }
    find_uses(t);
    play_solo(t);
    t->replay_wanted |= t->clock.paused;
    ag_gl_prepare(t->gl, &t->asset_mistake);
}

bool text_loads(const tuner *t, const buffer *text, ag_error *error) {
    ag_effect trial = ag_effect_load_text(t->scene.world, text->data, text->size, t->file.path.data, error);
    if (trial.id) {
        ag_effect_unload(t->scene.world, trial);
    }
    return trial.id != 0;
}

bool keep_if_it_loads(tuner *t) {
    ag_error error;
    /* While the text has a mistake already, no edit can be told from a bad one. */
    if (t->mistake.status != AG_OK || text_loads(t, &t->file.draft.text, &error)) {
        return true;
    }
    tell(t, true, "Not done: %s", error.text);
    json_load(&t->file.draft, t->scene.world, &t->file.shown.text);
    return false;
}

void follow_disk(tuner *t) {
    bool was_missing = t->file.missing;
    if (document_poll(&t->file)) {
        tell(t, false, "Reloaded: the file changed on disk.");
    } else if (t->file.missing != was_missing) {
        tell(t, t->file.missing, "%s", t->file.missing ? "The file is gone. Saving puts it back." : "");
    }
    if (t->clock.paused) {
        ag_reload_changed(t->scene.world);
    }
    if (t->mistake.status != AG_OK) {
        t->played_revision = 0; /* the fault may be in a file that the effect names */
    }
}

static bool write_file(tuner *t, ag_error *error) {
    return t->file.source.size > 0 ? save_imported(t, error) : document_save(&t->file, error);
}

bool save(tuner *t) {
    ag_error error;
    bool is_new = t->file.source.size > 0;
    if (!write_file(t, &error)) {
        tell(t, true, "%s", error.text);
        return false;
    }
    bool broken = t->mistake.status != AG_OK;
    tell(t, broken, "Saved%s%s%s.", is_new ? " as " : "", is_new ? t->file.path.data : "",
         broken ? ", with a mistake that stops it loading" : "");
    return true;
}

void write_edits(tuner *t) {
    options *given = &t->scene.given;
    ag_error error;
    if (given->motion != t->kept_motion) {
        keep_motion(&t->file, t->kept_motion = given->motion);
    }
    if (t->done || (ui_gesture() && seconds_now() < t->next_write)) {
        return;
    }
    t->next_write = seconds_now() + WRITE_SECONDS;
    bool may_write = t->mistake.status == AG_OK && !t->file.conflict && !t->file.missing &&
                     t->leftover.path.size == 0 && !ui_wants_keys(); /* 1 and 12 are on the way to 120 */
    if (given->live && may_write && document_is_edited(&t->file) && !write_file(t, &error) && !t->file.conflict) {
        given->live = false;
        tell(t, true, "Live is off. %s", error.text);
    }
    if (!keep_backup(&t->file, &error)) {
        tell(t, true, "A crash would lose your edits: %s", error.text);
    }
}
