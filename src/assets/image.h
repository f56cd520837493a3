/* A texture's pixels: decoded, copied and measured. */
#ifndef AG_ASSETS_IMAGE_H
#define AG_ASSETS_IMAGE_H

#include "assets/sources.h"

#define AG_MAX_IMAGE_BYTES ((size_t)256 << 20)
#define AG_MAX_IMAGE_SIDE 16384
#define AG_MAX_IMAGE_PIXELS (8192 * 8192)

/* Each leaves `pixels` for ag_free. */
bool ag_image_read(ag_sources *sources, const char *path, ag_texture_desc *image, ag_error *error);
bool ag_image_copy(ag_memory *memory, const ag_texture_desc *from, ag_texture_desc *image, ag_error *error);

/* ag_sprite.border for a rectangle in ag_sprite.uv's form, with a texel spare for filtering. */
void ag_image_border(const ag_texture_desc *image, const uint16_t uv[4], uint8_t border[4]);

#endif
