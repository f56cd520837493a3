/* TIFF, through libtiff. */
#pragma once

#include "buffer.h"

#include <stdint.h>

/* The first image as RGBA with straight alpha, for free, or NULL. */
uint8_t *decode_tiff(const buffer *content, int *width, int *height);
