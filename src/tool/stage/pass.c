#include "stage/pass.h"

#include "files.h"
#include "stage/opengl.h"
#include "stage_shaders.h"

#define VERTEX_SHADER                                                                                                  \
    "#version 330 core\nout vec2 uv;\n"                                                                                \
    "void main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1); gl_Position = vec4(2.0 * uv - 1.0, 0.0, 1.0); }\n"

bool canvas_fit(canvas *target, unsigned format, int width, int height) {
    if (target->width == width && target->height == height) {
        return true;
    }
    canvas_free(target);
    glGenTextures(1, &target->texture);
    glBindTexture(GL_TEXTURE_2D, target->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, GL_RGBA, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->texture, 0);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return false;
    }
    target->width = width;
    target->height = height;
    return true;
}

void canvas_free(canvas *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->texture);
    *target = (canvas){0};
}

void canvas_draw_on(const canvas *target) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
}

static void add_shader(GLuint program, GLenum kind, const char *start, const char *rest) {
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 2, (const char *[]){start, rest}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

unsigned pass_compile(const char *fragment, ag_error *error) {
    GLuint program = glCreateProgram();
    add_shader(program, GL_VERTEX_SHADER, VERTEX_SHADER, "");
    add_shader(program, GL_FRAGMENT_SHADER, pass_glsl, fragment);
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[200] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        glDeleteProgram(program);
        fail(error, "afterglow", "OpenGL refuses a shader of the stage (%s); try --floor none --bloom 0", log);
    }
    return linked ? program : 0;
}

void pass_set(unsigned program, const char *name, const float *value, int count) {
    GLint place = glGetUniformLocation(program, name);
    (count == 1 ? glUniform1fv : count == 2 ? glUniform2fv : glUniform3fv)(place, 1, value);
}

void pass_run(const canvas *image) {
    glBindTexture(GL_TEXTURE_2D, image->texture);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}
