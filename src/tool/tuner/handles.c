/* Draws the handles in the view, and finds the one under the mouse. */
#include "tuner/handle_parts.h"

#define NEAR 7.0f /* how far from a handle the mouse may be */
#define LIT_COLOR 0xffe98affu
#define EDGE_COLOR 0x000000b8u
#define LABEL_HEIGHT 18.0f

/* A handle, and where it is on the screen. */
typedef struct shown_handle {
    const handle *grip;
    float centre[2], end[2]; /* the end is the place to take it */
    arc ring;
    vec3 tip;
    ui_rect label;
} shown_handle;

void handles_shortcut(tuner *t, int key) {
    static const int keys[] = {[HANDLES_HIDDEN] = GLFW_KEY_Q,
                               [HANDLES_MOVE] = GLFW_KEY_W,
                               [HANDLES_TURN] = GLFW_KEY_E,
                               [HANDLES_SIZE] = GLFW_KEY_T};
    if (t->window.input.control || t->handles.drag.active) {
        return;
    }
    for (int i = 0; i < COUNT_OF(keys); i++) {
        t->handles.mode = key == keys[i] ? (handle_mode)i : t->handles.mode;
    }
    look_from(t, key - GLFW_KEY_1);
}

/* In 3D, only the half that is nearer the eye shows and can be taken, so that three rings are not a tangle. */
static arc ring_of(const sight *seen, const handle *grip, float radius) {
    vec3 to_eye = sight_to_eye(seen, grip->at);
    float u = vec3_dot(to_eye, grip->u), v = vec3_dot(to_eye, grip->v);
    bool is_whole = hypotf(u, v) < 0.4f;
    float middle = is_whole ? 0 : atan2f(v, u) / TO_RADIANS, half = is_whole ? 180 : 100;
    return (arc){grip->at, vec3_times(grip->u, radius), vec3_times(grip->v, radius), middle - half, middle + half};
}

static bool lay_out(const tuner *t, const sight *seen, const handle *grip, bool is_held, shown_handle *shown) {
    float reach = HANDLE_REACH * sight_unit(seen, grip->at);
    *shown = (shown_handle){.grip = grip, .ring = ring_of(seen, grip, reach)};
    shown->tip = grip->kind == HANDLE_RING
                     ? arc_at(&shown->ring, (shown->ring.from + shown->ring.to) / 2 + 45)
                     : vec3_along(grip->at, grip->u, reach * (is_held ? t->handles.drag.factor : 1));
    return sight_place(seen, grip->at, shown->centre) && sight_place(seen, shown->tip, shown->end);
}

/* Points often lie on one another, so each has a label of its own to take it by. */
static void place_label(shown_handle *shown, int index) {
    ui_rect *label = &shown[index].label;
    *label = (ui_rect){roundf(shown[index].centre[0]) + 10, roundf(shown[index].centre[1]) + 9,
                       ui_text_width(shown[index].grip->name) + 10, LABEL_HEIGHT};
    for (int i = 0; i < index; i++) {
        ui_rect other = shown[i].label;
        if (other.width > 0 && label->x < other.x + other.width && other.x < label->x + label->width &&
            fabsf(other.y - label->y) < LABEL_HEIGHT) {
            label->y = other.y + LABEL_HEIGHT + 1;
        }
    }
}

static float distance_to_line(const float point[2], const float a[2], const float b[2]) {
    float x = b[0] - a[0], y = b[1] - a[1];
    float share = ((point[0] - a[0]) * x + (point[1] - a[1]) * y) / fmaxf(x * x + y * y, 1e-6f);
    share = fminf(fmaxf(share, 0), 1);
    return hypotf(point[0] - a[0] - x * share, point[1] - a[1] - y * share);
}

static float distance_to(const sight *seen, const shown_handle *shown, const float mouse[2]) {
    const int pieces = 36;
    float distance = distance_to_line(mouse, shown->centre, shown->end);
    if (shown->grip->kind == HANDLE_RING) {
        float a[2], b[2], step = (shown->ring.to - shown->ring.from) / (float)pieces;
        distance = INFINITY;
        for (int i = 0; i < pieces; i++) {
            float at = shown->ring.from + step * (float)i;
            if (sight_place(seen, arc_at(&shown->ring, at), a) &&
                sight_place(seen, arc_at(&shown->ring, at + step), b)) {
                distance = fminf(distance, distance_to_line(mouse, a, b));
            }
        }
    } else if (shown->grip->kind == HANDLE_POINT) {
        distance = ui_contains(shown->label, mouse) ? -1 : distance - 2;
    } else if (shown->grip->kind == HANDLE_CENTRE || shown->grip->kind == HANDLE_UNIFORM) {
        distance = distance < NEAR + 3 ? -NEAR : INFINITY; /* it wins over the lines that start in it */
    }
    return distance;
}

static ui_rect square_at(const float centre[2], float half) {
    return (ui_rect){centre[0] - half, centre[1] - half, 2 * half, 2 * half};
}

/* The part of the ring that the drag has swept. */
static void draw_sweep(const sight *seen, const handle_drag *drag, const shown_handle *shown) {
    const int pieces = 48;
    float step = fmodf(drag->angle, 360) / (float)pieces, corners[6] = {shown->centre[0], shown->centre[1]};
    pen ink = {seen, ui_faded(LIT_COLOR, 0.8f), 1};
    for (int i = 0; i < pieces; i++) {
        float at = drag->first_angle + step * (float)i;
        if (sight_place(seen, arc_at(&shown->ring, at), corners + 2) &&
            sight_place(seen, arc_at(&shown->ring, at + step), corners + 4)) {
            ui_polygon(corners, 3, ui_faded(LIT_COLOR, 0.1f));
        }
    }
    pen_line(&ink, shown->ring.centre, arc_at(&shown->ring, drag->first_angle));
    pen_line(&ink, shown->ring.centre, arc_at(&shown->ring, drag->first_angle + drag->angle));
}

static void draw_handle(const tuner *t, const sight *seen, const shown_handle *shown, bool is_lit) {
    static const uint32_t axis_colors[] = {0xff5f66ff, 0x7ee05aff, 0x5a9cffff};
    const handle *grip = shown->grip;
    bool has_axis = vec3_length(grip->u) > 0;
    float strength = why_fixed(t, grip) ? 0.35f : 1;
    uint32_t color = ui_faded(is_lit ? LIT_COLOR : has_axis ? axis_colors[grip->axis] : UI_TEXT, strength);
    uint32_t edge = ui_faded(EDGE_COLOR, strength);
    pen ink = {seen, color, is_lit ? 3 : 2.25f};
    vec3 root = vec3_along(grip->at, grip->u, 10 * sight_unit(seen, grip->at));
    if (grip->kind == HANDLE_RING) {
        arc rest = shown->ring;
        rest.from += 360;
        pen_arc(&(pen){seen, ui_faded(color, is_lit ? 0.7f : 0.25f), 1}, rest);
        pen_arc(&ink, shown->ring);
    } else if (grip->kind == HANDLE_ARROW) {
        pen_arrow(&ink, root, shown->tip);
    } else if (grip->kind == HANDLE_BOX || grip->kind == HANDLE_UNIFORM) {
        pen_line(&ink, root, shown->tip);
        ui_box(square_at(shown->end, has_axis ? 6 : 7.5f), edge, 2, 0);
        ui_box(square_at(shown->end, has_axis ? 5 : 6.5f), color, 1.5f, 0);
    } else {
        float radius = grip->kind == HANDLE_CENTRE ? 6 : 4;
        ui_dot(shown->end[0], shown->end[1], radius + 1.5f, edge);
        ui_dot(shown->end[0], shown->end[1], radius, color);
        ui_box(shown->label, shown->label.width > 0 ? EDGE_COLOR : 0, 3, 0);
        ui_print_in(shown->label, 0.5f, strength < 1 ? UI_DIM : color, grip->name);
    }
    ui_name(grip->name, shown->label.width > 0 ? shown->label : square_at(shown->end, 5));
}

static void describe(const tuner *t, const handle *grip, buffer *hint) {
    const char *reason = why_fixed(t, grip);
    for (int i = 0; i < MAX_HANDLE_PARAMS && grip->params[i].info; i++) {
        slot first = {0};
        float value[4];
        int values = list_values(t, grip->params[i], &first, 1);
        int count = read_value(t, grip->params[i], first, value);
        buffer_format(hint, "%s%s", i > 0 ? ", " : "", grip->params[i].info->name);
        for (int k = 0; k < count && first.written && !reason; k++) {
            buffer_format(hint, "  %g", value[k]);
        }
        buffer_add(hint, values > 1 && !reason ? " \u2026" : "");
    }
    buffer_format(hint, "%s%s", reason ? " cannot be dragged: " : "    " CONTROL_NAME " snaps", reason ? reason : "");
}

static const char *remark(const tuner *t, int count) {
    const handles_state *h = &t->handles;
    return !h->is_live      ? "It is not playing at this moment. Scrub to where it is."
           : h->is_stand_in ? "It plays at each particle of its parent, and is outlined as if one lay here."
           : count == 0     ? "This element has no such handles."
                            : "";
}

/* Whether its handles may move by themselves. */
static bool is_restless(const tuner *t) {
    const ag_json *element = chosen_element(t);
    bool restless = scene_motion(&t->scene) != MOTION_STILL || json_get(element, "parent") ||
                    json_is(json_get(element, "position"), AG_JSON_OBJECT);
    for (int i = 0; i < t->handles.landmark_count; i++) {
        restless |= json_is(slot_of(t, t->handles.landmarks[i].param).written, AG_JSON_OBJECT);
    }
    return restless;
}

/* The clock stands still while a restless handle is held, and each edit then replays. A replay cuts a long play short,
 * which would take the handle from under the mouse; so that is done beforehand. */
static void keep_play_short(tuner *t) {
    int length = transport_length(&t->clock);
    if (t->scene.frame > 3 * length && is_restless(t)) {
        transport_replay(&t->clock, length + transport_position(&t->clock));
    }
}

static void take_hold(tuner *t, const sight *seen, const handle *grip, const float mouse[2]) {
    handles_state *h = &t->handles;
    begin_handle_drag(t, seen, grip, mouse);
    h->moved = h->mode == HANDLES_MOVE ? grip->landmark : h->moved;
    h->drag.holds_clock = h->drag.active && !t->clock.paused && is_restless(t);
    t->clock.paused |= h->drag.holds_clock;
}

static void let_go(tuner *t) {
    handle_drag *drag = &t->handles.drag;
    t->clock.paused &= !drag->holds_clock;
    drag->active = drag->holds_clock = false;
}

static bool is_same_handle(const handle *a, const handle *b) {
    bool both_free = a->kind <= HANDLE_CENTRE && b->kind <= HANDLE_CENTRE;
    return (a->kind == b->kind || both_free) && a->landmark == b->landmark && a->axis == b->axis;
}

static void work_handles(tuner *t, const sight *seen, const ui_area *area, buffer *hint) {
    const handle_drag *drag = &t->handles.drag;
    handle handles[MAX_HANDLES];
    shown_handle shown[MAX_HANDLES];
    int listed = list_handles(t, seen, handles), count = 0, lit = -1;
    float nearest =
        area->hovered && !drag->active && (area->pressed || !(area->held || area->held_other)) ? NEAR : -INFINITY;
    for (int i = 0; i < listed; i++) {
        bool is_held = drag->active && is_same_handle(&handles[i], &drag->held);
        if (!lay_out(t, seen, &handles[i], is_held, &shown[count])) {
            continue;
        }
        if (handles[i].kind == HANDLE_POINT) {
            place_label(shown, count);
        }
        float distance = distance_to(seen, &shown[count], area->mouse);
        lit = is_held || distance < nearest ? count : lit;
        nearest = fminf(nearest, distance);
        count++;
    }
    for (int i = count - 1; i >= 0; i--) {
        draw_handle(t, seen, &shown[i], i == lit);
    }
    if (lit < 0) {
        buffer_add(hint, remark(t, listed));
        return;
    }
    const handle *grip = shown[lit].grip;
    describe(t, grip, hint);
    if (drag->active && grip->kind == HANDLE_RING) {
        draw_sweep(seen, drag, &shown[lit]);
    }
    if (!why_fixed(t, grip)) {
        ui_set_cursor(UI_HAND);
        if (area->pressed) {
            take_hold(t, seen, grip, area->mouse);
        }
    }
}

void handles_overlay(tuner *t, const sight *seen, const ui_area *area, buffer *hint) {
    handles_state *h = &t->handles;
    bool shows = h->mode != HANDLES_HIDDEN && chosen_element(t);
    if (!area->held || !shows) {
        let_go(t);
    }
    if (!shows) {
        buffer_add(hint, h->mode == HANDLES_HIDDEN ? "" : "Choose an element to see its handles.");
        return;
    }
    keep_play_short(t);
    find_landmarks(t);
    if (h->drag.active) {
        follow_handle_drag(t, seen, area);
    }
    draw_guides(t, seen);
    ui_push("handle");
    work_handles(t, seen, area, hint);
    ui_pop();
}
