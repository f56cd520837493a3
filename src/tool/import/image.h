/* Images as other tools keep them. */
#pragma once

#include "buffer.h"

#include <stdint.h>

/* Fills `out` with an image that the library reads, and returns its extension. Returns NULL if there is none to be had,
 * and adds why to `remark`. */
const char *make_readable_image(const buffer *content, buffer *out, buffer *remark);

bool add_png(const uint8_t *rgba, int width, int height, buffer *out);
