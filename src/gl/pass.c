#include "pass.h"

#include "records.h"
#include "scene.h"

#include <string.h>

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

void ag_gl_use_program(ag_gl_pass *p, const ag_gl_program *program) {
    const GladGLContext *api = &p->gl->api;
    p->program = program;
    api->UseProgram(program->name);
    api->UniformMatrix4fv(program->uniforms[AG_UNIFORM_VIEW_PROJECTION], 1, GL_FALSE, (float *)p->view_projection);
    ag_gl_set_floats(p, AG_UNIFORM_TARGET, &p->target, 1);
    ag_gl_set_floats(p, AG_UNIFORM_EYE, p->eye, 1);
    if (program->uniforms[AG_UNIFORM_SCENE] >= 0)
        ag_gl_use_scene(p);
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
