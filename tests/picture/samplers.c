/* The loader of every test's renderer. After each draw it checks what macOS's driver complains of: a bound texture with
 * no storage, and a sampler whose unit has no texture that it can read. */
#include "picture.h"

#include <EGL/egl.h>
#include <stdio.h>
#include <string.h>

#define UNITS 11 /* that the renderer uses */

static GLint integer(GLenum name) {
    GLint value;
    glGetIntegerv(name, &value);
    return value;
}

/* Of the active unit's texture. */
static GLint level_value(int level, GLenum name) {
    GLint value;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, level, name, &value);
    return value;
}

static void check_sampler(GLuint program, const char *name, GLenum type) {
    GLint unit, filter, location = glGetUniformLocation(program, name);
    if (location < 0)
        return;
    glGetUniformiv(program, location, &unit);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    GLint width = level_value(0, GL_TEXTURE_WIDTH), sampler = integer(GL_SAMPLER_BINDING);
    if (!integer(GL_TEXTURE_BINDING_2D) || width == 0 || !sampler)
        fail_msg("%s reads unit %d, which lacks a texture, its storage or a sampler", name, unit);
    if ((level_value(0, GL_TEXTURE_RED_TYPE) == GL_UNSIGNED_INT) != (type == GL_UNSIGNED_INT_SAMPLER_2D))
        fail_msg("%s reads unit %d, whose texture is of the wrong sort", name, unit);
    glGetSamplerParameteriv((GLuint)sampler, GL_TEXTURE_MIN_FILTER, &filter);
    if (filter != GL_NEAREST && filter != GL_LINEAR && width > 1 && level_value(1, GL_TEXTURE_WIDTH) == 0)
        fail_msg("%s reads unit %d, whose texture lacks its mipmaps", name, unit);
}

static void check_samplers(GLuint program) {
    GLint count, size;
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        char name[64], element[80];
        GLenum type;
        glGetActiveUniform(program, i, sizeof name, NULL, &size, &type, name);
        name[strcspn(name, "[")] = '\0';
        for (int k = 0; k < size && (type == GL_SAMPLER_2D || type == GL_UNSIGNED_INT_SAMPLER_2D); k++) {
            snprintf(element, sizeof element, "%s[%d]", name, k);
            check_sampler(program, k ? element : name, type);
        }
    }
}

static void check_draw(void) {
    GLint active = integer(GL_ACTIVE_TEXTURE);
    check_samplers((GLuint)integer(GL_CURRENT_PROGRAM));
    for (GLenum unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        if (integer(GL_TEXTURE_BINDING_2D) && level_value(0, GL_TEXTURE_WIDTH) == 0)
            fail_msg("the texture of unit %u has no storage", unit);
    }
    glActiveTexture((GLenum)active);
}

static void APIENTRY draw_elements(GLenum mode, GLsizei count, GLenum type, const void *indices) {
    glDrawElements(mode, count, type, indices);
    check_draw();
}

static void APIENTRY draw_elements_instanced(GLenum mode, GLsizei count, GLenum type, const void *indices,
                                             GLsizei instances) {
    glDrawElementsInstanced(mode, count, type, indices, instances);
    check_draw();
}

static void APIENTRY draw_arrays_instanced(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
    glDrawArraysInstanced(mode, first, count, instances);
    check_draw();
}

ag_gl_function test_gl_loader(const char *name) {
    static const struct {
        const char *name;
        ag_gl_function checked;
    } draws[] = {{"glDrawElements", (ag_gl_function)draw_elements},
                 {"glDrawElementsInstanced", (ag_gl_function)draw_elements_instanced},
                 {"glDrawArraysInstanced", (ag_gl_function)draw_arrays_instanced}};
    /* GLES 3.0 cannot ask for a texture's size. */
    for (size_t i = 0; i < sizeof draws / sizeof *draws && !test_context_is_es(); i++)
        if (strcmp(name, draws[i].name) == 0)
            return draws[i].checked;
    return eglGetProcAddress(name);
}
