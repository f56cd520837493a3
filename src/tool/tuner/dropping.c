/* What happens to a file that is dropped on the window. */
#include "effect_text.h"
#include "files.h"
#include "tuner/art_copy.h"
#include "tuner/tuner.h"

#include <string.h>

/* Adds the files that make it up, as seen from it. */
static bool find_parts(ag_type type, const char *path, buffer *files, ag_error *error) {
    add_string_once(files, file_name(path));
    art_loader loader = {0};
    bool loads = type == AG_TYPE_SHADER || art_load(&loader, type, path, error);
    EACH_STRING (file, &loader.read) {
        add_string_once(files, file);
    }
    art_loader_free(&loader);
    return loads;
}

/* An image or a material that is dropped with its sheet or mesh comes as a part of that. */
static bool is_companion(const browser_state *b, const char *path) {
    EACH_STRING (companion, &b->companions) {
        if (is_same_file(companion, path)) {
            return true;
        }
    }
    return false;
}

static void add_imported_files(const char *path, buffer *companions) {
    ag_error ignored;
    draft made;
    if (open_draft(&made, path, &ignored)) {
        buffer_add_bytes(companions, made.job.paths_read.data, made.job.paths_read.size);
    }
    close_draft(&made, false);
}

static void find_companions(tuner *t) {
    buffer_free(&t->browser.companions);
    EACH_STRING (path, &t->window.dropped) {
        if (is_for_import(path) && is_file(path) && strlen(path) + 1 < t->window.dropped.size) {
            add_imported_files(path, &t->browser.companions);
        }
        ag_type type;
        ag_error ignored; /* it is told in that file's turn */
        buffer files = {0};
        if (find_art_type(t->scene.world, path, &type) && type != AG_TYPE_TEXTURE && !is_companion(&t->browser, path) &&
            find_parts(type, path, &files, &ignored)) {
            EACH_STRING (file, &files) {
                if (file > files.data) {
                    add_path_beside(path, file, &t->browser.companions);
                    buffer_add_bytes(&t->browser.companions, "", 1);
                }
            }
        }
        buffer_free(&files);
    }
}

static void take_art(tuner *t, ag_type type, const char *path) {
    bool has_place = key_for_art(t, type) != NULL;
    if (!has_place && type == AG_TYPE_SHADER) {
        tell(t, true, "Choose an element that draws something, then drop the snippet again.");
        return;
    }
    buffer name = {0}, files = {0};
    ag_error error;
    bool inside = add_name_inside(t->file.path.data, path, &name);
    if (!find_parts(type, path, &files, &error) ||
        (!inside && !copy_art(t->file.path.data, path, &files, &name, &error))) {
        tell(t, true, "Not done: %s", error.text);
    } else if (has_place ? give_art(t, type, name.data) : add_art_element(t, type, name.data)) {
        document_commit(&t->file, 0); /* the next file of this drop must see it */
        tell(t, false, "%s %s, as the %s of \"%s\".", inside ? "Using" : "Copied to", name.data,
             key_for_art(t, type)->name, json_string(chosen_element(t), "name", ""));
        t->browser.next_listing = 0;
        t->browser.reveal_frames = REVEAL_FRAMES;
    }
    buffer_free(&name);
    buffer_free(&files);
}

/* Only importing a file tells whether it is an atlas. An effect must wait until the open one is left. */
static void take_imported(tuner *t, const char *path) {
    ag_error error;
    draft made;
    if (!open_draft(&made, path, &error)) {
        tell(t, true, "Not done: %s", error.text);
    } else if (made.job.is_sheet) {
        take_art(t, AG_TYPE_SHEET, made.path.data);
        show_notes(t, &made.job);
    } else {
        leave(t, path);
    }
    close_draft(&made, false);
}

/* It loads apart from the scene, so that a bad file leaves the present take as it is. */
static void play_take(tuner *t, const char *path) {
    scene *play = &t->scene, trial = {0};
    ag_error error;
    if (!scene_load_take(&trial, path, &error)) {
        buffer_free(&trial.take_text);
        tell(t, true, "Not done: %s", error.text);
        return;
    }
    buffer_free(&play->take_text);
    buffer_set(&t->browser.take_path, path, strlen(path));
    play->take_text = trial.take_text;
    play->take_length = trial.take_length;
    play->take_is_cut = trial.take_is_cut;
    play->lacks_texture = play->lacks_mesh = t->told_of_texture = t->told_of_mesh = false;
    play->given.input = t->browser.take_path.data;
    play->given.motion = MOTION_TAKE;
    transport_reset(&t->clock);
    t->clock.paused = false;
    t->fit_wanted = true;
    tell(t, false, "Playing %s%s.", file_name(path), play->take_is_cut ? ": " CUT_TAKE_MESSAGE : "");
}

void take_dropped_file(tuner *t, const char *path) {
    if (t->browser.drop_time != t->window.last_frame) {
        t->browser.drop_time = t->window.last_frame;
        find_companions(t);
    }
    ag_type type;
    if (is_companion(&t->browser, path)) {
        return;
    }
    if (t->leaving || t->file.conflict) {
        tell(t, true, "%s is left out: %s.", file_name(path),
             t->leaving ? "this effect is being closed" : "answer the question first");
    } else if (!is_file(path)) {
        tell(t, true, "%s is not a file. Drop the files themselves.", path);
    } else if (find_art_type(t->scene.world, path, &type)) {
        take_art(t, type, path);
    } else if (has_extension(path, ".glsl")) {
        take_art(t, AG_TYPE_SHADER, path);
    } else if (has_extension(path, ".jsonl")) {
        play_take(t, path);
    } else if (is_for_import(path)) {
        take_imported(t, path);
    } else if (looks_like_effect(path)) {
        leave(t, path);
    } else {
        tell(t, true,
             "%s is not an image (PNG, JPEG, BMP, TGA), a sheet, a mesh (glTF, GLB, OBJ), a snippet, a take or an "
             "effect.",
             file_name(path));
    }
}
