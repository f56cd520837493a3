/* A list's new figures go up together, into rows that no figure has held since the last list that the GPU finished.
 * If there are none, the store is made anew and all go up again. It then has room to spare, so that is rare. */
#include "figures.h"

#include "arrays.h"
#include "failure.h"

#include <cglm/mat4.h>
#include <string.h>

#define LONGEST_ROW_SHIFT 11
#define LEAST_ROWS 32
#define ROOM 3 /* a new store has this many times the rows that were needed */

static int64_t count_indices(const ag_figure *figure) {
    int64_t count = 0;
    for (int i = 0; i < figure->batch_count; i++)
        count += figure->batches[i].index_count;
    return count;
}

static int64_t count_texels(const ag_figure *figure) {
    if (figure->mesh_count > 0)
        return (int64_t)figure->bone_count * AG_BONE_TEXELS;
    int64_t words = 0;
    for (const ag_figure_batch *batch = figure->batches; batch < figure->batches + figure->batch_count; batch++)
        words += batch->index_count + (int64_t)batch->vertex_count * AG_FIGURE_VERTEX_WORDS;
    return (words + 3) / 4;
}

static bool is_new(const ag_gl *gl, const ag_draw_list *list, int place) {
    return !gl->held.data[place].serial && list->captures[place].serial && ag_gl_is_figure(&list->captures[place]);
}

/* ---- Rows ---- */

/* Asking never waits, and one fence at a time is enough to follow the GPU. */
static void begin_turn(ag_gl *gl) {
    ag_gl_figures *store = &gl->figures;
    GLint status = GL_UNSIGNALED;
    if (store->fence)
        gl->api.GetSynciv(store->fence, GL_SYNC_STATUS, 1, NULL, &status);
    if (status == GL_SIGNALED) {
        gl->api.DeleteSync(store->fence);
        store->fence = NULL;
        store->finished_turn = store->fenced_turn;
    }
    if (!store->fence && store->texture) {
        store->fence = gl->api.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        store->fenced_turn = store->turn;
    }
    store->turn++;
}

static void use_rows(ag_gl_figures *store, const ag_gl_held *held) {
    for (int row = held->first >> store->row_shift; row << store->row_shift < held->first + held->count; row++)
        store->last_turns.data[row] = store->turn;
}

/* The first of that many free rows, or -1. */
static int find_rows(const ag_gl_figures *store, int wanted) {
    int found = 0;
    for (int i = 0; store->rows > 0 && i < store->rows + wanted; i++) {
        int row = (store->next_row + i) % store->rows;
        found = store->last_turns.data[row] > store->finished_turn ? 0 : row == 0 ? 1 : found + 1;
        if (found == wanted)
            return row + 1 - wanted;
    }
    return -1;
}

static int count_new_rows(const ag_gl *gl, const ag_draw_list *list) {
    int64_t texels = 0;
    for (int i = 0; i < list->capture_count; i++)
        if (is_new(gl, list, i))
            texels += count_texels(&list->captures[i].figure);
    int64_t rows = (texels >> gl->figures.row_shift) + 1;
    return rows < gl->max_texture_size ? (int)rows : gl->max_texture_size;
}

static bool renew(ag_gl *gl, int new_rows) {
    ag_gl_figures *store = &gl->figures;
    int needed = new_rows;
    for (int row = 0; row < store->rows; row++)
        needed += store->last_turns.data[row] == store->turn;
    int rows = ag_gl_least(ag_gl_most(ag_gl_most(ROOM * needed, LEAST_ROWS), store->rows), gl->max_texture_size);
    if (!AG_GL_RESERVE(gl, store->last_turns, rows))
        return false;
    memset(store->last_turns.data, 0, (size_t)rows * sizeof *store->last_turns.data);
    for (int i = 0; i < gl->held.count; i++)
        if (!gl->held.data[i].album)
            gl->held.data[i] = (ag_gl_held){0};
    ag_gl_delete_texture(&gl->guest, store->texture);
    gl->api.GenTextures(1, &store->texture);
    ag_gl_edit_texture(&gl->guest, store->texture);
    gl->api.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, 1 << store->row_shift, rows, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                       NULL);
    store->rows = rows;
    return true;
}

/* ---- Content ---- */

static void write_bones(const ag_figure *figure, uint32_t *words) {
    for (int bone = 0; bone < figure->bone_count; bone++, words += 4 * AG_BONE_TEXELS) {
        mat4 columns, rows;
        memcpy(columns, figure->bones + 16 * bone, sizeof columns);
        glm_mat4_transpose_to(columns, rows);
        memcpy(words, rows, AG_BONE_TEXELS * sizeof *rows);
    }
}

static void write_triangles(const ag_figure *figure, uint32_t *words, ag_gl_held *held) {
    uint32_t *index = words, vertex_word = (uint32_t)count_indices(figure);
    held->index_count = (int)vertex_word;
    for (const ag_figure_batch *batch = figure->batches; batch < figure->batches + figure->batch_count; batch++) {
        uint32_t start = (uint32_t)held->first * 4 + vertex_word;
        for (int i = 0, count = batch->index_count; i < count; i++)
            *index++ = start + (uint32_t)batch->indices[i] * AG_FIGURE_VERTEX_WORDS;
        if (batch->vertex_count > 0)
            memcpy(words + vertex_word, batch->vertices, (size_t)batch->vertex_count * sizeof *batch->vertices);
        vertex_word += (uint32_t)batch->vertex_count * AG_FIGURE_VERTEX_WORDS;
        if (batch->texture.id != figure->batches->texture.id)
            held->index_count = 0;
    }
}

static void upload(ag_gl *gl, const ag_draw_list *list, int first_row, int rows) {
    ag_gl_figures *store = &gl->figures;
    int first = first_row << store->row_shift, room = rows << store->row_shift, used = 0;
    if (!AG_GL_RESERVE(gl, store->words, 4 * room))
        return;
    for (int i = 0; i < list->capture_count; i++) {
        if (!is_new(gl, list, i))
            continue;
        const ag_figure *figure = &list->captures[i].figure;
        int64_t texels = count_texels(figure);
        if (texels > room - used) {
            ag_gl_tell_once(gl, AG_ERROR_LIMIT, "the captured figures outgrow this GPU's largest texture");
            continue;
        }
        ag_gl_held *held = &gl->held.data[i];
        *held = (ag_gl_held){.serial = list->captures[i].serial, .first = first + used, .count = (int)texels};
        if (figure->mesh_count > 0)
            write_bones(figure, store->words.data + 4 * used);
        else
            write_triangles(figure, store->words.data + 4 * used, held);
        use_rows(store, held);
        used += held->count;
    }
    ag_gl_edit_texture(&gl->guest, store->texture);
    int whole = used >> store->row_shift, rest = used - (whole << store->row_shift);
    if (whole > 0)
        gl->api.TexSubImage2D(GL_TEXTURE_2D, 0, 0, first_row, 1 << store->row_shift, whole, GL_RGBA_INTEGER,
                              GL_UNSIGNED_INT, store->words.data);
    if (rest > 0)
        gl->api.TexSubImage2D(GL_TEXTURE_2D, 0, 0, first_row + whole, rest, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                              store->words.data + 4 * (used - rest));
    gl->stats.bytes_uploaded += (size_t)used * AG_TEXEL_SIZE;
    store->next_row = first_row + rows;
}

void ag_gl_store_figures(ag_gl *gl, const ag_draw_list *list) {
    ag_gl_figures *store = &gl->figures;
    store->row_shift = LONGEST_ROW_SHIFT;
    while (1 << store->row_shift > gl->max_texture_size)
        store->row_shift--;
    begin_turn(gl);
    bool any_new = false;
    for (int i = 0; i < list->capture_count; i++) {
        use_rows(store, &gl->held.data[i]);
        any_new |= is_new(gl, list, i);
    }
    if (!any_new)
        return;
    int rows = count_new_rows(gl, list), first = find_rows(store, rows);
    if (first >= 0)
        upload(gl, list, first, rows);
    else if (renew(gl, rows))
        upload(gl, list, 0, ag_gl_least(count_new_rows(gl, list), store->rows));
}

void ag_gl_delete_figures(ag_gl *gl) {
    if (gl->figures.fence)
        gl->api.DeleteSync(gl->figures.fence);
    gl->api.DeleteTextures(1, &gl->figures.texture);
}
