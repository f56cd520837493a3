#include "draw/copies.h"

#include <math.h>
#include <string.h>

static float dot(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Each side of the view is taken into the figure's space, and tested against its box there. */
static bool is_in_view(const ag_frustum *frustum, const ag_sprite *sprite, const ag_detail *detail,
                       const ag_capture *capture) {
    const float *right = detail->right, *up = detail->up;
    float normal[3], turns = sprite->rotation / 360;
    float c = turns != 0 ? ag_one_number(AG_OP_COS, turns) : 1, s = turns != 0 ? ag_one_number(AG_OP_SIN, turns) : 0;
    for (int i = 0; i < 3; i++)
        normal[i] = right[(i + 1) % 3] * up[(i + 2) % 3] - right[(i + 2) % 3] * up[(i + 1) % 3];
    for (int side = 0; side < 4; side++) {
        const float *plane = frustum->planes[side];
        float x = dot(plane, right), y = dot(plane, up), farthest = dot(plane, sprite->position) + plane[3];
        const float inward[3] = {(x * c + y * s) * sprite->size[0], (y * c - x * s) * sprite->size[1],
                                 dot(plane, normal) * detail->depth};
        for (int i = 0; i < 3; i++)
            farthest += AG_MAX(inward[i] * capture->least[i], inward[i] * capture->most[i]);
        if (farthest < 0)
            return false;
    }
    return true;
}

/* Returns whether it shows. */
static bool finish_copy(const ag_drawing *drawing, const ag_source *source, ag_sprite *sprite, ag_detail *detail,
                        ag_layer *layer) {
    bool is_figure = ag_is_capture(layer->mesh);
    ag_asset handle = is_figure ? layer->mesh : layer->texture;
    const ag_capture *capture = ag_capture_of(&drawing->simulation->captures, handle);
    AG_ASSERT(source->run.axes != AG_AXES_CAMERA); /* a ghost in 3D has details, since it may be a mesh */
    if (source->run.axes == AG_AXES_WORLD)
        *detail = (ag_detail){.right = {1, 0, 0}, .up = {0, 1, 0}, .depth = fabsf(sprite->size[0])};
    detail->capture = AG_ASSET_INDEX(handle);
    layer->mesh.id = is_figure ? AG_LAYER_OF_FIGURES : AG_LAYER_OF_PICTURES;
    if (!is_figure)
        layer->texture.id = 0;
    return !is_figure || !drawing->view.has_camera || is_in_view(&drawing->view.frustum, sprite, detail, capture);
}

void ag_finish_copies(const ag_drawing *drawing, ag_source *source, ag_sprite *sprites, ag_detail *details,
                      ag_layer *layers) {
    int kept = 0;
    for (int i = 0; i < source->count; i++) {
        bool is_copy = ag_is_capture(layers[i].mesh) || ag_is_capture(layers[i].texture);
        if (is_copy && !finish_copy(drawing, source, &sprites[i], &details[i], &layers[i]))
            continue;
        if (kept < i) {
            sprites[kept] = sprites[i];
            details[kept] = details[i];
            layers[kept] = layers[i];
        }
        kept++;
    }
    source->count = kept;
}

static void gather_leads(const ag_pool *pool, ag_operand own, ag_word *words) {
    ag_operand parts = ag_read_column(pool, AG_COLUMN_PART);
    uint32_t later = 0; /* what the later parts of the last copy bear */
    ag_word lead = {0};
    for (int row = pool->head; row < pool->tail; row++) {
        uint32_t part = ag_at(parts, row).bits;
        if (part != later || !(part & AG_LATER_PART)) {
            lead = ag_at(own, row);
            later = part | AG_LATER_PART;
        }
        words[row] = lead;
    }
}

bool ag_find_leads(ag_leads *leads, ag_memory *memory, ag_source *source) {
    const ag_pool *pool = &source->element->pool;
    int stride = (pool->tail / AG_WIDEST + 2) * AG_WIDEST;
    if (!AG_RESERVE_RAW(memory, leads->columns, pool->column_count + AG_LEAD_COLUMNS) ||
        !AG_RESERVE(memory, leads->words, AG_LEAD_COLUMNS * stride))
        return false;
    source->columns = memcpy(leads->columns.data, pool->values, (size_t)pool->column_count * sizeof *pool->values);
    for (int i = 0; i < AG_LEAD_COLUMNS; i++) {
        int place = ag_pool_find(pool, AG_COLUMN_POSITION + i);
        ag_word *words = leads->words.data + (ptrdiff_t)i * stride;
        ag_operand own = place < 0 ? (ag_operand){words, 0} : ag_pool_read(pool, place);
        if (own.mask)
            gather_leads(pool, own, words);
        leads->columns.data[pool->column_count + i] = own.mask ? (ag_operand){words, -1} : own;
    }
    return true;
}

void ag_number_copies(ag_run *runs, int run_count, ag_sprite *sprites) {
    int last = 0, number = 0;
    const char *element = NULL;
    for (int i = 0; i < run_count; i++) {
        ag_run *run = &runs[i];
        int end = run->has_parts && run->kind != AG_RUN_MESHES ? run->first + run->count : 0;
        last = run->element == element ? last : 0;
        element = run->element;
        run->has_parts = false;
        for (int at = run->first; at < end; at++) {
            ag_paint *paint = &sprites[at].paint;
            int own = ag_copy_number(&sprites[at]);
            number = own && own != last ? number % 0xffff + 1 : number;
            last = own;
            if (!own)
                continue;
            paint->rim = (uint8_t)number;
            paint->shade = (uint8_t)(number >> 8);
            run->has_parts = true;
        }
    }
}
