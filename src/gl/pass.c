#include "pass.h"

#include "arrays.h"
#include "records.h"

#include <math.h>
#include <string.h>

#define BRIGHTEST 60000.0f /* a half float holds little more */

void ag_gl_read_camera(ag_gl_pass *p) {
    mat4 view, projection, to_world;
    memcpy(view, p->list->camera.view, sizeof view);
    memcpy(projection, p->list->camera.projection, sizeof projection);
    glm_mat4_mul(projection, view, p->view_projection);
    glm_mat4_inv(view, to_world);
    glm_vec3_normalize_to(to_world[0], p->camera_axes);
    glm_vec3_normalize_to(to_world[1], p->camera_axes + 3);
    glm_vec4_copy(to_world[projection[2][3] == 0 ? 2 : 3], p->eye);
    float turn = glm_mat4_det(view) * (projection[0][0] * projection[1][1] - projection[0][1] * projection[1][0]);
    p->is_mirrored = turn < 0;

    const ag_gl_surface *surface = ag_gl_find_surface(&p->gl->guest);
    p->target = (ag_gl_target){.half_size = {(float)surface->viewport[2] / 2, (float)surface->viewport[3] / 2},
                               .is_linear = surface->is_linear,
                               .nudge = p->gl->nudge};
}

void ag_gl_set_floats(const ag_gl_pass *p, ag_gl_uniform uniform, const void *vectors, int count) {
    if (p->program->uniforms[uniform] >= 0)
        p->gl->api.Uniform4fv(p->program->uniforms[uniform], count, vectors);
}

void ag_gl_set_integers(const ag_gl_pass *p, ag_gl_uniform uniform, const void *four) {
    if (p->program->uniforms[uniform] >= 0)
        p->gl->api.Uniform4iv(p->program->uniforms[uniform], 1, four);
}

/* A row of the inverse projection, as it applies to (pixel, stored depth, 1). */
static void fold_row(mat4 inverse, int row, const GLint viewport[4], const float depth_line[2], float sign,
                     float out[4]) {
    out[2] = sign * inverse[2][row] * depth_line[0];
    out[3] = sign * (inverse[3][row] + inverse[2][row] * depth_line[1]);
    for (int axis = 0; axis < 2; axis++) {
        out[axis] = sign * inverse[axis][row] * 2 / (float)ag_gl_most(viewport[2 + axis], 1);
        out[3] -= sign * inverse[axis][row] + out[axis] * (float)viewport[axis];
    }
}

/* `up` is the sign of the pixels' y as the camera's grows. */
static void describe_lens(ag_gl_pass *p, float up) {
    ag_gl_meeting *meeting = &p->meeting;
    const GLint *viewport = ag_gl_find_surface(&p->gl->guest)->viewport;
    mat4 projection, inverse;
    float line[2];
    memcpy(projection, p->list->camera.projection, sizeof projection);
    glm_mat4_inv(projection, inverse);
    glm_vec4_scale(inverse[1], up, inverse[1]);
    ag_gl_ask_depth_line(&p->gl->api, p->gl->has_clip_control, line);
    fold_row(inverse, 2, viewport, line, -1, meeting->dividend);
    fold_row(inverse, 3, viewport, line, 1, meeting->divisor);
    vec4 nearest = {0, 0, p->list->camera.reversed_depth, 1};
    for (int axis = 0; axis < 2; axis++) {
        vec4 step = {0};
        glm_vec3_copy(p->camera_axes + 3 * (size_t)axis, step);
        glm_mat4_mulv(p->view_projection, step, step);
        meeting->lens.pixels_per_unit[axis] =
            hypotf(step[0] * p->target.half_size[0], step[1] * p->target.half_size[1]);
        meeting->box[axis] = (float)ag_gl_most(viewport[axis], 0);
        meeting->box[2 + axis] = (float)(viewport[axis] + viewport[2 + axis] - 1);
        nearest[axis] = (float)viewport[axis] + p->target.half_size[axis];
    }
    meeting->lens.pixels_per_unit[1] *= up;
    meeting->sun.handedness = p->is_mirrored ? -up : up;
    meeting->lens.has_perspective = projection[2][3] != 0;
    for (int i = 0; i < 2; i++) {
        /* An array inside a struct lacks the alignment that cglm's four-wide code needs. */
        const float *row = i ? meeting->divisor : meeting->dividend;
        line[i] = row[0] * nearest[0] + row[1] * nearest[1] + row[2] * nearest[2] + row[3];
    }
    meeting->lens.near_plane = line[1] > 0 ? line[0] / line[1] : 0;
}

static void describe_light(ag_gl_pass *p) {
    ag_gl_meeting *meeting = &p->meeting;
    const ag_gl_scene *given = &p->gl->scene;
    float sum = 0, length = hypotf(hypotf(given->to_light[0], given->to_light[1]), given->to_light[2]);
    for (int i = 0; i < 3; i++) {
        meeting->sun.to_light[i] = length > 0 && length < INFINITY ? given->to_light[i] / length : 0;
        sum += meeting->light[i] = fminf(given->light[i], BRIGHTEST);
        sum += meeting->ambient[i] = fminf(given->ambient[i], BRIGHTEST);
    }
    for (int i = 0; i < 3 && sum == 0; i++)
        meeting->ambient[i] = 1;
}

static void use_scene(ag_gl_pass *p) {
    ag_gl *gl = p->gl;
    if (!p->knows_meeting) {
        describe_lens(p, ag_gl_origin_is_high(&gl->api, gl->has_clip_control) ? -1 : 1);
        describe_light(p);
    }
    p->knows_meeting = true;
    p->meeting.has_depth = p->scene_depth != 0;
    ag_gl_set_floats(p, AG_UNIFORM_SCENE, &p->meeting, AG_TEXELS_OF(ag_gl_meeting));
    GLuint nearest = gl->samplers[AG_SAMPLER_NEAREST];
    if (p->program->reads_color)
        ag_gl_bind_unit(&gl->guest, AG_UNIT_SCENE_COLOR,
                        (ag_gl_unit){p->scene_color ? p->scene_color : gl->white.name, nearest});
    if (p->program->reads_depth)
        ag_gl_bind_unit(&gl->guest, AG_UNIT_SCENE_DEPTH,
                        (ag_gl_unit){p->scene_depth ? p->scene_depth : gl->white.name, nearest});
}

void ag_gl_use_program(ag_gl_pass *p, const ag_gl_program *program) {
    const GladGLContext *api = &p->gl->api;
    p->program = program;
    api->UseProgram(program->name);
    api->UniformMatrix4fv(program->uniforms[AG_UNIFORM_VIEW_PROJECTION], 1, GL_FALSE, (float *)p->view_projection);
    ag_gl_set_floats(p, AG_UNIFORM_TARGET, &p->target, 1);
    ag_gl_set_floats(p, AG_UNIFORM_EYE, p->eye, 1);
    if (program->uniforms[AG_UNIFORM_SCENE] >= 0)
        use_scene(p);
}

void ag_gl_use_state(ag_gl_pass *p, const ag_run *run, const ag_gl_program *program, ag_axes axes) {
    static const float world_axes[6] = {1, 0, 0, 0, 1, 0};
    ag_gl_guest *guest = &p->gl->guest;
    const ag_run *last = p->program ? &p->previous : NULL;
    ag_blend blend = ag_gl_blend_of(run);
    if (!last || program != p->program)
        ag_gl_use_program(p, program);
    if (!last || blend != ag_gl_blend_of(last))
        ag_gl_set_blend(guest, blend);
    if (!last || run->depth_test != last->depth_test || run->depth_write != last->depth_write)
        ag_gl_set_depth(guest, run->depth_test, run->depth_write, p->list->camera.reversed_depth);
    for (int slot = 0; slot < p->materials->slot_count; slot++)
        ag_gl_bind_unit(guest, AG_UNIT_SLOTS + slot, p->materials->slots[slot]);
    ag_gl_set_floats(p, AG_UNIFORM_MATERIALS, p->materials->all, p->materials->count * AG_TEXELS_OF(ag_gl_material));
    ag_gl_mode mode = ag_gl_mode_of(run, axes);
    ag_gl_set_integers(p, AG_UNIFORM_MODE, &mode);
    guest->api->UniformMatrix2x3fv(program->uniforms[AG_UNIFORM_AXES], 1, GL_FALSE,
                                   axes == AG_AXES_CAMERA ? p->camera_axes : world_axes);
    p->previous = *run;
}

int ag_gl_use_records(const ag_gl_pass *p, int first) {
    int count = ag_gl_upload_records(p->gl, p->list, first);
    ag_gl_set_integers(p, AG_UNIFORM_PAGE, &p->gl->records.page);
    return count;
}
