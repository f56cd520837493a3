#include "import/image.h"

#include "import/bytes.h"
#include "import/tiff.h"
#include "import/trial.h"

#include <stb_image_write.h>
#include <stdlib.h>
#include <webp/decode.h>

/* A private copy, with the formats that the library's own leaves out. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_GIF
#define STBI_ONLY_PSD
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_MAX_DIMENSIONS 8192
#define STBI_ASSERT(condition) ((void)0)
/* stb_image 2.27 declares this function under one name and defines it under another. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
#define stbi__unpremultiply_on_load_thread stbi_set_unpremultiply_on_load_thread
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
#include <stb_image.h>

static uint8_t *decode_with_stb(const buffer *content, int *width, int *height) {
    return stbi_load_from_memory((const stbi_uc *)content->data, (int)content->size, width, height, NULL, 4);
}

static uint8_t *decode_webp(const buffer *content, int *width, int *height) {
    const uint8_t *bytes = (const uint8_t *)content->data;
    if (!WebPGetInfo(bytes, content->size, width, height) || !is_readable_size((uint32_t)*width, (uint32_t)*height)) {
        return NULL;
    }
    size_t size = 4 * (size_t)*width * (size_t)*height;
    uint8_t *pixels = zeroed(size, 1);
    if (!WebPDecodeRGBAInto(bytes, content->size, pixels, size, 4 * *width)) {
        free(pixels);
        return NULL;
    }
    return pixels;
}

typedef struct image_format {
    const char *mark, *name;
    const char *extension;                                              /* if the library reads it */
    uint8_t *(*decode)(const buffer *content, int *width, int *height); /* to RGBA with straight alpha, for free */
} image_format;

static const image_format formats[] = {
    {"\x89PNG", "PNG", ".png", NULL},
    {"\xff\xd8", "JPEG", ".jpg", NULL},
    {"BM", "BMP", ".bmp", NULL},
    {"II", "TIFF", NULL, decode_tiff},
    {"MM", "TIFF", NULL, decode_tiff},
    {"GIF8", "GIF", NULL, decode_with_stb},
    {"8BPS", "PSD", NULL, decode_with_stb},
    {"RIFF", "WebP", NULL, decode_webp},
    {"DDS ", "DDS", NULL, NULL},
    {"PVR\3", "PVR", NULL, NULL},
    {"CCZ", "PVR", NULL, NULL},
    {"\xabKTX", "KTX", NULL, NULL},
    {"", NULL, ".tga", NULL}, /* it has no mark */
};

static void collect(void *out, void *bytes, int size) {
    buffer_add_bytes(out, bytes, (size_t)size);
}

bool add_png(const uint8_t *rgba, int width, int height, buffer *out) {
    return stbi_write_png_to_func(collect, out, width, height, 4, rgba, 4 * width);
}

static bool convert(const image_format *format, const buffer *content, buffer *out) {
    int width = 0, height = 0;
    uint8_t *pixels = format->decode(content, &width, &height);
    bool ok = pixels && is_readable_size((uint32_t)width, (uint32_t)height) && add_png(pixels, width, height, out);
    free(pixels);
    return ok;
}

const char *make_readable_image(const buffer *content, buffer *out, buffer *remark) {
    const image_format *format = formats;
    while (*format->mark && !starts_with(content, format->mark)) {
        format++;
    }
    if (format->extension && try_image(content, NULL)) {
        buffer_set(out, content->data, content->size);
        return format->extension;
    }
    if (format->decode && convert(format, content, out)) {
        return ".png";
    }
    if (!format->name) {
        buffer_add(remark, starts_with(content, "version https://git-lfs") ? "is a Git LFS pointer, not an image"
                                                                           : "is not an image");
    } else if (format->extension || format->decode) {
        buffer_format(remark, "is a %s image that is damaged or too large", format->name);
    } else {
        buffer_format(remark, "is a %s image, which must first be saved as PNG", format->name);
    }
    return NULL;
}
