/* The tuner's main loop. */
#include "commands/commands.h"
#include "files.h"
#include "stage/offscreen.h"
#include "stage/opengl.h"
#include "stage/progress.h"
#include "tuner/tuner.h"
#include "tuner/units.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define POLL_SECONDS 0.15

static volatile sig_atomic_t interrupted;

static void on_signal(int number) {
    (void)number;
    interrupted = 1;
}

static void note_widget(void *user, const char *path, ui_rect rect) {
    buffer *widgets = user;
    buffer_add(widgets, widgets->size > 0 ? ", " : "");
    buffer_add_string(widgets, path);
    buffer_add(widgets, ": ");
    buffer_add_numbers(widgets, (float[4]){rect.x, rect.y, rect.width, rect.height}, 4);
}

/* For scripts that drive the window: one line of JSON for each frame. */
static void describe_frame(const tuner *t, buffer *widgets) {
    buffer line = {0};
    buffer_format(&line,
                  "{\"key\": %d, \"settled\": %s, \"frame\": %d, \"edited\": %s, \"error\": ", t->window.last_key,
                  window_is_settled(&t->window) ? "true" : "false", t->scene.frame,
                  document_is_edited(&t->file) ? "true" : "false");
    buffer_add_string(&line, t->mistake.text);
    buffer_add(&line, ", \"file\": ");
    buffer_add_string(&line, t->file.path.data);
    buffer_add_member(&line, "position", t->scene.pose.position, 3);
    buffer_add(&line, ", \"notice\": ");
    buffer_add_string(&line, t->notice.size > 0 ? t->notice.data : "");
    printf("%s, \"widgets\": {%s}}\n", line.data, widgets->size > 0 ? widgets->data : "");
    fflush(stdout);
    buffer_free(&line);
    buffer_set(widgets, "", 0);
}

static void steer_hero(tuner *t) {
    static const int keys[][2] = {{GLFW_KEY_LEFT, HERO_LEFT}, {GLFW_KEY_RIGHT, HERO_RIGHT}, {GLFW_KEY_UP, HERO_JUMP},
                                  {GLFW_KEY_Z, HERO_JUMP},    {GLFW_KEY_X, HERO_DASH},      {GLFW_KEY_C, HERO_ATTACK}};
    bool free_keys = !ui_wants_keys() && !t->window.input.control && scene_effect_info(&t->scene).dimensions == 2;
    t->clock.keys = 0;
    for (int i = 0; i < COUNT_OF(keys) && free_keys; i++) {
        t->clock.keys |= t->window.input.keys[keys[i][0]] ? keys[i][1] : 0;
    }
    motion kind = scene_motion(&t->scene);
    bool pressed = t->clock.keys && t->window.pressed;
    if (pressed && kind != MOTION_KEYS && kind != MOTION_TAKE) {
        t->scene.given.motion = MOTION_KEYS;
        transport_reset(&t->clock);
    }
    t->clock.paused &= !(pressed && kind != MOTION_TAKE);
}

static void take_shortcut(tuner *t) {
    int key = t->window.pressed;
    const ui_input *input = &t->window.input;
    if (input->control && (key == GLFW_KEY_S || key == GLFW_KEY_Q)) {
        ui_end_gesture(); /* what is being typed counts */
        t->save_wanted = key == GLFW_KEY_S;
        glfwSetWindowShouldClose(t->window.glfw, key == GLFW_KEY_Q);
    } else if (ui_wants_keys() || t->leaving || t->file.conflict || t->leftover.path.size > 0) {
        return;
    } else if (input->control && (key == GLFW_KEY_Y || (key == GLFW_KEY_Z && input->shift))) {
        document_redo(&t->file);
    } else if (input->control && key == GLFW_KEY_Z) {
        document_undo(&t->file);
    } else if (key == GLFW_KEY_SPACE) {
        t->clock.paused = !t->clock.paused;
    } else if (key == GLFW_KEY_COMMA || key == GLFW_KEY_PERIOD) {
        transport_step(&t->clock, key == GLFW_KEY_COMMA ? -1 : 1);
    } else if (key == GLFW_KEY_R) {
        transport_replay(&t->clock, 1);
    } else if (key == GLFW_KEY_F) {
        t->fit_wanted = true;
    } else if (key == GLFW_KEY_ESCAPE && ui_has_popup()) {
        ui_close_popups();
    } else if (key) {
        outline_shortcut(t, key);
        handles_shortcut(t, key);
    }
}

static void take_dropped_files(tuner *t) {
    const buffer *paths = &t->window.dropped;
    for (size_t at = 0; at < paths->size; at += strlen(paths->data + at) + 1) {
        take_dropped_file(t, paths->data + at);
    }
    buffer_free(&t->window.dropped);
}

/* The panels hold pointers into the text and the effect, so what they ask for waits until they are done. */
static void carry_out_wishes(tuner *t) {
    if (!buffer_equal(&t->file.draft.text, &t->file.shown.text)) {
        if (!t->has_news) {
            tell(t, false, "%s", "");
        }
        fit_new_lengths(&t->file.draft, &t->file.shown, t->selected_index);
    }
    document_commit(&t->file, ui_gesture());
    follow_text(t);
    if (t->replay_wanted) {
        t->replay_wanted = false;
        transport_replay(&t->clock, t->scene.frame);
    }
    if (t->save_wanted) {
        t->save_wanted = false;
        save(t);
    }
    write_edits(t);
    go_on(t);
}

static void run_frame(tuner *t) {
    window_next_frame(&t->window, !t->clock.paused);
    ui_begin_frame(&t->window.input);
    if (glfwWindowShouldClose(t->window.glfw)) {
        glfwSetWindowShouldClose(t->window.glfw, false);
        ui_end_gesture();
        leave(t, "");
    }
    t->has_news = false;
    take_shortcut(t);
    steer_hero(t);
    transport_run(&t->clock, t->window.seconds);
    take_dropped_files(t);
    draw_panels(t);
    carry_out_wishes(t);
    if (t->scene.lacks_texture && !t->told_of_texture) {
        t->told_of_texture = true;
        tell(t, true, "%s: " LENT_TEXTURE_MESSAGE, file_name(t->scene.take.name));
    }
    if (t->scene.lacks_mesh && !t->told_of_mesh) {
        t->told_of_mesh = true;
        tell(t, true, "%s: " LENT_MESH_MESSAGE, file_name(t->scene.take.name));
    }
    glDisable(GL_SCISSOR_TEST);
    clear_target((float[4]){0.05f, 0.055f, 0.075f, 1});
    window_set_cursor(&t->window, ui_end_frame());
    glfwSwapBuffers(t->window.glfw);
}

static void run_frames(tuner *t) {
    buffer widgets = {0};
    ui_open(t->window.glfw, t->scene.given.describe ? note_widget : NULL, &widgets);
    double next_poll = 0;
    while (!t->done && !interrupted) {
        if (seconds_now() > next_poll) {
            follow_disk(t);
            next_poll = seconds_now() + POLL_SECONDS;
        }
        run_frame(t);
        if (t->scene.given.describe) {
            describe_frame(t, &widgets);
        }
    }
    ui_close();
    buffer_free(&widgets);
}

/* A signal leaves no time to ask. */
static bool rescue_edits(document *file, ag_error *error) {
    buffer copy = {0};
    bool is_kept = keep_backup(file, error), ok = is_kept || document_keep_copy(file, &file->shown.text, &copy, error);
    if (ok && document_is_edited(file)) {
        fprintf(stderr, "The unsaved edits are in %s%s\n", is_kept ? file->backup_path.data : copy.data,
                is_kept ? ", and will be offered when you next open the effect" : "");
    }
    buffer_free(&copy);
    return ok;
}

static bool start(tuner *t, const options *given, const char *path, ag_error *error) {
    t->asked_motion = given->motion;
    buffer_add(&t->character_path, given->character ? given->character : given->sheet ? given->sheet : "");
    t->clock = (transport){.play = &t->scene, .speed = 1};
    memcpy(t->background, given->has_background ? given->background : night_color, sizeof t->background);
    if (!scene_open(&t->scene, given, hear, t, error) || !window_open(&t->window, given, error) ||
        (given->input && !scene_load_take(&t->scene, given->input, error))) {
        return false;
    }
    t->gl = ag_gl_create(t->scene.world, glfwGetProcAddress, error);
    if (!t->gl || (given->backdrop && !load_backdrop(t, given->backdrop, error)) || !open_path(t, path, error)) {
        return false;
    }
    if (given->zoom > 0) {
        t->view = view_of(&t->scene, (float)given->zoom);
        t->fit_wanted = false;
    }
    if (given->zoom > 0 && t->view.perspective) {
        fit_view(t, (float)given->zoom); /* to place the floor */
    }
    if (t->scene.take_is_cut) {
        tell(t, false, "%s: " CUT_TAKE_MESSAGE, given->input);
    }
    ag_watch(t->scene.world, hear, t);
    sample_eases(t);
    return !t->scene.effect.id || scene_check_settings(&t->scene, error);
}

static void free_tuner(tuner *t) {
    free_nested(t);
    free_outline(t);
    free_browser(t);
    buffer_free(&t->curve_path);
    if (t->gl) {
        stage_close(&t->stage);
        ag_gl_destroy(t->gl);
    }
    document_close(&t->file);
    for (int i = 0; i < t->outer_count; i++) {
        document_close(&t->outer[i].file);
    }
    free(t->outer);
    free_leftover(&t->leftover);
    scene_close(&t->scene);
    window_close(&t->window);
    for (int i = 0; i < t->listed_count; i++) {
        buffer_free(&t->listed[i]);
    }
    buffer *texts[] = {&t->notice,      &t->next_path,      &t->solo, &t->search,      &t->backdrop_path,
                       &t->nested_path, &t->character_path, &t->clip, &t->import_notes};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        buffer_free(texts[i]);
    }
    free(t->listed);
    free(t->uses);
    free(t);
}

bool run_play(const options *given, ag_error *error) {
    tuner *t = zeroed(1, sizeof *t);
    buffer path = {0};
    t->view.zoom = 1;
    find_effect(given->file_count > 0 ? given->files[0] : NULL, &path);
    bool ok = start(t, given, path.data, error);
    if (ok) {
        catch_interruptions(on_signal);
        run_frames(t);
        for (int i = 0; i <= t->outer_count && !t->done; i++) {
            ok &= rescue_edits(i < t->outer_count ? &t->outer[i].file : &t->file, error);
        }
    }
    free_tuner(t);
    buffer_free(&path);
    return ok;
}
