/* Where the chosen element is, and the values of its parameters, as they are written and as they play. */
#include "kinds.h"
#include "tuner/edits.h"
#include "tuner/handle_parts.h"

#include <stdio.h>
#include <string.h>

param_ref param_named(const tuner *t, const char *name) {
    return (param_ref){find_param(kind_of(chosen_element(t)), NULL, name), 0};
}

slot slot_of(const tuner *t, param_ref param) {
    const ag_json *element = chosen_element(t);
    const char *list = param.info->list;
    return slot_in(list ? json_at(json_get(element, list), param.entry) : element, param.info->name);
}

bool is_param(param_ref param, const char *name) {
    return param.info && strcmp(param.info->name, name) == 0;
}

bool is_set_to(const tuner *t, const char *name, const char *choice) {
    const ag_param_info *info = param_named(t, name).info;
    return info && strcmp(json_string(chosen_element(t), name, info->choices[(int)info->initial[0]]), choice) == 0;
}

static int add_values(slot place, slot *values, int room, int count) {
    const ag_json *written = place.written, *keys = json_get(written, "keys");
    if (base_of(written) == BASE_RANGE) {
        count = add_values(slot_in(written, "min"), values, room, count);
        return add_values(slot_in(written, "max"), values, room, count);
    }
    for (const ag_json *key = keys ? keys->child : NULL; key; key = key->next, count++) {
        if (count < room) {
            values[count] = (slot){.written = json_at(key, 1)};
        }
    }
    if (!keys && count < room) {
        values[count] = json_is(written, AG_JSON_OBJECT) ? slot_in(written, "value") : place;
    }
    return count + !keys;
}

int list_values(const tuner *t, param_ref param, slot *values, int room) {
    return add_values(slot_of(t, param), values, room, 0);
}

int read_value(const tuner *t, param_ref param, slot value, float numbers[4]) {
    if (!value.written && is_param(param, "extent") && is_set_to(t, "shape", "mesh")) {
        return components_of(t, param.info, &(ag_json){.type = AG_JSON_NUMBER, .number = 1}, numbers);
    }
    return components_of(t, param.info, value.written, numbers);
}

static int played_element(const tuner *t) {
    return played_index(&t->scene, json_string(chosen_element(t), "name", ""));
}

vec3 playing_value(const tuner *t, param_ref param, float share) {
    slot ends[2] = {0};
    float low[4], high[4];
    ag_param_state state;
    if (!param.info) {
        return (vec3){0};
    }
    const ag_json *written = slot_of(t, param).written;
    int count = list_values(t, param, ends, 2);
    read_value(t, param, ends[0], low);
    read_value(t, param, ends[count > 1], high);
    vec3 value = vec3_along(vec3_times(vec3_of(low), 1 - share), vec3_of(high), share);
    bool changes = json_get(written, "bind") || base_of(written) == BASE_CURVE || count > 2;
    if (changes &&
        ag_inspect_param(t->scene.world, t->scene.instance, played_element(t), param.info, param.entry, &state)) {
        value = vec3_of(state.value);
    }
    value.at[2] = t->view.perspective || is_param(param, "angles") ? value.at[2] : 0;
    return value;
}

/* Returns false, and leaves the list alone, if the element is not playing. */
static bool add_landmark(tuner *t, param_ref param, int index) {
    handles_state *h = &t->handles;
    ag_frame_info frame;
    if (index >= MAX_LANDMARKS ||
        !ag_inspect_frame(t->scene.world, t->scene.instance, played_element(t), param.info, param.entry, &frame)) {
        return false;
    }
    landmark *mark = &h->landmarks[index];
    mark->param = param;
    for (int i = 0; i < 3; i++) {
        mark->at.at[i] = (float)(frame.origin[i] - t->scene.shifted[i]);
        mark->axes.along[i] = vec3_of(frame.axes[i]);
    }
    h->is_stand_in = index == 0 ? frame.is_stand_in : h->is_stand_in;
    h->landmark_count = index + 1;
    return true;
}

void find_landmarks(tuner *t) {
    handles_state *h = &t->handles;
    const ag_json *element = chosen_element(t), *planes = json_get(element, "planes");
    const char *name = json_string(element, "name", "");
    if (strncmp(h->element, name, sizeof h->element - 1) != 0) {
        snprintf(h->element, sizeof h->element, "%s", name);
        h->landmark_count = h->moved = 0;
        h->drag.active = false;
    }
    h->is_live = add_landmark(t, param_named(t, "offset"), 0);
    if (!h->is_live) {
        return;
    }
    if (is_set_to(t, "form", "beam") || is_set_to(t, "form", "sword")) {
        bool aims = is_set_to(t, "form", "beam") && json_get(element, "to");
        add_landmark(t, param_named(t, aims ? "to" : "tip"), h->landmark_count);
    }
    if (json_get(element, "attractor") || json_get(element, "attraction") || json_get(element, "homing") ||
        json_get(element, "attractor_radius")) {
        add_landmark(t, param_named(t, "attractor"), h->landmark_count);
    }
    for (int i = 0; planes && i < planes->count; i++) {
        add_landmark(t, (param_ref){find_param(kind_of(element), "planes", "point"), i}, h->landmark_count);
    }
    h->moved = h->moved < h->landmark_count ? h->moved : 0;
}
