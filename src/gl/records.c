/* Records go to a 2D texture, the only store of any size that a GLES 3.0 vertex shader can index. A list too long for
 * the largest texture goes a page at a time. */
#include "records.h"

#include <string.h>

/* Details this near each other go up together, with the unused ones between them. */
#define DETAIL_GAP 256

#define LONGEST_ROW_SHIFT 12
#define SPRITE_TEXELS AG_TEXELS_OF(ag_sprite)
#define DETAIL_TEXELS AG_TEXELS_OF(ag_detail)
#define VERTEX_TEXELS AG_TEXELS_OF(ag_vertex)
#define FINISH_TEXELS AG_TEXELS_OF(ag_finish)

static int least(int a, int b) {
    return a < b ? a : b;
}

static int find_row_shift(const ag_gl *gl) {
    int shift = LONGEST_ROW_SHIFT;
    while (shift > 0 && 1 << shift > gl->max_texture_size)
        shift--;
    return shift;
}

static int64_t page_texels(const ag_gl *gl) {
    return (int64_t)gl->max_texture_size << find_row_shift(gl);
}

int ag_gl_count_finishes(const ag_gl *gl, const ag_draw_list *list) {
    return list->finishes && list->vertex_count <= page_texels(gl) / 2 / FINISH_TEXELS ? list->vertex_count : 0;
}

/* How many of the list's sprites a page has room for, beside that many vertices. */
static int64_t page_size(const ag_gl *gl, const ag_draw_list *list, int vertices) {
    int64_t texels =
        page_texels(gl) - (int64_t)vertices * VERTEX_TEXELS - (int64_t)ag_gl_count_finishes(gl, list) * FINISH_TEXELS;
    return texels < 0 ? -1 : texels / (SPRITE_TEXELS + (list->details ? DETAIL_TEXELS : 0));
}

bool ag_gl_fits_one_page(const ag_gl *gl, const ag_draw_list *list) {
    return list->sprite_count <= page_size(gl, list, list->vertex_count);
}

/* ---- Stores ---- */

static bool is_idle(const ag_gl *gl, const ag_gl_store *store) {
    GLint status = GL_UNSIGNALED;
    gl->api.GetSynciv(store->last_use, GL_SYNC_STATUS, 1, NULL, &status);
    return status == GL_SIGNALED;
}

static void delete_store(const ag_gl *gl, const ag_gl_store *store) {
    if (store->last_use)
        gl->api.DeleteSync(store->last_use);
    if (store->texture)
        gl->api.DeleteTextures(1, &store->texture);
}

/* Writing a texture that a draw has yet to read makes a driver wait, or copy it. So this takes the oldest store if
 * the GPU has finished with it, and otherwise a new one. */
static ag_gl_store *take_store(ag_gl *gl) {
    ag_gl_records *records = &gl->records;
    ag_gl_store *stores = records->stores, taken = {0};
    if (records->store_count > 0)
        stores[records->store_count - 1].last_use = gl->api.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    bool reuses = records->store_count > 1 && is_idle(gl, stores);
    if (reuses) {
        taken = (ag_gl_store){.texture = stores->texture, .rows = stores->rows};
        stores->texture = 0;
    }
    if (reuses || records->store_count == AG_MOST_STORES) {
        delete_store(gl, stores);
        memmove(stores, stores + 1, (size_t)--records->store_count * sizeof *stores);
    }
    if (!taken.texture)
        gl->api.GenTextures(1, &taken.texture);
    stores[records->store_count] = taken;
    return &stores[records->store_count++];
}

static void open_store(ag_gl *gl, int texels) {
    ag_gl_store *store = take_store(gl);
    int shift = gl->records.page.row_shift, rows = (texels + (1 << shift) - 1) >> shift;
    ag_gl_edit_texture(&gl->guest, store->texture);
    if (rows <= store->rows)
        return;
    store->rows = least(rows + rows / 2, gl->max_texture_size);
    gl->api.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, 1 << shift, store->rows, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                       NULL);
}

void ag_gl_delete_records(ag_gl *gl) {
    for (int i = 0; i < gl->records.store_count; i++)
        delete_store(gl, &gl->records.stores[i]);
}

/* ---- Pages ---- */

/* At most three rectangles: the end of a row, whole rows, and the start of a row. */
static void upload_texels(ag_gl *gl, const void *from, int first, int count) {
    int per_row = 1 << gl->records.page.row_shift;
    gl->stats.bytes_uploaded += (size_t)count * AG_TEXEL_SIZE;
    for (int done = 0; done < count;) {
        int row = (first + done) / per_row, column = (first + done) % per_row;
        int width = least(per_row - column, count - done);
        int height = width == per_row ? (count - done) / per_row : 1;
        gl->api.TexSubImage2D(GL_TEXTURE_2D, 0, column, row, width, height, GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                              (const char *)from + (size_t)done * AG_TEXEL_SIZE);
        done += width * height;
    }
}

/* Where the run's details end within the page, or 0 if it has none there. */
static int details_end(const ag_gl_records *records, const ag_run *run) {
    int end = least(run->first + run->count, records->end);
    bool has_details = run->kind != AG_RUN_STRIPS && run->axes == AG_AXES_DETAIL;
    return has_details && end > records->first && end > run->first ? end : 0;
}

static void upload_detail_span(ag_gl *gl, const ag_draw_list *list, int first, int end) {
    int texel = gl->records.page.first_detail_texel + (first - gl->records.first) * DETAIL_TEXELS;
    upload_texels(gl, list->details + first, texel, (end - first) * DETAIL_TEXELS);
}

static void upload_details(ag_gl *gl, const ag_draw_list *list, int run_count) {
    int first = gl->records.first, end = first;
    for (const ag_run *run = list->runs; run < list->runs + run_count; run++) {
        if (!details_end(&gl->records, run))
            continue;
        if (run->first > end + (end > first ? DETAIL_GAP : 0)) {
            upload_detail_span(gl, list, first, end);
            first = run->first;
        }
        end = details_end(&gl->records, run);
    }
    upload_detail_span(gl, list, first, end);
}

static void upload_page(ag_gl *gl, const ag_draw_list *list, int sprite) {
    ag_gl_records *records = &gl->records;
    int vertices = gl->mixes_strips ? list->vertex_count : 0, size = (int)page_size(gl, list, vertices);
    records->first = sprite < size || size == 0 ? 0 : sprite - sprite % size;
    records->end = records->first + least(size, list->sprite_count - records->first);
    int sprite_texels = (records->end - records->first) * SPRITE_TEXELS;
    records->page = (ag_gl_page){.row_shift = find_row_shift(gl),
                                 .first_vertex_texel = sprite_texels,
                                 .first_finish_texel = sprite_texels + vertices * VERTEX_TEXELS};
    int finish_texels = ag_gl_count_finishes(gl, list) * FINISH_TEXELS;
    records->page.first_detail_texel = records->page.first_finish_texel + finish_texels;
    int detailed_runs = list->details ? list->run_count : 0;
    while (detailed_runs > 0 && !details_end(records, &list->runs[detailed_runs - 1]))
        detailed_runs--;
    int details = detailed_runs ? details_end(records, &list->runs[detailed_runs - 1]) - records->first : 0;

    open_store(gl, records->page.first_detail_texel + details * DETAIL_TEXELS);
    if (sprite_texels > 0)
        upload_texels(gl, list->sprites + records->first, 0, sprite_texels);
    upload_texels(gl, list->vertices, sprite_texels, vertices * VERTEX_TEXELS);
    upload_texels(gl, list->finishes, records->page.first_finish_texel, finish_texels);
    if (details > 0)
        upload_details(gl, list, detailed_runs);
    records->is_uploaded = true;
}

int ag_gl_upload_records(ag_gl *gl, const ag_draw_list *list, int first) {
    const ag_gl_records *records = &gl->records;
    bool ends_list = records->end == list->sprite_count;
    if (!records->is_uploaded || first < records->first || (first >= records->end && !ends_list))
        upload_page(gl, list, first);
    ag_gl_bind_unit(&gl->guest, AG_UNIT_RECORDS,
                    (ag_gl_unit){records->stores[records->store_count - 1].texture, gl->samplers[AG_SAMPLER_NEAREST]});
    return records->end - first;
}
