#include "commands/film.h"

#include "files.h"

#include <math.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>
#include <webp/encode.h>
#include <webp/mux.h>

#define MAX_PAGE_SIDE 8192
#define STRIP_WIDTH 2048
#define SHEET_GAP 2 /* so that filtering does not reach a neighbour */

static int milliseconds(double seconds) {
    return (int)lround(fmin(seconds, 1e6) * 1000);
}

static bool encode_frame(film *reel, const uint8_t *pixels, ag_error *error) {
    WebPConfig config;
    WebPPicture picture;
    WebPAnimEncoderOptions options;
    if (!WebPAnimEncoderOptionsInit(&options) || !WebPConfigInit(&config) || !WebPPictureInit(&picture)) {
        return fail(error, reel->path, "libwebp is not the version that the tool was built with");
    }
    if (!reel->encoder) {
        /* Between lossy frames libwebp skips small changes, so a fading glow would leave blocks behind. */
        options.kmax = reel->quality ? 1 : options.kmax;
        reel->encoder = WebPAnimEncoderNew(reel->width, reel->height, &options);
    }
    config.lossless = reel->quality == 0;
    config.quality = reel->quality ? (float)reel->quality : 30; /* without loss, this is the effort */
    config.method = reel->quality ? 4 : 1;
    picture.width = reel->width;
    picture.height = reel->height;
    picture.use_argb = 1;
    bool ok = reel->encoder && WebPPictureImportRGBA(&picture, pixels, reel->width * 4) &&
              WebPAnimEncoderAdd(reel->encoder, &picture, milliseconds(reel->time), &config);
    WebPPictureFree(&picture);
    return ok || fail(error, reel->path, "cannot encode a frame");
}

static bool save_animation(film *reel, ag_error *error) {
    WebPData data = {0};
    bool ok = WebPAnimEncoderAdd(reel->encoder, NULL, milliseconds(reel->time), NULL) &&
              WebPAnimEncoderAssemble(reel->encoder, &data);
    ok = ok ? file_write(reel->path, data.bytes, data.size, error)
            : fail(error, reel->path, "%s", WebPAnimEncoderGetError(reel->encoder));
    WebPDataClear(&data);
    return ok;
}

/* An empty frame keeps one pixel. */
static film_frame trimmed(const film *reel, const uint8_t *pixels) {
    int left = reel->width;
    int top = reel->height;
    int right = -1;
    int bottom = -1;
    for (int y = 0; y < reel->height; y++) {
        for (int x = 0; x < reel->width; x++, pixels += 4) {
            if (pixels[3]) {
                left = x < left ? x : left;
                right = x > right ? x : right;
                top = y < top ? y : top;
                bottom = y;
            }
        }
    }
    if (right < 0) {
        return (film_frame){.width = 1, .height = 1};
    }
    return (film_frame){.left = left, .top = top, .width = right + 1 - left, .height = bottom + 1 - top};
}

static size_t pixel_offset(int x, int y, int width) {
    return ((size_t)y * (size_t)width + (size_t)x) * 4;
}

static void copy_rows(uint8_t *to, int to_width, const uint8_t *from, int from_width, const film_frame *frame) {
    for (int y = 0; y < frame->height; y++) {
        memcpy(to + pixel_offset(0, y, to_width), from + pixel_offset(0, y, from_width), (size_t)frame->width * 4);
    }
}

static bool refuse_size(const film *reel, ag_error *error) {
    return fail(error, reel->path, "the frames do not fit %dx%d pixels; ask for fewer, or for a smaller --size",
                MAX_PAGE_SIDE, MAX_PAGE_SIDE);
}

static bool keep_frame(film *reel, const uint8_t *pixels, double seconds, ag_error *error) {
    film_frame frame = {.width = reel->width, .height = reel->height};
    frame = reel->kind == FILM_SHEET ? trimmed(reel, pixels) : frame;
    reel->area += (size_t)frame.width * (size_t)frame.height;
    if (reel->area > (size_t)MAX_PAGE_SIDE * MAX_PAGE_SIDE) {
        return refuse_size(reel, error);
    }
    frame.milliseconds = (int)fmax(1, milliseconds(reel->time + seconds) - milliseconds(reel->time));
    frame.pixels = resize(NULL, pixel_offset(0, frame.height, frame.width), 1);
    copy_rows(frame.pixels, frame.width, pixels + pixel_offset(frame.left, frame.top, reel->width), reel->width,
              &frame);
    reel->frames = resize(reel->frames, (size_t)reel->count + 1, sizeof frame);
    reel->frames[reel->count++] = frame;
    return true;
}

bool film_add(film *reel, const uint8_t *pixels, double seconds, ag_error *error) {
    bool ok =
        reel->kind == FILM_ANIMATION ? encode_frame(reel, pixels, error) : keep_frame(reel, pixels, seconds, error);
    reel->time += seconds;
    return ok;
}

/* A contact sheet gets rows that are as even as can be; a sprite sheet comes out about square. */
static int row_width(const film *reel) {
    if (reel->kind == FILM_SHEET) {
        return (int)fmin(MAX_PAGE_SIDE, fmax(reel->width, sqrt((double)reel->area) * 1.2));
    }
    int most = (int)fmax(fmax(1, floor((double)STRIP_WIDTH / reel->width)), floor(sqrt(reel->count)));
    int rows = (reel->count + most - 1) / most;
    return (reel->count + rows - 1) / rows * reel->width;
}

/* Lays the frames on shelves, in order. */
static void arrange(film *reel, int size[2]) {
    int gap = reel->kind == FILM_SHEET ? SHEET_GAP : 0;
    int limit = row_width(reel);
    size[0] = size[1] = 0;
    for (int i = 0, x = 0, y = 0; i < reel->count; i++) {
        film_frame *frame = &reel->frames[i];
        if (x + frame->width > limit) {
            x = 0;
            y = size[1] + gap;
        }
        frame->x = x;
        frame->y = y;
        size[0] = x + frame->width > size[0] ? x + frame->width : size[0];
        size[1] = y + frame->height > size[1] ? y + frame->height : size[1];
        x += frame->width + gap;
    }
}

static void collect(void *png, void *bytes, int size) {
    buffer_add_bytes(png, bytes, (size_t)size);
}

static bool save_page(const film *reel, const char *path, const int size[2], ag_error *error) {
    if (size[0] > MAX_PAGE_SIDE || size[1] > MAX_PAGE_SIDE) {
        return refuse_size(reel, error);
    }
    uint8_t *page = zeroed(pixel_offset(0, size[1], size[0]), 1);
    for (const film_frame *frame = reel->frames; frame < reel->frames + reel->count; frame++) {
        copy_rows(page + pixel_offset(frame->x, frame->y, size[0]), size[0], frame->pixels, frame->width, frame);
    }
    buffer png = {0};
    bool ok = stbi_write_png_to_func(collect, &png, size[0], size[1], 4, page, size[0] * 4)
                  ? file_write(path, png.data, png.size, error)
                  : fail(error, path, "cannot encode the picture");
    buffer_free(&png);
    free(page);
    return ok;
}

static void describe_sheet(const film *reel, const char *image, const int size[2], buffer *out) {
    buffer_add(out, "{\n  \"frames\": [\n");
    for (int i = 0; i < reel->count; i++) {
        const film_frame *frame = &reel->frames[i];
        buffer_format(out, "    {\"filename\": \"%04d\", \"frame\": {\"x\": %d, \"y\": %d, \"w\": %d, \"h\": %d}, ", i,
                      frame->x, frame->y, frame->width, frame->height);
        buffer_add(out, "\"rotated\": false, \"trimmed\": true,\n     ");
        buffer_format(out, "\"spriteSourceSize\": {\"x\": %d, \"y\": %d, \"w\": %d, \"h\": %d}, ", frame->left,
                      frame->top, frame->width, frame->height);
        buffer_format(out, "\"sourceSize\": {\"w\": %d, \"h\": %d},\n     ", reel->width, reel->height);
        buffer_add(out, "\"pivot\": {\"x\": ");
        buffer_add_number(out, reel->pivot[0]);
        buffer_add_member(out, "y", &reel->pivot[1], 1);
        buffer_format(out, "}, \"duration\": %d}%s\n", frame->milliseconds, i + 1 < reel->count ? "," : "");
    }
    buffer_add(out, "  ],\n  \"meta\": {\"app\": \"afterglow\", \"version\": \"" AG_VERSION "\", \"image\": ");
    buffer_add_string(out, image);
    buffer_format(out, ", \"format\": \"RGBA8888\", \"size\": {\"w\": %d, \"h\": %d}, \"scale\": \"1\"}\n}\n", size[0],
                  size[1]);
}

void film_page_path(const char *path, buffer *page) {
    buffer_format(page, "%.*s.png", (int)(strrchr(path, '.') - path), path);
}

static bool save_sheet(const film *reel, const int size[2], ag_error *error) {
    buffer page = {0};
    buffer json = {0};
    film_page_path(reel->path, &page);
    describe_sheet(reel, file_name(page.data), size, &json);
    bool page_is_new = !is_file(page.data);
    bool ok = save_page(reel, page.data, size, error) && file_write(reel->path, json.data, json.size, error);
    if (!ok && page_is_new && is_file(page.data)) {
        remove(page.data);
    }
    buffer_free(&page);
    buffer_free(&json);
    return ok;
}

bool film_save(film *reel, ag_error *error) {
    if (reel->kind == FILM_ANIMATION) {
        return save_animation(reel, error);
    }
    int size[2];
    arrange(reel, size);
    return reel->kind == FILM_SHEET ? save_sheet(reel, size, error) : save_page(reel, reel->path, size, error);
}

void film_free(film *reel) {
    for (int i = 0; i < reel->count; i++) {
        free(reel->frames[i].pixels);
    }
    free(reel->frames);
    WebPAnimEncoderDelete(reel->encoder);
}
