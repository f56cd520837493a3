#include "round.h"

#include "arrays.h"
#include "assets.h"
#include "captures.h"
#include "cells.h"
#include "pictures.h"
#include "records.h"

/* A copy of a character that stands still lies exactly on it. Set back by this share of its size, it stays hidden. */
#define SETBACK 0.002f

/* How many times as long as another a triangle piece of its group may be, since all are drawn as the longest. */
#define MOST_WASTE 4

typedef struct place {
    const ag_run *run;
    int record;
} place;

typedef struct planner {
    const ag_gl_pass *p;
    ag_gl *gl;
    const ag_draw_list *list;
    const ag_run *end;
    int page_end; /* of the records that the round can read */
    ag_gl_shelves shelves;
    bool follows_step; /* nothing else is drawn between the last step and the copy in hand */
    int latest_group;

    /* Of the copy in hand. */
    ag_gl_piece piece;  /* what all its pieces share */
    int earliest_group; /* so that flat pieces keep their order */
} planner;

static int copy_number(const ag_sprite *sprite) {
    return sprite->paint.rim | sprite->paint.shade << 8;
}

bool ag_gl_shows_overlaps(const ag_draw_list *list, const ag_run *run) {
    for (const ag_sprite *sprite = list->sprites + run->first; sprite < list->sprites + run->first + run->count;
         sprite++)
        if (copy_number(sprite) && (sprite->paint.color[3] < 255 || sprite->paint.additive ||
                                    run->blend != AG_BLEND_NORMAL || run->has_finish))
            return true;
    return false;
}

static bool composite_alike(const ag_run *a, const ag_run *b) {
    return ag_gl_blend_of(a) == ag_gl_blend_of(b) && a->depth_test == b->depth_test &&
           a->depth_write == b->depth_write && a->has_finish == b->has_finish;
}

/* ---- Groups ---- */

static bool can_share(const ag_gl_group *a, const ag_gl_group *b) {
    const ag_run *x = a->run, *y = b->run;
    return a->texture.id == b->texture.id && a->mesh.id == b->mesh.id && a->form == b->form && a->album == b->album &&
           a->is_direct == b->is_direct && a->most_indices <= b->most_indices * (int64_t)MOST_WASTE &&
           b->most_indices <= a->most_indices * (int64_t)MOST_WASTE &&
           (x == y ||
            (x->shader.id == y->shader.id && x->shader_texture.id == y->shader_texture.id && x->smooth == y->smooth &&
             x->axes == y->axes && x->has_finish == y->has_finish && x->normal_map.id == y->normal_map.id &&
             x->depth_test == y->depth_test && x->depth_write == y->depth_write));
}

/* Cells do not overlap, so a piece may join any group that is drawn no sooner than its copy's last. */
static int find_group(planner *plan, const ag_gl_group *wanted) {
    ag_gl_round *round = &plan->gl->round;
    int found = plan->latest_group;
    if (found >= plan->earliest_group && found < round->groups.count && can_share(&round->groups.data[found], wanted))
        return found;
    for (found = plan->earliest_group; found < round->groups.count; found++)
        if (can_share(&round->groups.data[found], wanted))
            return found;
    ag_gl_group *group = AG_GL_PUSH(plan->gl, round->groups);
    if (group)
        *group = *wanted;
    return group ? found : -1;
}

static void add_piece(planner *plan, const ag_gl_group *wanted, int record, int start, int count, int bone) {
    ag_gl_round *round = &plan->gl->round;
    int number = find_group(plan, wanted);
    ag_gl_grouped *added = number >= 0 ? AG_GL_PUSH(plan->gl, round->pieces) : NULL;
    if (!added)
        return;
    *added = (ag_gl_grouped){plan->piece, number};
    added->piece.record = record - plan->gl->records.first;
    added->piece.start = start;
    added->piece.count = count;
    added->piece.bone = bone;
    ag_gl_group *group = &round->groups.data[number];
    const float *tiles = wanted->run->axes == AG_AXES_DETAIL ? plan->list->details[record].tiles : NULL;
    group->count++;
    group->most_indices = ag_gl_most(group->most_indices, wanted->most_indices);
    group->tiled |= tiles && (tiles[0] != 0 || tiles[1] != 0);
    plan->latest_group = number;
    if (!wanted->mesh.id)
        plan->earliest_group = number;
    round->has_depth |= !wanted->is_direct && (wanted->mesh.id || wanted->run->depth_test || wanted->run->depth_write);
}

/* ---- The pieces of each form ---- */

static void add_meshes(planner *plan, place at, const ag_figure *figure, const ag_gl_held *held) {
    for (const ag_figure_mesh *mesh = figure->meshes; mesh < figure->meshes + figure->mesh_count; mesh++) {
        const ag_gl_asset *asset = ag_gl_find_asset(plan->gl, mesh->mesh);
        if (!asset || !asset->mesh.index_count)
            continue;
        ag_gl_group group = {.run = at.run,
                             .form = AG_FORM_FIGURE_MESH,
                             .texture = at.run->texture.id ? at.run->texture : mesh->texture,
                             .mesh = mesh->mesh};
        int bone = asset->mesh.skin_buffer ? AG_SKINNED : ag_gl_most(mesh->bone, AG_NO_BONE);
        add_piece(plan, &group, at.record, held->first * 4, figure->bone_count, bone);
    }
}

/* Neighbouring batches of one texture are one piece. */
static void add_triangles(planner *plan, place at, const ag_figure *figure, const ag_gl_held *held) {
    const ag_figure_batch *batch = figure->batches, *end = batch + figure->batch_count;
    for (int start = held->first * 4, count; batch < end; start += count) {
        ag_asset texture = batch->texture;
        count = held->index_count;
        for (batch = count ? end : batch; batch < end && batch->texture.id == texture.id; batch++)
            count += batch->index_count;
        ag_gl_group group = {.run = at.run,
                             .form = AG_FORM_TRIANGLES,
                             .texture = at.run->texture.id ? at.run->texture : texture,
                             .most_indices = count};
        if (count > 0)
            add_piece(plan, &group, at.record, start, count, AG_NO_BONE);
    }
}

static void add_picture(planner *plan, place at, const ag_gl_held *held, bool is_direct) {
    int x, y;
    ag_gl_find_picture(plan->gl, held, &x, &y);
    ag_gl_group group = {.run = at.run, .form = AG_FORM_PICTURE, .album = held->album, .is_direct = is_direct};
    add_piece(plan, &group, at.record, x | y << 16, held->width | held->height << 16, AG_NO_BONE);
}

static const ag_gl_held *held_at(const planner *plan, place at) {
    bool is_capture = at.run->kind == AG_RUN_CAPTURES;
    return is_capture ? ag_gl_find_held(plan->gl, plan->list, plan->list->details[at.record].capture) : NULL;
}

static const ag_capture *capture_of(const planner *plan, const ag_gl_held *held) {
    return &plan->list->captures[held - plan->gl->held.data];
}

static void add_pieces(planner *plan, place at) {
    const ag_gl_held *held = held_at(plan, at);
    if (at.run->kind != AG_RUN_CAPTURES) {
        bool is_mesh = at.run->kind == AG_RUN_MESHES;
        ag_gl_group group = {.run = at.run,
                             .form = is_mesh ? AG_FORM_MESH : AG_FORM_SPRITE,
                             .texture = at.run->texture,
                             .mesh = is_mesh ? at.run->mesh : (ag_asset){0}};
        add_piece(plan, &group, at.record, 0, 0, AG_NO_BONE);
    } else if (held && held->album) {
        add_picture(plan, at, held, false);
    } else if (held) {
        const ag_figure *figure = &capture_of(plan, held)->figure;
        (figure->mesh_count > 0 ? add_meshes : add_triangles)(plan, at, figure, held);
    }
}

/* ---- Copies ---- */

/* Returns whether the record is a mesh or has meshes. */
static bool add_bounds(const planner *plan, place at, ag_gl_bounds *bounds) {
    static const float quad[2][3] = {{-0.5f, -0.5f, 0}, {0.5f, 0.5f, 0}};
    const ag_gl_held *held = held_at(plan, at);
    if (at.run->kind == AG_RUN_MESHES) {
        const ag_gl_asset *asset = ag_gl_find_asset(plan->gl, at.run->mesh);
        if (asset && asset->mesh.index_count)
            ag_gl_add_box(plan->p, at.run->axes, at.record, asset->mesh.least, asset->mesh.most, bounds);
        return true;
    }
    if (held && !held->album) {
        const ag_capture *capture = capture_of(plan, held);
        ag_gl_add_box(plan->p, at.run->axes, at.record, capture->least, capture->most, bounds);
        return capture->figure.mesh_count > 0;
    }
    if (held || at.run->kind == AG_RUN_SPRITES)
        ag_gl_add_box(plan->p, at.run->axes, at.record, quad[0], quad[1], bounds);
    return false;
}

static int end_of(const ag_run *run) {
    return run->first + run->count;
}

/* 0 unless the record is a sprite or a picture that may be one of several parts. */
static int number_at(const planner *plan, place at) {
    if (!at.run->has_parts || at.run->kind == AG_RUN_MESHES)
        return 0;
    const ag_gl_held *held = held_at(plan, at);
    return held && !held->album ? 0 : copy_number(&plan->list->sprites[at.record]);
}

/* Moves to the copy's next part, if it has one. */
static bool next_part(const planner *plan, place *at) {
    int number = number_at(plan, *at);
    place next = {at->run, at->record + 1};
    if (!number || next.record == plan->page_end)
        return false;
    if (next.record == end_of(at->run) &&
        (++next.run == plan->end || next.run->count <= 0 || next.run->first != next.record ||
         next.run->element != at->run->element || !ag_gl_has_copies(plan->list, next.run)))
        return false;
    if (number_at(plan, next) != number)
        return false;
    *at = next;
    return true;
}

/* The last step, if the copy can join it. */
static ag_gl_step *open_step(const planner *plan, const ag_run *run) {
    ag_gl_round *round = &plan->gl->round;
    ag_gl_step *last = plan->follows_step ? &round->steps.data[round->steps.count - 1] : NULL;
    return last && composite_alike(last->run, run) ? last : NULL;
}

static void add_step(planner *plan, ag_gl_step step) {
    ag_gl_step *added = AG_GL_PUSH(plan->gl, plan->gl->round.steps);
    if (added)
        *added = step;
    plan->follows_step = added != NULL;
}

static void add_patch(planner *plan, const ag_run *run, const ag_gl_patch *patch) {
    ag_gl_round *round = &plan->gl->round;
    ag_gl_patch *added = AG_GL_PUSH(plan->gl, round->patches);
    ag_gl_step *step = open_step(plan, run);
    if (!added)
        return;
    *added = *patch;
    round->width = ag_gl_most(round->width, plan->shelves.x);
    round->height = plan->shelves.top;
    if (step && step->group < 0)
        step->count++;
    else
        add_step(plan, (ag_gl_step){run, -1, round->patches.count - 1, 1});
}

static void add_whole_picture(planner *plan, place at, const ag_gl_held *held) {
    const ag_gl_round *round = &plan->gl->round;
    const ag_gl_step *step = open_step(plan, at.run);
    int groups = round->groups.count;
    plan->earliest_group = step && step->group == groups - 1 && groups > 0 ? step->group : groups;
    add_picture(plan, at, held, true);
    if (round->groups.count > groups)
        add_step(plan, (ag_gl_step){.run = at.run, .group = groups});
}

/* Moves `at` to the copy's last part. False if there is no cell for it. */
static bool add_copy(planner *plan, place *at) {
    place first = *at, last = first;
    const ag_gl_held *held = held_at(plan, first);
    if (held && held->album && !number_at(plan, first)) {
        add_whole_picture(plan, first, held);
        return true;
    }
    ag_gl_bounds bounds = ag_gl_no_bounds();
    int alpha = 0;
    bool is_solid;
    do {
        is_solid = add_bounds(plan, last, &bounds);
        alpha = ag_gl_most(alpha, plan->list->sprites[last.record].paint.color[3]);
    } while (next_part(plan, &last));

    /* Only a mesh's nearest surface shows, so it has its opacity in the cell. Flat pieces must cover each other. */
    float opacity = (float)alpha / 255;
    ag_gl_patch patch = {.strength = is_solid ? 1 : opacity,
                         .additive = (float)plan->list->sprites[first.record].paint.additive / 255,
                         .finished_record = (float)(first.record - plan->gl->records.first)};
    if ((alpha > 0 || (is_solid && first.run->shader.id)) &&
        ag_gl_find_patch(plan->p, &plan->shelves, &bounds, &patch)) {
        if (!ag_gl_take_cell(&plan->shelves, &patch))
            return false;
        plan->piece = (ag_gl_piece){.cell = {patch.from[0], patch.from[1], patch.from[2], patch.from[3]},
                                    .shift = {patch.from[0] - patch.to[0], patch.from[1] - patch.to[1]},
                                    .opacity = opacity,
                                    .setback = SETBACK * bounds.reach};
        plan->earliest_group = 0;
        add_patch(plan, first.run, &patch);
        do
            add_pieces(plan, first);
        while (next_part(plan, &first));
    }
    *at = last;
    return true;
}

/* ---- Rounds ---- */

void ag_gl_begin_round(ag_gl *gl, const ag_run *run) {
    gl->round.steps.count = gl->round.steps_done = gl->round.next_record = 0;
    gl->round.next_run = run;
}

/* Returns where it had to stop. */
static place add_copies(planner *plan, place at) {
    for (; at.run < plan->end; at = (place){at.run + 1, 0}) {
        if (!ag_gl_has_copies(plan->list, at.run)) {
            plan->follows_step = false;
            continue;
        }
        for (at.record = ag_gl_most(at.record, at.run->first); at.record < end_of(at.run); at.record++) {
            if (!plan->page_end) {
                plan->gl->round.first_record = at.record;
                plan->page_end = at.record + ag_gl_upload_records(plan->gl, plan->list, at.record);
            }
            if (at.record >= plan->page_end || at.record < plan->gl->records.first || !add_copy(plan, &at))
                return at;
        }
    }
    return at;
}

static bool sort_pieces(ag_gl *gl) {
    ag_gl_round *round = &gl->round;
    if (!AG_GL_RESERVE(gl, round->sorted, round->pieces.count))
        return false;
    for (int i = 0, first = 0; i < round->groups.count; i++) {
        round->groups.data[i].first = first;
        first += round->groups.data[i].count;
        round->groups.data[i].count = 0;
    }
    for (int i = 0; i < round->pieces.count; i++) {
        ag_gl_group *group = &round->groups.data[round->pieces.data[i].group];
        round->sorted.data[group->first + group->count++] = round->pieces.data[i].piece;
    }
    return true;
}

void ag_gl_plan_round(const ag_gl_pass *p, const ag_run *end) {
    ag_gl_round *round = &p->gl->round;
    round->groups.count = round->pieces.count = round->patches.count = round->steps.count = round->steps_done = 0;
    round->width = round->height = 0;
    round->has_depth = false;
    planner plan = {.p = p, .gl = p->gl, .list = p->list, .end = end, .shelves = ag_gl_empty_shelves(p->gl)};
    place next = add_copies(&plan, (place){round->next_run, round->next_record});
    round->next_run = next.run;
    round->next_record = next.record;
    if (!sort_pieces(p->gl) || round->pieces.count == 0)
        round->steps.count = 0;
}

void ag_gl_free_round(ag_gl *gl) {
    ag_gl_free(gl, gl->round.groups.data);
    ag_gl_free(gl, gl->round.pieces.data);
    ag_gl_free(gl, gl->round.sorted.data);
    ag_gl_free(gl, gl->round.patches.data);
    ag_gl_free(gl, gl->round.steps.data);
}
