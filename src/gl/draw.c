/* Turns a list's runs into draw calls. */
#include "renderer.h"

#include <cglm/mat4.h>
#include <math.h>
#include <string.h>

/* One call of ag_gl_draw_orders: what its runs share, and what GL was last told. */
typedef struct pass {
    ag_gl *gl;
    const ag_draw_list *list;
    mat4 view_projection;
    vec4 eye;
    float target[4], camera_axes[6];
    bool srgb;
    const ag_gl_program *program;
    const ag_run *previous;
} pass;

static void read_camera(pass *p) {
    mat4 view, projection, to_world;
    memcpy(view, p->list->camera.view, sizeof view);
    memcpy(projection, p->list->camera.projection, sizeof projection);
    glm_mat4_mul(projection, view, p->view_projection);
    glm_mat4_inv(view, to_world);
    glm_vec3_normalize_to(to_world[0], p->camera_axes);
    glm_vec3_normalize_to(to_world[1], p->camera_axes + 3);
    glm_vec4_copy(to_world[projection[2][3] == 0 ? 2 : 3], p->eye);

    const GladGLContext *api = &p->gl->api;
    GLint viewport[4];
    api->GetIntegerv(GL_VIEWPORT, viewport);
    float turn = glm_mat4_det(view) * (projection[0][0] * projection[1][1] - projection[0][1] * projection[1][0]);
    bool mirrored = (turn < 0) != (ag_gl_integer(api, GL_FRONT_FACE) == GL_CW);
    p->srgb = ag_gl_target_is_srgb(api, p->gl->profile);
    p->target[0] = (float)viewport[2] / 2;
    p->target[1] = (float)viewport[3] / 2;
    p->target[2] = p->srgb;
    p->target[3] = mirrored ? -1 : 1;
}

static bool blends_normally(const ag_run *run) {
    return run->blend == AG_BLEND_NORMAL || run->blend == AG_BLEND_ADDITIVE;
}

static bool same_blend(const ag_run *a, const ag_run *b) {
    return a->blend == b->blend || (blends_normally(a) && blends_normally(b));
}

static bool same_depth(const ag_run *a, const ag_run *b) {
    return a->depth_test == b->depth_test && a->depth_write == b->depth_write;
}

static bool same_texture(const ag_run *a, const ag_run *b) {
    return a->texture.id == b->texture.id && (a->smooth == b->smooth || !a->texture.id);
}

static bool same_state(const ag_run *a, const ag_run *b) {
    return a->kind == b->kind && a->axes == b->axes && a->mesh.id == b->mesh.id && a->shader.id == b->shader.id &&
           a->shader_texture.id == b->shader_texture.id && same_texture(a, b) && same_blend(a, b) && same_depth(a, b);
}

static const ag_gl_program *choose_program(const pass *p, const ag_run *run, const ag_gl_texture *texture,
                                           const ag_gl_programs *snippet, bool plain) {
    if (snippet->of[run->kind].name)
        return &snippet->of[run->kind];
    bool one_lookup = !texture->srgb && !(texture->straight && run->smooth);
    bool ordinary = run->kind == AG_RUN_SPRITES && run->axes != AG_AXES_DETAIL && !run->depth_write && !p->srgb;
    return !one_lookup || !ordinary ? &p->gl->full.of[run->kind] : plain ? &p->gl->plain : &p->gl->simple;
}

static void use_program(pass *p, const ag_gl_program *program) {
    const GladGLContext *api = &p->gl->api;
    p->program = program;
    api->UseProgram(program->name);
    api->UniformMatrix4fv(program->uniforms[AG_UNIFORM_VIEW_PROJECTION], 1, GL_FALSE, (float *)p->view_projection);
    api->Uniform4fv(program->uniforms[AG_UNIFORM_TARGET], 1, p->target);
    api->Uniform4fv(program->uniforms[AG_UNIFORM_EYE], 1, p->eye);
}

static void bind_texture(const ag_gl *gl, GLuint unit, GLuint texture, int sampler) {
    gl->api.ActiveTexture(GL_TEXTURE0 + unit);
    gl->api.BindTexture(GL_TEXTURE_2D, texture);
    gl->api.BindSampler(unit, gl->samplers[sampler]);
}

static void set_format(const pass *p, ag_gl_uniform uniform, const ag_gl_texture *texture, bool smooth) {
    p->gl->api.Uniform4f(p->program->uniforms[uniform], texture->straight, texture->bottom_up, texture->srgb, smooth);
}

static void use_texture(const pass *p, const ag_gl_texture *texture, bool smooth) {
    /* The game's textures may lack mipmaps. Past a level of odd size, texels straddle the frames of an atlas. */
    bool mipmaps = smooth && texture->owned;
    int even_levels = 0;
    while (mipmaps && ((texture->width | texture->height) >> even_levels & 1) == 0)
        even_levels++;
    int filtered = mipmaps ? AG_SAMPLER_MIPMAPS : AG_SAMPLER_LINEAR;
    bind_texture(p->gl, AG_UNIT_TEXTURE, texture->name, smooth ? filtered : AG_SAMPLER_NEAREST);
    p->gl->api.Uniform4f(p->program->uniforms[AG_UNIFORM_IMAGE], (float)texture->width, (float)texture->height,
                         mipmaps ? 16 : 0, (float)even_levels);
    set_format(p, AG_UNIFORM_FORMAT, texture, smooth);
}

static const ag_gl_texture *texture_or_white(const ag_gl *gl, const ag_gl_asset *asset) {
    return asset && asset->texture.name ? &asset->texture : &gl->white;
}

/* False if the run cannot be drawn. */
static bool use_state(pass *p, const ag_run *run, bool plain) {
    static const float world_axes[6] = {1, 0, 0, 0, 1, 0};
    const ag_gl *gl = p->gl;
    const ag_gl_asset *picture = ag_gl_find_asset(gl, run->texture), *shader = ag_gl_find_asset(gl, run->shader);
    if (!picture || !shader)
        return false;
    const ag_gl_texture *texture = texture_or_white(gl, picture);
    const ag_gl_program *program = choose_program(p, run, texture, &shader->snippet, plain);
    bool new_program = program != p->program;
    if (new_program)
        use_program(p, program);
    if (new_program || !same_texture(run, p->previous))
        use_texture(p, texture, run->smooth && texture != &gl->white);
    if (run->shader.id) {
        const ag_gl_texture *second = texture_or_white(gl, ag_gl_find_asset(gl, run->shader_texture));
        bind_texture(gl, AG_UNIT_SECOND, second->name, AG_SAMPLER_NEAREST);
        set_format(p, AG_UNIFORM_SECOND_FORMAT, second, true);
    }
    if (!p->previous || !same_blend(run, p->previous))
        ag_gl_set_blend(&gl->api, run->blend);
    if (!p->previous || !same_depth(run, p->previous))
        ag_gl_set_depth(&gl->api, run->depth_test, run->depth_write, p->list->camera.reversed_depth);
    gl->api.Uniform4i(program->uniforms[AG_UNIFORM_MODE], run->axes == AG_AXES_DETAIL, blends_normally(run),
                      run->depth_write, 0);
    gl->api.UniformMatrix2x3fv(program->uniforms[AG_UNIFORM_AXES], 1, GL_FALSE,
                               run->axes == AG_AXES_CAMERA ? p->camera_axes : world_axes);
    p->previous = run;
    return true;
}

static void draw_strips(const pass *p, int first, int count) {
    ag_gl *gl = p->gl;
    gl->api.BindVertexArray(gl->strips.vertex_array);
    if (!gl->strips_uploaded)
        ag_gl_upload_strips(gl, p->list);
    gl->api.DrawElements(GL_TRIANGLES, count, GL_UNSIGNED_INT, (const void *)((size_t)first * sizeof(uint32_t)));
    gl->stats.draw_calls++;
}

/* Sprites, or with a `mesh`, its instances. */
static void draw_records(const pass *p, const ag_run *run, int count, const ag_gl_geometry *mesh) {
    ag_gl *gl = p->gl;
    gl->api.BindVertexArray(mesh ? mesh->vertex_array : gl->quads.vertex_array);
    for (int first = run->first, end = first + count; first < end; first += count) {
        count = ag_gl_upload_records(gl, p->list, first);
        count = count < end - first ? count : end - first;
        int instances = (count - 1) / AG_QUADS_PER_INSTANCE + 1, quads = (count - 1) / instances + 1;
        gl->api.Uniform4i(p->program->uniforms[AG_UNIFORM_RANGE], first - gl->page_first, count, quads, gl->row_shift);
        if (mesh)
            gl->api.DrawElementsInstanced(GL_TRIANGLES, mesh->index_count, GL_UNSIGNED_INT, NULL,
                                          run->depth_write ? count : count * 2);
        else
            gl->api.DrawElementsInstanced(GL_TRIANGLES, quads * 6, GL_UNSIGNED_SHORT, NULL, instances);
        gl->stats.draw_calls++;
    }
}

/* Draws `count` items from the run's first on, with its state. `plain` says that they all are. */
static void draw_batch(pass *p, const ag_run *run, int count, bool plain) {
    const ag_gl_asset *mesh = run->kind == AG_RUN_MESHES ? ag_gl_find_asset(p->gl, run->mesh) : NULL;
    if (count == 0 || (run->kind == AG_RUN_MESHES && !(mesh && mesh->mesh.index_count)) || !use_state(p, run, plain))
        return;
    if (run->kind == AG_RUN_STRIPS)
        draw_strips(p, run->first, count);
    else
        draw_records(p, run, count, mesh ? &mesh->mesh : NULL);
}

static void draw_runs(ag_gl *gl, const ag_draw_list *list, const ag_run *run, const ag_run *end) {
    ag_gl_bindings bindings;
    ag_gl_pipeline pipeline;
    ag_gl_borrow_bindings(&gl->api, gl->profile, &bindings);
    ag_gl_borrow_pipeline(&gl->api, gl->profile, &pipeline);
    pass p = {.gl = gl, .list = list};
    read_camera(&p);
    bind_texture(gl, AG_UNIT_SPRITES, gl->sprites.texture, AG_SAMPLER_NEAREST);
    bind_texture(gl, AG_UNIT_DETAILS, gl->details.texture, AG_SAMPLER_NEAREST);
    while (run < end) {
        const ag_run *lead = run;
        int count = 0;
        bool plain = true;
        do {
            plain &= run->plain;
            count += run++->count;
        } while (run < end && run->first == lead->first + count && same_state(lead, run));
        draw_batch(&p, lead, count, plain);
    }
    ag_gl_return_pipeline(&gl->api, gl->profile, &pipeline);
    ag_gl_return_bindings(&gl->api, gl->profile, &bindings);
}

/* The number of runs with an order below `order`. */
static int runs_below(const ag_draw_list *list, float order) {
    int low = 0, high = list->run_count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (list->runs[middle].order < order)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void ag_gl_draw_orders(ag_gl *gl, const ag_draw_list *list, float from, float to) {
    if (!gl || !list)
        return;
    ag_gl_sync_assets(gl);
    if (list->serial != gl->serial) {
        gl->serial = list->serial;
        gl->page_first = gl->page_end = 0;
        gl->strips_uploaded = false;
        gl->stats = (ag_gl_stats){0};
    }
    int first = runs_below(list, from), end = runs_below(list, to);
    if (first < end)
        draw_runs(gl, list, list->runs + first, list->runs + end);
}

void ag_gl_draw(ag_gl *gl, const ag_draw_list *list) {
    ag_gl_draw_orders(gl, list, -INFINITY, INFINITY);
}
