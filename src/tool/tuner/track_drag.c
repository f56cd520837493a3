/* Turns the drag of a track's part into an edit, by way of what it snaps to. */
#include "effect_text.h"
#include "tuner/timing.h"
#include "tuner/tracks.h"
#include "tuner/tuner.h"

#include <math.h>

#define SLACK 3.0f /* points that a click may slip */
#define SNAP_REACH 5.0f

typedef struct snap {
    float wanted, by; /* seconds: as the mouse has it, and as it snaps */
    float reach;      /* a target must be nearer than this to win */
    float target;     /* NAN until one does */
} snap;

static void try_target(snap *best, const track_grip *grip, float target) {
    for (int i = 0; i < COUNT_OF(grip->edges); i++) {
        float by = target - grip->edges[i];
        if (fabsf(by - best->wanted) < best->reach) {
            *best = (snap){best->wanted, by, fabsf(by - best->wanted), target};
        }
    }
}

/* The dragged element's family moves with it, and so does a playhead that runs: neither is a target. */
static snap find_snap(const tuner *t, const track_list *tracks, const ag_json *element, float wanted, float reach) {
    const track_grip *grip = &t->timeline.grip;
    float frame = frame_seconds(t);
    snap best = {wanted, roundf((grip->time.value + wanted) / frame) * frame - grip->time.value, reach, NAN};
    if (t->clock.paused) {
        try_target(&best, grip, transport_seconds_at(&t->clock, transport_position(&t->clock)));
    }
    for (const track *row = tracks->rows; row < tracks->rows + tracks->count; row++) {
        if (!descends_from(&t->file.shown, row->element, element)) {
            try_target(&best, grip, row->begin);
            try_target(&best, grip, row->end);
            try_target(&best, grip, row->first_birth);
        }
    }
    return best;
}

void drag_grip(tuner *t, const track_list *tracks, float points, ui_rect sight) {
    track_grip *grip = &t->timeline.grip;
    const time_scale *scale = &t->timeline.scale;
    const ag_json *element = json_at(effect_elements(&t->file.shown), grip->element);
    grip->has_moved |= fabsf(points) >= SLACK;
    if (!element || !grip->has_moved || grip->time.gain == 0) {
        return;
    }
    float per_point = (scale->to - scale->from) / scale->width, wanted = points * per_point;
    snap found = {.by = wanted, .target = NAN};
    if (fabsf(points) < SLACK) {
        found.by = 0;
    } else if (!t->window.input.shift) {
        found = find_snap(t, tracks, element, wanted, SNAP_REACH * per_point);
    }
    float by = fmaxf(found.by, fminf(grip->least - grip->time.value, 0));
    by = grip->duration.key ? fminf(by, fmaxf(grip->duration.value - frame_seconds(t), 0)) : by;
    float moved = move_timing(t, element, &grip->time, by);
    if (grip->duration.key) {
        move_timing(t, element, &grip->duration, -moved);
    }
    if (!buffer_equal(&t->file.draft.text, &t->file.shown.text)) {
        keep_if_it_loads(t);
    }
    if (!isnan(found.target) && by == found.by) {
        float x = floorf(x_of_time(scale, found.target));
        ui_box((ui_rect){x, sight.y, 1, sight.height}, 0xffffffb0, 0, 0);
    }
}
