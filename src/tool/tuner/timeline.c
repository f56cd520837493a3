/* The dock's Timeline tab: it lays the ruler over the tracks, and keeps the scale that they share. */
#include "tuner/tracks.h"
#include "tuner/tuner.h"

#include <math.h>
#include <stdlib.h>

#define LEAD 8.0f         /* points before time 0, so that a mark there shows whole */
#define SPARE_SHARE 0.12f /* of the length, to drag into past the end */
#define SCROLLBAR 10.0f
#define LEAST_SPAN 0.05f
#define MOST_SPAN 3600.0f

/* The length is found anew once an edit that moves the tracks' end is done. */
static void follow_edits(tuner *t, const track_list *tracks) {
    timeline_state *state = &t->timeline;
    bool is_new = !t->clock.is_measured;
    if (t->played_revision != t->file.revision || (!is_new && state->measured_revision == t->file.revision)) {
        return;
    }
    float end = tracks_end(tracks);
    if (is_new || end != state->measured_end) {
        transport_measure(&t->clock, end);
    }
    state->is_zoomed &= !is_new;
    state->shown_choice = is_new ? 0 : state->shown_choice;
    state->measured_revision = t->file.revision;
    state->measured_end = end;
}

static void show_span(time_scale *scale, float from, float span) {
    scale->from = fminf(fmaxf(from, -span * LEAD / scale->width), MOST_SPAN);
    scale->to = scale->from + span;
}

static void show_all(tuner *t) {
    float length = fmaxf(transport_seconds_at(&t->clock, transport_length(&t->clock)), t->clock.expected);
    show_span(&t->timeline.scale, -INFINITY, fmaxf(length * (1 + SPARE_SHARE), LEAST_SPAN));
}

/* The wheel zooms about the mouse with Ctrl, and pans with Shift. So does a drag with another button. */
static void zoom_and_pan(tuner *t, const ui_area *area) {
    time_scale *scale = &t->timeline.scale;
    const ui_input *input = &t->window.input;
    float span = scale->to - scale->from, wheel = area->held ? 0 : area->wheel;
    float pan = area->held_other && !area->held ? area->moved[0] : input->shift ? 40 * wheel : 0;
    if (input->control && wheel != 0) {
        float zoomed = fminf(fmaxf(span * powf(0.8f, wheel), LEAST_SPAN), MOST_SPAN);
        float pivot = time_of_x(scale, fmaxf(area->mouse[0], scale->x));
        show_span(scale, pivot - (pivot - scale->from) * zoomed / span, zoomed);
        t->timeline.is_zoomed = true;
    } else if (pan != 0) {
        show_span(scale, scale->from - pan * span / scale->width, span);
        t->timeline.is_zoomed = true;
    }
}

static void fit_button(timeline_state *state) {
    ui_begin_faint(!state->is_zoomed);
    state->is_zoomed &= !ui_button("fit", "Fit", 44, false);
    ui_tip("Show the whole length. " CONTROL_NAME " and the wheel zoom, and a right-drag pans");
    ui_end_faint();
}

void timeline_panel(tuner *t, ui_rect rect) {
    timeline_state *state = &t->timeline;
    track_list tracks = list_tracks(t);
    ui_begin_panel("time", rect, UI_PANEL);
    float names = floorf(fminf(fmaxf(ui_room() * 0.26f, 50), 190));
    state->scale.width = fmaxf(ui_room() - names - SCROLLBAR, 2 * LEAD);
    /* The scale holds still under any drag. */
    if (!ui_gesture()) {
        follow_edits(t, &tracks);
    }
    if ((!ui_gesture() && !state->is_zoomed) || state->scale.to <= state->scale.from) {
        show_all(t);
    }
    fit_button(state);
    state->scale.x = ui_last_area().rect.x + names;
    ui_column(names);
    ui_area ruler = time_ruler(t, state->scale.width);
    ui_rect sight = {state->scale.x, ruler.rect.y + ruler.rect.height + UI_GAP, state->scale.width, ui_room_below()};
    if (sight.height >= UI_ROW / 2) {
        ui_area rows = track_rows(t, &tracks, sight);
        zoom_and_pan(t, &rows);
    }
    zoom_and_pan(t, &ruler);
    ui_end_panel();
    free(tracks.rows);
}
