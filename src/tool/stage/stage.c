#include "stage/stage.h"

#include "files.h"
#include "stage/floor.h"
#include "stage/opengl.h"
#include "stage_shaders.h"

#define BLOOM_GAIN 0.6f /* the share of the light past white that a bloom of 1 spreads */

static bool open_stage(stage *set, ag_error *error) {
    glGenVertexArrays(1, &set->vertices);
    glGenRenderbuffers(1, &set->depth);
    set->floor_program = floor_compile(error);
    set->tone_program = pass_compile(tone_glsl, error);
    if (!set->floor_program || !set->tone_program || !bloom_open(&set->bloom, error)) {
        stage_close(set);
        return false;
    }
    return true;
}

void stage_close(stage *set) {
    if (set->vertices) {
        glDeleteVertexArrays(1, &set->vertices);
        glDeleteRenderbuffers(1, &set->depth);
        glDeleteProgram(set->floor_program);
        glDeleteProgram(set->tone_program);
        canvas_free(&set->behind);
        canvas_free(&set->light);
        bloom_close(&set->bloom);
    }
    *set = (stage){0};
}

static bool fit_targets(stage *set, int width, int height) {
    if (set->light.width == width && set->light.height == height) {
        return true;
    }
    if (!canvas_fit(&set->behind, GL_RGBA8, width, height) || !canvas_fit(&set->light, GL_RGBA16F, width, height)) {
        return false;
    }
    glBindRenderbuffer(GL_RENDERBUFFER, set->depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, set->depth);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static void tone(const stage *set, const canvas *spread, float amount) {
    glUseProgram(set->tone_program);
    glUniform1i(glGetUniformLocation(set->tone_program, "spread"), 1);
    pass_set(set->tone_program, "bloom", &(float){amount * BLOOM_GAIN}, 1);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, spread->texture);
    glActiveTexture(GL_TEXTURE0);
    pass_run(&set->light);
}

bool stage_draw(stage *set, ag_gl *gl, const scene *play, const view *eye, int width, int height, ag_error *error) {
    const ag_draw_list *list = view_draw_list(eye, play, width, height);
    float amount = scene_bloom(play);
    ag_gl_set_scene(gl, eye->perspective ? &stage_light : NULL);
    if (!scene_has_floor(play) && amount == 0) {
        ag_gl_draw(gl, list);
        return true;
    }
    if (!set->vertices && !open_stage(set, error)) {
        return false;
    }
    GLint target = 0, box[4];
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target);
    glGetIntegerv(GL_VIEWPORT, box);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_BLEND);
    glBindVertexArray(set->vertices);
    const canvas *spread = NULL;
    if (fit_targets(set, box[2], box[3])) {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)target);
        glBindTexture(GL_TEXTURE_2D, set->behind.texture);
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, box[0], box[1], box[2], box[3]);
        canvas_draw_on(&set->light);
        floor_draw(set->floor_program, &set->behind, scene_has_floor(play), eye, width, height);
        ag_gl_draw(gl, list);
        spread = amount > 0 ? bloom_spread(&set->bloom, &set->light) : &set->light;
    }
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)target);
    glViewport(box[0], box[1], box[2], box[3]);
    if (!spread) {
        return fail(error, "afterglow", "OpenGL cannot make a float target of %dx%d", box[2], box[3]);
    }
    tone(set, spread, amount);
    return true;
}
