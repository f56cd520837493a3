#include "cells.h"

#include "arrays.h"
#include "patches.h"

#include <float.h>

#define USUAL_SIDE 2048 /* of all the cells, unless the viewport is larger */
#define LEAST_SIDE 128
#define MARGIN 0.25f /* pixels, for rounding */

/* ---- Boxes on the screen ---- */

ag_gl_bounds ag_gl_no_bounds(void) {
    return (ag_gl_bounds){{FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX}, 0};
}

/* A box in clip space: its centre, and the ways from there to three of its sides. */
typedef struct box {
    vec4 centre, halves[3];
} box;

static inline void to_clip(const ag_gl_pass *p, const float way[3], vec4 clip) {
    vec4 *columns = (vec4 *)p->view_projection;
    glm_vec4_scale(columns[0], way[0], clip);
    glm_vec4_muladds(columns[1], way[1], clip);
    glm_vec4_muladds(columns[2], way[2], clip);
}

/* Takes the record's axes to clip space, turned as vertex.glsl turns them. `sizes` is what scales them. */
static void find_axes(const ag_gl_pass *p, ag_axes kind, int record, vec4 axes[3], float sizes[3]) {
    static const float world[6] = {1, 0, 0, 0, 1, 0};
    const ag_sprite *sprite = &p->list->sprites[record];
    const ag_detail *detail = kind == AG_AXES_DETAIL ? &p->list->details[record] : NULL;
    const float *right = detail ? detail->right : kind == AG_AXES_CAMERA ? p->camera_axes : world;
    const float *up = detail ? detail->up : right + 3;
    vec3 normal;
    glm_vec3_cross((float *)right, (float *)up, normal);
    to_clip(p, right, axes[0]);
    to_clip(p, up, axes[1]);
    to_clip(p, normal, axes[2]);
    if (sprite->rotation != 0) {
        float angle = glm_rad(fmodf(sprite->rotation, 360)), c = cosf(angle), s = sinf(angle);
        for (int i = 0; i < 4; i++) {
            float turned = axes[0][i] * c + axes[1][i] * s;
            axes[1][i] = axes[1][i] * c - axes[0][i] * s;
            axes[0][i] = turned;
        }
    }
    sizes[0] = sprite->size[0];
    sizes[1] = sprite->size[1];
    sizes[2] = detail ? detail->depth : 0;
}

static void add_span(const ag_gl_pass *p, int axis, float low, float high, ag_gl_bounds *bounds) {
    float half = p->target.half_size[axis];
    bounds->least[axis] = glm_min(bounds->least[axis], (low + 1) * half);
    bounds->most[axis] = glm_max(bounds->most[axis], (high + 1) * half);
}

/* One that reaches behind the eye can cover anything, unless it is all behind or all beyond one side. */
static bool may_show(const box *b) {
    unsigned outside = ~0u;
    for (int corner = 0; corner < 8; corner++) {
        vec4 at;
        glm_vec4_copy((float *)b->centre, at);
        for (int i = 0; i < 3; i++)
            glm_vec4_muladds((float *)b->halves[i], corner >> i & 1 ? 1 : -1, at);
        float x = at[0], y = at[1], w = at[3];
        outside &= (unsigned)((w <= 0) | (x < -w) << 1 | (x > w) << 2 | (y < -w) << 3 | (y > w) << 4);
    }
    return !outside;
}

void ag_gl_add_box(const ag_gl_pass *p, ag_axes kind, int record, const float least[3], const float most[3],
                   ag_gl_bounds *bounds) {
    box b;
    float sizes[3];
    find_axes(p, kind, record, b.halves, sizes);
    to_clip(p, p->list->sprites[record].position, b.centre);
    glm_vec4_add(b.centre, (float *)p->view_projection[3], b.centre);
    for (int i = 0; i < 3; i++) {
        float side = (most[i] - least[i]) * sizes[i];
        glm_vec4_muladds(b.halves[i], (least[i] + most[i]) / 2 * sizes[i], b.centre);
        glm_vec4_scale(b.halves[i], side / 2, b.halves[i]);
        bounds->reach = glm_max(bounds->reach, fabsf(side));
    }
    float nearest = b.centre[3] - fabsf(b.halves[0][3]) - fabsf(b.halves[1][3]) - fabsf(b.halves[2][3]);
    if (!(nearest > 0)) {
        for (int axis = 0; axis < 2 && may_show(&b); axis++)
            add_span(p, axis, -1, 1, bounds);
        return;
    }
    /* No corner lies farther from the centre on the screen than it would at the box's nearest depth. */
    for (int axis = 0; axis < 2; axis++) {
        float middle = b.centre[axis] / b.centre[3], half = 0;
        for (int i = 0; i < 3; i++)
            half += fabsf(b.halves[i][axis] - middle * b.halves[i][3]);
        add_span(p, axis, middle - half / nearest, middle + half / nearest, bounds);
    }
}

bool ag_gl_find_patch(const ag_gl_pass *p, const ag_gl_shelves *shelves, const ag_gl_bounds *bounds,
                      ag_gl_patch *patch) {
    for (int axis = 0; axis < 2; axis++) {
        float size = glm_min(2 * p->target.half_size[axis], (float)(axis ? shelves->height : shelves->width));
        float low = bounds->least[axis] - MARGIN, high = bounds->most[axis] + MARGIN;
        if (!(low < high && glm_max(low, 0) < size && high > 0))
            return false;
        patch->to[axis] = (float)(int)glm_max(low, 0);
        patch->to[2 + axis] = (float)((int)glm_min(high, size - 1) + 1);
    }
    return true;
}

/* ---- Handing out ---- */

ag_gl_shelves ag_gl_empty_shelves(ag_gl *gl) {
    const GLint *viewport = ag_gl_find_surface(&gl->guest)->viewport;
    return (ag_gl_shelves){.width = ag_gl_least(ag_gl_most(viewport[2], USUAL_SIDE), gl->max_texture_size),
                           .height = ag_gl_least(ag_gl_most(viewport[3], USUAL_SIDE), gl->max_texture_size)};
}

bool ag_gl_take_cell(ag_gl_shelves *shelves, ag_gl_patch *patch) {
    int width = (int)(patch->to[2] - patch->to[0]), height = (int)(patch->to[3] - patch->to[1]);
    bool opens_shelf = shelves->x + width > shelves->width;
    int x = opens_shelf ? 0 : shelves->x, y = opens_shelf ? shelves->top : shelves->y;
    if (y + height > shelves->height)
        return false;
    patch->from[0] = (float)x;
    patch->from[1] = (float)y;
    patch->from[2] = (float)(x + width);
    patch->from[3] = (float)(y + height);
    shelves->x = x + width;
    shelves->y = y;
    shelves->top = ag_gl_most(shelves->top, y + height);
    return true;
}

/* ---- The target ---- */

static int grow_side(int side, int wanted, int most) {
    int grown = LEAST_SIDE;
    while (grown < wanted)
        grown *= 2;
    return ag_gl_most(side, ag_gl_least(grown, most));
}

static void replace(ag_gl *gl, GLuint *texture, ag_gl_storage storage, GLenum attachment) {
    ag_gl_delete_texture(&gl->guest, *texture);
    *texture = ag_gl_create_canvas(gl, storage, gl->cells.width, gl->cells.height);
    gl->api.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, attachment, GL_TEXTURE_2D, *texture, 0);
}

ag_gl_detour ag_gl_open_cells(ag_gl *gl, bool reversed_depth) {
    ag_gl_cells *cells = &gl->cells;
    const ag_gl_round *round = &gl->round;
    ag_gl_shelves most = ag_gl_empty_shelves(gl);
    if (!cells->framebuffer)
        gl->api.GenFramebuffers(1, &cells->framebuffer);
    ag_gl_detour detour = ag_gl_begin_detour(&gl->guest, cells->framebuffer);
    bool grows = round->width > cells->width || round->height > cells->height;
    if (grows) {
        cells->width = grow_side(cells->width, round->width, most.width);
        cells->height = grow_side(cells->height, round->height, most.height);
        replace(gl, &cells->color, AG_COLOR_CANVAS, GL_COLOR_ATTACHMENT0);
    }
    if (cells->depth ? grows : round->has_depth)
        replace(gl, &cells->depth, AG_DEPTH_CANVAS, GL_DEPTH_ATTACHMENT);
    gl->api.Viewport(0, 0, cells->width, cells->height);
    gl->api.Scissor(0, 0, round->width, round->height);
    gl->api.ClearBufferfv(GL_COLOR, 0, (const GLfloat[]){0, 0, 0, 0});
    if (round->has_depth) {
        ag_gl_set_depth(&gl->guest, true, true, reversed_depth);
        gl->api.ClearBufferfv(GL_DEPTH, 0, (const GLfloat[]){reversed_depth ? 0.0f : 1.0f});
    }
    return detour;
}

void ag_gl_delete_cells(ag_gl *gl) {
    gl->api.DeleteFramebuffers(1, &gl->cells.framebuffer);
    gl->api.DeleteTextures(2, (const GLuint[]){gl->cells.color, gl->cells.depth});
}
