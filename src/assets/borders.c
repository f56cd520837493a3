#include "assets/borders.h"

#include "base/memory.h"

#include <string.h>

/* Whether nothing shows in the texels from `low` up to `high`. */
static bool is_clear(const ag_texture_desc *image, const int low[2], const int high[2]) {
    for (int y = low[1]; y < high[1]; y++) {
        size_t row = (size_t)(image->bottom_up ? image->height - 1 - y : y) * (size_t)image->width;
        for (int x = low[0]; x < high[0]; x++) {
            const uint8_t *texel = image->pixels + (row + (size_t)x) * 4;
            /* A premultiplied texel with no alpha still adds its light. */
            if (texel[3] || (image->premultiplied && (texel[0] || texel[1] || texel[2])))
                return false;
        }
    }
    return true;
}

/* Moves both of a box's edges on one axis in, past the lines where nothing shows. */
static void shrink(const ag_texture_desc *image, int axis, int low[2], int high[2]) {
    int from[2] = {low[0], low[1]}, to[2] = {high[0], high[1]};
    for (; low[axis] < high[axis]; low[axis]++) {
        from[axis] = low[axis];
        to[axis] = low[axis] + 1;
        if (!is_clear(image, from, to))
            break;
    }
    for (; low[axis] < high[axis]; high[axis]--) {
        from[axis] = high[axis] - 1;
        to[axis] = high[axis];
        if (!is_clear(image, from, to))
            break;
    }
}

static uint8_t share_of(int64_t part, int64_t whole) {
    return (uint8_t)(part > 0 && whole > 0 ? part * 255 / whole : 0);
}

static void measure(const ag_texture_desc *image, const uint16_t uv[4], uint8_t border[4]) {
    /* Places are in 65535ths of a texel. An edge within rounding of a texel's edge does not reach into the next. */
    const int64_t texel = 65535, size[2] = {image->width, image->height};
    int64_t start[2], end[2];
    int low[2], high[2];
    memset(border, 0, 4);
    for (int axis = 0; axis < 2; axis++) {
        start[axis] = AG_MIN(uv[axis], uv[axis + 2]) * size[axis];
        end[axis] = AG_MAX(uv[axis], uv[axis + 2]) * size[axis];
        low[axis] = (int)((start[axis] + size[axis]) / texel);
        high[axis] = (int)((end[axis] - size[axis] + texel - 1) / texel);
        if (low[axis] >= high[axis])
            return;
    }
    shrink(image, 1, low, high);
    shrink(image, 0, low, high);
    for (int axis = 0; axis < 2; axis++) {
        bool empty = low[axis] == high[axis], flipped = uv[axis] > uv[axis + 2];
        int64_t whole = end[axis] - start[axis];
        border[axis + 2 * flipped] = empty ? 127 : share_of((low[axis] - 1) * texel - start[axis], whole);
        border[axis + 2 * !flipped] = empty ? 128 : share_of(end[axis] - (high[axis] + 1) * texel, whole);
    }
}

static uint32_t find_border(ag_border_cache *cache, const ag_asset_info *info, uint64_t uv) {
    struct ag_cached_border wanted = {.uv = uv, .version = info->version};
    uint64_t hash = ((wanted.uv ^ wanted.uv >> 29) + wanted.version) * 0x9e3779b97f4a7c15u;
    struct ag_cached_border *set = cache->sets[hash / (UINT64_MAX / AG_BORDER_SETS + 1)];
    for (int way = 0; way < AG_BORDER_WAYS; way++)
        if (set[way].uv == wanted.uv && set[way].version == wanted.version)
            return set[way].border;
    uint16_t edges[4];
    memcpy(edges, &uv, sizeof edges);
    measure(&info->texture, edges, (uint8_t *)&wanted.border);
    memmove(set + 1, set, (AG_BORDER_WAYS - 1) * sizeof *set);
    set[0] = wanted;
    return wanted.border;
}

void ag_find_borders(ag_border_cache *cache, const ag_asset_info *info, const ag_word *top_lefts,
                     const ag_word *bottom_rights, ag_word *borders, int count) {
    bool has_pixels = info && info->texture.pixels;
    for (int i = 0; i < count; i++)
        borders[i].bits =
            has_pixels ? find_border(cache, info, top_lefts[i].bits | (uint64_t)bottom_rights[i].bits << 32) : 0;
}
