#include "import/bytes.h"

#include <assert.h>
#define ZLIB_CONST
#include <zlib.h>

byte_reader bytes_of(const buffer *content) {
    return (byte_reader){(const uint8_t *)content->data, content->size, false};
}

const uint8_t *take_bytes(byte_reader *reader, size_t count, size_t size) {
    reader->is_short |= count > reader->left / size;
    if (reader->is_short) {
        return NULL;
    }
    const uint8_t *taken = reader->at;
    reader->at += count * size;
    reader->left -= count * size;
    return taken;
}

uint16_t take_u16(byte_reader *reader) {
    const uint8_t *bytes = take_bytes(reader, 2, 1);
    return (uint16_t)(bytes ? bytes[0] | bytes[1] << 8 : 0);
}

uint32_t take_u32(byte_reader *reader) {
    uint32_t low = take_u16(reader);
    return low | (uint32_t)take_u16(reader) << 16;
}

float take_float(byte_reader *reader) {
    uint32_t bits = take_u32(reader);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

bool starts_with(const buffer *content, const char *mark) {
    return content->size >= strlen(mark) && memcmp(content->data, mark, strlen(mark)) == 0;
}

const char *inflate_bytes(const void *bytes, size_t size, buffer *out) {
    enum {
        EITHER_HEADER = 32
    };
    assert(size <= UINT32_MAX);
    z_stream stream = {.next_in = bytes, .avail_in = (uInt)size};
    int status = inflateInit2(&stream, MAX_WBITS + EITHER_HEADER);
    buffer_set(out, "", 0);
    while (status == Z_OK && out->size <= MAX_IMPORT_BYTES) {
        Bytef block[65536];
        stream.next_out = block;
        stream.avail_out = sizeof block;
        status = inflate(&stream, Z_NO_FLUSH);
        buffer_add_bytes(out, block, sizeof block - stream.avail_out);
    }
    inflateEnd(&stream);
    _Static_assert(MAX_IMPORT_BYTES == 64 << 20, "the message names the limit");
    return out->size > MAX_IMPORT_BYTES ? "inflates to more than the limit of 64 MiB"
           : status == Z_STREAM_END     ? NULL
           : status == Z_BUF_ERROR      ? "is cut short"
                                        : "is damaged";
}

/* Returns the character's length, or 0 if the bytes are not UTF-8. */
static size_t decode_character(const uint8_t *bytes, size_t size, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = bytes[0] < 0x80 ? 1 : bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    if (length > size || (bytes[0] & 0xc0) == 0x80) {
        return 0;
    }
    *code = bytes[0] & 0xffu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        *code = *code << 6 | (bytes[i] & 0x3f);
    }
    bool is_surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code >= least[length] && *code <= 0x10ffff && !is_surrogate ? length : 0;
}

void add_clean_text(buffer *out, const char *text, size_t size) {
    buffer_add(out, "");
    for (size_t at = 0; at < size;) {
        uint32_t code = 0;
        size_t length = decode_character((const uint8_t *)text + at, size - at, &code);
        if (length == 0 || code < ' ' || (code >= 0x7f && code < 0xa0)) {
            buffer_add(out, length ? " " : "?");
        } else {
            buffer_add_bytes(out, text + at, length);
        }
        at += length ? length : 1;
    }
}
