#include "tuner/sight.h"

#define ARC_STEP 5.0f /* degrees */

vec3 vec3_unit(vec3 a) {
    float length = vec3_length(a);
    return length > 1e-15f ? vec3_times(a, 1 / length) : (vec3){0};
}

vec3 vec3_cross(vec3 a, vec3 b) {
    vec3 across;
    for (int i = 0; i < 3; i++) {
        across.at[i] = a.at[(i + 1) % 3] * b.at[(i + 2) % 3] - a.at[(i + 2) % 3] * b.at[(i + 1) % 3];
    }
    return across;
}

vec3 vec3_turned(vec3 a, int axis, float degrees) {
    int i = (axis + 1) % 3, j = (axis + 2) % 3;
    float c = cosf(degrees * TO_RADIANS), s = sinf(degrees * TO_RADIANS);
    vec3 turned = a;
    turned.at[i] = a.at[i] * c - a.at[j] * s;
    turned.at[j] = a.at[i] * s + a.at[j] * c;
    return turned;
}

vec3 vec3_in(const axes3 *axes, vec3 a) {
    vec3 sum = {0};
    for (int i = 0; i < 3; i++) {
        sum = vec3_along(sum, axes->along[i], a.at[i]);
    }
    return sum;
}

axes3 axes_units(axes3 axes) {
    return (axes3){{vec3_unit(axes.along[0]), vec3_unit(axes.along[1]), vec3_unit(axes.along[2])}};
}

axes3 axes_turned(axes3 axes, int axis, float degrees) {
    axes3 turned;
    for (int i = 0; i < 3; i++) {
        vec3 own = {0};
        own.at[i] = 1;
        turned.along[i] = vec3_in(&axes, vec3_turned(own, axis, degrees));
    }
    return turned;
}

axes3 axes_around(vec3 way) {
    vec3 forward = vec3_unit(way), side = {{-forward.at[1], forward.at[0], 0}};
    side = vec3_length(side) > 1e-6f || forward.at[2] == 0 ? vec3_unit(side) : (vec3){{1, 0, 0}};
    return (axes3){{forward, side, vec3_cross(forward, side)}};
}

vec3 arc_at(const arc *round, float degrees) {
    return vec3_along(vec3_along(round->centre, round->u, cosf(degrees * TO_RADIANS)), round->v,
                      sinf(degrees * TO_RADIANS));
}

sight sight_of(const view *eye, ui_rect rect) {
    sight seen = {.camera = view_camera(eye, (int)rect.width, (int)rect.height), rect, eye->perspective};
    const float *matrix = seen.camera.view;
    for (int i = 0; i < 3; i++) {
        seen.facing.along[i] = (vec3){{matrix[i], matrix[4 + i], matrix[8 + i]}};
    }
    seen.eye = eye->perspective ? vec3_times(vec3_in(&seen.facing, vec3_of(matrix + 12)), -1) : vec3_of(eye->centre);
    return seen;
}

bool sight_place(const sight *seen, vec3 point, float place[2]) {
    if (!project(&seen->camera, point.at, place)) {
        return false;
    }
    place[0] = seen->rect.x + place[0] * seen->rect.width;
    place[1] = seen->rect.y + place[1] * seen->rect.height;
    return fabsf(place[0]) < 1e6f && fabsf(place[1]) < 1e6f;
}

float sight_unit(const sight *seen, vec3 point) {
    float depth = seen->perspective ? vec3_dot(vec3_minus(seen->eye, point), seen->facing.along[2]) : 1;
    return 2 * depth / (seen->camera.projection[5] * seen->rect.height);
}

vec3 sight_to_eye(const sight *seen, vec3 point) {
    return seen->perspective ? vec3_unit(vec3_minus(seen->eye, point)) : seen->facing.along[2];
}

bool sight_hit(const sight *seen, const float mouse[2], vec3 point, vec3 normal, vec3 *hit) {
    vec3 ahead = vec3_minus(seen->eye, seen->facing.along[2]);
    float unit = sight_unit(seen, ahead);
    vec3 aside = {{(mouse[0] - seen->rect.x - seen->rect.width / 2) * unit,
                   (seen->rect.y + seen->rect.height / 2 - mouse[1]) * unit, 0}};
    aside = vec3_in(&seen->facing, aside);
    vec3 from = vec3_along(seen->eye, aside, seen->perspective ? 0 : 1);
    vec3 way = vec3_minus(vec3_times(aside, seen->perspective ? 1 : 0), seen->facing.along[2]);
    float slope = vec3_dot(way, normal);
    if (fabsf(slope) < 1e-3f) {
        return false;
    }
    float distance = vec3_dot(vec3_minus(point, from), normal) / slope;
    *hit = vec3_along(from, way, distance);
    return distance > 0 || !seen->perspective;
}

static pen edge_of(const pen *ink) {
    return (pen){ink->seen, ui_faded(ink->color & 255, 0.6f), ink->thickness + 2};
}

static void stroke(pen ink, vec3 from, vec3 to) {
    float a[2], b[2];
    if (sight_place(ink.seen, from, a) && sight_place(ink.seen, to, b)) {
        ui_line(a[0] - 0.5f, a[1] - 0.5f, b[0] - 0.5f, b[1] - 0.5f, ink.color, ink.thickness); /* it adds a half */
    }
}

void pen_line(const pen *ink, vec3 from, vec3 to) {
    stroke(edge_of(ink), from, to);
    stroke(*ink, from, to);
}

void pen_arc(const pen *ink, arc round) {
    int pieces = (int)fminf(fmaxf(ceilf(fabsf(round.to - round.from) / ARC_STEP), 1), 360 / ARC_STEP);
    float step = (round.to - round.from) / (float)pieces;
    for (int i = 0; i < 2 * pieces; i++) {
        float at = round.from + step * (float)(i % pieces);
        stroke(i < pieces ? edge_of(ink) : *ink, arc_at(&round, at), arc_at(&round, at + step));
    }
}

void pen_arrow(const pen *ink, vec3 from, vec3 to) {
    float a[2], b[2];
    if (!sight_place(ink->seen, from, a) || !sight_place(ink->seen, to, b)) {
        return;
    }
    float length = hypotf(b[0] - a[0], b[1] - a[1]), head = 6 + 3 * ink->thickness;
    if (length > head) {
        float x = (b[0] - a[0]) / length * head, y = (b[1] - a[1]) / length * head;
        pen_line(ink, from, vec3_along(to, vec3_minus(from, to), 0.8f * head / length));
        ui_polygon(
            (float[]){b[0], b[1], b[0] - x - y * 0.4f, b[1] - y + x * 0.4f, b[0] - x + y * 0.4f, b[1] - y - x * 0.4f},
            3, ink->color);
    }
}
