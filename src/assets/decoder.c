#include "assets/decoder.h"

#include <string.h>

typedef struct stream {
    ag_decoder *decoder;
    size_t at;
    const char *buffer; /* stb_image's own, which it fills ahead of need */
} stream;

/* stb_image's allocation macros take no context, so a call lends it here for as long as it runs. */
#ifdef _MSC_VER
static __declspec(thread) ag_decoder *current;
#else
static _Thread_local ag_decoder *current;
#endif

static void *resize_block(void *block, size_t size) {
    /* No honest file needs more; one that inflates past the size in its header stops here. */
    uint64_t most = 16 * (uint64_t)(current->width + 32) * (uint64_t)(current->height + 32) + 2 * current->size;
    if (size > most + (1 << 20))
        return NULL;
    void *resized = ag_resize(current->memory, block, size);
    current->out_of_memory |= !resized;
    return resized;
}

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_ASSERT(condition) ((void)0)
#define STBI_MALLOC(size) resize_block(NULL, size)
#define STBI_REALLOC(block, size) resize_block(block, size)
#define STBI_FREE(block) ag_free(current->memory, block)
/* stb_image 2.27 declares this function under one name and defines it under another. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
#define stbi__unpremultiply_on_load_thread stbi_set_unpremultiply_on_load_thread
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
#include <stb_image.h>

/* stb_image pads a short BMP, TGA or JPEG with zeros, so the stream itself notes a read past the end. */
static int read_bytes(void *user, char *into, int wanted) {
    stream *from = user;
    size_t count = AG_MIN((size_t)wanted, from->decoder->size - from->at);
    if (!from->buffer)
        from->buffer = into;
    if (count < (size_t)wanted && (count == 0 || into != from->buffer))
        from->decoder->cut_short = true;
    memcpy(into, from->decoder->bytes + from->at, count);
    from->at += count;
    return (int)count;
}

static void skip_bytes(void *user, int count) {
    stream *from = user;
    from->at += AG_MIN((size_t)count, from->decoder->size - from->at);
}

static int is_at_end(void *user) {
    const stream *from = user;
    return from->at == from->decoder->size;
}

/* stb_image before 2.28 writes past its arrays if a JPEG's Huffman table claims more than 256 codes. */
static bool has_overfull_table(const uint8_t *bytes, size_t size) {
    enum {
        HUFFMAN = 0xc4,
        FIRST_BARE = 0xd0,
        END = 0xd9,
        COUNTS = 17
    };
    for (size_t at = 0; bytes[0] == 0xff && at + 4 <= size; at++) {
        uint8_t marker = bytes[at] == 0xff ? bytes[at + 1] : 0;
        if (marker == END)
            break;
        if (marker == 0 || marker == 0xff || (marker >= FIRST_BARE && marker < END))
            continue;
        size_t end = at + 2 + (size_t)(bytes[at + 2] << 8 | bytes[at + 3]);
        for (size_t table = at + 4, codes = 0; marker == HUFFMAN && table < end; table += COUNTS + codes) {
            codes = 0;
            for (size_t i = table + 1; i < table + COUNTS && i < size; i++)
                codes += bytes[i];
            if (codes > 256)
                return true;
        }
        at = end - 1;
    }
    return false;
}

bool ag_decode_size(ag_decoder *decoder) {
    if (has_overfull_table((const uint8_t *)decoder->bytes, decoder->size))
        return false;
    current = decoder;
    int width = 0, height = 0;
    bool known = stbi_info_from_memory((const stbi_uc *)decoder->bytes, (int)decoder->size, &width, &height, NULL);
    current = NULL;
    /* A BMP that is stored top row first has a negative height. */
    decoder->width = width;
    decoder->height = height < 0 && height > INT32_MIN ? -height : height;
    return known && !decoder->out_of_memory;
}

uint8_t *ag_decode_pixels(ag_decoder *decoder) {
    static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    stream from = {.decoder = decoder};
    /* Xcode rewrites an app's PNGs as premultiplied BGRA. No other file is touched by these. */
    stbi_convert_iphone_png_to_rgb_thread(true);
    stbi_set_unpremultiply_on_load_thread(true);
    current = decoder;
    uint8_t *pixels = stbi_load_from_callbacks(&callbacks, &from, &decoder->width, &decoder->height, NULL, 4);
    current = NULL;
    if (!decoder->cut_short && !decoder->out_of_memory)
        return pixels;
    ag_free(decoder->memory, pixels);
    return NULL;
}
