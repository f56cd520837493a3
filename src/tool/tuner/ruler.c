/* The timeline's ruler: a strip for the range to repeat, and under it the seconds, the live items and the playhead. */
#include "tuner/tuner.h"

#include <math.h>
#include <stdio.h>

#define STRIP_HEIGHT 16.0f
#define TRACK_HEIGHT 27.0f
#define LABEL_ROOM 56.0f
#define REACH 5.0f /* of a range's end, to each side */

/* The labelled times in sight: `count` multiples of `step`, from the `first`. */
typedef struct ticks {
    float step;
    int first, count;
} ticks;

static ticks ticks_of(const time_scale *scale) {
    float least = LABEL_ROOM * (scale->to - scale->from) / scale->width, ten = powf(10, floorf(log10f(least)));
    float step = ten * (least <= 2 * ten ? 2.0f : least <= 5 * ten ? 5.0f : 10.0f);
    return (ticks){step, (int)fmaxf(scale->from / step, 0), (int)((scale->to - scale->from) / step) + 2};
}

static ui_rect stretch_of(const time_scale *scale, ui_rect rect, float from, float to) {
    float left = fmaxf(x_of_time(scale, from), rect.x), right = fminf(x_of_time(scale, to), rect.x + rect.width);
    return (ui_rect){left, rect.y, fmaxf(right - left, 0), rect.height};
}

static float length_in_seconds(const transport *clock) {
    return transport_seconds_at(clock, transport_length(clock));
}

static float playhead_x(const tuner *t) {
    return floorf(x_of_time(&t->timeline.scale, transport_seconds_at(&t->clock, transport_position(&t->clock))));
}

/* Endless play goes round the timeline, and after the first time the tracks no longer tell where it is. */
static uint32_t playhead_color(const tuner *t) {
    return t->scene.frame > transport_length(&t->clock) ? 0xffb45470 : UI_ACCENT;
}

void draw_time_grid(const tuner *t, ui_rect rect) {
    const time_scale *scale = &t->timeline.scale;
    ticks marks = ticks_of(scale);
    ui_begin_clip(rect);
    ui_box(stretch_of(scale, rect, length_in_seconds(&t->clock), INFINITY), 0x00000050, 0, 0);
    if (transport_repeats(&t->clock)) {
        ui_box(stretch_of(scale, rect, t->clock.repeat[0], t->clock.repeat[1]), 0xffb45414, 0, 0);
    }
    for (int i = marks.first; i < marks.first + marks.count; i++) {
        ui_box((ui_rect){floorf(x_of_time(scale, (float)i * marks.step)), rect.y, 1, rect.height}, 0x868ea324, 0, 0);
    }
    ui_end_clip();
}

void draw_playhead(const tuner *t, ui_rect rect) {
    ui_begin_clip(rect);
    ui_box((ui_rect){playhead_x(t), rect.y, 1, rect.height}, playhead_color(t), 0, 0);
    ui_end_clip();
}

static void draw_load(const tuner *t, ui_rect rect) {
    const transport *clock = &t->clock;
    int frames = 1 << clock->load_halvings, length = transport_length(clock);
    float most = 1;
    for (int bar = 0; bar < LOAD_BARS; bar++) {
        most = fmaxf(most, (float)clock->load[bar]);
    }
    for (int bar = 0; bar < LOAD_BARS && bar * frames < length - 1; bar++) {
        float tall = (rect.height - 3) * (float)clock->load[bar] / most;
        uint32_t color = bar * frames < transport_position(clock) - 1 ? 0xffb45448 : 0x868ea338;
        ui_fill(stretch_of(&t->timeline.scale, (ui_rect){rect.x, rect.y + rect.height - tall, rect.width, tall},
                           transport_seconds_at(clock, 1 + bar * frames),
                           transport_seconds_at(clock, 1 + (bar + 1) * frames)),
                color, color);
    }
}

static void draw_seconds(const time_scale *scale, ui_rect rect) {
    ticks marks = ticks_of(scale);
    for (int i = marks.first; i < marks.first + marks.count; i++) {
        char text[32];
        snprintf(text, sizeof text, "%.5g s", (float)i * marks.step);
        ui_print(floorf(x_of_time(scale, (float)i * marks.step)) + 5, rect.y + 2, 0xb4bbccff, text);
        for (int part = 0; part < 5; part++) {
            float x = floorf(x_of_time(scale, ((float)i + (float)part / 5) * marks.step)), tall = part ? 4.0f : 10.0f;
            ui_box((ui_rect){x, rect.y + rect.height - tall, 1, tall}, 0x868ea390, 0, 0);
        }
    }
}

static ui_rect range_end_rect(const tuner *t, ui_rect strip, int end) {
    return (ui_rect){x_of_time(&t->timeline.scale, t->clock.repeat[end]) - REACH, strip.y, 2 * REACH, strip.height};
}

/* 0 or 1, or -1 if the mouse is on neither. */
static int range_end_at(const tuner *t, ui_rect strip, const float mouse[2]) {
    int end = transport_repeats(&t->clock) ? 1 : -1;
    while (end >= 0 && !ui_contains(range_end_rect(t, strip, end), mouse)) {
        end--;
    }
    return end;
}

static void draw_range(const tuner *t, ui_rect strip, bool is_hovered) {
    ui_box(strip, is_hovered ? 0x3c4358ff : 0x262a38ff, 0, 0);
    if (!transport_repeats(&t->clock)) {
        const char *hint = "Drag here to repeat a range";
        ui_print_in(strip, 0.5f, is_hovered ? UI_TEXT : 0x868ea390,
                    ui_text_width(hint) < strip.width ? hint : "Repeat");
        return;
    }
    ui_box(stretch_of(&t->timeline.scale, strip, t->clock.repeat[0], t->clock.repeat[1]), 0xffb45480, 0, 0);
    for (int end = 0; end < 2; end++) {
        ui_rect grip = range_end_rect(t, strip, end);
        ui_box((ui_rect){grip.x + 2, grip.y, grip.width - 4, grip.height}, UI_ACCENT, 2, 0);
        ui_name(end ? "range end" : "range start", grip);
    }
}

static void take_hold(tuner *t, const ui_area *area, ui_rect strip) {
    timeline_state *state = &t->timeline;
    int end = range_end_at(t, strip, area->mouse);
    state->ruler = !ui_contains(strip, area->mouse) ? RULER_SCRUB : end < 0 ? RULER_NEW_RANGE : RULER_RANGE_END;
    state->range_anchor = end < 0 ? time_of_x(&state->scale, area->mouse[0]) : t->clock.repeat[!end];
}

/* A new range that is not dragged out is empty, so a click clears the old one. */
static void follow_mouse(tuner *t, const ui_area *area) {
    const timeline_state *state = &t->timeline;
    float time = time_of_x(&state->scale, area->mouse[0]);
    bool has_moved = fabsf(area->dragged[0]) >= 3;
    if (state->ruler == RULER_SCRUB) {
        transport_scrub(&t->clock, time);
    } else if (state->ruler == RULER_NEW_RANGE || area->moved[0] != 0) {
        transport_repeat(&t->clock, state->range_anchor,
                         has_moved || state->ruler == RULER_RANGE_END ? time : state->range_anchor);
    }
}

static void explain_range(const tuner *t) {
    char text[96];
    snprintf(text, sizeof text, "Repeats %.2f to %.2f s%s", t->clock.repeat[0], t->clock.repeat[1],
             t->timeline.ruler == RULER_FREE ? ". Click to clear" : "");
    ui_tip_now(text);
}

ui_area time_ruler(tuner *t, float width) {
    timeline_state *state = &t->timeline;
    ui_area area = ui_canvas("ruler", width, STRIP_HEIGHT + TRACK_HEIGHT);
    ui_rect strip = {area.rect.x, area.rect.y, width, STRIP_HEIGHT};
    ui_rect track = {area.rect.x, area.rect.y + STRIP_HEIGHT, width, TRACK_HEIGHT};
    state->ruler = area.held ? state->ruler : RULER_FREE;
    if (area.pressed) {
        take_hold(t, &area, strip);
    }
    if (area.held) {
        follow_mouse(t, &area);
    }
    bool in_strip = area.held ? state->ruler != RULER_SCRUB : area.hovered && ui_contains(strip, area.mouse);
    if (in_strip && transport_repeats(&t->clock)) {
        explain_range(t);
        ui_set_cursor(area.held || range_end_at(t, strip, area.mouse) >= 0 ? UI_ACROSS : UI_ARROW);
    }
    ui_name("range", stretch_of(&state->scale, strip, 0, length_in_seconds(&t->clock)));
    ui_name("track", stretch_of(&state->scale, track, 0, length_in_seconds(&t->clock)));
    ui_begin_clip(area.rect);
    ui_box(track, UI_WELL, 0, 0);
    draw_time_grid(t, track);
    draw_load(t, track);
    draw_seconds(&state->scale, track);
    draw_range(t, strip, in_strip);
    draw_playhead(t, track);
    float x = playhead_x(t) + 0.5f, foot = track.y + track.height;
    ui_polygon((float[]){x - 6, foot - 9, x + 6, foot - 9, x, foot}, 3, playhead_color(t));
    ui_end_clip();
    return area;
}
