/* The time controls, under the view. */
#include "tuner/tuner.h"

#include <math.h>
#include <stdio.h>

#define STEPS_WIDTH (30 + 28 + 28 + 3 * UI_GAP)
#define PAUSE_WIDTH 58.0f
#define TIME_WIDTH 42.0f
#define SPEED_WIDTH 63.0f
#define RATE_WIDTH 78.0f
#define MOTION_WIDTH 64.0f
#define MENUS_WIDTH (SPEED_WIDTH + RATE_WIDTH + MOTION_WIDTH + 2 * UI_GAP)
#define RANGE_WIDTH 136.0f

static void pause_button(transport *clock) {
    clock->paused ^= ui_button("pause", clock->paused ? "Play" : "Pause", PAUSE_WIDTH, clock->paused);
    ui_tip("Space");
}

static void transport_buttons(transport *clock) {
    if (ui_button("restart", "|\u25c0", 30, false)) {
        transport_replay(clock, 1);
    }
    ui_tip("Back to the start (R)");
    ui_same_line();
    if (ui_button("back", "\u25c0", 28, false)) {
        transport_step(clock, -1);
    }
    ui_tip("A frame back (,)");
    ui_same_line();
    pause_button(clock);
    ui_same_line();
    if (ui_button("step", "\u25b6", 28, false)) {
        transport_step(clock, 1);
    }
    ui_tip("A frame on (.)");
}

static void speed_menu(transport *clock) {
    static const float speeds[] = {2, 1, 0.5f, 0.25f, 0.1f};
    char text[32];
    snprintf(text, sizeof text, "%g\u00d7", clock->speed);
    if (ui_begin_combo("speed", text, SPEED_WIDTH)) {
        for (int i = 0; i < COUNT_OF(speeds); i++) {
            snprintf(text, sizeof text, "%g\u00d7", speeds[i]);
            clock->speed = ui_menu_item(text, clock->speed == speeds[i]) ? speeds[i] : clock->speed;
        }
        ui_end_popup();
    }
}

static void rate_menu(tuner *t) {
    static const int rates[] = {30, 60, 144};
    const options *given = &t->scene.given;
    bool recorded = scene_motion(&t->scene) == MOTION_TAKE;
    char text[32];
    snprintf(text, sizeof text, recorded ? "take" : "%d fps", given->fps);
    ui_begin_faint(recorded);
    if (ui_begin_combo("rate", text, RATE_WIDTH)) {
        for (int i = 0; i < COUNT_OF(rates); i++) {
            snprintf(text, sizeof text, "%d fps", rates[i]);
            if (ui_menu_item(text, given->fps == rates[i])) {
                transport_set_rate(&t->clock, rates[i]);
            }
        }
        ui_end_popup();
    }
    ui_end_faint();
}

static void motion_menu(tuner *t) {
    static const char *const names[] = {[MOTION_STILL] = "Still",
                                        [MOTION_HERO] = "Hero",
                                        [MOTION_CIRCLE] = "Circle",
                                        [MOTION_KEYS] = "Keys",
                                        [MOTION_TAKE] = "Take"};
    motion current = scene_motion(&t->scene);
    if (ui_begin_combo("motion", names[current], MOTION_WIDTH)) {
        for (motion kind = MOTION_STILL; kind <= (t->scene.take_length ? MOTION_TAKE : MOTION_KEYS); kind++) {
            if (ui_menu_item(names[kind], kind == current)) {
                t->scene.given.motion = kind;
                transport_reset(&t->clock);
                t->fit_wanted = kind != MOTION_KEYS;
            }
        }
        ui_end_popup();
    }
}

static void menus(tuner *t) {
    speed_menu(&t->clock);
    ui_same_line();
    rate_menu(t);
    ui_same_line();
    motion_menu(t);
}

/* The frame is left out where it does not fit. */
static void time_label(const scene *play, float width) {
    char seconds[32], frame[32];
    snprintf(seconds, sizeof seconds, play->time < 10 ? "%.2f s" : "%.1f s", play->time);
    snprintf(frame, sizeof frame, "frame %d", play->frame > 0 ? play->frame - 1 : 0);
    ui_rect rect = ui_canvas("clock", width, UI_ROW).rect;
    ui_print_in(rect, 0, UI_TEXT, seconds);
    if (width > 56 + ui_text_width(frame)) {
        ui_print_in((ui_rect){rect.x + 56, rect.y, width - 56, rect.height}, 0, UI_DIM, frame);
    }
}

/* Says from any tab why play goes round. */
static void range_button(transport *clock) {
    char text[48];
    snprintf(text, sizeof text, "%.2f\u2013%.2f s  \u00d7", clock->repeat[0], clock->repeat[1]);
    if (ui_button("repeat", text, RANGE_WIDTH, true)) {
        transport_repeat(clock, 0, 0);
    }
    ui_tip("This range repeats. Click to play the whole again");
}

/* As the bar narrows, the menus fold into one button, and then the steps and the time go. */
void transport_panel(tuner *t, ui_rect rect) {
    ui_begin_panel("transport", rect, UI_PANEL);
    float spare = ui_room() - PAUSE_WIDTH - TIME_WIDTH - 2 * UI_GAP;
    bool is_folded = spare < STEPS_WIDTH + MENUS_WIDTH;
    float menus_width = is_folded ? UI_ROW : MENUS_WIDTH;
    if (spare >= STEPS_WIDTH + menus_width) {
        transport_buttons(&t->clock);
    } else {
        pause_button(&t->clock);
    }
    ui_same_line();
    float room = ui_room() - menus_width - UI_GAP;
    bool shows_range = transport_repeats(&t->clock) && room >= TIME_WIDTH + UI_GAP + RANGE_WIDTH;
    time_label(&t->scene, fmaxf(1, shows_range ? room - UI_GAP - RANGE_WIDTH : room));
    ui_same_line();
    if (shows_range) {
        range_button(&t->clock);
        ui_same_line();
    }
    if (!is_folded) {
        menus(t);
    } else if (ui_begin_combo("more", "", UI_ROW)) {
        menus(t);
        ui_end_popup();
    }
    ui_end_panel();
}
