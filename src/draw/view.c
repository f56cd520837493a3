#include "draw/view.h"

#include "base/floats.h"

#include <cglm/cglm.h>
#include <string.h>

static ag_camera camera_from(mat4 view, mat4 projection) {
    ag_camera camera = {0};
    memcpy(camera.view, view, sizeof camera.view);
    memcpy(camera.projection, projection, sizeof camera.projection);
    return camera;
}

ag_camera ag_identity_camera(void) {
    return camera_from(GLM_MAT4_IDENTITY, GLM_MAT4_IDENTITY);
}

ag_camera ag_camera_2d(float left, float right, float bottom, float top) {
    ag_float_mode mode = ag_enter_floats();
    /* Deep enough that 3D effects and poses with a z are not clipped. */
    float depth = 64 * glm_max(fabsf(right - left), fabsf(top - bottom));
    mat4 projection;
    glm_ortho(left, right, bottom, top, -depth, depth, projection);
    ag_camera camera = camera_from(GLM_MAT4_IDENTITY, projection);
    ag_leave_floats(&mode);
    return camera;
}

ag_camera ag_camera_3d(const float eye[3], const float target[3], float fov, float aspect, float near_plane,
                       float far_plane) {
    if (!eye || !target)
        return ag_identity_camera();
    vec3 from = {eye[0], eye[1], eye[2]}, to = {target[0], target[1], target[2]};
    bool is_upright = from[0] == to[0] && from[2] == to[2];
    ag_float_mode mode = ag_enter_floats();
    mat4 view, projection;
    glm_lookat(from, to, (vec3){0, is_upright ? 0 : 1, is_upright ? -1 : 0}, view);
    glm_perspective(glm_rad(fov), aspect, near_plane, far_plane, projection);
    ag_camera camera = camera_from(view, projection);
    ag_leave_floats(&mode);
    return camera;
}

/* The rest uses plain arithmetic, not cglm, whose vector paths round differently from one CPU to the next. */
static float length_of(const float v[3]) {
    return sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

static ag_frustum find_frustum(const ag_camera *camera) {
    ag_frustum frustum = {.is_box = true};
    for (int side = 0; side < 4; side++) {
        float plane[4] = {0};
        for (int k = 0; k < 4; k++) {
            float weight =
                camera->projection[4 * k + 3] + camera->projection[4 * k + side / 2] * (side % 2 ? -1.0f : 1.0f);
            for (int i = 0; i < 4; i++)
                plane[i] += weight * camera->view[4 * i + k];
        }
        /* Of two opposite sides, the one that faces along the axis comes first. */
        bool flipped = camera->projection[5 * (side / 2)] < 0;
        float length = length_of(plane), *stored = frustum.planes[side ^ flipped];
        for (int i = 0; i < 4; i++)
            stored[i] = plane[i] / length;
    }
    for (int side = 0; side < 4; side++)
        frustum.is_box &= frustum.planes[side][side / 2] == (side % 2 ? -1 : 1) &&
                          frustum.planes[side][1 - side / 2] == 0 && frustum.planes[side][2] == 0;
    return frustum;
}

void ag_begin_drawing(ag_drawing *drawing, const ag_simulation *simulation, ag_workspace *workspace,
                      const ag_camera *camera) {
    ag_camera chosen = camera ? *camera : ag_identity_camera();
    ag_view view = {.has_camera = camera != NULL, .frustum = find_frustum(&chosen)};
    bool is_parallel = chosen.projection[11] == 0;
    float axes[3][3];
    for (int axis = 0; axis < 3; axis++) {
        float row[3] = {chosen.view[axis], chosen.view[4 + axis], chosen.view[8 + axis]}, length = length_of(row);
        for (int i = 0; i < 3; i++) {
            axes[axis][i] = row[i] / length;
            view.eye[i] -= axes[axis][i] * chosen.view[12 + axis] / length;
        }
    }
    /* A left-handed projection looks along +z. */
    for (int i = 0; i < 3; i++)
        view.back[i] = chosen.projection[11] > 0 ? -axes[2][i] : axes[2][i];
    memcpy(view.right, axes[0], sizeof view.right);
    if (is_parallel)
        memcpy(view.eye, view.back, sizeof view.back);
    view.eye[3] = !is_parallel;

    *drawing = (ag_drawing){.simulation = simulation, .workspace = workspace, .view = view};
    ag_word *globals = memcpy(drawing->globals, simulation->globals, sizeof drawing->globals);
    ag_coordinates game = simulation->game;
    float up_sign = ag_from_game(game, AG_AS_DIRECTION, AG_Y, 1) < 0 && (!camera || chosen.projection[5] < 0) ? -1 : 1;
    globals[AG_GLOBAL_UP_SIGN].real = up_sign;
    globals[AG_GLOBAL_GROUPS].bits = ~chosen.hidden_groups;
    globals[AG_GLOBAL_EYE + 3].real = view.eye[3];
    for (int i = 0; i < 3; i++) {
        globals[AG_GLOBAL_RIGHT + i].real = ag_from_game(game, AG_AS_DIRECTION, i, axes[0][i]);
        globals[AG_GLOBAL_UP + i].real = ag_from_game(game, AG_AS_DIRECTION, i, axes[1][i]) * up_sign;
        globals[AG_GLOBAL_EYE + i].real = ag_from_game(game, AG_AS_PLACE, i, view.eye[i]);
    }
}
