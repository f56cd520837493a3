#include "import/tiff.h"

#include "import/trial.h"

#include <stdlib.h>
#include <tiffio.h>

#define LARGEST_BLOCK (256 << 20)

typedef struct stream {
    const buffer *content;
    toff_t at;
} stream;

static tmsize_t read_stream(thandle_t user, void *into, tmsize_t wanted) {
    stream *from = user;
    if (from->at >= from->content->size) {
        return 0;
    }
    size_t left = from->content->size - (size_t)from->at, count = (size_t)wanted < left ? (size_t)wanted : left;
    memcpy(into, from->content->data + from->at, count);
    from->at += count;
    return (tmsize_t)count;
}

static toff_t size_of_stream(thandle_t user) {
    return ((const stream *)user)->content->size;
}

static toff_t seek_stream(thandle_t user, toff_t offset, int whence) {
    stream *from = user;
    from->at = offset + (whence == SEEK_CUR ? from->at : whence == SEEK_END ? size_of_stream(user) : 0);
    return from->at;
}

static tmsize_t refuse_to_write(thandle_t user, void *bytes, tmsize_t size) {
    (void)user, (void)bytes, (void)size;
    return -1;
}

static int close_stream(thandle_t user) {
    (void)user;
    return 0;
}

static int keep_quiet(TIFF *tiff, void *user, const char *module, const char *format, va_list arguments) {
    (void)tiff, (void)user, (void)module, (void)format, (void)arguments;
    return 1;
}

/* libtiff would multiply straight colours by their alpha, and lose the faint ones. Told that this is already done, it
 * hands them over as they are. Returns whether they really are premultiplied. */
static bool leave_colors_alone(TIFF *tiff) {
    uint16_t count = 0, *kinds = NULL, premultiplied = EXTRASAMPLE_ASSOCALPHA;
    if (!TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) || count == 0) {
        return false;
    }
    if (count == 1 && kinds[0] == EXTRASAMPLE_UNASSALPHA) {
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &premultiplied);
        return false;
    }
    return kinds[0] != EXTRASAMPLE_UNSPECIFIED;
}

static uint8_t divide(uint32_t color, uint32_t alpha) {
    return (uint8_t)(alpha == 0 ? color : color >= alpha ? 255 : (color * 255 + alpha / 2) / alpha);
}

static uint8_t *read_pixels(TIFF *tiff, int *width, int *height) {
    uint32_t across = 0, down = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &across);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &down);
    if (!is_readable_size(across, down)) {
        return NULL;
    }
    bool is_premultiplied = leave_colors_alone(tiff);
    size_t count = (size_t)across * down;
    uint32_t *packed = zeroed(count, sizeof *packed);
    if (!TIFFReadRGBAImageOriented(tiff, across, down, packed, ORIENTATION_TOPLEFT, true)) {
        free(packed);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t pixel = packed[i], by = is_premultiplied ? TIFFGetA(pixel) : 255;
        uint8_t straight[4] = {divide(TIFFGetR(pixel), by), divide(TIFFGetG(pixel), by), divide(TIFFGetB(pixel), by),
                               (uint8_t)TIFFGetA(pixel)};
        memcpy(&packed[i], straight, sizeof straight);
    }
    *width = (int)across;
    *height = (int)down;
    return (uint8_t *)packed;
}

uint8_t *decode_tiff(const buffer *content, int *width, int *height) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) {
        return NULL;
    }
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, LARGEST_BLOCK);
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_quiet, NULL);
    TIFFOpenOptionsSetWarningHandlerExtR(options, keep_quiet, NULL);
    stream from = {content, 0};
    TIFF *tiff = TIFFClientOpenExt("image", "rm", &from, read_stream, refuse_to_write, seek_stream, close_stream,
                                   size_of_stream, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    uint8_t *pixels = tiff ? read_pixels(tiff, width, height) : NULL;
    if (tiff) {
        TIFFClose(tiff);
    }
    return pixels;
}
