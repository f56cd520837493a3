#include "tuner/timing.h"

#include "kinds.h"
#include "tuner/edits.h"
#include "tuner/tuner.h"

#include <math.h>
#include <string.h>

float frame_seconds(const tuner *t) {
    return 1 / fmaxf(scene_effect_info(&t->scene).frame_rate, 1);
}

static const ag_json *holder_of(const ag_json *element, int burst) {
    return burst == NO_BURST ? element : json_at(json_get(element, "bursts"), burst);
}

/* The low (0) or high (1) end of a range, or else the one value. */
static slot base_slot(const ag_json *holder, const char *key, int end) {
    const ag_json *param = json_get(holder, key);
    if (!json_is(param, AG_JSON_OBJECT)) {
        return slot_in(holder, key);
    }
    return slot_in(param, base_of(param) != BASE_RANGE ? "value" : end ? "max" : "min");
}

static float live_value(tuner *t, const ag_json *element, const ag_param_info *info, const timing *time) {
    const ag_json *param = json_get(holder_of(element, time->burst), time->key);
    const char *name = json_string(element, "name", "");
    uint64_t hash = hash_bytes(hash_bytes(EMPTY_HASH, name, strlen(name)), t->file.shown.text.data + param->key_start,
                               param->end - param->key_start);
    seen_timing *seen = &t->timeline.seen[hash % REMEMBERED_TIMINGS];
    ag_param_state state;
    if (t->mistake.status == AG_OK &&
        ag_inspect_param(t->scene.world, t->scene.instance, played_index(&t->scene, name), info, time->burst, &state)) {
        *seen = (seen_timing){hash, state.value[0]};
    }
    return seen->hash == hash ? seen->value : time->base[0];
}

static float bound_gain(const ag_json *param, const timing *time) {
    const char *mode = json_string(param, "mode", "");
    if (strcmp(mode, "multiply") == 0 && base_of(param) != BASE_RANGE && time->base[0] > 0) {
        return time->value / time->base[0];
    }
    return strcmp(mode, "add") == 0 ? 1 : 0;
}

timing read_timing(tuner *t, const ag_json *element, int burst, const char *key) {
    const ag_param_info *info = find_param(kind_of(element), burst == NO_BURST ? NULL : "bursts", key);
    const ag_json *holder = holder_of(element, burst), *param = json_get(holder, key);
    timing time = {.key = key, .burst = burst, .is_written = param != NULL};
    if (!info || !json_is(holder, AG_JSON_OBJECT)) {
        return time;
    }
    bool is_curve = base_of(param) == BASE_CURVE, is_bound = json_get(param, "bind") != NULL;
    for (int end = 0; end < 2; end++) {
        const ag_json *written = base_slot(holder, key, end).written;
        is_curve |= written && written->child;
        time.base[end] = fminf(fmaxf(written ? number_of(t, written) : info->initial[0], 0), info->max);
    }
    /* Each item draws its own, so the newest item's would flicker. */
    bool is_drawn_anew = info->when == AG_WHEN_BIRTH && base_of(param) == BASE_RANGE;
    time.is_live = param && (is_curve || is_bound);
    time.value = time.is_live && !is_drawn_anew ? fmaxf(live_value(t, element, info, &time), 0) : time.base[0];
    time.spread = time.is_live && !is_drawn_anew ? 0 : fmaxf(time.base[1] - time.base[0], 0);
    time.gain = is_curve ? 0 : is_bound ? bound_gain(param, &time) : 1;
    if (time.value >= info->max) {
        time.value = INFINITY;
        time.gain = time.is_live ? 0 : time.gain;
    }
    return time;
}

/* Seconds are cut to the millisecond below, so that what is put on a frame has happened by that frame. */
static float write_time(tuner *t, slot place, float seconds) {
    bool in_frames = json_is(place.written, AG_JSON_STRING);
    float frame = frame_seconds(t);
    float kept = in_frames ? roundf(seconds / frame) * frame : floorf(seconds * 1000 + 0.05f) / 1000;
    kept = fmaxf(kept, 0);
    if (!place.written || kept != number_of(t, place.written)) {
        write_number(t, place, kept, in_frames);
    }
    return kept;
}

float move_timing(tuner *t, const ag_json *element, const timing *from, float by) {
    const ag_json *holder = holder_of(element, from->burst);
    if (from->gain == 0 || !json_is(holder, AG_JSON_OBJECT)) {
        return 0;
    }
    if (by == 0 && !from->is_written) {
        json_unset(&t->file.draft, holder, from->key);
        return 0;
    }
    float moved = write_time(t, base_slot(holder, from->key, 0), from->base[0] + by / from->gain) - from->base[0];
    if (base_of(json_get(holder, from->key)) == BASE_RANGE) {
        write_time(t, base_slot(holder, from->key, 1), from->base[1] + moved);
    }
    return moved * from->gain;
}

void describe_timing(const tuner *t, const timing *time, buffer *out) {
    buffer_format(out, "%s%s  ", time->burst == NO_BURST ? "" : "burst ", time->key);
    if (isinf(time->value)) {
        buffer_add(out, "until stopped");
    } else if (time->spread > 0) {
        buffer_format(out, "%.4g to %.4g s", time->value, time->value + time->spread);
    } else {
        buffer_format(out, "%.4g s  (%.0ff)", time->value, time->value / frame_seconds(t));
    }
    if (time->is_live) {
        buffer_add(out,
                   time->gain == 0 ? "\nA binding or a curve sets it, so it cannot be dragged" : ", with its binding");
    }
}
