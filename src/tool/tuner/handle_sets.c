/* Which handles the chosen element has in each mode, and the parameters that each one edits. */
#include "tuner/handle_parts.h"

#include <stdio.h>

#define LEAST_SLANT 0.15f /* a handle that is seen more nearly end on, or edge on, cannot be aimed */

typedef struct handle_list {
    const tuner *t;
    const sight *seen;
    handle *handles;
    int count;
} handle_list;

static void add_handle(handle_list *list, handle grip, const char *name) {
    static const char *const axis_names[] = {"x", "y", "z"};
    grip.at = list->t->handles.landmarks[grip.landmark].at;
    vec3 to_eye = sight_to_eye(list->seen, grip.at);
    float slant = grip.kind == HANDLE_RING ? fabsf(vec3_dot(vec3_cross(grip.u, grip.v), to_eye))
                                           : vec3_length(vec3_cross(grip.u, to_eye));
    snprintf(grip.name, sizeof grip.name, "%s", name ? name : axis_names[grip.axis]);
    if (grip.params[0].info && (name || slant > LEAST_SLANT)) {
        list->handles[list->count++] = grip;
    }
}

static void list_moves(handle_list *list) {
    const handles_state *h = &list->t->handles;
    const landmark *mark = &h->landmarks[h->moved];
    handle grip = {HANDLE_CENTRE, .landmark = h->moved, .params = {mark->param}};
    add_handle(list, grip, "centre");
    grip.kind = HANDLE_ARROW;
    for (; grip.axis < (list->seen->perspective ? 3 : 2); grip.axis++) {
        grip.u = vec3_unit(mark->axes.along[grip.axis]);
        add_handle(list, grip, NULL);
    }
}

static void list_points(handle_list *list) {
    const handles_state *h = &list->t->handles;
    for (int i = 0; i < h->landmark_count; i++) {
        param_ref param = h->landmarks[i].param;
        char plane[sizeof list->handles->name];
        snprintf(plane, sizeof plane, "plane %d", param.entry % 100 + 1);
        if (i != (h->mode == HANDLES_MOVE ? h->moved : 0)) {
            add_handle(list, (handle){HANDLE_POINT, .landmark = i, .params = {param}},
                       param.info->list ? plane : param.info->name);
        }
    }
}

static bool faces_camera(const handle_list *list) {
    const tuner *t = list->t;
    return list->seen->perspective && param_named(t, "facing").info && !is_set_to(t, "facing", "fixed");
}

/* The unit axes that the element turns in. One that faces the camera keeps only their mirror. */
static axes3 outer_axes(const handle_list *list) {
    axes3 axes = axes_units(list->t->handles.landmarks[0].axes);
    if (faces_camera(list) && !param_named(list->t, "shape").info) {
        bool is_mirrored = vec3_dot(vec3_cross(axes.along[0], axes.along[1]), axes.along[2]) < 0;
        axes = list->seen->facing;
        axes.along[0] = vec3_times(axes.along[0], is_mirrored ? -1 : 1);
    }
    return axes;
}

/* `angles` turn about z last, so each ring hangs in those of the later axes, as in a gimbal. */
static void list_turns(handle_list *list) {
    const tuner *t = list->t;
    param_ref param = param_named(t, "direction");
    bool has_angles = !param.info && list->seen->perspective && !faces_camera(list);
    param = param.info ? param : param_named(t, has_angles ? "angles" : "rotation");
    vec3 angles = has_angles ? playing_value(t, param, 0.5f) : (vec3){0};
    axes3 axes = outer_axes(list);
    int lowest = list->seen->perspective && !is_param(param, "rotation") ? 0 : 2;
    for (int axis = 2; axis >= lowest; axis--) {
        add_handle(list,
                   (handle){HANDLE_RING, .axis = axis, .component = has_angles ? axis : 0,
                            .u = axes.along[(axis + 1) % 3], .v = axes.along[(axis + 2) % 3], .params = {param}},
                   NULL);
        axes = axes_turned(axes, axis, angles.at[axis]);
    }
}

static void add_box(handle_list *list, int axis, vec3 way, const char *name, int component) {
    handle grip = {HANDLE_BOX, .axis = axis, .component = component, .u = vec3_unit(way),
                   .params = {param_named(list->t, name)}};
    if (axis < 2 || list->seen->perspective) {
        add_handle(list, grip, NULL);
    }
}

/* The second and third may be NULL. */
static void add_uniform(handle_list *list, const char *first, const char *second, const char *third) {
    const char *const names[MAX_HANDLE_PARAMS] = {first, second, third};
    handle grip = {HANDLE_UNIFORM, .component = -1};
    for (int i = 0, count = 0; i < MAX_HANDLE_PARAMS; i++) {
        grip.params[count] = names[i] ? param_named(list->t, names[i]) : (param_ref){0};
        count += names[i] != NULL;
    }
    add_handle(list, grip, "centre");
}

static void list_shape_sizes(handle_list *list) {
    const tuner *t = list->t;
    const axes3 *axes = &t->handles.landmarks[0].axes;
    axes3 aim = axes_around(playing_value(t, param_named(t, "direction"), 0.5f));
    bool is_cone = is_set_to(t, "shape", "cone"), is_ring = is_set_to(t, "shape", "ring");
    if (is_set_to(t, "shape", "point") || is_set_to(t, "shape", "picture")) {
        add_uniform(list, "size", NULL, NULL);
    } else if (is_cone || is_ring || is_set_to(t, "shape", "circle") || is_set_to(t, "shape", "sphere")) {
        add_uniform(list, "radius", is_cone ? "length" : NULL, is_ring ? "inner_radius" : NULL);
        add_box(list, 0, vec3_times(vec3_in(axes, aim.along[1]), -1), "radius", 0);
        if (is_cone || is_ring) {
            vec3 way = aim.along[is_ring && list->seen->perspective ? 2 : 0];
            add_box(list, 1, vec3_in(axes, way), is_cone ? "length" : "inner_radius", 0);
        }
    } else {
        add_uniform(list, "extent", NULL, NULL);
        for (int axis = 0; axis < 3; axis++) {
            add_box(list, axis, axes->along[axis], "extent", axis);
        }
    }
}

static void list_sizes(handle_list *list) {
    const tuner *t = list->t;
    const ag_json *element = chosen_element(t);
    axes3 axes = outer_axes(list);
    vec3 angles = playing_value(t, param_named(t, "angles"), 0.5f);
    for (int axis = 2; axis >= 0 && list->seen->perspective && !faces_camera(list); axis--) {
        axes = axes_turned(axes, axis, angles.at[axis]);
    }
    if (param_named(t, "shape").info) {
        list_shape_sizes(list);
    } else if (param_named(t, "height").info) {
        /* Left out, these two follow the radius, or are nothing. */
        add_uniform(list, "radius", json_get(element, "inner_radius") ? "inner_radius" : NULL,
                    json_get(element, "height") ? "height" : NULL);
        add_box(list, 0, axes.along[0], "radius", 0);
        if (list->seen->perspective) {
            add_box(list, 1, axes.along[faces_camera(list) ? 2 : 1], "height", 0);
        }
    } else if (param_named(t, "width").info) {
        add_uniform(list, is_set_to(t, "form", "sword") ? "tip" : "width", NULL, NULL);
    } else {
        const char *name = param_named(t, "size").info ? "size" : "scale";
        axes = axes_turned(axes, 2, playing_value(t, param_named(t, "rotation"), 0.5f).at[0]);
        add_uniform(list, name, NULL, NULL);
        add_box(list, 0, axes.along[0], name, 0);
        add_box(list, 1, axes.along[1], name, 1);
        add_box(list, 2, axes.along[2], "depth", 0);
    }
}

int list_handles(const tuner *t, const sight *seen, handle handles[MAX_HANDLES]) {
    static void (*const modes[])(handle_list *) = {
        [HANDLES_MOVE] = list_moves, [HANDLES_TURN] = list_turns, [HANDLES_SIZE] = list_sizes};
    handle_list list = {t, seen, handles, 0};
    if (t->handles.landmark_count > 0) {
        modes[t->handles.mode](&list);
        list_points(&list);
    }
    return list.count;
}
