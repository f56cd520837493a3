#include "assets/image.h"

#include "assets/decoder.h"
#include "assets/foreign.h"
#include "base/error.h"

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
    if (!known && ag_refuse_foreign(decoder->bytes, decoder->size, path, error))
        return false;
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

bool ag_image_decode(ag_memory *memory, const char *bytes, size_t size, const char *name, ag_texture_desc *image,
                     ag_error *error) {
    if (size == 0 || size > AG_MAX_IMAGE_BYTES)
        return ag_fail(error, AG_ERROR_CONTENT, name, "an image must have from 1 to %d bytes", (int)AG_MAX_IMAGE_BYTES);
    return decode(&(ag_decoder){.memory = memory, .bytes = bytes, .size = size}, name, image, error);
}

bool ag_image_copy(ag_memory *memory, const ag_texture_desc *from, ag_texture_desc *image, ag_error *error) {
    if (!from->pixels && !from->native)
        return ag_fail(error, AG_ERROR_ARGUMENT, from->name, "a texture needs `pixels` or `native`");
    if (from->redrawn && !from->native)
        return ag_fail(error, AG_ERROR_ARGUMENT, from->name, "a texture that is `redrawn` needs `native`");
    if (!check_size(from->width, from->height, from->name, error))
        return false;
    *image = *from;
    if (!from->pixels)
        return true;
    image->pixels = ag_copy(memory, from->pixels, (size_t)from->width * (size_t)from->height * 4);
    return image->pixels || ag_fail_memory(error, from->name);
}
