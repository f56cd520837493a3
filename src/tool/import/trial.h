/* Asks the library whether it loads files that are still in memory. */
#pragma once

#include "buffer.h"

#include <afterglow/types.h>

typedef struct kept_file {
    buffer name, content;
} kept_file;

/* Loads `main` as a sheet or an effect, with nothing beside it but `others`. */
bool try_result(const kept_file *main, bool is_sheet, const kept_file *others, int count, ag_error *error);

typedef struct decoded_image {
    buffer rgba;
    int width, height;
} decoded_image;

/* `decoded` may be NULL. */
bool try_image(const buffer *content, decoded_image *decoded);

/* Whether the library takes an image of this size, so that it is worth decoding. */
bool is_readable_size(uint32_t width, uint32_t height);
