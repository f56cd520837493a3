/* Turns the drag of a handle into edits. All the keys of a curve, and both ends of a range, go together. */
#include "tuner/edits.h"
#include "tuner/handle_parts.h"

#include <string.h>

#define SNAP_DEGREES 15.0f
#define SNAP_FACTOR 0.25f
#define LEAST_FACTOR 0.01f

typedef struct dragged_value {
    param_ref param;
    slot place;
} dragged_value;

/* What a drag does to each value: a turn, then a factor, then a shift. */
typedef struct change {
    float degrees, factor;
    vec3 shift;
} change;

/* `values` may be NULL. Returns how many there are, even beyond the room for them. */
static int list_dragged(const tuner *t, const handle *grip, dragged_value values[MAX_DRAGGED_VALUES]) {
    int count = 0;
    for (int i = 0; i < MAX_HANDLE_PARAMS && grip->params[i].info; i++) {
        slot places[MAX_DRAGGED_VALUES];
        int found = list_values(t, grip->params[i], places, MAX_DRAGGED_VALUES);
        for (int k = 0; values && k < found && count + k < MAX_DRAGGED_VALUES; k++) {
            values[count + k] = (dragged_value){grip->params[i], places[k]};
        }
        count += found;
    }
    return count;
}

const char *why_fixed(const tuner *t, const handle *grip) {
    for (int i = 0; i < MAX_HANDLE_PARAMS && grip->params[i].info; i++) {
        const ag_json *written = slot_of(t, grip->params[i]).written;
        /* A bound point that is given a base no longer starts from the pose. */
        bool follows_pose = grip->params[i].info->type == AG_TYPE_POINT && base_of(written) == BASE_DEFAULT;
        if (json_get(written, "bind") && (follows_pose || strcmp(json_string(written, "mode", ""), "replace") == 0)) {
            return "its binding sets it";
        }
    }
    return t->mistake.status != AG_OK                         ? "the text has a mistake"
           : !t->handles.is_live                              ? "it is not playing now"
           : list_dragged(t, grip, NULL) > MAX_DRAGGED_VALUES ? "it has too many keys"
                                                              : NULL;
}

static float rounded(float value, double step) {
    return (float)(round(value / step) * step) + 0.0f; /* which leaves no minus on a zero */
}

static double power_of_ten_below(float value) {
    return pow(10, floor(log10(fmax(fabs((double)value), 1e-9))));
}

/* Where the mouse is on the handle's plane, from its centre. */
static bool reach_of(const sight *seen, const handle *grip, const float mouse[2], vec3 *reach) {
    vec3 to_eye = sight_to_eye(seen, grip->at), normal = seen->facing.along[2];
    if (grip->kind == HANDLE_RING) {
        normal = vec3_cross(grip->u, grip->v);
    } else if (grip->kind == HANDLE_ARROW || grip->kind == HANDLE_BOX) {
        normal = vec3_unit(vec3_along(to_eye, grip->u, -vec3_dot(to_eye, grip->u)));
    }
    bool hits = sight_hit(seen, mouse, grip->at, normal, reach);
    *reach = vec3_minus(*reach, grip->at);
    return hits;
}

static float angle_on(const handle *ring, vec3 reach) {
    return atan2f(vec3_dot(reach, ring->v), vec3_dot(reach, ring->u)) / TO_RADIANS;
}

static float gain_of(const tuner *t, param_ref param, vec3 base) {
    const ag_json *written = slot_of(t, param).written;
    bool multiplies = base_of(written) == BASE_VALUE && strcmp(json_string(written, "mode", ""), "multiply") == 0;
    float gain = multiplies ? vec3_dot(playing_value(t, param, 0), base) / fmaxf(vec3_dot(base, base), 1e-20f) : 1;
    return fabsf(gain) > 1e-3f ? gain : 1;
}

void begin_handle_drag(tuner *t, const sight *seen, const handle *grip, const float mouse[2]) {
    handle_drag *drag = &t->handles.drag;
    dragged_value values[MAX_DRAGGED_VALUES];
    vec3 reach = {0};
    *drag = (handle_drag){.held = *grip, .mark = t->handles.landmarks[grip->landmark], .factor = 1};
    drag->active = reach_of(seen, grip, mouse, &reach);
    drag->first_angle = angle_on(grip, reach);
    drag->value_count = list_dragged(t, grip, values);
    for (int i = 0; i < drag->value_count; i++) {
        read_value(t, values[i].param, values[i].place, drag->values[i]);
        if (!values[i].place.written && values[i].param.info->type == AG_TYPE_POINT) {
            memcpy(drag->values[i], drag->mark.at.at, sizeof drag->mark.at.at);
        }
    }
    drag->gain = gain_of(t, grip->params[0], vec3_of(drag->values[0]));
}

/* The shift that brings a number to a round one: within a point of the mouse, or with `snaps` on the grid. */
static float round_shift(float start, float shift, float units_a_point, bool snaps) {
    double step = snaps ? exp2(ceil(log2(10.0 * units_a_point))) : power_of_ten_below(2 * units_a_point);
    return rounded(start + shift, step) - start;
}

static vec3 move_by(const handle_drag *drag, const sight *seen, vec3 moved, bool snaps) {
    vec3 shift = {0};
    for (int i = 0; i < (seen->perspective ? 3 : 2); i++) {
        vec3 axis = vec3_times(drag->mark.axes.along[i], drag->gain);
        float length = vec3_length(axis);
        bool is_free =
            drag->held.kind != HANDLE_ARROW && vec3_length(vec3_cross(vec3_unit(axis), seen->facing.along[2])) > 0.01f;
        if (length > 1e-9f && (is_free || (drag->held.kind == HANDLE_ARROW && i == drag->held.axis))) {
            shift.at[i] = round_shift(drag->values[0][i], vec3_dot(moved, axis) / (length * length),
                                      sight_unit(seen, drag->mark.at) / length, snaps);
        }
    }
    return shift;
}

static change turn_to(const tuner *t, handle_drag *drag, vec3 reach, bool snaps) {
    const handle *ring = &drag->held;
    change made = {.factor = 1};
    drag->angle += remainderf(angle_on(ring, reach) - drag->first_angle - drag->angle, 360);
    if (!is_param(ring->params[0], "direction")) {
        float start = drag->values[0][ring->component];
        made.shift.at[ring->component] = rounded(start + drag->angle / drag->gain, snaps ? SNAP_DEGREES : 1) - start;
        return made;
    }
    made.degrees = rounded(drag->angle, snaps ? SNAP_DEGREES : 1);
    /* A range's ends would cross if they turned, so they follow its middle. */
    if (base_of(slot_of(t, ring->params[0]).written) == BASE_RANGE) {
        vec3 middle =
            vec3_times(vec3_along(vec3_of(drag->values[0]), vec3_of(drag->values[drag->value_count - 1]), 1), 0.5f);
        made.shift = vec3_minus(vec3_turned(middle, ring->axis, made.degrees), middle);
        for (int i = 0; i < 3; i++) {
            made.shift.at[i] = rounded(made.shift.at[i], 1e-3);
        }
        made.degrees = 0;
    }
    return made;
}

static change size_by(handle_drag *drag, const sight *seen, vec3 moved, bool snaps) {
    const handle *grip = &drag->held;
    float unit = sight_unit(seen, grip->at), most = 0;
    vec3 way = grip->kind == HANDLE_BOX ? grip->u : vec3_along(seen->facing.along[0], seen->facing.along[1], 1);
    float distance = vec3_dot(moved, way), share = distance / unit / HANDLE_REACH;
    drag->factor = grip->kind == HANDLE_BOX ? 1 + share : exp2f(share);
    drag->factor = snaps ? fmaxf(rounded(drag->factor, SNAP_FACTOR), SNAP_FACTOR) : fmaxf(drag->factor, LEAST_FACTOR);
    change made = {.factor = drag->factor};
    for (int i = 0; grip->kind == HANDLE_BOX && i < drag->value_count; i++) {
        most = fmaxf(most, fabsf(drag->values[i][grip->component]));
    }
    /* No factor makes anything of a zero, such as a flat ring's height. */
    if (grip->kind == HANDLE_BOX && most == 0) {
        float scale = fmaxf(vec3_length(drag->mark.axes.along[grip->axis]), 1e-9f);
        made.shift.at[grip->component] = round_shift(0, distance / scale, unit / scale, snaps);
    }
    return made;
}

static void apply(tuner *t, const dragged_value *dragged, const float start[4], change made) {
    const handle *grip = &t->handles.drag.held;
    const ag_param_info *info = dragged->param.info;
    float old[4], value[4];
    int count = read_value(t, dragged->param, dragged->place, old);
    vec3 turned = vec3_turned(vec3_of(start), grip->axis, made.degrees);
    memcpy(value, start, sizeof value);
    for (int i = 0; i < 3; i++) {
        if (made.degrees != 0) {
            value[i] = rounded(turned.at[i], power_of_ten_below(vec3_length(turned) / 500));
        }
        if (made.factor != 1 && (grip->component < 0 || grip->component == i)) {
            value[i] = rounded(value[i] * made.factor, power_of_ten_below(value[i] * made.factor / 20));
        }
        if (made.shift.at[i] != 0) {
            float most = fmaxf(fabsf(value[i]), fabsf(made.shift.at[i]));
            value[i] = rounded(value[i] + made.shift.at[i], power_of_ten_below(most / 1e4f));
        }
        value[i] = fminf(fmaxf(value[i], info->min), info->max);
    }
    count = info->type == AG_TYPE_SIZE && value[0] != value[1] ? 2 : count;
    bool is_unplaced = info->type == AG_TYPE_POINT && !dragged->place.written;
    if (memcmp(value, is_unplaced ? start : old, (size_t)count * sizeof *value) != 0) {
        write_value(t, dragged->place, info, value, count);
    }
}

void follow_handle_drag(tuner *t, const sight *seen, const ui_area *area) {
    handle_drag *drag = &t->handles.drag;
    const handle *grip = &drag->held;
    const float start[2] = {area->mouse[0] - area->dragged[0], area->mouse[1] - area->dragged[1]};
    dragged_value values[MAX_DRAGGED_VALUES];
    vec3 from = {0}, to = {0};
    /* An undo, or an edit from outside, may have changed the text under it. */
    if ((area->moved[0] == 0 && area->moved[1] == 0) || area->pressed || t->mistake.status != AG_OK ||
        list_dragged(t, grip, values) != drag->value_count || !reach_of(seen, grip, start, &from) ||
        !reach_of(seen, grip, area->mouse, &to)) {
        return;
    }
    bool snaps = t->window.input.control;
    change made = {.factor = 1};
    if (grip->kind == HANDLE_RING) {
        made = turn_to(t, drag, to, snaps);
    } else if (grip->kind == HANDLE_BOX || grip->kind == HANDLE_UNIFORM) {
        made = size_by(drag, seen, vec3_minus(to, from), snaps);
    } else {
        made.shift = move_by(drag, seen, vec3_minus(to, from), snaps);
    }
    for (int i = 0; i < drag->value_count; i++) {
        apply(t, &values[i], drag->values[i], made);
    }
    keep_if_it_loads(t);
}
