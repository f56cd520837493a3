/* How much of a picture's edge is transparent, so that renderers need not fill it. */
#pragma once

#include <afterglow/assets.h>

#define AG_BORDER_SETS 1024
#define AG_BORDER_WAYS 4

/* Measuring reads pixels, and every ghost needs a border, so answers are kept by texture version and rectangle. */
typedef struct ag_border_cache {
    struct ag_cached_border {
        uint64_t uv;
        uint32_t version, border;
    } sets[AG_BORDER_SETS][AG_BORDER_WAYS]; /* newest first; a set is one cache line */
} ag_border_cache;

/* ag_sprite.border, for the bytes of an ag_sprite.uv in a texture that has pixels. */
uint32_t ag_find_border(ag_border_cache *cache, const ag_asset_info *info, uint64_t uv);
