/* The time controls, under the view. */
#include "tuner/tuner.h"

#include <math.h>
#include <stdio.h>

static void transport_buttons(tuner *t) {
    transport *clock = &t->clock;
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
    clock->paused ^= ui_button("pause", clock->paused ? "Play" : "Pause", 58, clock->paused);
    ui_tip("Space");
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
    if (ui_begin_combo("speed", text, 68)) {
        for (int i = 0; i < COUNT_OF(speeds); i++) {
            snprintf(text, sizeof text, "%g\u00d7", speeds[i]);
            clock->speed = ui_menu_item(text, clock->speed == speeds[i]) ? speeds[i] : clock->speed;
        }
        ui_end_popup();
    }
}

static void rate_menu(tuner *t) {
    static const int rates[] = {30, 60, 144};
    options *given = &t->scene.given;
    bool recorded = scene_motion(&t->scene) == MOTION_TAKE;
    char text[32];
    snprintf(text, sizeof text, recorded ? "recorded" : "%d fps", given->fps);
    ui_begin_faint(recorded);
    if (ui_begin_combo("rate", text, 84)) {
        for (int i = 0; i < COUNT_OF(rates); i++) {
            snprintf(text, sizeof text, "%d fps", rates[i]);
            if (ui_menu_item(text, given->fps == rates[i])) {
                int frame = (transport_position(&t->clock) - 1) * rates[i] / given->fps + 1;
                given->fps = rates[i];
                transport_reset(&t->clock);
                transport_replay(&t->clock, frame);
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
    if (ui_begin_combo("motion", names[current], 72)) {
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

/* The bars are the live items along the way. */
static void track(tuner *t, float height) {
    transport *clock = &t->clock;
    ui_area area = ui_canvas("track", 0, height);
    ui_rect r = area.rect;
    int length = transport_length(clock);
    if (area.held) {
        transport_scrub(clock, 1 + (int)lroundf((area.mouse[0] - r.x) / r.width * (float)(length - 1)));
    }
    float share = (float)(transport_position(clock) - 1) / fmaxf(1, (float)(length - 1));
    float most = 1;
    for (int bar = 0; bar < LOAD_BARS; bar++) {
        most = fmaxf(most, (float)clock->load[bar]);
    }
    ui_fill(r, UI_WELL, UI_WELL);
    for (int bar = 0; bar < LOAD_BARS; bar++) {
        float tall = (r.height - 21) * (float)clock->load[bar] / most;
        uint32_t color = (float)bar < share * LOAD_BARS ? 0xffb45458 : 0x868ea338;
        ui_fill((ui_rect){r.x + r.width * (float)bar / LOAD_BARS, r.y + r.height - tall, r.width / LOAD_BARS, tall},
                color, color);
    }
    char text[64];
    snprintf(text, sizeof text, "%.2f s   frame %d", t->scene.time, t->scene.frame > 0 ? t->scene.frame - 1 : 0);
    ui_print(r.x + 8, r.y + 3, UI_TEXT, text);
    ui_line(r.x + r.width * share, r.y, r.x + r.width * share, r.y + r.height, UI_ACCENT, 2);
    ui_dot(r.x + r.width * share + 0.5f, r.y + 1, 4, UI_ACCENT);
}

void transport_panel(tuner *t, ui_rect rect) {
    ui_begin_panel("transport", rect, UI_PANEL);
    transport_buttons(t);
    ui_same_line();
    ui_label(UI_DIM, "", -(68 + 84 + 72 + 3 * UI_GAP));
    ui_same_line();
    speed_menu(&t->clock);
    ui_same_line();
    rate_menu(t);
    ui_same_line();
    motion_menu(t);
    ui_end_panel();
}

void timeline_panel(tuner *t, ui_rect rect) {
    ui_begin_panel("time", rect, UI_PANEL);
    track(t, rect.height - 18);
    ui_end_panel();
}
