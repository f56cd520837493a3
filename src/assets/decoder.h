/* A private copy of stb_image, on the world's allocator. */
#pragma once

#include "base/memory.h"

typedef struct ag_decoder {
    ag_memory *memory;
    const char *bytes;
    size_t size;
    int width, height;
    bool out_of_memory, cut_short;
} ag_decoder;

/* Reads `width` and `height` from the header alone. */
bool ag_decode_size(ag_decoder *decoder);

/* After ag_decode_size: RGBA for ag_free, or NULL. */
uint8_t *ag_decode_pixels(ag_decoder *decoder);
