/* Bytes from a file that nobody vouches for. */
#pragma once

#include "buffer.h"

#include <stdint.h>

#define MAX_IMPORT_BYTES ((size_t)64 << 20)

/* Past the end it reads zeros and sets `is_short`, so that one check serves many reads. */
typedef struct byte_reader {
    const uint8_t *at;
    size_t left;
    bool is_short;
} byte_reader;

byte_reader bytes_of(const buffer *content);

/* Takes `count` items of `size` bytes, or returns NULL. */
const uint8_t *take_bytes(byte_reader *reader, size_t count, size_t size);

/* These are little-endian. */
uint16_t take_u16(byte_reader *reader);
uint32_t take_u32(byte_reader *reader);
float take_float(byte_reader *reader);

bool starts_with(const buffer *content, const char *mark);

/* Inflates zlib or gzip data into `out`. Returns NULL, or why it cannot, in words such as "is cut short". */
const char *inflate_bytes(const void *bytes, size_t size, buffer *out);

/* Adds text that is safe in JSON and on a terminal: a control character becomes a space, and a byte that is not UTF-8 a
 * question mark. */
void add_clean_text(buffer *out, const char *text, size_t size);
