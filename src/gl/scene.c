#include "scene.h"

#include "arrays.h"
#include "assets.h"
#include "patches.h"

#include <math.h>
#include <string.h>

#define BRIGHTEST 60000.0f /* a half float holds little more */

void ag_gl_set_scene(ag_gl *gl, const ag_gl_scene *scene) {
    if (!gl)
        return;
    gl->scene = scene ? *scene : (ag_gl_scene){0};
    gl->guest.colors = gl->scene.colors;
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

static bool distorts(const ag_run *run) {
    return run->blend == AG_BLEND_DISTORT;
}

/* Returns the runs as they are where they need no change, or memory has run out. */
static const ag_run *gather(ag_gl *gl, const ag_run *runs, int count, int at) {
    int next = at;
    while (next < count && distorts(&runs[next]))
        next++;
    int later = next;
    while (later < count && !distorts(&runs[later]))
        later++;
    if (later == count || !AG_GL_RESERVE(gl, gl->gathered, count))
        return runs;
    ag_run *to = memcpy(gl->gathered.data, runs, (size_t)next * sizeof *runs);
    int written = next;
    for (int turn = 0; turn < 2; turn++)
        for (int i = next; i < count; i++)
            if (distorts(&runs[i]) == (turn == 0))
                to[written++] = runs[i];
    return to;
}

ag_gl_schedule ag_gl_schedule_runs(ag_gl *gl, const ag_draw_list *list, const ag_run *first, const ag_run *end) {
    int count = (int)(end - first), at = 0;
    bool any_meets = false;
    for (; at < count && !distorts(&first[at]) && !snippet_of(gl, &first[at])->reads_color; at++)
        any_meets |= first[at].has_finish || first[at].shader.id;
    first = at < count ? gather(gl, first, count, at) : first;
    ag_gl_schedule found = {first, first + count, at < count ? first + at : NULL, NULL};
    /* The depth is taken as soon as it is final, where a batch ends anyway. */
    const ag_run *settled = first;
    for (const ag_run *run = first; (any_meets || found.color_at) && run < found.end && !found.depth_at; run++) {
        if ((distorts(run) && run->depth_test) || snippet_of(gl, run)->reads_depth || is_soft(list, run))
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

void ag_gl_take_color(ag_gl_pass *p) {
    ag_gl *gl = p->gl;
    p->scene_color = gl->scene.color;
    if (!p->scene_color)
        p->scene_color = copy_target(
            gl, &gl->color_mirror, ag_gl_ask_color_storage(&gl->api, gl->guest.profile, p->target.is_linear > 0), true);
    p->program = NULL;
}

void ag_gl_take_depth(ag_gl_pass *p) {
    ag_gl *gl = p->gl;
    p->scene_depth = gl->scene.depth;
    if (!p->scene_depth)
        p->scene_depth = copy_target(gl, &gl->depth_mirror, ag_gl_ask_depth_storage(&gl->api), false);
    p->program = NULL;
}

/* ---- What shaders are told ---- */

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

static void describe_lens(ag_gl_pass *p) {
    ag_gl_meeting *meeting = &p->meeting;
    const GLint *viewport = ag_gl_find_surface(&p->gl->guest)->viewport;
    mat4 projection, inverse;
    float line[2];
    memcpy(projection, p->list->camera.projection, sizeof projection);
    glm_mat4_inv(projection, inverse);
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
    meeting->lens.has_perspective = projection[2][3] != 0;
    for (int i = 0; i < 2; i++) {
        /* An array inside a struct lacks the alignment that cglm's four-wide code needs. */
        const float *row = i ? meeting->divisor : meeting->dividend;
        line[i] = row[0] * nearest[0] + row[1] * nearest[1] + row[2] * nearest[2] + row[3];
    }
    meeting->lens.near_plane = line[1] > 0 ? line[0] / line[1] : 0;
}

/* What is negative or not a number counts as black. */
static void describe_light(ag_gl_pass *p) {
    ag_gl_meeting *meeting = &p->meeting;
    const ag_gl_scene *given = &p->gl->scene;
    float sum = 0, length = hypotf(hypotf(given->to_light[0], given->to_light[1]), given->to_light[2]);
    for (int i = 0; i < 3; i++) {
        meeting->sun.to_light[i] = length > 0 && length < INFINITY ? given->to_light[i] / length : 0;
        sum += meeting->light[i] = fminf(fmaxf(given->light[i], 0), BRIGHTEST);
        sum += meeting->ambient[i] = fminf(fmaxf(given->ambient[i], 0), BRIGHTEST);
    }
    for (int i = 0; i < 3 && sum == 0; i++)
        meeting->ambient[i] = 1;
    meeting->sun.handedness = p->is_mirrored ? -1 : 1;
}

void ag_gl_use_scene(ag_gl_pass *p) {
    ag_gl *gl = p->gl;
    if (!p->knows_meeting) {
        describe_lens(p);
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
