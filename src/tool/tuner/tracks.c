#include "tuner/tracks.h"
#include "tuner/timing.h"

#include "kinds.h"
#include "tuner/family.h"
#include "tuner/tuner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool says(const ag_json *holder, const char *key, const char *word) {
    return strcmp(json_string(holder, key, ""), word) == 0;
}

int burst_count(const track *row) {
    const ag_json *bursts = json_get(row->element, "bursts");
    return json_is(bursts, AG_JSON_ARRAY) ? bursts->count : 0;
}

burst_times read_burst(tuner *t, const track *row, int burst) {
    burst_times times = {.time = read_timing(t, row->element, burst, "time"),
                         .every = read_timing(t, row->element, burst, "every")};
    times.first = times.last = row->burst_origin + times.time.value;
    if (times.every.value > 0 && isfinite(times.every.value) && isfinite(times.first)) {
        float repeats = read_timing(t, row->element, burst, "repeat").value - 1;
        float room = ceilf((fminf(row->end, row->cut) - times.first) / times.every.value - 1e-3f) - 1;
        times.last += fmaxf(fminf(repeats, room), 0) * times.every.value;
    }
    return times;
}

float tail_end(const track *row) {
    return row->last_birth + row->lifetime.value + row->lifetime.spread;
}

/* A sub-emitter in world space, or a trail, keeps the clock that its parent plays on. */
static bool lets_go(const track *row) {
    const ag_json *element = row->element;
    bool is_trail = kind_of(element) == AG_KIND_RIBBON && strcmp(row->event, "flight") == 0 &&
                    !says(element, "form", "beam") && !says(element, "form", "sword");
    const ag_json *ends = json_get(element, "ends_with_parent");
    if (ends && ends->number > 0 && (says(element, "on", "birth") || says(element, "on", "flight"))) {
        return false;
    }
    return (facts_of(kind_of(element)).emits || is_trail) && !says(element, "space", "local") &&
           !says(json_get(element, "follow"), "color", "always");
}

/* Returns when the event falls. A collision can be at any time, and is shown at the latest. */
static float hang_from_particles(track *row, const track *parent) {
    row->event = json_string(row->element, "on", facts_of(kind_of(row->element)).emits ? "death" : "flight");
    bool rides = strcmp(row->event, "flight") == 0;
    float death = parent->first_birth + parent->lifetime.value + parent->lifetime.spread;
    float event = rides || strcmp(row->event, "birth") == 0 ? parent->first_birth : death;
    if (lets_go(row)) {
        row->origin = parent->origin;
        row->cut = rides && parent->loop.value == 0 ? tail_end(parent) : INFINITY;
    } else {
        row->is_relative = true;
        row->origin = event;
        row->cut = rides ? death : INFINITY;
    }
    return event;
}

static void hang_from_node(track *row, const track *parent) {
    row->origin = parent->begin;
    row->cut = fminf(parent->end, parent->cut);
    if (parent->loop.value > 0) {
        row->outer_loop = parent->loop.value;
        row->outer_cut = parent->cut;
    }
}

static void find_births(tuner *t, track *row) {
    const ag_json *element = row->element;
    bool streams = read_timing(t, element, NO_BURST, "rate").value > 0 || json_get(element, "distance_rate") ||
                   json_is(json_get(element, "rate"), AG_JSON_OBJECT);
    row->is_steady = !row->is_cue && (streams || burst_count(row) == 0);
    row->first_birth = row->is_steady || row->is_cue ? row->begin : INFINITY;
    row->last_birth = row->is_steady ? fmaxf(fminf(row->end, row->cut), row->begin) : row->begin;
    for (int i = 0; i < burst_count(row) && !row->is_steady; i++) {
        burst_times burst = read_burst(t, row, i);
        row->first_birth = fminf(row->first_birth, burst.first);
        row->last_birth = fmaxf(row->last_birth, burst.last);
    }
}

static track make_track(tuner *t, const ag_json *element, const track *parent) {
    track row = {.element = element,
                 .start = read_timing(t, element, NO_BURST, "start"),
                 .duration = read_timing(t, element, NO_BURST, "duration"),
                 .loop = read_timing(t, element, NO_BURST, "loop"),
                 .lifetime = read_timing(t, element, NO_BURST, "lifetime"),
                 .is_cue = kind_of(element) == AG_KIND_CUE,
                 .cut = INFINITY};
    float event = 0;
    if (says(element, "form", "beam") || says(element, "form", "chain")) {
        row.lifetime = (timing){0};
    }
    if (parent) {
        row.is_relative = parent->is_relative;
        row.outer_loop = parent->outer_loop;
        row.outer_cut = parent->outer_cut;
        if (facts_of(kind_of(parent->element)).emits) {
            event = hang_from_particles(&row, parent);
        } else {
            hang_from_node(&row, parent);
        }
    }
    row.begin = row.origin + row.start.value;
    row.end = row.begin + (row.loop.value > 0 ? fminf(row.duration.value, row.loop.value) : row.duration.value);
    row.burst_origin = fmaxf(row.begin, event);
    find_births(t, &row);
    return row;
}

track_list list_tracks(tuner *t) {
    track_list tracks = {0};
    tree_row *tree = list_tree(&t->file.shown, &tracks.count);
    tracks.rows = zeroed((size_t)tracks.count, sizeof(track));
    for (int i = 0; i < tracks.count; i++) {
        int above = i - 1;
        while (above >= 0 && tree[above].depth >= tree[i].depth) {
            above--;
        }
        tracks.rows[i] = make_track(t, tree[i].element, above >= 0 ? &tracks.rows[above] : NULL);
        tracks.rows[i].index = tree[i].index;
        tracks.rows[i].depth = tree[i].depth;
    }
    free(tree);
    return tracks;
}

float tracks_end(const track_list *tracks) {
    float end = 0;
    for (const track *row = tracks->rows; row < tracks->rows + tracks->count; row++) {
        const float times[] = {row->begin + row->start.spread + row->loop.value, row->end + row->duration.spread,
                               row->first_birth, tail_end(row)};
        for (int i = 0; i < COUNT_OF(times); i++) {
            end = isfinite(times[i]) ? fmaxf(end, times[i]) : end;
        }
    }
    return end;
}
