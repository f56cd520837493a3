#include "scene.h"

#include "arrays.h"
#include "assets.h"
#include "failure.h"
#include "patches.h"

#include <math.h>
#include <string.h>

static const char *find_mistake(const ag_gl_scene *scene) {
    float light = 0, length = 0;
    for (int i = 0; i < 3; i++) {
        if (!(scene->light[i] >= 0 && scene->ambient[i] >= 0 && isfinite(scene->light[i] + scene->ambient[i]) &&
              isfinite(scene->to_light[i])))
            return "ag_gl_set_scene: a light's number is not finite, or its colour is negative";
        light += scene->light[i];
        length += fabsf(scene->to_light[i]);
    }
    if (light > 0 && length == 0)
        return "ag_gl_set_scene: there is a `light`, but `to_light` gives it no direction";
    return (unsigned)scene->colors > AG_GL_LINEAR ? "ag_gl_set_scene: `colors` is not an ag_gl_colors" : NULL;
}

bool ag_gl_set_scene(ag_gl *gl, const ag_gl_scene *scene) {
    const char *mistake = scene ? find_mistake(scene) : NULL;
    if (gl && mistake)
        ag_gl_tell_once(gl, AG_ERROR_ARGUMENT, mistake);
    if (!gl || mistake)
        return false;
    gl->scene = scene ? *scene : (ag_gl_scene){0};
    gl->guest.colors = gl->scene.colors;
    return true;
}

/* ---- When to copy ---- */

static bool is_soft(const ag_draw_list *list, const ag_run *run) {
    for (int i = run->first; run->has_finish && i < run->first + run->count; i++)
        if ((run->kind == AG_RUN_STRIPS ? &list->finishes[list->indices[i]] : &list->details[i].finish)->soft > 0)
            return true;
    return false;
}

static const ag_gl_program *snippet_of(const ag_gl *gl, const ag_run *run) {
    static const ag_gl_program none;
    const ag_gl_asset *asset = run->shader.id ? ag_gl_find_asset(gl, run->shader) : NULL;
    return asset ? &asset->snippet.of[AG_RUN_SPRITES][AG_GRADE_USUAL] : &none;
}

bool ag_gl_reads_color(const ag_gl *gl, const ag_run *run) {
    return run->blend == AG_BLEND_DISTORT || snippet_of(gl, run)->reads_color;
}

/* Returns the runs as they are where they need no change, or memory has run out. */
static const ag_run *gather(ag_gl *gl, const ag_run *runs, int count, int at) {
    int next = at;
    while (next < count && ag_gl_reads_color(gl, &runs[next]))
        next++;
    int later = next;
    while (later < count && !ag_gl_reads_color(gl, &runs[later]))
        later++;
    if (later == count || !AG_GL_RESERVE(gl, gl->gathered, count))
        return runs;
    ag_run *to = memcpy(gl->gathered.data, runs, (size_t)next * sizeof *runs);
    int written = next;
    for (int turn = 0; turn < 2; turn++)
        for (int i = next; i < count; i++)
            if (ag_gl_reads_color(gl, &runs[i]) == (turn == 0))
                to[written++] = runs[i];
    return to;
}

ag_gl_schedule ag_gl_schedule_runs(ag_gl *gl, const ag_draw_list *list, const ag_run *first, const ag_run *end) {
    int count = (int)(end - first), at = 0;
    bool any_meets = false;
    for (; at < count && !ag_gl_reads_color(gl, &first[at]); at++)
        any_meets |= first[at].has_finish || first[at].shader.id;
    /* The game's own copy is older than any of these runs. */
    at = at < count && gl->scene.color ? 0 : at;
    first = at < count ? gather(gl, first, count, at) : first;
    ag_gl_schedule found = {first, first + count, at < count ? first + at : NULL, NULL};
    /* The depth is taken as soon as it is final, where a batch ends anyway. */
    const ag_run *settled = first;
    for (const ag_run *run = first; (any_meets || found.color_at) && run < found.end && !found.depth_at; run++) {
        if ((run->blend == AG_BLEND_DISTORT && run->depth_test) || snippet_of(gl, run)->reads_depth ||
            is_soft(list, run))
            found.depth_at = settled;
        settled = run->depth_write ? run + 1 : settled;
    }
    return found;
}

/* ---- Copying ---- */

static void delete_mirror(ag_gl *gl, ag_gl_mirror *mirror) {
    gl->api.DeleteFramebuffers(1, &mirror->framebuffer);
    ag_gl_delete_texture(&gl->guest, mirror->texture);
    *mirror = (ag_gl_mirror){0};
}

void ag_gl_delete_mirrors(ag_gl *gl) {
    delete_mirror(gl, &gl->color_mirror);
    delete_mirror(gl, &gl->depth_mirror);
}

/* True if it is new, and has yet to be attached. */
static bool fit_mirror(ag_gl *gl, ag_gl_mirror *mirror, ag_gl_storage storage, int width, int height) {
    if (mirror->format == storage.format && mirror->width >= width && mirror->height >= height)
        return false;
    width = ag_gl_most(width, mirror->width);
    height = ag_gl_most(height, mirror->height);
    delete_mirror(gl, mirror);
    *mirror = (ag_gl_mirror){0, ag_gl_create_canvas(gl, storage, width, height), storage.format, width, height};
    gl->api.GenFramebuffers(1, &mirror->framebuffer);
    return true;
}

/* It is the draw framebuffer, and becomes the read one too. */
static void attach_mirror(const GladGLContext *api, const ag_gl_mirror *mirror, ag_gl_storage storage, bool is_color) {
    GLenum of_depth = storage.channels == GL_DEPTH_STENCIL ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
    GLenum buffer = is_color ? GL_COLOR_ATTACHMENT0 : GL_NONE;
    api->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, is_color ? buffer : of_depth, GL_TEXTURE_2D, mirror->texture, 0);
    api->BindFramebuffer(GL_READ_FRAMEBUFFER, mirror->framebuffer);
    api->DrawBuffers(1, &buffer);
    api->ReadBuffer(buffer);
}

/* A blit also resolves a multisampled target, but only to the very same rectangle. Returns the texture, or 0. */
static GLuint copy_target(ag_gl *gl, ag_gl_mirror *mirror, ag_gl_storage storage, bool is_color) {
    const GladGLContext *api = &gl->api;
    const GLint *viewport = ag_gl_find_surface(&gl->guest)->viewport;
    int left = ag_gl_most(viewport[0], 0), right = ag_gl_least(viewport[0] + viewport[2], gl->max_texture_size);
    int bottom = ag_gl_most(viewport[1], 0), top = ag_gl_least(viewport[1] + viewport[3], gl->max_texture_size);
    if (!storage.format || right <= left || top <= bottom)
        return 0;
    bool is_new = fit_mirror(gl, mirror, storage, right, top);
    GLint reader = ag_gl_integer(api, GL_READ_FRAMEBUFFER_BINDING), drawn = ag_gl_integer(api, GL_DRAW_BUFFER0);
    ag_gl_detour detour = ag_gl_begin_detour(&gl->guest, mirror->framebuffer);
    if (is_new)
        attach_mirror(api, mirror, storage, is_color);
    api->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)detour.framebuffer);
    GLint read = is_color ? ag_gl_integer(api, GL_READ_BUFFER) : drawn;
    if (read != drawn)
        api->ReadBuffer((GLenum)drawn);
    api->Disable(GL_SCISSOR_TEST);
    api->BlitFramebuffer(left, bottom, right, top, left, bottom, right, top,
                         is_color ? GL_COLOR_BUFFER_BIT : GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    if (read != drawn)
        api->ReadBuffer((GLenum)read);
    api->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)reader);
    ag_gl_end_detour(&gl->guest, &detour);
    gl->stats.scene_copies++;
    return mirror->texture;
}

static GLuint check_lent(ag_gl *gl, GLuint texture) {
    if (!texture || gl->api.IsTexture(texture))
        return texture;
    ag_gl_tell_once(gl, AG_ERROR_GL, "ag_gl_set_scene: `color` or `depth` is not a texture of this GL context");
    return 0;
}

void ag_gl_take_color(ag_gl_pass *p) {
    ag_gl *gl = p->gl;
    p->program = NULL;
    p->scene_color = check_lent(gl, gl->scene.color);
    if (p->scene_color)
        return;
    ag_gl_storage storage = ag_gl_ask_color_storage(&gl->api, gl->guest.profile, p->target.is_linear > 0);
    p->scene_color = copy_target(gl, &gl->color_mirror, storage, true);
    if (!storage.format)
        ag_gl_tell_once(
            gl, AG_ERROR_GL,
            "the target's colour cannot be copied, so what reads it is not drawn; lend a texture with ag_gl_set_scene");
}

void ag_gl_take_depth(ag_gl_pass *p) {
    ag_gl *gl = p->gl;
    p->scene_depth = check_lent(gl, gl->scene.depth);
    if (!p->scene_depth)
        p->scene_depth = copy_target(gl, &gl->depth_mirror, ag_gl_ask_depth_storage(&gl->api), false);
    p->program = NULL;
}
