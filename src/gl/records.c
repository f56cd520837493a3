/* Records go to 2D textures, the only store of any size that a GLES 3.0 vertex shader can index. A list too long for
 * the largest texture goes a page at a time. */
#include "records.h"

/* Details this near each other go up together, with the unused ones between them. */
#define DETAIL_GAP 256

static int least(int a, int b) {
    return a < b ? a : b;
}

/* Selects the texture, with room for the page's records up to `end`. Growing loses its content. */
static void reserve(ag_gl *gl, ag_gl_records *records, GLenum unit, size_t record_size, int end) {
    gl->api.ActiveTexture(GL_TEXTURE0 + unit);
    int rows = ((end - gl->page_first - 1) >> gl->row_shift) + 1;
    if (rows <= records->rows)
        return;
    records->rows = least(rows + rows / 2, gl->max_texture_size);
    gl->api.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, (int)(record_size / AG_TEXEL_SIZE) << gl->row_shift,
                       records->rows, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT, NULL);
}

/* At most three rectangles: the end of a row, whole rows, and the start of a row. */
static void upload_span(ag_gl *gl, const void *records, size_t record_size, int first, int end) {
    int per_row = 1 << gl->row_shift, texels = (int)(record_size / AG_TEXEL_SIZE);
    gl->stats.bytes_uploaded += (size_t)(end - first) * record_size;
    while (first < end) {
        int row = (first - gl->page_first) / per_row, column = (first - gl->page_first) % per_row;
        int width = least(per_row - column, end - first);
        int height = width == per_row ? (end - first) / per_row : 1;
        gl->api.TexSubImage2D(GL_TEXTURE_2D, 0, column * texels, row, width * texels, height, GL_RGBA_INTEGER,
                              GL_UNSIGNED_INT, (const char *)records + (size_t)first * record_size);
        first += width * height;
    }
}

/* Where the run's details end within the page, or 0 if it has none there. */
static int details_end(const ag_gl *gl, const ag_run *run) {
    int end = least(run->first + run->count, gl->page_end);
    bool has_details = run->kind != AG_RUN_STRIPS && run->axes == AG_AXES_DETAIL;
    return has_details && end > gl->page_first && end > run->first ? end : 0;
}

static void upload_details(ag_gl *gl, const ag_draw_list *list) {
    int last = list->run_count - 1;
    while (last >= 0 && !details_end(gl, &list->runs[last]))
        last--;
    if (last < 0)
        return;
    reserve(gl, &gl->details, AG_UNIT_DETAILS, sizeof(ag_detail), details_end(gl, &list->runs[last]));
    int first = gl->page_first, end = first;
    for (const ag_run *run = list->runs; run <= &list->runs[last]; run++) {
        if (!details_end(gl, run))
            continue;
        if (run->first > end + (end > first ? DETAIL_GAP : 0)) {
            upload_span(gl, list->details, sizeof(ag_detail), first, end);
            first = run->first;
        }
        end = details_end(gl, run);
    }
    upload_span(gl, list->details, sizeof(ag_detail), first, end);
}

int ag_gl_upload_records(ag_gl *gl, const ag_draw_list *list, int first) {
    if (first < gl->page_first || first >= gl->page_end) {
        int page_size = gl->max_texture_size << gl->row_shift;
        gl->page_first = first - first % page_size;
        gl->page_end = gl->page_first + least(page_size, list->sprite_count - gl->page_first);
        reserve(gl, &gl->sprites, AG_UNIT_SPRITES, sizeof(ag_sprite), gl->page_end);
        upload_span(gl, list->sprites, sizeof(ag_sprite), gl->page_first, gl->page_end);
        upload_details(gl, list);
    }
    return gl->page_end - first;
}
