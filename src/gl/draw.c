/* Turns a list's batches into draw calls. */
#include "assets.h"
#include "captures.h"
#include "copies.h"
#include "geometry.h"
#include "mixing.h"
#include "programs.h"
#include "records.h"
#include "scene.h"

#include <math.h>

static const ag_gl_program *choose_program(const ag_gl_pass *p, const ag_run *run, const ag_gl_texture *texture,
                                           ag_shading shading) {
    if (shading == AG_SHADING_FULL || ag_gl_needs_full_shading(texture, run->smooth))
        return ag_gl_full_program(p->gl, (ag_asset){0}, run->kind, p->grade);
    bool is_linear = p->target.is_linear > 0;
    return shading == AG_SHADING_PLAIN && !is_linear ? &p->gl->plain : ag_gl_simple_program(p->gl, is_linear);
}

/* For a batch of runs that are alike. False if they cannot be drawn. */
static bool use_run(ag_gl_pass *p, const ag_run *run, ag_shading shading) {
    ag_gl *gl = p->gl;
    const ag_gl_texture *texture = ag_gl_find_texture(gl, run->texture);
    if (!texture || !ag_gl_find_asset(gl, run->shader))
        return false;
    const ag_gl_program *program = run->shader.id ? ag_gl_full_program(gl, run->shader, run->kind, p->grade) : NULL;
    ag_gl_set_materials(gl, p->materials, texture, run, program != NULL);
    program = program ? program : choose_program(p, run, texture, shading);
    if (!program) {
        p->program = NULL; /* the attempt to build it may have changed GL's */
        return false;
    }
    ag_gl_use_state(p, run, program, run->axes);
    return true;
}

static bool suffice(ag_gl_abilities able, ag_gl_abilities needed) {
    return able.slots >= needed.slots && able.full_shading >= needed.full_shading && able.grade >= needed.grade &&
           (able.full_shading || able.linear_light == needed.linear_light);
}

static void draw_mix(ag_gl_pass *p, const ag_run *run, ag_gl_mix mix) {
    ag_gl *gl = p->gl;
    int choice = 0;
    while (!suffice(ag_gl_mixed_abilities[choice], mix.needs))
        choice++;
    const ag_gl_program *program = ag_gl_mixed_program(gl, choice);
    if (!program)
        return;
    ag_gl_use_state(p, run, program, AG_AXES_CAMERA);
    if (ag_gl_mixed_abilities[choice].slots > 1)
        ag_gl_point_slots(gl, p->program, ag_gl_mixed_abilities[choice].slots, mix.needs.slots);
    ag_gl_use_records(p, 0);
    gl->api.BindVertexArray(gl->mixed_quads.vertex_array);
    ag_gl_upload_corners(gl, mix.quad_count);
    gl->api.DrawElements(GL_TRIANGLES, mix.quad_count * 6, GL_UNSIGNED_INT, NULL);
    gl->stats.draw_calls++;
}

static void draw_strips(const ag_gl_pass *p, int first, int count) {
    ag_gl *gl = p->gl;
    if (p->grade == AG_GRADE_FINISHED && ag_gl_count_finishes(gl, p->list) == 0)
        return;
    if (p->grade == AG_GRADE_FINISHED)
        ag_gl_use_records(p, gl->records.is_uploaded ? gl->records.first : 0);
    if (!gl->strips_uploaded)
        ag_gl_upload_strips(gl, p->list);
    gl->api.DrawElements(GL_TRIANGLES, count, GL_UNSIGNED_INT, (const void *)((size_t)first * sizeof(uint32_t)));
    gl->stats.draw_calls++;
}

/* Which sides of a mesh's records a draw call covers. Without depth writes, its far side must go before its near side.
 */
typedef enum sides {
    FAR_SIDE,
    NEAR_SIDE,
    BOTH_SIDES
} sides;

/* Sprites, or with a `part`, that of each instance of the bound mesh. */
static void draw_records(const ag_gl_pass *p, int first, int count, const ag_mesh_part *part, int instances_each) {
    ag_gl *gl = p->gl;
    for (int end = first + count; first < end; first += count) {
        count = ag_gl_use_records(p, first);
        count = count < end - first ? count : end - first;
        int instances = (count - 1) / AG_QUADS_PER_INSTANCE + 1, quads = (count - 1) / instances + 1;
        ag_gl_set_integers(p, AG_UNIFORM_RANGE,
                           &(ag_gl_range){.first_record = first - gl->records.first,
                                          .record_count = count,
                                          .quads_per_instance = quads});
        if (part)
            gl->api.DrawElementsInstanced(GL_TRIANGLES, part->index_count, GL_UNSIGNED_INT,
                                          (const void *)((size_t)part->first_index * sizeof(uint32_t)),
                                          count * instances_each);
        else
            gl->api.DrawElementsInstanced(GL_TRIANGLES, quads * 6, GL_UNSIGNED_SHORT, NULL, instances);
        gl->stats.draw_calls++;
    }
}

static void draw_parts(ag_gl_pass *p, const ag_run *run, ag_mesh_parts mesh, int first, int count, sides drawn) {
    for (const ag_mesh_part *part = mesh.parts; part < mesh.parts + mesh.count; part++) {
        ag_run painted = *run;
        painted.texture = part->texture;
        if (!use_run(p, &painted, AG_SHADING_FULL))
            continue;
        ag_gl_set_integers(
            p, AG_UNIFORM_PART,
            &(ag_gl_part){.wrap = {(GLint)part->wrap[0], (GLint)part->wrap[1]},
                          .first_side = run->front_only ? AG_NEAR_SIDES_ONLY : drawn == NEAR_SIDE,
                          .winding = p->is_mirrored != ag_gl_front_is_clockwise(&p->gl->guest) ? -1 : 1});
        draw_records(p, first, count, part, drawn == BOTH_SIDES && !run->depth_write && !run->front_only ? 2 : 1);
    }
}

/* Solids and light look the same in whatever order they are drawn. */
static bool needs_order(const ag_run *runs, int run_count) {
    bool needs = false;
    for (int i = 0; i < run_count; i++)
        needs |= !runs[i].depth_write && runs[i].blend != AG_BLEND_ADDITIVE;
    return needs;
}

static void draw_meshes(ag_gl_pass *p, const ag_run *run, ag_batch batch) {
    const ag_gl_asset *asset = ag_gl_find_asset(p->gl, run->mesh);
    if (!asset || !asset->mesh.index_count)
        return;
    ag_mesh_part whole = {.index_count = asset->mesh.index_count, .texture = run->texture};
    ag_mesh_parts mesh = ag_get_mesh_parts(p->gl->world, run->mesh, run->texture);
    if (mesh.count == 0)
        mesh = (ag_mesh_parts){&whole, 1};
    for (int i = 0; i < mesh.count && p->grade == AG_GRADE_USUAL; i++)
        if (mesh.parts[i].wrap[0] != AG_WRAP_REPEAT || mesh.parts[i].wrap[1] != AG_WRAP_REPEAT)
            p->grade = AG_GRADE_TILED;
    p->gl->api.BindVertexArray(asset->mesh.vertex_array);
    if (mesh.count == 1 || !needs_order(run, batch.run_count)) {
        draw_parts(p, run, mesh, run->first, batch.count, BOTH_SIDES);
        return;
    }
    for (int record = run->first; record < run->first + batch.count; record++) {
        if (!run->front_only)
            draw_parts(p, run, mesh, record, 1, FAR_SIDE);
        draw_parts(p, run, mesh, record, 1, NEAR_SIDE);
    }
}

/* `run` is the batch's first. */
static void draw_batch(ag_gl_pass *p, const ag_run *run, ag_batch batch) {
    if (batch.count == 0)
        return;
    p->grade = ag_gl_grade_of(p->list, run, batch.count);
    if (run->kind == AG_RUN_MESHES) {
        draw_meshes(p, run, batch);
    } else if (use_run(p, run, batch.shading)) {
        p->gl->api.BindVertexArray(run->kind == AG_RUN_STRIPS ? p->gl->strips.vertex_array : p->gl->quads.vertex_array);
        if (run->kind == AG_RUN_STRIPS)
            draw_strips(p, run->first, batch.count);
        else
            draw_records(p, run->first, batch.count, NULL, 1);
    }
}

static void draw_batches(ag_gl_pass *p, const ag_run *run, const ag_run *end) {
    while (run < end) {
        ag_batch batch = ag_find_batch(run, (int)(end - run), AG_SPLIT_RECORDS);
        ag_gl_mix mix = ag_gl_mix_runs(p->gl, p->list, run, end, batch, p->materials);
        if (mix.run_count > 0)
            draw_mix(p, run, mix);
        else
            draw_batch(p, run, batch);
        run += mix.run_count > 0 ? mix.run_count : batch.run_count;
    }
}

static void draw_stretch(ag_gl_pass *p, const ag_run *run, const ag_run *end) {
    ag_gl_begin_round(p->gl, run);
    while (run < end) {
        const ag_run *copies = ag_gl_find_copies(p->list, run, end);
        draw_batches(p, run, copies);
        run = copies < end ? ag_gl_draw_copies(p, copies, end) : end;
    }
}

static void draw_runs(ag_gl *gl, const ag_draw_list *list, const ag_run *first, const ag_run *end) {
    ag_gl_materials materials;
    ag_gl_pass p = {.gl = gl, .list = list, .materials = &materials};
    ag_gl_read_camera(&p);
    ag_gl_schedule due = ag_gl_schedule_runs(gl, list, first, end);
    for (const ag_run *run = due.first, *stop; run < due.end; run = stop) {
        if (run == due.depth_at)
            ag_gl_take_depth(&p);
        if (run == due.color_at) {
            ag_gl_take_color(&p);
            while (!p.scene_color && run < due.end && ag_gl_reads_color(gl, run))
                run++;
        }
        stop = due.depth_at && due.depth_at > run ? due.depth_at : due.end;
        stop = due.color_at && due.color_at > run && due.color_at < stop ? due.color_at : stop;
        draw_stretch(&p, run, stop);
    }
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
    bool is_new = list->serial != gl->serial;
    if (is_new)
        gl->stats = (ag_gl_stats){0};
    /* What goes up depends on the runs, and the game's copy of a list may have others. */
    if (list->serial != gl->serial || list->runs != gl->runs || list->run_count != gl->run_count) {
        gl->serial = list->serial;
        gl->runs = list->runs;
        gl->run_count = list->run_count;
        gl->records.is_uploaded = gl->strips_uploaded = false;
        gl->mixes_strips = ag_gl_may_mix_strips(gl, list);
    }
    int first = runs_below(list, from), end = runs_below(list, to);
    bool has_captures = is_new && (list->capture_count > 0 || gl->albums.count > 0);
    if (first >= end && !has_captures)
        return;
    ag_gl_enter(&gl->guest);
    if (has_captures)
        ag_gl_hold_captures(gl, list);
    if (first < end)
        draw_runs(gl, list, list->runs + first, list->runs + end);
    ag_gl_leave(&gl->guest);
}

void ag_gl_draw(ag_gl *gl, const ag_draw_list *list) {
    ag_gl_draw_orders(gl, list, -INFINITY, INFINITY);
}
