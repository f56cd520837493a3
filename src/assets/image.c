#include "assets/image.h"

#include "assets/decoder.h"
#include "base/error.h"

#include <string.h>

static bool check_size(int width, int height, const char *name, ag_error *error) {
    if (width < 1 || height < 1)
        return ag_fail(error, AG_ERROR_ARGUMENT, name, "an image's width and height must be at least 1");
    if (width > AG_MAX_IMAGE_SIDE || height > AG_MAX_IMAGE_SIDE || width * height > AG_MAX_IMAGE_PIXELS)
        return ag_fail(error, AG_ERROR_LIMIT, name, "%d by %d pixels is past the limit of %d on a side and %d in all",
                       width, height, AG_MAX_IMAGE_SIDE, AG_MAX_IMAGE_PIXELS);
    return true;
}

static bool decode(ag_decoder *decoder, const char *path, ag_texture_desc *image, ag_error *error) {
    bool known = ag_decode_size(decoder) && decoder->width > 0 && decoder->height > 0;
    if (known && !check_size(decoder->width, decoder->height, path, error))
        return false;
    const uint8_t *pixels = known ? ag_decode_pixels(decoder) : NULL;
    *image = (ag_texture_desc){.width = decoder->width, .height = decoder->height, .pixels = pixels};
    if (pixels)
        return true;
    if (decoder->out_of_memory)
        return ag_fail_memory(error, path);
    return ag_fail(error, AG_ERROR_CONTENT, path, "%s",
                   known ? "the image is damaged or cut short" : "is not a whole PNG, JPEG, BMP or TGA image");
}

bool ag_image_read(ag_sources *sources, const char *path, ag_texture_desc *image, ag_error *error) {
    ag_decoder decoder = {.memory = sources->files->memory};
    decoder.bytes = ag_sources_read(sources, path, AG_MAX_IMAGE_BYTES, &decoder.size, error);
    bool decoded = decoder.bytes && decode(&decoder, path, image, error);
    ag_free(decoder.memory, decoder.bytes);
    return decoded;
}

bool ag_image_copy(ag_memory *memory, const ag_texture_desc *from, ag_texture_desc *image, ag_error *error) {
    if (!from->pixels && !from->native)
        return ag_fail(error, AG_ERROR_ARGUMENT, from->name, "a texture needs `pixels` or `native`");
    if (!check_size(from->width, from->height, from->name, error))
        return false;
    *image = *from;
    if (!from->pixels)
        return true;
    size_t size = (size_t)from->width * (size_t)from->height * 4;
    uint8_t *pixels = ag_alloc(memory, size);
    image->pixels = pixels ? memcpy(pixels, from->pixels, size) : NULL;
    return pixels || ag_fail_memory(error, from->name);
}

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

void ag_image_border(const ag_texture_desc *image, const uint16_t uv[4], uint8_t border[4]) {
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
