#include "patches.h"

#include "geometry.h"
#include "programs.h"

void ag_gl_draw_patches(ag_gl *gl, const ag_gl_patching *how, int first, int count) {
    const ag_gl_program *program = ag_gl_patch_program(gl, how->depth != 0, how->has_finish);
    if (!program)
        return;
    const ag_gl_material material = {.format = {.is_straight = how->color->straight, .is_srgb = how->color->srgb}};
    GLuint nearest = gl->samplers[AG_SAMPLER_NEAREST];
    gl->api.UseProgram(program->name);
    gl->api.Uniform4fv(program->uniforms[AG_UNIFORM_TARGET], 1, (const void *)&how->target);
    gl->api.Uniform4iv(program->uniforms[AG_UNIFORM_MODE], 1, (const void *)&how->mode);
    gl->api.Uniform4fv(program->uniforms[AG_UNIFORM_MATERIALS], AG_TEXELS_OF(material), (const void *)&material);
    ag_gl_point_slots(gl, program, 2, how->depth ? 2 : 1);
    ag_gl_bind_unit(&gl->guest, AG_UNIT_SLOTS, (ag_gl_unit){how->color->name, nearest});
    if (how->depth)
        ag_gl_bind_unit(&gl->guest, AG_UNIT_SLOTS + 1, (ag_gl_unit){how->depth, nearest});
    ag_gl_use_instances(gl, &gl->patches, &gl->patches, first);
    gl->api.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
    gl->stats.draw_calls++;
}

GLuint ag_gl_create_canvas(ag_gl *gl, ag_gl_storage storage, int width, int height) {
    GLuint texture;
    gl->api.GenTextures(1, &texture);
    ag_gl_edit_texture(&gl->guest, texture);
    /* Said first, this keeps a driver from making room for mipmaps. */
    gl->api.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->api.TexImage2D(GL_TEXTURE_2D, 0, (GLint)storage.format, width, height, 0, storage.channels, storage.type, NULL);
    return texture;
}
