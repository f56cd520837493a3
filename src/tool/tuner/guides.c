/* Outlines in the view: where the chosen element's particles are born, which way they go, and what they meet. */
#include "files.h"
#include "kinds.h"
#include "tuner/handle_parts.h"

#include <float.h>
#include <string.h>

#define SHAPE_COLOR 0xffd27ae0u
#define AIM_COLOR 0x6fd3e8d0u
#define PLANE_COLOR 0x9be89bd0u
#define PULL_COLOR 0xe79bffd0u
#define AIM_REACH (1.5f * HANDLE_REACH)

static float number_now(const tuner *t, const char *name) {
    return playing_value(t, param_named(t, name), 1).at[0];
}

static pen fainter(const pen *ink) {
    return (pen){ink->seen, ui_faded(ink->color, 0.45f), 1};
}

static arc circle_of(vec3 centre, vec3 u, vec3 v, float radius, float degrees) {
    return (arc){centre, vec3_times(u, radius), vec3_times(v, radius), -degrees / 2, degrees / 2};
}

static void draw_box(const pen *ink, const landmark *mark, vec3 low, vec3 high) {
    int axes = ink->seen->perspective ? 3 : 2;
    for (int corner = 0; corner < 1 << axes; corner++) {
        vec3 from = {0};
        for (int i = 0; i < axes; i++) {
            from.at[i] = corner >> i & 1 ? high.at[i] : low.at[i];
        }
        from = vec3_along(mark->at, vec3_in(&mark->axes, from), 1);
        for (int i = 0; i < axes; i++) {
            if (!(corner >> i & 1)) {
                pen_line(ink, from, vec3_along(from, mark->axes.along[i], high.at[i] - low.at[i]));
            }
        }
    }
}

static void draw_mesh_box(const tuner *t, const pen *ink, const landmark *mark, vec3 extent) {
    const char *name = file_name(json_string(chosen_element(t), "shape_mesh", ""));
    ag_asset_list list = ag_get_assets(t->scene.world);
    for (const ag_asset_info *asset = list.assets; asset < list.assets + list.count; asset++) {
        if (asset->mesh.vertex_count == 0 || !asset->path || strcmp(file_name(asset->path), name) != 0) {
            continue;
        }
        vec3 low = {{FLT_MAX, FLT_MAX, FLT_MAX}}, high = vec3_times(low, -1);
        for (int i = 0; i < 3 * asset->mesh.vertex_count; i++) {
            float at = asset->mesh.vertices[i / 3].position[i % 3] * extent.at[i % 3];
            low.at[i % 3] = fminf(low.at[i % 3], at);
            high.at[i % 3] = fmaxf(high.at[i % 3], at);
        }
        draw_box(ink, mark, low, high);
        return;
    }
}

static void draw_ball(const pen *ink, vec3 centre, const axes3 *axes, float radius) {
    for (int i = 0; i < (ink->seen->perspective ? 3 : 1); i++) {
        pen_arc(ink, circle_of(centre, axes->along[i], axes->along[(i + 1) % 3], radius, 360));
    }
}

static void draw_band(const pen *ink, vec3 centre, const axes3 *aim, float inner, float outer, float degrees) {
    const vec3 *plane = aim->along + ink->seen->perspective;
    arc rim = circle_of(centre, plane[0], plane[1], outer, degrees);
    arc hole = circle_of(centre, plane[0], plane[1], inner, degrees);
    pen_arc(ink, rim);
    pen_arc(ink, hole);
    if (degrees < 360) {
        pen_line(ink, arc_at(&hole, hole.from), arc_at(&rim, rim.from));
        pen_line(ink, arc_at(&hole, hole.to), arc_at(&rim, rim.to));
    }
}

static void draw_cone(const pen *ink, vec3 point, const axes3 *aim, float length, float radius) {
    arc rim = circle_of(vec3_along(point, aim->along[0], length), aim->along[1], aim->along[2], radius, 360);
    for (int degrees = 0; degrees < 360; degrees += ink->seen->perspective ? 90 : 180) {
        pen_line(ink, point, arc_at(&rim, (float)degrees));
    }
    if (ink->seen->perspective) {
        pen_arc(ink, rim);
    }
}

/* `direction` and the two ways across it, in the world. */
static axes3 aim_in(const tuner *t, const axes3 *axes) {
    axes3 aim = axes_around(playing_value(t, param_named(t, "direction"), 0.5f));
    return (axes3){{vec3_in(axes, aim.along[0]), vec3_in(axes, aim.along[1]), vec3_in(axes, aim.along[2])}};
}

static void draw_shape(const tuner *t, const pen *ink, const landmark *mark) {
    axes3 aim = aim_in(t, &mark->axes);
    vec3 extent = playing_value(t, param_named(t, "extent"), 1);
    float radius = number_now(t, "radius");
    if (is_set_to(t, "shape", "line")) {
        vec3 way = vec3_in(&mark->axes, extent);
        pen_line(ink, vec3_along(mark->at, way, -0.5f), vec3_along(mark->at, way, 0.5f));
    } else if (is_set_to(t, "shape", "box")) {
        draw_box(ink, mark, vec3_times(extent, -0.5f), vec3_times(extent, 0.5f));
    } else if (is_set_to(t, "shape", "mesh")) {
        draw_mesh_box(t, ink, mark, extent);
    } else if (is_set_to(t, "shape", "sphere") && ink->seen->perspective) {
        draw_ball(ink, mark->at, &mark->axes, radius);
    } else if (is_set_to(t, "shape", "circle") || is_set_to(t, "shape", "sphere")) {
        draw_band(ink, mark->at, &aim, 0, radius, number_now(t, "arc"));
    } else if (is_set_to(t, "shape", "ring")) {
        float inner = playing_value(t, param_named(t, "inner_radius"), 0).at[0];
        draw_band(ink, mark->at, &aim, inner, radius, number_now(t, "arc"));
    } else if (is_set_to(t, "shape", "cone")) {
        float length = number_now(t, "length");
        vec3 end = vec3_along(mark->at, aim.along[0], length);
        draw_cone(ink, mark->at, &aim, length, radius);
        if (!ink->seen->perspective) {
            pen_line(ink, vec3_along(end, aim.along[1], -radius), vec3_along(end, aim.along[1], radius));
        }
    }
}

/* Only local space scales a velocity. */
static void draw_spread(const tuner *t, const pen *ink, const landmark *mark) {
    axes3 units = axes_units(mark->axes), aim = aim_in(t, is_set_to(t, "space", "local") ? &mark->axes : &units);
    float spread = number_now(t, "spread"), half = spread / 2 * TO_RADIANS;
    float reach = AIM_REACH * sight_unit(ink->seen, mark->at) / fmaxf(vec3_length(aim.along[0]), 1e-9f);
    pen faint = fainter(ink);
    pen_arrow(ink, mark->at, vec3_along(mark->at, aim.along[0], reach));
    if (spread > 0 && spread < 360) {
        draw_cone(&faint, mark->at, &aim, reach * cosf(half), reach * sinf(half));
    }
    for (int i = 1; spread > 0 && i < (ink->seen->perspective ? 3 : 2); i++) {
        pen_arc(&faint, circle_of(mark->at, aim.along[0], aim.along[i], reach, spread));
    }
}

/* A plane has no end. This is a patch of it in 3D, and in 2D a line that is hatched on its solid side. */
static void draw_plane(const tuner *t, const pen *ink, const landmark *mark) {
    param_ref normal = {find_param(kind_of(chosen_element(t)), "planes", "normal"), mark->param.entry};
    axes3 axes = axes_around(playing_value(t, normal, 0.5f));
    bool is_3d = ink->seen->perspective;
    int lines = is_3d ? 3 : 100;
    float unit = sight_unit(ink->seen, mark->at), step = unit * (is_3d ? 36 : 14), reach = step * (float)lines;
    pen faint = fainter(ink);
    for (int i = -lines; i <= lines; i++) {
        for (int side = 1; is_3d && side < 3; side++) {
            vec3 middle = vec3_along(mark->at, axes.along[side], step * (float)i), way = axes.along[3 - side];
            pen_line(i == -lines || i == lines ? ink : &faint, vec3_along(middle, way, -reach),
                     vec3_along(middle, way, reach));
        }
        if (!is_3d) {
            vec3 foot = vec3_along(mark->at, axes.along[1], step * (float)i);
            pen_line(&faint, foot, vec3_along(vec3_along(foot, axes.along[0], -8 * unit), axes.along[1], 8 * unit));
        }
    }
    if (!is_3d) {
        pen_line(ink, vec3_along(mark->at, axes.along[1], -reach), vec3_along(mark->at, axes.along[1], reach));
    }
    pen_arrow(ink, mark->at, vec3_along(mark->at, axes.along[0], 44 * unit));
}

void draw_guides(const tuner *t, const sight *seen) {
    const handles_state *h = &t->handles;
    const landmark *own = &h->landmarks[0];
    float strength = h->is_live ? 1 : 0.35f;
    for (const landmark *mark = own + 1; mark < own + h->landmark_count; mark++) {
        if (is_param(mark->param, "point")) {
            draw_plane(t, &(pen){seen, ui_faded(PLANE_COLOR, strength), 1.25f}, mark);
        } else if (is_param(mark->param, "attractor")) {
            pen ink = {seen, ui_faded(PULL_COLOR, strength), 1.25f}, faint = fainter(&ink);
            const axes3 *axes = is_set_to(t, "space", "local") ? &own->axes : &mark->axes;
            pen_line(&faint, own->at, mark->at);
            draw_ball(&ink, mark->at, axes, number_now(t, "attractor_radius"));
        } else {
            pen_line(&(pen){seen, ui_faded(SHAPE_COLOR, strength), 1.25f}, own->at, mark->at);
        }
    }
    if (h->landmark_count > 0 && param_named(t, "shape").info) {
        draw_shape(t, &(pen){seen, ui_faded(SHAPE_COLOR, strength), 1.5f}, own);
        if (json_get(chosen_element(t), "speed") || json_get(chosen_element(t), "direction") ||
            h->mode == HANDLES_TURN) {
            draw_spread(t, &(pen){seen, ui_faded(AIM_COLOR, strength), 1.25f}, own);
        }
    }
}
