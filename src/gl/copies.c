#include "copies.h"

#include "assets.h"
#include "cells.h"
#include "geometry.h"
#include "patches.h"
#include "programs.h"

/* Sets all that the group needs to show that texture. False if it cannot be drawn. */
static bool use_group(ag_gl_pass *p, const ag_gl_group *group, const ag_gl_texture *texture, bool tiled) {
    ag_gl *gl = p->gl;
    ag_run run = *group->run;
    if (!texture || !ag_gl_find_asset(gl, run.shader))
        return false;
    ag_gl_grade grade = run.has_finish ? AG_GRADE_FINISHED : tiled ? AG_GRADE_TILED : AG_GRADE_USUAL;
    const ag_gl_program *program = run.shader.id ? ag_gl_piece_program(gl, run.shader, group->form, grade) : NULL;
    ag_gl_set_materials(gl, p->materials, texture, &run, program != NULL);
    program = program ? program : ag_gl_piece_program(gl, (ag_asset){0}, group->form, grade);
    p->program = NULL;
    if (!program)
        return false;

    ag_gl_canvas canvas = {.figure_row_shift = (float)gl->figures.row_shift};
    if (!group->is_direct) {
        canvas.half_size[0] = (float)gl->cells.width / 2;
        canvas.half_size[1] = (float)gl->cells.height / 2;
        canvas.has_cells = 1;
        /* A mesh keeps its nearest surface. Flat pieces keep their order, and leave their depth for the patch. */
        run.blend = AG_BLEND_NORMAL;
        run.depth_write |= run.depth_test || group->mesh.id;
        run.depth_test = group->mesh.id != 0;
    }
    ag_gl_use_state(p, &run, program, run.axes);
    if (group->mesh.id)
        ag_gl_set_overwriting(&gl->guest);
    ag_gl_use_records(p, gl->round.first_record);
    ag_gl_set_integers(p, AG_UNIFORM_RANGE, &(ag_gl_range){0});
    ag_gl_set_floats(p, AG_UNIFORM_CANVAS, &canvas, 1);
    if (group->form == AG_FORM_FIGURE_MESH || group->form == AG_FORM_TRIANGLES)
        ag_gl_bind_unit(&gl->guest, AG_UNIT_FIGURES,
                        (ag_gl_unit){gl->figures.texture, gl->samplers[AG_SAMPLER_NEAREST]});
    return true;
}

static void draw_meshes(ag_gl_pass *p, const ag_gl_group *group) {
    ag_gl *gl = p->gl;
    const ag_gl_geometry *shape = &ag_gl_find_asset(gl, group->mesh)->mesh;
    ag_mesh_part whole = {.index_count = shape->index_count, .texture = group->texture};
    ag_mesh_parts mesh = ag_get_mesh_parts(gl->world, group->mesh, group->texture);
    if (mesh.count == 0)
        mesh = (ag_mesh_parts){&whole, 1};
    ag_gl_use_instances(gl, shape, &gl->pieces, group->first);
    for (const ag_mesh_part *part = mesh.parts; part < mesh.parts + mesh.count; part++) {
        bool tiled = group->tiled || part->wrap[0] != AG_WRAP_REPEAT || part->wrap[1] != AG_WRAP_REPEAT;
        if (!use_group(p, group, ag_gl_find_texture(gl, part->texture), tiled))
            continue;
        ag_gl_set_integers(p, AG_UNIFORM_PART, &(ag_gl_part){.wrap = {(GLint)part->wrap[0], (GLint)part->wrap[1]}});
        gl->api.DrawElementsInstanced(GL_TRIANGLES, part->index_count, GL_UNSIGNED_INT,
                                      (const void *)((size_t)part->first_index * sizeof(uint32_t)), group->count);
        gl->stats.draw_calls++;
    }
}

static void draw_flat(ag_gl_pass *p, const ag_gl_group *group) {
    ag_gl *gl = p->gl;
    const ag_gl_texture *texture =
        group->album ? &gl->albums.data[group->album - 1].texture : ag_gl_find_texture(gl, group->texture);
    if (!use_group(p, group, texture, group->tiled))
        return;
    ag_gl_use_instances(gl, &gl->pieces, &gl->pieces, group->first);
    if (group->form == AG_FORM_TRIANGLES)
        gl->api.DrawArraysInstanced(GL_TRIANGLES, 0, group->most_indices, group->count);
    else
        gl->api.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, group->count);
    gl->stats.draw_calls++;
}

static void fill_cells(ag_gl_pass *p) {
    ag_gl *gl = p->gl;
    const ag_gl_round *round = &gl->round;
    ag_gl_upload_instances(gl, &gl->patches, round->patches.data, round->patches.count);
    ag_gl_detour detour = ag_gl_open_cells(gl, p->list->camera.reversed_depth);
    /* Cells hold colours as they are stored. */
    ag_gl_target target = p->target;
    p->target.is_linear = 0;
    for (const ag_gl_group *group = round->groups.data; group < round->groups.data + round->groups.count; group++)
        if (!group->is_direct)
            (group->mesh.id ? draw_meshes : draw_flat)(p, group);
    p->target = target;
    ag_gl_end_detour(&gl->guest, &detour);
}

static void lay_patches(ag_gl_pass *p, const ag_gl_step *step) {
    ag_gl *gl = p->gl;
    const ag_run *run = step->run;
    ag_gl_set_blend(&gl->guest, ag_gl_blend_of(run));
    ag_gl_set_depth(&gl->guest, run->depth_test, run->depth_write, p->list->camera.reversed_depth);
    ag_gl_patching how = {.color = &(ag_gl_texture){.name = gl->cells.color},
                          .depth = run->depth_test || run->depth_write ? gl->cells.depth : 0,
                          .target = p->target,
                          .mode = ag_gl_mode_of(run, run->axes),
                          .has_finish = run->has_finish};
    const ag_gl_program *program = run->has_finish ? ag_gl_patch_program(gl, how.depth != 0, true) : NULL;
    if (program) {
        ag_gl_use_program(p, program);
        ag_gl_use_records(p, gl->round.first_record);
    }
    ag_gl_draw_patches(gl, &how, step->first, step->count);
}

static void take_steps(ag_gl_pass *p, const ag_run *end) {
    ag_gl_round *round = &p->gl->round;
    for (; round->steps_done < round->steps.count && round->steps.data[round->steps_done].run < end;
         round->steps_done++) {
        const ag_gl_step *step = &round->steps.data[round->steps_done];
        if (step->group < 0)
            lay_patches(p, step);
        else
            draw_flat(p, &round->groups.data[step->group]);
    }
}

const ag_run *ag_gl_find_copies(const ag_draw_list *list, const ag_run *run, const ag_run *end) {
    while (run < end && !ag_gl_has_copies(list, run))
        run++;
    return run;
}

const ag_run *ag_gl_draw_copies(ag_gl_pass *p, const ag_run *run, const ag_run *end) {
    ag_gl *gl = p->gl;
    const ag_gl_round *round = &gl->round;
    while (run < end && ag_gl_has_copies(p->list, run))
        run++;
    take_steps(p, run);
    while (round->next_run < run) {
        ag_gl_plan_round(p, end);
        if (round->steps.count == 0)
            continue;
        ag_gl_upload_instances(gl, &gl->pieces, round->sorted.data, round->pieces.count);
        if (round->patches.count > 0)
            fill_cells(p);
        take_steps(p, run);
    }
    p->program = NULL;
    return run;
}

void ag_gl_delete_copies(ag_gl *gl) {
    ag_gl_delete_cells(gl);
    ag_gl_delete_geometry(gl, &gl->pieces);
    ag_gl_delete_geometry(gl, &gl->patches);
}
